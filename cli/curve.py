"""The curve that `hashlife population` draws: in plot files, or else as a chart on a terminal."""

import os
import sys
from collections.abc import Iterable, Sequence
from typing import TypeAlias

import click

import hashlife

from .keeping import write_or_keep_beside
from .output import is_terminal, wants_plain_text

Point: TypeAlias = tuple[int, int]
"""A generation and its population."""

# No picture can show more points than this, so a longer series is thinned to save memory.
_MOST_POINTS = 200_000

# A chart is drawn only if it has this many points.
_FEWEST_CHART_POINTS = 3

# A chart's size, in characters.
_CHART_LINES = 14
_MOST_CHART_COLUMNS = 100

# This width is assumed if the terminal gives its own as 0, as some do.
_USUAL_TERMINAL_COLUMNS = 80


class Curve:
    """Gathers the points of a series, if anything is to be drawn of them.

    Args:
        plots: the files to draw. With none, a chart is drawn if standard error is a terminal.
        title: the title of a plot.
        y_scale: `linear` or `log`, or None to let the plot choose.
    """

    def __init__(self, plots: Sequence[str], *, title: str, y_scale: str | None) -> None:
        self._plots = plots
        self._title = title
        self._y_scale = y_scale
        self._wants_chart = not plots and is_terminal(sys.stderr)
        self._points: list[Point] = []
        self._points_seen = 0
        self._keep_every = 1

    def add(self, points: Iterable[Point]) -> None:
        """Adds points. Whenever there are too many, the spacing of those that are kept doubles."""
        if not self._plots and not self._wants_chart:
            return
        for point in points:
            if self._points_seen % self._keep_every == 0:
                self._points.append(point)
                if len(self._points) > _MOST_POINTS:
                    del self._points[1::2]
                    self._keep_every *= 2
            self._points_seen += 1

    def save_plots(self, lacking: str | None = None) -> None:
        """Saves every plot that can be saved, and then raises FileError if any could not.

        If the series is unfinished, `lacking` is a clause that says so, for a message to the user.
        A plot then never replaces an existing file, but is saved beside it under a new name.
        """
        if not self._points:
            return
        errors = []
        for plot in self._plots:
            try:
                self._save_plot(plot, lacking)
            except hashlife.FileError as error:
                errors.append(str(error))
        if errors:
            raise hashlife.FileError(". ".join(errors))

    def _save_plot(self, path: str, lacking: str | None) -> None:
        def write() -> None:
            hashlife.render.save_plot(self._points, path, title=self._title, y=self._y_scale)

        def keep_beside() -> str:
            return hashlife.render.save_plot_beside(
                self._points, path, title=self._title, y=self._y_scale
            )

        if lacking:
            write_or_keep_beside(path, lacking, write=write, keep_beside=keep_beside)
        else:
            write()

    def print_chart(self) -> None:
        """Draws the curve on standard error, if a chart is wanted and has enough points."""
        if not self._wants_chart or len(self._points) < _FEWEST_CHART_POINTS:
            return
        columns = os.get_terminal_size(sys.stderr.fileno()).columns or _USUAL_TERMINAL_COLUMNS
        chart = hashlife.render.chart(
            self._points,
            width=min(columns - 1, _MOST_CHART_COLUMNS),  # Some terminals wrap a full line.
            height=_CHART_LINES,
            plain=wants_plain_text(sys.stderr),
        )
        click.echo("\n" + chart, err=True)

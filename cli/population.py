"""`hashlife population`."""

from __future__ import annotations

import functools
import json
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import Unpack

import click

import hashlife
from hashlife import analysis

from . import options
from .clock import Clock
from .keeping import STOPS, is_spared
from .output import box_json, despite_closed_pipe, wants_plain_text
from .progress import ProgressBar

_LEAST_CHARTED = 3
_MOST_DRAWN = 200_000
_CHART_COLUMNS, _CHART_LINES = 100, 14


@click.command(short_help="Print the population at many generations, and plot it.")
@click.argument("source", metavar="PATTERN")
@click.option("--to", type=options.NUMBER, help="The last generation.")
@click.option(
    "--every",
    type=options.POSITIVE,
    help="The generations between rows.  [default: a round number, for about 100 rows]",
)
@click.option(
    "--log",
    type=options.POSITIVE,
    metavar="POINTS",
    help="This many rows, evenly spaced on a logarithmic scale.",
)
@click.option("--at", type=options.NUMBER, multiple=True, help="A generation; may be repeated.")
@click.option("--bounding-box", is_flag=True, help="Add the columns x, y, width and height.")
@click.option("--window", type=options.WINDOW, help="Count only the cells in this rectangle.")
@click.option(
    "--plot",
    "plots",
    metavar="FILE",
    multiple=True,
    help="Also draw a plot, to a .png or .svg file. May be repeated.",
)
@click.option("--y", type=click.Choice(["linear", "log"]), help="The scale of a plot's population.")
@click.option("--time-limit", type=options.DURATION, help="Stop after this long, and exit 3.")
@options.force_option
@options.json_option
@options.loading_options
def population(
    source: str,
    to: int | None,
    every: int | None,
    log: int | None,
    at: tuple[int, ...],
    bounding_box: bool,
    window: hashlife.Box | None,
    plots: tuple[str, ...],
    y: str | None,
    time_limit: float | None,
    force: bool,
    as_json: bool,
    **loading: Unpack[options.Loading],
) -> None:
    """Print the population of PATTERN as CSV, in order of generation, each row as it is known.

    \b
    Examples:
      hashlife population acorn --to 6000 --every 10 --plot acorn.png
      hashlife population gosper-gun --to 1e30 --log 31
      hashlife population spacefiller --at 1000 --at 1e9 --bounding-box --json
    """
    if (to is None) == (not at):
        raise click.UsageError("say which generations with either --to N or --at N")
    if at and (every or log):
        raise click.UsageError("--every and --log go with --to N, not with --at")
    if y and not plots:
        raise click.UsageError("--y is for a plot; add --plot FILE")
    if every and log:
        raise click.UsageError("space the rows with either --every or --log, not both")
    clock = Clock(time_limit)
    for plot in plots:
        from hashlife.render import check_plot

        check_plot(plot)

    start = options.load(source, loading, clock.for_file()).without_marks()
    asked = sorted(set(at)) if to is None else [to]
    options.refuse_if_past(start, asked[0])
    generations = asked if to is None else _spaced(start.generation, to, every, log)
    curve = _Curve(start.name or os.path.basename(source), y, is_wanted=bool(plots))

    if not as_json:
        with despite_closed_pipe(bool(plots)):
            click.echo("generation,population" + ",x,y,width,height" * bounding_box)
    bar = ProgressBar(start.generation, asked[-1])
    seconds = clock.for_work(then_writing=bool(plots))
    try:
        with hashlife.Run(start, time_limit=seconds, progress=bar) as run, bar:
            for rows in _rows(run, generations, window, bounding_box):
                bar.clear()
                with despite_closed_pipe(bool(plots)):
                    click.echo("\n".join(_row_text(*row, as_json=as_json) for row in rows))
                for generation, count, *_ in rows:
                    curve.add(generation, count)
    except (*STOPS, hashlife.LimitError) as stop:
        if plots or not isinstance(stop, STOPS):
            curve.draw(plots, lacking=None if force else "the plot is unfinished")
        raise
    curve.draw(plots)


def _spaced(first: int, last: int, every: int | None, log: int | None) -> Iterable[int]:
    if log and last:
        return analysis.log_generations(max(first, 1), last, log)
    return analysis.even_generations(first, last, every)


def _rows(
    run: hashlife.Run, generations: Iterable[int], window: hashlife.Box | None, with_box: bool
) -> Iterator[Sequence[tuple[int, int] | tuple[int, int, hashlife.Pattern]]]:
    if not (window or with_box):
        yield from run.populations(generations)
        return
    for generation in generations:
        pattern = run.advance_to(generation)
        pattern = pattern.crop(window) if window else pattern
        row = generation, pattern.population
        yield [(*row, pattern) if with_box else row]


def _row_text(
    generation: int, count: int, boxed: hashlife.Pattern | None = None, *, as_json: bool
) -> str:
    if boxed is None:
        return (
            f'{{"generation": {generation}, "population": {count}}}'
            if as_json
            else f"{generation},{count}"
        )
    if as_json:
        box = box_json(boxed.bounding_box)
        return json.dumps({"generation": generation, "population": count, "bounding_box": box})
    return ",".join(map(str, [generation, count, *(boxed.bounding_box or [""] * 4)]))


class _Curve:
    """The rows so far, for a plot or a terminal's chart. Very many are thinned out evenly."""

    def __init__(self, title: str, y: str | None, is_wanted: bool) -> None:
        self._title, self._y = title, y
        self._is_wanted = is_wanted or bool(sys.stderr and sys.stderr.isatty())
        self._points: list[tuple[int, int]] = []
        self._rows, self._keep_every = 0, 1

    def add(self, generation: int, population: int) -> None:
        if self._is_wanted and self._rows % self._keep_every == 0:
            self._points.append((generation, population))
            if len(self._points) > _MOST_DRAWN:
                del self._points[1::2]
                self._keep_every *= 2
        self._rows += 1

    def draw(self, plots: Sequence[str], lacking: str | None = None) -> None:
        if len(self._points) < (1 if plots else _LEAST_CHARTED):
            return
        from hashlife import render

        for plot in plots:
            keep = functools.partial(
                render.save_plot_beside, self._points, plot, title=self._title, y=self._y
            )
            if not (lacking and is_spared(plot, lacking, keep)):
                render.save_plot(self._points, plot, title=self._title, y=self._y)
        if plots:
            return
        columns = os.get_terminal_size(sys.stderr.fileno()).columns or 80
        text = render.chart(
            self._points,
            width=min(columns - 1, _CHART_COLUMNS),
            height=_CHART_LINES,
            plain=wants_plain_text(sys.stderr),
        )
        click.echo("\n" + text, err=True)

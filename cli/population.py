"""`hashlife population`."""

import functools
import json
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import starmap
from typing import Any, Unpack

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
        hashlife.render.check_plot(plot)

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
                    click.echo("\n".join(starmap(_as_json if as_json else _as_csv, rows)))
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
) -> Iterator[Sequence[tuple[Any, ...]]]:
    if not (window or with_box):
        yield from run.populations(generations)
        return
    for pattern in map(run.advance_to, generations):
        part = pattern.crop(window) if window else pattern
        yield [(part.generation, part.population, *([part.bounding_box] if with_box else []))]


def _as_csv(generation: int, count: int, *boxes: hashlife.Box | None) -> str:
    box = "".join(f",{number}" for number in boxes[0] or [""] * 4) if boxes else ""
    return f"{generation},{count}{box}"


def _as_json(generation: int, count: int, *boxes: hashlife.Box | None) -> str:
    box = {"bounding_box": box_json(boxes[0])} if boxes else {}
    return json.dumps({"generation": generation, "population": count, **box})


class _Curve:
    """The rows so far, for a plot or a terminal's chart. Very many are thinned out evenly."""

    def __init__(self, title: str, y: str | None, is_wanted: bool) -> None:
        self._style: dict[str, Any] = {"title": title, "y": y}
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
        render, points = hashlife.render, self._points
        refusals = []
        for plot in plots:
            keep = functools.partial(render.save_plot_beside, points, plot, **self._style)
            try:
                if not (lacking and is_spared(plot, lacking, keep)):
                    render.save_plot(points, plot, **self._style)
            except hashlife.FileError as error:
                refusals.append(str(error))
        if refusals:
            raise hashlife.FileError(". ".join(refusals))
        if plots:
            return
        width = min((os.get_terminal_size(sys.stderr.fileno()).columns or 80) - 1, _CHART_COLUMNS)
        text = render.chart(
            points, width=width, height=_CHART_LINES, plain=wants_plain_text(sys.stderr)
        )
        click.echo("\n" + text, err=True)

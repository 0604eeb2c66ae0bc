"""`hashlife population`."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Iterator
from typing import Unpack

import click

import hashlife
from hashlife import analysis

from . import options
from .clock import Clock
from .curve import Curve, Point
from .keeping import INTERRUPTIONS
from .output import box_json, watching_for_lost_reader
from .progress import ProgressBar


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
    help="Also draw a plot, to a .png, .svg or .pdf. May be repeated.",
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
    _check_usage(to=to, at=at, every=every, log=log, y=y, plots=plots)
    clock = Clock(time_limit)
    for plot in plots:
        hashlife.render.check_plot(plot)
    has_plots = bool(plots)

    # A History or Super rule leaves marks on dead cells. Those are dropped, where that is safe.
    start = options.load(source, loading, clock.for_file()).without_marks()
    generations: Iterable[int]
    if to is None:
        options.refuse_if_past(start, min(at))
        generations = sorted(set(at))
        last = max(at)
    else:
        options.refuse_if_past(start, to)
        generations = _spaced_generations(start.generation, to, every, log)
        last = to
    table = _Table(window=window, with_boxes=bounding_box, as_json=as_json)
    # The curve is drawn in the plot files. With none, it is drawn as a chart, if on a terminal.
    curve = Curve(plots, title=start.name or os.path.basename(source), y_scale=y)

    # If the output is closed early, as by `| head`, the command goes on only to finish its plots.
    with watching_for_lost_reader(carry_on=has_plots):
        table.print_heading()
    bar = ProgressBar(start=start.generation, target=last)
    seconds = clock.for_work(then_writing=has_plots)
    # If the run is cut short, its plots replace existing files only with `--force`. Otherwise they
    # are saved beside those files, with a note that gives this reason.
    why_not_replace = None if force else "the plot is unfinished"
    try:
        with hashlife.Run(start, time_limit=seconds, progress=bar) as run, bar:
            for points, lines in table.batches(run, generations):
                bar.clear()
                with watching_for_lost_reader(carry_on=has_plots):
                    click.echo("\n".join(lines))
                curve.add(points)
    except INTERRUPTIONS:  # These are signals, such as Ctrl-C, and a lack of memory.
        curve.save_plots(why_not_replace)
        raise
    except hashlife.LimitError:
        curve.save_plots(why_not_replace)
        curve.print_chart()
        raise
    curve.save_plots()
    curve.print_chart()


def _check_usage(
    *,
    to: int | None,
    at: tuple[int, ...],
    every: int | None,
    log: int | None,
    y: str | None,
    plots: tuple[str, ...],
) -> None:
    has_both = to is not None and len(at) > 0
    has_neither = to is None and len(at) == 0
    if has_both or has_neither:
        raise click.UsageError("say which generations with either --to N or --at N")
    if at and (every or log):
        raise click.UsageError("--every and --log go with --to N, not with --at")
    if y and not plots:
        raise click.UsageError("--y is for a plot; add --plot FILE")
    if every and log:
        raise click.UsageError("space the rows with either --every or --log, not both")


def _spaced_generations(first: int, last: int, every: int | None, log: int | None) -> Iterable[int]:
    # A logarithmic scale has no place for generation 0.
    if log and last > 0:
        return analysis.log_generations(max(first, 1), last, log)
    return analysis.even_generations(first, last, every)


class _Table:
    """The rows that the command prints, as CSV or JSON."""

    def __init__(self, *, window: hashlife.Box | None, with_boxes: bool, as_json: bool) -> None:
        self._window = window
        self._with_boxes = with_boxes
        self._as_json = as_json

    def print_heading(self) -> None:
        if self._as_json:
            return
        if self._with_boxes:
            click.echo("generation,population,x,y,width,height")
        else:
            click.echo("generation,population")

    def batches(
        self, run: hashlife.Run, generations: Iterable[int]
    ) -> Iterator[tuple[list[Point], list[str]]]:
        """Yields the rows in batches, as they become known.

        Each batch comes both as (generation, population) points and as lines of text.
        """
        if not self._window and not self._with_boxes:
            # Only counts are needed, and a run can often find those without making each pattern.
            for points in run.populations(generations):
                yield points, self._lines(points)
            return
        for generation in generations:
            pattern = run.advance_to(generation)
            if self._window:
                pattern = pattern.crop(self._window)
            points = [(pattern.generation, pattern.population)]
            if self._with_boxes:
                yield points, [self._line_with_box(pattern)]
            else:
                yield points, self._lines(points)

    def _lines(self, points: list[Point]) -> list[str]:
        if self._as_json:
            return [
                json.dumps({"generation": generation, "population": count})
                for generation, count in points
            ]
        return [f"{generation},{count}" for generation, count in points]

    def _line_with_box(self, pattern: hashlife.Pattern) -> str:
        box = pattern.bounding_box
        if self._as_json:
            record = {
                "generation": pattern.generation,
                "population": pattern.population,
                "bounding_box": box_json(box),
            }
            return json.dumps(record)
        box_columns = f"{box.x},{box.y},{box.width},{box.height}" if box else ",,,"
        return f"{pattern.generation},{pattern.population},{box_columns}"

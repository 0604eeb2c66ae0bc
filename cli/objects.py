"""`hashlife objects`."""

from typing import Unpack

import click

import hashlife

from . import options
from .clock import Clock
from .output import print_json, print_table, tell
from .progress import ProgressBar

_NUMBER_COLUMNS = ("x", "y", "cells", "period")


@click.command(short_help="List the objects in a pattern: what, where and which way they move.")
@click.argument("source", metavar="PATTERN")
@click.option("--at", type=options.NUMBER, help="List those of this generation.")
@options.window_option
@click.option("--time-limit", type=options.DURATION, help="Give up after this time, such as 2m.")
@options.json_option
@options.loading_options
def objects(
    source: str,
    at: int | None,
    window: hashlife.Box | None,
    time_limit: float | None,
    as_json: bool,
    **loading: Unpack[options.Loading],
) -> None:
    """List the separate objects in PATTERN, settled or not, from top to bottom.

    Each is judged by what it would do alone. x and y are the top-left cell of its bounding box.

    \b
    Examples:
      hashlife objects r-pentomino --at 1103
      hashlife objects gosper-gun --at 1e18 --window 0,0,100,100
      hashlife objects acorn --at 2000 --json
    """
    clock = Clock(time_limit)
    # Only the live cells of a History or Super pattern form objects, so its marks are dropped.
    pattern = options.load(source, loading, clock.for_file()).without_marks()
    if at is not None:
        bar = ProgressBar(start=pattern.generation, target=at)
        with bar, hashlife.Run(pattern, time_limit=clock.for_work(), progress=bar) as run:
            pattern = run.advance_to(at)
    if window:
        pattern = pattern.crop(window)
    found = pattern.objects(time_limit=clock.for_work())

    if as_json:
        for each in found:
            print_json(each.as_dict())
    elif found:
        print_table([each.describe() for each in found], right_aligned=_NUMBER_COLUMNS)
        # An object's note says why it lacks something, such as its apgcode. The table already shows
        # which objects lack a period, so their notes are left out. No note is printed twice.
        notes = [each.note for each in found if each.note and each.period]
        for note in dict.fromkeys(notes):
            tell(f"Note: of some object here, {note}.")
    else:
        tell("There are no live cells.")

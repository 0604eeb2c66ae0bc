"""`hashlife soups`."""

import shlex
import time

import click

import hashlife
from hashlife.analysis import SoupCensus, SoupSearch

from . import options
from .output import print_json, printable, silence, silence_dask, tell
from .progress import Bar
from .soup_report import print_report

_DEFAULT_COUNT = 100_000

# These tell the user what to do with a census that has been saved. `_keep` fills in their fields.
_HOW_TO_RESUME = "To resume, give --checkpoint {path}"
_HOW_TO_PRINT_ALL = (
    "The whole census is kept: hashlife soups --checkpoint {quoted_path} --count {soups} --json"
)


@click.command(short_help="Count the objects that random soups settle into.")
@click.option("--count", type=options.POSITIVE, help="Soups in all.  [default: 100,000]")
@click.option("--for", "seconds", type=options.DURATION, help="Search for this time, such as 2h.")
@click.option(
    "--seed", metavar="ROOT", help="Soup i has this seed followed by i.  [default: drawn]"
)
@click.option("--symmetry", metavar="NAME", help="A symmetry, such as D8_1.  [default: C1]")
@click.option("--size", metavar="WxH", help="The size of each random patch.  [default: 16x16]")
@click.option(
    "--density", type=float, metavar="D", help="The chance that a cell is alive.  [default: 0.5]"
)
@click.option("--rule", metavar="RULE", help="Use this rule, such as B36/S23 or HighLife.")
@click.option("--threads", type=options.POSITIVE, help="Threads to use.  [default: all cores]")
@click.option("--scheduler", metavar="ADDRESS", help="Use the workers of this Dask scheduler.")
@click.option("--checkpoint", metavar="FILE", help="Save the search here, and resume it.")
@options.json_option
def soups(
    count: int | None,
    seconds: float | None,
    seed: str | None,
    symmetry: str | None,
    size: str | None,
    density: float | None,
    rule: str | None,
    threads: int | None,
    scheduler: str | None,
    checkpoint: str | None,
    as_json: bool,
) -> None:
    """Run seeded random soups until each is proved to have settled, and count their objects.

    By default the soups are apgsearch's. The result depends only on their seeds, and any command
    takes one as the report names it. Ctrl-C prints what has been found, and keeps it.

    \b
    Examples:
      hashlife soups --count 1e6
      hashlife soups --for 8h --symmetry D8_1 --checkpoint night.json
      hashlife soups --seed mine_ --rule B36/S23 --json
      hashlife soups --size 32x32 --density 0.35
      hashlife view soup:mine_42
    """
    if scheduler is not None:
        silence_dask()
    search = SoupSearch(
        seed,
        symmetry=symmetry,
        size=size,
        density=density,
        rule=rule,
        threads=threads,
        scheduler=scheduler,
        checkpoint=checkpoint,
    )
    soups_before = search.found.soups
    if count is None and seconds is None:
        count = max(_DEFAULT_COUNT, soups_before)
    # If the checkpoint has passed the count, the search will raise an error instead of resuming.
    is_count_past = count is not None and count < soups_before
    if soups_before > 0 and not is_count_past:
        tell(f"Resuming after {soups_before:,} soups.")

    try:
        _search_with_bar(search, count, seconds)
    except BaseException as stop:
        if search.found.soups > soups_before:
            _report_unfinished(search, stop, as_json=as_json)
        raise
    _report_finished(search, as_json=as_json)


def _search_with_bar(search: SoupSearch, count: int | None, seconds: float | None) -> None:
    soups_before = search.found.soups
    began = time.monotonic()
    bar = Bar()

    def show_progress(found: SoupCensus) -> None:
        elapsed = time.monotonic() - began
        if not bar.is_due(elapsed):
            return
        # The search ends at its count or its time, so the bar follows whichever is nearer.
        description = f"{found.soups:,} soups"
        fraction_done = 0.0
        if count:
            description = f"{found.soups:,} of {hashlife.format_number(count)} soups"
            fraction_done = found.soups / count
        if seconds:
            fraction_done = max(fraction_done, elapsed / seconds)
        pace = (found.soups - soups_before) / elapsed
        detail = f"{pace:,.0f} a second"
        bar.draw(elapsed, description=description, fraction_done=fraction_done, detail=detail)

    with bar:
        search.run(count, time_limit=seconds, progress=show_progress)


def _report_unfinished(search: SoupSearch, stop: BaseException, *, as_json: bool) -> None:
    """Saves and prints what a search had found when it was stopped by an exception."""
    # A LimitError means that the rule's soups do not settle, which leaves nothing worth resuming.
    if not isinstance(stop, hashlife.LimitError):
        stop.add_note(_keep(search, _HOW_TO_RESUME))
    try:
        _print_census(search, as_json=as_json)
    except OSError:
        # Standard output has failed. It is silenced so that it cannot fail again, and this error is
        # dropped so that `stop` is the one reported, with its note.
        silence()


def _report_finished(search: SoupSearch, *, as_json: bool) -> None:
    """Prints the census. If that fails, it saves the census and tells the user where."""
    try:
        _print_census(search, as_json=as_json)
    except BrokenPipeError:
        # This error ends the command without a message, so a note on it would not be seen.
        tell(_keep(search, _HOW_TO_PRINT_ALL))
        raise
    except BaseException as failure:
        failure.add_note(_keep(search, _HOW_TO_PRINT_ALL))
        raise


def _print_census(search: SoupSearch, *, as_json: bool) -> None:
    """Prints the census. If the report is too short to show it all, the whole is saved as well."""
    if as_json:
        print_json(search.found.as_dict())
        return
    rows_left_out = print_report(search.found)
    if rows_left_out > 0:
        click.echo("\n" + printable(_keep(search, _HOW_TO_PRINT_ALL)))


def _keep(search: SoupSearch, advice: str) -> str:
    """Saves the census in a new checkpoint file, unless the search's own checkpoint has it already.

    Returns `advice` with its fields filled in, or else a sentence that says why saving failed.
    """
    try:
        path = search.keep()
    except hashlife.FileError as error:
        return f"The census could not be kept: {error}"
    return advice.format(path=path, quoted_path=shlex.quote(path), soups=search.found.soups)

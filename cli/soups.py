"""`hashlife soups`."""

import shlex
import time
from typing import Any

import click

import hashlife
from hashlife.analysis import SoupCensus, SoupSearch

from . import options
from .output import plain, print_fields, print_json, print_table, silence, silence_dask, tell
from .progress import Bar

_DEFAULT_COUNT = 100_000

# An object is rare if it is no more than one in so many of all, or was seen only once.
_RARE = 10_000
_MOST_RARE_ROWS, _MOST_UNSETTLED_ROWS = 20, 10

_TO_RESUME = "To resume, give --checkpoint {path}"
_WHOLE_CENSUS = (
    "The whole census is kept: hashlife soups --checkpoint {quoted_path} --count {soups} --json"
)


@click.command(short_help="Count the objects that random soups settle into.")
@click.option("--count", type=options.POSITIVE, help="Soups in all.  [default: 100,000]")
@click.option("--for", "seconds", type=options.DURATION, help="Search for this time, such as 2h.")
@click.option(
    "--seed", metavar="ROOT", help="Soup i has this seed followed by i.  [default: drawn]"
)
@click.option("--symmetry", metavar="NAME", help="One of Catagolue's, such as D8_1.  [default: C1]")
@click.option("--rule", metavar="RULE", help="Use this rule, such as B36/S23 or HighLife.")
@click.option("--threads", type=options.POSITIVE, help="Threads to use.  [default: all cores]")
@click.option("--scheduler", metavar="ADDRESS", help="Use the workers of this Dask scheduler.")
@click.option("--checkpoint", metavar="FILE", help="Save the search here, and resume it.")
@options.json_option
def soups(count: int | None, seconds: float | None, as_json: bool, **asked: Any) -> None:
    """Run seeded random soups until each is proved to have settled, and count their objects.

    The soups are apgsearch's, and the result depends only on their seeds. Any command takes one as
    soup:SEED or soup:SEED:SYMMETRY. Ctrl-C prints what has been found, and keeps it.

    \b
    Examples:
      hashlife soups --count 1e6
      hashlife soups --for 8h --symmetry D8_1 --checkpoint night.json
      hashlife soups --seed mine_ --rule B36/S23 --json
      hashlife view soup:mine_42
    """
    if asked["scheduler"] is not None:
        silence_dask()
    search = SoupSearch(**asked)
    first, began = search.found.soups, time.monotonic()
    if count is None and seconds is None:
        count = max(_DEFAULT_COUNT, first)
    if first and (count is None or count >= first):
        tell(f"Resuming after {first:,} soups.")

    def show(found: SoupCensus) -> None:
        if bar.is_due(elapsed := time.monotonic() - began):
            share = max(found.soups / count if count else 0, elapsed / seconds if seconds else 0)
            total = f" of {hashlife.format_number(count)}" if count else ""
            pace = (found.soups - first) / elapsed
            bar.draw(elapsed, f"{found.soups:,}{total} soups", share, f"{pace:,.0f} a second")

    try:
        with Bar() as bar:
            search.run(count, time_limit=seconds, progress=show)
    except BaseException as stop:
        if search.found.soups > first:
            # An exploding rule leaves nothing that is worth resuming.
            if not isinstance(stop, hashlife.LimitError):
                stop.add_note(_kept(search, _TO_RESUME))
            try:
                _print(search, as_json)
            except OSError:
                silence()  # It is the stop that must be reported, with its note.
        raise
    try:
        _print(search, as_json)
    except BrokenPipeError:
        tell(_kept(search, _WHOLE_CENSUS))
        raise
    except BaseException as failure:
        failure.add_note(_kept(search, _WHOLE_CENSUS))
        raise


def _kept(search: SoupSearch, advice: str) -> str:
    """Saves the census, unless its checkpoint has it already, and fills in the advice."""
    try:
        path = search.keep()
    except hashlife.FileError as error:
        return f"The census could not be kept: {error}"
    return advice.format(path=path, quoted_path=shlex.quote(path), soups=search.found.soups)


def _print(search: SoupSearch, as_json: bool) -> None:
    if as_json:
        print_json(search.found.as_dict())
    elif _print_report(search.found):
        click.echo("\n" + plain(_kept(search, _WHOLE_CENSUS)))


def _print_report(found: SoupCensus) -> bool:
    """Gives whether it left any rows out."""
    total, unsettled = found.census.total(), found.unsettled_counts.total()
    names = found.object_names
    fields = {
        "seed": found.seed,
        "symmetry": found.symmetry,
        "rule": found.rule,
        "soups": f"{found.soups:,}" + f", of which {unsettled:,} did not settle" * bool(unsettled),
        "objects": f"{total:,}, of {len(found.census):,} kinds",
    }
    print_fields(fields | ({"note": found.note} if found.note else {}))

    def to_view(seed: str) -> str:
        words = [found.source(seed), *(["--rule", found.rule] * (found.rule != hashlife.Rule()))]
        return shlex.join(words)

    codes = sorted(found.census, key=lambda code: (-found.census[code], len(code), code))
    rare = [code for code in reversed(codes) if found.census[code] <= max(total // _RARE, 1)]
    rare.sort(key=lambda code: code.startswith("xs"))

    def row(label: str, code: str) -> dict[str, str]:
        return {label: names.get(code, code), "count": f"{found.census[code]:,}"}

    common, settled = codes[: len(codes) - len(rare)], found.soups - unsettled
    _section([row("object", c) | {"a soup": f"{found.census[c] / settled:.3g}"} for c in common])
    firsts = {code: to_view(found.samples[code][0]) for code in rare[:_MOST_RARE_ROWS]}
    _section([row("rare object", c) | {"first in": soup} for c, soup in firsts.items()], len(rare))
    _section([{"longest-lived": to_view(s), "settles at": f"{n:,}"} for s, n in found.longest])
    rows = found.unsettled[:_MOST_UNSETTLED_ROWS]
    _section([{"unsettled": to_view(seed), "kind": kind} for seed, kind in rows], unsettled)
    return len(rare) > _MOST_RARE_ROWS or unsettled > _MOST_UNSETTLED_ROWS


def _section(rows: list[dict[str, str]], total: int = 0) -> None:
    if rows:
        click.echo()
        print_table(rows, ("count", "a soup", "settles at"))
    if total > len(rows):
        click.echo(f"and {total - len(rows):,} more")

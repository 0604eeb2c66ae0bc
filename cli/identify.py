"""`hashlife identify`."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterable
from typing import Unpack

import click

from hashlife import analysis

from . import options
from .output import FAILED, print_fields, print_json, silence_dask, tell
from .progress import ProgressBar


@click.command(short_help="Find what patterns are, or what they become.")
@click.argument("sources", metavar="PATTERN...", nargs=-1, required=True)
@click.option("--period", type=options.POSITIVE, help="Test this period, and find the least.")
@click.option("--checkpoint", metavar="FILE", help="Save the test of --period here, and resume it.")
@click.option("--to", type=options.NUMBER, help="Look no further than this generation.")
@click.option("--time-limit", type=options.DURATION, help="Time for each pattern, such as 2m.")
@click.option(
    "--statistics", is_flag=True, help="Add the heat, volatility and mod of a periodic pattern."
)
@click.option(
    "--rule-range", is_flag=True, help="Add the least and greatest rules in which it does the same."
)
@click.option(
    "-j",
    "--jobs",
    type=options.POSITIVE,
    default=1,
    help="Use this many processes, which share out the threads and memory.",
)
@click.option("--scheduler", metavar="ADDRESS", help="Use the workers of this Dask scheduler.")
@options.json_option
@options.loading_options
def identify(
    sources: tuple[str, ...],
    period: int | None,
    checkpoint: str | None,
    to: int | None,
    time_limit: float | None,
    statistics: bool,
    rule_range: bool,
    jobs: int,
    scheduler: str | None,
    as_json: bool,
    **loading: Unpack[options.Loading],
) -> None:
    """Say whether each PATTERN dies, stands still, oscillates, travels, stabilises or grows.

    A folder stands for the pattern files under it. Each result is printed as it comes. A bad
    file does not stop the rest, but the exit status is then 1.

    \b
    Examples:
      hashlife identify acorn
      hashlife identify pulsar --statistics
      hashlife identify glider --rule-range
      hashlife identify caterpillar.mc.gz --period 270
      hashlife identify gemini.mc.gz --period 33699586 --checkpoint progress.mc
      hashlife identify soups/ --jobs 8 --json
      hashlife identify soups/ --scheduler tcp://127.0.0.1:8786
    """
    if scheduler is not None:
        if jobs > 1:
            raise click.UsageError("give either --jobs or --scheduler, not both")
        silence_dask()
    if jobs > 1:
        # The first setting stops new processes from importing from the working folder, and the
        # second from warning of what they tidy up. Both go in the environment, as nothing else
        # reaches the resource tracker. That is a further process, which loky (the library that runs
        # the workers) starts by itself.
        os.environ.update(PYTHONSAFEPATH="1", PYTHONWARNINGS="ignore")

    bar = ProgressBar(start=0, target=None)  # `follow` gives it the start and target of each run.
    outcomes = analysis.identify_many(
        sources,
        period=period,
        checkpoint=checkpoint,
        to=to,
        time_limit=time_limit,
        statistics=statistics,
        rule_range=rule_range,
        jobs=jobs,
        scheduler=scheduler,
        progress=bar.follow,
        **loading,
    )
    with contextlib.closing(outcomes), bar:
        failures = _print_outcomes(outcomes, bar, as_json=as_json)
    if failures > 0:
        click.get_current_context().exit(FAILED)


def _print_outcomes(
    outcomes: Iterable[analysis.Outcome], bar: ProgressBar, *, as_json: bool
) -> int:
    """Prints each outcome as it comes, and returns how many were failures."""
    failures = 0
    needs_blank_line = False
    for outcome in outcomes:
        bar.clear()
        if outcome.error:
            failures += 1
            tell(f"Error: {outcome.error}")
        if as_json:
            print_json(outcome.as_dict())
        elif outcome.identity:
            if needs_blank_line:
                click.echo()
            print_fields({"source": str(outcome.source)} | outcome.identity.describe())
            needs_blank_line = True
    return failures

"""`hashlife identify`."""

import contextlib
import os
from typing import Any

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
    "-j",
    "--jobs",
    type=options.POSITIVE,
    default=1,
    help="Use this many processes, which share out the threads and memory.",
)
@click.option("--scheduler", metavar="ADDRESS", help="Use the workers of this Dask scheduler.")
@options.json_option
@options.loading_options
def identify(sources: tuple[str, ...], as_json: bool, **asked: Any) -> None:
    """Say whether each PATTERN dies, stands still, oscillates, travels, stabilises or grows.

    A folder stands for the pattern files under it. Each result is printed as it comes. A bad
    file does not stop the rest, but the exit status is then 1.

    \b
    Examples:
      hashlife identify acorn
      hashlife identify pulsar --statistics
      hashlife identify caterpillar.mc.gz --period 270
      hashlife identify gemini.mc.gz --period 33699586 --checkpoint progress.mc
      hashlife identify soups/ --jobs 8 --json
      hashlife identify soups/ --scheduler tcp://127.0.0.1:8786
    """
    if asked["scheduler"] is not None:
        if asked["jobs"] > 1:
            raise click.UsageError("give either --jobs or --scheduler, not both")
        silence_dask()
    if asked["jobs"] > 1:
        # The processes inherit the environment, and so does loky's helper, which cannot be given
        # another. None may import from the working folder, nor warn of what it tidies up.
        os.environ.update(PYTHONSAFEPATH="1", PYTHONWARNINGS="ignore")
    bar = ProgressBar(0, None)
    outcomes = analysis.identify_many(sources, progress=bar.follow, **asked)
    has_failed = has_printed = False
    with contextlib.closing(outcomes), bar:
        for outcome in outcomes:
            bar.clear()
            if outcome.error:
                has_failed = True
                tell(f"Error: {outcome.error}")
            if as_json:
                print_json(outcome.as_dict())
            elif outcome.identity:
                if has_printed:
                    click.echo()
                print_fields({"source": str(outcome.source), **outcome.identity.describe()})
                has_printed = True
    if has_failed:
        click.get_current_context().exit(FAILED)

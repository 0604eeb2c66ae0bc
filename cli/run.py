"""`hashlife run`."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import Unpack

import click

import hashlife

from . import options
from .output import print_summary, tell
from .progress import ProgressBar

_GENERATION_FIELD = "{gen}"


@click.command(short_help="Advance a pattern, and print or save the result.")
@click.argument("source", metavar="PATTERN")
@click.option("--to", type=options.NUMBER, help="Advance to this generation.")
@click.option("--by", type=options.NUMBER, help="Advance by this many generations.")
@click.option("-o", "--output", type=options.OUTPUT, help="Save the result; - is standard output.")
@options.format_option
@options.window_option
@click.option(
    "--every",
    type=options.POSITIVE,
    help="Also report and save the start, and every N generations from it. "
    "Put {gen} in the file's name.",
)
@click.option(
    "--time-limit",
    type=options.DURATION,
    help="Stop after this long, such as 90s or 2h, keep the generation reached, and exit 3.",
)
@click.option("--checkpoint", metavar="FILE", help="Save progress here, and resume from it.")
@options.json_option
@options.loading_options
def run(
    source: str,
    to: int | None,
    by: int | None,
    output: str | None,
    format: str | None,
    window: hashlife.Box | None,
    every: int | None,
    time_limit: float | None,
    checkpoint: str | None,
    as_json: bool,
    **loading: Unpack[options.Loading],
) -> None:
    """Advance PATTERN, print its population and bounding box, and save it if asked.

    \b
    Examples:
      hashlife run gosper-gun --to 1e9
      hashlife run gosper-gun --to 10^18 --window 0,0,200,200 -o muzzle.rle
      hashlife run acorn --by 5000 --every 1000 -o 'acorn-{gen}.rle'
      hashlife run big.mc.gz --to 2^40 --checkpoint progress.mc --time-limit 8h
    """
    if (to is None) == (by is None):
        raise click.UsageError("say how far to go with either --to N or --by N")
    if format and output is None:
        raise click.UsageError("--format needs -o FILE, or -o - for standard output")
    if every and output not in (None, "-") and _GENERATION_FIELD not in (output or ""):
        raise click.UsageError("with --every, put {gen} in the file's name, as in 'snap-{gen}.rle'")
    if output and checkpoint and os.path.realpath(output) == os.path.realpath(checkpoint):
        raise click.UsageError("-o and --checkpoint must be different files")

    start = options.load(source, loading)
    target = start.generation + (by or 0) if to is None else to
    options.refuse_if_past(start, target)
    if output is not None:
        hashlife.check_output(_file_name(output, target), format)

    def report(pattern: hashlife.Pattern) -> None:
        bar.clear()
        if window:
            pattern = pattern.crop(*window)
        if output is not None:
            pattern.save(
                _file_name(output, pattern.generation), format, max_size=loading["max_size"]
            )
        print_summary(pattern, as_json, err=output == "-")
        if not as_json and every and pattern.generation != target:
            click.echo(err=output == "-")

    with (
        ProgressBar(start.generation, target) as bar,
        hashlife.Run(start, time_limit=time_limit, checkpoint=checkpoint, progress=bar) as long_run,
    ):
        if (resumed := long_run.latest.generation) > target:
            raise hashlife.ArgumentError(
                f"the checkpoint is at generation {resumed:,}, already past {target:,}; go "
                "further, or give --checkpoint another file"
            )
        if resumed > start.generation:
            tell(f"Resuming from generation {resumed:,}.")
        try:
            for generation in _stops(start.generation, resumed, target, every):
                report(long_run.advance_to(generation))
        except hashlife.TimeLimitError:
            report(long_run.latest)
            raise


def _stops(start: int, resumed: int, target: int, every: int | None) -> Iterator[int]:
    if every:
        yield from range(resumed + (start - resumed) % every, target, every)
    yield target


def _file_name(template: str, generation: int) -> str:
    return template.replace(_GENERATION_FIELD, str(generation))

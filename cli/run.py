"""`hashlife run`."""

from __future__ import annotations

import contextlib
import functools
import itertools
import os
from collections.abc import Iterator, Sequence
from typing import Unpack

import click

import hashlife

from . import options
from .clock import Clock
from .keeping import kept_if_stopped, write_each
from .output import Event, despite_closed_pipe, print_summary, silence
from .progress import ProgressBar, tell_of_resuming

_GENERATION_FIELD = "{gen}"


@click.command(
    short_help="Advance a pattern, and print or save the result.",
    context_settings={"allow_extra_args": True},
)
@click.argument("source", metavar="PATTERN")
@click.option("--to", type=options.NUMBER, help="Advance to this generation.")
@click.option("--by", type=options.NUMBER, help="Advance by this many generations.")
@click.option(
    "--until-population",
    type=options.NUMBER,
    help="Stop at the first generation with at least this many cells.",
)
@click.option(
    "--until-touches",
    type=options.WINDOW,
    help="Stop at the first generation with a live cell in this rectangle.",
)
@click.option(
    "-o",
    "--output",
    "outputs",
    type=options.OUTPUT,
    multiple=True,
    help="Save the result; - is standard output. May be repeated.",
)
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
@click.option(
    "--period",
    type=options.POSITIVE,
    help="A period of the pattern, to prove once and then skip. Most are found without it.",
)
@options.json_option
@options.loading_options
def run(
    source: str,
    to: int | None,
    by: int | None,
    until_population: int | None,
    until_touches: hashlife.Box | None,
    outputs: tuple[str, ...],
    format: str | None,
    window: hashlife.Box | None,
    every: int | None,
    time_limit: float | None,
    checkpoint: str | None,
    period: int | None,
    as_json: bool,
    **loading: Unpack[options.Loading],
) -> None:
    """Advance PATTERN, print its population and bounding box, and save it if asked.

    \b
    Examples:
      hashlife run gosper-gun --to 1e9
      hashlife run gosper-gun --to 1e18 --window 0,0,200,200 -o muzzle.rle
      hashlife run 'bo$2bo$3o!' --by 100 -o glider.rle -o glider.cells
      hashlife run acorn --by 5000 --every 1000 -o "acorn-{gen}.rle"
      hashlife run acorn --until-population 1000
      hashlife run big.mc.gz --to 1e12 --checkpoint progress.mc --time-limit 8h
    """
    if extra := click.get_current_context().args:
        raise click.UsageError(
            f"unexpected extra argument {extra[0]}; give one pattern, and a generation as --to N"
        )
    waits = until_population is not None or until_touches is not None
    if until_population is not None and until_touches:
        raise click.UsageError("wait for either --until-population or --until-touches, not both")
    if (to is None) == (by is None) and not (waits and to is None):
        raise click.UsageError("say how far to go with either --to N or --by N")
    outputs = tuple(dict.fromkeys(outputs))
    _check_outputs(outputs, format, every, checkpoint)

    clock = Clock(time_limit)
    start = options.load(source, loading, clock.for_file())
    target = to if by is None else start.generation + by
    earliest_end = start.generation if target is None else target
    options.refuse_if_past(start, earliest_end)
    for name in _file_names(outputs, earliest_end):
        hashlife.check_output(name, format)
    has_files, uses_stdout = bool(checkpoint or {*outputs} - {"-"}), "-" in outputs

    def save(pattern: hashlife.Pattern, name: str) -> None:
        with despite_closed_pipe(has_files) if name == "-" else contextlib.nullcontext():
            pattern.save(name, format, max_size=loading["max_size"], time_limit=clock.for_file())

    def report(whole: hashlife.Pattern, event: Event, is_last: bool) -> None:
        bar.clear()
        pattern = whole.crop(window) if window else whole
        names = _file_names(outputs, pattern.generation)
        refusal = write_each(pattern, names, functools.partial(save, pattern))
        try:
            with despite_closed_pipe(has_files, err=uses_stdout):
                print_summary(
                    pattern,
                    as_json,
                    err=uses_stdout,
                    event=event if waits else None,
                    cropped_from=whole if window else None,
                )
                if not (as_json or refusal or is_last) and every:
                    click.echo(err=uses_stdout)
        except OSError:
            # The same full disk may hold both, and it is the refusal that says what was kept.
            if not refusal:
                raise
            silence(err=uses_stdout)
        if refusal:
            raise refusal

    def go_to(generation: int | None) -> Event:
        if generation is not None and not waits:
            long_run.advance_to(generation)
            return Event.NOT_YET
        found = long_run.advance_until(
            population=until_population, touches=until_touches, to=generation
        )
        if found is not None:
            return Event.CAME
        # With no bound, only a proof ends the wait for a population.
        is_proved = not long_run.latest or (generation is None and not until_touches)
        return Event.NEVER if is_proved else Event.NOT_YET

    bar = ProgressBar(start.generation, target)
    long_run = hashlife.Run(
        start,
        time_limit=clock.for_work(then_writing=has_files or uses_stdout),
        checkpoint=checkpoint,
        progress=bar,
        period=period,
    )
    with kept_if_stopped(bar, functools.partial(_file_names, outputs)), long_run:
        resumed = long_run.latest.generation
        if target is not None and resumed > target:
            raise hashlife.ArgumentError(
                f"the checkpoint is at generation {resumed:,}, already past {target:,}; go "
                "further, or give --checkpoint another file"
            )
        if resumed > start.generation:
            tell_of_resuming(long_run)
        for generation in _stops(start.generation, resumed, target, every):
            try:
                event = go_to(generation)
            except hashlife.TimeLimitError:
                report(long_run.latest, Event.NOT_YET, is_last=False)
                raise
            is_decided = event is Event.CAME or (event is Event.NEVER and target is None)
            report(long_run.latest, event, is_last=is_decided or generation == target)
            if is_decided:
                break


def _check_outputs(
    outputs: Sequence[str], format: str | None, every: int | None, checkpoint: str | None
) -> None:
    if not format and any(name.lower().endswith((".png", ".gif")) for name in outputs):
        raise click.UsageError("run saves pattern files; for a picture, use hashlife show --at N")
    if format and not outputs:
        raise click.UsageError("--format needs -o FILE, or -o - for standard output")
    if every and any(name != "-" and _GENERATION_FIELD not in name for name in outputs):
        raise click.UsageError(
            'with --every, put {gen} in the file\'s name, as in "snap-{gen}.rle"'
        )
    if checkpoint and _true_name(checkpoint) in map(_true_name, outputs):
        raise click.UsageError("-o and --checkpoint must be different files")


def _true_name(path: str) -> str:
    return os.path.normcase(os.path.realpath(path))


def _stops(start: int, resumed: int, target: int | None, every: int | None) -> Iterator[int | None]:
    if every:
        first = resumed + (start - resumed) % every
        yield from itertools.count(first, every) if target is None else range(first, target, every)
    yield target


def _file_names(templates: Sequence[str], generation: int) -> list[str]:
    return [template.replace(_GENERATION_FIELD, str(generation)) for template in templates]

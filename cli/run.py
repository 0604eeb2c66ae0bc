"""`hashlife run`."""

import functools
import itertools
import os
from collections.abc import Callable, Iterator, Sequence
from typing import Unpack

import click

import hashlife

from . import options
from .clock import Clock
from .keeping import kept_if_stopped
from .output import tell
from .progress import ProgressBar, tell_of_resuming
from .snapshots import GENERATION_FIELD, Snapshots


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
@options.force_option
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
    force: bool,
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
    has_files = bool(checkpoint or {*outputs} - {"-"})
    snapshots = Snapshots(
        source, outputs, format, window, as_json, force, loading["max_size"], clock, has_files
    )
    snapshots.check(start.rule, earliest_end, _sure_stops(start.generation, target, every, waits))

    bar = ProgressBar(start.generation, target)

    def new_run(checkpoint: str | None) -> hashlife.Run:
        seconds = clock.for_work(then_writing=bool(checkpoint or outputs))
        make = functools.partial(hashlife.Run, start, progress=bar, period=period, force=force)
        return make(time_limit=seconds, checkpoint=checkpoint)

    with kept_if_stopped(bar, snapshots.names), new_run(checkpoint) as long_run:
        resumed = _resumed_at(long_run, start.generation, target)
        wait = functools.partial(
            long_run.advance_until, population=until_population, touches=until_touches
        )
        if waits:
            wait(to=resumed)  # This refuses the checkpoint of another wait, before any work.
        if every and (earlier := range(start.generation, resumed, every)):
            _make_up(new_run(None), earlier, long_run.outcome and "not_yet", snapshots, bar)
        stops = _stops(start.generation, resumed, target, every)
        _go_through(long_run, stops, target, wait if waits else None, snapshots, bar)


def _resumed_at(run: hashlife.Run, start: int, target: int | None) -> int:
    resumed = run.latest.generation
    if target is not None and resumed > target:
        raise hashlife.ArgumentError(
            f"the checkpoint is at generation {resumed:,}, already past {target:,}; go "
            "further, or give --checkpoint another file"
        )
    if resumed > start:
        tell_of_resuming(run)
    return resumed


def _make_up(
    run: hashlife.Run, earlier: range, outcome: str | None, snapshots: Snapshots, bar: ProgressBar
) -> None:
    """Writes the files from before a checkpoint that do not exist."""
    if not snapshots.templates or "-" in snapshots.templates:
        tell("What --every printed before that generation is not printed again.")
    for generation in earlier if {*snapshots.templates} - {"-"} else ():
        if names := snapshots.missing(generation):
            try:
                pattern = run.advance_to(generation)
            except hashlife.TimeLimitError as error:
                error.add_note(
                    f"It was making up the missing {names[0]}; allow more time for that."
                )
                raise
            bar.clear()
            snapshots.take(pattern, names=names, outcome=outcome)


def _go_through(
    run: hashlife.Run,
    stops: Iterator[int | None],
    target: int | None,
    wait: Callable[..., object] | None,
    snapshots: Snapshots,
    bar: ProgressBar,
) -> None:
    def take(*, is_last: bool, note: str | None = None, lacking: str | None = None) -> None:
        bar.clear()
        snapshots.take(run.latest, outcome=run.outcome, note=note, lacking=lacking, is_last=is_last)

    for generation in stops:
        try:
            if wait:
                wait(to=generation)
            elif generation is not None:
                run.advance_to(generation)
        except hashlife.TimeLimitError:
            take(is_last=True, note="the time limit ran out", lacking="the run is unfinished")
            raise
        if run.outcome == "came" or (target is not None and generation == target):
            return take(is_last=True)
        if target is None and (run.outcome == "never" or generation is None):
            gave_up = "the wait gave up here" if run.outcome == "not_yet" else None
            return take(is_last=True, note=gave_up, lacking="the event did not come")
        take(is_last=False)
    return None


def _check_outputs(
    outputs: Sequence[str], format: str | None, every: int | None, checkpoint: str | None
) -> None:
    if not format and any(name.lower().endswith((".png", ".gif")) for name in outputs):
        raise click.UsageError("run saves pattern files; for a picture, use hashlife show --at N")
    if format and not outputs:
        raise click.UsageError("--format needs -o FILE, or -o - for standard output")
    if every and any(name != "-" and GENERATION_FIELD not in name for name in outputs):
        raise click.UsageError(
            'with --every, put {gen} in the file\'s name, as in "snap-{gen}.rle"'
        )
    if checkpoint and _true_name(checkpoint) in map(_true_name, outputs):
        raise click.UsageError("-o and --checkpoint must be different files")


def _true_name(path: str) -> str:
    return os.path.normcase(os.path.realpath(path))


def _sure_stops(start: int, target: int | None, every: int | None, waits: bool) -> list[int]:
    """Some generations that are sure to be saved. If any such generation is odd, one of these is.

    A wait may end anywhere, so then only the start is sure, and only with `--every`.
    """
    stops = [start] if every else []
    if target is not None and not waits:
        stops.append(target)
        if every and start + every < target:
            stops.append(start + every)
    return stops


def _stops(start: int, resumed: int, target: int | None, every: int | None) -> Iterator[int | None]:
    if every:
        first = resumed + (start - resumed) % every
        yield from itertools.count(first, every) if target is None else range(first, target, every)
    yield target

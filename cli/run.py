"""`hashlife run`.

The run follows a *plan*. It goes to a *target* generation, or *waits* for the event that an --until
option names, or does both and ends at whichever comes first. Its *stops* are the target and the
generations that --every asks for. At each it takes a *snapshot*: it saves the outputs, and prints a
summary.
"""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import Unpack

import click

import hashlife

from . import options
from .clock import Clock
from .keeping import keeping_if_interrupted
from .output import tell
from .plan import Plan
from .progress import ProgressBar, tell_of_resuming
from .snapshots import GENERATION_FIELD, Snapshots


@click.command(
    short_help="Advance a pattern, and print or save the result.",
    # Extra arguments are let through only so that the error for them can give advice.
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
    "Put {gen} in the file's name, or {gen:06d} to pad it.",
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
    _check_no_extra_arguments()
    _check_goal(to=to, by=by, until_population=until_population, until_touches=until_touches)
    outputs = tuple(dict.fromkeys(outputs))  # A name that is given twice is written once.
    _check_outputs(outputs, format=format, every=every, checkpoint=checkpoint)

    clock = Clock(time_limit)
    start = options.load(source, loading, clock.for_file())
    plan = Plan(
        start=start.generation,
        target=to if by is None else start.generation + by,
        every=every,
        until_population=until_population,
        until_touches=until_touches,
    )
    if plan.target is not None:
        options.refuse_if_past(start, plan.target)
    snapshots = Snapshots(
        source=source,
        templates=outputs,
        format=format,
        window=window,
        as_json=as_json,
        force=force,
        max_size=loading["max_size"],
        clock=clock,
        has_checkpoint=bool(checkpoint),
    )
    snapshots.check(start.rule, plan)

    bar = ProgressBar(start=plan.start, target=plan.target)
    will_write = bool(checkpoint or outputs)

    def new_run(*, checkpoint: str | None) -> hashlife.Run:
        return hashlife.Run(
            start,
            time_limit=clock.for_work(then_writing=will_write),
            checkpoint=checkpoint,
            progress=bar,
            period=period,
            force=force,
        )

    with keeping_if_interrupted(bar, snapshots.names), new_run(checkpoint=checkpoint) as main_run:
        resumed_at = main_run.latest.generation
        _check_resumption(main_run, plan)
        # A run that has resumed from a checkpoint may be past some stops already.
        if passed_stops := plan.stops_before(resumed_at):
            _write_missing_files(new_run(checkpoint=None), passed_stops, plan, snapshots, bar)
        _follow_plan(main_run, plan, snapshots, bar)


def _check_resumption(run: hashlife.Run, plan: Plan) -> None:
    """Refuses a checkpoint that does not suit the plan, and says so if the run has resumed."""
    generation = run.latest.generation
    if plan.target is not None and generation > plan.target:
        raise hashlife.ArgumentError(
            f"the checkpoint is at generation {generation:,}, already past {plan.target:,}; go "
            "further, or give --checkpoint another file"
        )
    if generation > plan.start:
        tell_of_resuming(run)
    if plan.waits:
        # This does not move the run. It raises an error now, before any work, if the checkpoint was
        # saved by a wait for a different event.
        plan.advance(run, generation)


def _write_missing_files(
    run: hashlife.Run, passed_stops: range, plan: Plan, snapshots: Snapshots, bar: ProgressBar
) -> None:
    """Writes any files that are missing for the stops of `--every` before the checkpoint.

    `run` is a second run, which begins at the start.
    """
    if snapshots.uses_stdout or not snapshots.has_files:
        tell("What --every printed before that generation is not printed again.")
    if not snapshots.has_files:
        return
    # The run that saved the checkpoint waited for the same event, and went past these stops. So the
    # event had not come at any of them.
    outcome = "not_yet" if plan.waits else None
    for generation in passed_stops:
        names = snapshots.missing_files(generation)
        if not names:
            continue
        try:
            pattern = run.advance_to(generation)
        except hashlife.TimeLimitError as error:
            error.add_note(f"It was making up the missing {names[0]}; allow more time for that.")
            raise
        bar.clear()
        snapshots.take(pattern, names=names, outcome=outcome)


def _follow_plan(run: hashlife.Run, plan: Plan, snapshots: Snapshots, bar: ProgressBar) -> None:
    """Takes the run through the rest of the plan, with a snapshot at each stop."""

    def take(*, is_last: bool, note: str | None = None, lacking: str | None = None) -> None:
        """Takes a snapshot of where the run is.

        `note` is added to the summary. `lacking` says why this is not the result that was asked
        for, if it is not. Such a result is kept from replacing an existing file.
        """
        bar.clear()
        snapshots.take(run.latest, outcome=run.outcome, note=note, lacking=lacking, is_last=is_last)

    for stop in plan.stops_from(run.latest.generation):
        try:
            plan.advance(run, stop)
        except hashlife.TimeLimitError:
            take(is_last=True, note="the time limit ran out", lacking="the run is unfinished")
            raise

        has_reached_target = plan.target is not None and stop == plan.target
        # The outcome of a wait is "came", or "never" if that is proved, or else "not_yet".
        if run.outcome == "came" or has_reached_target:
            take(is_last=True)
            return
        # A run with a target goes on to it, even if its event will never come.
        if run.outcome == "never" and plan.target is None:
            take(is_last=True, lacking="the event did not come")
            return
        if stop is None:
            # A plan with neither a target nor --every has this one stop. Its wait had no bound, and
            # has ended with neither the event nor a proof against it.
            take(is_last=True, note="the wait gave up here", lacking="the event did not come")
            return
        take(is_last=False)


def _check_no_extra_arguments() -> None:
    if extra := click.get_current_context().args:
        raise click.UsageError(
            f"unexpected extra argument {extra[0]}; give one pattern, and a generation as --to N"
        )


def _check_goal(
    *,
    to: int | None,
    by: int | None,
    until_population: int | None,
    until_touches: hashlife.Box | None,
) -> None:
    """Requires a generation to go to, an event to wait for, or one of each."""
    if until_population is not None and until_touches is not None:
        raise click.UsageError("wait for either --until-population or --until-touches, not both")
    has_two_targets = to is not None and by is not None
    has_no_goal = all(option is None for option in (to, by, until_population, until_touches))
    if has_two_targets or has_no_goal:
        raise click.UsageError("say how far to go with either --to N or --by N")


def _check_outputs(
    outputs: Sequence[str], *, format: str | None, every: int | None, checkpoint: str | None
) -> None:
    if not format and any(name.lower().endswith((".png", ".svg", ".gif")) for name in outputs):
        raise click.UsageError("run saves pattern files; for a picture, use hashlife show --at N")
    if format and not outputs:
        raise click.UsageError("--format needs -o FILE, or -o - for standard output")
    if any("{gen:" in GENERATION_FIELD.sub("", name) for name in outputs):
        raise click.UsageError("pad the generation with zeros, as in {gen:06d}, or write {gen}")
    if every and any(name != "-" and not GENERATION_FIELD.search(name) for name in outputs):
        raise click.UsageError(
            'with --every, put {gen} in the file\'s name, as in "snap-{gen}.rle"'
        )
    if checkpoint and _canonical_path(checkpoint) in map(_canonical_path, outputs):
        raise click.UsageError("-o and --checkpoint must be different files")


def _canonical_path(path: str) -> str:
    return os.path.normcase(os.path.realpath(path))

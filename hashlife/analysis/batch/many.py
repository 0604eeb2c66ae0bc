"""`identify_many`."""

import contextlib
import functools
import itertools
import os
from collections.abc import Callable, Generator, Iterable, Iterator

from ...engine import Engine, store_of
from ...errors import ArgumentError, RuleError, TimeLimitError
from ...formats import macrocell_bytes
from ...pattern import Pattern
from ...prediction.effort import ran_out
from ...prediction.results import Identity
from ...rule import rule_given
from ...rule.resolving import NO_SCOPE, may_be_own_name
from ...running.run import Run
from ...support.arguments import as_several, check_progress
from ...support.budget import GRACE_SECONDS, Budget
from ...support.quantities import as_bytes, as_seconds, bounded, whole
from ...tree.loan import Loan
from ..fate.verdict import identify, identify_by
from .outcome import Outcome, outcome_of
from .sources import Source, each_loaded, expanded
from .tasks import Job, Question, answer, distribute
from .workers import Share, Workers

_MOST_JOBS = 1024

# A rule that is not found is refused at once, unless one of so many sources may bring it.
_MOST_LOOKED_AHEAD = 1000


def identify_many(
    sources: Iterable[Source],
    *,
    period: int | None = None,
    time_limit: float | str | None = None,
    to: int | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
    rule: str | None = None,
    threads: int | None = None,
    memory: int | str | None = None,
    max_size: int | str | None = None,
    method: str = "auto",
    checkpoint: str | os.PathLike[str] | None = None,
    progress: Callable[[Run, int, int], object] | None = None,
    statistics: bool = False,
) -> Generator[Outcome, None, None]:
    """Identify patterns, yielding each outcome as it comes. A bad pattern does not stop the rest.

    Closing the generator abandons the work in hand.

    Args:
        sources: patterns, files, folders to search, names with the wildcards `*` and `?`, or
            anything else that `hashlife.load` takes by name. A pattern's outcome has that very
            pattern as its `source`.
        period, time_limit, to: as for `identify`, for each pattern.
        jobs: how many local processes to use. They share out `threads` and `memory`.
        scheduler: the address of a Dask scheduler, to use its workers instead. `threads` and
            `memory` are then for each pattern.
        rule, max_size: as for `hashlife.load`.
        threads, memory, method: as for `hashlife.Engine`.
        checkpoint: as for `hashlife.Run`, for the test of `period`. It takes one pattern, here.
        progress: called during that test with a `hashlife.Run`, and its first and last
            generations. It is not called for work in other processes.
        statistics: also measure each periodic pattern, as `Pattern.statistics` does.
    """
    if isinstance(sources, str | os.PathLike | Pattern):
        sources = [sources]
    sources = as_several(sources, "the sources", "patterns, paths or names")
    check_progress(progress)
    if whole(jobs, "jobs", least=1) > _MOST_JOBS:
        raise ArgumentError(f"jobs must be at most {_MOST_JOBS}; one for each core is enough")
    if jobs > 1 and scheduler is not None:
        raise ArgumentError("give either jobs or a scheduler, not both")
    is_parallel = jobs > 1 or scheduler is not None
    if checkpoint is not None:
        sources = list(expanded(sources))
        has_folder = any(isinstance(each, str) and os.path.isdir(each) for each in sources)
        if period is None or is_parallel or len(sources) != 1 or has_folder:
            raise ArgumentError(
                "a checkpoint keeps the test of one pattern's period; give it with --period and a "
                "single file, and without --jobs or --scheduler"
            )
    # What is wrong for every pattern is said once.
    period = None if period is None else bounded(period, "the period", least=1)
    to = None if to is None else bounded(to, "the generation", least=0)
    limit = None if time_limit is None else as_seconds(time_limit, "time_limit")
    question = Question(functools.partial(identify, period=period, to=to), limit, statistics)
    max_size = None if max_size is None else as_bytes(max_size, "max_size")
    total = Engine(memory, threads, method=method)
    each = Engine(total.memory // jobs, max(total.threads // jobs, 1))
    seconds_to_read = None if limit is None else limit + GRACE_SECONDS
    if rule is not None:
        with Budget(seconds_to_read).binding():
            rule, sources = _checked_rule(rule, iter(sources), total)

    def ask_here(pattern: Pattern, seconds_spent: float) -> Identity:
        def report(run: Run) -> None:
            if progress and period:
                progress(run, pattern.generation, pattern.generation + period)

        new_run = functools.partial(Run, checkpoint=checkpoint, progress=report)
        by_runs = functools.partial(identify_by, new_run, period=period, to=to)
        return question._replace(identify=by_runs).ask(pattern, seconds_spent)

    def begin(source: str | Pattern) -> Job | Outcome:
        """Reads a pattern, and answers for it here unless a worker is to."""
        effort = Budget()
        # An engine apiece gives back its memory, and no verdict depends on what came before.
        engine = Engine(each.memory, each.threads, method=method)
        try:
            if isinstance(source, Pattern):
                pattern = source.replace(rule=rule, engine=engine)
            else:
                pattern = engine.load(
                    source, rule=rule, max_size=max_size, time_limit=seconds_to_read
                )
        except TimeLimitError as error:
            unread = Identity("unknown", None, 0, note=ran_out(error, "the file was read"))
            return Outcome(source, unread, None)
        if not is_parallel:
            return outcome_of(source, answer(lambda: ask_here(pattern, effort.elapsed)))
        text = macrocell_bytes(pattern)
        return Job(source, functools.partial(question.ask_of, text, method, effort.elapsed))

    def in_parallel() -> Generator[Outcome, None, None]:
        workers: Workers
        if scheduler is None:
            from .local import LocalWorkers

            workers = LocalWorkers(jobs, Share(each.memory, each.threads))
        else:
            from .cluster import ClusterWorkers

            workers = ClusterWorkers(scheduler, Share(each.memory if memory else None, threads))
        with contextlib.closing(workers):
            yield from distribute(items, workers)

    items = each_loaded(sources, begin)
    return in_parallel() if is_parallel else (item for item in items if isinstance(item, Outcome))


def _checked_rule(
    rule: str, sources: Iterator[Source], engine: Engine
) -> tuple[str, Iterator[Source]]:
    """Refuses a rule that is wrong for every pattern. Otherwise it gives the rule to read them in,
    and the sources again, as it may have looked at some.

    A name is given back as it is, since each pattern may have its own rule of that name.
    """
    is_name = may_be_own_name(rule)
    try:
        with Loan(store_of(engine), "the rule") as loan:
            found = rule_given(rule, NO_SCOPE, loan.add)
    except RuleError:
        if not is_name:
            raise
        first_sources = list(itertools.islice(sources, _MOST_LOOKED_AHEAD))
        if not any(map(_may_bring_rule, expanded(first_sources))):
            raise
        return rule, itertools.chain(first_sources, sources)
    if is_name:
        return rule, sources
    return found, sources


def _may_bring_rule(source: Source) -> bool:
    """Whether it may define a rule, or have a rule file beside it."""
    return isinstance(source, Pattern) or source == "-" or os.path.exists(source)

"""`identify_many`: checking its options, reading each pattern, and choosing where it is run."""

import functools
import itertools
import os
from collections.abc import Generator, Iterable, Iterator, Sequence
from typing import NamedTuple

from ...engine import Engine, store_of
from ...errors import ArgumentError, RuleError
from ...formats import macrocell_bytes
from ...formats.zips.paths import path_into_zip
from ...pattern import Pattern
from ...rule import rule_given
from ...rule.resolving import NO_SCOPE, may_be_own_name
from ...support.arguments import as_iterable, check_progress
from ...support.budget import OVERTIME_SECONDS, Budget
from ...support.quantities import as_integer, as_seconds, as_size_bytes, bounded
from ...tree.loan import Loan
from .in_order import in_order
from .outcome import Outcome, outcome_of
from .question import Assignment, PeriodProgress, Question, answer_from, answer_on_worker
from .small import Batcher
from .sources import Source, expand_wildcards, is_collection, map_sources
from .workers import EngineLimits

_MOST_JOBS = 1024

# If no rule of the given name is found, the name is refused at once, unless some source may define
# that rule. The sources may be endless, so only this many are looked at to decide.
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
    progress: PeriodProgress | None = None,
    statistics: bool = False,
    rule_range: bool = False,
) -> Generator[Outcome, None, None]:
    """Identify patterns, yielding each outcome as it comes. A bad pattern does not stop the rest.

    The sources are taken lazily, and may be endless. Small patterns go through the kernel in
    batches, so some thousands may be taken before their outcomes come. Closing the generator
    abandons the work in hand.

    Args:
        sources: patterns, files, folders to search, names with the wildcards `*` and `?`, or
            anything else that `hashlife.load` takes by name. If a source is a `Pattern`, its
            outcome has that very object as its `source`.
        period, time_limit, to: as for `identify`, for each pattern.
        jobs: how many local processes to use. They share out `threads` and `memory`.
        scheduler: the address of a Dask scheduler, to use its workers instead. `threads` and
            `memory` are then for each pattern.
        rule, max_size: as for `hashlife.load`.
        threads, memory, method: as for `hashlife.Engine`. The threads also share out the batches.
        checkpoint: as for `hashlife.Run`, for the test of `period`. It needs a single pattern,
            and cannot be used with `jobs` or `scheduler`.
        progress: called during that test with a `hashlife.Run`, and the test's first and last
            generations. It is not called for work in other processes.
        statistics: also measure each periodic pattern, as `Pattern.statistics` does.
        rule_range: also find each pattern's ranges of rules, as `Pattern.rule_range` does.
    """
    if isinstance(sources, str | os.PathLike | Pattern):
        sources = [sources]
    sources = as_iterable(sources, "the sources", "patterns, paths or names")
    check_progress(progress)
    jobs = _checked_jobs(jobs, scheduler)
    is_parallel = jobs > 1 or scheduler is not None

    # An option that is wrong for every pattern is refused here, and so is reported only once.
    question = Question(
        period=None if period is None else bounded(period, "the period", least=1),
        to=None if to is None else bounded(to, "the generation", least=0),
        time_limit=None if time_limit is None else as_seconds(time_limit, "time_limit"),
        statistics=statistics,
        rule_range=rule_range,
    )
    if max_size is not None:
        max_size = as_size_bytes(max_size, "max_size")
    # This engine runs no pattern. It checks the options, and fills in their defaults.
    whole_engine = Engine(memory, threads, method=method)
    limits = limits_of_each(whole_engine, jobs)
    if checkpoint is not None:
        sources = list(expand_wildcards(sources))
        if period is None or is_parallel or not _is_one_pattern(sources, whole_engine):
            raise ArgumentError(
                "a checkpoint keeps the test of one pattern's period; give it with --period and a "
                "single file, and without --jobs or --scheduler"
            )
    seconds_to_read = None
    if question.time_limit is not None:
        # Reading may go a little past the limit, so that even a short limit gives some result.
        seconds_to_read = question.time_limit + OVERTIME_SECONDS
    if rule is not None:
        with Budget(seconds_to_read).binding():
            rule, sources = _checked_rule(rule, iter(sources), whole_engine)
    reader = _Reader(limits, method, rule, max_size, seconds_to_read)
    batcher = Batcher(question, rule, limits, is_on_cluster=scheduler is not None)
    items = batcher.batched(sources)

    if not is_parallel:
        identify = functools.partial(_identified, reader, question, checkpoint, progress)
        return _then_any_failure(in_order(items, identify, limits), batcher)

    from . import parallel  # Its imports would slow the start of a command that has no workers.

    assign = functools.partial(_assignments, reader, question)
    if scheduler is None:
        return _then_any_failure(parallel.in_processes(items, assign, jobs, limits), batcher)
    # A cluster's workers get only the limits that the caller gave. They choose their own defaults,
    # as those of this machine may not suit them.
    given_limits = EngineLimits(memory=limits.memory if memory else None, threads=threads)
    return _then_any_failure(parallel.on_cluster(items, assign, scheduler, given_limits), batcher)


def _then_any_failure(
    outcomes: Generator[Outcome, None, None], batcher: Batcher
) -> Generator[Outcome, None, None]:
    """Yields the outcomes, and then raises anything that the sources' own iterator raised."""
    yield from outcomes
    if batcher.failure is not None:
        raise batcher.failure


def limits_of_each(engine: Engine, jobs: int) -> EngineLimits:
    """Divides an engine's memory and threads among jobs. Each gets at least one thread."""
    # This engine is made only for its check, which refuses a share of memory that is too small.
    part = Engine(engine.memory // jobs, max(engine.threads // jobs, 1))
    return EngineLimits(part.memory, part.threads)


class _Reader(NamedTuple):
    """The options by which every source is read."""

    limits: EngineLimits
    method: str
    rule: str | None
    max_size: int | None
    time_limit: float | None

    def read(self, source: str | Pattern) -> Pattern:
        """Returns the source's pattern, in an engine of its own.

        That way each pattern's memory is given back when it is done with, and no verdict depends
        on the patterns that came before.
        """
        engine = Engine(self.limits.memory, self.limits.threads, method=self.method)
        if isinstance(source, Pattern):
            return source.replace(rule=self.rule, engine=engine)
        return engine.load(
            source, rule=self.rule, max_size=self.max_size, time_limit=self.time_limit
        )


def _identified(
    reader: _Reader,
    question: Question,
    checkpoint: str | os.PathLike[str] | None,
    progress: PeriodProgress | None,
    given: Source,
) -> Iterator[Outcome]:
    """Identifies each pattern that a source stands for, in this process."""

    def identify(source: str | Pattern) -> Outcome:
        stopwatch = Budget()  # The time spent on reading counts against the pattern's limit.
        pattern = reader.read(source)
        answer = answer_from(
            lambda: question.ask(
                pattern, stopwatch.elapsed, checkpoint=checkpoint, progress=progress
            )
        )
        return outcome_of(source, answer)

    return map_sources(identify, [given])


def _assignments(
    reader: _Reader, question: Question, given: Source
) -> Iterator[Assignment | Outcome]:
    """Reads each pattern that a source stands for, and yields it with a worker's task for it.

    The task carries the pattern as a macrocell file. A source that cannot be read needs no worker,
    so its outcome is yielded instead.
    """

    def assign(source: str | Pattern) -> Assignment:
        stopwatch = Budget()
        macrocell = macrocell_bytes(reader.read(source))
        task = functools.partial(
            answer_on_worker, question, macrocell, reader.method, stopwatch.elapsed
        )
        return Assignment(source, task)

    return map_sources(assign, [given])


def _checked_jobs(jobs: int, scheduler: str | None) -> int:
    jobs = as_integer(jobs, "jobs", least=1)
    if jobs > _MOST_JOBS:
        raise ArgumentError(f"jobs must be at most {_MOST_JOBS}; one for each core is enough")
    if jobs > 1 and scheduler is not None:
        raise ArgumentError("give either jobs or a scheduler, not both")
    return jobs


def _is_one_pattern(sources: Sequence[Source], engine: Engine) -> bool:
    if len(sources) != 1:
        return False
    (source,) = sources
    return isinstance(source, Pattern) or not is_collection(os.fspath(source), store_of(engine))


def _checked_rule(
    rule: str, sources: Iterator[Source], engine: Engine
) -> tuple[str, Iterator[Source]]:
    """Refuses a rule that is wrong for every pattern.

    Returns the rule to read the patterns in, and an iterator of all the sources. The caller must
    use that iterator from then on, because the check may consume part of the given one.
    """
    # A pattern's file may define a rule of its own, so one name may mean a different rule in each.
    # A name is therefore returned as it is, to be looked up again for each pattern. Any other kind
    # of rule, such as B36/S23, is resolved here once for all.
    is_name = may_be_own_name(rule)
    try:
        with Loan(store_of(engine), "the rule") as loan:
            found = rule_given(rule, NO_SCOPE, loan.add)
    except RuleError:
        if not is_name:
            raise
        first_sources = list(itertools.islice(sources, _MOST_LOOKED_AHEAD))
        if not any(map(_may_define_rule, expand_wildcards(first_sources))):
            raise
        return rule, itertools.chain(first_sources, sources)
    if is_name:
        return rule, sources
    return found, sources


def _may_define_rule(source: Source) -> bool:
    """Returns whether a source may define a rule, or have a rule file beside it."""
    if isinstance(source, Pattern) or source == "-":
        return True
    return os.path.exists(source) or path_into_zip(os.fspath(source)) is not None

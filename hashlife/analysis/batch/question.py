"""What `identify_many` asks about each pattern, in this process or in a worker."""

import functools
import os
from collections.abc import Callable
from typing import NamedTuple, TypeAlias

from ...engine import Engine
from ...errors import HashlifeError
from ...pattern import Pattern
from ...running.run import Run
from ...support.budget import Budget
from ..fate.verdict import identify_by
from ..identity import Identity
from ..objects.periodic import with_statistics
from .outcome import Answer
from .workers import EngineLimits

PeriodProgress: TypeAlias = Callable[[Run, int, int], object]
"""A function that is given the run which tests a period, and the test's first and last
generations."""


class Question(NamedTuple):
    """The options of `identify_many` that are the same for every pattern."""

    period: int | None
    """A period that the user claims, which is tested by running the pattern for that long."""
    to: int | None
    """The last generation to examine."""
    time_limit: float | None
    """The seconds that each pattern may take."""
    statistics: bool
    """Whether to measure each periodic pattern too."""
    rule_range: bool
    """Whether to find the rules in which each pattern does the same."""

    @property
    def asks_only_fate(self) -> bool:
        """Whether a pattern needs nothing but what `identify` does by default."""
        return self.period is None and not self.statistics and not self.rule_range

    def ask(
        self,
        pattern: Pattern,
        seconds_spent: float,
        *,
        checkpoint: str | os.PathLike[str] | None = None,
        progress: PeriodProgress | None = None,
    ) -> Identity:
        """Identifies a pattern. The `seconds_spent` on reading it count against the time limit.

        `checkpoint` and `progress` are only for the run that tests a claimed period.
        """

        def report(run: Run) -> None:
            if progress and self.period:
                progress(run, pattern.generation, pattern.generation + self.period)

        stopwatch = Budget()  # A budget with no limits only measures.
        new_run = functools.partial(Run, checkpoint=checkpoint, progress=report)
        identity = identify_by(
            new_run,
            pattern,
            period=self.period,
            time_limit=self._time_left(seconds_spent),
            to=self.to,
            rule_range=self.rule_range,
        )
        if not self.statistics:
            return identity
        seconds_spent += stopwatch.elapsed
        return with_statistics(identity, pattern, self._time_left(seconds_spent))

    def _time_left(self, seconds_spent: float) -> float | None:
        if self.time_limit is None:
            return None
        return max(self.time_limit - seconds_spent, 0)


class Assignment(NamedTuple):
    """One pattern of a batch, as it is handed out."""

    source: str | Pattern
    """The pattern, or the name that it was read by. This stays in the caller's process."""
    task: Callable[[EngineLimits], Answer]
    """What a worker is to run, given the memory and threads that it may use. The answer is the
    pattern's identity, or else a text that says why it has none."""


def answer_on_worker(
    question: Question, macrocell: bytes, method: str, seconds_spent: float, limits: EngineLimits
) -> Answer:
    """Answers the question for one pattern, in another process.

    The pattern comes as the text of a macrocell file, so that the worker needs no shared disk.
    """

    def load_and_ask() -> Identity:
        stopwatch = Budget()
        engine = Engine(limits.memory, limits.threads, method=method)
        pattern = engine.loads(macrocell)
        return question.ask(pattern, seconds_spent + stopwatch.elapsed)

    return answer_from(load_and_ask)


def answer_from(ask: Callable[[], Identity]) -> Answer:
    """Returns the identity that `ask` finds, or else the reason why it failed."""
    try:
        return ask()
    except HashlifeError as error:
        return str(error)
    except MemoryError:
        return "the machine is out of memory; lower --memory or --jobs"

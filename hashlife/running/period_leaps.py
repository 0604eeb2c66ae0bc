"""The leaps that test a claimed period for `identify`, made as runs."""

from __future__ import annotations

import os
from collections.abc import Callable

from ..errors import TimeLimitError
from ..pattern import Pattern
from ..support.budget import Budget
from ..support.warning import warn
from ..support.wording import brief
from .claim import likely_periods
from .run import Run

Progress = Callable[[Run, int, int], object]


class PeriodLeaps:
    """Takes one pattern to several ages, of which the first is the claimed period.

    The run to that age has the checkpoint. On its way it keeps the generations that the search
    for the least period is likely to ask for.
    """

    def __init__(
        self, checkpoint: str | os.PathLike[str] | None, progress: Progress | None
    ) -> None:
        self._checkpoint, self._progress = checkpoint, progress
        self._kept: dict[int, Pattern] = {}

    def leap(self, pattern: Pattern, age: int, budget: Budget) -> Pattern:
        if not self._kept:
            self._go_one_period(pattern, age, budget)
        if age not in self._kept:
            run = self._run(pattern, age, budget, None)
            self._kept[age] = run.advance_to(pattern.generation + age)
        return self._kept[age]

    def _go_one_period(self, pattern: Pattern, period: int, budget: Budget) -> None:
        run = self._run(pattern, period, budget, self._checkpoint)
        try:
            with run:
                for age in likely_periods(period):
                    if pattern.generation + age >= run.latest.generation:
                        self._kept[age] = run.advance_to(pattern.generation + age)
        except TimeLimitError:
            if self._checkpoint is not None:
                reached = brief(run.latest.generation)
                warn(f"the test stopped at generation {reached}; run it again to go on from there")
            raise

    def _run(
        self, pattern: Pattern, age: int, budget: Budget, checkpoint: str | os.PathLike[str] | None
    ) -> Run:
        progress, first = self._progress, pattern.generation
        return Run(
            pattern,
            time_limit=budget.time_left,
            checkpoint=checkpoint,
            progress=(lambda run: progress(run, first, first + age)) if progress else None,
        )

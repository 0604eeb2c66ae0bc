"""Budgets, which say how much a computation may do and stop it when it has done that.

*Work* is the measure of effort. One unit is one Hashlife result, and the kernel computes about
three million of those in a second. Whatever else takes time is counted at about its cost in
results. Each thread has a running total, `meter.work`. Every call on the kernel adds to it, and a
long loop in Python or numpy declares its own work with `Budget.spend`.

A *budget* has two limits, either of which may be infinite:

- The *deadline* is the user's time limit. Passing it raises TimeLimitError, which ends the job.
- The *allowance* is an amount of work. Passing it raises AllowanceSpent, which ends only the step
  that was given the allowance, so that its caller can try something else:

      try:
          answer = quick_method(pattern, budget.part(MILLION))
      except AllowanceSpent:
          answer = slow_method(pattern, budget)

Effort is shared out by allowances alone. A slow machine therefore takes the same steps as a fast
one and gives the same answer, and the clock only says when the user's time is up.

A budget is passed down as an argument, and can stop a computation only at a call of `check` or
`spend`. Many long steps take no such argument, such as reading a file or counting the cells of a
tree. They call `check_deadline` instead, which looks at whichever budget *binds* the thread:

    with budget.binding():
        population = tree.population()  # This may now raise TimeLimitError.
"""

from __future__ import annotations

import contextlib
import math
import threading
import time
from collections.abc import Callable, Iterator

from ..errors import TimeLimitError
from .quantities import as_seconds

MILLION = 1_000_000

# The work of one call from Python into the kernel or numpy, with the Python that surrounds it.
CALL_WORK = 16

# Reading or saving may go this far past a time limit, so that even a short limit gives some result.
OVERTIME_SECONDS = 0.5


class _Meter(threading.local):
    """Each thread has a meter of its own, so that no thread is charged for another's work."""

    work = 0
    """All the work that this thread has ever done. Only differences in it mean anything."""
    bound_by: Budget | None = None
    """The budget whose `binding` block this thread is in, if there is one."""


meter = _Meter()


def check_deadline(uncounted_work: int = 0) -> None:
    """Raises TimeLimitError if the budget that binds this thread has run out of time.

    `uncounted_work` is the work so far of a kernel call in progress, which is added to the meter
    only when the call returns. It matters to a budget with a *grace*, which stops nothing until a
    certain amount of work is done. Without it, a grace could never run out during the call.
    """
    if meter.bound_by:
        meter.work += uncounted_work
        try:
            meter.bound_by.check(only_time=True)
        finally:
            meter.work -= uncounted_work


Borrow = Callable[[int], object]
"""A function that a step calls with a number of bytes, before it takes that much more memory. The
function raises if there is no room. It is usually the `add` method of a `Loan`."""


def uncounted(size_bytes: int) -> None:
    """The `Borrow` function for a step whose memory counts against no limit. It does nothing."""


class AllowanceSpent(Exception):
    """A budget's allowance of work is used up. Whoever set the allowance must catch this."""


class OutOfReach(Exception):
    """A search has met a fixed limit of its own. The text is a note that names the limit."""


class Budget:
    """A deadline, an allowance of work, and a function to tell of progress.

    A computation calls `check` or `spend` as it goes, and is stopped by what they raise.

    Args:
        time_limit: seconds from now, or text such as `"90s"`.
        allowance: the most work to do.
        grace: until this much work has been done, checks do nothing, even if a limit has passed.
        progress: a function that is called at every check. It cancels the computation by raising.
        whole: a larger budget that this one is part of. Its limits hold too.
    """

    def __init__(
        self,
        time_limit: float | str | None = None,
        *,
        allowance: float = math.inf,
        grace: int = 0,
        progress: Callable[[], object] | None = None,
        whole: Budget | None = None,
    ) -> None:
        self.time_limit = math.inf if time_limit is None else as_seconds(time_limit, "time_limit")
        self.allowance = allowance
        self._grace = grace
        self._progress = progress
        self._whole = whole
        self._started = time.perf_counter()
        self._work_before = meter.work

    @property
    def work(self) -> int:
        """The work done since the budget was made. It is right only in the thread that made it."""
        return meter.work - self._work_before

    @property
    def elapsed(self) -> float:
        """The seconds since the budget was made."""
        return time.perf_counter() - self._started

    @property
    def time_left(self) -> float:
        """The seconds until this budget's own time limit, ignoring that of any larger budget."""
        return max(self.time_limit - self.elapsed, 0)

    @property
    def work_left(self) -> float:
        """The work that may still be done, within this allowance and any larger budget's."""
        own_work_left = self.allowance - self.work
        if self._whole:
            return min(own_work_left, self._whole.work_left)
        return own_work_left

    @property
    def has_deadline(self) -> bool:
        """Whether this budget, or a larger one that it is part of, has a time limit."""
        if self.time_limit < math.inf:
            return True
        return self._whole is not None and self._whole.has_deadline

    def part(self, allowance: float) -> Budget:
        """A budget for one step, which has its own allowance as well as this budget's limits."""
        return Budget(allowance=allowance, whole=self)

    def spend(self, work: int) -> None:
        """Counts work that was done outside the kernel, and then checks the limits."""
        meter.work += work
        self.check()

    def check(self, *, only_time: bool = False) -> None:
        """Reports progress, and raises TimeLimitError or AllowanceSpent if it is time to stop.

        With `only_time`, it looks at the deadline and does nothing else.
        """
        if self._grace and self.work < self._grace:
            return
        if self._whole:
            self._whole.check(only_time=only_time)
        if self.elapsed >= self.time_limit:
            raise TimeLimitError("the time limit ran out before the work was done")
        if only_time:
            return
        if self._progress:
            self._progress()
        if self.work > self.allowance:
            raise AllowanceSpent

    @contextlib.contextmanager
    def binding(self) -> Iterator[None]:
        """Within the block, this budget's deadline also stops the steps that are given no budget.

        So any call on the kernel may raise TimeLimitError there. An inner block takes the place of
        an outer one. The allowance does not bind, because the kernel checks at intervals of time,
        and the place where an allowance runs out must not depend on the clock.
        """
        outer = meter.bound_by
        meter.bound_by = self
        try:
            yield
        finally:
            meter.bound_by = outer

"""How much a computation may do.

Work is counted in results, as the kernel computes them: some three million a second. Whatever else
takes time is counted at about its cost in results. Every call on the kernel counts itself, so only
work done in Python or numpy has to be declared.

Effort is shared out by work alone. A slow machine therefore takes the same steps as a fast one, and
the clock only says when the user's time is up.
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

# One call from Python into the kernel or numpy, with the Python that usually surrounds it.
CALL_WORK = 16

# Reading or saving may go this far past a time limit, so that even a short one gives some result.
GRACE_SECONDS = 0.5


class _Meter(threading.local):
    """Each thread has its own, so that threads which share an engine do not pay for each other."""

    work = 0
    bound_by: Budget | None = None


meter = _Meter()


def check_deadline(work_in_hand: int = 0) -> None:
    """For a long step that is given no budget, such as a walk in the kernel or reading a file. It
    raises TimeLimitError if the budget that binds this thread has run out of time. Work that
    the step has yet to declare counts against a budget's grace."""
    if meter.bound_by:
        meter.work += work_in_hand
        try:
            meter.bound_by.check(only_time=True)
        finally:
            meter.work -= work_in_hand


Borrow = Callable[[int], object]
"""Is told of each amount of memory, in bytes, that a step is about to take."""


def uncounted(size_bytes: int) -> None:
    """The `Borrow` of a step whose memory counts against no limit."""


class AllowanceSpent(Exception):
    """A part of a budget has done the work allowed it. It is for whoever made the part."""


class OutOfReach(Exception):
    """A search has met a fixed limit of its own. The text is a note that names the limit."""


class Budget:
    """The user's deadline, an allowance of work, and someone to tell of progress.

    A computation calls `check` or `spend` as it goes, and is stopped by what that raises.

    Args:
        time_limit: seconds from now, or text such as `"90s"`.
        allowance: the most work to do.
        grace: work that may be done even though a limit is already past.
        progress: called at every check. It cancels the computation by raising.
        whole: a budget that this is part of. Its limits hold too.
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
        self.allowance, self._grace = allowance, grace
        self._progress, self._whole = progress, whole
        self._started, self._work_before = time.perf_counter(), meter.work

    @property
    def work(self) -> int:
        """What has been done since the budget was made. Only the thread that made it can tell."""
        return meter.work - self._work_before

    @property
    def elapsed(self) -> float:
        """Seconds since the budget was made."""
        return time.perf_counter() - self._started

    @property
    def time_left(self) -> float:
        """Seconds until its own time limit, which may be infinite."""
        return max(self.time_limit - self.elapsed, 0)

    @property
    def work_left(self) -> float:
        """Of its own allowance, or of that of a budget that it is part of."""
        return min(self.allowance - self.work, self._whole.work_left if self._whole else math.inf)

    @property
    def has_deadline(self) -> bool:
        return self.time_limit < math.inf or bool(self._whole and self._whole.has_deadline)

    def part(self, allowance: float) -> Budget:
        return Budget(allowance=allowance, whole=self)

    def spend(self, work: int) -> None:
        """Declares work that the kernel has not counted, and checks."""
        meter.work += work
        self.check()

    def check(self, *, only_time: bool = False) -> None:
        """Raises TimeLimitError or AllowanceSpent if it is time to stop."""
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
        """Within this, any call on the kernel may raise TimeLimitError. The allowance is not tested
        there: the clock decides when the kernel asks, and no answer may depend on the clock."""
        before, meter.bound_by = meter.bound_by, self
        try:
            yield
        finally:
            meter.bound_by = before

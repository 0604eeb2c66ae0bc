"""How long an analysis may take."""

from __future__ import annotations

import math
import time

from ..errors import TimeLimitError
from ..pattern import Pattern


class Budget:
    """A deadline that holds inside a leap as well as between leaps."""

    def __init__(self, seconds: float = math.inf) -> None:
        self._deadline = time.monotonic() + seconds

    @property
    def remaining(self) -> float:
        return max(self._deadline - time.monotonic(), 0)

    def part(self, seconds: float) -> Budget:
        """A budget of so many seconds, or of what is left of this one if that is less."""
        return Budget(min(seconds, self.remaining))

    def check(self) -> None:
        if time.monotonic() >= self._deadline:
            raise TimeLimitError("the time limit ran out before the analysis was done")

    def advance(self, pattern: Pattern, generations: int) -> Pattern:
        self.check()
        return pattern.advance(generations, time_limit=self.remaining)

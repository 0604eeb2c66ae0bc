"""`--time-limit`, which binds a whole command."""

import time

# Reading and writing may go this far past it, so that even a short limit gives some result.
_GRACE_SECONDS = 0.5

# If its result is to be written, the work stops early by this share of the limit, up to a bound.
_WRITING_SHARE, _MOST_WRITING_SECONDS = 0.02, 120.0


class Clock:
    """Gives each step its own time limit: what is left of the command's, or None for none."""

    def __init__(self, time_limit: float | None) -> None:
        self._limit, self._began = time_limit, time.monotonic()

    def for_work(self, *, then_writing: bool = False) -> float | None:
        reserve = min(_WRITING_SHARE * (self._limit or 0), _MOST_WRITING_SECONDS)
        return self._left(-reserve if then_writing else 0)

    def for_file(self) -> float | None:
        return self._left(_GRACE_SECONDS)

    def _left(self, extra_seconds: float) -> float | None:
        if self._limit is None:
            return None
        return max(self._began + self._limit + extra_seconds - time.monotonic(), 0)

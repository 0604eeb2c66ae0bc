"""`--time-limit`, which applies to a whole command and is shared among its steps."""

import time

# Reading and writing may go this far past the limit, so that even a short one gives some result.
_GRACE_SECONDS = 0.5

# Work whose result is to be written stops early by this fraction of the limit, up to a bound.
_WRITING_FRACTION = 0.02
_MOST_WRITING_SECONDS = 120.0


class Clock:
    """Gives each step of a command its time limit in seconds, or None if the command has none."""

    def __init__(self, time_limit: float | None) -> None:
        self._limit = time_limit
        self._began = time.monotonic()

    def for_work(self, *, then_writing: bool = False) -> float | None:
        """Returns the time left for computing, less some for writing the result if that follows."""
        if self._limit is None:
            return None
        if not then_writing:
            return self._time_until(self._limit)
        writing_seconds = min(_WRITING_FRACTION * self._limit, _MOST_WRITING_SECONDS)
        return self._time_until(self._limit - writing_seconds)

    def for_file(self) -> float | None:
        """Returns the time left for reading or writing a file."""
        if self._limit is None:
            return None
        return self._time_until(self._limit + _GRACE_SECONDS)

    def _time_until(self, seconds_from_start: float) -> float:
        elapsed = time.monotonic() - self._began
        return max(seconds_from_start - elapsed, 0)

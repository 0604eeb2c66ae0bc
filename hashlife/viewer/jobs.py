"""Long work, in threads of its own. A job changes nothing: the session collects its result."""

import contextlib
import threading
import time
from collections.abc import Callable
from typing import Generic, TypeVar

from .. import HashlifeError, LimitError, MemoryLimitError, Pattern, Run
from ..analysis import Identity, identify
from .editing import as_drawn
from .scene import Scene

_Result = TypeVar("_Result")

# Frames will probably be wanted during a leap that has lasted this long, so the scene on show is
# withdrawn to its own engine before the first is asked for.
_LONG_SECONDS = 1.0

_SURVEY_SECONDS = 5
_SURVEY_SAMPLES_LOG2 = 8


class _Cancelled(Exception):
    pass


class Job(Generic[_Result]):
    def __init__(self, work: Callable[[], _Result]) -> None:
        self.result: _Result | None = None
        self.error: Exception | None = None
        self.is_cancelled = False
        self._started = time.monotonic()
        self._thread = threading.Thread(target=self._run, args=(work,), daemon=True)
        self._thread.start()

    def _run(self, work: Callable[[], _Result]) -> None:
        try:
            self.result = work()
        except Exception as error:
            self._fail(error)

    def _fail(self, error: Exception) -> None:
        # The frames behind an expected error would pin patterns that memory is needed for.
        is_expected = isinstance(error, HashlifeError | MemoryError)
        self.error = type(error)(*error.args) if is_expected else error

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self._started

    def has_ended(self, within_seconds: float = 0) -> bool:
        self._thread.join(within_seconds)
        return not self._thread.is_alive()

    def _check(self, run: Run | None = None) -> None:
        if self.is_cancelled:
            raise _Cancelled


class Inquiry(Job[Identity]):
    def __init__(self, pattern: Pattern) -> None:
        super().__init__(lambda: identify(pattern, progress=self._check))


class Leap(Job[Scene]):
    """However it is stopped, its result is the last generation that it reached."""

    def __init__(
        self, start: Pattern, trail: Pattern | None, target: int, watched: Scene | None
    ) -> None:
        self.first = self.reached = start.generation
        self.target, self._watched = target, watched
        super().__init__(lambda: self._go(start, trail))

    def _go(self, start: Pattern, trail: Pattern | None) -> Scene:
        rule = start.rule
        is_marked = trail is not None and not rule.strobes
        run = Run(
            start.replace(rule=rule.with_history) if is_marked else start, progress=self._check
        )
        landmark, age = start, 0
        try:
            # No History rule strobes, so each generation is drawn, until one comes back.
            while trail is not None and rule.strobes and self.first + age < self.target:
                if (later := run.advance_to(self.first + (age := age + 1))) == landmark:
                    break
                trail |= as_drawn(later)
                landmark = later if age.bit_count() == 1 else landmark
            run.advance_to(self.target)
        except _Cancelled:
            pass
        except (MemoryLimitError, MemoryError) as error:
            self._fail(error)
        if trail is None or not is_marked:
            return Scene(run.latest, trail)
        return Scene(run.latest.select(1, rule), trail | run.latest.select([1, 2], trail.rule))

    def _check(self, run: Run | None = None) -> None:
        super()._check()
        self.reached = run.latest.generation if run else self.reached
        if self._watched and self.elapsed > _LONG_SECONDS:
            self._watched.withdraw()


class Survey(Job[list[tuple[int, int]]]):
    """The populations of evenly spaced generations that were leapt over, as time allows."""

    def __init__(self, start: Pattern, last: int) -> None:
        self.last = last
        super().__init__(lambda: self._sample(start))

    def _sample(self, start: Pattern) -> list[tuple[int, int]]:
        step = 1 << max((self.last - start.generation).bit_length() - _SURVEY_SAMPLES_LOG2, 0)
        run, samples = Run(start, time_limit=_SURVEY_SECONDS, progress=self._check), []
        with contextlib.suppress(_Cancelled, LimitError):
            for generation in range(start.generation + step, self.last, step):
                self._check(run)
                samples.append((generation, run.advance_to(generation).population))
        return samples

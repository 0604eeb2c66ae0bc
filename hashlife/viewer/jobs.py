"""Long work, which is done by jobs. Each job has a thread of its own.

A job never changes what the viewer shows. It only leaves a result, which is collected while a later
request from the page is answered.

A *scene* is one generation that is ready to be shown. Its *trail*, if the user has turned trails
on, is a pattern of every cell that has been alive since then.
"""

import contextlib
import threading
import time
from collections.abc import Callable, Iterator
from typing import Any, Generic, TypeVar

from .. import HashlifeError, LimitError, MemoryLimitError, Pattern, Run
from ..analysis import Identity, identify
from .editing import as_drawn
from .scene import Scene

_Result = TypeVar("_Result")

# Once an advance has lasted this long, the user will probably pan or zoom before it ends. So the
# scene on show is copied to its own engine now, where it can be drawn without waiting.
_LONG_ADVANCE_SECONDS = 1.0

# A *survey* samples the populations of past generations, to fill the gaps in the viewer's graph. It
# stops after this time, and takes at most 2^8 samples.
_SURVEY_SECONDS = 5
_SURVEY_SAMPLES_LOG2 = 8

# The History form of a rule runs like the rule itself, but also marks each dead cell that was once
# alive. These are two of its states.
_ALIVE = 1
_ONCE_ALIVE = 2


class _Cancelled(Exception):
    """A cancelled job raises this from its progress callback, to stop the library's work."""


class Job(Generic[_Result]):
    """Work that starts in a new thread at once, and leaves a `result`, an `error` or both.

    Only that thread holds `work`, so a job that has ended does not pin the pattern it began with.
    """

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
        if isinstance(error, HashlifeError | MemoryError):
            # This copy has no traceback, whose frames would pin patterns in memory.
            self.error = type(error)(*error.args)
        else:
            self.error = error

    def take_error(self) -> Exception:
        """Gives up the job's error, for the caller to raise.

        The traceback will hold the job. If the job still held the error, the two would make a
        reference cycle, and so keep the result in memory.
        """
        error = self.error
        assert error
        self.error = None
        return error

    @property
    def elapsed(self) -> float:
        """The seconds since the job began."""
        return time.monotonic() - self._started

    def has_ended(self, within_seconds: float = 0) -> bool:
        """Whether the job has ended, after waiting for at most this long."""
        self._thread.join(within_seconds)
        return not self._thread.is_alive()

    def cancel(self) -> None:
        """Asks the job to stop soon, and does not wait for it."""
        self.is_cancelled = True

    def _stop_if_cancelled(self) -> None:
        if self.is_cancelled:
            raise _Cancelled


class JobList:
    """Every job that may still be running, even if nobody wants its result any more."""

    def __init__(self) -> None:
        self._jobs: list[Job[Any]] = []

    def add(self, job: Job[Any]) -> None:
        self._jobs = [other for other in self._jobs if not other.has_ended()]
        self._jobs.append(job)

    def have_all_ended(self) -> bool:
        return all(job.has_ended() for job in self._jobs)

    def cancel_all(self) -> None:
        for job in self._jobs:
            job.cancel()


class IdentifyJob(Job[Identity]):
    """Finds what a pattern is or becomes, and if asked, the range of rules in which it is that."""

    def __init__(self, pattern: Pattern, *, rule_range: bool) -> None:
        super().__init__(
            lambda: identify(pattern, rule_range=rule_range, progress=self._stop_if_cancelled)
        )


class AdvanceJob(Job[Scene]):
    """Advances a pattern to a generation.

    If it is cancelled or runs out of memory, its result is the last generation that it reached.

    Args:
        trail: the trail so far, to be extended on the way. It is None if trails are off.
        on_show: a scene that the user may be looking at meanwhile.
    """

    def __init__(
        self, start: Pattern, target: int, *, trail: Pattern | None, on_show: Scene | None
    ) -> None:
        self.first = start.generation
        self.reached = start.generation
        self.target = target
        self._on_show = on_show
        super().__init__(lambda: self._advance(start, trail))

    def _advance(self, start: Pattern, trail: Pattern | None) -> Scene:
        if trail is None:
            return Scene(self._advanced(start))
        if start.rule.strobes:
            return self._advance_with_strobing_trail(start, trail)
        marked = self._advanced(start.replace(rule=start.rule.with_history))
        covered = marked.select([_ALIVE, _ONCE_ALIVE], trail.rule)
        return Scene(marked.select(_ALIVE, start.rule), trail | covered)

    def _advanced(self, start: Pattern) -> Pattern:
        """The pattern at the target, or at the generation where the job had to stop."""
        run = Run(start, progress=self._on_progress)
        try:
            run.advance_to(self.target)
        except _Cancelled:
            pass
        except (MemoryLimitError, MemoryError) as error:
            self._fail(error)
        return run.latest

    def _advance_with_strobing_trail(self, start: Pattern, trail: Pattern) -> Scene:
        """Advances a pattern whose rule *strobes*: its empty space is alive in odd generations.

        Such a rule has no History form, so the generations are added to the trail one at a time.
        Once the pattern has repeated in place, the trail is complete, and the run can leap.
        """
        run = Run(start, progress=self._on_progress)
        try:
            for pattern in _generations_until_repeat(run, self.target):
                trail |= as_drawn(pattern)
            run.advance_to(self.target)
        except _Cancelled:
            pass
        except (MemoryLimitError, MemoryError) as error:
            self._fail(error)
        return Scene(run.latest, trail)

    def _on_progress(self, run: Run) -> None:
        self._stop_if_cancelled()
        self.reached = run.latest.generation
        if self._on_show and self.elapsed > _LONG_ADVANCE_SECONDS:
            self._on_show.copy_to_own_engine()


def _generations_until_repeat(run: Run, last: int) -> Iterator[Pattern]:
    """Advances a run one generation at a time and yields each, until `last` or an exact repeat.

    This is Brent's method: each generation is compared with the most recent one whose age was a
    power of two. The caller needs every generation anyway, so that costs only one comparison for
    each. The library's own search for a period is not used, as the public API offers it only
    through `identify`, which would repeat the run's work and do much else.
    """
    first = run.latest.generation
    earlier = run.latest
    for age in range(1, last - first + 1):
        pattern = run.advance_to(first + age)
        if pattern == earlier:
            return
        yield pattern
        if age.bit_count() == 1:
            earlier = pattern


class SurveyJob(Job[list[tuple[int, int]]]):
    """Finds the (generation, population) at even intervals up to `last`, as time allows."""

    def __init__(self, start: Pattern, last: int) -> None:
        self.last = last
        super().__init__(lambda: self._sample(start))

    def _sample(self, start: Pattern) -> list[tuple[int, int]]:
        # The spacing is a power of two, by which Hashlife advances most quickly.
        span = self.last - start.generation
        spacing = 1 << max(span.bit_length() - _SURVEY_SAMPLES_LOG2, 0)
        run = Run(start, time_limit=_SURVEY_SECONDS, progress=lambda _: self._stop_if_cancelled())
        samples = []
        with contextlib.suppress(_Cancelled, LimitError):
            for generation in range(start.generation + spacing, self.last, spacing):
                self._stop_if_cancelled()
                samples.append((generation, run.advance_to(generation).population))
        return samples

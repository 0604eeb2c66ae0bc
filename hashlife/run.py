"""A long run: a schedule of leaps, so that there is always a recent exact generation to keep."""

from __future__ import annotations

import math
import os
import time
from collections.abc import Callable

from .checkpoint import Checkpoint
from .errors import MemoryLimitError, TimeLimitError
from .pattern import Pattern
from .quantities import as_seconds, not_past
from .wording import brief

# A leap may take this share of the time spent so far, which is all that a stop can lose.
_SHARE_AT_RISK = 0.2
_LEAST_PATIENCE_SECONDS = 0.1

# However short, a leap passes over the whole pattern. It may take some tens of such passes.
_PATIENCE_SECONDS_PER_NODE = 25e-6

_MOST_SHORTAGES = 6


class _TooLong(Exception):
    """Abandons a leap for a shorter one, which finds most of its work in the memo."""


class Run:
    """Takes a pattern far, with a time limit, a checkpoint file or a report of progress.

        with hashlife.Run(pattern, checkpoint="long.mc") as run:
            result = run.advance_to(10**12)

    Whatever stops it, `run.latest` is the last exact generation reached, and leaving the `with`
    block saves that to the checkpoint.

    Args:
        pattern: where to start.
        time_limit: seconds, or text such as `"90s"`, after which `advance_to` raises
            TimeLimitError. It counts from now.
        checkpoint: a macrocell file, saved at intervals. If it exists, the run resumes from it,
            and refuses it if it was made from another pattern or rule.
        progress: called with this run many times a second.
    """

    def __init__(
        self,
        pattern: Pattern,
        *,
        time_limit: float | str | None = None,
        checkpoint: str | os.PathLike[str] | None = None,
        progress: Callable[[Run], object] | None = None,
    ) -> None:
        self._started = time.monotonic()
        self._limit = math.inf if time_limit is None else as_seconds(time_limit, "time_limit")
        self._progress = progress
        self._checkpoint = None if checkpoint is None else Checkpoint(checkpoint, pattern)
        self._latest = self._checkpoint.resume() if self._checkpoint else pattern
        # Leaps are 2^_step_log2 generations. The first try is for the whole way.
        self._step_log2 = math.inf
        self._last_done_log2 = 2  # Leaps of up to 8 generations all cost about the same.
        self._stride = 1
        self._shortages = 0

    @property
    def latest(self) -> Pattern:
        """The pattern at the last generation reached."""
        return self._latest

    @property
    def elapsed(self) -> float:
        """Seconds since the run was made."""
        return time.monotonic() - self._started

    def advance_to(self, generation: int) -> Pattern:
        """Go on to a generation that is not already past."""
        generation = not_past(generation, self._latest.generation)
        while remaining := generation - self._latest.generation:
            self._report()
            self._leap(remaining)
            if self._checkpoint:
                self._checkpoint.save_if_due(self._latest)
        return self._latest

    def _leap(self, remaining: int) -> None:
        # The odd generations go first, as within one leap, so that the rest all stay aligned.
        step_log2 = int(min(self._step_log2, remaining.bit_length()))
        generations = remaining % (1 << step_log2) or 1 << step_log2
        began = self.elapsed
        patience = self._patience(0)
        measured = False

        def between_slices() -> None:
            nonlocal patience, measured
            self._report()
            if generations > 1 and self.elapsed - began > patience:
                if measured:
                    raise _TooLong
                patience, measured = self._patience(self._latest._tree.distinct_nodes()), True

        try:
            self._latest = self._latest._advanced(generations, between_slices)
        except (_TooLong, MemoryLimitError) as reason:
            # A shorter leap holds less at once, but creeping on at the limit would never end.
            if isinstance(reason, MemoryLimitError):
                self._shortages += 1
                if generations == 1 or self._shortages > _MOST_SHORTAGES:
                    raise
            self._step_log2 = min((generations - 1).bit_length() - 1, self._last_done_log2 + 1)
            self._stride = 1
            return
        self._last_done_log2 = step_log2
        share = (self.elapsed - began) / patience
        if share < 1 / 3 and generations < remaining:
            self._step_log2 = step_log2 + self._stride
            self._stride = 2 * self._stride if share < 1 / 30 else 1

    def _patience(self, nodes: int) -> float:
        """How long a leap may take."""
        wanted = max(
            _LEAST_PATIENCE_SECONDS,
            _SHARE_AT_RISK * self.elapsed,
            _PATIENCE_SECONDS_PER_NODE * nodes,
        )
        return min(wanted, _SHARE_AT_RISK * self._limit)

    def _report(self) -> None:
        if self._progress:
            self._progress(self)
        if self.elapsed >= self._limit:
            raise TimeLimitError(
                f"the time limit ran out at generation {brief(self._latest.generation)}"
            )

    def __enter__(self) -> Run:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._checkpoint:
            self._checkpoint.save(self._latest)

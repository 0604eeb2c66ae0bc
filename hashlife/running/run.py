"""A long run: a schedule of leaps, so that there is always a recent exact generation to keep."""

from __future__ import annotations

import contextlib
import functools
import math
import os
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Literal

from ..errors import MemoryLimitError, TimeLimitError
from ..pattern import LEAST_SLOW, Pattern, advanced, check_pattern, foresight_of, tree_of
from ..support.arguments import wrong_type
from ..support.budget import GRACE_SECONDS, AllowanceSpent, Budget
from ..support.quantities import bounded, not_past
from ..support.wording import brief
from ..tree.crowding import CrowdingWatch
from .checkpoint import Checkpoint
from .lookout import Lookout
from .shortcuts import Shortcuts

if TYPE_CHECKING:
    from ..analysis.series import FarLaw
    from .events import Event

Outcome = Literal["came", "not_yet", "never"]

# A leap may take this share of the work done so far, and of the time limit. That is all that a
# stop can lose.
_SHARE_AT_RISK = 0.2

# The search for a period needs many generations to compare, so leaps are shorter while it is eager.
_EAGER_SHARE_AT_RISK = 0.02

# However short, a leap passes over the whole pattern. It may take some tens of such passes.
_ALLOWANCE_PER_NODE = 100

# A run gives up once more than this many of its leaps have run out of memory.
_MOST_SHORTAGES = 6


class _Paused(AllowanceSpent):
    """A leap gives way to the lookout. The memo keeps its work, and tiles land where they are."""


class Run:
    """Takes a pattern far, with a time limit, a checkpoint file or a report of progress.

        with hashlife.Run(pattern, checkpoint="long.mc") as run:
            result = run.advance_to(10**12)

    Whatever stops it, `run.latest` is the last exact generation reached, and leaving the `with`
    block saves that to the checkpoint. A checkpoint that cannot be saved brings a warning.

    Args:
        pattern: where to start.
        time_limit: seconds, or text such as `"90s"`, after which `advance_to` raises
            TimeLimitError. It counts from now.
        checkpoint: a macrocell file, saved at intervals. If it exists, the run resumes from it,
            and refuses it if it was made from another pattern or rule.
        progress: called with this run many times a second.
        period: a claimed period of the pattern. It is proved on the way, and all further periods
            are then skipped. A false one brings a warning, and the run goes on.
        force: replace even the checkpoint of a wait that this run does not go on with. Without
            it, the run resumes from that file, but saves beside it.
    """

    def __init__(
        self,
        pattern: Pattern,
        *,
        time_limit: float | str | None = None,
        checkpoint: str | os.PathLike[str] | None = None,
        progress: Callable[[Run], object] | None = None,
        period: int | None = None,
        force: bool = False,
    ) -> None:
        check_pattern(pattern)
        if progress is not None and not callable(progress):
            raise wrong_type(progress, "progress", "a function")
        period = None if period is None else bounded(period, "the period", least=1)
        self._budget = Budget(time_limit)
        self._work = 0  # Of its leaps alone, which may be made from different threads.
        self._progress = progress
        self._watch_crowding = CrowdingWatch(tree_of(pattern).store)
        self._checkpoint = (
            None if checkpoint is None else Checkpoint(checkpoint, pattern, self._budget, force)
        )
        with Budget(self._budget.time_limit + GRACE_SECONDS).binding():
            self._latest = self._checkpoint.resume() if self._checkpoint else pattern
        self._shortcuts = Shortcuts(pattern, self._latest, period)
        self._awaited: Event | None = None
        self._outcome: Outcome | None = None
        self._far_law: FarLaw | None = None
        self._forget_pace()

    def _forget_pace(self) -> None:
        """At the start, and after a skip: the pace so far says nothing of what is to come."""
        # Leaps are 2^_step_log2 generations. The first try is for the whole way.
        self._step_log2 = math.inf
        self._last_done_log2 = 2  # Leaps of up to 8 generations all cost about the same.
        self._doublings = 1  # How much longer the next leap is, after an easy one.
        self._shortages = 0

    @property
    def latest(self) -> Pattern:
        """The pattern at the last generation reached."""
        return self._latest

    @property
    def elapsed(self) -> float:
        """Seconds since the run was made."""
        return self._budget.elapsed

    @property
    def outcome(self) -> Outcome | None:
        """Of the last wait: `came`, `never` if that is proved, and otherwise `not_yet`."""
        return self._outcome

    def advance_to(self, generation: int) -> Pattern:
        """Go on to a generation that is not already past."""
        generation = not_past(generation, self._latest.generation)
        if self._checkpoint:
            self._checkpoint.note_wait("", self._latest)
        return self._advance_to(generation)

    def _advance_to(self, generation: int) -> Pattern:
        whole_way = generation - self._latest.generation
        with self._saying_how_far():
            while remaining := generation - self._latest.generation:
                self._go_towards(generation, share_done=1 - remaining / whole_way)
                self._save_if_due()
        return self._latest

    def advance_until(
        self,
        *,
        population: int | None = None,
        touches: Sequence[int] | None = None,
        to: int | None = None,
    ) -> Pattern | None:
        """Go on to the first generation, from the latest on, in which an event comes.

        The answer is None if it has not come by generation `to`, where the run then stands. With no
        `to`, it is None if the event is proved never to come, or if a rectangle is still untouched
        after 2^64 generations, or more for a distant one. `outcome` tells these apart.

        A checkpoint is resumed only if its run waited for the same event from the start.

        Args:
            population: wait for at least this many cells.
            touches: or else wait for a live cell in this rectangle (x, y, width, height).
            to: the last generation to go to.
        """
        from .events import event_for

        event = event_for(population, touches, self._latest, self._awaited)
        if event is not self._awaited or self._outcome != "never":
            self._awaited, self._outcome = event, "not_yet"
        now = self._latest.generation
        last = max(event.horizon, now) if to is None else not_past(to, now)
        if self._checkpoint:
            self._checkpoint.note_wait(str(event), self._latest)
        while not event.has_come(self._latest):
            with self._saying_how_far(), self._budget.binding():
                most = last - self._latest.generation
                stop = (
                    event.next_stop(self._latest, most, self._reporting_budget()) if most else None
                )
            if stop is None:
                if most or not self._latest:
                    self._outcome = "never"
                self._advance_to(self._latest.generation if to is None else last)
                return None
            if isinstance(stop, Pattern):
                self._latest = stop
                self._save_if_due()
            else:
                self._advance_to(min(stop, last))
        self._outcome = "came"
        return self._latest

    def population_at(self, generation: int) -> int:
        """The population at a generation that is not already past.

        The run goes on to it, unless it is so far that a formula is sought and proved instead.
        """
        from ..analysis.series import FarLaw

        generation = not_past(generation, self._latest.generation)
        self._far_law = self._far_law or FarLaw(self._latest)
        with self._saying_how_far():
            count = self._far_law.population_at(generation, self._reporting_budget())
        return self.advance_to(generation).population if count is None else count

    @contextlib.contextmanager
    def _saying_how_far(self) -> Iterator[None]:
        try:
            yield
        except TimeLimitError:
            reached = brief(self._latest.generation)
            raise TimeLimitError(f"the time limit ran out at generation {reached}") from None

    def _save_if_due(self) -> None:
        if self._checkpoint:
            self._checkpoint.save_if_due(self._latest)

    def _go_towards(self, target: int, share_done: float) -> None:
        """Skips what is foreseen, or else makes one leap and sees what can be learnt from it."""
        way = self._shortcuts.next_stop(self._latest, target) - self._latest.generation
        known, work_before = foresight_of(self._latest), self._work
        if known and (free := known.free_generations(way)):
            self._latest = advanced(self._latest, free, self._reporting_budget())
            self._shortcuts.note_skip(known, free, self._latest)
            self._forget_pace()
        elif way:
            self._leap(way, share_done, self._shortcuts.lookout_for(self._latest))
        with self._budget.binding():
            self._latest = self._shortcuts.learn(
                self._latest, target, self._work - work_before, self._reporting_budget()
            )

    def _reporting_budget(self) -> Budget:
        report = functools.partial(self._progress, self) if self._progress else None
        return Budget(progress=report, whole=self._budget)

    def _leap(self, remaining: int, share_done: float, lookout: Lookout | None) -> None:
        # The odd generations go first, as within one leap, so that the rest all stay aligned.
        step_log2 = int(min(self._step_log2, remaining.bit_length()))
        generations = remaining % (1 << step_log2) or 1 << step_log2
        at_risk = _EAGER_SHARE_AT_RISK if lookout and lookout.is_eager else _SHARE_AT_RISK
        allowance = max(LEAST_SLOW, at_risk * self._work)
        # The closures must not hold the budget that holds them, or a finished run and its engine
        # would stay in memory until Python next looked for cycles.
        effort, nodes = Budget(), 0

        def share_used() -> float:
            return max(
                effort.work / max(allowance, _ALLOWANCE_PER_NODE * nodes),
                effort.elapsed / (_SHARE_AT_RISK * self._budget.time_limit),
            )

        def watch() -> None:
            nonlocal nodes
            if self._progress:
                self._progress(self)
            self._watch_crowding(share_done)
            is_first_look = lookout and not self._work and effort.work > LEAST_SLOW
            if generations > 1 and not nodes and (is_first_look or share_used() > 1):
                # Counting is itself a pass over the pattern, so it waits until it matters.
                with self._budget.binding():
                    nodes = tree_of(self._latest).distinct_nodes()
                if lookout and lookout.wants_turn_before(_ALLOWANCE_PER_NODE * nodes):
                    raise _Paused
            if generations > 1 and share_used() > 1:
                raise AllowanceSpent

        start, budget = self._latest, Budget(progress=watch, whole=self._budget)
        try:
            self._latest = advanced(start, generations, budget, may_end_short=True)
        except _Paused:
            return
        except (AllowanceSpent, MemoryLimitError) as reason:
            # A shorter leap finds most of its work in the memo, and holds less at once. But
            # creeping on at the memory limit would never end.
            if isinstance(reason, MemoryLimitError):
                self._shortages += 1
                if generations == 1 or self._shortages > _MOST_SHORTAGES:
                    raise
            self._step_log2 = min((generations - 1).bit_length() - 1, self._last_done_log2 + 1)
            self._doublings = 1
            return
        finally:
            self._work += effort.work
        if (done := self._latest.generation - start.generation) < generations:
            self._last_done_log2 = done.bit_length() - 1
            return  # It was on tiles, which lose nothing by aiming too far.
        self._last_done_log2 = step_log2
        if (share := share_used()) < 1 / 3 and generations < remaining:
            self._step_log2 = step_log2 + self._doublings
            self._doublings = 2 * self._doublings if share < 1 / 30 else 1

    def __enter__(self) -> Run:
        return self

    def __exit__(self, *exception: object) -> None:
        if isinstance(stop := exception[1], KeyboardInterrupt | MemoryError | MemoryLimitError):
            reached = brief(self._latest.generation, digits=40)
            stop.add_note(f"The run had reached generation {reached}.")
        if self._checkpoint:
            self._checkpoint.save_last(self._latest)

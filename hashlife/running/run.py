"""Advancing: one leap if it is short, and otherwise a run of leaps and skips."""

from __future__ import annotations

import contextlib
import os
import weakref
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Literal

from ..errors import MemoryLimitError, TimeLimitError
from ..pattern import Pattern, advanced, check_pattern, foresight_of, later_pattern, tree_of
from ..support.arguments import check_progress
from ..support.budget import GRACE_SECONDS, Budget
from ..support.quantities import bounded, not_past, whole
from ..support.wording import brief
from ..tree.crowding import CrowdingWatch
from .checkpoint import Checkpoint
from .leaps import SHARE_AT_RISK, Leaps
from .shortcuts import LEAST_FAR, Shortcuts

if TYPE_CHECKING:
    from ..analysis.series import FarLaw
    from .events import Event

Outcome = Literal["came", "not_yet", "never"]

# The search for a period needs many generations to compare, so leaps are shorter while it is eager.
_EAGER_SHARE_AT_RISK = 0.02

# Generations this close are quicker all counted than each reached by a leap.
_CLOSE = 16


def advance(pattern: Pattern, generations: int, time_limit: float | str | None) -> Pattern:
    """`Pattern.advance`. Whatever the time limit, it does some work, which the memo keeps."""
    generations = whole(generations, "the number of generations", least=0)
    known = foresight_of(pattern)
    is_far = generations >= LEAST_FAR or (known and known.free_generations(generations))
    if is_far and pattern.engine.method != "hashlife":
        target = bounded(pattern.generation + generations, "the generation")
        return Run(pattern, time_limit=time_limit)._advance_to(target, checks_first=False)  # noqa: SLF001
    watch = CrowdingWatch(tree_of(pattern).store)
    return advanced(pattern, generations, Budget(time_limit, grace=1, progress=watch))


class Run(contextlib.AbstractContextManager["Run"]):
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
        check_progress(progress)
        period = None if period is None else bounded(period, "the period", least=1)
        self._clock = clock = Budget(time_limit)
        # The searches hold the budget, which must not hold the run, or a finished run and its
        # engine would stay in memory until Python next looked for cycles.
        run = weakref.ref(self)
        report = (lambda: (alive := run()) and progress(alive)) if progress else None
        self._budget = Budget(progress=report, whole=clock)
        self._checkpoint: Checkpoint | None = None
        if checkpoint is not None:
            self._checkpoint = Checkpoint(checkpoint, pattern, clock, force)
        with Budget(clock.time_limit + GRACE_SECONDS).binding():
            self._latest = self._checkpoint.resume() if self._checkpoint else pattern
        self._leaps = Leaps(pattern, self._budget, clock.time_limit)
        self._shortcuts = Shortcuts(pattern, self._latest, period, self._budget)
        self._awaited: Event | None = None
        self._outcome: Outcome | None = None
        self._far_law: FarLaw | None = None

    @property
    def latest(self) -> Pattern:
        """The pattern at the last generation reached."""
        return self._latest

    @property
    def elapsed(self) -> float:
        """Seconds since the run was made."""
        return self._clock.elapsed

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

    def _advance_to(self, generation: int, *, checks_first: bool = True) -> Pattern:
        whole_way = generation - self._latest.generation
        with self._saying_how_far():
            while remaining := generation - self._latest.generation:
                if checks_first or remaining < whole_way:
                    self._budget.check()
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

        live = self._latest.without_marks()  # Marks would only hide that the cells repeat.
        event = event_for(population, touches, live, self._awaited)
        if event is not self._awaited or self._outcome != "never":
            self._awaited, self._outcome = event, "not_yet"
        now = self._latest.generation
        last = max(event.horizon, now) if to is None else not_past(to, now)
        if self._checkpoint:
            self._checkpoint.note_wait(str(event), self._latest)
        while not event.has_come(live):
            with self._saying_how_far(), self._budget.binding():
                most = last - live.generation
                stop = event.next_stop(live, most, self._budget) if most else None
            if stop is None:
                if most or not live.population:
                    self._outcome = "never"
                self._advance_to(live.generation if to is None else last)
                return None
            if not isinstance(stop, Pattern):
                live = self._advance_to(min(stop, last)).without_marks()
            elif live is self._latest:
                live = self._latest = stop
                self._save_if_due()
            else:
                self._advance_to((live := stop).generation)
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
            count = self._far_law.population_at(generation, self._budget)
        return self.advance_to(generation).population if count is None else count

    def populations(self, generations: Iterable[int]) -> Iterator[list[tuple[int, int]]]:
        """Each of these rising generations with its population, in batches as they are known.

        Where they are close together, every generation is counted in one pass.
        """
        counts: Iterator[tuple[int, list[int]]] | None = None
        start, known, batch, last = 0, list[int](), list[tuple[int, int]](), self._latest.generation
        for generation in generations:
            is_close, last = 0 < generation - last <= _CLOSE, generation
            if not 0 <= generation - start < len(known):
                if batch:
                    yield batch
                batch = []
                if not (counts and is_close):
                    yield [(generation, self.population_at(generation))]
                    is_there = is_close and self._latest.generation == generation
                    counts, known = self._counts() if is_there else None, []
                    continue
                while not generation - start < len(known):
                    start, known = next(counts)
            batch.append((generation, known[generation - start]))
        if batch:
            yield batch
            self.advance_to(last)

    def _counts(self) -> Iterator[tuple[int, list[int]]]:
        """The populations of one stretch after another, each with its first generation."""
        from ..tree.counting import stretches

        with self._saying_how_far():
            for counts, later in stretches(tree_of(self._latest), self._latest.rule, self._budget):
                yield self._latest.generation, counts
                self._latest = later_pattern(self._latest, later, len(counts))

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
        """Skips what is foreseen, or else makes one leap, and sees what can be learnt from it."""
        leaps, shortcuts, work_before = self._leaps, self._shortcuts, self._leaps.work
        way = shortcuts.next_stop(self._latest, target) - self._latest.generation
        if (later := shortcuts.skip(self._latest, way)) is not None:
            self._latest = later
            leaps.forget_pace()
        elif way:
            at_risk = _EAGER_SHARE_AT_RISK if shortcuts.are_eager(self._latest) else SHARE_AT_RISK
            self._latest = leaps.leap(self._latest, way, at_risk, share_done)
        with self._budget.binding():
            work = leaps.work - work_before
            self._latest = shortcuts.learn(self._latest, target, work, leaps.work_for_size)

    def __exit__(self, *exception: object) -> None:
        if isinstance(stop := exception[1], KeyboardInterrupt | MemoryError | MemoryLimitError):
            reached = brief(self._latest.generation, digits=40)
            stop.add_note(f"The run had reached generation {reached}.")
        if self._checkpoint:
            self._checkpoint.save_last(self._latest)

"""Advancing: one leap if it is short, and otherwise a run of leaps and skips."""

from __future__ import annotations

import contextlib
import os
import weakref
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Literal

from ..errors import HashlifeError, MemoryLimitError, TimeLimitError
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
    from ..prediction.laws.far import FarLaw
    from ..tree.quadtree import Tree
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
        run = Run(pattern, time_limit=time_limit)
        run._go_to(target, checks_first=False)  # noqa: SLF001
        return run.latest
    watch = CrowdingWatch(tree_of(pattern).store)
    return advanced(pattern, generations, Budget(time_limit, grace=1, progress=watch))


class Run(contextlib.AbstractContextManager["Run"]):
    """Takes a pattern far, with a time limit, a checkpoint file or a report of progress.

        with hashlife.Run(pattern, checkpoint="long.mc") as run:
            result = run.advance_to(10**12)

    Whatever stops it, `run.latest` is the last exact generation reached, and leaving the `with`
    block saves that to the checkpoint. A checkpoint that cannot be saved brings a warning.
    Within the block, another run on the same checkpoint is refused.

    A run has one position, which only goes forwards. Its methods may be called in any order, even
    between the batches of `populations`.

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
        self._is_moving = False
        self._holds = contextlib.ExitStack()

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
        self._go_to(not_past(generation, self._latest.generation))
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
            if live.generation == last:
                if not live.population:
                    self._outcome = "never"
                return None
            with self._saying_how_far(), self._budget.binding():
                stop = event.next_stop(live, last - live.generation, self._budget)
            if stop is None:
                self._outcome = "never"
                if to is not None:
                    self._go_to(last, awaited=str(event))
                return None
            # The event's cells lack any marks, and are then of no use to the run.
            cells = stop.cells if live.rule == self._latest.rule else None
            self._go_to(stop.generation, cells=cells, awaited=str(event))
            if stop.cells is None:
                live = self._latest.without_marks()
            else:
                live = later_pattern(live, stop.cells, stop.generation - live.generation)
        self._outcome = "came"
        return self._latest

    def population_at(self, generation: int) -> int:
        """The population at a generation that is not already past.

        The run goes on to it, unless it is so far that a formula is sought and proved instead.
        """
        from ..prediction.laws.far import FarLaw

        generation = not_past(generation, self._latest.generation)
        self._far_law = self._far_law or FarLaw(self._latest)
        with self._saying_how_far():
            count = self._far_law.population_at(generation, self._budget)
        return self.advance_to(generation).population if count is None else count

    def populations(self, generations: Iterable[int]) -> Iterator[list[tuple[int, int]]]:
        """Each of these rising generations with its population, in batches as they are known.

        Where they are close together, every generation is counted in one pass.
        """
        return self._populations_from(self._latest, generations)

    def _populations_from(
        self, base: Pattern, generations: Iterable[int]
    ) -> Iterator[list[tuple[int, int]]]:
        """The run may be moved between batches, so the counts go on from a `base` of their own."""
        counted: Iterator[tuple[Pattern, list[int]]] | None = None
        first = last = base.generation
        known: list[int] = []  # The populations from generation `first` on.
        batch: list[tuple[int, int]] = []
        for generation in generations:
            is_close = 0 < generation - last <= _CLOSE
            last = generation
            if 0 <= generation - first < len(known):
                batch.append((generation, known[generation - first]))
                continue
            if batch:
                yield batch
                batch = []
            if counted and is_close:
                while generation - first >= len(known):
                    base, known = next(counted)
                    first = base.generation
                batch.append((generation, known[generation - first]))
                continue
            # This generation is reached on its own. If it was close, the next may well be too.
            run = self if self._latest.generation <= generation else self._side_run(base)
            population = run.population_at(generation)
            base, known, counted = run.latest, [], None
            if is_close and base.generation == generation:
                counted = self._counted_from(base)
            yield [(generation, population)]
        if batch:
            yield batch
            self._go_to(last)

    def _side_run(self, start: Pattern) -> Run:
        """A run that can reach generations which this one has passed. It shares this one's time
        limit and its reports of progress."""
        return Run(start, progress=lambda _: self._budget.check())

    def _counted_from(self, start: Pattern) -> Iterator[tuple[Pattern, list[int]]]:
        """The populations of one stretch after another, each with the pattern that it begins with.
        The run is moved on to the beginning of each."""
        from ..tree.counting import stretches

        with self._saying_how_far():
            for counts, later in stretches(tree_of(start), start.rule, self._budget):
                yield start, counts
                start = later_pattern(start, later, len(counts))
                self._go_to(start.generation, cells=later)

    @contextlib.contextmanager
    def _saying_how_far(self) -> Iterator[None]:
        try:
            yield
        except TimeLimitError:
            reached = brief(self._latest.generation)
            raise TimeLimitError(f"the time limit ran out at generation {reached}") from None

    def _go_to(
        self,
        target: int,
        *,
        cells: Tree | None = None,
        awaited: str = "",
        checks_first: bool = True,
    ) -> None:
        """The one way in which the run moves. Advancing, counting and waiting only propose stops.

        A stop that is already behind the run is ignored. On the way to any other, the run also
        stops wherever a claimed period is to be judged, and saves its checkpoint when that is due.

        Args:
            cells: those of the target, if the caller has them already.
            awaited: the event that is known not to come before the target, if any.
            checks_first: whether a time limit that has run out forbids even the first step.
        """
        whole_way = target - self._latest.generation
        if whole_way <= 0:
            return
        if self._is_moving:
            raise HashlifeError(
                "a run cannot be moved while it is moving, as by its own progress function; raise "
                "an exception there to stop it, and move it afterwards"
            )
        if self._checkpoint:
            self._checkpoint.note_wait(awaited, self._latest)
        self._is_moving = True
        try:
            with self._saying_how_far():
                while remaining := target - self._latest.generation:
                    # Cells that are in hand are never thrown away for lack of time.
                    if (checks_first and cells is None) or remaining < whole_way:
                        self._budget.check()
                    self._step(target, cells, share_done=1 - remaining / whole_way)
                    if self._checkpoint:
                        self._checkpoint.save_if_due(self._latest)
        finally:
            self._is_moving = False

    def _step(self, target: int, cells: Tree | None, share_done: float) -> None:
        """Goes to the next stop, or some of the way, and sees what can be learnt there."""
        leaps, shortcuts, work_before = self._leaps, self._shortcuts, self._leaps.work
        stop = shortcuts.next_stop(self._latest, target)
        way = stop - self._latest.generation
        if cells is not None and stop == target:
            self._latest = later_pattern(self._latest, cells, way)
        elif (later := shortcuts.skip(self._latest, way)) is not None:
            self._latest = later
            leaps.forget_pace()
        elif way:
            at_risk = _EAGER_SHARE_AT_RISK if shortcuts.are_eager(self._latest) else SHARE_AT_RISK
            self._latest = leaps.leap(self._latest, way, at_risk, share_done)
        with self._budget.binding():
            work = leaps.work - work_before
            self._latest = shortcuts.learn(self._latest, target, work, leaps.work_for_size)

    def __enter__(self) -> Run:
        if self._checkpoint:
            self._holds.enter_context(self._checkpoint.held())
        return self

    def __exit__(self, *exception: object) -> None:
        if isinstance(stop := exception[1], KeyboardInterrupt | MemoryError | MemoryLimitError):
            reached = brief(self._latest.generation, digits=40)
            stop.add_note(f"The run had reached generation {reached}.")
        with self._holds:
            if self._checkpoint:
                self._checkpoint.save_last(self._latest)

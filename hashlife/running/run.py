"""Advancing a pattern: by one leap if the way is short, and otherwise by a run of leaps and skips.

The *way* is the number of generations that are to be covered. A *skip* passes over generations
without computing them, where the pattern or its parts are proved to repeat. Beside its leaps, a run
has *searches* that look for such repeats.
"""

from __future__ import annotations

import contextlib
import os
import weakref
from collections.abc import Callable, Iterable, Iterator, Sequence
from types import TracebackType
from typing import TYPE_CHECKING, Literal

from ..errors import HashlifeError, MemoryLimitError, TimeLimitError
from ..pattern import Pattern, advanced, check_pattern, known_future_of, later_pattern, tree_of
from ..support.arguments import check_progress
from ..support.budget import OVERTIME_SECONDS, Budget
from ..support.quantities import as_integer, bounded, not_past
from ..support.wording import brief
from ..tree.crowding import CrowdingWatch
from .leaps import FRACTION_AT_RISK, Leaps
from .shortcuts import LEAST_FAR, Shortcuts

if TYPE_CHECKING:
    from ..prediction.laws.far import FarLaw
    from ..tree.quadtree import Tree
    from .checkpoint import Checkpoint
    from .events import Event, Proposal

EndOfWait = Literal["came", "not_yet", "never"]

# An interrupted leap is lost, so a leap may cost only FRACTION_AT_RISK of the run's work so far.
# While the searches for shortcuts are *eager*, and get about as much work as the run, this smaller
# fraction is used instead. Shorter leaps give them more generations to compare.
_EAGER_FRACTION_AT_RISK = 0.02

# If generations are this close together, it is quicker to count them all than to leap to each.
_CLOSE = 16


def advance(pattern: Pattern, generations: int, time_limit: float | str | None) -> Pattern:
    """Does the work of `Pattern.advance`.

    However short the time limit, some work is done. The memo keeps it, so a caller who tries again
    and again will get there in the end.
    """
    generations = as_integer(generations, "the number of generations", least=0)
    if _may_have_shortcut(pattern, generations):
        target = bounded(pattern.generation + generations, "the generation")
        run = Run(pattern, time_limit=time_limit)
        run._go_to(target, checks_first=False)  # noqa: SLF001
        return run.latest
    warn_if_store_is_too_small = CrowdingWatch(tree_of(pattern).store)
    # With a grace of 1, the time limit is ignored until one unit of work has been done.
    budget = Budget(time_limit, grace=1, progress=warn_if_store_is_too_small)
    return advanced(pattern, generations, budget)


def _may_have_shortcut(pattern: Pattern, generations: int) -> bool:
    """Whether the way is long enough to seek a shortcut on, or one is known already."""
    if pattern.engine.method == "hashlife":  # This method is the plain recursion, and never skips.
        return False
    if generations >= LEAST_FAR:
        return True
    # The free generations are those that the known future allows to be skipped.
    known = known_future_of(pattern)
    return known is not None and known.free_generations(generations) > 0


def _reporter(run: Run, progress: Callable[[Run], object]) -> Callable[[], None]:
    """A function that calls `progress` with the run, but does not keep the run alive.

    The run holds its budget, and the budget holds the function. If the function held the run, then
    a finished run and its engine would stay in memory until Python next looked for cycles.
    """
    weak_run = weakref.ref(run)

    def report() -> None:
        if living_run := weak_run():
            progress(living_run)

    return report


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
        force: overwrite the checkpoint of a different wait. A checkpoint that was saved during
            `advance_until` records how far the event has been watched for. A run that is not
            waiting for that event resumes from the file, but by default saves to a new one.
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
        if period is not None:
            period = bounded(period, "the period", least=1)
        # `_clock` has only the time limit. `_budget` also reports progress when it is checked.
        self._clock = Budget(time_limit)
        report = _reporter(self, progress) if progress else None
        self._budget = Budget(progress=report, whole=self._clock)

        self._checkpoint: Checkpoint | None = None
        self._latest = pattern
        if checkpoint is not None:
            from .checkpoint import Checkpoint

            self._checkpoint = Checkpoint(checkpoint, pattern, self._clock, force=force)
            # Reading may go a little past the time limit, so that even a short one gives a result.
            with Budget(self._clock.time_limit + OVERTIME_SECONDS).binding():
                self._latest = self._checkpoint.resume()
        # Within the `with` block, this holds the lock that keeps other runs off the checkpoint.
        self._hold_on_checkpoint = contextlib.ExitStack()

        self._leaps = Leaps(pattern, self._budget, self._clock.time_limit)
        self._shortcuts = Shortcuts(pattern, self._latest, period, self._budget)
        self._far_law: FarLaw | None = None  # This seeks a formula for `population_at`.
        self._awaited: Event | None = None  # The event of the latest `advance_until`.
        self._outcome: EndOfWait | None = None
        self._is_moving = False

    @property
    def latest(self) -> Pattern:
        """The pattern at the last generation reached."""
        return self._latest

    @property
    def elapsed(self) -> float:
        """Seconds since the run was made."""
        return self._clock.elapsed

    @property
    def outcome(self) -> EndOfWait | None:
        """How the last wait ended: `came`, or `never` if that is proved, or else `not_yet`."""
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

        The answer is None if the event has not come by generation `to`, where the run then stands.
        With no `to`, it is None if the event is proved never to come, or if a rectangle is still
        untouched after 2^64 generations (more, if the rectangle is distant). `outcome` tells these
        cases apart.

        If the run has just resumed from a checkpoint that was not waiting for this event, it may
        have passed the event unseen, and so FileError is raised.

        Args:
            population: wait for at least this many cells.
            touches: or else wait for a live cell in this rectangle (x, y, width, height).
            to: the last generation to go to.
        """
        from .events import event_for

        # A History rule also keeps *marks*, such as where cells have been. They are left out, as
        # events are about live cells, and the marks may go on changing while those cells repeat.
        live = self._latest.without_marks()
        event = event_for(population, touches, live, self._awaited)
        # For the same event as last time, `event_for` returns the same object, with all its proofs.
        is_proved_never = event is self._awaited and self._outcome == "never"
        if not is_proved_never:
            self._awaited = event
            self._outcome = "not_yet"
        now = self._latest.generation
        # An event's horizon is the generation at which a wait with no `to` gives up.
        last = max(event.horizon, now) if to is None else not_past(to, now)
        if self._checkpoint:
            self._checkpoint.note_wait(str(event), self._latest)

        while not event.has_come(live):
            if live.generation == last:
                if live.population == 0:
                    self._outcome = "never"
                return None
            with self._saying_how_far(), self._budget.binding():
                # The event cannot come before this stop. With None, it is proved never to come.
                stop = event.next_stop(live, last - live.generation, self._budget)
            if stop is None:
                self._outcome = "never"
                if to is not None:
                    self._go_to(last, awaited=str(event))
                return None
            live = self._go_to_proposal(stop, live, str(event))
        self._outcome = "came"
        return self._latest

    def _go_to_proposal(self, stop: Proposal, live: Pattern, awaited: str) -> Pattern:
        """Moves the run to a stop that an event proposes. Gives the cells there, without marks.

        Args:
            live: the latest generation, without marks.
            awaited: the event, as a checkpoint records it.
        """
        if stop.cells is None:
            self._go_to(stop.generation, awaited=awaited)
            return self._latest.without_marks()
        # The event's cells have no marks, so a run that keeps marks must work out its own.
        run_has_marks = live.rule != self._latest.rule
        self._go_to(stop.generation, cells=None if run_has_marks else stop.cells, awaited=awaited)
        return later_pattern(live, stop.cells, stop.generation - live.generation)

    def population_at(self, generation: int) -> int:
        """The population at a generation that is not already past.

        The run goes on to it, unless it is so far that a formula is sought and proved instead.
        """
        from ..prediction.laws.far import FarLaw

        generation = not_past(generation, self._latest.generation)
        if self._far_law is None:
            self._far_law = FarLaw(self._latest)
        with self._saying_how_far():
            by_formula = self._far_law.population_at(generation, self._budget)
        if by_formula is not None:
            return by_formula
        return self.advance_to(generation).population

    def populations(self, generations: Iterable[int]) -> Iterator[list[tuple[int, int]]]:
        """Each of these rising generations with its population, in batches as they are known.

        Where they are close together, every generation is counted in one pass.
        """
        return self._populations_from(self._latest, generations)

    def _populations_from(
        self, position: Pattern, generations: Iterable[int]
    ) -> Iterator[list[tuple[int, int]]]:
        """Does the work of `populations`.

        A batch is yielded before any further work is done, so that the caller never waits for what
        is already known. The caller may move the run between batches, so this keeps a `position` of
        its own.
        """
        stretches: Iterator[tuple[Pattern, list[int]]] | None = None
        known: list[int] = []  # The populations that have been counted, from `known_from` on.
        known_from = position.generation
        last_asked = position.generation
        batch: list[tuple[int, int]] = []
        for generation in generations:
            is_close = 0 < generation - last_asked <= _CLOSE
            last_asked = generation
            if 0 <= generation - known_from < len(known):
                batch.append((generation, known[generation - known_from]))
                continue
            if batch:
                yield batch
                batch = []

            if stretches and is_close:
                while generation >= known_from + len(known):
                    position, known = next(stretches)
                    known_from = position.generation
                batch.append((generation, known[generation - known_from]))
                continue

            population, position = self._population_alone(generation, position)
            known = []
            # If this generation was close to the one before, the next may well be too, so counting
            # starts here. It cannot if a formula was used, which leaves no cells to count from.
            was_reached = position.generation == generation
            stretches = self._stretches_from(position) if is_close and was_reached else None
            yield [(generation, population)]
        if batch:
            yield batch
            self._go_to(last_asked)

    def _population_alone(self, generation: int, base: Pattern) -> tuple[int, Pattern]:
        """The population of one generation, and the pattern that was reached in finding it.

        If this run has already passed that generation, another run goes there from `base`.
        """
        run = self if self._latest.generation <= generation else self._side_run(base)
        population = run.population_at(generation)
        return population, run.latest

    def _side_run(self, start: Pattern) -> Run:
        """A run that can reach generations which this one has passed.

        It has this run's time limit, and reports to this run's progress function.
        """
        return Run(start, progress=lambda _: self._budget.check())

    def _stretches_from(self, start: Pattern) -> Iterator[tuple[Pattern, list[int]]]:
        """Counts one *stretch* of generations after another, and moves the run on to each.

        It yields the first pattern of each stretch, and the populations of all its generations.
        """
        from ..tree.counting import stretches

        with self._saying_how_far():
            for populations, later in stretches(tree_of(start), start.rule, self._budget):
                yield start, populations
                start = later_pattern(start, later, len(populations))
                self._go_to(start.generation, cells=later)

    @contextlib.contextmanager
    def _saying_how_far(self) -> Iterator[None]:
        """Makes a TimeLimitError name the generation that the run has reached."""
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
            cells: the cells of the target generation, if the caller has them already.
            awaited: the event that is known not to come before the target, if any.
            checks_first: whether to check the time limit before the first step, as well as before
                each later one.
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
        # Cells that are already in hand are never thrown away for lack of time.
        is_check_due = checks_first and cells is None
        self._is_moving = True
        try:
            with self._saying_how_far():
                while remaining := target - self._latest.generation:
                    has_moved = remaining < whole_way
                    if is_check_due or has_moved:
                        self._budget.check()
                    self._step(target, cells, fraction_done=1 - remaining / whole_way)
                    if self._checkpoint:
                        self._checkpoint.save_if_due(self._latest)
        finally:
            self._is_moving = False

    def _step(self, target: int, cells: Tree | None, fraction_done: float) -> None:
        """Goes some or all of the way to the next stop, and then lets the searches have a turn."""
        work_before = self._leaps.work
        stop = self._shortcuts.next_stop(self._latest, target)
        way = stop - self._latest.generation
        if cells is not None and stop == target:
            self._latest = later_pattern(self._latest, cells, way)
        else:
            self._latest = self._skip_or_leap(way, fraction_done)
        work = self._leaps.work - work_before
        with self._budget.binding():
            # This judges any claimed period, and gives the searches their share of the leap's work.
            # It is also told the work that any leap is allowed just for the pattern's size, so
            # that the searches can have their share of a vast leap before it is made.
            self._latest = self._shortcuts.learn(
                self._latest, target, work, self._leaps.work_for_size
            )

    def _skip_or_leap(self, way: int, fraction_done: float) -> Pattern:
        """The pattern up to `way` generations after the latest, by a skip if one is possible."""
        skipped = self._shortcuts.skip(self._latest, way)
        if skipped is not None:
            self._leaps.forget_pace()
            return skipped
        if way == 0:  # The run is already at a stop, where a claim is yet to be judged.
            return self._latest
        is_eager = self._shortcuts.are_eager(self._latest)
        fraction_at_risk = _EAGER_FRACTION_AT_RISK if is_eager else FRACTION_AT_RISK
        return self._leaps.leap(self._latest, way, fraction_at_risk, fraction_done)

    def __enter__(self) -> Run:
        if self._checkpoint:
            self._hold_on_checkpoint.enter_context(self._checkpoint.held())
        return self

    def __exit__(
        self,
        error_type: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        if isinstance(error, KeyboardInterrupt | MemoryError | MemoryLimitError):
            reached = brief(self._latest.generation, digits=40)
            error.add_note(f"The run had reached generation {reached}.")
        with self._hold_on_checkpoint:
            if self._checkpoint:
                self._checkpoint.save_last(self._latest)

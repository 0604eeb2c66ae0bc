"""Finding that a pattern repeats: `PeriodGuesser` guesses a period, and a `Claim` proves it.

A *round* of the search takes n *baby steps* of one generation, and then n *giant steps* of n
generations. After each step it notes the *shape*, which is the cells without regard to their place:

    0 1 2 3 4 . . . 8 . . . 12 . . . 16 . . . 20        n = 4

Any number up to n² is the distance from some baby step to some giant step, so a period that long
shows as a shape that is seen twice. Each round doubles n.

The steps are taken by a *watch* (`watches.py`), which follows either the whole pattern or, to save
work, just one *end* of a long one. An *age* is a number of generations since the watch began.

The kernel has a search of its own, which simply steps a body until it is back. The bodies of ash
are small and their periods short, and a search of soups cannot afford to return to Python for each.
"""

import bisect
import functools
from collections.abc import Callable, Generator, Hashable, Iterator, Sequence
from typing import NamedTuple

from ..boxes import NOWHERE
from ..rule import Rule
from ..support.budget import Budget
from ..support.quantities import LIMIT
from ..support.scheduler import WAITING, Search, in_turns
from .advancing import tree_after
from .claims import LENGTH_PER_GENERATION, Claim
from .cycles import Cycle
from .following import Cut, Sighting, follow_region
from .quadtree import Tree
from .watches import End, EndWatch, Guess, Moment, Watch, WholeWatch

_LONGEST_PERIOD = 1 << 32

# The n of the first round.
_FIRST_N = 4

# No round takes more giant steps than this.
_MOST_GIANT_STEPS = 1 << 16

# A caller that advances the pattern itself may give the search a later generation, with `offer`. At
# least this many baby steps are taken from such a generation.
_LEAST_BABY_STEPS_FROM_OFFER = 64

# Where only an end is watched, a round takes at most this many baby steps, and its giant steps are
# no longer than this. A giant step therefore cannot jump over the baby steps from an offered
# generation, and so miss a match with them.
_MOST_BABY_STEPS_AT_END = _LEAST_BABY_STEPS_FROM_OFFER

# The length of the end of a long pattern that is watched at first.
_FIRST_END_LENGTH = 1024

# Each time the search starts afresh, that length is multiplied by this.
_END_GROWTH = 4


class Repeat(NamedTuple):
    """A generation from which a pattern is proved to repeat, with its cells and least cycle."""

    generation: int
    tree: Tree
    cycle: Cycle


def proved_repeat(start: Moment, rule: Rule, budget: Budget) -> Search[Repeat]:
    """Guesses and proves a period, for a caller that does not advance the pattern itself."""

    def tree_at(generation: int, budget: Budget) -> Tree:
        return tree_after(start.tree, rule, generation - start.generation, budget)

    return prove_guesses(PeriodGuesser(start, rule, budget).rounds(), tree_at, rule, budget)


def prove_guesses(
    guesses: Search[Guess], tree_at: Callable[[int, Budget], Tree], rule: Rule, budget: Budget
) -> Search[Repeat]:
    """Tests each guess of a search as a claim, and yields those that are true.

    Args:
        tree_at: returns the pattern's cells in a generation, within a budget.
    """

    def test(guess: Guess, budget: Budget) -> Repeat | None:
        tree = tree_at(guess.generation, budget)
        cycle = Claim(tree, rule, guess.generation, guess.period).tested(budget)
        return Repeat(guess.generation, tree, cycle) if cycle else None

    for guess in guesses:
        if isinstance(guess, Guess):
            repeat = yield from in_turns(functools.partial(test, guess), budget)
            yield repeat
        else:
            yield guess  # The search has nothing to report, or is waiting.


class PeriodGuesser:
    """Guesses the period of a whole pattern.

    `rounds` and `baby_steps` are two searches, which share one table of the shapes seen. If either
    is resumed after it has yielded a guess, it takes that guess to have been false.

    Args:
        last: the last generation that the search, or the test of one of its guesses, may visit.
    """

    def __init__(self, start: Moment, rule: Rule, budget: Budget, last: int = LIMIT) -> None:
        self._rule = rule
        self._grid = rule.meaning.grid
        self._budget = budget
        self._last = last
        self._latest = start  # The furthest moment that has been offered.
        self._reached = start.generation
        self._next_n = _FIRST_N
        self._fresh_starts = 0
        self._generation_of_shape: dict[Hashable, int] = {}
        # The longer side of the bounding box, in each generation at which a watch began.
        self._diameters: dict[int, int] = {}
        box = start.tree.bounding_box() or NOWHERE
        # The end to watch is the left of a wide pattern, or the top of a tall one.
        self._end = End(is_left=box.width > box.height, length=_FIRST_END_LENGTH)

    @property
    def reached(self) -> int:
        """The furthest generation in which the search has seen the whole pattern."""
        return self._reached

    def offer(self, moment: Moment) -> None:
        """Gives the search a generation that the caller has reached for reasons of its own.

        The search goes on from the furthest such moment, and so finds a period that begins late.
        """
        if moment.generation > self._latest.generation:
            self._latest = moment

    def rounds(self) -> Iterator[Guess | None]:
        """Makes ever longer rounds, each from the furthest generation that is known."""
        start = self._latest
        while _is_needed(self._next_n, _LONGEST_PERIOD):
            n = self._next_n
            self._next_n = 2 * n
            if self._latest.generation > start.generation:
                start = self._latest
            watch = self._watch_from(start)
            baby_steps = _baby_steps_for(watch, n)
            ages = _ages_of_round(n, baby_steps)
            age_of_first_sighting = yield from self._walk(watch, ages)
            if age_of_first_sighting is None:
                if start.generation + ages[-1] > self._last:
                    return
            elif age_of_first_sighting <= baby_steps:
                # A shape came back, but this search has been resumed, so any guess from it was
                # false. The watched cells repeat and the whole does not, so more must be watched.
                # A shape that was first seen after the baby steps might have come back by chance.
                self._start_afresh()
            start = watch.furthest

    def baby_steps(self) -> Search[Guess]:
        """Takes baby steps from each moment that is offered.

        They find a short period at once. They find a long one when they meet the steps of a round
        or of another moment, so that the caller's own leaps serve as giant steps.
        """
        start = self._latest
        while True:
            while self._latest is start:
                yield WAITING
            start = self._latest
            last_noted = start
            watch = self._watch_from(start)
            latest_n = self._next_n // 2
            count = _baby_steps_for(watch, max(latest_n, _LEAST_BABY_STEPS_FROM_OFFER))
            for guess in self._walk(watch, range(count + 1)):
                yield guess
                if self._latest is not last_noted:
                    # The shape of a new moment is noted at once. That costs little beside the leap
                    # that reached it, and it may well match another.
                    last_noted = self._latest
                    yield from self._walk(self._watch_from(last_noted), ages=[0])

    def _watch_from(self, start: Moment) -> Watch:
        """Begins to watch one end if the pattern is far longer than that, or else the whole."""
        diameter = start.tree.diameter()
        self._diameters[start.generation] = diameter
        # On a grid an end may be affected by the far side, so it cannot be followed alone.
        if self._grid or diameter < LENGTH_PER_GENERATION * self._end.length:
            return WholeWatch(start, self._rule, self._budget)
        return EndWatch(start, self._end, self._diameters, self._rule, self._budget)

    def _walk(self, watch: Watch, ages: Sequence[int]) -> Generator[Guess | None, None, int | None]:
        """Notes the shape at each age, and yields a guess whenever one has been seen before.

        The walk ends early if it meets one of its own shapes again, as it can then show nothing
        new. In that case it returns the age at which it first saw that shape.
        """
        start = watch.start.generation
        fresh_starts_before = self._fresh_starts
        allowed_ages = ages[: bisect.bisect_right(ages, self._last - start)]
        for sighting in watch.sightings(allowed_ages):
            if sighting is None:
                yield None
                continue
            if self._fresh_starts != fresh_starts_before:
                return None  # While this walk was paused, `rounds` began again with a longer end.
            self._reached = max(self._reached, watch.furthest.generation)
            now = start + sighting.age
            shape = self._shape_of(sighting)
            before = self._generation_of_shape.setdefault(shape, now)
            if before == now:
                continue
            guess = watch.guess(seen_now=now, seen_before=before)
            if guess and guess.generation + guess.period <= self._last:
                yield guess
            # No true guess came of the earlier sighting, so it is not to be matched again.
            self._generation_of_shape.pop(shape, None)
            if start <= before < now:
                return before - start
        return None

    def _start_afresh(self) -> None:
        """Forgets the shapes, returns to short rounds, and watches more of a long pattern."""
        self._fresh_starts += 1
        self._generation_of_shape = {}
        self._next_n = _FIRST_N
        self._end = self._end._replace(length=_END_GROWTH * self._end.length)

    def _shape_of(self, sighting: Sighting) -> Hashable:
        """Returns a key that is the same for the same cells, wherever they stand.

        The exception is a bounded side of a grid. Its edges do not move, so the place counts.
        """
        cells = sighting.cells
        x, y, _, _ = cells.bounding_box() or NOWHERE
        # The cells' top left is moved to (0, 1), which is a corner of macrocells at every level,
        # since the frame of a tree is offset by one in y, as in Golly.
        dx = 0 if self._grid and self._grid.width else -x
        dy = 0 if self._grid and self._grid.height else 1 - y
        moved = cells.shifted(dx, dy)
        # A root is the quicker key, but it keeps all its cells in memory.
        key = moved.root if sighting.is_small else moved.fingerprint()
        # In a rule that strobes, the tree of an odd generation holds the dead cells, not the live.
        return key, cells.is_odd


def period_in_region(
    tree: Tree,
    cut: Cut,
    shape_of: Callable[[Tree, int], Hashable],
    longest: int,
    rule: Rule,
    budget: Budget,
) -> Generator[None, None, int | None]:
    """Guesses the period of one region of a pattern, by rounds that all start from this tree.

    Args:
        cut: crops a tree to the region, which may move.
        shape_of: returns a key for the region's cells at an age. Equal keys suggest a period.
        longest: the rounds end once they have covered this period.
    """
    age_of_shape: dict[Hashable, int] = {}
    n = _FIRST_N
    while _is_needed(n, longest):
        for sighting in follow_region(tree, _ages_of_round(n, baby_steps=n), cut, rule, budget):
            if sighting is None:
                yield None
                continue
            before = age_of_shape.setdefault(shape_of(sighting.cells, sighting.age), sighting.age)
            if before != sighting.age:
                return abs(sighting.age - before)
        n *= 2
    return None


def _is_needed(n: int, longest: int) -> bool:
    """Whether the round of this n is needed to find every period up to `longest`."""
    covered_by_round_before = (n // 2) ** 2
    return n == _FIRST_N or covered_by_round_before < longest


def _baby_steps_for(watch: Watch, wanted: int) -> int:
    """How many baby steps to take. An end takes few, as more giant steps cost little there."""
    return min(wanted, _MOST_BABY_STEPS_AT_END) if isinstance(watch, EndWatch) else wanted


def _ages_of_round(n: int, baby_steps: int) -> list[int]:
    """Returns the ages of some baby steps, and of giant steps that go n² generations further."""
    giant_length = baby_steps  # So no giant step can pass over a whole run of baby steps.
    giant_steps = min(n * n // giant_length, _MOST_GIANT_STEPS)
    last_age = baby_steps + giant_steps * giant_length
    return [*range(baby_steps), *range(baby_steps, last_age + 1, giant_length)]

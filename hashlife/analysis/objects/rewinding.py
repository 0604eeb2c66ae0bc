"""Going back in time, for a pattern that is made of still lifes, oscillators and spaceships.

A *part* is some cells that would repeat for ever if they were alone, and so can be followed
backwards. A pattern that repeats as a whole is one part. Otherwise each of its objects is taken
back as if it were alone, which is right only if they have not met on the way. That is checked by
running the earlier cells forwards, so a wrong guess at the parts can never give a wrong answer.
"""

import contextlib
import itertools
import math
from collections import defaultdict
from collections.abc import Sequence

from ...errors import ArgumentError, LimitError, TimeLimitError
from ...pattern import Pattern, pattern_of, scope_of, tree_of
from ...support.budget import MILLION, AllowanceSpent, Budget
from ...support.quantities import bounded
from ...support.wording import brief
from ...tree.advancing import tree_after
from ...tree.cycles import Cycle
from ...tree.parts import Part
from ...tree.quadtree import Tree
from ..identity import Identity
from .periodic import cycle_in, fate_and_remedy, quick_cycle

_REFUSAL = "only a periodic pattern, or several together, can be rewound"

# A period of the whole is sought for this much work before the pattern is taken apart.
_FIRST_SEARCH_WORK = MILLION

# Objects that meet may explode, and it could take for ever to run what follows. So a check of more
# generations than _SHORT_SPAN is given up once it has cost _LEAST_CHECK_WORK, and several times as
# much as any check that has passed.
_SHORT_SPAN = 64
_LEAST_CHECK_WORK = MILLION // 4
_MOST_RISE_IN_WORK = 4


def rewound(
    pattern: Pattern, generations: int, period: int | None, time_limit: float | str | None
) -> Pattern:
    """Does the work of `Pattern.rewind`."""
    budget = Budget(time_limit)
    generations = bounded(generations, "the number of generations", least=0)
    pattern = pattern.without_marks()
    earlier = _cells_before(pattern, generations, period, budget)
    generation = pattern.generation - generations
    if generation < 0:
        # A generation is never negative, so it stops at 0. But in a rule that strobes, empty space
        # is alive in odd generations, so there an odd one becomes 1.
        generation = generation % 2 if pattern.rule.strobes else 0
    return pattern_of(
        pattern.engine,
        earlier,
        pattern.rule,
        generation,
        pattern.name,
        pattern.comments,
        scope=scope_of(pattern),
    )


def _cells_before(pattern: Pattern, generations: int, period: int | None, budget: Budget) -> Tree:
    """The pattern's cells so many generations ago.

    A period of the whole comes first. The glider in a loop is an object by itself, but its past is
    in the loop, and not along a straight line. A long period is slow to find, though, and so is the
    fate of many a collision. So the search for one is cut short, and is finished only if the
    objects cannot be taken back one by one.
    """

    def as_whole(cycle: Cycle) -> Tree:
        return Part(tree_of(pattern), cycle).at(-generations, pattern.rule, budget)

    if (period is None or not pattern) and (cycle := quick_cycle(pattern)):
        return as_whole(cycle)
    found = None
    with contextlib.suppress(_CutShort):
        found = _identity(pattern, period, budget, math.inf if period else _FIRST_SEARCH_WORK)
    if found and (cycle := cycle_in(found)):
        return as_whole(cycle)

    from .untangling import Inseparable, objects_as_parts  # It needs numpy, which is slow to load.

    try:
        with budget.binding():
            return _Past(pattern, objects_as_parts(pattern, budget), budget).checked(generations)
    except TimeLimitError:
        raise TimeLimitError(
            "no period was found for the whole pattern, and time ran out while its objects were "
            "rewound; allow a longer time limit"
        ) from None
    except (Inseparable, _Met) as obstacle:
        found = found or _identity(pattern, None, budget, math.inf)
        if cycle := cycle_in(found):
            return as_whole(cycle)
        raise _refusal(obstacle, found) from None


def _refusal(obstacle: Exception, found: Identity) -> Exception:
    """The error for a pattern that has no period, and whose objects met with this obstacle."""
    if isinstance(obstacle, _Met):
        return ArgumentError(str(obstacle))
    if found.kind == "unknown":
        return LimitError(
            f"{_REFUSAL}, and no period was found; if it has one, give it as period=, or allow a "
            "longer time_limit"
        )
    return ArgumentError(f"{_REFUSAL}, and this one {fate_and_remedy(found, str(obstacle))}")


class _CutShort(Exception):
    """Ends a search. It is no AllowanceSpent, which the search would take for one of its own."""


def _identity(pattern: Pattern, period: int | None, budget: Budget, most_work: float) -> Identity:
    """The pattern's identity. Raises _CutShort if that takes more than so much work to find."""
    spent = Budget()  # A budget with no limits only measures.

    def stop_if_spent() -> None:
        if spent.work > most_work:
            raise _CutShort

    time_limit = budget.time_left if budget.has_deadline else None
    return pattern.identify(period=period, time_limit=time_limit, progress=stop_if_spent)


class _Met(Exception):
    """The objects would have met, if they were taken back by more than some generations."""

    def __init__(self, most: int) -> None:
        if most == 0:
            when = "a generation ago, so they cannot be rewound together;"
        else:
            when = f"{brief(most + 1)} generations ago; rewind by at most {brief(most)}, or"
        super().__init__(f"the objects would have met {when} move them out of each other's way")


class _Past:
    """The history that a pattern's parts would have had if each had been alone.

    An *age* here is a number of generations before the present.
    """

    def __init__(self, pattern: Pattern, parts: Sequence[Part], budget: Budget) -> None:
        self._present = tree_of(pattern)
        self._rule = pattern.rule
        self._budget = budget
        self._allowance = _LEAST_CHECK_WORK
        self._trees: dict[Cycle, list[Tree]] = defaultdict(list)
        for tree, cycle in parts:
            self._trees[cycle].append(tree)
        self._phases: dict[tuple[Cycle, int], Tree] = {}

    def checked(self, age: int) -> Tree:
        """The cells at this age. Raises _Met unless they lead to the present.

        Long ago, the parts of each velocity were far from the rest, and did the same in every
        common period. So it is enough to check one such period, and the generations since.
        """
        period = math.lcm(*(cycle.period for cycle in self._trees))
        apart = self._age_when_apart(period)
        if age < apart + 2 * period:
            self._check_span(age, 0)
        else:
            in_phase = apart + (age - apart) % period
            self._check_span(in_phase, 0)
            self._check_span(in_phase + period, in_phase)
        return self._cells_at(age)

    def _cells_at(self, age: int) -> Tree:
        """The cells of all the parts at this age. Those of one cycle are moved together."""
        store = self._present.store
        kind = type(self._present)  # Cells of many states have a class of their own.
        cells = kind.empty(store)
        for cycle, trees in self._trees.items():
            laps, phase = divmod(-age, cycle.period)
            if (cycle, phase) not in self._phases:
                # Each is run alone, as some of them may be about to disturb each other.
                later = (tree_after(tree, self._rule, phase, self._budget) for tree in trees)
                self._phases[cycle, phase] = kind.union(store, later)
            cells |= self._phases[cycle, phase].shifted(laps * cycle.dx, laps * cycle.dy)
        return cells

    def _age_when_apart(self, period: int) -> int:
        """An age beyond which parts of different velocities cannot affect each other in a period.

        In the last period, every part was within `period` cells of the pattern's present box. From
        one period to the next, two parts draw apart along some axis by the difference of their
        moves. They must be clear of each other by twice as far as light goes in a period.
        """
        moves = {_move_in(period, cycle) for cycle in self._trees}
        if len(moves) == 1:
            return 0
        least_parting = min(
            max(abs(dx - other_dx), abs(dy - other_dy))
            for (dx, dy), (other_dx, other_dy) in itertools.combinations(moves, 2)
        )
        distance = self._present.diameter() + 4 * period + 2
        return (distance // least_parting + 2) * period

    def _check_span(self, oldest: int, youngest: int) -> None:
        """Raises _Met unless the cells at one age lead to those at a lesser one.

        The whole span is tried first. If that fails, shorter ones are checked from the recent end.
        They double after a success and halve after a failure, and so close in on the last meeting.
        """
        reached = youngest
        span = oldest - youngest
        while reached < oldest:
            span = min(span, oldest - reached)
            if self._leads(reached + span, reached):
                reached += span
                span *= 2
            elif span > 1:
                span //= 2
            else:
                raise _Met(reached)

    def _leads(self, age: int, lesser_age: int) -> bool:
        """Whether the cells at one age were shown to lead to those at another."""
        span = age - lesser_age
        start = self._cells_at(age)
        check = self._budget.part(self._allowance if span > _SHORT_SPAN else math.inf)
        self._budget.check()
        try:
            end = tree_after(start, self._rule, span, check)
        except AllowanceSpent:
            return False
        if end != self._cells_at(lesser_age):
            return False
        self._allowance = max(self._allowance, _MOST_RISE_IN_WORK * check.work)
        return True


def _move_in(generations: int, cycle: Cycle) -> tuple[int, int]:
    """How far a part moves in a multiple of its period."""
    laps = generations // cycle.period
    return laps * cycle.dx, laps * cycle.dy

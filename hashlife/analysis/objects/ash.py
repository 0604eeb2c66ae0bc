"""A pattern taken apart into periodic bodies, and the times at which those could touch.

Bodies whose cells are never within REACH of each other share no neighbourhood, so under any rule
without B0 the whole evolves as the union of its bodies. `dissect` shows that for bodies of one
velocity, and `Ash.encounters` bounds when it can fail for the rest.
"""

from __future__ import annotations

import itertools
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...pattern import Pattern, advanced, tree_of
from ...support.budget import CALL_WORK, Budget
from ...tree.cycles import Cycle
from ...tree.loan import Loan
from ...tree.parts import Part, Parted
from ...tree.periods import short_cycle
from ..effort import OutOfReach
from .clusters import BYTES_PER_CLUSTERED_CELL, REACH, clusters
from .cycles import Copies, box_of, phases_of

_MOST_CELLS = 500_000

# A body is bounded by an octagon: its extent in x, y, x + y and x - y.
_AXES = ((1, 0), (0, 1), (1, 1), (1, -1))


class Body(NamedTuple):
    """A periodic shape, with the corner of its bounding box at (0, 0), and its copies' cells."""

    pattern: Pattern
    cycle: Cycle
    places: list[NDArray[Any]]


class Octagons(NamedTuple):
    """At every time t, past or future, the cells of each body lie between its row of `lows` and of
    `highs` on each axis, once those are moved on by t times its velocity."""

    lows: NDArray[Any]
    highs: NDArray[Any]


class Family(NamedTuple):
    """All the bodies that have one cycle, moving or not."""

    pattern: Pattern
    cycle: Cycle
    octagons: Octagons | None
    """None if all the ash has one velocity, as they are then not needed, and are dear to find."""


class Ash(NamedTuple):
    families: list[Family]
    bodies: list[Copies]

    @property
    def cycle(self) -> Cycle | None:
        """A cycle of the whole, if everything has one velocity."""
        periods = _periods_by_velocity(family.cycle for family in self.families)
        ((vx, vy), period), *others = periods.items()
        return None if others else Cycle(period, int(vx * period), int(vy * period))

    def encounters(self, budget: Budget) -> Iterator[range]:
        """Stretches of generations, past and future, outside which no two bodies are in reach."""
        for one, other in itertools.combinations(self.families, 2):
            if one.cycle.velocity != other.cycle.velocity:
                yield from _encounters(one, other, budget)

    @property
    def parts(self) -> tuple[Part, ...]:
        return tuple(Part(tree_of(family.pattern), family.cycle) for family in self.families)

    def next_encounter(self, encounters: Iterable[range]) -> int | None:
        """The first generation, from now on, in which two bodies may be in reach. Up to and
        including that one, the pattern is the union of its parts."""
        now = self.families[0].pattern.generation
        return min((max(each.start, now) for each in encounters if each.stop > now), default=None)

    def parted(self, budget: Budget) -> Parted:
        last = self.next_encounter(self.encounters(budget))
        return Parted(
            self.parts, None if last is None else last - self.families[0].pattern.generation
        )


def dissect(
    pattern: Pattern, window: int, budget: Budget, past: Pattern | None = None
) -> Ash | None:
    """The pattern as bodies whose periods are at most `window`, if that is all it holds.

    Bodies are the parts that stay out of each other's reach for the whole window. That covers
    every phase of a stationary body, and every relative phase of ships whose common period fits
    the window, so bodies of one velocity stay out of reach for ever.

    The envelope of the `past` can only join parts. It ties a dying spark to the ship that left it.
    Raises OutOfReach if there are too many cells.
    """
    envelope, later = _sweep(pattern, window - 1, budget, past)
    if not later:
        return None
    reach = max(abs(number) for number in box_of(envelope))
    # Beyond 64 bits, the arrays hold Python's integers.
    integer_bytes = 200 + 2 * reach.bit_length() if reach.bit_length() > 61 else 0
    size_bytes = (BYTES_PER_CLUSTERED_CELL + integer_bytes) * envelope.population
    with Loan(tree_of(pattern).store, "taking the ash apart", size_bytes):
        return _ash_of(pattern, envelope, window, budget)


def dissect_after_past(pattern: Pattern, window: int, budget: Budget) -> tuple[Ash | None, Pattern]:
    """Dissects the generation a window later, with that window as its past, and gives it too."""
    past, later = _sweep(pattern, window, budget)
    return dissect(later, window, budget, past), later


def _sweep(
    pattern: Pattern, generations: int, budget: Budget, past: Pattern | None = None
) -> tuple[Pattern, Pattern]:
    """Every cell that lives from now until so many generations later, and the last of those."""
    envelope, later = pattern | past if past else pattern, pattern
    while tree_of(envelope).has_at_most(_MOST_CELLS):
        if later.generation == pattern.generation + generations:
            return envelope, later
        later = advanced(later, 1, budget)
        envelope |= later
    raise OutOfReach(f"ash that covers more than {_MOST_CELLS:,} cells is not taken apart")


def _ash_of(pattern: Pattern, envelope: Pattern, window: int, budget: Budget) -> Ash | None:
    budget.spend(8 * envelope.population)
    known: dict[tuple[int, ...], Body] = {}
    for cells in clusters(pattern.cells(), envelope.cells()):
        budget.spend(4 * CALL_WORK)
        relative = (cells - cells.min(axis=0)).astype(np.int64)
        shape = tuple(relative.ravel().tolist())
        if shape not in known:
            alone = Pattern.from_cells(relative, pattern.rule, engine=pattern.engine)
            if not (cycle := short_cycle(tree_of(alone), alone.rule, window, budget)):
                return None
            known[shape] = Body(alone, cycle, [])
        known[shape].places.append(cells)

    by_cycle: defaultdict[Cycle, list[Body]] = defaultdict(list)
    for body in known.values():
        by_cycle[body.cycle].append(body)
    periods = _periods_by_velocity(by_cycle)
    if any(period > window for velocity, period in periods.items() if any(velocity)):
        return None
    families = [
        Family(
            _joined(pattern, bodies), cycle, _octagons(bodies, budget) if len(periods) > 1 else None
        )
        for cycle, bodies in by_cycle.items()
    ]
    return Ash(
        families, [Copies(alone, cycle, len(places)) for alone, cycle, places in known.values()]
    )


def _periods_by_velocity(cycles: Iterable[Cycle]) -> dict[tuple[Fraction, Fraction], int]:
    periods: dict[tuple[Fraction, Fraction], int] = {}
    for cycle in cycles:
        periods[cycle.velocity] = math.lcm(periods.get(cycle.velocity, 1), cycle.period)
    return periods


def _along_axes(cells: NDArray[Any]) -> NDArray[Any]:
    return np.asarray(cells @ np.array(_AXES).T)


def _joined(whole: Pattern, bodies: list[Body]) -> Pattern:
    cells = np.concatenate([cells for body in bodies for cells in body.places])
    pattern = Pattern.from_cells(cells, whole.rule, engine=whole.engine)
    return pattern.replace(generation=whole.generation)


def _octagons(bodies: list[Body], budget: Budget) -> Octagons:
    lows, highs = [], []
    for body in bodies:
        low, high = _extent(body, budget)
        corners = _along_axes(np.stack(body.places).min(axis=1).astype(object))
        lows.append(corners + low)
        highs.append(corners + high)
    return Octagons(np.concatenate(lows), np.concatenate(highs))


def _extent(body: Body, budget: Budget) -> tuple[NDArray[Any], NDArray[Any]]:
    """Its least and greatest on each axis, over all its phases, less the way that it has come."""
    cycle, lows, highs = body.cycle, [], []
    for age, phase in enumerate(phases_of(body.pattern, cycle, budget)):
        places = _along_axes(phase.cells())
        budget.spend(32 * CALL_WORK + len(places))
        drift = [Fraction(age * (a * cycle.dx + b * cycle.dy), cycle.period) for a, b in _AXES]
        lows.append(places.min(axis=0) - [math.ceil(way) for way in drift])
        highs.append(places.max(axis=0) - [math.floor(way) for way in drift])
    return np.min(lows, axis=0), np.max(highs, axis=0)


def _encounters(one: Family, other: Family, budget: Budget) -> Iterator[range]:
    """When a body of one family overlaps one of the other on all four axes, give or take reach."""
    assert one.octagons
    assert other.octagons
    few, many = one.octagons, other.octagons
    if len(few.lows) > len(many.lows):
        one, other, few, many = other, one, many, few
    vx, vy = (a - b for a, b in zip(one.cycle.velocity, other.cycle.velocity, strict=True))
    rates = [a * vx + b * vy for a, b in _AXES]
    margins = [REACH * (abs(a) + abs(b)) for a, b in _AXES]
    bounds = [few.lows - margins, few.highs + margins, many.lows, many.highs]
    largest = max(abs(bound).max() for bound in bounds) * max(rate.denominator for rate in rates)
    if largest < 1 << 61:
        bounds = [bound.astype(np.int64) for bound in bounds]
    lows, highs, other_lows, other_highs = bounds

    now = one.pattern.generation
    for low, high in zip(lows, highs, strict=True):
        budget.spend(16 * CALL_WORK + len(other_lows) // 4)
        # They overlap on an axis while least <= rate * t <= most.
        overlaps = np.ones(len(other_lows), dtype=bool)
        firsts, lasts = [], []
        for rate, least, most in zip(
            rates, (other_lows - high).T, (other_highs - low).T, strict=True
        ):
            if rate:
                start, end = (least, most) if rate > 0 else (most, least)
                firsts.append(-(-start * rate.denominator // rate.numerator))
                lasts.append(end * rate.denominator // rate.numerator)
            else:
                overlaps &= (least <= 0) & (most >= 0)
        first, last = np.max(firsts, axis=0), np.min(lasts, axis=0)
        for i in np.flatnonzero(overlaps & (first <= last)):
            yield range(now + int(first[i]), now + int(last[i]) + 1)

"""The induction that proves linear growth. docs/growth-proof.md has the argument, and its terms.

It trusts nothing in the outline: a wrong one can only make the proof fail.
"""

from __future__ import annotations

import itertools
import math
from fractions import Fraction

from ...support.budget import Budget
from ...tree.quadtree import Tree
from .geometry import Trail
from .outline import Outline, slab

# Pieces with no head in common must be this many reaches apart. Three sides of a triangle need 3,
# and a reach is measured along the axes, which makes it up to √2 times as far.
_REACHES_APART = 5

# An age with no more significant bits than this takes few leaps.
_AGE_BITS = 4


def proved_from(outline: Outline, last_age: int, budget: Budget) -> int | None:
    """An age from which the population is linear on each residue of the outline's period.

    The earliest is sought, by allowing the heads more and more room.
    """
    if not (clearance := _clearance(outline)):
        return None
    period = outline.period
    parting = max(
        abs(way)
        for one, other in itertools.combinations(outline.heads, 2)
        for way in one.minus(other).travel(period)
    )
    radius = max(outline.sightings.size, period // 2, 16)
    while True:
        reach = period + 2 * (radius + parting + 2)
        age = _rounded_up(math.isqrt(math.ceil((_REACHES_APART * reach) ** 2 / clearance)) + 1)
        if age + 2 * period > last_age:
            return None
        if _is_made_of_pieces(outline, age, radius, budget):
            return age
        radius *= 2


def _clearance(outline: Outline) -> Fraction | None:
    """The square of the least speed at which pieces with no head in common draw apart. It is zero
    or None if the outline is not one that the argument covers."""
    _, _, _, period, heads, trails = outline
    speeds = [speed for head in heads for speed in head]
    if (
        not trails
        or any(abs(speed) > 1 or period % speed.denominator for speed in speeds)
        or any(one.crossing(other) for one, other in itertools.combinations(trails, 2))
    ):
        return None
    # Segments that do not cross are nearest at an end of one of them.
    gaps = [one.minus(other) for one, other in itertools.combinations(heads, 2)]
    return min(
        [gap.dot(gap) for gap in gaps]
        + [trail.squared_distance(head) for trail in trails for head in heads if head not in trail]
    )


def _rounded_up(age: int) -> int:
    unit = 1 << max(age.bit_length() - _AGE_BITS, 0)
    return -(-age // unit) * unit


def _is_made_of_pieces(outline: Outline, age: int, radius: int, budget: Budget) -> bool:
    """Whether stages 0 and 1 of the model are the pattern at this age and a period later."""
    sightings, period = outline.sightings, outline.period
    cells = sightings.at(age, budget)
    first, second = [], []
    for head in outline.heads:
        first.append(cells.cropped(sightings.window(head, age, 2 * radius)))
        second.append(first[-1].shifted(*head.travel(period)))
    for trail in outline.trails:
        now, later = _trail_stages(outline, trail, age, radius, budget)
        first.append(now)
        second.append(later)
    if Tree.union(cells.store, first) != cells:
        return False
    return Tree.union(cells.store, second) == sightings.at(age + period, budget)


def _trail_stages(
    outline: Outline, trail: Trail, age: int, radius: int, budget: Budget
) -> tuple[Tree, Tree]:
    """A repeat from the trail's middle is laid along its line, and cut off short of each head."""
    sightings, period = outline.sightings, outline.period
    dx, dy = trail.stretch.travel(period)
    strip = sightings.middle_of(trail, age, radius, max(abs(dx), abs(dy)), budget)

    either_side = age // (2 * period) + 4
    strip, repeats = strip.shifted(-either_side * dx, -either_side * dy), 1
    while repeats <= 2 * either_side:
        budget.check()
        strip, repeats = strip | strip.shifted(repeats * dx, repeats * dy), 2 * repeats

    def between_heads(strip: Tree, age: int) -> Tree:
        low, high = sorted(sightings.place(head, age)[trail.axis] for head in trail)
        return slab(strip, trail.axis, low + radius, high - low - 2 * radius)

    later = strip.shifted(*trail.start.travel(period))
    return between_heads(strip, age), between_heads(later, age + period)

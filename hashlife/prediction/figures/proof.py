"""The induction that proves linear and quadratic growth. docs/growth-proof.md has the argument.

It trusts nothing in the triangles: wrong ones can only make the proof fail.
"""

import bisect
import functools
import math
from collections import Counter

from ...boxes import Box
from ...support.budget import CALL_WORK, Budget
from ...tree.quadtree import Tree
from .figure import Ages
from .triangles import Move, Triangle, frame, squared_length, turn


def proved_from(
    ages: Ages, period: int, triangles: list[Triangle], last_age: int, budget: Budget
) -> int | None:
    """An age from which the population is a polynomial of degree at most 2 on each residue of the
    period. It is that of the earliest stage that is found to pass, to within a doubling."""
    if not _tile_the_frame(triangles, period):
        return None
    # A stage with few significant bits takes few leaps.
    least = _least_stage(ages, period, triangles)
    unit = 1 << max(least.bit_length() - 3, 0)
    first, last = -(-least // unit) * unit, max(last_age // period - 3, 0)
    stages = [first << doublings for doublings in range((last // first).bit_length())]

    @functools.cache
    def passes(stage: int) -> bool:
        return _passes(ages, period, triangles, stage, budget)

    if not (stages and (passes(stages[0]) or passes(stages[-1]))):
        return None
    stage = stages[0 if passes(stages[0]) else bisect.bisect(stages, False, key=passes)]
    return stage * period if passes(stage) else None


def _tile_the_frame(triangles: list[Triangle], period: int) -> bool:
    """If all turn the same way, and their sides cancel in pairs but for the frame's, they cover it
    exactly once."""
    outer = frame(period)
    sides = Counter((each[n - 1], each[n]) for each in triangles for n in range(3))
    sides.update((outer[n], outer[n - 1]) for n in range(4))
    return all(turn(*each) > 0 for each in triangles) and all(
        count == 1 == sides[b, a] for (a, b), count in sides.items()
    )


def _least_stage(ages: Ages, period: int, triangles: list[Triangle]) -> int:
    """By the side conditions. A corner's altitude is its triangle's `turn` over the far side."""

    def room(a: Move, b: Move, c: Move) -> int:
        move, side = (math.isqrt(squared_length(*ends)) + 1 for ends in (((0, 0), a), (b, c)))
        return (12 * move + 18 * period) * side // turn(a, b, c) + 1

    most = max(room(*each) for each in _from_each_corner(triangles))
    return max(16 + most, 2 * ages.size // period + 1)


def _from_each_corner(triangles: list[Triangle]) -> list[Triangle]:
    return [each for a, b, c in triangles for each in ((a, b, c), (b, c, a), (c, a, b))]


def _passes(ages: Ages, period: int, triangles: list[Triangle], stage: int, budget: Budget) -> bool:
    """Whether the next stage is this one, moved as each corner moves, wherever that corner has at
    least a quarter of the weight."""
    earlier, later = (ages.at(each * period, budget) for each in (stage, stage + 1))
    turned = _from_each_corner(triangles)
    for corner in sorted({each[0] for each in turned}):
        star = [each for each in turned if each[0] == corner]
        near = _placed(star, stage + 1, ages.origin)
        # A shift is dear, and is not needed where both stages are empty.
        back = _placed(star, stage + 1, (ages.origin[0] - corner[0], ages.origin[1] - corner[1]))
        is_empty = not (_meets(later, near, budget) or _meets(earlier, back, budget))
        if not is_empty and _meets(later ^ earlier.shifted(*corner), near, budget):
            return False
    return True


def _placed(triangles: list[Triangle], stage: int, origin: Move) -> list[Triangle]:
    def place(move: Move) -> Move:
        return origin[0] + stage * move[0], origin[1] + stage * move[1]

    return [(place(a), place(b), place(c)) for a, b, c in triangles]


def _meets(cells: Tree, triangles: list[Triangle], budget: Budget) -> bool:
    """Whether some cell of some triangle has at least a quarter of its weight at the first corner.

    That is so where three linear functions are not negative. The cells are halved until each part
    lies inside all three sides of one triangle, or outside some side of each.
    """
    parts = [cells]
    while parts:
        budget.spend(CALL_WORK * len(triangles))
        if not (box := (part := parts.pop()).bounding_box()):
            continue
        x, y, width, height = box
        ends, is_open = [(i, j) for i in (x, x + width - 1) for j in (y, y + height - 1)], False
        for a, b, c in triangles:
            sides = (
                [4 * turn(b, c, end) - turn(a, b, c) for end in ends],
                [turn(c, a, end) for end in ends],
                [turn(a, b, end) for end in ends],
            )
            if min(map(min, sides)) >= 0:
                return True
            is_open |= min(map(max, sides)) >= 0
        if is_open:
            half = Box(x, y, *((width // 2, height) if width > height else (width, height // 2)))
            parts += [first := part.cropped(half), part - first]
    return False

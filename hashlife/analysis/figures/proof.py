"""The induction that proves linear and quadratic growth. docs/growth-proof.md has the argument.

It trusts nothing in the triangles: wrong ones can only make the proof fail.
"""

from __future__ import annotations

import bisect
import functools
import math
from collections import Counter
from collections.abc import Callable

from ...support.budget import CALL_WORK, Budget
from ...tree.quadtree import Tree
from .figure import Ages
from .triangles import Move, Triangle, frame, squared_length, turn


def proved_from(
    ages: Ages, period: int, triangles: list[Triangle], last_age: int, budget: Budget
) -> int | None:
    """An age from which the population is a polynomial of degree at most 2 on each residue of the
    period. It is that of the earliest stage, among the powers of two, that is found to pass."""
    if not _tile_the_frame(triangles, period):
        return None
    first = (_least_stage(ages, period, triangles) - 1).bit_length()
    stages = [1 << power for power in range(first, max(last_age // period - 3, 0).bit_length())]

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
    """By the side conditions. A triangle's least altitude is its `turn` over its longest side."""

    def per_altitude(each: Triangle) -> int:
        longest = math.isqrt(max(squared_length(each[n - 1], each[n]) for n in range(3))) + 1
        return 52 * period * longest // turn(*each) + 1

    return max(15 + max(map(per_altitude, triangles)), 2 * ages.size // period + 1)


def _passes(ages: Ages, period: int, triangles: list[Triangle], stage: int, budget: Budget) -> bool:
    """Whether the next stage is this one, moved as each corner moves, wherever that corner has at
    least a quarter of the weight."""
    earlier, later = (ages.at(each * period, budget) for each in (stage, stage + 1))
    turned = [(*each[n:], *each[:n]) for each in triangles for n in range(3)]
    for corner in sorted({each[0] for each in turned}):
        # A shift is dear, and is not needed where both stages are empty.
        back = ages.origin[0] - corner[0], ages.origin[1] - corner[1]
        regions = [
            region
            for each in turned
            if each[0] == corner
            if _meets(later, region := _near(*each, stage + 1, ages.origin), budget)
            or _meets(earlier, _near(*each, stage + 1, back), budget)
        ]
        changed = later ^ earlier.shifted(*corner) if regions else later
        if any(_meets(changed, region, budget) for region in regions):
            return False
    return True


def _near(a: Move, b: Move, c: Move, stage: int, origin: Move) -> Callable[[int, int], list[int]]:
    """Three linear functions. None is negative at just those cells of the triangle, at this stage,
    whose weight at `a` is at least a quarter."""
    a, b, c = ((origin[0] + stage * x, origin[1] + stage * y) for x, y in (a, b, c))
    whole = turn(a, b, c)
    return lambda x, y: [4 * turn(b, c, (x, y)) - whole, turn(c, a, (x, y)), turn(a, b, (x, y))]


def _meets(cells: Tree, region: Callable[[int, int], list[int]], budget: Budget) -> bool:
    """Halves the cells until each part lies wholly outside one side, or inside them all."""
    parts = [cells]
    while parts:
        budget.spend(2 * CALL_WORK)
        if not (box := (part := parts.pop()).bounding_box()):
            continue
        x, y, width, height = box
        at_corners = (region(i, j) for i in (x, x + width - 1) for j in (y, y + height - 1))
        sides = list(zip(*at_corners, strict=True))
        if min(map(min, sides)) >= 0:
            return True
        if min(map(max, sides)) >= 0:
            half = (
                box._replace(width=width // 2)
                if width > height
                else box._replace(height=height // 2)
            )
            parts += [first := part.cropped(half), part - first]
    return False

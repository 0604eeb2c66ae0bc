"""The induction that proves linear and quadratic growth.

docs/growth-proof.md has the argument, and numbers the four conditions that are checked here.

A *corner* is a part of the pattern that repeats as it travels, and its *move* is how far it goes in
one period, P. The *frame* is the square between the four moves (±2P, ±2P), which nothing reaches.
It is cut into triangles, whose vertices are those four and the corners' moves.

*Stage* M is the pattern at the age M * P. At that stage the triangles are drawn M times as large,
so that each vertex lies where its corner has come to. A cell's *weights* are its barycentric
coordinates in the triangle that then holds it.

The proof trusts nothing in the triangles: wrong ones can only make it fail.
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
    """An age from which the population is a polynomial of degree at most 2 on each residue.

    A *residue* is the set of ages that leave one remainder when divided by the period.

    Stages that double are tried, and the result is the age of the earliest that is found to pass.
    It is None if no stage is found to pass before the last age.
    """
    if not _tile_the_frame(triangles, period):
        return None
    # Three periods are left before the last age, for the caller to count the formula in.
    last_stage = max(last_age // period - 3, 0)
    stages = _stages_to_try(_least_stage(ages, period, triangles), last_stage)

    @functools.cache
    def passes(stage: int) -> bool:
        return _passes(ages, period, triangles, stage, budget)

    if not stages:
        return None
    if passes(stages[0]):
        return stages[0] * period
    if not passes(stages[-1]):
        return None
    # The bisection seeks the first stage that passes, as if all later ones passed too. It only
    # chooses a stage, and the proof rests on that stage's own test.
    stage = stages[bisect.bisect(stages, False, key=passes)]
    return stage * period if passes(stage) else None


def _stages_to_try(least: int, last: int) -> list[int]:
    """Stages that double, from about the least up to the last.

    The least is rounded up to three significant bits, as such a stage takes few leaps to reach.
    """
    unit = 1 << max(least.bit_length() - 3, 0)
    first = (least + unit - 1) // unit * unit
    count = (last // first).bit_length()
    return [first << doublings for doublings in range(count)]


def _tile_the_frame(triangles: list[Triangle], period: int) -> bool:
    """Condition 1: whether the triangles cover the frame exactly once, and meet side to side.

    They do if all turn the same way, and each side is met once in each direction. The frame's own
    sides are counted backwards, so that they pair with the outermost sides of the triangles. The
    `turn` of three points is twice their triangle's area, with a sign for the way they go round.
    """
    outer = frame(period)
    sides = Counter((each[n - 1], each[n]) for each in triangles for n in range(3))
    sides.update((outer[n], outer[n - 1]) for n in range(4))
    all_turn_alike = all(turn(*each) > 0 for each in triangles)
    sides_cancel = all(count == 1 and sides[b, a] == 1 for (a, b), count in sides.items())
    return all_turn_alike and sides_cancel


def _least_stage(ages: Ages, period: int, triangles: list[Triangle]) -> int:
    """A stage M from which conditions 2 and 3 hold. Every length and quotient is rounded up.

    Condition 2 is that the pattern's first size is less than M * P / 2. Condition 3 is that
    M > 15 + (12|a| + 18P) / h, wherever a triangle has a corner with the move a and the altitude h.
    """

    def bound_at(a: Move, b: Move, c: Move) -> int:
        """A whole number above (12|a| + 18P) / h, which is the fraction in condition 3.

        The altitude h of corner a is twice the triangle's area, divided by the far side.
        """
        move = math.isqrt(squared_length((0, 0), a)) + 1
        far_side = math.isqrt(squared_length(b, c)) + 1
        return (12 * move + 18 * period) * far_side // turn(a, b, c) + 1

    by_condition_2 = 2 * ages.size // period + 1
    by_condition_3 = 16 + max(bound_at(*each) for each in _from_each_corner(triangles))
    return max(by_condition_2, by_condition_3)


def _from_each_corner(triangles: list[Triangle]) -> list[Triangle]:
    """Each triangle three times, with each of its corners first."""
    return [each for a, b, c in triangles for each in ((a, b, c), (b, c, a), (c, a, b))]


def _passes(ages: Ages, period: int, triangles: list[Triangle], stage: int, budget: Budget) -> bool:
    """Condition 4: whether the next stage is this one, moved as each corner moves.

    For each corner, that must be so at every cell of the next stage that has at least a quarter of
    its weight at that corner.
    """
    earlier = ages.at(stage * period, budget)
    later = ages.at((stage + 1) * period, budget)
    x, y = ages.origin
    rotated = _from_each_corner(triangles)
    for corner in sorted({each[0] for each in rotated}):
        dx, dy = corner
        around_corner = [each for each in rotated if each[0] == corner]
        # These are the corner's triangles in the next stage, and the same moved back by its move.
        in_later = _placed(around_corner, stage + 1, (x, y))
        in_earlier = _placed(around_corner, stage + 1, (x - dx, y - dy))
        # A shift is costly, and is not needed where both stages are empty.
        is_empty = not (_meets(later, in_later, budget) or _meets(earlier, in_earlier, budget))
        if not is_empty and _meets(later ^ earlier.shifted(dx, dy), in_later, budget):
            return False
    return True


def _placed(triangles: list[Triangle], stage: int, origin: Move) -> list[Triangle]:
    """Where triangles of moves lie among the cells, at a stage, if they set out from `origin`."""

    def place(move: Move) -> Move:
        return origin[0] + stage * move[0], origin[1] + stage * move[1]

    return [(place(a), place(b), place(c)) for a, b, c in triangles]


def _meets(cells: Tree, triangles: list[Triangle], budget: Budget) -> bool:
    """Whether some cell has at least a quarter of its weight at the first corner of some triangle.

    Such cells form a smaller triangle, where three linear functions are not negative. The cells are
    halved until some part lies within one of the smaller triangles, or each part lies outside them
    all.
    """
    parts = [cells]
    while parts:
        budget.spend(CALL_WORK * len(triangles))
        part = parts.pop()
        box = part.bounding_box()
        if not box:
            continue
        x, y, width, height = box
        # A linear function has its least and greatest values on a box at these four cells.
        ends = [(i, j) for i in (x, x + width - 1) for j in (y, y + height - 1)]
        is_undecided = False
        for a, b, c in triangles:
            # A cell's share of weight at a is turn(b, c, cell) / turn(a, b, c), and likewise at b
            # and c. So these ask for at least a quarter at a, and at least nothing at b and c.
            sides = (
                [4 * turn(b, c, end) - turn(a, b, c) for end in ends],
                [turn(c, a, end) for end in ends],
                [turn(a, b, end) for end in ends],
            )
            if all(min(side) >= 0 for side in sides):
                return True
            if all(max(side) >= 0 for side in sides):
                is_undecided = True
        if is_undecided:
            half = part.cropped(_first_half(box))
            parts += [half, part - half]
    return False


def _first_half(box: Box) -> Box:
    """The left or the top half of a box, whichever cuts its longer side."""
    if box.width > box.height:
        return box._replace(width=box.width // 2)
    return box._replace(height=box.height // 2)

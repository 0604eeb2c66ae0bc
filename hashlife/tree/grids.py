"""Patterns on a bounded grid. A torus is a pattern that repeats across the plane, and so can leap.
The kernel takes any other grid a generation at a time."""

import functools
import itertools
import math

from .._core import Kernel
from ..boxes import NOWHERE, Box, widened, within_square
from ..errors import LimitError
from ..rule import Rule
from ..rule.grids import Grid
from ..support.budget import AllowanceSpent, Budget, meter
from ..support.wording import brief
from .cycles import as_cycle
from .quadtree import Tree, compiled
from .states import selected

# So many generations repay turning a tree into tiles and back.
_FLAT_STEP = 240
_HIGHEST_FLAT_LEVEL = 58

# A torus first leaps about this share of its width. A longer leap needs more copies of it, so that
# is tried only now and then, and kept if it costs less for each generation.
_STEPS_PER_WIDTH, _STEPS_PER_TRIAL = 4, 16


def outside(tree: Tree, grid: Grid) -> Tree:
    return tree - tree.cropped(grid.box(tree.reach))


def outside_text(tree: Tree, grid: Grid) -> str:
    count = selected(outside(tree, grid), range(1, 256)).population()
    return f"{brief(count)} {'cell lies' if count == 1 else 'cells lie'} outside the grid {grid}"


def wrapped(tree: Tree, grid: Grid) -> Tree | None:
    """On the grid: as it is, or round a torus. None if it does not fit."""
    _, _, width, height = tree.bounding_box() or NOWHERE
    if not outside(tree, grid):
        return tree
    if grid.kind != "T" or width > (grid.width or width) or height > (grid.height or height):
        return None
    # The move that has a shift goes first, as that changes where the other must go.
    for axis in (0, 1) if grid.is_sideways else (1, 0):
        if length := (grid.width, grid.height)[axis]:
            start, box = -(length // 2), tree.bounding_box() or NOWHERE
            first, last = ((end - start) // length for end in (box[axis], sum(box[axis::2]) - 1))
            slabs = {
                n: slab(tree, axis, start + n * length, length) for n in range(first, last + 1)
            }
            tree = functools.reduce(Tree.__or__, (_moved(slabs[n], grid, axis, -n) for n in slabs))
    return tree


def slab(tree: Tree, axis: int, start: int, length: int) -> Tree:
    """The cells in some columns, if the axis is 0, or else in some rows."""
    sides = [-tree.reach, -tree.reach, 2 * tree.reach, 2 * tree.reach]
    sides[axis::2] = start, length
    return tree.cropped(Box(*sides))


def _moved(tree: Tree, grid: Grid, axis: int, laps: int) -> Tree:
    """To the same cells of a torus, so many times round it. Whole turns of a shift are left out."""
    sides = grid.width, grid.height
    shift = -laps * grid.shift % sides[1 - axis] if grid.shift and grid.is_sideways != axis else 0
    return tree.shifted(*((shift, laps * grid.height) if axis else (laps * grid.width, shift)))


def unrolled(tree: Tree, grid: Grid, margin: int) -> Tree:
    """The torus as the plane shows it, to a margin beyond its edges. Each round triples it."""
    for axis in (0, 1) if grid.is_sideways else (1, 0):
        side, laps = (grid.width, grid.height)[axis], 1
        while side and (wanted := min(margin - side * (laps // 2), side * laps)) > 0:
            start, length = -(side // 2) - side * (laps // 2), side * laps
            before = _moved(slab(tree, axis, start + length - wanted, wanted), grid, axis, -laps)
            both = before | _moved(slab(tree, axis, start, wanted), grid, axis, laps)
            if grid.shift and grid.is_sideways != axis:
                other = (grid.width, grid.height)[1 - axis]
                over = slab(both, 1 - axis, other - other // 2, other)
                both = both - over | _moved(over, grid, 1 - axis, -1)
            tree, laps = tree | both, 3 * laps
    return tree


def leap_on_grid(
    tree: Tree, rule: Rule, generations: int, budget: Budget, lands_when_spent: bool
) -> tuple[Tree, int]:
    """A later tree, and how much later. Once the tree has come back, whole periods are left out."""
    grid = rule.meaning.grid
    assert grid
    least = 1 << (min(filter(None, (grid.width, grid.height))) // _STEPS_PER_WIDTH).bit_length()
    step, pace, next_trial = least if grid.kind == "T" else _FLAT_STEP, math.inf, 1
    done, landmark = 0, (tree, 0)
    for count in itertools.count(1):
        is_trial = grid.kind == "T" and count > next_trial
        span, work_before = min(step << is_trial, generations - done), meter.work
        try:
            if count > 1:
                budget.check()
            if grid.kind == "T":
                tree = _round_torus(tree, rule, grid, span, budget)
            else:
                tree, _ = step_watching(tree, rule, NOWHERE, span, budget)
        except AllowanceSpent:
            if lands_when_spent and done:
                break
            raise
        done, own_pace = done + span, (meter.work - work_before) / min(span, 1 << 900)
        if is_trial and own_pace < pace:
            step *= 2
        elif is_trial:
            next_trial = count + max(_STEPS_PER_TRIAL, count // 2)
        pace = own_pace
        # On a torus one place is like another, so the tree may have moved as well.
        seen_in = rule.on_plane if grid.kind == "T" else rule
        if cycle := as_cycle(landmark[0], tree, done - landmark[1], seen_in):
            laps = (generations - done) // cycle.period
            done += laps * cycle.period
            tree = wrapped(tree.shifted(laps * cycle.dx, laps * cycle.dy), grid) or tree
        if done == generations:
            break
        if count.bit_count() == 1:
            landmark = tree, done
    return tree, done


def _round_torus(tree: Tree, rule: Rule, grid: Grid, generations: int, budget: Budget) -> Tree:
    """Nothing from beyond the margin can reach the torus in time."""
    with budget.binding():
        tree = unrolled(tree, grid, generations)
    while generations:
        tree, done = tree.leap_on_plane(rule, generations, budget, False)
        generations -= done
        tree = tree.cropped(widened(grid.box(tree.reach), generations))
    return tree


def step_watching(
    tree: Tree, rule: Rule, watched: Box, generations: int, budget: Budget
) -> tuple[Tree, int]:
    """On a grid that is no torus: a later tree, and how much later. It ends short if a generation
    has a cell in the watched rectangle."""
    grid = rule.meaning.grid
    assert grid
    if tree.root.level <= _HIGHEST_FLAT_LEVEL:
        return _flat(tree, rule, grid, watched, generations, budget)
    # The kernel counts in 64 bits, but along an infinite side one place is like another.
    x, y, _, _ = tree.bounding_box() or NOWHERE
    dx = 0 if grid.width else x
    dy = 0 if grid.height else y
    near = tree.shifted(-dx, -dy)
    if near.root.level > _HIGHEST_FLAT_LEVEL:
        raise LimitError(
            f"on the grid {grid}, cells must be within 2^54 of one another; run them in parts"
        )
    later, age = _flat(near, rule, grid, watched.shift(-dx, -dy), generations, budget)
    return later.shifted(dx, dy), age


def _flat(
    tree: Tree, rule: Rule, grid: Grid, watched: Box, generations: int, budget: Budget
) -> tuple[Tree, int]:
    def sides(box: Box) -> tuple[int, ...]:
        """The kernel counts from the centre of the root, where y is one less."""
        return box.x, box.y - 1, box.x + box.width, box.y + box.height - 1

    seams = [
        (*sides(cells), a, b, dx + b, c, d, dy + d - 1)
        for cells, (a, b, c, d), (dx, dy) in grid.seams()
    ]
    if rule.strobes:
        first, second = compiled(rule, tree.is_odd), compiled(rule, not tree.is_odd)
    else:
        first = second = compiled(rule)
    far = 1 << _HIGHEST_FLAT_LEVEL + 1
    in_reach = within_square(watched, -far, -far, 2 * far)
    watched = in_reach.shift(-far, -far) if in_reach else NOWHERE
    with budget.binding():
        root, age = tree.store.call(
            Kernel.step_grid,
            tree.root,
            first,
            second,
            sides(grid.box(far)),
            seams,
            sides(watched),
            generations,
        )
    is_odd = tree.is_odd
    if rule.strobes and age % 2 == 1:
        is_odd = not is_odd
    return type(tree)(tree.store, root, is_odd), age

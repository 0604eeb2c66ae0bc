"""Leaps on the unbounded plane, which the kernel makes a slice at a time.

The kernel measures space in bits, and time in *steps*, in each of which light crosses one bit. A
cell is 2^scale bits wide, so a generation is 2^scale steps. A tree's `scale` is 0 unless its rule
has more than two states.

A rule *strobes* if empty space is alive in its odd generations. The tree of such a generation holds
the dead cells instead of the live ones, and has `is_odd` set.
"""

import time

from .. import _core
from .._core import Kernel, Method, Node
from ..rule import Rule
from ..support.budget import AllowanceSpent, Budget, meter
from .compiling import compiled, compiled_for_one_step
from .quadtree import Tree
from .store import Store

# How much a thread of the kernel does before signals, the budget and other Python threads have
# their turn. It takes about 50 ms.
_SLICE_WORK = 1 << 17


def level_with_room(tree: Tree, generations: int) -> int:
    """The level of a node whose central half will still hold the cells so many generations later.

    The node is at least four times as wide as the root, which leaves an eighth of its width between
    the root and each edge of that half. It is also at least eight times as wide as the distance
    that light goes, so the cells cannot cross that gap.
    """
    distance = generations << tree.scale
    distance_log2 = (distance - 1).bit_length()  # This is rounded up.
    return max(tree.root.level + 2, distance_log2 + 3)


def leap_on_plane(
    tree: Tree,
    rule: Rule,
    generations: int,
    budget: Budget,
    *,
    lands_when_spent: bool,
    on_cubes: bool = False,
) -> tuple[Tree, int]:
    """Advances a tree by up to `generations`. Returns the later tree, and how far it has come.

    Any grid that the rule has is ignored.

    Args:
        lands_when_spent: whether to stop short when the budget's allowance of work is spent,
            instead of raising AllowanceSpent. Only a leap on tiles can do that.
        on_cubes: whether to use cubes, in place of the store's own method.
    """
    method = Method.CUBES if on_cubes else tree.store.method
    if rule.strobes:
        return _leap_strobing(tree, rule, generations, method, budget, lands_when_spent)
    return _leap(tree, compiled(rule), generations, method, budget, lands_when_spent)


def centre_after(store: Store, square: Node, rule: Rule, budget: Budget) -> Node:
    """The central half of a square, a whole stride later.

    Only the plain recursion will do, as the kernel's other methods take the square to be a whole
    pattern with empty space around it.
    """
    stride = 1 << (square.level - 2)
    # The kernel takes the length of a leap less one.
    leap = store.call(Kernel.leap, square, square.level, compiled(rule), stride - 1, Method.PLAIN)
    centre, _ = _finish(store, leap, budget, lands_when_spent=False)
    return centre


def leap_within(
    tree: Tree, rule: Rule, generations: int, most_work: int, budget: Budget
) -> Tree | None:
    """The tree some generations later, or None if that takes more than about `most_work`.

    That may be far less than a slice, and so could not be a budget's allowance. The rule must not
    strobe.
    """
    store = tree.store
    leap = _prepared(tree, compiled(rule), generations, Method.PLAIN)
    try:
        for work_done in range(0, most_work, _SLICE_WORK):
            budget.check()
            landing = store.call(Kernel.resume, leap, min(most_work - work_done, _SLICE_WORK))
            if landing:
                return tree.with_root(landing[0])
        return None
    finally:
        leap.drop()


def _leap_strobing(
    tree: Tree, rule: Rule, generations: int, method: Method, budget: Budget, lands_when_spent: bool
) -> tuple[Tree, int]:
    """A leap in a rule that strobes.

    The kernel can leap only from one even generation to another, as empty space is dead in both. So
    one generation is run separately at the start if that is odd, and likewise at the end.
    """
    done = 0
    if tree.is_odd:
        tree = _step_strobing(tree, rule, budget)
        done += 1
    pairs = (generations - done) // 2
    if pairs:
        tree, leapt = _leap(tree, compiled(rule), 2 * pairs, method, budget, lands_when_spent)
        done += leapt
    if done == generations - 1:
        tree = _step_strobing(tree, rule, budget)
        done += 1
    return tree, done


def _step_strobing(tree: Tree, rule: Rule, budget: Budget) -> Tree:
    one_step = compiled_for_one_step(rule, from_odd=tree.is_odd)
    later, _ = _leap(tree, one_step, 1, tree.store.method, budget, lands_when_spent=False)
    later.is_odd = not tree.is_odd
    return later


def _leap(
    tree: Tree,
    rule: _core.Rule,
    generations: int,
    method: Method,
    budget: Budget,
    lands_when_spent: bool,
) -> tuple[Tree, int]:
    """A leap in a compiled rule. It returns what `leap_on_plane` does."""
    if method == Method.CUBES and fits_cubes(tree, generations):
        return _leap_on_cubes(tree, rule, generations, budget), generations
    leap = _prepared(tree, rule, generations, method)
    centre, steps_if_short = _finish(tree.store, leap, budget, lands_when_spent)
    generations_done = (steps_if_short >> tree.scale) if steps_if_short else generations
    return tree.with_root(centre), generations_done


def fits_cubes(tree: Tree, generations: int) -> bool:
    """Whether a leap is few enough levels deep for cubes. If not, the plain recursion makes it."""
    return level_with_room(tree, generations) <= _core.HIGHEST_CUBE_LEVEL


def _leap_on_cubes(tree: Tree, rule: _core.Rule, generations: int, budget: Budget) -> Tree:
    """The tree so many generations later.

    A cube's height is a power of two, so this takes one leap for each bit of the number, from the
    lowest up. The bits that are below the height of any cube go together, by the plain recursion.
    """
    least_height = (1 << _core.LEAF_LEVEL) >> tree.scale
    check_due = meter.work + _SLICE_WORK
    while generations:
        # As in one leap, a slice of work comes before each check, so that some is always done.
        if meter.work >= check_due:
            budget.check()
            check_due = meter.work + _SLICE_WORK
        below_any_cube = generations % least_height
        lowest_bit = generations & -generations
        length = below_any_cube if below_any_cube > 0 else lowest_bit
        leap = _prepared(tree, rule, length, Method.CUBES)
        later, _ = _finish(tree.store, leap, budget, lands_when_spent=False)
        tree = tree.with_root(later)
        generations -= length
    return tree


def _prepared(tree: Tree, rule: _core.Rule, generations: int, method: Method) -> _core.Leap:
    """A leap of a whole pattern, which has not yet begun."""
    steps = generations << tree.scale
    level = level_with_room(tree, generations)
    # The kernel takes the length of a leap less one.
    return tree.store.call(Kernel.leap, tree.root, level, rule, steps - 1, method)


def _finish(
    store: Store, leap: _core.Leap, budget: Budget, lands_when_spent: bool
) -> tuple[Node, int | None]:
    """Runs a leap, slice by slice, and returns its *landing*.

    That is the square reached, with the number of steps done if the leap fell short, or else None.
    """
    try:
        while True:
            landing = store.call(Kernel.resume, leap, _SLICE_WORK)
            if landing:
                return landing
            budget.check()
            # Without a pause, this thread could take the store's lock again ahead of one that has
            # been waiting for it.
            time.sleep(1e-5)
    except AllowanceSpent:
        if lands_when_spent:
            landing = store.call(Kernel.land, leap)
            if landing:
                return landing
        raise
    finally:
        leap.drop()  # It pins its unfinished work, and a traceback would keep it alive.

"""Leaps on the unbounded plane, which the kernel makes a slice at a time."""

import time

from .. import _core
from .._core import Kernel, Method, Node
from ..rule import Rule
from ..support.budget import AllowanceSpent, Budget
from .compiling import compiled, compiled_for_one_step
from .quadtree import Tree
from .store import Store

# How much a thread of the kernel does before signals, the budget and other Python threads have
# their turn. It takes about 50 ms.
_SLICE_WORK = 1 << 17


def level_with_room(tree: Tree, generations: int) -> int:
    """The level of a node whose central half will still hold the cells so many generations later.

    Cells that start in its central quarter, and spread at the speed of light for an eighth of its
    width, just stay inside that half.
    """
    distance = generations << tree.scale
    return max(tree.root.level + 2, (distance - 1).bit_length() + 3)


def leap_on_plane(
    tree: Tree, rule: Rule, generations: int, budget: Budget, *, lands_when_spent: bool
) -> tuple[Tree, int]:
    """As `advancing.leap`, but any grid that the rule has is ignored."""
    if rule.strobes:
        return _leap_strobing(tree, rule, generations, budget, lands_when_spent)
    return _leap(tree, compiled(rule), generations, budget, lands_when_spent)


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


def _leap_strobing(
    tree: Tree, rule: Rule, generations: int, budget: Budget, lands_when_spent: bool
) -> tuple[Tree, int]:
    """Leaps from one even generation to another, with a single step at either end if it is odd."""
    done = 0
    if tree.is_odd:
        tree = _step_strobing(tree, rule, budget)
        done += 1
    pairs = (generations - done) // 2
    if pairs:
        tree, leapt = _leap(tree, compiled(rule), 2 * pairs, budget, lands_when_spent)
        done += leapt
    if done == generations - 1:
        tree = _step_strobing(tree, rule, budget)
        done += 1
    return tree, done


def _step_strobing(tree: Tree, rule: Rule, budget: Budget) -> Tree:
    one_step = compiled_for_one_step(rule, from_odd=tree.is_odd)
    later, _ = _leap(tree, one_step, 1, budget, lands_when_spent=False)
    later.is_odd = not tree.is_odd
    return later


def _leap(
    tree: Tree, rule: _core.Rule, generations: int, budget: Budget, lands_when_spent: bool
) -> tuple[Tree, int]:
    # The kernel counts time in steps, in each of which light crosses one bit. A cell of many states
    # is several bits wide, so its generation is several steps.
    steps = generations << tree.scale
    store = tree.store
    level = level_with_room(tree, generations)
    # The kernel takes the length of a leap less one.
    leap = store.call(Kernel.leap, tree.root, level, rule, steps - 1, store.method)
    centre, steps_if_short = _finish(store, leap, budget, lands_when_spent)
    steps_done = steps_if_short or steps
    return tree.with_root(centre), steps_done >> tree.scale


def _finish(
    store: Store, leap: _core.Leap, budget: Budget, lands_when_spent: bool
) -> tuple[Node, int | None]:
    """Runs a leap, slice by slice. Gives the square reached, and its age if the leap fell short."""
    try:
        while True:
            landing = store.call(Kernel.resume, leap, _SLICE_WORK)
            if landing:
                return landing
            budget.check()
            time.sleep(1e-5)  # A lock is not fair: let a thread that waits for it go first.
    except AllowanceSpent:
        if lands_when_spent:
            landing = store.call(Kernel.land, leap)
            if landing:
                return landing
        raise
    finally:
        leap.drop()  # It pins its unfinished work, and a traceback would keep it alive.

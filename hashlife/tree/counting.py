"""The population of every generation, counted in the kernel. Importing this imports numpy."""

from collections.abc import Iterator

import numpy as np

from .._core import Kernel
from ..errors import MemoryLimitError
from ..rule import Rule
from ..support.budget import MILLION, Budget, meter
from .quadtree import Tree, compiled

_SHORTEST_STRETCH, _LONGEST_STRETCH = 16, 1024

# An allowance cannot stop a stretch, so it is lengthened only while it costs less than this.
_EASY_WORK = MILLION // 4

# A stretch of single steps ends once it has cost this much, as its caller may not want them all.
_CHEAP_STEPS_WORK = 10_000

# The kernel counts in 64 bits. That is enough for a square of this level, or else for this many
# cells, as in a stretch each has fewer than 2^23 descendants.
_HIGHEST_FULL_LEVEL, _MOST_CELLS = 31, 1 << 40


def stretches(tree: Tree, rule: Rule, budget: Budget) -> Iterator[tuple[list[int], Tree]]:
    """The populations of some generations in a row, from the tree's own on, and the tree after."""
    store = tree.store
    counter = store.call(Kernel.counter, compiled(rule))
    length, longest, age = _SHORTEST_STRETCH, _LONGEST_STRETCH, 0
    while True:
        budget.check()
        is_vast = tree.level > _HIGHEST_FULL_LEVEL and not tree.has_at_most(_MOST_CELLS)
        if is_vast or not rule.is_plain:
            populations, tree = _stepped(tree, rule, budget)
            yield populations, tree
            continue
        counts, work_before = np.zeros(length, dtype=np.uint64), meter.work
        try:
            tree = Tree(store, store.call(Kernel.count, counter, tree.root, counts))
        except MemoryLimitError:
            if length == _SHORTEST_STRETCH:
                raise
            length = longest = length // 2
            continue
        meter.work += length // 4
        age += length
        # A stretch that starts at a multiple of its length meets the squares of earlier ones.
        if meter.work - work_before < _EASY_WORK and length < longest and age % (2 * length) == 0:
            length *= 2
        yield counts.tolist(), tree


def _stepped(tree: Tree, rule: Rule, budget: Budget) -> tuple[list[int], Tree]:
    """A stretch that the kernel cannot count, and which is therefore made of single steps."""
    populations, work_before = list[int](), meter.work
    while len(populations) < _SHORTEST_STRETCH and meter.work - work_before < _CHEAP_STEPS_WORK:
        populations.append(tree.population())
        tree = tree.advanced(rule, 1, budget)
    return populations, tree


def populations_from(tree: Tree, rule: Rule, number: int, budget: Budget) -> list[int]:
    """Those of the tree and the generations after it, so many in all."""
    found: list[int] = []
    counted = stretches(tree, rule, budget)
    while len(found) < number:
        found += next(counted)[0]
    return found[:number]

"""Trees of cells with many states. native/store/states.hpp says how the kernel holds them."""

from __future__ import annotations

from collections.abc import Iterable

from .._core import Kernel
from ..boxes import Box
from ..errors import RuleError
from ..rule import Rule
from ..rule.meaning import BARRIER_STATE
from .quadtree import Tree

_ALL, _ODD = range(1, 256), range(1, 256, 2)


class StateTree(Tree):
    __slots__ = ()
    scale = 2

    def digest(self) -> str:
        """Cells that are all in state 1 have the digest that they would in any other rule."""
        return super().digest() if selected(self, _ALL[1:]) else live_cells(self).digest()


class MarkedTree(StateTree):
    """Of a History or Super rule. Only its live cells are counted."""

    __slots__ = ()

    def population(self) -> int:
        if self._population is None:
            self._population = live_cells(self).population()
        return self._population

    def population_within(self, box: Box) -> int:
        return self.cropped(box).population()

    def digest(self) -> str:
        """Marks that have no effect on the live cells have none on this."""
        return super().digest() if selected(self, [BARRIER_STATE]) else live_cells(self).digest()


def from_planes(planes: list[Tree]) -> Tree:
    """Each plain tree has the cells whose states have one bit set, from the lowest."""
    return _painted(planes) if len(planes) > 1 else planes[0]


def _painted(planes: list[Tree]) -> StateTree:
    store = planes[0].store
    root = Tree.empty(store).root
    for bit, plane in enumerate(planes):
        if plane:
            root = store.call(Kernel.painted, root, plane.root, 1 << bit)
    return StateTree(store, root)


def selected(tree: Tree, states: Iterable[int]) -> Tree:
    """Plain cells, wherever the tree has one of these states."""
    if tree.scale:
        return Tree(tree.store, tree.store.call(Kernel.selected, tree.root, list(states)))
    return tree if 1 in states else Tree.empty(tree.store)


def live_cells(tree: Tree) -> Tree:
    """Plain cells, wherever the tree has one that its population counts."""
    return selected(tree, _ODD if isinstance(tree, MarkedTree) else _ALL)


def state_counts(tree: Tree, states: int) -> dict[int, int]:
    """In a rule of so many states.

    The cells are divided by each bit of their states in turn. That takes eight walks of the tree at
    most, where selecting each state would take up to 255, and the rest is on far smaller trees.
    """
    bits = range((states - 1).bit_length())
    planes = [selected(tree, [n for n in range(states) if n >> bit & 1]) for bit in bits]
    counts = {}
    # The cells of each group agree with its state in all but so many of the lowest bits.
    groups = [(Tree.union(tree.store, planes), 0, len(planes))]
    while groups:
        cells, state, bits_left = groups.pop()
        if not cells:
            continue
        if not bits_left:
            counts[state] = cells.population()
            continue
        bit = bits_left - 1
        with_bit = cells & planes[bit]
        groups.append((with_bit, state | 1 << bit, bit))
        groups.append((cells - with_bit, state, bit))
    return counts


def kind_for(rule: Rule) -> type[Tree]:
    if rule.states == 2:
        return Tree
    return MarkedTree if rule.has_marks else StateTree


def in_rule(tree: Tree, rule: Rule) -> Tree:
    """The same states, as the rule holds them. A rule of two states drops any marks, and any other
    state that the rule lacks is refused."""
    kind = kind_for(rule)
    if kind is Tree and not tree.scale:
        return tree
    drops_marks = kind is Tree and isinstance(tree, MarkedTree)
    if not drops_marks and (beyond := selected(tree, range(rule.states, 256))):
        raise RuleError(
            f"{beyond.population():,} cells are in states that {rule} does not have, from "
            f"{rule.states} up; choose a rule with more states (or in Python, use select)"
        )
    if kind is Tree:
        return live_cells(tree)
    return kind(tree.store, (tree if tree.scale else _painted([tree])).root)

"""Trees of cells with many states. native/store/states.hpp says how the kernel holds them.

Most work on states is done with two-state trees, which have only live and dead cells. Such a tree
is made by *selecting* the cells that are in some states. Bit *plane* n is the two-state tree of the
cells whose states have bit n set. *Painting* makes a tree of many states from its planes.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from .._core import Kernel
from ..boxes import Box
from ..rule import Rule
from ..rule.families import GENERATIONS
from ..rule.meaning import BARRIER_STATE
from .quadtree import Tree, population_of
from .rows import build_small
from .store import Store

MOST_STATES = 256


class StateTree(Tree):
    """Cells of many states, each of which the kernel holds as a block of 4×4 bits."""

    __slots__ = ()
    scale = 2  # A cell is 2^2 bits wide.
    bits_per_cell = 8  # Whatever its state, a cell that is not empty has this many bits set.

    def digest(self) -> str:
        """A hash of the shape and its states, wherever it stands.

        Cells that are all in state 1 have the digest that they would in a rule of two states.
        """
        if selected(self, range(2, MOST_STATES)):
            return super().digest()
        return live_cells(self).digest()


class MarkedTree(StateTree):
    """The cells of a History or Super rule, whose states add *marks* to a rule of two states.

    A cell is alive if its state is odd, and the population counts only those cells.
    """

    __slots__ = ()

    def population(self) -> int:
        if self._population is None:
            self._population = live_cells(self).population()
        return self._population

    def population_within(self, box: Box) -> int:
        return self.cropped(box).population()

    def digest(self) -> str:
        """A hash of the shape of the live cells, without the marks, as those have no effect.

        The barrier state does have one, for it kills its neighbours. So if any cell is in that
        state, all the states are hashed.
        """
        if selected(self, [BARRIER_STATE]):
            return super().digest()
        return live_cells(self).digest()


def tree_type(rule: Rule) -> type[Tree]:
    """The class of tree that holds a rule's cells."""
    if rule.states == 2:
        return Tree
    return MarkedTree if rule.has_marks else StateTree


def bits_for(states: int) -> range:
    """The positions of the bits that a state can have set, in a rule with this many states."""
    return range((states - 1).bit_length())


def from_planes(planes: list[Tree]) -> Tree:
    """The cells whose states have these bit planes. One plane alone stays a two-state tree."""
    return planes[0] if len(planes) == 1 else painted(planes)


def from_few_cells(store: Store, cells: Collection[Sequence[int]]) -> Tree:
    """The tree of distinct cells (x, y, state), whose coordinates have fewer than 31 bits.

    If all are in state 1, it is a two-state tree.
    """
    highest_state = max((state for _, _, state in cells), default=1)
    planes = [
        build_small(store, [(x, y) for x, y, state in cells if state & (1 << bit)])
        for bit in bits_for(highest_state + 1)
    ]
    return from_planes(planes)


def painted(planes: list[Tree]) -> StateTree:
    """Cells of many states, whose bit n is set wherever the two-state tree planes[n] has a cell."""
    store = planes[0].store
    root = Tree.empty(store).root
    for bit, plane in enumerate(planes):
        if plane:
            root = store.call(Kernel.painted, root, plane.root, 1 << bit)
    return StateTree(store, root)


def selected(tree: Tree, states: Iterable[int]) -> Tree:
    """A two-state tree of the cells that are in any of these states."""
    if tree.has_states:
        return Tree(tree.store, tree.store.call(Kernel.selected, tree.root, list(states)))
    return tree if 1 in states else Tree.empty(tree.store)


def live_cells(tree: Tree) -> Tree:
    """A two-state tree of the cells that the population counts."""
    if isinstance(tree, MarkedTree):
        return selected(tree, range(1, MOST_STATES, 2))
    return occupied(tree)


def occupied(tree: Tree) -> Tree:
    """A two-state tree of the cells that are not empty. Unlike `live_cells`, it includes marks."""
    return selected(tree, range(1, MOST_STATES))


def occupied_count(tree: Tree) -> int:
    """The number of cells that are not empty. Unlike the population, it includes marks."""
    return population_of(tree.store, tree.root) // tree.bits_per_cell


def unmarked(tree: Tree) -> Tree:
    """The cells of a History or Super rule, with all the live ones in state 1, and with no marks.

    The barriers are kept. Cells of any other rule are returned as they are.
    """
    if not isinstance(tree, MarkedTree):
        return tree
    barriers = selected(tree, [BARRIER_STATE])
    return painted([live_cells(tree), barriers, barriers])  # The barrier's state is 110 in binary.


def planes_of(tree: Tree, states: int) -> list[Tree]:
    """The bit planes of a tree, in a rule that has so many states."""
    return [
        selected(tree, [state for state in range(states) if state & (1 << bit)])
        for bit in bits_for(states)
    ]


def code_layers(rule: Rule) -> list[int]:
    """For each state, a bit for each layer of an apgcode that has the cells of that state.

    These are Catagolue's. The layers are the bit planes, except in Generations. There the first has
    the live cells and the second all the dying ones. The rest count, in binary, how many more
    generations a dying cell will be seen for.
    """
    layers = list(range(rule.states))
    if rule.meaning.family == GENERATIONS:
        for state in range(2, rule.states):
            generations_left = rule.states - 1 - state
            layers[state] = (generations_left << 2) | 0b10
    return layers


class _Group(NamedTuple):
    """The cells whose states are known to agree with `state` in all but the lowest few bits."""

    cells: Tree
    state: int
    unknown_bits: int


def state_counts(tree: Tree, states: int) -> dict[int, int]:
    """The number of cells in each state that occurs, except 0. The rule has `states` states.

    The cells are divided by each bit of their states in turn. That takes at most eight walks of the
    tree, where selecting each state would take up to 255. The dividing itself is done on two-state
    trees, which are far smaller.
    """
    planes = planes_of(tree, states)
    counts = {}
    groups = [_Group(Tree.union(tree.store, planes), state=0, unknown_bits=len(planes))]
    while groups:
        cells, state, unknown_bits = groups.pop()
        if not cells:
            continue
        if unknown_bits == 0:
            counts[state] = cells.population()
            continue
        bit = unknown_bits - 1
        with_bit = cells & planes[bit]
        # The last in is the first out, so the states are counted in rising order.
        groups.append(_Group(with_bit, state | (1 << bit), unknown_bits=bit))
        groups.append(_Group(cells - with_bit, state, unknown_bits=bit))
    return counts

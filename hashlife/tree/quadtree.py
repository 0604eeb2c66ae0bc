"""A set of cells as a tree in a store: the kernel's nodes, placed with unbounded integers."""

from __future__ import annotations

import functools
import io
import itertools
import time
from collections.abc import Callable, Iterable
from typing import ClassVar, Self

from .. import _core
from .._core import LEAF_LEVEL, UNCOUNTABLE, Kernel, Method, Node, SetOperation
from ..boxes import NOWHERE, Box, furthest_coordinate, within_square
from ..rule import Rule
from ..rule.orientations import Orientation
from ..support.budget import CALL_WORK, AllowanceSpent, Budget, meter
from ..support.quantities import LIMIT, LIMIT_LOG2, beyond_limit
from .store import Store

# The level of a root that holds every legal coordinate, with a little to spare for a file's.
HIGHEST_LEVEL = LIMIT_LOG2 + 8

# How much a thread of the kernel does before signals, the budget and other Python threads have
# their turn: about 50 ms.
_SLICE_WORK = 1 << 17

# By scale: a cell that is not empty has 2^n of its bits set.
_BITS_LOG2 = {0: 0, 2: 3}


@functools.lru_cache(maxsize=256)
def compiled(rule: Rule, is_odd: bool | None = None) -> _core.Rule:
    """The kernel knows a rule by its table, so one that falls out of this cache keeps its results.

    With B0, a tree holds the cells that differ from empty space. Where that is alive for ever, the
    table is turned inside out. Where it strobes, the true table will do for any even number of
    generations from an even one, and `is_odd` asks for a table that makes one step.
    """
    meaning, table = rule.meaning, rule.meaning.table
    if meaning.family is not None:
        import hashlib

        facts = meaning.states, int(meaning.family), table.ljust(512, b"\0"), meaning.neighbours
        identity = hashlib.sha512(repr(facts).encode() + meaning.tree).digest()
        return _core.Rule(identity, *facts, meaning.tree)
    opposite = bytes(1 - fate for fate in table) if table[0] else table
    if table[0] and table[-1]:
        return _core.Rule(opposite[::-1])
    is_true = is_odd is None or not table[0]
    return _core.Rule(table if is_true else table[::-1] if is_odd else opposite)


def corner_of(level: int) -> tuple[int, int]:
    """The top-left cell of a root. As in Golly, the south-east quarter starts at (0, 1)."""
    half = 1 << (level - 1)
    return -half, 1 - half


def population_of(store: Store, node: Node) -> int:
    """Counts in the kernel where 64 bits suffice, and sums here, a level at a time, above that."""
    total = store.call(Kernel.population, node)
    return store.call(_vast_population, node) if total == UNCOUNTABLE else total


def _vast_population(kernel: Kernel, node: Node) -> int:
    total, copies = 0, {node: 1}
    while copies:
        meter.work += CALL_WORK * len(copies)
        below: dict[Node, int] = {}
        for parent, count in copies.items():
            for child in filter(None, kernel.children(parent)):
                if child in below or (population := kernel.population(child)) == UNCOUNTABLE:
                    below[child] = below.get(child, 0) + count
                else:
                    total += count * population
        copies = below
    return total


def _landing(
    store: Store, leap: _core.Leap, budget: Budget, lands_when_spent: bool
) -> tuple[Node, int | None]:
    """Makes a leap, slice by slice. Gives the square reached, and its age if that fell short."""
    try:
        while not (landing := store.call(Kernel.resume, leap, _SLICE_WORK)):
            budget.check()
            time.sleep(1e-5)  # A lock is not fair: let a thread that waits for it go first.
    except AllowanceSpent:
        if not (lands_when_spent and (landing := store.call(Kernel.land, leap))):
            raise
    finally:
        leap.drop()  # It pins its unfinished work, and a traceback would keep it alive.
    return landing


def centre_after(store: Store, square: Node, rule: Rule, budget: Budget) -> Node:
    """The central half of a square, a whole stride later. Only the plain recursion will do, as the
    other methods take the square to be a whole pattern with room around it."""
    stride = 1 << (square.level - 2)
    leap = store.call(Kernel.leap, square, square.level, compiled(rule), stride - 1, Method.PLAIN)
    return _landing(store, leap, budget, False)[0]


class Tree:
    """Cells in place. The root is the smallest centred one, so equal cells mean an equal root.

    Trees compare and combine like sets, even those of different stores. Cells of many states are
    the same only if their states are, and of two in one place, the second is kept.
    """

    __slots__ = ("_hash", "_population", "is_odd", "root", "store")

    scale: ClassVar[int] = 0
    """A cell is 2^scale of the kernel's bits wide."""

    def __init__(self, store: Store, centred: Node, is_odd: bool = False) -> None:
        self.store = store
        self.root = store.call(Kernel.trimmed, centred)
        self.is_odd = is_odd
        """Whether it is an odd generation of a rule that strobes, and so holds the dead cells."""
        self._hash: int | None = None
        self._population: int | None = None

    def like(self, centred: Node) -> Self:
        """Other cells, of the same kind."""
        return type(self)(self.store, centred, self.is_odd)

    def _walked(self, walk: Callable[..., Node], *arguments: object) -> Self:
        return self.like(self.store.call(walk, self.root, *arguments))

    @property
    def level(self) -> int:
        """The root is 2^level cells wide."""
        return self.root.level - self.scale

    @classmethod
    def empty(cls, store: Store) -> Tree:
        return cls(store, store.call(Kernel.empty, LEAF_LEVEL))

    @classmethod
    def placed(cls, store: Store, node: Node, x: int, y: int) -> Tree:
        """The node with its top-left cell at (x, y)."""
        if (x | y - 1) & (1 << node.level) - 1:
            left, top = corner_of(node.level)
            return cls(store, node).shifted(x - left, y - top)
        # It lies on the tree's own grid, so nothing need be cut up.
        level = max(node.level, x.bit_length(), (y - 1).bit_length()) + 1
        left, top = corner_of(level)
        return cls(store, store.call(Kernel.embedded, node, level, x - left, y - top))

    @classmethod
    def filled(cls, store: Store, box: Box) -> Tree:
        level = max(furthest_coordinate(box).bit_length() + 2, LEAF_LEVEL + 1)
        return cls(store, store.call(Kernel.full, level)).cropped(box)

    @classmethod
    def union(cls, store: Store, trees: Iterable[Tree]) -> Tree:
        return functools.reduce(cls.__or__, trees, cls.empty(store))

    @property
    def reach(self) -> int:
        """Every live cell is nearer than this to both axes."""
        return 1 << self.root.level

    def check_limit(self) -> None:
        box = self.bounding_box() if self.root.level > LIMIT_LOG2 else None
        if box and furthest_coordinate(box) > LIMIT:
            raise beyond_limit("a coordinate")

    def population(self) -> int:
        if self._population is None:
            self._population = population_of(self.store, self.root) >> _BITS_LOG2[self.scale]
        return self._population

    def has_at_most(self, cells: int) -> bool:
        """Quicker than counting a vast population."""
        count = self.store.call(Kernel.population, self.root)
        return count < UNCOUNTABLE and count >> _BITS_LOG2[self.scale] <= cells

    def distinct_nodes(self) -> int:
        return self.store.call(Kernel.distinct, self.root)

    def bounding_box(self) -> Box | None:
        if not self.root:
            return None
        edges = self.store.call(Kernel.edges, self.root)
        left, top, right, bottom = (edge >> self.scale for edge in edges)
        x, y = corner_of(self.level)
        return Box(x + left, y + top, right - left + 1, bottom - top + 1)

    def diameter(self) -> int:
        """The longer side of the bounding box."""
        return max((self.bounding_box() or NOWHERE)[2:])

    def level_with_room(self, generations: int) -> int:
        """The level of a square whose central half will hold the cells for so many generations.

        Cells that start in its central quarter, and spread at the speed of light for an eighth of
        its width, just stay inside that half.
        """
        return max(self.root.level + 2, (generations - 1).bit_length() + 3)

    def advanced(self, rule: Rule, generations: int, budget: Budget) -> Tree:
        """The tree so many generations later.

        If the budget stops it, the memo keeps what the recursion has done.
        """
        tree, done = self.leap(rule, generations, budget, lands_when_spent=False)
        while generations := generations - done:
            budget.check()
            tree, done = tree.leap(rule, generations, budget, lands_when_spent=False)
        return tree

    def leap(
        self, rule: Rule, generations: int, budget: Budget, *, lands_when_spent: bool = True
    ) -> tuple[Tree, int]:
        """A later tree, and how much later. On tiles a leap may end short: when they no longer pay,
        or when the budget's allowance is spent."""
        if generations == 0 or not self.root:
            return self, generations
        if rule.meaning.grid:
            from .grids import leap_on_grid

            return leap_on_grid(self, rule, generations, budget, lands_when_spent)
        return self.leap_on_plane(rule, generations, budget, lands_when_spent)

    def leap_on_plane(
        self, rule: Rule, generations: int, budget: Budget, lands_when_spent: bool
    ) -> tuple[Tree, int]:
        """The same, whatever grid the rule may have."""
        if rule.is_plain or not rule.strobes:
            return self._leap(compiled(rule), generations, budget, lands_when_spent)
        tree, done = self, 0
        while left := generations - done:
            if tree.is_odd or left == 1:
                tree, _ = Tree._leap(tree, compiled(rule, tree.is_odd), 1, budget, False)
                tree.is_odd, done = not tree.is_odd, done + 1
            else:
                tree, even = Tree._leap(tree, compiled(rule), left & -2, budget, lands_when_spent)
                if (done := done + even) < generations - 1:
                    break
        return tree, done

    def _leap(
        self, rule: _core.Rule, generations: int, budget: Budget, lands_when_spent: bool
    ) -> tuple[Tree, int]:
        # Light crosses one of the kernel's bits in each of its generations.
        store, steps = self.store, generations << self.scale
        level = self.level_with_room(steps)
        leap = store.call(Kernel.leap, self.root, level, rule, steps - 1, store.method)
        centre, short_at = _landing(store, leap, budget, lands_when_spent)
        return self.like(centre), (short_at or steps) >> self.scale

    def shifted(self, dx: int, dy: int) -> Tree:
        if not (dx or dy) or not self.root:
            return self
        store, dx, dy = self.store, dx << self.scale, dy << self.scale
        level = max(self.root.level, max(abs(dx), abs(dy)).bit_length() + 1) + 1
        four = [store.call(Kernel.empty, level)] * 4
        four[2 * (dy > 0) + (dx > 0)] = store.call(Kernel.padded, self.root, level)
        mask = (1 << level) - 1
        return self.like(store.call(Kernel.window, four, -dx & mask, -dy & mask))

    def transformed(self, orientation: Orientation) -> Tree:
        """Turned or mirrored about the cell (0, 0)."""
        a, b, c, d = orientation
        transpose, mirror_x, mirror_y = a == 0, a + b < 0, c + d < 0
        # The kernel works about the root's centre, from which the cell (0, 0) is at (0, -1).
        x, y = (-1, 0) if transpose else (0, -1)
        x, y = -1 - x if mirror_x else x, -1 - y if mirror_y else y
        return self._mirrored(transpose, mirror_x, mirror_y).shifted(-x, -1 - y)

    def _mirrored(self, transpose: bool, x: bool, y: bool) -> Tree:
        return self._walked(Kernel.transformed, transpose, x, y, self.scale > 0)

    def convolved(self, other: Tree) -> Tree:
        """The union of a copy of this, shifted by each cell of the other."""
        # In the corner of a square, a small tree is one leaf and not four.
        small, large = sorted([self, other.moved_to(self.store)], key=lambda tree: tree.root.level)
        x, y, _, _ = small.bounding_box() or NOWHERE
        in_corner = self.store.call(Kernel.children, small.shifted(-x, 1 - y).root)[3]
        left, top = corner_of(large.root.level)
        node = self.store.call(Kernel.convolved, large.root, in_corner)
        return Tree.placed(self.store, node, left + x, top + y)

    def cropped(self, box: Box) -> Tree:
        if not (edges := self._edges_of(box)):
            return self.like(self.store.call(Kernel.empty, LEAF_LEVEL))
        return self._walked(Kernel.cropped, edges)

    def population_within(self, box: Box) -> int:
        """It makes no macrocells, unless the count is beyond 64 bits."""
        if not (edges := self._edges_of(box)):
            return 0
        count = self.store.call(Kernel.population_within, self.root, edges)
        is_vast = count == UNCOUNTABLE
        return self.cropped(box).population() if is_vast else count >> _BITS_LOG2[self.scale]

    def _edges_of(self, box: Box) -> list[int] | None:
        """Left, top, right and bottom of the part of a box within the root, from its corner."""
        level = self.level
        if not (part := within_square(box, *corner_of(level), 1 << level)):
            return None
        left, top, width, height = (number << self.scale for number in part)
        return [left, top, left + width - 1, top + height - 1]

    def write_node_lines(self, emit: Callable[[bytes], object], as_states: bool = False) -> None:
        """The body of a macrocell file. It is the same for the same cells, in any store."""
        self.store.call(Kernel.write_macrocell, self.root, as_states, emit)

    def node_lines(self) -> bytes:
        lines = io.BytesIO()
        self.write_node_lines(lines.write)
        return lines.getvalue()

    def fingerprint(self, prefix: bytes = b"") -> str:
        """A 128-bit XXH3 of the node lines, which need not all be in memory for it."""
        import xxhash

        digest = xxhash.xxh3_128(prefix)
        self.write_node_lines(digest.update)
        return digest.hexdigest()

    def digest(self) -> str:
        """The fingerprint of the shape, wherever it stands."""
        x, y, _, _ = self.bounding_box() or NOWHERE
        return self.shifted(-x, 1 - y).fingerprint()

    def octodigest(self) -> str:
        """The least digest of the eight orientations."""
        ways = itertools.product((False, True), repeat=3)
        return min(self._mirrored(*way).digest() for way in ways)

    def moved_to(self, store: Store) -> Tree:
        if store is self.store:
            return self
        root, _ = store.call(Kernel.read_macrocell, self.node_lines(), 0, "", HIGHEST_LEVEL)
        return type(self)(store, root, self.is_odd)

    def _combined(self, other: Tree, operation: SetOperation) -> Tree:
        return self._walked(
            Kernel.combined, other.moved_to(self.store).root, operation, self.scale > 0
        )

    def __or__(self, other: Tree) -> Tree:
        return self._combined(other, SetOperation.UNION)

    def __and__(self, other: Tree) -> Tree:
        return self._combined(other, SetOperation.INTERSECTION)

    def __sub__(self, other: Tree) -> Tree:
        return self._combined(other, SetOperation.DIFFERENCE)

    def __xor__(self, other: Tree) -> Tree:
        return self._combined(other, SetOperation.SYMMETRIC_DIFFERENCE)

    def __bool__(self) -> bool:
        return bool(self.root)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Tree):
            return NotImplemented
        if self.is_odd != other.is_odd and self.root:
            return False
        if other.store is self.store:
            return self.root == other.root
        return self.root.level == other.root.level and self.node_lines() == other.node_lines()

    def __hash__(self) -> int:
        # Equal trees of different stores must hash alike, so the root's own hash will not do.
        if self._hash is None:
            self._hash = hash(self.fingerprint())
        return self._hash

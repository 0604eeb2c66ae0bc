"""A set of cells as a tree in a store: the kernel's nodes, placed with unbounded integers.

The kernel knows only squares, and not where they stand. Here every root has one place, which
depends only on its level: it is centred on the corner that the cells (-1, 0) and (0, 1) share. That
is the frame of Golly's macrocell files.

                   x = -1 | x = 0
                       nw | ne       y = 0
                      ----+----
                       sw | se       y = 1

The kernel's squares are made of *bits*. In a rule of two states a cell is one bit, and in a rule of
more states it is a block of bits. A node is false if none of its bits is set.
"""

from __future__ import annotations

import functools
import io
import itertools
from collections.abc import Callable, Iterable
from typing import ClassVar, Self

from .._core import LEAF_LEVEL, UNCOUNTABLE, Kernel, Node, SetOperation
from ..boxes import NOWHERE, Box, furthest_coordinate, within_square
from ..rule.orientations import Orientation
from ..support.budget import CALL_WORK, meter
from ..support.quantities import LIMIT, LIMIT_LOG2, beyond_limit
from .store import Store

HIGHEST_LEVEL = LIMIT_LOG2 + 8
"""The level of a root that holds every legal coordinate, with a few levels to spare for files."""

# The order of a node's children.
_NW, _NE, _SW, _SE = range(4)


def corner_of(level: int) -> tuple[int, int]:
    """The top-left cell of a root of this level."""
    half = 1 << (level - 1)
    return -half, 1 - half


def population_of(store: Store, node: Node) -> int:
    """The number of bits that are set in a node, however many that is."""
    total = store.call(Kernel.population, node)
    if total == UNCOUNTABLE:
        return store.call(_vast_population, node)
    return total


def _vast_population(kernel: Kernel, node: Node) -> int:
    """Counts a node whose population is beyond the kernel's 64 bits.

    It goes down a level at a time, with the nodes that are still too full for the kernel to count,
    and the number of times that each of them occurs.
    """
    total = 0
    copies = {node: 1}
    while copies:
        meter.work += CALL_WORK * len(copies)
        copies_below: dict[Node, int] = {}
        for parent, count in copies.items():
            for child in kernel.children(parent):
                if not child:
                    continue
                if child in copies_below:
                    copies_below[child] += count
                    continue
                population = kernel.population(child)
                if population == UNCOUNTABLE:
                    copies_below[child] = count
                else:
                    total += count * population
        copies = copies_below
    return total


class Tree:
    """A set of cells at known coordinates.

    It is made from any node that is *centred*, which means that it stands as the diagram above
    shows. The root is the smallest such node that holds the cells, so equal cells mean an equal
    root.

    Trees compare and combine like sets, even those of different stores. Cells of many states are
    the same only if their states are. Where both trees of a union have a cell in one place, the
    second tree's state is kept.
    """

    __slots__ = ("_bits", "_hash", "_population", "is_odd", "root", "store")

    scale: ClassVar[int] = 0
    """A cell is 2^scale of the kernel's bits wide. In a rule of two states, it is a single bit."""

    bits_per_cell: ClassVar[int] = 1
    """How many of a cell's bits are set, unless it is in state 0."""

    def __init__(self, store: Store, centred: Node, *, is_odd: bool = False) -> None:
        self.store = store
        self.root = store.call(Kernel.trimmed, centred)
        self.is_odd = is_odd
        """Whether it is an odd generation of a rule that strobes, and so holds the dead cells."""
        self._hash: int | None = None
        self._bits: int | None = None
        self._population: int | None = None

    @classmethod
    def empty(cls, store: Store) -> Tree:
        return cls(store, store.call(Kernel.empty, LEAF_LEVEL))

    @classmethod
    def placed(cls, store: Store, node: Node, x: int, y: int) -> Tree:
        """The cells of a node, with its top-left cell at (x, y)."""
        side = 1 << node.level
        # The squares of a tree are aligned to its centre, where the cell (0, 1) begins a square.
        is_aligned = x % side == 0 and (y - 1) % side == 0
        if not is_aligned:
            left, top = corner_of(node.level)
            return cls(store, node).shifted(x - left, y - top)
        # The node can be a square of the new tree as it is, so nothing need be cut up. A root
        # reaches 2^(level-1) cells from its centre, and must reach as far as the node.
        level = max(node.level, x.bit_length(), (y - 1).bit_length()) + 1
        left, top = corner_of(level)
        return cls(store, store.call(Kernel.embedded, node, level, x - left, y - top))

    @classmethod
    def filled(cls, store: Store, box: Box) -> Tree:
        """Every cell of a rectangle."""
        # A root of this level covers the rectangle, with room to spare.
        level = max(furthest_coordinate(box).bit_length() + 2, LEAF_LEVEL + 1)
        return cls(store, store.call(Kernel.full, level)).cropped(box)

    @classmethod
    def union(cls, store: Store, trees: Iterable[Tree]) -> Tree:
        return functools.reduce(cls.__or__, trees, cls.empty(store))

    def with_root(self, centred: Node) -> Self:
        """A tree of another root, which has this tree's class, store and `is_odd`."""
        return type(self)(self.store, centred, is_odd=self.is_odd)

    def _walked(self, walk: Callable[..., Node], *arguments: object) -> Self:
        """What one of the kernel's walks makes of the root."""
        return self.with_root(self.store.call(walk, self.root, *arguments))

    @property
    def has_states(self) -> bool:
        """Whether its cells are of a rule with more than two states."""
        return self.scale > 0

    @property
    def level(self) -> int:
        """The root is 2^level cells wide."""
        return self.root.level - self.scale

    @property
    def reach(self) -> int:
        """A distance from the axes that is beyond every one of the cells."""
        return 1 << self.root.level

    def check_limit(self) -> None:
        """Raises if any cell is further from the origin than a coordinate may be."""
        if self.root.level <= LIMIT_LOG2:
            return
        box = self.bounding_box()
        if box and furthest_coordinate(box) > LIMIT:
            raise beyond_limit("a coordinate")

    def population(self) -> int:
        if self._population is None:
            bits = self._bits_if_countable()
            if bits == UNCOUNTABLE:
                bits = self.store.call(_vast_population, self.root)
            self._population = bits // self.bits_per_cell
        return self._population

    def has_at_most(self, cells: int) -> bool:
        """Whether there are at most this many cells. A vast population need not be counted."""
        bits = self._bits_if_countable()
        return bits < UNCOUNTABLE and bits // self.bits_per_cell <= cells

    def _bits_if_countable(self) -> int:
        """The number of bits that are set, or UNCOUNTABLE if that is beyond the kernel."""
        if self._bits is None:
            self._bits = self.store.call(Kernel.population, self.root)
        return self._bits

    def population_within(self, box: Box) -> int:
        """Counts the cells in a rectangle. It makes no macrocells, unless the count is vast."""
        edges = self._edges_of(box)
        if edges is None:
            return 0
        bits = self.store.call(Kernel.population_within, self.root, edges)
        if bits == UNCOUNTABLE:
            return self.cropped(box).population()
        return bits // self.bits_per_cell

    def distinct_nodes(self) -> int:
        return self.store.call(Kernel.distinct, self.root)

    def bounding_box(self) -> Box | None:
        if not self.root:
            return None
        # These are the outermost columns and rows of set bits, counted from the root's corner.
        edges = self.store.call(Kernel.edges, self.root)
        left, top, right, bottom = (edge >> self.scale for edge in edges)
        x, y = corner_of(self.level)
        return Box(x + left, y + top, right - left + 1, bottom - top + 1)

    def diameter(self) -> int:
        """The longer side of the bounding box."""
        box = self.bounding_box() or NOWHERE
        return max(box.width, box.height)

    def shifted(self, dx: int, dy: int) -> Tree:
        """The cells, moved right by dx and down by dy.

        The kernel can cut a square out of a block of four of the same size. So the tree is padded
        to be wide enough for its new place, put among three empty squares, and cut out off centre.
        """
        if (dx == 0 and dy == 0) or not self.root:
            return self
        dx <<= self.scale
        dy <<= self.scale
        distance = max(abs(dx), abs(dy))
        level = max(self.root.level, distance.bit_length() + 1) + 1

        # To move the cells right, the cut must start to their left, and likewise downwards.
        if dy > 0:
            place = _SE if dx > 0 else _SW
        else:
            place = _NE if dx > 0 else _NW
        four = [self.store.call(Kernel.empty, level)] * 4
        four[place] = self.store.call(Kernel.padded, self.root, level)
        # The cut's corner is measured from that of the four squares. The mask takes a remainder
        # modulo their side, which gives side - dx if dx is positive, and otherwise -dx.
        side_mask = (1 << level) - 1
        cut = self.store.call(Kernel.cutout, four, (-dx) & side_mask, (-dy) & side_mask)
        return self.with_root(cut)

    def at_origin(self) -> Tree:
        """The same shape, with its top left at (0, 1), where a root's south-east quarter begins."""
        box = self.bounding_box() or NOWHERE
        return self.shifted(-box.x, 1 - box.y)

    def transformed(self, orientation: Orientation) -> Tree:
        """The cells, turned or mirrored about the cell (0, 0)."""
        # The orientation takes (x, y) to (ax + by, cx + dy). In each of those two sums, one
        # coefficient is 0 and the other is 1 or -1.
        a, b, c, d = orientation
        transposes = a == 0
        mirrors_x = a + b < 0
        mirrors_y = c + d < 0
        turned = self._about_centre(transposes, mirrors_x, mirrors_y)

        # Measured from the root's centre, the cell (0, 0) is at (0, -1). Follow where that has
        # gone, and move it back. A mirror about the centre takes the cell n to -1 - n.
        x, y = (-1, 0) if transposes else (0, -1)
        if mirrors_x:
            x = -1 - x
        if mirrors_y:
            y = -1 - y
        return turned.shifted(-x, -1 - y)

    def _about_centre(self, transposes: bool, mirrors_x: bool, mirrors_y: bool) -> Tree:
        """The cells with x and y exchanged, and then mirrored, all about the root's centre."""
        return self._walked(Kernel.transformed, transposes, mirrors_x, mirrors_y, self.has_states)

    def convolved(self, other: Tree) -> Tree:
        """The union of a copy of these cells, shifted by each cell of the other tree."""
        small, large = sorted([self, other.moved_to(self.store)], key=lambda tree: tree.root.level)
        # A tree that lies across the centre has four leaves, however small it is. So the smaller
        # tree is moved into one quarter, where it may fit in a single leaf.
        box = small.bounding_box() or NOWHERE
        in_quarter = self.store.call(Kernel.children, small.shifted(-box.x, 1 - box.y).root)[_SE]
        node = self.store.call(Kernel.convolved, large.root, in_quarter)
        # The kernel measured the cells of each square from its own corner. So the result's corner
        # is the sum of the larger root's corner and that of the smaller tree's box.
        left, top = corner_of(large.root.level)
        return Tree.placed(self.store, node, left + box.x, top + box.y)

    def cropped(self, box: Box) -> Tree:
        """The cells in a rectangle."""
        edges = self._edges_of(box)
        if edges is None:
            return self.with_root(self.store.call(Kernel.empty, LEAF_LEVEL))
        return self._walked(Kernel.cropped, edges)

    def _edges_of(self, box: Box) -> list[int] | None:
        """The edges of the part of a rectangle that is within the root, or None if no part is.

        They are its left, top, right and bottom bits, counted from the root's corner.
        """
        level = self.level
        part = within_square(box, *corner_of(level), 1 << level)
        if part is None:
            return None
        left, top, width, height = (number << self.scale for number in part)
        return [left, top, left + width - 1, top + height - 1]

    def write_node_lines(self, emit: Callable[[bytes], object], as_states: bool = False) -> None:
        """Writes the *node lines*, which are the body of a macrocell file, with a line for a node.

        The same cells give the same lines in any store. If `as_states`, the lines give the states
        of cells rather than the kernel's bits.
        """
        self.store.call(Kernel.write_macrocell, self.root, as_states, emit)

    def node_lines(self) -> bytes:
        lines = io.BytesIO()
        self.write_node_lines(lines.write)
        return lines.getvalue()

    def fingerprint(self, prefix: bytes = b"") -> str:
        """A 128-bit XXH3 of the prefix and the node lines, which need not all be in memory."""
        import xxhash

        digest = xxhash.xxh3_128(prefix)
        self.write_node_lines(digest.update)
        return digest.hexdigest()

    def digest(self) -> str:
        """The fingerprint of the shape, wherever it stands."""
        return self.at_origin().fingerprint()

    def octodigest(self) -> str:
        """The least of the digests of the eight orientations."""
        orientations = itertools.product((False, True), repeat=3)
        return min(self._about_centre(*orientation).digest() for orientation in orientations)

    def moved_to(self, store: Store) -> Tree:
        """The same cells in another store. They are written as node lines, and read back there."""
        if store is self.store:
            return self
        start = 0
        no_states = ""  # The lines hold the kernel's own bits, even for cells of many states.
        text = self.node_lines()
        root, _ = store.call(Kernel.read_macrocell, text, start, no_states, HIGHEST_LEVEL)
        return type(self)(store, root, is_odd=self.is_odd)

    def _combined(self, other: Tree, operation: SetOperation) -> Tree:
        other = other.moved_to(self.store)
        return self._walked(Kernel.combined, other.root, operation, self.has_states)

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
        if self.root and self.is_odd != other.is_odd:
            return False
        if other.store is self.store:
            return self.root == other.root
        return self.root.level == other.root.level and self.node_lines() == other.node_lines()

    def __hash__(self) -> int:
        # Equal trees of different stores must hash alike, so the root's own hash will not do.
        if self._hash is None:
            self._hash = hash(self.fingerprint())
        return self._hash

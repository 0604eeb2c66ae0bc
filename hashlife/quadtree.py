"""A set of cells as a tree in an engine: the kernel's nodes, placed with unbounded integers."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Callable
from typing import Any

from ._core import LEAF_LEVEL, Node, SetOperation
from .boxes import Box
from .engine import Engine
from .quantities import LIMIT, LIMIT_LOG2, beyond_limit
from .rule import Rule

# The level of a root that holds every legal coordinate, with a little to spare for a file's.
HIGHEST_LEVEL = LIMIT_LOG2 + 8

# How long the kernel works before signals, progress and other threads have their turn.
_SLICE_SECONDS = 0.05

# Whether each exchanges the axes, then mirrors x, then mirrors y.
TRANSFORMS = {
    "identity": (False, False, False),
    "rot90": (True, False, True),
    "rot180": (False, True, True),
    "rot270": (True, True, False),
    "flip_x": (False, True, False),
    "flip_y": (False, False, True),
    "swap_xy": (True, False, False),
    "swap_xy_flip": (True, True, True),
}


def _bits(number: int) -> bytes:
    return number.to_bytes((number.bit_length() + 7) // 8, "little")


def corner_of(level: int) -> tuple[int, int]:
    """The top-left cell of a root. As in Golly, the south-east quarter starts at (0, 1)."""
    half = 1 << (level - 1)
    return -half, 1 - half


def population_of(engine: Engine, node: Node) -> int:
    """Counts in the kernel where 64 bits suffice, and sums here, a level at a time, above that."""
    with engine._lock:
        kernel = engine._kernel
        if (total := kernel.population(node)) is not None:
            return total
        total, copies = 0, Counter([node])
        while copies:
            below: Counter[Node] = Counter()
            for parent, count in copies.items():
                for child in filter(None, kernel.children(parent)):
                    if (population := kernel.population(child)) is None:
                        below[child] += count
                    else:
                        total += count * population
            copies = below
        return total


class Tree:
    """Cells in place. The root is the smallest centred one, so equal cells mean an equal root."""

    __slots__ = ("engine", "root")

    def __init__(self, engine: Engine, centred: Node) -> None:
        self.engine = engine
        with engine._lock:
            self.root = engine._kernel.trimmed(centred)

    @classmethod
    def empty(cls, engine: Engine) -> Tree:
        with engine._lock:
            return cls(engine, engine._kernel.empty(LEAF_LEVEL))

    @classmethod
    def placed(cls, engine: Engine, node: Node, x: int, y: int) -> Tree:
        """The node with its top-left cell at (x, y)."""
        left, top = corner_of(node.level)
        return cls(engine, node).shifted(x - left, y - top)

    def check_limit(self) -> None:
        if self.root.level > LIMIT_LOG2 and (box := self.bounding_box()):
            x, y, width, height = box
            if min(x, y) < -LIMIT or max(x + width, y + height) - 1 > LIMIT:
                raise beyond_limit("a coordinate")

    def population(self) -> int:
        return population_of(self.engine, self.root)

    def has_at_most(self, cells: int) -> bool:
        """Quicker than counting a vast population."""
        with self.engine._lock:
            population = self.engine._kernel.population(self.root)
        return population is not None and population <= cells

    def distinct_nodes(self) -> int:
        with self.engine._lock:
            return self.engine._kernel.distinct(self.root)

    def bounding_box(self) -> Box | None:
        if not self.root:
            return None
        with self.engine._lock:
            edges = self.engine._kernel.edges(self.root)
        left, top, right, bottom = (int.from_bytes(edge, "little") for edge in edges)
        x, y = corner_of(self.root.level)
        return Box(x + left, y + top, right - left + 1, bottom - top + 1)

    def advanced(
        self, rule: Rule, generations: int, between_slices: Callable[[], None] | None = None
    ) -> Tree:
        """One leap. `between_slices` may abandon it by raising; the memo keeps what was done."""
        if generations == 0 or not self.root:
            return self
        # The result is the root's central half. Cells that start in the central quarter and
        # spread at the speed of light for an eighth of the root's width just stay inside it.
        level = max(self.root.level + 2, (generations - 1).bit_length() + 3)
        lock, kernel = self.engine._lock, self.engine._kernel
        with lock:
            leap = kernel.leap(self.root, level, rule._compiled, _bits(generations - 1))
        try:
            while True:
                with lock:
                    if (centre := kernel.resume(leap, _SLICE_SECONDS)) is not None:
                        return Tree(self.engine, centre)
                if between_slices:
                    between_slices()
                time.sleep(1e-5)  # A lock is not fair: let a thread that waits for it go first.
        finally:
            del leap  # It pins its unfinished work, and a traceback would keep it alive.

    def shifted(self, dx: int, dy: int) -> Tree:
        if not (dx or dy) or not self.root:
            return self
        level = max(self.root.level, max(abs(dx), abs(dy)).bit_length() + 1) + 1
        with self.engine._lock:
            kernel = self.engine._kernel
            four = [kernel.empty(level)] * 4
            four[2 * (dy > 0) + (dx > 0)] = kernel.padded(self.root, level)
            mask = (1 << level) - 1
            return Tree(self.engine, kernel.window(four, _bits(-dx & mask), _bits(-dy & mask)))

    def transformed(self, name: str) -> Tree:
        """Turned or mirrored about the cell (0, 0)."""
        transpose, mirror_x, mirror_y = TRANSFORMS[name]
        with self.engine._lock:
            node = self.engine._kernel.transformed(self.root, transpose, mirror_x, mirror_y)
        # The kernel works about the root's centre, from which the cell (0, 0) is at (0, -1).
        x, y = (-1, 0) if transpose else (0, -1)
        x, y = -1 - x if mirror_x else x, -1 - y if mirror_y else y
        return Tree(self.engine, node).shifted(-x, -1 - y)

    def cropped(self, box: Box) -> Tree:
        x, y = corner_of(self.root.level)
        last = (1 << self.root.level) - 1
        left, right = max(box.x - x, 0), min(box.x - x + box.width - 1, last)
        top, bottom = max(box.y - y, 0), min(box.y - y + box.height - 1, last)
        if left > right or top > bottom:
            return Tree.empty(self.engine)
        edges = [_bits(edge) for edge in (left, top, right, bottom)]
        with self.engine._lock:
            return Tree(self.engine, self.engine._kernel.cropped(self.root, edges))

    def combined(self, other: Tree, operation: SetOperation) -> Tree:
        root = other.moved_to(self.engine).root
        with self.engine._lock:
            return Tree(self.engine, self.engine._kernel.combined(self.root, root, operation))

    def node_lines(self) -> bytes:
        """The body of a macrocell file. It is the same for the same cells, in any engine."""
        with self.engine._lock:
            return self.engine._kernel.write_macrocell(self.root)

    def moved_to(self, engine: Engine) -> Tree:
        if engine is self.engine:
            return self
        lines = self.node_lines()
        with engine._lock:
            return Tree(engine, engine._kernel.read_macrocell(lines, 0, "", HIGHEST_LEVEL)[0])

    def same_cells(self, other: Tree) -> bool:
        if other.engine is self.engine:
            return self.root == other.root
        return self.root.level == other.root.level and self.node_lines() == other.node_lines()

    def paint(self, box: Box, pixel_level: int, grid: Any) -> None:
        """Adds to each pixel of an array the live share of its square of the box.

        The array is two-dimensional and contiguous, of float32 or (for single cells) uint8. Its
        pixels are 2^pixel_level cells wide, and start at the box's corner.
        """
        visible = self.cropped(box).shifted(-box.x, 1 - box.y)
        with self.engine._lock:
            kernel = self.engine._kernel
            kernel.paint(kernel.padded(visible.root, pixel_level + 1), pixel_level, grid)

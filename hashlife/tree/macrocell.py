"""The read-only view of a pattern's tree."""

from __future__ import annotations

from typing import Final

from .._core import LEAF_LEVEL, Kernel, Node
from ..support.wording import brief
from .quadtree import Tree, corner_of, population_of
from .store import Store

_Rows = tuple[int, ...]
"""A square as one number for each row, from the top. The lowest bit is the leftmost cell.

A square smaller than a leaf is kept in this way, as the kernel has no node for it.
"""

_Content = Node | _Rows


class Macrocell:
    """A square of a pattern, 2^level cells wide, whose top-left cell is (x, y).

    Macrocells of one engine are equal, and hash alike, if they hold the same cells, wherever
    they stand. A walk that remembers them therefore visits each distinct square only once.
    Get the root from `Pattern.tree`.
    """

    __slots__ = ("_content", "_store", "level", "x", "y")

    def __init__(self, store: Store, content: _Content, level: int, x: int, y: int) -> None:
        self._store = store
        self._content = content
        self.level: Final = level
        self.x: Final = x
        self.y: Final = y

    @property
    def population(self) -> int:
        """The number of live cells in the square."""
        if isinstance(self._content, Node):
            return population_of(self._store, self._content)
        return sum(row.bit_count() for row in self._content)

    @property
    def children(self) -> tuple[Macrocell, ...]:
        """The north-west, north-east, south-west and south-east quarters. One cell has none."""
        if self.level == 0:
            return ()
        half = 1 << (self.level - 1)
        corners = (0, 0), (half, 0), (0, half), (half, half)
        return tuple(
            Macrocell(self._store, content, self.level - 1, self.x + dx, self.y + dy)
            for content, (dx, dy) in zip(self._quarters(half), corners, strict=True)
        )

    def _quarters(self, half: int) -> tuple[_Content, ...]:
        """The content of each child, which is `half` cells wide. A leaf's children are rows."""
        content = self._content
        if not isinstance(content, Node):
            return _quarters_of_rows(content, half)
        if self.level > LEAF_LEVEL:
            return self._store.call(Kernel.children, content)
        return _quarters_of_rows(tuple(self._store.call(Kernel.rows, content)), half)

    def __bool__(self) -> bool:
        return bool(self._content) if isinstance(self._content, Node) else any(self._content)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Macrocell):
            return NotImplemented
        return self._store is other._store and self._content == other._content

    def __hash__(self) -> int:
        return hash(self._content)

    def __repr__(self) -> str:
        return f"<Macrocell: level {self.level} at ({brief(self.x)}, {brief(self.y)})>"


def _quarters_of_rows(rows: _Rows, half: int) -> tuple[_Rows, _Rows, _Rows, _Rows]:
    """The north-west, north-east, south-west and south-east quarters, each `half` cells wide."""
    west = tuple(row & ((1 << half) - 1) for row in rows)
    east = tuple(row >> half for row in rows)
    return west[:half], east[:half], west[half:], east[half:]


def root_of(tree: Tree) -> Macrocell:
    """The view of a whole two-state tree."""
    return Macrocell(tree.store, tree.root, tree.root.level, *corner_of(tree.root.level))

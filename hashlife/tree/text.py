"""The runs of RLE files and the node lines of macrocell files, which the kernel reads and writes.

A reader gives a two-state tree, so a file of many states is read once for each bit of its states.
The reader's `states` argument says which states count as live. It is a string that has "1" at index
n if state n does, and otherwise "0".

Where the text is damaged, the reader raises TextFault, and leaves the wording to the format.
"""

import functools
from collections.abc import Callable
from typing import NamedTuple

from .._core import LEAF_LEVEL, Flaw, Kernel
from .quadtree import HIGHEST_LEVEL, Tree
from .rows import narrowed
from .states import bits_for
from .store import Store, TextFault

__all__ = [
    "Flaw",
    "NodeLines",
    "RleBody",
    "TextFault",
    "bit_planes",
    "read_node_lines",
    "read_rle",
    "write_rle",
]

# The kernel builds the cells at their true position in a square around the origin, modulo its side.
# Its squares then line up with those of the final tree, so that few have to be cut up to put the
# result in place. Usually none do, as the result is that very square.
_SIDE = 1 << 32

# Each level of the square takes a little time, which matters for a text of up to this length.
_SHORT_TEXT_BYTES = 1024
_SIDE_FOR_SHORT_TEXT = 1 << 8


class RleBody(NamedTuple):
    """What was read from the runs of an RLE file."""

    tree: Tree
    has_end_mark: bool
    """Whether the runs end with `!`."""
    width: int
    """The width of all that was written, dead cells included."""
    height: int


class NodeLines(NamedTuple):
    """What was read from the nodes of a macrocell file."""

    tree: Tree
    unused: int
    """How many of the nodes are not part of the last one, which is the root."""
    is_one_leaf: bool


@functools.cache
def bit_planes(state_count: int) -> tuple[str, ...]:
    """For each bit of a state, the `states` argument that makes a reader take only that bit.

    For a rule of four states, they are "0101" and "0011".
    """
    return tuple(
        "".join("1" if state & (1 << bit) else "0" for state in range(state_count))
        for bit in bits_for(state_count)
    )


def read_rle(store: Store, text: bytes, start: int, states: str, x: int, y: int) -> RleBody:
    """Reads the runs from an offset on, and puts their first cell at (x, y).

    `states` has "1" at index n if state n is to be read as live, and otherwise "0".
    """
    side = _SIDE_FOR_SHORT_TEXT if len(text) <= _SHORT_TEXT_BYTES else _SIDE
    left = (x + side // 2) % side
    top = (y - 1 + side // 2) % side  # A tree's squares are aligned to x = 0, but to y = 1.
    node, has_end_mark, width, height = store.call(Kernel.read_rle, text, start, states, left, top)
    return RleBody(Tree.placed(store, node, x - left, y - top), has_end_mark, width, height)


def write_rle(tree: Tree, x: int, y: int, emit: Callable[[bytes], object]) -> bool:
    """Writes the runs, starting from (x, y). Gives False if the tree is too wide for the kernel."""
    # This is a node that fits the kernel's coordinates, with the place of its top-left cell.
    narrow = narrowed(tree)
    if narrow is None:
        return False
    tree.store.call(
        Kernel.write_rle, narrow.node, x - narrow.x, y - narrow.y, tree.has_states, emit
    )
    return True


def read_node_lines(store: Store, text: bytes, start: int, states: str) -> NodeLines:
    """Reads the nodes from an offset on. `states` is as for `read_rle`."""
    root, unused = store.call(Kernel.read_macrocell, text, start, states, HIGHEST_LEVEL)
    return NodeLines(Tree(store, root), unused, is_one_leaf=root.level == LEAF_LEVEL)

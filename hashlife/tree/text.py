"""The bulk of the two large formats, which the kernel reads and writes.

A reader raises TextFault, and leaves its wording to the format.
"""

from collections.abc import Callable
from typing import NamedTuple

from .._core import LEAF_LEVEL, Flaw, Kernel
from .quadtree import HIGHEST_LEVEL, Tree
from .rows import narrowed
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

# The kernel builds at the true position modulo this, so that placing the result re-tiles little.
_ALIGNMENT = 1 << 32


class RleBody(NamedTuple):
    tree: Tree
    has_end_mark: bool
    width: int
    """Of all that was written, dead cells included."""
    height: int


class NodeLines(NamedTuple):
    tree: Tree
    unused: int
    """How many nodes are not part of the last one."""
    is_one_leaf: bool


def bit_planes(states: int) -> list[str]:
    """Each bit of the states is read as a plain pattern. These are a reader's `states` for each."""
    bits = range((states - 1).bit_length())
    return ["".join(str(state >> bit & 1) for state in range(states)) for bit in bits]


def read_rle(
    store: Store, text: bytes, start: int, states: str, also_live: str, x: int, y: int
) -> RleBody:
    """The runs from an offset on, with their first cell at (x, y).

    `states[n]` is 1 if cell state n is to be read as live. So are the letters of `also_live`.
    """
    left, top = x % _ALIGNMENT, (y - 1) % _ALIGNMENT
    node, ended, width, height = store.call(
        Kernel.read_rle, text, start, states, also_live, left, top
    )
    return RleBody(Tree.placed(store, node, x - left, y - top), ended, width, height)


def write_rle(tree: Tree, x: int, y: int, emit: Callable[[bytes], object]) -> bool:
    """Writes the runs from (x, y). If the tree is too wide for the kernel, it gives False."""
    if narrow := narrowed(tree):
        node, left, top = narrow
        tree.store.call(Kernel.write_rle, node, x - left, y - top, tree.scale > 0, emit)
    return narrow is not None


def read_node_lines(store: Store, text: bytes, start: int, states: str) -> NodeLines:
    """`states[n]` is 1 if cell state n is to be read as live."""
    root, unused = store.call(Kernel.read_macrocell, text, start, states, HIGHEST_LEVEL)
    return NodeLines(Tree(store, root), unused, root.level == LEAF_LEVEL)

"""Groups of cells that stand together now, whatever they go on to do."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...boxes import furthest_coordinate
from ...errors import LimitError
from ...pattern import Pattern, box_of, check_pattern, pattern_of, tree_of
from ...support.budget import Budget
from ...support.wording import brief
from ...tree import rows
from ...tree.arrays import from_cells
from ...tree.ash import BYTES_PER_DIVIDED_CELL
from ...tree.clusters import Halo, Labels, cluster_labels, grouped
from ...tree.loan import Loan
from ...tree.quadtree import Tree

_MOST_CELLS = 2_000_000
_WIDEST_HALO = 64

# The cells of a tree that reaches less far than this can go to the kernel directly, as runs.
_NARROW = 1 << 30

# A halo gives the offsets at which cells are linked, as rows of (y, first x, last x). This one
# links cells that touch. It has the three above a cell and the one to its left. A link goes both
# ways, so the other four are not needed.
_TOUCHING = [(-1, -1, 1), (0, -1, -1)]


def components_of(pattern: Pattern, halo: Pattern | str | None) -> list[Pattern]:
    """Does the work of `Pattern.components`."""
    offsets = _TOUCHING if halo is None else _offsets(halo, pattern)
    tree = tree_of(pattern)
    if not tree.has_at_most(_MOST_CELLS):
        raise LimitError(
            f"the pattern has {brief(pattern.population)} cells, and components are listed only "
            f"for up to {_MOST_CELLS:,}; crop it first"
        )
    if not tree:
        return []
    # Beyond 64 bits, the array of cells holds Python's integers, which grow with the tree's level.
    size_bytes = (BYTES_PER_DIVIDED_CELL + tree.root.level // 3) * tree.population()
    with Loan(tree.store, "listing the components", size_bytes):
        cells = pattern.cells(max_size=size_bytes)
        labels = cluster_labels(tree.store, cells, Budget(), offsets)
        return [
            pattern_of(pattern.engine, component, pattern.rule, pattern.generation)
            for component in _divided(tree, cells, labels)
        ]


def _divided(tree: Tree, cells: NDArray[Any], labels: Labels) -> list[Tree]:
    """Returns a tree for each label, given the cells of the whole tree."""
    if tree.reach >= _NARROW:
        return [from_cells(tree.store, group) for group in grouped(cells, labels)]
    # For many small components, it is much quicker to make all their runs at once. Each cell
    # is a run of length 1, measured from the top-left cell of a root that would hold them all.
    left, top = -_NARROW, 1 - _NARROW
    runs = np.column_stack([cells - np.array([left, top]), np.ones_like(labels)])
    return [
        rows.build_narrow(tree.store, group.ravel(), left, top) for group in grouped(runs, labels)
    ]


def _offsets(halo: Pattern | str, pattern: Pattern) -> Halo:
    """Returns the cells of a halo as offsets. One that is given as text is centred first."""
    if isinstance(halo, str):
        halo = pattern.engine.loads(halo)
        x, y, width, height = box_of(halo)
        halo = halo.shift(-x - width // 2, -y - height // 2)
    check_pattern(halo)
    if furthest_coordinate(box_of(halo)) > _WIDEST_HALO:
        raise LimitError(
            f"a halo reaches at most {_WIDEST_HALO} cells from (0, 0); centre it there, or make it "
            "smaller"
        )
    offsets: list[tuple[int, int, int]] = []
    rows.scan(tree_of(halo), lambda x, y, length: offsets.append((y, x, x + length - 1)))
    return offsets

"""Groups of cells that stand together now, whatever they go on to do.

A *halo* is a set of offsets. Two cells are *linked* if the step from one to the other is in the
halo, and a *component* is a group of cells that are joined by links. Their states play no part in
that, but each cell keeps its own.
"""

import numpy as np

from ...boxes import furthest_coordinate
from ...errors import LimitError
from ...pattern import Pattern, box_of, check_pattern, pattern_of, tree_of
from ...rule import Rule
from ...support.budget import Budget
from ...support.wording import brief
from ...tree import rows
from ...tree.ash import BYTES_PER_DIVIDED_CELL
from ...tree.clusters import Halo, Labels, cluster_labels, grouped
from ...tree.loan import Loan
from ...tree.points import Points, from_points, to_points
from ...tree.quadtree import Tree
from ...tree.states import occupied, occupied_count

_MOST_CELLS = 2_000_000
_WIDEST_HALO = 64

# If a tree's cells are all nearer to the axes than this, they can go to the kernel directly.
_NARROW = 1 << 30

# A `Halo` lists its offsets in rows, as (dy, first dx, last dx). This one links cells that touch.
# It has the three neighbours above a cell and the one to its left. A link goes both ways, so the
# other four are not needed.
_TOUCHING = [(-1, -1, 1), (0, -1, -1)]


def components_of(pattern: Pattern, halo: Pattern | str | None) -> list[Pattern]:
    """Does the work of `Pattern.components`."""
    offsets = _TOUCHING if halo is None else _offsets(halo, pattern)
    tree = tree_of(pattern)
    if not tree.has_at_most(_MOST_CELLS):
        raise LimitError(
            f"the pattern has {brief(occupied_count(tree))} cells, and components are listed only "
            f"for up to {_MOST_CELLS:,}; crop it first"
        )
    if not tree:
        return []
    # Beyond 64 bits, the array of cells holds Python's integers. A cell has two, and each has about
    # as many bits as the tree has levels.
    coordinate_bytes = tree.root.level // 3
    size_bytes = (BYTES_PER_DIVIDED_CELL + coordinate_bytes) * occupied_count(tree)
    with Loan(tree.store, "listing the components", size_bytes):
        cells = to_points(tree)
        labels = cluster_labels(tree.store, cells, Budget(), offsets)
        return [
            pattern_of(pattern.engine, component, pattern.rule, pattern.generation)
            for component in _divided(tree, pattern.rule, cells, labels)
        ]


def _divided(tree: Tree, rule: Rule, cells: Points, labels: Labels) -> list[Tree]:
    """Returns a tree for each component.

    `cells` has every cell of the tree, and `labels` has a number for each of those cells,
    which is the same for all the cells of one component.
    """
    if tree.has_states or tree.reach >= _NARROW:
        return [from_points(tree.store, group, rule) for group in grouped(cells, labels)]
    # For many small components, it is much quicker to make all their runs at once. Each cell
    # is a run (x, y, 1), measured from the top-left cell of a root that would hold them all.
    left, top = -_NARROW, 1 - _NARROW
    runs = cells - np.array([left, top, 0])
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
    rows.scan(occupied(tree_of(halo)), lambda x, y, length: offsets.append((y, x, x + length - 1)))
    return offsets

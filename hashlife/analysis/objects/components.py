"""Groups of cells that stand together now, whatever they go on to do."""

import numpy as np

from ...boxes import furthest_coordinate
from ...errors import LimitError
from ...pattern import Pattern, box_of, check_pattern, pattern_of, tree_of
from ...support.budget import Budget
from ...support.wording import brief
from ...tree import rows
from ...tree.arrays import from_cells
from ...tree.ash import BYTES_PER_DIVIDED_CELL
from ...tree.clusters import Halo, cluster_labels, grouped
from ...tree.loan import Loan

_MOST_CELLS = 2_000_000
_WIDEST_HALO = 64
_NARROW = 1 << 30

_TOUCHING = [(-1, -1, 1), (0, -1, -1)]


def components_of(pattern: Pattern, halo: Pattern | str | None) -> list[Pattern]:
    tree, offsets = tree_of(pattern), _TOUCHING if halo is None else _offsets(halo, pattern)
    if not tree.has_at_most(_MOST_CELLS):
        raise LimitError(
            f"the pattern has {brief(pattern.population)} cells, and components are listed only "
            f"for up to {_MOST_CELLS:,}; crop it first"
        )
    if not tree:
        return []
    store, rule, generation = tree.store, pattern.rule, pattern.generation
    size_bytes = (BYTES_PER_DIVIDED_CELL + tree.root.level // 3) * tree.population()
    with Loan(store, "listing the components", size_bytes):
        cells = pattern.cells(max_size=size_bytes)
        labels = cluster_labels(store, cells, Budget(), offsets)
        if tree.reach < _NARROW:
            runs = np.column_stack([cells + np.array([_NARROW, _NARROW - 1]), np.ones_like(labels)])
            parts = grouped(runs, labels)
            trees = (rows.build_narrow(store, own.ravel(), -_NARROW, 1 - _NARROW) for own in parts)
        else:
            trees = (from_cells(store, own) for own in grouped(cells, labels))
        return [pattern_of(pattern.engine, each, rule, generation) for each in trees]


def _offsets(halo: Pattern | str, pattern: Pattern) -> Halo:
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

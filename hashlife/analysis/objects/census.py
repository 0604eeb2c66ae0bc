"""The objects in a periodic body: a bi-block is two blocks, but a beacon is one beacon."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping

import numpy as np
from numpy.typing import NDArray

from ...pattern import Pattern, tree_of
from ...rule import Rule
from ...rule.neighbourhoods import CENTRE, neighbourhood_of
from ...support.budget import CALL_WORK, Budget
from ...tree.cycles import Cycle
from ...tree.loan import Loan
from .clusters import closed_up, cluster_labels, components, grouped
from .codes import census_code
from .cycles import Copies, least_cycle, phases_of

# A body with more cells than this, summed over its period, counts as one object.
_MOST_CELL_GENERATIONS = 500_000

UNDIVIDED = "it is too large to be taken apart, and may be several objects"

# Each cell is a member of nine neighbourhoods, in about ten arrays.
_BYTES_PER_CELL = 800
_CELLS_AT_ONCE = 50_000


def objects_in(bodies: Iterable[Copies], budget: Budget) -> tuple[list[Copies], bool]:
    """The objects, and whether every body was small enough to be taken apart."""
    objects, is_complete = [], True
    for body, cycle, number in bodies:
        labels = part_labels(body, cycle, budget)
        is_complete &= labels is not None
        if labels is None or not labels.any():
            objects.append(Copies(body, cycle, number))
            continue
        parts = Counter(
            Pattern.from_cells(cells - cells[0], body.rule, engine=body.engine)
            for cells in grouped(body.cells(), labels)
        )
        for part, each in parts.items():
            objects.append(Copies(part, least_cycle(part, cycle, budget), number * each))
    return objects, is_complete


def census(objects: Iterable[Copies], budget: Budget) -> dict[str, int]:
    """Counts by apgcode, commonest first."""
    counts: Counter[str] = Counter()
    for pattern, cycle, number in objects:
        counts[census_code(pattern, cycle, budget)] += number
    return commonest_first(counts)


def oversized_note(*counts: Mapping[str, int] | None) -> str | None:
    """Explains the labels in these counts that are no apgcodes, if there are any."""
    labels = sorted({code for each in counts for code in each or () if code.startswith("ov_")})
    if not labels:
        return None
    more = ", and its like," if labels[1:] else ""
    return (
        f"{labels[0]}{more} stands for what is too large for an apgcode, and may be several objects"
    )


def commonest_first(counts: Mapping[str, int]) -> dict[str, int]:
    return dict(sorted(counts.items(), key=lambda item: (-item[1], len(item[0]), item[0])))


def part_labels(body: Pattern, cycle: Cycle, budget: Budget) -> NDArray[np.intp] | None:
    """Splits a body into parts that each run alone just as they do together, unless it is too
    large. Each cell, in reading order, gets the index of the first cell of its part."""
    phases, cell_generations = [], 0
    for phase in phases_of(body, cycle, budget):
        if (cell_generations := cell_generations + phase.population) > _MOST_CELL_GENERATIONS:
            return None
        phases.append(phase.cells())
    with Loan(tree_of(body).store, "counting the objects", _BYTES_PER_CELL * cell_generations):
        budget.spend(4 * cell_generations)
        return _labels(phases, cycle, body.rule, budget)[: body.population]


def acting_together(whole: Pattern, cells: NDArray[np.int64], budget: Budget) -> NDArray[np.intp]:
    """The same labels for any cells, if the parts need run alike only for the next generation."""
    clusters, labels = cluster_labels(cells, cells), np.empty(len(cells), dtype=np.intp)
    # No part reaches beyond its cluster, so a batch of whole clusters can be done by itself.
    batches = np.cumsum(np.bincount(clusters))[clusters] // _CELLS_AT_ONCE
    for batch in grouped(np.arange(len(cells)), batches):
        with Loan(tree_of(whole).store, "listing the objects", _BYTES_PER_CELL * len(batch)):
            labels[batch] = batch[_labels([closed_up(cells[batch])], None, whole.rule, budget)]
    return labels


def _labels(
    phases: list[NDArray[np.int64]], cycle: Cycle | None, rule: Rule, budget: Budget
) -> NDArray[np.intp]:
    """The part to which each cell of each phase belongs.

    Cells belong together if they touch, if one descends from the other, or if one holds back a
    birth that the other would cause. With no cycle there is one phase, which has no descendants.
    """
    # A place in space and time is one number, which rises from each phase's reading order.
    cells = np.concatenate(phases)
    x, y = (cells - cells.min(axis=0) + 1).T
    row = int(x.max()) + 2
    sheet = row * (int(y.max()) + 2)
    ages = np.arange(len(phases), dtype=np.int64)  # On Windows, NumPy 1 would choose 32 bits.
    live = np.repeat(ages, list(map(len, phases))) * sheet + y * row + x

    # A site is the middle of a neighbourhood. Each live cell is a member of several.
    table, offsets = np.frombuffer(rule.table, dtype=bool), neighbourhood_of(rule.table)
    places = np.concatenate([live - dy * row - dx for dx, dy in offsets])
    members = np.tile(np.arange(len(live)), len(offsets))
    bits = np.repeat(list(offsets.values()), len(live))
    places, leaders, sites = np.unique(places, return_index=True, return_inverse=True)
    budget.check()
    leaders, states = members[leaders], _sums(sites, bits)

    births, links = table[states], np.empty((2, 0), dtype=np.intp)
    if cycle:
        children = places[births] + sheet
        lap = cycle.period * sheet
        children[children >= lap] -= lap + cycle.dy * row + cycle.dx
        links = np.stack([leaders[births], np.searchsorted(live, children)])
    joined = births | (states & CENTRE > 0)
    while True:
        budget.spend(64 * CALL_WORK + len(members))
        joining = joined[sites]
        links = np.concatenate([links, [members[joining], leaders[sites[joining]]]], axis=1)
        labels = components(len(live), links)
        sites, members, bits = sites[~joining], members[~joining], bits[~joining]

        # A share is what one part alone would put into one site.
        shares, which = np.unique(sites * len(live) + labels[members], return_inverse=True)
        needy = shares[table[_sums(which, bits)]] // len(live)
        if not needy.size:
            return labels
        # Where just two parts meet there is no choice of whom to join, so those go first.
        parts_met = np.bincount(shares // len(live))[needy]
        joined = np.zeros_like(joined)
        joined[needy[parts_met == parts_met.min()]] = True


def _sums(indices: NDArray[np.intp], bits: NDArray[np.int64]) -> NDArray[np.intp]:
    return np.bincount(indices, bits).astype(np.intp)

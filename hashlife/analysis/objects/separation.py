"""Any pattern, settled or not, divided into the objects that it holds now.

An object is a set of cells that would repeat for ever if it were alone. The cells start in small
pieces, those that act together in the next generation. Many of those are objects already, but the
halves of a pentadecathlon are not, and a queen bee shuttle's blocks only seem to be. So the pieces
are then gathered into groups, by the envelope of ever more generations. A group that proves to
repeat is divided as the census would divide it, and those parts replace its pieces. Groups are only
guesses: whatever is given a cycle has been run alone, and has come back.
"""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...boxes import widened
from ...errors import LimitError
from ...pattern import Pattern, advanced, box_of, pattern_of, tree_of
from ...prediction.effort import one_note
from ...support.budget import CALL_WORK, Budget
from ...support.wording import brief
from ...tree import clusters
from ...tree.ash import BYTES_PER_DIVIDED_CELL, REACH, code_of, short_cycle
from ...tree.clusters import closed_up, cluster_labels, grouped
from ...tree.cycles import Cycle
from ...tree.loan import Loan
from .census import NO_CODE, UNDIVIDED
from .names import name_of_code
from .records import PlacedObject

_MOST_CELLS = 500_000

_LONGEST_PERIOD = 4096
_NO_PERIOD = f"no period was found; none over {_LONGEST_PERIOD:,} is sought, or less if it is large"

# Each window of generations, with the longest period that is sought in its groups.
_WINDOWS = (
    *((window, 16) for window in (0, 1, 3, 8)),
    *((16, 64), (32, 64), (64, 256), (128, 256), (256, 1024), (1024, _LONGEST_PERIOD)),
)

# The effort is bounded by cells and generations, not by work, so that the objects found are the
# same whatever the memo holds. A window is tried if its generations, times the cells that it would
# run, are within this. Those cells may multiply, so they are taken to be at least a quarter of the
# last window's envelope.
_MOST_CELL_GENERATIONS = 16_000_000

# Up to this window, a group that fails is tried again without the objects that are known in it.
_LAST_WINDOW_WITH_BYSTANDERS = 16

# In the end, cells are grouped if their squares of this width are within reach of each other.
_SQUARE = 32

# A group that grows beyond this many times its size, and this many cells more, is not followed.
_MOST_GROWTH, _SPARE_CELLS = 4, 2000

# Nothing crosses a gap this wide in the longest window, so a wider one may as well be this wide.
_WIDE_GAP = 4 * _WINDOWS[-1][0]

_Cells = NDArray[np.int64]
_Indices = NDArray[np.signedinteger[Any]]


class _Orbit(NamedTuple):
    """The cycle that some cells fall into when alone, followed back to the present."""

    cells: _Cells | None
    """Measured from the first of those cells, or None if they are the same. A ship that lacks a
    spark has it again here."""
    parts: list[tuple[_Indices, Cycle]]
    is_divided: bool
    """False if it is too large for the census, and so is one part."""


def objects_of(pattern: Pattern, time_limit: float | str | None) -> list[PlacedObject]:
    budget, tree = Budget(time_limit), tree_of(pattern)
    if not tree.has_at_most(_MOST_CELLS):
        raise LimitError(
            f"the pattern has {brief(pattern.population)} cells, and objects are listed only for "
            f"up to {_MOST_CELLS:,}; take a part with --window (in Python, crop)"
        )
    if not pattern:
        return []
    # Beyond 64 bits, the array of cells holds Python's integers.
    size_bytes = (2 * BYTES_PER_DIVIDED_CELL + tree.root.level // 3) * pattern.population
    with budget.binding(), Loan(tree.store, "listing the objects", size_bytes):
        cells = pattern.cells(max_size=size_bytes)
        pieces = _Pieces(pattern, closed_up(cells, _WIDE_GAP), budget)
        pieces.gather()
        return list(_placed(pattern, cells, pieces, budget))


def _placed(
    whole: Pattern, cells: NDArray[Any], pieces: _Pieces, budget: Budget
) -> Iterator[PlacedObject]:
    known: dict[bytes, PlacedObject] = {}
    engine, rule = whole.engine, whole.rule
    for members, cycle in pieces.listed():
        budget.spend(CALL_WORK)
        shape = pieces.shape(members)
        is_whole = pieces.is_divided(members)
        if (key := shape.tobytes() + bytes([bool(cycle), is_whole])) not in known:
            alone = pieces.alone(shape)
            if cycle:
                code = code_of(tree_of(alone), rule, budget)
                name = name_of_code(code, rule)
                note = one_note(None if code else NO_CODE, None if is_whole else UNDIVIDED)
                moved = cycle.dx, cycle.dy
                known[key] = PlacedObject(alone, code, name, cycle.period, moved, note)
            else:
                known[key] = PlacedObject(alone, note=_NO_PERIOD)
        kind = known[key]
        tree = tree_of(kind.pattern).shifted(*cells[members[0]].tolist())
        in_place = pattern_of(engine, tree, rule, whole.generation)
        yield dataclasses.replace(kind, pattern=in_place)


class _Pieces:
    """A division of the cells. Those of a piece with no known cycle are called loose."""

    def __init__(self, whole: Pattern, cells: _Cells, budget: Budget) -> None:
        self._whole, self._cells, self._budget = whole, cells, budget
        self._store, self._rule = tree_of(whole).store, whole.rule
        self._width = int(cells[:, 0].max()) + 1
        self._keys = self._key(cells)
        # A piece goes by the index of its first cell. For each cell, these give its piece, and that
        # piece's size and cycle, which is all zeros if there is none.
        self._pieces = clusters.acting_together(self._store, self._rule, cells, budget).copy()
        self._sizes = np.bincount(self._pieces)[self._pieces]
        self._cycles = np.zeros((len(cells), 3), dtype=np.int64)
        self._is_divided = np.ones(len(cells), dtype=bool)
        self._orbits: dict[tuple[bytes, int], _Orbit | None] = {}

    def gather(self) -> None:
        """Finds the cycles, and joins the pieces that belong together."""
        for members in grouped(np.arange(len(self._cells)), self._pieces):
            self._try(members, _WINDOWS[0][1])
        seen = covered = 0
        for window, longest in _WINDOWS:
            # Until all its phases have been seen, even a periodic piece may touch another.
            periods = self._cycles[:, 0]
            is_open = (periods == 0) | (periods > max(seen, 1))
            if not is_open.any():
                break
            near = self._near(is_open, 2 * window + REACH)
            if window * max(len(near), covered // 4) > _MOST_CELL_GENERATIONS:
                break
            labels, covered = clusters.envelope_labels(
                self._store, self._rule, self._cells[near], window, self._budget
            )
            for members in self._groups(near, labels, is_open):
                self._try(members, longest)
                if window <= _LAST_WINDOW_WITH_BYSTANDERS:
                    self._try_without_bystanders(members, longest)
            seen = window + 1
        # The parts of a large ship may depend on each other only after longer than any window.
        if (is_loose := self._cycles[:, 0] == 0).any():
            labels = clusters.grid_labels(self._store, self._cells, _SQUARE, self._budget)
            for members in self._groups(np.arange(len(labels)), labels, is_loose):
                self._try(members, min(_MOST_CELL_GENERATIONS // len(members), _LONGEST_PERIOD))

    def listed(self) -> list[tuple[_Indices, Cycle | None]]:
        """In the reading order of their first cells. Loose cells within reach make one part."""
        labels, loose = self._pieces.copy(), np.flatnonzero(self._cycles[:, 0] == 0)
        if loose.size:
            labels[loose] = loose[cluster_labels(self._store, self._cells[loose], self._budget)]
        groups = grouped(np.arange(len(labels)), labels)
        cycles = (Cycle(*self._cycles[members[0]].tolist()) for members in groups)
        return [(m, c if c.period else None) for m, c in zip(groups, cycles, strict=True)]

    def is_divided(self, members: _Indices) -> bool:
        """False for a piece that is too large for the census, and may be several objects."""
        return bool(self._is_divided[members[0]])

    def shape(self, members: _Indices) -> _Cells:
        """These cells, measured from the first."""
        cells = self._cells[members]
        return np.asarray(cells - cells[0])

    def alone(self, cells: _Cells) -> Pattern:
        return Pattern.from_cells(cells, self._whole.rule, engine=self._whole.engine)

    def _near(self, is_open: NDArray[np.bool_], distance: int) -> _Indices:
        """The cells of every piece that comes within this distance of those, and of some more."""
        x, y = (self._cells // distance).T
        row = int(x.max()) + 2
        squares = y * row + x
        steps = [dy * row + dx for dy in (-1, 0, 1) for dx in (-1, 0, 1)]
        is_near = np.isin(squares, np.add.outer(np.unique(squares[is_open]), steps))
        return np.flatnonzero(np.isin(self._pieces, self._pieces[is_near]))

    def _groups(
        self, near: _Indices, labels: _Indices, is_open: NDArray[np.bool_]
    ) -> list[_Indices]:
        """These cells by their labels, leaving out the groups that could show nothing new."""
        # A ship's spark may lie apart from the rest of it, but a group takes whole pieces.
        _, firsts, which = np.unique(labels, return_index=True, return_inverse=True)
        mates = np.concatenate([firsts[which], np.searchsorted(near, self._pieces[near])])
        groups = clusters.components(len(near), np.stack([np.tile(np.arange(len(near)), 2), mates]))
        is_known = (np.bincount(groups)[groups] == self._sizes[near]) & (self._cycles[near, 0] > 0)
        is_wanted = np.isin(groups, groups[is_open[near] & ~is_known])
        return grouped(near[is_wanted], groups[is_wanted]) if is_wanted.any() else []

    def _try(self, members: _Indices, longest: int) -> None:
        """If these cells belong to something periodic, its objects replace their pieces."""
        self._budget.spend(CALL_WORK)
        pieces, periods = self._pieces[members], set(self._cycles[members, 0].tolist())
        if 0 not in periods:
            if (pieces == pieces[0]).all():
                return
            longest = min(max(longest, math.lcm(*periods)), _LONGEST_PERIOD)
        shape = self.shape(members)
        if (key := (shape.tobytes(), longest)) not in self._orbits:
            self._orbits[key] = self._orbit(shape, longest)
        if not (orbit := self._orbits[key]):
            return
        if orbit.cells is not None and (members := self._claimed(members, orbit.cells)).size == 0:
            return
        # What is too large to divide is one object, unless it is known to be several.
        if orbit.is_divided or 0 in periods:
            for part, cycle in orbit.parts:
                own = members[part]
                self._pieces[own], self._cycles[own], self._sizes[own] = own[0], cycle, len(own)
                self._is_divided[own] = orbit.is_divided

    def _try_without_bystanders(self, members: _Indices, longest: int) -> None:
        """A ship that passes close, or a still life that is passed, shares the envelope of an
        object that it never touches."""
        for columns in (slice(1, 3), slice(0, 1)):  # Those of a displacement, and of a period.
            rest = members[~self._cycles[members, columns].any(axis=1)]
            if len(rest) < len(members) and not self._cycles[rest, 0].all():
                self._try(rest, longest)

    def _claimed(self, members: _Indices, shape: _Cells) -> _Indices:
        """The indices of a shape that is measured from the first of these cells. There are none
        unless all of it is alive, and it takes whole pieces."""
        wanted = shape + self._cells[members[0]]
        found = np.minimum(np.searchsorted(self._keys, self._key(wanted)), len(self._keys) - 1)
        pieces = np.unique(self._pieces[found])
        is_there = np.array_equal(self._cells[found], wanted)
        return found if is_there and self._sizes[pieces].sum() == len(found) else found[:0]

    def _key(self, cells: _Cells) -> _Cells:
        """Numbers that rise in reading order."""
        return cells[:, 1] * self._width + cells[:, 0]

    def _orbit(self, shape: _Cells, longest: int) -> _Orbit | None:
        start, budget = self.alone(shape), self._budget
        most = _MOST_GROWTH * len(shape) + _SPARE_CELLS

        def cycle_of(pattern: Pattern, longest: int) -> Cycle | None:
            return short_cycle(tree_of(pattern), self._rule, longest, most, budget)

        # A ship may lack a spark, and have it again later.
        later, cycle = start, cycle_of(start, longest)
        if not cycle:
            while later.generation < longest and later.population <= most:
                later = advanced(later, max(later.generation, _WINDOWS[0][1]), budget)
            if not (later and (cycle := cycle_of(later, longest))):
                return None
        laps, rest = divmod(-later.generation, cycle.period)
        body = advanced(later, rest, budget).shift(laps * cycle.dx, laps * cycle.dy)
        # Across a gap that has been narrowed, a cell is not where it seems.
        if not start <= body <= body.crop(widened(box_of(start), _WIDE_GAP - 1)):
            return None
        cells = shape if body == start else body.cells()
        labels = clusters.part_labels(self._store, self._rule, cells, cycle, budget)
        groups = (
            [np.arange(len(cells))] if labels is None else grouped(np.arange(len(cells)), labels)
        )
        own = (cycle_of(self.alone(cells[g]), cycle.period) if groups[1:] else None for g in groups)
        parts = [(group, least or cycle) for group, least in zip(groups, own, strict=True)]
        return _Orbit(None if body == start else cells, parts, labels is not None)

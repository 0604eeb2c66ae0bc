"""Dividing the cells of any pattern, settled or not, into objects and what is left over.

An object is a set of cells that would repeat for ever if it were alone. The cells start in small
*pieces*, each of which is some cells that act together in the next generation. Many pieces are
objects already, but the halves of a pentadecathlon are not, and a queen bee shuttle's blocks only
seem to be. So the pieces are then gathered into *groups*, by their *envelope*, which is all the
ground that they cover in some generations. This is done in stages, with ever more generations. A
group that proves to repeat is divided into objects as ash would be, and those objects replace its
pieces.

Two cells are *within reach* if they are at most `REACH` apart on each axis, and so can share a
neighbourhood. Cells are kept as an N×3 array of (x, y, state), in reading order. To divide them is
to give each a *label*, which is a number that is equal for the cells that belong together.

Groups are only guesses. Whatever is given a cycle has been run alone, and has come back.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...pattern import Pattern, tree_of
from ...support.budget import CALL_WORK, Budget
from ...tree.clusters import (
    REACH,
    acting_together,
    closed_up,
    cluster_labels,
    components,
    envelope_labels,
    grid_labels,
    grouped,
)
from ...tree.cycles import Cycle
from ...tree.points import Points, measured_from, placed_at
from .orbits import Cells, Indices, Orbit, orbit_of

LONGEST_OBJECT_PERIOD = 4096

_Mask = NDArray[np.bool_]


class _Stage(NamedTuple):
    """One gathering of pieces into groups."""

    generations: int
    """The pieces are grouped by their envelope over this many generations."""
    longest_period: int
    """The longest period that is sought in those groups."""


# The stages start short and grow slowly, because each object must be caught alone, before its
# envelope has merged with that of any chaos nearby. That is why they differ from the windows in
# which ash is watched. Ash is proved whole or not at all, so its first window covers most periods.
_STAGES = (
    _Stage(0, 16),
    _Stage(1, 16),
    _Stage(3, 16),
    _Stage(8, 16),
    _Stage(16, 64),
    _Stage(32, 64),
    _Stage(64, 256),
    _Stage(128, 256),
    _Stage(256, 1024),
    _Stage(1024, LONGEST_OBJECT_PERIOD),
)

# The effort is bounded by cells and generations, not by work, so that the objects found are the
# same whatever the memo holds. A stage is made if its generations, times the cells that it would
# run, are within this.
_MOST_CELL_GENERATIONS = 16_000_000

# In stages of up to this many generations, a group is tried again without its known objects.
_MOST_GENERATIONS_WITH_RETRY = 16

# After the last stage, the plane is cut into squares of this width. Cells are then grouped if their
# squares are within reach of each other, with each square taken as one cell.
_SQUARE = 32

# To keep coordinates small, any wider gap between rows or columns of cells is narrowed to this.
# Nothing crosses such a gap even in the last stage.
_WIDE_GAP = 4 * _STAGES[-1].generations


class Piece(NamedTuple):
    """An object, or some cells for which no period was found."""

    first: int
    """The index of its first cell, among the cells of the whole pattern."""
    shape: Cells
    """Its cells, measured from the first."""
    cycle: Cycle | None
    is_divided: bool
    """This is False for what is too large to be divided, and so may be several objects."""


def pieces_of(whole: Pattern, cells: Points, budget: Budget) -> Iterator[Piece]:
    """Divides a pattern, given its cells. Pieces come in the reading order of their first cells."""
    division = _Division(whole, closed_up(cells, _WIDE_GAP), budget)
    division.try_each_piece()
    division.gather_by_envelopes()
    division.gather_by_squares()
    return division.pieces()


class _Division:
    """A division of cells into pieces, which is improved as periodic groups are found.

    A cell is *loose* while its piece has no known cycle. It is *in doubt* while it is loose, or
    while its piece has phases that no envelope has covered yet. Throughout, `members` are the
    indices of some cells, in rising order.
    """

    def __init__(self, whole: Pattern, cells: Cells, budget: Budget) -> None:
        self._whole = whole
        self._store = tree_of(whole).store
        self._budget = budget
        self._cells = cells
        self._indices = np.arange(len(cells))
        self._width = int(cells[:, 0].max()) + 1
        self._sort_keys = self._sort_keys_of(cells)
        self._orbits: dict[tuple[bytes, int], Orbit | None] = {}  # By shape and longest period.

        # These arrays describe the piece of each cell. A piece is labelled by its first cell's
        # index, its size is its number of cells, and its period is 0 while it is loose.
        self._labels = acting_together(self._store, whole.rule, cells, budget).copy()
        self._sizes = np.bincount(self._labels)[self._labels]
        self._periods = np.zeros(len(cells), dtype=np.int64)
        self._displacements = np.zeros((len(cells), 2), dtype=np.int64)
        self._is_divided = np.ones(len(cells), dtype=bool)

    def try_each_piece(self) -> None:
        """Finds the pieces that are objects by themselves, with a short period."""
        for members in grouped(self._indices, self._labels):
            self._try(members, _STAGES[0].longest_period)

    def gather_by_envelopes(self) -> None:
        """Goes through the stages, until no piece is in doubt or the next would cost too much."""
        phases_seen = 1  # The generations that the last envelope covered, counting the present.
        envelope_area = 0
        for generations, longest_period in _STAGES:
            # Until all its phases have been seen, even a periodic piece may touch another.
            is_in_doubt = (self._periods == 0) | (self._periods > phases_seen)
            if not is_in_doubt.any():
                return
            # Two pieces may each spread by a cell a generation, and need only come within reach.
            near = self._near(is_in_doubt, distance=2 * generations + REACH)
            # The cells may multiply as they run, so they are taken to number at least a quarter of
            # the last envelope's area.
            cells_to_run = max(len(near), envelope_area // 4)
            if generations * cells_to_run > _MOST_CELL_GENERATIONS:
                return
            labels, envelope_area = envelope_labels(
                self._store, self._whole.rule, self._cells[near], generations, self._budget
            )
            for members in self._groups(near, labels, is_in_doubt):
                self._try(members, longest_period)
                if generations <= _MOST_GENERATIONS_WITH_RETRY:
                    self._try_without_known_objects(members, longest_period)
            phases_seen = generations + 1

    def gather_by_squares(self) -> None:
        """Tries each group of pieces that lie roughly together.

        This is for a large ship, whose parts may take longer than any stage to affect each other.
        """
        is_loose = self._periods == 0
        if not is_loose.any():
            return
        labels = grid_labels(self._store, self._cells, _SQUARE, self._budget)
        for members in self._groups(self._indices, labels, is_loose):
            self._try(members, min(_MOST_CELL_GENERATIONS // len(members), LONGEST_OBJECT_PERIOD))

    def pieces(self) -> Iterator[Piece]:
        """Yields the pieces, after joining any loose cells that are within reach of each other."""
        labels = self._labels.copy()
        loose = np.flatnonzero(self._periods == 0)
        if loose.size:
            # For each loose cell, this is where in `loose` the first cell of its cluster is.
            firsts = cluster_labels(self._store, self._cells[loose], self._budget)
            labels[loose] = loose[firsts]
        for members in grouped(self._indices, labels):
            yield self._piece(members)

    def _piece(self, members: Indices) -> Piece:
        first = int(members[0])
        cycle = None
        if period := int(self._periods[first]):
            dx, dy = self._displacements[first].tolist()
            cycle = Cycle(period, dx, dy)
        return Piece(first, self._shape(members), cycle, bool(self._is_divided[first]))

    def _shape(self, members: Indices) -> Cells:
        """Returns these cells, measured from the first of them."""
        cells = self._cells[members]
        return measured_from(cells, cells[0])

    def _near(self, is_chosen: _Mask, distance: int) -> Indices:
        """Returns the cells of every piece that comes within a distance of the chosen cells.

        The plane is cut into squares as wide as the distance, and cells count as near if their
        squares are the same or touch. So some pieces that are further away are included too.
        """
        x, y = (self._cells[:, :2] // distance).T
        row_length = int(x.max()) + 2  # The spare column keeps each row apart from the next.
        squares = y * row_length + x  # The number of each cell's square, in reading order.
        to_neighbours = [dy * row_length + dx for dy in (-1, 0, 1) for dx in (-1, 0, 1)]
        near_squares = np.add.outer(np.unique(squares[is_chosen]), to_neighbours)
        near_pieces = self._labels[np.isin(squares, near_squares)]
        return np.flatnonzero(np.isin(self._labels, near_pieces))

    def _groups(self, members: Indices, labels: Indices, is_in_doubt: _Mask) -> list[Indices]:
        """Groups the cells of some pieces by these labels, and returns the groups worth a try."""
        # A ship's spark may have a label of its own, but a group takes whole pieces. So each cell
        # is linked to the first with its label, and also to the first of its piece. A link is a
        # column of two positions in `members`, and a group is all that the links connect.
        _, label_firsts, label_numbers = np.unique(labels, return_index=True, return_inverse=True)
        each = np.arange(len(members))
        links_by_label = np.stack([each, label_firsts[label_numbers]])
        links_by_piece = np.stack([each, np.searchsorted(members, self._labels[members])])
        groups = components(len(members), np.hstack([links_by_label, links_by_piece]))

        # A group can show something new if it has a cell in doubt, and is not one known object.
        is_one_piece = np.bincount(groups)[groups] == self._sizes[members]
        is_known_object = is_one_piece & (self._periods[members] > 0)
        is_wanted = np.isin(groups, groups[is_in_doubt[members] & ~is_known_object])
        if not is_wanted.any():
            return []
        return grouped(members[is_wanted], groups[is_wanted])

    def _try(self, members: Indices, longest_period: int) -> None:
        """Runs these cells alone. If they are part of a cycle, its objects replace their pieces."""
        self._budget.spend(CALL_WORK)
        periods = set(self._periods[members].tolist())
        has_loose_cells = 0 in periods
        if not has_loose_cells:
            labels = self._labels[members]
            if (labels == labels[0]).all():
                return  # They are one known object.
            # If the objects do not disturb each other, they repeat with their common period.
            longest_period = min(max(longest_period, math.lcm(*periods)), LONGEST_OBJECT_PERIOD)

        orbit = self._orbit(members, longest_period)
        if not orbit:
            return
        if not orbit.is_divided and not has_loose_cells:
            return  # The objects already known are more use than one undivided whole.
        if orbit.cells is not None:
            # The cycle has more cells now than were tried, such as a ship's spark. It counts only
            # if the pattern has those cells too.
            completed = self._whole_pieces_at(placed_at(orbit.cells, self._cells[members[0]]))
            if completed is None:
                return
            members = completed
        for part, cycle in orbit.objects:
            self._record_object(members[part], cycle, orbit.is_divided)

    def _try_without_known_objects(self, members: Indices, longest_period: int) -> None:
        """Tries a group without its known ships, and then without any known object.

        An object may share its envelope with another that it never touches, as when a ship passes
        close to a still life.
        """
        is_in_ship = np.count_nonzero(self._displacements[members], axis=1) > 0
        self._try_without(members, is_in_ship, longest_period)
        is_in_object = self._periods[members] > 0
        self._try_without(members, is_in_object, longest_period)

    def _try_without(self, members: Indices, is_left_out: _Mask, longest_period: int) -> None:
        """Tries the rest of a group, if something is left out and some of the rest is loose."""
        rest = members[~is_left_out]
        if is_left_out.any() and (self._periods[rest] == 0).any():
            self._try(rest, longest_period)

    def _orbit(self, members: Indices, longest_period: int) -> Orbit | None:
        """Returns the cycle that these cells fall into alone, with its present cells and objects.

        The orbit's cells are measured from the first of `members`. There is no orbit unless a cycle
        is found whose present phase has all the given cells.
        """
        shape = self._shape(members)
        key = shape.tobytes(), longest_period
        if key not in self._orbits:
            # The orbit must not reach across a gap that may have been narrowed, as the cells beyond
            # it are not where they seem to be.
            furthest = _WIDE_GAP - 1
            self._orbits[key] = orbit_of(shape, self._whole, longest_period, furthest, self._budget)
        return self._orbits[key]

    def _record_object(self, members: Indices, cycle: Cycle, is_divided: bool) -> None:
        self._labels[members] = members[0]
        self._sizes[members] = len(members)
        self._periods[members] = cycle.period
        self._displacements[members] = cycle.dx, cycle.dy
        self._is_divided[members] = is_divided

    def _whole_pieces_at(self, cells: Cells) -> Indices | None:
        """Returns the indices of these cells, if all are there and they make up whole pieces."""
        positions = np.searchsorted(self._sort_keys, self._sort_keys_of(cells))
        members = np.minimum(positions, len(self._cells) - 1)  # A dead cell may sort past the end.
        if not np.array_equal(self._cells[members], cells):
            return None
        pieces = np.unique(self._labels[members])
        return members if self._sizes[pieces].sum() == len(members) else None

    def _sort_keys_of(self, cells: Cells) -> Cells:
        """Returns a number for each cell, such that the numbers rise in reading order."""
        return cells[:, 1] * self._width + cells[:, 0]

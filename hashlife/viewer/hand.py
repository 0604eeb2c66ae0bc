"""What the user has hold of: a selection, or a piece.

A *piece* is some cells that float over the pattern, having been pasted or *lifted* from the
selection. The pattern does not change until the piece is dropped, so to put it back loses nothing.
A piece is held by one cell, its *grip*, from which its own coordinates are measured. A parameter
named `grip` is a box, whose top-left cell says where the grip is in the pattern.
"""

from collections.abc import Callable
from typing import NamedTuple

from .. import ArgumentError, Box, Pattern
from .editing import matched_to, next_phase, phase_step, widened, without_cells
from .piece import Piece
from .player import Player
from .selection import Selection, Split
from .settings import Settings


class Pasted(NamedTuple):
    """The pattern that a piece was made from, which the user may choose to open instead."""

    pattern: Pattern
    is_only_copy: bool
    """Whether it may be in no file."""


class Hand:
    """The selection and the piece. There is never a selection while there is a piece."""

    def __init__(self, player: Player, settings: Settings) -> None:
        self.selection: Selection | None = None
        self.piece: Piece | None = None
        self.source: Selection | Pasted | None = None
        """Where the piece came from, if there is one."""
        self._player = player
        self._settings = settings

    @property
    def _pattern(self) -> Pattern:
        return self._player.scene.pattern

    def empty(self) -> None:
        self.selection = None
        self.piece = None
        self.source = None

    # The selection

    @property
    def box(self) -> Box | None:
        """The selected rectangle."""
        return self.selection.box if self.selection else None

    @property
    def split(self) -> Split | None:
        """The cells that were clicked or dropped, and the rest, if such cells are selected."""
        return self.selection.split_of(self._pattern) if self.selection else None

    def selected_cells(self) -> Pattern | None:
        return self.selection.cells_of(self._pattern) if self.selection else None

    def required_selection(self) -> Selection:
        if self.selection is None:
            raise ArgumentError("nothing is selected; click an object, or drag with Select, first")
        return self.selection

    def select(self, box: Box | None) -> None:
        """Selects a rectangle, or nothing if given None."""
        self.empty()
        if box:
            self.selection = Selection(box)

    def select_cells(self, cells: Pattern) -> None:
        """Selects just these of the pattern's cells."""
        self.empty()
        if box := cells.bounding_box:
            rest = without_cells(self._pattern, cells)
            self.selection = Selection(box, Split(self._pattern, Piece.of(cells, box), rest))

    def shrink_selection(self) -> None:
        """Makes the selection the smallest rectangle around its cells."""
        selection = self.required_selection()
        box = selection.cells_of(self._pattern).bounding_box
        if box is None:
            raise ArgumentError("the selection has no cells to shrink to; select some")
        split = self.split
        if split:
            split = split._replace(piece=split.piece._replace(outline=box))
        self.selection = Selection(box, split)

    # The piece

    def carry(self, piece: Piece, source: Selection | Pasted) -> None:
        self.selection = None
        self.piece = piece
        self.source = source

    def lift(self, grip: Box) -> None:
        """Makes a piece of the selected cells."""
        selection = self.required_selection()
        self._player.stop_here()
        self.carry(selection.piece_of(self._pattern).moved(-grip.x, -grip.y), selection)

    def put_back(self) -> None:
        """Lets go of any piece without dropping it. If it was lifted, it is selected again."""
        if isinstance(self.source, Selection):
            self.selection = self.source
        self.piece = None
        self.source = None

    def put_back_if_lifted(self) -> None:
        """Puts back any lifted piece, because the pattern that it came from is about to change."""
        if isinstance(self.source, Selection):
            self.put_back()

    def placed(self, grip: Box) -> Piece | None:
        """The piece as it would be dropped: in the pattern's coordinates, with its paste mode."""
        if self.piece is None:
            return None
        return self.piece.moved(grip.x, grip.y)._replace(mode=self._settings.paste_mode)

    def left_behind(self, pattern: Pattern) -> Pattern:
        """The pattern on show, or a copy of it, without the cells that have been lifted."""
        if isinstance(self.source, Selection):
            return self.source.rest_of(pattern).replace(engine=pattern.engine)
        return pattern

    def drop(self, grip: Box) -> None:
        """Drops the piece, if there is one."""
        if piece := self.placed(grip):
            self._put_down(piece, self.left_behind(self._pattern))

    def change(self, change: Callable[[Piece], Piece]) -> None:
        """Changes the piece. If there is none, it changes the selected cells where they are."""
        if self.piece:
            self.piece = change(self.piece)
        elif self.selection:
            piece = change(self.selection.piece_of(self._pattern))
            self._put_down(piece, self.selection.rest_of(self._pattern))

    def advance(self) -> None:
        """Takes the piece, or else the selected cells, a generation on."""
        pattern = self._pattern
        if self.selection and _is_near_edge(self.selection.cells_of(pattern)):
            # The edges of the grid may affect the selected cells. A piece has no grid, so it is
            # made from the cells after they have been advanced.
            cells = next_phase(self.selection.cells_of(pattern))
            box = self.selection.box
            piece = Piece.of(cells, box.around(cells.bounding_box or box))
            self._put_down(piece, self.selection.rest_of(pattern))
        else:
            self.change(Piece.advanced)

    def _put_down(self, piece: Piece, rest: Pattern) -> None:
        """Shows the pattern that a piece makes with the other cells, and selects the piece."""
        # Under B0, empty space may be alive in odd generations. A pasted piece is then *out of
        # phase* if its generation and the pattern's differ in parity, and must be advanced by one.
        in_phase = piece.in_phase_with(rest).wrapped_onto(rest)
        whole = in_phase.dropped_on(rest)
        if whole != self._pattern:
            self._player.edit(whole)
        if piece.is_out_of_phase_with(rest):
            self._player.notices.append(
                "Under B0, odd and even generations do not mix, so the piece went on by one"
            )
        self.empty()
        # A piece with marks gives the pattern its own rule, which the rest must then have too.
        split = Split(self._pattern, in_phase, matched_to(rest, whole))
        self.selection = Selection(in_phase.outline, split)


def _is_near_edge(cells: Pattern) -> bool:
    """Whether some cells could reach beyond their bounded grid, if any, when they advance."""
    if cells.bounding_box is None:
        return False
    reach = widened(cells.bounding_box, phase_step(cells))
    grid = cells.rule.bounds(reach)
    return grid is not None and grid.around(reach) != grid

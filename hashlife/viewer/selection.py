"""The selection, which is a rectangle and the cells that it stands for.

Usually those are all the cells in the rectangle. But if the user has clicked an object or dropped a
piece, they are only the cells of that. It can then be nudged past other cells, or over them, and
neither takes them along nor rubs them out.
"""

from __future__ import annotations

from typing import NamedTuple

from .. import Box, Pattern
from .editing import matched_to, without_box
from .piece import Piece


class Split(NamedTuple):
    """A pattern, as the chosen cells and the rest. To drop `piece` on `rest` gives `whole`."""

    whole: Pattern
    piece: Piece
    rest: Pattern


class Selection(NamedTuple):
    box: Box
    split: Split | None = None
    """The cells that were chosen. It counts only while the same pattern is on show."""

    def split_of(self, pattern: Pattern) -> Split | None:
        """The selection's split, if it has one and that is of this very pattern."""
        if self.split is None:
            return None
        whole = self.split.whole
        # To compare cells may have to wait for the engine, so that is done only if need be.
        is_same = whole is pattern or (whole.generation == pattern.generation and whole == pattern)
        return self.split if is_same else None

    def piece_of(self, pattern: Pattern) -> Piece:
        """The selected cells as a piece, in their place."""
        if split := self.split_of(pattern):
            return split.piece
        return Piece.of(pattern.crop(self.box), self.box)

    def cells_of(self, pattern: Pattern) -> Pattern:
        """The selected cells, in the pattern's rule and generation."""
        if split := self.split_of(pattern):
            return matched_to(split.piece.cells, pattern)
        return pattern.crop(self.box)

    def rest_of(self, pattern: Pattern) -> Pattern:
        """The pattern without the selected cells."""
        if split := self.split_of(pattern):
            return split.rest
        return without_box(pattern, self.box)

"""Cells that float over the pattern, on their way to being dropped into it.

Two kinds of rule need care. A rule *strobes* if its empty space is alive only in odd generations.
A rule with *marks*, such as LifeHistory, adds states to a two-state rule in order to mark cells.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from .. import Box, Pattern
from .editing import emptied, matched_to, next_phase, within_grid, without_box, without_cells


class Piece(NamedTuple):
    """Cells that were pasted, or lifted from a selection.

    The pattern does not change until the piece is dropped, so to put it back loses nothing. A piece
    is held by one cell, its *grip*, from which its own coordinates are measured. A parameter
    named `grip` is a box, whose top-left cell says where the grip is in the pattern.
    """

    cells: Pattern
    """The cells, in a rule that has no grid, so that they can be moved anywhere."""
    outline: Box
    """The rectangle that is drawn around the cells, and is selected once they are dropped."""
    source: Box | None = None
    """The selection that the piece was lifted from, or None if it was pasted."""
    open_instead: Callable[[], None] | None = None
    """For a pasted piece, a function that replaces the whole pattern with what was pasted."""
    has_phase: bool = False
    """Whether it matters if the piece's generation is odd or even.

    It does if the piece was pasted from one rule that strobes into another, or into the same one.
    """

    @classmethod
    def lifted(cls, pattern: Pattern, source: Box, grip: Box) -> Piece:
        """The pattern's cells within `source`, held by the top-left cell of `grip`."""
        cells = pattern.crop(source).replace(rule=pattern.rule.on_plane)
        return cls(cells, outline=source, source=source).moved(-grip.x, -grip.y)

    @classmethod
    def pasted(cls, new: Pattern, pattern: Pattern) -> Piece:
        """New cells that are to join the pattern, held by their middle.

        They take the pattern's rule. But they keep their own rule if it only adds marks to the
        pattern's, as LifeHistory does to Life, so that the marks are not lost.
        """
        cells = new.replace(rule=new.rule.on_plane)
        outline = cells.bounding_box or Box(0, 0, 1, 1)
        rule = pattern.rule.on_plane
        # `select` returns a pattern in the two-state rule that a rule with marks is built on.
        if cells.rule.has_marks and cells.select(1).rule == rule:
            rule = cells.rule
        has_phase = cells.rule.strobes and rule.strobes
        if has_phase:
            cells = cells.replace(rule=rule)  # They keep their own generation.
        else:
            # They take the chosen rule and the pattern's generation, and still look the same.
            cells = matched_to(cells, emptied(pattern).replace(rule=rule))
        grip = middle_of(outline)
        return cls(cells, outline, has_phase=has_phase).moved(-grip.x, -grip.y)

    def is_out_of_phase_with(self, pattern: Pattern) -> bool:
        """Whether the piece has a phase, and its generation differs in parity from the pattern's.

        In a rule that strobes, the cells of an odd generation mean nothing in an even one.
        """
        return self.has_phase and self.cells.generation % 2 != pattern.generation % 2

    def in_phase_with(self, pattern: Pattern) -> Piece:
        """The piece, advanced by a generation if it is out of phase with the pattern."""
        if not self.is_out_of_phase_with(pattern):
            return self
        cells = self.cells[1]  # An index advances a pattern.
        return self._replace(cells=cells, outline=cells.bounding_box or self.outline)

    def moved(self, dx: int, dy: int) -> Piece:
        return self._replace(cells=self.cells.shift(dx, dy), outline=self.outline.shift(dx, dy))

    def transformed(self, name: str) -> Piece:
        """The piece turned or flipped, by a name that `Pattern.transform` knows.

        The middle of its outline stays in place, so that four quarter turns bring it back.
        """
        x, y, width, height = self.outline
        # A box has no `transform`, so two of its opposite corners are transformed as cells.
        corners = Pattern.from_cells([(x, y), (x + width - 1, y + height - 1)])
        outline = corners.transform(name).bounding_box or self.outline
        piece = self._replace(cells=self.cells.transform(name), outline=outline)
        old_middle = middle_of(self.outline)
        new_middle = middle_of(outline)
        return piece.moved(old_middle.x - new_middle.x, old_middle.y - new_middle.y)

    def advanced(self) -> Piece:
        """The piece a generation later, or two generations in a rule that strobes.

        If it was lifted, its outline grows but never shrinks.
        """
        cells = next_phase(self.cells)
        outline = cells.bounding_box or self.outline
        if self.source:
            outline = self.outline.around(outline)
        return self._replace(cells=cells, outline=outline)

    def dropped(self, pattern: Pattern, grip: Box, *, is_preview: bool = False) -> Pattern:
        """What the pattern becomes if the piece is dropped with its grip at the top left of `grip`.

        Cells that are off the pattern's grid are an error, but a preview just leaves them out.
        """
        cells = self.in_phase_with(pattern).cells.shift(grip.x, grip.y)
        if is_preview:
            cells = within_grid(cells, pattern.rule)
        if self.source:
            pattern = without_box(pattern, self.source)
        if cells.rule.has_marks:
            return _with_marked_cells(pattern, cells)
        return pattern | matched_to(cells, pattern)


def _with_marked_cells(pattern: Pattern, cells: Pattern) -> Pattern:
    """Adds cells of a rule with marks to the pattern, which takes that rule but keeps its grid."""
    # A rule is a string, which ends with any grid, as in `B3/S23:T100,100`.
    grid_suffix = pattern.rule.removeprefix(pattern.rule.on_plane)
    pattern = pattern.replace(rule=cells.rule + grid_suffix)
    cells = matched_to(cells, pattern)
    # In such a rule the odd states are alive, and the even ones are marks on dead cells. A mark
    # must not replace a live cell.
    live_states = range(1, pattern.rule.states, 2)
    mark_states = range(2, pattern.rule.states, 2)
    marks_on_live_cells = pattern.select(live_states) & cells.select(mark_states)
    # `select` gives cells in a two-state rule, so they must be put back in the rule with marks.
    return pattern | without_cells(cells, marks_on_live_cells.replace(rule=cells.rule))


def middle_of(box: Box) -> Box:
    """The one cell at the middle of a box."""
    return Box(box.x + box.width // 2, box.y + box.height // 2, 1, 1)

"""Cells that float over the pattern, on their way to being dropped into it."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from .. import Box, Pattern
from .editing import in_place_of, next_phase, within_grid, without_cells


class Piece(NamedTuple):
    """The pattern does not change until the piece is dropped, so putting it back loses nothing."""

    cells: Pattern
    """On the unbounded plane. They and the frame are measured from the cell that it is held by."""
    frame: Box
    source: Box | None = None
    """The selection that it was lifted from."""
    open_instead: Callable[[], None] | None = None
    """Or else a way to open it as it came, in place of the pattern."""
    has_phase: bool = False
    """Whether it was pasted from a rule that strobes, into one."""

    @classmethod
    def lifted(cls, pattern: Pattern, source: Box, grip: Box) -> Piece:
        cells = pattern.crop(source).replace(rule=pattern.rule.on_plane)
        return cls(cells, source, source).moved(-grip.x, -grip.y)

    @classmethod
    def brought(cls, pasted: Pattern, pattern: Pattern) -> Piece:
        """It takes the pattern's rule. Marks are kept if that is the rule which they are on."""
        rule, own = pattern.rule.on_plane, pasted.replace(rule=pasted.rule.on_plane)
        if own.rule.has_marks and own.select(1).rule == rule:
            rule = own.rule
        frame = own.bounding_box or Box(0, 0, 1, 1)
        has_phase = own.rule.strobes and rule.strobes
        if has_phase:
            cells = own.replace(rule=rule)
        else:
            cells = in_place_of(own, pattern.crop(None).replace(rule=rule))
        middle = middle_of(frame)
        return cls(cells, frame, has_phase=has_phase).moved(-middle.x, -middle.y)

    def in_phase_with(self, pattern: Pattern) -> Piece:
        """Where empty space strobes, the cells of an odd generation mean nothing in an even one."""
        if not self.has_phase or (self.cells.generation - pattern.generation) % 2 == 0:
            return self
        cells = self.cells[1]
        return self._replace(cells=cells, frame=cells.bounding_box or self.frame)

    def moved(self, dx: int, dy: int) -> Piece:
        return self._replace(cells=self.cells.shift(dx, dy), frame=self.frame.shift(dx, dy))

    def turned(self, way: str) -> Piece:
        """About the middle of its frame, so that four quarter turns bring it back."""
        x, y, width, height = self.frame
        corners = Pattern.from_cells([(x, y), (x + width - 1, y + height - 1)])
        box = corners.transform(way).bounding_box or self.frame
        before, after = middle_of(self.frame), middle_of(box)
        piece = self._replace(cells=self.cells.transform(way), frame=box)
        return piece.moved(before.x - after.x, before.y - after.y)

    def advanced(self) -> Piece:
        cells = next_phase(self.cells)
        box = cells.bounding_box or self.frame
        return self._replace(cells=cells, frame=self.frame.around(box) if self.source else box)

    def dropped(self, pattern: Pattern, grip: Box, is_trial: bool = False) -> Pattern:
        """What the pattern becomes. A trial leaves out whatever is off its grid."""
        cells = self.in_phase_with(pattern).cells.shift(grip.x, grip.y)
        if is_trial:
            cells = within_grid(cells, pattern.rule)
        if self.source:
            pattern = without_cells(pattern, pattern.crop(self.source))
        if not cells.rule.has_marks:
            return pattern | in_place_of(cells, pattern)
        grid = pattern.rule.removeprefix(pattern.rule.on_plane)
        pattern = pattern.replace(rule=cells.rule + grid)
        cells, states = in_place_of(cells, pattern), range(pattern.rule.states)
        # A mark where a cell once was must not put out one that is alive.
        covered = pattern.select(states[1::2]) & cells.select(states[2::2])
        return pattern | without_cells(cells, covered.replace(rule=cells.rule))


def middle_of(box: Box) -> Box:
    return Box(box.x + box.width // 2, box.y + box.height // 2, 1, 1)

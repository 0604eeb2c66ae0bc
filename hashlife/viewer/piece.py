"""Cells that float over the pattern, on their way to being dropped into it.

Two kinds of rule need care. A rule *strobes* if its empty space is alive only in odd generations.
A rule with *marks*, such as LifeHistory, adds states to a two-state rule in order to mark cells.
"""

from __future__ import annotations

from typing import NamedTuple

from .. import ArgumentError, Box, LimitError, MemoryLimitError, Pattern
from . import hexagons
from .editing import (
    emptied,
    matched_to,
    middle_of,
    next_phase,
    phase_step,
    with_grid_of,
    within_grid,
    without_box,
    without_cells,
)
from .settings import PasteMode

# The page waits while a piece is rewound, so its period is sought for only this long.
_REWIND_SECONDS = 3


class Piece(NamedTuple):
    """Cells that were pasted or selected, apart from the pattern."""

    cells: Pattern
    """The cells, in a rule that has no grid, so that they can be moved anywhere."""
    outline: Box
    """The rectangle that is drawn around the cells, and is selected once they are dropped."""
    start: Pattern
    """The cells as they were before they were advanced or rewound."""
    age: int = 0
    """The generations from `start` to `cells`. It is negative if they have been rewound."""
    mode: PasteMode = "or"
    has_phase: bool = False
    """Whether it matters if the piece's generation is odd or even.

    It does if the piece was pasted from one rule that strobes into another, or into the same one.
    """

    @classmethod
    def of(cls, cells: Pattern, outline: Box) -> Piece:
        """Some of a pattern's own cells, in their place."""
        on_plane = cells.replace(rule=cells.rule.on_plane)
        return cls(on_plane, outline, start=on_plane)

    @classmethod
    def pasted(cls, new: Pattern, pattern: Pattern) -> Piece:
        """New cells that are to join the pattern, with their middle at (0, 0).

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
        middle = middle_of(outline)
        return cls(cells, outline, start=cells, has_phase=has_phase).moved(-middle.x, -middle.y)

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
        return self._begun_anew(cells, cells.bounding_box or self.outline)

    def _begun_anew(self, cells: Pattern, outline: Box) -> Piece:
        return self._replace(cells=cells, outline=outline, start=cells, age=0)

    def moved(self, dx: int, dy: int) -> Piece:
        cells = self.cells.shift(dx, dy)
        start = self.start.shift(dx, dy) if self.age else cells
        return self._replace(cells=cells, outline=self.outline.shift(dx, dy), start=start)

    def transformed(self, name: str) -> Piece:
        """The piece turned or flipped, by a name that `Pattern.transform` knows.

        The middle of its outline stays in place, so that a whole circle of turns brings it back.
        """
        if self.cells.rule.is_hexagonal:
            # A turned rectangle is no longer a rectangle, so the outline closes in on the cells.
            old_outline = self.cells.bounding_box or self.outline
            cells = hexagons.transformed(self.cells, name)
            outline = cells.bounding_box or self.outline
        else:
            old_outline = self.outline
            cells = self.cells.transform(name)
            outline = _transformed_box(self.outline, name)
        old_middle = middle_of(old_outline)
        new_middle = middle_of(outline)
        piece = self._begun_anew(cells, outline)
        return piece.moved(old_middle.x - new_middle.x, old_middle.y - new_middle.y)

    def advanced(self) -> Piece:
        """The piece a generation later, or two generations in a rule that strobes."""
        return self._at_age(self.age + phase_step(self.cells), next_phase(self.cells))

    def rewound(self) -> Piece:
        """The piece a generation earlier, or two generations in a rule that strobes.

        Any piece can go back as far as it has been advanced. To go further, it must be periodic, or
        consist of periodic objects.
        """
        age = self.age - phase_step(self.cells)
        if self.age > 0:
            cells = self.start[age].replace(generation=self.cells.generation)
        else:
            cells = _previous_phase(self.cells)
        return self._at_age(age, cells)

    def _at_age(self, age: int, cells: Pattern) -> Piece:
        """The piece with new cells. A tight outline stays tight, and any other only grows."""
        outline = cells.bounding_box or self.outline
        if self.outline != self.cells.bounding_box:
            outline = self.outline.around(outline)
        start = self.start if age else cells
        return self._replace(cells=cells, outline=outline, start=start, age=age)

    def previewed_in(self, pattern: Pattern) -> Piece:
        """The piece as it would be dropped, but without any cells that would make that an error."""
        piece = self.in_phase_with(pattern)
        if not pattern.rule.bounds():
            return piece
        cells = piece.cells
        try:
            cells = cells.replace(rule=with_grid_of(cells.rule, pattern.rule))
        except ArgumentError:
            cells = within_grid(cells, pattern.rule)
        return piece._replace(cells=cells.replace(rule=piece.cells.rule))

    def wrapped_onto(self, pattern: Pattern) -> Piece:
        """The piece, moved to the far side of a torus if all its cells have gone over the edge."""
        if not pattern.rule.bounds():
            return self
        wrapped = self.previewed_in(pattern).cells
        old_box = self.cells.bounding_box
        new_box = wrapped.bounding_box
        if old_box is None or new_box is None:
            return self
        moved = self.moved(new_box.x - old_box.x, new_box.y - old_box.y)
        return moved if moved.cells == wrapped else self

    def dropped_on(self, pattern: Pattern) -> Pattern:
        """What a pattern becomes if the piece, which must be in phase with it, is dropped on it.

        Cells that are off the pattern's grid wrap round a torus, and on other grids are an error.
        """
        if self.mode == "copy":
            pattern = without_box(pattern, self.outline)
        if self.cells.rule.has_marks:
            pattern = pattern.replace(rule=with_grid_of(self.cells.rule, pattern.rule))
            cells = _without_marks_on_life(matched_to(self.cells, pattern), pattern)
        else:
            cells = matched_to(self.cells, pattern)
        return pattern ^ cells if self.mode == "xor" else pattern | cells


def _transformed_box(box: Box, name: str) -> Box:
    # A box has no `transform`, so two of its opposite corners are transformed as cells.
    x, y, width, height = box
    corners = Pattern.from_cells([(x, y), (x + width - 1, y + height - 1)])
    return corners.transform(name).bounding_box or box


def _previous_phase(cells: Pattern) -> Pattern:
    """Periodic cells as they were a step earlier, but with their generation's number unchanged."""
    try:
        earlier = cells.rewind(phase_step(cells), time_limit=_REWIND_SECONDS)
    except MemoryLimitError:  # This is a LimitError too, but is not about the period.
        raise
    except (ArgumentError, LimitError):
        # The library's message names remedies that the page does not have.
        raise ArgumentError(
            "these cells cannot be rewound; select only ships, oscillators and still lifes, which "
            "would not have met just before"
        ) from None
    earlier = earlier.replace(rule=cells.rule, generation=cells.generation)
    if not cells.rule.has_marks:
        return earlier
    # Only the live cells were rewound. The marks on dead cells stay where they are.
    live = cells.select(_live_states(cells)).replace(rule=cells.rule)
    return without_cells(cells, live) | earlier


def _live_states(pattern: Pattern) -> range:
    """In a rule with marks the odd states are alive, and the even ones are marks on dead cells."""
    return range(1, pattern.rule.states, 2)


def _without_marks_on_life(cells: Pattern, pattern: Pattern) -> Pattern:
    """Cells of a rule with marks, but for the marks that would put out the pattern's live cells."""
    mark_states = range(2, pattern.rule.states, 2)
    marks_on_live_cells = pattern.select(_live_states(pattern)) & cells.select(mark_states)
    # `select` gives cells in a two-state rule, so they must be put back in the rule with marks.
    return without_cells(cells, marks_on_live_cells.replace(rule=cells.rule))

"""What pressing and dragging do: move the view, select, draw, erase, or carry a piece.

A *piece* is some cells that float over the pattern, having been pasted or *lifted* from the
selection. The pattern does not change until the piece is dropped. A piece is held by one cell, its
*grip*, from which its own coordinates are measured. A single cell is given as a `Box` of 1x1.
"""

from collections.abc import Callable
from typing import Literal, NamedTuple

from .. import ArgumentError, Box, Pattern
from .editing import matched_to, within_grid, without_cells
from .piece import Piece, middle_of
from .player import Player
from .viewport import Viewport

Tool = Literal["move", "select", "draw", "erase"]

# A gesture is what dragging does between a press and its release. `lift` picks up the selection.
Gesture = Tool | Literal["lift"]


class Pixel(NamedTuple):
    """A pixel of the screen, counted from its top-left corner."""

    column: int
    row: int


class Pointer:
    """The mouse or the finger, with its tool, the selection, and any piece that it carries."""

    def __init__(self, player: Player, viewport: Viewport) -> None:
        self.tool: Tool = "move"
        self.gesture: Gesture | None = None
        self.selection: Box | None = None
        self.piece: Piece | None = None
        self.chosen_state = 1
        """The cell state that the user has chosen to draw with."""
        self._player = player
        self._viewport = viewport
        self._pixel: Pixel | None = None  # Where the pointer was last seen.
        # This is where the gesture began. In `select` it is the box that the selection is stretched
        # from, and in `lift` it is the cells that were pressed, which give the piece its grip.
        self._anchor: Box | None = None
        self._has_gesture_edited = False

    @property
    def cells_under(self) -> Box:
        """The cells under the pointer, or at the screen's centre if its place is not known."""
        camera = self._viewport.camera
        column, row = self._pixel or camera.centre
        return camera.cells_under(column, row)

    @property
    def state(self) -> int:
        """The state that is drawn. It is the chosen one, unless the pattern's rule lacks that."""
        states = self._player.scene.pattern.rule.states
        return self.chosen_state if self.chosen_state < states else 1

    def press(self, pixel: Pixel, manner: str) -> None:
        """Begins a gesture, or drops the piece.

        The manner is `shift` if that key is held, `other-button` for any but the main button, and
        otherwise `plain`.
        """
        self._pixel = pixel
        self.gesture = None
        self._has_gesture_edited = False
        if manner == "other-button":
            self.gesture = "move"
        elif self.piece:
            self.drop()
        elif manner == "shift" and self.selection:
            # The selection is stretched to take in the pointer.
            self.gesture = "select"
            self._anchor = self.selection
            self.move(pixel)
        elif manner == "shift":
            self._begin_selection()
        elif self.tool in ("draw", "erase"):
            self._begin_stroke(pixel)
        elif self._is_over_selection():
            self.gesture = "lift"
            self._anchor = self.cells_under
        elif self.tool == "select":
            self._begin_selection()
        else:
            self.gesture = "move"

    def _is_over_selection(self) -> bool:
        if self.selection is None:
            return False
        # `around` gives the smallest box that holds both. It is no larger if the cell is inside.
        cell = middle_of(self.cells_under)
        return self.selection.around(cell) == self.selection

    def _begin_selection(self) -> None:
        self.gesture = "select"
        self._anchor = self.cells_under
        self.selection = None

    def _begin_stroke(self, pixel: Pixel) -> None:
        """Begins a *stroke*, which is a gesture that draws or erases."""
        if self._viewport.camera.cells_per_pixel > 1:
            raise ArgumentError("a pixel is many cells at this scale; zoom in to draw or erase")
        # If the first cell already has the state to be drawn, the stroke erases instead. A click
        # therefore toggles a cell.
        cell = self.cells_under
        is_drawn_already = self._player.scene.pattern[cell.x, cell.y] == self.state
        self.gesture = "erase" if is_drawn_already else self.tool
        self.move(pixel)

    def move(self, pixel: Pixel) -> None:
        """Moves the pointer, and goes on with any gesture."""
        before = self._pixel or pixel
        self._pixel = pixel
        camera = self._viewport.camera
        if self.gesture == "move":
            self._viewport.pan(before.column - pixel.column, before.row - pixel.row)
        elif self.gesture == "select" and self._anchor:
            self.selection = self._anchor.around(self.cells_under)
        elif self.gesture == "lift" and pixel != before:
            self._lift_selection()
        elif self.gesture in ("draw", "erase") and camera.cells_per_pixel == 1:
            self._stroke(camera.cells_under(before.column, before.row), self.cells_under)

    def _lift_selection(self) -> None:
        if self.selection and self._anchor:
            self._player.stop_here()
            self.piece = Piece.lifted(self._player.scene.pattern, self.selection, self._anchor)
            self.selection = None
            self.gesture = None

    def _stroke(self, start: Box, end: Box) -> None:
        """Draws or erases the straight line from one cell to another."""
        self._player.stop_here()
        pattern = self._player.scene.pattern
        dot = Pattern.from_array([[self.state]], pattern.rule.on_plane, engine=pattern.engine)
        line = _line_of(dot, end.x - start.x, end.y - start.y).shift(start.x, start.y)
        # The line is cut to the rule's grid, if any, and given the pattern's rule and generation.
        cells = matched_to(within_grid(line, pattern.rule), pattern)
        edited = pattern | cells if self.gesture == "draw" else without_cells(pattern, cells)
        if edited != pattern:
            self._player.edit(edited, continues_edit=self._has_gesture_edited)
            self._has_gesture_edited = True

    def release(self) -> None:
        self.gesture = None

    def cancel_gesture(self) -> None:
        """Ends the gesture, and takes back for good whatever it drew.

        This is for when a second finger comes down, which shows that the gesture is a pinch.
        """
        if self.gesture and self._has_gesture_edited:
            self._player.undo()
            self._player.history.undone.clear()  # This leaves Redo nothing to bring back.
        self.gesture = None
        self._pixel = None

    def change_piece(self, change: Callable[[Piece], Piece]) -> None:
        """Changes the piece. If there is none, it changes the selected cells where they are."""
        if self.piece:
            self.piece = change(self.piece)
        elif self.selection:
            grip = Box(0, 0, 1, 1)  # Any will do, as the piece is dropped with the same one.
            piece = Piece.lifted(self._player.scene.pattern, self.selection, grip)
            self._drop_at(change(piece), grip)

    def drop(self) -> None:
        """Drops the piece, if there is one, where the pointer is."""
        if self.piece:
            self._drop_at(self.piece, self.cells_under)

    def _drop_at(self, piece: Piece, grip: Box) -> None:
        """Adds a piece to the pattern, with its grip at the top left of `grip`, and selects it."""
        pattern = self._player.scene.pattern
        # Under B0, empty space may be alive in odd generations. A pasted piece is then *out of
        # phase* if its generation and the pattern's differ in parity, and must be advanced by one.
        in_phase = piece.in_phase_with(pattern)
        self._player.edit(in_phase.dropped(pattern, grip))
        if piece.is_out_of_phase_with(pattern):
            self._player.notices.append(
                "Under B0, odd and even generations do not mix, so the piece went on by one"
            )
        self.piece = None
        self.selection = in_phase.outline.shift(grip.x, grip.y)

    def put_back(self) -> None:
        """Lets go of the piece without dropping it. If it was lifted, it is selected again."""
        if self.piece:
            self.selection = self.piece.source  # This is None if the piece was pasted.
            self.piece = None


def _line_of(dot: Pattern, dx: int, dy: int) -> Pattern:
    """Copies of a dot in an unbroken straight line, from its own place to the offset (dx, dy)."""
    steps = max(abs(dx), abs(dy))
    line = dot
    for step in range(1, steps + 1):
        line |= dot.shift(round(dx * step / steps), round(dy * step / steps))
    return line

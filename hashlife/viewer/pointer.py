"""What pressing and dragging do: move the view, select, draw, erase, or carry a piece.

A *piece* is some cells that float over the pattern, having been pasted or *lifted* from the
selection. It is held by the cell under the pointer. A single cell is given as a `Box` of 1x1.
"""

from typing import Literal, NamedTuple

from .. import ArgumentError, Box, Pattern
from .editing import middle_of, widened
from .hand import Hand
from .picking import object_in
from .player import Player
from .strokes import with_line
from .viewport import Viewport

Tool = Literal["move", "select", "draw", "line", "erase"]

# A gesture is what dragging does between a press and its release. `lift` picks up the selection.
Gesture = Tool | Literal["lift"]

# A press is a *click* if the pointer then stays within this distance, as no hand is quite steady.
_CLICK_PIXELS = 4

# A click on empty space is taken to be meant for any object within a cell, or within this distance.
_NEAR_MISS_PIXELS = 8


class Pixel(NamedTuple):
    """A pixel of the screen, counted from its top-left corner."""

    column: int
    row: int


class _Press(NamedTuple):
    """How things stood when a gesture began."""

    pixel: Pixel
    anchor: Box
    """The cells that were pressed, or the selection if that is being stretched."""
    pattern: Pattern


class Pointer:
    """The mouse or the finger, with its tool."""

    def __init__(self, player: Player, viewport: Viewport, hand: Hand) -> None:
        self.tool: Tool = "move"
        self.gesture: Gesture | None = None
        self.chosen_state = 1
        """The cell state that the user has chosen to draw with."""
        self._player = player
        self._viewport = viewport
        self._hand = hand
        self._pixel: Pixel | None = None  # Where the pointer was last seen.
        self._press: _Press | None = None
        self._is_finger = False
        self._may_be_click = False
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

    def leave(self) -> None:
        """Notes that the mouse has left the picture. A piece then waits at its centre, in sight."""
        self._pixel = None

    def forget_finger(self) -> None:
        """Forgets where a finger last touched, as unlike a mouse it is no longer there."""
        if self._is_finger:
            self.leave()

    def press(self, pixel: Pixel, manner: str) -> None:
        """Begins a gesture, or drops the piece.

        The manner is `touch` for a finger, `shift` if that key is held, `other-button` for any but
        the main button, and otherwise `plain`.
        """
        hand = self._hand
        self._viewport.pin()
        self._pixel = pixel
        self._press = _Press(pixel, self.cells_under, self._player.scene.pattern)
        self._is_finger = manner == "touch"
        self._may_be_click = False
        self._has_gesture_edited = False
        self.gesture = None
        if manner == "other-button":
            self.gesture = "move"
        elif hand.piece:
            # A finger cannot hover, so it only carries the piece, which a button then drops.
            if not self._is_finger:
                hand.drop(self.cells_under)
        elif manner == "shift":
            self.gesture = "select"
            if hand.box:
                # The selection is stretched to take in the pointer.
                self._press = self._press._replace(anchor=hand.box)
            self.move(pixel)
        elif self.tool in ("draw", "line", "erase"):
            self._begin_stroke(pixel)
        else:
            self.gesture = "lift" if self._is_over_selection() else self.tool
            self._may_be_click = True

    def _is_over_selection(self) -> bool:
        box = self._hand.box
        # `around` gives the smallest box that holds both. It is no larger if the cell is inside.
        return box is not None and box.around(middle_of(self.cells_under)) == box

    def _begin_stroke(self, pixel: Pixel) -> None:
        """Begins a *stroke*, which is a gesture that draws or erases."""
        if self._viewport.camera.cells_per_pixel > 1:
            raise ArgumentError("a pixel is many cells at this scale; zoom in to draw or erase")
        self._player.stop_here()
        # If the first cell already has the state to be drawn, Draw erases instead. A click
        # therefore toggles a cell.
        cell = self.cells_under
        is_drawn_already = self._player.scene.pattern[cell.x, cell.y] == self.state
        self.gesture = "erase" if is_drawn_already and self.tool == "draw" else self.tool
        self.move(pixel)

    def move(self, pixel: Pixel) -> None:
        """Moves the pointer, and goes on with any gesture."""
        press = self._press
        if self.gesture is None or press is None:
            self._pixel = pixel
            return
        if self._may_be_click and _distance(pixel, press.pixel) <= _CLICK_PIXELS:
            return
        self._may_be_click = False
        before = self._pixel or pixel
        self._pixel = pixel
        camera = self._viewport.camera
        if self.gesture == "move":
            self._viewport.pan(before.column - pixel.column, before.row - pixel.row)
        elif self.gesture == "select":
            self._hand.select(press.anchor.around(self.cells_under))
        elif self.gesture == "lift":
            self.end_gesture()
            self._hand.lift(press.anchor)
        elif camera.cells_per_pixel > 1:
            return  # The user has zoomed out in the middle of a stroke.
        elif self.gesture == "line":
            # The whole line is drawn afresh each time, on the pattern as it was before the press.
            self._stroke(press.pattern, press.anchor, self.state)
        else:
            start = camera.cells_under(before.column, before.row)
            state = self.state if self.gesture == "draw" else 0
            self._stroke(self._player.scene.pattern, start, state)

    def _stroke(self, pattern: Pattern, start: Box, state: int) -> None:
        """Shows the pattern with a straight line in this state, from a cell to the pointer."""
        edited = with_line(pattern, start, self.cells_under, state)
        if edited != self._player.scene.pattern:
            self._player.edit(edited, continues_edit=self._has_gesture_edited)
            self._has_gesture_edited = True

    def release(self) -> None:
        was_click = self.gesture is not None and self._may_be_click
        self.end_gesture()
        if was_click:
            self._select_object()

    def end_gesture(self) -> None:
        self.gesture = None
        self._press = None

    def _select_object(self) -> None:
        """Selects the object under the pointer, or nothing if there is none."""
        self._hand.select(None)
        camera = self._viewport.camera
        margin = max(_NEAR_MISS_PIXELS * camera.cells_per_pixel // camera.pixels_per_cell, 1)
        for aim in (self.cells_under, widened(self.cells_under, margin)):
            if cells := object_in(self._player.scene.pattern, aim):
                self._hand.select_cells(cells)
                return

    def cancel_gesture(self) -> None:
        """Ends the gesture, and takes back for good whatever it drew.

        This is for when a second finger comes down, which shows that the gesture is a pinch.
        """
        if self.gesture and self._has_gesture_edited:
            self._player.undo()
            self._player.history.undone.clear()  # This leaves Redo nothing to bring back.
        self.end_gesture()
        self._pixel = None


def _distance(first: Pixel, second: Pixel) -> int:
    return max(abs(first.column - second.column), abs(first.row - second.row))

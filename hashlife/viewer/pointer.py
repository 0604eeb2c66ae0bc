"""What pressing and dragging do: move the view, select, draw, erase, or carry a piece."""

import functools
import operator
from collections.abc import Callable
from typing import Literal

from .. import ArgumentError, Box, Pattern
from .editing import in_place_of, within_grid, without_cells
from .piece import Piece, middle_of
from .player import Player
from .viewport import Viewport

Tool = Literal["move", "select", "draw", "erase"]

_Pixel = tuple[int, int]


class Pointer:
    def __init__(self, player: Player, viewport: Viewport) -> None:
        self._player, self._viewport = player, viewport
        self.tool: Tool = "move"
        self.pixel: _Pixel | None = None
        self.selection: Box | None = None
        self.piece: Piece | None = None
        self.gesture: Tool | Literal["lift"] | None = None
        self.chosen_state = 1
        self._anchor: Box | None = None
        self._has_edited = False

    @property
    def under(self) -> Box:
        camera = self._viewport.camera
        return camera.cells_under(*self.pixel or camera.centre)

    @property
    def state(self) -> int:
        """That which is drawn."""
        states = self._player.scene.pattern.rule.states
        return self.chosen_state if self.chosen_state < states else 1

    def press(self, pixel: _Pixel, manner: str) -> None:
        """The manner is `extend` with Shift, `aside` with another button, or else `plain`."""
        self.pixel, self.gesture, self._has_edited = pixel, None, False
        under, selection = self.under, self.selection
        tool = {"aside": "move", "extend": "select"}.get(manner, self.tool)
        is_within = selection and selection.around(middle_of(under)) == selection
        if self.piece and manner != "aside":
            self.drop()
        elif is_within and manner == "plain" and tool in ("move", "select"):
            self.gesture, self._anchor = "lift", under
        elif tool == "move":
            self.gesture = "move"
        elif tool == "select":
            self.gesture = "select"
            if manner == "extend" and selection:
                self._anchor = selection
                self.move(pixel)
            else:
                self._anchor, self.selection = under, None
        elif self._viewport.camera.pixel_cells > 1:
            raise ArgumentError("a pixel is many cells at this scale; zoom in to draw or erase")
        else:
            # A stroke that begins on its own state erases, so that a click turns a cell over.
            is_drawn = self._player.scene.pattern[under.x, under.y] == self.state
            self.gesture = "erase" if tool == "erase" or is_drawn else "draw"
            self.move(pixel)

    def move(self, pixel: _Pixel) -> None:
        before, self.pixel, camera = self.pixel or pixel, pixel, self._viewport.camera
        if self.gesture == "move":
            self._viewport.pan(before[0] - pixel[0], before[1] - pixel[1])
        elif self.gesture == "select" and self._anchor:
            self.selection = self._anchor.around(self.under)
        elif self.gesture == "lift":
            if self.selection and self._anchor and pixel != before:
                self._player.halt()
                self.piece = Piece.lifted(self._player.scene.pattern, self.selection, self._anchor)
                self.selection = self.gesture = None
        elif self.gesture and camera.pixel_cells == 1:
            self._stroke(camera.cells_under(*before), self.under)

    def _stroke(self, start: Box, end: Box) -> None:
        self._player.halt()
        pattern, dx, dy = self._player.scene.pattern, end.x - start.x, end.y - start.y
        dot = Pattern.from_array([[self.state]], pattern.rule.on_plane, engine=pattern.engine)
        steps = max(abs(dx), abs(dy), 1)
        line = (dot.shift(round(dx * n / steps), round(dy * n / steps)) for n in range(steps + 1))
        cells = functools.reduce(operator.or_, line).shift(start.x, start.y)
        cells = in_place_of(within_grid(cells, pattern.rule), pattern)
        edited = pattern | cells if self.gesture == "draw" else without_cells(pattern, cells)
        if edited != pattern:
            self._player.edit(edited, goes_on=self._has_edited)
            self._has_edited = True

    def release(self) -> None:
        self.gesture = None

    def take_back(self) -> None:
        """A second finger shows that the first was not meant to draw."""
        if self.gesture and self._has_edited:
            self._player.retrace(backwards=True)
            self._player.history.undone.clear()
        self.gesture = self.pixel = None

    def change(self, changed: Callable[[Piece], Piece]) -> None:
        """Changes the piece, or else the selected cells where they are."""
        if self.piece:
            self.piece = changed(self.piece)
        elif self.selection:
            origin, pattern = Box(0, 0, 1, 1), self._player.scene.pattern
            self._land(changed(Piece.lifted(pattern, self.selection, origin)), origin)

    def drop(self) -> None:
        if self.piece:
            self._land(self.piece, self.under)

    def _land(self, piece: Piece, grip: Box) -> None:
        pattern = self._player.scene.pattern
        in_phase = piece.in_phase_with(pattern)
        self._player.edit(in_phase.dropped(pattern, grip))
        if in_phase is not piece:
            self._player.notices.append(
                "Under B0, odd and even generations do not mix, so the piece went on by one"
            )
        self.piece, self.selection = None, in_phase.moved(grip.x, grip.y).frame

    def put_back(self) -> None:
        if self.piece:
            self.selection, self.piece = self.piece.source, None

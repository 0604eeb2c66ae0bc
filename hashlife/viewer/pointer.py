"""What pressing and dragging do: move the view, select, draw or erase."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal

from .. import ArgumentError, Box, Pattern
from .editing import in_place_of, with_cells, without_cells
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
        self.gesture: Tool | None = None
        self._anchor: Box | None = None
        self._has_edited = False

    def press(self, pixel: _Pixel, manner: str) -> None:
        """The manner is `extend` with Shift, `aside` with another button, or else `plain`."""
        camera, self.pixel = self._viewport.camera, pixel
        under = camera.cells_under(*pixel)
        tool = {"aside": "move", "extend": "select"}.get(manner, self.tool)
        self.gesture, self._has_edited = None, False
        if tool == "move":
            self.gesture = "move"
        elif tool == "select":
            self.gesture = "select"
            if manner == "extend" and self.selection:
                self._anchor = self.selection
                self.move(pixel)
            else:
                self._anchor, self.selection = under, None
        elif camera.pixel_cells > 1:
            raise ArgumentError("a pixel is many cells at this scale; zoom in to draw or erase")
        else:
            # A stroke that begins on a live cell erases, so that a click turns a cell over.
            is_erasing = tool == "erase" or self._player.scene.population_in(under)
            self.gesture = "erase" if is_erasing else "draw"
            self.move(pixel)

    def move(self, pixel: _Pixel) -> None:
        before, self.pixel, camera = self.pixel or pixel, pixel, self._viewport.camera
        if self.gesture == "move":
            self._viewport.pan(before[0] - pixel[0], before[1] - pixel[1])
        elif self.gesture == "select" and self._anchor:
            self.selection = _around(self._anchor, camera.cells_under(*pixel))
        elif self.gesture and camera.pixel_cells == 1:
            self._stroke(camera.cells_under(*before), camera.cells_under(*pixel))

    def _stroke(self, start: Box, end: Box) -> None:
        self._player.halt()
        pattern = self._player.scene.pattern
        cells = Pattern.from_cells(_line(start, end), engine=pattern.engine)
        cells = in_place_of(cells, pattern)
        edited = (with_cells if self.gesture == "draw" else without_cells)(pattern, cells)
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


def _around(one: Box, other: Box) -> Box:
    left, right = min(one.x, other.x), max(one.x + one.width, other.x + other.width)
    top, bottom = min(one.y, other.y), max(one.y + one.height, other.y + other.height)
    return Box(left, top, right - left, bottom - top)


def _line(start: Box, end: Box) -> Iterator[tuple[int, int]]:
    dx, dy = end.x - start.x, end.y - start.y
    steps = max(abs(dx), abs(dy), 1)
    for step in range(steps + 1):
        yield start.x + round(dx * step / steps), start.y + round(dy * step / steps)

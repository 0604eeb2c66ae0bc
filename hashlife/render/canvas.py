"""Where cells fall in an image, and the painting of them there.

A *view* is a rectangle of cells, cut into pixels that are each `scale` cells wide. A pixel's
*density* is in proportion to its live cells, and decides its *shade*. It is *lit* if it has any.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..boxes import Box
from ..pattern import Pattern
from ..tree.loan import Loan
from . import labels
from .density import View, shades
from .states import in_colour
from .themes import DARK, SHADE_COUNT, Theme, palette_of

if TYPE_CHECKING:
    from PIL import Image

_PALETTE_SIZE = 256

# Unless the caller gives a size, a cell is at most this many pixels wide.
_LARGEST_DEFAULT_ZOOM = 16

# Lines are drawn between cells that are at least this many pixels wide.
_LEAST_ZOOM_FOR_LINES = 5

# A margin is `_LEAST_MARGIN` cells wide, plus one more for every `_CELLS_PER_MARGIN_CELL` cells
# along the pattern's longer side.
_LEAST_MARGIN = 2
_CELLS_PER_MARGIN_CELL = 30

# Small things are easily missed when zoomed out, so they are drawn thicker. They are recognised by
# how few pixels are lit near them. Once a pixel is 3 cells wide, a glider lights at most 4.
_GLIDER_SCALE = 3
_GLIDER_PIXELS = 4
# Once a pixel is 8 cells wide, a stream of gliders is a line at most two pixels thick. It lights at
# most 22 pixels of the 11×11 square in which `shades` counts them.
_STREAM_SCALE = 8
_STREAM_PIXELS = 22


class Canvas(NamedTuple):
    """An image with a view at its centre. Each pixel of the view is enlarged `zoom` times."""

    view: View
    zoom: int
    width: int
    height: int
    theme: Theme

    @classmethod
    def fitting(
        cls, box: Box | None, size: tuple[int, int], *, margin: bool, exact_size: bool, theme: Theme
    ) -> Canvas:
        """A canvas that shows the box as large as it can.

        Args:
            box: the cells to show, or None for an empty pattern.
            size: the most (width, height) in pixels.
            margin: also show some of the cells around the box.
            exact_size: take the whole of `size`, and not only as much as the box needs.
        """
        box = box or Box(0, 0, 1, 1)
        if margin:
            border = _LEAST_MARGIN + max(box.width, box.height) // _CELLS_PER_MARGIN_CELL
            box = _grown(box, box.width + 2 * border, box.height + 2 * border)
        width, height = size
        view = View.fitting(box, width, height)
        zoom = max(min(width // box.width, height // box.height), 1)
        if not exact_size:
            zoom = min(zoom, _LARGEST_DEFAULT_ZOOM)
            width = view.columns * zoom
            height = view.rows * zoom
        elif margin and zoom > 1:
            # The margin grows to fill the image, so that the lines between cells do too.
            view = View(_grown(box, width // zoom, height // zoom), scale=1)
        return cls(view, zoom, width, height, theme)

    def describe(self) -> str:
        """The two lines of a caption that give the image's size, scale and top-left cell."""
        if self.zoom > 1:
            scale = f"1 cell = {self.zoom} x {self.zoom} pixels"
        else:
            scale = labels.scale("pixel", self.view.scale, self.view.scale)
        return f"{self.width:,} x {self.height:,} pixels, {scale}\n{self._describe_corner()}"

    def _describe_corner(self) -> str:
        """Names the image's top-left whole cell, which may lie in the padding around the view."""
        view_left, view_top = self._view_corner()
        # The padding has room for some whole columns and rows of the enlarged view. The pixels that
        # are left over, `left` and `top`, come before the first of those.
        columns_before, left = divmod(view_left, self.zoom)
        rows_before, top = divmod(view_top, self.zoom)
        x = self.view.box.x - columns_before * self.view.scale
        y = self.view.box.y - rows_before * self.view.scale
        text = f"top-left cell {labels.point(x, y)}"
        if left or top:
            text += f", at pixel ({left}, {top})"
        return text

    def _view_corner(self) -> tuple[int, int]:
        """The pixel of the image at which the view begins."""
        spare_width = self.width - self.view.columns * self.zoom
        spare_height = self.height - self.view.rows * self.zoom
        return spare_width // 2, spare_height // 2

    def loan(self, pattern: Pattern, frames: int = 1) -> Loan:
        """Borrows the memory to paint this many frames."""
        # A frame takes a byte for each pixel, and Pillow holds all the frames of an animation at
        # once. Painting a frame takes the memory of two more.
        image_bytes = (frames + 2) * self.width * self.height
        if frames == 1:
            return self.view.loan(pattern, image_bytes)
        return self.view.loan(pattern, image_bytes, "take fewer frames, or a smaller --size")

    def peak(self, patterns: Sequence[Pattern]) -> float:
        """The density of the fullest pixel in any of the patterns."""
        if self.view.scale == 1:
            return 1.0
        return max(float(self.view.densities(pattern).max()) for pattern in patterns)

    def paint(self, pattern: Pattern, peak: float | None = None) -> Image.Image:
        """The pattern as an image with a palette, whose first colour is the background.

        `peak` is the density that gets the last shade. By default, it is the pattern's greatest.
        """
        if pattern.rule.states > 2:
            pixels, colours = in_colour(self.view, pattern, peak)
            # The cells have the rule's own colours, whatever the theme. The dark theme gives only
            # the colours of the lines and of the outside of a grid.
            theme = DARK
        else:
            pixels = _shaded(self.view, pattern, peak)
            colours = palette_of(self.theme)
            theme = self.theme

        # The colours of the lines and of the outside of a grid come last in the palette. If the
        # rule's states fill the palette, its last two states are drawn in the colour of the state
        # before them.
        line_index = min(len(colours), _PALETTE_SIZE - 2)
        outside_index = line_index + 1
        has_lines = self.zoom >= _LEAST_ZOOM_FOR_LINES
        grid = pattern.rule.bounds(self.view.box)  # A bounded grid's rectangle, or else None.
        if has_lines or grid:
            if len(colours) > line_index:
                pixels = pixels.clip(0, line_index - 1)
            colours = [*colours[:line_index], theme.lines, theme.outside]

        if grid:
            pixels[~self.view.pixels_showing(grid)] = outside_index
        if self.zoom > 1:
            pixels = pixels.repeat(self.zoom, axis=0).repeat(self.zoom, axis=1)
        if has_lines:
            # A line takes the first row or column of each cell. Writing to these slices changes
            # `pixels` itself.
            top_edges = pixels[:: self.zoom]
            left_edges = pixels[:, :: self.zoom]
            for edges in (top_edges, left_edges):
                edges[edges != outside_index] = line_index

        image = self._centred(pixels, padding_index=outside_index if grid else 0)
        image.putpalette([channel for colour in colours for channel in colour])
        return image

    def _centred(self, pixels: NDArray[np.uint8], padding_index: int) -> Image.Image:
        """An image of the canvas's size, with the enlarged view's pixels at its centre."""
        from PIL import Image

        inner = Image.fromarray(pixels)
        if inner.size == (self.width, self.height):
            return inner
        image = Image.new("L", (self.width, self.height), padding_index)
        image.paste(inner, self._view_corner())
        return image


def _shaded(view: View, pattern: Pattern, peak: float | None) -> NDArray[np.uint8]:
    """The shade of each pixel, for a pattern of two states."""
    if view.scale >= _STREAM_SCALE:
        thicken_up_to = _STREAM_PIXELS
    elif view.scale >= _GLIDER_SCALE:
        thicken_up_to = _GLIDER_PIXELS
    else:
        thicken_up_to = 0
    return shades(view.densities(pattern), SHADE_COUNT, peak=peak, thicken_up_to=thicken_up_to)


def _grown(box: Box, width: int, height: int) -> Box:
    """A larger box with the same centre."""
    return Box(box.x - (width - box.width) // 2, box.y - (height - box.height) // 2, width, height)

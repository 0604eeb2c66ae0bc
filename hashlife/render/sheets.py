"""What a canvas shows, before it is enlarged or laid out on hexagons.

A *sheet* has an *entry* for each cell under the canvas. Zoomed out, it has one for each square of
cells that is as wide as a pixel. Those squares are counted from the canvas's origin. Images, SVG
and the terminal's pictures are all made from sheets.
"""

from collections.abc import Sequence
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from ..boxes import NOWHERE, Box, widened
from ..pattern import Pattern, tree_of
from ..rule.colours import Colour
from ..tree.loan import Loan
from . import hexagons
from .canvas import Canvas, covering
from .density import View, shades
from .states import in_colour
from .themes import SHADE_COUNT, Inks

# Small things are easily missed when zoomed out, so they are drawn thicker. They are recognised by
# how few pixels are lit near them. Once a pixel is 3 cells wide, a glider lights at most 4.
_GLIDER_SCALE = 3
_GLIDER_PIXELS = 4
# Once a pixel is 8 cells wide, a stream of gliders is a line at most two pixels thick. It lights at
# most 22 pixels of the 11×11 square in which `shades` counts them.
_STREAM_SCALE = 8
_STREAM_PIXELS = 22

# On hexagons, the entries are padded out to the sheet's area, and then copied to their pixels.
_BYTES_PER_HEXAGONAL_ENTRY = 8

_Number = TypeVar("_Number", bound=np.generic)


class Sheet(NamedTuple):
    """Which cells each entry stands for. The entries themselves are arrays by [row, column]."""

    canvas: Canvas
    area: Box
    """All the entries, counted from the canvas's origin."""
    view: View
    """The cells that are drawn, which are those under the canvas and in its window."""

    @classmethod
    def under(cls, canvas: Canvas) -> "Sheet":
        x, y = canvas.origin
        area = covering(canvas.visible_cells.shift(-x, -y), 1, canvas.scale)
        if canvas.hexagonal:
            area = widened(area, 1)  # This allows for the rounding in `pixels_of`.
        cells = covering(area, canvas.scale, 1).shift(x, y)
        if window := canvas.window:
            # The view must begin where an entry does, but may end within one.
            entries = covering(window.shift(-x, -y), 1, canvas.scale)
            corner = covering(entries, canvas.scale, 1).shift(x, y)
            cells = overlap(cells, window.around(corner._replace(width=1, height=1)))
        return cls(canvas, area, View(cells, canvas.scale))

    def loan(
        self, pattern: Pattern, more_bytes: int = 0, remedy: str = "choose a smaller --size"
    ) -> Loan:
        """Borrows the memory for the entries, and `more_bytes` besides."""
        size_bytes = self.view.bytes_to_draw(pattern) + more_bytes
        if self.canvas.hexagonal:
            size_bytes += self.area.width * self.area.height * _BYTES_PER_HEXAGONAL_ENTRY
        return Loan(tree_of(pattern).store, "the picture", size_bytes, remedy)

    def entries_of(self, cells: Box) -> Box:
        """The entries that show any of some cells, counted from the sheet's first."""
        if cells == NOWHERE:
            return NOWHERE
        x, y = self.canvas.origin
        entries = covering(cells.shift(-x, -y), 1, self.canvas.scale)
        return entries.shift(-self.area.x, -self.area.y)

    def inside(self, pattern: Pattern) -> Box:
        """The entries that are in the window, and on the pattern's grid if it has one."""
        cells = self.view.box
        return self.entries_of(overlap(cells, pattern.rule.bounds(cells) or cells))

    def multiples_of(self, spacing: int) -> tuple[slice, slice]:
        """The rows whose y is a multiple of a number, and the columns whose x is."""
        first = self.area.shift(*self.canvas.origin)
        return slice(-first.y % spacing, None, spacing), slice(-first.x % spacing, None, spacing)

    def padded(self, of_view: NDArray[_Number]) -> NDArray[_Number]:
        """All the entries, from those of the view. Any that are beyond the window are zero."""
        shape = (self.area.height, self.area.width)
        if of_view.shape == shape:
            return of_view
        entries = np.zeros(shape, of_view.dtype)
        entries[slices_of(self.entries_of(self.view.box))] = of_view
        return entries

    def coloured(
        self, pattern: Pattern, inks: Inks, peak: float | None = None
    ) -> tuple[NDArray[np.uint8], list[Colour]]:
        """The entries, and the colours that they index, of which the first is the background.

        If an entry is one cell, it is that cell's state. `peak` is the density that gets the
        strongest colour. By default, it is the greatest in the view.
        """
        if self.view.box == NOWHERE:
            return self.padded(np.zeros((0, 0), np.uint8)), list(inks.states)
        if self.view.scale == 1:
            return self.padded(pattern.to_array(self.view.box)), list(inks.states)
        if pattern.rule.states == 2:
            return self.padded(self._shaded(pattern, peak)), [inks.background, *inks.shades]
        entries, colours = in_colour(self.view, pattern, inks.states, peak, self._thicken_up_to)
        return self.padded(entries), colours

    def lit_by(self, pattern: Pattern) -> NDArray[np.bool_]:
        """Whether each entry would show something of a pattern."""
        if self.view.box == NOWHERE:
            return self.padded(np.zeros((0, 0), bool))
        return self.padded(self._shaded(pattern, None) > 0)

    def peak(self, patterns: Sequence[Pattern]) -> float:
        """The density of the fullest entry in any of the patterns."""
        if self.view.scale == 1:
            return 1.0
        return max(float(self.view.densities(pattern).max()) for pattern in patterns)

    @property
    def _thicken_up_to(self) -> int:
        if self.view.scale >= _STREAM_SCALE:
            return _STREAM_PIXELS
        if self.view.scale >= _GLIDER_SCALE:
            return _GLIDER_PIXELS
        return 0

    def _shaded(self, pattern: Pattern, peak: float | None) -> NDArray[np.uint8]:
        densities = self.view.densities(pattern)
        return shades(densities, SHADE_COUNT, peak=peak, thicken_up_to=self._thicken_up_to)

    def pixels_of(self, entries: NDArray[_Number]) -> NDArray[_Number]:
        """The canvas's pixels, if its zoom is 1. On squares, they are the entries themselves.

        On hexagons, each row of entries is moved left, and every eighth shares its row of pixels
        with the one before. The greater entry then wins, so that nothing which is lit goes missing.
        """
        if not self.canvas.hexagonal:
            return entries
        width, height = self.canvas.size
        left, top = self.canvas.corner
        pixels = np.zeros((height, width), entries.dtype)
        for y, line in enumerate(entries, start=self.area.y):
            row = top + (hexagons.ROW * y + hexagons.HEIGHT // 2) // hexagons.WIDTH
            if 0 <= row < height:
                first = y // 2 - left - self.area.x  # This is the entry at the image's left edge.
                np.maximum(pixels[row], line[first : first + width], out=pixels[row])
        return pixels


def overlap(first: Box, second: Box) -> Box:
    """The cells that are in both boxes, or NOWHERE."""
    left = max(first.x, second.x)
    top = max(first.y, second.y)
    right = min(first.x + first.width, second.x + second.width)
    bottom = min(first.y + first.height, second.y + second.height)
    if left >= right or top >= bottom:
        return NOWHERE
    return Box(left, top, right - left, bottom - top)


def slices_of(box: Box) -> tuple[slice, slice]:
    """The index of a rectangle in an array by [row, column]."""
    return slice(box.y, box.y + box.height), slice(box.x, box.x + box.width)

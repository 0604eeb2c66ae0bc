"""Choosing the canvas for a picture: how large its cells are drawn, and where.

Lengths are counted in *grains*, of which `hexagons.WIDTH` make the width of a cell.
"""

import functools
from collections.abc import Sequence
from typing import NamedTuple

from ..boxes import Box, widened
from ..pattern import Pattern
from .canvas import Canvas, covering
from .density import View, divide_up
from .hexagons import WIDTH as GRAINS_PER_CELL
from .icons import LEAST_ZOOM_FOR_ICONS
from .sheets import overlap
from .themes import Theme

# A margin is `_LEAST_MARGIN` cells wide, plus one more for every `_CELLS_PER_MARGIN_CELL` cells
# along the pattern's longer side.
_LEAST_MARGIN = 2
_CELLS_PER_MARGIN_CELL = 30

# If the caller gives no size, a picture may grow to this many pixels a side, so that its cells or
# their icons can be read. The zooms are the widths of a cell, in pixels, at which they can be.
LONGEST_DEFAULT_SIDE = 2400
_READABLE_ZOOM = 2
_READABLE_ICON_ZOOM = 16

# Hexagons that are no larger than a pixel may be drawn this many pixels from their true places.
_HEXAGON_SLACK = 1


class Subject(NamedTuple):
    """The part of the plane that a picture must show."""

    origin: tuple[int, int]
    grains: Box
    """The rectangle, counted from the top left of the cell `origin`."""
    hexagonal: bool
    window: Box | None

    @classmethod
    def of(
        cls,
        frames: Sequence[Pattern],
        theme: Theme,
        *,
        window: Box | None,
        extent: Box | None,
        has_margin: bool = True,
    ) -> "Subject":
        """The caller's window, or else what some frames have within their extent, and a margin.

        The extent of an empty pattern is None.
        """
        rule = frames[0].rule
        hexagonal = theme.draws_hexagons(rule)
        box = window or extent or Box(0, 0, 1, 1)
        margin = 0
        if has_margin and not window:
            margin = _LEAST_MARGIN + max(box.width, box.height) // _CELLS_PER_MARGIN_CELL
        origin = (box.x - margin, box.y - margin)
        # On this canvas, a pixel is a grain.
        ruler = Canvas((1, 1), origin=origin, zoom=GRAINS_PER_CELL, hexagonal=hexagonal)
        grains = ruler.pixels_over(box)
        if hexagonal and not window and not rule.bounds():
            # A box of hexagons is a parallelogram, whose sharp corners are often empty.
            lit = list(filter(None, map(ruler.pixels_lit_by, frames)))
            if lit:
                grains = overlap(grains, functools.reduce(Box.around, lit))
        return cls(origin, widened(grains, margin * GRAINS_PER_CELL), hexagonal, window)

    def within(self, most: tuple[int, int], largest_zoom: int) -> Canvas:
        """A canvas of the subject's own shape, with at most this width and height."""
        zoom, scale = self._magnification(most)
        zoom = min(zoom, largest_zoom)
        _, _, width, height = self._pixels(zoom, scale)
        return self._canvas((min(width, most[0]), min(height, most[1])), zoom, scale)

    def readable(self, usual: Canvas, most: tuple[int, int], *, has_icons: bool) -> Canvas:
        """The usual canvas, or one of at most this size if that lets the cells or icons be read."""
        if has_icons and usual.zoom < _READABLE_ICON_ZOOM:
            large = self.within(most, _READABLE_ICON_ZOOM)
            if large.zoom >= max(LEAST_ZOOM_FOR_ICONS, usual.zoom):
                return large
        if usual.zoom < _READABLE_ZOOM:
            large = self.within(most, _READABLE_ZOOM)
            if large.scale == 1:
                return large
        return usual

    def filling(self, size: tuple[int, int]) -> Canvas:
        """A canvas of exactly this size, with the subject as large as it can be at its centre."""
        return self._canvas(size, *self._magnification(size))

    def _magnification(self, size: tuple[int, int]) -> tuple[int, int]:
        """The greatest zoom and the least scale at which the subject fits."""
        width, height = size
        _, _, grains_across, grains_down = self.grains
        zoom = min(
            width * GRAINS_PER_CELL // grains_across, height * GRAINS_PER_CELL // grains_down
        )
        if zoom > 1:
            return zoom, 1
        if self.hexagonal:
            # One more pixel is allowed for, as the subject need not begin where a pixel does.
            width = max(width - 2 * _HEXAGON_SLACK - 1, 1)
            height = max(height - 2 * _HEXAGON_SLACK - 1, 1)
        cells_across = divide_up(grains_across, GRAINS_PER_CELL)
        cells_down = divide_up(grains_down, GRAINS_PER_CELL)
        return 1, View.fitting(Box(0, 0, cells_across, cells_down), width, height).scale

    def _pixels(self, zoom: int, scale: int) -> Box:
        """The pixels that the subject takes, counted from its origin."""
        pixels = covering(self.grains, zoom, GRAINS_PER_CELL * scale)
        return widened(pixels, _HEXAGON_SLACK) if self.hexagonal and zoom == 1 else pixels

    def _canvas(self, size: tuple[int, int], zoom: int, scale: int) -> Canvas:
        pixels = self._pixels(zoom, scale)
        left = (size[0] - pixels.width) // 2 - pixels.x
        top = (size[1] - pixels.height) // 2 - pixels.y
        if not self.window and not self.hexagonal:
            # There are cells all the way to the edges, and they begin with a whole one.
            left -= left % zoom
            top -= top % zoom
        return Canvas(size, (left, top), self.origin, zoom, scale, self.hexagonal, self.window)

"""Where cells fall in an image. All the arithmetic is on integers, and exact at any distance.

Both pixels and cells are measured in *grains*, of which `hexagons.WIDTH` make the width of a cell.
"""

from __future__ import annotations

import dataclasses
from collections.abc import Sequence

import numpy as np

from ..boxes import Box, as_box
from ..errors import ArgumentError
from ..pattern import Pattern, check_pattern
from ..support.arguments import as_tuple
from ..support.pickles import public
from ..support.quantities import as_integer
from . import hexagons
from .checks import checked_window, checked_zoom
from .density import View, checked_scale, divide_up
from .hexagons import WIDTH as GRAINS_PER_CELL

# The outermost cells on hexagons are found in a view with at most this many pixels along a side.
_SURVEY_SIDE = 256


@public
@dataclasses.dataclass(frozen=True)
class Canvas:
    """The part of the plane that an image shows, and how large it is drawn.

    Pixels are given as (column, row), and rectangles of them as boxes. They may lie off the image.

    Args:
        size: the image's (width, height) in pixels.
        corner: the pixel at which the top left of the cell `origin` lies.
        origin: any cell, as (x, y).
        zoom: the width of a cell in pixels.
        scale: the width of a pixel in cells, which is a power of two times 1, 3, 5 or 7. Either
            this or `zoom` is 1.
        hexagonal: whether the cells are hexagons. Each row is then half a cell to the left of the
            one above, and rows are 7/8 of a cell's width apart.
        window: if given, only the cells in this (x, y, width, height) are drawn. A pixel that holds
            some of them may also show cells above and to the left of them.
    """

    size: tuple[int, int]
    corner: tuple[int, int] = (0, 0)
    origin: tuple[int, int] = (0, 0)
    zoom: int = 1
    scale: int = 1
    hexagonal: bool = False
    window: Box | None = None

    def __post_init__(self) -> None:
        checked = {
            "size": _as_pair(self.size, "a size", least=1),
            "corner": _as_pair(self.corner, "a corner"),
            "origin": _as_pair(self.origin, "an origin"),
            "zoom": checked_zoom(self.zoom),
            "scale": checked_scale(self.scale),
            "window": checked_window(self.window),
        }
        for name, value in checked.items():
            object.__setattr__(self, name, value)
        if self.zoom > 1 and self.scale > 1:
            raise ArgumentError("a canvas is zoomed either in or out; leave zoom or scale as 1")

    @property
    def visible_cells(self) -> Box:
        """A box that holds every cell that is at least partly in the image."""
        return self.cells_under((0, 0, *self.size))

    def cell_at(self, column: int, row: int) -> tuple[int, int]:
        """The cell at the middle of a pixel."""
        # These are in parts of a grain, of which `zoom` make one.
        half_pixel = self.scale * GRAINS_PER_CELL // 2
        across = (2 * (as_integer(column, "the column") - self.corner[0]) + 1) * half_pixel
        down = (2 * (as_integer(row, "the row") - self.corner[1]) + 1) * half_pixel
        if self.hexagonal:
            x, y = hexagons.cell_at(across, down, self.zoom)
        else:
            x = across // (GRAINS_PER_CELL * self.zoom)
            y = down // (GRAINS_PER_CELL * self.zoom)
        return self.origin[0] + x, self.origin[1] + y

    def cells_under(self, pixels: Sequence[int]) -> Box:
        """A box that holds all the cells which a rectangle of pixels shows."""
        box = Box(*pixels)
        if box.width == box.height == self.scale == 1:
            return Box(*self.cell_at(box.x, box.y), 1, 1)
        from_corner = box.shift(-self.corner[0], -self.corner[1])
        grains = covering(from_corner, GRAINS_PER_CELL * self.scale, self.zoom)
        if self.hexagonal:
            return hexagons.cells_under(grains).shift(*self.origin)
        return covering(grains, 1, GRAINS_PER_CELL).shift(*self.origin)

    def pixels_over(self, cells: Sequence[int]) -> Box:
        """The rectangle of pixels that holds a box of cells."""
        box = as_box(cells).shift(-self.origin[0], -self.origin[1])
        grains = hexagons.grains_over(box) if self.hexagonal else covering(box, GRAINS_PER_CELL, 1)
        return covering(grains, self.zoom, GRAINS_PER_CELL * self.scale).shift(*self.corner)

    def outline(self, cells: Sequence[int]) -> list[tuple[int, int]]:
        """The pixels at the four corners of a box of cells, clockwise from the top left.

        On hexagons they make a parallelogram.
        """
        if not self.hexagonal:
            return _corners(self.pixels_over(cells))
        box = as_box(cells).shift(-self.origin[0], -self.origin[1])
        divisor = GRAINS_PER_CELL * self.scale
        left, top = self.corner
        return [
            (left + across * self.zoom // divisor, top + down * self.zoom // divisor)
            for across, down in (hexagons.corner_at(x, y) for x, y in _corners(box))
        ]

    def pixels_lit_by(self, pattern: Pattern) -> Box | None:
        """A rectangle of pixels round all of a pattern's cells, or None if it has none.

        On hexagons, this is often much narrower than the pixels over the pattern's bounding box.
        """
        check_pattern(pattern)
        box = pattern.bounding_box
        if box is None:
            return None
        whole = self.pixels_over(box)
        if not self.hexagonal:
            return whole

        survey = View.fitting(box, _SURVEY_SIDE, _SURVEY_SIDE)
        rows, columns = np.nonzero(survey.densities(pattern))
        distances_across = 2 * columns - rows  # In half cells, as each row is half a cell back.
        leftmost, rightmost = (
            self.pixels_over(survey.cells_in(int(columns[index]), int(rows[index])))
            for index in (distances_across.argmin(), distances_across.argmax())
        )
        ends = leftmost.around(rightmost)
        return Box(ends.x, whole.y, ends.width, whole.height)


def covering(box: Box, multiplier: int, divisor: int) -> Box:
    """The smallest box that covers this one, when that is scaled by a fraction."""
    left = box.x * multiplier // divisor
    top = box.y * multiplier // divisor
    right = divide_up((box.x + box.width) * multiplier, divisor)
    bottom = divide_up((box.y + box.height) * multiplier, divisor)
    return Box(left, top, right - left, bottom - top)


def _corners(box: Box) -> list[tuple[int, int]]:
    right = box.x + box.width
    bottom = box.y + box.height
    return [(box.x, box.y), (right, box.y), (right, bottom), (box.x, bottom)]


def _as_pair(numbers: Sequence[int], what: str, least: int | None = None) -> tuple[int, int]:
    first, second = as_tuple(numbers, 2, f"{what} is two numbers")
    return as_integer(first, what, least=least), as_integer(second, what, least=least)

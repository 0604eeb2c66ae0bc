"""Where cells fall on the screen, exactly at any distance and scale.

All the arithmetic is on integers. Its unit is the *subcell*, which is one pixel of the closest
view. A cell is 2^CELL_LEVEL subcells wide, and a pixel is 2^level of them, so a shift converts
between the three.
"""

from __future__ import annotations

from typing import NamedTuple

from .. import Box

CELL_LEVEL = 6

# The edges of macrocells line up with the top-left corner of the cell (0, 1), so the subcell (0, 0)
# is put there. Zoomed out, each pixel is then exactly one macrocell, which is the quickest to draw.
_FIRST_ROW = 1

# The library's coordinates go up to 2^65536 cells. The centre of the screen stays within half of
# that distance. Zooming out stops when the widest screen, of 2^13 pixels, spans the other half. So
# no corner of the screen is ever beyond the library's limit.
_FURTHEST_LEVEL = 65535 + CELL_LEVEL
_FURTHEST = 1 << _FURTHEST_LEVEL  # This is the bound on the centre, in subcells.
_HIGHEST_LEVEL = _FURTHEST_LEVEL - 13

# A camera that is fitted to a box makes a cell at most 2^4 pixels wide, and leaves a margin.
_CLOSEST_FIT_LEVEL = CELL_LEVEL - 4
_FIT_MARGIN_PIXELS = 16


class Camera(NamedTuple):
    """The part of the plane that is on the screen, and how large it is drawn.

    The screen has `width` by `height` pixels, each 2^level subcells wide. The subcell (x, y) is at
    its centre.
    """

    x: int
    y: int
    level: int
    width: int
    height: int

    @property
    def pixels_per_cell(self) -> int:
        """The width of a cell in pixels, or 1 if a cell is smaller than a pixel."""
        return 1 << max(CELL_LEVEL - self.level, 0)

    @property
    def cells_per_pixel(self) -> int:
        """The width of a pixel in cells, or 1 if a pixel is smaller than a cell."""
        return 1 << max(self.level - CELL_LEVEL, 0)

    @property
    def centre(self) -> tuple[int, int]:
        """The column and row of the screen's central pixel."""
        return self.width // 2, self.height // 2

    @property
    def visible_cells(self) -> Box:
        """The rectangle of every cell that is at least partly on the screen."""
        return self.cells_under(0, 0, self.width, self.height)

    def _corner(self) -> tuple[int, int]:
        """The screen's top-left corner, in pixels from the subcell (0, 0)."""
        return (self.x >> self.level) - self.width // 2, (self.y >> self.level) - self.height // 2

    def cells_under(self, column: int, row: int, width: int = 1, height: int = 1) -> Box:
        """The cells that a rectangle of the screen's pixels shows."""
        left, top = self._corner()
        pixels = Box(left + column, top + row, width, height)
        return _covering(pixels, self.level, CELL_LEVEL).shift(0, _FIRST_ROW)

    def pixels_over(self, box: Box) -> Box:
        """The pixels that show any of a rectangle of cells. They may be far off the screen."""
        left, top = self._corner()
        pixels = _covering(box.shift(0, -_FIRST_ROW), CELL_LEVEL, self.level)
        return pixels.shift(-left, -top)

    def shows_all_of(self, box: Box) -> bool:
        x, y, width, height = self.pixels_over(box)
        return 0 <= x <= self.width - width and 0 <= y <= self.height - height

    def moved(self, dx: int, dy: int) -> Camera:
        """The camera moved by a distance in subcells, but not beyond the ends of the plane."""
        x = clamped(self.x + dx, -_FURTHEST, _FURTHEST)
        y = clamped(self.y + dy, -_FURTHEST, _FURTHEST)
        return self._replace(x=x, y=y)

    def panned(self, right: int, down: int) -> Camera:
        """The camera moved by a distance in pixels."""
        return self.moved(right << self.level, down << self.level)

    def zoomed(self, doublings: int, column: int, row: int) -> Camera:
        """The camera zoomed in, or out if `doublings` is negative, about a pixel of the screen."""
        level = clamped(self.level - doublings, 0, _HIGHEST_LEVEL)
        right = column - self.width // 2
        down = row - self.height // 2
        # A change of level keeps only the centre in place. So the pixel is panned to the centre
        # first, and is panned back afterwards.
        return self.panned(right, down)._replace(level=level).panned(-right, -down)

    def centred_on(self, box: Box) -> Camera:
        cell = 1 << CELL_LEVEL
        x = box.x * cell + box.width * cell // 2
        y = (box.y - _FIRST_ROW) * cell + box.height * cell // 2
        return self.moved(x - self.x, y - self.y)

    def fitted_to(self, box: Box) -> Camera:
        """The camera centred on the box, and as close as will show all of it."""
        level = max(_level_to_fit(box.width, self.width), _level_to_fit(box.height, self.height))
        level = clamped(level, _CLOSEST_FIT_LEVEL, _HIGHEST_LEVEL)
        return self.centred_on(box)._replace(level=level)


def clamped(number: int, least: int, most: int) -> int:
    return min(max(number, least), most)


def _level_to_fit(cells: int, pixels: int) -> int:
    """The least level at which a length in cells fits into a length in pixels, with margins."""
    free_pixels = max(pixels - 2 * _FIT_MARGIN_PIXELS, 1)
    last_subcell = (cells << CELL_LEVEL) - 1
    # The length fits if last_subcell < free_pixels * 2^level, so their quotient must have at most
    # `level` bits.
    return (last_subcell // free_pixels).bit_length()


def _covering(box: Box, old_level: int, new_level: int) -> Box:
    """The smallest box that covers this one, in other units.

    The old unit is 2^old_level subcells, and the new one is 2^new_level subcells.
    """
    # These are the box's first and last subcells.
    left = box.x << old_level
    top = box.y << old_level
    right = ((box.x + box.width) << old_level) - 1
    bottom = ((box.y + box.height) << old_level) - 1

    x = left >> new_level
    y = top >> new_level
    return Box(x, y, (right >> new_level) - x + 1, (bottom >> new_level) - y + 1)

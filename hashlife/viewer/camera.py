"""Where cells fall on the screen, exactly at any distance and scale.

All the arithmetic is on integers. Its unit is the *subcell*, which is one pixel of the closest
view. A cell is 2^CELL_LEVEL subcells wide, and a pixel is 2^level of them, so a shift converts
between the three. Subcells are square even if the cells are hexagons, and a rectangle of them is
called an *area*.
"""

from __future__ import annotations

from typing import NamedTuple

from .. import Box, Pattern, render

CELL_LEVEL = 6

# The edges of macrocells line up with the top-left corner of the cell (0, 1), so the subcell (0, 0)
# is put there. Zoomed out, each pixel is then exactly one macrocell, which is the quickest to draw.
_ORIGIN = (0, 1)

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
    is_hexagonal: bool = False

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

    def canvas(self, fineness: int = 1) -> render.Canvas:
        """The screen, to be painted with `fineness` pixels along each of its own.

        The fineness must be 1 if a cell is smaller than a pixel.
        """
        left, top = self._corner()
        return render.Canvas(
            size=(self.width * fineness, self.height * fineness),
            corner=(-left * fineness, -top * fineness),
            origin=_ORIGIN,
            zoom=self.pixels_per_cell * fineness,
            scale=self.cells_per_pixel,
            hexagonal=self.is_hexagonal,
        )

    def _corner(self) -> tuple[int, int]:
        """The screen's top-left corner, in pixels from the subcell (0, 0)."""
        return (self.x >> self.level) - self.width // 2, (self.y >> self.level) - self.height // 2

    def _subcells(self) -> render.Canvas:
        """A canvas whose pixels are the subcells."""
        return render.Canvas(
            size=(1, 1), origin=_ORIGIN, zoom=1 << CELL_LEVEL, hexagonal=self.is_hexagonal
        )

    @property
    def visible_cells(self) -> Box:
        """A rectangle with every cell that is at least partly on the screen."""
        return self.canvas().visible_cells

    def cells_under(self, column: int, row: int, width: int = 1, height: int = 1) -> Box:
        """The cells that a rectangle of the screen's pixels shows."""
        return self.canvas().cells_under(Box(column, row, width, height))

    def pixels_over(self, box: Box) -> Box:
        """The pixels that show any of a rectangle of cells. They may be far off the screen."""
        return self.canvas().pixels_over(box)

    def area_of(self, box: Box) -> Box:
        """The smallest area that holds a rectangle of cells."""
        return self._subcells().pixels_over(box)

    def area_lit_by(self, pattern: Pattern) -> Box | None:
        """The smallest area that holds a pattern's cells.

        On hexagons that may be far less than the area of its bounding box, which leans over.
        """
        return self._subcells().pixels_lit_by(pattern)

    def shows_all_of(self, area: Box) -> bool:
        left, top = self._corner()
        screen = Box(*(pixels << self.level for pixels in (left, top, self.width, self.height)))
        return screen.around(area) == screen

    def resized(self, width: int, height: int, *, keeps_corner: bool) -> Camera:
        """The camera for another size of screen. Its centre or its top-left corner stays."""
        camera = self._replace(width=width, height=height)
        if not keeps_corner:
            return camera
        return camera.panned(width // 2 - self.width // 2, height // 2 - self.height // 2)

    def on_cells(self, *, is_hexagonal: bool) -> Camera:
        """The camera for this shape of cell, with the same cells at its centre."""
        if is_hexagonal == self.is_hexagonal:
            return self
        camera = self._replace(is_hexagonal=is_hexagonal)
        return camera.centred_on(camera.area_of(self.cells_under(*self.centre)))

    def distance_in_subcells(self, dx: int, dy: int) -> tuple[int, int]:
        """How far across and down the screen's plane a cell moves, if it moves by (dx, dy)."""
        start = self.area_of(Box(0, 0, 1, 1))
        end = self.area_of(Box(dx, dy, 1, 1))
        return end.x - start.x, end.y - start.y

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

    def centred_on(self, area: Box) -> Camera:
        return self.moved(area.x + area.width // 2 - self.x, area.y + area.height // 2 - self.y)

    def fitted_to(self, area: Box) -> Camera:
        """The camera centred on an area, and as close as will show all of it."""
        level = max(_level_to_fit(area.width, self.width), _level_to_fit(area.height, self.height))
        level = clamped(level, _CLOSEST_FIT_LEVEL, _HIGHEST_LEVEL)
        return self.centred_on(area)._replace(level=level)


def clamped(number: int, least: int, most: int) -> int:
    return min(max(number, least), most)


def _level_to_fit(subcells: int, pixels: int) -> int:
    """The least level at which a length in subcells fits into a length in pixels, with margins."""
    free_pixels = max(pixels - 2 * _FIT_MARGIN_PIXELS, 1)
    last_subcell = subcells - 1
    # The length fits if last_subcell < free_pixels * 2^level, so their quotient must have at most
    # `level` bits.
    return (last_subcell // free_pixels).bit_length()

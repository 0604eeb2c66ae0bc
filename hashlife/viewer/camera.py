"""Where cells fall on the screen, exactly at any distance and scale."""

from __future__ import annotations

from typing import NamedTuple

from .. import Box

# A place is measured in specks, which are the pixels of the closest view: 2^6 to a cell. Rows are
# counted from y = 1, where macrocells begin, so that zoomed out each pixel is one macrocell.
CELL_LEVEL = 6
_FIRST_ROW = 1

# These keep every corner of the screen within the limit on coordinates.
_HIGHEST_LEVEL = 65536 + CELL_LEVEL - 14
_FURTHEST = 1 << 65535 + CELL_LEVEL

_CLOSEST_FIT_LEVEL = 2
_FIT_MARGIN = 16


class Camera(NamedTuple):
    """The speck (x, y) is at the centre of the screen, and a pixel is 2^level specks wide."""

    x: int
    y: int
    level: int
    width: int
    height: int

    @property
    def cell_pixels(self) -> int:
        """The width of a cell in pixels, or 1 if it is less."""
        return 1 << max(CELL_LEVEL - self.level, 0)

    @property
    def pixel_cells(self) -> int:
        """The width of a pixel in cells, or 1 if it is less."""
        return 1 << max(self.level - CELL_LEVEL, 0)

    @property
    def centre(self) -> tuple[int, int]:
        return self.width // 2, self.height // 2

    @property
    def window(self) -> Box:
        """Every cell that is on the screen."""
        return self.cells_under(0, 0, self.width, self.height)

    def _corner(self) -> tuple[int, int]:
        """The screen's, in pixels from the origin."""
        return (self.x >> self.level) - self.width // 2, (self.y >> self.level) - self.height // 2

    def cells_under(self, column: int, row: int, width: int = 1, height: int = 1) -> Box:
        """All that a rectangle of pixels shows."""

        pixels = Box(column, row, width, height).shift(*self._corner())
        return _covering(pixels, self.level, CELL_LEVEL).shift(0, _FIRST_ROW)

    def pixels_over(self, box: Box) -> Box:
        """The pixels that show any of a rectangle of cells. They may be far off the screen."""

        left, top = self._corner()
        return _covering(box.shift(0, -_FIRST_ROW), CELL_LEVEL, self.level).shift(-left, -top)

    def holds(self, box: Box) -> bool:
        x, y, width, height = self.pixels_over(box)
        return 0 <= x <= self.width - width and 0 <= y <= self.height - height

    def moved(self, dx: int, dy: int) -> Camera:
        """By so many specks."""
        x, y = (min(max(place, -_FURTHEST), _FURTHEST) for place in (self.x + dx, self.y + dy))
        return self._replace(x=x, y=y)

    def panned(self, right: int, down: int) -> Camera:
        """By so many pixels."""
        return self.moved(right << self.level, down << self.level)

    def zoomed(self, doublings: int, column: int, row: int) -> Camera:
        """Closer, about a pixel that stays where it is."""
        level = min(max(self.level - doublings, 0), _HIGHEST_LEVEL)
        right, down = column - self.width // 2, row - self.height // 2
        return self.panned(right, down)._replace(level=level).panned(-right, -down)

    def centred_on(self, box: Box) -> Camera:
        x = 2 * box.x + box.width << CELL_LEVEL - 1
        y = 2 * (box.y - _FIRST_ROW) + box.height << CELL_LEVEL - 1
        return self.moved(x - self.x, y - self.y)

    def fitted_to(self, box: Box) -> Camera:
        def level_for(cells: int, pixels: int) -> int:
            room = max(pixels - 2 * _FIT_MARGIN, 1)
            return (((cells << CELL_LEVEL) - 1) // room).bit_length()

        level = max(level_for(box.width, self.width), level_for(box.height, self.height))
        level = min(max(level, _CLOSEST_FIT_LEVEL), _HIGHEST_LEVEL)
        return self.centred_on(box)._replace(level=level)


def _covering(box: Box, old: int, new: int) -> Box:
    """From squares that are 2^old specks wide, to those of 2^new that cover them."""
    x, y = box.x << old >> new, box.y << old >> new
    right, bottom = ((sum(box[axis::2]) << old) - 1 >> new for axis in (0, 1))
    return Box(x, y, right - x + 1, bottom - y + 1)

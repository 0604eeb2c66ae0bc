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

        def span(first: int, pixels: int) -> tuple[int, int]:
            start = first << self.level >> CELL_LEVEL
            return start, ((first + pixels << self.level) - 1 >> CELL_LEVEL) - start + 1

        left, top = self._corner()
        (x, columns), (y, rows) = span(left + column, width), span(top + row, height)
        return Box(x, y + _FIRST_ROW, columns, rows)

    def pixels_over(self, box: Box) -> Box:
        """The pixels that show any of a rectangle of cells. They may be far off the screen."""

        def span(first: int, cells: int) -> tuple[int, int]:
            start = first << CELL_LEVEL >> self.level
            return start, ((first + cells << CELL_LEVEL) - 1 >> self.level) - start + 1

        left, top = self._corner()
        (x, width), (y, height) = span(box.x, box.width), span(box.y - _FIRST_ROW, box.height)
        return Box(x - left, y - top, width, height)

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

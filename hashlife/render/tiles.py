"""Enlarging cells into squares or hexagons, with their icons and the lines between them.

Each pixel of a large cell is one of the cell's *spots*. The first spots are the pixels of its icon,
row by row. A plain cell has an icon of one pixel. The others are its *edge spots*, which lines
cover more and more fully, and last a spot for bold lines. A *tile* gives a colour to each spot, so
all the cells that look alike share a tile.
"""

import functools
import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..rule.colours import Colour
from . import hexagons
from .colours import mixed
from .icons import Icons, icon_pixels
from .palettes import indexed
from .sheets import Sheet
from .themes import Inks

_EDGE_SPOTS = 4
_BOLD_SPOT = -1
_LINE_SPOT = -2  # This is the edge spot that a line covers wholly.

# In a larger cell, the icon's pixels are repeated.
_LARGEST_ICON_SIDE = 255

# The spots of this many rows of pixels are worked out at once, which bounds the memory for that.
ROWS_AT_ONCE = 32


class Look(NamedTuple):
    """What one tile shows."""

    colour: Colour
    state: int = 0
    """The state whose icon it has, or 0 for none."""
    is_outside: bool = False
    """Whether it is beyond the window or the grid, and so has no lines."""


class Tiling(NamedTuple):
    """What all the tiles of a picture have in common."""

    zoom: int
    inks: Inks
    icons: Icons | None
    has_lines: bool

    @property
    def line_width(self) -> int:
        return 1 if self.has_lines else 0

    @property
    def icon_side(self) -> int:
        if not self.icons:
            return 1
        return min(self.zoom - self.line_width, _LARGEST_ICON_SIDE)


@functools.lru_cache(maxsize=8)
def tiles_of(tiling: Tiling, looks: tuple[Look, ...]) -> tuple[NDArray[np.uint8], list[Colour]]:
    """The tiles by [look, spot], and the palette that they index. It begins with the first look."""
    inks = tiling.inks
    icon_spots = tiling.icon_side**2
    tiles = np.empty((len(looks), icon_spots + _EDGE_SPOTS + 1, 3), np.uint8)
    for tile, look in zip(tiles, looks, strict=True):
        tile[:] = at_edge = look.colour
        if tiling.icons and look.state:
            at_edge = inks.background
            icon = icon_pixels(tiling.icons, look.state, tiling.icon_side)
            tile[:icon_spots] = icon.reshape(-1, 3)
        if tiling.has_lines and not look.is_outside:
            line = inks.line_over(at_edge, tiling.zoom)
            for step in range(_EDGE_SPOTS):
                tile[icon_spots + step] = mixed(at_edge, line, (step + 1) / _EDGE_SPOTS)
            tile[_BOLD_SPOT] = inks.bold_lines
    return indexed(tiles, [look.colour for look in looks])


def as_squares(
    sheet: Sheet, looks: NDArray[np.uint16], tiles: NDArray[np.uint8], tiling: Tiling, bold: int
) -> NDArray[np.uint8]:
    """The canvas's pixels. A line takes the first row and the first column of each cell.

    Args:
        looks: the index of each cell's tile.
        bold: the lines at multiples of this are bold, unless it is 0.
    """
    zoom = tiling.zoom
    rows, columns = looks.shape
    pixels = np.empty((rows, zoom, columns, zoom), np.uint8)
    inner_side = zoom - tiling.line_width
    # For each row or column of a cell's pixels that is no line, this is the one of its icon.
    in_icon = np.arange(inner_side) * tiling.icon_side // inner_side
    spots = np.full(zoom, _LINE_SPOT)
    for row in range(zoom):
        if row > tiling.line_width and not tiling.icons:
            pixels[:, row] = pixels[:, row - 1]
            continue
        if row >= tiling.line_width:
            icon_row = in_icon[row - tiling.line_width]
            spots[tiling.line_width :] = icon_row * tiling.icon_side + in_icon
        pixels[:, row] = tiles[:, spots].take(looks, axis=0)

    if bold and tiling.has_lines:
        bold_rows, bold_columns = sheet.multiples_of(bold)
        pixels[bold_rows, 0] = tiles[looks[bold_rows], _BOLD_SPOT, np.newaxis]
        pixels[:, :, bold_columns, 0] = tiles[looks[:, np.newaxis, bold_columns], _BOLD_SPOT]

    # The cells along the edges are only partly in the image.
    width, height = sheet.canvas.size
    left = -sheet.canvas.corner[0] % zoom
    top = -sheet.canvas.corner[1] % zoom
    return pixels.reshape(rows * zoom, columns * zoom)[top : top + height, left : left + width]


def as_hexagons(
    sheet: Sheet, looks: NDArray[np.uint16], tiles: NDArray[np.uint8], tiling: Tiling
) -> NDArray[np.uint8]:
    """The canvas's pixels. `looks` has the index of each cell's tile.

    The spots repeat with each cell across. Downwards, they repeat with each *band*, which is an
    even number of rows of cells, and a whole number of rows of pixels. So they are found only once.
    """
    zoom = tiling.zoom
    width, height = sheet.canvas.size
    band_rows = max(8 // math.gcd(8, zoom), 2)  # Eight rows are always seven cells' widths high.
    band_height = band_rows * zoom * hexagons.ROW // hexagons.WIDTH
    columns = sheet.area.width
    # In the flattened sheet, a band begins this far after the last: down, and half as far right.
    band_stride = band_rows * columns + band_rows // 2

    # This is the middle of the image's first pixel, from the sheet's first cell. It is in parts of
    # a tick, of which `zoom` make one, so that a pixel is `hexagons.WIDTH` of them wide.
    first_cell = hexagons.ticks_over(sheet.area._replace(width=1, height=1))
    left, top = sheet.canvas.corner
    first_across = hexagons.HALF_WIDTH - left * hexagons.WIDTH - first_cell.x * zoom
    first_down = hexagons.HALF_WIDTH - top * hexagons.WIDTH - first_cell.y * zoom

    tile_starts = looks.ravel().astype(np.int32) * tiles.shape[1]
    cells_across, column_in_cell = np.divmod(np.arange(width), zoom)
    across = first_across + hexagons.WIDTH * np.arange(min(zoom, width))
    pixels = np.empty((height, width), np.uint8)
    for first_row in range(0, min(band_height, height), ROWS_AT_ONCE):
        rows = np.arange(first_row, min(first_row + ROWS_AT_ONCE, band_height))
        hits = hexagons.hits(across, first_down + hexagons.WIDTH * rows[:, np.newaxis], zoom)
        cells = (hits.y * columns + hits.x)[:, column_in_cell] + cells_across
        spots = _spots_of(hits, tiling)[:, column_in_cell]
        for band, row in enumerate(range(first_row, height, band_height)):
            strip = pixels[row : row + len(rows)]
            starts = tile_starts[band * band_stride :].take(cells[: len(strip)])
            strip[:] = tiles.take(starts + spots[: len(strip)])
    return pixels


def _spots_of(hits: hexagons.Hits, tiling: Tiling) -> NDArray[np.intp]:
    """The spot of its hexagon that each pixel is."""
    if tiling.icons and tiling.icons.are_bitmaps:
        # A bitmap was drawn for the square grid, so it is slanted as that grid is. Whatever points
        # at a neighbour then still does.
        down = hits.down / hexagons.ROW
        right = hits.right / hexagons.WIDTH + down / 2
    else:
        down = hits.down / hexagons.WIDTH
        right = hits.right / hexagons.WIDTH
    side = tiling.icon_side
    row, column = (
        ((each + 0.5) * side).clip(0, side - 1).astype(np.intp) for each in (down, right)
    )
    spots = row * side + column
    if not tiling.has_lines:
        return spots
    # A line is a pixel wide, so it covers part of any pixel whose middle is nearer than that.
    depths_in_pixels = hits.depths() * tiling.zoom / hexagons.WIDTH
    steps = np.rint((1 - depths_in_pixels).clip(0, 1) * _EDGE_SPOTS).astype(np.intp)
    return np.where(steps > 0, side**2 + steps - 1, spots)

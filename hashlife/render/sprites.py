"""Enlarging cells into squares or hexagons, with their icons and the lines between them.

Each pixel of a large cell is one of the cell's *spots*. The first spots are the pixels of its icon,
row by row. A plain cell has an icon of one pixel. The others are its *edge spots*, which lines
cover more and more fully, and last a spot for bold lines. A *sprite* gives a colour to each spot,
so all the cells that look alike share a sprite.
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
    """What one sprite shows."""

    colour: Colour
    state: int = 0
    """The state whose icon it has, or 0 for none."""
    is_outside: bool = False
    """Whether it is beyond the window or the grid, and so has no lines."""


class SpriteStyle(NamedTuple):
    """What all the sprites of a picture have in common."""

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
def sprites_of(
    style: SpriteStyle, looks: tuple[Look, ...]
) -> tuple[NDArray[np.uint8], list[Colour]]:
    """The sprites by [look, spot], and their palette, which begins with the first look."""
    inks = style.inks
    icon_spots = style.icon_side**2
    sprites = np.empty((len(looks), icon_spots + _EDGE_SPOTS + 1, 3), np.uint8)
    for sprite, look in zip(sprites, looks, strict=True):
        sprite[:] = look.colour
        at_edge = look.colour
        if style.icons and look.state:
            at_edge = inks.background
            icon = icon_pixels(style.icons, look.state, style.icon_side)
            sprite[:icon_spots] = icon.reshape(-1, 3)
        if style.has_lines and not look.is_outside:
            line = inks.line_over(at_edge, style.zoom)
            for step in range(_EDGE_SPOTS):
                sprite[icon_spots + step] = mixed(at_edge, line, (step + 1) / _EDGE_SPOTS)
            sprite[_BOLD_SPOT] = inks.bold_lines
    return indexed(sprites, [look.colour for look in looks])


def as_squares(
    sheet: Sheet,
    looks: NDArray[np.uint16],
    sprites: NDArray[np.uint8],
    style: SpriteStyle,
    bold: int,
) -> NDArray[np.uint8]:
    """The canvas's pixels. A line takes the first row and the first column of each cell.

    Args:
        looks: the index of each cell's sprite.
        bold: the lines at multiples of this are bold, unless it is 0.
    """
    zoom = style.zoom
    rows, columns = looks.shape
    inner_side = zoom - style.line_width
    # For each row or column of a cell's pixels that is no line, this is the one of its icon.
    in_icon = np.arange(inner_side) * style.icon_side // inner_side
    # A cell has only a few different rows of pixels, which are its line and the rows of its icon.
    # Each is painted once, and is repeated afterwards.
    spots = np.full((style.line_width + style.icon_side, zoom), _LINE_SPOT)
    icon_row_starts = np.arange(style.icon_side) * style.icon_side
    spots[style.line_width :, style.line_width :] = np.add.outer(icon_row_starts, in_icon)
    pixels = np.empty((rows, len(spots), columns, zoom), np.uint8)
    for row, row_spots in enumerate(spots):
        pixels[:, row] = sprites[:, row_spots].take(looks, axis=0)

    if bold and style.has_lines:
        bold_rows, bold_columns = sheet.multiples_of(bold)
        pixels[bold_rows, 0] = sprites[looks[bold_rows], _BOLD_SPOT, np.newaxis]
        pixels[:, :, bold_columns, 0] = sprites[looks[:, np.newaxis, bold_columns], _BOLD_SPOT]

    # The cells along the edges are only partly in the image.
    width, height = sheet.canvas.size
    left = -sheet.canvas.corner[0] % zoom
    top = -sheet.canvas.corner[1] % zoom
    cell_rows, rows_in_cell = np.divmod(np.arange(top, top + height), zoom)
    painted_rows = np.concatenate([np.arange(style.line_width), style.line_width + in_icon])
    whole_rows = pixels.reshape(rows, len(spots), columns * zoom)
    return whole_rows[cell_rows, painted_rows[rows_in_cell], left : left + width]


def as_hexagons(
    sheet: Sheet, looks: NDArray[np.uint16], sprites: NDArray[np.uint8], style: SpriteStyle
) -> NDArray[np.uint8]:
    """The canvas's pixels. `looks` has the index of each cell's sprite.

    The spots repeat with each cell across. Downwards, they repeat with each *band*, which is an
    even number of rows of cells, and a whole number of rows of pixels. So they are found only once.
    """
    zoom = style.zoom
    width, height = sheet.canvas.size
    band_rows = max(8 // math.gcd(8, zoom), 2)  # Eight rows are always seven cells' widths high.
    band_height = band_rows * zoom * hexagons.ROW // hexagons.WIDTH
    columns = sheet.area.width
    # In the flattened sheet, a band begins this far after the last: down, and half as far right.
    band_stride = band_rows * columns + band_rows // 2

    # This is the middle of the image's first pixel, from the sheet's first cell. It is in parts of
    # a grain, of which `zoom` make one, so that a pixel is `hexagons.WIDTH` of them wide.
    first_cell = hexagons.grains_over(sheet.area._replace(width=1, height=1))
    left, top = sheet.canvas.corner
    first_across = hexagons.HALF_WIDTH - left * hexagons.WIDTH - first_cell.x * zoom
    first_down = hexagons.HALF_WIDTH - top * hexagons.WIDTH - first_cell.y * zoom

    sprite_starts = looks.ravel().astype(np.int32) * sprites.shape[1]
    cells_across, column_in_cell = np.divmod(np.arange(width), zoom)
    across = first_across + hexagons.WIDTH * np.arange(min(zoom, width))
    pixels = np.empty((height, width), np.uint8)
    for first_row in range(0, min(band_height, height), ROWS_AT_ONCE):
        rows = np.arange(first_row, min(first_row + ROWS_AT_ONCE, band_height))
        hits = hexagons.hits(across, first_down + hexagons.WIDTH * rows[:, np.newaxis], zoom)
        cells = (hits.y * columns + hits.x)[:, column_in_cell] + cells_across
        spots = _spots_of(hits, style)[:, column_in_cell]
        for band, row in enumerate(range(first_row, height, band_height)):
            strip = pixels[row : row + len(rows)]
            starts = sprite_starts[band * band_stride :].take(cells[: len(strip)])
            strip[:] = sprites.take(starts + spots[: len(strip)])
    return pixels


def _spots_of(hits: hexagons.Hits, style: SpriteStyle) -> NDArray[np.intp]:
    """The spot of its hexagon that each pixel is."""
    if style.icons and style.icons.are_bitmaps:
        # A bitmap was drawn for the square grid, so it is slanted as that grid is. Whatever points
        # at a neighbour then still does.
        down = hits.down / hexagons.ROW
        right = hits.right / hexagons.WIDTH + down / 2
    else:
        down = hits.down / hexagons.WIDTH
        right = hits.right / hexagons.WIDTH
    side = style.icon_side
    row = ((down + 0.5) * side).clip(0, side - 1).astype(np.intp)
    column = ((right + 0.5) * side).clip(0, side - 1).astype(np.intp)
    spots = row * side + column
    if not style.has_lines:
        return spots
    # A line is a pixel wide, so it covers part of any pixel whose middle is nearer than that.
    depths_in_pixels = hits.depths() * style.zoom / hexagons.WIDTH
    steps = np.rint((1 - depths_in_pixels).clip(0, 1) * _EDGE_SPOTS).astype(np.intp)
    return np.where(steps > 0, side**2 + steps - 1, spots)

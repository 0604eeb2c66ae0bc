"""Painting a pattern on a canvas, as an image with a palette."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ..pattern import Pattern, check_pattern
from ..rule.colours import Colour
from ..support.arguments import as_tuple, wrong_type
from ..tree.loan import Loan
from .canvas import Canvas
from .checks import checked_image_size
from .colours import as_colour
from .icons import icons_on
from .palettes import MOST_COLOURS
from .sheets import Sheet, slices_of
from .sprites import ROWS_AT_ONCE, Look, SpriteStyle, as_hexagons, as_squares, sprites_of
from .themes import Inks, Theme, as_theme, has_lines, inks_of

if TYPE_CHECKING:
    from PIL import Image

Highlight = tuple[Pattern, str | Sequence[int]]
"""Some cells, and a colour for them."""

# This allows for the arrays that say which spot of which hexagon a pixel is.
_BYTES_PER_HIT = 100

# Besides the colours of its cells, a picture may have two highlights and the outside of a grid.
_MOST_EXTRA_LOOKS = 3


def paint(
    pattern: Pattern,
    canvas: Canvas,
    *,
    theme: str | Theme = "dark",
    under: Highlight | None = None,
    over: Highlight | None = None,
) -> Image.Image:
    """A pattern on a canvas, as a Pillow image with a palette whose first colour is the background.

    Args:
        under: another pattern and a colour, which its cells get wherever the picture is empty.
        over: another pattern and a colour, which the picture's cells get wherever it has cells too.
    """
    sheet = checked_sheet(pattern, canvas)
    with loan_for(sheet, pattern):
        return painted(sheet, pattern, as_theme(theme), under=under, over=over)


def checked_sheet(pattern: Pattern, canvas: Canvas) -> Sheet:
    """The sheet under a caller's canvas."""
    check_pattern(pattern)
    if not isinstance(canvas, Canvas):
        raise wrong_type(canvas, "the canvas", "a Canvas")
    checked_image_size(canvas.size)
    return Sheet.under(canvas)


def loan_for(sheet: Sheet, pattern: Pattern, frames: int = 1) -> Loan:
    """Borrows the memory to paint this many frames."""
    # A frame takes a byte for each pixel, and Pillow holds all the frames of an animation at once.
    # Painting a frame takes the memory of two more.
    width, height = sheet.canvas.size
    size_bytes = frames * width * height
    if sheet.canvas.hexagonal:
        size_bytes += 2 * width * height + ROWS_AT_ONCE * width * _BYTES_PER_HIT
    else:  # The squares along the edges are painted whole.
        size_bytes += 2 * sheet.area.width * sheet.area.height * sheet.canvas.zoom**2
    if frames == 1:
        return sheet.loan(pattern, size_bytes)
    return sheet.loan(pattern, size_bytes, "take fewer frames, or a smaller --size")


def painted(
    sheet: Sheet,
    pattern: Pattern,
    theme: Theme,
    *,
    peak: float | None = None,
    under: Highlight | None = None,
    over: Highlight | None = None,
) -> Image.Image:
    """What `paint` gives, once its memory has been borrowed. `peak` is as for `Sheet.coloured`."""
    from PIL import Image

    canvas = sheet.canvas
    inks = inks_of(theme, pattern.rule)
    icons = icons_on(canvas, pattern.rule, theme, inks)
    entries, looks = entries_and_looks(sheet, pattern, inks, peak=peak, under=under, over=over)

    is_bounded = pattern.rule.bounds() is not None
    if is_bounded or canvas.window:
        is_outside = entries == 0
        is_outside[slices_of(sheet.inside(pattern))] = False
        entries[is_outside] = len(looks)
        looks.append(Look(inks.outside if is_bounded else inks.background, is_outside=True))

    if canvas.zoom == 1 and len(looks) <= MOST_COLOURS:
        pixels = sheet.pixels_of(entries).astype(np.uint8, copy=False)
        palette = [look.colour for look in looks]
    else:
        style = SpriteStyle(canvas.zoom, inks, icons, has_lines(theme, canvas.zoom))
        pixels, palette = _enlarged(sheet, entries, looks, style, theme.bold_lines)
    image = Image.fromarray(pixels)
    image.putpalette([channel for colour in palette for channel in colour])
    return image


def entries_and_looks(
    sheet: Sheet,
    pattern: Pattern,
    inks: Inks,
    *,
    peak: float | None = None,
    under: Highlight | None = None,
    over: Highlight | None = None,
) -> tuple[NDArray[Any], list[Look]]:
    """The sheet's entries with any highlights, and the looks that they index."""
    entries: NDArray[Any]
    entries, colours = sheet.coloured(pattern, inks, peak)
    looks = [Look(colour, state) for state, colour in enumerate(colours)]
    if len(looks) + _MOST_EXTRA_LOOKS > MOST_COLOURS:
        entries = entries.astype(np.uint16)
    if over is not None:
        cells, colour = _checked_highlight(over)
        entries[sheet.lit_by(cells) & (entries != 0)] = len(looks)
        looks.append(Look(colour))
    if under is not None:
        cells, colour = _checked_highlight(under)
        entries[sheet.lit_by(cells) & (entries == 0)] = len(looks)
        looks.append(Look(colour))
    return entries, looks


def _checked_highlight(highlight: Highlight) -> tuple[Pattern, Colour]:
    as_tuple(highlight, 2, "under and over are each a pattern and a colour")
    cells, colour = highlight
    check_pattern(cells)
    return cells, as_colour(colour)


def _enlarged(
    sheet: Sheet, entries: NDArray[Any], looks: list[Look], style: SpriteStyle, bold_lines: int
) -> tuple[NDArray[np.uint8], list[Colour]]:
    """The canvas's pixels and their palette, from entries that index some looks."""
    # Only the looks that occur get sprites, so that the palette is spent on those.
    is_used = np.zeros(len(looks), bool)
    is_used[0] = True
    is_used[entries] = True
    used = np.flatnonzero(is_used)
    used_sprites, palette = sprites_of(style, tuple(looks[index] for index in used))
    sprites = np.zeros((len(looks), used_sprites.shape[1]), np.uint8)
    sprites[used] = used_sprites

    if style.zoom == 1:
        return sprites[sheet.pixels_of(entries), 0], palette
    if sheet.canvas.hexagonal:
        return as_hexagons(sheet, entries, sprites, style), palette
    return as_squares(sheet, entries, sprites, style, bold_lines), palette

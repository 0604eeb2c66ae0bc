"""A picture of a whole pattern or of a window, in memory or in a PNG or SVG file."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING

from ..boxes import Box
from ..pattern import Pattern, check_pattern
from ..support.atomic import replacing
from . import labels
from .canvas import Canvas
from .checks import checked_format, checked_image_size, checked_window
from .fitting import LONGEST_DEFAULT_SIDE, Subject
from .framing import extent
from .icons import has_icons, warn_of_damaged_icons
from .raster import paint
from .sheets import Sheet
from .svg import MOST_SHAPES, svg_of
from .themes import Theme, as_theme

if TYPE_CHECKING:
    from PIL import Image

# If the caller gives no size, an image usually has at most this many pixels, and a cell is at most
# this many wide.
_USUAL_SIZE = (1000, 800)
_LARGEST_ZOOM = 32


def check_image(path: str | os.PathLike[str], *, size: Sequence[int] | None = None) -> None:
    """Raise now whatever would keep `save_image` from writing this file."""
    _checked_image_format(path)
    if size is not None:
        checked_image_size(size)


def save_image(
    pattern: Pattern,
    path: str | os.PathLike[str],
    *,
    window: Sequence[int] | None = None,
    size: Sequence[int] | None = None,
    theme: str | Theme = "dark",
) -> str:
    """Draw a pattern to a `.png` or `.svg` file, and return a caption with its scale and corner.

    Args:
        window: the (x, y, width, height) to draw. By default, the whole pattern and a margin.
        size: the exact (width, height) in pixels. By default, the image has the shape of what is
            drawn. It is at most 1000 by 800, or 2400 by 2400 if that lets its cells be read.
        theme: `dark`, `light`, `rule`, or a `Theme`.
    """
    format = _checked_image_format(path)
    window = checked_window(window)
    theme = as_theme(theme)
    canvas = _canvas(pattern, window, size, theme)
    caption = f"{labels.generation_and_population(pattern, window)}\n{labels.canvas(canvas)}"
    with replacing(os.fspath(path)) as file:
        if format == "png":
            paint(pattern, canvas, theme=theme).save(file, "PNG")
        else:
            svg = svg_of(Sheet.under(canvas), pattern, theme)
            file.write(svg.text.encode())
            if svg.is_image:
                caption += f"\n{_why_svg_is_image(canvas)}"
    return caption


def picture(
    pattern: Pattern,
    *,
    window: Sequence[int] | None = None,
    size: Sequence[int] | None = None,
    theme: str | Theme = "dark",
) -> Image.Image:
    """What `save_image` would save as a PNG, as a Pillow image with a palette.

    It is quickest if each pixel is exactly one macrocell. That is so if a pixel is 2^k cells wide,
    the window's x is a multiple of 2^k, and its y is one more than such a multiple.
    """
    theme = as_theme(theme)
    return paint(pattern, _canvas(pattern, checked_window(window), size, theme), theme=theme)


def _checked_image_format(path: str | os.PathLike[str]) -> str:
    return checked_format(path, "a still picture", "png", "svg")


def _canvas(
    pattern: Pattern, window: Box | None, size: Sequence[int] | None, theme: Theme
) -> Canvas:
    """A canvas that shows the window, or by default the pattern's bounded grid or its cells."""
    check_pattern(pattern)
    warn_of_damaged_icons(pattern.rule, theme)
    subject = Subject.of([pattern], theme, window=window, extent=window or extent(pattern))
    if size is not None:
        return subject.filling(checked_image_size(size))

    usual = subject.within(_USUAL_SIZE, _LARGEST_ZOOM)
    most = (LONGEST_DEFAULT_SIDE, LONGEST_DEFAULT_SIDE)
    return subject.readable(usual, most, has_icons=has_icons(pattern.rule, theme))


def _why_svg_is_image(canvas: Canvas) -> str:
    if canvas.scale > 1:
        cause = "its cells are smaller than pixels; for shapes, give a larger size or a window"
    else:
        cause = f"its cells would take over {MOST_SHAPES:,} shapes; for shapes, give a window"
    return f"the SVG holds an image, as {cause}"

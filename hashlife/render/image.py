"""A pattern as an image, in memory or in a PNG file."""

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
from .framing import extent
from .themes import theme_named

if TYPE_CHECKING:
    from PIL import Image

# If the caller gives no size, an image has at most this width and height, in pixels.
_DEFAULT_SIZE = (1000, 800)


def check_image(path: str | os.PathLike[str], *, size: Sequence[int] | None = None) -> None:
    """Raise now whatever would keep `save_image` from writing this file."""
    checked_format(path, "a still picture", "png")
    checked_image_size(size, _DEFAULT_SIZE)


def save_image(
    pattern: Pattern,
    path: str | os.PathLike[str],
    *,
    window: Sequence[int] | None = None,
    size: Sequence[int] | None = None,
    theme: str = "dark",
) -> str:
    """Draw a pattern to a `.png` file, and return a caption that gives its scale and corner.

    Args:
        window: the (x, y, width, height) to draw. By default, the whole pattern and a margin.
        size: the exact (width, height) in pixels. By default, the image has the shape of what
            is drawn, and is at most 1000 by 800.
        theme: `dark` or `light`. Cells of many states keep their rule's colours.
    """
    check_image(path, size=size)
    window = checked_window(window)
    canvas = _canvas(pattern, window, size, theme)
    with canvas.loan(pattern), replacing(os.fspath(path)) as file:
        canvas.paint(pattern).save(file, "PNG")
    return f"{labels.generation_and_population(pattern, window)}\n{canvas.describe()}"


def picture(
    pattern: Pattern,
    *,
    window: Sequence[int] | None = None,
    size: Sequence[int] | None = None,
    theme: str = "dark",
) -> Image.Image:
    """What `save_image` would save, as a Pillow image with a palette.

    It is quickest if each pixel is exactly one macrocell. That is so if a pixel is 2^k cells wide,
    the window's x is a multiple of 2^k, and its y is one more than such a multiple.
    """
    canvas = _canvas(pattern, checked_window(window), size, theme)
    with canvas.loan(pattern):
        return canvas.paint(pattern)


def _canvas(pattern: Pattern, window: Box | None, size: Sequence[int] | None, theme: str) -> Canvas:
    """A canvas that shows the window, or by default the pattern's bounded grid or its cells."""
    check_pattern(pattern)
    return Canvas.fitting(
        window or extent(pattern),
        checked_image_size(size, _DEFAULT_SIZE),
        margin=window is None,
        exact_size=size is not None,
        theme=theme_named(theme),
    )

"""The picture that a notebook shows in place of a pattern's repr."""

import io

from ..pattern import Pattern
from . import labels
from .canvas import Canvas
from .framing import extent
from .themes import DARK

# These are in pixels.
_LARGEST_SIZE = (480, 320)
_PADDING = 6
_FONT_SIZE = 12

_TEXT_COLOUR = (170, 180, 200)


def thumbnail(pattern: Pattern) -> bytes:
    """A small PNG of the whole pattern, over a caption."""
    from PIL import Image, ImageDraw, ImageFont

    box = extent(pattern)  # The box of the grid, or else of the cells. With neither, it is None.
    canvas = Canvas.fitting(box, _LARGEST_SIZE, margin=True, exact_size=False, theme=DARK)
    picture = canvas.paint(pattern).convert("RGB")

    caption = labels.generation_and_population(pattern)
    if box:
        caption += f"\n{labels.place(box)}"
    font = ImageFont.load_default(_FONT_SIZE)
    _, _, text_width, text_height = ImageDraw.Draw(picture).textbbox((0, 0), caption, font)

    width = max(picture.width, int(text_width) + 2 * _PADDING)
    height = picture.height + int(text_height) + 2 * _PADDING
    sheet = Image.new("RGB", (width, height), DARK.background)
    sheet.paste(picture, ((width - picture.width) // 2, 0))
    ImageDraw.Draw(sheet).text((_PADDING, picture.height + _PADDING), caption, _TEXT_COLOUR, font)

    file = io.BytesIO()
    sheet.save(file, "PNG")
    return file.getvalue()

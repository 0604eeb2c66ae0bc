"""The picture that a notebook shows in place of a pattern's repr."""

import io

from ..pattern import Pattern
from . import labels
from .fitting import Subject
from .framing import extent
from .raster import paint
from .themes import Theme

# These are in pixels.
_LARGEST_SIZE = (480, 320)
_LARGEST_ZOOM = 16
_PADDING = 6
_FONT_SIZE = 12

_TEXT_COLOUR = (170, 180, 200)


def thumbnail(pattern: Pattern) -> bytes:
    """A small PNG of the whole pattern, over a caption."""
    from PIL import Image, ImageDraw, ImageFont

    box = extent(pattern)  # The box of the grid, or else of the cells. With neither, it is None.
    theme = Theme()
    subject = Subject.of([pattern], theme, window=None, extent=box)
    picture = paint(pattern, subject.within(_LARGEST_SIZE, _LARGEST_ZOOM), theme=theme)

    caption = labels.generation_and_population(pattern)
    if box:
        caption += f"\n{labels.place(box)}"
    font = ImageFont.load_default(_FONT_SIZE)
    _, _, text_width, text_height = ImageDraw.Draw(picture).textbbox((0, 0), caption, font)

    width = max(picture.width, int(text_width) + 2 * _PADDING)
    height = picture.height + int(text_height) + 2 * _PADDING
    sheet = Image.new("RGB", (width, height), theme.colours_of(pattern.rule)[0])
    sheet.paste(picture, ((width - picture.width) // 2, 0))
    ImageDraw.Draw(sheet).text((_PADDING, picture.height + _PADDING), caption, _TEXT_COLOUR, font)

    file = io.BytesIO()
    sheet.save(file, "PNG")
    return file.getvalue()

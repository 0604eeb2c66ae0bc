"""The words on and under a picture."""

from ..boxes import Box
from ..pattern import Pattern, tree_of
from ..support.wording import brief
from .canvas import Canvas

# A caption holds many numbers, so they are shortened sooner than elsewhere. A number with few
# significant figures is written exactly, like `2.5e7`, once it has more digits than this.
_ROUND_DIGITS = 7

# A width or a height is rounded, like `~1.23e9`, once it has more digits than this.
_LENGTH_DIGITS = 9

# Coordinates keep more digits, as rounded ones would be no help in finding a small thing far away.
_COORDINATE_DIGITS = 30


def numeral(number: int, *, digits: float = 18) -> str:
    """The number as a caption writes it. It is rounded if it has more than `digits` digits."""
    return brief(number, digits=digits, round_digits=_ROUND_DIGITS)


def generation_and_population(pattern: Pattern, window: Box | None = None) -> str:
    """Words such as `generation 4, population 5 (3 in view)`. The last part needs a window."""
    text = f"generation {numeral(pattern.generation)}, population {numeral(pattern.population)}"
    if window:
        text += f" ({numeral(tree_of(pattern).population_within(window))} in view)"
    return text


def place(box: Box) -> str:
    """Words such as `36 x 9 at (0, 0)`."""
    return f"{_size(box.width, box.height)} at {point(box.x, box.y)}"


def point(x: int, y: int) -> str:
    return f"({numeral(x, digits=_COORDINATE_DIGITS)}, {numeral(y, digits=_COORDINATE_DIGITS)})"


def scale(mark: str, width: int, height: int) -> str:
    """Says how many cells one mark, such as a pixel or a character, stands for."""
    if width == height == 1:
        return f"1 {mark} = 1 cell"
    return f"1 {mark} = {_size(width, height)} cells"


def canvas(of: Canvas) -> str:
    """The two lines of a caption that give an image's size and scale, and the place of one cell."""
    width, height = of.size
    if of.zoom == 1:
        magnification = scale("pixel", of.scale, of.scale)
    elif of.hexagonal:
        magnification = f"1 cell = {of.zoom} pixels wide"
    else:
        magnification = f"1 cell = {of.zoom} x {of.zoom} pixels"
    landmark = _central_hexagon(of) if of.hexagonal else _top_left_square(of)
    return f"{width:,} x {height:,} pixels, {magnification}\n{landmark}"


def _top_left_square(of: Canvas) -> str:
    """Names the image's first whole cell, which may lie beyond the window."""
    columns_before, left = divmod(of.corner[0], of.zoom)
    rows_before, top = divmod(of.corner[1], of.zoom)
    x = of.origin[0] - columns_before * of.scale
    y = of.origin[1] - rows_before * of.scale
    text = f"top-left cell {point(x, y)}"
    if left or top:
        text += f", at pixel ({left}, {top})"
    return text


def _central_hexagon(of: Canvas) -> str:
    x, y = of.cell_at(of.size[0] // 2, of.size[1] // 2)
    left, top, width, height = of.pixels_over((x, y, 1, 1))
    return f"hexagons, with cell {point(x, y)} at pixel ({left + width // 2}, {top + height // 2})"


def _size(width: int, height: int) -> str:
    return f"{numeral(width, digits=_LENGTH_DIGITS)} x {numeral(height, digits=_LENGTH_DIGITS)}"

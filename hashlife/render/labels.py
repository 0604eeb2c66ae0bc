"""The words on and under a picture."""

from __future__ import annotations

from ..boxes import Box
from ..pattern import Pattern
from ..wording import brief, to_digits


def numeral(number: int) -> str:
    """A large round number exactly, as `2.5e18`, and any other as `brief` writes it."""
    digits = to_digits(abs(number))
    significant = digits.rstrip("0")
    if len(digits) < 8 or len(significant) > 4:
        return brief(number)
    mantissa = f"{significant[0]}.{significant[1:]}".rstrip(".")
    return f"{'-' * (number < 0)}{mantissa}e{len(digits) - 1}"


def _length(cells: int) -> str:
    """Like `numeral`, but shorter: a caption holds six of these."""
    text = numeral(cells)
    return f"~{cells:.2e}".replace("e+0", "e").replace("e+", "e") if text.count(",") > 2 else text


def state(pattern: Pattern, window: Box | None = None) -> str:
    text = f"generation {numeral(pattern.generation)}, population {numeral(pattern.population)}"
    return f"{text} ({numeral(pattern.crop(*window).population)} in view)" if window else text


def place(box: Box) -> str:
    x, y, width, height = map(_length, box)
    return f"{width} x {height} at ({x}, {y})"


def scale(mark: str, width: int, height: int) -> str:
    """How many cells one mark, such as a pixel, stands for."""
    cells = "1 cell" if width == height == 1 else f"{_length(width)} x {_length(height)} cells"
    return f"1 {mark} = {cells}"

"""The words on and under a picture."""

from __future__ import annotations

import functools

from ..boxes import Box
from ..pattern import Pattern
from ..support.wording import brief

# In a picture a round number is shortened from ten million, and a length from a billion, as a
# caption holds six of them.
numeral = functools.partial(brief, round_digits=7)
_length = functools.partial(numeral, digits=9)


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

"""The words on and under a picture."""

import functools

from ..boxes import Box
from ..pattern import Pattern, tree_of
from ..support.wording import brief

# A caption holds six numbers, so they are shortened sooner than elsewhere: a round number from ten
# million, and any length from a billion.
numeral = functools.partial(brief, round_digits=7)
_length = functools.partial(numeral, digits=9)

# A rounded corner would be no help in finding a small thing far away.
_coordinate = functools.partial(numeral, digits=30)


def state(pattern: Pattern, window: Box | None = None) -> str:
    text = f"generation {numeral(pattern.generation)}, population {numeral(pattern.population)}"
    if not window:
        return text
    return f"{text} ({numeral(tree_of(pattern).population_within(window))} in view)"


def place(box: Box) -> str:
    return f"{_length(box.width)} x {_length(box.height)} at {point(box.x, box.y)}"


def point(x: int, y: int) -> str:
    return f"({_coordinate(x)}, {_coordinate(y)})"


def scale(mark: str, width: int, height: int) -> str:
    """How many cells one mark, such as a pixel, stands for."""
    cells = "1 cell" if width == height == 1 else f"{_length(width)} x {_length(height)} cells"
    return f"1 {mark} = {cells}"

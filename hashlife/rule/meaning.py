"""What a rule means, however it was spelt or found."""

import enum
from typing import NamedTuple

from .grids import Grid
from .neighbourhoods import MOORE

Colour = tuple[int, int, int]

BARRIER_STATE = 6
"""In History and Super rules, a cell of this state kills its neighbours."""

_BACKGROUND = (48, 48, 48)

# Golly's colours for History and for Super, from state 1.
_MARK_COLOURS = {
    7: "00ff00 000080 d8ffd8 ff0000 ffff00 606060",
    26: "00ff00 0000a0 ffd8ff ff0000 ffff00 606060 ff69b4 800080 00bfff 004080 40e0d0 008040 "
    "ffffff ff6347 fa8072 db7093 ffa500 f5deb3 00ffff c0c0c0 c0ff80 ffb6c1 00ff7f 010101 ff007f",
}
MARK_NAMES = ("dead", "alive", "history", "marked alive", "marked dead", "start", "boundary")


class Family(enum.IntEnum):
    """Of the rules with many states, as the kernel numbers them."""

    GENERATIONS = 0
    MARKS = 1
    """History and Super. Odd states are alive, and the rest only mark where they have been."""
    TREE_OF_FOUR = 2
    TREE_OF_EIGHT = 3


class Meaning(NamedTuple):
    name: str
    """The canonical spelling, without the grid."""
    table: bytes = b""
    """Of the two-state rule that decides which cells are alive, if there is one."""
    neighbours: int = MOORE
    states: int = 2
    family: Family | None = None
    base: str | None = None
    """The name of that two-state rule, in a rule of more states."""
    tree: bytes = b""
    """The kernel's decision tree, in 32-bit entries."""
    colours: tuple[Colour, ...] = ()
    state_names: tuple[str, ...] = ()
    definition: str = ""
    """The text of a rule file, with all that is read of it."""
    grid: Grid | None = None


def colours_of(hexadecimal: str) -> list[Colour]:
    return [(r, g, b) for r, g, b in map(bytes.fromhex, hexadecimal.split())]


def gradient(first: Colour, last: Colour, states: int) -> list[Colour]:
    """From state 1 to the last."""
    steps = max(states - 2, 1)
    r, g, b = (
        [int(x + (y - x) * step / steps + 0.5) for step in range(states - 1)]
        for x, y in zip(first, last, strict=True)
    )
    return list(zip(r, g, b, strict=True))


def default_colours(states: int, family: Family | None) -> list[Colour]:
    """Golly's."""
    if family is Family.MARKS:
        return [_BACKGROUND, *colours_of(_MARK_COLOURS[states])]
    if family is None:
        return [_BACKGROUND, (255, 255, 255)]
    return [_BACKGROUND, *gradient((255, 0, 0), (255, 255, 0), states)]

"""The 512 states of a 3x3 neighbourhood: the letters for their shapes, and what a table says."""

import binascii
import functools
from collections.abc import Iterable

from .orientations import HEXAGONAL_ORIENTATIONS, ORIENTATIONS, Cell, Orientation, turned

# In the order of a MAP rule's index, which is also the kernel's.
NW, N, NE, W, CENTRE, E, SW, S, SE = (256 >> i for i in range(9))
STATES = range(512)

_BITS = {(i % 3 - 1, i // 3 - 1): 256 >> i for i in range(9)}

MOORE = 511 - CENTRE
HEXAGONAL = MOORE - NE - SW
VON_NEUMANN = N | E | S | W

# The cells that index a MAP rule, highest bit first, by the length of its code. The hexagonal
# order, south row first, is the one that Golly runs.
MAP_INDEXES = {
    86: (NW, N, NE, W, CENTRE, E, SW, S, SE),
    22: (S, SE, W, CENTRE, E, NW, N),
    6: (N, W, CENTRE, E, S),
}

# One example of each shape. Those of 5, 6 and 7 neighbours are the complements of 3, 2 and 1.
_HENSEL_EXAMPLES = (
    {"c": NE, "e": N},
    {"a": N | NE, "c": NE | SE, "e": N | E, "i": N | S, "k": N | SE, "n": NE | SW},
    {
        "a": N | NE | E,
        "c": NE | SE | SW,
        "e": N | E | S,
        "i": N | NE | NW,
        "j": N | NE | W,
        "k": N | E | SW,
        "n": N | NE | SE,
        "q": N | NE | SW,
        "r": N | NE | S,
        "y": N | SE | SW,
    },
    {
        "a": N | NE | E | SE,
        "c": NE | SE | SW | NW,
        "e": N | E | S | W,
        "i": N | NE | SE | S,
        "j": N | NE | S | W,
        "k": N | NE | SE | W,
        "n": N | NE | SE | NW,
        "q": N | NE | E | SW,
        "r": N | NE | E | S,
        "t": N | NE | S | NW,
        "w": N | NE | SW | W,
        "y": N | NE | SE | SW,
        "z": N | NE | S | SW,
    },
)

# The same for six neighbours, named like the places on a benzene ring: ortho, meta and para.
_HEXAGONAL_EXAMPLES: tuple[dict[str, int], ...] = (
    {},
    {"o": N | E, "m": N | SE, "p": N | S},
    {"o": N | E | SE, "m": N | E | S, "p": N | SE | W},
)


def _examples(count: int, neighbours: int) -> dict[str, int]:
    fewer = min(count, neighbours.bit_count() - count)
    if fewer == 0 or neighbours == VON_NEUMANN:
        return {}
    examples = (_HENSEL_EXAMPLES if neighbours == MOORE else _HEXAGONAL_EXAMPLES)[fewer - 1]
    return {letter: state ^ neighbours * (fewer < count) for letter, state in examples.items()}


def letters_for(count: int, neighbours: int) -> set[str]:
    """The letters that may follow a number of live neighbours."""
    return set(_examples(count, neighbours))


@functools.cache
def shapes(count: int, neighbours: int) -> dict[str, set[int]]:
    """For a number of live neighbours, the arrangements that each letter stands for."""
    orientations = ORIENTATIONS.values() if neighbours == MOORE else HEXAGONAL_ORIENTATIONS
    return {
        letter: {_image(example, each) for each in orientations}
        for letter, example in _examples(count, neighbours).items()
    }


@functools.lru_cache(maxsize=256)
def symmetries_of(table: bytes) -> tuple[Orientation, ...]:
    """The orientations in which a rule's table is the same: those of the square grid, or those of
    the hexagonal one if that gives more."""

    def keeping(orientations: Iterable[Orientation], cells: int) -> tuple[Orientation, ...]:
        alive = [state for state in STATES if table[state] and state & cells == state]
        return tuple(
            each for each in orientations if all(table[_image(state, each)] for state in alive)
        )

    square = keeping(ORIENTATIONS.values(), MOORE | CENTRE)
    if len(square) == len(ORIENTATIONS) or {NE, SW} & {*neighbourhood_of(table).values()}:
        return square
    return max(square, keeping(HEXAGONAL_ORIENTATIONS, HEXAGONAL | CENTRE), key=len)


@functools.lru_cache(maxsize=256)
def neighbourhood_of(table: bytes) -> dict[Cell, int]:
    """The middle cell and those that can affect it, each with its bit in a table's index."""
    return {
        cell: bit
        for cell, bit in _BITS.items()
        if bit == CENTRE or any(table[state] != table[state ^ bit] for state in STATES)
    }


def _image(state: int, orientation: Orientation) -> int:
    return sum(_BITS[turned(cell, orientation)] for cell, bit in _BITS.items() if state & bit)


def map_name(table: bytes) -> str:
    """Any table, as a MAP rule."""
    bits = int("".join(map(str, table)), 2).to_bytes(len(table) // 8)
    return "MAP" + binascii.b2a_base64(bits, newline=False).decode().rstrip("=")

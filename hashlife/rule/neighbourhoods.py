"""The 512 states of a 3x3 neighbourhood: the letters for their shapes, and what a table says."""

import binascii
import functools
from collections.abc import Iterable
from itertools import compress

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
# Each gives N, NE, E and so on round the ring. The letters of hexagons are those of the places on
# a benzene ring: ortho, meta and para.
_RING = N, NE, E, SE, S, SW, W, NW
_EXAMPLES = {
    MOORE: "c01000000 e10000000 a11000000 c01010000 e10100000 i10001000 k10010000 n01000100 "
    "a11100000 c01010100 e10101000 i11000001 j11000010 k10100100 n11010000 q11000100 r11001000 "
    "y10010100 a11110000 c01010101 e10101010 i11011000 j11001010 k11010010 n11010001 q11100100 "
    "r11101000 t11001001 w11000110 y11010100 z11001100",
    HEXAGONAL: "o10100000 m10010000 p10001000 o10110000 m10101000 p10010010",
}


def _examples(count: int, neighbours: int) -> dict[str, int]:
    fewer = min(count, neighbours.bit_count() - count)
    words = (word for word in _EXAMPLES.get(neighbours, "").split() if word.count("1") == fewer)
    flipped = neighbours * (fewer < count)
    return {word[0]: sum(compress(_RING, map(int, word[1:]))) ^ flipped for word in words}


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

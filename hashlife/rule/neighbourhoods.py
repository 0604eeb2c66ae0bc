"""The 512 states of a 3x3 neighbourhood: Hensel's letters for them, and what a table says."""

import functools

from .orientations import ORIENTATIONS, Cell, Orientation, turned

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
_EXAMPLES = (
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


def letters_for(count: int) -> set[str]:
    """The letters that may follow a number of neighbours."""
    return set(_EXAMPLES[min(count, 8 - count) - 1]) if 0 < count < 8 else set()


@functools.cache
def shapes(count: int) -> dict[str, set[int]]:
    """For a number of neighbours, the arrangements that each letter stands for."""
    if count in (0, 8):
        return {}
    complement = MOORE if count > 4 else 0
    return {
        letter: {_image(example ^ complement, each) for each in ORIENTATIONS.values()}
        for letter, example in _EXAMPLES[min(count, 8 - count) - 1].items()
    }


@functools.lru_cache(maxsize=256)
def symmetries_of(table: bytes) -> tuple[Orientation, ...]:
    """The orientations in which a rule's table is the same."""
    alive = [state for state in STATES if table[state]]
    return tuple(
        orientation
        for orientation in ORIENTATIONS.values()
        if all(table[_image(state, orientation)] for state in alive)
    )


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

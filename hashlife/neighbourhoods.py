"""The 512 states of a 3x3 neighbourhood, and Hensel's letters for their shapes."""

import functools

# In the order of a MAP rule's index, which is also the kernel's.
NW, N, NE, W, CENTRE, E, SW, S, SE = (256 >> i for i in range(9))
STATES = range(512)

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

_RING = (N, NE, E, SE, S, SW, W, NW)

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


def images(state: int) -> set[int]:
    """A neighbourhood in all eight orientations."""
    live = [i for i, bit in enumerate(_RING) if state & bit]
    return {
        state & CENTRE | sum(_RING[(turn + sense * i) % 8] for i in live)
        for turn in (0, 2, 4, 6)
        for sense in (1, -1)
    }


@functools.cache
def shapes(count: int) -> dict[str, set[int]]:
    """For a number of neighbours, the arrangements that each letter stands for."""
    if count in (0, 8):
        return {}
    complement = MOORE if count > 4 else 0
    examples = _EXAMPLES[min(count, 8 - count) - 1]
    return {letter: images(example ^ complement) for letter, example in examples.items()}

"""The 3×3 block around a cell: the letters for its shapes, and what a rule's table says of it.

An *arrangement* is a number with a bit for each cell of the block, which is set if that cell is
alive. A rule of two states is a *table* of 512 bytes, which gives the middle cell's next state for
each arrangement. The cells have these bits:

    256 128  64        NW  N  NE
     32  16   8         W     E
      4   2   1        SW  S  SE

That is the order of a MAP rule's index, and also the kernel's.
"""

import binascii
import functools
import operator
from collections.abc import Callable, Iterable

from .orientations import HEXAGONAL_ORIENTATIONS, ORIENTATIONS, Orientation, turned

NW, N, NE = 256, 128, 64
W, CENTRE, E = 32, 16, 8
SW, S, SE = 4, 2, 1

ARRANGEMENTS = range(512)

# The cells that count as neighbours, on each kind of grid. An argument called `neighbours` is one
# of these masks. A hexagonal grid is kept sheared, so that it fits the square one.
MOORE = NW | N | NE | W | E | SW | S | SE
HEXAGONAL = NW | N | W | E | S | SE
VON_NEUMANN = N | W | E | S

# The bit of each cell, by its (x, y) from the middle.
_BIT_AT = {
    (-1, -1): NW,
    (0, -1): N,
    (1, -1): NE,
    (-1, 0): W,
    (0, 0): CENTRE,
    (1, 0): E,
    (-1, 1): SW,
    (0, 1): S,
    (1, 1): SE,
}

# In a rule such as B2a/S12, a letter after a number picks out one shape that so many live
# neighbours can make, however it is turned or mirrored. Here is one example of each shape, by the
# number and then the letter. When more than half of the neighbours are alive, a shape has the
# letter of its dead ones, so those numbers are not listed. The square grid's letters are Alan
# Hensel's. The hexagonal ones are those of the places on a benzene ring: ortho, meta and para.
_EXAMPLES = {
    MOORE: {
        1: {"c": NE, "e": N},
        2: {"a": N | NE, "c": NE | SE, "e": N | E, "i": N | S, "k": N | SE, "n": NE | SW},
        3: {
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
        4: {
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
    },
    HEXAGONAL: {
        2: {"o": N | E, "m": N | SE, "p": N | S},
        3: {"o": N | E | SE, "m": N | E | S, "p": N | SE | W},
    },
    VON_NEUMANN: {},
}


def _examples(count: int, neighbours: int) -> dict[str, int]:
    """One arrangement for each letter that may follow this number of live neighbours."""
    listed = _EXAMPLES[neighbours]
    dead = neighbours.bit_count() - count
    if count <= dead:
        return listed.get(count, {})
    return {letter: neighbours ^ example for letter, example in listed.get(dead, {}).items()}


def letters_for(count: int, neighbours: int) -> set[str]:
    """The letters that may follow a number of live neighbours."""
    return set(_examples(count, neighbours))


@functools.cache
def shapes(count: int, neighbours: int) -> dict[str, set[int]]:
    """The arrangements that each letter stands for, after a number of live neighbours."""
    orientations = ORIENTATIONS.values() if neighbours == MOORE else HEXAGONAL_ORIENTATIONS
    return {
        letter: {image_of(example, orientation) for orientation in orientations}
        for letter, example in _examples(count, neighbours).items()
    }


@functools.lru_cache(maxsize=256)
def symmetries_of(table: bytes) -> tuple[Orientation, ...]:
    """The orientations, or ways to turn and mirror the block, that leave a table as it is.

    They are those of the square grid, unless the rule is hexagonal and that grid gives more. A rule
    is hexagonal if it ignores the NE and SW cells.
    """
    square = _leaving_unchanged(table, ORIENTATIONS.values(), MOORE | CENTRE)
    if len(square) == len(ORIENTATIONS) or _depends_on(table, NE) or _depends_on(table, SW):
        return square
    hexagonal = _leaving_unchanged(table, HEXAGONAL_ORIENTATIONS, HEXAGONAL | CENTRE)
    return max(square, hexagonal, key=len)


def _leaving_unchanged(
    table: bytes, orientations: Iterable[Orientation], cells: int
) -> tuple[Orientation, ...]:
    """The orientations that leave a table as it is. The table must depend only on `cells`."""
    entries = tuple(table)
    return tuple(
        orientation for orientation in orientations if _reader(orientation, cells)(table) == entries
    )


@functools.cache
def _reader(orientation: Orientation, cells: int) -> Callable[[bytes], tuple[int, ...]]:
    """A function that reads a table's entry for the image of each arrangement in turn.

    Only the live cells among `cells` are kept in an image.
    """
    # Each bit doubles the list: the arrangements that have it follow those that have only lower
    # ones, in the same order.
    images = [0]
    for bit in sorted(_BIT_AT.values()):
        image_of_bit = image_of(bit & cells, orientation)
        images += [image | image_of_bit for image in images]
    return operator.itemgetter(*images)


def _depends_on(table: bytes, bit: int) -> bool:
    return any(table[arrangement] != table[arrangement ^ bit] for arrangement in ARRANGEMENTS)


def image_of(arrangement: int, orientation: Orientation) -> int:
    """An arrangement, turned or mirrored."""
    live_cells = (cell for cell, bit in _BIT_AT.items() if arrangement & bit)
    return sum(_BIT_AT[turned(cell, orientation)] for cell in live_cells)


def with_output_inverted(table: bytes) -> bytes:
    """The table that gives a dead cell wherever this one gives a live one, and the reverse."""
    return bytes(1 - state for state in table)


def with_input_inverted(table: bytes) -> bytes:
    """The table that treats a block's live cells as this one treats dead ones, and the reverse."""
    return table[::-1]  # Inverting all nine bits takes the arrangement n to 511 - n.


def with_life_and_death_exchanged(table: bytes) -> bytes:
    """The table whose live cells do what the dead cells do in this one."""
    return with_output_inverted(with_input_inverted(table))


def map_name(table: bytes) -> str:
    """The spelling of a table as a MAP rule, which is its bits in base64."""
    bits = "".join(map(str, table))
    return map_name_of_bytes(int(bits, 2).to_bytes(len(table) // 8))


def map_name_of_bytes(packed: bytes) -> str:
    """The spelling of a MAP rule whose entries are already packed, eight to a byte."""
    return "MAP" + binascii.b2a_base64(packed, newline=False).decode().rstrip("=")

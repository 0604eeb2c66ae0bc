"""The states of von Neumann's automaton, with the numbers and colours that Golly gives them.

A machine is made of wires and junctions, which carry pulses. A wire is a row of *transmission*
cells, each of which points at the next. A cell that holds a pulse is *excited*. There are two kinds
of wire, *ordinary* and *special*, and a pulse of one kind destroys a cell of the other. A junction
is a *confluent* cell.

Empty space is the *ground* state. A pulse that reaches it makes the cell *sensitised*. In each of
the next three or four generations that cell reads a bit, which is 1 if another pulse arrives. The
bits say what the cell is to become, and so a machine can build another.
"""

import enum

from ..colours import colours_of


class Direction(enum.IntEnum):
    """The way that a transmission cell points, or the side of a cell on which a neighbour lies."""

    EAST = 0
    NORTH = 1
    WEST = 2
    SOUTH = 3

    def turned(self, quarter_turns: int) -> "Direction":
        """The direction that is so many quarter turns anticlockwise from this one."""
        return Direction((self + quarter_turns) % 4)

    @property
    def opposite(self) -> "Direction":
        return self.turned(2)

    @property
    def is_horizontal(self) -> bool:
        return self in (Direction.EAST, Direction.WEST)


GROUND = 0

SENSITISED = {"": 1, "0": 2, "1": 3, "00": 4, "01": 5, "10": 6, "11": 7, "000": 8}
"""The sensitised states, by the bits that the cell has read so far."""

# These are the four *kinds* of transmission cell. Its state is its kind plus its direction.
ORDINARY = 9
EXCITED_ORDINARY = 13
SPECIAL = 17
EXCITED_SPECIAL = 21

# A confluent cell delays a pulse by a generation more than a wire does, so it holds two bits. The
# first says whether it gives out a pulse now, and the second whether it will a generation later.
CONFLUENT_00 = 25
CONFLUENT_01 = 26
CONFLUENT_10 = 27
CONFLUENT_11 = 28

# Nobili added three states, for a confluent cell at which two wires cross. They say which of the
# wires has a pulse.
CROSSING_HORIZONTAL = 29
CROSSING_VERTICAL = 30
CROSSING_BOTH = 31

NAMES = (
    "ground",
    *(f"sensitised {bits}".rstrip() for bits in SENSITISED),
    *(f"ordinary {each.name.lower()}" for each in Direction),
    *(f"excited ordinary {each.name.lower()}" for each in Direction),
    *(f"special {each.name.lower()}" for each in Direction),
    *(f"excited special {each.name.lower()}" for each in Direction),
    *(f"confluent {bits}" for bits in ("00", "01", "10", "11")),
    *(f"crossing {wires}" for wires in ("horizontal", "vertical", "both")),
)

ICONS = "von Neumann"
"""The name of the set of icons that is drawn for these states."""

COLOURS = (
    *colours_of("303030"),  # Ground is grey.
    *colours_of("ff0000 ff7d00 ff9619 ffaf32 ffc84b ffe164 fffa7d fbff00"),  # Sensitised.
    *colours_of("5959ff 6a6aff 7a7aff 8b8bff"),  # Ordinary cells are blue,
    *colours_of("1bb01b 24c824 49ff49 6aff6a"),  # and green when they are excited.
    *colours_of("eb2424 ff3838 ff4949 ff5959"),  # Special cells are red,
    *colours_of("b938ff bf49ff c559ff cb6aff"),  # and purple when they are excited.
    *colours_of("00ff80 ff8040 ffff80 21d7d7"),  # Confluent.
    *colours_of("1bb0b0 189c9c 158989"),  # Crossings.
)

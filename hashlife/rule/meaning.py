"""What a rule means, however it was spelt or found."""

from typing import NamedTuple

from .colours import Colour
from .families import STROBING, TWO_STATE, Family
from .grids import Grid
from .neighbourhoods import MOORE

BARRIER_STATE = 6
"""In History and Super rules, a cell of this state kills its neighbours."""


class Meaning(NamedTuple):
    """All that is known of one rule."""

    name: str
    """The canonical spelling, without the grid."""
    family: Family
    states: int = 2
    table: bytes = b""
    """As `Rule.table`. It is empty for a rule of many states that came from a file."""
    neighbours: int = MOORE
    """The bits of a table's index that stand for the neighbours which count."""
    base: str | None = None
    """In a Generations, History or Super rule, the name of the two-state rule it is built on."""
    tree: bytes = b""
    """In a rule of many states from a file, its decision tree, as 32-bit entries."""
    colours: tuple[Colour, ...] = ()
    """The colour of each state, if a rule file gave them."""
    state_names: tuple[str, ...] = ()
    definition: str = ""
    """The text of a rule file that would give this rule again, if the name alone would not."""
    grid: Grid | None = None


def two_state_meaning(name: str, table: bytes, neighbours: int = MOORE) -> Meaning:
    """The rule of two states that has this table."""
    empty_space_is_born = table[0] == 1
    full_space_dies = table[-1] == 0
    family = STROBING if empty_space_is_born and full_space_dies else TWO_STATE
    return Meaning(name, family, table=table, neighbours=neighbours)

"""What a rule means, however it was spelt or found."""

from typing import TYPE_CHECKING, NamedTuple

from .colours import Colour
from .families import STROBING, TWO_STATE, Family
from .grids import Grid
from .neighbourhoods import MOORE

if TYPE_CHECKING:
    from .transitions import Transitions

BARRIER_STATE = 6
"""In History and Super rules, a cell of this state kills its neighbours."""


class Meaning(NamedTuple):
    """All that is known of one rule."""

    name: str
    """The canonical spelling, without the grid."""
    family: Family
    states: int = 2
    table: bytes = b""
    """A cell's next state, 0 or 1, for each of the 512 ways to fill its 3×3 block. The index has a
    bit for each live cell of the block. In a Generations, History or Super rule, the table says
    which cells are alive. In a rule of many states that came from a file, it is empty."""
    neighbours: int = MOORE
    """The bits of a table's index that stand for the neighbours which count."""
    base: str | None = None
    """In a Generations, History or Super rule, the name of the two-state rule it is built on."""
    transitions: "Transitions | None" = None
    """In a rule of many states from a file, what its table or its tree says."""
    colours: tuple[Colour, ...] = ()
    """The colour of each state, if a rule file gave them."""
    state_names: tuple[str, ...] = ()
    icons: str = ""
    """The lines of a rule file's `@ICONS`, or the name of a set that hashlife draws."""
    definition: str = ""
    """The text of a rule file that would give this rule again, if the name alone would not."""
    grid: Grid | None = None

    def has_transitions_of(self, other: "Meaning") -> bool:
        """Whether the tables or trees of two rules act alike, or else neither rule has one."""
        if self.transitions and other.transitions:
            return self.transitions.acts_as(other.transitions)
        return self.transitions is other.transitions


def two_state_meaning(name: str, table: bytes, neighbours: int = MOORE) -> Meaning:
    """The rule of two states that has this table.

    It *strobes* if empty space is alive in odd generations, and dead in even ones.
    """
    empty_space_is_born = table[0] == 1
    full_space_dies = table[-1] == 0
    family = STROBING if empty_space_is_born and full_space_dies else TWO_STATE
    return Meaning(name, family, table=table, neighbours=neighbours)

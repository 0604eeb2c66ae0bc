"""What is proved of a pattern that dies, repeats or stabilises.

To *stabilise* is to become, after some time, a set of still lifes, oscillators and ships that each
run as if alone. A pattern's *final state* is all the generations from when it is dead, or periodic,
or such a set. Its *least cycle* is its shortest period, with the distance that it moves in that.
"""

from typing import Literal, NamedTuple

from ...errors import LimitError
from ...pattern import Pattern
from ...tree.ash import Body
from ...tree.cycles import Cycle

FiniteKind = Literal["dies", "still_life", "oscillator", "spaceship", "stabilises"]


class Settlement(NamedTuple):
    """A proved fate.

    Its generations are numbered as `Pattern.generation` is, and not from the start of the search.
    """

    kind: FiniteKind
    settles_at: int | None
    """The first generation of the final state, or None if the budget ran out while finding it."""
    checked_to: int
    """The last generation that the proof rests on."""
    final: Pattern
    """The pattern at some generation of its final state."""
    cycle: Cycle | None = None
    """The least cycle of the final state, if that repeats as a whole."""
    bodies: list[Body] | None = None
    """The bodies at some generation of the final state, if that was taken apart."""
    stopped_by: LimitError | None = None
    """What ran out, if `settles_at` is None."""


def kind_of(cycle: Cycle) -> FiniteKind:
    """Returns the kind of a pattern that has this least cycle from the start."""
    if cycle.moves:
        return "spaceship"
    return "oscillator" if cycle.period > 1 else "still_life"

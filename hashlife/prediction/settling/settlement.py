"""A proved, finite fate."""

from typing import Literal, NamedTuple

from ...errors import LimitError
from ...pattern import Pattern
from ...tree.ash import Body
from ...tree.cycles import Cycle

FiniteKind = Literal["dies", "still_life", "oscillator", "spaceship", "stabilises"]


class Settlement(NamedTuple):
    """A proved fate. Generations are absolute."""

    kind: FiniteKind
    settles_at: int | None
    """The first generation of the final state; None if the budget ran out while finding it."""
    checked_to: int
    final: Pattern
    """A generation in the final state."""
    cycle: Cycle | None = None
    """The least cycle of the final state, if that repeats as a whole."""
    bodies: list[Body] | None = None
    """Of some generation in the final state, if that was taken apart."""
    stopped_by: LimitError | None = None
    """What ran out, if `settles_at` is None."""


def kind_of(cycle: Cycle) -> FiniteKind:
    return "spaceship" if cycle.moves else "oscillator" if cycle.period > 1 else "still_life"

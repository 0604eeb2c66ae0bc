"""How the cells of a rule file change, whether it gives a table or a tree.

Only the kernel works out next states from either, so that there is one account of what they mean.
What it holds for that belongs to no store and never changes, so it is called here with no lock.
"""

from __future__ import annotations

import functools
import hashlib
from array import array
from collections.abc import Sequence

from .. import _core
from .neighbourhoods import ARRANGEMENTS, CENTRE, HEXAGONAL, NE, NW, SE, SW, E, N, S, W, image_of
from .orientations import HEXAGONAL_ORIENTATIONS, ORIENTATIONS, Orientation

NEIGHBOURHOOD_CELLS = {
    4: (CENTRE, N, W, E, S),
    8: (CENTRE, NW, NE, SW, SE, N, W, E, S),
}
"""The cells of a neighbourhood as the kernel lists them, by the number of neighbours."""

Variable = tuple[str, tuple[int, ...]]
"""A name in a table, and the states that it stands for."""

_NO_SYMMETRY = (ORIENTATIONS["identity"],)


class Transitions:
    """The next state for each neighbourhood. Two of these are equal if they are written alike."""

    def __init__(
        self,
        states: int,
        neighbours: int,
        in_kernel: _core.Transitions,
        written: bytes,
        ring: Sequence[int],
        symmetries: tuple[Orientation, ...] = _NO_SYMMETRY,
    ) -> None:
        self.states = states
        self.neighbours = neighbours
        """4 or 8. A hexagonal table counts as having 8, and one of one dimension as having 4."""
        self.in_kernel = in_kernel
        self.identity = hashlib.sha512(f"{states} {neighbours} ".encode() + written).digest()
        """A hash of all that the kernel was given."""
        self.ring = ring
        """The neighbours that can affect a cell, each as its bit of an arrangement."""
        self.symmetries = symmetries
        """The orientations that it is stated to be unchanged by. A tree states none but the
        identity. There may be others, and some that hold only if states are exchanged too."""

    @classmethod
    def of_tree(cls, states: int, neighbours: int, entries: list[int]) -> Transitions:
        """The arguments are those of `_core.Transitions.of_tree`."""
        packed = array("I", entries).tobytes()
        in_kernel = _core.Transitions.of_tree(states, neighbours, packed)
        _, *ring = NEIGHBOURHOOD_CELLS[neighbours]
        return cls(states, neighbours, in_kernel, b"tree " + packed, ring)

    @classmethod
    def of_table(
        cls,
        states: int,
        neighbours: int,
        variables: list[Variable],
        lines: list[int],
        orders: list[list[int]],
        permutes: bool,
    ) -> Transitions:
        """The arguments are those of `_core.Transitions.of_table`."""
        packed = array("I", lines).tobytes()
        in_kernel = _core.Transitions.of_table(
            states, neighbours, variables, packed, orders, permutes
        )
        written = f"table {variables!a} {orders} {permutes} ".encode() + packed
        rings = [[NEIGHBOURHOOD_CELLS[neighbours][cell] for cell in order] for order in orders]
        return cls(
            states, neighbours, in_kernel, written, rings[0], _symmetries_of(rings, permutes)
        )

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Transitions) and self.identity == other.identity

    def __hash__(self) -> int:
        return hash(self.identity)

    def next_state(self, arrangement: int) -> int:
        """The next state of the middle cell of a 3×3 block that holds only states 0 and 1.

        Args:
            arrangement: has a bit, such as NW or CENTRE, for each cell that is in state 1.
        """
        cells = NEIGHBOURHOOD_CELLS[self.neighbours]
        return self.in_kernel.next_state([1 if arrangement & cell else 0 for cell in cells])

    def two_state_table(self) -> bytes:
        """The next state for each of the 512 arrangements."""
        return bytes(map(self.next_state, ARRANGEMENTS))

    def acts_as(self, other: Transitions) -> bool:
        """Whether both give the same next states, however they are written.

        Two intricate tables that are written differently may be too hard to compare. They then
        count as different, which is the safe answer.
        """
        return self == other or _are_proved_equal(self, other)


def _symmetries_of(rings: list[list[int]], permutes: bool) -> tuple[Orientation, ...]:
    """The orientations that take a table's ring to one of the orders in which its lines match.

    Each is a true symmetry. The first match is sought by line and then by the values of the bound
    variables, which together decide the result. So it never matters which order made the match.
    """
    ring = rings[0]
    orientations = HEXAGONAL_ORIENTATIONS if sum(ring) == HEXAGONAL else ORIENTATIONS.values()

    def is_symmetry(orientation: Orientation) -> bool:
        image = [image_of(cell, orientation) for cell in ring]
        return set(image) == set(ring) if permutes else image in rings

    return tuple(filter(is_symmetry, orientations))


# The proof may take a second, and rules are compared whenever two patterns meet.
@functools.lru_cache(maxsize=16)
def _are_proved_equal(first: Transitions, second: Transitions) -> bool:
    return first.in_kernel.is_proved_equal(second.in_kernel)

"""A pattern at any age, reached so that different ages share their work."""

from ..pattern import Pattern, advanced
from ..support.budget import Budget


class Timeline:
    """Reaches an age by the powers of two that add up to it, from the largest down.

    So age 13 is reached by way of 8 and 12. Every leap of 2^k then starts at a multiple of 2^k,
    and is a piece of the longer leaps that are already in the memo. A long leap from an odd age
    would meet everything in a new phase, and could reuse nothing.
    """

    def __init__(self, start: Pattern) -> None:
        # The ages on the way to the one that was last asked for, each with its pattern.
        self._path = [(0, start)]

    def after(self, generations: int, budget: Budget) -> Pattern:
        """The pattern this many generations after the start."""
        age, state = self._path[-1]
        while not _is_on_the_way(age, generations):
            self._path.pop()
            age, state = self._path[-1]
        while age < generations:
            leap = 1 << ((generations - age).bit_length() - 1)
            state = advanced(state, leap, budget)
            age += leap
            self._path.append((age, state))
        return state


def _is_on_the_way(age: int, goal: int) -> bool:
    """Whether the age is the goal with some of its lowest bits cleared."""
    lowest_bit = age & -age
    return age == 0 or age <= goal < age + lowest_bit

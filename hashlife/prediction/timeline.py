"""A pattern at any generation, reached so that different generations share their work."""

from ..pattern import Pattern, advanced
from ..support.budget import Budget


class Timeline:
    """Takes the powers of two in a number of generations from the largest down.

    Every leap of 2^k then starts at a multiple of 2^k, so it is a piece of the longer leaps
    already in the memo. A long leap from an odd generation would see all in a new phase.
    """

    def __init__(self, start: Pattern) -> None:
        self._path = [(0, start)]

    def after(self, generations: int, budget: Budget) -> Pattern:
        reached, state = self._path[-1]
        while reached and not 0 <= generations - reached < reached & -reached:
            self._path.pop()
            reached, state = self._path[-1]
        while remaining := generations - reached:
            leap = 1 << remaining.bit_length() - 1
            reached, state = reached + leap, advanced(state, leap, budget)
            self._path.append((reached, state))
        return state

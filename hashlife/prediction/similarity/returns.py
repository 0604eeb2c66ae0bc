"""Deciding whether a self-similar history comes back to a bounded population for ever.

Read a step's number digit by digit, and count only the quartets that are relevant to the digits
still to come (see relevance.py). Each of those has a relevant child, so their *total* never falls.
It ends as the number of quartets that have cells, which is bounded just when the population is. The
total stays *level* at a digit just if they are all thin there.

A *stage* of that reading is the relevant set, with which of its quartets occur. A stage and the
next digit decide which quartets occur next, and whether the total stays level. There are finitely
many stages. So if ever longer numbers have a bounded total, some of them go round a *loop* of
stages in which it stays level. Conversely, such a loop can be gone round any number of times. The
history is therefore a sawtooth if and only if a level loop can be reached.
"""

import heapq
import itertools
from collections.abc import Generator, Iterator
from typing import NamedTuple, TypeAlias

from ...support.budget import Budget
from .counts import Counts, Tallies, only
from .relevance import Relevance, relevance_of
from .series import Digits, Series

_Stage: TypeAlias = tuple[int, frozenset[int]]
"""The number of a relevant set, and those of its quartets that occur."""

_LevelMoves: TypeAlias = dict[_Stage, list[tuple[int, _Stage]]]
"""For each stage, the digits at which the total stays level, with the stages that they lead to."""


def bounded_series(tallies: Tallies, budget: Budget) -> Generator[None, None, list[Series]]:
    """A search that returns some of the emptiest series of steps whose populations are bounded.

    If there are none, it is proved that the population tends to infinity. It raises OutOfReach if
    there are too many relevant sets.
    """
    relevance = yield from relevance_of(tallies, budget)
    # If some of the quartets have no level loop, all of them together have none. Leaving out the
    # ships and other things that do not grow usually shows that with far fewer stages.
    if not (yield from _Reader(tallies, relevance, relevance.growing, budget).series()):
        return []
    all_quartets = set(range(len(tallies.children)))
    return (yield from _Reader(tallies, relevance, all_quartets, budget).series())


class _Reading(NamedTuple):
    """The digits that have been read, and where they have led."""

    step: int
    """The number that has those digits."""
    set_number: int
    counts: Counts

    @property
    def stage(self) -> _Stage:
        return self.set_number, frozenset(self.counts)


class _Reader:
    """Reads all numbers at once, from the least totals up.

    Args:
        watched: only these quartets are followed from one digit to the next.
    """

    def __init__(
        self, tallies: Tallies, relevance: Relevance, watched: set[int], budget: Budget
    ) -> None:
        self._tallies = tallies
        self._relevance = relevance
        self._watched = watched
        self._budget = budget
        self._queue: list[tuple[int, int, _Reading]] = []  # By total, and then first come first.
        self._arrivals = itertools.count()
        self._followed: list[list[frozenset[int]]] = [[] for _ in relevance.relevant]  # By set.

    def series(self) -> Generator[None, None, list[Series]]:
        """A search that returns a series for each level loop that it finds."""
        for digit in range(1, self._tallies.base):  # No number begins with zero.
            counts = self._tallies.descended(self._tallies.first, digit, self._budget)
            for set_number in range(len(self._relevance.relevant)):
                self._add(digit, set_number, self._relevant_part(counts, set_number))

        steps: dict[_Stage, int] = {}
        moves: _LevelMoves = {}
        while self._queue:
            _, _, reading = heapq.heappop(self._queue)
            if not self._is_covered(reading):
                steps[reading.stage] = reading.step
                moves[reading.stage] = self._follow(reading)
                yield None
        return [
            Series(steps[set_number, quartets], loop, self._relevance.endings[set_number])
            for (set_number, quartets), loop in _loops_among(moves)
        ]

    def _is_covered(self, reading: _Reading) -> bool:
        """Whether a stage has been followed that has the same set, and only quartets of this one.

        Any digits that keep this reading's total bounded do the same for that stage.
        """
        set_number, quartets = reading.stage
        followed = self._followed[set_number]
        self._budget.spend(4 + len(followed) // 4)
        return any(map(quartets.issuperset, followed))

    def _follow(self, reading: _Reading) -> list[tuple[int, _Stage]]:
        """Adds the readings that have one more digit, and returns the moves that are level."""
        set_number, quartets = reading.stage
        self._followed[set_number].append(quartets)
        level_moves = []
        for digit, later_sets in self._relevance.moves[set_number].items():
            step = reading.step * self._tallies.base + digit
            children = self._tallies.descended(reading.counts, digit, self._budget)
            for later_set in later_sets:
                counts = self._relevant_part(children, later_set)
                later = self._add(step, later_set, counts)
                if sum(counts.values()) == sum(reading.counts.values()):
                    level_moves.append((digit, later.stage))
        return level_moves

    def _relevant_part(self, counts: Counts, set_number: int) -> Counts:
        self._budget.spend(24 + len(counts))
        return only(counts, self._relevance.relevant[set_number])

    def _add(self, step: int, set_number: int, counts: Counts) -> _Reading:
        """Makes a reading of some relevant counts, and queues it unless it is hopeless."""
        reading = _Reading(step, set_number, only(counts, self._watched))
        if self._relevance.hopeful[set_number].issuperset(counts):
            total = sum(reading.counts.values())
            heapq.heappush(self._queue, (total, next(self._arrivals), reading))
        return reading


def _loops_among(moves: _LevelMoves) -> Iterator[tuple[_Stage, Digits]]:
    """Yields stages, each with some digits that lead back to it. It yields some if there is a loop.

    This is a depth-first search, in which a move to a stage on the present path closes a loop.
    """
    visited: set[_Stage] = set()
    for root in moves:
        if root in visited:
            continue
        visited.add(root)
        path = [(root, iter(moves[root]))]
        digits_on_path: dict[_Stage, Digits] = {root: ()}
        while path:
            stage, remaining = path[-1]
            move = next(remaining, None)
            if move is None:
                path.pop()
                del digits_on_path[stage]
                continue
            digit, later = move
            digits = (*digits_on_path[stage], digit)
            if later in digits_on_path:
                yield later, digits[len(digits_on_path[later]) :]
            elif later in moves and later not in visited:
                visited.add(later)
                digits_on_path[later] = digits
                path.append((later, iter(moves[later])))

"""Which quartets can matter to a later step, and which of those can keep its counts bounded.

An *ending* is the last digits of a step's number. A quartet is *relevant* to an ending if, after
those digits, it has a descendant that adds to the population at the start of the step. The set that
is relevant to an ending follows from its first digit and the set for the rest. There are only
finitely many such *relevant sets*, and in practice a few hundred at most.

A quartet is *thin* at a digit if it has exactly one child that is relevant to the digits after
that. It is *hopeful* if, after some digits, each of its relevant descendants can stay thin for
ever. Each descendant may choose its own digits for that, so this is only a necessary condition for
the counts to stay bounded. But it is quick to work out, and rules out nearly everything.
"""

from collections.abc import Generator
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import numpy.typing as npt

from ...support.budget import Budget, OutOfReach
from .counts import Tallies
from .series import Digits

# The relevant sets times the rows of children may come to this many. That bounds the arrays here.
_MOST_ENTRIES = 1 << 25

# This many operations of numpy on single flags are about one unit of work.
_FLAGS_PER_WORK = 128

# A quartet seems to grow if, after a run of this many digits, another such run adds more than this
# to the mean number of its descendants that have cells. Most short periods divide the length.
_LONG_RUN = 24
_LEAST_RISE = 0.01

_Flags: TypeAlias = npt.NDArray[np.bool_]
"""Sets of quartets. The last axis has a flag for each quartet."""

_Values: TypeAlias = npt.NDArray[np.floating[Any]]
"""A number for each quartet."""


class Relevance(NamedTuple):
    """The relevant sets, by their numbers. Set 0 is that of the empty ending."""

    relevant: list[set[int]]
    hopeful: list[set[int]]
    """The hopeful quartets of each set."""
    moves: list[dict[int, list[int]]]
    """For each digit that a set's endings may begin with, the sets for the rest of them."""
    endings: dict[int, Digits]
    """One of each set's shortest endings."""
    growing: set[int]
    """The quartets whose descendants seem able to have ever more cells. This is a guess."""


def relevance_of(tallies: Tallies, budget: Budget) -> Generator[None, None, Relevance]:
    """A search that returns the relevant sets, or raises OutOfReach if there are too many."""
    links = _Links(tallies, budget)
    has_cells = np.array([cells > 0 for cells in tallies.populations_by_quartet(0, budget)])
    relevant, set_before = yield from _relevant_sets(links, has_cells)
    hopeful = yield from _hopeful_quartets(links, relevant, set_before)
    moves: list[dict[int, list[int]]] = [{} for _ in relevant]
    endings: dict[int, Digits] = {0: ()}
    for later, by_digit in enumerate(set_before):
        for digit, earlier in enumerate(by_digit):
            moves[earlier].setdefault(digit, []).append(later)
            endings.setdefault(earlier, (digit, *endings[later]))

    growing = _as_set(_growing_quartets(links, has_cells))
    return Relevance(
        list(map(_as_set, relevant)), list(map(_as_set, hopeful)), moves, endings, growing
    )


def _as_set(flags: _Flags) -> set[int]:
    return set(np.flatnonzero(flags).tolist())


class _Links:
    """The rows of children, arranged so that the parents of many sets can be found at once."""

    def __init__(self, tallies: Tallies, budget: Budget) -> None:
        self.budget = budget
        self.quartets = len(tallies.children)
        self.base = tallies.base
        lengths = [len(rows) for rows in tallies.children]
        self.rows = sum(lengths)
        self._digits, self._children, self._copies = np.concatenate(tallies.children).T
        self._parents = np.repeat(np.arange(self.quartets), lengths)
        # The rows that share a parent and a digit are together, and make a *group*. Each group has
        # a *place* in a table that goes by digit and then by parent.
        places = self._digits * self.quartets + self._parents
        self._first_rows = np.flatnonzero(np.diff(places, prepend=-1))
        self._places = places[self._first_rows]

    def parents_of(self, sets: _Flags) -> _Flags:
        """By set and digit, the quartets that have a child in that set at that digit."""
        packed = np.packbits(sets, axis=0)  # Eight sets are dealt with in each byte.
        by_group = np.bitwise_or.reduceat(packed[:, self._children], self._first_rows, axis=1)
        parents = np.unpackbits(self._by_digit(by_group), axis=0, count=len(sets))
        self.budget.spend((len(packed) * 4 * self.rows + parents.size) // _FLAGS_PER_WORK)
        return parents.view(np.bool_)

    def thin_parents_of(self, flags: _Flags) -> _Flags:
        """By digit, the quartets that have exactly one child in a single set."""
        self.budget.spend(4 * self.rows // _FLAGS_PER_WORK)
        by_group = np.add.reduceat(flags[self._children] * self._copies, self._first_rows)
        thin: _Flags = self._by_digit(by_group[np.newaxis] == 1)[0]
        return thin

    def mean_below(self, values: _Values, digits: range) -> _Values:
        """The total value of each quartet's descendants, averaged over long runs of some digits."""
        is_used = np.isin(self._digits, digits)
        parents = self._parents[is_used]
        children = self._children[is_used]
        shares = self._copies[is_used] / len(digits)
        for _ in range(_LONG_RUN):
            self.budget.spend(16 + 8 * len(parents) // _FLAGS_PER_WORK)
            sums = np.bincount(parents, values[children] * shares, minlength=self.quartets)
            values = sums.astype(np.float64)
        return values

    def _by_digit(self, by_group: npt.NDArray[Any]) -> npt.NDArray[Any]:
        spread = np.zeros((len(by_group), self.base * self.quartets), dtype=by_group.dtype)
        spread[:, self._places] = by_group
        return spread.reshape(len(by_group), self.base, self.quartets)


def _relevant_sets(
    links: _Links, has_cells: _Flags
) -> Generator[None, None, tuple[_Flags, list[list[int]]]]:
    """A search that returns the sets, and for each of them the set before it at each digit."""
    sets = [has_cells]
    numbers = {sets[0].tobytes(): 0}
    set_before: list[list[int]] = []
    while len(set_before) < len(sets):
        if len(sets) * links.rows > _MOST_ENTRIES:
            raise OutOfReach("there are too many relevant sets")
        for by_digit in links.parents_of(np.array(sets[len(set_before) :])):
            for flags in by_digit:
                if flags.tobytes() not in numbers:
                    numbers[flags.tobytes()] = len(sets)
                    sets.append(flags.copy())
            set_before.append([numbers[flags.tobytes()] for flags in by_digit])
        yield None
    return np.array(sets), set_before


def _hopeful_quartets(
    links: _Links, relevant: _Flags, set_before: list[list[int]]
) -> Generator[None, None, _Flags]:
    """A search that returns the hopeful quartets of each relevant set."""

    def settled(good: _Flags, allowed: _Flags) -> Generator[None, None, _Flags]:
        """Calls a quartet good if, at a digit where it is allowed, all its relevant children are.

        That is done again and again, until nothing changes.
        """
        while True:
            passing = allowed & ~links.parents_of(relevant & ~good)
            good_before = np.zeros_like(good)
            for by_digit, numbers in zip(passing, set_before, strict=True):
                for flags, number in zip(by_digit, numbers, strict=True):
                    good_before[number] |= flags
            links.budget.spend(4 * passing.size // links.quartets)
            if np.array_equal(good_before, good):
                return good
            good = good_before
            yield None

    # The first of these only ever loses quartets, and the second only ever gains them.
    thin = np.array([links.thin_parents_of(flags) for flags in relevant])
    lasting = yield from settled(relevant, allowed=thin)
    return (yield from settled(lasting, allowed=relevant[np.array(set_before)]))


def _growing_quartets(links: _Links, has_cells: _Flags) -> _Flags:
    """The quartets that seem to grow, with all their ancestors.

    Some grow only towards a round number of steps, which is too rare a time to show in a mean.
    """
    growing = np.zeros(links.quartets, dtype=np.bool_)
    for digits in (range(links.base), range(1), range(links.base - 1, links.base)):
        earlier = links.mean_below(has_cells.astype(np.float64), digits)
        later = links.mean_below(earlier, digits)
        growing |= later > earlier + _LEAST_RISE
    while True:
        with_parents: _Flags = growing | links.parents_of(growing[np.newaxis])[0].any(axis=0)
        if np.array_equal(with_parents, growing):
            return growing
        growing = with_parents

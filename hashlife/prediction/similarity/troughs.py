"""Finding the least population to which a self-similar history comes back for ever.

Troughs are sought in two places. One is around the series of steps that returns.py proves to have
bounded populations. But with a great base, those may cost too much to find.

The other costs little with any base. A step's counts decide its populations. They also decide the
counts of its *descendants*, which are the steps whose numbers have its digits and then more. So if
a descendant has the same counts as the step itself, the same digits will bring them back again and
again. Such a step *returns*, and so do all its descendants. They are found by following only the
emptiest steps, one digit at a time. That misses a trough whose step has only crowded ancestors.

A lower trough could escape both, but whatever is found is proved to come back.
"""

import functools
import itertools
from collections.abc import Callable, Generator
from fractions import Fraction
from typing import NamedTuple, TypeAlias

import numpy as np
import numpy.typing as npt

from ...support.budget import Budget
from .counts import Counts, Tallies
from .series import Series, returning_population

# This many steps are followed at each number of digits, and for at most this many digits.
_STEPS_FOLLOWED = 24
_MOST_DIGITS = 128

# The search ends once this many digits in a row have each raised the least population.
_MOST_RISES = 12

# No trough is sought in a population above this. Floats still count it exactly.
_MOST_CELLS = 1 << 40

# This many of the emptiest are counted through, among the steps that have one number of digits, and
# among the bounded series.
_CANDIDATES = 3

# This many bounded series are compared, each with this many steps on either side of it.
_SERIES_COMPARED = 8
_STEPS_AROUND = 4

# In a step that is not known to return, this many of the lowest generations are tried.
_TRIES_IN_A_STEP = 4

PopulationsInStep: TypeAlias = Callable[[int], Generator[None, None, list[int]]]
"""A search that returns the population in each generation of the step with a given number."""


class _Step(NamedTuple):
    population: float
    """This is at the start of the step."""
    number: int
    counts: Counts


def returning_steps(tallies: Tallies, budget: Budget) -> Generator[None, None, list[int]]:
    """A search that returns the emptiest steps among those whose parents return.

    A step's *parent* is the one whose number lacks its last digit. There are no such steps if the
    population tends to infinity.
    """
    descent = _Descent(tallies, budget)
    history: list[list[_Step]] = []
    place_in_history: dict[frozenset[frozenset[tuple[int, int]]], int] = {}
    followed = [_Step(0, 0, tallies.first)]
    while len(history) < _MOST_DIGITS and not _keeps_rising(history):
        followed = descent.emptiest_below(followed)
        if not followed:
            break
        history.append(followed)
        all_counts = frozenset(frozenset(step.counts.items()) for step in followed)
        if all_counts in place_in_history:
            # Each of these counts descends from one in the same set, and so has an ancestor there
            # as far back as one likes. It therefore occurs in infinitely many steps.
            since = history[place_in_history[all_counts] + 1 :]
            return [step.number for steps in since for step in steps[:_CANDIDATES]]
        place_in_history[all_counts] = len(history) - 1
        yield None
    return []


def _keeps_rising(history: list[list[_Step]]) -> bool:
    least = [steps[0].population for steps in history[-_MOST_RISES:]]
    return len(least) == _MOST_RISES and all(a < b for a, b in itertools.pairwise(least))


class _Descent:
    """Finds the emptiest steps below some others, without working out the counts of the rest."""

    def __init__(self, tallies: Tallies, budget: Budget) -> None:
        self._tallies = tallies
        self._budget = budget
        self._populations = np.array(tallies.populations_by_quartet(0, budget), dtype=np.float64)
        self._by_quartet: dict[int, npt.NDArray[np.float64]] = {}

    def emptiest_below(self, parents: list[_Step]) -> list[_Step]:
        """The emptiest steps that have one more digit than these, and all have different counts."""
        base = self._tallies.base
        ranked = []
        for parent in parents:
            self._budget.spend(8 * len(parent.counts) + base)
            populations = np.zeros(base)
            for quartet, count in parent.counts.items():
                populations += count * self._populations_by_digit(quartet)
            for number, population in enumerate(populations.tolist(), start=parent.number * base):
                # Step 0 is its own descendant, but not a later one.
                if number > 0 and population < _MOST_CELLS:
                    ranked.append((population, number, parent.counts))
        ranked.sort()

        emptiest: list[_Step] = []
        for population, number, counts_above in ranked:
            counts = self._tallies.descended(counts_above, number % base, self._budget)
            if all(counts != step.counts for step in emptiest):
                emptiest.append(_Step(population, number, counts))
            if len(emptiest) == _STEPS_FOLLOWED:
                break
        return emptiest

    def _populations_by_digit(self, quartet: int) -> npt.NDArray[np.float64]:
        """The population of a quartet's children, at the start of each of their steps."""
        if quartet not in self._by_quartet:
            digits, children, copies = self._tallies.children[quartet].T
            totals = np.zeros(self._tallies.base)
            np.add.at(totals, digits, self._populations[children] * copies)
            self._by_quartet[quartet] = totals
        return self._by_quartet[quartet]


def least_returning_population(
    tallies: Tallies,
    steps: list[int],
    bounded: list[Series],
    populations_in: PopulationsInStep,
    budget: Budget,
) -> Generator[None, None, int | None]:
    """A search that returns the least population that comes back, in or near some steps.

    Args:
        steps: those of `returning_steps`. They were chosen for being empty at their starts, so the
            step before each is as likely to hold the trough.
        bounded: series of steps whose populations are bounded.
    """
    base = tallies.base
    # The step before has the same parent, and so returns too, unless the last digit is zero.
    round_steps = [step for step in steps if step % base == 0]
    returning = {*steps, *(step - 1 for step in steps if step not in round_steps)}
    proved = []
    for step in sorted(returning):
        populations = yield from populations_in(step)
        proved.append(min(populations))

    likely = [Series(step, loop=(0,), ending=()).neighbour(-1, base) for step in round_steps]
    likely += yield from _likely_to_hold_troughs(tallies, bounded, budget)
    dips = []
    for step, series in sorted({each.typical_step(base): each for each in likely}.items()):
        populations = yield from populations_in(step)
        lowest = sorted(range(tallies.step), key=populations.__getitem__)[:_TRIES_IN_A_STEP]
        dips += [(populations[generation], series, generation) for generation in lowest]

    for seen, series, generation in sorted(dips):
        if proved and min(proved) <= seen:
            break
        if population := returning_population(tallies, series, generation, budget):
            proved.append(population)
        yield None
    return min(proved, default=None)


def _likely_to_hold_troughs(
    tallies: Tallies, bounded: list[Series], budget: Budget
) -> Generator[None, None, list[Series]]:
    """A search that returns the neighbours of the emptiest bounded series that may hold a trough.

    Those are the one that starts emptiest, the one before that, and the one with the steepest fall.
    """
    base = tallies.base

    @functools.cache
    def population_of(series: Series) -> int:
        return tallies.population_at(series.typical_step(base) * tallies.step, budget)

    def fall_in(series: Series) -> Fraction:
        return Fraction(population_of(series), population_of(series.neighbour(1, base)))

    # Several series may differ only by a few steps, and so have the same emptiest neighbour.
    by_population: dict[int, list[Series]] = {}
    for series in sorted(bounded, key=population_of)[:_SERIES_COMPARED]:
        around = [series]
        for _ in range(_STEPS_AROUND):
            around = [around[0].neighbour(-1, base), *around, around[-1].neighbour(1, base)]
        emptiest = min(around, key=population_of)
        likely = [emptiest, emptiest.neighbour(-1, base), max(around, key=fall_in)]
        by_population.setdefault(population_of(emptiest), likely)
        yield None
    least = sorted(by_population)[:_CANDIDATES]
    return [series for population in least for series in by_population[population]]

"""Running one batch of soups. What it finds is its *haul*.

The soups are run in *rounds*. The first allows each soup little work, but enough for nearly all
that settle. Each of the others is then examined for growth, and if that is seen, it is done with.
The few that remain start afresh in the last round, with much more work.
"""

import dataclasses
import math
from collections import Counter
from typing import NamedTuple

from ...engine import Engine
from ...formats import soups
from ...formats.reading import soup_of
from ...pattern import tree_of
from ...rule import Rule
from ...support.budget import MILLION, Budget
from ...tree.endings import GREATEST_AGE, Ending, SettlingLimits, endings_of_soups
from ...tree.plane import leap_within
from ...tree.store import Store
from ..batch.workers import EngineLimits
from .census import MOST_SAMPLES, Haul, UnsettledSoup


class _Round(NamedTuple):
    steps: int
    """The kernel runs a soup on tiles of 28×28 cells, and counts a step each time that it advances
    one of them. A soup is given up after this many."""
    climbing_work: int
    """The work for which a soup that is given up may be taken to ages that double."""
    least_orderly_age: int
    """A soup that has used up its steps before this age is chaotic, and has no law to find."""


# In Life, the steps of the last round take about a fifth of a second.
_ROUNDS = (
    _Round(steps=400_000, climbing_work=75_000, least_orderly_age=0),
    _Round(steps=8 * MILLION, climbing_work=MILLION, least_orderly_age=1 << 16),
)

# A symmetric or enlarged soup has several cells for each random one. Its work is multiplied by
# that number of cells, but by no more than this.
_MOST_WORK_FACTOR = 16

# A soup that is given up before this age has *exploded*. In some rules most soups do, and to climb
# with each would take many times as long as running it did. So it must first leap this far with
# this much work for each cell of its area. There is a limit on that work, and on its memory.
_EXPLOSION_AGE = 1 << 12
_LEAP = 1 << 16
_LEAPING_WORK_PER_CELL = 20
_MOST_LEAPING_WORK = MILLION
_LEAPING_BYTES = 256 << 20

# This is the memory limit of the store in which the soups are settled.
_STORE_BYTES = 1 << 30


@dataclasses.dataclass(frozen=True)
class SoupBatch:
    """A worker's task of running the soups whose seeds are `root` followed by these numbers."""

    root: str
    recipe: soups.Recipe
    rule: Rule
    numbers: range
    least_age_among_longest: int
    """How long a soup must take to settle, to join the census's list of the longest-lived."""

    def __call__(self, limits: EngineLimits) -> Haul:
        """Runs the soups. They need one thread and little memory, whatever the limits allow."""
        stopwatch = Budget()
        store = Store(_STORE_BYTES, threads=1)
        seeds = [f"{self.root}{number}" for number in self.numbers]
        endings: dict[str, Ending] = {}
        growers: dict[str, UnsettledSoup] = {}
        undecided = seeds
        for allowed in _ROUNDS:
            found = self._endings(store, undecided, allowed.steps)
            endings.update(zip(undecided, found, strict=True))
            unsettled = [seed for seed in undecided if endings[seed].census is None]
            for seed in unsettled:
                if grower := self._as_grower(seed, endings[seed], allowed):
                    growers[seed] = grower
            undecided = [seed for seed in unsettled if seed not in growers]
        return self._haul_of(endings, growers, stopwatch.elapsed)

    def _endings(self, store: Store, seeds: list[str], steps: int) -> list[Ending]:
        layout = self.recipe.layout_for(self.root)
        most_steps = steps * _work_factor(self.recipe)
        limits = SettlingLimits(GREATEST_AGE, most_steps, self.least_age_among_longest)
        return endings_of_soups(store, self.rule, layout, soups.random_bytes(seeds, layout), limits)

    def _as_grower(self, seed: str, ending: Ending, allowed: _Round) -> UnsettledSoup | None:
        # The kernel's `is_rising` is no guide, as its samples may fall in a replicator's troughs.
        if ending.age < allowed.least_orderly_age:
            return None
        if ending.age < _EXPLOSION_AGE and not self._is_quick_to_leap(seed):
            return None
        from .growers import as_grower, new_engine  # Most short searches never need this.

        soup = soup_of(seed, self.recipe, self.rule, new_engine())
        grower = as_grower(soup, allowed.climbing_work * _work_factor(self.recipe))
        return UnsettledSoup(seed, "grows", grower.law, grower.mechanism) if grower else None

    def _is_quick_to_leap(self, seed: str) -> bool:
        """Whether the soup goes far with very little work, as a fractal does and chaos does not."""
        # The engine is new and always of one size, so that the work depends only on the soup.
        soup = soup_of(seed, self.recipe, self.rule, Engine(_LEAPING_BYTES, threads=1))
        area = math.prod(self.recipe.size) * soups.cells_per_random_cell(self.recipe)
        most_work = min(area * _LEAPING_WORK_PER_CELL, _MOST_LEAPING_WORK)
        return leap_within(tree_of(soup), self.rule, _LEAP, most_work, Budget()) is not None

    def _haul_of(
        self, endings: dict[str, Ending], growers: dict[str, UnsettledSoup], seconds: float
    ) -> Haul:
        """Adds up the endings, which must be in the order of their soups."""
        counts: dict[str, int] = {}
        samples: dict[str, list[str]] = {}
        long_lived = []
        unsettled = []
        for seed, ending in endings.items():
            if ending.census is None:
                unexplained = UnsettledSoup(seed, "grows" if ending.is_rising else "unknown")
                unsettled.append(growers.get(seed, unexplained))
                continue
            if ending.settling_age is not None:
                long_lived.append((seed, ending.settling_age))
            for code, count in ending.census.items():
                if code not in counts:
                    counts[code] = 0
                    samples[code] = []
                counts[code] += count
                if len(samples[code]) < MOST_SAMPLES:
                    samples[code].append(seed)
        return Haul(self.numbers, Counter(counts), samples, long_lived, unsettled, seconds)


def _work_factor(recipe: soups.Recipe) -> int:
    """How many times the usual work a soup gets, for being symmetric, enlarged or large."""
    for_copies = min(soups.cells_per_random_cell(recipe), _MOST_WORK_FACTOR)
    # The work of settling grows with the area. But the allowance is ample, and is spent in full on
    # every soup that never settles, so it grows only with the side.
    for_size = math.isqrt(math.prod(recipe.size) // math.prod(soups.USUAL_SIZE))
    return for_copies * max(for_size, 1)

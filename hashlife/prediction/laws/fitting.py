"""Exact laws: a population that is a polynomial on each residue of some period.

Nothing on the plane outgrows a quadratic. So a spacing is a multiple of the period exactly when,
from any start, populations that far apart lie on a parabola. A spacing is multiplied until that
holds from many starts, and then divided by its prime factors for as long as it still does.
"""

import math
import random
from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import NamedTuple

from ...support.arithmetic import least_period
from ...support.budget import Budget, OutOfReach
from ..polynomials import Parabola
from ..results import Law
from ..timeline import Timeline
from .ladder import LEAST_HEIGHT, Ladder, Point

LAW_OF_DEGREE: tuple[Law, ...] = ("bounded", "linear", "quadratic")

# Most patterns have settled by one of these, and sampling is cheaper the earlier it is done.
_EARLY_BASES_LOG2 = (16, 24, 32)

_CONSECUTIVE_STARTS = 6
_SCATTERED_STARTS = 10
_CONFIRMATIONS = 12
_MOST_MULTIPLIER = 2048
_MOST_PHASES = 1024

# A term this large in a continued fraction is rarely chance.
_TELLING_TERM = 1 << 10


class Fit(NamedTuple):
    degree: int
    rate: Fraction | None
    """The leading coefficient, averaged over the residues; None if they are too many."""
    period: int


class _NoFit(Exception):
    """The search has come too near the top of the ladder."""


def bases_for(ladder: Ladder) -> list[int]:
    """The rungs at which to fit. A law has to hold from some generation to its square, unless the
    ladder is so short that ordinary patterns are still settling there."""
    height = ladder.height
    if height < LEAST_HEIGHT:
        return []
    if height < 24:
        return [1 << height // 2, 1 << 2 * height // 3]
    rungs_log2 = [generation.bit_length() - 1 for generation, _ in ladder.rungs]
    halfway = max(log2 for log2 in rungs_log2 if 2 * log2 <= height)
    return [*(1 << log2 for log2 in _EARLY_BASES_LOG2 if log2 < halfway - 2), 1 << halfway]


def simple_fraction(estimates: Iterable[Fraction], most_denominator: int) -> Fraction | None:
    """The fraction to which one of the estimates is most strikingly close, if any is."""
    found = [pair for estimate in estimates for pair in _convergents(estimate, most_denominator)]
    term, fraction = max(found, default=(0, None))
    return fraction if term >= _TELLING_TERM else None


def _convergents(number: Fraction, most_denominator: int) -> Iterator[tuple[float, Fraction]]:
    """The truncations of a continued fraction, each after the term that it leaves out."""
    numerators, denominators = (0, 1), (1, 0)
    while True:
        term, rest = divmod(number, 1)
        numerators = numerators[1], numerators[0] + term * numerators[1]
        denominators = denominators[1], denominators[0] + term * denominators[1]
        if denominators[1] > most_denominator:
            return
        yield 1 // rest if rest else math.inf, Fraction(numerators[1], denominators[1])
        if not rest:
            return
        number = 1 / rest


class Fitter:
    """Looks for a law just after one rung, the base, from which its starts are counted.

    It keeps its samples, so a call that its budget stopped has not been wasted.
    """

    def __init__(self, ladder: Ladder, base: int) -> None:
        self._ladder, self._base = ladder, base
        self._timeline, self._budget = Timeline(ladder.states[base]), Budget()
        self._populations: dict[int, int] = {}
        self._parabolas: dict[tuple[int, int], Parabola] = {}
        chance = random.Random(0)
        scattered = (chance.randrange(max(base >> 8, 64)) for _ in range(_SCATTERED_STARTS))
        self._starts = [*range(_CONSECUTIVE_STARTS), *scattered]
        self.note: str | None = None
        """The limit that the last call met, if any."""

    def fit(self, budget: Budget) -> Fit | None:
        """The law, if there is one that predicts the ladder's later points exactly."""
        self._budget, self.note = budget, None
        try:
            return self._fit()
        except _NoFit:
            return None
        except OutOfReach as limit:
            self.note = str(limit)
            return None

    def _fit(self) -> Fit | None:
        spacing = self._first_spacing()
        while (start := self._failing_start(spacing, spacing)) is not None:
            spacing *= self._multiplier(start, spacing)
        period = least_period(
            spacing, lambda part: self._failing_start(spacing, part) is None, self._budget
        )

        later = [point for point in self._ladder.points if point.generation > 2 * self._base]
        spread = later[:: -max(len(later) // _CONFIRMATIONS | 1, 1)]
        if not all(self._predicts(period, point) for point in spread):
            return None
        degree = max(self._parabola(start, spacing).degree for start in self._starts)
        if any(self._parabola(start, spacing)[degree] < 0 for start in self._starts):
            return None
        return Fit(degree, self._mean_coefficient(degree, period) if degree else None, period)

    def _first_spacing(self) -> int:
        """A guess that shortens the search. The cells gained in a period are a whole number, so
        the denominator of population / generation, far on, shows factors of a long period."""
        (earlier, fewer), (top, population) = self._ladder.rungs[-2:]
        estimates = Fraction(population, top), Fraction(population - fewer, top - earlier)
        fraction = simple_fraction(estimates, math.isqrt(top))
        denominator = fraction.denominator if fraction else 1
        twos = denominator & -denominator
        return denominator // twos * max(twos, self._base >> 8)

    def _population(self, generations: int) -> int:
        if generations not in self._populations:
            # What is fitted must end well before what confirms it.
            if self._base + generations > self._ladder.top // 4:
                raise _NoFit
            state = self._timeline.after(generations, self._budget)
            self._populations[generations] = self._ladder.measure(state)
        return self._populations[generations]

    def _parabola(self, start: int, spacing: int) -> Parabola:
        if (start, spacing) not in self._parabolas:
            three = [self._population(start + n * spacing) for n in range(3)]
            self._parabolas[start, spacing] = Parabola.through(three, 0, spacing)
        return self._parabolas[start, spacing]

    def _failing_start(self, spacing: int, part: int) -> int | None:
        """A start whose parabola for the spacing misses at a multiple of this part of it."""
        for index, start in enumerate(self._starts):
            for multiple in (1, 3 + index % 5):
                later_by = multiple * part
                predicted = self._parabola(start, spacing).at(later_by)
                if predicted != self._population(start + later_by):
                    return start
        return None

    def _multiplier(self, start: int, spacing: int) -> int:
        """How many spacings make a period of the populations a spacing apart from this start."""
        for lag in range(2, _MOST_MULTIPLIER + 1):
            # One agreement is often chance, as populations vary over a small range.
            for first in range(min(lag, 16) + 8):
                ages = (start + (first + n * lag) * spacing for n in range(4))
                a, b, c, d = map(self._population, ages)
                if d - a != 3 * (c - b):
                    break
            else:
                return lag
        raise OutOfReach(f"a period with a factor over {_MOST_MULTIPLIER:,} is not sought")

    def _predicts(self, period: int, point: Point) -> bool:
        periods, start = divmod(point.generation - self._base, period)
        return self._parabola(start, period).at(periods * period) == point.population

    def _mean_coefficient(self, degree: int, period: int) -> Fraction | None:
        """The coefficient varies with the residue where the output does, as a stream of
        lightweight spaceships has 9 and 12 cells a ship by turns."""

        def coefficient(start: int) -> Fraction:
            return self._parabola(start % period, period)[degree]

        def repeats_after(part: int) -> bool:
            return all(coefficient(start + part) == coefficient(start) for start in self._starts)

        phases = least_period(period, repeats_after, self._budget)
        if phases > _MOST_PHASES:
            self.note = f"the rate is not averaged over more than {_MOST_PHASES:,} phases"
            return None
        return sum(map(coefficient, range(phases)), Fraction()) / phases

"""Polynomials through evenly spaced populations."""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple


class Parabola(NamedTuple):
    """A polynomial in the age, of degree at most 2. Item n is the coefficient of age^n."""

    constant: Fraction
    linear: Fraction
    quadratic: Fraction

    @classmethod
    def through(cls, populations: Sequence[int], age: int, spacing: int) -> Parabola:
        """The parabola with three populations, at this age and at one and two spacings after it."""
        first, second, third = populations
        quadratic = Fraction(third - 2 * second + first, 2 * spacing * spacing)
        linear = Fraction(second - first, spacing) - quadratic * (2 * age + spacing)
        constant = first - (linear + quadratic * age) * age
        return cls(constant, linear, quadratic)

    def at(self, age: int) -> Fraction:
        return self.constant + (self.linear + self.quadratic * age) * age

    @property
    def degree(self) -> int:
        if self.quadratic:
            return 2
        return 1 if self.linear else 0


def extrapolated(populations: Sequence[int], period: int, age: int) -> int:
    """The population at any age, even a negative one, given those at ages 0, 1, 2 and so on.

    It lies on the polynomial of least degree through the given populations of the same residue.
    By Newton's formula, its value after n periods is the sum over k of C(n, k) times the first of
    their differences of order k.
    """
    laps, residue = divmod(age, period)
    differences = populations[residue::period]
    total = 0
    binomial = 1  # C(laps, order). `math.comb` would refuse a negative number of laps.
    for order in range(len(differences)):
        total += binomial * differences[0]
        binomial = binomial * (laps - order) // (order + 1)
        differences = [later - earlier for earlier, later in itertools.pairwise(differences)]
    return total


def first_reaching(populations: Sequence[int], goal: int) -> int | None:
    """The index of the first term of a sequence that reaches a goal, or None if none does.

    The sequence begins with these three populations, and has a constant second difference. That
    difference cannot be negative, or the population would at last fall below zero. So once the
    terms rise, they keep rising.
    """
    first, second, third = populations
    needed = goal - first
    if needed <= 0:
        return 0
    gain = second - first
    bend = third - 2 * second + first
    if bend == 0:
        return (needed + gain - 1) // gain if gain > 0 else None
    # Term n exceeds the first by n * gain + C(n, 2) * bend, which is n * (bend * n + slope) / 2.
    # The quadratic formula, rounded down, gives an index that is at most a little too small.
    slope = 2 * gain - bend
    index = (math.isqrt(slope**2 + 8 * bend * needed) - slope) // (2 * bend)
    while index * (bend * index + slope) < 2 * needed:
        index += 1
    return index

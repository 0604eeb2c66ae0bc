"""Polynomials through evenly spaced populations."""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple


class Parabola(NamedTuple):
    """The coefficients of a population, by generations from some start."""

    constant: Fraction
    linear: Fraction
    quadratic: Fraction

    @classmethod
    def through(cls, populations: Sequence[int], age: int, spacing: int) -> Parabola:
        """The one that has three populations, at this age and at two spacings after it."""
        first, second, third = populations
        quadratic = Fraction(third - 2 * second + first, 2 * spacing * spacing)
        linear = Fraction(second - first, spacing) - quadratic * (2 * age + spacing)
        return cls(first - (linear + quadratic * age) * age, linear, quadratic)

    def at(self, generations: int) -> Fraction:
        return self.constant + (self.linear + self.quadratic * generations) * generations

    @property
    def degree(self) -> int:
        return 2 if self.quadratic else 1 if self.linear else 0


def extrapolated(populations: Sequence[int], period: int, age: int) -> int:
    """Given those of ages 0, 1, 2..., the population at any age, even a negative one. It lies on
    the polynomial of least degree through those of the same residue."""
    laps, residue = divmod(age, period)
    values, total, binomial = populations[residue::period], 0, 1
    for order in range(len(values)):
        total += binomial * values[0]
        binomial = binomial * (laps - order) // (order + 1)
        values = [later - earlier for earlier, later in itertools.pairwise(values)]
    return total


def first_reaching(three: Sequence[int], goal: int) -> int | None:
    """The first term to reach a goal, of a sequence that begins so and has a constant second
    difference. That of a population is never negative, so once it has risen it keeps rising."""
    first, second, third = three
    gain, bend, need = second - first, third - 2 * second + first, goal - first
    if need <= 0:
        return 0
    if not bend:
        return -(-need // gain) if gain > 0 else None
    slope = 2 * gain - bend
    term = (math.isqrt(slope**2 + 8 * bend * need) - slope) // (2 * bend)
    while term * (bend * term + slope) < 2 * need:
        term += 1
    return term

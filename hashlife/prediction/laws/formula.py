"""A law written out: the first populations of each residue, from which all later ones follow."""

from __future__ import annotations

import contextlib
import dataclasses
import operator
from fractions import Fraction
from typing import NamedTuple

from ...errors import LimitError
from ...pattern import Pattern, tree_of
from ...support.arithmetic import least_period
from ...support.budget import MILLION, AllowanceSpent, Budget
from ...support.wording import brief
from ...tree.counting import populations_from
from ..effort import given_up, one_note, ran_out, with_an_end
from ..figures.search import LONGEST_PERIOD
from ..polynomials import extrapolated
from ..results import Growth

# The first generation of a formula is sought only if it is known to hold by this age.
_OLDEST_TAKEN_BACK = 1 << 21

_MOST_WORK, _MOST_WORK_IF_PROVED = 12 * MILLION, 200 * MILLION
_TOO_LONG = "the formula would take too long to write out"
_MAYBE_EARLIER = "the formula may hold from earlier, but there are too many generations to count"


_Samples = list[tuple[int, int]]


class Formula(NamedTuple):
    start: int
    """The generation of the first population."""
    period: int
    populations: tuple[int, ...]
    """For one period more than the degree."""

    @property
    def degree(self) -> int:
        return len(self.populations) // self.period - 1

    @property
    def rate(self) -> Fraction:
        """The mean over the residues of the leading coefficient."""
        last = _differences(list(self.populations), self.period, self.degree)
        return Fraction(sum(last), self.period ** (self.degree + 1) * max(self.degree, 1))

    def at(self, generation: int) -> int:
        return extrapolated(self.populations, self.period, generation - self.start)

    def reduced(self, budget: Budget) -> Formula:
        """With the least period. A difference is itself a polynomial on each residue, so it is zero
        for ever if it is for as many generations as the formula holds populations."""
        length, terms = len(self.populations), self.degree + 1
        longer = list(self.populations)
        for _ in range(terms):  # The next period is what makes the last differences zero.
            budget.spend(terms * length // 4)
            misses = _differences(longer[-length:] + [0] * self.period, self.period, terms)
            longer += map(operator.neg, misses)

        def is_period(period: int) -> bool:
            budget.spend(terms * length // 4)
            return not any(_differences(longer[: length + terms * period], period, terms))

        period = least_period(self.period, is_period, budget)
        return Formula(self.start, period, self.populations[: terms * period])

    def taken_back(self, pattern: Pattern, budget: Budget) -> Formula:
        """From the first generation that it holds from, which is found by counting them all."""
        counted = [*_counted(pattern, self.start - pattern.generation, budget), *self.populations]
        budget.spend(len(counted))
        misses = _differences(counted, self.period, self.degree + 1)
        age = next((age + 1 for age in reversed(range(len(misses))) if misses[age]), 0)
        firsts = tuple(counted[age : age + len(self.populations)])
        return Formula(pattern.generation + age, self.period, firsts)


def with_formula(
    law: Growth, pattern: Pattern, known: Formula | Pattern, samples: _Samples, budget: Budget
) -> Growth:
    """Adds its formula to an exact law, given that, or a generation from which the law holds.

    A formula that misses one of the later samples, which are of generation and population, is left
    out.
    """
    if law.period is None or law.exponent is None:
        return law
    formula, note = known if isinstance(known, Formula) else None, None
    budget, is_first = budget.part(_MOST_WORK), False
    try:
        with budget.binding(), contextlib.suppress(AllowanceSpent):
            if isinstance(known, Pattern) and law.period <= LONGEST_PERIOD:
                found = formula_from(known, int(law.exponent), law.period, budget)
                if any(found.at(when) != count for when, count in samples if when > found.start):
                    return law
                formula = found
            if formula and formula.start - pattern.generation <= _OLDEST_TAKEN_BACK:
                formula, is_first = formula.taken_back(pattern, budget), True
    except LimitError as error:
        sought = "the first generation of the formula" if formula else "the formula"
        note = ran_out(error, f"{sought} was found")
    if not formula:
        return dataclasses.replace(law, note=one_note(law.note, note or _TOO_LONG))
    note = one_note(law.note, note or (None if is_first else _MAYBE_EARLIER))
    start, _, populations = formula
    return dataclasses.replace(law, note=note, exact_from=start, _populations=populations)


def counted_out(
    law: Growth, state: Pattern, period: int, budget: Budget
) -> tuple[Growth, Formula | Pattern]:
    """Adds its rate and least period to a law that is proved to hold from some state on, with this
    period. Gives its formula too, or else the state again."""
    note = f"its period, of up to {brief(period)}, is too long for a formula"
    try:
        if period <= LONGEST_PERIOD:
            with budget.binding():
                part = with_an_end(budget, _MOST_WORK_IF_PROVED)
                formula = formula_from(state, int(law.exponent or 0), period, part).reduced(part)
            rate, period = formula.rate, formula.period
            law = dataclasses.replace(law, rate=rate, period=period, coefficient=None, note=None)
            return law, formula
    except AllowanceSpent:
        note = given_up("the formula")
    except LimitError as error:
        note = ran_out(error, "the formula was counted out")
    return dataclasses.replace(law, note=note), state


def formula_from(state: Pattern, degree: int, period: int, budget: Budget) -> Formula:
    """For a pattern whose population is by now of this degree on each residue of the period."""
    return Formula(state.generation, period, tuple(_counted(state, (degree + 1) * period, budget)))


def _counted(state: Pattern, generations: int, budget: Budget) -> list[int]:
    return populations_from(tree_of(state), state.rule, generations, budget)


def _differences(numbers: list[int], lag: int, order: int) -> list[int]:
    for _ in range(order):
        numbers = list(map(operator.sub, numbers[lag:], numbers))
    return numbers

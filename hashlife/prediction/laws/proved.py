"""A law that is proved, and the counting that gives it a period and a formula.

The proof of growth gives only a degree, and a multiple of the period. To *count out* the law is to
count the population of every generation for a few such multiples. That gives the exact formula, and
from it the least period and the *rate*, which is the mean of the leading coefficient.
"""

from __future__ import annotations

from typing import NamedTuple

from ...errors import LimitError
from ...pattern import Pattern
from ...support.budget import MILLION, AllowanceSpent, Budget
from ...support.wording import brief
from ..effort import GivenUp, RanOut, Reason, one_note, with_an_end
from ..figures.search import LONGEST_GROWTH_PERIOD
from ..results import LAW_OF_DEGREE, Growth
from .formula import Formula

# Where there is no deadline, the count of a proved formula is given up after this much work.
_MOST_COUNTING_WORK = 200 * MILLION


class ProvedLaw(NamedTuple):
    """A proof that the populations, taken some period apart, lie on a polynomial.

    Each phase of the period may have a polynomial of its own.
    """

    degree: int
    """It is 0 for a bounded population, 1 for linear growth, and 2 for quadratic growth."""
    state: Pattern
    """The pattern at a generation from which the law holds."""
    checked_to: int
    """The last generation that was examined."""
    period: int | None = None
    """The least period, if it is known."""
    multiple_of_period: int | None = None
    """The period that the proof of growth used, until the least has been counted out."""
    measured_coefficient: float | None = None
    """An estimate of the rate, until that has been counted out."""
    formula: Formula | None = None
    why_no_period: Reason | None = None
    """What kept the least period from being found, for the verdict's note."""

    def counted_out(self, budget: Budget) -> ProvedLaw:
        """The same law with its formula and least period, if they can be counted."""
        multiple = self.multiple_of_period
        if multiple is None or multiple > LONGEST_GROWTH_PERIOD:
            return self
        try:
            with budget.binding():
                counting_budget = with_an_end(budget, _MOST_COUNTING_WORK)
                formula = Formula.counted(self.state, self.degree, multiple, counting_budget)
                formula = formula.reduced(counting_budget)  # It now has the least period.
        except AllowanceSpent:
            return self._replace(why_no_period=GivenUp("the formula"))
        except LimitError as error:
            return self._replace(why_no_period=RanOut(error, "the formula was counted out"))
        return ProvedLaw(self.degree, self.state, self.checked_to, formula.period, formula=formula)

    def verdict(self, of: str) -> Growth:
        """The law as a verdict, without its formula. `of` names what was measured."""
        note = one_note(self.why_no_period)
        multiple = self.multiple_of_period
        if multiple is not None and multiple > LONGEST_GROWTH_PERIOD:
            note = f"its period, of up to {brief(multiple)}, is too long for a formula"
        return Growth(
            law=LAW_OF_DEGREE[self.degree],
            rate=self.formula.rate if self.formula else None,
            period=self.period,
            exponent=self.degree,
            certainty="proved",
            checked_to=self.checked_to,
            note=note,
            coefficient=self.measured_coefficient,
            of=of,
        )

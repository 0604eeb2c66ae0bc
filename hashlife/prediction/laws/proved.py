"""A law that is proved, and the counting that gives it a period and a formula."""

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
    """A population that is proved to be a polynomial on each residue of some period."""

    degree: int
    state: Pattern
    """A generation of the pattern from which the law holds."""
    checked_to: int
    period: int | None = None
    """The least period, if it is known."""
    multiple_of_period: int | None = None
    """The period that the proof of growth used, until the least has been counted out."""
    measured_coefficient: float | None = None
    """An estimate of the rate, until that has been counted out."""
    formula: Formula | None = None
    why_no_period: Reason | None = None

    def counted_out(self, budget: Budget) -> ProvedLaw:
        """The same law with its formula and least period, if they can be counted."""
        multiple = self.multiple_of_period
        if multiple is None or multiple > LONGEST_GROWTH_PERIOD:
            return self
        try:
            with budget.binding():
                part = with_an_end(budget, _MOST_COUNTING_WORK)
                formula = Formula.counted(self.state, self.degree, multiple, part).reduced(part)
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

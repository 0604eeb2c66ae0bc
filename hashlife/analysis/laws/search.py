"""The search for a growth law, and how work is shared out in it."""

from __future__ import annotations

import contextlib
import dataclasses
from collections.abc import Iterator
from typing import Literal, NamedTuple

from ...errors import LimitError, TimeLimitError
from ...pattern import Pattern, check_pattern
from ...support.budget import MILLION, AllowanceSpent, Budget
from ...support.quantities import LIMIT, not_past
from ...support.wording import brief
from ..effort import default_budget, detached, given_up, one_note, ran_out, with_an_end
from ..objects.cycles import box_of
from ..results import Growth
from ..settling.search import SettlementSearch, near_origin
from ..settling.settlement import Settlement
from ..timeline import Timeline
from ..trails.outline import Outline
from ..trails.search import ProofSearch
from . import trends
from .fitting import LAW_OF_DEGREE, Fit, Fitter, bases_for
from .formula import LONGEST_PERIOD, Formula, formula_from, with_formula
from .ladder import Ladder
from .settled import population_period

# The ladder is climbed to 2^64, and a law is fitted at about the square root of that. By then a
# signal should have crossed the pattern 2^12 times, so a very wide one is followed further.
_HORIZON_LOG2 = 64
_CROSSINGS_LOG2 = 12

# The work for climbing in the first round, and how much more each later round gets.
_FIRST_ALLOWANCE, _ALLOWANCE_GROWTH = MILLION / 2, 1.4

# The other steps' work, as shares of that. They get half as much while there is climbing to do.
_FILL_SHARE, _FIT_SHARE, _SETTLING_SHARE, _INDUCTION_SHARE = 0.3, 1.0, 0.6, 4.0

# A period may never be found, so with no deadline the search ends this long after the climb.
_MOST_WORK_AT_THE_TOP = 60 * MILLION

# The work that a proof may cost when it is wanted only to save a leap: for a population that looks
# linear, and for any other.
_MOST_FOR_LINEAR, _MOST_FOR_OTHERS = 30 * MILLION, MILLION


class _Fitted(NamedTuple):
    base: int
    top: int
    """The last rung that the fit has predicted."""
    fit: Fit


def growth(
    pattern: Pattern, *, time_limit: float | str | None = None, to: int | None = None
) -> Growth:
    """The law that the pattern's population follows, and how far that was checked.

    Running out of time or memory is no error: the verdict rests on what was seen by then, and
    its `note` says so.

    Args:
        pattern: the pattern.
        time_limit: seconds, or text such as `"90s"`. By default 10, or no limit if `to` is
            given. A confirmed law ends the search sooner.
        to: the last generation to examine. By default 2^64, or 2^128 if that shows no law.
    """
    check_pattern(pattern)
    budget = default_budget(time_limit, to)
    search = LawSearch(pattern, budget, None if to is None else not_past(to, pattern.generation))
    while not search.is_over:
        search.resume()
    return search.verdict_with_formula()


def proved_law(pattern: Pattern, budget: Budget) -> Growth | None:
    """A proved law with its formula, if one comes easily. The search goes on beyond its first
    rounds only for a population that looks linear."""
    search, work_before = LawSearch(pattern, budget, None), budget.work
    while not search.is_over:
        search.resume()
        law = search.verdict()
        if budget.work - work_before > (
            _MOST_FOR_LINEAR if law.law == "linear" else _MOST_FOR_OTHERS
        ):
            break
    budget.check()
    return search.proved_law()


def horizon_log2(size: int) -> int:
    """How far to look at a pattern of this size."""
    return max(_HORIZON_LOG2, 2 * (size.bit_length() + _CROSSINGS_LOG2))


class LawSearch:
    """Works in rounds of growing size: each climbs the ladder further, and then examines it.

    So there is a recent verdict whenever the deadline comes, and no step depends on when that is.
    """

    def __init__(self, pattern: Pattern, budget: Budget, to: int | None) -> None:
        self._pattern, self._budget = pattern, budget
        self._ladder = Ladder(pattern)
        size = max(box_of(pattern)[2:])
        usual = [min(1 << horizon_log2(size) * n, LIMIT - pattern.generation) for n in (1, 2)]
        # The ages to climb to. The second is taken up only if the first shows no exact law.
        self._horizons = usual if to is None else [to - pattern.generation]

        self._allowance, self._work_at_the_top = _FIRST_ALLOWANCE, 0
        self._is_unfinished = False  # Whether some step of this round wanted more work.
        self._fitters: dict[int, Fitter] = {}
        self._fitted: _Fitted | None = None
        # The searches for a proof. Each is kept with what it was made for, and is made afresh when
        # that changes: the age that it goes to, or the base and fit that it is to prove.
        self._settling: tuple[int, SettlementSearch] | None = None
        self._induction: tuple[tuple[int, Fit], ProofSearch] | None = None
        self._proved: Growth | None = None
        self._known: Formula | Pattern | None = None  # A proved formula, or where one starts.
        self._note: str | None = None
        self._stopped_by: LimitError | None = None
        self.is_over = False

    @property
    def is_growing(self) -> bool:
        """Whether what has been seen so far is growth, even if its law is not yet known."""
        if self._proved or self._fitted:
            return self.verdict().law != "bounded"
        law = self._trend().law
        return (
            trends.keeps_setting_records(self._ladder) if law == "irregular" else law != "unknown"
        )

    @property
    def outline(self) -> Outline | None:
        """The heads and trails behind a linear law."""
        return self._induction[1].outline if self._induction else None

    def resume(self) -> None:
        """Runs one round."""
        try:
            with self._budget.binding():
                is_at_top = self._climb()
                work_before = self._budget.work
                self._examine(self._allowance if is_at_top else self._allowance / 2)
        except TimeLimitError as error:
            self.is_over, self._stopped_by = True, detached(error)
            return
        self._allowance *= _ALLOWANCE_GROWTH
        if self._proved:
            self.is_over = True
        elif is_at_top and self._is_unfinished:
            self._work_at_the_top += self._budget.work - work_before
            if self._work_at_the_top > _MOST_WORK_AT_THE_TOP and not self._budget.has_deadline:
                self.is_over, self._note = True, given_up("a proof" if self._fitted else "a period")
        elif is_at_top:
            del self._horizons[0]
            self.is_over = bool(self._fitted or not self._horizons)

    def verdict(self) -> Growth:
        """The best that can be said so far."""
        if self._proved:
            return self._proved
        cut = ran_out(self._stopped_by) if self._stopped_by else self._note
        if self._fitted:
            base, top, (degree, rate, period) = self._fitted
            notes = [self._fitters[base].note] if degree else []
            checked_to = self._pattern.generation + top
            found = Growth(LAW_OF_DEGREE[degree], rate, period, degree, "estimated", checked_to)
        else:
            found = self._trend()
            is_level = found.law == "unknown" and trends.level_range(self._ladder)
            is_polynomial = is_level or found.law in LAW_OF_DEGREE
            notes = [fitter.note for fitter in self._fitters.values() if is_polynomial]
            if is_level:
                since, least, most = is_level
                notes.insert(
                    0,
                    f"the samples since generation {brief(self._pattern.generation + since)} have "
                    f"{brief(least)} to {brief(most)} cells, but no period was found",
                )
        if found.law == "irregular" and cut:
            # Only a search that ran to its end can say that no law fits.
            cut = ran_out(self._stopped_by, "a law was found") if self._stopped_by else cut
            found = dataclasses.replace(found, law="unknown", certainty=None)
        if found.law == "bounded" and self._settling:
            notes.insert(0, self._settling[1].note)
        return dataclasses.replace(found, note=one_note(*notes, cut))

    def verdict_with_formula(self) -> Growth:
        """The verdict, with the formula of an exact law. That is worth finding only at the end."""
        law, known, samples = self.verdict(), self._known, []
        if not self._proved and self._fitted:
            known = self._ladder.states[self._fitted.base]
            samples = [
                (self._pattern.generation + age, count) for age, count in self._ladder.points
            ]
        if known is None:
            return law
        return with_formula(law, self._pattern, known, samples, self._budget)

    def proved_law(self) -> Growth | None:
        """The verdict, if it is proved and has a formula."""
        law = self._proved and self.verdict_with_formula()
        return law if law and law.exact_from is not None else None

    def _climb(self) -> bool:
        """Whether the ladder is now as high as it is to go."""
        try:
            self._ladder.climb(self._horizons[0], self._budget.part(self._allowance))
        except AllowanceSpent:
            return False
        except TimeLimitError:
            raise
        except LimitError as error:
            self._horizons, self._stopped_by = [self._ladder.top], detached(error)
        return True

    def _examine(self, allowance: float) -> None:
        ladder, self._is_unfinished = self._ladder, False
        if not ladder.states[ladder.top]:
            self._proved = Growth("bounded", None, 1, 0, "proved", self._checked_to())
            self._known = ladder.states[ladder.top]
            return
        with self._step(_FILL_SHARE * allowance) as budget:
            ladder.fill(budget)
            if self._trend().law == "irregular" and not self.is_growing:
                for height in trends.record_heights(ladder):
                    ladder.sample_peak(height, budget)
        if trends.rules_out_polynomials(ladder):
            self._fitted = self._induction = None
            return
        self._fit(_FIT_SHARE * allowance)
        self._prove_linear(_INDUCTION_SHARE * allowance)
        if self._looks_bounded():
            self._prove_bounded(_SETTLING_SHARE * allowance)

    @contextlib.contextmanager
    def _step(self, allowance: float) -> Iterator[Budget]:
        """Part of an examination. One that runs short leaves the others to try."""
        try:
            yield self._budget.part(allowance)
        except AllowanceSpent:
            self._is_unfinished = True
        except TimeLimitError:
            raise
        except LimitError as error:
            self._stopped_by = detached(error)

    def _fit(self, allowance: float) -> None:
        """A law found earlier is tried first, and stands until it fails on a later rung."""
        known = [self._fitted.base] if self._fitted else []
        bases = list(dict.fromkeys(known + bases_for(self._ladder)))
        self._fitters = {
            base: self._fitters.get(base) or Fitter(self._ladder, base) for base in bases
        }
        for place, (base, fitter) in enumerate(self._fitters.items(), 1):
            # The earliest base is the cheapest, and usually late enough.
            with self._step(allowance / place**2) as budget:
                if found := fitter.fit(budget):
                    self._fitted = _Fitted(base, self._ladder.top, found)
                    self._is_unfinished = False
                    return
                if base in known:
                    self._fitted = None

    def _prove_linear(self, allowance: float) -> None:
        if not self._fitted or self._fitted.fit.degree != 1:
            self._induction = None
            return
        (base, _, fit), top = self._fitted, self._ladder.top
        if not self._induction or self._induction[0] != (base, fit):
            self._induction = (base, fit), ProofSearch(self._pattern, fit.period, base)
        _, search = self._induction
        if top < min(search.telling_age, self._horizons[0]):
            return
        with self._step(allowance) as budget:
            age = search.resume(top, budget)
            if age and search.outline and search.outline.period <= LONGEST_PERIOD:
                budget = self._budget  # What is left cannot fail, so it is not put off.
                state = Timeline(self._pattern).after(age, budget)
                formula = formula_from(state, 1, search.outline.period, budget).reduced(budget)
                if formula.rate:
                    self._known = formula
                    self._proved = Growth(
                        "linear", formula.rate, formula.period, 1, "proved", self._checked_to()
                    )

    def _looks_bounded(self) -> bool:
        if self._fitted:
            return self._fitted.fit.degree == 0
        return trends.has_slowed(self._ladder)  # Ash may settle too late for a fit.

    def _prove_bounded(self, allowance: float) -> None:
        horizon = self._horizons[0]
        if self._settling is None or self._settling[0] != horizon:
            start = near_origin(self._pattern, self._budget)
            last = start.generation + horizon
            self._settling = horizon, SettlementSearch(start, self._budget, last)
        _, search = self._settling
        if settlement := search.resume(allowance):
            self._proved, self._known = self._of_settlement(settlement), settlement.final
        elif search.stopped_by:
            self._budget.check()
            self._stopped_by = search.stopped_by
        elif not search.is_over:
            self._is_unfinished = True

    def _of_settlement(self, settlement: Settlement) -> Growth:
        """Samples can miss the few phases that tell a period from its half, so no fit is used."""
        period = note = None
        try:
            period = population_period(settlement, with_an_end(self._budget, _MOST_WORK_AT_THE_TOP))
        except AllowanceSpent:
            note = given_up("the period")
        except LimitError as error:
            note = ran_out(error, "the period was found")
        checked_to = max(self._checked_to(), settlement.checked_to)
        return Growth("bounded", None, period, 0, "proved", checked_to, note)

    def _trend(self) -> Growth:
        law, rate, exponent = trends.trend_of(self._ladder)
        certainty: Literal["estimated"] | None = None if law == "unknown" else "estimated"
        return Growth(law, rate, None, exponent, certainty, self._checked_to())

    def _checked_to(self) -> int:
        return self._pattern.generation + self._ladder.top

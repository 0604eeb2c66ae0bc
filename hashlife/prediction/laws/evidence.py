"""What has been seen of a pattern's population, and the best that can be said of it so far."""

import dataclasses
from typing import Literal, NamedTuple

from ...errors import LimitError
from ...pattern import Pattern, advanced
from ...support.budget import AllowanceSpent, Budget
from ...support.wording import brief
from ..effort import detached, one_note, ran_out
from ..figures.figure import Figure
from ..polynomials import Parabola
from ..results import Growth
from ..timeline import Timeline
from . import trends
from .fitting import LAW_OF_DEGREE, Fit, Fitter, bases_for
from .formula import Formula, counted_out, with_formula
from .ladder import Ladder
from .sawtooth import Sawtooth

_LATEST_SAMPLES, _MEASURED_PHASES = 8, 12
_QUICK_COUNT = 4_000_000


class Fitted(NamedTuple):
    base: int
    top: int
    """The last rung that the fit has predicted."""
    fit: Fit


class Evidence:
    """The searches add to it, so there is a recent verdict whenever the deadline comes."""

    def __init__(self, pattern: Pattern, of: str = "population") -> None:
        self.pattern, self.of, self.ladder = pattern, of, Ladder(pattern, of)
        self.sawtooth: Sawtooth | None = None
        self._trend = trends.Trend("unknown")  # As of the last complete sampling.
        self.fitted: Fitted | None = None
        self.figure: Figure | None = None
        self.proved: tuple[Growth, Formula | Pattern] | None = None
        """With its formula, or with a generation from which that holds."""
        self.stopped_by: LimitError | None = None
        self.given_up: str | None = None
        self.why_unproved: str | None = None
        self._fitters: dict[int, Fitter] = {}
        self.fits_no_polynomial = self.lacks_figure = False
        self._multiple_of_period: int | None = None

    @property
    def checked_to(self) -> int:
        return self.pattern.generation + self.ladder.top

    @property
    def is_growing(self) -> bool:
        """Whether what has been seen so far is growth, even if its law is not yet known."""
        if self.proved or self.fitted or self.sawtooth:
            return self.verdict().law != "bounded"
        law = trends.trend_of(self.ladder).law
        return trends.keeps_setting_records(self.ladder) if law == "irregular" else law != "unknown"

    @property
    def looks_bounded(self) -> bool:
        """Ash may settle too late for a fit."""
        if self.fitted:
            return self.fitted.fit.degree == 0
        ladder = self.ladder
        return trends.has_slowed(ladder) and (
            not self.fits_no_polynomial or trends.has_stalled(ladder)
        )

    @property
    def is_erratic(self) -> bool:
        """Whether it keeps to no power of t, as a sawtooth does not."""
        return self._trend.law == "irregular" and not self.fitted

    @property
    def drifts(self) -> bool:
        """Whether it keeps near a power of t, but has no steady coefficient."""
        return self.is_erratic and self._trend.exponent is not None

    def take_proof(self, age: int, period: int, budget: Budget) -> None:
        """The population is proved to be a polynomial on each residue, from this age on.

        A cell has boundedly many descendants within a period, so one residue gives the degree of
        all. The law is then proved even if there is no time to count out its formula.
        """
        timeline = Timeline(self.pattern)
        three = [timeline.after(age + laps * period, budget) for laps in range(3)]
        parabola = Parabola.through([each.population for each in three], 0, period)
        if not (degree := parabola.degree):
            return  # A bound is left to settling, which says more.
        checked_to = max(self.checked_to, three[-1].generation)
        law = Growth(LAW_OF_DEGREE[degree], None, None, degree, "proved", checked_to)
        # The coefficient may differ from phase to phase, so without a formula it is only measured.
        total, later = parabola[degree], three
        for _ in range(_MEASURED_PHASES - 1):
            later = [advanced(each, 1, budget) for each in later]
            total += Parabola.through([each.population for each in later], 0, period)[degree]
        law = dataclasses.replace(law, coefficient=float(total / _MEASURED_PHASES))
        # A long count is left to the end, so that it does not keep a mechanism from being found.
        self.proved = counted_out(law, three[0], period, budget.part(_QUICK_COUNT))
        self._multiple_of_period = period

    def stop(self, error: LimitError) -> None:
        self.stopped_by = detached(error)

    def sample(self, budget: Budget) -> None:
        self.ladder.fill(budget)
        self._trend = trends.trend_of(self.ladder)
        if self._trend.law == "irregular" and not self.is_growing:
            for height in trends.record_heights(self.ladder):
                self.ladder.sample_peak(height, budget)

    def fit(self, budget: Budget) -> None:
        """A law found earlier is tried first, and stands until it fails on a later rung."""
        self.fits_no_polynomial = trends.rules_out_polynomials(self.ladder)
        if self.fits_no_polynomial:
            self.fitted = None
            return
        known = [self.fitted.base] if self.fitted else []
        bases = dict.fromkeys(known + bases_for(self.ladder))
        self._fitters = {n: self._fitters.get(n) or Fitter(self.ladder, n) for n in bases}
        is_unfinished = False
        for place, (base, fitter) in enumerate(self._fitters.items(), 1):
            try:
                # The earliest base is the cheapest, and usually late enough.
                found = fitter.fit(budget.part(0.7 * budget.allowance / place**2))
            except AllowanceSpent:
                is_unfinished = True
                continue
            if found or base in known:
                self.fitted = found and Fitted(base, self.ladder.top, found)
            if found:
                return
        if is_unfinished:
            raise AllowanceSpent

    def verdict(self) -> Growth:
        if self.proved:
            return self.proved[0]
        cut = ran_out(self.stopped_by) if self.stopped_by else self.given_up
        if self.fitted:
            base, top, (degree, rate, period) = self.fitted
            notes = [self._fitters[base].note if degree else self.why_unproved]
            checked_to = self.pattern.generation + top
            found = Growth(LAW_OF_DEGREE[degree], rate, period, degree, "estimated", checked_to)
        else:
            found, notes = self._estimate()
        if found.law == "irregular" and cut:
            # Only a search that ran to its end can say that no law fits.
            cut = ran_out(self.stopped_by, "a law was found") if self.stopped_by else cut
            found = dataclasses.replace(found, law="unknown", certainty=None)
        return dataclasses.replace(found, note=one_note(*notes, cut), of=self.of)

    def verdict_with_formula(self, budget: Budget) -> Growth:
        """The verdict, with the formula of an exact law. That is worth finding only at the end."""
        if self.proved:
            law, start = self.proved
            if self._multiple_of_period and isinstance(start, Pattern):
                self.proved = law, start = counted_out(law, start, self._multiple_of_period, budget)
            return with_formula(law, self.pattern, start, [], budget)
        if not self.fitted or self.of != "population":
            return self.verdict()
        samples = [(self.pattern.generation + age, count) for age, count in self.ladder.points]
        known = self.ladder.states[self.fitted.base]
        return with_formula(self.verdict(), self.pattern, known, samples, budget)

    def _estimate(self) -> tuple[Growth, list[str | None]]:
        if self.sawtooth:
            minimum, factor, slope = self.sawtooth
            found = Growth("sawtooth", None, None, None, "estimated", self.checked_to)
            times = factor.numerator if factor.denominator == 1 else float(factor)
            return dataclasses.replace(found, coefficient=slope, minimum=minimum, factor=times), []
        law, rate, exponent, coefficient = trends.trend_of(self.ladder)
        certainty: Literal["estimated"] | None = None if law == "unknown" else "estimated"
        notes: list[str | None] = []
        if law == "unknown" and (level := trends.level_range(self.ladder)):
            since, least, most = level
            notes.append(
                f"the samples since generation {brief(self.pattern.generation + since)} have "
                f"{brief(least)} to {brief(most)} cells, but no period was found"
            )
        if notes or law in LAW_OF_DEGREE:
            notes += (fitter.note for fitter in self._fitters.values())
        if law == "irregular":
            latest = [count for _, count in self.ladder.points[-_LATEST_SAMPLES:]]
            notes += [f"the last samples have {brief(min(latest))} to {brief(max(latest))} cells"]
        found = Growth(law, rate, None, exponent, certainty, self.checked_to)
        return dataclasses.replace(found, coefficient=coefficient), notes

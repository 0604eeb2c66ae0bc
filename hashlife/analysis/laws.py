"""How a population grows: the verdict, and how the time is shared out in reaching it."""

from __future__ import annotations

import contextlib
import dataclasses
import math
from fractions import Fraction
from typing import Literal

from ..errors import LimitError
from ..pattern import Pattern
from ..quantities import LIMIT, as_seconds, not_past
from ..wording import brief, to_digits
from . import trends
from .budget import Budget
from .fitting import fit
from .ladder import Ladder
from .settling import settle

Law = Literal["bounded", "logarithmic", "linear", "quadratic", "irregular", "unknown"]

_DEFAULT_SECONDS = 10.0
_LAW_OF_DEGREE: tuple[Law, ...] = ("bounded", "linear", "quadratic")

# How far to look, unless the pattern is so wide that its parts could meet later than the fit.
_HORIZON_LOG2 = 64
_CROSSINGS_LOG2 = 12

# Most patterns have settled by one of these, and sampling is cheaper the earlier it is done.
_EARLY_BASES_LOG2 = (16, 24, 32)

# Less than this shows nothing of the long run.
_LEAST_HEIGHT = 10


@dataclasses.dataclass(frozen=True)
class Growth:
    """The law that a population follows in the long run."""

    law: Law
    """`irregular` if no law fits what was seen, and `unknown` if too little was seen."""
    rate: Fraction | None
    """The coefficient of t in a linear law, or of t² in a quadratic one. Where it differs from
    phase to phase, this is its mean."""
    period: int | None
    """Populations this many generations apart lie on one polynomial. The pattern's own period
    may be a multiple of it."""
    exponent: float | None
    """The power of t: 0, 1 or 2, or as measured for an irregular population that has one."""
    certainty: Literal["proved", "estimated"] | None
    """Only `bounded` is ever proved. None with `unknown`."""
    checked_to: int
    """The last generation examined."""

    def as_dict(self) -> dict[str, object]:
        """The record that `hashlife growth --json` prints."""
        return dataclasses.asdict(self) | {"rate": None if self.rate is None else str(self.rate)}

    def describe(self) -> dict[str, str]:
        """Labels and text for people."""
        fields: dict[str, str] = {"law": self.law}
        if self.rate is not None:
            power = "t" if self.law == "linear" else "t^2"
            fields["rate"] = f"{self.rate} (about {float(self.rate):.6g} {power} cells at time t)"
        if self.period is not None:
            fields["period"] = f"{self.period:,}"
        if self.law == "irregular" and self.exponent is not None:
            fields["exponent"] = f"about {self.exponent:.2f}"
        if self.certainty:
            fields["certainty"] = self.certainty
        return fields | {"checked to": f"generation {brief(self.checked_to)}"}

    def __repr__(self) -> str:
        return (
            f"Growth(law={self.law!r}, rate={self.rate!r}, period={self.period}, "
            f"exponent={self.exponent}, certainty={self.certainty!r}, "
            f"checked_to={to_digits(self.checked_to)})"
        )


def growth(
    pattern: Pattern, *, time_limit: float | str | None = None, to: int | None = None
) -> Growth:
    """The law that the pattern's population follows, and how far that was checked.

    Running out of time or memory is no error: the verdict rests on what was seen by then.

    Args:
        pattern: the pattern.
        time_limit: seconds, or text such as `"90s"`. By default 10, or no limit if `to` is
            given. A confirmed law ends the search sooner.
        to: the last generation to examine. By default 2^64, or 2^128 if that shows no law.
    """
    seconds = _DEFAULT_SECONDS if to is None else math.inf
    if time_limit is not None:
        seconds = as_seconds(time_limit, "time_limit")
    if to is not None:
        to = not_past(to, pattern.generation)
    return _Inquiry(pattern, seconds, to).verdict()


class _Inquiry:
    def __init__(self, pattern: Pattern, seconds: float, to: int | None) -> None:
        self._pattern, self._to = pattern, to
        self._budget = Budget(seconds)
        self._ladder = Ladder(pattern)
        self._has_sought_proof = False
        _, _, width, height = pattern.bounding_box or (0, 0, 0, 0)
        self._crossings_log2 = max(width, height).bit_length() + _CROSSINGS_LOG2
        self._horizon_log2 = max(_HORIZON_LOG2, 2 * self._crossings_log2)

    def verdict(self) -> Growth:
        ladder, start = self._ladder, self._pattern.generation
        horizons = [min(1 << self._horizon_log2 * n, LIMIT - start) for n in (1, 2)]
        for last in horizons if self._to is None else [self._to - start]:
            # Where time is short, a first look for a law leaves some of it for climbing on.
            for share in (0.55, 0.8):
                top = ladder.top
                ladder.climb(last, Budget(share * self._budget.remaining))
                if not ladder.states[ladder.top]:
                    return self._growth("bounded", period=1, proved=True)
                if ladder.top > top and (found := self._exact_law()):
                    return found
                if ladder.top == last or ladder.is_stuck:
                    break
            if ladder.top < last:
                break
        return self._trend()

    def _share(self, share: float) -> Budget:
        """Part of the remaining time, for a search that must end even if there is no limit."""
        remaining = self._budget.remaining
        return Budget(share * (remaining if math.isfinite(remaining) else _DEFAULT_SECONDS))

    def _exact_law(self) -> Growth | None:
        self._ladder.fill(self._share(0.25))
        if trends.rules_out_polynomials(self._ladder):
            return None
        bases_log2 = self._bases_log2()
        for base_log2 in bases_log2:
            budget = self._share(0.8 if base_log2 == bases_log2[-1] else 0.5)
            with contextlib.suppress(LimitError):
                if found := fit(self._ladder, 1 << base_log2, budget):
                    proved = found.degree == 0 and self._is_proved_bounded()
                    law = _LAW_OF_DEGREE[found.degree]
                    return self._growth(law, found.rate, found.period, proved=proved)
        populations = [population for _, population in self._ladder.rungs]
        # Ash may settle too late for a fit, but not while the population is still doubling.
        earlier = max(populations[:-2], default=0)
        if 2 * populations[-1] < 3 * earlier and self._is_proved_bounded():
            return self._growth("bounded", proved=True)
        return None

    def _bases_log2(self) -> list[int]:
        """Where to fit. A law has to hold from some generation to its square, unless the ladder
        is so short that ordinary patterns are still settling there."""
        height = self._ladder.height
        if height < _LEAST_HEIGHT:
            return []
        if height < 24:
            return [height // 2, 2 * height // 3]
        rungs_log2 = [generation.bit_length() - 1 for generation, _ in self._ladder.rungs]
        halfway = max(log2 for log2 in rungs_log2 if 2 * log2 <= height)
        return [*(log2 for log2 in _EARLY_BASES_LOG2 if log2 < halfway - 2), halfway]

    def _is_proved_bounded(self) -> bool:
        if self._has_sought_proof:
            return False
        self._has_sought_proof = True
        seconds = self._share(0.6).remaining
        try:
            last = self._pattern.generation + self._ladder.top
            return settle(self._pattern, seconds=seconds, to=last) is not None
        except LimitError:
            return False

    def _trend(self) -> Growth:
        ladder = self._ladder
        unknown = Growth("unknown", None, None, None, None, self._checked_to())
        if ladder.height < _LEAST_HEIGHT:
            return unknown
        if trends.is_logarithmic(ladder):
            return self._growth("logarithmic")
        if trends.is_level(ladder):
            # A large machine may be quiet for many times as long as a signal takes to cross it.
            return self._growth("bounded") if ladder.height >= self._crossings_log2 else unknown
        in_phase = [point for point in ladder.points if point.generation % 4 == 0]
        for degree in (1, 2):
            if trends.limiting_rate(in_phase, ladder.height, degree):
                rate = trends.limiting_rate(ladder.points, ladder.height, degree)
                return self._growth(_LAW_OF_DEGREE[degree], rate if ladder.is_filled else None)
        if not trends.has_doubled(ladder):
            return unknown
        return dataclasses.replace(self._growth("irregular"), exponent=trends.exponent(ladder))

    def _checked_to(self) -> int:
        return self._pattern.generation + self._ladder.top

    def _growth(
        self,
        law: Law,
        rate: Fraction | None = None,
        period: int | None = None,
        *,
        proved: bool = False,
    ) -> Growth:
        exponent = _LAW_OF_DEGREE.index(law) if law in _LAW_OF_DEGREE else None
        certainty: Literal["proved", "estimated"] = "proved" if proved else "estimated"
        return Growth(law, rate, period, exponent, certainty, self._checked_to())

"""The search that samples between a ladder's rungs, and finds the trend of all its samples.

A *trend* is a law that the samples tend to, even if they follow none exactly. It is `irregular` if
the population has grown, but by no known law.
"""

from ...support.budget import Budget
from .fitting import Fit
from .ladder import Ladder
from .trends import Trend, keeps_setting_records, record_heights, trend_of


class TrendSearch:
    """Fills in the gaps of a ladder. Call `resample` again whenever the ladder has new rungs."""

    def __init__(self, ladder: Ladder) -> None:
        self._ladder = ladder
        self._trend: Trend | None = None

    def finding(self) -> Trend | None:
        """The trend as it was when the ladder was last filled in, if it has been."""
        return self._trend

    def resample(self, fit: Fit | None, budget: Budget) -> None:
        """Takes the samples that are missing, and finds the trend afresh.

        `fit` is the exact law that has predicted the samples so far, if there is one.
        """
        ladder = self._ladder
        ladder.fill(budget)
        self._trend = trend_of(ladder)
        if self._trend.law != "irregular":
            return
        # A replicator is all but gone at the rungs, and is fullest at its *peaks*, one generation
        # before each age 2^height. Those are costly to reach, so a few are sampled only if the
        # other samples show no growth.
        shows_growth = fit.degree > 0 if fit else keeps_setting_records(ladder)
        if not shows_growth:
            for height in record_heights(ladder):
                ladder.sample_peak(height, budget)

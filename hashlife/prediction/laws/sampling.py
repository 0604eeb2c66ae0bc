"""The search that samples between a ladder's rungs, and finds the trend of all its samples."""

from ...support.budget import Budget
from .fitting import Fit
from .ladder import Ladder
from .trends import Trend, keeps_setting_records, record_heights, trend_of


class TrendSearch:
    """Fills in the ladder. It is asked again whenever the ladder has new rungs."""

    def __init__(self, ladder: Ladder) -> None:
        self._ladder = ladder
        self._trend: Trend | None = None

    def finding(self) -> Trend | None:
        """The trend as it was when the ladder was last filled in, if it has been."""
        return self._trend

    def resample(self, fit: Fit | None, budget: Budget) -> None:
        """Takes the samples that are missing. `fit` is the exact law that stands, if any."""
        ladder = self._ladder
        ladder.fill(budget)
        self._trend = trend_of(ladder)
        if self._trend.law != "irregular":
            return
        # Peaks are costly to reach, so they are sampled only where they might reveal growth.
        shows_growth = fit.degree > 0 if fit else keeps_setting_records(ladder)
        if not shows_growth:
            for height in record_heights(ladder):
                ladder.sample_peak(height, budget)

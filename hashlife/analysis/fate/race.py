"""The race between the two answers that `identify` may give: that a pattern settles, or grows.

A *settlement* is a proof that the pattern dies, repeats or stabilises. The search for one runs from
the start. The search for a law of growth joins it later, if the population is rising.
"""

from typing import TYPE_CHECKING

from ...errors import LimitError, TimeLimitError
from ...pattern import Pattern
from ...prediction.effort import one_note
from ...prediction.settling.search import Settling, is_finite
from ...prediction.settling.settlement import Settlement
from ...support.budget import MILLION, Budget
from ...support.scheduler import WAITING, Scheduler, Search, Share
from ..identity import Identity

if TYPE_CHECKING:
    from .growing import Growing

# Growth is considered only after this much work, as most patterns have settled by then.
_SETTLING_HEAD_START = 4 * MILLION

# Under a short time limit the head start is less, or growth would never be considered. It is this
# much work for each second allowed, down to a minimum.
_HEAD_START_PER_SECOND = 400_000
_LEAST_HEAD_START = 40_000

# While a pattern seems to grow, the search for a law gets this many times the work of the other.
_GROWTH_SHARE = 10


def settle_or_grow(pattern: Pattern, budget: Budget, to: int | None) -> Settlement | Identity:
    """The pattern's settlement, or else a verdict of `grows` or `unknown`.

    `to` is the last generation to examine, if there is such a bound.
    """
    return _Race(pattern, budget, to).run()


class _Race:
    """The two searches for one pattern."""

    def __init__(self, pattern: Pattern, budget: Budget, to: int | None) -> None:
        self._pattern = pattern
        self._budget = budget
        self._to = to
        self._settling = Settling(pattern, budget, to)
        self._growing: Growing | None = None  # It is made only when it is needed.
        self._work_at_start = budget.work

    def run(self) -> Settlement | Identity:
        searches: dict[Search[Settlement | Identity], Share] = {self._settling.search(): 1}
        if not is_finite(self._pattern):
            searches[self._growth_once_due()] = self._share_of_growth
        try:
            found = Scheduler(self._budget, searches, on_limit=self._stop_growth).first_found()
        except TimeLimitError as error:
            # Each search records the error for its note. What is known may still show growth.
            self._settling.stop(error)
            self._stop_growth(error)
            found = self._verdict_on_growth()
        if isinstance(found, Identity):
            return self._growth().with_any_replicator(found)
        return found or self._unknown()

    def _growth(self) -> "Growing":
        """The search for a law, which is made at the first call."""
        if not self._growing:
            # This import takes about as long as the proof that a large pattern settles.
            from .growing import Growing

            self._growing = Growing(self._pattern, self._budget, self._to, self._work_at_start)
        return self._growing

    def _growth_once_due(self) -> Search[Identity]:
        """The search for a law. It ends by yielding `grows`, or None if that is not convincing."""
        while not self._may_be_growing():
            yield WAITING
        yield from self._growth().search()
        yield self._verdict_on_growth()

    def _may_be_growing(self) -> bool:
        due_at = self._work_at_start + _settling_head_start(self._budget)
        is_due = self._settling.is_over or self._budget.work > due_at
        return is_due and _is_rising(self._settling.populations)

    def _share_of_growth(self) -> float:
        looks_bounded = self._growing and self._growing.evidence.looks_bounded
        return 1 if looks_bounded else _GROWTH_SHARE

    def _stop_growth(self, error: LimitError) -> None:
        if self._growing:
            self._growing.stop(error)

    def _verdict_on_growth(self) -> Identity | None:
        if not self._growing:
            return None
        return self._growing.verdict(self._settling.populations, self._settling.checked_to)

    def _unknown(self) -> Identity:
        """The verdict when neither search has an answer, with a note of what stopped them."""
        settling = self._settling
        # Until the search for a settlement is over, its own note says what stopped both searches.
        note_on_growth = self._growth().evidence.verdict().note if settling.is_over else None
        checked_to = settling.checked_to
        if self._growing:
            checked_to = max(checked_to, self._growing.evidence.checked_to)
        note = one_note(settling.note, note_on_growth)
        return Identity(kind="unknown", certainty=None, checked_to=checked_to, note=note)


def _settling_head_start(budget: Budget) -> float:
    """How much work the search for a settlement does before growth is considered."""
    affordable = max(_HEAD_START_PER_SECOND * budget.time_limit, _LEAST_HEAD_START)
    return min(_SETTLING_HEAD_START, affordable)


def _is_rising(populations: list[int]) -> bool:
    """Whether the last third of these populations reaches more than 2% above the rest."""
    split = len(populations) * 2 // 3
    return split > 0 and 100 * max(populations[split:]) > 102 * max(populations[:split])

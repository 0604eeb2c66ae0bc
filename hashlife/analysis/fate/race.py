"""The race between the two answers that `identify` may give: that a pattern settles, or grows.

A *settlement* is a proof that the pattern dies, repeats or stabilises. The search for one runs from
the start. The search for a law of growth joins it later, if the population is rising.
"""

import contextlib
import dataclasses

from ...errors import LimitError, TimeLimitError
from ...pattern import Pattern
from ...prediction.effort import one_note
from ...prediction.laws.ladder import Ladder
from ...prediction.settling.search import Settling, is_finite
from ...prediction.settling.settlement import Settlement
from ...support.budget import MILLION, Budget
from ...support.scheduler import WAITING, Scheduler, Search, Share
from ..identity import Identity
from .growing import Growing, is_rising
from .replicators import replicator_on

# Growth is considered only after this much work, as most patterns have settled by then.
_SETTLING_HEAD_START = 4 * MILLION

# Under a short time limit the head start is less, or growth would never be considered. It is this
# much work for each second allowed, down to a minimum.
_HEAD_START_PER_SECOND = 400_000
_LEAST_HEAD_START = 40_000

# While a pattern seems to grow, the search for a law gets this many times the work of the other.
_GROWTH_SHARE = 10

# The search for a replicator may do this much work even if time has run out.
_REPLICATOR_GRACE = MILLION // 4


def settle_or_grow(pattern: Pattern, budget: Budget, to: int | None) -> Settlement | Identity:
    """The pattern's settlement, or else a verdict of `grows` or `unknown`.

    `to` is the last generation to examine, if there is such a bound.
    """
    settling = Settling(pattern, budget, to)
    growing = Growing(pattern, budget, to)
    growth_is_due_at = budget.work + _settling_head_start(budget)

    def may_be_growing() -> bool:
        is_due = settling.is_over or budget.work > growth_is_due_at
        return is_due and is_rising(settling.populations)

    def growth_once_due() -> Search[Identity]:
        """The search for a law. It ends by yielding `grows`, or None if that is not convincing."""
        while not may_be_growing():
            yield WAITING
        yield from growing.search()
        yield growing.verdict(settling.populations, settling.checked_to)

    def share_of_growth() -> float:
        return 1 if growing.evidence.looks_bounded else _GROWTH_SHARE

    searches: dict[Search[Settlement | Identity], Share] = {settling.search(): 1}
    is_on_finite_grid = is_finite(pattern)
    if not is_on_finite_grid:
        searches[growth_once_due()] = share_of_growth
    try:
        found = Scheduler(budget, searches, on_limit=growing.stop).first_found()
    except TimeLimitError as error:
        # Each search records the error for its note. What is known by now may still show growth.
        settling.stop(error)
        growing.stop(error)
        found = growing.verdict(settling.populations, settling.checked_to)
    if isinstance(found, Identity):
        return _with_any_replicator(found, growing.evidence.ladder, budget)
    return found or _unknown(settling, growing)


def _with_any_replicator(grows: Identity, ladder: Ladder, budget: Budget) -> Identity:
    """Names a replicator as the mechanism, if there is one and the law is not that of an engine."""
    if grows.growth is None or grows.growth.law in ("linear", "quadratic"):
        return grows
    with contextlib.suppress(LimitError), Budget(grace=_REPLICATOR_GRACE, whole=budget).binding():
        if replicator_on(ladder):
            return dataclasses.replace(grows, mechanism="replicator")
    return grows


def _settling_head_start(budget: Budget) -> float:
    """How much work the search for a settlement does before growth is considered."""
    affordable = max(_HEAD_START_PER_SECOND * budget.time_limit, _LEAST_HEAD_START)
    return min(_SETTLING_HEAD_START, affordable)


def _unknown(settling: Settling, growing: Growing) -> Identity:
    """The verdict when neither search has an answer, with a note of what stopped them."""
    # Until the search for a settlement is over, its own note says what stopped both searches.
    note_on_growth = growing.evidence.verdict().note if settling.is_over else None
    return Identity(
        kind="unknown",
        certainty=None,
        checked_to=max(growing.evidence.checked_to, settling.checked_to),
        note=one_note(settling.note, note_on_growth),
    )

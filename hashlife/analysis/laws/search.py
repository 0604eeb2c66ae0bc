"""The search for a growth law: a ladder is climbed, while other searches examine it."""

from __future__ import annotations

import functools
from collections.abc import Callable, Hashable, Iterator

from ...errors import LimitError, TimeLimitError
from ...pattern import Pattern, check_pattern
from ...support.budget import MILLION, AllowanceSpent, Budget
from ...support.quantities import LIMIT, not_past
from ...support.scheduler import WAITING, Scheduler, Search, Share, in_turns
from ..effort import default_budget, given_up, ran_out, with_an_end
from ..objects.cycles import box_of
from ..results import Growth
from ..settling.search import Settling, near_origin
from ..timeline import Timeline
from ..trails.search import ProofSearch
from .evidence import Evidence
from .formula import LONGEST_PERIOD, formula_from
from .settled import population_period

# The ladder is climbed to 2^64, and a law is fitted at about the square root of that. By then a
# signal should have crossed the pattern 2^12 times, so a very wide one is followed further.
_HORIZON_LOG2 = 64
_CROSSINGS_LOG2 = 12

# A period may never be found, so with no deadline the search ends this long after the climb.
_MOST_WORK_AT_THE_TOP = 60 * MILLION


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
    to = None if to is None else not_past(to, pattern.generation)
    evidence = Evidence(pattern)
    try:
        for _ in law_search(evidence, budget, to):
            pass
    except TimeLimitError as error:
        evidence.stop(error)
    return evidence.verdict_with_formula(budget)


def proved_law(evidence: Evidence, budget: Budget) -> Search[Growth]:
    """Finds a law only if it is proved and has a formula."""
    yield from law_search(evidence, budget, None)
    if evidence.proved and (law := evidence.verdict_with_formula(budget)).exact_from is not None:
        yield law


def horizon_log2(size: int) -> int:
    """How far to look at a pattern of this size."""
    return max(_HORIZON_LOG2, 2 * (size.bit_length() + _CROSSINGS_LOG2))


def law_search(
    evidence: Evidence, budget: Budget, to: int | None, *, proves_bounds: bool = True
) -> Iterator[None]:
    """Ends once the evidence holds a proof, or all that can be had."""
    ladder, start = evidence.ladder, evidence.pattern.generation
    usual = horizon_log2(max(box_of(evidence.pattern)[2:]))
    # The second horizon is taken up only if the first shows no exact law.
    horizons = [min(1 << usual * n, LIMIT - start) for n in (1, 2)] if to is None else [to - start]
    for horizon in horizons:
        shares: dict[Search[None], Share] = {
            in_turns(functools.partial(ladder.climb, horizon), budget): 1,
            _whenever(lambda: ladder.top, evidence.sample, budget): 0.15,
            _whenever(lambda: len(ladder.points), evidence.fit, budget): 0.5,
            _linear_proof(evidence, horizon, budget): 2,
            _bound_proof(evidence, horizon, budget): lambda: (
                0.3 * (proves_bounds and evidence.looks_bounded)
            ),
        }
        work_at_the_top = budget.work
        for _ in Scheduler(budget, shares, evidence.stop).turns():
            if not (top := ladder.states[ladder.top]):
                evidence.proved = Growth("bounded", None, 1, 0, "proved", evidence.checked_to), top
            if ladder.top < horizon and not evidence.stopped_by:
                work_at_the_top = budget.work
            elif budget.work - work_at_the_top > _MOST_WORK_AT_THE_TOP and not budget.has_deadline:
                evidence.given_up = given_up("a proof" if evidence.fitted else "a period")
            if evidence.proved or evidence.given_up:
                return
            yield None
        if evidence.fitted or evidence.stopped_by:
            return


def _whenever(
    state: Callable[[], Hashable], step: Callable[[Budget], object], budget: Budget
) -> Search[None]:
    """Takes a step again each time that some state has changed."""
    while True:
        before = state()
        yield from in_turns(step, budget)
        yield None
        while state() == before:
            yield WAITING


def _linear_proof(evidence: Evidence, horizon: int, budget: Budget) -> Search[None]:
    pattern = evidence.pattern
    search_for = functools.lru_cache(1)(functools.partial(ProofSearch, pattern))

    def prove(part: Budget) -> None:
        evidence.outline, top = None, evidence.ladder.top
        if not evidence.fitted or evidence.fitted.fit.degree != 1:
            return
        search = search_for(evidence.fitted.fit.period, evidence.fitted.base)
        if top < min(search.telling_age, horizon):
            return
        try:
            age = search.resume(top, part)
        finally:
            evidence.outline = search.outline
        if age and search.outline and search.outline.period <= LONGEST_PERIOD:
            # What is left cannot fail, so it is not put off.
            state = Timeline(pattern).after(age, budget)
            formula = formula_from(state, 1, search.outline.period, budget).reduced(budget)
            law = Growth("linear", formula.rate, formula.period, 1, "proved", evidence.checked_to)
            evidence.proved = (law, formula) if formula.rate else None

    return _whenever(lambda: evidence.fitted, prove, budget)


def _bound_proof(evidence: Evidence, horizon: int, budget: Budget) -> Search[None]:
    start = near_origin(evidence.pattern, budget)
    settling = Settling(start, budget, start.generation + horizon)
    for settlement in settling.search():
        evidence.why_unproved = settling.note
        if settlement:
            # Samples can miss the few phases that tell a period from its half, so no fit is used.
            period = note = None
            try:
                period = population_period(settlement, with_an_end(budget, _MOST_WORK_AT_THE_TOP))
            except AllowanceSpent:
                note = given_up("the period")
            except LimitError as error:
                note = ran_out(error, "the period was found")
            checked_to = max(evidence.checked_to, settlement.checked_to)
            law = Growth("bounded", None, period, 0, "proved", checked_to, note)
            evidence.proved = law, settlement.final
        yield None

"""The search for a growth law: a ladder is climbed, while other searches examine it."""

import dataclasses
import functools
import math
from collections.abc import Callable, Hashable, Iterator

from ...errors import ArgumentError, LimitError, TimeLimitError
from ...pattern import Pattern, check_pattern, tree_of
from ...support.budget import MILLION, AllowanceSpent, Budget
from ...support.quantities import LIMIT, not_past
from ...support.scheduler import WAITING, Scheduler, Search, Share, in_turns
from ...support.wording import either, quoted
from ..effort import default_budget, given_up, ran_out, with_an_end
from ..figures.figure import Ages
from ..figures.proof import proved_from
from ..figures.search import find_figure
from ..figures.triangles import triangles_of
from ..results import Growth
from ..settling.search import Settling, is_finite, near_origin
from .evidence import Evidence
from .ladder import MEASURES
from .sawtooth import find_sawtooth
from .settled import population_period

# The ladder is climbed to 2^64, and a law is fitted at about the square root of that. By then a
# signal should have crossed the pattern 2^12 times, so a very wide one is followed further.
_HORIZON_LOG2 = 64
_CROSSINGS_LOG2 = 12

# By this age the corners of most figures have parted far enough to show their velocities. The proof
# may go on to so many periods, which thin triangles need.
_FIGURE_AGE_LOG2, _LEAST_STAGES = 28, 1 << 24

_SAWTOOTH_HEIGHT = 24

# A period may never be found, so with no deadline the search ends this long after the climb.
_MOST_WORK_AT_THE_TOP = 60 * MILLION


def growth(
    pattern: Pattern,
    *,
    time_limit: float | str | None = None,
    to: int | None = None,
    of: str = "population",
) -> Growth:
    """The law that the pattern's population follows, and how far that was checked.

    Running out of time or memory is no error: the verdict rests on what was seen by then, and
    its `note` says so.

    Args:
        pattern: the pattern.
        time_limit: seconds, or text such as `"90s"`. By default 10, or no limit if `to` is
            given. A confirmed law ends the search sooner.
        to: the last generation to examine. By default 2^64, or 2^128 if that shows no law.
        of: `population`, or `diameter` for the longer side of the bounding box.
    """
    check_pattern(pattern)
    budget = default_budget(time_limit, to)
    to = None if to is None else not_past(to, pattern.generation)
    if of not in MEASURES:
        raise ArgumentError(f"growth is of {either(list(MEASURES))}, not {quoted(str(of))}")
    evidence = Evidence(pattern.without_marks(), of)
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
    if is_finite(evidence.pattern):
        # The grid is the bound, so only the period is in question.
        note = "the grid is finite, but its period was not found; allow more with --time-limit"
        law = Growth("bounded", None, None, 0, "proved", start, note, of=evidence.of)
        if evidence.of != "population":
            law = dataclasses.replace(law, note=None)
        evidence.proved = bound = law, evidence.pattern
        search = _bound_proof(evidence, (LIMIT if to is None else to) - start, budget)
        for _ in Scheduler(budget, {search: 1 * bool(law.note)}, evidence.stop).turns():
            if evidence.proved is not bound:
                break
            yield None
        return
    usual = horizon_log2(tree_of(evidence.pattern).diameter())
    # The second horizon is taken up only if the first shows no exact law.
    horizons = [min(1 << usual * n, LIMIT - start) for n in (1, 2)] if to is None else [to - start]
    for horizon in horizons:
        shares: dict[Search[None], Share] = {
            in_turns(functools.partial(ladder.climb, horizon), budget): 1,
            _whenever(lambda: ladder.top, evidence.sample, budget): 0.15,
            _whenever(lambda: len(ladder.points), evidence.fit, budget): 0.5,
        }
        if evidence.of == "population":
            shares[_growth_proof(evidence, horizon, budget)] = lambda: _share_for_proof(evidence)
            shares[_sawtooth(evidence, budget)] = 2
            shares[_bound_proof(evidence, horizon, budget)] = lambda: (
                0.3 * (proves_bounds and evidence.looks_bounded)
            )
        work_at_the_top = budget.work
        for _ in Scheduler(budget, shares, evidence.stop).turns():
            if not (top := ladder.states[ladder.top]).population:
                dead = Growth("bounded", None, 1, 0, "proved", evidence.checked_to, of=evidence.of)
                evidence.proved = dead, top
            if ladder.top < horizon and not evidence.stopped_by:
                work_at_the_top = budget.work
            elif budget.work - work_at_the_top > _MOST_WORK_AT_THE_TOP and not budget.has_deadline:
                evidence.given_up = given_up("a proof" if evidence.fitted else "a period")
            if evidence.proved or evidence.given_up or evidence.sawtooth:
                return
            yield None
            if ladder.top == horizon < horizons[-1] and evidence.drifts:
                break
        if evidence.fitted or evidence.stopped_by:
            return


def _share_for_proof(evidence: Evidence) -> float:
    """Once the ladder should show a figure, climbing matters little, unless none is found."""
    rule = evidence.pattern.rule  # The proof needs every place and time to be like any other.
    if evidence.fits_no_polynomial or rule.meaning.grid or rule.strobes:
        return 0
    if evidence.is_erratic or evidence.lacks_figure:
        return 0.3
    return 8 if evidence.ladder.height > _FIGURE_AGE_LOG2 else 2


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


def _growth_proof(evidence: Evidence, horizon: int, budget: Budget) -> Search[None]:
    """Seeks a figure at the age that usually shows it, or as near as the ladder has come, and after
    a failure at a far greater one."""
    ladder, ages, tried = evidence.ladder, Ages(evidence.pattern), 1
    wanted = usual = 1 << max(_FIGURE_AGE_LOG2, 2 * ages.size.bit_length() + 10)
    while True:
        age = min(wanted, 1 << max((ladder.top * 7 // 8).bit_length() - 1, 0))
        # Once a full search has failed, only periods like the population's are worth another, and
        # by the fourth power of its period a corner has shown its velocity.
        hint = ((fitted := evidence.fitted) and tried >= usual and fitted.fit.period) or math.inf
        is_futile = evidence.looks_bounded or (fitted and tried > max(hint**4, fitted.base))
        if age < (2 if ladder.top == horizon else 16) * tried or is_futile:
            yield WAITING
            continue
        tried, wanted = age, max(wanted, age * math.isqrt(age))
        if figure := (yield from find_figure(ages, age, budget, hint)):
            triangles = triangles_of(figure, budget)
            last = min(max(4 * age, _LEAST_STAGES * figure.period), horizon)
            prove = functools.partial(proved_from, ages, figure.period, triangles, last)
            if start := (yield from in_turns(prove, budget, 4 * MILLION)):
                evidence.take_proof(start, figure.period, budget)
        evidence.figure, evidence.lacks_figure = figure, not figure and age >= usual
        yield None


def _sawtooth(evidence: Evidence, budget: Budget) -> Search[None]:
    while not (evidence.is_erratic and evidence.ladder.height >= _SAWTOOTH_HEIGHT):
        yield WAITING
    evidence.sawtooth = yield from find_sawtooth(evidence.ladder, budget)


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

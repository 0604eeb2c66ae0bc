"""`identify`: the searches that it shares its work between, and its verdict."""

import contextlib
import dataclasses
from collections import Counter
from collections.abc import Callable
from typing import Any

from ...errors import ArgumentError, LimitError, MemoryLimitError, TimeLimitError
from ...pattern import Pattern, check_pattern, tree_of
from ...prediction.ash import dissect
from ...prediction.effort import default_budget, one_note, ran_out, resource_of
from ...prediction.results import Identity
from ...prediction.settling.search import Settling, is_finite, near_origin, settled_soon
from ...prediction.settling.settlement import Settlement, kind_of
from ...running.run import Run
from ...support.budget import MILLION, Budget, OutOfReach
from ...support.quantities import bounded, not_past
from ...support.scheduler import WAITING, Scheduler, Search, Share
from ...support.wording import brief
from ...tree.ash import Kind, code_of, objects_in
from ...tree.cycles import Claim
from ..objects.census import NO_CODE, UNDIVIDED, by_code, oversized_note
from ..objects.names import catalogue_title, name_of_code, speed_text
from .growing import Growing, is_rising

# Growth is considered only after this much work, as most patterns have settled by then. It is less
# if the time limit is so short that growth would never be considered.
_SETTLING_FIRST, _SETTLING_FIRST_PER_SECOND = 4 * MILLION, 400_000

# While a pattern seems to grow, that gets this many times the work of the search for a settlement.
_GROWTH_SHARE = 10

# A fate that is proved at the last moment may take this much more work to be put into words.
_NAMING_GRACE = 3 * MILLION // 2

# A final state is not taken apart if it has a longer period than this, and also more cells, summed
# over that period.
_LONGEST_COUNTED_PERIOD = 4096
_MOST_COUNTED_CELL_GENERATIONS = 2_000_000
_VAST = "it is too large for an apgcode, or to be taken apart into objects"
_TOO_LARGE = "the final state is too large for its objects to be counted"


def identify(
    pattern: Pattern,
    *,
    period: int | None = None,
    time_limit: float | str | None = None,
    to: int | None = None,
    progress: Callable[[], object] | None = None,
) -> Identity:
    """What the pattern is or becomes, whether that is proved, and how far it was checked.

    Running out of time or memory is no error: the verdict is then usually `unknown`, and
    its `note` says so.

    Args:
        pattern: the pattern.
        period: a claimed period, to prove and reduce to the least. If it is false,
            the result's `note` says so and the pattern is identified as usual.
        time_limit: seconds, or text such as `"90s"`. By default 10, which does not count the
            test of `period`, or no limit if `to` is given.
        to: the last generation to examine.
        progress: called many times a second during the search, which it may end by raising.
    """
    check_pattern(pattern)
    return identify_by(Run, pattern, period=period, time_limit=time_limit, to=to, progress=progress)


def identify_by(
    new_run: Callable[..., Run],
    pattern: Pattern,
    *,
    period: int | None,
    time_limit: float | str | None,
    to: int | None,
    progress: Callable[[], object] | None = None,
) -> Identity:
    """`identify`, with a way of its own to make the run that tests a claimed period."""
    budget, identity, doubt = Budget(time_limit, progress=progress), None, None
    if to is not None:
        to = not_past(to, pattern.generation)
    pattern = near_origin(pattern.without_marks(), budget)
    if period is not None:
        identity, doubt = _test_claim(pattern, _as_period(period, pattern, to), budget, new_run)
    if identity is None:
        budget = budget if budget.has_deadline else default_budget(time_limit, to, progress)
        identity = _investigate(pattern, budget, to)
    name, note = identity.name, identity.note
    try:
        name = name or catalogue_title(pattern)
    except MemoryLimitError as error:
        note = one_note(note, ran_out(error, "the pattern was looked up in the catalogue"))
    outputs = [identity.census, identity.emits, identity.leaves]
    note = one_note(doubt, note, oversized_note(*outputs))
    outputs += [counts for each in identity.engines or () for counts in (each.emits, each.leaves)]
    codes = (code for counts in outputs for code in counts or ())
    names = identity.object_names | {c: n for c in codes if (n := name_of_code(c, pattern.rule))}
    return dataclasses.replace(identity, name=name, object_names=names, note=note)


def census_of(pattern: Pattern, time_limit: float | str | None) -> Counter[str]:
    """As in the pattern's identity, but also of a pattern that is one object, or that dies."""
    found = identify(pattern, time_limit=time_limit)
    if found.kind == "grows":
        raise ArgumentError(
            "a pattern that grows never settles, so it has no census; for what it holds now, use "
            "objects()"
        )
    if found.census or found.kind == "dies":
        return Counter(found.census)
    if found.apgcode and not found.note:
        return Counter([found.apgcode])
    if found.note == NO_CODE:
        kind = {"spaceship": f"q{found.period}", "oscillator": f"p{found.period}"}
        return Counter(["ov_" + kind.get(found.kind, f"s{pattern.population}")])
    raise LimitError(f"no census was found: {found.note}")


def _as_period(period: int, pattern: Pattern, to: int | None) -> int:
    period = bounded(period, "the period", least=1)
    end = bounded(pattern.generation + period, "the generation")
    if to is not None and end > to:
        raise ArgumentError(
            f"a period of {brief(period)} cannot be tested by generation {brief(to)}; allow up "
            f"to generation {brief(end)}, or give no last generation"
        )
    return period


def _test_claim(
    pattern: Pattern, period: int, budget: Budget, new_run: Callable[..., Run]
) -> tuple[Identity, None] | tuple[None, str]:
    """The verdict if the pattern has this period, or else a note of why not."""
    start = pattern.generation
    claim = Claim(tree_of(pattern), pattern.rule, start, period)
    run = new_run(pattern, time_limit=budget.time_left)
    # A checkpoint may be past the first stops.
    claim.stops[:-1] = [stop for stop in claim.stops[:-1] if stop >= run.latest.generation]
    try:
        with run, budget.binding():
            cycle = claim.tested(budget, lambda stop: tree_of(run.advance_to(stop)))
    except (TimeLimitError, MemoryLimitError) as error:
        return None, (
            f"the test of period {brief(period)} ran out of {resource_of(error)}, and stopped at "
            f"generation {brief(run.latest.generation)}"
        )
    if not (pattern and cycle):
        return None, f"{brief(period)} is not a period of the pattern as given"
    settlement = Settlement(kind_of(cycle), start, run.latest.generation, pattern, cycle)
    return _proved(settlement, budget), None


def _investigate(pattern: Pattern, budget: Budget, to: int | None) -> Identity:
    if settlement := settled_soon(pattern, budget, to):
        return _proved(settlement, budget)
    settling, growing = Settling(pattern, budget, to), Growing(pattern, budget)
    first = min(_SETTLING_FIRST, _SETTLING_FIRST_PER_SECOND * max(budget.time_limit, 0.1))
    evidence, growth_is_due = growing.evidence, budget.work + first

    def growth_if_rising() -> Search[Identity]:
        while is_finite(pattern) or not (
            is_rising(settling.populations) and (settling.is_over or budget.work > growth_is_due)
        ):
            yield WAITING
        yield from growing.search(to)
        yield growing.verdict(settling.populations, settling.checked_to)

    shares: dict[Search[Settlement | Identity], Share] = {
        settling.search(): 1,
        growth_if_rising(): lambda: 1 if evidence.looks_bounded else _GROWTH_SHARE,
    }
    try:
        found = Scheduler(budget, shares, evidence.stop).first_found()
    except TimeLimitError as error:
        settling.stop(error)
        evidence.stop(error)
        found = growing.verdict(settling.populations, settling.checked_to)
    if found:
        return found if isinstance(found, Identity) else _proved(found, budget)
    checked_to = max(evidence.checked_to, settling.checked_to)
    note = one_note(settling.note, evidence.verdict().note if settling.is_over else None)
    return Identity("unknown", None, checked_to, note=note)


def _proved(settlement: Settlement, budget: Budget) -> Identity:
    final, cycle = settlement.final, settlement.cycle
    has_history = settlement.kind in ("dies", "stabilises")
    details: dict[str, Any] = {"settles_at": settlement.settles_at if has_history else None}
    notes = []
    if settlement.stopped_by:
        notes.append(ran_out(settlement.stopped_by, "the exact generation was found"))
    if cycle:
        details["period"], details["displacement"] = cycle.period, (cycle.dx, cycle.dy)
        details["speed"] = speed_text(cycle, final.rule) if cycle.moves else None
    if final.rule.is_plain:
        notes += _name_objects(settlement, details, Budget(grace=_NAMING_GRACE, whole=budget))
    note = one_note(*notes)
    return Identity(settlement.kind, "proved", settlement.checked_to, **details, note=note)


def _name_objects(settlement: Settlement, details: dict[str, Any], budget: Budget) -> list[str]:
    """Adds the apgcode, name and census, and gives notes of whatever is missing."""
    final, has_history, notes = settlement.final, settlement.kind in ("dies", "stabilises"), []
    try:
        with budget.binding():
            if settlement.cycle and not has_history:
                details["apgcode"] = code_of(tree_of(final), final.rule, budget)
                details["name"] = name_of_code(details["apgcode"], final.rule)
            objects, is_complete = _objects(settlement, budget)
            if objects.total() > (0 if has_history else 1):
                details["census"] = by_code(objects)
            elif final and not is_complete:
                notes = [_TOO_LARGE if has_history else UNDIVIDED]
    except LimitError as error:
        notes = [ran_out(error, "the objects were counted")]
    if details.get("apgcode", True):
        return notes
    return [_VAST] if UNDIVIDED in notes else [*notes, NO_CODE]


def _objects(settlement: Settlement, budget: Budget) -> tuple[Counter[Kind], bool]:
    """What the final state consists of, and whether all of it could be taken apart."""
    final, cycle, bodies = settlement.final, settlement.cycle, settlement.bodies
    if not bodies and cycle:
        longest = max(_LONGEST_COUNTED_PERIOD, _MOST_COUNTED_CELL_GENERATIONS // final.population)
        with contextlib.suppress(OutOfReach):
            ash = dissect(final, cycle.period, budget) if cycle.period <= longest else None
            bodies = ash.bodies if ash else None
    if not bodies:
        return Counter(), False
    return objects_in(bodies, tree_of(final).store, final.rule, budget)

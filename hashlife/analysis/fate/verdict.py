"""`identify`: the searches that it shares its work between, and its verdict."""

from __future__ import annotations

import contextlib
import dataclasses
from typing import Any

from ...errors import ArgumentError, LimitError, MemoryLimitError, TimeLimitError
from ...pattern import Pattern, advanced, check_pattern
from ...support.budget import MILLION, Budget
from ...support.quantities import bounded, not_past
from ...support.wording import brief
from ..effort import OutOfReach, default_budget, one_note, ran_out, resource_of
from ..objects.ash import dissect
from ..objects.census import UNDIVIDED, census, objects_in, oversized_note
from ..objects.codes import NO_CODE, code_of
from ..objects.cycles import Copies, Leap, cycle_between
from ..objects.names import catalogue_title, name_of_code, speed_text
from ..results import Identity
from ..settling.search import SettlementSearch, near_origin
from ..settling.settlement import Settlement, repeating
from .growing import GrowthSearch, is_rising

# The work between looks at whether the population is rising. Most patterns have settled before the
# first. It is less if the time limit is so short that growth would never be considered.
_LOOK = 4 * MILLION
_LOOK_PER_SECOND = 400_000

# While growth is being measured, the search for a settlement gets this share of that work.
_SETTLING_SHARE = 0.1

# A fate that is proved at the last moment may take this much more work to be put into words.
_NAMING_GRACE = 3 * MILLION // 2

# A final state with more cells than this, summed over its period, is not taken apart.
_MOST_COUNTED_CELL_GENERATIONS = 2_000_000
_TOO_LARGE = "the final state is too large for its objects to be counted"


def identify(
    pattern: Pattern,
    *,
    period: int | None = None,
    time_limit: float | str | None = None,
    to: int | None = None,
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
    """
    check_pattern(pattern)
    return identify_by(advanced, pattern, period=period, time_limit=time_limit, to=to)


def identify_by(
    leap: Leap,
    pattern: Pattern,
    *,
    period: int | None,
    time_limit: float | str | None,
    to: int | None,
) -> Identity:
    """`identify`, with a way of its own to make the leaps that test a claimed period."""
    budget, identity, doubt = Budget(time_limit), None, None
    if to is not None:
        to = not_past(to, pattern.generation)
    pattern = near_origin(pattern, budget)
    if period is not None:
        identity, doubt = _test_claim(pattern, _as_period(period, pattern, to), budget, leap)
    if identity is None:
        budget = budget if budget.has_deadline else default_budget(time_limit, to)
        identity = _investigate(pattern, budget, to)
    name, note = identity.name, identity.note
    try:
        name = name or catalogue_title(pattern)
    except MemoryLimitError as error:
        note = one_note(note, ran_out(error, "the pattern was looked up in the catalogue"))
    outputs = [counts for each in identity.engines or () for counts in (each.emits, each.leaves)]
    return dataclasses.replace(
        identity,
        name=name,
        object_names=identity.object_names
        | {
            code: known
            for counts in (identity.census, identity.emits, identity.leaves, *outputs)
            for code in counts or ()
            if (known := name_of_code(code, pattern.rule))
        },
        note=one_note(
            doubt, note, oversized_note(identity.census, identity.emits, identity.leaves)
        ),
    )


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
    pattern: Pattern, period: int, budget: Budget, leap: Leap
) -> tuple[Identity, None] | tuple[None, str]:
    """The verdict if the pattern has this period, or else a note of why not."""
    try:
        with budget.binding():
            later = leap(pattern, period, budget)
            if not (later and (cycle := cycle_between(pattern, later))):
                return None, f"{brief(period)} is not a period of the pattern as given"
            settlement = repeating(pattern, cycle, later.generation, budget, leap)
            return _proved(settlement, budget), None
    except (TimeLimitError, MemoryLimitError) as error:
        return None, f"the test of period {brief(period)} ran out of {resource_of(error)}"


def _investigate(pattern: Pattern, budget: Budget, to: int | None) -> Identity:
    settling = SettlementSearch(pattern, budget, to)
    look = min(_LOOK, _LOOK_PER_SECOND * max(budget.time_limit, 0.1))
    settlement = settling.resume(look)
    while not (settlement or settling.is_over or is_rising(settling.populations)):
        settlement = settling.resume(look)

    checked_to, note = pattern.generation, None
    if not settlement and is_rising(settling.populations):
        growing = GrowthSearch(pattern, budget, to)
        settlement = _side_by_side(growing, settling, budget)
        if not settlement and (grows := growing.verdict(settling.populations, settling.checked_to)):
            return grows
        checked_to, note = growing.law.checked_to, growing.law.note

    while not (settlement or settling.is_over):
        settlement = settling.resume(look)
    if settlement:
        return _proved(settlement, budget)
    note = settling.note or note
    return Identity("unknown", None, max(checked_to, settling.checked_to), note=note)


def _side_by_side(
    growing: GrowthSearch, settling: SettlementSearch, budget: Budget
) -> Settlement | None:
    """Runs the first search to its end, unless the pattern is meanwhile found to settle."""
    owed = 0.0  # It goes below zero after a turn that took more than was due.
    growing.resume()
    while not growing.is_over:
        work_before = budget.work
        if settlement := settling.resume(owed):
            return settlement
        work_between = budget.work
        growing.resume()
        owed += _SETTLING_SHARE * (budget.work - work_between) - (work_between - work_before)
    return None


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
    budget = Budget(grace=_NAMING_GRACE, whole=budget)
    try:
        with budget.binding():
            if cycle and not has_history:
                details["apgcode"] = code_of(final, cycle, budget)
                details["name"] = name_of_code(details["apgcode"], final.rule)
            objects, is_complete = _objects(settlement, budget)
            if sum(copies.number for copies in objects) > (0 if has_history else 1):
                details["census"] = census(objects, budget)
            elif final and not is_complete:
                notes.append(_TOO_LARGE if has_history else UNDIVIDED)
    except LimitError as error:
        notes.append(ran_out(error, "the objects were counted"))
    if "apgcode" in details and not details["apgcode"]:
        notes.append(NO_CODE)
    return Identity(
        settlement.kind, "proved", settlement.checked_to, **details, note=one_note(*notes)
    )


def _objects(settlement: Settlement, budget: Budget) -> tuple[list[Copies], bool]:
    """What the final state consists of, and whether all of it could be taken apart."""
    final, cycle, ash = settlement.final, settlement.cycle, settlement.ash
    if not ash and cycle and final.population * cycle.period <= _MOST_COUNTED_CELL_GENERATIONS:
        with contextlib.suppress(OutOfReach):
            ash = dissect(final, cycle.period, budget)
    return objects_in(ash.bodies, budget) if ash else ([], False)

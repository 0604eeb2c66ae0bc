"""The range of rules in which a pattern does the same, for some generations or for ever.

Two rules run a pattern alike for as long as they agree on every *arrangement*, or 3×3 block of
cells, that occurs in it. tree/gathering.py finds those arrangements, and rule/ranges.py the rules.
This file decides how many generations to look at.
"""

import contextlib
import dataclasses

from ...errors import ArgumentError, LimitError, RuleError, TimeLimitError
from ...pattern import Pattern, tree_of
from ...prediction.effort import default_budget, one_note, ran_out
from ...prediction.results import is_proved_by_figure
from ...rule import Rule
from ...rule.ranges import check_has_range, range_of
from ...support.budget import Budget
from ...support.quantities import bounded
from ...tree.gathering import arrangements_in
from ..identity import Identity
from .periodic import cycle_in, quick_cycle

_NEEDS_PROOF = (
    "a range of rules for all time needs a proof that the pattern settles, or that it grows as a "
    "gun, puffer or breeder does"
)


def rule_range_of(
    pattern: Pattern,
    generations: int | None,
    *,
    isotropic: bool,
    period: int | None,
    time_limit: float | str | None,
) -> tuple[Rule, Rule]:
    """Does the work of `Pattern.rule_range`."""
    pattern = pattern.without_marks()
    check_has_range(pattern.rule)
    if generations is None:
        # As in `identify`, a period that is given lifts the default time limit.
        budget = default_budget(time_limit, to=period)
        generations = _generations_for_all_time(pattern, period, time_limit)
    elif period is None:
        budget = Budget(time_limit)
        generations = bounded(generations, "the number of generations", least=0)
    else:
        raise ArgumentError("give either a number of generations or a period, not both")
    try:
        arrangements = arrangements_in(tree_of(pattern), pattern.rule, generations, budget)
    except TimeLimitError:
        raise TimeLimitError(
            "time ran out before the range of rules was found; allow a longer time_limit, or give "
            "fewer generations"
        ) from None
    return range_of(pattern.rule, arrangements, isotropic=isotropic)


def with_rule_range(found: Identity, pattern: Pattern, budget: Budget) -> Identity:
    """Adds a pattern's ranges of rules to its identity, or else a note of why it has none."""
    pattern = pattern.without_marks()
    try:
        check_has_range(pattern.rule)
        generations = _telling_generations(found, pattern)
        if generations is None:
            return _with_note(found, _NEEDS_PROOF)
        arrangements = arrangements_in(tree_of(pattern), pattern.rule, generations, budget)
    except RuleError as refusal:
        return _with_note(found, str(refusal))
    except LimitError as error:
        return _with_note(found, ran_out(error, "the range of rules was found"))

    ranges: dict[str, tuple[Rule, Rule] | None] = {"isotropic": None, "totalistic": None}
    for kind in ranges:
        with contextlib.suppress(RuleError):  # No rule of this kind will do.
            ranges[kind] = range_of(pattern.rule, arrangements, isotropic=kind == "isotropic")
    return dataclasses.replace(found, rule_range=ranges)


def _with_note(found: Identity, note: str) -> Identity:
    return dataclasses.replace(found, note=one_note(found.note, note))


def _generations_for_all_time(
    pattern: Pattern, period: int | None, time_limit: float | str | None
) -> int:
    """Finds the pattern's fate, and returns what `_telling_generations` does, or else raises."""
    if period is None and (cycle := quick_cycle(pattern)):
        return cycle.period
    found = pattern.identify(period=period, time_limit=time_limit)
    generations = _telling_generations(found, pattern)
    if generations is not None:
        return generations
    if found.kind == "grows":
        raise ArgumentError(
            f"{_NEEDS_PROOF}, and this one grows with no such proof; give a number of generations"
        )
    raise LimitError(
        f"{_NEEDS_PROOF}, and none was found; give a number of generations, or a period=, or allow "
        "a longer time_limit"
    )


def _telling_generations(found: Identity, pattern: Pattern) -> int | None:
    """A number of generations in which every arrangement occurs that ever will, if one is known.

    A pattern that settles has by `checked_to` shown every phase of each of its bodies, and those
    never meet. In one that is proved to keep to a figure, every neighbourhood of a later period is
    a copy of one from the period before. docs/growth-proof.md shows that, in its step 3.
    """
    if found.certainty != "proved":
        return None
    if cycle := cycle_in(found):
        return cycle.period
    if found.growth and not is_proved_by_figure(found.growth):
        return None
    return found.checked_to - pattern.generation

"""The range of rules in which a pattern does the same, for some generations or for ever.

Two rules run a pattern alike for as long as they agree on every *arrangement*, or 3×3 block of
cells, that occurs in it. tree/gathering.py finds those arrangements, and rule/ranges.py the rules.
This file decides how many generations to look at.
"""

import dataclasses

from ...errors import ArgumentError, LimitError, RuleError, TimeLimitError
from ...pattern import Pattern, tree_of
from ...prediction.effort import default_budget, one_note, ran_out
from ...prediction.results import is_proved_by_figure
from ...rule import Rule
from ...rule.ranges import Ranges, check_has_range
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
    budget = Budget(time_limit)
    pattern = pattern.without_marks()
    check_has_range(pattern.rule)
    if generations is None:
        generations = _generations_for_all_time(pattern, period, time_limit)
        if time_limit is None and period is None:
            budget = default_budget(time_limit, to=None)
    elif period is None:
        generations = bounded(generations, "the number of generations", least=0)
    else:
        raise ArgumentError("give either a number of generations or a period, not both")
    ranges = Ranges(pattern.rule, isotropic=isotropic)
    try:
        arrangements = _arrangements_for(ranges, pattern, generations, budget)
    except TimeLimitError:
        raise TimeLimitError(
            "time ran out before the range of rules was found; allow a longer time_limit, or give "
            "fewer generations"
        ) from None
    return ranges.ends(arrangements)


def with_rule_range(found: Identity, pattern: Pattern, budget: Budget) -> Identity:
    """Adds a pattern's ranges of rules to its identity, or else a note of why it has none.

    The pattern must be without its marks.
    """
    try:
        check_has_range(pattern.rule)
        generations = _telling_generations(found, pattern)
        if generations is None:
            return _with_note(found, _NEEDS_PROOF)
        isotropic = Ranges(pattern.rule, isotropic=True)
        # Whatever decides the range among isotropic rules decides that among totalistic ones too.
        arrangements = _arrangements_for(isotropic, pattern, generations, budget)
    except RuleError as refusal:
        return _with_note(found, str(refusal))
    except LimitError as error:
        return _with_note(found, ran_out(error, "the range of rules was found"))

    rule_range = {
        "isotropic": _ends_if_any(isotropic, arrangements),
        "totalistic": _ends_if_any(Ranges(pattern.rule, isotropic=False), arrangements),
    }
    return dataclasses.replace(found, rule_range=rule_range)


def _arrangements_for(
    ranges: Ranges, pattern: Pattern, generations: int, budget: Budget
) -> set[int]:
    """Gathers from so many generations, or until no more could matter, as soon happens in chaos."""
    tree = tree_of(pattern)
    return arrangements_in(tree, pattern.rule, generations, budget, ranges.is_narrowest)


def _ends_if_any(ranges: Ranges, arrangements: set[int]) -> tuple[Rule, Rule] | None:
    try:
        return ranges.ends(arrangements)
    except RuleError:
        return None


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

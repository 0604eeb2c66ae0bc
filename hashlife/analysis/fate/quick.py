"""The verdicts that the kernel reaches by itself, from the *ending* of a small pattern.

Most patterns of a search settle, and the ending is then the proof. In a sweep of rules, many others
explode. If the last generation is near, no search could say more of those than that they are
`unknown`, and so none is made.
"""

import dataclasses

from ...errors import LimitError
from ...pattern import Pattern, tree_of
from ...prediction.settling.ash_search import FEW_CELLS
from ...prediction.settling.settlement import kind_of
from ...support.budget import MILLION, Budget
from ...tree.ash import points_of
from ...tree.ash_calls import ASH_NEEDS
from ...tree.cycles import Cycle
from ...tree.endings import GREATEST_AGE, Ending, SettlingLimits, endings_of_patterns
from ..identity import Identity
from ..objects.census import commonest_first
from ..objects.names import catalogue_title, name_of_code, speed_text

# Before this age no law is fitted to a population. Only very orderly growth can be proved so soon.
_LEAST_AGE_FOR_A_LAW = 1024

# These limit the steps of a tile. Neither is more than `identify` allows the kernel, so whatever is
# proved here, that would prove in the same way. A pattern that may be seen to explode gets more.
_MOST_STEPS = 200_000
_MOST_STEPS_IF_WATCHED = MILLION


def last_age_of(pattern: Pattern, to: int | None) -> int:
    return GREATEST_AGE if to is None else min(to - pattern.generation, GREATEST_AGE)


def limits_for(last_age: int) -> SettlingLimits:
    if last_age < _LEAST_AGE_FOR_A_LAW:
        return SettlingLimits(last_age, _MOST_STEPS_IF_WATCHED, watches_for_explosion=True)
    return SettlingLimits(last_age, _MOST_STEPS)


def cells_if_small(pattern: Pattern) -> bytes | None:
    """The pattern's cells as the kernel takes them, or None if it cannot give it an ending."""
    if pattern.rule.has_marks or not pattern.rule.has(ASH_NEEDS):
        return None
    points = points_of(tree_of(pattern), FEW_CELLS)
    return points.cells if points else None


def verdict_if_exploding(pattern: Pattern, budget: Budget, to: int | None) -> Identity | None:
    """The verdict `unknown`, if the last generation is near and the pattern is exploding then."""
    limits = limits_for(last_age_of(pattern, to))
    cells = cells_if_small(pattern) if limits.watches_for_explosion else None
    if not cells:
        return None
    try:
        [ending] = endings_of_patterns(
            tree_of(pattern).store, pattern.rule, [cells], limits, budget
        )
    except LimitError:
        return None  # The general search will meet the same limit, and report it.
    return identity_of_ending(ending, pattern, to) if ending.is_exploding else None


def identity_of_ending(ending: Ending, pattern: Pattern, to: int | None) -> Identity | None:
    """The verdict that `identify` gives a pattern with this ending, if the ending decides that.

    It does not if the verdict would need a note. A search needs thousands of these in a second,
    which leaves no time to make a `Settlement` of each.
    """
    if ending.is_exploding:
        assert to is not None
        return Identity("unknown", None, checked_to=to, name=catalogue_title(pattern))
    if ending.census is None or ending.settling_age is None or not ending.is_complete:
        return None
    rule = pattern.rule
    settles_at = pattern.generation + ending.settling_age
    if not ending.census:
        return Identity("dies", "proved", settles_at, settles_at, name=catalogue_title(pattern))
    census = commonest_first(ending.census)
    object_names = {}
    for code in census:
        if object_name := name_of_code(code, rule):
            object_names[code] = object_name
        elif not _is_apgcode(code):
            return None

    checked_to = pattern.generation + ending.checked_age
    cycle = Cycle(*ending.cycle) if ending.cycle else None
    identity = Identity(
        "stabilises",
        "proved",
        checked_to,
        settles_at,
        period=cycle.period if cycle else None,
        displacement=(cycle.dx, cycle.dy) if cycle else None,
        speed=speed_text(cycle, rule) if cycle and cycle.moves else None,
        name=catalogue_title(pattern),
        census=census,
        object_names=object_names,
    )
    if cycle is None or ending.settling_age > 0:
        return identity

    # The pattern repeats as a whole from the start. If it is one object, it has no census.
    if not _is_apgcode(ending.code):
        return None
    is_several = sum(census.values()) > 1
    return dataclasses.replace(
        identity,
        kind=kind_of(cycle),
        checked_to=min(checked_to, pattern.generation + cycle.period),
        settles_at=None,
        apgcode=ending.code,
        name=name_of_code(ending.code, rule) or identity.name,
        census=census if is_several else None,
        object_names=object_names if is_several else {},
    )


def _is_apgcode(code: str) -> bool:
    """The kernel may instead give "", or a label such as `ov_p30`, for what is too large."""
    return code.startswith("x")

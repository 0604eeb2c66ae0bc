"""Questions that only a still life, oscillator or spaceship can answer."""

import dataclasses
from fractions import Fraction
from itertools import pairwise

from ...errors import ArgumentError, LimitError, TimeLimitError
from ...pattern import Pattern, tree_of
from ...prediction.effort import default_budget, one_note, ran_out
from ...rule import Rule
from ...rule.orientations import ORIENTATIONS, Orientation
from ...support.budget import Budget
from ...support.wording import brief
from ...tree.advancing import single_steps
from ...tree.ash import short_cycle
from ...tree.ash_calls import ASH_NEEDS
from ...tree.cycles import Cycle, as_cycle
from ...tree.quadtree import Tree
from ...tree.states import MarkedTree, live_cells
from ..identity import CycleStatistics, Identity

# A small pattern is first stepped a few times to see if it repeats, which is quicker than
# `identify`. These are the most cells and steps for that.
_FEW_CELLS = 1000
_FEW_STEPS = 128

# A pattern's *mod* is the first age at which it has its shape again, perhaps turned or mirrored.
# The *order* of a turn or mirroring is how many repeats of it bring the grid back, which on a
# square or hexagonal grid is one of these. So the mod is the period, or that divided by an order.
_ORDERS = (6, 4, 3, 2)

_NO_STATISTICS = "only a periodic pattern has statistics"


def statistics_of(
    pattern: Pattern, period: int | None, time_limit: float | str | None
) -> CycleStatistics:
    """Does the work of `Pattern.statistics`."""
    budget = default_budget(time_limit, to=None)
    cycle = _cycle_of(pattern, period, time_limit)
    try:
        return _measured(pattern, cycle, budget)
    except TimeLimitError:
        raise TimeLimitError(
            f"time ran out before all {brief(cycle.period)} phases were measured; allow more with "
            "--time-limit (in Python, time_limit=)"
        ) from None


def with_statistics(found: Identity, pattern: Pattern, time_limit: float | None) -> Identity:
    """Adds a pattern's statistics to its identity, or else a note of why it has none."""
    budget = default_budget(time_limit, to=None)
    pattern = pattern.without_marks()
    if not pattern.rule.has(ASH_NEEDS):
        note = "statistics are measured only on the unbounded plane, where empty space stays empty"
    elif cycle := cycle_in(found):
        try:
            return dataclasses.replace(found, statistics=_measured(pattern, cycle, budget))
        except LimitError as error:
            note = ran_out(error, "every phase was measured")
    else:
        note = _NO_STATISTICS
    return dataclasses.replace(found, note=one_note(found.note, note))


def cycle_in(found: Identity) -> Cycle | None:
    """Returns the cycle of a pattern that was found to be periodic from the start."""
    if found.kind not in ("still_life", "oscillator", "spaceship"):
        return None
    assert found.period
    assert found.displacement
    return Cycle(found.period, *found.displacement)


def quick_cycle(pattern: Pattern) -> Cycle | None:
    """Returns the least cycle of a small pattern, if it has a short one."""
    if not pattern:  # An empty pattern counts as a still life.
        return Cycle(period=1, dx=0, dy=0)
    return short_cycle(tree_of(pattern), pattern.rule, _FEW_STEPS, _FEW_CELLS, Budget())


def _cycle_of(pattern: Pattern, period: int | None, time_limit: float | str | None) -> Cycle:
    """Returns the pattern's least cycle. `period` is the one that the caller claims, if any.

    If no cycle is found, this raises an error that says what the pattern does instead.
    """
    if (period is None or not pattern) and (cycle := quick_cycle(pattern)):
        return cycle
    found = pattern.identify(period=period, time_limit=time_limit)
    if cycle := cycle_in(found):
        return cycle
    if found.kind == "unknown":
        raise LimitError(
            f"{_NO_STATISTICS}, and no period was found; if it has one, give it as period=, or "
            "allow a longer time_limit"
        )
    advice = fate_and_remedy(found, "take its objects() one at a time")
    raise ArgumentError(f"{_NO_STATISTICS}, and this one {advice}")


def fate_and_remedy(found: Identity, remedy: str) -> str:
    """For a pattern that is not periodic from the start, says what it does and what to try.

    `remedy` is for a pattern that never comes to repeat.
    """
    if found.kind != "stabilises":
        return f"{found.kind}; {remedy}"
    if not found.period:
        return f"has or sheds ships that part from the rest; {remedy}"
    if found.settles_at is None:
        return "repeats only later; advance it first"
    return f"repeats only from generation {brief(found.settles_at)}; advance it that far first"


def _measured(pattern: Pattern, cycle: Cycle, budget: Budget) -> CycleStatistics:
    """Steps a pattern through its least cycle, and measures it on the way.

    The *heat* is the mean number of cells that change state in a generation. The *stator* is the
    live cells that never change, and the *rotor* is the cells that do. The *volatility* is the
    rotor's share of the two together.
    """
    start = tree_of(pattern)
    period = cycle.period
    mod = period
    changes = 0
    ever_alive = _counted(start)
    unchanging = _counted(start)
    with budget.binding():
        min_population = start.population()
        max_population = start.population()
        steps = pairwise(single_steps(start, pattern.rule, budget))
        for age, (before, phase) in zip(range(1, period + 1), steps, strict=False):
            changes += (_counted(before) ^ _counted(phase)).population()
            min_population = min(min_population, phase.population())
            max_population = max(max_population, phase.population())
            if not cycle.moves:
                ever_alive |= _counted(phase)
                unchanging &= _counted(phase)
            may_be_mod = age < mod and any(age * order == period for order in _ORDERS)
            if may_be_mod and _is_image(phase, start, age, pattern.rule):
                mod = age

        volatility = rotor = stator = None  # A ship has none of these.
        if not cycle.moves:
            area = ever_alive.population()
            stator = unchanging.population()
            rotor = area - stator
            volatility = Fraction(rotor, area) if area else Fraction(0)
    heat = Fraction(changes, period)
    return CycleStatistics(
        period, mod, heat, volatility, rotor, stator, min_population, max_population
    )


def _counted(phase: Tree) -> Tree:
    """The cells that the statistics count, which in a History or Super rule are the live ones."""
    return live_cells(phase) if isinstance(phase, MarkedTree) else phase


def _is_image(phase: Tree, start: Tree, age: int, rule: Rule) -> bool:
    """Whether the phase of this age is the start, turned or mirrored as the rule allows."""
    # `as_cycle` gives a cycle only if its second tree is its first, perhaps moved.
    images = (_image(start, orientation, rule) for orientation in rule.symmetries)
    return any(as_cycle(image, phase, age, rule) for image in images)


def _image(tree: Tree, orientation: Orientation, rule: Rule) -> Tree:
    """The tree's cells, turned or mirrored."""
    is_symmetry_of_square = orientation in ORIENTATIONS.values()
    if is_symmetry_of_square:
        return tree.transformed(orientation)
    from ...tree.points import from_points, to_points  # It needs numpy, which is slow to import.

    # The other turns of a hexagonal grid shear the squares of a tree, so they go cell by cell.
    points = to_points(tree)
    a, b, c, d = orientation
    points[:, :2] = points[:, :2] @ [[a, c], [b, d]]
    return from_points(tree.store, points, rule)

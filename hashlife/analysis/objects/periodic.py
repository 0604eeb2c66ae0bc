"""Questions that only a still life, oscillator or spaceship can answer."""

import dataclasses
from fractions import Fraction
from itertools import pairwise

from ...errors import ArgumentError, LimitError, TimeLimitError
from ...pattern import Pattern, pattern_of, scope_of, tree_of
from ...prediction.effort import default_budget, one_note, ran_out
from ...prediction.results import CycleStatistics, Identity
from ...rule import Rule
from ...rule.orientations import ORIENTATIONS, Orientation, turned
from ...support.budget import Budget
from ...support.quantities import bounded
from ...support.wording import brief
from ...tree.arrays import each_cell, from_cells
from ...tree.ash import short_cycle
from ...tree.cycles import Cycle, as_cycle, single_steps
from ...tree.parts import Part
from ...tree.quadtree import Tree

# The period of a small pattern is first sought up to this length, which is quicker than all that
# `identify` does.
_FEW_STEPS, _FEW_CELLS = 32, 1000

# A turn or mirroring of either grid comes full circle after one of these numbers of repeats.
_ORDERS = (6, 4, 3, 2)


def rewound(
    pattern: Pattern, generations: int, period: int | None, time_limit: float | str | None
) -> Pattern:
    budget = Budget(time_limit)
    generations = bounded(generations, "the number of generations", least=0)
    pattern = pattern.without_marks()
    cycle = _cycle_of(pattern, period, time_limit, "can be rewound")
    earlier = Part(tree_of(pattern), cycle).at(-generations, pattern.rule, budget)
    generation = pattern.generation - generations
    generation = max(generation, generation % 2 * pattern.rule.strobes)  # It keeps its phase.
    return pattern_of(
        pattern.engine,
        earlier,
        pattern.rule,
        generation,
        pattern.name,
        pattern.comments,
        scope=scope_of(pattern),
    )


def statistics_of(
    pattern: Pattern, period: int | None, time_limit: float | str | None
) -> CycleStatistics:
    budget = default_budget(time_limit, None)
    cycle = _cycle_of(pattern, period, time_limit, "has statistics")
    try:
        with budget.binding():
            return _measured(tree_of(pattern), pattern.rule, cycle, budget)
    except TimeLimitError:
        raise TimeLimitError(
            f"time ran out before all {brief(cycle.period)} phases were measured; allow more with "
            "--time-limit (in Python, time_limit=)"
        ) from None


def with_statistics(found: Identity, pattern: Pattern, time_limit: float | None) -> Identity:
    """Adds them to the pattern's identity, or else a note of why it has none."""
    budget, note = default_budget(time_limit, None), "only a periodic pattern has statistics"
    if not (pattern := pattern.without_marks()).rule.is_plain:
        note = "statistics are measured only in two states, on the empty and unbounded plane"
    elif cycle := _cycle_in(found):
        try:
            with budget.binding():
                measured = _measured(tree_of(pattern), pattern.rule, cycle, budget)
            return dataclasses.replace(found, statistics=measured)
        except LimitError as error:
            note = ran_out(error, "every phase was measured")
    return dataclasses.replace(found, note=one_note(found.note, note))


def _cycle_in(found: Identity) -> Cycle | None:
    if found.kind not in ("still_life", "oscillator", "spaceship"):
        return None
    assert found.period
    assert found.displacement
    return Cycle(found.period, *found.displacement)


def _cycle_of(
    pattern: Pattern, period: int | None, time_limit: float | str | None, privilege: str
) -> Cycle:
    """The least cycle, or else a refusal that says what the pattern does instead. The
    privilege ends the sentence "only a periodic pattern..."."""
    tree = tree_of(pattern)
    if period is None and (
        cycle := short_cycle(tree, pattern.rule, _FEW_STEPS, _FEW_CELLS, Budget())
    ):
        return cycle
    if not pattern:
        return Cycle(1, 0, 0)
    found = pattern.identify(period=period, time_limit=time_limit)
    if cycle := _cycle_in(found):
        return cycle
    refusal = f"only a periodic pattern {privilege}"
    if found.kind == "unknown":
        raise LimitError(
            f"{refusal}, and no period was found; if it has one, give it as period=, or allow a "
            "longer time_limit"
        )
    remedy = "take its objects() one at a time"
    if found.kind != "stabilises":
        fate = str(found.kind)
    elif not found.period:
        fate = "has or sheds ships that part from the rest"
    elif found.settles_at is None:
        fate, remedy = "repeats only later", "advance it first"
    else:
        fate = f"repeats only from generation {brief(found.settles_at)}"
        remedy = "advance it that far first"
    raise ArgumentError(f"{refusal}, and this one {fate}; {remedy}")


def _measured(start: Tree, rule: Rule, cycle: Cycle, budget: Budget) -> CycleStatistics:
    period = mod = cycle.period
    least = most = start.population()
    ever, always, changes = start, start, 0
    steps = pairwise(single_steps(start, rule, budget))
    for age, (before, phase) in zip(range(1, period + 1), steps, strict=False):
        changes += (before ^ phase).population()
        least, most = min(least, phase.population()), max(most, phase.population())
        if not cycle.moves:
            ever, always = ever | phase, always & phase
        may_be_image = age < mod and any(age * order == period for order in _ORDERS)
        if may_be_image and any(
            as_cycle(_image(start, o), phase, age, rule) for o in rule.symmetries
        ):
            mod = age
    heat = Fraction(changes, period)
    if cycle.moves:
        return CycleStatistics(period, mod, heat, None, None, None, least, most)
    stator = always.population()
    rotor = ever.population() - stator
    volatility = Fraction(rotor, rotor + stator or 1)
    return CycleStatistics(period, mod, heat, volatility, rotor, stator, least, most)


def _image(tree: Tree, orientation: Orientation) -> Tree:
    if orientation in ORIENTATIONS.values():
        return tree.transformed(orientation)
    # The other turns of a hexagonal grid shear the squares of a tree, so they go cell by cell.
    return from_cells(tree.store, (turned(cell, orientation) for cell in each_cell(tree)))

"""The exact period of the population of a pattern that is proved to settle."""

import functools
import math

from ...pattern import pattern_of, tree_of
from ...support.arithmetic import least_period
from ...support.budget import Budget
from ..settling.settlement import Settlement
from ..timeline import Timeline


def population_period(settlement: Settlement, budget: Budget) -> int:
    """The least period of the final state's population, which divides that of its bodies.

    A sum of sequences with periods p, q, ... obeys a linear recurrence of order p + q + ..., and so
    does its difference from itself some generations later. If that is zero for so many generations
    in a row, it is zero for ever.
    """
    final, tree = settlement.final, tree_of(settlement.final)
    bodies = [(b.tree(tree.store), b.cycle.period, len(b.copies)) for b in settlement.bodies or ()]
    bodies = bodies or ([(tree, settlement.cycle.period, 1)] if settlement.cycle else [])
    periods = {period for _, period, _ in bodies}
    changing = [
        (Timeline(pattern_of(final.engine, body, final.rule, final.generation)), period, copies)
        for body, period, copies in bodies
        if period > 1
    ]

    # A phase is run only when asked for, as one difference is enough to rule out a period.
    @functools.cache
    def population(body: Timeline, phase: int) -> int:
        return body.after(phase, budget).population

    def total(age: int) -> int:
        budget.spend(len(changing))
        return sum(copies * population(body, age % period) for body, period, copies in changing)

    def is_period(generations: int) -> bool:
        return all(total(age) == total(age + generations) for age in range(sum(periods)))

    return least_period(math.lcm(*periods), is_period, budget)

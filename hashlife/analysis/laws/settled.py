"""The exact period of the population of a pattern that is proved to settle."""

from __future__ import annotations

import math

from ...pattern import tree_of
from ...rule import Rule
from ...support.arithmetic import least_period
from ...support.budget import Budget
from ...tree.cycles import Cycle
from ...tree.quadtree import Tree
from ..settling.settlement import Settlement


def population_period(settlement: Settlement, budget: Budget) -> int:
    """The least period of the final state's population, which divides that of its bodies.

    A sum of sequences with periods p, q, ... obeys a linear recurrence of order p + q + ..., and so
    does its difference from itself some generations later. If that is zero for so many generations
    in a row, it is zero for ever.
    """
    final, rule = tree_of(settlement.final), settlement.final.rule
    if settlement.bodies:
        bodies = [(b.tree(final.store), b.cycle, len(b.copies)) for b in settlement.bodies]
    else:
        bodies = [(final, settlement.cycle, 1)] if settlement.cycle else []
    changing = [_Populations(*body, rule, budget) for body in bodies if body[1].period > 1]
    periods = {cycle.period for _, cycle, _ in bodies}

    def is_period(generations: int) -> bool:
        for age in range(sum(periods)):
            budget.spend(2 * len(changing))
            if sum(each.at(age + generations) - each.at(age) for each in changing):
                return False
        return True

    return least_period(math.lcm(*periods), is_period, budget)


class _Populations:
    """Of all the copies of a body. A phase is run only when asked for, as one difference is enough
    to rule out a period."""

    def __init__(self, body: Tree, cycle: Cycle, number: int, rule: Rule, budget: Budget) -> None:
        self._body, self._period, self._number = body, cycle.period, number
        self._rule, self._budget = rule, budget
        self._known: dict[int, int] = {}
        self._latest: dict[int, Tree] = {}  # Each phase that has been run, but not its next.

    def at(self, age: int) -> int:
        if (phase := age % self._period) not in self._known:
            before = self._latest.pop(phase - 1, None)
            state = (before or self._body).advanced(
                self._rule, 1 if before else phase, self._budget
            )
            self._latest[phase], self._known[phase] = state, self._number * state.population()
        return self._known[phase]

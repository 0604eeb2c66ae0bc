"""The proof that a population is bounded, and its exact period.

A population is bounded if the pattern *settles*: it dies, or repeats, or becomes *bodies*, which
are periodic parts that never meet. A *settlement* is the proof of that, and the *final state* is
what the pattern has then become. docs/growth-proof.md has the argument.
"""

import functools
import math
from typing import NamedTuple

from ...errors import LimitError
from ...pattern import Pattern, pattern_of, tree_of
from ...support.arithmetic import least_period
from ...support.budget import MILLION, AllowanceSpent, Budget
from ...support.scheduler import Search
from ...tree.quadtree import Tree
from ..effort import GivenUp, RanOut, with_an_end
from ..settling.search import Settling, near_origin
from ..settling.settlement import Settlement
from ..timeline import Timeline
from .proved import ProvedLaw

# Where there is no deadline, the search for the least period is given up after this much work.
_MOST_PERIOD_WORK = 60 * MILLION


class Unsettled(NamedTuple):
    """The finding that the pattern is not yet proved to settle."""

    note: str | None
    """What the search for a settlement says is in its way, if anything is."""


def prove_bounded(pattern: Pattern, last_age: int, budget: Budget) -> Search[ProvedLaw | Unsettled]:
    """A search that proves a bound, by proving that the pattern settles.

    It looks no more than `last_age` generations ahead, and yields `Unsettled` after each turn that
    ends without a proof.
    """
    start = near_origin(pattern, budget)
    settling = Settling(start, budget, start.generation + last_age)
    for settlement in settling.search():
        if settlement:
            yield _bounded_law(settlement, budget)
        else:
            yield Unsettled(settling.note)


def _bounded_law(settlement: Settlement, budget: Budget) -> ProvedLaw:
    """The law of degree 0 that a settlement proves, with its period if that can be found."""
    law = ProvedLaw(degree=0, state=settlement.final, checked_to=settlement.checked_to)
    # A period that is fitted to samples of the population would not do. The samples may miss the
    # few phases which show that the true period is twice as long.
    try:
        period = _population_period(settlement, with_an_end(budget, _MOST_PERIOD_WORK))
    except AllowanceSpent:
        return law._replace(why_no_period=GivenUp("the period"))
    except LimitError as error:
        return law._replace(why_no_period=RanOut(error, "the period was found"))
    return law._replace(period=period)


class _Term(NamedTuple):
    """One periodic part of a final state. The whole population is a sum over such parts."""

    timeline: Timeline
    """One copy of the part, at any age."""
    period: int
    copies: int


def _population_period(settlement: Settlement, budget: Budget) -> int:
    """The least period of the final state's population, which divides its bodies' common period.

    Let the terms have the distinct periods p, q, ... Their sum then obeys a linear recurrence of
    order p + q + ..., and so does the difference total(age + n) - total(age), for any n. If that
    difference is zero for p + q + ... ages in a row, it is zero for ever, and n is a period.
    """
    terms = _terms_of(settlement)
    periods = {term.period for term in terms}
    changing = [term for term in terms if term.period > 1]

    # A phase is computed only when it is asked for. Many never are, as a single age can be enough
    # to rule out a period.
    @functools.cache
    def population(timeline: Timeline, phase: int) -> int:
        return timeline.after(phase, budget).population

    def total(age: int) -> int:
        """The population at an age, less the still lifes, which cannot affect its period."""
        budget.spend(len(changing))
        return sum(term.copies * population(term.timeline, age % term.period) for term in changing)

    def is_period(generations: int) -> bool:
        return all(total(age) == total(age + generations) for age in range(sum(periods)))

    return least_period(math.lcm(*periods), is_period, budget)


def _terms_of(settlement: Settlement) -> list[_Term]:
    """A term for each shape of body, or a single term if the final state was not taken apart.

    A pattern that dies has no terms.
    """
    final = settlement.final
    store = tree_of(final).store

    def timeline_of(cells: Tree) -> Timeline:
        return Timeline(pattern_of(final.engine, cells, final.rule, final.generation))

    if settlement.bodies:
        return [
            _Term(timeline_of(body.tree(store)), body.cycle.period, len(body.copies))
            for body in settlement.bodies
        ]
    if settlement.cycle:
        return [_Term(timeline_of(tree_of(final)), settlement.cycle.period, copies=1)]
    return []

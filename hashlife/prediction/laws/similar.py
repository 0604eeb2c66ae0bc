"""The law of a history that is proved to be self-similar. The proof itself is in ../similarity/.

Such a history looks the same each time that its clock is multiplied by a *base*. The proof gives
*tallies*, from which the population of any generation follows by the digits of its number. Time is
divided into *steps* for that, each of a fixed number of generations.
"""

import functools
import math
from collections.abc import Callable, Generator, Iterator
from fractions import Fraction
from typing import NamedTuple

from ...pattern import Pattern, tree_of
from ...support.budget import MILLION, AllowanceSpent, Budget, OutOfReach
from ...support.scheduler import in_turns, within
from ...tree.counting import populations_in_turns
from ..effort import FixedLimit, one_note
from ..results import Growth, law_of_order
from ..similarity.coefficients import gain_of, limiting_coefficient, peak_coefficient
from ..similarity.counts import Tallies
from ..similarity.order import Order, order_of
from ..similarity.polynomial import Regularity, regularity_of
from ..similarity.returns import bounded_series
from ..similarity.search import Hints, SimilaritySearch
from ..similarity.troughs import least_returning_population, returning_steps
from ..timeline import Timeline

# A minimum or a gain needs every generation of some steps, so none is sought in longer ones.
_LONGEST_COUNTED_STEP = 1 << 20

# This much work may go into deciding whether a history is a sawtooth. If it is already known to be
# one, the same search can only find a lower trough, and gets less.
_MOST_DECIDING_WORK = 6 * MILLION
_MOST_WORK_FOR_LOWER_TROUGHS = MILLION // 2

_BOUNDED = Order(exponent=0, log_power=0)
_LOGARITHMIC = Order(exponent=0, log_power=1)
_LINEAR = Order(exponent=1, log_power=0)
_QUADRATIC = Order(exponent=2, log_power=0)


class SimilarLimit(FixedLimit):
    LONG_STEPS = "no minimum or gain is sought for a pattern that is so wide, or so slow to start"
    UNDECIDED = "it may be a sawtooth, as the history is too intricate for that to be ruled out"


class SimilarLaw(NamedTuple):
    """A proved order of growth, with what else has been worked out so far."""

    base: int
    order: Order
    is_sawtooth: bool
    may_be_sawtooth: bool
    """Whether it was neither proved to be one, nor proved to tend to infinity."""
    is_complete: bool = False
    """Whether the search has finished with the fields below."""
    minimum: int | None = None
    gain: Fraction | None = None
    coefficient: float | None = None
    limit: SimilarLimit | None = None
    """What kept any of those from being found."""

    def verdict(self, checked_to: int, note: str | None) -> Growth:
        if self.may_be_sawtooth:
            note = one_note(SimilarLimit.UNDECIDED, note)
        return Growth(
            law="sawtooth" if self.is_sawtooth else law_of_order(*self.order),
            rate=None,
            period=None,
            exponent=self.order.exponent,
            log_power=self.order.log_power,
            certainty="proved",
            checked_to=checked_to,
            note=note,
            coefficient=self.coefficient,
            minimum=self.minimum,
            factor=self.base,
            gain=self.gain,
        )


class SimilarityOver(NamedTuple):
    """The finding that no more will be tried."""


def similar_law(
    pattern: Pattern, horizon: int, hints: Callable[[], Hints], budget: Budget
) -> Iterator[Tallies | SimilarLaw | Regularity | SimilarityOver | None]:
    """A search that yields the tallies if it proves self-similarity, and then the law.

    A population that proves to be a polynomial has its `Regularity` in place of a law.
    """
    tallies = yield from SimilaritySearch(pattern, horizon, hints, budget).search()
    if tallies:
        yield tallies
        order = yield from order_of(tallies, budget)
        if order:
            yield from _laws_of(pattern, tallies, order, budget)
    yield SimilarityOver()


def _laws_of(
    pattern: Pattern, tallies: Tallies, order: Order, budget: Budget
) -> Iterator[SimilarLaw | Regularity | None]:
    """A search that yields the law as soon as it has a name, and again once it is complete."""
    # A bounded mean does not say whether the population itself is bounded.
    if order == _BOUNDED:
        return
    steps = yield from returning_steps(tallies, budget)
    may_be_polynomial = not steps and order in (_LINEAR, _QUADRATIC)
    if may_be_polynomial and (regularity := regularity_of(tallies, budget)):
        yield regularity
        return

    most_work = _MOST_WORK_FOR_LOWER_TROUGHS if steps else _MOST_DECIDING_WORK
    try:
        series = yield from within(most_work, bounded_series(tallies, budget))
        may_be_sawtooth = False
    except (AllowanceSpent, OutOfReach):
        series = []
        may_be_sawtooth = not steps

    law = SimilarLaw(tallies.base, order, bool(steps or series), may_be_sawtooth)
    yield law
    populations_in = functools.partial(_populations_in, Timeline(pattern), tallies.step, budget)
    if (law.is_sawtooth or order == _LOGARITHMIC) and tallies.step > _LONGEST_COUNTED_STEP:
        law = law._replace(limit=SimilarLimit.LONG_STEPS)
    elif law.is_sawtooth:
        minimum = yield from least_returning_population(
            tallies, steps, series, populations_in, budget
        )
        law = law._replace(minimum=minimum)
        if order == _LINEAR:
            law = law._replace(coefficient=peak_coefficient(tallies, budget))
    elif order == _LOGARITHMIC:
        gain = yield from gain_of(tallies, populations_in, budget)
        if gain:
            law = law._replace(gain=gain, coefficient=gain / math.log2(tallies.base))
    else:
        law = law._replace(coefficient=limiting_coefficient(tallies, order, budget))
    yield law._replace(is_complete=True)


def _populations_in(
    timeline: Timeline, generations: int, budget: Budget, step: int
) -> Generator[None, None, list[int]]:
    """A search that returns the populations of one step, by running the pattern itself.

    That takes far less than running each of the step's quartets to every generation.
    """
    state = yield from in_turns(functools.partial(timeline.after, step * generations), budget)
    return (yield from populations_in_turns(tree_of(state), state.rule, generations, budget))

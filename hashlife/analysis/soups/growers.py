"""Telling that a soup grows, with its law and mechanism, for a bounded amount of work.

The soup is first taken to ages that double, which make a *ladder*. That is quick unless it is
chaotic. If the ladder gets high, the soup is searched for a replicator, and otherwise for a law as
`identify` would. A replicator's law costs most to find, so it is found once, for the replicator
alone, and given to each soup whose population keeps pace with that.

Every limit here is on work, and each search has a new engine. So what is found depends on nothing
but the soup.
"""

import contextlib
import functools
import threading
from typing import NamedTuple

from ...engine import Engine
from ...errors import MemoryLimitError
from ...pattern import Pattern
from ...prediction.laws.ladder import Ladder
from ...prediction.laws.search import LawSearch
from ...prediction.results import Law, law_of_order
from ...rule import Rule
from ...support.budget import MILLION, AllowanceSpent, Budget
from ..fate.mechanisms import explain
from ..fate.replicators import replicator_on
from ..identity import Machine

_ENGINE_BYTES = 256 << 20

# Growth is believed only if it has lasted to the convincing age. A soup that has a replicator at
# the promising age gets this many times the work again, to reach that.
_LEAST_CONVINCING_AGE = 1 << 16
_LEAST_PROMISING_AGE = 1 << 13
_PROMISING_FACTOR = 8

# The ladder is climbed to the last of these ages. A soup keeps pace with a replicator if, from the
# middle one to the last, their populations grow by the same ratio to within this factor.
_MIDDLE_AGE = 1 << 24
_LAST_AGE = 1 << 48
_PACE_FACTOR = 4

# The search for a law gets this much work, and so does that for the mechanism. Each comes to about
# half a second at most.
_MOST_SEARCHING_WORK = 2 * MILLION

# A replicator's own law is found only once, and so may have more.
_MOST_WORK_FOR_A_REPLICATOR = 6 * MILLION

# Threads that meet a replicator together wait for one of them to find its law.
_replicator_lock = threading.Lock()


class Grower(NamedTuple):
    """What was found of a soup that grows."""

    law: Law | None
    mechanism: Machine | None


def new_engine() -> Engine:
    """Returns an engine that is the same on every machine, as its size affects the work."""
    return Engine(_ENGINE_BYTES, threads=1)


def as_grower(soup: Pattern, climbing_work: int) -> Grower | None:
    """Returns what is found of a soup's growth, or None if it is not seen to grow.

    Args:
        soup: it must be alone in a `new_engine`.
        climbing_work: the most work to spend on its ladder.
    """
    try:
        ladder = _ladder_of(soup, climbing_work)
        is_just_short = _LEAST_PROMISING_AGE <= ladder.top < _LEAST_CONVINCING_AGE
        if is_just_short and _is_rising(ladder) and replicator_on(ladder):
            _climb(ladder, _LEAST_CONVINCING_AGE, _PROMISING_FACTOR * climbing_work)
        return _as_grower(ladder)
    except MemoryLimitError:
        return None


def _as_grower(ladder: Ladder) -> Grower | None:
    if ladder.top < _LEAST_CONVINCING_AGE:
        return None
    is_at_top = ladder.top == _LAST_AGE
    replicator = replicator_on(ladder)
    # This comes first, as a replicator may be at its emptiest on every rung, and so seem level.
    if replicator and is_at_top and (law := _law_from_replicator(ladder, replicator)):
        return Grower(law, "replicator")
    if not _is_rising(ladder):
        return None
    if not replicator:
        return _searched(ladder.pattern)
    # If the ladder is not at its top, the replicators make chaos, which would hide any law.
    found = _searched(ladder.pattern) if is_at_top else None
    if found is None:
        return Grower(None, "replicator")
    return Grower(found.law, found.mechanism or "replicator")


def _ladder_of(pattern: Pattern, most_work: int) -> Ladder:
    ladder = Ladder(pattern)
    _climb(ladder, _LAST_AGE, most_work)
    return ladder


def _climb(ladder: Ladder, last_age: int, most_work: int) -> None:
    with contextlib.suppress(AllowanceSpent):
        ladder.climb(last_age, Budget(allowance=most_work))


def _is_rising(ladder: Ladder) -> bool:
    """Whether one of the last two rungs has a quarter more cells than any before them."""
    populations = [rung.value for rung in ladder.rungs]
    return 4 * max(populations[-2:]) > 5 * max(populations[:-2])


def _pace_of(ladder: Ladder) -> float | None:
    """The ratio of the populations at the last age and the middle one, if it was climbed so far."""
    if ladder.top < _LAST_AGE:
        return None
    return ladder.states[_LAST_AGE].population / ladder.states[_MIDDLE_AGE].population


def _law_from_replicator(ladder: Ladder, replicator: str) -> Law | None:
    with _replicator_lock:
        law, own_pace = _law_and_pace_of(replicator, ladder.pattern.rule)
    pace = _pace_of(ladder)
    if pace and own_pace and own_pace / _PACE_FACTOR <= pace <= own_pace * _PACE_FACTOR:
        return law
    return None


@functools.lru_cache(maxsize=256)
def _law_and_pace_of(replicator: str, rule: Rule) -> tuple[Law | None, float | None]:
    """The law that a replicator's mean population follows, and its pace.

    The replicator itself is usually a sawtooth. But a soup that keeps pace with it need not come
    back to any minimum, so only the order of growth is passed on.
    """
    pattern = new_engine().loads(replicator, rule=rule)
    pace = _pace_of(_ladder_of(pattern, _MOST_SEARCHING_WORK))
    growth = _law_search_of(pattern, _MOST_WORK_FOR_A_REPLICATOR).evidence.verdict()
    if growth.exponent is None:
        return None, pace
    return law_of_order(growth.exponent, growth.log_power or 0), pace


def _law_search_of(pattern: Pattern, most_work: int) -> LawSearch:
    """Returns a search that has run until it named a law for certain, or had done so much work."""
    budget = Budget(allowance=most_work)
    search = LawSearch(pattern, budget, proves_bounds=False)
    with contextlib.suppress(AllowanceSpent):
        for _ in search.steps():
            if search.evidence.similar or budget.work_left < 0:
                break
    return search


def _searched(soup: Pattern) -> Grower | None:
    evidence = _law_search_of(soup, _MOST_SEARCHING_WORK).evidence
    if not evidence.is_growing:
        return None
    law = evidence.verdict().law
    # Only a search that has run to its end can say that no law fits.
    if law in ("unknown", "irregular"):
        return Grower(None, None)
    figure = evidence.attempt.figure if evidence.attempt else None
    if figure is None or law not in ("linear", "quadratic"):
        return Grower(law, None)
    whole = explain(figure, Budget(allowance=_MOST_SEARCHING_WORK)).whole
    return Grower(law, whole.mechanism if whole else None)

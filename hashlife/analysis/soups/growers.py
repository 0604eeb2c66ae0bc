"""Telling that a soup grows, with its law and mechanism, for a bounded amount of work.

The soup is first taken to ages that double, which make a *ladder*. That is quick unless it is
chaotic. If the ladder gets high, the soup is searched for a law as `identify` would. That is slow,
so the two usual cases are tried first. A gun or a puffer needs just one attempt at the proof of
growth. A replicator's population nearly always comes back to one minimum whenever the age doubles.

Every limit here is on work, and each search has a new engine. So what is found depends on nothing
but the soup.
"""

import contextlib
from typing import NamedTuple

from ...engine import Engine
from ...errors import MemoryLimitError
from ...pattern import Pattern, tree_of
from ...prediction.figures.figure import Figure
from ...prediction.laws.evidence import Evidence
from ...prediction.laws.ladder import Ladder
from ...prediction.laws.proving import Prover
from ...prediction.laws.search import LawSearch
from ...prediction.results import LAW_OF_DEGREE, Law
from ...prediction.timeline import Timeline
from ...support.budget import MILLION, AllowanceSpent, Budget
from ...tree.counting import populations_from
from ..fate.mechanisms import explain
from ..fate.replicators import replicator_on
from ..identity import Machine

_ENGINE_BYTES = 256 << 20

# Growth is believed only if it has lasted to the convincing age. A soup that has a replicator at
# the promising age gets this many times the work again, to reach that.
_LEAST_CONVINCING_AGE = 1 << 16
_LEAST_PROMISING_AGE = 1 << 13
_PROMISING_FACTOR = 8

# The ladder is climbed to this age.
_LAST_AGE = 1 << 48

# A replicator's troughs are sought in the two doublings from this age, with this much work. They
# must then predict the troughs that are these numbers of doublings after the first.
_FIRST_COUNTED_AGE = 1 << 13
_MOST_COUNTING_WORK = MILLION // 2
_PREDICTED_DOUBLINGS = (12, 25)

# The first attempt at a proof gets this much work.
_MOST_PROVING_WORK = MILLION // 2

# The search for a law gets this much work, and so does that for the mechanism. Each comes to about
# half a second at most.
_MOST_SEARCHING_WORK = 2 * MILLION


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
    if is_at_top and _seems_linear(ladder) and (grower := _proved_at_once(ladder.pattern)):
        return grower
    replicator = replicator_on(ladder)
    # This comes first, as a replicator may be at its emptiest on every rung, and so seem level.
    if replicator and is_at_top and _is_sawtooth(ladder):
        return Grower("sawtooth", "replicator")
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


def _seems_linear(ladder: Ladder) -> bool:
    """Whether the last doubling of the age has doubled the population, to within a thousandth."""
    earlier, last = ladder.rungs[-2:]
    return 1000 * abs(last.value - 2 * earlier.value) < last.value


def _proved_at_once(soup: Pattern) -> Grower | None:
    """Makes one attempt at the proof of growth, with none of the samples that a search takes."""
    budget = Budget(allowance=_MOST_PROVING_WORK)
    with contextlib.suppress(AllowanceSpent):
        for attempt in Prover(soup, _LAST_AGE, budget).attempt(_LAST_AGE, fit=None):
            if attempt and attempt.law and attempt.figure:
                return Grower(LAW_OF_DEGREE[attempt.law.degree], _mechanism_of(attempt.figure))
            budget.check()  # Otherwise a step that ran out of work would be tried again for ever.
    return None


def _mechanism_of(figure: Figure) -> Machine | None:
    whole = explain(figure, Budget(allowance=_MOST_SEARCHING_WORK)).whole
    return whole.mechanism if whole else None


def _is_sawtooth(ladder: Ladder) -> bool:
    """Whether the population keeps coming back to one minimum as the age doubles, and yet rises."""
    budget = Budget(allowance=_MOST_COUNTING_WORK)
    start = _FIRST_COUNTED_AGE
    state = ladder.states[start]
    try:
        populations = populations_from(tree_of(state), state.rule, 3 * start, budget)
        earlier, later = populations[:start], populations[start:]
        minimum = min(earlier)
        if min(later) != minimum or max(later) <= max(earlier):
            return False
        first_trough = start + earlier.index(minimum)
        first_tooth = 2 * start + later.index(minimum) - first_trough
        timeline = Timeline(ladder.pattern)
        troughs = [first_trough + first_tooth * (2**n - 1) for n in _PREDICTED_DOUBLINGS]
        return all(timeline.after(age, budget).population == minimum for age in troughs)
    except AllowanceSpent:
        return False


def _evidence_of(soup: Pattern) -> Evidence:
    """Searches for a law until one is named for certain, or the work for that is spent."""
    budget = Budget(allowance=_MOST_SEARCHING_WORK)
    search = LawSearch(soup, budget, proves_bounds=False)
    with contextlib.suppress(AllowanceSpent):
        for _ in search.steps():
            if search.evidence.similar or budget.work_left < 0:
                break
    return search.evidence


def _searched(soup: Pattern) -> Grower | None:
    evidence = _evidence_of(soup)
    if not evidence.is_growing:
        return None
    law = evidence.verdict().law
    # Only a search that has run to its end can say that no law fits.
    if law in ("unknown", "irregular"):
        return Grower(None, None)
    figure = evidence.attempt.figure if evidence.attempt else None
    if figure is None or law not in ("linear", "quadratic"):
        return Grower(law, None)
    return Grower(law, _mechanism_of(figure))

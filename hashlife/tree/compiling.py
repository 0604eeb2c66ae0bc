"""A rule in the form that the kernel runs.

The kernel needs empty space to stay empty. In a rule with B0 it does not, so a tree there holds the
cells that differ from the background, and the kernel is given a table that is changed to suit.
"""

import functools

from .. import _core
from ..rule import Rule
from ..rule.families import KernelStep
from ..rule.meaning import Meaning
from ..rule.neighbourhoods import (
    ARRANGEMENTS,
    with_input_inverted,
    with_life_and_death_exchanged,
    with_output_inverted,
)


# The kernel knows a rule by its table, so one that falls out of this cache keeps its results.
@functools.lru_cache(maxsize=256)
def compiled(rule: Rule) -> _core.Rule:
    """The rule for leaps.

    A rule that strobes keeps its table unchanged. That is right only for a leap from one even
    generation to another, since the background is dead in both.
    """
    meaning = rule.meaning
    if meaning.family.kernel_step is not None:
        return _of_many_states(meaning, meaning.family.kernel_step)
    background_stays_alive = meaning.table[0] and not rule.strobes
    if background_stays_alive:
        return _core.Rule(with_life_and_death_exchanged(meaning.table))
    return _core.Rule(meaning.table)


@functools.lru_cache(maxsize=256)
def compiled_for_one_step(rule: Rule, *, from_odd: bool) -> _core.Rule:
    """The rule for a single generation, from an odd one or from an even one."""
    if not rule.strobes:
        return compiled(rule)
    # The tree of an odd generation holds its dead cells.
    if from_odd:
        return _core.Rule(with_input_inverted(rule.table))
    return _core.Rule(with_output_inverted(rule.table))


def _of_many_states(meaning: Meaning, step: KernelStep) -> _core.Rule:
    import hashlib

    table = meaning.table or bytes(len(ARRANGEMENTS))
    facts = (meaning.states, int(step), table, meaning.neighbours)
    # The kernel files its results under 512 bits, which in a rule of two states are the table.
    identity = hashlib.sha512(repr(facts).encode() + meaning.tree).digest()
    return _core.Rule(identity, *facts, meaning.tree)

"""The range of the rules that agree with a given one on some arrangements.

An *arrangement* is a 3×3 block of live and dead cells, numbered as in a rule's table. A
*transition* is one item of a rule's births or survivals, such as `B3`, or `S2a` where there are
letters. It stands for a set of arrangements.

A rule of the range must have every transition in which some given arrangement gives a live cell,
and must lack every one in which some gives a dead cell. The other transitions are *free*. The least
rule has none of those, and the greatest has all.
"""

import functools
from collections.abc import Iterable
from typing import NamedTuple

from ..errors import RuleError
from . import Rule
from .families import KernelStep
from .neighbourhoods import ARRANGEMENTS, CENTRE, HEXAGONAL, MOORE, VON_NEUMANN, shapes
from .orientations import HEXAGONAL_ORIENTATIONS

_SUFFIXES = {MOORE: "", HEXAGONAL: "H", VON_NEUMANN: "V"}

_EMPTY = ARRANGEMENTS[0]
_FULL = ARRANGEMENTS[-1]


class _Transition(NamedTuple):
    half: str
    """`B` for a birth, or `S` for a survival."""
    neighbours: int
    """How many neighbours are alive."""
    letter: str
    """The shape that they make, or nothing if all shapes are taken together."""

    def __str__(self) -> str:
        return f"{self.half}{self.neighbours}{self.letter}"


def check_has_range(rule: Rule) -> None:
    """Refuses a rule that is not decided by its births and survivals."""
    if rule.has_marks:
        # Callers first drop the marks of a History or Super pattern, unless it has such cells.
        raise RuleError("only a pattern without cells in state 6 has a range of rules; remove them")
    if rule.states > 2 and rule.meaning.family.kernel_step is not KernelStep.GENERATIONS:
        raise RuleError(
            f"only a pattern in a rule of births and survivals has a range of rules, and {rule} "
            f"is a table of {rule.states} states; give a rule of two states, or a Generations rule"
        )


def range_of(rule: Rule, arrangements: Iterable[int], *, isotropic: bool) -> tuple[Rule, Rule]:
    """The least and the greatest rule that treat these arrangements as this rule does.

    Both have the rule's neighbourhood, states and grid. Unless `isotropic`, they have no letters.
    Raises RuleError if there is no such rule.
    """
    neighbours = _neighbours_of(rule)
    transitions = _transitions(neighbours, isotropic)
    # B0, and S8 beside it, decide whether a pattern's cells are the live or the dead ones. So they
    # are never free, even if the pattern has no empty space.
    of_background = [_EMPTY, _FULL] if rule.table[_EMPTY] else [_EMPTY]
    giving_life = set()
    giving_death = set()
    for arrangement in (*arrangements, *of_background):
        if rule.table[arrangement]:
            giving_life.add(transitions[arrangement])
        else:
            giving_death.add(transitions[arrangement])
    if giving_both := giving_life & giving_death:
        raise _no_range(min(giving_both), isotropic)
    least = _rule_with(giving_life, neighbours, like=rule)
    greatest = _rule_with(set(transitions) - giving_death, neighbours, like=rule)
    return least, greatest


def _neighbours_of(rule: Rule) -> int:
    """The cells that count as neighbours, as bits of an arrangement."""
    # A rule file of two states is kept as a MAP of all nine cells, even if it is hexagonal.
    if rule.startswith("MAP") and rule.symmetries == HEXAGONAL_ORIENTATIONS:
        return HEXAGONAL
    return rule.meaning.neighbours


@functools.cache
def _transitions(neighbours: int, has_letters: bool) -> list[_Transition]:
    """The transition of each arrangement."""
    letters: dict[int, str] = {}
    if has_letters:
        for count in range(neighbours.bit_count() + 1):
            for letter, with_letter in shapes(count, neighbours).items():
                letters |= dict.fromkeys(with_letter, letter)
    transitions = []
    for arrangement in ARRANGEMENTS:
        half = "S" if arrangement & CENTRE else "B"
        alive = arrangement & neighbours
        transitions.append(_Transition(half, alive.bit_count(), letters.get(alive, "")))
    return transitions


def _rule_with(transitions: set[_Transition], neighbours: int, like: Rule) -> Rule:
    """The rule of these transitions, with the states and the grid of another."""
    halves = {"B": "", "S": ""}
    for half, count, letter in sorted(transitions):
        halves[half] += f"{count}{letter}"
    states = f"/{like.states}" if like.states > 2 else ""
    grid = like.meaning.grid or ""
    return Rule(f"B{halves['B']}/S{halves['S']}{states}{_SUFFIXES[neighbours]}{grid}")


def _no_range(transition: _Transition, isotropic: bool) -> RuleError:
    if isotropic:
        return RuleError(
            f"the pattern does the same in no isotropic rule, as it needs {transition} in one "
            "orientation and not in another; only a MAP rule can tell those apart"
        )
    return RuleError(
        f"the pattern does the same in no totalistic rule, as it needs {transition} for one shape "
        "of neighbours and not for another; ask for its isotropic rules instead"
    )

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


class Ranges:
    """Finds ranges of the rules that have one rule's neighbourhood, states and grid.

    Args:
        isotropic: whether those rules may have letters.
    """

    def __init__(self, rule: Rule, *, isotropic: bool) -> None:
        self._rule = rule
        self._isotropic = isotropic
        self._neighbours = HEXAGONAL if rule.is_hexagonal else rule.meaning.neighbours
        self._transitions = _transitions(self._neighbours, isotropic)
        # What each arrangement demands of a rule: a transition, and whether it must have that.
        self._demands = list(zip(self._transitions, rule.table, strict=True))
        self._possible_demands = set(self._demands)

    def is_narrowest(self, arrangements: Iterable[int]) -> bool:
        """Whether no further arrangement could change the range that these give."""
        return self._demands_of(arrangements) == self._possible_demands

    def ends(self, arrangements: Iterable[int]) -> tuple[Rule, Rule]:
        """The least and the greatest rule that treat these arrangements as the given rule does.

        Raises RuleError if there is no such rule.
        """
        demands = self._demands_of(arrangements)
        needed = {transition for transition, is_needed in demands if is_needed}
        forbidden = {transition for transition, is_needed in demands if not is_needed}
        if contested := needed & forbidden:
            raise _no_range(min(contested), self._isotropic)
        return self._rule_with(needed), self._rule_with(set(self._transitions) - forbidden)

    def _demands_of(self, arrangements: Iterable[int]) -> set[tuple[_Transition, int]]:
        # B0, and S8 beside it, decide whether a pattern's cells are the live or the dead ones. So
        # they are never free, even if the pattern has no empty space.
        of_background = [_EMPTY, _FULL] if self._rule.table[_EMPTY] else [_EMPTY]
        return {self._demands[arrangement] for arrangement in (*arrangements, *of_background)}

    def _rule_with(self, transitions: set[_Transition]) -> Rule:
        halves = {"B": "", "S": ""}
        for half, count, letter in sorted(transitions):
            halves[half] += f"{count}{letter}"
        states = f"/{self._rule.states}" if self._rule.states > 2 else ""
        grid = self._rule.meaning.grid or ""
        return Rule(f"B{halves['B']}/S{halves['S']}{states}{_SUFFIXES[self._neighbours]}{grid}")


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

"""The `@TABLE` section of a rule file.

A table is a list of transitions, such as `1,a,0,a,0,2`: the state of a cell, those of its
neighbours in a ring, and its next state. The first transition that matches decides, and a cell that
matches none stays as it is. A variable, such as `a`, stands for a set of states. If it is named
twice in one line it is *bound*, and has the same value in both places. The table's symmetry says
in which other orders each ring matches too.

Here all of that is written out in full, as a line for each value of the bound variables and each
order of the ring. table_trees.py then makes a decision tree of those lines. The tree asks a
*question* about each cell in turn, which is what state it has. A line's *condition* is the set of
states that it matches for each question.
"""

import itertools
import math
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from ..support.budget import check_deadline
from ..support.wording import quoted
from .decisions import ORDER_OF_QUESTIONS, Decisions
from .neighbourhoods import CENTRE, NE, NW, SE, SW, E, N, S, W
from .sections import Code, LineFault, Setting
from .table_trees import Condition, StateSet, TooIntricate, decision_tree

MOST_LINES = 200_000
"""The limit on a table's transitions, once they are written out in full."""


class _Neighbourhood(NamedTuple):
    ring: tuple[int, ...]
    """The neighbours, in the order in which a transition lists them."""
    symmetries: tuple[str, ...]
    """The symmetries that a table may state for it, besides `none` and `permute`."""


_NEIGHBOURHOODS = {
    "vonNeumann": _Neighbourhood(
        ring=(N, E, S, W),
        symmetries=("rotate4", "rotate4reflect", "reflect_horizontal"),
    ),
    "Moore": _Neighbourhood(
        ring=(N, NE, E, SE, S, SW, W, NW),
        symmetries=("rotate4", "rotate8", "rotate4reflect", "rotate8reflect", "reflect_horizontal"),
    ),
    "hexagonal": _Neighbourhood(
        ring=(N, E, SE, S, W, NW),
        symmetries=("rotate2", "rotate3", "rotate6", "rotate6reflect"),
    ),
    "oneDimensional": _Neighbourhood(ring=(W, E), symmetries=("reflect",)),
}


class _Transition(NamedTuple):
    """A line of the table, with one value chosen for each of its bound variables."""

    line_number: int
    centre: StateSet
    ring: list[StateSet]
    result: int


def from_table(code: Code) -> Decisions:
    """Reads a `@TABLE` section."""
    n_states, neighborhood, symmetries = code.settings("n_states", "neighborhood", "symmetries")
    states = n_states.as_number(2, 256)
    ring, own_symmetries = _NEIGHBOURHOODS[neighborhood.as_choice(list(_NEIGHBOURHOODS))]
    symmetry = symmetries.as_choice(["none", *own_symmetries, "permute"])
    # A tree always asks about four neighbours or eight. One that the ring lacks may have any state.
    neighbours = 8 if len(ring) > 4 else 4
    questions = ORDER_OF_QUESTIONS[neighbours]  # The cell that each question is about.
    any_state = tuple(range(states))

    results: dict[Condition, int] = {}
    lines_written_out = 0
    for transition in _TransitionReader(states, len(ring)).read(code):
        for order in _orders_of(transition.ring, symmetry):
            sets = dict(zip(ring, order, strict=True))
            sets[CENTRE] = transition.centre
            condition = tuple(sets.get(cell, any_state) for cell in questions)
            # Of two lines with the same condition, only the first could ever decide.
            results.setdefault(condition, transition.result)
            lines_written_out += 1
            if lines_written_out > MOST_LINES:
                raise _too_long(transition.line_number)

    try:
        tree = decision_tree(results, states, len(questions))
    except TooIntricate:
        cause = "the table is past the limit of intricacy; give it as a @TREE"
        raise LineFault(code.heading_line_number, cause) from None
    return Decisions(states, neighbours, tree)


class _TransitionReader:
    """Reads the lines of a table in order, and remembers the variables that they define."""

    def __init__(self, states: int, ring_length: int) -> None:
        self._states = states
        self._entries_in_line = ring_length + 2
        self._variables: dict[str, StateSet] = {}

    def read(self, code: Code) -> Iterator[_Transition]:
        for number, line in code.body:
            check_deadline()
            if line[:4].lower() in ("var ", "var\t"):
                self._define_variable(number, line[4:])
            else:
                yield from self._transitions_of(number, self._entries_of(number, line))

    def _define_variable(self, number: int, definition: str) -> None:
        """Reads a definition such as `a={1,2}`, whose members may include earlier variables."""
        words = re.findall(r"[^\s,={}]+", definition)
        if len(words) < 2:
            raise LineFault(number, "a variable is written like var a={1,2}")
        name, *members = words
        states: list[int] = []
        for member in members:
            states += self._states_of(number, member)
        self._variables[name] = tuple(dict.fromkeys(states))

    def _states_of(self, number: int, word: str) -> StateSet:
        """The states that a variable or a number stands for."""
        if word in self._variables:
            return self._variables[word]
        if not word.isdigit():
            cause = f"{quoted(word)} is no state, nor a variable that has been defined"
            raise LineFault(number, cause)
        state = Setting(number, word).as_number(0, self._states - 1)
        return (state,)

    def _entries_of(self, number: int, line: str) -> list[str]:
        """The words of a transition. As in Golly, any that follow its result are ignored."""
        # Where every entry is one digit, the commas may be left out.
        is_run_together = self._states <= 10 and not self._variables and "," not in line
        entries = re.findall(r"\S" if is_run_together else r"[^\s,]+", line)
        if len(entries) < self._entries_in_line:
            raise LineFault(
                number,
                f"a transition has {self._entries_in_line} entries: the cell, its neighbours and "
                "the result",
            )
        return entries[: self._entries_in_line]

    def _transitions_of(self, number: int, entries: list[str]) -> Iterator[_Transition]:
        """A transition for each way to choose the values of the line's bound variables."""
        sets = {entry: self._states_of(number, entry) for entry in entries}
        # A number that is repeated counts as bound too, which is harmless as it has only one value.
        bound = [entry for entry, uses in Counter(entries).items() if uses > 1]
        # Golly tries the values in this order, in which the name that sorts first changes fastest.
        bound.sort(reverse=True)

        last = entries[-1]
        if len(sets[last]) > 1 and last not in bound:
            cause = f"the result, {quoted(last)}, must also stand earlier in the line"
            raise LineFault(number, cause)
        choices = [sets[name] for name in bound]
        if math.prod(map(len, choices)) > MOST_LINES:
            raise _too_long(number)

        for values in itertools.product(*choices):
            for name, value in zip(bound, values, strict=True):
                sets[name] = (value,)
            centre, *ring, result = [sets[entry] for entry in entries]
            yield _Transition(number, centre, ring, result[0])


def _orders_of(ring: list[StateSet], symmetry: str) -> set[tuple[StateSet, ...]]:
    """All the different orders that a symmetry makes of a ring."""
    if symmetry == "permute":
        return _permutations_of(ring)
    rings = [ring]
    if symmetry == "reflect":
        # This is the symmetry of one dimension, whose ring is only west and east.
        rings.append(ring[::-1])
    elif "reflect" in symmetry:
        # The mirror passes through the north neighbour, which therefore stays first.
        north, *others = ring
        rings.append([north, *reversed(others)])

    # The digit in a name such as `rotate4reflect` is the number of turns.
    turns = int(symmetry[len("rotate")]) if symmetry.startswith("rotate") else 1
    orders = set()
    for each in rings:
        for start in range(0, len(ring), len(ring) // turns):
            orders.add((*each[start:], *each[:start]))
    return orders


def _permutations_of(ring: list[StateSet]) -> set[tuple[StateSet, ...]]:
    """All the different orders of a ring.

    Eight neighbours have 40,320 orders, most of which are alike. So the neighbours are put in one
    at a time, and the repeats are dropped after each.
    """
    orders: set[tuple[StateSet, ...]] = {()}
    for placed, neighbour in enumerate(ring):
        places = range(placed + 1)
        orders = {(*order[:i], neighbour, *order[i:]) for order in orders for i in places}
    return orders


def _too_long(line_number: int) -> LineFault:
    return LineFault(
        line_number,
        f"written out in full, the table passes the limit of {MOST_LINES:,} lines; give it as a "
        "@TREE",
    )

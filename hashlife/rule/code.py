"""From the code of a rule file, which is its `@TABLE` or its `@TREE`, to the rule's meaning."""

from ..support.budget import Borrow
from .decisions import from_tree
from .families import FROM_FILE
from .meaning import Meaning, two_state_meaning
from .neighbourhoods import map_name
from .sections import Code, LineFault
from .tables import from_table


def meaning_of_code(name: str, code: Code, borrow: Borrow) -> Meaning:
    """The rule that a table or a tree gives, as yet without colours, state names or definition.

    A rule of two states is given a name of the form `MAP...` in place of `name`.

    Raises:
        LineFault: if the code is damaged.
    """
    transitions = from_table(code, borrow) if code.heading == "@TABLE" else from_tree(code)
    if transitions.next_state(0) != 0:  # In arrangement 0, the cell and its neighbours are dead.
        raise LineFault(
            code.heading_line_number,
            "empty space gives birth, which would fill the plane; remove that transition",
        )
    if transitions.states == 2:
        table = transitions.two_state_table()
        return two_state_meaning(map_name(table), table)
    return Meaning(
        name,
        FROM_FILE,
        states=transitions.states,
        neighbours=sum(transitions.ring),
        transitions=transitions,
    )

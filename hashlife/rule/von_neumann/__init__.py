"""Von Neumann's automaton, and the two variants of it that Golly has built in.

Each is written out as a `@TABLE`, and then runs as any rule file does. Golly knows these rules by
name, so a saved pattern carries no copy of the table.
"""

import functools

from ...support.budget import uncounted
from ..code import meaning_of_code
from ..meaning import Meaning
from .states import COLOURS, ICONS, NAMES
from .transitions import hutton32, jvn29, nobili32

_TABLES = {"JvN29": jvn29, "Nobili32": nobili32, "Hutton32": hutton32}


@functools.cache
def von_neumann_meaning(name: str) -> Meaning:
    """The rule JvN29, Nobili32 or Hutton32."""
    table = _TABLES[name]()
    meaning = meaning_of_code(name, table.code(), uncounted)
    return meaning._replace(
        colours=COLOURS[: table.states], state_names=NAMES[: table.states], icons=ICONS
    )

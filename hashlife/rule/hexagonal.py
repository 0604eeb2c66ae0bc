"""Whether a rule is meant for a grid of hexagons, where its name does not say.

Such a grid is kept sheared, so that it fits the square one. A cell's six neighbours are then all
those of the square grid but NE and SW.
"""

import functools
import re

from .neighbourhoods import ARRANGEMENTS, CENTRE, HEXAGONAL
from .sections import Code

_NEIGHBOURHOOD_SETTING = re.compile(r"neighborhood\s*[:=]\s*(\w+)", re.IGNORECASE)

# A node of a tree begins with its depth. In a tree of eight neighbours, the depths from 9 down to 6
# ask for NW, NE, SW and SE. A tree of four neighbours has no such depths.
_NW_DEPTH = 9
_SE_DEPTH = 6


@functools.lru_cache(maxsize=256)
def is_hexagonal_table(table: bytes) -> bool:
    """Whether a table of two states depends on all six hexagonal neighbours, and on no others."""
    cells_that_matter = 0
    for cell in (1 << bit for bit in range(9)):
        if any(table[each] != table[each ^ cell] for each in ARRANGEMENTS):
            cells_that_matter |= cell
    return cells_that_matter & ~CENTRE == HEXAGONAL


def is_hexagonal_code(code: Code) -> bool:
    """Whether a rule file's table or tree is hexagonal. It must have been found to be sound.

    A table says so. A tree cannot, so it is hexagonal if it heeds NW and SE, but not NE or SW.
    """
    if code.heading == "@TABLE":
        settings = (_NEIGHBOURHOOD_SETTING.match(line) for _, line in code.lines)
        return [setting[1] for setting in settings if setting][-1] == "hexagonal"

    corners_heeded = set()
    for _, line in code.body:
        depth, entries = line.split(maxsplit=1)
        if int(depth) >= _SE_DEPTH and len(set(entries.split())) > 1:
            corners_heeded.add(int(depth))
    return corners_heeded == {_NW_DEPTH, _SE_DEPTH}

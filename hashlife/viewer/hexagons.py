"""Turning and flipping the cells of a hexagonal rule, as they look on the screen.

Each row of hexagons is drawn half a cell to the left of the row above, so the cell (x, y) appears
at x - y/2. The turns and flips of a square would make another pattern of it. Those here keep its
shape, and a turn is by a sixth of a circle.
"""

from .. import LimitError, Pattern, Rule
from .editing import from_states, matched_to

# Each (a, b, c, d) takes (x, y) to (ax + by, cx + dy). Its name is the one that `Pattern.transform`
# has for the like of it on squares.
_MATRICES = {
    "flip_x": (-1, 1, 0, 1),
    "flip_y": (1, -1, 0, -1),
    "rot90": (0, 1, -1, 1),
    "rot270": (1, -1, 1, 0),
}

# These maps shear the squares of a tree, so they go cell by cell.
_MOST_CELLS = 100_000


def transformed(cells: Pattern, name: str) -> Pattern:
    """The cells, turned or flipped about the cell (0, 0)."""
    counts = cells.state_counts
    if sum(counts.values()) > _MOST_CELLS:
        raise LimitError(f"at most {_MOST_CELLS:,} hexagons are turned or flipped; select fewer")
    a, b, c, d = _MATRICES[name]
    states = {}
    for state in counts:
        for x, y in cells.select(state, Rule()):
            states[a * x + b * y, c * x + d * y] = state
    return matched_to(from_states(states, cells), cells)

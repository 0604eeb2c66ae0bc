"""The ways to turn or mirror the plane about the cell (0, 0)."""

from ..errors import ArgumentError
from ..support.wording import quoted

Cell = tuple[int, int]

Orientation = tuple[int, int, int, int]
"""(a, b, c, d) takes the cell (x, y) to (ax + by, cx + dy). x runs rightwards, and y downwards."""

ORIENTATIONS: dict[str, Orientation] = {
    "identity": (1, 0, 0, 1),
    "rot90": (0, 1, -1, 0),
    "rot180": (-1, 0, 0, -1),
    "rot270": (0, -1, 1, 0),
    "flip_x": (-1, 0, 0, 1),
    "flip_y": (1, 0, 0, -1),
    "swap_xy": (0, 1, 1, 0),
    "swap_xy_flip": (0, -1, -1, 0),
}

# lifelib has a second name for some of them.
_SYNONYMS = {"rcw": "rot270", "rccw": "rot90", "flip": "rot180", "transpose": "swap_xy"}

# These are the twelve symmetries of a hexagonal grid. Such a grid is sheared onto the square one,
# so that a cell's six neighbours are the usual eight without the north-east and south-west ones.
# The orientations come in pairs, and the second of a pair is the first with a half turn added.
HEXAGONAL_ORIENTATIONS: tuple[Orientation, ...] = (
    # No turn: one pair as it is, and one with x and y then exchanged.
    (1, 0, 0, 1),
    (-1, 0, 0, -1),
    (0, 1, 1, 0),
    (0, -1, -1, 0),
    # A sixth of a turn: one pair as it is, and one with x and y then exchanged.
    (1, -1, 1, 0),
    (-1, 1, -1, 0),
    (1, 0, 1, -1),
    (-1, 0, -1, 1),
    # A third of a turn: one pair as it is, and one with x and y then exchanged.
    (0, -1, 1, -1),
    (0, 1, -1, 1),
    (1, -1, 0, -1),
    (-1, 1, 0, 1),
)


def orientation_named(name: str) -> Orientation:
    """The orientation that a caller names."""
    if not isinstance(name, str) or (name not in ORIENTATIONS and name not in _SYNONYMS):
        raise ArgumentError(
            f"{quoted(str(name))} is not a transform; use one of {', '.join(ORIENTATIONS)}"
        )
    return ORIENTATIONS[_SYNONYMS.get(name, name)]


def turned(cell: Cell, orientation: Orientation) -> Cell:
    """Where an orientation takes a cell."""
    x, y = cell
    a, b, c, d = orientation
    return a * x + b * y, c * x + d * y

"""Catagolue's symmetries of soups, and whether a rule keeps one.

A soup is made from a *patch* of random cells, whose top-left cell is (0, 0). A *symmetry* says
where copies of the patch go. Each `i` before its name then inflates every cell to a 2×2 block.

In a name, C is for turns alone and D for reflections, and the next number is the size of the group.
Mirrors are along the axes for `+`, and along the diagonals for `x`. A final 1, 2 or 4 says that the
centre or the mirror lies on a cell, between two cells, or at the corner of four.
"""

import functools
from typing import NamedTuple

from ..errors import ArgumentError, RuleError
from ..rule import Rule
from ..rule.neighbourhoods import with_life_and_death_exchanged
from ..rule.orientations import ORIENTATIONS, Orientation, turned
from ..support.arguments import as_text
from ..support.wording import quoted
from ..tree.endings import Placement

_MOST_INFLATIONS = 4


def _map(orientation: str, dx: int = 0, dy: int = 0, half: int = 0) -> Placement:
    """A map of the plane, which is an orientation and then a shift."""
    return Placement(ORIENTATIONS[orientation], dx, dy, half)


_WHOLE = _map("identity")
_DIAGONAL = _map("swap_xy")
_HALF_TURN = _map("rot180")
_THIRD_OF_A_TURN = Placement((0, -1, 1, -1), 0, 0)  # This is a turn of the hexagonal grid.

# A soup that is reflected in a diagonal takes only one half of the patch there.
_UPPER_HALF = _map("identity", half=1)


class Symmetry(NamedTuple):
    generators: tuple[Placement, ...] = ()
    """The maps that leave the soup as it is. All that they can make of its starts is in it."""
    starts: tuple[Placement, ...] = (_WHOLE,)
    """Where the patch, or each half of it, is put first."""
    size: tuple[int, int] | None = None
    """The width and height of the patch, if the name fixes them."""
    gutter_skew: int | None = None
    """A *gutter* is an empty row between the soup and its mirror image, which is shifted this many
    cells along it."""

    @property
    def needs_square(self) -> bool:
        return any(start.half for start in self.starts)


def _with_gutter(skew: int) -> Symmetry:
    return Symmetry(starts=(_map("flip_x"), _map("rot180", skew, -2)), gutter_skew=skew)


# apgsearch sets the patch of these three hexagonal symmetries off from the centre. That leaves its
# D6_1 and D12 with their turns, but without their mirrors.
_OFF_CENTRE = (_map("flip_x", 8, 8),)
_FOLDED_OFF_CENTRE = (_map("flip_x", 8, 8, half=1), _map("rot270", 8, 8, half=1))

_SYMMETRIES = {
    "C1": Symmetry(),
    "8x32": Symmetry(size=(32, 8)),
    "4x64": Symmetry(size=(64, 4)),
    "2x128": Symmetry(size=(128, 2)),
    "1x256": Symmetry(size=(256, 1)),
    "C2_1": Symmetry((_HALF_TURN,)),
    "C2_2": Symmetry((_map("rot180", 0, -1),)),
    "C2_4": Symmetry((_map("rot180", -1, -1),)),
    "C4_1": Symmetry((_map("rot90"),)),
    "C4_4": Symmetry((_map("rot90", 0, -1),)),
    "D2_+1": Symmetry((_map("flip_y"),)),
    "D2_+2": Symmetry((_map("flip_y", 0, -1),)),
    "D2_x": Symmetry((_DIAGONAL,), (_UPPER_HALF,)),
    "D4_+1": Symmetry((_map("flip_x"), _map("flip_y"))),
    "D4_+2": Symmetry((_map("flip_x", -1, 0), _map("flip_y"))),
    "D4_+4": Symmetry((_map("flip_x", -1, 0), _map("flip_y", 0, -1))),
    # The upper half would leave two quadrants of these empty, so the lower half is turned there.
    "D4_x1": Symmetry((_DIAGONAL, _map("swap_xy_flip")), (_UPPER_HALF, _map("rot90", half=-1))),
    "D4_x4": Symmetry(
        (_DIAGONAL, _map("swap_xy_flip", -1, -1)), (_UPPER_HALF, _map("rot90", 0, -1, half=-1))
    ),
    "D8_1": Symmetry((_DIAGONAL, _map("flip_x")), (_UPPER_HALF,)),
    "D8_4": Symmetry((_DIAGONAL, _map("flip_x", -1, 0)), (_UPPER_HALF,)),
    "D2_+1_gO1s0": _with_gutter(skew=0),
    "D2_+1_gO1s1": _with_gutter(skew=1),
    "D2_+1_gO1s2": _with_gutter(skew=2),
    "D2_xo": Symmetry((_DIAGONAL,), (_map("rot180", half=1),)),
    "C3_1": Symmetry((_THIRD_OF_A_TURN,), _OFF_CENTRE),
    "C6": Symmetry((_THIRD_OF_A_TURN, _HALF_TURN), (_map("flip_x"),)),
    "D6_1": Symmetry((_THIRD_OF_A_TURN,), _FOLDED_OFF_CENTRE),
    "D6_1o": Symmetry((_THIRD_OF_A_TURN, _DIAGONAL), (_map("rot180", half=1),)),
    "D12": Symmetry((_THIRD_OF_A_TURN, _HALF_TURN), _FOLDED_OFF_CENTRE),
    # These two are not Catagolue's. They are its D6_1 and D12, centred so as to have their mirrors.
    "D6_1m": Symmetry((_THIRD_OF_A_TURN, _map("swap_xy_flip")), (_map("flip_x", half=1),)),
    "D12m": Symmetry((_THIRD_OF_A_TURN, _HALF_TURN, _DIAGONAL), (_map("flip_x", half=1),)),
}

# The centre of a C2_2 soup lies between a cell and the one above it. In apgsearch, a seed with this
# prefix puts the centre between a cell and the one to its left instead.
TRANSPOSING_SEED = "l_"
_TRANSPOSED_C2_2 = Symmetry((_map("rot180", -1, 0),))

SYMMETRIES = tuple(_SYMMETRIES)

WITHOUT_MIRRORS = {"D6_1": "D6_1m", "D12": "D12m"}
"""The symmetries whose soups lack the mirrors of their names, each with the one that has them."""


def symmetry_named(name: str) -> str:
    """The usual spelling of a symmetry's name. It raises ArgumentError for an unknown one."""
    if as_text(name, "the symmetry") in _SYMMETRIES:
        return name
    base = name.lower().lstrip("i")
    inflations = len(name) - len(base)
    # Catagolue writes G and H for C and D in a search on a graphics card. The soups are the same.
    if base.startswith("g"):
        base = "c" + base[1:]
    elif base.startswith("h"):
        base = "d" + base[1:]
    for known, symmetry in _SYMMETRIES.items():
        if base != known.lower() or inflations > _MOST_INFLATIONS:
            continue
        if inflations > 0 and _THIRD_OF_A_TURN in symmetry.generators:
            raise ArgumentError(
                f"square blocks have no hexagonal symmetry; write {known} with no i"
            )
        return "i" * inflations + known
    raise ArgumentError(
        f"{quoted(name)} is not a symmetry; use one of {', '.join(SYMMETRIES)}, with up to "
        f"{_MOST_INFLATIONS} i's before it to double the size of the cells"
    )


def symmetry_of(name: str, *, is_transposed: bool = False) -> Symmetry:
    """The symmetry that has this usual spelling, whatever its inflations."""
    base = name.lstrip("i")
    if base == "C2_2" and is_transposed:
        return _TRANSPOSED_C2_2
    return _SYMMETRIES[base]


def cell_side_of(name: str) -> int:
    """The side of the block that each cell of a soup is inflated to."""
    return 1 << (len(name) - len(name.lstrip("i")))


@functools.cache
def placements_of(symmetry: Symmetry) -> tuple[Placement, ...]:
    """The starts, with all that the generators make of them when applied again and again."""
    found = list(symmetry.starts)
    for placement in found:  # This also visits the placements that are added on the way.
        for generator in symmetry.generators:
            image = _followed_by(placement, generator)
            if image not in found:
                found.append(image)
    return tuple(found)


def _followed_by(first: Placement, second: Placement) -> Placement:
    a, b, c, d = first.orientation
    # An orientation's columns are where it takes the cells (1, 0) and (0, 1).
    a, c = turned((a, c), second.orientation)
    b, d = turned((b, d), second.orientation)
    dx, dy = turned((first.dx, first.dy), second.orientation)
    return Placement((a, b, c, d), dx + second.dx, dy + second.dy, first.half)


def check_kept_by(rule: Rule, name: str) -> None:
    """Raises RuleError unless every soup of a symmetry keeps it as it evolves in this rule."""
    symmetry = symmetry_of(name)
    needed: set[Orientation] = {generator.orientation for generator in symmetry.generators}
    if symmetry.gutter_skew is not None:
        needed.add(ORIENTATIONS["flip_y"])
    if not needed <= set(rule.symmetries):
        example = "B2/S34H" if _THIRD_OF_A_TURN in symmetry.generators else "Life"
        raise RuleError(
            f"{rule} is not known to have the symmetry {name}, so its soups would lose it; give "
            f"another --symmetry, or a --rule that has it, such as {example}"
        )
    if symmetry.gutter_skew is not None and _fills_gutter(rule, symmetry.gutter_skew):
        raise RuleError(
            f"{rule} is not known to have the symmetry {name}, as cells may be born in the gutter; "
            "give another --symmetry or --rule"
        )


def _fills_gutter(rule: Rule, skew: int) -> bool:
    """Whether a cell may be born in an empty row that lies between a row and its shifted copy."""
    table = rule.meaning.table
    if not table:  # A rule file of many states has none, so a birth cannot be ruled out.
        return True
    if table[0]:  # Empty space is alive, so a pattern's cells are the dead ones.
        table = with_life_and_death_exchanged(table)
    # An arrangement has three bits for the row above a cell, three for its own, and three for the
    # row below. Between them, the rows above and below show 3 + skew cells of the one row.
    for cells in range(1 << (3 + skew)):
        above = cells & 0b111
        below = cells >> skew
        if table[above << 6 | below]:
            return True
    return False

"""The list of the objects that a pattern holds now, each in its place and with its name.

pieces.py divides the cells into *pieces*. Each is an object, or some cells for which no period was
found. Here each piece is made into the record that a user sees.
"""

import dataclasses
from collections.abc import Iterable, Iterator

from ...errors import LimitError
from ...pattern import Pattern, pattern_of, tree_of
from ...prediction.effort import one_note
from ...support.budget import CALL_WORK, Budget
from ...support.wording import brief
from ...tree.ash import BYTES_PER_DIVIDED_CELL, code_of
from ...tree.loan import Loan
from ...tree.points import Points, to_points
from ...tree.states import occupied_count
from .census import NO_CODE, UNDIVIDED
from .names import name_of_code
from .orbits import alone
from .pieces import LONGEST_OBJECT_PERIOD, Piece, pieces_of
from .records import PlacedObject

_MOST_CELLS = 500_000

_NO_PERIOD = (
    f"no period was found; none over {LONGEST_OBJECT_PERIOD:,} is sought, or less if it is large"
)


def objects_of(pattern: Pattern, time_limit: float | str | None) -> list[PlacedObject]:
    """Does the work of `Pattern.objects`."""
    budget = Budget(time_limit)
    tree = tree_of(pattern)
    if not tree.has_at_most(_MOST_CELLS):
        raise LimitError(
            f"the pattern has {brief(occupied_count(tree))} cells, and objects are listed only for "
            f"up to {_MOST_CELLS:,}; take a part with --window (in Python, crop)"
        )
    if not pattern:
        return []
    # Beyond 64 bits, the array of cells holds Python's integers. A cell has two, each with about as
    # many bits as the tree has levels, and Python keeps 30 bits in four bytes.
    coordinate_bytes = tree.root.level // 3
    size_bytes = (2 * BYTES_PER_DIVIDED_CELL + coordinate_bytes) * occupied_count(tree)
    with budget.binding(), Loan(tree.store, "listing the objects", size_bytes):
        cells = to_points(tree)
        return list(_placed(pieces_of(pattern, cells, budget), pattern, cells, budget))


def _placed(
    pieces: Iterable[Piece], whole: Pattern, cells: Points, budget: Budget
) -> Iterator[PlacedObject]:
    """Describes each different piece once, and puts each copy of it in its true place."""
    described: dict[tuple[bytes, bool, bool], PlacedObject] = {}
    for piece in pieces:
        budget.spend(CALL_WORK)
        # Pieces of one shape can differ in how much was found out about them.
        key = piece.shape.tobytes(), piece.cycle is None, piece.is_divided
        if key not in described:
            described[key] = _at_origin(piece, whole, budget)
        at_origin = described[key]
        first_cell = cells[piece.first]
        x, y, _ = first_cell.tolist()
        tree = tree_of(at_origin.pattern).shifted(x, y)
        in_place = pattern_of(whole.engine, tree, whole.rule, whole.generation)
        yield dataclasses.replace(at_origin, pattern=in_place)


def _at_origin(piece: Piece, whole: Pattern, budget: Budget) -> PlacedObject:
    """Describes a piece, moved so that its first cell in reading order is at (0, 0)."""
    pattern = alone(piece.shape, whole)
    if not piece.cycle:
        return PlacedObject(pattern, note=_NO_PERIOD)
    code = code_of(tree_of(pattern), whole.rule, budget)
    return PlacedObject(
        pattern,
        apgcode=code,
        name=name_of_code(code, whole.rule),
        period=piece.cycle.period,
        displacement=(piece.cycle.dx, piece.cycle.dy),
        note=one_note(None if code else NO_CODE, None if piece.is_divided else UNDIVIDED),
    )

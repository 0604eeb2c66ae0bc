"""Where the edges of a Klein bottle, a cross-surface or a sphere are joined.

Before each generation, the kernel copies the cells along the edges to just outside the grid, where
the cells on the other side of each join will see them. A *seam* is one such copy. A bounded plane
has none. A torus needs none either, as it is run as a pattern that repeats in space.

To *turn* a cell is to apply an orientation, which may be a mirroring, about (0, 0).
"""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

from ..boxes import Box
from .grids import CROSS_SURFACE, KLEIN_BOTTLE, SPHERE, Grid
from .orientations import ORIENTATIONS, Cell, Orientation, turned

_SAME = ORIENTATIONS["identity"]
_FLIP_X = ORIENTATIONS["flip_x"]
_FLIP_Y = ORIENTATIONS["flip_y"]
_SWAP_XY = ORIENTATIONS["swap_xy"]


class Seam(NamedTuple):
    """Cells along an edge. Each is copied outside the grid, by turning and then moving it."""

    cells: Box
    orientation: Orientation
    move: Cell


class _Border(NamedTuple):
    """The reverse of a seam: cells just outside the grid, and how to find what each of them shows.

    A cell *shows* the cell of the grid that it is a copy of. To find that one, the cell is turned,
    moved, and wrapped round the grid as on a torus. In a border, coordinates are measured from the
    grid's top-left cell.
    """

    cells: Box
    orientation: Orientation = _SAME
    move: Cell = (0, 0)


def seams_of(grid: Grid) -> Iterator[Seam]:
    """All the seams of a grid that is no torus."""
    for border in _borders_of(grid):
        # Wrapping round the grid may cut what a border shows into pieces, each of which is a seam.
        # To find them, the move is tried as it is, and with a whole side added or taken away.
        dx, dy = border.move
        moves_across = (dx - grid.width, dx, dx + grid.width)
        moves_down = (dy - grid.height, dy, dy + grid.height)
        for move in itertools.product(moves_across, moves_down):
            if seam := _seam_of(border._replace(move=move), grid):
                yield seam


def _seam_of(border: _Border, grid: Grid) -> Seam | None:
    """The seam for those cells of a border that land on the grid without being wrapped."""
    shown = _turned_box(border.cells, border.orientation).shift(*border.move)
    left = max(shown.x, 0)
    top = max(shown.y, 0)
    right = min(shown.x + shown.width, grid.width)
    bottom = min(shown.y + shown.height, grid.height)
    if left >= right or top >= bottom:
        return None
    corner = grid.box()  # Only its x and y are used, which are those of the top-left cell.
    cells = Box(corner.x + left, corner.y + top, right - left, bottom - top)

    # A border's cell p shows the cell q = turn(p - corner) + move + corner, in the plane's own
    # coordinates. A seam goes the other way: p = unturn(q) - unturn(move + corner) + corner.
    a, b, c, d = border.orientation
    unturn = (a, c, b, d)  # An orientation is a matrix, and these are undone by their transposes.
    dx, dy = border.move
    back_x, back_y = turned((dx + corner.x, dy + corner.y), unturn)
    return Seam(cells, unturn, (corner.x - back_x, corner.y - back_y))


def _turned_box(box: Box, orientation: Orientation) -> Box:
    x1, y1 = turned((box.x, box.y), orientation)
    x2, y2 = turned((box.x + box.width - 1, box.y + box.height - 1), orientation)
    return Box(min(x1, x2), min(y1, y2), abs(x2 - x1) + 1, abs(y2 - y1) + 1)


def _borders_of(grid: Grid) -> list[_Border]:
    width, height = grid.width, grid.height
    above = Box(0, -1, width, 1)
    below = Box(0, height, width, 1)
    left = Box(-1, 0, 1, height)
    right = Box(width, 0, 1, height)

    # `grid.shift` is how far an edge is slid along the opposite one before the two are joined.
    def mirrored_left_to_right(cells: Box) -> _Border:
        return _Border(cells, _FLIP_X, (width - 1 - grid.shift, 0))

    def mirrored_top_to_bottom(cells: Box) -> _Border:
        return _Border(cells, _FLIP_Y, (0, height - 1 - grid.shift))

    if grid.kind == SPHERE:
        # The top edge is joined to the left one, and the bottom edge to the right one.
        return [
            *_corners_of(grid),
            _Border(above, _SWAP_XY, (1, 0)),
            _Border(below, _SWAP_XY, (-1, 0)),
            _Border(left, _SWAP_XY, (0, 1)),
            _Border(right, _SWAP_XY, (0, -1)),
        ]
    if grid.kind == CROSS_SURFACE:
        return [
            *_corners_of(grid),
            mirrored_left_to_right(above),
            mirrored_left_to_right(below),
            mirrored_top_to_bottom(left),
            mirrored_top_to_bottom(right),
        ]
    # A Klein bottle's twisted edges are the left and right ones if it is sideways, and otherwise
    # the top and bottom ones. Their borders take in the corners too.
    if grid.kind == KLEIN_BOTTLE and grid.is_sideways:
        return [
            _Border(above),
            _Border(below),
            mirrored_top_to_bottom(Box(-1, -1, 1, height + 2)),
            mirrored_top_to_bottom(Box(width, -1, 1, height + 2)),
        ]
    if grid.kind == KLEIN_BOTTLE:
        return [
            mirrored_left_to_right(Box(-1, -1, width + 2, 1)),
            mirrored_left_to_right(Box(-1, height, width + 2, 1)),
            _Border(left),
            _Border(right),
        ]
    return []  # It is a bounded plane.


def _corners_of(grid: Grid) -> list[_Border]:
    """The four cells outside the corners, each of which shows the corner that it touches."""
    return [
        _Border(Box(-1, -1, 1, 1), move=(1, 1)),
        _Border(Box(-1, grid.height, 1, 1), move=(1, -1)),
        _Border(Box(grid.width, -1, 1, 1), move=(-1, 1)),
        _Border(Box(grid.width, grid.height, 1, 1), move=(-1, -1)),
    ]

r"""The geometry of a grid of hexagons.

A hexagonal rule keeps its cells on a square grid, and ignores the NE and SW neighbours. So each row
is drawn half a cell to the left of the one above, which brings the other six round a cell:

      NW  N          / \      Lengths are counted in *grains*, of which 24 make a cell's width.
     W  *  E        |   |     A hexagon is 28 high, and its top and bottom *tips* take 7 each.
      S   SE         \ /      The tips of two rows interlock, so rows are 21 apart.

Rows of regular hexagons would be 20.8 apart. No eye can tell the difference, and whole numbers keep
the arithmetic exact at any distance. Ticks are counted from the top left of the rectangle round the
cell (0, 0).
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..boxes import Box

WIDTH = 24
HALF_WIDTH = WIDTH // 2
TIP = 7
ROW = 21
HEIGHT = ROW + TIP


class Hits(NamedTuple):
    """For each of some points, the cell that it lies in, and its offset from that cell's centre."""

    x: NDArray[np.int64]
    y: NDArray[np.int64]
    right: NDArray[np.float64]
    """In grains, as is `down`."""
    down: NDArray[np.float64]

    def depths(self) -> NDArray[np.float64]:
        """How far each point is inside its hexagon's nearest edge, in grains."""
        across = abs(self.right)
        # A sloping edge is the line TIP * across + HALF_WIDTH * down = HALF_WIDTH * HEIGHT / 2.
        shortfall = HALF_WIDTH * (HEIGHT / 2 - abs(self.down)) - TIP * across
        return np.asarray(np.minimum(HALF_WIDTH - across, shortfall / np.hypot(TIP, HALF_WIDTH)))


def hits(across: NDArray[np.int64], down: NDArray[np.int64], unit: int) -> Hits:
    """Where some points lie. They are given in parts of a grain, of which `unit` make one."""
    # The plane is first cut into bricks. Each holds all of a hexagon but its bottom tip.
    y, below_top = np.divmod(down, ROW * unit)
    x, from_left = np.divmod(across + y * HALF_WIDTH * unit, WIDTH * unit)
    # A brick's top corners are the tips of the hexagons above: NW on the left, and N on the right.
    from_middle = from_left - HALF_WIDTH * unit
    is_in_corner = HALF_WIDTH * below_top < TIP * abs(from_middle)
    x = np.where(is_in_corner & (from_middle < 0), x - 1, x)
    y = np.where(is_in_corner, y - 1, y)
    centre_across = WIDTH * x - HALF_WIDTH * y + HALF_WIDTH
    centre_down = ROW * y + HEIGHT // 2
    return Hits(x, y, across / unit - centre_across, down / unit - centre_down)


def cell_at(across: int, down: int, unit: int) -> tuple[int, int]:
    """The cell that one point lies in, however far away it is. The arguments are as for `hits`."""
    # The point is moved by whole cells to near the origin, where numpy's integers can hold it.
    rows, down = divmod(down, ROW * unit)
    columns, across = divmod(across + rows * HALF_WIDTH * unit, WIDTH * unit)
    near = hits(np.array([across]), np.array([down]), unit)
    return columns + int(near.x[0]), rows + int(near.y[0])


def grains_over(cells: Box) -> Box:
    """The rectangle round the hexagons of a box of cells, which make a parallelogram."""
    last_row = cells.y + cells.height - 1
    left = WIDTH * cells.x - HALF_WIDTH * last_row
    width = WIDTH * cells.width + HALF_WIDTH * (cells.height - 1)
    return Box(left, ROW * cells.y, width, ROW * cells.height + TIP)


def cells_under(grains: Box) -> Box:
    """A box that holds every cell whose hexagon meets a rectangle."""
    top = (grains.y - TIP) // ROW
    bottom = (grains.y + grains.height - 1) // ROW
    left = (grains.x + HALF_WIDTH * top) // WIDTH
    right = (grains.x + grains.width - 1 + HALF_WIDTH * bottom) // WIDTH
    return Box(left, top, right - left + 1, bottom - top + 1)


def corner_at(x: int, y: int) -> tuple[int, int]:
    """The point midway between the centres of the cell (x, y) and its NW neighbour, in grains."""
    return WIDTH * x - HALF_WIDTH * y + HALF_WIDTH // 2, ROW * y + TIP // 2

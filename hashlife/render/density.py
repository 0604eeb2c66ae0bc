"""Fitting a rectangle of cells to a grid of pixels, and how full each pixel then is."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..boxes import Box
from ..pattern import Pattern, tree_of
from ..tree.loan import Loan
from ..tree.painting import paint, shade

# The tree gives squares whose side is a power of two. Those alone could leave half of a picture's
# width unused, so a pixel may be a block of them, as far as the samples allow.
_WIDEST_BLOCK = 7
_MOST_SAMPLES = 1 << 23

# A float for its density, and a few bytes for the steps from that to a colour or a character.
_BYTES_PER_PIXEL, _BYTES_PER_BLEND = 12, 90
_SMALLER = "choose a smaller --size"

# Density spans many decades. This power lifts the low ones and still tells the high ones apart.
_GAMMA = 0.45

# The upper 16 bits of the least normal float32. The kernel paints no live pixel fainter than that.
_LEAST_NORMAL = 0x80


class View(NamedTuple):
    """A rectangle of cells, cut from its top-left corner into pixels `scale` cells wide."""

    box: Box
    scale: int

    @classmethod
    def fitting(cls, box: Box, columns: int, rows: int) -> View:
        """The closest view that needs no more than these pixels."""
        needed = max(_ceiling(box.width, columns), _ceiling(box.height, rows))
        widest = min(max(math.isqrt(_MOST_SAMPLES // (columns * rows)), 1), _WIDEST_BLOCK)
        square = 1 << (_ceiling(needed, widest) - 1).bit_length()
        return cls(box, _ceiling(needed, square) * square)

    @property
    def columns(self) -> int:
        return _ceiling(self.box.width, self.scale)

    @property
    def rows(self) -> int:
        return _ceiling(self.box.height, self.scale)

    def loan(self, pattern: Pattern, more_bytes: int = 0, remedy: str = _SMALLER) -> Loan:
        """The memory to draw this view in, and that much more."""
        pixels, block = self.columns * self.rows, self.scale // (self.scale & -self.scale)
        each = _BYTES_PER_PIXEL if pattern.rule.states == 2 else _BYTES_PER_BLEND
        size_bytes = pixels * (each + 4 * (block + 2) * (block - 1)) + more_bytes
        return Loan(tree_of(pattern).store, "the picture", size_bytes, remedy)

    def showing(self, box: Box) -> NDArray[np.bool_]:
        """Whether each pixel shows any of a rectangle."""
        shows = np.zeros((self.rows, self.columns), bool)
        x, y, width, height = box.shift(-self.box.x, -self.box.y)
        left, top = (max(start // self.scale, 0) for start in (x, y))
        right, bottom = (max(_ceiling(end, self.scale), 0) for end in (x + width, y + height))
        shows[top:bottom, left:right] = True
        return shows

    def densities(self, pattern: Pattern, weights: Sequence[float] = ()) -> NDArray[np.float32]:
        """By [row, column], in proportion to each pixel's cells, and zero only for none. Cells of
        many states may have a weight for each."""
        level = (self.scale & -self.scale).bit_length() - 1
        block = self.scale >> level
        samples = np.zeros((self.rows * block, self.columns * block), np.float32)
        paint(tree_of(pattern), self.box, level, samples, weights)
        if block == 1:
            return samples
        rows = samples.reshape(self.rows, block, -1).sum(axis=1)
        return np.asarray(np.add.reduce([rows[:, offset::block] for offset in range(block)]))


def shades(
    densities: NDArray[np.float32], peak: float, count: int, most_company: int = 0
) -> NDArray[np.uint8]:
    """0 for an empty pixel, and from 1 for the sparsest up to `count` for the `peak` density.

    A pixel is drawn thicker if no more than `most_company` are lit in the 11×11 about it.
    """
    # The upper 16 bits of a float give it to within 1%, which is far finer than a shade. Looking
    # them up is many times quicker than taking a power of each pixel.
    rounded = np.arange(1 + (int(np.float32(peak).view(np.uint32)) >> 16), dtype=np.uint32) << 16
    values = rounded.view(np.float32)[_LEAST_NORMAL:].astype(np.float64)
    table = np.zeros(len(rounded), np.uint8)
    table[_LEAST_NORMAL:] = 1 + np.rint((values / (peak or 1)) ** _GAMMA * (count - 1))
    result = np.empty(densities.shape, np.uint8)
    shade(densities, table.tobytes(), most_company, result)
    return result


def extent(pattern: Pattern) -> Box | None:
    """What a picture shows by default: the pattern's grid, or else its cells."""
    return pattern.rule.bounds(box := pattern.bounding_box) or box


def _ceiling(dividend: int, divisor: int) -> int:
    return -(-dividend // divisor)

"""Fitting a rectangle of cells to an array of pixels, and finding how full each pixel is.

A square's *density* is the share of its cells that are alive. The kernel measures it only for
squares whose side is a power of two, which are called *samples* here. If a pixel were always one
sample, its width in cells would be rounded up to a power of two, and up to half of a picture's
width could go unused. So a pixel is a *block* of samples, such as 3 by 3, whose densities are added
up.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..boxes import Box
from ..errors import ArgumentError
from ..pattern import Pattern, tree_of
from ..support.quantities import as_integer
from ..tree.painting import paint, shade

# A wider block fits the picture more closely, but its samples take time and memory.
_WIDEST_BLOCK = 7
_MOST_SAMPLES = 1 << 23

# A pixel needs a float for its density, and a few bytes for the steps from that to a colour or a
# character. To blend the colours of many states takes several more arrays of floats. A pixel that
# is just one cell needs only its state, and a few flags.
_BYTES_PER_SINGLE_CELL = 5
_BYTES_PER_PIXEL = 12
_BYTES_PER_BLENDED_PIXEL = 90
_BYTES_PER_FLOAT = 4

# Densities span many powers of ten. Raising them to this power makes the low ones visible, and
# still tells the high ones apart.
_GAMMA = 0.45

# These are the upper 16 bits of the least normal float32. The kernel gives at least that density to
# any pixel that has a live cell.
_LEAST_NORMAL = 0x80


class View(NamedTuple):
    """A rectangle of cells, cut from its top-left corner into pixels `scale` cells wide."""

    box: Box
    scale: int

    @classmethod
    def fitting(cls, box: Box, columns: int, rows: int) -> View:
        """The most detailed view of the box with at most this many columns and rows of pixels."""
        least_scale = max(divide_up(box.width, columns), divide_up(box.height, rows))
        affordable_block = math.isqrt(_MOST_SAMPLES // (columns * rows))
        widest_block = min(max(affordable_block, 1), _WIDEST_BLOCK)
        # The smaller the samples are, the closer a whole number of them comes to the least scale.
        least_sample_width = divide_up(least_scale, widest_block)
        # This rounds up to a power of two.
        sample_width = 1 << (least_sample_width - 1).bit_length()
        return cls(box, divide_up(least_scale, sample_width) * sample_width)

    @property
    def columns(self) -> int:
        return divide_up(self.box.width, self.scale)

    @property
    def rows(self) -> int:
        return divide_up(self.box.height, self.scale)

    @property
    def _sample_level(self) -> int:
        """A sample is 2^level cells wide: the greatest power of two that divides the scale."""
        lowest_set_bit = self.scale & -self.scale
        return lowest_set_bit.bit_length() - 1

    @property
    def _block(self) -> int:
        """The number of samples along the side of a pixel."""
        return self.scale >> self._sample_level

    def bytes_to_draw(self, pattern: Pattern) -> int:
        """The memory that drawing this view takes."""
        if self.scale == 1:
            pixel_bytes = _BYTES_PER_SINGLE_CELL
        elif pattern.rule.states == 2:
            pixel_bytes = _BYTES_PER_PIXEL
        else:
            pixel_bytes = _BYTES_PER_BLENDED_PIXEL
        # A block needs a float for each sample, and one for the sum of each column. That makes two
        # floats for a block of one sample, and `pixel_bytes` includes those two already.
        more_floats = self._block**2 + self._block - 2
        pixel_bytes += more_floats * _BYTES_PER_FLOAT
        return self.columns * self.rows * pixel_bytes

    def cells_in(self, column: int, row: int) -> Box:
        """The square of cells that a pixel stands for."""
        square = Box(self.box.x, self.box.y, self.scale, self.scale)
        return square.shift(column * self.scale, row * self.scale)

    def densities(self, pattern: Pattern, weights: Sequence[float] = ()) -> NDArray[np.float32]:
        """A number for each pixel, by [row, column], in proportion to the live cells in it.

        The number is zero only if the pixel is empty. In a rule of many states, `weights` may say
        how much a cell of each state counts.
        """
        block = self._block
        samples = np.zeros((self.rows * block, self.columns * block), np.float32)
        paint(tree_of(pattern), self.box, self._sample_level, samples, weights)
        if block == 1:
            return samples
        # Each block is summed down its columns, and then across. Item i of `columns_of_blocks` has
        # the sum of column i of every block.
        column_sums = samples.reshape(self.rows, block, -1).sum(axis=1)
        columns_of_blocks = [column_sums[:, offset::block] for offset in range(block)]
        return np.asarray(np.add.reduce(columns_of_blocks))


def checked_scale(scale: int) -> int:
    """The caller's `scale=`, which must make a pixel a small block of samples."""
    scale = as_integer(scale, "the scale", least=1)
    sample_width = scale & -scale  # This is the lowest bit that is set.
    if scale // sample_width > _WIDEST_BLOCK:
        raise ArgumentError("a scale must be a power of two, or 3, 5 or 7 times such a power")
    return scale


def shades(
    densities: NDArray[np.float32],
    count: int,
    *,
    peak: float | None = None,
    thicken_up_to: int = 0,
) -> NDArray[np.uint8]:
    """A shade for each pixel: 0 if it is empty, or else from 1 for the sparsest up to `count`.

    Args:
        peak: the density that gets the last shade. By default, the greatest that is given.
        thicken_up_to: a pixel with live cells spreads its shade to its empty neighbours, if the
            11×11 square about it has at most this many such pixels.
    """
    table = _shade_table(count, peak or float(densities.max()))
    result = np.empty(densities.shape, np.uint8)
    shade(densities, table.tobytes(), thicken_up_to, result)
    return result


def _shade_table(count: int, peak: float) -> NDArray[np.uint8]:
    """The shade of every density up to the peak, indexed by the upper 16 bits of its float32.

    Read as an integer, those bits rise with the density. They give it to within 1%, which is far
    finer than a shade. To look them up is many times quicker than to take a power of each pixel.
    """
    peak_index = int(np.float32(peak).view(np.uint32)) >> 16
    live_indices = np.arange(_LEAST_NORMAL, peak_index + 1, dtype=np.uint32)
    densities = (live_indices << 16).view(np.float32).astype(np.float64)
    brightness = (densities / (peak or 1)) ** _GAMMA  # An empty picture has a peak of 0.
    table = np.zeros(peak_index + 1, np.uint8)
    table[_LEAST_NORMAL:] = 1 + np.rint(brightness * (count - 1))
    return table


def divide_up(dividend: int, divisor: int) -> int:
    """The quotient, rounded up. It is exact for numbers that are too large for a float."""
    return -(-dividend // divisor)

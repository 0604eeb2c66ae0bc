"""The colours of cells that have many states, when zoomed out.

A pixel that holds several cells has the mean colour of those that are not empty, which fades
towards the background as they get sparser.

A pixel's *density* is proportional to the sum of the *weights* of its cells. The kernel does that
sum, and can be given a weight for each state. A pixel is *lit* if it has a cell that is not empty.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ..pattern import Pattern
from ..rule.colours import Colour
from .density import View, shades

# The sparsest pixel's colour is this fraction of the way from the background to its full strength.
_FAINTEST = 0.5
# Densities are sorted into this many shades, from 1 for the sparsest. Each has its own strength.
_SHADE_COUNT = 16

# The pixels' colours are reduced to this many. That leaves room in a palette of 256 for the
# background, and for the highlights and the outside of a grid, which raster.py adds.
_MOST_BLENDS = 250

# The kernel takes a weight for every possible state.
_WEIGHT_COUNT = 256

# If the kernel is given no weights, each cell that is not empty has this one. To sum a colour, each
# state is given this weight times its red, green or blue. That sum, divided by the density with no
# weights given, is then the mean colour.
_DEFAULT_WEIGHT = 0.5


def in_colour(
    view: View, pattern: Pattern, colours: Sequence[Colour], peak: float | None = None
) -> tuple[NDArray[np.uint8], list[Colour]]:
    """The view's pixels by [row, column], and the palette that they index.

    `colours` has one for each state. The palette begins with the background. `peak` is the density
    at which a colour has its full strength. By default, it is the greatest in the view.
    """
    background = colours[0]
    densities = view.densities(pattern)
    is_lit = densities > 0
    pixels = np.zeros(densities.shape, np.uint8)
    if not is_lit.any():
        return pixels, [background]

    # From here on, each array has a row for each lit pixel.
    mean_colours = _colour_sums(view, pattern, colours, is_lit) / densities[is_lit, np.newaxis]
    lit_shades = shades(densities, _SHADE_COUNT, peak=peak)[is_lit, np.newaxis]
    strengths = _FAINTEST + (1 - _FAINTEST) * (lit_shades - 1) / (_SHADE_COUNT - 1)
    blends = background + (mean_colours.clip(0, 255) - background) * strengths
    indices, palette = _quantised(blends.round().astype(np.uint8))
    pixels[is_lit] = indices + 1
    return pixels, [background, *palette]


def _colour_sums(
    view: View, pattern: Pattern, colours: Sequence[Colour], is_lit: NDArray[np.bool_]
) -> NDArray[np.float32]:
    """The red, green and blue of each lit pixel, summed over its cells as its density is."""
    sums = []
    # A channel is the red of every state, or the green, or the blue.
    for channel in zip(*colours, strict=True):
        weights = [_DEFAULT_WEIGHT * value for value in channel]
        weights += [0.0] * (_WEIGHT_COUNT - len(weights))
        sums.append(view.densities(pattern, weights)[is_lit])
    return np.transpose(sums)


def _quantised(colours: NDArray[np.uint8]) -> tuple[NDArray[np.uint8], list[Colour]]:
    """Reduces many colours to a palette. Returns the index of each colour, and the palette."""
    from PIL import Image

    one_row = Image.fromarray(colours[np.newaxis])
    reduced = one_row.quantize(_MOST_BLENDS, Image.Quantize.FASTOCTREE)
    channels = (reduced.getpalette() or [])[: 3 * _MOST_BLENDS]
    palette = list(zip(channels[0::3], channels[1::3], channels[2::3], strict=True))
    return np.asarray(reduced)[0], palette

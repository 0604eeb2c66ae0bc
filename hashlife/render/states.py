"""The colours of cells that have many states, when zoomed out.

A pixel that holds several cells has the mean colour of those that are not empty, which fades
towards the background as they get sparser.

A pixel's *density* is proportional to the sum of the *weights* of its cells. The kernel does that
sum, and can be given a weight for each state. A pixel is *lit* if it has a cell that is not empty.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from ..pattern import Pattern
from ..rule.colours import Colour
from .density import View, shades
from .palettes import quantised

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

# In a History or Super rule, a live cell counts for this many marks. Otherwise it would be lost in
# the history around it.
_LIVE_EMPHASIS = 16

# The kernel rounds a sum up to the least float, so a mean of such sums says nothing. Pixels that
# are sparser than this are given the colour of state 1.
_LEAST_MEASURED_DENSITY = 1e-36


def in_colour(
    view: View, pattern: Pattern, colours: Sequence[Colour], peak: float | None, thicken_up_to: int
) -> tuple[NDArray[np.uint8], list[Colour]]:
    """The view's pixels by [row, column], and the palette that they index.

    `colours` has one for each state. The palette begins with the background. `peak` is the density
    at which a colour has its full strength, or None for the greatest in the view. `thicken_up_to`
    is as for `shades`.
    """
    background = colours[0]
    densities = view.densities(pattern)
    is_lit = densities > 0
    lit = np.flatnonzero(is_lit)  # To index by these is several times quicker than by the flags.
    pixels = np.zeros(densities.shape, np.uint8)
    if len(lit) == 0:
        return pixels, [background]

    all_shades = shades(densities, _SHADE_COUNT, peak=peak, thicken_up_to=thicken_up_to)
    # From here on, each array has an item for each lit pixel.
    strength_per_shade = np.float32((1 - _FAINTEST) / (_SHADE_COUNT - 1))
    strengths = _FAINTEST + strength_per_shade * (all_shades.take(lit) - 1)
    means = _mean_channels(view, pattern, colours, densities, lit)
    blends = []
    for mean, of_background in zip(means, background, strict=True):
        blend = of_background + (mean - of_background) * strengths
        blends.append(blend.round().clip(0, 255).astype(np.uint8))
    indices, palette = quantised(blends, _MOST_BLENDS)
    pixels.reshape(-1)[lit] = indices + 1
    if thicken_up_to:
        _colour_from_neighbours(pixels, (all_shades > 0) & ~is_lit)
    return pixels, [background, *palette]


def _mean_channels(
    view: View,
    pattern: Pattern,
    colours: Sequence[Colour],
    densities: NDArray[np.float32],
    lit: NDArray[np.intp],
) -> Iterator[NDArray[np.float32]]:
    """The red of each lit pixel, then the green, and then the blue, as means over its cells."""
    weights = np.full(_WEIGHT_COUNT, _DEFAULT_WEIGHT)
    weights[0] = 0
    if pattern.rule.has_marks:
        weights[1::2] *= _LIVE_EMPHASIS  # The odd states are alive.
        densities = view.densities(pattern, weights.tolist())
    lit_densities = densities.take(lit)
    is_unmeasured = lit_densities < _LEAST_MEASURED_DENSITY
    table = np.zeros((_WEIGHT_COUNT, 3))
    table[: len(colours)] = colours
    for of_states in table.T:
        sums = view.densities(pattern, (weights * of_states).tolist())
        means = sums.take(lit) / lit_densities
        means[is_unmeasured] = of_states[1]
        yield means


def _colour_from_neighbours(pixels: NDArray[np.uint8], is_wanted: NDArray[np.bool_]) -> None:
    """Gives each wanted pixel the index of one of the lit pixels next to it."""
    rows, columns = np.divmod(np.flatnonzero(is_wanted), pixels.shape[1])
    padded = np.pad(pixels, 1)
    around = [padded[rows + down, columns + right] for down in range(3) for right in range(3)]
    pixels[rows, columns] = np.max(around, axis=0)

"""The colours of cells with many states: their rule's, blended where a pixel holds several."""

import numpy as np
from numpy.typing import NDArray

from ..pattern import Pattern
from ..rule.meaning import Colour
from .density import View, shades

# The sparsest pixel stands out from the background by this share of what the densest does.
_FAINTEST = 0.5
_SHADES, _MOST_BLENDS = 16, 250


def in_colour(
    view: View, pattern: Pattern, peak: float | None = None
) -> tuple[NDArray[np.uint8], list[Colour]]:
    """Pixels by [row, column], and their palette, which begins with the background."""
    from PIL import Image

    colours = pattern.rule.colours
    if view.scale == 1:
        return pattern.to_array(view.box), list(colours)
    densities = view.densities(pattern)
    is_lit, pixels = densities > 0, np.zeros(densities.shape, np.uint8)
    if not is_lit.any():
        return pixels, [colours[0]]

    # A cell that is given no weight counts as a half.
    weights = np.pad(np.transpose(colours) / 2, ((0, 0), (0, 256 - len(colours))))
    means = np.transpose([view.densities(pattern, each)[is_lit] for each in weights.tolist()])
    means /= densities[is_lit, None]
    levels = shades(densities, peak or float(densities.max()), _SHADES)[is_lit, None]
    strength = _FAINTEST + (1 - _FAINTEST) * (levels - 1) / (_SHADES - 1)
    blends = (colours[0] + (means.clip(0, 255) - colours[0]) * strength).round().astype(np.uint8)
    few = Image.fromarray(blends[None]).quantize(_MOST_BLENDS, Image.Quantize.FASTOCTREE)
    pixels[is_lit] = np.asarray(few)[0] + 1
    channels = (few.getpalette() or [])[: 3 * _MOST_BLENDS]
    return pixels, [colours[0], *zip(channels[::3], channels[1::3], channels[2::3], strict=True)]

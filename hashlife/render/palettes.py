"""Fitting colours into an image's palette."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from ..rule.colours import Colour

# A palette has 256 places. One is left free, for the ink of an animation's counter.
MOST_COLOURS = 255


def indexed(
    colours: NDArray[np.uint8], exact: Sequence[Colour]
) -> tuple[NDArray[np.uint8], list[Colour]]:
    """An index for each of many colours, and the palette that they index.

    Args:
        colours: an array whose last axis is red, green and blue.
        exact: the colours that the palette begins with. Any others get the nearest that it has, if
            there is no room for them all.
    """
    # Each colour is packed into one integer, which makes the distinct ones far quicker to find.
    codes, places = np.unique(colours @ np.array([1 << 16, 1 << 8, 1]), return_inverse=True)
    distinct = [(code >> 16, (code >> 8) & 255, code & 255) for code in codes.tolist()]
    palette = list(dict.fromkeys([*exact, *distinct]))
    if len(palette) > MOST_COLOURS:
        palette = _thinned(list(dict.fromkeys(exact)))
        if room := MOST_COLOURS - len(palette):
            _, representatives = quantised(np.array(distinct, np.uint8).T, room)
            palette += representatives

    index_of = {colour: index for index, colour in reversed(list(enumerate(palette)))}
    if missing := [colour for colour in distinct if colour not in index_of]:
        index_of.update(zip(missing, nearest(missing, palette), strict=True))
    indices = np.array([index_of[colour] for colour in distinct], np.uint8)
    return indices[places].reshape(colours.shape[:-1]), palette


def nearest(colours: Sequence[Colour], palette: Sequence[Colour]) -> list[int]:
    """For each colour, the index of the one in the palette that is most like it."""
    choices = np.array(palette)
    return [int(_distances(choices, colour).argmin()) for colour in colours]


def _thinned(colours: list[Colour]) -> list[Colour]:
    """The colours, less any that must go to fit a palette. Near copies of others go first."""
    kept = list(colours)
    while len(kept) > MOST_COLOURS:
        table = np.array(kept)
        gaps = [_distances(table[:index], kept[index]).min() for index in range(1, len(kept))]
        del kept[1 + int(np.argmin(gaps))]
    return kept


def _distances(colours: NDArray[np.int64], colour: Colour) -> NDArray[np.int64]:
    """The square of how far each of some colours is from another."""
    return np.asarray(((colours - colour) ** 2).sum(axis=1))


def quantised(
    channels: Iterable[NDArray[np.uint8]], count: int
) -> tuple[NDArray[np.uint8], list[Colour]]:
    """Reduces many colours to at most `count`. Returns the index of each, and the palette.

    The colours are given as three channels, which are their reds, their greens and their blues.
    """
    from PIL import Image

    one_row = Image.merge("RGB", [Image.fromarray(channel[np.newaxis]) for channel in channels])
    reduced = one_row.quantize(count, Image.Quantize.FASTOCTREE)
    values = (reduced.getpalette() or [])[: 3 * count]
    palette = list(zip(values[0::3], values[1::3], values[2::3], strict=True))
    return np.asarray(reduced)[0], palette

"""The dark and the light colours of an image."""

import functools
from typing import NamedTuple

import numpy as np

from ..errors import ArgumentError
from ..rule.colours import Colour

# In an image of a two-state pattern, a pixel's *shade* shows what fraction of its cells are alive.
# The shades and a theme's three other colours take about a quarter of the 256 places in an image's
# palette, which leaves room for the viewer to add its own colours.
SHADE_COUNT = 62


class Theme(NamedTuple):
    background: Colour
    lines: Colour
    """The colour of the lines between cells."""
    outside: Colour
    """The colour of whatever is beyond the edge of a bounded grid."""
    gradient: tuple[Colour, ...]
    """The shades run evenly through these colours, from the sparsest pixel to the densest."""


DARK = Theme(
    background=(13, 17, 28),
    lines=(27, 34, 51),
    outside=(56, 62, 80),
    gradient=((66, 110, 235), (40, 190, 215), (140, 230, 160), (255, 236, 150)),
)
LIGHT = Theme(
    background=(255, 255, 255),
    lines=(226, 230, 238),
    outside=(196, 201, 212),
    gradient=((90, 160, 225), (40, 100, 180), (18, 26, 56)),
)


def theme_named(name: str) -> Theme:
    if name == "dark":
        return DARK
    if name == "light":
        return LIGHT
    raise ArgumentError("a theme is 'dark' or 'light'")


@functools.cache
def palette_of(theme: Theme) -> list[Colour]:
    """The theme's background, followed by its shades from the sparsest to the densest."""
    shades = range(1, SHADE_COUNT + 1)
    # The stops are where the gradient's colours fall among the shades. Red, green and blue are each
    # interpolated between them, and the three channels are then put together again.
    stops = np.linspace(1, SHADE_COUNT, len(theme.gradient))
    channels = [np.interp(shades, stops, channel) for channel in np.transpose(theme.gradient)]
    colours = np.transpose(channels).round().astype(int).tolist()
    return [theme.background, *map(tuple, colours)]

"""The icons that stand for a rule's states close up, in the colours of a theme.

As in Golly, black is transparent. In a set that has only greys, white stands for the state's
colour, and greys are that colour partly transparent. Any other set has colours of its own.
"""

import functools
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..rule import Rule
from ..rule.colours import Colour
from ..support.warning import warn
from .canvas import Canvas
from .colours import BLACK, adapted, mixed
from .shapes import Shape, shape_of
from .themes import Inks, Theme
from .xpm import Bitmaps, read_icons

LEAST_ZOOM_FOR_ICONS = 8

# To smooth its edges, an icon is drawn this many times too large, and is then reduced. Its pixels
# are given only a few *opacities* between its colour and the background, to spare the palette.
_OVERSAMPLING = 4
_OPACITY_STEPS = 6


class Icons(NamedTuple):
    """A rule's icons, with the colours to draw them in."""

    section: str
    """The text of the rule's `@ICONS`."""
    inks: Inks

    @property
    def are_bitmaps(self) -> bool:
        return bool(read_icons(self.section).bitmaps)

    def shape(self, state: int) -> Shape:
        """A state's icon in a ready-made set."""
        return shape_of(read_icons(self.section).set_name, state)

    def bitmap(self, state: int, side: int) -> tuple[NDArray[np.int32], list[Colour]]:
        """A state's icon in the set that best suits a size, and the colours that it indexes."""
        sets = read_icons(self.section).bitmaps
        chosen = sets[min((each for each in sets if each >= side), default=max(sets))]
        used, pixels = np.unique(chosen.of_state(state), return_inverse=True)
        own_colours = [chosen.colours[index] for index in used.tolist()]
        if _is_grey(chosen):
            tint = self.inks.states[state]
            colours = [mixed(self.inks.background, tint, grey / 255) for grey, _, _ in own_colours]
        else:
            colours = list(map(self._in_theme, own_colours))
        return pixels.astype(np.int32).reshape(chosen.pixels.shape[1:]), colours

    def _in_theme(self, colour: Colour) -> Colour:
        if colour == BLACK:
            return self.inks.background
        return adapted(colour, self.inks.rule_background, self.inks.background)


def has_icons(rule: Rule, theme: Theme) -> bool:
    """Whether the theme draws any icons for the rule, when its cells are large enough."""
    if not (theme.icons and rule.has_icons):
        return False
    section = read_icons(rule.meaning.icons)
    if section.set_name == "triangles":
        return rule.states == 4  # No other rule's states are pairs of triangles.
    return bool(section.set_name or section.bitmaps)


def icons_on(canvas: Canvas, rule: Rule, theme: Theme, inks: Inks) -> Icons | None:
    """The icons to draw on a canvas, or None if its cells are to be plain."""
    if canvas.zoom < LEAST_ZOOM_FOR_ICONS or not has_icons(rule, theme):
        return None
    if canvas.hexagonal and read_icons(rule.meaning.icons).set_name == "hexagons":
        return None  # The cells have that shape already.
    return Icons(rule.meaning.icons, inks)


def warn_of_damaged_icons(rule: Rule, theme: Theme) -> None:
    if theme.icons and (fault := read_icons(rule.meaning.icons).fault):
        warn(f"some of the @ICONS of {rule} cannot be drawn: {fault}")


@functools.lru_cache(maxsize=256)
def icon_pixels(icons: Icons, state: int, side: int) -> NDArray[np.uint8]:
    """A state's icon, `side` pixels wide, by [row, column, red or green or blue]."""
    if not icons.are_bitmaps:
        background = np.array(icons.inks.background)
        opacities = _opacities(icons.shape(state), side)[..., np.newaxis]
        colours = background + (icons.inks.states[state] - background) * opacities
        return np.asarray(colours.round(), np.uint8)

    from PIL import Image

    indices, palette = icons.bitmap(state, side)
    image = Image.fromarray(np.array(palette, np.uint8)[indices])
    if image.width != side:
        large = image.resize((side * _OVERSAMPLING,) * 2, Image.Resampling.NEAREST)
        image = large.reduce(_OVERSAMPLING)
    return np.asarray(image)


def _opacities(shape: Shape, side: int) -> NDArray[np.float64]:
    """The share of each pixel that a shape fills."""
    # A point is in an odd number of the polygons if an odd number of their edges pass to its right.
    places = (np.arange(side * _OVERSAMPLING) + 0.5) / (side * _OVERSAMPLING)
    is_filled = np.zeros((len(places), len(places)), bool)
    for polygon in shape:
        for (x, y), (next_x, next_y) in zip(polygon, polygon[1:] + polygon[:1], strict=True):
            rows = np.flatnonzero((places < y) != (places < next_y))
            if len(rows):
                crossings = x + (next_x - x) * (places[rows] - y) / (next_y - y)
                is_filled[rows] ^= places < crossings[:, np.newaxis]
    shares = is_filled.reshape(side, _OVERSAMPLING, side, _OVERSAMPLING).mean(axis=(1, 3))
    return np.asarray((shares * _OPACITY_STEPS).round() / _OPACITY_STEPS)


def _is_grey(bitmaps: Bitmaps) -> bool:
    return all(red == green == blue for red, green, blue in bitmaps.colours)

"""Where cells fall in an image, and what colour they are."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..boxes import Box
from ..errors import ArgumentError
from ..pattern import Pattern
from ..rule.meaning import Colour, colours_of
from ..tree.loan import Loan
from . import labels
from .density import View, shades
from .states import in_colour

if TYPE_CHECKING:
    from PIL import Image

LONGEST_SIDE = 8192

# The palette: the background, and the shades from sparsest to densest. After those, or after the
# colours of states, come the lines between cells and what is off the edge of a grid.
_BRIGHTEST = 62

# By theme: the background, the lines, the edge, and the stops of the shades.
_THEMES = {
    "dark": colours_of("0d111c 1b2233 383e50 426eeb 28bed7 8ce6a0 ffec96"),
    "light": colours_of("ffffff e2e6ee c4c9d4 5aa0e1 2864b4 121a38"),
}
BACKGROUND_COLOUR = _THEMES["dark"][0]

_LARGEST_NATURAL_ZOOM = 16
_LEAST_ZOOM_FOR_LINES = 5
_MARGINS_PER_SIDE = 30

# A speck is easily missed, so a pixel with little company within reach is drawn thicker. From the
# first scale a glider is a mere speck, and from the second a stream is a hair. Beside each scale is
# the most lit pixels that such a thing has within reach.
_SPECK_SCALE, _SPECK_PIXELS = 3, 4
_HAIR_SCALE, _HAIR_PIXELS = 8, 22


class Canvas(NamedTuple):
    """An image with a view at its centre, each pixel of the view `zoom` times enlarged."""

    view: View
    zoom: int
    width: int
    height: int
    theme: str = "dark"

    @classmethod
    def fitting(
        cls, box: Box | None, room: tuple[int, int], *, margin: bool, exact_size: bool, theme: str
    ) -> Canvas:
        """A canvas for the box, which is the size of `room` or else as much of it as is needed."""
        if theme not in [*_THEMES]:
            raise ArgumentError("a theme is 'dark' or 'light'")
        box = box or Box(0, 0, 1, 1)
        if margin:
            border = 2 + max(box.width, box.height) // _MARGINS_PER_SIDE
            box = _grown(box, box.width + 2 * border, box.height + 2 * border)
        view = View.fitting(box, *room)
        width, height = room
        zoom = max(min(width // box.width, height // box.height), 1)
        if not exact_size:
            zoom = min(zoom, _LARGEST_NATURAL_ZOOM)
            width, height = view.columns * zoom, view.rows * zoom
        elif margin and zoom > 1:
            view = View(_grown(box, width // zoom, height // zoom), 1)
        return cls(view, zoom, width, height, theme)

    def describe(self) -> str:
        scale = labels.scale("pixel", self.view.scale, self.view.scale)
        if self.zoom > 1:
            scale = f"1 cell = {self.zoom} x {self.zoom} pixels"
        return f"{self.width:,} x {self.height:,} pixels, {scale}\n{self._corner()}"

    def _corner(self) -> str:
        (columns, left), (rows, top) = (divmod(pixels, self.zoom) for pixels in self._margins())
        x, y, _, _ = self.view.box
        cell = labels.point(x - columns * self.view.scale, y - rows * self.view.scale)
        return f"top-left cell {cell}" + (f", at pixel ({left}, {top})" if left or top else "")

    def _margins(self) -> tuple[int, int]:
        """The pixels to the left of the view, and above it."""
        width, height = self.view.columns * self.zoom, self.view.rows * self.zoom
        return (self.width - width) // 2, (self.height - height) // 2

    def loan(self, pattern: Pattern, frames: int = 1) -> Loan:
        """The memory to paint in. Pillow holds every frame of an animation until the last."""
        image_bytes = (frames + 2) * self.width * self.height
        if frames == 1:
            return self.view.loan(pattern, image_bytes)
        return self.view.loan(pattern, image_bytes, "take fewer frames, or a smaller --size")

    def peak(self, patterns: Sequence[Pattern]) -> float:
        """The density of the fullest pixel in any of them."""
        if self.view.scale == 1:
            return 1.0
        return max(float(self.view.densities(pattern).max()) for pattern in patterns)

    def paint(self, pattern: Pattern, peak: float | None = None) -> Image.Image:
        """A palette image, brightest at the `peak` density, which by default is its own."""
        from PIL import Image

        if pattern.rule.states > 2:
            pixels, colours = in_colour(self.view, pattern, peak)
        else:
            pixels, colours = _shaded(self.view, pattern, peak), _palette(self.theme)
        # Where states fill the palette, the last two give up their own colours.
        line, edge = (min(len(colours), 254) + n for n in (0, 1))
        has_lines, grid = self.zoom >= _LEAST_ZOOM_FOR_LINES, pattern.rule.bounds(self.view.box)
        if has_lines or grid:
            pixels = pixels.clip(0, line - 1) if len(colours) > line else pixels
            theme = "dark" if pattern.rule.states > 2 else self.theme
            colours = colours[:line] + _THEMES[theme][1:3]
        if grid:
            pixels[~self.view.showing(grid)] = edge
        if self.zoom > 1:
            pixels = pixels.repeat(self.zoom, axis=0).repeat(self.zoom, axis=1)
        if has_lines:
            for lines in pixels[:: self.zoom], pixels[:, :: self.zoom]:
                lines[lines != edge] = line
        image = inner = Image.fromarray(pixels)
        if inner.size != (self.width, self.height):
            image = Image.new("L", (self.width, self.height), edge if grid else 0)
            image.paste(inner, self._margins())
        image.putpalette([channel for colour in colours for channel in colour])
        return image


def _shaded(view: View, pattern: Pattern, peak: float | None) -> NDArray[np.uint8]:
    densities, scale = view.densities(pattern), view.scale
    company = _HAIR_PIXELS if scale >= _HAIR_SCALE else _SPECK_PIXELS * (scale >= _SPECK_SCALE)
    return shades(densities, peak or float(densities.max()), _BRIGHTEST, company)


def _grown(box: Box, width: int, height: int) -> Box:
    """A larger box with the same centre."""
    return Box(box.x - (width - box.width) // 2, box.y - (height - box.height) // 2, width, height)


@functools.cache
def _palette(theme: str) -> list[Colour]:
    background, _, _, *shades = _THEMES[theme]
    stops = np.linspace(1, _BRIGHTEST, len(shades))
    ramp = [np.interp(range(1, _BRIGHTEST + 1), stops, channel) for channel in np.transpose(shades)]
    return [background, *map(tuple, np.transpose(ramp).round().astype(int).tolist())]

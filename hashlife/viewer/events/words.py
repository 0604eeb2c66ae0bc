"""The words and numbers that events of several subjects have."""

from ... import ArgumentError
from ..camera import clamped
from ..pointer import Pixel

ARROWS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}

# A pointer that is dragged off the screen goes no further than this, in pixels.
_FURTHEST_PIXEL = 1 << 14


def pixel_at(x: int, y: int) -> Pixel:
    """A place or a distance that the page sent, kept within reach of the screen."""
    return Pixel(
        clamped(x, -_FURTHEST_PIXEL, _FURTHEST_PIXEL), clamped(y, -_FURTHEST_PIXEL, _FURTHEST_PIXEL)
    )


def unknown_event() -> ArgumentError:
    return ArgumentError("the page sent something that this viewer does not know; reload it")

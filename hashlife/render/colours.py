"""Reading and mixing colours, and moving them from one background to another.

The *contrast* of two colours is the ratio of their luminances, as in the web's guidelines for
accessibility. It runs from 1, if they are equally bright, to 21 for black and white.
"""

import functools
import re
from collections.abc import Callable, Sequence

from ..errors import ArgumentError
from ..rule.colours import Colour
from ..support.arguments import as_tuple
from ..support.quantities import as_integer
from ..support.wording import quoted

BLACK = (0, 0, 0)
WHITE = (255, 255, 255)

_LIKE_THIS = "give a name such as navy, or a code such as #ff8000"

# A colour with less contrast than this was meant to be faint, as the history in LifeHistory is.
_FAINT_CONTRAST = 1.6
# A colour with this much is easily seen. To ask for more would turn yellow to brown on white.
_CLEAR_CONTRAST = 2.2
# A colour whose channels differ by this much was meant to be seen, however little contrast it had.
_STRONG_HUE = 100
# A colour is left as it is if it keeps this share of the contrast that it should have.
_TOLERANCE = 0.9

_MIXING_STEPS = 32


def as_colour(colour: str | Sequence[int]) -> Colour:
    """Checks a caller's colour, which is text as in CSS, or else its red, green and blue."""
    if isinstance(colour, str):
        from PIL import ImageColor

        text = colour.strip()
        if re.fullmatch("[0-9A-Fa-f]{6}", text):  # A shell takes the usual # for a comment.
            text = f"#{text}"
        try:
            channels: Sequence[int] = ImageColor.getrgb(text)
        except ValueError:
            raise ArgumentError(f"{quoted(colour)} is not a colour; {_LIKE_THIS}") from None
    else:
        channels = colour
    refusal = f"a colour has only red, green and blue, each from 0 to 255; {_LIKE_THIS}"
    red, green, blue = (as_integer(each, "a colour") for each in as_tuple(channels, 3, refusal))
    if not all(0 <= each <= 255 for each in (red, green, blue)):
        raise ArgumentError(refusal)
    return red, green, blue


def mixed(start: Colour, end: Colour, share: float) -> Colour:
    """The colour that is a share of the way from one to another. The share may be more than 1."""
    return _clamped([old + (new - old) * share for old, new in zip(start, end, strict=True)])


def offset_like(colour: Colour, start: Colour, end: Colour) -> Colour:
    """The colour that differs from this one as `end` differs from `start`."""
    return _clamped([each + new - old for each, old, new in zip(colour, start, end, strict=True)])


def is_light(colour: Colour) -> bool:
    """Whether black shows better on this colour than white does."""
    return contrast(colour, BLACK) > contrast(colour, WHITE)


def contrast(first: Colour, second: Colour) -> float:
    darker, lighter = sorted([_luminance(first), _luminance(second)])
    return (lighter + 0.05) / (darker + 0.05)


@functools.lru_cache(maxsize=4096)
def adapted(colour: Colour, old_background: Colour, background: Colour) -> Colour:
    """A colour that was chosen for one background, made to do the same job on another.

    It keeps its hue. What was clear stays clear, and what was faint stays faint.
    """
    if colour == old_background:
        return background
    if background == old_background:
        return colour
    old_contrast = contrast(colour, old_background)
    if is_light(background) != is_light(old_background):
        colour = _with_black_and_white_exchanged(colour)
        if old_contrast < _FAINT_CONTRAST:
            colour = _mixed_until(
                colour, background, lambda each: contrast(each, background) <= _FAINT_CONTRAST
            )
    least = min(old_contrast, _CLEAR_CONTRAST)
    if max(colour) - min(colour) >= _STRONG_HUE:
        least = max(least, _FAINT_CONTRAST)
    if contrast(colour, background) >= _TOLERANCE * least:
        return colour
    ink = BLACK if is_light(background) else WHITE
    return _mixed_until(colour, ink, lambda each: contrast(each, background) >= least)


def _with_black_and_white_exchanged(colour: Colour) -> Colour:
    """Any colour is a pure hue mixed with some white and some black. This swaps those amounts."""
    white = min(colour)
    black = 255 - max(colour)
    return _clamped([channel - white + black for channel in colour])


def _mixed_until(start: Colour, end: Colour, is_enough: Callable[[Colour], bool]) -> Colour:
    """The first colour on the way from one to another that passes a test, or else the last."""
    steps = (mixed(start, end, step / _MIXING_STEPS) for step in range(_MIXING_STEPS))
    return next(filter(is_enough, steps), end)


def _luminance(colour: Colour) -> float:
    """The light that a colour gives, from 0 to 1. Each channel gives about its 2.2th power."""
    red, green, blue = (float((channel / 255) ** 2.2) for channel in colour)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def _clamped(channels: Sequence[float]) -> Colour:
    red, green, blue = (min(max(round(channel), 0), 255) for channel in channels)
    return red, green, blue

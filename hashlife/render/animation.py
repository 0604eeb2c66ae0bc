"""A range of generations as a looping GIF."""

from __future__ import annotations

import dataclasses
import io
import itertools
import math
import os
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING

from ..errors import ArgumentError, LimitError
from ..pattern import Pattern, check_pattern
from ..rule.colours import Colour
from ..running.run import Run
from ..support.atomic import replacing
from ..support.budget import Budget
from ..support.pickles import public
from ..support.quantities import bounded
from ..support.wording import brief
from . import labels
from .canvas import Canvas
from .checks import checked_format, checked_image_size, checked_window
from .colours import BLACK, WHITE, is_light
from .fitting import LONGEST_DEFAULT_SIDE, Subject
from .framing import extent_without_ships, followed
from .icons import has_icons, warn_of_damaged_icons
from .labels import numeral
from .raster import loan_for, painted
from .sheets import Sheet
from .themes import Theme, as_theme

if TYPE_CHECKING:
    from PIL import Image

# If the caller gives no size, a frame usually has at most this many pixels, and a cell is at most
# this many wide.
_USUAL_SIZE = (560, 440)
_LARGEST_ZOOM = 16

_MOST_FRAMES = 2000
_MOST_PIXELS_IN_ALL = 500_000_000  # In all the frames together.

# Frames grow beyond the usual size only as far as this many pixels in all, to keep the file small.
_MOST_GROWN_PIXELS = 100_000_000

# A GIF counts time in hundredths of a second. By default the time of one loop is shared among its
# frames, so that a few frames go slowly and do not flicker. Each frame's time is then kept between
# the shortest and the longest.
_LOOP_HUNDREDTHS = 200
_SHORTEST_FRAME_HUNDREDTHS = 5
_LONGEST_FRAME_HUNDREDTHS = 40

_LEAST_FPS = 0.01
# Browsers slow down a GIF that asks for more than this.
_MOST_FPS = 50

# The *counter* is the generation's number, written on a frame. These lay it out, in pixels. Its
# font size is the frame's height divided by `_HEIGHT_PER_FONT_SIZE`, but no less than
# `_LEAST_FONT_SIZE` if there is room.
_COUNTER_CORNER = (4, 2)  # The (x, y) of the text's top left.
_COUNTER_PADDING = 4
_LEAST_FONT_SIZE = 11
_HEIGHT_PER_FONT_SIZE = 24


@public
@dataclasses.dataclass(frozen=True)
class Animation:
    """A looping GIF, which plays in a notebook."""

    gif: bytes = dataclasses.field(repr=False)
    caption: str

    def _repr_html_(self) -> str:
        import base64
        import html

        caption = html.escape(self.caption)
        source = f"data:image/gif;base64,{base64.b64encode(self.gif).decode()}"
        return f'<img src="{source}" alt="An animated pattern"><pre>{caption}</pre>'


def animate(
    pattern: Pattern,
    *,
    to: int,
    start: int | None = None,
    every: int = 1,
    window: Sequence[int] | None = None,
    size: Sequence[int] | None = None,
    fps: float | None = None,
    counter: bool = False,
    follow: bool = False,
    theme: str | Theme = "dark",
    time_limit: float | str | None = None,
    progress: Callable[[Run], object] | None = None,
) -> Animation:
    """A range of generations as a GIF in memory, with a caption that gives its scale and corner.

    The same density has the same shade in every frame.

    Args:
        to: the generation that no frame goes beyond.
        start: the generation of the first frame. By default, the pattern's own.
        every: the generations from one frame to the next.
        window: the (x, y, width, height) to draw. By default, all but escaping ships.
        size: the exact (width, height) in pixels. By default, a frame has the shape of what is
            drawn, and is at most 560 by 440 unless more is needed for its cells to be read.
        fps: frames a second. By default, enough for a loop of about two seconds.
        counter: write the generation on each frame.
        follow: move with the pattern, at a steady speed from its first place to its last.
        theme: as for `save_image`.
        time_limit, progress: as for `Run`.
    """
    check_pattern(pattern)
    window = checked_window(window)
    frame_size = _USUAL_SIZE if size is None else checked_image_size(size)
    theme = as_theme(theme)
    background = theme.colours_of(pattern.rule)[0]  # This refuses a wrong colour before any work.
    warn_of_damaged_icons(pattern.rule, theme)
    if start is None:
        start = pattern.generation
    generations = _frame_generations(start, to, every, frame_size)
    milliseconds = _frame_milliseconds(fps, len(generations))
    if follow and pattern.rule.bounds():
        raise ArgumentError("a grid stays in its place, so leave out --follow")

    budget = Budget(time_limit)  # It starts now, so the run and the painting share one deadline.
    with Run(pattern, time_limit=time_limit, progress=progress) as run:
        frames = [run.advance_to(generation) for generation in generations]
    with budget.binding():
        if follow:
            frames = followed(frames)
        extent = window or extent_without_ships(frames)
        subject = Subject.of(frames, theme, window=window, extent=extent)
        if size is None:
            canvas = _default_canvas(subject, len(frames), has_icons=has_icons(pattern.rule, theme))
        else:
            canvas = subject.filling(frame_size)
        sheet = Sheet.under(canvas)
        with loan_for(sheet, pattern, len(frames)):
            images = _painted(frames, sheet, theme, budget)
            if counter:
                images = map(_with_generation, images, generations, itertools.repeat(background))
            gif = _as_gif(images, milliseconds)
    return Animation(gif, f"{_describe(generations)}\n{labels.canvas(canvas)}")


def save_animation(
    pattern: Pattern,
    path: str | os.PathLike[str],
    *,
    to: int,
    start: int | None = None,
    every: int = 1,
    window: Sequence[int] | None = None,
    size: Sequence[int] | None = None,
    fps: float | None = None,
    counter: bool = False,
    follow: bool = False,
    theme: str | Theme = "dark",
    time_limit: float | str | None = None,
    progress: Callable[[Run], object] | None = None,
) -> str:
    """Write what `animate` makes of these options to a `.gif` file, and return its caption."""
    checked_format(path, "an animation", "gif")
    animation = animate(
        pattern,
        to=to,
        start=start,
        every=every,
        window=window,
        size=size,
        fps=fps,
        counter=counter,
        follow=follow,
        theme=theme,
        time_limit=time_limit,
        progress=progress,
    )
    with replacing(os.fspath(path)) as file:
        file.write(animation.gif)
    return animation.caption


def _default_canvas(subject: Subject, frame_count: int, *, has_icons: bool) -> Canvas:
    usual = subject.within(_USUAL_SIZE, _LARGEST_ZOOM)
    side = min(math.isqrt(_MOST_GROWN_PIXELS // frame_count), LONGEST_DEFAULT_SIDE)
    return subject.readable(usual, (side, side), has_icons=has_icons)


def _frame_generations(start: int, to: int, every: int, size: tuple[int, int]) -> range:
    """The generation of each frame. There must not be too many for frames of this size."""
    start = bounded(start, "start", least=0)
    to = bounded(to, "to", least=0)
    every = bounded(every, "every", least=1)
    if to < start:
        raise ArgumentError(
            f"the animation would end at generation {brief(to)}, before it starts at "
            f"{brief(start)}; give a later end"
        )
    count = (to - start) // every + 1
    width, height = size
    most = min(_MOST_FRAMES, _MOST_PIXELS_IN_ALL // (width * height))
    if count > most:
        least_every = (to - start) // most + 1
        raise LimitError(
            f"the animation would have {brief(count)} frames, and at most {most:,} are drawn at "
            f"this size; end sooner, or take a frame every {numeral(least_every)} "
            "generations or more with --every (in Python, every=)"
        )
    return range(start, to + 1, every)


def _frame_milliseconds(fps: float | None, frame_count: int) -> int:
    """How long each frame is shown, which is a whole number of hundredths of a second."""
    if fps is None:
        hundredths = _LOOP_HUNDREDTHS // frame_count
        hundredths = min(max(hundredths, _SHORTEST_FRAME_HUNDREDTHS), _LONGEST_FRAME_HUNDREDTHS)
    elif isinstance(fps, int | float) and _LEAST_FPS <= fps <= _MOST_FPS:
        hundredths = round(100 / fps)
    else:
        raise ArgumentError(
            f"a GIF has from {_LEAST_FPS} to {_MOST_FPS} frames a second; choose among those"
        )
    return 10 * hundredths


def _painted(
    frames: Sequence[Pattern], sheet: Sheet, theme: Theme, budget: Budget
) -> Iterator[Image.Image]:
    """The image of each frame, painted only when it is asked for."""
    # The greatest density of any frame gets the last shade in all of them, so their shades agree.
    peak = sheet.peak(frames)
    for frame in frames:
        budget.check()
        yield painted(sheet, frame, theme, peak=peak)


def _with_generation(image: Image.Image, generation: int, background: Colour) -> Image.Image:
    """Writes the generation in the image's top-left corner, on a patch of the background."""
    from PIL import ImageDraw, ImageFont

    font_size = max(image.height // _HEIGHT_PER_FONT_SIZE, _LEAST_FONT_SIZE)
    text = numeral(generation)
    # The word "generation" is added only if there is ample room: the font's size for each character
    # of the number, and eight times that size for the word.
    if image.width > font_size * (len(text) + 8):
        text = f"generation {text}"
    # A clipped number would be a wrong one, so the font shrinks until the text is sure to fit. No
    # character is wider than two thirds of the font's size.
    free_width = image.width - 2 * _COUNTER_PADDING
    fitting_size = 3 * free_width // (2 * len(text))
    font = ImageFont.load_default(max(min(font_size, fitting_size), 1))

    ink = BLACK if is_light(background) else WHITE
    draw = ImageDraw.Draw(image)
    _, _, right, bottom = draw.textbbox(_COUNTER_CORNER, text, font)
    patch = (0, 0, right + _COUNTER_PADDING, bottom + _COUNTER_PADDING)
    draw.rectangle(patch, fill=0)  # Colour 0 of the palette is the background.
    draw.text(_COUNTER_CORNER, text, fill=ink, font=font)
    return image


def _as_gif(images: Iterator[Image.Image], frame_milliseconds: int) -> bytes:
    """A GIF of the images that loops for ever."""
    file = io.BytesIO()
    first = next(images)
    first.save(
        file, "GIF", save_all=True, append_images=images, duration=frame_milliseconds, loop=0
    )
    return file.getvalue()


def _describe(generations: range) -> str:
    count = len(generations)
    frames = "1 frame" if count == 1 else f"{count:,} frames"
    return f"generations {numeral(generations[0])} to {numeral(generations[-1])} in {frames}"

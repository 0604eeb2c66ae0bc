"""A range of generations as a looping GIF."""

from __future__ import annotations

import dataclasses
import io
import os
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from ..errors import ArgumentError, LimitError
from ..pattern import Pattern, check_pattern
from ..running.run import Run
from ..support.atomic import replacing
from ..support.budget import Budget
from ..support.pickles import public
from ..support.quantities import bounded
from ..support.wording import brief
from .canvas import LONGEST_SIDE, Canvas
from .checks import checked_format, checked_size, checked_window
from .framing import action_in, followed
from .labels import numeral

if TYPE_CHECKING:
    from PIL import Image

_NATURAL_ROOM = (560, 440)

_MOST_FRAMES = 2000
_MOST_PIXELS = 500_000_000

# In hundredths of a second, the unit of a GIF. A few frames go slowly, so as not to flicker.
_LOOP_TIME, _SHORTEST_FRAME, _LONGEST_FRAME = 200, 5, 40

# Browsers slow down a GIF that asks for more.
_MOST_FPS = 50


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
    theme: str = "dark",
    time_limit: float | str | None = None,
    progress: Callable[[Run], object] | None = None,
) -> Animation:
    """A range of generations as a GIF in memory, with a caption that gives its scale and corner.

    The same density has the same shade in all.

    Args:
        to: the generation that no frame goes beyond.
        start: the generation of the first frame. By default, the pattern's own.
        every: the generations from one frame to the next.
        window: the (x, y, width, height) to draw. By default, all but escaping ships.
        size: the exact (width, height) in pixels. By default, what suits, up to 560 by 440.
        fps: frames a second. By default, enough for a loop of about two seconds.
        counter: write the generation on each frame.
        follow: move with the pattern, at a steady speed from its first place to its last.
        theme: as for `save_image`.
        time_limit, progress: as for `Run`.
    """
    check_pattern(pattern)
    box = checked_window(window)
    room = _NATURAL_ROOM if size is None else checked_size(size, "pixels", LONGEST_SIDE)
    generations = _schedule(pattern.generation if start is None else start, to, every, room)

    if fps is not None and not (isinstance(fps, int | float) and 0.01 <= fps <= _MOST_FPS):
        raise ArgumentError(
            f"a GIF has from 0.01 to {_MOST_FPS} frames a second; choose among those"
        )
    if follow and pattern.rule.bounds():
        raise ArgumentError("a grid stays in its place, so leave out --follow")

    budget = Budget(time_limit)
    with Run(pattern, time_limit=time_limit, progress=progress) as run:
        frames = list(map(run.advance_to, generations))
    hundredths = min(max(_LOOP_TIME // len(frames), _SHORTEST_FRAME), _LONGEST_FRAME)
    file = io.BytesIO()
    with budget.binding():
        frames = followed(frames) if follow else frames
        canvas = Canvas.fitting(
            box or action_in(frames), room, margin=not box, exact_size=size is not None, theme=theme
        )
        with canvas.loan(pattern, len(frames)):
            peak = canvas.peak(frames)

            def painted(frame: Pattern) -> Image.Image:
                budget.check()
                image = canvas.paint(frame, peak)
                return _counted(image, frame.generation) if counter else image

            images, duration = map(painted, frames), 10 * (round(100 / fps) if fps else hundredths)
            next(images).save(
                file, "GIF", save_all=True, append_images=images, duration=duration, loop=0
            )
    return Animation(
        file.getvalue(),
        f"generations {numeral(generations[0])} to {numeral(generations[-1])} in "
        f"{len(frames):,} frame{'s' * (len(frames) > 1)}\n{canvas.describe()}",
    )


def _counted(image: Image.Image, generation: int) -> Image.Image:
    """In black or white, on a patch of the background."""
    from PIL import ImageDraw, ImageFont

    draw, size = ImageDraw.Draw(image), max(image.height // 24, 11)
    text, is_light = numeral(generation), sum((image.getpalette() or [])[:3]) > 384
    text = f"generation {text}" if image.width > size * (len(text) + 8) else text
    # No character is wider than two thirds of the size, and a clipped number would be a wrong one.
    font = ImageFont.load_default(max(min(size, (image.width - 8) * 3 // (2 * len(text))), 1))
    *_, right, bottom = draw.textbbox((4, 2), text, font)
    draw.rectangle((0, 0, right + 4, bottom + 4), 0)
    draw.text((4, 2), text, (0, 0, 0) if is_light else (255, 255, 255), font)
    return image


def save_animation(pattern: Pattern, path: str | os.PathLike[str], **options: Any) -> str:
    """Write what `animate` makes of these options to a `.gif` file, and return its caption."""
    checked_format(path, "an animation", "gif")
    animation = animate(pattern, **options)
    with replacing(os.fspath(path)) as file:
        file.write(animation.gif)
    return animation.caption


def _schedule(start: int, to: int, every: int, room: tuple[int, int]) -> range:
    """The generation of each frame."""
    start, to = bounded(start, "start", least=0), bounded(to, "to", least=0)
    every = bounded(every, "every", least=1)
    if to < start:
        raise ArgumentError(
            f"the animation would end at generation {brief(to)}, before it starts at "
            f"{brief(start)}; give a later end"
        )
    count = (to - start) // every + 1
    most = min(_MOST_FRAMES, _MOST_PIXELS // (room[0] * room[1]))
    if count > most:
        least_every = (to - start) // most + 1
        raise LimitError(
            f"the animation would have {brief(count)} frames, and at most {most:,} are drawn at "
            f"this size; end sooner, or take a frame every {numeral(least_every)} "
            "generations or more with --every (in Python, every=)"
        )
    return range(start, to + 1, every)

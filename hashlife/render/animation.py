"""A range of generations as a looping GIF."""

from __future__ import annotations

import dataclasses
import io
import os
from collections.abc import Callable, Sequence

from ..boxes import Box
from ..errors import ArgumentError, LimitError
from ..pattern import Pattern, check_pattern
from ..running.run import Run
from ..support.atomic import replacing
from ..support.pickles import public
from ..support.quantities import bounded
from ..support.wording import brief
from .canvas import LONGEST_SIDE, Canvas
from .density import checked_size, checked_window, extent
from .destination import checked_format
from .labels import numeral

_NATURAL_ROOM = (560, 440)

_MOST_FRAMES = 2000
_MOST_PIXELS = 500_000_000

# In hundredths of a second, the unit of a GIF. A few frames go slowly, so as not to flicker.
_LOOP_TIME, _SHORTEST_FRAME, _LONGEST_FRAME = 200, 5, 40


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
    progress: Callable[[Run], object] | None = None,
) -> Animation:
    """A range of generations as a GIF in memory, with a caption that gives its scale and corner.

    All frames show the same place, and the same density has the same shade in all.

    Args:
        to: the generation that no frame goes beyond.
        start: the generation of the first frame. By default, the pattern's own.
        every: the generations from one frame to the next.
        window: the (x, y, width, height) to draw. By default, all that any frame holds.
        size: the exact (width, height) in pixels. By default, what suits, up to 560 by 440.
        progress: as for `Run`.
    """
    check_pattern(pattern)
    box = checked_window(window)
    room = _NATURAL_ROOM if size is None else checked_size(size, "pixels", LONGEST_SIDE)
    generations = _schedule(pattern.generation if start is None else start, to, every, room)

    with Run(pattern, progress=progress) as run:
        frames = [later.crop(box) if box else later for later in map(run.advance_to, generations)]
    canvas = Canvas.fitting(
        box or _around(frames), room, margin=not box, exact_size=size is not None
    )
    hundredths = min(max(_LOOP_TIME // len(frames), _SHORTEST_FRAME), _LONGEST_FRAME)
    file = io.BytesIO()
    with canvas.loan(pattern, len(frames)):
        peak = canvas.peak(frames)
        images = (canvas.paint(frame, peak) for frame in frames)
        next(images).save(
            file, "GIF", save_all=True, append_images=images, duration=10 * hundredths, loop=0
        )
    return Animation(
        file.getvalue(),
        f"generations {numeral(generations[0])} to {numeral(generations[-1])} in "
        f"{len(frames):,} frame{'s' * (len(frames) > 1)}\n{canvas.describe()}",
    )


def save_animation(
    pattern: Pattern,
    path: str | os.PathLike[str],
    *,
    to: int,
    start: int | None = None,
    every: int = 1,
    window: Sequence[int] | None = None,
    size: Sequence[int] | None = None,
    progress: Callable[[Run], object] | None = None,
) -> str:
    """Write what `animate` makes to a `.gif` file, and return its caption."""
    checked_format(path, "an animation", "gif")
    animation = animate(
        pattern, to=to, start=start, every=every, window=window, size=size, progress=progress
    )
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


def _around(frames: Sequence[Pattern]) -> Box | None:
    boxes = [box for frame in frames if (box := extent(frame))]
    if not boxes:
        return None
    left, right = min(box.x for box in boxes), max(box.x + box.width for box in boxes)
    top, bottom = min(box.y for box in boxes), max(box.y + box.height for box in boxes)
    return Box(left, top, right - left, bottom - top)

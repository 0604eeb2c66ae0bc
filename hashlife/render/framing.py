"""Where an animation looks."""

import functools
from collections.abc import Sequence

from ..boxes import NOWHERE, Box
from ..pattern import Pattern
from .density import extent

# So many frames are searched for ships, if none has more cells than this.
_MOST_SEARCHED, _MOST_CELLS = 48, 20_000

# The ships that escape from a reaction are small, and come back within a multiple of this.
_LARGEST_SHIP, _SHIPS_PERIOD = 24, 12
_REACH = "5o$5o$5o$5o$5o!"


def action_in(frames: Sequence[Pattern]) -> Box | None:
    """The first frame, and all else but small ships, unless there is nothing else."""
    boxes = list(map(extent, frames))
    if frames[0].without_marks().rule.is_plain and max(f.population for f in frames) <= _MOST_CELLS:
        searched = frames[:: -(len(frames) // _MOST_SEARCHED + 1)]
        parts = (part for frame in searched for part in frame.components(_REACH))
        if rest := [part.bounding_box for part in parts if not _is_ship(part)]:
            boxes = [boxes[0], *rest]
    found = list(filter(None, boxes))
    return functools.reduce(Box.around, found) if found else None


def _is_ship(part: Pattern) -> bool:
    if part.population > _LARGEST_SHIP:
        return False
    return (later := part[_SHIPS_PERIOD]) != part and later.digest == part.digest


def followed(frames: Sequence[Pattern]) -> list[Pattern]:
    """Each is moved back by as far as the front of the pattern has gone, at its mean speed."""
    first, last = (frames[n].bounding_box or frames[0].bounding_box or NOWHERE for n in (0, -1))
    gaps = max(len(frames) - 1, 1)
    ends = [(last[n] - first[n], sum(last[n::2]) - sum(first[n::2])) for n in (0, 1)]
    # What spreads both ways alike stays where it is.
    way = [max(a, b, key=abs) if a * b > 0 else a + b for a, b in ends]
    return [
        frame.shift(*(-((2 * n * cells + gaps) // (2 * gaps)) for cells in way))
        for n, frame in enumerate(frames)
    ]

"""Bounded grids, in Golly's notation and with its placement."""

import itertools
import re
from collections.abc import Iterator
from typing import NamedTuple

from ..boxes import Box
from ..errors import RuleError
from .orientations import Orientation, turned

_LONGEST_SIDE = 2_000_000_000
_SIDE = r"(\d{0,20})(\*?)([+-]\d{1,20})?"

Seam = tuple[Box, Orientation, tuple[int, int]]
"""Cells along an edge. Once they are turned and moved, they show just outside the grid."""


class Grid(NamedTuple):
    kind: str
    """T, P, K, C or S: a torus, plane, Klein bottle, cross-surface or sphere."""
    width: int
    height: int
    """Either may be 0, for a torus or plane that is infinite that way."""
    shift: int = 0
    is_sideways: bool = False
    """Whether the left and right edges have the shift or the twist, and not the top and bottom."""

    def __str__(self) -> str:
        if self.kind == "S":
            return f":S{self.width}"
        marks = "*" * (self.kind == "K") + (f"{self.shift:+}" if self.shift else "")
        across, down = ("", marks) if self.is_sideways else (marks, "")
        return f":{self.kind}{self.width}{across},{self.height}{down}"

    @property
    def is_finite(self) -> bool:
        return bool(self.width and self.height)

    def box(self, reach: int = 0) -> Box:
        """Its cells. An infinite side goes as far as `reach` each way."""
        width, height = self.width or 2 * reach, self.height or 2 * reach
        return Box(-(width // 2), -(height // 2), width, height)

    def seams(self) -> Iterator[Seam]:
        """Of a finite grid that is no torus."""
        left, top, w, h = self.box()
        for outside, (a, b, c, d), (dx, dy) in self._views():
            x, y, width, height = outside
            ends = (turned(end, (a, b, c, d)) for end in ((x, y), (x + width - 1, y + height - 1)))
            xs, ys = zip(*ends, strict=True)
            # What is seen is counted round the grid, so it may be in pieces.
            for u, v in itertools.product((dx - w, dx, dx + w), (dy - h, dy, dy + h)):
                first, last = max(min(xs) + u, 0), min(max(xs) + u, w - 1)
                high, low = max(min(ys) + v, 0), min(max(ys) + v, h - 1)
                if first <= last and high <= low:
                    back_x, back_y = turned((left + u, top + v), (a, c, b, d))
                    cells = Box(left + first, top + high, last - first + 1, low - high + 1)
                    yield cells, (a, c, b, d), (left - back_x, top - back_y)

    def _views(self) -> list[Seam]:
        """For each stretch just outside, how it is turned and moved to be the cells that it shows.
        Here the top-left cell of the grid is (0, 0)."""
        w, h, same, swapped = self.width, self.height, (1, 0, 0, 1), (0, 1, 1, 0)
        has_corners = [self.kind == "K" and self.is_sideways == way for way in (False, True)]
        rows = [Box(-has_corners[0], y, w + 2 * has_corners[0], 1) for y in (-1, h)]
        columns = [Box(x, -has_corners[1], 1, h + 2 * has_corners[1]) for x in (-1, w)]
        corners: list[Seam] = [
            (Box(x, y, 1, 1), same, (1 if x < 0 else -1, 1 if y < 0 else -1))
            for x, y in itertools.product((-1, w), (-1, h))
            if self.kind in "CS"
        ]
        if self.kind == "S":
            moves = (1, 0), (-1, 0), (0, 1), (0, -1)
            return [*corners, *zip(rows + columns, [swapped] * 4, moves, strict=True)]
        twists = [self.kind == "C" or has for has in has_corners]
        across = ((-1, 0, 0, 1), (w - 1 - self.shift, 0)) if twists[0] else (same, (0, 0))
        down = ((1, 0, 0, -1), (0, h - 1 - self.shift)) if twists[1] else (same, (0, 0))
        sides = [(row, *across) for row in rows] + [(column, *down) for column in columns]
        return corners + sides if self.kind != "P" else []


def parse_grid(text: str) -> Grid | None:
    """From what follows the colon. None is the unbounded plane."""
    if not text:
        return None
    if not (fields := re.fullmatch(f"([TPKCS]){_SIDE}(?:,{_SIDE})?", text.upper(), re.ASCII)):
        raise RuleError("has no grid of Golly's after its colon; write one like :T100,80")
    kind, width, twist, shift, height, side_twist, side_shift = fields.groups("")
    w, h = int(width or 0), int(height or 0) if "," in text else int(width or 0)
    shifts = int(shift or 0), int(side_shift or 0)
    is_sideways = bool(not twist if kind == "K" else shifts[1])
    if max(w, h) > _LONGEST_SIDE:
        raise RuleError(f"has a side over the limit of {_LONGEST_SIDE:,}; make it smaller")
    if kind == "S" and "," in text:
        raise RuleError("has two sizes for a sphere; give one, as in :S30")
    if not (w and h) and (kind in "KCS" or any(shifts)):
        raise RuleError("has an infinite side, as only a plane or an unshifted torus may; give two")
    if len(twist + side_twist) > (kind == "K"):
        raise RuleError("has a twist, *, that only one side of a Klein bottle may have; remove it")
    if shifts[not is_sideways] or (any(shifts) and kind in "PCS"):
        raise RuleError(
            "has a shift that only one side of a torus may have, or the twisted side of a Klein "
            "bottle; remove it"
        )
    if not (w or h):
        return None
    length, moved = (h, shifts[1]) if is_sideways else (w, shifts[0])
    moved = moved and abs(moved) % length * (moved // abs(moved))
    if kind == "K":
        return Grid(kind, w, h, int(bool(moved) and length % 2 == 0), is_sideways)
    return Grid(kind, w, h, moved, is_sideways and bool(moved))

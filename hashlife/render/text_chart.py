"""Population against generation, as a few lines of text."""

import itertools
from collections.abc import Iterator

from ..support.quantities import whole
from .axes import Axis, Points, axes_for

# The title, the horizontal axis, its labels and its title.
_LINES_OF_TEXT = 4
_LEAST_COLUMNS, _LEAST_ROWS = 8, 2
_COLUMNS_PER_TICK = 12


# A Braille character is 2 square dots wide and 4 high. Each adds this to the blank one's code.
DOTS = ((0x01, 0x08), (0x02, 0x10), (0x04, 0x20), (0x40, 0x80))


def braille(dots: int) -> str:
    return chr(0x2800 + dots) if dots else " "


def chart(points: Points, *, width: int, height: int, plain: bool = False) -> str:
    """A line chart of (generation, population) pairs, in `width` columns and `height` lines.

    It is drawn in Braille dots, or in ASCII if `plain`. It is never smaller than its labels need.
    """
    width = whole(width, "the width", least=1)
    rows = max(whole(height, "the height", least=1) - _LINES_OF_TEXT, _LEAST_ROWS)
    x, y = axes_for(points, max(width // _COLUMNS_PER_TICK - 1, 1), max(rows // 2, 1))
    gutter = max(len(label) for _, label in y.ticks)
    columns = max(width - gutter - 2, _LEAST_COLUMNS)

    dots = [[0] * columns for _ in range(rows)]
    for across, down in _line(x, y, 2 * columns, 4 * rows):
        dots[down // 4][across // 2] |= DOTS[down % 4][across % 2]

    upright, y_tick, corner, level, x_tick = "|++-+" if plain else "│┤└─┬"
    y_labels = {_dot(1 - position, 4 * rows) // 4: label for position, label in y.ticks}
    x_labels = {_dot(position, 2 * columns) // 2: label for position, label in x.ticks}
    lines = [y.title]
    for number, row in enumerate(dots):
        marks = "".join(" *"[bool(mark)] if plain else braille(mark) for mark in row)
        label = y_labels.get(number, "")
        lines.append(f"{label:>{gutter}} {y_tick if label else upright}{marks}")
    rule = "".join(x_tick if column in x_labels else level for column in range(columns))
    lines.append(" " * (gutter + 1) + corner + rule)
    lines.append(_spread(x_labels, gutter + 2, gutter + 2 + columns))
    lines.append(x.title.rjust(gutter + 2 + columns))
    return "\n".join(line.rstrip() for line in lines)


def _dot(position: float, dots: int) -> int:
    return round(position * (dots - 1))


def _line(x: Axis, y: Axis, width: int, height: int) -> Iterator[tuple[int, int]]:
    """The dots on the straight lines from each point to the next."""
    corners = [
        (_dot(across, width), _dot(1 - up, height))
        for across, up in zip(x.positions, y.positions, strict=True)
    ]
    yield corners[0]
    for (x0, y0), (x1, y1) in set(itertools.pairwise(corners)):
        steps = max(abs(x1 - x0), abs(y1 - y0))
        for step in range(1, steps + 1):
            yield x0 + round((x1 - x0) * step / steps), y0 + round((y1 - y0) * step / steps)


def _spread(labels: dict[int, str], indent: int, width: int) -> str:
    """Each label centred under its column, but for any that would touch the one before."""
    line = ""
    for column, label in labels.items():
        start = max(min(indent + column - len(label) // 2, width - len(label)), 0)
        if not line or start > len(line):
            line = line.ljust(start) + label
    return line

"""Population against generation, as a few lines of text.

*Columns* and *rows* count characters, each of which holds 2×4 Braille *dots*. A *position* on an
axis runs from 0 at its low end to 1 at its high end.
"""

import itertools
from collections.abc import Iterator

from ..support.quantities import as_integer
from . import braille
from .axes import Axis, Points, axes_for

# Besides the rows of its curve, a chart has a line for each axis's title, one for the horizontal
# axis, and one for that axis's labels.
_OTHER_LINES = 4

# The curve gets at least this much room, however small the chart is asked to be.
_LEAST_COLUMNS = 8
_LEAST_ROWS = 2

# The ticks on the axes are about this far apart, or further.
_COLUMNS_PER_TICK = 12
_ROWS_PER_TICK = 2


def chart(points: Points, *, width: int, height: int, plain: bool = False) -> str:
    """A line chart of (generation, population) pairs, in `width` columns and `height` lines.

    It is drawn in Braille dots, or in ASCII if `plain`. It is never smaller than its labels need.
    """
    width = as_integer(width, "the width", least=1)
    height = as_integer(height, "the height", least=1)
    rows = max(height - _OTHER_LINES, _LEAST_ROWS)
    # A *step* is the interval from one tick to the next.
    x, y = axes_for(
        points,
        x_steps=max(width // _COLUMNS_PER_TICK - 1, 1),
        y_steps=max(rows // _ROWS_PER_TICK, 1),
    )
    # To the left of the dots are the labels, a space, and the vertical axis.
    label_width = max(len(tick.label) for tick in y.ticks)
    indent = label_width + 2
    columns = max(width - indent, _LEAST_COLUMNS)

    vertical, y_tick, corner, horizontal, x_tick = tuple("|++-+" if plain else "│┤└─┬")
    y_labels = {_row_at(tick.position, rows): tick.label for tick in y.ticks}
    x_labels = {_column_at(tick.position, columns): tick.label for tick in x.ticks}

    lines = [y.title]
    for row, marks in enumerate(_curve(x, y, columns, rows, plain=plain)):
        label = y_labels.get(row, "")
        axis = y_tick if label else vertical
        lines.append(f"{label:>{label_width}} {axis}{marks}")
    x_axis = "".join(x_tick if column in x_labels else horizontal for column in range(columns))
    lines.append(corner.rjust(indent) + x_axis)
    lines.append(_line_of_labels(x_labels, indent, indent + columns))
    lines.append(x.title.rjust(indent + columns))
    return "\n".join(line.rstrip() for line in lines)


def _dot_across(position: float, columns: int) -> int:
    """The number of dots from the left edge to a position on the horizontal axis."""
    return round(position * (columns * braille.DOTS_ACROSS - 1))


def _dot_down(position: float, rows: int) -> int:
    """The number of dots from the top edge to a position on the vertical axis."""
    return round((1 - position) * (rows * braille.DOTS_DOWN - 1))


def _column_at(position: float, columns: int) -> int:
    return _dot_across(position, columns) // braille.DOTS_ACROSS


def _row_at(position: float, rows: int) -> int:
    return _dot_down(position, rows) // braille.DOTS_DOWN


def _curve(x: Axis, y: Axis, columns: int, rows: int, *, plain: bool) -> list[str]:
    """The rows of characters that draw a straight line from each point to the next."""
    corners = [
        (_dot_across(x_position, columns), _dot_down(y_position, rows))
        for x_position, y_position in zip(x.positions, y.positions, strict=True)
    ]
    # Each character has a bit for each of its dots.
    bits = [[0] * columns for _ in range(rows)]
    for across, down in _dots_through(corners):
        column, dot_column = divmod(across, braille.DOTS_ACROSS)
        row, dot_row = divmod(down, braille.DOTS_DOWN)
        bits[row][column] |= braille.DOT_BITS[dot_row][dot_column]
    mark = _ascii_mark if plain else braille.character
    return ["".join(map(mark, row_of_bits)) for row_of_bits in bits]


def _ascii_mark(bits: int) -> str:
    return "*" if bits else " "


def _dots_through(corners: list[tuple[int, int]]) -> Iterator[tuple[int, int]]:
    """The dots of the straight lines from each corner to the next, in no particular order."""
    yield corners[0]
    # Many points may fall on the same few dots, so each distinct line is drawn only once.
    for (x0, y0), (x1, y1) in set(itertools.pairwise(corners)):
        steps = max(abs(x1 - x0), abs(y1 - y0))
        for step in range(1, steps + 1):
            yield x0 + round((x1 - x0) * step / steps), y0 + round((y1 - y0) * step / steps)


def _line_of_labels(labels: dict[int, str], indent: int, width: int) -> str:
    """The line under the horizontal axis, given its labels by column.

    Column 0 is `indent` characters into the line. Each label is centred under its column, but is
    moved to stay within the line's `width`. One that would touch the label before is left out.
    """
    line = ""
    for column, label in labels.items():
        centred_start = indent + column - len(label) // 2
        start = max(min(centred_start, width - len(label)), 0)
        if not line or start > len(line):
            line = line.ljust(start) + label
    return line

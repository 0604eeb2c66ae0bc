"""Population against generation, as a small drawing for a web page."""

from typing import NamedTuple

from ..support.quantities import as_integer
from .axes import Axis, Points, axes_for

# These are all in pixels.
_FONT_SIZE = 11
_LETTER_WIDTH = 7
_LINE_HEIGHT = 18
_HALF_DIGIT_HEIGHT = 4
_DESCENDER_HEIGHT = 4
_TICK_SPACING_ACROSS = 130
_TICK_SPACING_DOWN = 45

# Each point is marked with a circle if there are at most this many.
_MOST_MARKERS = 40


class _PlotArea(NamedTuple):
    """The edges, in pixels, of the part of the drawing that the labels leave for the line.

    A *position* on an axis runs from 0 at its low end to 1 at its high end.
    """

    left: int
    right: int
    top: int
    bottom: int

    def across(self, position: float) -> float:
        """The x of a position on the horizontal axis."""
        return round(self.left + position * (self.right - self.left), 1)

    def down(self, position: float) -> float:
        """The y of a position on the vertical axis."""
        return round(self.bottom - position * (self.bottom - self.top), 1)


def chart_svg(points: Points, *, width: int, height: int) -> str:
    """A line chart of (generation, population) pairs, as an `<svg>` element sized in pixels.

    It takes the colour of the text around it, and needs no matplotlib.
    """
    width = as_integer(width, "the width", least=1)
    height = as_integer(height, "the height", least=1)
    # A step is the interval between two ticks. The titles and labels above and below the plot take
    # about the height of one.
    x, y = axes_for(
        points,
        x_steps=max(width // _TICK_SPACING_ACROSS, 1),
        y_steps=max(height // _TICK_SPACING_DOWN - 1, 1),
    )
    y_label_length = max(len(tick.label) for tick in y.ticks)
    last_x_label_length = len(x.ticks[-1].label)  # Half of it hangs beyond the end of the axis.
    area = _PlotArea(
        left=_LETTER_WIDTH * (y_label_length + 1),
        right=width - (_LETTER_WIDTH * (last_x_label_length + 1)) // 2,
        top=(3 * _LINE_HEIGHT) // 2,  # This leaves room for the title of the vertical axis.
        bottom=height - 2 * _LINE_HEIGHT,  # One line is for the labels, and one for the title.
    )
    elements = [
        _text(y.title, 0, _FONT_SIZE, anchor="start"),
        _text(x.title, width, height - _DESCENDER_HEIGHT, anchor="end"),
        *_ticks(x, y, area),
        *_curve(x, y, area),
    ]
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" '
        f'height="{height}" font-size="{_FONT_SIZE}" fill="currentColor">{"".join(elements)}</svg>'
    )


def _ticks(x: Axis, y: Axis, area: _PlotArea) -> list[str]:
    """The labels of both axes, and a faint line across the chart at each label of population."""
    elements = []
    for position, label in y.ticks:
        down = area.down(position)
        path = f"M{area.left} {down}H{area.right}"
        elements.append(f'<path d="{path}" stroke="currentColor" opacity=".2"/>')
        baseline = down + _HALF_DIGIT_HEIGHT
        elements.append(_text(label, area.left - _LETTER_WIDTH, baseline, anchor="end"))
    for position, label in x.ticks:
        baseline = area.bottom + _LINE_HEIGHT
        elements.append(_text(label, area.across(position), baseline, anchor="middle"))
    return elements


def _curve(x: Axis, y: Axis, area: _PlotArea) -> list[str]:
    """The line through the points, and their markers."""
    corners = [
        (area.across(x_position), area.down(y_position))
        for x_position, y_position in zip(x.positions, y.positions, strict=True)
    ]
    line = " ".join(f"{across},{down}" for across, down in corners)
    elements = [f'<polyline points="{line}" fill="none" stroke="currentColor"/>']
    if len(corners) <= _MOST_MARKERS:
        elements += [f'<circle cx="{across}" cy="{down}" r="2"/>' for across, down in corners]
    return elements


def _text(words: str, x: float, y: float, *, anchor: str) -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{words}</text>'

"""Population against generation, as a small drawing for a web page."""

from ..support.quantities import whole
from .axes import Points, axes_for

# In pixels.
_FONT_SIZE, _LETTER_WIDTH, _LINE_HEIGHT = 11, 7, 18
_TICK_SPACING_ACROSS, _TICK_SPACING_DOWN = 130, 45

_MOST_MARKERS = 40


def chart_svg(points: Points, *, width: int, height: int) -> str:
    """A line chart of (generation, population) pairs, as an `<svg>` element of so many pixels.

    It takes the colour of the text around it, and needs no matplotlib.
    """
    width, height = whole(width, "the width", least=1), whole(height, "the height", least=1)
    x, y = axes_for(
        points, max(width // _TICK_SPACING_ACROSS, 1), max(height // _TICK_SPACING_DOWN - 1, 1)
    )
    left = _LETTER_WIDTH * (1 + max(len(label) for _, label in y.ticks))
    right = width - _LETTER_WIDTH * (1 + len(x.ticks[-1][1])) // 2
    top, bottom = 3 * _LINE_HEIGHT // 2, height - 2 * _LINE_HEIGHT

    def across(position: float) -> float:
        return round(left + position * (right - left), 1)

    def down(position: float) -> float:
        return round(bottom - position * (bottom - top), 1)

    marks = [_text(y.title, 0, _FONT_SIZE, "start"), _text(x.title, width, height - 4, "end")]
    for position, label in y.ticks:
        level = down(position)
        marks.append(f'<path d="M{left} {level}H{right}" stroke="currentColor" opacity=".2"/>')
        marks.append(_text(label, left - _LETTER_WIDTH, level + 4, "end"))
    marks += (_text(label, across(at), bottom + _LINE_HEIGHT, "middle") for at, label in x.ticks)
    corners = list(zip(map(across, x.positions), map(down, y.positions), strict=True))
    line = " ".join(f"{column},{row}" for column, row in corners)
    marks.append(f'<polyline points="{line}" fill="none" stroke="currentColor"/>')
    if len(corners) <= _MOST_MARKERS:
        marks += (f'<circle cx="{column}" cy="{row}" r="2"/>' for column, row in corners)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" '
        f'height="{height}" font-size="{_FONT_SIZE}" fill="currentColor">{"".join(marks)}</svg>'
    )


def _text(words: str, x: float, y: float, anchor: str) -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{words}</text>'

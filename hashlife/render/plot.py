"""Population against generation, as a PNG, SVG or PDF drawn by matplotlib."""

from __future__ import annotations

import contextlib
import os
import re
import textwrap
import warnings
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from ..errors import HashlifeError
from ..formats.beside import write_beside
from ..support.arguments import as_path, as_text
from ..support.atomic import replacing
from .axes import Axis, Points, axes_for
from .checks import checked_format
from .svg import xml_safe

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

# The ticks divide an axis into about this many steps.
STEPS_PER_AXIS = 7

# Each point is marked with a circle if there are at most this many.
_MOST_MARKERS = 80

# A title is cut off at about two lines.
_TITLE_LINE_LENGTH = 70
_LONGEST_TITLE = 2 * _TITLE_LINE_LENGTH

LINE_COLOUR = "#1f6fb2"
_GRID_COLOUR = "#e4e7eb"

# A title may be in a script that the font lacks. The plot is still of use, so matplotlib's
# warnings about that are ignored.
_FONT_WARNINGS = "Glyph .* missing|Matplotlib currently does not support"


def check_plot(path: str | os.PathLike[str]) -> None:
    """Raise now whatever would keep `save_plot` from writing to this path."""
    _checked_plot_format(path)


def save_plot(
    points: Points, path: str | os.PathLike[str], *, title: str = "", y: str | None = None
) -> None:
    """Plot (generation, population) pairs to a `.png`, `.svg` or `.pdf` file.

    An axis is logarithmic where a linear one would crowd the points. To choose the scale of the
    population's axis yourself, give `y` as `linear` or `log`. Plotting needs matplotlib.
    """
    with plotting(path, as_text(title, "the title")) as new_panel:
        x_axis, y_axis = axes_for(points, x_steps=STEPS_PER_AXIS, y_steps=STEPS_PER_AXIS, y_scale=y)
        marker = "o" if len(x_axis.positions) <= _MOST_MARKERS else ""
        new_panel(x_axis, y_axis).plot(
            x_axis.positions,
            y_axis.positions,
            color=LINE_COLOUR,
            linewidth=1.4,
            marker=marker,
            markersize=3.5,
        )


@contextlib.contextmanager
def plotting(path: str | os.PathLike[str], title: str) -> Iterator[Callable[[Axis, Axis], Axes]]:
    """Gives a function that makes the panel to draw in, and saves that at the end of the block."""
    format = _checked_plot_format(path)

    import matplotlib.style
    from matplotlib.figure import Figure

    # The same points must give the same file. So the user's matplotlibrc is overridden, the ids in
    # an SVG get a fixed salt, and no date is saved. A `fonttype` of "none" keeps text as text.
    # In a PDF, 42 embeds TrueType fonts, as many journals refuse the default Type 3.
    style = ["default", {"svg.hashsalt": "hashlife", "svg.fonttype": "none", "pdf.fonttype": 42}]
    date = "CreationDate" if format == "pdf" else "Date"
    with matplotlib.style.context(style), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", _FONT_WARNINGS)
        figure = Figure(figsize=(7.5, 4.5), dpi=120, layout="constrained")
        yield lambda x, y: _panel(figure, x, y, title)
        with replacing(os.fspath(path)) as file:
            figure.savefig(file, format=format, metadata={date: None})


def save_plot_beside(
    points: Points, path: str | os.PathLike[str], *, title: str = "", y: str | None = None
) -> str:
    """Plot as `save_plot` does, but under a new name such as `plot.kept.svg`, and return that name.

    The name is chosen as by `hashlife.save_beside`.
    """
    suffix = os.path.splitext(as_path(path, "the path"))[1]
    return write_beside(path, suffix, lambda name: save_plot(points, name, title=title, y=y))


def _checked_plot_format(path: str | os.PathLike[str]) -> str:
    """The format that the path names. It also checks that matplotlib is there to write it."""
    format = checked_format(path, "a plot", "png", "svg", "pdf")
    try:
        import matplotlib  # noqa: F401
    except ImportError:
        raise HashlifeError(
            "a plot needs matplotlib, which is not installed; in hashlife's source folder, run "
            "pip install -e '.[plot]'"
        ) from None
    return format


def _panel(figure: Figure, x: Axis, y: Axis, title: str) -> Axes:
    # Each `Axis` has already scaled its points and ticks to positions from 0 to 1. These limits
    # leave a little room around them.
    panel = figure.add_subplot(xlim=(-0.02, 1.02), ylim=(-0.03, 1.03))
    for side, axis in ((panel.xaxis, x), (panel.yaxis, y)):
        positions = [tick.position for tick in axis.ticks]
        labels = [_typeset(tick.label) for tick in axis.ticks]
        side.set_ticks(positions, labels)
        side.set_label_text(axis.title)
    panel.set_title(_heading(title), loc="left", parse_math=False)
    panel.grid(color=_GRID_COLOUR)
    panel.spines[["top", "right"]].set_visible(False)
    return panel


def _heading(title: str) -> str:
    """The title as it is drawn: with only safe characters, shortened and wrapped."""
    return textwrap.fill(xml_safe(title)[:_LONGEST_TITLE], _TITLE_LINE_LENGTH)


def _typeset(label: str) -> str:
    """Rewrites a label such as `2.5e18` so that matplotlib draws it with a raised exponent."""
    match = re.fullmatch(r"([\d.]+)e(\d+)", label)
    if not match:
        return label
    mantissa, exponent = match.groups()
    factor = "" if mantissa == "1" else rf"{mantissa}\times"
    return f"${factor}10^{{{exponent}}}$"  # This is TeX, such as `$2.5\times10^{18}$`.

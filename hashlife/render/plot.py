"""Population against generation, as a PNG or SVG drawn by matplotlib."""

from __future__ import annotations

import os
import re
import textwrap
import warnings
from typing import TYPE_CHECKING

from ..errors import HashlifeError
from ..formats.keeping import write_beside
from ..support.arguments import as_path, as_text
from ..support.atomic import replacing
from ..support.wording import printable
from .axes import Axis, Points, axes_for
from .checks import checked_format

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MOST_MARKERS = 80
_LONGEST_TITLE = 140


def check_plot(path: str | os.PathLike[str]) -> None:
    """Raise now whatever would keep `save_plot` from writing to this path."""
    _plot_format(path)


def save_plot(
    points: Points, path: str | os.PathLike[str], *, title: str = "", y: str | None = None
) -> None:
    """Plot (generation, population) pairs to a `.png` or `.svg` file.

    An axis is logarithmic where a linear one would crowd the points, unless `y` is `linear` or
    `log`. Needs matplotlib.
    """
    format, title = _plot_format(path), as_text(title, "the title")
    axes = axes_for(points, 7, 7, y)

    import matplotlib.style

    # The same points give the same file, whatever the user's matplotlibrc says.
    style = ["default", {"svg.hashsalt": "hashlife", "svg.fonttype": "none"}]
    with matplotlib.style.context(style), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        figure = _figure(*axes, title)
        with replacing(os.fspath(path)) as file:
            figure.savefig(file, format=format, metadata={"Date": None})


def save_plot_beside(
    points: Points, path: str | os.PathLike[str], *, title: str = "", y: str | None = None
) -> str:
    """As `save_plot`, but under a new name such as `plot.kept.svg`, which it returns. The name is
    chosen as by `hashlife.save_beside`."""
    suffix = os.path.splitext(as_path(path, "the path"))[1]
    return write_beside(path, suffix, lambda name: save_plot(points, name, title=title, y=y))


def _plot_format(path: str | os.PathLike[str]) -> str:
    format = checked_format(path, "a plot", "png", "svg")
    try:
        import matplotlib  # noqa: F401
    except ImportError:
        raise HashlifeError(
            "a plot needs matplotlib, which is not installed; in hashlife's source folder, run "
            "pip install -e '.[plot]'"
        ) from None
    return format


def _figure(x: Axis, y: Axis, title: str) -> Figure:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7.5, 4.5), dpi=120, layout="constrained")
    panel = figure.add_subplot(xlim=(-0.02, 1.02), ylim=(-0.03, 1.03))
    marker = "o" if len(x.positions) <= _MOST_MARKERS else ""
    panel.plot(x.positions, y.positions, color="#1f6fb2", linewidth=1.4, marker=marker, ms=3.5)
    for side, axis in ((panel.xaxis, x), (panel.yaxis, y)):
        positions, labels = zip(*axis.ticks, strict=True)
        side.set_ticks(positions, [_typeset(label) for label in labels])
        side.set_label_text(axis.title)
    # These two are the only printable characters that XML, and so SVG, cannot hold.
    title = re.sub("[\ufffe\uffff]", "\ufffd", printable(title))
    heading = textwrap.fill(title[:_LONGEST_TITLE], _LONGEST_TITLE // 2)
    panel.set_title(heading, loc="left", parse_math=False)
    panel.grid(color="#e4e7eb")
    panel.spines[["top", "right"]].set_visible(False)
    return figure


def _typeset(label: str) -> str:
    """`2.5e18` with a real exponent."""
    if not (match := re.fullmatch(r"([\d.]+)e(\d+)", label)):
        return label
    factor = "" if match[1] == "1" else rf"{match[1]}\times"
    return f"${factor}10^{{{match[2]}}}$"

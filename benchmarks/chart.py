"""Draws the bar chart at the top of docs/performance.md."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_WIDTH_INCHES = 8
_INCHES_PER_WORKLOAD = 0.42
_MARGINS_INCHES = 1.1

# Workloads are 1 apart on the vertical axis, and each has two bars of this thickness.
_BAR_THICKNESS = 0.4

_LIGHT_BLUE = "#9dbcd9"
_DARK_BLUE = "#1f5f99"
_RED = "#b3261e"


class Speeds(NamedTuple):
    """hashlife's speed on one workload, as a multiple of the faster rival's."""

    one_thread: float
    two_threads: float


def save_chart(speeds: Mapping[str, Speeds], path: Path) -> None:
    """Saves a chart with two bars for each workload, and a line at the rival's speed."""
    from matplotlib.figure import Figure

    height_inches = _INCHES_PER_WORKLOAD * len(speeds) + _MARGINS_INCHES
    figure = Figure(figsize=(_WIDTH_INCHES, height_inches), layout="constrained")
    axes = figure.subplots()

    on_one = [each.one_thread for each in speeds.values()]
    on_two = [each.two_threads for each in speeds.values()]
    _draw_bars(axes, on_one, offset=-_BAR_THICKNESS / 2, colour=_LIGHT_BLUE, label="1 thread")
    _draw_bars(axes, on_two, offset=_BAR_THICKNESS / 2, colour=_DARK_BLUE, label="2 threads")
    axes.axvline(1, color=_RED, linewidth=1, label="the faster rival")

    axes.set_yticks(range(len(speeds)), list(speeds))
    axes.invert_yaxis()
    axes.set_xlabel("speed, as a multiple of the faster of Golly and lifelib")
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside upper right", ncols=3, frameon=False)
    figure.savefig(path, dpi=110)


def _draw_bars(axes: Axes, lengths: list[float], *, offset: float, colour: str, label: str) -> None:
    """Draws one bar for each workload, `offset` away from the workload's own line."""
    positions = [index + offset for index in range(len(lengths))]
    bars = axes.barh(positions, lengths, height=_BAR_THICKNESS, color=colour, label=label)
    axes.bar_label(bars, fmt="%.1f×", padding=3, fontsize=8)

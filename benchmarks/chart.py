"""The bar chart of docs/performance.md."""

from collections.abc import Mapping
from pathlib import Path


def save_chart(ratios: Mapping[str, tuple[float, float]], path: Path) -> None:
    """`ratios` gives each workload's speed on one thread and on two."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(8, 0.42 * len(ratios) + 1.1), layout="constrained")
    axes = figure.subplots()
    for index, (label, colour) in enumerate([("1 thread", "#9dbcd9"), ("2 threads", "#1f5f99")]):
        rows = [row + 0.4 * index - 0.2 for row in range(len(ratios))]
        speeds = [pair[index] for pair in ratios.values()]
        bars = axes.barh(rows, speeds, height=0.4, color=colour, label=label)
        axes.bar_label(bars, fmt="%.1f×", padding=3, fontsize=8)
    axes.axvline(1, color="#b3261e", linewidth=1, label="the faster rival")
    axes.set_yticks(range(len(ratios)), list(ratios))
    axes.invert_yaxis()
    axes.set_xlabel("speed, as a multiple of the faster of Golly and lifelib")
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside upper right", ncols=3, frameon=False)
    figure.savefig(path, dpi=110)

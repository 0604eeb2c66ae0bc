"""A pattern's population with its law drawn over it, as a PNG, SVG or PDF."""

from __future__ import annotations

import os
import re
from typing import TYPE_CHECKING

from ..pattern import Pattern, check_pattern
from ..support.arguments import as_text, wrong_type
from ..support.budget import Budget
from .axes import Axis, linear_axis, logarithmic_axis
from .plot import LINE_COLOUR, STEPS_PER_AXIS, plotting

if TYPE_CHECKING:
    from ..prediction.results import Growth

_LAW_COLOUR = "#d1495b"
_MINIMUM_COLOUR = "#555b63"

# Slow teeth are shown at a late age, and fill the plot. So it has fewer labels, and is taller than
# its axis to leave room for the legend.
_STEPS_FOR_LONG_LABELS = 4
_TOP_ABOVE_TEETH = 1.4


def save_growth_plot(
    pattern: Pattern,
    law: Growth,
    path: str | os.PathLike[str],
    *,
    title: str = "",
    time_limit: float | str | None = None,
) -> None:
    """Plot a pattern's population to a `.png`, `.svg` or `.pdf` file, with its law over it.

    `law` is what `pattern.growth()` gave. The generations and the axes are chosen to show that law,
    and every tooth of a sawtooth. If `time_limit` runs out, the plot ends at the generation that
    was reached. Plotting needs matplotlib.
    """
    from ..prediction.laws.curve import curve_of, has_slow_teeth
    from ..prediction.results import Growth

    check_pattern(pattern)
    if not isinstance(law, Growth):
        raise wrong_type(law, "the law", "the result of growth()")
    with plotting(path, as_text(title, "the title")) as new_panel:
        curve = curve_of(pattern.without_marks(), law, Budget(time_limit))
        # A logarithmic axis has no place for the start itself.
        samples = [sample for sample in curve.samples if sample.age > 0] or curve.samples
        minimum = [] if law.minimum is None else [law.minimum]

        # Each axis is given the values of all the lines, one line after another.
        ages = [sample.age for sample in [*samples, *curve.law]]
        values = [*(sample.value for sample in [*samples, *curve.law]), *minimum]
        x_title = "generation t" if pattern.generation == 0 else "generations since the start, t"
        is_y_linear = has_slow_teeth(law) or law.law in ("bounded", "logarithmic")
        y = _axis(law.of, values, is_linear=is_y_linear)
        if has_slow_teeth(law):
            x = linear_axis(x_title, ages, _STEPS_FOR_LONG_LABELS)
        else:
            x = _axis(x_title, ages, is_linear=False)

        panel = new_panel(x, y)
        if has_slow_teeth(law):
            panel.set_ylim(top=_TOP_ABOVE_TEETH)
        of_samples = slice(len(samples))
        of_law = slice(len(samples), len(ages))
        panel.plot(
            x.positions[of_samples],
            y.positions[of_samples],
            color=LINE_COLOUR,
            linewidth=0.9,
            label=law.of,
        )
        if curve.law:
            panel.plot(
                x.positions[of_law],
                y.positions[of_law],
                color=_LAW_COLOUR,
                linestyle="--",
                label=_typeset(curve.label),
            )
        if minimum:
            label = f"minimum: {law.minimum:,}"
            panel.axhline(y.positions[-1], color=_MINIMUM_COLOUR, linestyle=":", label=label)
        heading = f"{law.law.replace('_', ' ')}, {law.certainty}" if law.certainty else None
        panel.legend(title=heading, loc="upper left", alignment="left", framealpha=0.9)


def _axis(title: str, values: list[int], *, is_linear: bool) -> Axis:
    if is_linear or len({value for value in values if value}) < 2:
        return linear_axis(title, values, STEPS_PER_AXIS)
    return logarithmic_axis(title, values, STEPS_PER_AXIS)


def _typeset(label: str) -> str:
    """Rewrites the powers and logarithms in a label as TeX, which matplotlib draws."""
    label = re.sub(r"\^([\d.]+)", r"$^{\1}$", label)
    return label.replace("log2", "log$_2$")

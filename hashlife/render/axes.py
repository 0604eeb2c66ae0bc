"""The axes of a plot. Values stay integers until they are positions, so any size will do."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from ..errors import ArgumentError
from ..support.arguments import as_several, as_tuple
from ..support.arithmetic import round_step
from ..support.quantities import whole
from .labels import numeral

_LONGEST_LABEL = 11
_LAST_PLAIN_POWER = 6
_MOST_STEPS, _LEAST_TOOTH = 10, 300


Points = Sequence[tuple[int, int]]


class Axis(NamedTuple):
    """Positions run from 0 at one end to 1 at the other."""

    title: str
    positions: list[float]
    ticks: list[tuple[float, str]]


def axes_for(points: Points, x_steps: int, y_steps: int, y: str | None = None) -> tuple[Axis, Axis]:
    """Generation and population, in order of generation, each in about that many steps."""
    checked = sorted(map(_as_point, as_several(points, "the points", "a series of pairs")))
    if not checked:
        raise ArgumentError("there is nothing to plot; give at least one (generation, population)")
    generations, populations = zip(*checked, strict=True)
    # A power law is straight only if both axes are logarithmic, or neither.
    log_x = _spans_decades(generations) and _bunched_low(generations)
    log_y = _spans_decades(populations) and (log_x or _bunched_low(populations))
    if y not in (None, "linear", "log"):
        raise ArgumentError("the y axis is 'linear' or 'log'")
    log_y = y == "log" if y else log_y and not _has_teeth(populations)
    log_y &= len({*populations} - {0}) > 1
    return (
        (_logarithmic if log_x else _linear)("generation", generations, min(x_steps, _MOST_STEPS)),
        (_logarithmic if log_y else _linear)("population", populations, min(y_steps, _MOST_STEPS)),
    )


def _as_point(point: tuple[int, int]) -> tuple[int, int]:
    generation, population = as_tuple(point, 2, "each point is a pair (generation, population)")
    return whole(generation, "a generation", least=0), whole(population, "a population", least=0)


def _spans_decades(values: Sequence[int]) -> bool:
    return max(values) >= 100 * min(filter(None, values), default=1)


def _has_teeth(values: Sequence[int]) -> bool:
    """Whether they fall to a third of a peak, and then pass it. A logarithm rounds such teeth."""
    peak, has_fallen = 0, False
    for value in values:
        if has_fallen and value > peak:
            return True
        peak = max(peak, value)
        has_fallen |= peak >= _LEAST_TOOTH and 3 * value <= peak
    return False


def _bunched_low(values: Sequence[int]) -> bool:
    """Whether a linear axis would crowd half of the nonzero values into its first tenth."""
    nonzero = sorted(filter(None, values))
    return 10 * nonzero[(len(nonzero) - 1) // 2] <= nonzero[-1]


def _linear(title: str, values: Sequence[int], steps: int) -> Axis:
    low, high = min(values), max(values)
    if low == high:
        return Axis(title, [0.5] * len(values), [(0.5, numeral(low))])
    if 3 * low <= high:
        low = 0
    step = round_step(high - low, steps)
    first, last = low // step * step, -(-high // step) * step
    labels = [numeral(mark, digits=math.inf) for mark in range(first, last + 1, step)]
    if any(len(label) > _LONGEST_LABEL for label in labels):
        # The values differ only in their last digits, so the ticks count from the least.
        distances = [value - low for value in values]
        return _linear(f"{title}, counted from {numeral(low)}", distances, steps)
    ticks = [(index / (len(labels) - 1), label) for index, label in enumerate(labels)]
    return Axis(title, [(value - first) / (last - first) for value in values], ticks)


def _logarithmic(title: str, values: Sequence[int], steps: int) -> Axis:
    low, high = math.log10(min(filter(None, values))), math.log10(max(values))
    step = round_step(math.ceil(high - low), steps)
    first, last = math.floor(low / step) * step, math.ceil(round(high, 9) / step) * step
    is_plain, powers = last <= _LAST_PLAIN_POWER, range(first, last + 1, step)
    marks = [(float(n), numeral(10**n) if is_plain or not n else f"1e{n}") for n in powers]
    # Zero has no logarithm. It gets a tick of its own, short of the others.
    start = first - step / 2 if 0 in values else first
    if 0 in values:
        marks.insert(0, (start, "0"))
    span = last - start
    positions = [(math.log10(value) - start) / span if value else 0.0 for value in values]
    ticks = [((power - start) / span, label) for power, label in marks]
    return Axis(f"{title} (log scale)", positions, ticks)

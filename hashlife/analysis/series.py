"""Populations at many generations, and the spacing of those generations."""

import itertools
from collections.abc import Iterable, Iterator, Sequence

from ..boxes import as_box
from ..pattern import Pattern, check_pattern, tree_of
from ..prediction.laws.far import FarLaw
from ..support.arguments import as_several
from ..support.arithmetic import round_step
from ..support.budget import Budget
from ..support.quantities import bounded, whole

_ROUND_STEPS = 100

# Beyond those of the largest generation, so that rounding errors never reach the units.
_SPARE_DIGITS = 30


def populations(
    pattern: Pattern, generations: Iterable[int], *, window: Sequence[int] | None = None
) -> list[int]:
    """The population after each of these numbers of generations, in the order given.

    With a window (x, y, width, height), only the cells in it are counted. To have each sample
    as soon as it is known, use `hashlife.Run`.
    """
    check_pattern(pattern)
    generations = as_several(generations, "the generations", "several numbers, as in [0, 10, 100]")
    wanted = [bounded(number, "the number of generations", least=0) for number in generations]
    box = None if window is None else as_box(window)
    pattern = pattern.without_marks()
    counts, start, law = {}, pattern.generation, FarLaw(pattern)
    for number in sorted(set(wanted)):
        if box or (count := law.population_at(start + number, Budget())) is None:
            pattern = pattern.advance(start + number - pattern.generation)
            count = tree_of(pattern).population_within(box) if box else pattern.population
        counts[number] = count
    return [counts[number] for number in wanted]


def even_generations(first: int, last: int, every: int | None = None) -> Iterator[int]:
    """`first`, every so many generations from it, and `last`.

    By default the step is 1, 2 or 5 times a power of ten, and gives at most 101 generations.
    """
    first = bounded(first, "the first generation", least=0)
    last = bounded(last, "the last generation", least=first)
    if every is None:
        every = round_step(last - first, _ROUND_STEPS)
    return itertools.chain(range(first, last, whole(every, "every", least=1)), [last])


def log_generations(first: int, last: int, points: int) -> Iterator[int]:
    """That many generations from `first` to `last`, evenly spaced on a logarithmic scale.

    Each is the nearest integer to its place, or the next one free. There are fewer only if
    fewer exist. A single point is `last`.
    """
    first = bounded(first, "the first generation", least=1)
    last = bounded(last, "the last generation", least=first)
    steps = whole(points, "the number of points", least=1) - 1
    if steps >= last - first:
        return iter(range(first, last + 1))
    return _geometric(first, last, steps) if steps else iter([last])


def _geometric(first: int, last: int, steps: int) -> Iterator[int]:
    from decimal import Context, Decimal

    step_digits = steps.bit_length() // 3
    rough = Context(prec=step_digits + _SPARE_DIGITS)
    exact = Context(prec=last.bit_length() // 3 + rough.prec)
    whole_ratio = exact.divide(last, first)
    ratio = rough.exp(rough.divide(rough.ln(rough.plus(whole_ratio)), steps))
    # Newton's method, as logarithms of thousands of digits are slow. Each round doubles the digits.
    for _ in range((exact.prec // _SPARE_DIGITS).bit_length() + 1):
        shortfall = exact.subtract(exact.divide(whole_ratio, exact.power(ratio, steps)), 1)
        ratio = exact.fma(ratio, exact.divide(shortfall, steps), ratio)

    place, generation = Decimal(first), first - 1
    for _ in range(steps):
        generation = max(generation + 1, int(exact.to_integral_value(place)))
        yield generation
        place = exact.multiply(place, ratio)
    yield last

"""Populations at many generations, and the spacing of those generations."""

import itertools
from collections.abc import Iterable, Iterator, Sequence

from ..boxes import as_box
from ..pattern import Pattern, check_pattern, tree_of
from ..prediction.laws.far import FarLaw
from ..support.arguments import as_iterable
from ..support.arithmetic import round_step
from ..support.budget import Budget
from ..support.quantities import as_integer, bounded

# If `even_generations` is given no step, it chooses a round one that makes at most this many steps.
_MOST_ROUND_STEPS = 100

# A logarithmic scale is worked out to this many more digits than its last generation has, so that
# rounding errors stay far smaller than one generation.
_SPARE_DIGITS = 30


def populations(
    pattern: Pattern, generations: Iterable[int], *, window: Sequence[int] | None = None
) -> list[int]:
    """The population after each of these numbers of generations, in the order given.

    With a window (x, y, width, height), only the cells in it are counted. To have each sample
    as soon as it is known, use `hashlife.Run`.
    """
    check_pattern(pattern)
    generations = as_iterable(generations, "the generations", "several numbers, as in [0, 10, 100]")
    wanted = [bounded(number, "the number of generations", least=0) for number in generations]
    box = None if window is None else as_box(window)
    pattern = pattern.without_marks()
    start = pattern.generation
    # At a vast age, a proved formula may give the whole population without any advance.
    far_law = FarLaw(pattern)
    counts = {}
    for age in sorted(set(wanted)):
        count = None if box else far_law.population_at(start + age, Budget())
        if count is None:
            pattern = pattern.advance(start + age - pattern.generation)
            count = tree_of(pattern).population_within(box) if box else pattern.population
        counts[age] = count
    return [counts[age] for age in wanted]


def even_generations(first: int, last: int, every: int | None = None) -> Iterator[int]:
    """The generations `first` and `last`, and those between at steps of `every` from the first.

    By default the step is 1, 2 or 5 times a power of ten, and gives at most 101 generations.
    """
    first = bounded(first, "the first generation", least=0)
    last = bounded(last, "the last generation", least=first)
    if every is None:
        every = round_step(last - first, _MOST_ROUND_STEPS)
    return itertools.chain(range(first, last, as_integer(every, "every", least=1)), [last])


def log_generations(first: int, last: int, points: int) -> Iterator[int]:
    """Gives `points` generations from `first` to `last`, evenly spaced on a logarithmic scale.

    Each point is rounded to the nearest generation, or moved on to the next if that is taken. If
    the range has too few generations, all of them are given. A single point is `last`.
    """
    first = bounded(first, "the first generation", least=1)
    last = bounded(last, "the last generation", least=first)
    steps = as_integer(points, "the number of points", least=1) - 1
    if steps >= last - first:
        return iter(range(first, last + 1))
    if steps == 0:
        return iter([last])
    return _geometric(first, last, steps)


def _geometric(first: int, last: int, steps: int) -> Iterator[int]:
    """Rising whole numbers, near to a geometric series from `first` to `last` in `steps` steps."""
    from decimal import Context, Decimal

    # A precision is in decimal digits, and a third of a number's bits is enough of those to hold
    # it. Each step adds to the rounding error, so both precisions allow for the digits of `steps`.
    rough = Context(prec=steps.bit_length() // 3 + _SPARE_DIGITS)
    exact = Context(prec=last.bit_length() // 3 + rough.prec)

    # The ratio of one step is a root of the whole ratio. Logarithms of thousands of digits are
    # slow, so they give only a rough root. Each round of Newton's method then doubles its digits.
    whole_ratio = exact.divide(last, first)
    whole_logarithm = rough.ln(rough.plus(whole_ratio))
    ratio = rough.exp(rough.divide(whole_logarithm, steps))
    # The rough root has about _SPARE_DIGITS right digits, which must double until they are enough.
    rounds = (exact.prec // _SPARE_DIGITS).bit_length() + 1
    for _ in range(rounds):
        # The shortfall is whole_ratio / ratio^steps - 1. The ratio is then multiplied by
        # 1 + shortfall / steps.
        shortfall = exact.subtract(exact.divide(whole_ratio, exact.power(ratio, steps)), 1)
        ratio = exact.fma(ratio, exact.divide(shortfall, steps), ratio)

    place = Decimal(first)
    next_free = first
    for _ in range(steps):
        generation = max(int(exact.to_integral_value(place)), next_free)
        yield generation
        next_free = generation + 1
        place = exact.multiply(place, ratio)
    yield last

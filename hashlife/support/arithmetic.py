"""Whole-number questions that several layers ask."""

import itertools
import math
from collections.abc import Callable

from .budget import Budget

# Once trial division has come this far, `least_period` tries leaving out all the larger factors.
_SMALL_FACTOR = 1000


def round_step(span: int, steps: int) -> int:
    """The least of 1, 2, 5, 10, 20... that covers the span in that many steps."""
    start = max(int(math.log10(max(span // steps, 1))) - 1, 0)
    candidates = (digit * int(10**power) for power in itertools.count(start) for digit in (1, 2, 5))
    return next(step for step in candidates if step * steps >= span)


def least_period(
    multiple: int, is_period: Callable[[int], bool], budget: Budget | None = None
) -> int:
    """The least period, given any period. It divides every other, so each prime is tried alone."""
    budget = budget or Budget()
    unfactored, prime = multiple, 1
    while unfactored > 1:
        budget.spend(4)
        prime = unfactored if (prime + 1) ** 2 > unfactored else prime + 1
        least = multiple
        while unfactored % prime == 0:
            unfactored, least = unfactored // prime, least // prime
        while least < multiple and not is_period(least):
            least *= prime
        multiple = least
        # What is left may be too hard to factor, and is rarely part of the least period.
        if prime == _SMALL_FACTOR and is_period(multiple // unfactored):
            return multiple // unfactored
    return multiple

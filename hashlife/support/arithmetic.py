"""Calculations on whole numbers that several layers need."""

import math
from collections.abc import Callable

from .budget import Budget

# `least_period` finds prime factors by trying each divisor in turn. When it reaches this one, it
# tests whether all the larger prime factors can be left out at once.
_LAST_SMALL_DIVISOR = 1000

# Each divisor that is tried costs the budget this much work.
_WORK_PER_DIVISOR = 4


def round_step(span: int, steps: int) -> int:
    """The smallest step in the series 1, 2, 5, 10, 20... for which `step * steps >= span`."""
    # The search starts one power of ten too low, in case the logarithm has been rounded up.
    rough_step = max(span // steps, 1)
    exponent = max(int(math.log10(rough_step)) - 1, 0)
    power_of_ten: int = 10**exponent
    while True:
        for digit in (1, 2, 5):
            step = digit * power_of_ten
            if step * steps >= span:
                return step
        power_of_ten *= 10


def least_period(
    multiple: int, is_period: Callable[[int], bool], budget: Budget | None = None
) -> int:
    """The least period of something, given a `multiple` of it and a test of any candidate.

    The least period divides every other period. So the prime factors of the multiple can be taken
    one at a time: each is divided out altogether, and then put back as often as it must be.
    """
    budget = budget or Budget()
    period = multiple
    unfactored = multiple  # This is what is left once the primes tried so far are divided out.
    divisor = 1
    while unfactored > 1:
        budget.spend(_WORK_PER_DIVISOR)
        divisor += 1
        if divisor * divisor > unfactored:
            divisor = unfactored  # It has no smaller factor, so it is prime.

        # Both loops do nothing unless the divisor is a prime factor of the multiple.
        candidate = period
        while unfactored % divisor == 0:
            unfactored //= divisor
            candidate //= divisor
        while candidate < period and not is_period(candidate):
            candidate *= divisor
        period = candidate

        # `unfactored` may be too hard to factor, and is rarely part of the least period. So the
        # period is tried without it.
        if divisor == _LAST_SMALL_DIVISOR and is_period(period // unfactored):
            return period // unfactored
    return period

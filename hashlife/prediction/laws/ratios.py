"""Recognising a simple fraction in a measured ratio.

A number is very close to a simple fraction just when its continued fraction has a very large term.
The fraction is what remains when the continued fraction is cut off before that term.
"""

import math
from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import NamedTuple

# A term this large in a continued fraction is rarely chance.
_TELLING_TERM = 1 << 10


class _Convergent(NamedTuple):
    """A continued fraction that has been cut off. Convergents compare by `next_term` first."""

    next_term: float
    """The first term that was cut off. It is infinite if `fraction` is exactly the number."""
    fraction: Fraction


def simple_fraction(estimates: Iterable[Fraction], most_denominator: int) -> Fraction | None:
    """The fraction to which one of the estimates is most strikingly close, if there is one."""
    convergents: list[_Convergent] = []
    for estimate in estimates:
        convergents += _convergents(estimate, most_denominator)
    best = max(convergents, default=None)
    return best.fraction if best and best.next_term >= _TELLING_TERM else None


def _convergents(number: Fraction, most_denominator: int) -> Iterator[_Convergent]:
    """The number's convergents, from the shortest on, until their denominators are too large."""
    # Each numerator is the new term times the last numerator, plus the one before that. The same
    # goes for the denominators. By convention, the two fractions before the first are 0/1 and 1/0.
    earlier_numerator, numerator = 0, 1
    earlier_denominator, denominator = 1, 0
    while True:
        term, rest = divmod(number, 1)
        earlier_numerator, numerator = numerator, earlier_numerator + term * numerator
        earlier_denominator, denominator = denominator, earlier_denominator + term * denominator
        if denominator > most_denominator:
            return
        if rest == 0:
            yield _Convergent(math.inf, Fraction(numerator, denominator))
            return
        number = 1 / rest
        yield _Convergent(math.floor(number), Fraction(numerator, denominator))

"""Exact numbers, sizes and durations: reading them as people write them, and checking their limits.

Throughout, `what` is the quantity's name in a message, such as "the generation".
"""

import math
import operator
import re
from typing import SupportsIndex

from ..errors import ArgumentError, LimitError
from .arguments import as_text, wrong_type
from .wording import brief, from_digits, quoted, size_text

# No generation or coordinate may be further from zero than LIMIT.
LIMIT_LOG2 = 65536
LIMIT = 1 << LIMIT_LOG2

# A number with more digits than this is refused without being converted. LIMIT has only 19,729.
MOST_DIGITS = 20_000

# The argument `max_size=` is the most bytes that an output may take. This is its default.
_DEFAULT_MAX_BYTES = 1 << 30

# This `max_size` refuses nothing. It is for checkpoints and the like, which are no larger than the
# memory that is already in use.
NO_SIZE_LIMIT = 1 << 60

_LITERAL = (
    r"(\d{1,3}(?:,\d{3})+|\d+(?:_\d+)*)"  # The integer part: 1,000 or 1_000 or 1000.
    r"(?:\.(\d+))?"  # The fraction.
    r"(?:e([+-]?\d+))?"  # The exponent.
)
_SPACED_OPERATOR = r"\s*([-+*^])\s*"
_SIGN_OF_A_TERM = r"(?<!e)([+-])"  # The sign in `1e+6` belongs to the exponent.
_SPELLINGS = "write it like 1000000, 1,000,000, 1e6, 10^6 or 2^64+3"

_SIZE = (
    r"(\d{1,20}(?:\.\d{1,20})?) *"  # The number, which may have a fraction.
    r"(?:([kmgt])i?)?b?"  # The unit, as in `k`, `kb` or `kib`.
)
_BYTES_PER_UNIT = {"": 1, "k": 1 << 10, "m": 1 << 20, "g": 1 << 30, "t": 1 << 40}

# A duration such as `1h30m` is a series of these.
_DURATION_TERM = (
    r"(\d{1,12}(?:\.\d{1,12})?|\.\d{1,12}) *"  # The number: 1 or 1.5 or .5.
    r"(ms|sec|s|min|m|h|d|$) *"  # The unit, which only the last term may leave out.
)
_SECONDS_PER_UNIT = {
    "": 1,
    "ms": 0.001,
    "s": 1,
    "sec": 1,
    "m": 60,
    "min": 60,
    "h": 3600,
    "d": 86400,
}


def beyond_limit(what: str) -> LimitError:
    """The error to raise for a number that is further from zero than LIMIT."""
    return LimitError(f"{what} is beyond the limit of 2^{LIMIT_LOG2}; use a smaller one")


def as_integer(value: SupportsIndex, what: str, *, least: int | None = None) -> int:
    """Returns an argument as an exact integer. A float is refused, as it may have been rounded."""
    try:
        number = operator.index(value)
    except TypeError:
        raise ArgumentError(
            f"{what} must be an integer, not a {type(value).__name__}; write 10**9 rather than 1e9"
        ) from None
    if least is not None and number < least:
        raise ArgumentError(f"{what} must be at least {least}, not {brief(number)}")
    return number


def bounded(value: SupportsIndex, what: str, *, least: int | None = None) -> int:
    """Returns a generation or a coordinate as an exact integer, which must be within LIMIT."""
    number = as_integer(value, what, least=least)
    if number.bit_length() > LIMIT_LOG2 and abs(number) > LIMIT:  # The first test is the quicker.
        raise beyond_limit(what)
    return number


def not_past(value: SupportsIndex, now: int) -> int:
    """Returns a generation as an exact integer, which must be from `now` to LIMIT."""
    generation = bounded(value, "the generation", least=0)
    if generation < now:
        raise ArgumentError(
            f"generation {brief(generation)} is already past: the pattern is at {brief(now)}; "
            "give a later one"
        )
    return generation


def parse_number(text: str) -> int:
    """Read an exact integer: `1,000,000`, `1_000`, `2.5e9`, `10^9`, `2**64`, `3*2^64-1`.

    A number beyond 2^65536 is refused before it is built.
    """
    what = f"the number {quoted(as_text(text, 'a number to parse'))}"
    if len(text) > 2 * MOST_DIGITS:  # This leaves room for separators between the digits.
        raise beyond_limit(what)
    expression = re.sub(_SPACED_OPERATOR, r"\1", text.strip().lower()).replace("**", "^")
    if not expression:
        raise ArgumentError(f"no number was given; {_SPELLINGS}")
    if not expression.startswith(("+", "-")):
        expression = "+" + expression

    # The expression is a sum of terms, and each term is a product of factors. A factor is a *tower*
    # of one or more literals, such as `3` or `2^2^6`.
    pieces = re.split(_SIGN_OF_A_TERM, expression)  # For example, ["", "+", "3*2^64", "-", "1"].
    total = 0
    for sign, term in zip(pieces[1::2], pieces[2::2], strict=True):
        product = 1
        for factor in term.split("*"):
            tower = [_literal(literal, text) for literal in factor.split("^")]
            product = bounded(product * _power(tower, what), what)
        total += product if sign == "+" else -product
    return bounded(total, what)


def _power(tower: list[int], what: str) -> int:
    """The value of `a^b^c`, given [a, b, c]. As in mathematics, that is `a^(b^c)`."""
    value = tower[-1]
    for base in reversed(tower[:-1]):
        # A power that is sure to pass LIMIT is refused before it is built. `value` is tested alone
        # first, as a vast one would overflow a float when it is multiplied.
        if base > 1 and (value > LIMIT_LOG2 or value * math.log2(base) > LIMIT_LOG2 + 1):
            raise beyond_limit(what)
        value = base**value
    return value


def _literal(literal: str, text: str) -> int:
    """The value of one literal, such as `2.5e9`. `text` is the whole expression, for messages."""
    match = re.fullmatch(_LITERAL, literal, re.ASCII)
    if not match:
        raise ArgumentError(f"{quoted(text)} is not a number; {_SPELLINGS}")
    integer_part, fraction, exponent = match.groups(default="")
    digits = (re.sub("[,_]", "", integer_part) + fraction).lstrip("0")
    significant = digits.rstrip("0")
    if not significant:
        return 0

    # The value is `significant` times 10 to this power.
    trailing_zeros = len(digits) - len(significant)
    power = from_digits(exponent or "0") - len(fraction) + trailing_zeros
    if power < 0:
        raise ArgumentError(f"{quoted(text)} is not a whole number; {_SPELLINGS}")
    if len(significant) + power > MOST_DIGITS:
        raise beyond_limit(f"the number {quoted(text)}")
    return int(from_digits(significant) * 10**power)


def format_number(number: int, *, digits: int = 18) -> str:
    """Write a number for people to read.

    It is written in full if it has at most `digits` digits. A longer one is written like `2.5e18`
    if it has at most four significant figures, and is otherwise rounded, like `~1.67e29`.
    """
    digits = as_integer(digits, "digits", least=1)
    return brief(as_integer(number, "the number"), digits=digits, round_digits=digits)


def parse_size(text: str) -> int:
    """Read a number of bytes: `500M`, `4G`, `1.5GiB`. K, M, G and T are powers of 1024."""
    match = re.fullmatch(_SIZE, as_text(text, "a size to parse").strip().lower())
    if not match:
        raise ArgumentError(f"{quoted(text)} is not a size; write it like 500M or 4G")
    count, unit = match.groups(default="")
    return int(float(count) * _BYTES_PER_UNIT[unit])


def parse_duration(text: str) -> float:
    """Read a time as seconds: `90`, `90s`, `500ms`, `5m`, `1.5h`, `2d`, `1h30m`."""
    duration = as_text(text, "a time to parse").strip().lower()
    if re.fullmatch(f"(?:{_DURATION_TERM})+", duration):
        terms = re.findall(_DURATION_TERM, duration)
        seconds = sum(float(count) * _SECONDS_PER_UNIT[unit] for count, unit in terms)
        if seconds > 0:
            return seconds
    raise ArgumentError(f"{quoted(text)} is not a time above zero; write it like 90s, 5m or 2h")


def as_size_bytes(size: int | str, what: str) -> int:
    """Returns a size argument, which is a number or text such as `"4G"`, as a number of bytes."""
    if isinstance(size, str):
        size = parse_size(size)
    return as_integer(size, what, least=1)


def as_seconds(duration: float | str, what: str) -> float:
    """Returns a time argument, which is a number or text such as `"5m"`, as seconds."""
    if isinstance(duration, str):
        return parse_duration(duration)
    try:
        seconds = float(duration)
    except OverflowError:  # It is an integer too large for a float.
        seconds = math.inf if duration > 0 else -math.inf
    except (TypeError, ValueError):
        raise wrong_type(duration, what, "a number of seconds, or text such as '90s'") from None
    if seconds < 0 or math.isnan(seconds):
        raise ArgumentError(f"{what} must be a number of seconds, and not negative")
    return seconds


def max_bytes(max_size: int | str | None) -> int:
    """Returns a `max_size=` argument as a number of bytes. None stands for the default."""
    return _DEFAULT_MAX_BYTES if max_size is None else as_size_bytes(max_size, "max_size")


def check_size(what: str, size_bytes: int, max_size: int | str | None, remedy: str) -> None:
    """Raises LimitError if an output would be larger than `max_size`.

    Any output that lists cells needs this, as a tree of a few kilobytes can hold 10^35 of them.
    """
    most_bytes = max_bytes(max_size)
    if size_bytes > most_bytes:
        raise LimitError(
            f"{what} would take about {size_text(size_bytes)}, which is over the limit of "
            f"{size_text(most_bytes)}; {remedy}"
        )

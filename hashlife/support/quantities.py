"""Exact numbers, sizes and durations: reading them as people write them, and their limits."""

import math
import operator
import re
from typing import SupportsIndex

from ..errors import ArgumentError, LimitError
from .arguments import as_text, wrong_type
from .wording import brief, from_digits, quoted, size_text

LIMIT_LOG2 = 65536
LIMIT = 1 << LIMIT_LOG2
MOST_DIGITS = 20_000  # 2^65536 has 19,729.

_DEFAULT_MAX_BYTES = 1 << 30
NO_SIZE_LIMIT = 1 << 60  # For our own work, whose size follows the memory in use.

_LITERAL = r"(\d{1,3}(?:,\d{3})+|\d+(?:_\d+)*)(?:\.(\d+))?(?:e([+-]?\d+))?"
_SPELLINGS = "write it like 1000000, 1,000,000, 1e6, 10^6 or 2^64+3"


def beyond_limit(what: str) -> LimitError:
    return LimitError(f"{what} is beyond the limit of 2^{LIMIT_LOG2}; use a smaller one")


def whole(value: SupportsIndex, what: str, *, least: int | None = None) -> int:
    """An argument as an exact integer. A float is refused, as it may already have been rounded."""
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
    """Like `whole`, for a generation or a coordinate."""
    number = whole(value, what, least=least)
    if number.bit_length() > LIMIT_LOG2 and abs(number) > LIMIT:
        raise beyond_limit(what)
    return number


def not_past(value: SupportsIndex, now: int) -> int:
    """Like `bounded`, for a generation that a pattern at generation `now` is to reach."""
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
    if len(text) > 2 * MOST_DIGITS:
        raise beyond_limit(what)
    compact = re.sub(r"\s*([-+*^])\s*", r"\1", text.strip().lower()).replace("**", "^")
    pieces = re.split(r"(?<!e)([+-])", compact if compact[:1] in "+-" else "+" + compact)
    if len(pieces) == 1:
        raise ArgumentError(f"no number was given; {_SPELLINGS}")
    total = 0
    for sign, term in zip(pieces[1::2], pieces[2::2], strict=True):
        product = 1
        for factor in term.split("*"):
            *bases, value = (_literal(literal, text) for literal in factor.split("^"))
            for base in reversed(bases):
                if base > 1 and (value > LIMIT_LOG2 or value * math.log2(base) > LIMIT_LOG2 + 1):
                    raise beyond_limit(what)
                value = base**value
            product = bounded(product * value, what)
        total += product if sign == "+" else -product
    return bounded(total, what)


def format_number(number: int, *, digits: int = 18) -> str:
    """A number for people: in full up to so many digits, and beyond that as `2.5e18` if that is
    exact, or else as `~1.67e29`."""
    digits = whole(digits, "digits", least=1)
    return brief(whole(number, "the number"), digits=digits, round_digits=digits)


def _literal(literal: str, text: str) -> int:
    match = re.fullmatch(_LITERAL, literal, re.ASCII)
    if not match:
        raise ArgumentError(f"{quoted(text)} is not a number; {_SPELLINGS}")
    units, fraction, exponent = match.groups("")
    digits = (re.sub("[,_]", "", units) + fraction).lstrip("0")
    significant = digits.rstrip("0")
    if not significant:
        return 0
    zeros = from_digits(exponent or "0") - len(fraction) + len(digits) - len(significant)
    if zeros < 0:
        raise ArgumentError(f"{quoted(text)} is not a whole number; {_SPELLINGS}")
    if len(significant) + zeros > MOST_DIGITS:
        raise beyond_limit(f"the number {quoted(text)}")
    return int(from_digits(significant) * 10**zeros)


def parse_size(text: str) -> int:
    """Read a number of bytes: `500M`, `4G`, `1.5GiB`. K, M, G and T are powers of 1024."""
    compact = as_text(text, "a size to parse").strip().lower()
    match = re.fullmatch(r"(\d{1,20}(?:\.\d{1,20})?) *(?:([kmgt])i?)?b?", compact)
    if not match:
        raise ArgumentError(f"{quoted(text)} is not a size; write it like 500M or 4G")
    return int(float(match[1]) * 1024 ** " kmgt".index(match[2] or " "))


def parse_duration(text: str) -> float:
    """Read a time as seconds: `90`, `90s`, `500ms`, `5m`, `1.5h`, `2d`, `1h30m`."""
    units = {"ms": 0.001, "s": 1, "sec": 1, "m": 60, "min": 60, "h": 3600, "d": 86400, "": 1}
    part = r"(\d{1,12}(?:\.\d{1,12})?|\.\d{1,12}) *(ms|sec|s|min|m|h|d|$) *"
    compact = as_text(text, "a time to parse").strip().lower()
    if re.fullmatch(f"(?:{part})+", compact):
        seconds = sum(float(count) * units[unit] for count, unit in re.findall(part, compact))
        if seconds > 0:
            return seconds
    raise ArgumentError(f"{quoted(text)} is not a time above zero; write it like 90s, 5m or 2h")


def as_bytes(size: int | str, what: str) -> int:
    return whole(parse_size(size) if isinstance(size, str) else size, what, least=1)


def as_seconds(duration: float | str, what: str) -> float:
    if isinstance(duration, str):
        return parse_duration(duration)
    try:
        seconds = float(duration)
    except OverflowError:
        seconds = math.inf if duration > 0 else -math.inf
    except (TypeError, ValueError):
        raise wrong_type(duration, what, "a number of seconds, or text such as '90s'") from None
    if not seconds >= 0:
        raise ArgumentError(f"{what} must be a number of seconds, and not negative")
    return seconds


def max_bytes(max_size: int | str | None) -> int:
    return _DEFAULT_MAX_BYTES if max_size is None else as_bytes(max_size, "max_size")


def check_size(what: str, size_bytes: int, max_size: int | str | None, remedy: str) -> None:
    """The guard against an absurd output: a tree of a few kilobytes can hold 10^35 cells."""
    if size_bytes > max_bytes(max_size):
        raise LimitError(
            f"{what} would take about {size_text(size_bytes)}, which is over the limit of "
            f"{size_text(max_bytes(max_size))}; {remedy}"
        )

"""Numbers and users' text, made fit for a message or a file."""

import math
import re

# Python may refuse to convert longer integers, and the limit is the host program's to set.
_PLAIN_DIGITS = 600

# A number with no more significant figures than this is round.
_ROUND_FIGURES = 4

# The pulsar's apgcode, of 45 characters, is about the longest that anyone knows by sight.
_LONGEST_WHOLE_CODE, _CODE_HEAD, _CODE_TAIL = 48, 28, 12

# Controls, line separators, direction overrides and lone surrogates.
_UNPRINTABLE = "[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"


def to_digits(number: int) -> str:
    """Like str(), at any length."""
    if number.bit_length() <= 3 * _PLAIN_DIGITS:
        return str(number)
    from decimal import Decimal

    return str(Decimal(number))


def from_digits(digits: str) -> int:
    """Like int(), at any length, for digits with an optional sign."""
    if len(digits) <= _PLAIN_DIGITS:
        return int(digits)
    if digits[0] == "-":
        return -from_digits(digits[1:])
    low = len(digits) // 2
    return from_digits(digits[:-low]) * int(10**low) + from_digits(digits[-low:])


def brief(number: int, *, digits: float = 18, round_digits: float = math.inf) -> str:
    """In full up to so many digits, and as `~1.67e29` beyond.

    A round number of more than `round_digits` is written exactly, as `2.5e18`.
    """
    sign, figures = "-" * (number < 0), to_digits(abs(number))
    significant = figures.rstrip("0")
    if len(significant) <= _ROUND_FIGURES and len(figures) > round_digits:
        mantissa = f"{significant[0]}.{significant[1:]}".rstrip(".")
        return f"{sign}{mantissa}e{len(figures) - 1}"
    if len(figures) <= digits:
        head = len(figures) % 3 or 3
        return sign + ",".join([figures[:head], *re.findall("...", figures[head:])])
    mantissa, carry = f"{float(f'{figures[0]}.{figures[1:17]}'):.2e}".split("e")
    return f"~{sign}{mantissa}e{len(figures) - 1 + int(carry)}"


def short_code(code: str) -> str:
    """An apgcode for people. A long one keeps both ends, as related objects often share one."""
    if len(code) <= _LONGEST_WHOLE_CODE:
        return code
    return f"{code[:_CODE_HEAD]}...{code[-_CODE_TAIL:]}"


def size_text(size_bytes: int) -> str:
    for power, unit in enumerate(("bytes", "KiB", "MiB", "GiB", "TiB", "PiB")):
        if size_bytes < 1024 ** (power + 1):
            return f"{size_bytes / 1024**power:.4g} {unit}"
    return f"{brief(size_bytes).lstrip('~')} bytes"


def either(choices: list[str]) -> str:
    """`a, b or c`."""
    return " or ".join(filter(None, [", ".join(choices[:-1]), choices[-1]]))


def printable(text: str) -> str:
    """One line that can neither drive a terminal nor start another line of a file."""
    return text if text.isprintable() else re.sub(_UNPRINTABLE, "\ufffd", text)


def quoted(text: str, most: int = 60) -> str:
    return "'" + printable(text if len(text) <= most else text[:most] + "...") + "'"

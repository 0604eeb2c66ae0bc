"""Numbers and users' text, made fit for a message or a file."""

import math
import re

# Python may refuse to convert longer integers, and the limit is the host program's to set.
_PLAIN_DIGITS = 600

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
    from decimal import Decimal

    return int(Decimal(digits))


def brief(number: int) -> str:
    """In full up to 18 digits, and as `~1.67e29` beyond."""
    if abs(number) < 10**18:
        return f"{number:,}"
    exponent, fraction = divmod(math.log10(abs(number)), 1)
    mantissa, carry = f"{10**fraction:.2e}".split("e")
    return f"~{'-' * (number < 0)}{mantissa}e{int(exponent) + int(carry)}"


def size_text(size_bytes: int) -> str:
    for power, unit in enumerate(("bytes", "KiB", "MiB", "GiB", "TiB", "PiB")):
        if size_bytes < 1024 ** (power + 1):
            return f"{size_bytes / 1024**power:.4g} {unit}"
    return f"{brief(size_bytes).lstrip('~')} bytes"


def printable(text: str) -> str:
    """One line that can neither drive a terminal nor start another line of a file."""
    return text if text.isprintable() else re.sub(_UNPRINTABLE, "\ufffd", text)


def quoted(text: str, most: int = 60) -> str:
    return "'" + printable(text if len(text) <= most else text[:most] + "...") + "'"

"""Turns numbers and users' text into forms that are fit for a message or a file."""

import math
import re

# `int` and `str` refuse integers of too many digits. The host program sets that limit, and a
# library must leave it alone. It is never below 640, so numbers of this length are always safe.
_SAFE_DIGITS = 600
_SAFE_BITS = 3 * _SAFE_DIGITS  # A digit holds more than three bits.

# A number is called round if it has no more significant figures than this.
_ROUND_FIGURES = 4

# A float holds about this many significant figures.
_FLOAT_FIGURES = 17

# The pulsar's apgcode, of 45 characters, is about the longest that anyone knows by sight.
_LONGEST_WHOLE_CODE = 48

# A longer code keeps this many characters from its start, and from its end.
_CODE_HEAD = 28
_CODE_TAIL = 12

_UNPRINTABLE = (
    "["
    "\x00-\x08\x0a-\x1f\x7f-\x9f"  # Control characters, except the tab.
    "\u2028\u2029"  # Line and paragraph separators.
    "\u202a-\u202e\u2066-\u2069"  # Changes to the direction of writing.
    "\ud800-\udfff"  # Lone surrogates, which cannot be encoded.
    "]"
)


def to_digits(number: int) -> str:
    """Returns `str(number)`, however many digits that has."""
    if number.bit_length() <= _SAFE_BITS:
        return str(number)
    from decimal import Decimal

    return str(Decimal(number))  # The limit on digits does not apply to a Decimal.


def from_digits(digits: str) -> int:
    """Returns `int(digits)`, however many digits there are. They may have a sign."""
    if len(digits) <= _SAFE_DIGITS:
        return int(digits)
    if digits[0] == "-":
        return -from_digits(digits[1:])
    # The digits are halved until each piece is short enough for `int`.
    low_length = len(digits) // 2
    high = from_digits(digits[:-low_length])
    low = from_digits(digits[-low_length:])
    return high * int(10**low_length) + low


def brief(number: int, *, digits: float = 18, round_digits: float = math.inf) -> str:
    """A number as a message shows it, such as `1,234,567`.

    Args:
        digits: a number with more digits than this is rounded, like `~1.67e29`.
        round_digits: a round number with more digits than this is written like `2.5e18`, which is
            exact. This takes precedence over `digits`.
    """
    sign = "-" if number < 0 else ""
    figures = to_digits(abs(number))
    is_round = len(figures.rstrip("0")) <= _ROUND_FIGURES
    if is_round and len(figures) > round_digits:
        return sign + _exact_scientific(figures)
    if len(figures) <= digits:
        return sign + _with_commas(figures)
    return "~" + sign + _rounded_scientific(figures)


def _with_commas(figures: str) -> str:
    first_length = len(figures) % 3 or 3
    later_groups = re.findall(r"\d{3}", figures[first_length:])
    return ",".join([figures[:first_length], *later_groups])


def _exact_scientific(figures: str) -> str:
    significant = figures.rstrip("0")
    mantissa = f"{significant[0]}.{significant[1:]}".rstrip(".")
    return f"{mantissa}e{len(figures) - 1}"


def _rounded_scientific(figures: str) -> str:
    # The whole number may be too large for a float, so only its leading figures are rounded.
    # Rounding may carry into the exponent, as when 9.999 becomes 1.00e+01.
    leading = float(f"{figures[0]}.{figures[1:_FLOAT_FIGURES]}")
    mantissa, carry = f"{leading:.2e}".split("e")
    return f"{mantissa}e{len(figures) - 1 + int(carry)}"


def short_code(code: str) -> str:
    """Shortens a long apgcode. Both ends are kept, as related objects often share one of them."""
    if len(code) <= _LONGEST_WHOLE_CODE:
        return code
    return f"{code[:_CODE_HEAD]}...{code[-_CODE_TAIL:]}"


def size_text(size_bytes: int) -> str:
    """A number of bytes in the largest unit that suits it, such as `1.5 GiB`."""
    for power, unit in enumerate(("bytes", "KiB", "MiB", "GiB", "TiB", "PiB")):
        if size_bytes < 1024 ** (power + 1):
            return f"{size_bytes / 1024**power:.4g} {unit}"
    # The sizes above are rounded with no `~` to say so, and this one is made to match.
    return f"{brief(size_bytes).lstrip('~')} bytes"


def either(choices: list[str]) -> str:
    """Lists one or more choices as a sentence would: `a, b or c`."""
    *others, last = choices
    if not others:
        return last
    return f"{', '.join(others)} or {last}"


def printable(text: str) -> str:
    """The text, with U+FFFD for each character that could drive a terminal or start a new line."""
    return text if text.isprintable() else re.sub(_UNPRINTABLE, "\ufffd", text)


def quoted(text: str, most: int = 60) -> str:
    """The text in quotes, made printable, and cut short if it has more than `most` characters."""
    if len(text) > most:
        text = text[:most] + "..."
    return f"'{printable(text)}'"

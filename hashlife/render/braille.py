"""Braille characters, which give a terminal eight square dots in each character."""

DOTS_ACROSS = 2
DOTS_DOWN = 4

# The code of a character is that of the blank one, plus a bit for each dot that it shows.
_BLANK_CODE = 0x2800

# The bit of each dot, by [row][column].
DOT_BITS = (
    (0x01, 0x08),
    (0x02, 0x10),
    (0x04, 0x20),
    (0x40, 0x80),
)


def character(bits: int) -> str:
    """The character for a sum of `DOT_BITS`. No dots give a space, which `str.strip` can remove."""
    return chr(_BLANK_CODE + bits) if bits else " "

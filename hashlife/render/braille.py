"""Braille characters as pixels: each is 2 dots wide and 4 high, and its dots are square."""

_BLANK = 0x2800

# What each dot adds to the blank character's code, by [row][column].
DOTS = ((0x01, 0x08), (0x02, 0x10), (0x04, 0x20), (0x40, 0x80))


def character(dots: int) -> str:
    return chr(_BLANK + dots) if dots else " "

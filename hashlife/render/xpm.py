"""Reads the `@ICONS` section of a rule file, from which the comments have been removed.

The section may name a ready-made set of icons. Or it has up to three sets of bitmaps, in a part of
the XPM format. Each set is the word `XPM`, and then these strings, one to a line:

    "7 14 2 1"       The width, the height, the colours, and the characters for a pixel.
    ". c #000000"    A line for each colour, which begins with its characters.
    "A......"        A line for each row of pixels.

The icons are square, and stand one above another, from that of state 1 down.
"""

import functools
import itertools
import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..errors import ArgumentError
from ..rule.colours import Colour
from ..support.wording import quoted
from .colours import BLACK, as_colour

_SIDES = (7, 15, 31)  # As in Golly, a set of any other size is passed over.

# The X11 system's colours may have four digits for each of red, green and blue.
_LONG_CODE = re.compile(r"#(\w\w)\w\w(\w\w)\w\w(\w\w)\w\w")


class Bitmaps(NamedTuple):
    """The icons of one size."""

    colours: list[Colour]
    pixels: NDArray[np.int32]
    """Indices of colours, by [icon, row, column]."""

    def of_state(self, state: int) -> NDArray[np.int32]:
        """If there are too few icons, the last serves for the remaining states."""
        return np.asarray(self.pixels[min(state, len(self.pixels)) - 1])


class IconSection(NamedTuple):
    set_name: str
    """The ready-made set that it names, or nothing if it has bitmaps."""
    bitmaps: dict[int, Bitmaps]
    """The sound sets, by the side of an icon."""
    fault: str
    """What is wrong with the first set that is damaged, if any is."""


class _Damage(Exception):
    pass


@functools.lru_cache(maxsize=8)
def read_icons(text: str) -> IconSection:
    """Reads a section. A later set replaces an earlier one, and a damaged one is left out."""
    set_name = ""
    bitmaps: dict[int, Bitmaps] = {}
    fault = ""
    for word, strings in _words_with_strings(text):
        if word != "XPM":
            set_name = word
            bitmaps = {}
            continue
        try:
            if one_size := _bitmaps(strings):
                set_name = ""
                bitmaps[one_size.pixels.shape[1]] = one_size
        except _Damage as damage:
            fault = fault or str(damage)
    return IconSection(set_name, bitmaps, fault)


def _words_with_strings(text: str) -> Iterator[tuple[str, list[str]]]:
    """Each word such as `XPM`, with the strings that follow it. `XPM` may be left out at first."""
    word = "XPM"
    for are_strings, lines in itertools.groupby(text.splitlines(), lambda line: line[:1] == '"'):
        if are_strings:
            yield word, [line[1:-1] for line in lines]
        else:
            for word in lines:
                if word != "XPM":
                    yield word, []


def _bitmaps(strings: list[str]) -> Bitmaps | None:
    header = re.match(r"\s*(\d{1,6})\s+(\d{1,6})\s+(\d{1,6})\s+([12])\b", strings[0], re.ASCII)
    if not header:
        raise _Damage(f'{quoted(strings[0])} should be four numbers, such as "7 14 2 1"')
    side, height, colour_count, key_length = map(int, header.groups())
    if side not in _SIDES:
        return None
    if height == 0 or height % side:
        raise _Damage(f"the height in {quoted(strings[0])} is not a multiple of the width")
    colour_lines = strings[1 : 1 + colour_count]
    rows = strings[1 + colour_count :][:height]
    if len(rows) < height:
        raise _Damage(f"too few lines follow {quoted(strings[0])}")

    colours = {line[:key_length]: _colour(line, key_length) for line in colour_lines}
    index_of = {key: index for index, key in enumerate(colours)}
    pixels: list[int] = []
    for row in rows:
        keys = [row[start : start + key_length] for start in range(0, len(row), key_length)]
        if len(keys) != side:
            raise _Damage(f"the row {quoted(row)} should have {side} pixels")
        if not all(key in index_of for key in keys):
            raise _Damage(f"the row {quoted(row)} has a pixel that is given no colour")
        pixels += (index_of[key] for key in keys)
    return Bitmaps(list(colours.values()), np.array(pixels, np.int32).reshape(-1, side, side))


def _colour(line: str, key_length: int) -> Colour:
    """The colour in a line such as `A c #FFFFFF`. Black is transparent, and so is `None`."""
    if found := re.search(r"\sc\s+(\S+)", line[key_length:]):
        if found[1].lower() == "none":
            return BLACK
        long_code = _LONG_CODE.fullmatch(found[1])
        try:
            return as_colour("#" + "".join(long_code.groups()) if long_code else found[1])
        except ArgumentError:
            pass
    raise _Damage(f'{quoted(line)} should give a colour, as "A c #FFFFFF" does')

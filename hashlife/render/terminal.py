"""A pattern as text: blocks while every cell fits, and then Braille dots or ASCII shades."""

import itertools
import re
import shutil
import textwrap
from collections.abc import Sequence

import numpy as np

from ..boxes import Box
from ..pattern import Pattern, check_pattern
from . import labels
from .checks import checked_size, checked_window
from .density import View, extent, shades
from .states import in_colour
from .text_chart import DOTS, braille

_LONGEST_SIDE = 2000

# From sparsest to densest. The colours, of the 256, can be read on a dark or a light background.
_ASCII_SHADES = " .:+*#@"
_COLOURS = (69, 33, 38, 37, 36, 71, 142, 178)

# States have their letters of RLE, as far as one letter goes.
_STATE_MARKS = ".ABCDEFGHIJKLMNOPQRSTUVWX".ljust(256, "#")

# The lines of a picture, and its scale in words.
_Drawing = tuple[list[str], str]


def draw(
    pattern: Pattern,
    *,
    window: Sequence[int] | None = None,
    size: Sequence[int] | None = None,
    plain: bool = False,
) -> str:
    """A picture to print, over a caption that gives its generation, population and scale.

    Args:
        window: the (x, y, width, height) to draw. By default, the whole pattern.
        size: the most (columns, lines) to use. By default, the terminal's, less a line for its
            prompt. The caption and one line of picture are always drawn.
        plain: use only ASCII, and no colour.
    """
    check_pattern(pattern)
    if size is None:
        terminal = shutil.get_terminal_size()
        size = min(terminal.columns, _LONGEST_SIDE), min(max(terminal.lines - 1, 1), _LONGEST_SIDE)
    columns, lines = checked_size(size, "characters", _LONGEST_SIDE)
    window = checked_window(window)
    state = textwrap.wrap(labels.state(pattern, window), columns)
    if not (box := window or extent(pattern)):
        return "\n".join(state)

    # The caption's length depends on the scale, and the scale on the lines that the caption leaves.
    caption = [*state, ""]
    drawing = _in_ascii if plain else _in_unicode if pattern.rule.states == 2 else _in_colour
    border = 2 * (box == pattern.rule.bounds() and columns > 2)
    while True:
        reserved = len(caption)
        picture, scale = drawing(pattern, box, columns - border, max(lines - reserved - border, 1))
        picture = _framed(picture, "++++-|" if plain else "┌┐└┘─│") if border else picture
        caption = state + textwrap.wrap(f"{labels.place(box)}, {scale}", columns)
        if len(caption) <= reserved:
            return "\n".join([*(line.rstrip() for line in picture), *caption])


def _framed(lines: list[str], pieces: str) -> list[str]:
    """The edge of a grid."""
    nw, ne, sw, se, across, down = tuple(pieces)
    widths = [len(re.sub(r"\x1b.*?m", "", line)) for line in lines]
    full = max(widths)
    body = (down + line + " " * (full - n) + down for line, n in zip(lines, widths, strict=True))
    return [nw + across * full + ne, *body, sw + across * full + se]


def _in_ascii(pattern: Pattern, box: Box, columns: int, rows: int) -> _Drawing:
    if box.width <= columns and box.height <= rows:
        marks = ".O" if pattern.rule.states == 2 else _STATE_MARKS
        lines = ["".join(marks[cell] for cell in row) for row in pattern.to_array(box).tolist()]
        return lines, labels.scale("character", 1, 1)

    # A character is twice as high as it is wide.
    view = View.fitting(box, columns, 2 * rows)
    with view.loan(pattern):
        halves = np.pad(view.densities(pattern), ((0, view.rows % 2), (0, 0)))
        densities = halves[::2] + halves[1::2]
    levels = shades(densities, float(densities.max()), len(_ASCII_SHADES) - 1)
    lines = ["".join(_ASCII_SHADES[level] for level in row) for row in levels.tolist()]
    return lines, labels.scale("character", view.scale, 2 * view.scale)


def _in_unicode(pattern: Pattern, box: Box, columns: int, rows: int) -> _Drawing:
    if 2 * box.width <= columns and box.height <= rows:
        cells = pattern.to_array(box).tolist()
        lines = ["".join(("· ", "██")[cell] for cell in row) for row in cells]
        return lines, "2 characters = 1 cell"
    if box.width <= columns and box.height <= 2 * rows:
        cells = pattern.to_array(box).tolist() + [[0] * box.width] * (box.height % 2)
        lines = [
            "".join(" ▀▄█"[top + 2 * bottom] for top, bottom in zip(upper, lower, strict=True))
            for upper, lower in zip(cells[::2], cells[1::2], strict=True)
        ]
        return lines, labels.scale("half block", 1, 1)
    view = View.fitting(box, 2 * columns, 4 * rows)
    with view.loan(pattern):
        return _in_braille(pattern, view)


def _in_colour(pattern: Pattern, box: Box, columns: int, rows: int) -> _Drawing:
    """Cells of many states, as half blocks in the nearest of the terminal's 256 colours."""
    view = View.fitting(box, columns, 2 * rows)
    with view.loan(pattern):
        pixels, palette = in_colour(view, pattern)
    scale = labels.scale("half block", view.scale, view.scale)
    if 2 * box.width <= columns and box.height <= rows:
        pixels, scale = pixels.repeat(2, axis=0).repeat(2, axis=1), "2 characters = 1 cell"
    cube = itertools.product((0, 95, 135, 175, 215, 255), repeat=3)
    own = np.array([*cube, *((grey,) * 3 for grey in range(8, 248, 10))])
    codes = 16 + ((np.array(palette)[:, None] - own) ** 2).sum(axis=2).argmin(axis=1)
    halves = codes[np.pad(pixels, ((0, len(pixels) % 2), (0, 0)))].tolist()
    return [
        "".join(
            f"\x1b[38;5;{top};48;5;{bottom}m" + "▀" * len([*run])
            for (top, bottom), run in itertools.groupby(zip(upper, lower, strict=True))
        )
        + "\x1b[0m"
        for upper, lower in zip(halves[::2], halves[1::2], strict=True)
    ], scale


def _in_braille(pattern: Pattern, view: View) -> _Drawing:
    """A dot wherever anything lives, and each character coloured by its density."""
    pixels = np.pad(view.densities(pattern), ((0, -view.rows % 4), (0, view.columns % 2)))
    characters = pixels.reshape(len(pixels) // 4, 4, -1, 2).swapaxes(1, 2)
    dots = ((characters > 0) * np.array(DOTS, np.uint8)).sum(axis=(2, 3), dtype=np.uint8)
    lines = ["".join(map(braille, row)) for row in dots.tolist()]
    if view.scale > 1:
        densities = characters.max(axis=(2, 3))
        levels = shades(densities, float(densities.max()), len(_COLOURS))
        lines = list(map(_coloured, lines, levels.tolist()))
    return lines, labels.scale("dot", view.scale, view.scale)


def _coloured(line: str, levels: list[int]) -> str:
    pieces, body = [], line.rstrip()
    for level, run in itertools.groupby(zip(body, levels, strict=False), lambda pair: pair[1]):
        colour = f"\x1b[38;5;{_COLOURS[level - 1]}m" if level else ""
        pieces.append(colour + "".join(character for character, _ in run))
    return "".join(pieces) + "\x1b[0m" * bool(body) + line[len(body) :]

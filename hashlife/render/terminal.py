"""A pattern as text, in the largest marks that fit: blocks, half blocks, Braille dots or ASCII.

If the cells do not fit, they are grouped into square *pixels*. A pixel's *density* is the share of
its cells that are alive.

A hexagon is two characters wide, and each row of those begins one character before the row above.
If they do not fit, the pixels are laid out as in an image.
"""

import itertools
import re
import shutil
import textwrap
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from ..boxes import Box
from ..pattern import Pattern, check_pattern
from ..rule.colours import Colour
from . import braille, hexagons, labels
from .checks import checked_size, checked_window
from .density import shades
from .fitting import Subject
from .framing import extent
from .palettes import nearest
from .sheets import Sheet
from .themes import Inks, Theme, as_theme, inks_of

# A picture has at most this many columns, and this many lines.
_LONGEST_SIDE = 2000

# These two ways to show a density both run from the sparsest to the densest. The colours are codes
# among a terminal's 256, chosen so that they can be read on a dark or a light background.
_ASCII_SHADES = " .:+*#@"
_DENSITY_COLOURS = (69, 33, 38, 37, 36, 71, 142, 178)

# These are the marks for a cell, by its state. In a rule of many states, states 1 to 24 have their
# letters from RLE. The rest have two letters there, so here they are all `#`.
_ASCII_CELLS = ".O"
_ASCII_STATES = ".ABCDEFGHIJKLMNOPQRSTUVWX".ljust(256, "#")
_WIDE_CELLS = ("· ", "██")
_WIDE_CELLS_SCALE = "2 characters = 1 cell"

# The mark for two cells, by [upper][lower].
_HALF_BLOCKS = (" ▄", "▀█")

# The first 16 of the 256 colours differ between terminals, and so are not used. After them comes
# the *cube*, which is every mix of red, green and blue at six levels, and then come the greys.
_FIRST_FIXED_COLOUR = 16
_CUBE_LEVELS = (0, 95, 135, 175, 215, 255)
_GREY_LEVELS = range(8, 248, 10)

# An escape sequence that sets colours runs from `\x1b[` to `m`. Within it, `38;5;N` gives the
# foreground the colour N, `48;5;N` does the same for the background, and `0` resets both.
_RESET_COLOUR = "\x1b[0m"

_Number = TypeVar("_Number", bound=np.generic)


class _Drawing(NamedTuple):
    lines: list[str]
    scale: str
    """The scale in words, for the caption."""


class _Half(NamedTuple):
    """Half of a cell."""

    state: int
    side: int
    """0 for the left half, and 1 for the right."""


class _Scene(NamedTuple):
    """What is to be drawn."""

    pattern: Pattern
    box: Box
    subject: Subject
    inks: Inks

    def fits_at_two_characters(self, columns: int, rows: int) -> bool:
        """Whether there is room for each cell to be two characters wide and a line high."""
        return self._half_cells_across <= columns and self.box.height <= rows

    def fits_on_squares(self, columns: int, rows: int) -> bool:
        """Whether the cells are squares, and there are at most so many columns and rows of them."""
        return not self.subject.hexagonal and self.box.width <= columns and self.box.height <= rows

    @property
    def _half_cells_across(self) -> int:
        return self.subject.grains.width // hexagons.HALF_WIDTH

    def halves(self) -> Iterator[list[_Half | None]]:
        """For each line, what its characters show if each cell takes two. None is off the box."""
        first_start = -self.subject.grains.x // hexagons.HALF_WIDTH
        for y, states in enumerate(self.pattern.to_array(self.box).tolist()):
            line: list[_Half | None] = [None] * self._half_cells_across
            start = first_start - y if self.subject.hexagonal else 0
            for column, (state, side) in enumerate(itertools.product(states, (0, 1)), start):
                if 0 <= column < len(line):
                    line[column] = _Half(state, side)
            yield line

    def sheet(self, columns: int, rows: int) -> Sheet:
        """The most detailed sheet that gives at most so many columns and rows of pixels."""
        return Sheet.under(self.subject.within((columns, rows), largest_zoom=1))

    def densities(self, sheet: Sheet) -> NDArray[np.float32]:
        return sheet.pixels_of(sheet.padded(sheet.view.densities(self.pattern)))


def draw(
    pattern: Pattern,
    *,
    window: Sequence[int] | None = None,
    size: Sequence[int] | None = None,
    plain: bool = False,
    theme: str | Theme = "dark",
) -> str:
    """A picture to print, over a caption that gives its generation, population and scale.

    Args:
        window: the (x, y, width, height) to draw. By default, the whole pattern.
        size: the most (columns, lines) to use. By default, the terminal's, less a line for its
            prompt. The caption and one line of picture are always drawn.
        plain: use only ASCII, and no colour.
        theme: as for `save_image`. It gives the shape of the cells, and the colours of many states.
    """
    check_pattern(pattern)
    if size is None:
        size = _terminal_size()
    columns, lines = checked_size(size, "characters", _LONGEST_SIDE)
    window = checked_window(window)
    counts = textwrap.wrap(labels.generation_and_population(pattern, window), columns)
    theme = as_theme(theme)
    inks = inks_of(theme, pattern.rule)
    box = window or extent(pattern)
    if box is None:
        return "\n".join(counts)
    subject = Subject.of([pattern], theme, window=window, extent=box, has_margin=False)
    scene = _Scene(pattern, box, subject._replace(window=box), inks)
    place = labels.place(box) + (", on hexagons" if subject.hexagonal else "")

    # The caption's length depends on the scale, and the scale on the lines that the caption leaves.
    # So the picture is drawn again, smaller, until the caption fits. At first, one line is allowed
    # for the place and the scale.
    reserved_lines = len(counts) + 1
    while True:
        drawing = _with_any_border(scene, columns, lines - reserved_lines, plain=plain)
        caption = counts + textwrap.wrap(f"{place}, {drawing.scale}", columns)
        if len(caption) <= reserved_lines:
            picture = [line.rstrip() for line in drawing.lines]
            return "\n".join(picture + caption)
        reserved_lines = len(caption)


def _terminal_size() -> tuple[int, int]:
    terminal = shutil.get_terminal_size()
    lines_above_prompt = max(terminal.lines - 1, 1)
    return min(terminal.columns, _LONGEST_SIDE), min(lines_above_prompt, _LONGEST_SIDE)


def _with_any_border(scene: _Scene, columns: int, rows: int, *, plain: bool) -> _Drawing:
    """The drawing of a box. If that is the whole of a bounded grid, a border shows its edge."""
    if plain:
        draw_cells = _in_ascii
    elif scene.pattern.rule.states == 2:
        draw_cells = _in_unicode
    else:
        draw_cells = _in_state_colours

    if scene.box == scene.pattern.rule.bounds() and columns > 2:
        # The border takes a character on each of the four sides.
        inner = draw_cells(scene, columns - 2, max(rows - 2, 1))
        return _Drawing(_bordered(inner.lines, plain=plain), inner.scale)
    return draw_cells(scene, columns, max(rows, 1))


def _bordered(lines: list[str], *, plain: bool) -> list[str]:
    nw, ne, sw, se = tuple("++++" if plain else "┌┐└┘")
    horizontal, vertical = tuple("-|" if plain else "─│")
    width = max(map(_visible_width, lines))
    body = [vertical + line + " " * (width - _visible_width(line)) + vertical for line in lines]
    return [nw + horizontal * width + ne, *body, sw + horizontal * width + se]


def _visible_width(line: str) -> int:
    without_colours = re.sub(r"\x1b.*?m", "", line)
    return len(without_colours)


def _in_ascii(scene: _Scene, columns: int, rows: int) -> _Drawing:
    """A character for each cell if they fit. Otherwise each character shows a density."""
    pattern = scene.pattern
    marks = _ASCII_CELLS if pattern.rule.states == 2 else _ASCII_STATES
    if scene.fits_on_squares(columns, rows):
        lines = _marked(pattern.to_array(scene.box), marks)
        return _Drawing(lines, labels.scale("character", 1, 1))
    if scene.fits_at_two_characters(columns, rows):
        return _in_wide_marks(scene, [f"{mark} " for mark in marks])

    # A character is twice as high as it is wide, so it covers two pixels.
    sheet = scene.sheet(columns, 2 * rows)
    with sheet.loan(pattern):
        halves = _with_even_rows(scene.densities(sheet))
        densities = halves[0::2] + halves[1::2]
    # Level 0 is for an empty character. The rest are relative to the densest, so a sum will serve.
    levels = shades(densities, len(_ASCII_SHADES) - 1)
    scale = labels.scale("character", sheet.view.scale, 2 * sheet.view.scale)
    return _Drawing(_marked(levels, _ASCII_SHADES), scale)


def _in_wide_marks(scene: _Scene, marks: Sequence[str]) -> _Drawing:
    """Each cell as the two characters that its state has among the marks."""
    lines = [
        "".join(marks[half.state][half.side] if half else " " for half in line)
        for line in scene.halves()
    ]
    return _Drawing(lines, _WIDE_CELLS_SCALE)


def _in_unicode(scene: _Scene, columns: int, rows: int) -> _Drawing:
    """Cells of two states as blocks, as half blocks or as Braille dots, whichever first fits."""
    if scene.fits_at_two_characters(columns, rows):
        return _in_wide_marks(scene, _WIDE_CELLS)

    if scene.fits_on_squares(columns, 2 * rows):
        lines = [
            "".join(_HALF_BLOCKS[upper][lower] for upper, lower in pairs)
            for pairs in _lines_of_pairs(scene.pattern.to_array(scene.box))
        ]
        return _Drawing(lines, labels.scale("half block", 1, 1))

    sheet = scene.sheet(braille.DOTS_ACROSS * columns, braille.DOTS_DOWN * rows)
    with sheet.loan(scene.pattern):
        return _in_braille(scene.densities(sheet), sheet.view.scale)


def _in_braille(densities: NDArray[np.float32], scale: int) -> _Drawing:
    """A dot wherever anything lives. If a dot is many cells, colours show their density."""
    # Empty dots are added below and to the right, to make up whole characters.
    rows, columns = densities.shape
    extra_rows = -rows % braille.DOTS_DOWN
    extra_columns = -columns % braille.DOTS_ACROSS
    pixels = np.pad(densities, ((0, extra_rows), (0, extra_columns)))
    # These densities are by [line, character, row of the dot, column of the dot].
    line_count = len(pixels) // braille.DOTS_DOWN
    dots = pixels.reshape(line_count, braille.DOTS_DOWN, -1, braille.DOTS_ACROSS).swapaxes(1, 2)
    bits = np.where(dots > 0, np.array(braille.DOT_BITS, np.uint8), 0).sum(axis=(2, 3))
    lines = ["".join(map(braille.character, row)) for row in bits.tolist()]
    if scale > 1:
        levels = shades(dots.max(axis=(2, 3)), len(_DENSITY_COLOURS))
        lines = list(map(_coloured_by_density, lines, levels.tolist()))
    return _Drawing(lines, labels.scale("dot", scale, scale))


def _coloured_by_density(line: str, levels: list[int]) -> str:
    """The line, with each character in the colour of its level. Level 0 is for a space."""
    body = line.rstrip()
    if not body:
        return line
    pieces = []
    previous_level = 0
    for character, level in zip(body, levels, strict=False):
        if level and level != previous_level:
            pieces.append(f"\x1b[38;5;{_DENSITY_COLOURS[level - 1]}m")
        pieces.append(character)
        previous_level = level
    trailing_spaces = line[len(body) :]
    return "".join(pieces) + _RESET_COLOUR + trailing_spaces


def _in_state_colours(scene: _Scene, columns: int, rows: int) -> _Drawing:
    """Cells of many states, as half blocks in the terminal's nearest colours to their own."""
    if scene.fits_at_two_characters(columns, rows):
        # There is room to draw each cell as 2×2 half blocks, which are two whole characters.
        states = [[half.state if half else 0 for half in line] for line in scene.halves()]
        pixels = np.array(states, np.uint8).repeat(2, axis=0)
        palette = list(scene.inks.states)
        scale = _WIDE_CELLS_SCALE
    else:
        sheet = scene.sheet(columns, 2 * rows)
        with sheet.loan(scene.pattern):
            entries, palette = sheet.coloured(scene.pattern, scene.inks)
            pixels = sheet.pixels_of(entries)
        scale = labels.scale("half block", sheet.view.scale, sheet.view.scale)

    codes = _nearest_terminal_colours(palette)
    lines = []
    for pairs in _lines_of_pairs(pixels):
        line = ""
        pairs_of_codes = ((codes[upper], codes[lower]) for upper, lower in pairs)
        for (upper, lower), alike in itertools.groupby(pairs_of_codes):
            # The upper half of each character is the foreground, and the lower the background.
            line += f"\x1b[38;5;{upper};48;5;{lower}m" + "▀" * len(list(alike))
        lines.append(line + _RESET_COLOUR)
    return _Drawing(lines, scale)


def _nearest_terminal_colours(palette: list[Colour]) -> list[int]:
    """For each colour, the code of the nearest among a terminal's 256."""
    cube = itertools.product(_CUBE_LEVELS, _CUBE_LEVELS, _CUBE_LEVELS)
    greys = [(level, level, level) for level in _GREY_LEVELS]
    return [_FIRST_FIXED_COLOUR + index for index in nearest(palette, [*cube, *greys])]


def _marked(values: NDArray[np.uint8], marks: Sequence[str]) -> list[str]:
    """A line for each row of the array, in which each value is replaced by its mark."""
    return ["".join(marks[value] for value in row) for row in values.tolist()]


def _with_even_rows(pixels: NDArray[_Number]) -> NDArray[_Number]:
    """The array, with a row of zeros added if that is needed to fill the last line of text."""
    return np.pad(pixels, ((0, len(pixels) % 2), (0, 0)))


def _lines_of_pairs(pixels: NDArray[np.uint8]) -> Iterator[Iterator[tuple[int, int]]]:
    """For each line of text, the (upper, lower) pixels that each of its characters covers."""
    rows = _with_even_rows(pixels).tolist()
    for upper, lower in zip(rows[0::2], rows[1::2], strict=True):
        yield zip(upper, lower, strict=True)

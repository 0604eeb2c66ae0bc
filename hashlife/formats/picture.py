"""Works out how a picture in text is drawn: which lines are rows, and which symbol is the dead one.

People draw in `.` and `O`, in `-` and `#`, in `0` and `1` with commas between, and so on. Any two
symbols are accepted if it is clear which is dead, and a picture that is in doubt is refused.

The hard case is `#`, which is a popular live symbol and also begins a comment. A *hash row* is a
line such as `#..#` that could be either. Hash rows are cells only if no other row has a live symbol
other than `#`.
"""

from __future__ import annotations

import re
from typing import NamedTuple

from ..errors import FormatError
from ..support.wording import quoted
from .text.document import Document

# These are the symbols that people usually draw for dead cells and for live cells.
_DEAD = frozenset(".·□-_0")
_LIVE = frozenset("Oo*Xx#@+1█■")

# Collections use a second live symbol to point out some cells, so these may all meet in one file.
_MIXABLE = frozenset(".Oo*X")

# A picture of only one row must be drawn in these. A lone line such as `100` or `--` is no picture.
_FAMILIAR = _MIXABLE | {"x", "#"}

# These belong to RLE or stand between cells, so they are never cells themselves.
_NEVER_CELLS = "$! \t,;"

_CELL = r"[^\s,;]"
_SEPARATOR = r"(?:[ \t]|[,;] ?)"
_SEPARATED_ROW = re.compile(rf"{_CELL}(?:{_SEPARATOR}{_CELL})++[,;]?")
_DELETE_SEPARATORS = str.maketrans("", "", " \t,;")

# A line that matches one of these may have few enough symbols for a row, but is not one.
_COUNTED_RUN = r"[1-9][oA]"  # RLE, such as `3o`.
_Y_AND_X_HEADING = r"^y.x$"  # The heading of a list of coordinates.


class Symbols(NamedTuple):
    """How a picture is drawn. Every symbol in a row but the dead one is live."""

    dead: str
    hash_is_live: bool

    def is_comment(self, line: str) -> bool:
        """Whether a line is a comment: it begins with `!`, or with `#` and is not a row."""
        if line[0] == "#":
            is_row = self.hash_is_live and set(cells_of(line)) <= {"#", self.dead}
            return not is_row
        return line[0] == "!"


def cells_of(line: str) -> str:
    """A row's symbols. Spaces, commas or semicolons are dropped if they separate every pair."""
    return line.translate(_DELETE_SEPARATORS) if _SEPARATED_ROW.fullmatch(line) else line


def may_be_row(line: str) -> bool:
    """Whether a line could be the first row of a picture."""
    symbols = set(cells_of(line))
    if not _fit_together(symbols) or symbols.isdisjoint(_DEAD | _LIVE):
        return False
    is_rle = "b" in symbols or re.search(_COUNTED_RUN, line)
    return not is_rle and not re.search(_Y_AND_X_HEADING, line)


def is_hash_row(line: str) -> bool:
    """Whether the line begins with `#`, and is drawn in only `#` and one kind of dead symbol."""
    if line[0] != "#" or line[1:2].isalpha():  # The second test dismisses most comments quickly.
        return False
    others = set(cells_of(line)) - {"#"}
    return len(others) <= 1 and others <= _DEAD


def not_a_row_fault(document: Document, offset: int) -> FormatError:
    return document.bad_line(
        offset,
        "is not a row of this picture, which may have one dead and one live symbol, "
        "such as '.' and 'O'; correct it, or start it with '!' if it is a comment",
    )


def symbols_of(document: Document, start: int) -> Symbols:
    """Decides how a picture is drawn, or raises if that is not clear.

    `start` is the offset of the first row that is not a hash row. Any line before it that does not
    begin with `!` or `#` is a *title*.
    """
    rows = _Survey()
    hash_rows = _Survey()
    last_words = None  # This is the offset of the last title or `#` comment.
    for offset, line in document.lines():
        if line[0] == "!":
            continue
        if is_hash_row(line):
            hash_rows.add(offset, line)
        elif line[0] == "#" or offset < start:
            last_words = offset
        else:
            rows.add(offset, line)
            if not _fit_together(rows.symbols):
                raise not_a_row_fault(document, offset)

    hash_is_live = hash_rows.count > 0 and rows.symbols <= _DEAD | {"#"}
    if hash_is_live:
        rows.absorb(hash_rows)
    first_row = start if rows.first is None else rows.first
    symbols = Symbols(_dead_symbol(document, rows, first_row), hash_is_live)
    if len(rows.symbols - {symbols.dead}) > 1:
        # All the live symbols are read alike, so record that their difference is lost.
        document.drop("the letters that mark some cells")

    if last_words is not None or hash_rows.count > 0:
        _refuse_rows_among_comments(document, rows, symbols)
    if hash_is_live and last_words is not None and hash_rows.first_solid is not None:
        _refuse_ornament(document, rows, hash_rows.first_solid, last_words)
    return symbols


class _Survey:
    """A summary of some lines that are, or may be, rows."""

    def __init__(self) -> None:
        self.count = 0
        self.symbols: set[str] = set()
        self.widths: set[int] = set()
        """The rows' widths in cells."""
        self.has_separated_row = False
        """Whether some row has a space, comma or semicolon between each cell and the next."""
        self.has_unseparated_row = False
        self.first: int | None = None
        """The offset of the first row."""
        self.first_solid: int | None = None
        """The offset of the first row that is nothing but `#`."""

    def add(self, offset: int, line: str) -> None:
        cells = cells_of(line)
        self.count += 1
        self.symbols.update(cells)
        self.widths.add(len(cells))
        if cells != line:
            self.has_separated_row = True
        elif len(cells) > 1:  # A row of one cell would look the same either way.
            self.has_unseparated_row = True
        if self.first is None:
            self.first = offset
        if self.first_solid is None and not cells.strip("#"):
            self.first_solid = offset

    def absorb(self, other: _Survey) -> None:
        self.count += other.count
        self.symbols |= other.symbols
        self.widths |= other.widths
        self.has_separated_row |= other.has_separated_row
        self.has_unseparated_row |= other.has_unseparated_row
        self.first = _earlier(self.first, other.first)
        self.first_solid = _earlier(self.first_solid, other.first_solid)


def _earlier(*offsets: int | None) -> int | None:
    return min((offset for offset in offsets if offset is not None), default=None)


def _fit_together(symbols: set[str]) -> bool:
    """Whether one picture may have all these symbols."""
    return symbols <= _MIXABLE or (len(symbols) <= 2 and symbols.isdisjoint(_NEVER_CELLS))


def _dead_symbol(document: Document, rows: _Survey, first_row: int) -> str:
    """Chooses the dead symbol, and raises if the rows are no picture or are in doubt."""
    dead = rows.symbols & _DEAD
    if len(dead) > 1:
        dead.discard("0")  # Beside another dead symbol, as in `.0.`, a zero is a live cell.

    is_one_odd_line = rows.count == 1 and not rows.symbols <= _FAMILIAR
    is_list_of_numbers = dead == {"0"} and len(rows.widths) > 1  # For example, 10 above 110.
    if is_one_odd_line or is_list_of_numbers:
        raise document.no_pattern_fault(first_row)

    is_all_live = not dead and len(rows.symbols) <= 1
    is_clear = _fit_together(rows.symbols) and (len(dead) == 1 or is_all_live)
    if not is_clear:
        listed = " and ".join(map(quoted, sorted(rows.symbols)))
        raise document.fault(
            first_row,
            f"the picture is drawn in {listed}, and it is not clear which is dead; write dead "
            "cells as '.' and live ones as 'O'",
        )
    # The spaces in `O O O` may be separators or dead cells. They are surely separators only if
    # every row has them, and the picture has some other dead symbol.
    if rows.has_separated_row and (is_all_live or rows.has_unseparated_row):
        raise document.fault(
            first_row, "the gaps in the rows may or may not be cells; write dead cells as '.'"
        )
    return "." if is_all_live else dead.pop()


def _refuse_rows_among_comments(document: Document, rows: _Survey, symbols: Symbols) -> None:
    """Raises if a `#` comment looks like a row with a stray symbol, such as `#O#` or `#  #`.

    Such a line has only the picture's own symbols, `#` and spaces, and is just as wide as a row. To
    skip it would lose cells in silence.
    """
    drawing_symbols = rows.symbols | {"#", " ", symbols.dead}
    for offset, line in document.lines():
        if line[0] == "#" and len(line) in rows.widths:
            is_drawn = set(line) <= drawing_symbols and set(line) != {"#"}
            if is_drawn and symbols.is_comment(line):
                raise not_a_row_fault(document, offset)


def _refuse_ornament(document: Document, rows: _Survey, solid_row: int, last_words: int) -> None:
    """Raises if a row like `#####` might be an underline or a frame for words, and not cells.

    `solid_row` is the offset of the first such row, and `last_words` is that of the last title or
    `#` comment.
    """
    is_below_the_words = solid_row > last_words
    fits_the_other_rows = len(rows.widths) == 1 and rows.symbols != {"#"}
    if not (is_below_the_words and fits_the_other_rows):
        raise document.bad_line(
            solid_row,
            "may be a row of cells or an ornament; write live cells as 'O', or take out "
            "the words around the picture",
        )

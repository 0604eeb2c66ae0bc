"""The symbols of a picture: which rows are cells, and which symbol is the dead one."""

from __future__ import annotations

import re
from typing import NamedTuple

from ..errors import FormatError
from ..support.wording import quoted
from .text.document import Document

# Collections mark some live cells with a symbol of their own, so these may all meet in one file.
_MARKED = frozenset(".Oo*X")

_DEAD = frozenset(".·□-_0")
_LIVE = frozenset("Oo*Xx#@+1█■")

# One line of these is a picture. Of others, such as `100` or `--`, it takes two.
_FAMILIAR = _MARKED | {"x", "#"}

_SEPARATED = re.compile(r"[^\s,;](?:(?:[ \t]|[,;] ?)[^\s,;])++[,;]?")
_NO_SEPARATORS = str.maketrans("", "", " \t,;")


class Symbols(NamedTuple):
    dead: str
    hash_is_live: bool

    def is_row(self, line: str) -> bool:
        """Whether it is a row of cells rather than a comment."""
        if line[0] == "#":
            return self.hash_is_live and set(cells_of(line)) <= {"#", self.dead}
        return line[0] != "!"


def cells_of(line: str) -> str:
    """A row without the spaces or commas that may stand between all its cells."""
    return line.translate(_NO_SEPARATORS) if _SEPARATED.fullmatch(line) else line


def may_be_row(line: str) -> bool:
    """Whether it has two symbols at most, one of them usual, and is not runs of RLE or the
    names of two columns."""
    symbols = set(cells_of(line))
    is_other = "b" in symbols or re.search(r"[1-9][oA]|^y.x$", line)
    return _fit_together(symbols) and bool(symbols & (_DEAD | _LIVE)) and not is_other


def is_hash_row(line: str) -> bool:
    """Whether what looks like a comment would be a row, if `#` were the live symbol."""
    if line[0] != "#" or line[1:2].isalpha():
        return False
    return len(others := set(cells_of(line)) - {"#"}) <= 1 and others <= _DEAD


def _fit_together(symbols: set[str]) -> bool:
    return symbols <= _MARKED or (len(symbols) <= 2 and symbols.isdisjoint("$! \t,;"))


def symbols_of(document: Document, start: int) -> Symbols:
    """Surveys the rows from `start` on, and those that begin with `#` anywhere."""
    rows, hash_rows = _Survey(), _Survey()
    last_words = None
    for offset, line in document.lines():
        if is_hash_row(line):
            hash_rows.add(offset, line)
        elif line[0] == "#" or (line[0] != "!" and offset < start):
            last_words = offset
        elif line[0] != "!":
            rows.add(offset, line)
            if not _fit_together(rows.symbols):
                raise _not_a_row(document, offset)

    # Where another symbol is the live one, a line of hashes is only a banner.
    hash_is_live = bool(hash_rows.count) and rows.symbols <= _DEAD | {"#"}
    if hash_is_live:
        rows.join(hash_rows)
    symbols = Symbols(_dead_symbol(document, rows, start), hash_is_live)
    if len(rows.symbols - {symbols.dead}) > 1:
        document.drop("the letters that mark some cells")
    if last_words is not None or hash_rows.count:
        _refuse_rows_among_comments(document, rows, symbols)
    if hash_is_live and last_words is not None and (solid := hash_rows.first_solid) is not None:
        is_plain = solid > last_words and len(rows.widths) == 1 and rows.symbols != {"#"}
        if not is_plain:
            raise document.bad_line(
                solid,
                "may be a row of cells or an ornament; write live cells as 'O', or take out "
                "the words around the picture",
            )
    return symbols


def _refuse_rows_among_comments(document: Document, rows: _Survey, symbols: Symbols) -> None:
    """A `#` line with no words, and just as long as a row, is one with a symbol too many."""
    drawn = rows.symbols | {"#", " ", symbols.dead}
    for offset, line in document.lines():
        is_wordless = line[0] == "#" and {"#"} < set(line) <= drawn
        if is_wordless and len(line) in rows.widths and not symbols.is_row(line):
            raise _not_a_row(document, offset)


def _not_a_row(document: Document, offset: int) -> FormatError:
    return document.bad_line(
        offset,
        "is not a row of this picture, which may have one dead and one live symbol, "
        "such as '.' and 'O'; correct it, or start it with '!' if it is a comment",
    )


class _Survey:
    def __init__(self) -> None:
        self.symbols: set[str] = set()
        self.widths: set[int] = set()
        self.separations: set[bool] = set()  # For each row of several cells, whether it has any.
        self.first: int | None = None
        self.first_solid: int | None = None
        self.count = 0

    def add(self, offset: int, line: str) -> None:
        cells = cells_of(line)
        self.symbols.update(cells)
        self.widths.add(len(cells))
        if len(cells) > 1:
            self.separations.add(cells != line)
        if self.first is None:
            self.first = offset
        if self.first_solid is None and not cells.strip("#"):
            self.first_solid = offset
        self.count += 1

    def join(self, other: _Survey) -> None:
        self.symbols |= other.symbols
        self.widths |= other.widths
        self.separations |= other.separations
        self.first = min(first for first in (self.first, other.first) if first is not None)
        self.count += other.count


def _dead_symbol(document: Document, rows: _Survey, start: int) -> str:
    symbols, first = rows.symbols, start if rows.first is None else rows.first
    # Beside any other dead symbol, a nought is a round live cell.
    dead = symbols & _DEAD - {"0"} or symbols & _DEAD
    if (rows.count == 1 and not symbols <= _FAMILIAR) or (dead == {"0"} and len(rows.widths) > 1):
        raise document.no_pattern_fault(first)
    if len(dead) > 1 or not _fit_together(symbols) or (not dead and len(symbols) > 1):
        listed = " and ".join(map(quoted, sorted(symbols)))
        raise document.fault(
            first,
            f"the picture is drawn in {listed}, and it is not clear which is dead; write dead "
            "cells as '.' and live ones as 'O'",
        )
    if True in rows.separations and (not dead or False in rows.separations):
        raise document.fault(
            first, "the gaps in the rows may or may not be cells; write dead cells as '.'"
        )
    return next(iter(dead), ".")

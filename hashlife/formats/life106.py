"""Life 1.06, which has a line `x y` for each live cell.

Other lists of coordinates are read too, such as a spreadsheet's `x,y` and Python's `[(x, y), ...]`.
"""

import re
from collections.abc import Callable, Iterator

from ..boxes import NOWHERE, furthest_coordinate
from ..support.warning import warn
from ..support.wording import to_digits
from ..tree import rows
from ..tree.quadtree import Tree
from . import life105
from .text.document import Document
from .text.notes import Notes, encoded_lines, note_lines

_INTEGER = r"([+-]?\d++)"
_SEPARATOR = r"(?:\s*+[,;]\s*+|\s++)"
_PAIR = rf"{_INTEGER}{_SEPARATOR}{_INTEGER}"
_TUPLE = rf"\(\s*+{_PAIR}\s*+\),?\s*+"
_LINE_OF_PAIRS = (
    rf"{_PAIR}[,;]?"  # One pair, after which a spreadsheet may leave an empty column.
    rf"|[\[{{]?\s*+(?:{_TUPLE})++[\]}}]?"  # Tuples, perhaps in the brackets of a list or a set.
)

# `1,000` is one number, and not a pair. Only the zero after the comma tells the two apart.
_NUMBER_WITH_THOUSANDS = r"\d+,0\d\d"

# The first matches a spreadsheet's heading `x,y`, and the second any heading of two columns.
_X_AND_Y_HEADING = r"""(?i)["']?x["']?[\s,;]++["']?y["']?[,;]?"""
_TWO_COLUMN_HEADING = r"[^,;]+(?P<separator>[,;])[^,;]+"

# The numbers on a line that is shorter than this are far within the limit on coordinates, and so
# need not be checked by `document.number`.
_SHORT_LINE = 100

# This much of a table's first row is searched for the separator that its heading has.
_SEARCHED_ROW_BYTES = 100

# A *run* is some live cells side by side in a row. A vast one is written in pieces of this many
# cells.
_CELLS_AT_ONCE = 1 << 14

# Golly keeps only 32 bits of a coordinate, including its sign.
_GOLLY_REACH = 1 << 31


def begins_cells(line: str) -> bool:
    """Whether the line has coordinates, or is the heading `x,y`."""
    if re.fullmatch(_LINE_OF_PAIRS, line):
        return not re.fullmatch(_NUMBER_WITH_THOUSANDS, line)
    return bool(re.fullmatch(_X_AND_Y_HEADING, line))


def read(document: Document, start: int) -> Tree:
    """Returns the cells. `start` is the offset of the header, or else of the first pair."""
    return rows.build_unordered(document.store, _cells(document, start))


def _cells(document: Document, start: int) -> Iterator[rows.CellRun]:
    """Yields each cell as a run of length 1, and reads the `#` lines on the way."""
    one_pair = re.compile(_PAIR, re.ASCII)
    line_of_pairs = re.compile(_LINE_OF_PAIRS, re.ASCII)
    for offset, line in document.lines():
        if line[0] == "#":
            # Only a `#P x y` line gives a position. In Life 1.05, it places the cells that follow.
            position = life105.read_hash_line(document, start, offset, line)
            if position is not None and position != (0, 0):
                raise document.fault(offset, "Life 1.06 has no '#P' lines; add it to the pairs")
        elif offset < start:
            # A line above the pattern that is not a comment is a *title*, and is skipped.
            _refuse_other_columns(document, start, offset, line)
        elif len(line) < _SHORT_LINE and (pair := one_pair.fullmatch(line)):
            yield int(pair[1]), int(pair[2]), 1  # This is the quick way, for the usual line.
        elif line_of_pairs.fullmatch(line):
            for pair in one_pair.finditer(line):
                yield document.number(offset, pair[1]), document.number(offset, pair[2]), 1
        elif not _is_empty_row(line) and not re.fullmatch(_X_AND_Y_HEADING, line):
            raise document.bad_line(offset, "is not a Life 1.06 pair such as '-1 2'; correct it")


def _is_empty_row(line: str) -> bool:
    """Whether the line is only separators, which is how a spreadsheet saves an empty row."""
    return not line.strip(",;")


def _refuse_other_columns(document: Document, start: int, offset: int, title: str) -> None:
    """Raises if a title is really the heading of two columns that are not x and y.

    A table headed `row,column` has its coordinates the other way round, and one headed
    `generation,population` is no pattern at all.
    """
    heading = re.fullmatch(_TWO_COLUMN_HEADING, title)
    if not heading or re.fullmatch(_X_AND_Y_HEADING, title):
        return
    first_row, _, _ = document.data[start : start + _SEARCHED_ROW_BYTES].partition(b"\n")
    has_same_separator = heading["separator"].encode() in first_row
    # The title is a heading only if it stands directly above the first row.
    if has_same_separator and document.lines_between(offset, start) == 0:
        raise document.fault(
            offset,
            f"unknown format: the columns are {document.quote(offset)}; if the rows are "
            "cells, name them x,y",
        )


def estimate_bytes(tree: Tree, harmless_bytes: int) -> int:
    """Roughly the size of the file.

    Up to `harmless_bytes`, a format may give a quick overestimate in place of a slow estimate. This
    one is always quick, and so ignores that.
    """
    x, y, width, height = tree.bounding_box() or NOWHERE
    x_bits = max(-x, x + width).bit_length()
    y_bits = max(-y, y + height).bit_length()
    digits = (x_bits + y_bits) * 3 // 10  # Ten bits make about three digits.
    line_bytes = digits + len("- \n")  # A line also has a sign, a space and a line end.
    return tree.population() * line_bytes


def write(tree: Tree, notes: Notes, emit: Callable[[bytes], object]) -> None:
    if furthest_coordinate(tree.bounding_box() or NOWHERE) >= _GOLLY_REACH:
        warn(
            "Golly misreads Life 1.06 with coordinates beyond 32 bits; for Golly, save as "
            "macrocell (.mc)"
        )
    emit(encoded_lines(_lines_above_cells(notes)))

    def put_run(x: int, y: int, length: int) -> None:
        """Writes a line for each cell of a run. The lines differ only in their x."""
        line_ending = f" {to_digits(y)}\n"
        for first in range(x, x + length, _CELLS_AT_ONCE):
            columns = range(first, min(first + _CELLS_AT_ONCE, x + length))
            emit((line_ending.join(map(to_digits, columns)) + line_ending).encode())

    rows.scan(tree, put_run)


def _lines_above_cells(notes: Notes) -> Iterator[str]:
    yield "#Life 1.06"
    yield from note_lines(notes)
    # The rule must come after the name, as Golly takes the name's `#N` to mean "normal" Life.
    if notes.needs_rule:
        yield f"#R {notes.rule}"
    if notes.generation:
        yield f"#G {to_digits(notes.generation)}"

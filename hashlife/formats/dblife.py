"""Reading the format of David Bell's dblife. It is like plaintext, but a symbol may have a count:

    ! A glider
    2k2h@!
    .O
    2.O
    3O

Each line of cells is a row, in which `.` is dead and `O` is alive, so `2.O` means `..O`. The rows
may have a *cursor line* above them, such as `2k2h@!`, which moves dblife's cursor. As in Golly,
that line is ignored, and does not place the pattern.
"""

import re
from collections.abc import Iterator

from ..tree import rows
from ..tree.quadtree import Tree
from . import plaintext
from .text.document import Document

_CURSOR_LINE = r"(?:\d*+[hjkl])*+@!"
_COUNT = r"[1-9]\d*+"
_ROW = rf"(?:(?:{_COUNT})?[.O])++"


def begins_cells(line: str) -> bool:
    """Whether the line is a cursor line, or a row with a live cell."""
    if re.fullmatch(_CURSOR_LINE, line):
        return True
    return "O" in line and bool(re.fullmatch(_ROW, line))


def read(document: Document, start: int) -> Tree:
    """Returns the cells. `start` is the offset of the cursor line, or else of the first row."""
    with document.naming_limits():
        return rows.build(document.store, _live_runs(document, start))


def _live_runs(document: Document, start: int) -> Iterator[rows.CellRun]:
    """Yields the runs of live cells, and reads the comments on the way."""
    y = 0
    # `lines` leaves out empty lines, but below the first row each of those is a row of dead cells.
    # So from that row on, this is the offset of the last line that was not empty.
    previous = None
    for offset, line in document.lines():
        if previous is not None:
            y += document.lines_between(previous, offset)
            previous = offset
        if line[0] in "!#":
            plaintext.read_comment(document, offset, line, is_below_rows=previous is not None)
            continue
        is_title = offset < start  # Text above the cells need not be marked as a comment.
        is_cursor_line = offset == start and re.fullmatch(_CURSOR_LINE, line)
        if not is_title and not is_cursor_line:
            yield from _runs_of_row(document, offset, line, y)
            y += 1
            previous = offset


def _runs_of_row(document: Document, offset: int, line: str, y: int) -> Iterator[rows.CellRun]:
    if not re.fullmatch(_ROW, line, re.ASCII):
        raise document.bad_line(
            offset,
            "is not a dblife row, of '.' and 'O' with or without counts; correct it, or "
            "start it with '!' if it is a comment",
        )
    x = 0
    for run in re.finditer(r"(\d*)(.)", line):
        count, symbol = run.groups()
        length = document.number(offset, count) if count else 1
        if symbol == "O":
            yield x, y, length
        x += length

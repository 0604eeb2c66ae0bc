"""David Bell's dblife: `!` comments, a cursor line, and rows of `.` and `O` that may be counted.

It is read, not written. As in Golly, the cursor line does not place the pattern.
"""

import re
from collections.abc import Iterator

from ..tree import rows
from ..tree.quadtree import Tree
from .plaintext import read_note
from .text.document import Document

_CURSOR = r"(?:\d*+[hjkl])*+@!"
_ROW = r"(?:(?:[1-9]\d*+)?[.O])++"


def begins_cells(line: str) -> bool:
    return bool(re.fullmatch(_CURSOR, line) or ("O" in line and re.fullmatch(_ROW, line)))


def read(document: Document, start: int) -> Tree:
    def live_runs() -> Iterator[rows.CellRun]:
        y, last = 0, None
        for offset, line in document.lines():
            if last is not None:
                y += document.data.count(b"\n", last, offset) - 1
                last = offset
            if line[0] in "!#":
                read_note(document, offset, line, is_below_rows=last is not None)
            elif offset > start or (offset == start and not re.fullmatch(_CURSOR, line)):
                yield from _runs(document, offset, line, y)
                y, last = y + 1, offset

    with document.naming_limits():
        return rows.build(document.store, live_runs())


def _runs(document: Document, offset: int, line: str, y: int) -> Iterator[rows.CellRun]:
    if not re.fullmatch(_ROW, line, re.ASCII):
        raise document.bad_line(
            offset,
            "is not a dblife row, of '.' and 'O' with or without counts; correct it, or "
            "start it with '!' if it is a comment",
        )
    x = 0
    for run in re.finditer(r"(\d*)(.)", line):
        length = document.number(offset, run[1]) if run[1] else 1
        if run[2] == "O":
            yield x, y, length
        x += length

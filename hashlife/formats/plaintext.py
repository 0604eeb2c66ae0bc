"""Plaintext (.cells): a picture in `.` and `O`, under `!` comments."""

import re
from collections.abc import Callable, Iterator

from ..boxes import Box
from ..tree import rows
from ..tree.quadtree import Tree
from .text.document import Document
from .text.notes import Notes

_NAME = "!Name: "
_ROW = re.compile(r"[.Oo*X]+")
_LIVE = re.compile(r"[^.]+")
_CELLS_AT_ONCE = 1 << 20


def read(document: Document, start: int) -> Tree:
    data = document.data

    def live_runs() -> Iterator[rows.CellRun]:
        # Empty lines are dead rows, except above a picture that has no comments.
        y, last, indent, has_comment = 0, None, None, False
        for offset, line in document.lines():
            if last is not None:
                y += data.count(b"\n", last, offset) - 1
            if line[0] in "!#":
                _read_note(document, offset, line, is_below_rows=indent is not None)
                last, has_comment = offset, True
                y *= indent is not None
                continue
            if offset < start:
                last, y = None, 0
                continue
            if not _ROW.fullmatch(line):
                raise document.fault(
                    offset,
                    f"{document.quote(offset)} is not a row in plaintext format, which has only "
                    "'.' and 'O'; correct it, or start it with '!' if it is a comment",
                )
            margin = offset - data.rfind(b"\n", 0, offset)
            if indent not in (None, margin):
                raise document.fault(
                    offset, "the rows are indented unevenly; write dead cells as '.'"
                )
            yield from ((run.start(), y, len(run[0])) for run in _LIVE.finditer(line))
            y, last, indent = y + 1, offset, margin
        if not has_comment and not re.compile(rb"[Oo*X]").search(data, start):
            raise document.fault(
                start, f"unknown format: {document.quote(start)} begins no pattern"
            )

    return rows.build(document.store, live_runs())


def _read_note(document: Document, offset: int, line: str, is_below_rows: bool) -> None:
    is_name = line.lower().startswith(_NAME.lower().rstrip())
    if is_name and is_below_rows:
        raise document.fault(offset, "a second pattern begins here; give one to a file")
    if line[0] == "#":
        document.note(offset, line)
    elif not (is_name and (document.add_name(name := line[len(_NAME) - 1 :]) or not name)):
        document.add_comment(line[1:].removeprefix(" "))


def estimate_bytes(tree: Tree, harmless_bytes: int) -> int:
    box = tree.bounding_box()
    return (box.width + 1) * box.height if box else 0


def write(tree: Tree, notes: Notes, emit: Callable[[bytes], object]) -> None:
    # The first line is always a comment, by which other programs know the format.
    lines = [_NAME + (notes.name or ""), *(f"! {comment}" for comment in notes.comments)]
    emit("".join(line.rstrip() + "\n" for line in lines).encode())
    box = tree.bounding_box() or Box(0, 0, 0, 0)
    cursor_x, cursor_y = box.x, box.y

    def repeat(symbol: bytes, count: int) -> None:
        for done in range(0, count, _CELLS_AT_ONCE):
            emit(symbol * min(_CELLS_AT_ONCE, count - done))

    def put_run(x: int, y: int, length: int) -> None:
        nonlocal cursor_x, cursor_y
        for _ in range(y - cursor_y):
            repeat(b".", box.x + box.width - cursor_x)
            emit(b"\n")
            cursor_x = box.x
        repeat(b".", x - cursor_x)
        repeat(b"O", length)
        cursor_x, cursor_y = x + length, y

    rows.scan(tree, put_run)
    put_run(box.x, box.y + box.height, 0)

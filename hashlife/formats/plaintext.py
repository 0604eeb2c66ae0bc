"""Plaintext (.cells): a picture under `!` comments. We write `.` and `O`, and read any two."""

import re
from collections.abc import Callable, Iterator

from ..boxes import NOWHERE
from ..support.warning import warn
from ..tree import rows
from ..tree.quadtree import Tree
from .picture import cells_of, symbols_of
from .text.document import Document
from .text.notes import Notes

_NAME = "!Name: "
_CELLS_AT_ONCE = 1 << 20

# Golly takes what follows so many bytes of a line for another line.
_GOLLY_LINE_BYTES = 20_000


def read(document: Document, start: int) -> Tree:
    data, symbols = document.data, symbols_of(document, start)
    live = re.compile(f"[^{re.escape(symbols.dead)}]+")
    has_comment, height = False, 0

    def live_runs() -> Iterator[rows.CellRun]:
        nonlocal has_comment, height
        # Empty lines are dead rows, except above a picture that has no comments.
        y, last, indent = 0, None, None
        for offset, line in document.lines():
            if last is not None:
                y += data.count(b"\n", last, offset) - 1
            if not symbols.is_row(line):
                read_note(document, offset, line, is_below_rows=indent is not None)
                last, has_comment = offset, True
                y *= indent is not None
                continue
            if offset < start and line[0] != "#":
                last, y = None, 0
                continue
            margin = offset - data.rfind(b"\n", 0, offset)
            if indent not in (None, margin):
                raise document.fault(
                    offset, "the rows are indented unevenly; write dead cells as '.'"
                )
            yield from ((run.start(), y, len(run[0])) for run in live.finditer(cells_of(line)))
            y, last, indent, height = y + 1, offset, margin, height + 1

    tree = rows.build(document.store, live_runs())
    # One line of dots is more likely punctuation than an empty board.
    if not (tree or has_comment or height > 1):
        raise document.no_pattern_fault(start)
    return tree


def read_note(document: Document, offset: int, line: str, is_below_rows: bool) -> None:
    is_name = line.lower().startswith(_NAME.lower().rstrip())
    if is_name and is_below_rows:
        raise document.second_pattern_fault(offset)
    if line[0] == "#":
        document.note(offset, line)
    elif not (is_name and (document.add_name(name := line[len(_NAME) - 1 :]) or not name)):
        document.look_for_rule(offset, line)
        document.add_comment(line[1:].removeprefix(" "))


def estimate_bytes(tree: Tree, harmless_bytes: int) -> int:
    box = tree.bounding_box()
    return (box.width + 1) * box.height if box else 0


def write(tree: Tree, notes: Notes, emit: Callable[[bytes], object]) -> None:
    # The first line is always a comment, by which other programs know the format.
    lines = [_NAME + (notes.name or ""), *(f"! {comment}" for comment in notes.comments)]
    box = tree.bounding_box() or NOWHERE
    if max(box.width, *(len(line.encode()) for line in lines)) >= _GOLLY_LINE_BYTES:
        warn(
            f"Golly misreads plaintext with lines of {_GOLLY_LINE_BYTES:,} characters or more; for "
            "Golly, save as RLE (.rle)"
        )
    emit("".join(line.rstrip() + "\n" for line in lines).encode())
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

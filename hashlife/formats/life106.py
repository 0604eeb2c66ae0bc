"""Life 1.06: one `x y` pair for each live cell."""

import re
from collections.abc import Callable, Iterator

from ..support.wording import to_digits
from ..tree import rows
from ..tree.quadtree import Tree
from .life105 import read_note
from .text.document import Document
from .text.notes import Notes

_CELLS_AT_ONCE = 1 << 14


def read(document: Document, start: int) -> Tree:
    return rows.build_unordered(document.store, _cells(document, start))


def _cells(document: Document, start: int) -> Iterator[rows.CellRun]:
    spelling = re.compile(r"([+-]?\d+)(?:\s*,\s*|\s+)([+-]?\d+)", re.ASCII)
    for offset, line in document.lines():
        if line[0] == "#":
            if read_note(document, start, offset, line) not in (None, (0, 0)):
                raise document.fault(offset, "Life 1.06 has no '#P' lines; add it to the pairs")
        elif offset < start:
            continue
        elif not (pair := spelling.fullmatch(line)):
            raise document.fault(
                offset,
                f"{document.quote(offset)} is not a Life 1.06 pair such as '-1 2'; correct it",
            )
        elif len(line) < 100:
            yield int(pair[1]), int(pair[2]), 1
        else:
            yield document.number(offset, pair[1]), document.number(offset, pair[2]), 1


def estimate_bytes(tree: Tree, harmless_bytes: int) -> int:
    x, y, width, height = tree.bounding_box() or (0, 0, 0, 0)
    bits = max(-x, x + width).bit_length() + max(-y, y + height).bit_length()
    return tree.population() * (bits * 3 // 10 + 3)


def write(tree: Tree, notes: Notes, emit: Callable[[bytes], object]) -> None:
    def put_run(x: int, y: int, length: int) -> None:
        ending = f" {to_digits(y)}\n"
        for first in range(x, x + length, _CELLS_AT_ONCE):
            columns = range(first, min(first + _CELLS_AT_ONCE, x + length))
            emit((ending.join(map(to_digits, columns)) + ending).encode())

    emit(b"#Life 1.06\n")
    rows.scan(tree, put_run)

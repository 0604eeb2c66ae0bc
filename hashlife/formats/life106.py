"""Life 1.06: one `x y` pair for each live cell."""

import re
from collections.abc import Callable, Iterator

from .. import runs
from ..pattern import Pattern
from ..quadtree import Tree
from ..wording import to_digits
from .document import Document
from .life105 import read_note

_PAIR = re.compile(r"([+-]?\d+)(?:\s*,\s*|\s+)([+-]?\d+)", re.ASCII)
_CELLS_AT_ONCE = 1 << 14


def read(document: Document, start: int) -> Tree:
    return runs.build_unordered(document.engine, _cells(document, start))


def _cells(document: Document, start: int) -> Iterator[runs.Run]:
    for offset, line in document.lines():
        if line[0] == "#":
            if read_note(document, start, offset, line) not in (None, (0, 0)):
                raise document.fault(offset, "Life 1.06 has no '#P' lines; add it to the pairs")
        elif offset < start:
            continue
        elif not (pair := _PAIR.fullmatch(line)):
            raise document.fault(
                offset,
                f"{document.quote(offset)} is not a Life 1.06 pair such as '-1 2'; correct it",
            )
        elif len(line) < 100:
            yield int(pair[1]), int(pair[2]), 1
        else:
            yield document.number(offset, pair[1]), document.number(offset, pair[2]), 1


def estimate_bytes(pattern: Pattern, harmless_bytes: int) -> int:
    x, y, width, height = pattern.bounding_box or (0, 0, 0, 0)
    bits = max(-x, x + width).bit_length() + max(-y, y + height).bit_length()
    return pattern.population * (bits * 3 // 10 + 3)


def write(pattern: Pattern, emit: Callable[[bytes], object]) -> None:
    def put_run(x: int, y: int, length: int) -> None:
        ending = f" {to_digits(y)}\n"
        for first in range(x, x + length, _CELLS_AT_ONCE):
            columns = range(first, min(first + _CELLS_AT_ONCE, x + length))
            emit((ending.join(map(to_digits, columns)) + ending).encode())

    emit(b"#Life 1.06\n")
    runs.scan(pattern._tree, put_run)

"""Life 1.06: one `x y` pair for each live cell. Lists typed as `x,y` or `(x, y)` are read too."""

import re
from collections.abc import Callable, Iterator

from ..boxes import NOWHERE, furthest_coordinate
from ..support.warning import warn
from ..support.wording import to_digits
from ..tree import rows
from ..tree.quadtree import Tree
from .life105 import read_note
from .text.document import Document
from .text.notes import Notes, note_lines

_CELLS_AT_ONCE = 1 << 14

# Golly keeps only 32 bits of a coordinate.
_GOLLY_REACH = 1 << 31

_PAIR = r"([+-]?\d++)(?:\s*+[,;]\s*+|\s++)([+-]?\d++)"
_LINE = rf"{_PAIR}[,;]?|[\[{{]?\s*+(?:\(\s*+{_PAIR}\s*+\),?\s*+)++[\]}}]?"
_COLUMNS = r"""(?i)["']?x["']?[\s,;]++["']?y["']?[,;]?"""


def begins_cells(line: str) -> bool:
    # `1,000` is a number, not a pair.
    is_pairs = re.fullmatch(_LINE, line) and not re.fullmatch(r"\d+,0\d\d", line)
    return bool(is_pairs or re.fullmatch(_COLUMNS, line))


def read(document: Document, start: int) -> Tree:
    return rows.build_unordered(document.store, _cells(document, start))


def _cells(document: Document, start: int) -> Iterator[rows.CellRun]:
    one_pair, any_pairs = re.compile(_PAIR, re.ASCII), re.compile(_LINE, re.ASCII)
    for offset, line in document.lines():
        if line[0] == "#":
            if read_note(document, start, offset, line) not in (None, (0, 0)):
                raise document.fault(offset, "Life 1.06 has no '#P' lines; add it to the pairs")
        elif offset < start:
            _refuse_other_columns(document, start, offset, line)
        elif len(line) < 100 and (pair := one_pair.fullmatch(line)):
            yield int(pair[1]), int(pair[2]), 1
        elif any_pairs.fullmatch(line):
            for pair in one_pair.finditer(line):
                yield document.number(offset, pair[1]), document.number(offset, pair[2]), 1
        elif line.strip(",;") and not re.fullmatch(_COLUMNS, line):
            raise document.bad_line(offset, "is not a Life 1.06 pair such as '-1 2'; correct it")


def _refuse_other_columns(document: Document, start: int, offset: int, title: str) -> None:
    """A table of two columns may hold rows before columns, or something else altogether."""
    columns = re.fullmatch(r"[^,;]+([,;])[^,;]+", title)
    if columns and columns[1].encode() in document.data[start : start + 100].split(b"\n")[0]:
        is_just_above = document.data.count(b"\n", offset, start) == 1
        if is_just_above and not re.fullmatch(_COLUMNS, title):
            raise document.fault(
                offset,
                f"unknown format: the columns are {document.quote(offset)}; if the rows are "
                "cells, name them x,y",
            )


def estimate_bytes(tree: Tree, harmless_bytes: int) -> int:
    x, y, width, height = tree.bounding_box() or NOWHERE
    bits = max(-x, x + width).bit_length() + max(-y, y + height).bit_length()
    return tree.population() * (bits * 3 // 10 + 3)


def write(tree: Tree, notes: Notes, emit: Callable[[bytes], object]) -> None:
    def put_run(x: int, y: int, length: int) -> None:
        ending = f" {to_digits(y)}\n"
        for first in range(x, x + length, _CELLS_AT_ONCE):
            columns = range(first, min(first + _CELLS_AT_ONCE, x + length))
            emit((ending.join(map(to_digits, columns)) + ending).encode())

    if furthest_coordinate(tree.bounding_box() or NOWHERE) >= _GOLLY_REACH:
        warn(
            "Golly misreads Life 1.06 with coordinates beyond 32 bits; for Golly, save as "
            "macrocell (.mc)"
        )
    # The rule comes after the name, as Golly takes any `#N` to mean the normal rules.
    lines = ["#Life 1.06", *note_lines(notes), *[f"#R {notes.rule}"] * notes.needs_rule]
    lines += [f"#G {to_digits(notes.generation)}"] * bool(notes.generation)
    emit("\n".join([*lines, ""]).encode())
    rows.scan(tree, put_run)

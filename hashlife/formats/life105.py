"""Life 1.05: blocks of `.` and `*`, each placed by a `#P` line. It is read, not written."""

import re
from collections.abc import Iterator

from ..tree import rows
from ..tree.quadtree import Tree
from .text.document import Document


def read(document: Document, start: int) -> Tree:
    def live_runs() -> Iterator[rows.CellRun]:
        left = y = 0
        for offset, line in document.lines():
            if line[0] == "#":
                left, y = read_note(document, start, offset, line) or (left, y)
            elif offset >= start:
                if not re.fullmatch(r"[.*Oo]+", line):
                    raise document.bad_line(offset, "is not a Life 1.05 row, of only '.' and '*'")
                for run in re.finditer("[^.]+", line):
                    yield left + run.start(), y, len(run[0])
                y += 1

    tree = rows.build_unordered(document.store, live_runs())
    if not tree and (row := re.search(rb"(?m)^#[#.]+$", document.data)):
        raise document.fault(
            row.start(), "in Life 1.05, '#' begins a note; write live cells as '*'"
        )
    return tree


def read_note(document: Document, start: int, offset: int, line: str) -> tuple[int, int] | None:
    """Takes in a `#` line of either Life format, and gives its position if it states one."""
    if re.match(r"#[Pp](?:[\s\d+-]|$)", line):
        numbers = line[2:].replace(",", " ").split() or ["0", "0"]
        if len(numbers) != 2:
            raise document.bad_line(offset, "should read like '#P -1 2'")
        return document.number(offset, numbers[0]), document.number(offset, numbers[1])
    if re.match(r"#\s*Life\s*1\.0", line, re.IGNORECASE):
        if offset > start:
            raise document.second_pattern_fault(offset)
    elif re.match(r"#I\s+\S+$", line):
        raise document.inclusion_fault(offset)
    elif generation := re.fullmatch(r"#G ([\d,]+)", line):
        document.set_generation(offset, generation[1])
    elif line != "#N":  # Which means the normal rules.
        document.note(offset, line)
    return None

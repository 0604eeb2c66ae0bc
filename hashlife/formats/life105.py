"""Life 1.05: blocks of `.` and `*`, each placed by a `#P` line. It is read, not written."""

import re

from .. import runs
from ..quadtree import Tree
from .document import Document


def read(document: Document, start: int) -> Tree:
    found: list[runs.Run] = []
    left = y = 0
    for offset, line in document.lines():
        if line[0] == "#":
            if position := read_note(document, offset, line):
                left, y = position
        elif offset >= start:
            if not re.fullmatch(r"[.*Oo]+", line):
                raise document.fault(
                    offset,
                    f"{document.quote(offset)} is not a Life 1.05 row of '.' and '*'; correct it",
                )
            found += ((left + run.start(), y, len(run[0])) for run in re.finditer("[^.]+", line))
            y += 1
    return runs.build_unordered(document.engine, found)


def read_note(document: Document, offset: int, line: str) -> tuple[int, int] | None:
    """Takes in a `#` line of either Life format, and gives its position if it states one."""
    if re.match(r"#[Pp](?:[\s\d+-]|$)", line):
        numbers = line[2:].replace(",", " ").split() or ["0", "0"]
        if len(numbers) != 2:
            raise document.fault(offset, f"{document.quote(offset)} should read like '#P -1 2'")
        return document.number(offset, numbers[0]), document.number(offset, numbers[1])
    if re.match(r"#[Rr](?:\s|[BbSs]?[\d/])", line):
        document.set_rule(offset, line[2:])
    elif line != "#N" and not re.match(r"#\s*Life\s*1\.0", line, re.IGNORECASE):
        document.note(line)  # A bare #N means the normal rules.
    return None

"""apgcodes: Catagolue's names for small objects, in extended Wechsler format."""

import re

from ..tree import rows
from ..tree.quadtree import Tree
from .text.document import Document

_STRIP_HEIGHT = 5
_NARROWEST_WRAP = 40


def is_code(text: str) -> bool:
    """Whether it is any of Catagolue's codes, even one that describes no cells."""
    return bool(re.fullmatch(r"(?:x[spq]\d+|yl\d+|zz|ov)_\w*", text))


def read(document: Document, start: int) -> Tree:
    pieces: list[str] = []
    for offset, line in document.lines():
        if line[0] == "#":
            document.note(offset, line)
        elif line[0] != "!" and offset >= start:
            # Only a full line was wrapped. A word below a short code would pass for more cells.
            if pieces and not (len(pieces[-1]) >= _NARROWEST_WRAP and line.isalnum()):
                raise document.fault(offset, "there is more after the apgcode; give one to a file")
            pieces.append(line)
        else:
            document.drop("the text around the pattern")
    code = "".join(pieces)
    match = re.fullmatch(r"x([spq])(\d{1,18})_((?:y[0-9a-z]|[0-9a-xz])*+)", code)
    if match is None:
        raise document.bad_line(
            start,
            "is not the apgcode of a two-state still life, oscillator or spaceship, such "
            "as xs4_33, xp2_7 or xq4_153",
        )
    cells = decode(match[3])
    if (not cells and code != "xs0_0") or (match[1] == "s" and len(cells) != int(match[2])):
        raise document.fault(
            start,
            f"the apgcode {document.quote(start)} has {len(cells)} cells; copy it again whole",
        )
    return rows.build_unordered(document.store, [(x, y, 1) for x, y in cells])


def decode(body: str) -> list[tuple[int, int]]:
    cells, x, top = [], 0, 0
    for token in re.findall("y.|.", body):
        if token == "z":
            x, top = 0, top + _STRIP_HEIGHT
        elif token[0] in "wxy":
            x += 4 + int(token[1], 36) if token[0] == "y" else 2 + (token == "x")
        else:
            cells += [(x, top + row) for row in range(_STRIP_HEIGHT) if int(token, 32) >> row & 1]
            x += 1
    return cells

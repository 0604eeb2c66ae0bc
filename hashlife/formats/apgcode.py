"""Reading apgcodes, which are Catagolue's names for small objects, such as `xq4_153`.

The prefix gives the kind of object: `xs` and the population of a still life, `xp` and the period of
an oscillator, or `xq` and the period of a spaceship. The cells follow in extended Wechsler format.
That format cuts the object into strips five cells high, and gives each strip from left to right:

- a digit from `0` to `v`, in base 32, is one column, with the lowest bit at the top;
- `w` is two empty columns, and `x` is three;
- `y` followed by a digit n in base 36, from `0` to `z`, is 4 + n empty columns;
- `z` begins the next strip.

An object of many states has several *layers* in that format, with underscores between them. The
layers that a cell is in give its state. A code does not name its rule, so the caller must.
"""

import re
from collections import defaultdict

from ..rule.orientations import Cell
from ..tree import rows
from ..tree.quadtree import Tree
from ..tree.states import bits_for, code_layers, from_planes
from .text.document import Document

_STRIP_HEIGHT = 5

# A Generations rule of 256 states has this many.
_MOST_LAYERS = 10

# Catagolue also has codes that describe no cells: `yl` for linear growth, `zz` for other growth,
# and `ov` for an object that is too large.
_ANY_CODE = r"(?:x[spq]\d+|yl\d+|zz|ov)_\w*"
_LAYER = r"(?:y[0-9a-z]|[0-9a-xz])*+"
_CODE_WITH_CELLS = rf"x(?P<kind>[spq])(?P<number>\d{{1,18}})_(?P<layers>{_LAYER}(?:_{_LAYER})*+)"
_CODE_OF_NOTHING = "xs0_0"

# Mail or an editor may wrap a long code, but not into lines that are shorter than this.
_NARROWEST_WRAP = 40


def is_code(text: str) -> bool:
    """Whether the text is any of Catagolue's codes, even one that describes no cells."""
    return bool(re.fullmatch(_ANY_CODE, text))


def read(document: Document, start: int) -> Tree:
    """Returns the cells of the code that begins at the offset `start`."""
    code = _read_code(document, start)
    match = re.fullmatch(_CODE_WITH_CELLS, code)
    if match is None:
        raise document.bad_line(
            start,
            "is not the apgcode of a still life, oscillator or spaceship, such as "
            "xs4_33, xp2_7 or xq4_153",
        )
    layers = match["layers"].split("_")
    if len(layers) > _MOST_LAYERS or (len(layers) > 1 and not all(layers)):
        raise document.fault(
            start, f"the apgcode {document.quote(start)} has a stray underscore; copy it again"
        )
    cells: defaultdict[Cell, int] = defaultdict(int)  # Each has a bit for each layer that it is in.
    for number, strips in enumerate(layers):
        for cell in _decode(strips):
            cells[cell] |= 1 << number
    has_no_cells = not cells and code != _CODE_OF_NOTHING
    has_wrong_population = match["kind"] == "s" and len(cells) != int(match["number"])
    if has_no_cells or has_wrong_population:
        raise document.fault(
            start,
            f"the apgcode {document.quote(start)} has {len(cells)} cells; copy it again whole",
        )
    return _tree_of(cells, document, start)


def _tree_of(cells: dict[Cell, int], document: Document, start: int) -> Tree:
    """Gives each cell the state that its layers stand for in the document's rule."""
    rule = document.rule
    state_of = {layers: state for state, layers in enumerate(code_layers(rule))}
    if not state_of.keys() >= set(cells.values()):
        raise document.fault(
            start,
            f"the apgcode {document.quote(start)} has states that {rule} lacks, and a code does "
            "not say which rule it is in; give --rule",
        )

    def plane(bit: int) -> Tree:
        runs = [(x, y, 1) for (x, y), layers in cells.items() if state_of[layers] & (1 << bit)]
        return rows.build_unordered(document.store, runs)

    return from_planes([plane(bit) for bit in bits_for(rule.states)])


def _read_code(document: Document, start: int) -> str:
    """Reads the file's notes, and returns its code with any wrapping undone."""
    pieces: list[str] = []
    for offset, line in document.lines():
        if line[0] == "#":
            document.read_hash_line(offset, line)
        elif line[0] == "!" or offset < start:
            # This is a comment, or text above the code. The document notes that it is not kept.
            document.drop("the text around the pattern")
        elif not pieces or _continues(pieces[-1], line):
            pieces.append(line)
        else:
            raise document.fault(offset, "there is more after the apgcode; give one to a file")
    return "".join(pieces)


def _continues(previous_line: str, line: str) -> bool:
    """Whether a line is more of a wrapped code, and not a word like `blinker` below a short one."""
    return len(previous_line) >= _NARROWEST_WRAP and line.replace("_", "").isalnum()


def _decode(strips: str) -> list[Cell]:
    """The cells of a text in extended Wechsler format."""
    cells = []
    x = 0
    top = 0
    for token in re.findall("y.|.", strips):
        if token == "z":
            x = 0
            top += _STRIP_HEIGHT
        elif token == "w":
            x += 2
        elif token == "x":
            x += 3
        elif token[0] == "y":
            x += 4 + int(token[1], 36)
        else:
            column = int(token, 32)
            cells += [(x, top + row) for row in range(_STRIP_HEIGHT) if column & (1 << row)]
            x += 1
    return cells

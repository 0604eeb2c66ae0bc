"""Reading MCell, Mirek Wójtowicz's format, as Golly does."""

import re

from ..boxes import NOWHERE
from ..rule import LIFE
from ..tree.quadtree import Tree
from ..tree.text import TextFault
from . import rle
from .text.document import Document

# The two tables of MCell's own that Golly knows. In a longer form of the first, some marks have
# other numbers.
_HISTORY = "1,0,1,0,0,0,1,0,0,0,0,0,0,2,2,1,1,2,2,2,2,2,0,2,2,2,1,2,2,2,2,2"
_LIFE = "1,0,0,0,0,0,1,0,0,0,0,0,0,0,0,1,1"

_GAMES = "Life", "Generations", "Rules table", "Larger than Life"

# MCell counts the prefixes of high states from a, and RLE from p.
_PREFIXES = b"abcdefghij", b"pqrstuvwxy"


def read(document: Document, start: int) -> Tree:
    fields: dict[str, tuple[int, str]] = {}
    for offset, line in document.lines(start):
        key, text = re.findall(r"(?i)(#L|\S*)\s?(.*)", line)[0]
        key = key.upper()
        if key == "#D":
            document.add_comment(text)
        elif not re.fullmatch("#[A-Z]*", key):
            raise document.fault(
                offset, "every line of MCell begins with '#'; rejoin or remove this"
            )
        elif key != "#L":
            fields.setdefault("#RULE" if key == "#GOLLY" else key, (offset, text.strip()))
    offset, rule = fields.get("#RULE", (start, LIFE))
    is_renumbered = rule.startswith(_HISTORY + ",")
    if rule.startswith(_HISTORY):
        rule = "LifeHistory"
    elif rule == _LIFE:
        rule = LIFE
    game = fields.get("#GAME", (0, "Life"))[1]
    if re.match(r"\d+,", rule) or game not in _GAMES:
        remedy = "if Golly has a file for it, name that in a #GOLLY line above"
        raise document.fault(offset, f"this rule of MCell's own is not supported; {remedy}")
    if "#BOARD" in fields:
        wraps = fields.get("#WRAP", (0, ""))[1] == "1"
        rule += (":T" if wraps else ":P") + fields["#BOARD"][1].lower().replace("x", ",")
    document.set_rule(offset, rule)
    document.drop("MCell's settings")

    # Only the runs are left, each in its place, so that a fault has its line.
    runs = re.sub(rb"(?m)^[ \t]*+#(?:[Ll]|.*)", lambda mark: b" " * len(mark[0]), document.data)
    old, new = _PREFIXES[0] + b"CEH" * is_renumbered, _PREFIXES[1] + b"ECD" * is_renumbered
    try:
        runs = runs.translate(bytes.maketrans(old, new))
        tree = rle.read_states(document, runs, start, 0, 0).tree
    except TextFault as fault:
        raise rle.explained(document, fault) from None
    if not (grid := document.rule.bounds()):
        return tree
    box = tree.bounding_box() or NOWHERE
    return tree.shifted(*(grid[n] + (grid[n + 2] + 1 - box[n + 2]) // 2 for n in (0, 1)))

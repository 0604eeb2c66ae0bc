"""Reading MCell, Mirek Wójtowicz's format, as Golly does.

Every line begins with a *key*, such as `#RULE`. `#D` lines are comments, `#L` lines hold runs much
like those of RLE, and the rest are settings:

    #MCell 4.20
    #GAME Life
    #RULE 23/3
    #BOARD 30x30
    #WRAP 1
    #L .A$..A$3A
"""

import re
from typing import NamedTuple

from ..boxes import NOWHERE, Box
from ..rule import LIFE
from ..tree.quadtree import Tree
from ..tree.text import TextFault
from . import rle_runs
from .text.document import Document

# A `#GAME` line names a family of rules. In these, the `#RULE` may be in a notation that we know.
_GAMES = ("Life", "Generations", "Rules table", "Larger than Life")

# MCell can also give a rule as a table of numbers. Golly knows these two tables, and so do we.
_LIFE_TABLE = "1,0,0,0,0,0,1,0,0,0,0,0,0,0,0,1,1"
_HISTORY_TABLE = "1,0,1,0,0,0,1,0,0,0,0,0,0,2,2,1,1,2,2,2,2,2,0,2,2,2,1,2,2,2,2,2"

# States 1 to 24 are the letters `A` to `X`, and a higher state has a prefix before its letter. The
# prefixes begin at `a` in MCell, but at `p` in RLE.
_PREFIXES = dict(zip(b"abcdefghij", b"pqrstuvwxy", strict=True))

# The History table also has a longer form, with more numbers at its end. That form numbers three
# states differently from LifeHistory, so this maps their letters to those of LifeHistory.
_LONG_HISTORY_STATES = dict(zip(b"CEH", b"ECD", strict=True))

# This matches the key of an `#L` line, and the whole of any other line.
_ALL_BUT_THE_RUNS = rb"(?m)^[ \t]*+#(?:[Ll]|.*)"


class _Setting(NamedTuple):
    offset: int
    value: str


def read(document: Document, start: int) -> Tree:
    """Returns the cells. `start` is the offset of the `#MCell` line."""
    settings = _read_settings(document, start)
    offset, mcell_rule = settings.get("#RULE", _Setting(start, LIFE))
    rule = _translated_rule(mcell_rule)
    # The known tables have been given names by now, so a list of numbers is some other table.
    is_unknown_table = re.match(r"\d+,", rule)
    is_unknown_game = "#GAME" in settings and settings["#GAME"].value not in _GAMES
    if is_unknown_table or is_unknown_game:
        remedy = "if Golly has a file for it, name that in a #GOLLY line above"
        raise document.fault(offset, f"this rule of MCell's own is not supported; {remedy}")
    document.set_rule(offset, rule + _grid_suffix(settings))
    document.drop("MCell's settings")  # They are not all kept, so the file must not be saved over.

    letters = dict(_PREFIXES)
    if mcell_rule.startswith(_HISTORY_TABLE + ","):
        letters.update(_LONG_HISTORY_STATES)
    tree = _read_cells(document, start, letters)
    grid = document.rule.bounds()
    return _centred(tree, grid) if grid else tree


def _read_settings(document: Document, start: int) -> dict[str, _Setting]:
    """Reads the comments, and returns the first setting for each key."""
    settings: dict[str, _Setting] = {}
    for offset, line in document.lines(start):
        if line.startswith(("#L", "#l")):
            continue
        key, text = _key_and_text(line)
        if not re.fullmatch("#[A-Z]*", key):
            raise document.fault(
                offset, "every line of MCell begins with '#'; rejoin or remove this"
            )
        if key == "#D":
            document.add_comment(text)
        elif key == "#GOLLY":
            # This gives Golly's name for the rule, and overrides a later `#RULE` line.
            settings.setdefault("#RULE", _Setting(offset, text.strip()))
        else:
            settings.setdefault(key, _Setting(offset, text.strip()))
    return settings


def _key_and_text(line: str) -> tuple[str, str]:
    """Splits a line at its first space or tab. The key is returned in capitals."""
    key, *rest = re.split(r"\s", line, maxsplit=1)
    return key.upper(), "".join(rest)


def _translated_rule(mcell_rule: str) -> str:
    """Our name for a rule that is one of the two known tables. Any other rule is unchanged."""
    if mcell_rule.startswith(_HISTORY_TABLE):
        return "LifeHistory"
    if mcell_rule == _LIFE_TABLE:
        return LIFE
    return mcell_rule


def _grid_suffix(settings: dict[str, _Setting]) -> str:
    """The board as a rule's suffix: `:T30,30` for a torus, or `:P30,30` if it does not wrap.

    The suffix is empty if the file has no board.
    """
    if "#BOARD" not in settings:
        return ""
    size = settings["#BOARD"].value.lower().replace("x", ",")
    wraps = "#WRAP" in settings and settings["#WRAP"].value == "1"
    return f":T{size}" if wraps else f":P{size}"


def _read_cells(document: Document, start: int, letters: dict[int, int]) -> Tree:
    """Reads the `#L` lines as RLE. `letters` maps MCell's letters to RLE's, where they differ."""
    # All but the runs is overwritten with spaces, and not removed, so that the offset of a fault in
    # the runs is also its offset in the file.
    runs = re.sub(_ALL_BUT_THE_RUNS, lambda other: b" " * len(other[0]), document.data)
    runs = runs.translate(bytes.maketrans(bytes(letters.keys()), bytes(letters.values())))
    try:
        return rle_runs.read(document, runs, start, corner=(0, 0)).tree
    except TextFault as fault:
        raise rle_runs.explained(document, fault) from None


def _centred(tree: Tree, grid: Box) -> Tree:
    """Moves a pattern from the origin to the middle of a grid, rounding as Golly does."""
    box = tree.bounding_box() or NOWHERE
    dx = grid.x + (grid.width - box.width + 1) // 2
    dy = grid.y + (grid.height - box.height + 1) // 2
    return tree.shifted(dx, dy)

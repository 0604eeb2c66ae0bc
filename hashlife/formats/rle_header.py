"""What stands above the runs of RLE: its `#` lines, and the header with its fields."""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from ..rule.parsing import is_rule
from ..support.quantities import LIMIT, MOST_DIGITS
from ..support.wording import from_digits, quoted
from ..tree.text import Flaw, TextFault
from .text.document import Document

_SIZE = re.compile(rb"(?i)x\s*+=\s*+(-?\d++)[\s,;]*+y\s*+=\s*+(-?\d++)(?:[ \t]*+[,;])?")
_KEY = rb"[\s,;]*+([A-Za-z_]++)[ \t]*+[=:][ \t]*+"
_RULE_KEYS = ("rule", "r")
_NAME_KEYS = ("name", "title", "author", "date", "url")

# A value may hold spaces and commas, so it goes on to the next field, or to runs that pasting has
# joined to its line. Those are sure if they end a row, and otherwise have to look the part.
_GROUP = rb"""\([^)]*+\)|\[[^]]*+\]|"[^"]*+\""""
_NEXT_FIELD = rb"[\s,;][A-Za-z_]++[ \t]*+="
_JOINED_ROWS = rb"\s(?=[\d.$!]|[\dbo.A-Xp-z]*+[$!]|[bo][\dbo]*+\s)"
_JOINED_RUNS = rb"\s(?=[bo]*+\d++[bo][\dbo]*+\s*+$)"
_LONGEST_VALUE = 2000

_POSITION = r"#[PR]\s*([+-]?\d+)[\s,]+([+-]?\d+)"


class Header(NamedTuple):
    size: tuple[int, int] | None
    corner: tuple[int, int]
    body: int
    """The offset of the runs."""


def read_header(document: Document, start: int) -> Header:
    """Leaves the rule, generation and notes in the document."""
    data, corner = document.data, _read_notes(document, start)
    if data[start : start + 1] not in b"xX":
        return Header(None, corner or _usual_corner(document, 0, 0), start)
    if not (size := _SIZE.match(data, start)):
        raise document.fault(
            start,
            f"the RLE header {document.quote(start)} is damaged; it should read like "
            "'x = 3, y = 3, rule = B3/S23'",
        )
    body, has_rule = size.end(), False
    while field := re.compile(_KEY).match(data, body):
        key = field[1].decode().lower()
        body = field.end()
        if key in _RULE_KEYS and (broken := re.compile(rb"\s+").match(data, body)):
            body = broken.end()
        value = _value(data[body : body + _LONGEST_VALUE].partition(b"\n")[0])
        body += len(value)
        text = value.decode(errors="replace").strip(" \t,;\"'")
        if key in _RULE_KEYS:
            document.set_rule(start, text)
            has_rule = True
        elif "$" in text or len(value) == _LONGEST_VALUE:
            raise document.fault(
                start, f"the header's field {quoted(key)} has no end; put the runs on a new line"
            )
        elif not has_rule and _gives_rule(key, text):
            raise document.fault(
                start, f"the header gives a rule as {quoted(key)}; write it like 'rule = B36/S23'"
            )
        else:
            corner = _read_field(document, start, key, text.strip("()[]")) or corner
    # A negative size says no more than none.
    width, height = (0 if b"-" in size[0] else cell_count(start, size[n]) for n in (1, 2))
    return Header((width, height), corner or _usual_corner(document, width, height), body)


def _usual_corner(document: Document, width: int, height: int) -> tuple[int, int]:
    """On a grid, Golly centres a pattern whose stated size fits, and puts others in the corner."""
    if not (grid := document.rule.meaning.grid):
        return 0, 0
    fits = 0 < width <= (grid.width or width) and 0 < height <= (grid.height or height)
    return (-(width // 2), -(height // 2)) if fits else grid.box()[:2]


def _gives_rule(key: str, text: str) -> bool:
    if re.fullmatch(r"rule\w*|b|s|birth|surviv\w*|neighbo\w*", key):
        return True
    return key not in _NAME_KEYS and ("/" in text or is_rule(text))


def _value(line: bytes) -> bytes:
    masked = re.sub(_GROUP, lambda group: b"(" * len(group[0]), line)
    runs = _JOINED_ROWS if re.search(rb"[$!]", masked) else _JOINED_RUNS
    end = re.search(_NEXT_FIELD + b"|" + runs, masked)
    return line[: end.start()] if end else line


def cell_count(offset: int, digits: bytes) -> int:
    """A count of cells, which may span the plane from one limit to the other."""
    if len(digits) > MOST_DIGITS or (count := from_digits(digits.decode())) > 2 * LIMIT + 1:
        raise TextFault(Flaw.TOO_WIDE, offset)
    return count


def notes_and_ends(data: bytes, start: int) -> Iterator[re.Match[bytes]]:
    """Each `#` line among the runs, as group 1, and each `!` outside those."""
    return re.compile(rb"!|\n[ \t]*+(#.*)").finditer(data, start)


def _note_lines(document: Document, start: int) -> Iterator[tuple[int, str]]:
    """The `#` lines above the header, and any among the runs."""
    yield from ((offset, line) for offset, line in document.lines(0, start) if line[0] == "#")
    if document.data.find(b"#", start) >= 0:
        for note in takewhile(lambda mark: mark[1], notes_and_ends(document.data, start)):
            yield from document.lines(*note.span(1))


def _read_notes(document: Document, start: int) -> tuple[int, int] | None:
    """Takes in the `#` lines, and gives any position that they state."""
    stated = golly_stated = None
    for offset, line in _note_lines(document, start):
        if line[:6].upper() == "#CXRLE":
            # Spaces part the fields, except around an equals sign or the comma of a position.
            fields = re.sub(r" ?(=|,(?= ?[-+\d])) ?", r"\1", " ".join(line[6:].split()))
            for field in fields.split():
                key, equals, value = field.rstrip(",").partition("=")
                golly_stated = _read_field(document, offset, key.lower(), value) or golly_stated
                if not equals:
                    raise document.fault(offset, "this should read like '#CXRLE Pos=-1,2 Gen=300'")
        elif line[:2] in ("#P", "#R") and (position := re.fullmatch(_POSITION, line)):
            stated = document.number(offset, position[1]), document.number(offset, position[2])
        else:
            document.note(offset, line)
    return golly_stated or stated


def _read_field(document: Document, offset: int, key: str, value: str) -> tuple[int, int] | None:
    """Takes in a generation, or gives a position. Other fields are some program's own."""
    if key == "pos":
        x, _, y = value.partition(",")
        return document.number(offset, x.strip()), document.number(offset, y.strip())
    if key in ("gen", "generation"):
        document.set_generation(offset, value)
    else:
        document.drop(f"the field {quoted(key)}")
    return None

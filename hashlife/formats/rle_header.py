"""Reading what stands above the runs of RLE: the `#` lines, and the header.

The header is `x = WIDTH, y = HEIGHT`, followed by any number of *fields* such as `rule = B3/S23`.
Golly puts the position and the generation in fields on a line of their own, as in
`#CXRLE Pos=-1,2 Gen=300`. Older programs give the position on a `#P` or `#R` line.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..rule.parsing import is_rule
from ..support.wording import quoted
from .rle_runs import cell_count
from .text.document import Document

_SIZE = re.compile(
    rb"(?i)x\s*+=\s*+(?P<width>-?\d++)[\s,;]*+"
    rb"y\s*+=\s*+(?P<height>-?\d++)(?:[ \t]*+[,;])?"
)
_START_OF_FIELD = re.compile(rb"[\s,;]*+(?P<key>[A-Za-z_]++)[ \t]*+[=:][ \t]*+")

_RULE_KEYS = ("rule", "r")

# These keys are attempts to give a rule in a way that we do not read, as in `b = 36, s = 23`.
_OTHER_RULE_KEY = r"rule\w*|b|s|birth|surviv\w*|neighbo\w*"

# The values of these may look like rules by chance, as in `name = Seeds` or `date = 1/2/2020`.
_FREE_TEXT_KEYS = ("name", "title", "author", "date", "url")

# The end of a field's value is sought within this many bytes.
_LONGEST_VALUE = 2000

# A value may have spaces and commas in it. So it goes on to the end of its line, or to the next
# field, or to runs that have been joined to its line when the file was pasted.
_NEXT_FIELD = rb"[\s,;][A-Za-z_]++[ \t]*+="

# If the line has a `$` or a `!`, it certainly has runs. They begin at the first word like these.
_START_OF_CERTAIN_RUNS = (
    rb"\s(?=[\d.$!]"  # A word that begins as only runs do.
    rb"|[\dbo.A-Xp-z]*+[$!]"  # Runs in any states, up to the end of a row.
    rb"|[bo][\dbo]*+\s)"  # A whole word of two-state runs.
)
# On any other line, only the last word can be runs, and it must have a count, as `2bo` does.
_START_OF_LIKELY_RUNS = rb"\s(?=[bo]*+\d++[bo][\dbo]*+\s*+$)"

_PLAIN_WORD = re.compile(rb"[^\s,;]*+")

# Nothing in brackets or quotes ends a value, as in `color = (0, 128, 255)`.
_ENCLOSED = rb'\([^)]*+\)|\[[^]]*+\]|"[^"]*+"'

_OLD_POSITION_LINE = r"#[PR]\s*([+-]?\d+)[\s,]+([+-]?\d+)"

# This matches `=`, or a comma before a number, with a space on either side. On a `#CXRLE` line such
# spaces are removed, and those that remain separate the fields.
_SPACED_PUNCTUATION = r" ?(=|,(?= ?[-+\d])) ?"

_Position = tuple[int, int]


class Header(NamedTuple):
    size: tuple[int, int] | None
    """The stated width and height, or None if the file has no header."""
    corner: _Position
    """Where the first cell of the runs goes."""
    body: int
    """The offset of the runs."""


def read_header(document: Document, start: int) -> Header:
    """Reads the `#` lines and any header. The rule, generation and notes go to the document.

    `start` is the offset of the header, or of the runs if there is no header.
    """
    stated_corner = _read_hash_lines(document, start)
    if not document.data.startswith((b"x", b"X"), start):
        corner = stated_corner or _default_corner(document, width=0, height=0)
        return Header(size=None, corner=corner, body=start)

    size = _SIZE.match(document.data, start)
    if not size:
        raise document.fault(
            start,
            f"the RLE header {document.quote(start)} is damaged; it should read like "
            "'x = 3, y = 3, rule = B3/S23'",
        )
    body, corner_in_header = _read_header_fields(document, start, size.end())
    if b"-" in size[0]:  # If either side is negative, both are read as 0, which means unknown.
        width, height = 0, 0
    else:
        width = cell_count(start, size["width"])
        height = cell_count(start, size["height"])
    corner = corner_in_header or stated_corner or _default_corner(document, width, height)
    return Header((width, height), corner, body)


def hash_lines_and_end_marks(data: bytes, start: int) -> Iterator[re.Match[bytes]]:
    """Finds each `#` line from an offset on, and each `!` that is outside those lines.

    The match for a `#` line has the group `hash_line`.
    """
    return re.compile(rb"!|\n[ \t]*+(?P<hash_line>#.*)").finditer(data, start)


def _default_corner(document: Document, width: int, height: int) -> _Position:
    """Where a pattern of this stated size begins, if the file gives no position.

    On a grid, Golly centres a pattern whose size is known to fit, and puts any other in the corner.
    """
    grid = document.rule.meaning.grid
    if not grid:
        return 0, 0
    if _fits(width, grid.width) and _fits(height, grid.height):
        return -(width // 2), -(height // 2)
    box = grid.box()
    return box.x, box.y


def _fits(length: int, grid_length: int) -> bool:
    """Whether one side of a pattern is known to fit the same side of a grid.

    A `length` of 0 is unknown, and a `grid_length` of 0 is infinite.
    """
    return length > 0 and (grid_length == 0 or length <= grid_length)


def _read_header_fields(
    document: Document, start: int, offset: int
) -> tuple[int, _Position | None]:
    """Reads the fields of the header that begins at `start`. The first field is at `offset`.

    It returns the offset of the runs, and the position if a field gives one.
    """
    data = document.data
    position = None
    has_rule = False
    while field := _START_OF_FIELD.match(data, offset):
        key = field["key"].decode().lower()
        offset = field.end()
        # Mail may wrap a header after `rule =`. Any other field may really be empty.
        if key in _RULE_KEYS and (line_break := re.compile(rb"\s+").match(data, offset)):
            offset = line_break.end()
        raw_value = _value_at(data, offset)
        offset += len(raw_value)
        value = raw_value.decode(errors="replace").strip(" \t,;\"'")

        if key in _RULE_KEYS:
            document.set_rule(start, value)
            has_rule = True
        elif "$" in value or len(raw_value) == _LONGEST_VALUE:
            # The value has run on into the runs, or was cut off before its end was found.
            raise document.fault(
                start, f"the header's field {quoted(key)} has no end; put the runs on a new line"
            )
        elif not has_rule and _seems_to_give_rule(key, value):
            raise document.fault(
                start, f"the header gives a rule as {quoted(key)}; write it like 'rule = B36/S23'"
            )
        elif key == "pos":
            position = _position(document, start, value.strip("()[]"))
        else:
            _read_other_field(document, start, key, value.strip("()[]"))
    return offset, position


def _value_at(data: bytes, offset: int) -> bytes:
    """The whole of the value that begins at this offset."""
    line, _, _ = data[offset : offset + _LONGEST_VALUE].partition(b"\n")
    if _PLAIN_WORD.fullmatch(line):
        return (
            line  # Nothing in it could end the value, which saves compiling the patterns for that.
        )
    # What is enclosed is hidden by a filler of the same length, which no search below can match.
    masked = re.sub(_ENCLOSED, lambda enclosed: b"(" * len(enclosed[0]), line)
    has_runs = b"$" in masked or b"!" in masked
    start_of_runs = _START_OF_CERTAIN_RUNS if has_runs else _START_OF_LIKELY_RUNS
    end = re.search(_NEXT_FIELD + b"|" + start_of_runs, masked)
    return line[: end.start()] if end else line


def _seems_to_give_rule(key: str, value: str) -> bool:
    """Whether a field may be meant as the rule, so that to ignore it could give wrong answers."""
    if re.fullmatch(_OTHER_RULE_KEY, key):
        return True
    return key not in _FREE_TEXT_KEYS and ("/" in value or is_rule(value))


def _hash_lines(document: Document, start: int) -> Iterator[tuple[int, str]]:
    """Yields the offset and text of the `#` lines above the header, and of any among the runs."""
    for offset, line in document.lines(0, start):
        if line[0] == "#":
            yield offset, line
    if document.data.find(b"#", start) < 0:  # This is far quicker than a regular expression.
        return
    for match in hash_lines_and_end_marks(document.data, start):
        if not match["hash_line"]:
            return  # This is the `!` that ends the runs.
        yield from document.lines(match.start("hash_line"), match.end("hash_line"))


def _read_hash_lines(document: Document, start: int) -> _Position | None:
    """Reads the `#` lines, and returns any position. `#CXRLE` overrides `#P` and `#R`."""
    golly_position = None
    old_position = None
    for offset, line in _hash_lines(document, start):
        if line[: len("#CXRLE")].upper() == "#CXRLE":
            golly_position = _read_cxrle_line(document, offset, line) or golly_position
        elif line.startswith(("#P", "#R")) and (match := re.fullmatch(_OLD_POSITION_LINE, line)):
            old_position = document.number(offset, match[1]), document.number(offset, match[2])
        else:
            document.read_hash_line(offset, line)
    return golly_position or old_position


def _read_cxrle_line(document: Document, offset: int, line: str) -> _Position | None:
    """Reads the fields of a `#CXRLE` line, and returns the position if it has one."""
    fields = line[len("#CXRLE") :].split()
    if len(fields) > 1:
        fields = re.sub(_SPACED_PUNCTUATION, r"\1", " ".join(fields)).split()
    position = None
    for field in fields:
        key, equals, value = field.rstrip(",").partition("=")
        key = key.lower()
        if key == "pos":
            position = _position(document, offset, value)
        else:
            _read_other_field(document, offset, key, value)
        if not equals:
            raise document.fault(offset, "this should read like '#CXRLE Pos=-1,2 Gen=300'")
    return position


def _position(document: Document, offset: int, value: str) -> _Position:
    """Reads a value such as `-1,2`. Any error is reported at `offset`."""
    x, _, y = value.partition(",")
    return document.number(offset, x.strip()), document.number(offset, y.strip())


def _read_other_field(document: Document, offset: int, key: str, value: str) -> None:
    """Reads a field that gives neither the rule nor the position.

    A generation is kept. Any other field is some program's own, and is recorded as dropped.
    """
    if key in ("gen", "generation"):
        document.set_generation(offset, value)
    else:
        document.drop(f"the field {quoted(key)}")

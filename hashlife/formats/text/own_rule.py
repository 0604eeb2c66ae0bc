"""The rule that a pattern's file defines: where its `@RULE` begins, and which lines are its."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ...support.budget import check_deadline
from .notes import RULE_LINE

_HEADING = re.compile(rb"@RULE\s[ \t]*+(\S*)")

# What may stand before the heading on its line.
_MARGIN = re.compile(rb"#@ |[ \t>]*|[^#!]{0,200}\[code\]")
_WIDEST_MARGIN = 256

# A fence, or the top of a pattern.
_LINE_AFTER = re.compile(r"(?i)```|~~~|#CXRLE|x\s*=\s*\d")

# What is before a closing tag, or a fence that is joined to the end of a line, outside any comment.
_BEFORE_CLOSER = re.compile(r"(?i)[^#]*?(?=\[/code\]|(?<=\w)(?:```|~~~)[`~]*+$)")


class OwnRule(NamedTuple):
    name: str
    """As in Golly, a slash in it stands for an underscore."""
    data: bytes
    start: int
    """The offset of its `@RULE`."""
    is_marked: bool
    """Whether each of its lines begins with `#@`, as in a macrocell file."""

    def lines(self) -> Iterator[tuple[int, str]]:
        """Each with its number, and without its margin."""
        from ...rule.files import numbered_lines

        lines = numbered_lines(self.data, self.start)
        yield next(lines)
        yield from _marked(lines) if self.is_marked else _unmarked(lines)

    def is_only(self, definition: str) -> bool:
        """Whether that text, as a writer would give it, is all that the file has from here on."""
        written = definition.strip().encode()
        more = re.compile(rb"\S").search(self.data, self.start + len(written))
        return self.data.startswith(written, self.start) and not more


def find_own_rule(data: bytes, start: int = 0) -> OwnRule | None:
    """The first, from an offset on."""
    if data.find(b"@", start) < 0:  # This is far quicker than a regular expression.
        return None
    for heading in _HEADING.finditer(data, start):
        check_deadline()
        before = data[max(heading.start() - _WIDEST_MARGIN, 0) : heading.start()]
        margin = before.rpartition(b"\n")[2]
        if _MARGIN.fullmatch(margin):
            name = heading[1].decode(errors="replace").replace("/", "_")
            return OwnRule(name, data, heading.start(), is_marked=margin == RULE_LINE.encode())
    return None


def _marked(lines: Iterator[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    mark = RULE_LINE.rstrip()
    for number, line in lines:
        if not line.startswith(mark):
            return
        yield number, line.removeprefix(mark).lstrip()


def _unmarked(lines: Iterator[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """The description above the table is free text, and so are comments. Neither ends the rule."""
    is_past_description = False
    for number, quoted_line in lines:
        line = quoted_line.lstrip("> \t")
        if is_past_description and _LINE_AFTER.match(line):
            return
        if is_past_description and (last := _BEFORE_CLOSER.match(line)):
            yield number, last[0]
            return
        if line.startswith(("@TABLE", "@TREE")):
            is_past_description = True
        yield number, line

"""A file being read: its text, what has been learnt from it, and how to say where it is wrong."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ..engine import Engine
from ..errors import FormatError, LimitError, RuleError
from ..pattern import Pattern
from ..quadtree import Tree
from ..quantities import LIMIT, LIMIT_LOG2, MOST_DIGITS
from ..rule import Rule, parse_rule
from ..wording import from_digits, printable, quoted
from .notes import AUTHOR, CONTINUATION

_LINE = re.compile(rb"[^ \t\n][^\n]*")
MOST_HEADING_LINES = 200_000
BARRIER_STATE = 6


class Document:
    def __init__(self, data: bytes, label: str, engine: Engine, rule: str | None) -> None:
        self.data, self.label, self.engine = data, label, engine
        self.generation = 0
        self.name: str | None = None
        self.comments: list[str] = []
        self.states = 2  # Of a cell in the file: more than two are History's or Super's markup.
        self._override = None if rule is None else Rule(rule)
        self._stated_rule: Rule | None = None
        self._last_was_name = False

    def lines(self, start: int = 0, end: int | None = None) -> Iterator[tuple[int, str]]:
        """The lines that are not blank, without their margins, and the offset of each."""
        for match in _LINE.finditer(self.data, start, len(self.data) if end is None else end):
            line = match[0].decode(errors="replace")
            yield match.start(), line.rstrip() or line

    def where(self, offset: int) -> str:
        line = self.data.count(b"\n", 0, offset) + 1
        return f"{self.label}, line {line}"

    def fault(self, offset: int, cause: str) -> FormatError:
        return FormatError(f"{self.where(offset)}: {cause}")

    def quote(self, offset: int) -> str:
        """The text from an offset to the end of its line, for a message."""
        return quoted(self.data[offset : offset + 200].split(b"\n")[0].decode(errors="replace"), 40)

    def barrier(self, offset: int) -> FormatError:
        return self.fault(
            offset,
            f"state {BARRIER_STATE} of History and Super rules kills its neighbours, so no "
            "two-state pattern behaves like this one; remove those cells in Golly first",
        )

    def number(self, offset: int, text: str) -> int:
        """A generation or coordinate, which may have commas between its thousands."""
        if not re.fullmatch(r"[+-]?(\d+|\d{1,3}(,\d{3})+)", text, re.ASCII):
            raise self.fault(offset, f"{quoted(text)} is not a whole number; correct it")
        digits = text.replace(",", "")
        if len(digits) <= MOST_DIGITS and abs(number := from_digits(digits)) <= LIMIT:
            return number
        raise LimitError(f"{self.where(offset)}: a number is beyond the limit of 2^{LIMIT_LOG2}")

    def set_generation(self, offset: int, text: str) -> None:
        self.generation = self.number(offset, text)
        if self.generation < 0:
            raise self.fault(offset, "the generation is negative; correct it")

    def set_rule(self, offset: int, text: str) -> None:
        try:
            self._stated_rule, self.states = parse_rule(text)
        except RuleError as error:
            if self._override is None:
                raise RuleError(f"{self.where(offset)}: {error}") from None
            # The caller's rule rescues the file, but markup still says which cells are live.
            markup = re.search("history|super", text, re.IGNORECASE)
            self.states = parse_rule("Life" + (markup[0] if markup else ""))[1]

    def note(self, line: str) -> None:
        """Keeps a `#` line that has no other meaning as the name, or as a comment."""
        tag, text = (line[:2], line[3:]) if line[2:3] in ("", " ", "\t") else ("#", line[1:])
        if line.startswith(CONTINUATION) and self._last_was_name and self.name:
            self.name += printable(line[len(CONTINUATION) :])
        elif line.startswith(CONTINUATION) and self.comments:
            self.comments[-1] += printable(line[len(CONTINUATION) :])
        elif tag == "#N" and text.strip() and self.name is None:
            self.name, self._last_was_name = printable(text.strip()), True
        else:
            text = text if tag in ("#C", "#c", "#D", "#N", "#O") else line[1:].removeprefix(" ")
            self.comments.append((AUTHOR if tag == "#O" else "") + printable(text))
            self._last_was_name = False

    def pattern(self, tree: Tree) -> Pattern:
        rule = self._override or self._stated_rule or Rule()
        try:
            return Pattern._of(tree, rule, self.generation, self.name, tuple(self.comments))
        except LimitError as error:
            raise LimitError(f"{self.label}: {error}") from None

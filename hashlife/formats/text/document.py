"""A file being read: its text, what has been learnt from it, and how to say where it is wrong."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Iterator

from ...errors import FormatError, LimitError, MemoryLimitError, RuleError
from ...rule import Rule
from ...rule.parsing import parse
from ...support.quantities import LIMIT, LIMIT_LOG2, MOST_DIGITS
from ...support.warning import warn
from ...support.wording import from_digits, printable, quoted
from ...tree.store import Store
from .notes import AUTHOR, CONTINUATION, Notes

_LINE = re.compile(rb"[^ \t\n][^\n]*")
MOST_HEADING_LINES = 200_000
BARRIER_STATE = 6


class Document:
    def __init__(self, data: bytes, label: str, store: Store, rule: str | None) -> None:
        self.data, self.label, self.store = data, label, store
        self.generation = 0
        self.states = 2  # Of a cell in the file: more than two are History's or Super's markup.
        self._override = None if rule is None else Rule(rule)
        self._stated_rule: Rule | None = None
        # Each note is in pieces, as it may be continued over many lines.
        self._name: list[str] = []
        self._comments: list[list[str]] = []
        self._continued: list[str] = []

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

    def warn(self, doubt: str) -> None:
        warn(f"{self.label} {doubt}")

    @contextlib.contextmanager
    def naming_limits(self) -> Iterator[None]:
        """Says which file went past a limit of the tree, which knows no file."""
        try:
            yield
        except MemoryLimitError:
            raise  # Any step may run out of memory, so `load` names the file for that.
        except LimitError as error:
            raise LimitError(f"{self.label}: {error}") from None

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
            self._stated_rule, self.states = Rule(text), parse(text).states
        except RuleError as error:
            if self._override is None:
                raise RuleError(f"{self.where(offset)}: {error}") from None
            # The caller's rule rescues the file, but markup still says which cells are live.
            markup = re.search("history|super", text, re.IGNORECASE)
            self.states = parse("Life" + (markup[0] if markup else "")).states

    def note(self, offset: int, line: str) -> None:
        """Takes in a `#` line that means the same in every format: a rule, name or comment."""
        if line.startswith(CONTINUATION) and self._continued:
            self._continued.append(line[len(CONTINUATION) :])
        elif line[:2] in ("#R", "#r") and re.match(r"\s|[BbSs]?[\d/]", line[2:]):
            self.set_rule(offset, line[2:])
        elif line[:2] not in ("#C", "#c", "#D", "#N", "#O") or line[2:3].strip():
            self.add_comment(line[1:].removeprefix(" "))
        elif line[1] != "N" or not self.add_name(line[3:]):
            self.add_comment(AUTHOR * (line[1] == "O") + line[3:])

    def add_name(self, text: str) -> bool:
        """Whether it was taken: only the first name is."""
        if self._name or not text.strip():
            return False
        self._continued = self._name = [text.strip()]
        return True

    def add_comment(self, text: str) -> None:
        self._continued = [text]
        self._comments.append(self._continued)

    def notes(self) -> Notes:
        rule = self._override or self._stated_rule or Rule()
        name, *comments = (printable("".join(pieces)) for pieces in (self._name, *self._comments))
        return Notes(rule, self.generation, name or None, tuple(comments))

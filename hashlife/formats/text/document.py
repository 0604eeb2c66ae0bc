"""A file being read: its text, what has been learnt from it, and how to say where it is wrong."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Iterator

from ...errors import FormatError, LimitError, MemoryLimitError, RuleError, TimeLimitError
from ...rule import Rule
from ...rule.names import rule_named
from ...rule.parsing import is_rule, parse
from ...support.budget import check_deadline
from ...support.quantities import LIMIT, LIMIT_LOG2, MOST_DIGITS
from ...support.warning import warn
from ...support.wording import from_digits, printable, quoted
from ...tree.loan import Loan
from ...tree.store import Store
from .notes import AUTHOR, CONTINUATION, Notes

_LINE = re.compile(rb"[^ \t\n][^\n]*")
_BYTES_BETWEEN_CHECKS = 1 << 16
_BYTES_PER_COMMENT = 200

# In History and Super rules, a cell of this state kills its neighbours.
BARRIER_STATE = 6

# Xlife's line for including a named pattern, with its place and turn.
INCLUSION = r"#I\s+\S+(?:\s+[+-]?\d+){2,}"

# How a rule begins, whether or not it can be run.
_RULE_START = r"[BbSs]?\d*/|[BbSs]\d|W\d|MAP|R\d+,"
_LABELLED_RULE = (
    r"(#[CD] |! )?[#!]?\s*+rule(?:string)?(?:\s*+([:=])|\s|(?=[bs]?[\d/]))\s*+(.{1,200})"
)


class Document:
    def __init__(self, data: bytes, label: str, store: Store, rule: str | None, loan: Loan) -> None:
        self.data, self.label, self.store, self.loan = data, label, store, loan
        if len(data) > _BYTES_BETWEEN_CHECKS:
            # Comments take memory beyond their text, so their lines are counted. The count ends
            # at the last mark but one, as the very last may be the `!` that closes RLE. That spares
            # the long body of a file a slow pass.
            for mark in b"#!":
                end = data.rfind(mark, 0, data.rfind(mark)) + 1
                loan.add(_BYTES_PER_COMMENT * (data.count(b"\n%c" % mark, 0, end) + 1))
        self.generation = 0
        self.states = 2  # Of a cell in the file: more than two are History's or Super's markup.
        self._override = None if rule is None else Rule(rule)
        self._stated_rule: Rule | None = None
        # The offset and text of a rule that is only labelled, and of one that a comment mentions.
        self._labelled_rule: tuple[int, str] | None = None
        self._mentioned_rule: tuple[int, str] | None = None
        # Each note is in pieces, as it may be continued over many lines.
        self._name: list[str] = []
        self._comments: list[list[str]] = []
        self._continued: list[str] = []

    def lines(self, start: int = 0, end: int | None = None) -> Iterator[tuple[int, str]]:
        """The lines that are not blank, without their margins, and the offset of each."""
        checked = start
        for match in _LINE.finditer(self.data, start, len(self.data) if end is None else end):
            if match.start() > checked + _BYTES_BETWEEN_CHECKS:
                checked = match.start()
                check_deadline()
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
        except (MemoryLimitError, TimeLimitError):
            raise  # Any step may run out of these, so `load` names the file for that.
        except LimitError as error:
            raise LimitError(f"{self.label}: {error}") from None

    def quote(self, offset: int) -> str:
        """The text from an offset to the end of its line, for a message."""
        return quoted(self.data[offset : offset + 200].split(b"\n")[0].decode(errors="replace"), 40)

    def no_pattern_fault(self, offset: int) -> FormatError:
        return self.fault(offset, f"unknown format: {self.quote(offset)} begins no pattern")

    def second_pattern_fault(self, offset: int) -> FormatError:
        return self.fault(offset, "a second pattern begins here; give one to a file")

    def barrier_fault(self, offset: int) -> FormatError:
        return self.fault(
            offset,
            f"state {BARRIER_STATE} of History and Super rules kills its neighbours, so no "
            "two-state pattern behaves like this one; remove those cells in Golly first",
        )

    def inclusion_fault(self, offset: int) -> FormatError:
        return self.fault(
            offset,
            "an Xlife '#I' line adds another pattern by name, which is not supported; save the "
            "whole as RLE in Xlife, or put its cells in place of this line",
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
            return
        if re.fullmatch(INCLUSION, line):
            raise self.inclusion_fault(offset)
        if re.match(r"#(?:N/A|[A-Z/0]+[!?])[,;\t]", line):
            raise self.fault(offset, f"{self.quote(offset)} is a spreadsheet's error; correct it")
        self.look_for_rule(offset, line)
        if line[:2] in ("#R", "#r") and (
            re.match(rf"[\s\d:=]|{_RULE_START}", line[2:]) or is_rule(line[2:])
        ):
            self.set_rule(offset, line[2:].lstrip(" \t:="))
        elif line[:2] not in ("#C", "#c", "#D", "#N", "#O") or line[2:3].strip():
            self.add_comment(line[1:].removeprefix(" "))
        elif line[1] != "N" or not self.add_name(line[3:]):
            self.add_comment(AUTHOR * (line[1] == "O") + line[3:])

    def look_for_rule(self, offset: int, line: str) -> None:
        """Takes in a title or comment like `Rule: B36/S23`, for a file that states no other."""
        if not (labelled := re.fullmatch(_LABELLED_RULE, line, re.IGNORECASE)):
            return
        is_ordinary_comment, sign, text = labelled.groups()
        first, remark = (*re.split(r"[,.;]?\s+", text.rstrip("."), maxsplit=1), "")[:2]
        if not is_rule(text) and is_rule(first):
            text = f"{first} ({remark})" if remark else first
        is_known = bool(re.match(_RULE_START, text) or is_rule(text) or rule_named(text))
        if (is_known or line.startswith("#Rule")) and not is_ordinary_comment:
            self._labelled_rule = offset, text
        elif is_known or sign:
            self._mentioned_rule = offset, text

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
        if not (self._override or self._stated_rule):
            self._heed_comments()
        rule = self._override or self._stated_rule or Rule()
        name, *comments = (printable("".join(pieces)) for pieces in (self._name, *self._comments))
        return Notes(rule, self.generation, name or None, tuple(comments))

    def _heed_comments(self) -> None:
        """An ordinary comment may speak of anything, and so only brings a warning."""
        if self._labelled_rule:
            self.set_rule(*self._labelled_rule)
        elif self._mentioned_rule:
            offset, text = self._mentioned_rule
            if not is_rule(text) or Rule(text) != Rule():
                warn(
                    f"{self.where(offset)}: a comment mentions the rule {quoted(text)}, but the "
                    "file states none, and so is read as Life; if that is wrong, give --rule"
                )

"""A file being read: its text, what has been learnt from it, and how to say where it is wrong."""

import contextlib
import re
from collections.abc import Iterator

from ...errors import FormatError, LimitError, MemoryLimitError, RuleError, TimeLimitError
from ...rule import Rule, rule_given, rule_of
from ...rule.names import rule_named
from ...rule.parsing import is_rule, parse
from ...rule.resolving import Scope, names_own_rule, resolve
from ...support.budget import check_deadline
from ...support.quantities import LIMIT, LIMIT_LOG2, MOST_DIGITS
from ...support.warning import warn
from ...support.wording import from_digits, printable, quoted
from ...tree.loan import Loan
from ...tree.store import Store
from .notes import AUTHOR, CHECKPOINT, CONTINUATION, RULE_LINE, WAITING_FOR, Notes
from .own_rule import find_own_rule

_LINE = re.compile(rb"[^ \t\n][^\n]*")
_BYTES_BETWEEN_CHECKS = 1 << 16
BYTES_PER_COMMENT = 200

# Xlife's line for including a named pattern, with its place and turn.
INCLUSION = r"#I\s+\S+(?:\s+[+-]?\d+){2,}"

# How a rule begins, whether or not it can be run.
_RULE_START = r"[BbSs]?\d*/|[BbSs]\d|W\d|MAP|R\d+,"
_LABELLED_RULE = (
    r"(#[CD] |! )?[#!]?\s*+rule(?:string)?(?:\s*+([:=])|\s|(?=[bs]?[\d/]))\s*+(.{1,200})"
)


class Document:
    def __init__(
        self, data: bytes, name: str, store: Store, rule: str | None, loan: Loan, scope: Scope
    ) -> None:
        self.data, self.label, self.store, self.loan = data, name, store, loan
        if len(data) > _BYTES_BETWEEN_CHECKS:
            # Comments take memory beyond their text, so their lines are counted. The count ends
            # at the last mark but one, as the very last may be the `!` that closes RLE. That spares
            # the long body of a file a slow pass.
            for mark in b"#!":
                end = data.rfind(mark, 0, data.rfind(mark)) + 1
                loan.add(BYTES_PER_COMMENT * (data.count(b"\n%c" % mark, 0, end) + 1))
        self.generation = 0
        self.scope = scope
        """Where a rule's name is sought. It gains the file's own rule, once that is named."""
        self.dropped: str | None = None
        """The first thing in the file that the pattern does not keep, if there is any."""
        self._written_in: Rule | None = None  # Whose states the file has, if that rule is refused.
        self._stated_rule: Rule | None = None
        # The offset of each rule that is only labelled, on a line of its own or in a comment.
        self._labelled_rules: dict[str, int] = {}
        self._commented_rules: dict[str, int] = {}
        self._mentioned_rules: dict[Rule, int] = {}  # A sentence may speak of any rule.
        # Each note is in pieces, as it may be continued over many lines.
        self._name: list[str] = []
        self._comments: list[list[str]] = []
        self._continued: list[str] = []
        self.own_rule = find_own_rule(data)
        self._is_own_rule_read = False
        self._override = None if rule is None else self._overriding(rule)

    def _overriding(self, rule: str) -> Rule:
        """The caller may name the file's own rule, to give it another grid."""
        if isinstance(rule, str) and not isinstance(rule, Rule):
            self._read_own_rule_if_named(rule)
        return rule_given(rule, self.scope, self.loan.add)

    @property
    def rule(self) -> Rule:
        """The pattern's, by what has been read so far."""
        return self._override or self.file_rule

    @property
    def file_rule(self) -> Rule:
        """The rule whose states the cells are written in."""
        if self.own_rule and not (self._stated_rule or self._override):
            self.set_rule(self.own_rule.start, self.own_rule.name)
        own = self._stated_rule or self._written_in or Rule()
        return self._override if self._override and self._override.states > own.states else own

    def drop(self, what: str) -> None:
        """Records that something in the file is not kept, so that the file is not saved over."""
        self.dropped = self.dropped or what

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

    def bad_line(self, offset: int, cause: str) -> FormatError:
        return self.fault(offset, f"{self.quote(offset)} {cause}")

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
            self._read_own_rule_if_named(text)
            try:
                self._stated_rule = rule_of(resolve(text, self.scope, self.loan.add))
            except RuleError as error:
                raise RuleError(f"{self.where(offset)}: {error}") from None
        except RuleError:
            if self._override is None:
                raise
            # The caller's rule rescues the file, but marks still say which cells are live.
            self.drop(f"the rule {quoted(text)}")
            marks = re.search("history|super", text, re.IGNORECASE)
            self._written_in = Rule(f"Life{marks[0]}") if marks else Rule()

    def _read_own_rule_if_named(self, text: str) -> None:
        own = self.own_rule
        if not own or self._is_own_rule_read or not names_own_rule(text, own.name):
            return
        from ...rule.files import defined_by

        meaning = defined_by(own.lines(), self.label, self.loan.add)
        if not (own.is_marked or own.is_only(meaning.definition)):
            self.drop("the comments and icons of its @RULE")
        self.scope = self.scope.with_own(own.name, meaning)
        self._is_own_rule_read = True

    def note(self, offset: int, line: str) -> None:
        """Takes in a `#` line that means the same in every format: a rule, name or comment."""
        if self.continues(line) or (self.own_rule and line.startswith(RULE_LINE)):
            return
        if line.startswith("#I") and re.fullmatch(INCLUSION, line):
            raise self.inclusion_fault(offset)
        if line[2:3] != " " and re.match(r"#(?:N/A|[A-Z/0]+[!?])[,;\t]", line):
            raise self.bad_line(offset, "is a spreadsheet's error; correct it")
        self.look_for_rule(offset, line)
        if line[:2] in ("#R", "#r") and (
            re.match(rf"[\s\d:=]|{_RULE_START}", line[2:]) or is_rule(line[2:])
        ):
            self.set_rule(offset, line[2:].lstrip(" \t:="))
        elif line[:2] not in ("#C", "#c", "#D", "#N", "#O") or line[2:3].strip():
            self.add_comment(line[1:].removeprefix(" "))
        elif line[1] != "N" or not self.add_name(line[3:]):
            self.add_comment(AUTHOR * (line[1] == "O") + line[3:])

    def continues(self, line: str) -> bool:
        """Whether the line was taken in as the rest of the last name or comment."""
        if not (line.startswith(CONTINUATION) and self._continued):
            return False
        self._continued.append(line[len(CONTINUATION) :])
        return True

    def look_for_rule(self, offset: int, line: str) -> None:
        """Takes in a title or comment like `Rule: B36/S23`, for a file that states no other."""
        labelled = "rule" in line[:200].lower() and re.fullmatch(_LABELLED_RULE, line, re.I)
        if not labelled:
            return
        is_ordinary_comment, sign, text = labelled.groups()
        first, remark = (*re.split(r"[,.;]?\s+", text.rstrip("."), maxsplit=1), "")[:2]
        if not is_rule(text) and is_rule(first):
            text = f"{first} ({remark})" if remark else first
        is_known = bool(re.match(_RULE_START, text) or is_rule(text) or rule_named(text))
        # After a colon, one word or a few capitalised ones name some rule. Others are prose.
        is_name = sign and (not remark or text.istitle())
        if is_ordinary_comment and not sign and is_rule(first) and remark[:1] not in "(":
            self._mentioned_rules.setdefault(rule_of(parse(first)), offset)
        elif is_known or is_name or line.startswith("#Rule"):
            rules = self._commented_rules if is_ordinary_comment else self._labelled_rules
            rules.setdefault(text, offset)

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
        if not (self._override or self._stated_rule or self.own_rule):
            self._heed_comments()
        rule = self.rule
        if self.own_rule and not (self._is_own_rule_read and rule == self._stated_rule):
            self.drop("its @RULE")
        if self.file_rule.has_marks and not rule.has_marks:
            self.drop("the marks of a History or Super rule")
        name, *comments = (printable("".join(pieces)) for pieces in (self._name, *self._comments))
        if comments and comments[-1].startswith(CHECKPOINT) and WAITING_FOR in comments[-1]:
            self.drop("the progress of a wait")
        return Notes(rule, self.generation, name or None, tuple(comments))

    def _heed_comments(self) -> None:
        """With no rule stated, the file's only word on it is believed."""
        labelled = self._labelled_rules or self._commented_rules
        named = {} if labelled else self._mentioned_rules
        for text, offset in labelled.items():
            try:
                self.set_rule(offset, text)
            except RuleError as error:
                raise RuleError(f"{error}; if this comment is not the rule, give --rule") from None
            named[self._stated_rule or Rule()] = offset
        if others := named.keys() - {self._stated_rule or Rule()}:
            raise RuleError(
                f"{self.where(named[min(others)])}: a comment names the rule {min(others)}, but "
                "the file does not say whether it is the pattern's; give --rule"
            )

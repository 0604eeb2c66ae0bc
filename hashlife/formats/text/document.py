"""A file that is being read, and what has been learnt from it besides its cells.

A format's reader builds the tree of cells itself. It hands everything else to the Document: the
rule, the generation, the name and the comments. At the end, `Document.notes` returns those.

The pattern's rule is the first of these that exists:

1. the *override*, which is the caller's `rule=`;
2. the rule that the file *states*, in its header or on a line such as `#R B36/S23`;
3. the file's *own* rule, which it defines in a `@RULE` section (see `own_rule.py`);
4. a rule that is hinted at in a title or a comment (see `rule_hints.py`);
5. Life.

A *title* is a line above the pattern that is not a comment, such as a person adds to a post. An
*offset* is a place in the text, in bytes from its start.
"""

import re

from ...errors import RuleError
from ...rule import Rule, rule_given, rule_of
from ...rule.parsing import is_rule
from ...rule.resolving import Scope, names_own_rule, resolve
from ...support.wording import printable, quoted
from ...tree.loan import Loan
from ...tree.store import Store
from .file_text import FileText
from .notes import AUTHOR, CHECKPOINT, CONTINUATION, RULE_LINE, WAITING_FOR, Notes
from .own_rule import find_own_rule
from .rule_hints import RULE_START, RuleHints

# This is about the memory that a comment takes as Python objects, beyond its text.
BYTES_PER_COMMENT = 200

# A file of up to this size cannot hold enough comments for their memory to matter.
_SMALL_FILE_BYTES = 1 << 16

# Xlife's `#I ship 12 5 0 1 0` includes another pattern by name, with its place and orientation.
_INCLUSION = r"#I\s+\S+(?:\s+[+-]?\d+){2,}"

# A spreadsheet's row that begins `#N/A,` or `#DIV/0!,` would otherwise pass for a comment.
_SPREADSHEET_ERROR = r"#(?:N/A|[A-Z/0]+[!?])[,;\t]"

# These begin a comment or description, a name, and an author.
_TEXT_TAGS = ("#C", "#c", "#D", "#N", "#O")


class Document(FileText):
    """A file's text, with the rule, generation, name and comments that have been read so far.

    Args:
        data: the text, in UTF-8 with plain line ends.
        label: what messages call the file.
        store: where the cells are to be built.
        rule: the caller's rule, which overrides the file's.
        loan: what the memory for reading is counted against.
        scope: where the name of a rule is looked up.
    """

    def __init__(
        self, data: bytes, label: str, store: Store, rule: str | None, loan: Loan, scope: Scope
    ) -> None:
        super().__init__(data, label)
        self.store = store
        self.loan = loan
        self.scope = scope
        """Where the name of a rule is looked up. It gains the file's own rule once that is read."""
        self.generation = 0
        self.dropped: str | None = None
        """The first thing in the file that the pattern does not keep, if there is any."""
        self._borrow_for_comments()

        # The name and each comment are lists of pieces, as they may be continued over many lines.
        self._name: list[str] = []
        self._comments: list[list[str]] = []
        # This is the same list as the name or the last comment, whichever was read more recently.
        self._latest_note: list[str] = []

        self._own_rule = find_own_rule(data)
        self._is_own_rule_read = False
        self._hints = RuleHints()
        self.stated_rule: Rule | None = None
        """The rule that the file states, if it does and that rule can be run."""
        # If the stated rule cannot be run but is overridden, the cells are read in this rule.
        self._stand_in_rule: Rule | None = None
        self._override = None if rule is None else self._resolve_override(rule)

    def _borrow_for_comments(self) -> None:
        """Counts the lines that begin with `#` or `!`, and borrows the memory to keep them."""
        if len(self.data) <= _SMALL_FILE_BYTES:
            return
        for mark in (b"#", b"!"):
            # The last mark may be the `!` that closes RLE, and counting up to it would be a slow
            # pass over all the runs. So the count stops at the mark before, and 1 is added.
            last = self.data.rfind(mark)
            last_but_one = self.data.rfind(mark, 0, last)
            comments = self.data.count(b"\n" + mark, 0, last_but_one + 1) + 1
            self.loan.add(comments * BYTES_PER_COMMENT)

    def drop(self, what: str) -> None:
        """Records that the pattern does not keep something that is in the file.

        Saving over the file would lose that, and so will be refused.
        """
        if self.dropped is None:
            self.dropped = what

    def notes(self) -> Notes:
        """All that the file says besides its cells. Call this once the whole file has been read."""
        if not (self._override or self.stated_rule or self._own_rule):
            self._take_rule_from_hints()
        rule = self.rule
        uses_own_rule = self._is_own_rule_read and rule == self.stated_rule
        if self._own_rule and not uses_own_rule:
            self.drop("its @RULE")
        # A History or Super rule has extra states, which put *marks* on live and dead cells.
        if self.file_rule.has_marks and not rule.has_marks:
            self.drop("the marks of a History or Super rule")

        name = printable("".join(self._name))
        comments = tuple(printable("".join(pieces)) for pieces in self._comments)
        # A checkpoint's last comment says so if its run was waiting for an event.
        if comments and comments[-1].startswith(CHECKPOINT) and WAITING_FOR in comments[-1]:
            self.drop("the progress of a wait")
        return Notes(rule, self.generation, name or None, comments)

    # The generation, the name and the comments.

    def set_generation(self, offset: int, text: str) -> None:
        self.generation = self.number(offset, text)
        if self.generation < 0:
            raise self.fault(offset, "the generation is negative; correct it")

    def read_hash_line(self, offset: int, line: str) -> None:
        """Reads a `#` line that means the same in every format: a rule, a name or a comment."""
        if self.add_continuation(line):
            return
        if self._own_rule and line.startswith(RULE_LINE):
            return  # It is a line of the file's own rule, which is read separately.
        if is_inclusion(line):
            raise self.inclusion_fault(offset)
        # Nearly every real comment has a space after its tag, and so skips the regular expression.
        if line[2:3] != " " and re.match(_SPREADSHEET_ERROR, line):
            raise self.bad_line(offset, "is a spreadsheet's error; correct it")

        self.look_for_rule(offset, line)
        tag = line[:2]
        if tag in ("#R", "#r") and _states_rule(line[2:]):
            self.set_rule(offset, line[2:].lstrip(" \t:="))
        elif tag in _TEXT_TAGS and not line[2:3].strip():  # The tag is not the start of a word.
            self._add_tagged_text(tag, line[3:])
        else:
            self.add_comment(line[1:].removeprefix(" "))

    def _add_tagged_text(self, tag: str, text: str) -> None:
        if tag == "#N" and self.takes_name(text):
            self.set_name(text)
        elif tag == "#O":
            self.add_comment(AUTHOR + text)
        else:
            self.add_comment(text)

    def takes_name(self, text: str) -> bool:
        """Whether this can be the pattern's name. Only the first name that is not blank can."""
        return not self._name and bool(text.strip())

    def set_name(self, text: str) -> None:
        self._name = [text.strip()]
        self._latest_note = self._name

    def add_comment(self, text: str) -> None:
        self._latest_note = [text]
        self._comments.append(self._latest_note)

    def add_continuation(self, line: str) -> bool:
        """If the line continues the latest name or comment, adds it to that and returns True.

        Our writers break a long `#` line into pieces, and begin each later one with CONTINUATION.
        """
        if not (line.startswith(CONTINUATION) and self._latest_note):
            return False
        self._latest_note.append(line.removeprefix(CONTINUATION))
        return True

    # The rule.

    @property
    def rule(self) -> Rule:
        """The pattern's rule, judging by what has been read so far."""
        return self._override or self.file_rule

    @property
    def file_rule(self) -> Rule:
        """The rule whose states the file's cells are written in.

        An override with more states takes the place of the file's rule. That is how a caller opens
        a file of many states which does not name its rule.
        """
        if self._own_rule and not (self.stated_rule or self._override):
            # With no other rule to go by, the file is taken to state its own.
            self.set_rule(self._own_rule.start, self._own_rule.name)
        rule = self.stated_rule or self._stand_in_rule or Rule()
        if self._override and self._override.states > rule.states:
            return self._override
        return rule

    def set_rule(self, offset: int, text: str) -> None:
        """Records the rule that the file states.

        If that rule cannot be run, this raises RuleError, unless there is an override.
        """
        try:
            self.stated_rule = self._resolve_stated(offset, text)
        except RuleError as error:
            self.refuse_rule(text, error)

    def refuse_rule(self, text: str, error: RuleError) -> None:
        """Raises the error of a stated rule that cannot be run, unless there is an override."""
        if self._override is None:
            raise error
        self.drop(f"the rule {quoted(text)}")
        # All History rules have the same live states, and so do all Super rules. So the one that is
        # based on Life can stand in for any of them.
        marks = re.search("history|super", text, re.IGNORECASE)
        self._stand_in_rule = Rule(f"Life{marks[0]}") if marks else Rule()

    def look_for_rule(self, offset: int, line: str) -> None:
        """Notes any rule that a title or a comment hints at, in case the file states none."""
        self._hints.look_at(offset, line)

    def _resolve_stated(self, offset: int, text: str) -> Rule:
        self._read_own_rule_if_named(text)  # An error from this already names its line.
        try:
            return rule_of(resolve(text, self.scope, self.loan.add))
        except RuleError as error:
            raise RuleError(f"{self.where(offset)}: {error}") from None

    def _resolve_override(self, rule: str) -> Rule:
        # The caller's text may name the file's own rule, so as to put that on another grid.
        # A `Rule` is also a `str`, but it needs no looking up.
        if isinstance(rule, str) and not isinstance(rule, Rule):
            self._read_own_rule_if_named(rule)
        return rule_given(rule, self.scope, self.loan.add)

    def _read_own_rule_if_named(self, text: str) -> None:
        """Adds the file's own rule to the scope, if this text names it. That can take a while."""
        own = self._own_rule
        if not own or self._is_own_rule_read or not names_own_rule(text, own.name):
            return
        from ...rule.files import defined_by

        meaning = defined_by(own.lines(), self.label, self.loan.add)
        # The pattern keeps only the rule's definition, so anything else in the section is lost. A
        # section whose lines begin with RULE_LINE is from our own writer, and has nothing else.
        if not own.is_prefixed and not own.is_exactly(meaning.definition):
            self.drop("the comments of its @RULE")
        self.scope = self.scope.with_own(own.name, meaning)
        self._is_own_rule_read = True

    def _take_rule_from_hints(self) -> None:
        """Takes the rule from the most reliable kind of hint that the file has.

        The kinds are these, with the most reliable first:

            labelled    #Rule B36/S23
            commented   #C Rule: B36/S23
            mentioned   #C Rule B36/S23 has it too

        The file is refused if the hints of that kind disagree. A mere mention never sets the rule.
        So if there are only mentions, the rule is Life, and a mention of any other is refused too.
        """
        best_hints = self._hints.labelled or self._hints.commented
        offset_by_rule = {} if best_hints else self._hints.mentioned
        for text, offset in best_hints.items():
            try:
                self.set_rule(offset, text)
            except RuleError as error:
                raise RuleError(f"{error}; if this comment is not the rule, give --rule") from None
            offset_by_rule[self.rule] = offset

        other_rules = offset_by_rule.keys() - {self.rule}
        if other_rules:
            other = min(other_rules)
            raise RuleError(
                f"{self.where(offset_by_rule[other])}: a comment names the rule {other}, but "
                "the file does not say whether it is the pattern's; give --rule"
            )


def is_inclusion(line: str) -> bool:
    """Whether it is Xlife's line for including another pattern at a given place."""
    return line.startswith("#I") and bool(re.fullmatch(_INCLUSION, line))


def _states_rule(text: str) -> bool:
    """Whether the text after `#R` is a rule, as it is in `#R 23/3` but not in `#Reflector`."""
    return bool(re.match(rf"[\s\d:=]|{RULE_START}", text)) or is_rule(text)

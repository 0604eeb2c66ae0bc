"""Rules that a file names only informally, in a title or a comment such as `#C Rule: B36/S23`.

A *title* is a line above the pattern that is not a comment, such as a person adds to a post.

Plaintext has no line for a rule, and people who paste a pattern often leave out its header. To run
such a pattern as Life would give wrong answers in silence. So a file's hints are collected as it is
read, and are consulted if it turns out to state no rule.
"""

import re

from ...rule import Rule, rule_of
from ...rule.names import rule_named
from ...rule.parsing import is_rule, parse

# This is how a rule string begins, even one of a family that cannot be run here.
RULE_START = (
    r"[BbSs]?\d*/"  # B3/S23, 23/3 or /2/3.
    r"|[BbSs]\d"  # B3S23.
    r"|W\d"  # Wolfram's W110.
    r"|MAP"
    r"|R\d+,"  # Larger than Life's R5,C0,M1 and so on.
)

# The word "rule" must be this near to the start of a line.
_SEARCHED_CHARACTERS = 200

# A line that begins with the word "rule", after any mark. An *ordinary comment* is one that begins
# with `#C `, `#D ` or `! `, as against a line such as `#Rule` or `!Rule`.
_RULE_LINE = (
    r"(?P<comment_mark>#[CD] |! )?[#!]?\s*+"
    r"rule(?:string)?"
    r"(?:\s*+(?P<sign>[:=])|\s|(?=[bs]?[\d/]))\s*+"  # A sign, a space, or no gap: `RuleB3/S23`.
    r"(?P<text>.{1,200})"
)
_WORD_BREAK = r"[,.;]?\s+"


class RuleHints:
    """The hints in one file. There are three kinds, which are listed with the most reliable first.

    Each hint is kept with the offset of the first line that gives it.
    """

    def __init__(self) -> None:
        self.labelled: dict[str, int] = {}
        """The rules that have a line to themselves, as in `#Rule B36/S23` or `!Rule: HighLife`."""
        self.commented: dict[str, int] = {}
        """The rules that are labelled within an ordinary comment, as in `#C Rule: B36/S23`."""
        self.mentioned: dict[Rule, int] = {}
        """The rules that begin a sentence, as in `#C Rule B36/S23 has it too`. Such a rule may or
        may not be the pattern's."""

    def look_at(self, offset: int, line: str) -> None:
        """Records the hint in a title or a comment, if it has one."""
        if "rule" not in line[:_SEARCHED_CHARACTERS].lower():
            return  # This is far quicker than the regular expression.
        match = re.fullmatch(_RULE_LINE, line, re.IGNORECASE)
        if not match:
            return
        is_in_comment = bool(match["comment_mark"])
        has_sign = bool(match["sign"])
        text = match["text"]
        first_word, remark = _first_word_and_rest(text)

        # In `#C Rule B36/S23 has it too`, the remark carries on a sentence. In `#C Rule B36/S23
        # (HighLife)`, it does not.
        is_sentence = bool(remark) and not remark.startswith("(")
        if is_in_comment and not has_sign and is_sentence and is_rule(first_word):
            self.mentioned.setdefault(rule_of(parse(first_word)), offset)
            return

        if not is_rule(text) and is_rule(first_word):
            # The text is like `HighLife, by Nathan Thompson`. The parser allows a remark only in
            # brackets, so it is put in those.
            text = f"{first_word} ({remark})" if remark else first_word
        is_known = re.match(RULE_START, text) or is_rule(text) or rule_named(text)
        # After a colon, one word or a few capitalised words are the name of some rule, as in
        # `Rule: Sand Dunes`. Anything else is prose, as in `Rule: never look back`.
        is_name = has_sign and (not remark or text.istitle())
        if is_known or is_name or line.startswith("#Rule"):
            hints = self.commented if is_in_comment else self.labelled
            hints.setdefault(text, offset)


def _first_word_and_rest(text: str) -> tuple[str, str]:
    """Splits off the first word, and drops the punctuation after it and any final full stop."""
    first_word, *rest = re.split(_WORD_BREAK, text.rstrip("."), maxsplit=1)
    return first_word, "".join(rest)

"""Removes what mail, forums and Markdown put around a pattern.

Mail quotes each line with `>`. A forum or Markdown puts the pattern in a *block*, between an
*opener* such as `[code]` and a *closer* such as `[/code]`. Lines that are removed are left as empty
lines, so that messages still give the right line numbers.
"""

import re

_OPENER = (
    r"(?:```|~~~)[`~]*+(?:\s*+[\w+-]*+$)?"  # A Markdown fence, which may name a language.
    r"|Code: *Select all"  # What a forum's page shows, and so what is copied from it.
    r"|.{0,200}?\[code(?:=[^\]]*)?\]"  # A forum's tag, which may follow some words.
)
_CLOSER = rb"```|~~~|\[/(?:code|CODE|Code)\]"

# What `opener_of` returns may begin with a person's words, before a forum's tag. This matches all
# of it but those words.
_MARKUP_OF_OPENER = r"(?i)\[code.*|^(?:```|~~~|Code:).*"

_MAIL_QUOTES = rb"(?m)^[ \t]*+>[> \t]*+"

# We look back this far for the start of a closer's line, so that a vast line costs no more.
_LONGEST_LINE_BYTES = 4096


def unquoted(data: bytes) -> bytes:
    """The text without mail's `>` at the start of its lines."""
    return re.sub(_MAIL_QUOTES, b"", data)


def opener_of(line: str) -> str | None:
    """The line up to the end of its opener, with any words before that, or None if it has none."""
    opener = re.match(_OPENER, line, re.IGNORECASE)
    return opener[0] if opener else None


def end_of_block(data: bytes, start: int) -> int:
    """The offset of the first closer from `start` on, or the end of the text if there is none.

    A closer within a comment does not count.
    """
    rule_start = data.find(b"@RULE", start)
    for closer in re.compile(_CLOSER).finditer(data, start):
        offset = closer.start()
        before = data[max(start, offset - _LONGEST_LINE_BYTES) : offset]
        _, _, line_before_closer = before.rpartition(b"\n")
        is_comment_line = line_before_closer.lstrip().startswith((b"#", b"!"))
        # All that follows `@RULE` is a rule file, where a comment may also begin in mid-line.
        is_in_rule_comment = 0 <= rule_start < offset and b"#" in line_before_closer
        if not is_comment_line and not is_in_rule_comment:
            return offset
    return len(data)


def within_block(data: bytes, start: int, end: int) -> bytes:
    """The text between the end of an opener, at `start`, and its closer, at `end`."""
    return _empty_lines_up_to(data, start) + data[start:end]


def after_block(data: bytes, end: int) -> bytes:
    """The text that follows the closer at `end`."""
    return _empty_lines_up_to(data, end) + _after_closer(data, end)


def has_words_around(data: bytes, opener_start: int, opener: str, end: int) -> bool:
    """Whether there is any text before a block's opener, or after its closer at `end`.

    `opener` is what `opener_of` returned for the line at the offset `opener_start`.
    """
    before = data[:opener_start] + re.sub(_MARKUP_OF_OPENER, "", opener).encode()
    if before.strip():
        return True
    # A fence may be longer than the three characters that make it a closer.
    return bool(_after_closer(data, end).strip(b"`~ \t\n"))


def _after_closer(data: bytes, end: int) -> bytes:
    return re.sub(_CLOSER, b"", data[end:], count=1)


def _empty_lines_up_to(data: bytes, offset: int) -> bytes:
    return b"\n" * data.count(b"\n", 0, offset)

"""What mail, forums and Markdown put around a pattern. Taking it off keeps the line numbers."""

import re

_OPENER = r"(?:```|~~~)[`~]*+(?:\s*+[\w+-]*+$)?|Code: *Select all|.{0,200}?\[code(?:=[^\]]*)?\]"
_CLOSER = rb"```|~~~|\[/(?:code|CODE|Code)\]"


def unquoted(data: bytes) -> bytes:
    """Without mail's `>` before each line."""
    return re.sub(rb"(?m)^[ \t]*+>[> \t]*+", b"", data)


def opener_of(line: str) -> str | None:
    """The line up to the end of its code tag or fence, if it has one."""
    opener = re.match(_OPENER, line, re.IGNORECASE)
    return opener[0] if opener else None


def unwrapped(data: bytes, start: int) -> tuple[bytes, int]:
    """The text from the end of an opener to its closer, and the offset of that."""
    end, rule_start = len(data), data.find(b"@RULE", start)
    for closer in re.compile(_CLOSER).finditer(data, start):
        line = data[max(start, closer.start() - 4096) : closer.start()].rpartition(b"\n")[2]
        # A closer within a comment closes nothing. In a rule, a comment may begin in mid-line.
        is_in_rule = 0 <= rule_start < closer.start()
        is_in_comment = line.lstrip().startswith((b"#", b"!")) or (is_in_rule and b"#" in line)
        if not is_in_comment:
            end = closer.start()
            break
    return b"\n" * data.count(b"\n", 0, start) + data[start:end], end


def after(data: bytes, end: int) -> bytes:
    """The text after the closer at this offset."""
    return b"\n" * data.count(b"\n", 0, end) + re.sub(_CLOSER, b"", data[end:], count=1)


def has_words_around(data: bytes, start: int, opener: str, end: int) -> bool:
    """Whether there is more than tags before the opener at `start`, or from the closer on."""
    before = data[:start] + re.sub(r"(?i)\[code.*|^(?:```|~~~|Code:).*", "", opener).encode()
    return bool(before.strip() or re.sub(_CLOSER, b"", data[end:], count=1).strip(b"`~ \t\n"))

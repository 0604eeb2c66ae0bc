"""All that a file says of a pattern besides its cells, and that as `#` lines."""

from collections.abc import Iterator
from typing import NamedTuple

from ...rule import Rule

LINE_LENGTH = 70

# A comment that begins so is an `#O` line.
AUTHOR = "Author: "

# Begins the rest of a line that was too long. To other programs it is one more comment.
CONTINUATION = "#C+"


class Notes(NamedTuple):
    rule: Rule
    generation: int
    name: str | None
    comments: tuple[str, ...]


def note_lines(notes: Notes) -> Iterator[str]:
    """The name and comments, as RLE and macrocell files have them."""
    if notes.name:
        yield from _wrapped(f"#N {notes.name}")
    for comment in notes.comments:
        author = comment.removeprefix(AUTHOR)
        yield from _wrapped(f"#C {comment}" if author == comment else f"#O {author}")


def _wrapped(line: str) -> Iterator[str]:
    """Breaks before a space where it can, so that no line ends with one."""
    prefix, start = "", 0
    while len(prefix) + len(line) - start > LINE_LENGTH:
        longest = line[start : start + LINE_LENGTH - len(prefix) + 1]
        words = longest.rpartition(" ")[0].rstrip()
        piece = words if len(words) > 3 else longest[:-1].rstrip()
        piece = piece if len(piece) > 3 else longest[:-1]
        yield prefix + piece
        prefix, start = CONTINUATION, start + len(piece)
    yield (prefix + line[start:]).rstrip()

"""All that a file says of a pattern besides its cells, and that as `#` lines."""

from collections.abc import Iterator
from typing import NamedTuple

from ...rule import LIFE, Rule

# Golly takes what follows so many bytes of a line for another line, and so for cells.
GOLLY_LINE_BYTES = 20_000

# A comment that begins so is an `#O` line.
AUTHOR = "Author: "

# The last comment of a checkpoint begins with the first, and has the second if its run was a wait.
CHECKPOINT, WAITING_FOR = "hashlife checkpoint of ", ", waiting for "

# Begins each line of a rule file that is kept in a macrocell file.
RULE_LINE = "#@ "

# Begins the rest of a line that was too long. To other programs it is one more comment.
CONTINUATION = "#C+"


class Notes(NamedTuple):
    rule: Rule
    generation: int
    name: str | None
    comments: tuple[str, ...]

    @property
    def needs_rule(self) -> bool:
        """Whether a reader would take the wrong rule from a file that stated none."""
        return self.rule != LIFE or any("rule" in comment.lower() for comment in self.comments)


def note_lines(notes: Notes, most_bytes: int = GOLLY_LINE_BYTES) -> Iterator[str]:
    """The name and comments, as `#` lines."""
    if notes.name:
        yield from wrapped(f"#N {notes.name}", CONTINUATION, most_bytes)
    for comment in notes.comments:
        author = comment.removeprefix(AUTHOR)
        line = f"#C {comment}" if author == comment else f"#O {author}"
        yield from wrapped(line, CONTINUATION, most_bytes)


def wrapped(line: str, continuation: str, most_bytes: int) -> Iterator[str]:
    """A line is broken only if it must be, as other programs cannot join a link or a script."""
    line, prefix, start = line.rstrip(), "", 0
    while start < len(line):
        room = most_bytes - len(prefix)
        piece = line[start : start + room].encode()[:room].decode(errors="ignore")
        piece = piece.rstrip() or piece  # A reader takes the spaces off the end of a line.
        yield prefix + piece
        prefix, start = continuation, start + len(piece)

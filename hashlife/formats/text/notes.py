"""A pattern's *notes*, which are all that a file says besides its cells, and their `#` lines."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ...rule import LIFE, Rule

# Golly reads at most this many bytes as one line, and reads the rest of a longer comment as cells.
GOLLY_LINE_BYTES = 20_000

# An `#O` line names the author. It is kept as a comment with this prefix, and such a comment is
# written back as an `#O` line.
AUTHOR = "Author: "

# A checkpoint is a file in which a run saves its progress. Its last comment begins with this.
CHECKPOINT = "hashlife checkpoint of "

# That comment also has this in it, if the run was waiting for an event.
WAITING_FOR = ", waiting for "

# This begins each line of a rule file that is kept within a macrocell file.
RULE_LINE = "#@ "

# This begins the rest of a line that was too long. Other programs see just one more comment.
CONTINUATION = "#C+"


class Notes(NamedTuple):
    rule: Rule
    generation: int
    name: str | None
    comments: tuple[str, ...]

    @property
    def needs_rule(self) -> bool:
        """Whether a file must state the rule, if it is to be read back correctly.

        A file that states no rule is read as Life, unless its comments hint at another rule. So
        even Life must be stated if a comment could be taken for such a hint.
        """
        return self.rule != LIFE or any("rule" in comment.lower() for comment in self.comments)


def note_lines(notes: Notes, most_bytes: int = GOLLY_LINE_BYTES) -> Iterator[str]:
    """Yields the name and the comments as `#` lines, none of them longer than `most_bytes`."""
    if notes.name:
        yield from wrapped(f"#N {notes.name}", CONTINUATION, most_bytes)
    for comment in notes.comments:
        if comment.startswith(AUTHOR):
            line = f"#O {comment.removeprefix(AUTHOR)}"
        else:
            line = f"#C {comment}"
        yield from wrapped(line, CONTINUATION, most_bytes)


def wrapped(line: str, continuation: str, most_bytes: int) -> Iterator[str]:
    """Breaks a line into pieces of at most `most_bytes`. Later ones begin with `continuation`.

    A line is broken only where it must be, as other programs cannot rejoin a link or a script.
    """
    line = line.rstrip()
    if len(line.encode()) <= most_bytes:
        yield line
        return

    prefix = ""
    start = 0
    while start < len(line):
        room = most_bytes - len(prefix)
        # A character takes at least one byte, so no more than `room` of them can fit.
        encoded = line[start : start + room].encode()
        piece = encoded[:room].decode(errors="ignore")  # This drops a character that is cut in two.
        # A reader strips the end of each line, so spaces there are left to begin the next piece.
        # A piece of nothing but spaces is kept whole, or the loop would never get past it.
        if not piece.isspace():
            piece = piece.rstrip()
        yield prefix + piece
        prefix = continuation
        start += len(piece)


def encoded_lines(lines: Iterable[str]) -> bytes:
    """The lines as they go into a file: in UTF-8, with a line feed after each."""
    return "\n".join([*lines, ""]).encode()

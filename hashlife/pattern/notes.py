"""A pattern's name and comments."""

from collections.abc import Iterable
from typing import NamedTuple

from ..support.arguments import as_iterable, as_text
from ..support.wording import printable


class Notes(NamedTuple):
    """A pattern's name and comments.

    The name and each comment are one line of printable text, so that a file's header can hold them.
    """

    name: str | None = None
    comments: tuple[str, ...] = ()

    def with_name(self, name: str) -> "Notes":
        """The same notes with a name that a caller gives. An empty one removes the name."""
        words = as_text(name, "the name").split()
        return self._replace(name=printable(" ".join(words)) or None)

    def with_comments(self, comments: str | Iterable[str]) -> "Notes":
        """The same notes with comments that a caller gives, as one text or as several."""
        if isinstance(comments, str):
            comments = [comments]
        lines = []
        for comment in as_iterable(comments, "the comments", "text"):
            # An empty comment is a blank line, which must not vanish.
            lines += as_text(comment, "a comment").splitlines() or [""]
        return self._replace(comments=tuple(printable(line).rstrip() for line in lines))


NO_NOTES = Notes()

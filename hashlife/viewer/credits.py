"""A pattern's name, author and description, which must stay true as its cells are edited."""

from typing import NamedTuple

from .. import Pattern, catalogue, loads

# A pattern keeps its author as a comment that begins with this. It is saved as a file's `#O` line.
_AUTHOR = "Author: "

_EDITED_FROM = "Edited from "


class Credits(NamedTuple):
    """A pattern's name and comments, as the three fields of the Save panel."""

    name: str = ""
    author: str = ""
    description: str = ""

    @classmethod
    def of(cls, pattern: Pattern) -> "Credits":
        authors = [line for line in pattern.comments if line.startswith(_AUTHOR)]
        others = [line for line in pattern.comments if not line.startswith(_AUTHOR)]
        author = "; ".join(line.removeprefix(_AUTHOR) for line in authors)
        return cls(pattern.name or "", author, "\n".join(others))

    def given_to(self, pattern: Pattern) -> Pattern:
        """The pattern with these credits in place of its own."""
        author = " ".join(self.author.split())  # It must stay on one line.
        comments = [_AUTHOR + author] if author else []
        comments += self.description.strip("\n").splitlines()
        return pattern.replace(name=self.name, comments=comments)

    def after_first_edit(self, *, is_piece: bool) -> "Credits":
        """The credits that replace these when their pattern is first edited.

        The pattern is no longer what its author made, so it loses its name and its author. The new
        description quotes the old credits, as they may be the user's own notes. Nothing is quoted
        if the pattern came from the catalogue, or if it `is_piece`.

        A *piece* is pasted cells. Normally they join the pattern on show, and lose their credits.
        On an empty plane they are opened as a pattern of their own, but the first edit still drops
        their credits.
        """
        are_blank = not any(self)
        if is_piece or are_blank or self._are_from_catalogue():
            return Credits()
        if not self.author and self.description.startswith(_EDITED_FROM):
            # This is an earlier edit that was saved, and its quotation need not be quoted again.
            return Credits(description=self.description)
        source = self.name or "another pattern"
        if self.author:
            source += f", by {self.author}"
        if not self.description:
            return Credits(description=f"{_EDITED_FROM}{source}")
        return Credits(description=f"{_EDITED_FROM}{source}, whose notes were:\n{self.description}")

    def _are_from_catalogue(self) -> bool:
        namesakes = (entry for entry in catalogue() if entry.title == self.name)
        return any(Credits.of(loads(entry.rle)) == self for entry in namesakes)


class Opening:
    """The credits of one pattern that was opened, which all its generations and edits share.

    What the user types for the original also holds for its edits. What the user types for an edit
    does not hold for the original, which somebody else may have made. So each method is told
    whether the pattern on show `is_edit`.
    """

    def __init__(self, pattern: Pattern, *, is_piece: bool = False) -> None:
        self.credits = Credits.of(pattern)
        """The credits that the pattern came with."""
        self.is_piece = is_piece
        """Whether it was pasted as a piece, and was opened only because the plane was empty."""
        # These two hold what the user has typed, by the name of its field in Credits.
        self._typed_for_original: dict[str, str] = {}
        self._typed_for_edits: dict[str, str] = {}

    def set_field(self, field: str, text: str, *, is_edit: bool) -> None:
        if is_edit:
            self._typed_for_edits[field] = text
        else:
            self._typed_for_original[field] = text
            self._typed_for_edits.pop(field, None)

    def restore(self, *, is_edit: bool) -> None:
        """Brings back the credits that the pattern came with."""
        if is_edit:
            # An edit has lost those credits, so they are put in as if the user had typed them.
            self._typed_for_edits = self.credits._asdict()
        else:
            self._typed_for_original = {}

    def credited(self, pattern: Pattern, *, is_edit: bool) -> Pattern:
        """The pattern, with whatever the user has typed in place of its own credits."""
        typed = self._typed_for_original
        if is_edit:
            typed = typed | self._typed_for_edits
        if not typed:
            return pattern
        return Credits.of(pattern)._replace(**typed).given_to(pattern)

"""A pattern's name, author and description, which must stay true as its cells are edited."""

from typing import NamedTuple

from .. import Pattern, catalogue, loads

# The comment that is saved as a file's `#O` line begins so.
_AUTHOR = "Author: "

_EDITED_FROM = "Edited from "


class Credits(NamedTuple):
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
        author = " ".join(self.author.split())
        comments = [_AUTHOR + author] if author else []
        comments += self.description.strip("\n").splitlines()
        return pattern.replace(name=self.name, comments=comments)

    def after_edit(self, is_piece: bool) -> "Credits":
        """The credits that a pattern with these has after its first edit.

        Those of a piece, or of a pattern in the catalogue, are left out, as they are for any piece
        that is added later. A file's may be the user's own notes, so they stay as a quotation.
        """
        if is_piece or not any(self) or self._are_from_catalogue():
            return Credits()
        if not self.author and self.description.startswith(_EDITED_FROM):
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
    """The credits of one opened pattern, which all its generations and edits share.

    What the user types for the original also holds for its edits. What is typed for an edit does
    not hold for the original, which that user did not make.
    """

    def __init__(self, pattern: Pattern, is_piece: bool = False) -> None:
        self.credits = Credits.of(pattern)
        """Those that it came with."""
        self.is_piece = is_piece
        """Whether it came as a piece to build with, and was opened only as the plane was empty."""
        self._typed_for_original: dict[str, str] = {}
        self._typed_for_edits: dict[str, str] = {}

    def set_field(self, field: str, text: str, *, is_edit: bool) -> None:
        if is_edit:
            self._typed_for_edits[field] = text
        else:
            self._typed_for_original[field] = text
            self._typed_for_edits.pop(field, None)

    def restore(self, *, is_edit: bool) -> None:
        if is_edit:
            self._typed_for_edits = self.credits._asdict()
        else:
            self._typed_for_original = {}

    def credited(self, pattern: Pattern, *, is_edit: bool) -> Pattern:
        typed = self._typed_for_original
        if is_edit:
            typed = typed | self._typed_for_edits
        if not typed:
            return pattern
        return Credits.of(pattern)._replace(**typed).given_to(pattern)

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
        """For a pattern whose cells are no longer those that these were written of.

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

"""The versions of a pattern: the one that was opened, and one more for each edit."""

from __future__ import annotations

import itertools

from .. import Pattern
from .credits import Opening
from .samples import Samples

_serials = itertools.count()

# A title goes to the page with every frame, so a name that is longer than this is cut short.
_MOST_TITLE_CHARACTERS = 200


class Version:
    """A pattern as it was opened or as an edit left it, and all the generations that follow.

    An edit at generation 100 changes the future but not the past. So it starts a new version, and
    the generations before 100 still belong to the earlier version.
    """

    def __init__(
        self,
        origin: Pattern,
        opening: Opening,
        *,
        is_only_copy: bool,
        before: Version | None = None,
        parent_serial: int | None = None,
    ) -> None:
        self.origin = origin
        """The pattern in the version's first generation."""
        self.population = origin.population
        """The origin's population. It is kept, so that to read it never waits for the engine."""
        self.opening = opening
        """The *credits* (name, author and description), shared by all edits of one pattern."""
        self.is_only_copy = is_only_copy
        """Whether the origin was drawn or pasted, and so may be in no file."""
        self.before = before
        """The version that has the generations before the origin, if there are any."""
        self.parent_serial = parent_serial
        """The `serial` of the *parent*, which is the version that was edited to give this one.

        The parent itself is not held, so that it can be freed once Undo has forgotten it.
        """
        self.serial = next(_serials)
        """A number that no other version has. A version that is made later has a higher one."""
        inherited = before.samples.up_to(origin.generation) if before else {}
        self.samples: Samples = Samples(inherited)
        """The populations of some generations, which the viewer plots in its graph."""
        self.surveyed_to = origin.generation
        """The last generation of the latest *survey*, a job that fills the gaps between samples."""

    @classmethod
    def opened(cls, pattern: Pattern, *, is_only_copy: bool, is_piece: bool = False) -> Version:
        """The first version of a pattern.

        Args:
            is_only_copy: whether it was drawn or pasted, and so may be in no file.
            is_piece: whether it was meant to be added to the pattern on show, and is opened only
                because that was empty.
        """
        return cls(pattern, Opening(pattern, is_piece=is_piece), is_only_copy=is_only_copy)

    def edited(self, pattern: Pattern, *, continues_edit: bool) -> Version:
        """The version that starts from an edit of one of this version's generations.

        `continues_edit` means that this is more of the edit that made this version, as when the
        user drags to draw. The new version then takes this one's place, and has the same parent.
        """
        # If the origin itself is edited, all earlier generations belong to `self.before`.
        replaces_origin = pattern.generation == self.origin.generation
        return Version(
            pattern,
            self.opening,
            is_only_copy=True,
            before=self.before if replaces_origin else self,
            parent_serial=self.parent_serial if continues_edit else self.serial,
        )

    @property
    def is_edit(self) -> bool:
        return self.parent_serial is not None

    def credited(self, pattern: Pattern) -> Pattern:
        """A pattern of this version, with any credits that the user has typed."""
        return self.opening.credited(pattern, is_edit=self.is_edit)

    def set_credit(self, field: str, text: str) -> None:
        self.opening.set_field(field, text, is_edit=self.is_edit)

    def restore_credits(self) -> None:
        self.opening.restore(is_edit=self.is_edit)

    @property
    def title(self) -> str:
        """What to name a tab or a file after. An edit that has no name uses the original's."""
        name = self.credited(self.origin).name or ""
        if not name and not self.opening.is_piece:
            name = self.opening.credits.name
        return name[:_MOST_TITLE_CHARACTERS]

    def owner_of(self, generation: int) -> Version:
        """The version that a generation belongs to, which is this or an earlier one.

        For a generation from before the pattern was opened, it is the first version.
        """
        version = self
        while version.before and generation < version.origin.generation:
            version = version.before
        return version

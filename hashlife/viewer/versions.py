"""The versions of a pattern: the one that was opened, and one more for each edit."""

from __future__ import annotations

import itertools

from .. import Pattern
from .credits import Opening
from .samples import Samples

_serials = itertools.count()


class Version:
    """A pattern as it was opened or as an edit left it, and all the generations that follow.

    An edit at generation 100 changes the future but not the past. So it starts a new version, and
    the generations before 100 still belong to the one before.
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
        """The version's first generation."""
        self.opening = opening
        self.is_only_copy = is_only_copy
        """Whether the origin was drawn or pasted, and so may be in no file."""
        self.before = before
        """The version that has the generations before the origin, if there are any."""
        self.parent_serial = parent_serial
        """The serial of the version that was edited to give this one.

        The parent itself is not held, so that it can be freed once Undo has forgotten it.
        """
        self.serial = next(_serials)
        inherited = before.samples.up_to(origin.generation) if before else {}
        self.samples: Samples = Samples(inherited)
        self.surveyed_to = origin.generation
        """The generation as far as which the graph's gaps were last filled."""

    def edited(self, pattern: Pattern, *, continues_edit: bool) -> Version:
        """The version that starts from an edit of one of this version's generations.

        If that `continues_edit`, as each part of a stroke does, the new version replaces this one.
        """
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

    def owner_of(self, generation: int) -> Version:
        """The version that a generation belongs to, which is this or an earlier one.

        For a generation from before the pattern was opened, it is the first version.
        """
        version = self
        while version.before and generation < version.origin.generation:
            version = version.before
        return version

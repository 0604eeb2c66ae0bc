"""What the viewer remembers of the past: for Undo and Redo, and to go back in time quickly.

A *version* is a pattern as it was opened or as an edit left it, with all the generations that
follow. Its *origin* is the first of those generations, from which the rest can be computed again.
All the versions that come from one opened pattern share an *opening*, which holds their credits.

A *final edit* is a version that was drawn or pasted, and then not edited further. Its cells may be
in no file.
"""

from collections import deque
from collections.abc import Callable
from typing import Literal, NamedTuple

from .. import Pattern
from .versions import Version

_MOST_UNDOS = 1000

# An earlier generation is computed from the nearest one before it that is still held. This many
# recent generations are held for that purpose, and no more, as each costs memory.
_MOST_RECENT = 32

# These are the kinds of thing that Undo takes back.
Action = Literal["open", "edit", "play", "step", "jump"]


class Moment(NamedTuple):
    """A generation that was once on show."""

    pattern: Pattern
    version: Version
    next_action: Action | None = None
    """What the user did next, if this is a moment that Undo or Redo can return to."""


class History:
    """The stacks of Undo and Redo, and a few generations that were on show lately."""

    def __init__(self) -> None:
        self.done: list[Moment] = []
        """The moments that Undo returns to. It takes the last one first."""
        self.undone: list[Moment] = []
        """The moments that Redo returns to. It takes the last one first."""
        self._recent: deque[Moment] = deque(maxlen=_MOST_RECENT)

    def remember(self, moment: Moment) -> None:
        """Keeps the moment before an action, for Undo. What was undone can no longer be redone."""
        # A series of steps is undone as one, so that holding a key cannot crowd out an edit.
        continues_steps = moment.next_action == "step" and self._was_stepping()
        if not continues_steps:
            self.done.append(moment)
        self.undone.clear()
        if len(self.done) > _MOST_UNDOS:
            self._forget_oldest()

    def _was_stepping(self) -> bool:
        """Whether the last thing that the user did was to step, and not to undo something."""
        if self.undone or not self.done:
            return False
        return self.done[-1].next_action == "step"

    def _forget_oldest(self) -> None:
        """Forgets the oldest moment that can be spared.

        That is never the newest moment, nor the first moment of a final edit.
        """
        to_keep = set(_final_edits({moment.version for moment in self.done}))
        for index, moment in enumerate(self.done[:-1]):
            if moment.version not in to_keep:
                del self.done[index]
                return
            to_keep.remove(moment.version)  # Any later moment of this version can be spared.

    def undo(self, present: Moment) -> Moment | None:
        """The moment before the last action, if there is one. The present is kept for Redo."""
        return _exchange(present, source=self.done, destination=self.undone)

    def redo(self, present: Moment) -> Moment | None:
        """The moment that Undo last left, if there is one. The present is kept for Undo."""
        return _exchange(present, source=self.undone, destination=self.done)

    def add_recent(self, moment: Moment) -> None:
        """Keeps a generation for a while, so that going back can start from it."""
        self._recent.append(moment)

    def best_start(self, generation: int, version: Version) -> Pattern:
        """The version's latest known pattern that is at or before this generation."""
        starts = [
            moment.pattern
            for moment in (*self._recent, *self.done, *self.undone)
            if moment.version is version and moment.pattern.generation <= generation
        ]
        return max(starts, key=lambda pattern: pattern.generation, default=version.origin)

    def final_edits(self, present: Version) -> list[Version]:
        """Each final edit, unless it is empty or was undone."""
        versions = {present, *(moment.version for moment in self.done)}
        return [version for version in _final_edits(versions) if version.origin]

    def forget_generations(self) -> bool:
        """Forgets the generations that can be computed again, and says whether there were any."""
        had_recent = len(self._recent) > 1  # One of them is on show, and so cannot be freed.
        self._recent.clear()
        had_others = self._keep_only(lambda moment: moment.pattern is moment.version.origin)
        return had_recent or had_others

    def forget_openings(self, present: Version) -> bool:
        """Forgets the patterns that can be opened again, and says whether there were any.

        It keeps the moments of the present opening, and of any that has a drawn or pasted version.
        """
        kept = {present.opening}
        for moment in (*self.done, *self.undone):
            if moment.version.is_only_copy:
                kept.add(moment.version.opening)
        return self._keep_only(lambda moment: moment.version.opening in kept)

    def _keep_only(self, is_kept: Callable[[Moment], bool]) -> bool:
        """Drops all other moments from Undo and Redo, and says whether there were any."""
        count_before = len(self.done) + len(self.undone)
        self.done = list(filter(is_kept, self.done))
        self.undone = list(filter(is_kept, self.undone))
        return len(self.done) + len(self.undone) < count_before


def _exchange(present: Moment, *, source: list[Moment], destination: list[Moment]) -> Moment | None:
    """Takes the last moment from one stack, and puts the present on the other, with its action."""
    if not source:
        return None
    moment = source.pop()
    destination.append(present._replace(next_action=moment.next_action))
    return moment


def _final_edits(versions: set[Version]) -> list[Version]:
    """The versions that were drawn or pasted and then not edited further, oldest first."""
    # Versions are numbered as they are made, and each edit has the number of the one it changed.
    edited_serials = {version.parent_serial for version in versions}
    final = [
        version
        for version in versions
        if version.is_only_copy and version.serial not in edited_serials
    ]
    return sorted(final, key=lambda version: version.serial)

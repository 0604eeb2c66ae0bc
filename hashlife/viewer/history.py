"""The way back: to earlier generations, to the start, and to before each thing that was done."""

from __future__ import annotations

import itertools
from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from .. import Pattern
from .credits import Opening

_MOST_UNDOS = 1000

# Going back starts from the nearest of these, and holding them costs memory.
_MOST_RECENT = 32

_MOST_SAMPLES = 800

_serials = itertools.count()


class Line:
    """The generations that follow from a pattern as it was opened, or as it was last edited."""

    def __init__(
        self, origin: Pattern, before: Line | None, opening: Opening, is_only_copy: bool
    ) -> None:
        self.origin, self.before, self.opening = origin, before, opening
        self.is_only_copy = is_only_copy
        """Whether its cells were drawn or pasted, and so may be in no file."""
        self.serial = next(_serials)
        self.parent: int | None = None
        """The serial of the line that was edited to give this one."""
        self.samples: dict[int, int] = dict(before.samples_to(origin.generation)) if before else {}
        self.surveyed_to = origin.generation

    def edited(self, pattern: Pattern, goes_on: bool) -> Line:
        """If the edit `goes_on`, as a stroke does, the new line takes the place of this one."""
        is_origin = pattern.generation == self.origin.generation
        line = Line(pattern, self.before if is_origin else self, self.opening, is_only_copy=True)
        line.parent = self.parent if goes_on else self.serial
        return line

    @property
    def is_edit(self) -> bool:
        return self.parent is not None

    def credited(self, pattern: Pattern) -> Pattern:
        """A pattern of this line, with the credits that the user has typed."""
        return self.opening.credited(pattern, is_edit=self.is_edit)

    def holding(self, generation: int) -> Line:
        """This line or an earlier one. The first serves for anything before its own start."""
        line = self
        while line.before and generation < line.origin.generation:
            line = line.before
        return line

    def note(self, generation: int, population: int) -> None:
        self.samples[generation] = population
        if len(self.samples) > _MOST_SAMPLES:
            self._thin()

    def _thin(self) -> None:
        """Keeps what a linear axis would show apart, and what a logarithmic one would."""
        first, last = min(self.samples), max(self.samples)
        places, bits = _MOST_SAMPLES // 3, (last - first).bit_length()
        kept: dict[tuple[str, int], int] = {}
        for generation in sorted(self.samples):
            age = generation - first
            kept.setdefault(("linear", age * places // (last - first)), generation)
            kept.setdefault(("log", (age**8).bit_length() * places // (8 * bits)), generation)
        self.samples = {generation: self.samples[generation] for generation in kept.values()}

    def samples_to(self, generation: int) -> list[tuple[int, int]]:
        return [sample for sample in self.samples.items() if sample[0] <= generation]


class Moment(NamedTuple):
    pattern: Pattern
    line: Line
    deed: str
    """What was done next."""


def _last_edits(lines: set[Line]) -> list[Line]:
    parents = {line.parent for line in lines}
    last = (line for line in lines if line.is_only_copy and line.serial not in parents)
    return sorted(last, key=lambda line: line.serial)


class History:
    def __init__(self) -> None:
        self.undone: list[Moment] = []
        self.done: list[Moment] = []
        self._recent: deque[Moment] = deque(maxlen=_MOST_RECENT)

    def remember(self, moment: Moment) -> None:
        """A series of steps is undone as one, so that holding a key cannot crowd out an edit."""
        if self.undone or not (self.done and self.done[-1].deed == moment.deed == "step"):
            self.done.append(moment)
        self.undone.clear()
        if len(self.done) > _MOST_UNDOS:
            self._forget_oldest()

    def _forget_oldest(self) -> None:
        """The first moment of each last edit stays, as its cells may be nowhere else."""
        unseen = set(_last_edits({moment.line for moment in self.done}))
        for place, moment in enumerate(self.done[:-1]):
            if moment.line not in unseen:
                del self.done[place]
                return
            unseen.remove(moment.line)

    def retrace(self, pattern: Pattern, line: Line, backwards: bool) -> Moment | None:
        """Exchanges the present for the last moment that was done, or else undone."""
        source, target = (self.done, self.undone) if backwards else (self.undone, self.done)
        if not source:
            return None
        target.append(Moment(pattern, line, source[-1].deed))
        return source.pop()

    def pass_through(self, pattern: Pattern, line: Line) -> None:
        self._recent.append(Moment(pattern, line, "step"))

    def latest_by(self, generation: int, line: Line) -> Pattern:
        """The best start for reaching a generation of a line."""
        known = (m.pattern for m in (*self._recent, *self.done, *self.undone) if m.line is line)
        earlier = (pattern for pattern in known if pattern.generation <= generation)
        return max(earlier, key=lambda pattern: pattern.generation, default=line.origin)

    def last_edits(self, line: Line) -> list[Pattern]:
        """Each pattern that was pasted or drawn, unless that was undone or edited further."""
        lines = _last_edits({line, *(moment.line for moment in self.done)})
        return [each.credited(each.origin) for each in lines if each.origin]

    def forget_generations(self) -> bool:
        """Forgets those that can be computed again, and says whether there were any."""
        had_recent = len(self._recent) > 1
        self._recent.clear()
        return self._keep(lambda moment: moment.pattern is moment.line.origin) or had_recent

    def forget_openings(self, line: Line) -> bool:
        """Forgets other patterns that can be opened again, and says whether there were any."""
        kept = {m.line.opening for m in (*self.done, *self.undone) if m.line.is_only_copy}
        kept.add(line.opening)
        return self._keep(lambda moment: moment.line.opening in kept)

    def _keep(self, is_kept: Callable[[Moment], bool]) -> bool:
        before = len(self.done) + len(self.undone)
        self.done = list(filter(is_kept, self.done))
        self.undone = list(filter(is_kept, self.undone))
        return len(self.done) + len(self.undone) < before

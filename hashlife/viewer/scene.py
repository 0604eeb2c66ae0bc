"""A pattern that is on show, with what has been measured of it."""

import contextlib
import itertools

from .. import Box, Engine, MemoryLimitError, Pattern

_serials = itertools.count(1)


class Scene:
    """It measures the pattern when it is made, which a leap does in its own thread."""

    def __init__(self, pattern: Pattern, trail: Pattern | None = None) -> None:
        self.pattern, self.trail = pattern, trail
        """The trail is the ground that its cells have covered."""
        self.population, self.box = pattern.population, pattern.bounding_box
        self.extent = pattern.rule.bounds(self.box) or self.box
        """Its grid, or else its cells."""
        self.serial = next(_serials)
        self.to_read = pattern
        """The same cells, to draw and to count."""
        self._has_withdrawn = False
        self._counted: tuple[Box, int] | None = None

    def withdraw(self) -> None:
        """Copies the cells to an engine of their own, as threads take turns with an engine and a
        frame must not wait behind a leap. The copy is dropped with the scene."""
        if not self._has_withdrawn:
            self._has_withdrawn = True
            with contextlib.suppress(MemoryLimitError):
                spare = Engine(memory=self.pattern.engine.memory, threads=1)
                self.to_read = self.pattern.replace(engine=spare)

    def population_in(self, box: Box) -> int:
        if not self._counted or self._counted[0] != box:
            self._counted = box, self.to_read.populations([0], window=box)[0]
        return self._counted[1]

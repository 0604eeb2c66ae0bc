"""A pattern that is on show, with what has been measured of it."""

import contextlib
import itertools

from .. import Box, Engine, MemoryLimitError, Pattern

_serials = itertools.count(1)


class Scene:
    """One generation, ready to be shown.

    The pattern is measured when its scene is made, which may be slow. So a *job*, which is long
    work in another thread, itself makes the scene of the generation that it reaches. Then no frame
    has to wait for the measuring.
    """

    def __init__(self, pattern: Pattern, trail: Pattern | None = None) -> None:
        self.pattern = pattern
        self.trail = trail
        """Every cell that has been alive since the trail began, if trails are on."""
        self.population = pattern.population
        self.bounding_box = pattern.bounding_box
        self.extent = pattern.rule.bounds(self.bounding_box) or self.bounding_box
        """The box to fit the view to: the pattern's grid if it has one, or else its cells."""
        self.serial = next(_serials)
        """No other scene has this number, so it tells whether the page is up to date."""
        self.readable = pattern
        """The pattern to draw and to count, which may be a copy in another engine."""
        self._has_tried_copying = False
        self._last_count: tuple[Box, int] | None = None

    def copy_to_own_engine(self) -> None:
        """Makes `readable` a copy of the pattern in a new engine, if there is the memory for one.

        Threads take turns with an engine, so without the copy a frame would wait behind a job.
        """
        if self._has_tried_copying:
            return
        self._has_tried_copying = True
        with contextlib.suppress(MemoryLimitError):
            engine = Engine(memory=self.pattern.engine.memory, threads=1)
            self.readable = self.pattern.replace(engine=engine)

    def population_in(self, box: Box) -> int:
        """The number of live cells in a box.

        The last answer is kept, as every reply asks again about the selection.
        """
        if self._last_count:
            counted_box, count = self._last_count
            if counted_box == box:
                return count
        # This counts the cells in the box after 0 generations, which is as they are now.
        [count] = self.readable.populations([0], window=box)
        self._last_count = box, count
        return count

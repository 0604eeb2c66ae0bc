"""Where `hashlife run` is to go, and the generations at which it stops on the way."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from typing import NamedTuple

import hashlife


class Plan(NamedTuple):
    """A run ends at its target, or when the event that it waits for comes, whichever is first."""

    start: int
    """The generation from which the stops are counted. It is that of the input pattern, even when
    the run resumes from a later checkpoint."""
    target: int | None
    """The last generation. Only a run that waits for an event may have none."""
    every: int | None
    """If this is given, the run also stops at the start, and at this interval from there."""
    until_population: int | None
    until_touches: hashlife.Box | None

    @property
    def waits(self) -> bool:
        """Whether the run waits for an event."""
        return self.until_population is not None or self.until_touches is not None

    def advance(self, run: hashlife.Run, stop: int | None) -> None:
        """Takes a run to a stop, or only as far as the event if that comes first."""
        if self.waits:
            run.advance_until(population=self.until_population, touches=self.until_touches, to=stop)
        else:
            assert stop is not None
            run.advance_to(stop)

    def stops_before(self, generation: int) -> range:
        """Returns the stops that a run has passed when it is at this generation."""
        if self.every is None:
            return range(0)
        return range(self.start, generation, self.every)

    def stops_from(self, generation: int) -> Iterator[int | None]:
        """Yields the stops at or after a generation.

        If the plan has neither a target nor an interval, its only stop is None. The run then goes
        on until its wait ends.
        """
        if self.every is not None:
            distance_to_next = (self.start - generation) % self.every
            first = generation + distance_to_next
            if self.target is None:
                yield from itertools.count(first, self.every)
            else:
                yield from range(first, self.target, self.every)
        yield self.target

    def sample_stops(self) -> list[int]:
        """Returns a few of the stops that are sure to be made, for checking outputs in advance.

        Some formats cannot hold some patterns in an odd generation. So if the run is sure to stop
        at an odd generation, the sample includes one.
        """
        stops = []
        if self.every is not None:
            stops.append(self.start)
        # A wait may end anywhere, so it is sure of no stop after the start.
        if self.target is not None and not self.waits:
            stops.append(self.target)
            if self.every is not None and self.start + self.every < self.target:
                stops.append(self.start + self.every)
        return stops

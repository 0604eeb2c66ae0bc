"""The search for an outline and its proof, once a population is seen to be linear."""

from __future__ import annotations

from ...pattern import Pattern
from ...support.budget import Budget
from .outline import Outline, Sightings, find_outline
from .proof import proved_from

# The heads' period is sought among these multiples of the population's.
_MOST_MULTIPLE = 64


class ProofSearch:
    """It keeps what it has found, so a call that its budget stopped has not been wasted."""

    def __init__(self, pattern: Pattern, period: int, settled_by: int) -> None:
        """The period is that of the population, which has it from the age `settled_by` on."""
        self._sightings, self._period = Sightings(pattern), period
        self.telling_age = 8 * period * max(settled_by, self._sightings.size)
        """No head can be so wide that its velocity is in doubt at this age."""
        self._age, self._multiple, self._has_failed = 0, 1, False
        self.outline: Outline | None = None
        self._proved_from: int | None = None

    def resume(self, last_age: int, budget: Budget) -> int | None:
        """The age from which growth is proved, if it can be from generations up to the last."""
        age = 1 << min(last_age // 2, _MOST_MULTIPLE * self.telling_age).bit_length() - 1
        if age < self._sightings.size:
            return None  # Its parts may not have met yet.
        if not self._age or (self._has_failed and age > self._age):
            self._age, self._multiple, self._has_failed, self.outline = age, 1, False, None
        while not self.outline and self._multiple <= min(_MOST_MULTIPLE, self._age // self._period):
            self.outline = find_outline(
                self._sightings, self._age, self._multiple * self._period, budget
            )
            self._multiple += 1
        if self.outline and not (self._has_failed or self._proved_from):
            self._proved_from = proved_from(self.outline, min(last_age, 4 * self._age), budget)
        self._has_failed = not self._proved_from
        return self._proved_from

"""What a long run looks for between its leaps: periodic parts, or a period of the whole."""

from __future__ import annotations

import contextlib

from ...pattern import Pattern, foreseen
from ...support.budget import MILLION, AllowanceSpent, Budget
from ..effort import OutOfReach
from .periods import sampled_period
from .recurrence import Recurrence

_WINDOWS = (32, 256, 1024, 4096)
_FIRST_ALLOWANCE = 2 * MILLION

# The search for parts succeeds early or not at all. So its first try is made before it has earned
# the work, but from then on it gets only this share of the credit.
_SHARE_FOR_PARTS = 1 / 3


class ForesightSearch:
    """The two searches, each with an account of the work that it may still do."""

    def __init__(self) -> None:
        self._recurrence = Recurrence()
        self._for_parts = 0.0
        self._allowance = _FIRST_ALLOWANCE  # Of the next try at parts.
        self._has_sampled = False

    def glance(self, latest: Pattern, credit: float, budget: Budget) -> int | None:
        """A likely short period of a long pattern. It is sought only once."""
        if not self._has_sampled:
            self._has_sampled = True
            with contextlib.suppress(AllowanceSpent):
                return sampled_period(latest, budget.part(credit))
        return None

    def resume(
        self, latest: Pattern, target: int, credit: float, budget: Budget
    ) -> Pattern | int | None:
        """Is shown each generation that the run reaches. It may give one that knows its own future,
        from `latest` to `target`, or else a likely period."""
        if period := self.glance(latest, credit, budget):
            return period

        self._for_parts += _SHARE_FOR_PARTS * credit
        if self._for_parts >= self._allowance - _FIRST_ALLOWANCE:
            # A try that is cut short is lost, so each may do twice as much as the last.
            effort = budget.part(self._allowance)
            self._allowance *= 2
            with contextlib.suppress(AllowanceSpent):
                if parted := _parted(latest, target, effort):
                    return parted
            self._for_parts -= effort.work

        return self._recurrence.resume(latest, (1 - _SHARE_FOR_PARTS) * credit, budget)

    def note_false_period(self) -> None:
        self._recurrence.look_closer()


def _parted(state: Pattern, target: int, budget: Budget) -> Pattern | None:
    from ..objects.ash import dissect, dissect_after_past  # Only this search needs numpy.

    with contextlib.suppress(OutOfReach):
        for window in _WINDOWS:
            ash = dissect(state, window, budget)
            if not ash and window > _WINDOWS[0] and state.generation + window <= target:
                ash, state = dissect_after_past(state, window, budget)
            if ash:
                parted = ash.parted(budget)
                is_of_use = parted.free_generations(target - state.generation)
                return foreseen(state, parted) if is_of_use else None
    return None

"""Guessing a long period from the generations that a run reaches anyway.

Those are the giant steps. From each goes a block of baby steps, of one generation. From some goes a
comb, whose teeth are a block apart, and each comb starts at the offset where the last one ended.
Two equal digests propose the time between them. Once the combs' offsets span a leap, some tooth
lies a period before some block.
"""

from __future__ import annotations

import contextlib

from ...boxes import Box
from ...pattern import Pattern, advanced
from ...support.budget import AllowanceSpent, Budget
from ..objects.cycles import LENGTH_PER_GENERATION, End, box_of

# Of a long pattern only one end is watched, at first this much of it.
_FIRST_LENGTH = 1024

_BLOCK, _TEETH = 64, 64
_MOST_DIGESTS = 200_000


class Recurrence:
    def __init__(self) -> None:
        self._length = _FIRST_LENGTH
        self._end: End | None = None
        self._seen: dict[int, int] = {}  # By the hash of a digest, a generation that had it.
        self._offset = self._longest_leap = 0
        self._last_shown: int | None = None
        self._for_blocks = self._for_combs = 0.0  # The work that each may still do.
        self._all_credit = 0.0
        self._has_proposed = False

    def resume(self, latest: Pattern, credit: float, budget: Budget) -> int | None:
        """Is shown a generation, and may do so much more work. Any excess is repaid later."""
        if self._last_shown is not None and (leap := latest.generation - self._last_shown):
            self._longest_leap = max(self._longest_leap, leap)
            if self._offset >= self._longest_leap:
                self._offset = 0  # Near combs are cheaper, and now have more blocks to meet.
        self._last_shown = latest.generation
        if not credit:
            return None
        box = box_of(latest)
        self._all_credit += credit
        self._for_blocks += credit / 2
        self._for_combs += credit / 2
        # A giant step alone costs little beside its leap, and may well meet another.
        period, cost = self._try(latest, box, 0, 1, _BLOCK if self._for_blocks > 0 else 1, budget)
        self._for_blocks -= cost
        self._for_combs += max(self._for_blocks, 0)
        self._for_blocks = min(self._for_blocks, 0)
        while not period and self._for_combs > 0 and len(self._seen) < _MOST_DIGESTS:
            period, cost = self._try(latest, box, self._offset, _BLOCK, _TEETH, budget)
            self._offset += _BLOCK * _TEETH
            self._for_combs -= cost
        return period

    def look_closer(self) -> None:
        """If a guess was false, the end that is watched repeats while the rest does not."""
        if self._has_proposed:
            self._length *= 4
            self._seen.clear()
            self._offset = 0
        self._has_proposed = False

    def _try(
        self, latest: Pattern, box: Box, offset: int, stride: int, count: int, budget: Budget
    ) -> tuple[int | None, int]:
        """A guess and its cost. The cost is not known beforehand, so the debt is given a limit."""
        effort, period = budget.part(self._all_credit), None
        with contextlib.suppress(AllowanceSpent):
            period = self._sample(latest, box, offset, stride, count, effort)
        return period, effort.work

    def _sample(
        self, latest: Pattern, box: Box, offset: int, stride: int, count: int, budget: Budget
    ) -> int | None:
        """Takes note of so many generations, from an offset on, until one has been seen before."""
        self._end = end = self._end or End.of(box)
        is_long = max(box.width, box.height) >= LENGTH_PER_GENERATION * self._length

        def kept(state: Pattern, generations: int) -> Pattern:
            """As much of the end as is needed to run it for so many generations. That is too little
            if damage from the cut, or the end's own retreat, is faster than c/2, but this would
            spoil only a guess."""
            return end.cut(state, self._length + generations) if is_long else state

        state, step = latest, offset
        for left in reversed(range(count)):
            state = advanced(kept(state, step + left * stride), step, budget)
            digest, step = int(kept(state, 0).digest[:15], 16), stride
            if period := abs(state.generation - self._seen.setdefault(digest, state.generation)):
                self._has_proposed = True
                if not is_long or period > _BLOCK:
                    return period
                # Were the whole this quick, `sampled_period` would have seen it.
                self.look_closer()
                break
        return None

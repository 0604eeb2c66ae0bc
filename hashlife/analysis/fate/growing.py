"""The search for a verdict of `grows`: a law, and for a linear one its mechanism."""

from __future__ import annotations

from typing import Any

from ...errors import LimitError
from ...pattern import Pattern
from ...support.budget import MILLION, AllowanceSpent, Budget
from ..effort import given_up, one_note, ran_out, with_an_end
from ..laws.search import LawSearch
from ..results import Identity
from ..trails.outline import Outline
from .mechanisms import NO_MECHANISM, explained

# Small patterns may swell for tens of thousands of generations and still settle, so growth that
# follows no exact law is believed only once it has lasted this long, or added this many cells.
_CONVINCING_AGE = 1 << 18
_CONVINCING_POPULATION = 100_000

# The most work for a mechanism, where there is no deadline to end the search.
_MOST_MECHANISM_WORK = 60 * MILLION


def is_rising(populations: list[int]) -> bool:
    """Whether the later samples reach clearly above the earlier ones."""
    split = len(populations) * 2 // 3
    return split > 0 and 100 * max(populations[split:]) > 102 * max(populations[:split])


class GrowthSearch:
    def __init__(self, pattern: Pattern, budget: Budget, to: int | None) -> None:
        self._pattern, self._budget = pattern, budget
        self._laws = LawSearch(pattern, budget, to)
        self.law = self._laws.verdict()
        self._explained: Outline | None = None
        self._mechanism: dict[str, Any] = {}

    @property
    def is_over(self) -> bool:
        return self._laws.is_over

    def resume(self) -> None:
        """Runs one round. An outline is explained as soon as it is found, not at the deadline."""
        self._laws.resume()
        self.law = self._laws.verdict()
        if (outline := self._laws.outline) is not self._explained:
            self._explained, self._mechanism = outline, self._explain(outline) if outline else {}

    def _explain(self, outline: Outline) -> dict[str, Any]:
        try:
            with self._budget.binding():
                return explained(outline, with_an_end(self._budget, _MOST_MECHANISM_WORK))
        except AllowanceSpent:
            return {"note": given_up("the mechanism")}
        except LimitError as error:
            return {"note": ran_out(error, "the mechanism was found")}

    def verdict(self, populations: list[int], checked_to: int) -> Identity | None:
        """`grows`, if the law so far and these populations at doubling ages are convincing."""
        law = self.law
        if not self._laws.is_growing or not (
            law.period is not None
            or law.checked_to - self._pattern.generation >= _CONVINCING_AGE
            or max(populations) >= 8 * populations[0] + _CONVINCING_POPULATION
        ):
            return None
        law = self._laws.verdict_with_formula()
        is_unexplained = law.law == "linear" and not (self._mechanism or law.note)
        note = one_note(self._mechanism.get("note"), law.note, NO_MECHANISM * is_unexplained)
        details: dict[str, Any] = self._mechanism | {"note": note}
        checked_to = max(checked_to, law.checked_to)
        return Identity("grows", law.certainty or "estimated", checked_to, growth=law, **details)

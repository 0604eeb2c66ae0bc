"""The search for a verdict of `grows`: a law, and for a linear one its mechanism."""

import itertools
from collections.abc import Iterator
from typing import Any

from ...errors import LimitError
from ...pattern import Pattern
from ...prediction.effort import given_up, one_note, ran_out, with_an_end
from ...prediction.figures.figure import Figure
from ...prediction.laws.evidence import Evidence
from ...prediction.laws.search import law_search
from ...prediction.results import Identity
from ...support.budget import MILLION, AllowanceSpent, Budget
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


class Growing:
    def __init__(self, pattern: Pattern, budget: Budget) -> None:
        self.evidence, self._budget = Evidence(pattern), budget
        self._mechanism: dict[str, Any] = {}

    def search(self, to: int | None) -> Iterator[None]:
        """A figure is explained as soon as it is found, and not at the deadline."""
        known = None
        steps = law_search(self.evidence, self._budget, to, proves_bounds=False)
        for _ in itertools.chain(steps, [None]):
            if (figure := self.evidence.figure) is not known:
                known, self._mechanism = figure, self._explain(figure) if figure else {}
            yield None

    def _explain(self, figure: Figure) -> dict[str, Any]:
        if not figure.ages.pattern.rule.is_plain:
            return {"note": "in this rule, no engine is sought"}
        try:
            with self._budget.binding():
                return explained(figure, with_an_end(self._budget, _MOST_MECHANISM_WORK))
        except AllowanceSpent:
            return {"note": given_up("the mechanism")}
        except LimitError as error:
            return {"note": ran_out(error, "the mechanism was found")}

    def verdict(self, populations: list[int], checked_to: int) -> Identity | None:
        """`grows`, if the law so far and these populations at doubling ages are convincing."""
        law = self.evidence.verdict()
        if not self.evidence.is_growing or not (
            law.period is not None
            or law.certainty == "proved"
            or law.checked_to - self.evidence.pattern.generation >= _CONVINCING_AGE
            or max(populations) >= 8 * populations[0] + _CONVINCING_POPULATION
        ):
            return None
        law = self.evidence.verdict_with_formula(self._budget)
        is_polynomial = law.law in ("linear", "quadratic")
        mechanism = self._mechanism if is_polynomial else {}
        is_unexplained = is_polynomial and not (mechanism or law.note)
        note = one_note(mechanism.get("note"), law.note, NO_MECHANISM * is_unexplained)
        details: dict[str, Any] = mechanism | {"note": note}
        checked_to = max(checked_to, law.checked_to)
        return Identity("grows", law.certainty or "estimated", checked_to, growth=law, **details)

"""Populations at generations so far away that a proof of growth costs less than the leap."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...pattern import Pattern
from ...support.budget import MILLION, Budget
from ...support.scheduler import Scheduler

if TYPE_CHECKING:
    from ..results import Growth

# A proof goes as far as 2^64, so for a leap of this length it is the lesser part.
_FAR = 1 << 128

# The work that a proof may cost when it is wanted only to save a leap.
_MOST_FOR_ANY, _MOST_FOR_POLYNOMIAL = 2 * MILLION, 30 * MILLION


class FarLaw:
    """A pattern's proved formula, which is sought when first it would save a vast leap."""

    def __init__(self, pattern: Pattern) -> None:
        self._pattern = pattern
        self._may_seek = pattern.engine.method != "hashlife"
        self._law: Growth | None = None

    def population_at(self, generation: int, budget: Budget) -> int | None:
        if self._may_seek and generation - self._pattern.generation >= _FAR:
            self._law, self._may_seek = _easy_law(self._pattern, budget), False
        law = self._law
        holds = law and law.exact_from is not None and law.exact_from <= generation
        return law.population_at(generation) if law and holds else None


def _easy_law(pattern: Pattern, budget: Budget) -> Growth | None:
    from .evidence import Evidence
    from .search import proved_law

    evidence = Evidence(pattern.without_marks())
    scheduler = Scheduler(budget, {proved_law(evidence, budget): 1})
    law = scheduler.grant(_MOST_FOR_ANY)
    is_promising = not law and evidence.verdict().law in ("linear", "quadratic")
    return scheduler.grant(_MOST_FOR_POLYNOMIAL) if is_promising else law

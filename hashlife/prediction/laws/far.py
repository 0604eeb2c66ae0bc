"""Populations at generations so far away that a proof of growth costs less than the leap.

A *law* says how a pattern's population grows. A proved law may come with a *formula*, which gives
the exact population of every generation from the law's `exact_from` on.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...pattern import Pattern
from ...support.budget import MILLION, Budget

if TYPE_CHECKING:
    from ..results import Growth

# A proof is sought only in place of a leap of at least this many generations. The search usually
# goes no further than age 2^64, so it costs less than such a leap.
_FAR = 1 << 128

# Every search gets the first amount of work. It gets the second too if it is *promising*, which
# means that the population seems to grow linearly or quadratically, as those laws can be proved.
_FIRST_WORK = 2 * MILLION
_FURTHER_WORK = 30 * MILLION


class FarLaw:
    """A pattern's proved formula, which is sought the first time that it would save a vast leap."""

    def __init__(self, pattern: Pattern) -> None:
        self._pattern = pattern
        self._has_sought = False
        self._law: Growth | None = None

    def population_at(self, generation: int, budget: Budget) -> int | None:
        """The population by the formula, or None if the caller must advance the pattern."""
        if not self._has_sought and generation - self._pattern.generation >= _FAR:
            self._law = _easily_proved_law(self._pattern, budget)
            self._has_sought = True
        law = self._law
        if law and law.exact_from is not None and law.exact_from <= generation:
            return law.population_at(generation)
        return None


def _easily_proved_law(pattern: Pattern, budget: Budget) -> Growth | None:
    """The pattern's law, if a limited amount of work proves it and finds its formula."""
    # This is imported late, so that a caller who asks only about near generations never loads it.
    from .formula_search import FormulaSearch

    search = FormulaSearch(pattern)
    search.grant(_FIRST_WORK, budget)
    if not search.law and search.is_promising:
        search.grant(_FURTHER_WORK, budget)
    return search.law

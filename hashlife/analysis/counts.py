"""Populations at many generations, by leaps or by a proved formula."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from ..boxes import as_box
from ..errors import ArgumentError
from ..pattern import Pattern
from ..support.budget import Budget
from ..support.quantities import bounded

if TYPE_CHECKING:
    from .results import Growth

# A proof goes as far as 2^64, so for a leap of this length it is the lesser part.
_FAR = 1 << 128


class FarLaw:
    """A pattern's proved formula, which is sought when first it would save a vast leap."""

    def __init__(self, pattern: Pattern) -> None:
        self._pattern = pattern
        self._may_seek = pattern.engine.method != "hashlife"
        self._law: Growth | None = None

    def population_at(self, generation: int, budget: Budget) -> int | None:
        if self._may_seek and generation - self._pattern.generation >= _FAR:
            from .laws.search import proved_law

            self._law, self._may_seek = proved_law(self._pattern, budget), False
        law = self._law
        holds = law and law.exact_from is not None and law.exact_from <= generation
        return law.population_at(generation) if law and holds else None


def populations(
    pattern: Pattern, generations: Iterable[int], *, window: Sequence[int] | None = None
) -> list[int]:
    """The population after each of these numbers of generations, in the order given.

    With a window (x, y, width, height), only the cells in it are counted. To have each sample
    as soon as it is known, use `hashlife.Run`.
    """
    if not isinstance(generations, Iterable):
        raise ArgumentError("populations takes several numbers of generations, as in [0, 10, 100]")
    wanted = [bounded(number, "the number of generations", least=0) for number in generations]
    box = None if window is None else as_box(window)
    counts, start, law = {}, pattern.generation, FarLaw(pattern)
    for number in sorted(set(wanted)):
        if box or (count := law.population_at(start + number, Budget())) is None:
            pattern = pattern.advance(start + number - pattern.generation)
            count = (pattern.crop(*box) if box else pattern).population
        counts[number] = count
    return [counts[number] for number in wanted]

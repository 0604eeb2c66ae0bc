"""The search for a verdict of `grows`.

The verdict gives the law that the population follows. If that law is linear or quadratic, it also
gives the *mechanism*, such as a gun or a puffer. The mechanism is read from a *figure*, which is
the outline of the pattern's moving parts and trails that an attempt to prove the law may find.
"""

import contextlib
import dataclasses
from collections.abc import Iterator

from ...errors import LimitError
from ...pattern import Pattern
from ...prediction.effort import one_note, with_an_end
from ...prediction.figures.figure import Figure
from ...prediction.laws.evidence import Evidence
from ...prediction.laws.proving import Attempt
from ...prediction.laws.search import LawSearch
from ...support.budget import MILLION, Budget
from ..identity import Identity
from .explanation import Explanation, Unexplained
from .mechanisms import explain
from .replicators import replicator_on

# Small patterns may swell for tens of thousands of generations and still settle. So growth that
# follows no exact law is believed only once it has lasted this long, or once the population has
# been multiplied by this factor and has gained this many cells besides.
_CONVINCING_AGE = 1 << 18
_CONVINCING_FACTOR = 8
_CONVINCING_GAIN = 100_000

# Where there is no deadline, the search for a mechanism is given up after this much work.
_MOST_MECHANISM_WORK = 60 * MILLION

# The search for a replicator may do this much work even if time has run out.
_REPLICATOR_GRACE = MILLION // 4


class Growing:
    """Seeks a pattern's law as far as generation `to`, and explains each figure that is found.

    Args:
        work_at_start: the budget's work when the pattern was first examined.
    """

    def __init__(
        self, pattern: Pattern, budget: Budget, to: int | None, work_at_start: int
    ) -> None:
        self._pattern = pattern
        self._budget = budget
        self._law_search = LawSearch(
            pattern, budget, to=to, proves_bounds=False, work_at_start=work_at_start
        )
        self._explanation: Explanation | None = None

    @property
    def evidence(self) -> Evidence:
        return self._law_search.evidence

    def stop(self, error: LimitError) -> None:
        """Records that time or memory has run out, for the verdict's note."""
        self._law_search.stop(error)

    def search(self) -> Iterator[None]:
        """A search that yields nothing. `verdict` tells what it has learnt, whenever it stops."""
        for finding in self._law_search.steps():
            # A figure is explained at once, as there would be no time for that at the deadline.
            if isinstance(finding, Attempt):
                self._explanation = self._explain(finding.figure) if finding.figure else None
            yield None

    def _explain(self, figure: Figure) -> Explanation:
        return explain(figure, with_an_end(self._budget, _MOST_MECHANISM_WORK))

    def verdict(self, populations: list[int], checked_to: int) -> Identity | None:
        """The verdict `grows`, or None if the evidence is not convincing.

        Args:
            populations: the populations that the search for a settlement saw, at ages that double.
            checked_to: the last generation that the same search examined.
        """
        if not self._is_convincing(populations):
            return None
        growth = self.evidence.verdict_with_formula(self._budget)
        identity = Identity(
            kind="grows",
            certainty=growth.certainty or "estimated",
            checked_to=max(checked_to, growth.checked_to),
            growth=growth,
            note=growth.note,
        )
        if growth.law not in ("linear", "quadratic"):
            return identity
        if not self._explanation:
            # If the search was cut short, the law's note already says why no engine was found.
            note = one_note(growth.note or Unexplained.NO_ENGINE)
            return dataclasses.replace(identity, note=note)
        identity = self._explanation.added_to(identity)
        return dataclasses.replace(identity, note=one_note(*self._explanation.notes, growth.note))

    def with_any_replicator(self, grows: Identity) -> Identity:
        """Names a replicator as the mechanism, if there is one and the law is not an engine's."""
        if grows.growth is None or grows.growth.law in ("linear", "quadratic"):
            return grows
        budget = Budget(grace=_REPLICATOR_GRACE, whole=self._budget)
        with contextlib.suppress(LimitError), budget.binding():
            if replicator_on(self.evidence.ladder):
                return dataclasses.replace(grows, mechanism="replicator")
        return grows

    def _is_convincing(self, populations: list[int]) -> bool:
        evidence = self.evidence
        if not evidence.is_growing:
            return False
        has_exact_law = evidence.proved or evidence.similar or evidence.fit
        if has_exact_law:
            return True
        oldest_age_sampled = evidence.ladder.top
        has_lasted = oldest_age_sampled >= _CONVINCING_AGE
        has_swollen = max(populations) >= _CONVINCING_FACTOR * populations[0] + _CONVINCING_GAIN
        return has_lasted or has_swollen

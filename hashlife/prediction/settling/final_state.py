"""Finding the first generation of a final state that is already proved."""

from ...pattern import Pattern, advanced, tree_of
from ...support.budget import Budget
from ...tree.cycles import Cycle
from ...tree.parts import Part
from ..ash import Ash


class FinalState:
    """The periodic parts of one generation, run backwards as if each had always been alone."""

    def __init__(
        self, state: Pattern, cycle: Cycle | None, ash: Ash | None, budget: Budget
    ) -> None:
        self._parts = ash.parts if ash else (Part(tree_of(state), cycle),) if cycle else ()
        self._ash, self._generation, self._budget = ash, state.generation, budget

    def matches(self, state: Pattern) -> bool:
        """Whether a true generation is exactly the parts, with no cell in two of them."""
        rest = tree_of(state)
        for part in self._parts:
            self._budget.check()
            rewound = part.at(state.generation - self._generation, state.rule, self._budget)
            if rewound - rest:
                return False
            rest -= rewound
        return not rest

    def first_generation(self, start: Pattern) -> int:
        """The first generation from which every one matches.

        A match carries on to the next generation except during an encounter. So a bisection
        finds a candidate, and each later encounter is then stepped through.
        """
        while True:
            candidate = self._bisect(start, self._generation)
            if (lapse := self._lapse(candidate)) is None:
                return candidate.generation
            start = lapse

    def _bisect(self, low: Pattern, high: int) -> Pattern:
        """A generation that matches, and is `low` itself or follows one that does not."""
        if self.matches(low):
            return low
        while (gap := high - low.generation) > 1:
            middle = advanced(low, 1 << (gap - 1).bit_length() - 1, self._budget)
            if self.matches(middle):
                high = middle.generation
            else:
                low = middle
        return advanced(low, 1, self._budget)

    def _lapse(self, state: Pattern) -> Pattern | None:
        """A later generation that does not match, after this one that does."""
        budget = self._budget
        while (
            self._ash and (then := self._ash.next_encounter(state.generation, budget)) is not None
        ):
            state = advanced(state, max(then - state.generation, 1), self._budget)
            if not self.matches(state):
                return state
        return None

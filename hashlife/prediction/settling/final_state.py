"""From a late generation that is proved to be final, back to the first such generation.

The final state is a set of periodic parts. They can be run backwards, as if each had always been
alone. A generation of the real pattern *matches* if it is exactly those parts. The pattern has
settled at the first generation from which every generation matches.

The answer is a `Settlement`, which is the record of a proved fate. Throughout, `start` is the
pattern whose fate is sought, and `checked_to` is the last generation that the proof rests on.
"""

from collections.abc import Iterable, Iterator

from ...errors import LimitError
from ...pattern import Pattern, advanced, tree_of
from ...support.budget import Budget
from ...tree.ash import Body
from ...tree.claims import least_cycle
from ...tree.cycles import Cycle
from ...tree.parts import Part
from ..ash import Ash, common_cycle
from ..effort import detached
from .settlement import Settlement, kind_of


def settlement_by_cycle(
    start: Pattern, final: Pattern, cycle: Cycle, checked_to: int, budget: Budget
) -> Settlement:
    """Returns the settlement of a pattern, given a later generation that repeats as a whole.

    `cycle` must be the *least* cycle of `final`, which is the one with the shortest period.
    """
    return _FinalState(final, cycle, budget).settlement(start, checked_to)


def settlement_by_ash(start: Pattern, ash: Ash, budget: Budget) -> Settlement:
    """Returns the settlement of a pattern, given later ash whose bodies never meet."""
    final = ash.pattern
    cycle = cycle_of_bodies(final, ash.bodies, budget)
    checked_to = final.generation + ash.window
    return _FinalState(final, cycle, budget, ash).settlement(start, checked_to)


def cycle_of_bodies(ash: Pattern, bodies: list[Body], budget: Budget) -> Cycle | None:
    """Returns the least cycle of a pattern made of these bodies, if it repeats as a whole."""
    cycle = common_cycle(bodies)
    if not cycle:
        return None
    # Stationary bodies keep to their own ground, so their common cycle is already the least. But
    # the ships of a fleet might take each other's places sooner.
    if cycle.moves and sum(len(body.copies) for body in bodies) > 1:
        return least_cycle(tree_of(ash), ash.rule, cycle, budget)
    return cycle


class _FinalState:
    """One generation of a final state, which repeats as a whole, or is ash, or both."""

    def __init__(
        self, final: Pattern, cycle: Cycle | None, budget: Budget, ash: Ash | None = None
    ) -> None:
        self._final = final
        self._cycle = cycle
        self._budget = budget
        self._ash = ash
        if ash:
            self._parts = ash.parts
        else:
            assert cycle
            self._parts = (Part(tree_of(final), cycle),)

    def settlement(self, start: Pattern, checked_to: int) -> Settlement:
        """Returns the settlement of the pattern that comes to this state from `start`."""
        # The population is tested, as a dead pattern of a History rule may still have marked cells.
        if start.population == 0:
            return Settlement("dies", start.generation, start.generation, start)
        cycle = self._cycle
        bodies = self._ash.bodies if self._ash else None
        if cycle and self._matches(start, self._parts_beside(start)):
            return Settlement(kind_of(cycle), start.generation, checked_to, start, cycle, bodies)

        settles_at = None
        stopped_by = None
        try:
            settles_at = self._first_generation(start)
        except LimitError as error:
            stopped_by = detached(error)  # The fate is proved all the same.
        final = self._final
        if final.population > 0:
            return Settlement(
                "stabilises", settles_at, checked_to, final, cycle, bodies, stopped_by
            )
        if settles_at is not None:
            checked_to = settles_at  # The proof of a death needs no later generation.
        return Settlement("dies", settles_at, checked_to, final, stopped_by=stopped_by)

    def _parts_beside(self, state: Pattern) -> Iterator[Part]:
        """Yields the parts as they are in the generation of `state`."""
        return self._aged(self._parts, state.generation - self._final.generation)

    def _aged(self, parts: Iterable[Part], age: int) -> Iterator[Part]:
        """Yields some parts as they are so many generations later, or earlier if it is negative."""
        for part in parts:
            self._budget.check()
            yield Part(part.at(age, self._final.rule, self._budget), part.cycle)

    @staticmethod
    def _matches(state: Pattern, parts: Iterable[Part]) -> bool:
        """Whether a real generation is exactly these parts, with no cell in two of them."""
        rest = tree_of(state)
        for part in parts:
            if part.tree - rest:  # Some cell of the part is missing, or was taken by another part.
                return False
            rest -= part.tree
        return not rest

    def _first_generation(self, start: Pattern) -> int:
        """Returns the first generation from which every generation matches.

        An *encounter* is a time when two bodies may be near enough to affect each other. If one
        generation matches then so does the next, except in an encounter. So a bisection finds a
        candidate, and each later encounter is then stepped through. If one of those breaks the
        match, the search begins again from there.
        """
        low = start
        while True:
            candidate = self._bisect(low)
            mismatch = self._later_mismatch(candidate)
            if mismatch is None:
                return candidate.generation
            low = mismatch

    def _bisect(self, low: Pattern) -> Pattern:
        """Returns a generation that matches, and is `low` itself or follows one that does not."""
        # The parts are carried along beside `low`, so that their leaps get shorter as its own do.
        parts_at_low = list(self._parts_beside(low))
        if self._matches(low, parts_at_low):
            return low
        high = self._final.generation
        while high - low.generation > 1:
            # The range is not split in half, but after the longest leap of a power of two that
            # stops short of `high`. Such leaps make the most of the memo.
            leap_log2 = (high - low.generation - 1).bit_length() - 1
            middle = advanced(low, 1 << leap_log2, self._budget)
            parts_at_middle = list(self._aged(parts_at_low, 1 << leap_log2))
            if self._matches(middle, parts_at_middle):
                high = middle.generation
            else:
                low = middle
                parts_at_low = parts_at_middle
        return advanced(low, 1, self._budget)

    def _later_mismatch(self, state: Pattern) -> Pattern | None:
        """Given a generation that matches, returns a later one that does not, if there is any."""
        if not self._ash:
            return None
        while True:
            encounter = self._ash.next_encounter(state.generation, self._budget)
            if encounter is None:
                return None
            state = advanced(state, max(encounter - state.generation, 1), self._budget)
            if not self._matches(state, self._parts_beside(state)):
                return state

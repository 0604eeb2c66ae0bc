"""Trying to prove that a pattern has become ash, at the ages that the search for settling visits.

A *try* watches the pattern for a window of generations, and takes it apart into periodic bodies. It
finds the periods up to the window's *width*. The proof then needs the bodies to have no
*encounter*, which is a generation in which two of them may be near enough to affect each other.

This file decides when a try is worth its cost, and which windows it may use.
"""

from collections.abc import Iterator, Sequence

from ...pattern import Pattern, tree_of
from ...support.budget import Budget, OutOfReach
from ..ash import NARROWEST_WINDOW, Window, find_ash, windows
from .final_state import settlement_by_ash
from .settlement import Settlement

# A pattern of up to this many cells is cheap to take apart.
FEW_CELLS = 5000

# A body is not found if its period is longer than this.
_WIDEST_WINDOW = 4096

# Every try begins with the narrowest window. The wider ones cost more, so each is tried only once,
# when the age has reached the square of its width. The widest has a second, very late chance.
# Each item here is an age, and the width that falls due at that age.
_AGES_AND_WIDTHS = (
    (256**2, 256),
    (1024**2, 1024),
    (_WIDEST_WINDOW**2, _WIDEST_WINDOW),
    (1 << 48, _WIDEST_WINDOW),
)

# A pattern may settle only just before the last generation. So there is also a try at each of these
# numbers of generations before the last, with a window of that same width.
_LAST_WINDOWS = (256, NARROWEST_WINDOW, 4, 1)


class AshSearch:
    """The tries at one pattern. They come at rising ages, and never look past generation `last`."""

    def __init__(self, start: Pattern, last: int, budget: Budget) -> None:
        self._start = start
        self._last = last
        self._budget = budget
        self._wider_tries = list(_AGES_AND_WIDTHS)
        self._next_encounter = start.generation  # No try is made before this generation.
        self._flight = 0  # The generations from the latest ash to that encounter.
        self._obstacle: str | None = None

    @property
    def obstacle(self) -> str | None:
        """A note of the fixed limit that has kept the ash from being proved, if one has."""
        return self._obstacle

    @property
    def rules_out_settling(self) -> bool:
        """Whether ash has been found that leaves nothing to be proved by the last generation.

        Its bodies have different velocities, and next meet after that generation. They could still
        be part of a period of the whole, as a glider between two far reflectors is. But such a
        period must be longer than their flight, and one must fit in the generations examined.
        """
        return self._flight > self._last - self._start.generation

    @property
    def last_ages(self) -> list[int]:
        """The ages near the last generation at which the search wants a try."""
        last_age = self._last - self._start.generation
        return [last_age - width for width in _LAST_WINDOWS if width <= last_age]

    def why_not_found(self) -> str:
        """Returns a note for a search that has reached its last generation and proved nothing."""
        if self._obstacle:
            return self._obstacle
        if self._next_encounter > self._last:
            return "two parts may meet after the last generation examined; look further with --to"
        return f"a part with a period over {_WIDEST_WINDOW:,} is not sought"

    def attempt(self, state: Pattern, earlier_populations: Sequence[int]) -> Settlement | None:
        """Tries to prove that a generation is ash whose bodies never meet, if that is worthwhile.

        Args:
            earlier_populations: the populations at the start, and at ages 1, 2, 4 and so on.
        """
        if not self._is_worthwhile(state, earlier_populations):
            return None
        try:
            ash = find_ash(state, self._windows_at(state.generation), self._budget)
        except OutOfReach as limit:  # There are too many cells to take apart.
            self._obstacle = str(limit)
            return None
        if not ash:
            return None
        self._obstacle = None
        encounter = ash.next_encounter(ash.pattern.generation, self._budget)
        if encounter is not None:
            self._next_encounter = encounter
            self._flight = encounter - ash.pattern.generation
            return None
        return settlement_by_ash(self._start, ash, self._budget)

    def _is_worthwhile(self, state: Pattern, earlier_populations: Sequence[int]) -> bool:
        if state.generation < self._next_encounter:
            return False  # A try would find the same bodies, with their encounter still ahead.
        # A large pattern is costly to take apart, so it is tried only when its population recurs,
        # as that of ash soon does. It also gets the tries just before the last generation, unless
        # its population is still doubling.
        population = state.population
        is_cheap = tree_of(state).has_at_most(FEW_CELLS)
        remaining = self._last - state.generation
        if remaining in _LAST_WINDOWS:
            return is_cheap or population < 2 * earlier_populations[-1]
        age = state.generation - self._start.generation
        if min(age, remaining) < NARROWEST_WINDOW:
            return False
        return is_cheap or population in earlier_populations

    def _windows_at(self, generation: int) -> Iterator[Window]:
        """Yields the windows for one try: a narrow one, and then any wider one that is due.

        If the narrow window succeeds, the caller asks for no more, and the wider one stays due.
        """
        remaining = self._last - generation
        yield Window(remaining if remaining in _LAST_WINDOWS else NARROWEST_WINDOW)

        if not self._wider_tries:
            return
        due_age, width = self._wider_tries[0]
        if generation - self._start.generation < due_age:
            return
        del self._wider_tries[0]
        # The same width comes first without a *past*, and then with one. A past is some generations
        # that are run before the watching begins, and `window.generations` includes them.
        for window in windows(narrowest=width, widest=width):
            if window.generations <= remaining:
                yield window
            elif not window.past:
                yield Window(remaining)  # It is cut short to end at the last generation.

"""Skipping what repeats: periods are tested in passing, and what is proved is used."""

from ..pattern import Pattern, foreseen, foresight_of, later_pattern, tree_of
from ..support.budget import Budget
from ..support.warning import warn
from ..support.wording import brief
from ..tree.cycles import Claim
from ..tree.parts import Parted, Repeating
from .repeats import RepeatSearch

# No shortcut is sought for fewer generations than this.
LEAST_FAR = 4096

# A guess is seldom many periods, and may well be none, so few of its divisors are worth a stop.
_MOST_GUESSED_STOPS = 3


class _Test:
    """A claim that a run tests on its way. The run also stops in the phase of its target, and
    keeps that generation, so that a true claim costs one period in all."""

    def __init__(self, start: Pattern, period: int) -> None:
        self.claim = Claim(tree_of(start), start.rule, start.generation, period)
        self._in_phase = start
        self.end, self.work = start.generation + period, 0

    def next_stop(self, latest: Pattern, target: int) -> int:
        now = latest.generation
        in_phase = self.claim.generation + (target - self.end) % self.claim.period
        if now == in_phase:
            self._in_phase = latest
        if now == self.end:
            return now  # It was resumed or interrupted here, and the claim is still to be judged.
        stops = (*self.claim.stops, in_phase) if target >= self.end else ()
        return min((stop for stop in stops if stop > now), default=target)

    def proved(self, latest: Pattern, target: int, budget: Budget) -> Pattern | None:
        """If this generation shows a period: the one to go on from, knowing its cycle."""
        if not (cycle := self.claim.judge(tree_of(latest), latest.generation)):
            return None
        if _knows_better(latest, cycle.period - 1):
            return latest
        if (way := target - self._in_phase.generation) % cycle.period:
            return foreseen(latest, Repeating(cycle))
        start = foreseen(self._in_phase, Repeating(cycle))
        return start if (later := _skipped(start, way, budget)) is None else later


class Shortcuts:
    """Holds the user's claim, the searches, and the period that they have guessed.

    The searches go on while the user's claim is open, since a false one may be vast. They take the
    claim's next stop for their goal, so that nothing they find carries the run past that.
    """

    def __init__(
        self, start: Pattern, resumed: Pattern, period: int | None, budget: Budget
    ) -> None:
        self._budget, self._are_allowed = budget, start.engine.method != "hashlife"
        self._given: _Test | None = None
        if period and self._are_allowed:
            is_within = resumed.generation <= start.generation + period
            self._given = _Test(start if is_within else resumed, period)
        self._goal, self._search = resumed.generation, RepeatSearch(resumed, budget)
        self._guessed: _Test | None = None

    def next_stop(self, latest: Pattern, target: int) -> int:
        """The generation that the next leap or skip must not pass."""
        self._goal = self._given.next_stop(latest, target) if self._given else target
        return self._guessed.next_stop(latest, self._goal) if self._guessed else self._goal

    def skip(self, latest: Pattern, way: int) -> Pattern | None:
        """As much of the way as is foreseen, if any is."""
        if (later := _skipped(latest, way, self._budget)) is None:
            return None
        if isinstance(foresight_of(latest), Parted):
            # Parts are skipped up to an encounter, after which the pattern is a new one.
            self._search, self._guessed = RepeatSearch(later, self._budget), None
        else:
            self._search.note_skip(later.generation - latest.generation)
        return later

    def are_eager(self, latest: Pattern) -> bool:
        return self._is_searching(latest) and self._search.is_eager

    def learn(self, latest: Pattern, target: int, work: int, next_work: int) -> Pattern:
        """Is shown each generation reached, with the cost of the last leap and the allowance of the
        next. Gives the generation to go on from."""
        if guessed := self._guessed:
            guessed.work += work
            proved = guessed.proved(latest, self._goal, self._budget)
            if proved is None and not guessed.claim.stops:
                self._search.note_false_guess(guessed.work)
            if proved is not None or not guessed.claim.stops:
                self._guessed, latest = None, latest if proved is None else proved
        elif self._is_searching(latest):
            # A true claim ends the work, so the search is no more eager than in a run to there.
            end = min(target, self._given.end) if self._given else target
            earned = self._search.note_leap(work, latest, end) + self._search.paid_ahead(next_work)
            if isinstance(found := self._search.resume(earned, self._goal), Pattern):
                known = foresight_of(found)
                if not (known and _knows_better(latest, known.longest_remainder)):
                    latest = found
            elif found and not _knows_better(latest, found.period):
                self._guessed = _Test(latest, found.period)
                del self._guessed.claim.stops[:-_MOST_GUESSED_STOPS]
        return self._judged(self._given, latest, target) if self._given else latest

    def _is_searching(self, latest: Pattern) -> bool:
        """Parts may shorten a long period, so only they end the search."""
        is_known = self._guessed or isinstance(foresight_of(latest), Parted)
        return self._are_allowed and not is_known and self._goal - latest.generation >= LEAST_FAR

    def _judged(self, given: _Test, latest: Pattern, target: int) -> Pattern:
        if (proved := given.proved(latest, target, self._budget)) is not None:
            self._given = self._guessed = None
            return proved
        if not given.claim.stops:
            self._given = None
            warn(
                f"{brief(given.claim.period)} is not a period of the pattern at generation "
                f"{brief(given.claim.generation)}; the run goes on without it"
            )
        return latest


def _knows_better(pattern: Pattern, remainder: float) -> bool:
    """Whether it can already reach any generation by running no more than so many."""
    known = foresight_of(pattern)
    return known is not None and known.longest_remainder <= remainder


def _skipped(pattern: Pattern, most: int, budget: Budget) -> Pattern | None:
    if not ((known := foresight_of(pattern)) and (free := known.free_generations(most))):
        return None
    budget.check()
    return later_pattern(pattern, known.skipped(tree_of(pattern), free, pattern.rule, budget), free)

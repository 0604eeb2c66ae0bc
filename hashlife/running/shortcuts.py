"""Skipping what repeats: a run tests periods in passing, and uses whatever has been proved.

What is proved is kept in the pattern itself, as its *known future*: `Repeating` if the whole has a
cycle, or `Parted` if it is made of periodic parts. A *skip* uses that to pass over generations
without running them. What it cannot pass over is the *remainder*, so of two known futures the
better is the one whose longest remainder is shorter.

Throughout, `latest` is the pattern that the run has reached, `target` is the generation that it is
going to, and a `way` is a number of generations still to go.
"""

import math

from ..pattern import Pattern, known_future_of, later_pattern, tree_of, with_known_future
from ..support.budget import Budget
from ..support.warning import warn
from ..support.wording import brief
from ..tree.claims import Claim
from ..tree.parts import Parted, Repeating
from .repeats import RepeatSearch

# No shortcut is sought for fewer generations than this.
LEAST_FAR = 4096

# A claim is judged at its *stops*. The last is a whole period after its start, and the others are
# at some divisors of the period, in case the true period is shorter. A guess is seldom a large
# multiple of the true period, and may well be false, so its test makes no more stops than this.
_MOST_GUESSED_STOPS = 3


class _PeriodTest:
    """A claimed period that a run tests on its way.

    Other searches test a claim with leaps of their own, through `prove_guesses`. A run has to pass
    those generations anyway, so it only stops at them, and shows them to the `Claim`.

    The run also stops at the generation that is a whole number of periods before its target, and
    the test keeps that pattern as `_in_phase`. If the claim is true, the target is then just a skip
    from there, so the whole run costs one period.

    Args:
        most_stops: how many of the claim's stops to make, counting from the last. By default, all.
    """

    def __init__(self, start: Pattern, period: int, most_stops: int | None = None) -> None:
        self.start = start.generation
        self.period = period
        self.end = start.generation + period
        self._claim = Claim(tree_of(start), start.rule, start.generation, period)
        self._stops = self._claim.stops[-most_stops:] if most_stops else self._claim.stops
        self._in_phase = start

    @property
    def has_ended(self) -> bool:
        """Whether the claim has been judged at its last stop."""
        return not self._claim.stops

    def next_stop(self, latest: Pattern, target: int) -> int:
        """Returns the next generation that the test must see, or else the target.

        It also keeps `latest`, if that is the pattern in phase with the target.
        """
        now = latest.generation
        in_phase_generation = self.start + (target - self.start) % self.period
        if now == in_phase_generation:
            self._in_phase = latest
        if now == self.end:
            # The run was resumed or interrupted here, and the claim is yet to be judged.
            return now
        if target < self.end:
            return target  # The run is shorter than the period, so it makes no stops for the test.
        stops = (*self._stops, in_phase_generation)
        return min((stop for stop in stops if stop > now), default=target)

    def judge(self, latest: Pattern, target: int, budget: Budget) -> Pattern | None:
        """If this generation proves a period, returns the pattern that the run should go on from.

        That pattern has the cycle as its known future. It is the target generation itself, if a
        skip can reach that.
        """
        cycle = self._claim.judge(tree_of(latest), latest.generation)
        if not cycle:
            return None
        if _longest_remainder(latest) < cycle.period:
            return latest  # Its known future allows better skips than this cycle would.
        way = target - self._in_phase.generation
        if way % cycle.period:  # No skip leads from the kept pattern to the target.
            return with_known_future(latest, Repeating(cycle))
        in_phase = with_known_future(self._in_phase, Repeating(cycle))
        at_target = _skipped(in_phase, way, budget)
        return in_phase if at_target is None else at_target


class Shortcuts:
    """Holds a run's searches for what repeats, and up to two tests of a period.

    `_guessed` tests a period that the searches have guessed, and they pause until it ends. `_given`
    tests the period that the user claims.

    The searches go on while the user's claim is being tested, since the claim may be both vast and
    false. Their *goal* is then the claim's next stop, so that nothing they find carries the run
    past that stop. At other times their goal is the run's target.

    Args:
        start: the pattern of which the period is claimed.
        resumed: where the run really begins, which is later if it has a checkpoint.
        period: the period that the user claims, if any.
    """

    def __init__(
        self, start: Pattern, resumed: Pattern, period: int | None, budget: Budget
    ) -> None:
        self._budget = budget
        # The method "hashlife" asks for the plain recursion, with no shortcuts.
        self._are_allowed = start.engine.method != "hashlife"
        self._goal = resumed.generation
        self._search = RepeatSearch(resumed, budget)
        self._guessed: _PeriodTest | None = None
        self._work_on_guess = 0
        self._given: _PeriodTest | None = None
        if period and self._are_allowed:
            # If the run resumes beyond the claim's last stop, the test must begin again from there.
            is_within_first_period = resumed.generation <= start.generation + period
            self._given = _PeriodTest(start if is_within_first_period else resumed, period)

    def next_stop(self, latest: Pattern, target: int) -> int:
        """Returns the generation that the next leap or skip must not pass."""
        self._goal = self._given.next_stop(latest, target) if self._given else target
        return self._guessed.next_stop(latest, self._goal) if self._guessed else self._goal

    def skip(self, latest: Pattern, way: int) -> Pattern | None:
        """Skips as much of the way as has been proved, or returns None if that is nothing."""
        later = _skipped(latest, way, self._budget)
        if later is None:
            return None
        if _knows_its_parts(latest):
            # Parts are skipped only until two of them may meet. After that the pattern is a new
            # one, so the search starts again.
            self._search = RepeatSearch(later, self._budget)
            self._guessed = None
        else:
            self._search.note_skip(later.generation - latest.generation)
        return later

    def are_eager(self, latest: Pattern) -> bool:
        """Whether the searches are under way, and getting about as much work as the run is."""
        return self._is_searching(latest) and self._search.is_eager

    def learn(self, latest: Pattern, target: int, work: int, next_work: int) -> Pattern:
        """Judges any claims at the generation just reached, and lets the searches go on.

        Returns the pattern that the run should go on from, which may have a new known future.

        Args:
            work: what the leap to this generation cost.
            next_work: the allowance of work that the pattern's size calls for in the next leap.
        """
        if self._guessed:
            self._work_on_guess += work
            latest = self._judge_guessed(self._guessed, latest)
        elif self._is_searching(latest):
            # If the user's claim is true, the run's work will end where that claim's test does.
            end = min(target, self._given.end) if self._given else target
            self._search.note_leap(work, next_work, latest, end)
            latest = self._resume_search(latest)
        if self._given:
            latest = self._judge_given(self._given, latest, target)
        return latest

    def _is_searching(self, latest: Pattern) -> bool:
        # A known period does not end the search, as parts may have far shorter ones.
        if not self._are_allowed or self._guessed or _knows_its_parts(latest):
            return False
        return self._goal - latest.generation >= LEAST_FAR

    def _resume_search(self, latest: Pattern) -> Pattern:
        """Lets the searches go on, and takes up what they find if it beats what is known."""
        found = self._search.resume(latest, self._goal)
        if found is None:
            return latest
        if isinstance(found, Pattern):
            # It is this generation or a later one, with its periodic parts known.
            return latest if _knows_as_much(latest, _longest_remainder(found)) else found
        # Otherwise it is a guess. If that is true, its period will be the longest remainder.
        if not _knows_as_much(latest, found.period):
            self._guessed = _PeriodTest(latest, found.period, _MOST_GUESSED_STOPS)
            self._work_on_guess = 0
        return latest

    def _judge_guessed(self, test: _PeriodTest, latest: Pattern) -> Pattern:
        proved = test.judge(latest, self._goal, self._budget)
        if proved is not None:
            self._guessed = None
            return proved
        if test.has_ended:
            self._guessed = None
            self._search.note_false_guess(self._work_on_guess)
        return latest

    def _judge_given(self, test: _PeriodTest, latest: Pattern, target: int) -> Pattern:
        proved = test.judge(latest, target, self._budget)
        if proved is not None:
            self._given = None
            self._guessed = None
            return proved
        if test.has_ended:
            self._given = None
            warn(
                f"{brief(test.period)} is not a period of the pattern at generation "
                f"{brief(test.start)}; the run goes on without it"
            )
        return latest


def _knows_its_parts(pattern: Pattern) -> bool:
    return isinstance(known_future_of(pattern), Parted)


def _longest_remainder(pattern: Pattern) -> float:
    """Returns the most generations that may be left to run, once all possible ones are skipped."""
    known = known_future_of(pattern)
    return math.inf if known is None else known.longest_remainder


def _knows_as_much(pattern: Pattern, remainder: float) -> bool:
    """Whether the pattern has a known future whose longest remainder is at most this."""
    return known_future_of(pattern) is not None and _longest_remainder(pattern) <= remainder


def _skipped(pattern: Pattern, most: int, budget: Budget) -> Pattern | None:
    """Skips as many of `most` generations as the pattern can, or returns None if that is none."""
    known = known_future_of(pattern)
    if known is None:
        return None
    generations = known.free_generations(most)
    if not generations:
        return None
    budget.check()
    tree = known.skipped(tree_of(pattern), generations, pattern.rule, budget)
    return later_pattern(pattern, tree, generations)

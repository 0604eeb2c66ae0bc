"""When a run changes to cubes, and when it changes back.

Work is *narrow* if the recursion on squares finds only a few to solve at a time, as in a computer
that is busy in one place. Its lookups then cannot overlap, and other threads have nothing to take.
Cubes do such work with about a third of the results. But they begin with an empty memo, so a run
changes to them only if it expects to save more than it costs them to learn the pattern.

A run's *pace* is its work for each generation, which is measured over *spells* of leaps. A leap
that is given up shows no generations for its work, and the next leaps then seem to cost nothing. So
a spell ends only with a leap that has both arrived and done real work, as that has used up all that
was done ahead of it.

A new pattern costs extra work at first, while the memo fills. That is the work of *learning* it.
"""

import dataclasses
import math
from typing import NamedTuple

from ..support.budget import MILLION

# Work is narrow if its batches have fewer squares than this, in the mean.
_NARROW_BATCH = 3.5

# A leap has done *real work* if it cost this much. Lesser leaps say nothing about the pace. Nor
# would they gain from cubes, which copy the pattern in and out for each leap.
_REAL_WORK = 50_000

# A spell lasts for at least this much work, and this share of all the work before it.
_LEAST_SPELL_WORK = MILLION // 4
_LEAST_SPELL_SHARE = 0.05

# The pace is steady if it is at least this share of the last spell's. If it falls faster, the
# recursion is gaining on the pattern, and the run may soon end.
_STEADY = 0.7

# The lookups of a batch overlap. So a cube takes about as long as this share of a whole batch.
_BATCHES_PER_CUBE = 0.55

# Cubes are reckoned to spend up to this many times as much on learning as squares did.
_LEARNING_FACTOR = 2

# Cubes are tried only if the work ahead exceeds their learning by this share of the work so far.
_LEAST_SHARE_LEFT = 0.5

# Before they are given up, cubes may cost more than squares would by their learning plus this much.
_LEAST_CREDIT = MILLION

# Cubes are never taken to be more than this many times as fast. A leap that seems so has found the
# pattern idle, and would have been cheap on squares too.
_MOST_GAIN = 5

# If cubes lose their credit, the run does this many times as much work before it tries them again.
_WORK_PER_LOSS = 8

# A run with this much work ahead would take days, so its user is counting on a period. The searches
# for one share the results of squares, and so the run stays on those for a few seconds' work.
_ENDLESS_WORK = MILLION * MILLION
_WORK_FOR_SEARCHES = 10 * MILLION

# A run that has gone on from this many stops is expected to last as long again.
_MANY_STOPS = 3


class LeapCost(NamedTuple):
    """What one leap has done, or several together."""

    work: int = 0
    generations: int = 0
    squares: int = 0
    batches: int = 0

    def plus(self, more: "LeapCost") -> "LeapCost":
        return LeapCost(*(own + added for own, added in zip(self, more, strict=True)))

    @property
    def is_narrow(self) -> bool:
        """Whether the work was in small batches of squares. Work on tiles has few squares."""
        is_on_squares = self.squares > self.work / 2
        return is_on_squares and self.squares < _NARROW_BATCH * self.batches


@dataclasses.dataclass
class _Trial:
    """The account of a run's time on cubes."""

    pace: float
    """The pace of squares, when the run changed to cubes."""
    cube_cost: float
    """How many of those squares take as long as a cube."""
    credit: float
    """How much work the cubes may lose, while they learn the pattern."""
    savings: float = 0
    """The work that squares would have taken at that pace, less that which cubes have."""


class NarrowWork:
    """Follows the leaps of a run, and says whether the next should be on cubes."""

    def __init__(self) -> None:
        self._all = LeapCost()
        self._spell = LeapCost()
        self._is_narrow = False  # Whether the latest real work on squares was narrow.
        self._stops = 0
        self._last_pace = math.inf
        self._trial: _Trial | None = None
        self._next_trial_due = 0.0

    def wants_cubes(self, generations: int) -> bool:
        """Whether a leap of this length should be on cubes."""
        return self._trial is not None and self._trial.pace * generations >= _REAL_WORK

    @property
    def needs_true_pace(self) -> bool:
        """Whether the pace is being measured, so that leaps should seldom be given up."""
        return self._trial is not None or (self._is_narrow and self._has_earned_a_trial())

    def _has_earned_a_trial(self) -> bool:
        return self._all.work >= self._next_trial_due

    def note_leap(self, leap: LeapCost, way_left: int) -> None:
        """Takes in what a leap did, with the generations that are left to the run's next stop."""
        self._all = self._all.plus(leap)
        if way_left == 0:
            self._stops += 1
        if self._trial:
            self._judge(self._trial, leap)
            return
        self._spell = self._spell.plus(leap)
        if leap.work < _REAL_WORK:
            return
        self._is_narrow = leap.is_narrow
        is_long = self._spell.work >= max(_LEAST_SPELL_WORK, _LEAST_SPELL_SHARE * self._all.work)
        if not (is_long and leap.generations):
            return
        has_many_stops = self._stops >= _MANY_STOPS
        self._end_spell(max(way_left, self._all.generations) if has_many_stops else way_left)

    def _judge(self, trial: _Trial, leap: LeapCost) -> None:
        """Ends the trial if the cubes have spent both their credit and all that they had saved."""
        cost = trial.cube_cost * leap.work
        cost_on_squares = min(trial.pace * leap.generations, _MOST_GAIN * cost)
        trial.savings += cost_on_squares - cost
        loss = -trial.savings
        if loss > trial.credit:
            self._trial = None
            self._next_trial_due = self._all.work + _WORK_PER_LOSS * trial.credit

    def _end_spell(self, way_left: int) -> None:
        """Begins a trial of cubes, if the pace is steady and they would have time to pay."""
        spell = self._spell
        pace = spell.work / spell.generations
        is_steady = pace >= _STEADY * self._last_pace
        self._spell = LeapCost()
        self._last_pace = pace
        if not (is_steady and spell.is_narrow and self._has_earned_a_trial()):
            return
        if pace * way_left > _ENDLESS_WORK and self._all.work < _WORK_FOR_SEARCHES:
            self._next_trial_due = _WORK_FOR_SEARCHES
            return
        # The work that the present pace does not account for went on learning.
        learning = _LEARNING_FACTOR * max(self._all.work - pace * self._all.generations, 0)
        if pace * way_left >= learning + _LEAST_SHARE_LEFT * self._all.work:
            cube_cost = _BATCHES_PER_CUBE * spell.squares / spell.batches
            self._trial = _Trial(pace, cube_cost, credit=learning + _LEAST_CREDIT)

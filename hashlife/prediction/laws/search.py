"""`growth`, and the search for a law that it runs.

A *law* says how a pattern's population grows with its age, t. It rests on a ladder of samples,
whose rungs are at the ages 1, 2, 4 and so on. The ladder's *top* is the age of its highest rung,
and its *height* is log2 of that. The *horizon* is the age at which the climb is to stop.

Seven searches take turns. The first two add samples to the ladder, and the rest draw on it:

    search       module         what it yields
    climbing     ladder.py      nothing
    sampling     sampling.py    Trend
    fitting      fitting.py     FitFinding
    proving      proving.py     Attempt
    similarity   similar.py     Tallies, a SimilarLaw or a ProvedLaw, and at last SimilarityOver
    sawtooth     sawtooth.py    Sawtooth
    settling     bounded.py     Unsettled, or a ProvedLaw

A *trend* is a law that the samples only tend to. A *fit* is an exact law that has predicted them,
but is not proved. A population that has grown but has neither is *irregular*. It may then be a
*sawtooth*, which falls back to one minimum at ever longer intervals. Proving is for polynomials,
and similarity is the proof for a history that repeats itself at ever larger scales.

No search sees what another has found. A `LawSearch` takes in their findings. From those,
shares.py decides how the work is shared, and when an estimate is final.
"""

import functools
from collections.abc import Callable, Iterator

from ...errors import ArgumentError, LimitError, TimeLimitError
from ...pattern import Pattern, check_pattern
from ...support.budget import MILLION, Budget
from ...support.quantities import LIMIT, not_past
from ...support.scheduler import WAITING, Scheduler, Search, Share, in_turns
from ...support.wording import either, quoted
from ..effort import FixedLimit, GivenUp, default_budget, detached
from ..results import Growth
from ..settling.search import is_finite
from ..similarity.counts import Tallies
from ..similarity.polynomial import Regularity
from ..similarity.proof import SELF_SIMILARITY_NEEDS
from . import shares
from .bounded import Unsettled, prove_bounded
from .evidence import Evidence
from .fitting import FitFinding, FitSearch
from .ladder import LEAST_HEIGHT, MEASURES, Ladder, diameter_of, horizon_log2
from .proved import ProvedLaw
from .proving import GROWTH_PROOF_NEEDS, Attempt, Prover, polynomial_law
from .sampling import Sampler
from .sawtooth import Sawtooth, find_sawtooth
from .similar import SimilarityOver, SimilarLaw, similar_law
from .trends import Trend, keeps_setting_records

Finding = (
    Trend
    | FitFinding
    | Attempt
    | Tallies
    | SimilarLaw
    | SimilarityOver
    | Sawtooth
    | Unsettled
    | ProvedLaw
)

# A sawtooth is confirmed by five returns to its minimum. A shorter ladder has no room for them.
_LEAST_SAWTOOTH_HEIGHT = 25

# Where there is no deadline, the search is given up after this much work at the ladder's top.
_MOST_WORK_AT_THE_TOP = 60 * MILLION


class _GridLimit(FixedLimit):
    """The reason that a verdict on a finite grid gives for having no period."""

    NO_PERIOD = "the grid is finite, but its period was not found; allow more with --time-limit"


def growth(
    pattern: Pattern,
    *,
    time_limit: float | str | None = None,
    to: int | None = None,
    of: str = "population",
) -> Growth:
    """The law that the pattern's population follows, and how far that was checked.

    Running out of time or memory is no error: the verdict rests on what was seen by then, and
    its `note` says so.

    Args:
        pattern: the pattern.
        time_limit: seconds, or text such as `"90s"`. By default 10, or no limit if `to` is
            given. A proof, or an estimate that more time would not change, ends the
            search sooner.
        to: the last generation to examine. By default 2^64, or 2^128 if that shows no law.
        of: `population`, or `diameter` for the longer side of the bounding box.
    """
    check_pattern(pattern)
    budget = default_budget(time_limit, to)
    if to is not None:
        to = not_past(to, pattern.generation)
    if not isinstance(of, str) or of not in MEASURES:
        raise ArgumentError(f"growth is of {either(list(MEASURES))}, not {quoted(str(of))}")
    search = LawSearch(pattern.without_marks(), budget, to=to, of=of)
    try:
        for _ in search.steps():
            pass
    except TimeLimitError as error:
        search.stop(error)
    return search.evidence.verdict_with_formula(budget)


class LawSearch:
    """Runs the searches for one pattern's law, and keeps what they find.

    Args:
        to: the last generation to examine, if there is one.
        of: what to measure, as for `growth`.
        proves_bounds: whether to try to prove that the pattern settles. A caller that is already
            trying to prove that passes False.
        most_work_at_the_top: the work to allow once the ladder is climbed, if there is no deadline.
            There has to be some end, as a period may never be found.
        work_at_start: the budget's work when the pattern was first examined, if that was before
            this search began. An estimate is final only after enough work since then.
    """

    def __init__(
        self,
        pattern: Pattern,
        budget: Budget,
        *,
        to: int | None = None,
        of: str = "population",
        proves_bounds: bool = True,
        most_work_at_the_top: int = _MOST_WORK_AT_THE_TOP,
        work_at_start: int | None = None,
    ) -> None:
        self._pattern = pattern
        self._budget = budget
        self._last_age = None if to is None else to - pattern.generation
        self._proves_bounds = proves_bounds
        self._most_work_at_the_top = most_work_at_the_top
        self._ladder = Ladder(pattern, MEASURES[of])
        self._sampler = Sampler(self._ladder, budget)
        self._fits = FitSearch(self._ladder)
        seeks_similarity = of == "population" and pattern.rule.has(SELF_SIMILARITY_NEEDS)
        self._evidence = Evidence(self._ladder, of, seeks_similarity=seeks_similarity)
        self._work_at_start = budget.work if work_at_start is None else work_at_start
        self._has_looked_for_chaos = False

    @property
    def evidence(self) -> Evidence:
        """All that has been found so far. It gives a verdict whenever the deadline comes."""
        return self._evidence

    @property
    def is_decided(self) -> bool:
        """Whether the verdict is final, so that no further step will be taken."""
        evidence = self._evidence
        if evidence.proved:
            # A proof is final, except on a finite grid. There a bound is proved from the start, and
            # it carries NO_PERIOD for as long as the period is still sought.
            return evidence.proved.why_no_period is not _GridLimit.NO_PERIOD
        if evidence.given_up:
            return True
        if evidence.tallies and evidence.seeks_similarity:
            return False  # The law is still being worked out.
        if evidence.similar:
            return True
        if evidence.sawtooth and evidence.sawtooth.factor and not evidence.seeks_similarity:
            return True
        # A caller who names the last generation wants the estimate to be checked that far.
        work = self._budget.work - self._work_at_start
        return self._last_age is None and shares.is_estimate_final(evidence, work)

    def stop(self, error: LimitError) -> None:
        """Records that time or memory has run out, for the verdict's note."""
        self._evidence = self._evidence._replace(stopped_by=detached(error))

    def steps(self) -> Iterator[Finding | None]:
        """A search that passes on each finding, once that has been taken in.

        It ends when a law is proved, or when nothing more can be learnt.
        """
        if is_finite(self._pattern):
            yield from self._steps_on_finite_grid()
            return
        horizon, further_horizon = self._horizons()
        # Unlike the other searches, this one is not begun afresh when the horizon moves.
        similarity = self._similarity(horizon)
        for finding in self._steps_to(horizon, similarity):
            yield finding
            # A population *drifts* if it keeps near a power of t, but with no steady coefficient.
            # It has no law to find at this horizon, so the climb goes on at once to the next.
            can_climb_further = self._ladder.top == horizon and horizon < further_horizon
            if can_climb_further and self._evidence.drifts:
                break
        evidence = self._evidence
        if self.is_decided or evidence.fit or evidence.stopped_by:
            return
        # A law that is no polynomial is worth following further only while it is barely measured.
        if evidence.trend.is_other_law and evidence.trend.digits > 1:
            return
        if self._last_age is None:
            yield from self._steps_to(further_horizon, similarity)

    def _horizons(self) -> tuple[int, int]:
        """The age to climb to, and the age to go on to if that shows no law."""
        if self._last_age is not None:
            return self._last_age, self._last_age
        usual = 1 << horizon_log2(diameter_of(self._pattern))
        greatest = LIMIT - self._pattern.generation  # No generation may pass LIMIT.
        return min(usual, greatest), min(usual**2, greatest)

    def _steps_on_finite_grid(self) -> Iterator[Finding | None]:
        """The search on a finite grid, which needs no ladder.

        The grid itself bounds the pattern, so only the population's period is in question.
        """
        pattern = self._pattern
        bound = ProvedLaw(degree=0, state=pattern, checked_to=pattern.generation)
        if self._evidence.of != "population":
            self._take(bound)
            return
        self._take(bound._replace(why_no_period=_GridLimit.NO_PERIOD))
        last_age = LIMIT - pattern.generation if self._last_age is None else self._last_age
        settling = prove_bounded(pattern, last_age, self._budget)
        for finding in Scheduler(self._budget, {settling: 1}, self.stop).turns():
            self._take(finding)
            yield finding
            if self.is_decided:
                return

    def _steps_to(self, horizon: int, similarity: Search[Finding]) -> Iterator[Finding | None]:
        """Lets the searches take turns up to an age, until they end or the law is decided."""
        budget = self._budget
        work_by_end_of_climb = budget.work
        for finding in Scheduler(budget, self._searches(horizon, similarity), self.stop).turns():
            self._take(finding)
            self._notice_death()
            self._notice_chaos()
            is_climbing = self._ladder.top < horizon and not self._evidence.stopped_by
            if is_climbing:
                work_by_end_of_climb = budget.work
            elif budget.work - work_by_end_of_climb > self._most_work_at_the_top:
                self._give_up_unless_timed()
            yield finding
            if self.is_decided:
                return

    # Taking in what is found.

    def _take(self, finding: Finding | None) -> None:
        """Puts a finding into the evidence, in place of the last one of its kind."""
        evidence = self._evidence
        match finding:
            case Trend():
                sets_records = finding.law == "irregular" and keeps_setting_records(self._ladder)
                self._evidence = evidence._replace(trend=finding, sets_records=sets_records)
            case FitFinding():
                self._evidence = evidence._replace(fitting=finding)
            case Sawtooth():
                self._evidence = evidence._replace(sawtooth=finding)
            case Unsettled():
                self._evidence = evidence._replace(unsettled=finding)
            case Attempt():
                self._evidence = evidence._replace(attempt=finding)
                self._take(finding.law)
            case Tallies():
                self._evidence = evidence._replace(tallies=finding)
            case SimilarLaw():
                self._evidence = evidence._replace(similar=finding)
            case SimilarityOver():
                self._evidence = evidence._replace(seeks_similarity=False)
            case ProvedLaw():
                # The ladder may have been climbed further than the proof had to look.
                checked_to = max(finding.checked_to, evidence.checked_to)
                self._evidence = evidence._replace(proved=finding._replace(checked_to=checked_to))

    def _notice_death(self) -> None:
        """Records a proof that the population is bounded, if the top rung has no cells left."""
        state = self._ladder.states[self._ladder.top]
        if state.population == 0:
            self._take(ProvedLaw(degree=0, state=state, checked_to=state.generation, period=1))

    def _notice_chaos(self) -> None:
        """Ends the search for self-similarity, if the pattern is chaotic in the last generation.

        That search would otherwise take all the work that is allowed, however few the generations.
        """
        if self._ladder.top != self._last_age or self._has_looked_for_chaos:
            return
        self._has_looked_for_chaos = True
        if not self._evidence.tallies and self._ladder.is_chaotic():
            self._take(SimilarityOver())

    def _give_up_unless_timed(self) -> None:
        if not self._budget.has_deadline:
            sought = "a proof" if self._evidence.fit else "a period"
            self._evidence = self._evidence._replace(given_up=GivenUp(sought))

    # The searches.

    def _searches(self, horizon: int, similarity: Search[Finding]) -> dict[Search[Finding], Share]:
        def share(of_search: Callable[[Evidence], float]) -> Share:
            return lambda: of_search(self._evidence)

        climbing = in_turns(functools.partial(self._ladder.climb, horizon), self._budget)
        sampling = self._sampler.search(
            has_fit=lambda: self._evidence.fit is not None,
            is_ragged=lambda: self._evidence.is_ragged,
        )
        searches: dict[Search[Finding], Share] = {
            climbing: 1,
            self._fitting(): share(shares.of_fitting),
        }
        # A shorter ladder shows no trend and no fit, so samples between its rungs would be wasted.
        if horizon >= 1 << LEAST_HEIGHT:
            searches[sampling] = share(shares.of_sampling)
        if self._evidence.of != "population":
            return searches
        if self._pattern.rule.has(GROWTH_PROOF_NEEDS):
            searches[self._proving(horizon)] = share(shares.of_proving)
        searches[similarity] = share(shares.of_similarity)
        searches[self._sawtooth_if_irregular()] = share(shares.of_sawtooth)
        if self._proves_bounds:
            settling = prove_bounded(self._pattern, horizon, self._budget)
            searches[settling] = share(shares.of_settling)
        return searches

    def _fitting(self) -> Search[FitFinding]:
        """A search that seeks a fit, and does so again whenever the ladder has new samples.

        Even a try that is cut short may have learnt something, such as that an earlier fit is
        false. So a finding is yielded after every try, even one that meets a limit.
        """

        def refit(budget: Budget) -> None:
            self._fits.refit(self._evidence.trend, budget)

        while True:
            samples_before = len(self._ladder.samples)
            try:
                for _ in in_turns(refit, self._budget):
                    yield self._fits.finding()
            except LimitError:
                yield self._fits.finding()
                raise
            yield self._fits.finding()
            while len(self._ladder.samples) == samples_before:
                yield WAITING

    def _proving(self, horizon: int) -> Search[Attempt]:
        """A search that tries to prove growth, at ever greater ages as the ladder reaches them."""
        prover = Prover(self._pattern, horizon, self._budget)
        while True:
            top = self._ladder.top
            fit = self._evidence.fit
            if prover.is_due(top, fit) and not self._evidence.looks_bounded:
                yield from prover.attempt(top, fit)
            else:
                yield WAITING

    def _similarity(self, horizon: int) -> Search[Finding]:
        """The search for self-similarity, which holds back a polynomial for a better proof."""
        search = similar_law(
            self._pattern, horizon, lambda: self._evidence.hints_for_similarity(), self._budget
        )
        for finding in search:
            if isinstance(finding, Regularity):
                while not shares.is_best_proof(finding, self._evidence):
                    yield WAITING
                yield polynomial_law(self._pattern, finding.age, finding.period, self._budget)
            else:
                yield finding

    def _sawtooth_if_irregular(self) -> Search[Sawtooth]:
        while not (self._evidence.is_irregular and self._ladder.height >= _LEAST_SAWTOOTH_HEIGHT):
            yield WAITING
        sawtooth = yield from find_sawtooth(self._ladder, self._budget)
        if sawtooth:
            yield sawtooth

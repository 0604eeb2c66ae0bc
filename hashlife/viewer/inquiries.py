"""Questions about a pattern: what it is, how it moves, and how its population has gone.

A *version* begins at its *origin*, which is the pattern as it was opened or as an edit left it, and
has all the generations that follow. For the graph it keeps *samples*, which are the populations of
some of those. A *survey* is a job that runs the origin again, to fill the gaps between the samples.
"""

import itertools
from typing import NamedTuple

from .. import Pattern, format_number, render
from ..analysis import Identity
from .jobs import IdentifyJob, JobList, SurveyJob
from .player import Player
from .versions import Version

# The graph of the population is under the picture. These are its height and margins, in pixels.
_GRAPH_HEIGHT = 150
_GRAPH_MARGINS = 24

# The graph's width is divided into this many parts. A gap between two samples calls for a survey if
# it is wider than one part.
_GRAPH_PARTS = 64


class _Question(NamedTuple):
    """A press of Identify: the job that answers it, and what it was asked about."""

    job: IdentifyJob
    version: Version
    generation: int
    is_of_selection: bool


class _Survey(NamedTuple):
    """A job that fills in the graph, and the version that its samples belong to."""

    job: SurveyJob
    version: Version


class Inquiries:
    """Starts the jobs that answer the three kinds of question, and holds their answers."""

    def __init__(self, player: Player, jobs: JobList) -> None:
        self._player = player
        self._jobs = jobs
        self._question: _Question | None = None
        self._motion_job: IdentifyJob | None = None
        self._survey: _Survey | None = None

    @property
    def is_busy(self) -> bool:
        return self._survey is not None or self.is_seeking_motion or self.is_identifying

    def cancel_all(self) -> None:
        self.cancel_identifying()
        if self._motion_job:
            self._motion_job.cancel()
        if self._survey:
            self._survey.job.cancel()

    def _start_identifying(self, selected: Pattern | None, *, rule_range: bool) -> IdentifyJob:
        pattern = self._player.scene.pattern if selected is None else selected
        job = IdentifyJob(pattern, rule_range=rule_range)
        self._jobs.add(job)
        return job

    # What the pattern is

    def identify(self, selected: Pattern | None) -> None:
        """Starts to identify the selected cells alone, or the whole pattern if given None."""
        self.cancel_identifying()
        self._question = _Question(
            self._start_identifying(selected, rule_range=True),
            self._player.version,
            self._player.generation,
            is_of_selection=selected is not None,
        )

    def cancel_identifying(self) -> None:
        if self._question:
            self._question.job.cancel()
            self._question = None

    @property
    def is_identifying(self) -> bool:
        return self._question is not None and not self._question.job.has_ended()

    def identity(self) -> dict[str, str]:
        """The answer of `identify` as rows of a table, by label. It is empty if there is none."""
        question = self._question
        if question is None or self.is_identifying:
            return {}
        if question.version is not self._player.version:
            return {}  # Since an edit or an opening, the answer is about some other pattern.
        subject = f"generation {format_number(question.generation)}"
        if question.is_of_selection:
            subject += ", the selection alone"
        job = question.job
        answer = job.result.describe() if job.result else {"error": str(job.error)}
        return {"as of": subject} | answer

    # How it moves

    def seek_motion(self, selected: Pattern | None) -> None:
        """Starts to find the speed of the selected cells alone, or of the whole pattern.

        The camera needs this to follow a puffer, whose debris makes its bounding box misleading.
        """
        self._motion_job = self._start_identifying(selected, rule_range=False)

    @property
    def is_seeking_motion(self) -> bool:
        return self._motion_job is not None and not self._motion_job.has_ended()

    @property
    def motion(self) -> Identity | None:
        """What `seek_motion` has found, if anything."""
        return self._motion_job.result if self._motion_job else None

    # How its population has gone

    def graph(self, screen_width: int) -> str:
        """The graph of the population up to the generation on show, as SVG."""
        player = self._player
        samples = player.version.samples.up_to(player.generation)
        samples[player.generation] = player.scene.population
        width = max(screen_width - _GRAPH_MARGINS, 1)
        return render.chart_svg(list(samples.items()), width=width, height=_GRAPH_HEIGHT)

    def fill_graph(self, *, is_shown: bool) -> None:
        """Surveys the generations that were jumped over, if the graph is shown and the player idle.

        It never waits. One call starts a survey, and a later one collects or cancels it.
        """
        player = self._player
        version = player.version
        is_advancing = player.job is not None
        is_wanted = is_shown and not is_advancing and not player.is_playing
        if self._survey:
            if not is_wanted or self._survey.version is not version:
                self._survey.job.cancel()
            if not self._survey.job.has_ended():
                return
            self._collect(self._survey)
        now = player.generation
        if is_wanted and version.surveyed_to != now and _has_gap(version, now):
            self._survey = _Survey(SurveyJob(version.origin, now), version)
            self._jobs.add(self._survey.job)

    def _collect(self, survey: _Survey) -> None:
        """Adds an ended survey's samples to its version."""
        self._survey = None
        for generation, population in survey.job.result or []:
            survey.version.samples.add(generation, population)
        if not survey.job.is_cancelled:
            # This keeps the survey from being repeated, even if it ran out of time and left gaps.
            survey.version.surveyed_to = survey.job.last


def _has_gap(version: Version, last: int) -> bool:
    """Whether a version's samples leave a visible gap from its origin to generation `last`."""
    first = version.origin.generation
    known = sorted(generation for generation in version.samples.up_to(last) if generation >= first)
    widest = max(later - earlier for earlier, later in itertools.pairwise([first, *known, last]))
    return widest > max((last - first) // _GRAPH_PARTS, 1)

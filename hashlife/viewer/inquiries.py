"""Questions about a pattern: what it is, how it moves, and how its population has gone."""

from collections.abc import Callable
from typing import Any

from .. import Box, format_number, render
from ..analysis import Identity
from .history import Line
from .jobs import Inquiry, Job, Survey
from .player import Player

_GRAPH_SIZE = {"width": 420, "height": 190}


class Inquiries:
    def __init__(self, player: Player, note_job: Callable[[Job[Any]], object]) -> None:
        self._player, self._note_job = player, note_job
        self._identifying: Job[Identity] | None = None
        self._asked_about: tuple[Line, int, Box | None] | None = None
        self._seeking_motion: Job[Identity] | None = None
        self._survey: tuple[Survey, Line] | None = None

    def identify(self, part: Box | None) -> None:
        self.cancel()
        self._asked_about = self._player.line, self._player.generation, part
        self._identifying = self._inquire(part)

    def _inquire(self, part: Box | None) -> Inquiry:
        pattern = self._player.scene.pattern
        self._note_job(job := Inquiry(pattern.crop(part) if part else pattern))
        return job

    def cancel(self) -> None:
        if self._identifying:
            self._identifying.is_cancelled, self._identifying = True, None

    @property
    def is_identifying(self) -> bool:
        return bool(self._identifying and not self._identifying.has_ended())

    def identity(self) -> dict[str, str]:
        """Labels and text. An edit makes the answer one about some other pattern."""
        job, (line, generation, part) = self._identifying, self._asked_about or (None, 0, None)
        if not job or line is not self._player.line or self.is_identifying:
            return {}
        answer = job.result.describe() if job.result else {"error": str(job.error)}
        alone = ", the selection alone" * bool(part)
        return {"as of": f"generation {format_number(generation)}{alone}"} | answer

    def seek_motion(self, part: Box | None) -> None:
        """Of the pattern, or of a part by itself. The box of a puffer's debris would mislead."""
        self._seeking_motion = self._inquire(part)

    @property
    def is_seeking_motion(self) -> bool:
        return bool(self._seeking_motion and not self._seeking_motion.has_ended())

    @property
    def motion(self) -> Identity | None:
        return self._seeking_motion.result if self._seeking_motion else None

    def graph(self) -> str:
        player = self._player
        samples = dict(player.line.samples_to(player.generation))
        samples[player.generation] = player.scene.population
        return render.chart_svg(list(samples.items()), **_GRAPH_SIZE)

    def fill_graph(self, is_wanted: bool) -> None:
        """Goes over the generations that were leapt over, while the engine is otherwise idle."""
        player, line = self._player, self._player.line
        is_wanted = is_wanted and not player.leap and not player.is_playing
        if self._survey:
            survey, surveyed = self._survey
            survey.is_cancelled |= not is_wanted or surveyed is not line
            if not survey.has_ended():
                return
            self._survey = None
            for sample in survey.result or ():
                surveyed.note(*sample)
            if not survey.is_cancelled:
                surveyed.surveyed_to = survey.last
        if is_wanted and line.surveyed_to != (now := player.generation) and _has_gap(line, now):
            self._survey = Survey(line.origin, now), line
            self._note_job(self._survey[0])

    @property
    def is_busy(self) -> bool:
        return bool(self._survey or self.is_seeking_motion or self.is_identifying)


def _has_gap(line: Line, last: int) -> bool:
    first = line.origin.generation
    known = sorted(generation for generation, _ in line.samples_to(last) if generation >= first)
    widest = max(map(int.__sub__, [*known, last], [first, *known]))
    return widest > max((last - first) >> 6, 1)

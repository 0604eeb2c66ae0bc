"""Which generation is on show, and which is to come next."""

import time
from collections.abc import Callable

from .. import ArgumentError, MemoryLimitError, Pattern, format_number
from .credits import Credits
from .editing import as_drawn
from .history import Action, History, Moment
from .jobs import AdvanceJob, JobList
from .scene import Scene
from .versions import Version

# The *rate* of play is its number of steps a second. To go slower than the full rate, it takes
# steps of one generation less often. To go faster, it keeps that rate and takes longer steps.
FULL_RATE = 60
_RATES = (1, 2, 4, 8, 15, 30, FULL_RATE)

# A step of play can begin only when the page sends a request. So it is due a little early, after
# this share of 1 / rate seconds. Otherwise it would often just miss one request, and have to wait
# for the next.
_SHARE_OF_INTERVAL = 0.9

# This many generations is half of the most that the library allows.
_LONGEST_STEP = 1 << 65535

# Hyperspeed doubles the step once this many steps in a row have each taken less than this time.
_QUICK_STEPS_TO_DOUBLE = 8
_QUICK_STEP_SECONDS = 0.25

# A frame waits this long for a new job, so that a quick one never shows as busy.
_PATIENCE_SECONDS = 0.03


class Player:
    """The generation on show, and the ways to another: playing, stepping, editing and undoing.

    The methods that move in time only set `wanted`. `drive` then starts a job to reach that
    generation, and shows the result. Play takes a step only when the page sends a request, so a
    viewer that nobody watches does not play on.

    `scene` is the generation on show, with its measurements and any *trail*, which is all the cells
    that have been alive on the way to it. `version` is the line of generations that it belongs to.
    Opening a pattern starts a version, and so does each edit. The generations before an edit still
    belong to the earlier version.
    """

    def __init__(self, first: Version, jobs: JobList, notices: list[str]) -> None:
        self.history = History()
        self.notices = notices
        """Messages for the user that have not yet been sent."""
        self.wanted: int | None = None
        """The generation that is to be shown next."""
        self.job: AdvanceJob | None = None
        """The job whose result is awaited."""
        self.step = 1
        """The number of generations in a step."""
        self.rate = FULL_RATE
        """The number of steps a second. It is below the full rate only if the step is 1."""
        self.is_playing = False
        self.has_hyperspeed = False
        self.has_trails = False
        self._jobs = jobs
        self._quick_steps = 0
        self._next_step_due = 0.0
        self._retried_target: int | None = None
        """The last generation that was given a second try, after a job ran out of memory."""
        self._show(Scene(first.origin), first)

    def _show(self, scene: Scene, version: Version) -> None:
        """Puts a scene on show, and records it for the graph and as a start for later jobs."""
        self.scene = scene
        self.version = version
        version.samples.add(scene.pattern.generation, scene.population)
        self.history.add_recent(self._present())

    def _present(self, next_action: Action | None = None) -> Moment:
        return Moment(self.scene.pattern, self.version, next_action)

    def _remember_before(self, action: Action) -> None:
        """Keeps what is on show, for Undo to return to if it takes back this action."""
        self.history.remember(self._present(action))

    @property
    def generation(self) -> int:
        return self.scene.pattern.generation

    @property
    def first_generation(self) -> int:
        """The generation at which the pattern was opened."""
        first_version = self.version.owner_of(0)
        return first_version.origin.generation

    # Opening, editing and undoing

    def open(self, first: Version) -> None:
        """Shows the first version of another pattern."""
        scene = Scene(first.origin)  # This may run out of memory, so nothing is changed before it.
        self.stop_here()
        self._remember_before("open")
        self._show(scene, first)
        self.step = 1
        self.rate = FULL_RATE
        self.has_hyperspeed = False

    def edit(self, pattern: Pattern, *, continues_edit: bool = False) -> None:
        """Shows an edit of the generation on show.

        If `continues_edit` is true, as it is in the course of a stroke of drawing, then Undo takes
        this edit back together with the last one.
        """
        pattern = self._credits_after_edit().given_to(pattern)
        scene = Scene(pattern, self._trail_after_edit(pattern))
        self.stop_here()
        if not continues_edit:
            self._remember_before("edit")
        self._show(scene, self.version.edited(pattern, continues_edit=continues_edit))

    def _trail_after_edit(self, edited: Pattern) -> Pattern | None:
        """The trail to show with an edit, which is none if the rule has changed.

        The cells that were alive before the edit are left out, so an erased one leaves no mark.
        """
        if not self.scene.trail or edited.rule != self.scene.pattern.rule:
            return None
        return self.scene.trail - as_drawn(self.scene.pattern)

    @property
    def edits(self) -> list[Version]:
        """The last version of each pattern that was pasted or drawn on here."""
        return self.history.final_edits(self.version)

    def undo(self) -> Action | None:
        """Takes back the last action, if there is one, and says which kind it was."""
        self.stop_here()
        return self._return_to(self.history.undo(self._present()))

    def redo(self) -> Action | None:
        """Repeats the action that was last undone, if there is one, and says which kind it is."""
        self.stop_here()
        return self._return_to(self.history.redo(self._present()))

    def _return_to(self, moment: Moment | None) -> Action | None:
        if moment is None:
            return None
        self._show(Scene(moment.pattern), moment.version)
        return moment.next_action

    # The credits, which are the name, author and description

    def _credits_after_edit(self) -> Credits:
        """The credits for an edit. Only the first edit of an opened pattern changes them."""
        credits = Credits.of(self.scene.pattern)
        if self.version.is_edit:
            return credits
        return credits.after_first_edit(is_piece=self.version.opening.is_piece)

    @property
    def title(self) -> str:
        return self.version.title

    # Moving in time

    def go_to(self, generation: int, action: Action = "jump") -> None:
        """Asks for a generation to be shown. `action` is the kind of move that Undo will report."""
        if generation < self.first_generation:
            raise ArgumentError(
                f"the pattern begins at generation {format_number(self.first_generation)}, and "
                "Life cannot be run backwards; give a later one"
            )
        # Unless it is part of play, a job whose target is on the way there is left to run.
        would_overshoot = self.job is not None and self.job.target > generation
        if self.is_playing or would_overshoot:
            self.stop_here()
        # If a move is already under way, Undo has the moment before it, and needs no other.
        if self.wanted is None and generation != self.generation:
            self._remember_before(action)
        self.wanted = generation

    def go_by(self, generations: int) -> None:
        """Goes forwards or back. Steps that are asked for in quick succession add up."""
        if self.wanted is None or self.is_playing:
            target = self.generation + generations
        else:
            target = self.wanted + generations
        self.go_to(max(target, self.first_generation), "step")

    def play(self) -> None:
        if self.wanted is None:
            self._remember_before("play")
        self.is_playing = True

    def stop(self) -> None:
        """Stops playing and advancing. The generation that a job has reached will be shown."""
        self.is_playing = False
        self.wanted = None
        if self.job:
            self.job.cancel()

    def stop_here(self) -> None:
        """Stops, and discards whatever a job has reached, so that what is on show stays."""
        self.stop()
        self.job = None

    def speed_up(self) -> None:
        if self.rate < FULL_RATE:
            faster_rates = [rate for rate in _RATES if rate > self.rate]
            self._set_speed(step=1, rate=min(faster_rates))
        else:
            self.set_step(2 * self.step)

    def slow_down(self) -> None:
        if self.step > 1:
            self.set_step(self.step // 2)
        else:
            slower_rates = [rate for rate in _RATES if rate < self.rate]
            self._set_speed(step=1, rate=max(slower_rates, default=self.rate))

    def set_step(self, step: int) -> None:
        if step < 1:
            raise ArgumentError("a step is at least 1 generation; to go back, press Back")
        self._set_speed(step=min(step, _LONGEST_STEP), rate=FULL_RATE)

    def _set_speed(self, *, step: int, rate: int) -> None:
        is_slower = step * rate < self.step * self.rate
        self.step = step
        self.rate = rate
        self._next_step_due = 0.0
        if is_slower:
            self.has_hyperspeed = False
            if self.is_playing:
                # The step under way may be the very one that is too long, so it is given up.
                self.stop_here()
                self.is_playing = True

    def toggle_hyperspeed(self) -> None:
        self.has_hyperspeed = not self.has_hyperspeed
        if self.has_hyperspeed:
            self.play()

    def toggle_trails(self) -> None:
        if not self.has_trails and self.scene.pattern.rule.states > 2:
            raise ArgumentError("trails need a rule of two states; change the rule")
        self.stop_here()
        self.scene = Scene(self.scene.pattern)  # This drops any trail.
        self.has_trails = not self.has_trails

    # Reaching the generation that is wanted

    def drive(self, make_room: Callable[[], bool], *, may_play: bool = False) -> None:
        """Collects a job that has ended, and starts the next that is needed.

        Play takes a new step only if `may_play` is true. That is so in only one call for each of
        the page's requests. If a job runs out of memory, `make_room` is called to free some, and
        says whether it could.
        """
        if self.job and self.job.has_ended():
            self._collect(self.job, make_room)
        elif may_play and self.is_playing and self.wanted is None and not self.job:
            self._want_step_if_due()

        if self.job or self.wanted is None:
            return
        if self.wanted == self.generation:
            self.wanted = None
            return
        self.job = self._start_job(self.wanted)
        if self.job.has_ended(within_seconds=_PATIENCE_SECONDS):
            self._collect(self.job, make_room)

    def _want_step_if_due(self) -> None:
        # The monotonic clock will not do, as on Windows its ticks may be as long as a frame.
        now = time.perf_counter()
        if now < self._next_step_due:
            return
        self.wanted = self.generation + self.step
        # At the full rate there is no wait, as the page's own frames set the pace.
        if self.rate < FULL_RATE:
            self._next_step_due = now + _SHARE_OF_INTERVAL / self.rate

    def _start_job(self, target: int) -> AdvanceJob:
        """Starts to advance to the target, from the latest known generation that is not past it."""
        start = self.history.best_start(target, self.version.owner_of(target))
        trail = None
        if self.has_trails and start.rule.states == 2:
            if target > self.generation:
                # The trail on show is extended, so the job must start from the generation on show,
                # even if a later one is known.
                start = self.scene.pattern
                trail = self.scene.trail or as_drawn(start)
            else:
                trail = as_drawn(start)
        # If a job proves long, it copies any scene that it is given to another engine, so that
        # frames can be drawn without waiting for the job.
        on_show = None if self.is_playing else self.scene
        job = AdvanceJob(start, target, trail=trail, on_show=on_show)
        self._jobs.add(job)
        return job

    def _collect(self, job: AdvanceJob, make_room: Callable[[], bool]) -> None:
        """Shows what a job has reached. Its error is raised, unless another try may succeed."""
        self.job = None
        if job.result:
            self._show_result(job.result, job.target)
        if self.wanted == self.generation:
            self.wanted = None

        # A job that ran out of memory gets one more try, if some can be freed. `wanted` is left
        # set, so `drive` will start it again.
        may_retry = isinstance(job.error, MemoryLimitError) and job.target != self._retried_target
        if may_retry and make_room():
            self._retried_target = job.target
        elif job.error:
            self.stop()
            raise job.take_error()
        elif self.is_playing and self.has_hyperspeed:
            self._speed_up_if_quick(job.elapsed)

    def _show_result(self, scene: Scene, target: int) -> None:
        reached = scene.pattern.generation
        if reached != target and reached <= self.generation:
            # A job that goes back starts from an even earlier generation. If it is cut short, the
            # generation that it reached is not one that the user wants to see.
            return
        version = self.version.owner_of(target)
        if version is not self.version:  # The user has gone back to before an edit.
            edited_at = format_number(self.version.origin.generation)
            self.notices.append(
                f"The edit at generation {edited_at} is set aside; Undo brings it back"
            )
        self._show(scene, version)

    def _speed_up_if_quick(self, step_seconds: float) -> None:
        if step_seconds < _QUICK_STEP_SECONDS:
            self._quick_steps += 1
        else:
            self._quick_steps = 0
        if self._quick_steps == _QUICK_STEPS_TO_DOUBLE:
            self._quick_steps = 0
            self.speed_up()

    def make_room(self) -> bool:
        """Forgets all that can be computed or opened again, and says whether there was any."""
        had_generations = self.history.forget_generations()
        had_openings = self.history.forget_openings(self.version)
        if had_openings:
            self.notices.append("To save memory, Undo has forgotten the files opened before")
        self.history.add_recent(self._present())
        return had_generations or had_openings

"""Which generation is on show, and which is to come next."""

import time
from collections.abc import Callable
from typing import Any

from .. import ArgumentError, MemoryLimitError, Pattern, format_number
from .credits import Credits, Opening
from .editing import as_drawn
from .history import History, Line, Moment
from .jobs import Job, Leap
from .scene import Scene

# Steps a second, from the ordinary pace down. Above that, the steps grow instead.
RATES = (60, 30, 15, 8, 4, 2, 1)
_LONGEST_STEP = 1 << 65535

# Hyperspeed doubles the step after so many that each took less than so long.
_QUICK_STEPS, _QUICK_SECONDS = 8, 0.25

# A frame waits this long for a leap, so that a quick one never shows as busy.
_PATIENCE_SECONDS = 0.03


class Player:
    """It moves on only when `drive` is called, so a page that nobody watches costs nothing."""

    def __init__(self, pattern: Pattern, note_job: Callable[[Job[Any]], object]) -> None:
        self.history, self._note_job = History(), note_job
        self.notices: list[str] = []
        self.leap: Leap | None = None
        self.wanted: int | None = None
        self.is_playing = self.has_hyperspeed = False
        self.has_trails, self.step = False, 1
        self.slowness = 0
        """A place in RATES."""
        self._quick_steps, self._next_step_due = 0, 0.0
        self._retried: int | None = None  # A leap that ran out of memory gets one more try.
        self._show(Scene(pattern), Line(pattern, None, Opening(pattern), is_only_copy=False))

    def _show(self, scene: Scene, line: Line) -> None:
        self.scene, self.line = scene, line
        line.note(scene.pattern.generation, scene.population)
        self.history.pass_through(scene.pattern, line)

    @property
    def generation(self) -> int:
        return self.scene.pattern.generation

    @property
    def first_generation(self) -> int:
        return self.line.holding(0).origin.generation

    def _remember(self, deed: str) -> None:
        self.history.remember(Moment(self.scene.pattern, self.line, deed))

    def open(self, pattern: Pattern, *, is_only_copy: bool = False, is_piece: bool = False) -> None:
        scene = Scene(pattern)
        self.halt()
        self._remember("open")
        self._show(scene, Line(pattern, None, Opening(pattern, is_piece), is_only_copy))
        self.step, self.slowness, self.has_hyperspeed = 1, 0, False

    def edit(self, pattern: Pattern, *, goes_on: bool = False) -> None:
        """`goes_on` makes it one with the last edit, as a stroke is."""
        pattern = self._credits_after_edit().given_to(pattern)
        scene, trail = Scene(pattern), self.scene.trail
        if trail and pattern.rule == self.scene.pattern.rule:
            scene.trail = trail - as_drawn(self.scene.pattern)
        self.halt()
        if not goes_on:
            self._remember("edit")
        self._show(scene, self.line.edited(pattern, goes_on))

    def _credits_after_edit(self) -> Credits:
        credits = Credits.of(self.scene.pattern)
        return credits if self.line.is_edit else credits.after_edit(self.line.opening.is_piece)

    def set_credit(self, field: str, text: str) -> None:
        self.line.opening.set_field(field, text, is_edit=self.line.is_edit)
        self._renew_scene()

    def restore_credits(self) -> None:
        self.line.opening.restore(is_edit=self.line.is_edit)
        self._renew_scene()

    def _renew_scene(self) -> None:
        """The cells are the same, but the page's spare copy of them is out of date."""
        self.scene = Scene(self.scene.pattern, self.scene.trail)

    @property
    def title(self) -> str:
        """What to call its files. Until it is named, an edit of a file goes by that file's name."""
        opening = self.line.opening
        opened_as = "" if opening.is_piece else opening.credits.name
        return self.line.credited(self.scene.pattern).name or opened_as

    def retrace(self, *, backwards: bool) -> str | None:
        """Undoes or redoes one deed, and says which."""
        self.halt()
        if not (moment := self.history.retrace(self.scene.pattern, self.line, backwards)):
            return None
        self._show(Scene(moment.pattern), moment.line)
        return moment.deed

    def go_to(self, generation: int, deed: str = "jump") -> None:
        if generation < self.first_generation:
            raise ArgumentError(
                f"the pattern begins at generation {format_number(self.first_generation)}, and "
                "Life cannot be run backwards; give a later one"
            )
        # A leap that is on the way there goes on.
        if self.is_playing or (self.leap and self.leap.target > generation):
            self.halt()
        if self.wanted is None and generation != self.generation:
            self._remember(deed)
        self.wanted = generation

    def go_by(self, generations: int) -> None:
        now = self.generation if self.wanted is None or self.is_playing else self.wanted
        self.go_to(max(now + generations, self.first_generation), "step")

    def play(self) -> None:
        if self.wanted is None:
            self._remember("play")
        self.is_playing = True

    def change_speed(self, doublings: int) -> None:
        if self.slowness or self.step + doublings == 0:
            self.set_step(1, min(self.slowness - doublings, len(RATES) - 1))
        else:
            self.set_step(2 * self.step if doublings > 0 else self.step // 2)

    def set_step(self, step: int, slowness: int = 0) -> None:
        if step < 1:
            raise ArgumentError("a step is at least 1 generation; to go back, press Back")
        is_slower = (step, -slowness) < (self.step, -self.slowness)
        self.step, self.slowness, self._next_step_due = min(step, _LONGEST_STEP), slowness, 0
        if is_slower:
            self.has_hyperspeed = False
            if self.is_playing:  # The step in hand may be the very one that is too long.
                self.halt()
                self.is_playing = True

    def toggle_trails(self) -> None:
        if not self.has_trails and self.scene.pattern.rule.states > 2:
            raise ArgumentError("trails need a rule of two states; change the rule")
        self.halt()
        self.has_trails, self.scene = not self.has_trails, Scene(self.scene.pattern)

    def stop(self) -> None:
        """Stops playing and leaping. The generation that a leap has reached will be shown."""
        self.is_playing, self.wanted = False, None
        if self.leap:
            self.leap.is_cancelled = True

    def halt(self) -> None:
        """Stops, and discards what a leap has reached, so that what is on show stays."""
        self.stop()
        self.leap = None

    def make_room(self) -> bool:
        """Forgets all that can be had again, and says whether there was any."""
        had_generations = self.history.forget_generations()
        if had_openings := self.history.forget_openings(self.line):
            self.notices.append("To save memory, Undo has forgotten the files opened before")
        self.history.pass_through(self.scene.pattern, self.line)
        return had_generations or had_openings

    def drive(self, *, may_play: bool = False) -> None:
        """Takes in a leap that has ended, and starts the next."""
        if self.leap and self.leap.has_ended():
            self._land(self.leap)
        elif may_play and self.is_playing and self.wanted is None and not self.leap:
            self._plan_step()
        if self.wanted == self.generation and not self.leap:
            self.wanted = None
        if self.wanted is not None and not self.leap:
            start = self.history.latest_by(self.wanted, self.line.holding(self.wanted))
            trail = None
            if self.has_trails and start.rule.states == 2:
                is_forward = self.wanted > self.generation
                start = self.scene.pattern if is_forward else start
                trail = (is_forward and self.scene.trail) or as_drawn(start)
            self.leap = Leap(start, trail, self.wanted, None if self.is_playing else self.scene)
            self._note_job(self.leap)
            if self.leap.has_ended(_PATIENCE_SECONDS):
                self._land(self.leap)

    def _plan_step(self) -> None:
        # At the ordinary pace, the page's own frames set the time.
        # The monotonic clock will not do, as on Windows its ticks may be as long as a frame.
        if (now := time.perf_counter()) >= self._next_step_due:
            interval = 0.9 / RATES[self.slowness] if self.slowness else 0
            self.wanted, self._next_step_due = self.generation + self.step, now + interval

    def _land(self, leap: Leap) -> None:
        self.leap = None
        # Going back starts from further back still, so if that is cut short it is not shown.
        reached = leap.result.pattern.generation if leap.result else 0
        if leap.result and (reached == leap.target or reached > self.generation):
            line = self.line.holding(leap.target)
            if line is not self.line:
                edited_at = format_number(self.line.origin.generation)
                self.notices.append(
                    f"The edit at generation {edited_at} is set aside; Undo brings it back"
                )
            self._show(leap.result, line)
        if self.wanted == self.generation:
            self.wanted = None
        is_out_of_memory = isinstance(leap.error, MemoryLimitError) and leap.target != self._retried
        if is_out_of_memory and self.make_room():
            self._retried = leap.target
        elif leap.error:
            self.stop()
            raise leap.error
        elif self.is_playing and self.has_hyperspeed:
            self._quick_steps = self._quick_steps + 1 if leap.elapsed < _QUICK_SECONDS else 0
            if self._quick_steps == _QUICK_STEPS:
                self._quick_steps = 0
                self.change_speed(1)

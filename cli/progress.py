"""The progress bar, which is shown only on a terminal, and only once work has lasted a moment."""

from __future__ import annotations

import contextlib
import sys
from typing import TYPE_CHECKING

import hashlife

from .output import is_terminal, tell, watching_for_lost_reader

if TYPE_CHECKING:
    from rich.progress import Progress

# Work that ends sooner than this shows no bar, and never pays for importing rich.
_DELAY_SECONDS = 0.7

# The work pauses while the bar is drawn, so drawings become rarer as the work goes on. The interval
# between them is this fraction of the time that has passed, but no more than this many seconds.
_REDRAW_FRACTION = 1 / 6
_LONGEST_REDRAW_SECONDS = 0.5

# The bar is short. If it filled the line, the ^C that a terminal prints for Ctrl-C would wrap to
# the next line, and the bar could not be cleared.
_BAR_COLUMNS = 20

# A generation with more digits than this is shown in a shorter form.
_MOST_DIGITS = 15


def tell_of_resuming(run: hashlife.Run) -> None:
    """Tells the user that a run begins at the generation that its checkpoint had saved."""
    tell(f"Resuming from generation {run.latest.generation:,}.")


class Bar(contextlib.AbstractContextManager["Bar"]):
    """A line of progress on standard error. It must be cleared before anything else is printed.

    Its methods take `elapsed`, which is how many seconds the work has lasted.
    """

    def __init__(self) -> None:
        self._is_on_terminal = is_terminal(sys.stderr)
        self._drawing_due = _DELAY_SECONDS  # The value of `elapsed` at which to draw next.
        self._display: Progress | None = None

    def is_due(self, elapsed: float) -> bool:
        """Returns whether it is time to call `draw`."""
        return self._is_on_terminal and elapsed >= self._drawing_due

    def draw(
        self, elapsed: float, *, description: str, fraction_done: float | None, detail: str
    ) -> None:
        """Draws the description, the bar, the detail and the time, in that order.

        `fraction_done` is None for work that has no known end.
        """
        self._drawing_due = elapsed + min(elapsed * _REDRAW_FRACTION, _LONGEST_REDRAW_SECONDS)
        minutes, seconds = divmod(int(elapsed), 60)
        # If standard error has been closed, the work carries on without a bar.
        with watching_for_lost_reader(carry_on=True, err=True):
            display = self._display or self._start_display(has_end=fraction_done is not None)
            display.update(
                display.task_ids[0],
                completed=fraction_done,
                description=description,
                detail=f"{detail}  {minutes}:{seconds:02}",
                refresh=True,
            )

    def _start_display(self, *, has_end: bool) -> Progress:
        from rich.console import Console
        from rich.progress import BarColumn, Progress

        self._display = Progress(
            "{task.description}",
            BarColumn(bar_width=_BAR_COLUMNS),
            "{task.fields[detail]}",
            console=Console(stderr=True),
            auto_refresh=False,
            transient=True,
            redirect_stdout=False,
            redirect_stderr=False,
        )
        self._display.add_task("", total=1 if has_end else None, detail="")
        self._display.start()
        return self._display

    def clear(self) -> None:
        """Takes the line off the screen, until it is next drawn."""
        if self._display:
            with watching_for_lost_reader(carry_on=True, err=True):
                self._display.stop()
            self._display = None

    def __exit__(self, *exception: object) -> None:
        self.clear()


class ProgressBar(Bar):
    """The bar of a run from generation `start` to `target`. The target is None if it is not known.

    Pass the bar to a `hashlife.Run` as `progress`.
    """

    def __init__(self, *, start: int, target: int | None) -> None:
        super().__init__()
        self._start = start
        self._target = target
        self._run: hashlife.Run | None = None

    def __call__(self, run: hashlife.Run) -> None:
        self._run = run
        if not self.is_due(run.elapsed):
            return
        generation = run.latest.generation
        description = f"generation {hashlife.format_number(generation, digits=_MOST_DIGITS)}"
        fraction_done = None
        if self._target is not None:
            description += f" of {hashlife.format_number(self._target, digits=_MOST_DIGITS)}"
            fraction_done = (generation - self._start) / max(self._target - self._start, 1)
        mebibytes = run.latest.engine.statistics.memory_bytes // 2**20
        self.draw(
            run.elapsed,
            description=description,
            fraction_done=fraction_done,
            detail=f"{mebibytes:,} MiB",
        )

    def follow(self, run: hashlife.Run, start: int, target: int) -> None:
        """Shows the progress of a run, and starts the bar afresh if it is not the run last shown.

        Pass this method to `identify_many` as `progress`. That makes a run for each pattern whose
        claimed period it tests, and `start` and `target` are the test's first and last generations.
        """
        if run is not self._run:
            self.clear()
            self._start = start
            self._target = target
            self._drawing_due = _DELAY_SECONDS
            if run.latest.generation > start:
                tell_of_resuming(run)
        self(run)

    @property
    def latest(self) -> hashlife.Pattern | None:
        """The pattern that the run has reached, or None if it is still at its start."""
        if self._run is None or self._run.latest.generation <= self._start:
            return None
        return self._run.latest

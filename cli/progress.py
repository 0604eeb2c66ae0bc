"""The progress bar: on a terminal only, and only once a run has lasted a moment."""

from __future__ import annotations

import contextlib
import sys
from typing import TYPE_CHECKING

import hashlife

from .output import despite_closed_pipe, tell

if TYPE_CHECKING:
    from rich.progress import Progress

_DELAY_SECONDS, _REDRAW_SECONDS = 0.7, 0.5


def tell_of_resuming(run: hashlife.Run) -> None:
    tell(f"Resuming from generation {run.latest.generation:,}.")


class Bar(contextlib.AbstractContextManager["Bar"]):
    """One line, which must be cleared before anything else is printed."""

    def __init__(self) -> None:
        self._due, self._is_seen = _DELAY_SECONDS, bool(sys.stderr and sys.stderr.isatty())
        self._display: Progress | None = None

    def is_due(self, seconds: float) -> bool:
        return self._is_seen and seconds >= self._due

    def draw(self, seconds: float, description: str, share: float | None, cost: str) -> None:
        """`share` is how much is done, if that is known."""
        self._due = seconds + min(seconds / 6, _REDRAW_SECONDS)  # No thread leaps meanwhile.
        minutes, seconds = divmod(int(seconds), 60)
        with despite_closed_pipe(err=True):
            display = self._display or self._open(None if share is None else 1)
            task, cost = display.task_ids[0], f"{cost}  {minutes}:{seconds:02}"
            display.update(task, completed=share, description=description, cost=cost, refresh=True)

    def _open(self, total: int | None) -> Progress:
        from rich.console import Console
        from rich.progress import BarColumn, Progress

        self._display = display = Progress(
            "{task.description}",
            BarColumn(bar_width=20),  # A full line would wrap at the echo of ^C, and stay behind.
            "{task.fields[cost]}",
            console=Console(stderr=True),
            auto_refresh=False,
            transient=True,
            redirect_stdout=False,
            redirect_stderr=False,
        )
        display.add_task("", total=total, cost="")
        display.start()
        return display

    def clear(self) -> None:
        if self._display:
            with despite_closed_pipe(err=True):
                self._display.stop()
            self._display = None

    def __exit__(self, *exception: object) -> None:
        self.clear()


class ProgressBar(Bar):
    """Pass it to a `hashlife.Run` as `progress`."""

    def __init__(self, start: int, target: int | None) -> None:
        super().__init__()
        self._start, self._target = start, target
        self._run: hashlife.Run | None = None

    def follow(self, run: hashlife.Run, start: int, target: int) -> None:
        """For several runs in turn. Pass it to `identify_many` as `progress`."""
        if run is not self._run:
            self.clear()
            self._start, self._target, self._due = start, target, _DELAY_SECONDS
            if run.latest.generation > start:
                tell_of_resuming(run)
        self(run)

    @property
    def latest(self) -> hashlife.Pattern | None:
        """What the run has reached, if it has come any way at all."""
        has_moved = self._run and self._run.latest.generation > self._start
        return self._run.latest if self._run and has_moved else None

    def __call__(self, run: hashlife.Run) -> None:
        self._run = run
        if not self.is_due(run.elapsed):
            return
        generation, start, target = run.latest.generation, self._start, self._target
        numbers = [generation] if target is None else [generation, target]
        self.draw(
            run.elapsed,
            "generation " + " of ".join(hashlife.format_number(n, digits=15) for n in numbers),
            None if target is None else (generation - start) / max(target - start, 1),
            f"{run.latest.engine.statistics.memory_bytes >> 20:,} MiB",
        )

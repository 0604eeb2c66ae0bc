"""What a set of workers must offer, whether they are threads, processes or a cluster."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple, Protocol, TypeVar

if TYPE_CHECKING:
    from concurrent.futures import Future

_Result = TypeVar("_Result")


class EngineLimits(NamedTuple):
    """What the engine of one task may use. None leaves the choice to the task's worker."""

    memory: int | None
    threads: int | None


class Workers(Protocol):
    """A place to run tasks. A task is a function, which is called with its engine's limits."""

    def slots(self) -> int:
        """Returns how many tasks can run at once. Raises HashlifeError if none ever will."""

    def submit(self, task: Callable[[EngineLimits], _Result]) -> Future[_Result]:
        """Queues a task, and returns without waiting for it."""

    def means_killed(self, error: BaseException | None) -> bool:
        """Returns whether a task that ended with this error had its process killed."""

    def recover(self) -> None:
        """Gets ready to take tasks again, after a process has been killed."""

    def close(self) -> None:
        """Abandons the unfinished tasks, and lets the workers go."""

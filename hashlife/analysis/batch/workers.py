"""What a place to run tasks must offer."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple, Protocol, TypeVar

from ...errors import HashlifeError
from ...support.wording import printable

if TYPE_CHECKING:
    from concurrent.futures import Future

_Result = TypeVar("_Result")

# On Windows, Ctrl-C is heard only between waits.
POLL_SECONDS = 0.2


class Share(NamedTuple):
    """What one task's engine may use. None leaves it to the place where the task runs."""

    memory: int | None
    threads: int | None


class Workers(Protocol):
    killed: tuple[type[Exception], ...] = ()
    """The errors by which a task says that its process was killed."""

    def slots(self) -> int:
        """How many tasks can run at once. Raises HashlifeError if none ever will."""

    def submit(self, task: Callable[[Share], _Result]) -> Future[_Result]: ...

    def close(self) -> None:
        """Abandons the tasks in hand."""


def error_of(future: Future[_Result]) -> BaseException | None:
    """It waits for the task's end."""
    if future.cancelled():
        raise HashlifeError("the scheduler cancelled the work, or has stopped; see its log")
    return future.exception()


def failure_of_worker(error: BaseException) -> str:
    return (
        f"a worker failed with {printable(repr(error))}; check that the scheduler and every worker "
        "have this version of hashlife"
    )

"""The analyses' default time limit, and what a verdict's note says when one is cut short."""

import math
from collections.abc import Callable

from ..errors import LimitError, MemoryLimitError, TimeLimitError
from ..support.budget import Budget

_DEFAULT_SECONDS = 10


def default_budget(
    time_limit: float | str | None, to: int | None, progress: Callable[[], object] | None = None
) -> Budget:
    """A last generation is a bound of its own, and so lifts the default."""
    return Budget(
        _DEFAULT_SECONDS if time_limit is None and to is None else time_limit, progress=progress
    )


def resource_of(error: LimitError) -> str:
    return "time" if isinstance(error, TimeLimitError) else "memory"


def ran_out(error: LimitError, before: str | None = None) -> str:
    """What ran out, before what was done, and the remedy."""
    if not isinstance(error, TimeLimitError | MemoryLimitError):
        return str(error)
    option = "--time-limit" if isinstance(error, TimeLimitError) else "--memory"
    when = f" before {before}" if before else ""
    return f"{resource_of(error)} ran out{when}; allow more with {option}"


def detached(error: LimitError) -> LimitError:
    """A copy to keep. The frames behind the original would pin its patterns and their engine."""
    return type(error)(*error.args)


def with_an_end(budget: Budget, most_work: float) -> Budget:
    """A part for a search that might never end. Its work is limited only if its time is not."""
    return budget.part(math.inf if budget.has_deadline else most_work)


def given_up(sought: str) -> str:
    """The note for a search that has done the most work allowed it without a deadline."""
    return f"the search for {sought} was given up; give a --time-limit to go on until then"


def one_note(*notes: str | None) -> str | None:
    """Those that there are, each once."""
    return "; ".join(dict.fromkeys(filter(None, notes))) or None

"""The default time limit of an analysis, and the reasons why a search may fall short.

A *reason* is a value that records what stopped a search. Its text is a *note*, which the user is
given with the answer, or *verdict*.
"""

import enum
import math
from collections.abc import Callable
from typing import NamedTuple

from ..errors import LimitError, MemoryLimitError, TimeLimitError
from ..support.budget import Budget

_DEFAULT_SECONDS = 10


def default_budget(
    time_limit: float | str | None, to: int | None, progress: Callable[[], object] | None = None
) -> Budget:
    """The budget of an analysis.

    The default time limit applies only if there is no `time_limit` and no last generation, `to`.
    """
    if time_limit is None and to is None:
        time_limit = _DEFAULT_SECONDS
    return Budget(time_limit, progress=progress)


def with_an_end(budget: Budget, most_work: float) -> Budget:
    """A budget that is sure to run out, for a search that might otherwise never end.

    It is a part of the given budget. If that has a deadline, the deadline ends the search. If not,
    the part allows only `most_work`, and a search that spends it all gives `GivenUp` as its reason.
    """
    return budget.part(math.inf if budget.has_deadline else most_work)


def detached(error: LimitError) -> LimitError:
    """A copy of an error that is safe to keep.

    The original has a traceback, whose frames would keep their patterns and engine in memory.
    """
    return type(error)(*error.args)


def resource_of(error: LimitError) -> str:
    """The word for what ran out."""
    return "time" if isinstance(error, TimeLimitError) else "memory"


def ran_out(error: LimitError, before: str | None = None) -> str:
    """A note that says what ran out, and how to allow more.

    Args:
        before: what was still to be done, as in "the period was found".
    """
    if not isinstance(error, TimeLimitError | MemoryLimitError):
        return str(error)
    option = "--time-limit" if isinstance(error, TimeLimitError) else "--memory"
    when = f" before {before}" if before else ""
    return f"{resource_of(error)} ran out{when}; allow more with {option}"


class RanOut:
    """A search stopped because time or memory ran out. The arguments are those of `ran_out`."""

    def __init__(self, error: LimitError, before: str | None = None) -> None:
        self._error = detached(error)
        self._before = before

    def __str__(self) -> str:
        return ran_out(self._error, self._before)


class GivenUp(NamedTuple):
    """A search had no deadline, and stopped because it had spent what `with_an_end` allowed it."""

    sought: str
    """What the search was for, as in "the period"."""

    def __str__(self) -> str:
        return f"the search for {self.sought} was given up; give a --time-limit to go on until then"


class FixedLimit(enum.StrEnum):
    """The base of the enums of reasons whose words never vary. A member's value is its note."""


Reason = RanOut | GivenUp | FixedLimit
"""Why something is missing from a verdict. It stays a value until `one_note` puts it into words."""


def one_note(*notes: Reason | str | None) -> str | None:
    """Joins notes into one, leaving out repeats and empty ones. Returns None if none is left."""
    distinct = dict.fromkeys(str(note) for note in notes if note)
    return "; ".join(distinct) or None

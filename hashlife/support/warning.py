"""Warnings that point at the line of the user's program which led to them."""

import contextlib
import warnings
from collections.abc import Iterator
from contextvars import ContextVar

from ..errors import HashlifeWarning

_collected: ContextVar[list[str] | None] = ContextVar("collected", default=None)


@contextlib.contextmanager
def collect_warnings() -> Iterator[list[str]]:
    """Within the block, hashlife's warnings go to this list, as text, and are not issued.

    Unlike `warnings.catch_warnings`, it leaves other threads and their warnings alone.
    """
    before = _collected.set(messages := list[str]())
    try:
        yield messages
    finally:
        _collected.reset(before)


def warn(message: str) -> None:
    if (messages := _collected.get()) is not None:
        messages.append(message)
        return
    import inspect

    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__name__", "").partition(".")[0] == "hashlife":
        frame, level = frame.f_back, level + 1
    warnings.warn(message, HashlifeWarning, stacklevel=level)

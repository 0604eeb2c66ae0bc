"""Warnings that point at the line of the user's program which led to them."""

import contextlib
import warnings
from collections.abc import Iterator
from contextvars import ContextVar

from ..errors import HashlifeWarning

# This is the list of the innermost `collect_warnings` block, or None outside any.
_collected: ContextVar[list[str] | None] = ContextVar("collected", default=None)


@contextlib.contextmanager
def collect_warnings() -> Iterator[list[str]]:
    """Within the block, hashlife's warnings go to this list, as text, and are not issued.

    Unlike `warnings.catch_warnings`, it leaves other threads and their warnings alone.
    """
    messages: list[str] = []
    token = _collected.set(messages)
    try:
        yield messages
    finally:
        _collected.reset(token)


def warn(message: str) -> None:
    """Issues a HashlifeWarning, or adds it to the list if warnings are being collected."""
    messages = _collected.get()
    if messages is not None:
        messages.append(message)
        return
    import inspect

    # The warning is put down to the nearest caller outside this package.
    frame = inspect.currentframe()
    level = 1
    while frame and _is_in_hashlife(frame.f_globals.get("__name__", "")):
        frame = frame.f_back
        level += 1
    warnings.warn(message, HashlifeWarning, stacklevel=level)


def _is_in_hashlife(module: str) -> bool:
    return module == "hashlife" or module.startswith("hashlife.")

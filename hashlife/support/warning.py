"""Warnings that point at the line of the user's program which led to them."""

import warnings

from ..errors import HashlifeWarning


def warn(message: str) -> None:
    import inspect

    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__name__", "").partition(".")[0] == "hashlife":
        frame, level = frame.f_back, level + 1
    warnings.warn(message, HashlifeWarning, stacklevel=level)

"""Checks on the types of a caller's arguments.

An argument of the wrong type is refused at once, so that it cannot fail later with a message that
means nothing to the caller. Throughout, `what` is the argument's name in the message, such as "the
path". Numbers, sizes and durations are checked in `quantities.py`.
"""

import os
from collections.abc import Iterable, Sequence
from typing import TypeVar

from ..errors import ArgumentError

_Value = TypeVar("_Value")


def wrong_type(value: object, what: str, expected: str) -> ArgumentError:
    """The error to raise for an argument that is not what was `expected`, such as "a function"."""
    return ArgumentError(f"{what} must be {expected}, not {type(value).__name__}")


def check_progress(progress: object) -> None:
    """Raises unless a `progress=` argument is a function or None."""
    if progress is not None and not callable(progress):
        raise wrong_type(progress, "progress", "a function")


def as_text(value: str, what: str) -> str:
    """Returns the value, which must be a string."""
    if not isinstance(value, str):
        raise wrong_type(value, what, "text")
    return value


def as_path(value: str | os.PathLike[str], what: str) -> str:
    """Returns a path as a string. A path in bytes is refused."""
    path = os.fspath(value) if isinstance(value, os.PathLike) else value
    if not isinstance(path, str):
        raise wrong_type(path, what, "a file's path")
    return path


def as_iterable(values: Iterable[_Value], what: str, expected: str) -> Iterable[_Value]:
    """Returns an iterator over the values, which must be iterable."""
    try:
        return iter(values)
    except TypeError:
        raise wrong_type(values, what, expected) from None


def as_tuple(values: Sequence[_Value], length: int, refusal: str) -> tuple[_Value, ...]:
    """Returns exactly `length` values as a tuple, or raises with `refusal` as the message.

    A set is refused, as it has no order.
    """
    try:
        fits = len(values) == length and not isinstance(values, set | frozenset)
    except TypeError:
        fits = False
    if not fits:
        raise ArgumentError(refusal)
    return tuple(values)

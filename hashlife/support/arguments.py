"""Refusing an argument of the wrong type, before it can fail somewhere that means nothing to the
caller. Numbers, sizes and durations are checked in `quantities`."""

import os
from collections.abc import Iterable, Sequence
from typing import TypeVar

from ..errors import ArgumentError

_Value = TypeVar("_Value")


def wrong_type(value: object, what: str, expected: str) -> ArgumentError:
    return ArgumentError(f"{what} must be {expected}, not {type(value).__name__}")


def check_progress(progress: object) -> None:
    if progress is not None and not callable(progress):
        raise wrong_type(progress, "progress", "a function")


def as_text(value: str, what: str) -> str:
    if not isinstance(value, str):
        raise wrong_type(value, what, "text")
    return value


def as_path(value: str | os.PathLike[str], what: str) -> str:
    path = os.fspath(value) if isinstance(value, os.PathLike) else value
    if not isinstance(path, str):
        raise wrong_type(path, what, "a file's path")
    return path


def as_several(values: Iterable[_Value], what: str, expected: str) -> Iterable[_Value]:
    try:
        return iter(values)
    except TypeError:
        raise wrong_type(values, what, expected) from None


def as_tuple(values: Sequence[_Value], length: int, refusal: str) -> tuple[_Value, ...]:
    """Exactly so many values. A set will not do, as it has no order."""
    try:
        fits = len(values) == length and not isinstance(values, set | frozenset)
    except TypeError:
        fits = False
    if not fits:
        raise ArgumentError(refusal)
    return tuple(values)

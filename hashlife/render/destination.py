"""Checking a picture's file before the work of making it."""

import os

from ..errors import ArgumentError
from ..support.arguments import as_path
from ..support.atomic import check_writable
from ..support.wording import either, quoted


def checked_format(path: str | os.PathLike[str], what: str, *formats: str) -> str:
    """Which of the formats a writable path's suffix names."""
    name = as_path(path, "the path")
    format = os.path.splitext(name)[1][1:].lower()
    if format not in formats:
        suffixes = either([f".{known}" for known in formats])
        raise ArgumentError(f"cannot write {what} to {quoted(name)}; end its name in {suffixes}")
    check_writable(name)
    return format

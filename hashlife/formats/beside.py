"""Saves a result under a new name, when it cannot go to the file that it was meant for."""

import contextlib
import itertools
import os
import re
from collections.abc import Callable, Iterator

from ..errors import ArgumentError, FileError
from ..pattern import Pattern, check_pattern
from ..support import atomic
from ..support.arguments import as_path
from ..support.budget import Budget
from ..support.quantities import NO_SIZE_LIMIT
from .text.compression import without_suffixes
from .writing import write_file

# The new name keeps at most this much of the old one, so that it is never too long for the system.
_MOST_STEM_CHARACTERS = 50

# The new name begins with this, if neither the path nor the caller gives another.
_NAME = "hashlife"


def save_beside(pattern: Pattern, path: str | os.PathLike[str], *, name: str = _NAME) -> str:
    """Write a macrocell file beside a path, under a name that is not taken, and return that name.

    For `out.rle` it is `out.kept.mc`, or else `out.kept-2.mc` and so on. No limit on size applies.
    The new file has the permissions of the file at the path. If there is none, only its owner can
    read it. It goes to the user's data folder instead if the path's folder cannot take it, or if
    the path is `-`, a pipe or a device. Those three give the file no name, so it then begins with
    `name`.
    """
    check_pattern(pattern)
    if not isinstance(name, str) or not re.fullmatch(r"\w[\w.-]*", name):
        raise ArgumentError("a kept file's name may have only letters, digits, dots and hyphens")

    def write(new_path: str) -> None:
        write_file(pattern, new_path, "mc", NO_SIZE_LIMIT, Budget())

    return write_beside(path, ".mc", write, name=name)


def write_beside(
    path: str | os.PathLike[str], suffix: str, write: Callable[[str], object], *, name: str = _NAME
) -> str:
    """Chooses a new name as `save_beside` describes, calls `write` with it, and returns it."""
    path = as_path(path, "the path")
    stem = name[:_MOST_STEM_CHARACTERS]
    if path != "-" and not atomic.is_special(path):
        folder, file_name = os.path.split(path)
        stem = without_suffixes(file_name)[:_MOST_STEM_CHARACTERS]
        with contextlib.suppress(FileError):
            return _write_new(_candidates(folder, stem, suffix), write, like=path)

    import tempfile

    import platformdirs

    data_folder = platformdirs.user_data_dir("hashlife", appauthor=False)
    with contextlib.suppress(FileError, OSError):
        os.makedirs(data_folder, mode=0o700, exist_ok=True)
        return _write_new(_candidates(data_folder, stem, suffix), write)
    # A service may have no home, and a folder that does not last is better than none.
    return _write_new(_candidates(tempfile.gettempdir(), stem, suffix), write)


def _candidates(folder: str, stem: str, suffix: str) -> Iterator[str]:
    """Yields the paths to try, without end."""
    yield os.path.join(folder, f"{stem}.kept{suffix}")
    for count in itertools.count(2):
        yield os.path.join(folder, f"{stem}.kept-{count}{suffix}")


def _write_new(
    candidates: Iterator[str], write: Callable[[str], object], like: str | None = None
) -> str:
    """Writes to the first path that is free, and returns that path.

    The path is first reserved by making an empty file there, with the permissions of the file named
    `like`.
    """
    path = next(each for each in candidates if atomic.reserve(each, like))
    try:
        write(path)
    except BaseException:
        # The empty file that reserved the name is removed. A file that did get written is kept.
        with contextlib.suppress(OSError):
            if os.path.getsize(path) == 0:
                os.unlink(path)
        raise
    return path

"""Keeping a result that cannot go where it was meant to."""

import contextlib
import itertools
import os
from collections.abc import Callable, Iterator

from ..errors import FileError
from ..pattern import Pattern, check_pattern
from ..support import atomic
from ..support.arguments import as_path
from ..support.budget import Budget
from ..support.quantities import NO_SIZE_LIMIT
from .text.compression import without_suffixes
from .writing import write_file

# Of the intended file's name, so that the new one is never too long for its folder.
_MOST_CHARACTERS = 50


def save_beside(pattern: Pattern, path: str | os.PathLike[str]) -> str:
    """Write a macrocell file beside a path, under a name that is not taken, and return that name.

    For `out.rle` it is `out.kept.mc`, or else `out.kept-2.mc` and so on. No limit on size applies.
    It has the permissions of the file at the path, and is private if there is none. If that folder
    cannot take it, or the path is `-`, a pipe or a device, it goes to the user's data folder.
    """
    check_pattern(pattern)
    return write_beside(
        path, ".mc", lambda name: write_file(pattern, name, "mc", NO_SIZE_LIMIT, Budget())
    )


def write_beside(path: str | os.PathLike[str], suffix: str, write: Callable[[str], object]) -> str:
    """Reserves a name as `save_beside` describes, has `write` fill it, and returns it."""
    path, stem = as_path(path, "the path"), "hashlife"
    if path != "-" and not atomic.is_special(path):
        folder, name = os.path.split(path)
        stem = without_suffixes(name)[:_MOST_CHARACTERS]
        with contextlib.suppress(FileError):
            return _write_new(_names(folder, stem, suffix), path, write)

    import tempfile

    import platformdirs

    folder = platformdirs.user_data_dir("hashlife", appauthor=False)
    with contextlib.suppress(FileError, OSError):
        os.makedirs(folder, mode=0o700, exist_ok=True)
        return _write_new(_names(folder, stem, suffix), None, write)
    # A service may have no home, and a folder that does not last is better than none.
    return _write_new(_names(tempfile.gettempdir(), stem, suffix), None, write)


def _names(folder: str, stem: str, suffix: str) -> Iterator[str]:
    for count in itertools.count(1):
        yield os.path.join(folder, f"{stem}.kept{f'-{count}' * (count > 1)}{suffix}")


def _write_new(names: Iterator[str], like: str | None, write: Callable[[str], object]) -> str:
    name = next(name for name in names if atomic.reserve(name, like))
    try:
        write(name)
    except BaseException:
        with contextlib.suppress(OSError):
            if not os.path.getsize(name):
                os.unlink(name)
        raise
    return name

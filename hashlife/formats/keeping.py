"""Keeping a result that cannot go where it was meant to."""

from __future__ import annotations

import itertools
import os

from ..errors import FileError
from ..pattern import Pattern, check_pattern
from ..support.arguments import as_path
from ..support.atomic import is_special
from ..support.output_size import NO_SIZE_LIMIT
from .text.compression import without_suffixes
from .writing import save

# Of the intended file's name, so that the new one is never too long for its folder.
_MOST_CHARACTERS = 50


def save_beside(pattern: Pattern, path: str | os.PathLike[str]) -> str:
    """Write a macrocell file beside a path, under a name that is not taken, and return that name.

    For `out.rle` it is `out.kept.mc`, or else `out.kept-2.mc` and so on. No limit on size applies.
    If that folder cannot take it, or the path is `-`, a pipe or a device, it goes to the system's
    temporary folder.
    """
    import tempfile

    check_pattern(pattern)
    path = as_path(path, "the path")
    if path == "-" or is_special(path):
        return _save_in(tempfile.gettempdir(), "hashlife", pattern)
    folder, name = os.path.split(path)
    stem = without_suffixes(name)[:_MOST_CHARACTERS]
    try:
        return _save_in(folder, stem, pattern)
    except FileError:
        return _save_in(tempfile.gettempdir(), stem, pattern)


def _save_in(folder: str, stem: str, pattern: Pattern) -> str:
    names = (f"{stem}.kept{f'-{n}' * (n > 1)}.mc" for n in itertools.count(1))
    path = next(itertools.filterfalse(os.path.lexists, (os.path.join(folder, n) for n in names)))
    save(pattern, path, max_size=NO_SIZE_LIMIT)
    return path

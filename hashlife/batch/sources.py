"""From the paths and names given to the patterns that they stand for."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator

from ..errors import ArgumentError
from ..formats.table import FORMATS
from ..formats.text.compression import suffix_and_method
from ..support.wording import printable, quoted
from .outcome import Outcome

_SUFFIXES = [suffix for format in FORMATS for suffix in format.suffixes]


def expanded(sources: Iterable[str | os.PathLike[str]]) -> Iterator[str | Outcome]:
    """Each source to load, or the outcome of a folder that gives none."""
    for source in sources:
        if not isinstance(source, str | os.PathLike):
            raise ArgumentError(f"expected a path or a name, not a {type(source).__name__}")
        path = os.fspath(source)
        if path == "-" or not os.path.isdir(path):
            yield path
            continue
        found = _walk(path)
        suffixes = ", ".join(f".{suffix}" for suffix in _SUFFIXES)
        advice = f"{quoted(path, 200)} holds no file ending in {suffixes}; name any others singly"
        yield next(found, Outcome(path, None, advice))
        yield from found


def _walk(folder: str) -> Iterator[str | Outcome]:
    """The pattern files under a folder, in order, less hidden ones."""
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except OSError as error:
        yield Outcome(folder, None, f"cannot read {printable(folder)}: {error.strerror}")
        return
    for entry in entries:
        if entry.name.startswith("."):
            continue
        suffix, _ = suffix_and_method(entry.name)
        if entry.is_dir(follow_symlinks=False):
            yield from _walk(entry.path)
        # A pipe would never end, while a broken link should be reported.
        elif suffix in _SUFFIXES and (os.path.isfile(entry) or not os.path.exists(entry)):
            yield entry.path

"""From the paths and names given to the patterns that they stand for."""

import glob
import os
from collections.abc import Callable, Iterable, Iterator
from typing import TypeAlias, TypeVar

from ...errors import FileError, HashlifeError, MemoryLimitError, RuleError
from ...formats.table import FORMATS
from ...formats.text.compression import suffix_and_method
from ...pattern import Pattern
from ...support.arguments import as_path
from ...support.warning import warn
from ...support.wording import printable, quoted
from .outcome import Outcome

_Loaded = TypeVar("_Loaded")

_Load: TypeAlias = Callable[[str | Pattern], _Loaded]
Source: TypeAlias = str | os.PathLike[str] | Pattern

# A file with this suffix may as well be notes about the patterns beside it.
_ANY_TEXT = "txt"
_SUFFIXES = [*(suffix for format in FORMATS for suffix in format.suffixes), _ANY_TEXT]


def each_loaded(sources: Iterable[Source], load: _Load[_Loaded]) -> Iterator[_Loaded | Outcome]:
    """What `load` makes of each source, or of each in a folder, or else the outcome of failing."""
    for path in expanded(sources):
        if isinstance(path, Pattern) or path == "-" or not os.path.isdir(path):
            yield from _tried(path, load, may_be_notes=False)
            continue
        found = _in_folder(path, load)
        suffixes = ", ".join(f".{suffix}" for suffix in _SUFFIXES)
        advice = (
            f"{quoted(path, 200)} holds no file of a pattern that ends in {suffixes}; name any "
            "others singly"
        )
        yield next(found, Outcome(path, None, advice))
        yield from found


def expanded(sources: Iterable[Source]) -> Iterator[str | Pattern]:
    """Windows' shells leave wildcards to the program. A name that matches nothing is kept."""
    for source in sources:
        if isinstance(source, Pattern):
            yield source
            continue
        path = as_path(source, "a source that is not a Pattern")
        if ("*" in path or "?" in path) and "\0" not in path and not os.path.lexists(path):
            # A bracket is far more often part of a name than a set of letters.
            yield from sorted(glob.glob(path.replace("[", "[[]"))) or [path]
        else:
            yield path


def _tried(
    source: str | Pattern, load: _Load[_Loaded], may_be_notes: bool
) -> Iterator[_Loaded | Outcome]:
    try:
        yield load(source)
    except HashlifeError as error:
        if may_be_notes and not isinstance(error, FileError | RuleError | MemoryLimitError):
            warn(f"passed over {error}")
        else:
            yield Outcome(source, None, str(error))


def _in_folder(folder: str, load: _Load[_Loaded]) -> Iterator[_Loaded | Outcome]:
    """Of the pattern files under it, in order, less hidden ones."""
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except OSError as error:
        yield Outcome(folder, None, f"cannot read {printable(folder)}: {error.strerror}")
        return
    for entry in (entry for entry in entries if not entry.name.startswith(".")):
        suffix, _ = suffix_and_method(entry.name)
        if entry.is_dir(follow_symlinks=False):
            yield from _in_folder(entry.path, load)
        # A pipe would never end, while a broken link should be reported.
        elif suffix in _SUFFIXES and (os.path.isfile(entry) or not os.path.exists(entry)):
            yield from _tried(entry.path, load, may_be_notes=suffix == _ANY_TEXT)

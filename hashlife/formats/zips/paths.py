"""Recognises zips and paths into them, and says how such a path may fail to name one pattern."""

import os
import re
from typing import NamedTuple

from ...errors import FormatError
from ...support.atomic import is_special
from ...support.wording import printable

# A zip begins with its first member, or with its end if it is empty, or with the mark of a zip that
# was meant to be split over several disks.
_SIGNATURES = (b"PK\3\4", b"PK\5\6", b"PK\7\x08")
_SIGNATURE_BYTES = 4

# No system has longer paths. A longer text may be a pattern that was typed in the place of one.
_LONGEST_PATH = 1 << 15


class NoPattern(FormatError):
    """A zip, or a folder in one, holds no pattern."""


class SeveralPatterns(FormatError):
    """A zip, or a folder in one, holds more than one pattern."""

    names: tuple[str, ...] = ()
    """The names of those patterns within the zip, any of which `load` takes as its `member`."""


def is_zip(data: bytes) -> bool:
    """Whether a file that begins with these bytes is a zip."""
    return data.startswith(_SIGNATURES)


def is_zip_file(path: str) -> bool:
    """Whether there is a zip at the path, whatever its suffix.

    A pipe or a stream such as `/dev/stdin` is never looked into, as that could use up its bytes.
    """
    if is_special(path) or not os.path.isfile(path):
        return False
    try:
        with open(path, "rb") as file:
            return is_zip(file.read(_SIGNATURE_BYTES))
    except OSError:
        return False  # Whatever goes on to use the file will say what is wrong with it.


class PathIntoZip(NamedTuple):
    file: str
    """The path of the zip itself."""
    inner: str
    """The name of a member or a folder. It is empty for the whole zip."""


def path_into_zip(path: str) -> PathIntoZip | None:
    """Splits a path that leads to a zip or into one. It returns None for any other path."""
    if len(path) > _LONGEST_PATH:
        return None
    file = path
    while not os.path.exists(file):
        folder = os.path.dirname(file)
        if folder == file:
            return None
        file = folder
    if not is_zip_file(file):
        return None
    return PathIntoZip(file, tidied(path[len(file) :]))


def tidied(name: str) -> str:
    """A name in the one form that is shown and compared, however it was stored or typed.

    Windows may store backslashes, and macOS stores an accent apart from its letter.
    """
    import unicodedata

    parts = [part for part in re.split(r"[/\\]", name) if part not in ("", ".")]
    return printable(unicodedata.normalize("NFC", "/".join(parts)))


def base_name(name: str) -> str:
    """A member's name without its folders."""
    _, _, base = name.rpartition("/")
    return base

"""The one decision that a file is not to be replaced, because it would lose something."""

import os
import stat

from ..errors import FileError
from ..support.arguments import as_path
from ..support.atomic import is_special, version_of
from ..support.wording import printable

# What the reader left behind in each file that this process has read only in part, by its version.
_unread: dict[tuple[int, ...], str] = {}


def note_unread(status: os.stat_result, what: str) -> None:
    _unread[version_of(status)] = what


def check_replacement(path: str | os.PathLike[str], lacking: str | None = None) -> None:
    """Raise FileError if a file is there, and replacing it would lose something.

    That is so if the file was loaded and held more than the pattern keeps, such as a second
    pattern. It is also so if the caller says what the new contents are `lacking`, in a clause such
    as "the run is unfinished".
    """
    path = as_path(path, "the path")
    if path == "-" or is_special(path) or not os.path.exists(path):
        return
    status = os.stat(path)
    if unread := _unread.get(version_of(status)):
        lacking = f"it would lose {unread}"
    if lacking and status.st_size and stat.S_ISREG(status.st_mode):
        raise FileError(
            f"{printable(path)} is not replaced, as {lacking}; give another name, or --force"
        )

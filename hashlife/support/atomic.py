"""Writing a file so that it is either complete or untouched.

The new contents go to a temporary file in the same folder, which is then renamed over the old one.
Pipes and devices cannot be replaced in that way, so they are written directly.
"""

import contextlib
import errno
import os
from collections.abc import Iterator
from typing import IO

from ..errors import FileError
from . import system
from .wording import printable

# The permissions of a new file. A *private* one can be read and written only by its owner. The
# process's umask may take permissions away from either mode.
_PRIVATE_MODE = 0o600
_USUAL_MODE = 0o666

_REMEDIES = {
    errno.ENOSPC: "free some space, or write elsewhere",
    errno.EDQUOT: "free some space, or write elsewhere",
    errno.ENOENT: "make its folder first",
    errno.EBUSY: "close the program that has it open, or write elsewhere",
    errno.EISDIR: "name a file inside it",
}

# A file's device, inode, size and time of last change, as `version_of` gives them.
FileVersion = tuple[int, int, int, int]


def is_special(path: str) -> bool:
    """Whether the path names a pipe, a device, or a stream such as `/dev/stdout`.

    None of those can be replaced by renaming a file.
    """
    if system.names_a_stream(path):
        return True
    return os.path.exists(path) and not os.path.isfile(path) and not os.path.isdir(path)


def version_of(status: os.stat_result) -> FileVersion:
    """A key for a file as it is now. Renaming the file keeps the key, and writing changes it."""
    return status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns


@contextlib.contextmanager
def explaining_write_errors(path: str) -> Iterator[None]:
    """Turns an OSError in the block into a FileError that names the path and a remedy.

    BrokenPipeError passes through, since a reader that has stopped reading is no fault to report.
    """
    if "\0" in path or not path:
        raise FileError(f"cannot write '{printable(path)}': that is not a file name")
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        remedy = _REMEDIES.get(error.errno or 0, "write elsewhere")
        cause = error.strerror or error
        raise FileError(f"cannot write {printable(path)}: {cause}; {remedy}") from None


def check_writable(path: str) -> None:
    """Raises the FileError that `replacing` would raise on opening the path. It changes nothing."""
    with explaining_write_errors(path):
        if not is_special(path):
            with _temporary_beside(path):
                pass  # Making the temporary file is the test.
        elif not system.names_a_stream(path) and not os.access(path, os.W_OK):
            # A pipe or a device is judged by its permissions alone, and a stream is not tested.
            raise _os_error(errno.EACCES)


def free_bytes(path: str) -> int | None:
    """The free space on the disk that would hold this file, or None if that is not known."""
    if is_special(path):
        return None
    import shutil

    with explaining_write_errors(path):
        disk = shutil.disk_usage(os.path.dirname(os.path.realpath(path)))
    # Some virtual file systems report a size of zero, and take files all the same.
    return disk.free if disk.total else None


@contextlib.contextmanager
def replacing(path: str) -> Iterator[IO[bytes]]:
    """Yields a file to write, which takes the path's place only if the block raises nothing."""
    with explaining_write_errors(path):
        if is_special(path):
            # A stream may lead to an ordinary file. Appending keeps what that file already holds.
            with open(path, "ab") as special:
                yield special
            return
        with _temporary_beside(path) as (file, target):
            yield file
            file.flush()
            os.fsync(file.fileno())
            file.close()  # Not every system can rename an open file.
            system.replace_file(file.name, target)


def reserve(path: str, like: str | None) -> bool:
    """Makes an empty file at the path, and returns True. It returns False if the name is taken.

    The new file has the permissions of the file named `like`, or is private if there is none.
    """
    with explaining_write_errors(path):
        try:
            with _created(path, like, _PRIVATE_MODE):
                return True
        except FileExistsError:
            return False


@contextlib.contextmanager
def _created(path: str, like: str | None, default_mode: int) -> Iterator[IO[bytes]]:
    """Makes a file at the path and yields it, or raises FileExistsError if the name is taken.

    It has the permissions of the file named `like`, or `default_mode` if there is no such file.
    """
    model = like if like and os.path.isfile(like) else None
    # A file that is to have the model's permissions begins as private. Otherwise somebody whom
    # those would keep out could open it before they were copied, and go on reading afterwards.
    first_mode = _PRIVATE_MODE if model else default_mode
    with open(path, "xb", opener=lambda name, flags: os.open(name, flags, first_mode)) as file:
        if model:
            system.copy_access(model, file.fileno())
        yield file


@contextlib.contextmanager
def _temporary_beside(path: str) -> Iterator[tuple[IO[bytes], str]]:
    """Yields a new temporary file, and the target that it is to replace.

    The target is the path with its symbolic links followed. The temporary file is in the target's
    folder and has its permissions. It is removed after the block, unless it has been renamed.
    """
    target = os.path.realpath(path)
    ends_in_separator = not os.path.basename(path)
    if os.path.isdir(target) or ends_in_separator:
        raise _os_error(errno.EISDIR)
    with contextlib.suppress(FileNotFoundError):
        os.stat(target)  # This raises for a name that no file could have, such as a very long one.
        if not os.access(target, os.W_OK):
            raise _os_error(errno.EACCES)  # Renaming would overwrite even a read-only file.
    temporary = os.path.join(os.path.dirname(target), f".hashlife-{os.urandom(6).hex()}.tmp")
    try:
        with _created(temporary, target, _USUAL_MODE) as file:
            yield file, target
    finally:
        with contextlib.suppress(OSError):
            os.unlink(temporary)


def _os_error(code: int) -> OSError:
    return OSError(code, os.strerror(code))

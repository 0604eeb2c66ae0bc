"""Writing a file so that it is either complete or untouched."""

import contextlib
import errno
import os
from collections.abc import Iterator
from typing import IO

from ..errors import FileError
from . import system
from .wording import printable

_PRIVATE, _USUAL = 0o600, 0o666  # The process's umask narrows these.

_REMEDIES = {
    errno.ENOSPC: "free some space, or write elsewhere",
    errno.EDQUOT: "free some space, or write elsewhere",
    errno.ENOENT: "make its folder first",
    errno.EBUSY: "close the program that has it open, or write elsewhere",
    errno.EISDIR: "name a file inside it",
}


def is_special(path: str) -> bool:
    """Whether it is a pipe, a device or an open descriptor, which cannot be replaced."""
    if system.names_a_stream(path):
        return True
    return os.path.exists(path) and not os.path.isfile(path) and not os.path.isdir(path)


def version_of(status: os.stat_result) -> tuple[int, ...]:
    """It follows a file under any name, and no longer fits once the file has been changed."""
    return status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns


@contextlib.contextmanager
def explaining(path: str) -> Iterator[None]:
    """Turns a failure to write into a FileError. A closed pipe is left for the caller."""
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
    with explaining(path):
        if not is_special(path):
            with _temporary_beside(path):
                pass
        elif not system.names_a_stream(path) and not os.access(path, os.W_OK):
            raise OSError(errno.EACCES, os.strerror(errno.EACCES))


def free_bytes(path: str) -> int | None:
    if is_special(path):
        return None
    import shutil

    with explaining(path):
        disk = shutil.disk_usage(os.path.dirname(os.path.realpath(path)))
    return disk.free if disk.total else None


@contextlib.contextmanager
def replacing(path: str) -> Iterator[IO[bytes]]:
    """A file to write, which takes the path's place only if the block ends well."""
    with explaining(path):
        if is_special(path):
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
    """Makes an empty file, unless the name is taken. Only its owner may read it, and whoever may
    read the file that it is `like`."""
    with explaining(path), contextlib.suppress(FileExistsError), _created(path, like, _PRIVATE):
        return True
    return False


@contextlib.contextmanager
def _created(path: str, like: str | None, mode: int) -> Iterator[IO[bytes]]:
    """A new file with the access of another, or with this mode if there is no other. It begins as
    private, since whoever opened it before its permissions were narrowed could go on reading."""
    model = like if like and os.path.isfile(like) else None
    first_mode = _PRIVATE if model else mode
    with open(path, "xb", opener=lambda name, flags: os.open(name, flags, first_mode)) as file:
        if model:
            system.copy_access(model, file.fileno())
        yield file


@contextlib.contextmanager
def _temporary_beside(path: str) -> Iterator[tuple[IO[bytes], str]]:
    """A new file beside the path's real target, with its access, removed unless renamed."""
    target = os.path.realpath(path)
    if os.path.isdir(target) or not os.path.basename(path):
        raise OSError(errno.EISDIR, os.strerror(errno.EISDIR))
    with contextlib.suppress(FileNotFoundError):
        os.stat(target)  # This raises for a name that no file could have.
        if not os.access(target, os.W_OK):
            raise OSError(errno.EACCES, os.strerror(errno.EACCES))
    temporary = os.path.join(os.path.dirname(target), f".hashlife-{os.urandom(6).hex()}.tmp")
    try:
        with _created(temporary, target, _USUAL) as file:
            yield file, target
    finally:
        with contextlib.suppress(OSError):
            os.unlink(temporary)

"""Lets only one job use a checkpoint at a time, so that no job replaces what another has saved."""

import binascii
import contextlib
import os
from collections.abc import Iterator

from ..errors import FileError
from . import atomic, system
from .wording import printable


class HeldByAnother(FileError):
    """Another job has locked or changed the file, so this job must not replace it."""


class HeldFile:
    """A file that a job reads once, and then replaces again and again.

    It has two guards. The first is a lock, which turns a second job away before it has done any
    work. The second is that the file is replaced only if it is still the version that this job last
    read or wrote. That covers the times when the lock is not held, and file systems without locks.
    A *version* is the file's device, inode, size and time of last change.

    Make the HeldFile before reading the file, so that no change in between can go unnoticed.
    """

    def __init__(self, path: str) -> None:
        self.path = os.path.abspath(path)
        self.label = printable(path)
        self._known_version = self._current_version()
        self._is_locked = False

    @contextlib.contextmanager
    def held(self) -> Iterator[None]:
        """Within the block, no other job can take the file. Such blocks may be nested.

        It raises HeldByAnother if another job has the lock, or has changed the file.
        """
        # A special file is a device or a pipe. It is never replaced, and so needs no lock.
        needs_lock = not self._is_locked and not atomic.is_special(self.path)
        with self._locked() if needs_lock else contextlib.nullcontext():
            version = self._current_version()
            if version is not None and version != self._known_version:
                raise HeldByAnother(f"{self.label} has been changed by another job")
            yield

    @contextlib.contextmanager
    def being_replaced(self) -> Iterator[None]:
        """Holds the file while this job writes it, and then takes note of the new version."""
        with self.held():
            try:
                yield
            finally:
                self._known_version = self._current_version()

    @contextlib.contextmanager
    def _locked(self) -> Iterator[None]:
        """Holds the lock within the block. Where no lock can be made, it goes on without one."""
        with contextlib.ExitStack() as stack:
            try:
                stack.enter_context(system.locked(self._lock_path()))
            except BlockingIOError:
                raise HeldByAnother(f"{self.label} is in use by another job") from None
            except OSError:
                # Either this file system has no locks, or the folder cannot be written. In the
                # second case the save will fail too, with a better message.
                pass
            self._is_locked = True
            try:
                yield
            finally:
                self._is_locked = False

    def _lock_path(self) -> str:
        """The path of the hidden file that bears the lock. It is beside the held file.

        The held file cannot bear the lock itself, as each save puts a new file in its place.
        """
        folder, name = os.path.split(os.path.normcase(os.path.realpath(self.path)))
        name_hash = binascii.crc32(os.fsencode(name))
        return os.path.join(folder, f".hashlife-{name_hash:08x}.lock")

    def _current_version(self) -> atomic.FileVersion | None:
        """The version of the file on the disk, or None if there is no ordinary file at the path."""
        if not os.path.isfile(self.path):
            return None
        return atomic.version_of(os.stat(self.path))


@contextlib.contextmanager
def refusing_if_taken(file: HeldFile) -> Iterator[None]:
    """Holds the file for a job that is about to begin, and refuses the job if the file is taken.

    A job that is under way catches HeldByAnother, and saves its work elsewhere. A new job has no
    work to save, so it gets an ordinary FileError with a remedy.
    """
    with contextlib.ExitStack() as stack:
        try:
            stack.enter_context(file.held())
        except HeldByAnother as taken:
            raise FileError(
                f"{taken}; begin again when that has ended, or give --checkpoint another file"
            ) from None
        yield

"""Keeping a checkpoint to one job, so that no job replaces what another has saved."""

import binascii
import contextlib
import os
from collections.abc import Iterator

from ..errors import FileError
from . import atomic, system
from .wording import printable


class HeldByAnother(FileError):
    """The file is another job's now, and must not be replaced."""


class HeldFile:
    """A file that a job reads once, and then replaces again and again.

    There are two guards. A lock turns a second job away before it has done any work. And the file
    is replaced only while it is still the one that this job last read or wrote, which also covers
    the times between a job's holds, and file systems that have no locks.
    """

    def __init__(self, path: str) -> None:
        """It is to be made before the file is read."""
        self.path, self.label = os.path.abspath(path), printable(path)
        self._last_seen = self._version()
        self._is_locked = False

    @contextlib.contextmanager
    def held(self) -> Iterator[None]:
        """Within this, no other job can take the file. Holds may be nested."""
        with contextlib.ExitStack() as holds:
            if not (self._is_locked or atomic.is_special(self.path)):
                holds.enter_context(self._locked())
            if self._version() not in (None, self._last_seen):
                raise HeldByAnother(f"{self.label} has been changed by another job")
            yield

    @contextlib.contextmanager
    def being_replaced(self) -> Iterator[None]:
        """Around a write by this job."""
        with self.held():
            try:
                yield
            finally:
                self._last_seen = self._version()

    @contextlib.contextmanager
    def _locked(self) -> Iterator[None]:
        # The file itself cannot bear the lock, as each save puts a new one in its place.
        folder, name = os.path.split(os.path.normcase(os.path.realpath(self.path)))
        lock = os.path.join(folder, f".hashlife-{binascii.crc32(os.fsencode(name)):08x}.lock")
        with contextlib.ExitStack() as locks:
            try:
                locks.enter_context(system.locked(lock))
            except BlockingIOError:
                raise HeldByAnother(f"{self.label} is in use by another job") from None
            except OSError:
                pass  # There are no locks here, or the write is about to fail for the same cause.
            self._is_locked = True
            try:
                yield
            finally:
                self._is_locked = False

    def _version(self) -> tuple[int, ...] | None:
        """None if there is nothing to lose."""
        if not os.path.isfile(self.path):
            return None
        return atomic.version_of(os.stat(self.path))


@contextlib.contextmanager
def refusing_if_taken(file: HeldFile) -> Iterator[None]:
    """A hold for a job that has yet to begin, and so is better refused than saved elsewhere."""
    with contextlib.ExitStack() as holds:
        try:
            holds.enter_context(file.held())
        except HeldByAnother as taken:
            raise FileError(
                f"{taken}; begin again when that has ended, or give --checkpoint another file"
            ) from None
        yield

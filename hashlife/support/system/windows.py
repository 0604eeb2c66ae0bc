"""Windows 10 and later. `posix.py` says what each name is for."""

from __future__ import annotations

import sys

assert sys.platform == "win32"  # This tells a type checker to pass over the file elsewhere.

import contextlib
import ctypes
import errno
import io
import msvcrt
import os
import signal
import time
from collections.abc import Callable, Iterator
from ctypes import wintypes
from typing import TYPE_CHECKING, TextIO

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

_kernel32 = ctypes.WinDLL("kernel32")
_OBEY_ESCAPE_CODES = 0x0004  # ENABLE_VIRTUAL_TERMINAL_PROCESSING
_PAUSES_FOR_A_BUSY_FILE = (0.01, 0.05, 0.2, 0.5)
_LONGEST_PAUSE_FOR_A_PIPE = 0.01


def usable_cores() -> int:
    return os.cpu_count() or 1


def usable_memory_bytes() -> int:
    """Importing psutil to ask would lengthen every command's start-up."""
    status = (ctypes.c_uint64 * 8)(64)  # A MEMORYSTATUSEX: its own size, and then the total.
    _kernel32.GlobalMemoryStatusEx(status)
    return int(status[1])


def around_fork(before: Callable[[], None], after: Callable[[], None]) -> None:
    """There is no fork."""


def names_a_stream(path: str) -> bool:
    """Merely asking whether a named pipe exists would use up its one connection."""
    full = os.path.abspath(path)  # This turns NUL, CON and their kin into \\.\NUL and so on.
    return full.startswith("\\\\.\\") and full[5:7] != ":\\"


def replace_file(new: str, old: str) -> None:
    """A file cannot be replaced while any program has it open, as a virus scanner briefly may."""
    for pause in _PAUSES_FOR_A_BUSY_FILE:
        with contextlib.suppress(PermissionError):
            return os.replace(new, old)
        time.sleep(pause)
    try:
        os.replace(new, old)
    except PermissionError:
        raise OSError(errno.EBUSY, "it is in use, or protected") from None


@contextlib.contextmanager
def locked(path: str) -> Iterator[None]:
    """A temporary file goes when it is closed, and cannot be opened once it is due to go."""
    with contextlib.ExitStack() as opened:
        try:
            descriptor = os.open(path, os.O_RDWR | os.O_CREAT | os.O_TEMPORARY)
            opened.callback(os.close, descriptor)
            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        except PermissionError:
            raise BlockingIOError from None
        yield


def copy_access(model: str, descriptor: int) -> None:
    """A new file takes its access from its folder."""


def is_silent(descriptor: int, seconds: float) -> bool:
    """`select` takes only sockets here, and no other wait fits a pipe, so this keeps looking."""
    pipe, waiting = wintypes.HANDLE(msvcrt.get_osfhandle(descriptor)), wintypes.DWORD()
    began = time.perf_counter()
    while _kernel32.PeekNamedPipe(pipe, None, 0, None, ctypes.byref(waiting), None):
        if waiting.value:
            break
        if (waited := time.perf_counter() - began) >= seconds:
            return True
        # A busy writer refills the pipe's few kilobytes far sooner than the shortest sleep.
        time.sleep(0 if waited < _LONGEST_PAUSE_FOR_A_PIPE else _LONGEST_PAUSE_FOR_A_PIPE)
    return False


@contextlib.contextmanager
def starting_deaf_processes() -> Iterator[None]:
    """They inherit this from the whole process, so it too misses a Ctrl-C during the block."""
    _kernel32.SetConsoleCtrlHandler(None, True)
    try:
        yield
    finally:
        _kernel32.SetConsoleCtrlHandler(None, False)


def prepare_command() -> None:
    signal.signal(signal.SIGBREAK, lambda *_: signal.raise_signal(signal.SIGTERM))
    sys.stdout, sys.stderr = _prepared(sys.stdout), _prepared(sys.stderr)


def _prepared(stream: TextIO) -> TextIO:
    """A console is told to show colours. A pipe or file gets UTF-8, which loses no character."""
    if not isinstance(stream, io.TextIOWrapper):
        return stream
    handle, mode = wintypes.HANDLE(msvcrt.get_osfhandle(stream.fileno())), wintypes.DWORD()
    if _kernel32.GetConsoleMode(handle, ctypes.byref(mode)):
        if not _kernel32.SetConsoleMode(handle, mode.value | _OBEY_ESCAPE_CODES):
            os.environ["TERM"] = "dumb"
        return stream
    return io.TextIOWrapper(
        io.BufferedWriter(_Redirected(stream.fileno(), "w", closefd=False)),
        encoding=stream.encoding if os.environ.get("PYTHONIOENCODING") else "utf-8",
        line_buffering=stream.line_buffering,
    )


class _Redirected(io.FileIO):
    def isatty(self) -> bool:
        """Windows would say that any device is a terminal, even NUL."""
        return False

    def write(self, data: ReadableBuffer, /) -> int:
        try:
            return super().write(data)
        except OSError as error:
            if error.errno == errno.EINVAL:  # This is how Windows reports a pipe without a reader.
                raise BrokenPipeError(errno.EPIPE, os.strerror(errno.EPIPE)) from None
            raise

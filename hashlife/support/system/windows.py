"""The system's functions on Windows 10 and later. `posix.py` has the same ones, and says more."""

from __future__ import annotations

import sys

assert sys.platform == "win32"  # This tells a type checker to skip the file on other systems.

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
_ENABLE_VIRTUAL_TERMINAL_PROCESSING = 0x0004  # A console in this mode obeys escape codes.

_DEVICE_PREFIX = "\\\\.\\"  # This is \\.\, which begins the full name of a device or a pipe.

# These are all in seconds.
_PAUSES_FOR_A_BUSY_FILE = (0.01, 0.05, 0.2, 0.5)
_PAUSE_FOR_A_PIPE = 0.01
_WAIT_BEFORE_PAUSING = 0.01


class _MemoryStatus(ctypes.Structure):
    """The MEMORYSTATUSEX structure of the Windows API."""

    _fields_ = (
        ("length", ctypes.c_uint32),
        ("memory_load", ctypes.c_uint32),
        ("total_physical", ctypes.c_uint64),
        ("other_sizes", ctypes.c_uint64 * 6),
    )


def usable_cores() -> int:
    return os.cpu_count() or 1


def usable_memory_bytes() -> int:
    # psutil could tell us, but importing it would lengthen every command's start-up.
    status = _MemoryStatus(length=ctypes.sizeof(_MemoryStatus))
    _kernel32.GlobalMemoryStatusEx(ctypes.byref(status))
    return int(status.total_physical)


def around_fork(before: Callable[[], None], after: Callable[[], None]) -> None:
    """Does nothing, as Windows has no fork."""


def names_a_stream(path: str) -> bool:
    """Whether the path names a device or a pipe, which must be written to and never replaced."""
    # Only the name is looked at. Asking whether a named pipe exists uses up its one connection.
    full_path = os.path.abspath(path)  # This turns NUL into \\.\NUL, and likewise CON and the rest.
    if not full_path.startswith(_DEVICE_PREFIX):
        return False
    device = full_path.removeprefix(_DEVICE_PREFIX)
    is_on_a_drive = device[1:].startswith(":\\")  # \\.\C:\a.rle is an ordinary file.
    return not is_on_a_drive


def replace_file(new: str, old: str) -> None:
    """Moves the file `new` into the place of `old`, in one step."""
    # A file cannot be replaced while any program has it open. A virus scanner may have it open for
    # a moment, so we try several times.
    for pause in _PAUSES_FOR_A_BUSY_FILE:
        with contextlib.suppress(PermissionError):
            os.replace(new, old)
            return
        time.sleep(pause)
    try:
        os.replace(new, old)
    except PermissionError:
        raise OSError(errno.EBUSY, "it is in use, or protected") from None


@contextlib.contextmanager
def locked(path: str) -> Iterator[None]:
    """Holds a lock file during the block, and raises BlockingIOError if another process has it."""
    # Windows removes an O_TEMPORARY file when it is closed. It raises PermissionError both for a
    # file that is locked, and for one that is being removed.
    with contextlib.ExitStack() as opened:
        try:
            descriptor = os.open(path, os.O_RDWR | os.O_CREAT | os.O_TEMPORARY)
            opened.callback(os.close, descriptor)
            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)  # This locks one byte, without waiting.
        except PermissionError:
            raise BlockingIOError from None
        yield


def copy_access(model: str, descriptor: int) -> None:
    """Does nothing, as a new file inherits its permissions from its folder."""


def is_silent(descriptor: int, seconds: float) -> bool:
    """Waits up to `seconds` for input or the end of input, and returns True if neither came."""
    # On Windows `select` takes only sockets, and no other call waits on a pipe, so we poll.
    pipe = wintypes.HANDLE(msvcrt.get_osfhandle(descriptor))
    began = time.perf_counter()
    while _is_open_and_empty(pipe):
        waited = time.perf_counter() - began
        if waited >= seconds:
            return True
        # A busy writer refills the pipe's few kilobytes far sooner than the shortest sleep ends, so
        # at first we only yield the processor.
        time.sleep(0 if waited < _WAIT_BEFORE_PAUSING else _PAUSE_FOR_A_PIPE)
    return False


def _is_open_and_empty(pipe: wintypes.HANDLE) -> bool:
    """Whether the handle is a pipe that still has a writer, and has no bytes waiting."""
    waiting_bytes = wintypes.DWORD()
    # The null arguments are for a buffer, its size and other counts, none of which are wanted.
    is_open = _kernel32.PeekNamedPipe(pipe, None, 0, None, ctypes.byref(waiting_bytes), None)
    return bool(is_open) and waiting_bytes.value == 0


@contextlib.contextmanager
def hiding_ctrl_c_from_children() -> Iterator[None]:
    """Makes any process that is started within the block ignore Ctrl-C."""
    # A new process inherits from this one whether Ctrl-C is ignored. That setting is not for one
    # thread alone, so this whole process also misses a Ctrl-C that comes during the block.
    _set_ctrl_c(ignored=True)
    try:
        yield
    finally:
        _set_ctrl_c(ignored=False)


def _set_ctrl_c(*, ignored: bool) -> None:
    # With no handler given, this call only says whether Ctrl-C is to be ignored.
    _kernel32.SetConsoleCtrlHandler(None, ignored)


def prepare_command() -> None:
    """Makes the process behave as on POSIX, which is what the commands expect."""
    # SIGBREAK comes from Ctrl-Break. The commands know a request to stop only as SIGTERM.
    signal.signal(signal.SIGBREAK, lambda *_: signal.raise_signal(signal.SIGTERM))
    sys.stdout = _prepared(sys.stdout)
    sys.stderr = _prepared(sys.stderr)


def _prepared(stream: TextIO) -> TextIO:
    """The stream that a command should use in place of standard output or standard error.

    A console is told to obey escape codes. A pipe or a file gets UTF-8, which loses no character.
    """
    if not isinstance(stream, io.TextIOWrapper):
        return stream
    handle = wintypes.HANDLE(msvcrt.get_osfhandle(stream.fileno()))
    mode = wintypes.DWORD()
    is_console = _kernel32.GetConsoleMode(handle, ctypes.byref(mode))
    if is_console:
        if not _kernel32.SetConsoleMode(handle, mode.value | _ENABLE_VIRTUAL_TERMINAL_PROCESSING):
            os.environ["TERM"] = "dumb"  # This tells the commands to print no escape codes.
        return stream
    return io.TextIOWrapper(
        io.BufferedWriter(_Redirected(stream.fileno(), "w", closefd=False)),
        encoding=stream.encoding if os.environ.get("PYTHONIOENCODING") else "utf-8",
        line_buffering=stream.line_buffering,
    )


class _Redirected(io.FileIO):
    """An output that is not a console, and that behaves as it would on POSIX."""

    def isatty(self) -> bool:
        return False  # Windows would say that any device is a terminal, even NUL.

    def write(self, data: ReadableBuffer, /) -> int:
        try:
            return super().write(data)
        except OSError as error:
            if error.errno == errno.EINVAL:  # This is how Windows reports a pipe without a reader.
                raise BrokenPipeError(errno.EPIPE, os.strerror(errno.EPIPE)) from None
            raise

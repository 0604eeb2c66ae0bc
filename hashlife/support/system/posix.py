"""Linux, macOS and their kin."""

import sys

assert sys.platform != "win32"  # This tells a type checker to pass over the file there.

import contextlib
import fcntl
import math
import os
import re
import resource
import signal
import stat
from collections.abc import Callable, Iterator

_ACCESS_LIST = "system.posix_acl_access"
_CGROUP_ROOT = "/sys/fs/cgroup"
_CGROUP_MEMBERSHIP = "/proc/self/cgroup"


def usable_cores() -> int:
    """The machine's cores, less what a container withholds.

    Every engine asks this. Importing loky for its `cpu_count` would nearly double the command's
    start-up, and that misses a quota set on an ancestor of the process's control group.
    """
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    limits = [cores or 1]
    for folder in _cgroup_folders("cpu"):
        quota = _numbers(f"{folder}/cpu.max", f"{folder}/cpu.cfs_quota_us")
        quota += _numbers(f"{folder}/cpu.cfs_period_us")
        if len(quota) == 2:
            limits.append(math.ceil(quota[0] / quota[1]))
    return min(limits)


def usable_memory_bytes() -> int:
    """The machine's memory, less what a container or a limit on the process withholds."""
    limits = [os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")]
    for folder in _cgroup_folders("memory"):
        # Past `memory.high` a process is not killed, but is slowed almost to a stop.
        names = ("max", "high", "limit_in_bytes")
        limits += _numbers(*(f"{folder}/memory.{name}" for name in names))
    if (address_space := resource.getrlimit(resource.RLIMIT_AS)[0]) != resource.RLIM_INFINITY:
        limits.append(address_space)
    return min(limits)


def around_fork(before: Callable[[], None], after: Callable[[], None]) -> None:
    """Has one called before every fork, and the other afterwards in both processes."""
    os.register_at_fork(before=before, after_in_parent=after, after_in_child=after)


def names_a_stream(path: str) -> bool:
    """Whether the name alone shows that it is no ordinary file, whatever it leads to."""
    return bool(re.fullmatch(r"/dev/std(out|err)|/dev/fd/\d+|/proc/\w+/fd/\d+", path))


def replace_file(new: str, old: str) -> None:
    """Puts a closed file in another's place, in one step."""
    os.replace(new, old)


@contextlib.contextmanager
def locked(path: str) -> Iterator[None]:
    """Holds a lock, by a file that is there only meanwhile. Raises BlockingIOError if another has
    it. The system lets go for a process that is killed, so a file that is left locks nothing."""
    descriptor = os.open(path, os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW, 0o666)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        if not os.fstat(descriptor).st_nlink:
            raise BlockingIOError  # Its holder has only just removed it, and another may be next.
        try:
            yield
        finally:
            with contextlib.suppress(OSError):
                os.unlink(path)
    finally:
        os.close(descriptor)


def copy_access(model: str, descriptor: int) -> None:
    """Gives a new file another's owner, group and permissions, as far as that is allowed. The
    rights of one group never pass to another."""
    with contextlib.suppress(OSError):  # Not every file system has permissions.
        status = os.stat(model)
        for owner in (status.st_uid, -1):
            with contextlib.suppress(OSError):
                os.fchown(descriptor, owner, status.st_gid)
                break
        mode = stat.S_IMODE(status.st_mode) | stat.S_IWUSR
        if os.fstat(descriptor).st_gid != status.st_gid:
            mode &= ~stat.S_IRWXG | (mode & stat.S_IRWXO) << 3
        elif sys.platform == "linux":
            # With an access list, the group's bits are only a bound on what the list grants.
            with contextlib.suppress(OSError):
                os.removexattr(descriptor, _ACCESS_LIST)
            with contextlib.suppress(OSError):
                os.setxattr(descriptor, _ACCESS_LIST, os.getxattr(model, _ACCESS_LIST))
        os.fchmod(descriptor, mode)


def is_silent(descriptor: int, seconds: float) -> bool:
    """Waits for input or its end, and tells whether the time passed without either."""
    import select

    return not select.select([descriptor], [], [], seconds)[0]


@contextlib.contextmanager
def starting_deaf_processes() -> Iterator[None]:
    """The processes that this thread starts within the block never hear Ctrl-C."""
    from multiprocessing import resource_tracker

    resource_tracker.ensure_running()  # Starting it later would lift the mask.
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def prepare_command() -> None:
    """Makes the process behave as the commands expect.

    They expect that a request to stop is SIGTERM, that a terminal obeys escape codes, and that
    writing to a closed pipe raises BrokenPipeError.
    """
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # Under nohup, it is to go on.
        signal.signal(signal.SIGHUP, lambda *_: signal.raise_signal(signal.SIGTERM))


def _cgroup_folders(controller: str) -> Iterator[str]:
    """This process's control groups and their ancestors, in either version of the hierarchy."""
    for line in _read(_CGROUP_MEMBERSHIP).splitlines():
        _, controllers, path = line.split(":", 2)
        if not controllers or controller in controllers.split(","):
            parts = path.rstrip("/").split("/")
            for depth in range(len(parts)):
                yield "/".join([_CGROUP_ROOT, controllers, *parts[1 : depth + 1]])


def _numbers(*paths: str) -> list[int]:
    """The positive numbers in the files. No limit is written as `max` or -1."""
    return [int(word) for path in paths for word in _read(path).split() if word.isdigit()]


def _read(path: str) -> str:
    try:
        with open(path, encoding="utf-8", errors="replace") as file:
            return file.read()
    except OSError:
        return ""

"""The functions that differ by operating system, as they are on Linux, macOS and other POSIX."""

import sys

assert sys.platform != "win32"  # This tells a type checker to skip the file on Windows.

import contextlib
import fcntl
import os
import re
import resource
import signal
import stat
from collections.abc import Callable, Iterator

from . import cgroups

# Linux keeps a file's access control list in this extended attribute.
_ACCESS_LIST = "system.posix_acl_access"

# Linux limits a container through its control groups. These are where the limits are kept, and the
# file that lists the groups of this process.
_CGROUP_ROOT = "/sys/fs/cgroup"
_CGROUP_MEMBERSHIP = "/proc/self/cgroup"

_UNCHANGED_OWNER = -1


def usable_cores() -> int:
    """The number of cores that this process may use, which a container may have limited.

    loky's `cpu_count` is not used. Importing loky would nearly double the command's start-up time,
    and it misses a quota that is set on an ancestor of the process's cgroup.
    """
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min([cores or 1, *cgroups.core_limits(_CGROUP_ROOT, _CGROUP_MEMBERSHIP)])


def usable_memory_bytes() -> int:
    """The memory that this process may use, which a container or `ulimit -v` may have limited."""
    limits = [os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")]
    limits += cgroups.memory_limits(_CGROUP_ROOT, _CGROUP_MEMBERSHIP)
    address_space, _ = resource.getrlimit(resource.RLIMIT_AS)
    if address_space != resource.RLIM_INFINITY:
        limits.append(address_space)
    return min(limits)


def around_fork(before: Callable[[], None], after: Callable[[], None]) -> None:
    """Registers two hooks for every fork. `after` is called in both the parent and the child."""
    os.register_at_fork(before=before, after_in_parent=after, after_in_child=after)


def names_a_stream(path: str) -> bool:
    """Whether the path is the name of an open stream, such as `/dev/stdout`.

    Such a name may lead to an ordinary file. Even so, it must be written to, and never replaced.
    """
    return bool(re.fullmatch(r"/dev/std(out|err)|/dev/fd/\d+|/proc/\w+/fd/\d+", path))


def replace_file(new: str, old: str) -> None:
    """Puts a closed file in another's place, in one step."""
    os.replace(new, old)


@contextlib.contextmanager
def locked(path: str) -> Iterator[None]:
    """Holds a lock file during the block, and raises BlockingIOError if another process holds it.

    The file is removed afterwards. A process that is killed leaves the file behind, but the system
    releases its lock, so the file stops nobody.
    """
    descriptor = os.open(path, os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW, 0o666)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        if os.fstat(descriptor).st_nlink == 0:
            # The last holder removed the file after we opened it. A third process may already have
            # made and locked a new one, so our lock proves nothing.
            raise BlockingIOError
        try:
            yield
        finally:
            with contextlib.suppress(OSError):
                os.unlink(path)
    finally:
        os.close(descriptor)


def copy_access(model: str, descriptor: int) -> None:
    """Gives a new, open file the owner, group and permissions of `model`, as far as is allowed.

    The new file's owner may write to it in any case.
    """
    with contextlib.suppress(OSError):  # Not every file system has permissions.
        status = os.stat(model)
        _change_owner(descriptor, status.st_uid, status.st_gid)
        mode = stat.S_IMODE(status.st_mode) | stat.S_IWUSR
        if os.fstat(descriptor).st_gid != status.st_gid:
            mode = _without_group_rights(mode)  # The model's rights were for a different group.
        else:
            _copy_access_list(model, descriptor)
        os.fchmod(descriptor, mode)


def _change_owner(descriptor: int, owner: int, group: int) -> None:
    """Sets a file's owner and group, or failing that only its group.

    Only root may change the owner, but any user may give a file to a group that they are in.
    """
    try:
        os.fchown(descriptor, owner, group)
    except OSError:
        with contextlib.suppress(OSError):
            os.fchown(descriptor, _UNCHANGED_OWNER, group)


def _without_group_rights(mode: int) -> int:
    """The mode without any right that the group has and other users lack."""
    rights_of_others = (mode & stat.S_IRWXO) << 3  # This lines them up with the group's bits.
    extra_rights = mode & stat.S_IRWXG & ~rights_of_others
    return mode & ~extra_rights


def _copy_access_list(model: str, descriptor: int) -> None:
    """Replaces any access control list that a new file has inherited with that of `model`.

    Where there is a list, the group's bits in the mode are only a bound on what the list grants. So
    to copy the mode without the list could give the group more than it had.
    """
    if sys.platform == "linux":
        with contextlib.suppress(OSError):
            os.removexattr(descriptor, _ACCESS_LIST)
        with contextlib.suppress(OSError):
            os.setxattr(descriptor, _ACCESS_LIST, os.getxattr(model, _ACCESS_LIST))


def is_silent(descriptor: int, seconds: float) -> bool:
    """Waits up to `seconds` for input or the end of input, and returns True if neither came."""
    import select

    readable, _, _ = select.select([descriptor], [], [], seconds)
    return not readable


@contextlib.contextmanager
def hiding_ctrl_c_from_children() -> Iterator[None]:
    """Any process that this thread starts within the block never receives Ctrl-C.

    The signal is blocked in this thread meanwhile, and a new process inherits that.
    """
    from multiprocessing import resource_tracker

    # Starting this helper process unblocks the signal, so it must not start within the block.
    resource_tracker.ensure_running()
    old_mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, old_mask)


def prepare_command() -> None:
    """Makes the process behave as the commands expect.

    They expect that a request to stop is SIGTERM, that a terminal obeys escape codes, and that
    writing to a closed pipe raises BrokenPipeError. On POSIX, only the first needs anything done.
    """
    # Closing the terminal is a request to stop, unless `nohup` has told us to ignore it.
    is_under_nohup = signal.getsignal(signal.SIGHUP) == signal.SIG_IGN
    if not is_under_nohup:
        signal.signal(signal.SIGHUP, lambda *_: signal.raise_signal(signal.SIGTERM))

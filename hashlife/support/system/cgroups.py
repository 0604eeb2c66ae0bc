"""The limits that a container puts on a process. Linux sets them in control groups, or cgroups.

Each cgroup is a folder of small files, and its limits also hold for every cgroup below it. The
functions here take two paths: `root`, which holds all those folders, and `membership`, which is the
file that lists the process's own cgroups. A system without cgroups has neither, and so no limits.
"""

import math
from collections.abc import Iterator


def core_limits(root: str, membership: str) -> list[int]:
    """Each quota of processor time that applies to the process, rounded up to whole cores."""
    limits = []
    for folder in _folders(root, membership, controller="cpu"):
        # A cgroup may use `quota` microseconds of processor time in every `period`. Version 2 of
        # cgroups has both numbers in the first file, and version 1 has one in each of the others.
        # A cgroup without a quota gives at most its period.
        numbers = _numbers_in(folder, ["cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us"])
        if len(numbers) == 2:
            quota, period = numbers
            limits.append(math.ceil(quota / period))
    return limits


def memory_limits(root: str, membership: str) -> list[int]:
    """Each limit on memory that applies to the process, in bytes."""
    limits = []
    for folder in _folders(root, membership, controller="memory"):
        # Past `memory.high` a process is not killed, but is slowed almost to a stop.
        limits += _numbers_in(folder, ["memory.max", "memory.high", "memory.limit_in_bytes"])
    return limits


def _folders(root: str, membership: str, controller: str) -> Iterator[str]:
    """Yields the folders of the process's cgroups for one controller, and of their ancestors.

    A *controller* is the part of Linux that limits one resource, such as `cpu` or `memory`.
    """
    for line in _read(membership).splitlines():
        # In version 1, a line is like `4:cpu,cpuacct:/a/b`, for the folder `cpu,cpuacct/a/b`. In
        # version 2, one cgroup serves all controllers, and its line is like `0::/a/b`, for `a/b`.
        _, controllers, path = line.split(":", 2)
        if not controllers or controller in controllers.split(","):
            folder = f"{root}/{controllers}"
            yield folder
            for name in path.rstrip("/").split("/")[1:]:
                folder += f"/{name}"
                yield folder


def _numbers_in(folder: str, names: list[str]) -> list[int]:
    """The numbers in some files of a folder. `max` and -1, which mean no limit, are left out."""
    text = " ".join(_read(f"{folder}/{name}") for name in names)
    return [int(word) for word in text.split() if word.isdigit()]


def _read(path: str) -> str:
    """The text of a file, which is empty if the file is missing or cannot be read."""
    try:
        with open(path, encoding="utf-8", errors="replace") as file:
            return file.read()
    except OSError:
        return ""

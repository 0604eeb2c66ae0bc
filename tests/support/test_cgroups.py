"""A container's limits, read from folders that are laid out as Linux lays out its cgroups."""

import pytest

from hashlife.support.system import cgroups

MIB = 1 << 20

# Each has the process's membership, and files that limit it to one core and 1 MiB.
CONTAINERS = {
    "a limit on an ancestor": (
        "0::/a/b",
        {"a/memory.max": "1048576", "a/b/memory.max": "max", "a/b/cpu.max": "50 100"},
    ),
    "a soft limit": (
        "0::/a",
        {"a/memory.max": "9999999", "a/memory.high": "1048576", "a/cpu.max": "50 100"},
    ),
    "version 1": (
        "4:memory:/a\n3:cpu,cpuacct:/a",
        {
            "memory/memory.limit_in_bytes": "1048576",
            "cpu,cpuacct/a/cpu.cfs_quota_us": "100",
            "cpu,cpuacct/a/cpu.cfs_period_us": "100",
        },
    ),
}


@pytest.mark.parametrize("container", CONTAINERS)
def test_the_limits_of_a_container_are_found(tmp_path, container):
    membership_text, files = CONTAINERS[container]
    membership = tmp_path / "membership"
    membership.write_text(membership_text)
    for name, text in files.items():
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)

    assert min(cgroups.core_limits(tmp_path, membership)) == 1
    assert min(cgroups.memory_limits(tmp_path, membership)) == MIB


def test_a_system_without_cgroups_has_no_limits(tmp_path):
    assert cgroups.core_limits(tmp_path, tmp_path / "missing") == []
    assert cgroups.memory_limits(tmp_path, tmp_path / "missing") == []

"""Measures what a second thread gains, with memory full.

It needs Debian's `golly` and `time`. Run nothing else meanwhile.
"""

from __future__ import annotations

import argparse
import tempfile
from pathlib import Path
from typing import NamedTuple

from contenders import ours
from hashlife import parse_number
from tables import cost, heading, row
from timing import Result, measure, race
from workloads import file_of


class LimitedRun(NamedTuple):
    """A run with a memory limit that it fills several times."""

    name: str
    generations_text: str
    memory: str


LIMITED_RUNS = [
    LimitedRun("unlimited-novelty", "2^22", memory="512M"),
    LimitedRun("twinprimes", "2^21", memory="192M"),
    LimitedRun("gemini", "2^19", memory="256M"),
    LimitedRun("nick-gotts-1", "3,000,000", memory="80M"),
]


def serial_share(two_threads: Result, start_up: Result) -> float:
    """Returns the share of a two-thread run, start-up aside, in which only one thread ran.

    Suppose that the run takes T seconds, and has one thread for S of them. Its processor time is
    then S + 2(T - S), which is also T times its mean number of busy cores. So S = T(2 - cores).
    A helper thread that is waiting for work spins, and so counts as running.
    """
    serial_seconds = two_threads.seconds * (2 - two_threads.busy_cores)
    share = (serial_seconds - start_up.seconds) / (two_threads.seconds - start_up.seconds)
    return max(share, 0)


def print_full_memory_table(scratch: Path, large_folder: Path, runs: int) -> None:
    heading("Pattern", "Generations", "Limit", "1 thread", "2 threads", "Gain", "Serial")
    for name, generations_text, memory in LIMITED_RUNS:
        path = file_of(name, scratch, large_folder)
        run = ("run", path, "--to", parse_number(generations_text), "--memory", memory)
        contenders = {
            "1 thread": ours(*run, "--threads", 1),
            "2 threads": ours(*run, "--threads", 2),
        }
        one, two = race(contenders, runs).values()
        start_up = measure(ours("run", path, "--by", 0), runs)
        gain = one.seconds / two.seconds
        serial = serial_share(two, start_up)
        row(name, generations_text, memory, cost(one), cost(two), f"{gain:.2f}×", f"{serial:.0%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("large", type=Path, help="a folder with gemini")
    parser.add_argument("--runs", type=int, default=3, help="runs to take each median of")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        print_full_memory_table(Path(scratch), arguments.large, arguments.runs)


if __name__ == "__main__":
    main()

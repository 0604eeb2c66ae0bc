"""Measures what a second thread gains, with memory full and where there is little work to share.

It needs Debian's `golly` and `time`. Run nothing else meanwhile.
"""

from __future__ import annotations

import argparse
import tempfile
from pathlib import Path
from typing import NamedTuple

from contenders import golly, ours
from hashlife import parse_number
from tables import cost, heading, row
from timing import Result, measure, race
from workloads import pattern_file


class LimitedRun(NamedTuple):
    """A run with a memory limit that it fills several times."""

    name: str
    generations_text: str
    memory: str


LIMITED_RUNS = [
    LimitedRun("unlimited-novelty", "2^22", memory="512M"),
    LimitedRun("twinprimes", "2^21", memory="192M"),
    LimitedRun("gemini", "2^19", memory="256M"),
]

# These computers are busy in only one place at a time. Each has the generation it is taken to.
NARROW_WORKLOADS = {
    "p103079214841": "2^26",
    "mersenne-82589933": "2^27",
}


def file_of(name: str, scratch: Path, large_folder: Path) -> Path:
    """Copies a pattern from the user's folder if it is there, and else from Golly's collection."""
    if any(large_folder.glob(f"{name}.*")):
        return pattern_file(name, scratch, large_folder)
    return pattern_file(name, scratch)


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


def print_narrow_work_table(scratch: Path, large_folder: Path, runs: int) -> None:
    heading("Pattern", "Generations", "2 threads", "Golly", "Speed")
    for name, generations_text in NARROW_WORKLOADS.items():
        path = file_of(name, scratch, large_folder)
        generations = parse_number(generations_text)
        contenders = {
            "hashlife": ours("run", path, "--to", generations),
            "Golly": golly(path, generations),
        }
        own, rival = race(contenders, runs).values()
        speed = rival.seconds / own.seconds
        row(name, generations_text, cost(own), cost(rival), f"{speed:.1f}×")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("large", type=Path, help="a folder with gemini and mersenne-82589933")
    parser.add_argument("--runs", type=int, default=3, help="runs to take each median of")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        print_full_memory_table(Path(scratch), arguments.large, arguments.runs)
        print_narrow_work_table(Path(scratch), arguments.large, arguments.runs)


if __name__ == "__main__":
    main()

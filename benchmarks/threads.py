"""Measures what a second thread gains: with memory full, and where the work is narrow.

It needs bgolly and GNU time. Run nothing else meanwhile.
"""

from __future__ import annotations

import argparse
import tempfile
from pathlib import Path

from contenders import GOLLY_PATTERNS, count, golly, ours, pattern_file
from tables import cost, heading, row
from timing import race

# Each has its generations, and a memory limit that it fills several times.
CROWDED = {
    "unlimited-novelty": ("2^22", "512M"),
    "twinprimes": ("2^21", "192M"),
    "gemini": ("2^19", "256M"),
}
NARROW = {"p103079214841": "2^26", "mersenne-82589933": "2^27"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("large", type=Path, help="a folder with gemini and mersenne-82589933")
    parser.add_argument("--runs", type=int, default=3, help="runs to take each median of")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:

        def file(name: str) -> Path:
            folder = arguments.large if any(arguments.large.glob(f"{name}.*")) else GOLLY_PATTERNS
            return pattern_file(name, Path(scratch), folder)

        heading("Pattern", "Generations", "Limit", "1 thread", "2 threads", "Gain", "Serial")
        for name, (generations, memory) in CROWDED.items():
            run = ("run", file(name), "--to", count(generations), "--memory", memory, "--threads")
            contenders = {"one": ours(*run, 1), "two": ours(*run, 2)}
            one, two = race(contenders, arguments.runs).values()
            (start,) = race({"start": ours("run", run[1], "--by", 0)}, arguments.runs).values()
            # A helper spins while it waits for work, so a core is idle only while none is running.
            serial = (two.seconds * (2 - two.busy_cores) - start.seconds) / (
                two.seconds - start.seconds
            )
            gain = f"{one.seconds / two.seconds:.2f}×"
            row(name, generations, memory, cost(one), cost(two), gain, f"{max(serial, 0):.0%}")

        heading("Pattern", "Generations", "2 threads", "Golly", "Speed")
        for name, generations in NARROW.items():
            path, last = file(name), count(generations)
            contenders = {"ours": ours("run", path, "--to", last), "Golly": golly(path, last)}
            mine, theirs = race(contenders, arguments.runs).values()
            row(
                name, generations, cost(mine), cost(theirs), f"{theirs.seconds / mine.seconds:.1f}×"
            )


if __name__ == "__main__":
    main()

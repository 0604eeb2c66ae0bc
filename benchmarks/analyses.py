"""Times the questions that can be asked of a pattern. No rival answers them in the same way.

It needs Debian's `golly` and `time`. Run nothing else meanwhile.
"""

from __future__ import annotations

import argparse
import statistics
import tempfile
import time
from pathlib import Path

import hashlife
from contenders import ours
from tables import cost, heading, row
from timing import measure
from workloads import pattern_file

# Each question is a command line. A pattern marked `golly:` is in Golly's collection, one marked
# `large:` is in the user's folder, and any other is in hashlife's catalogue.
QUESTIONS = (
    "identify r-pentomino",
    "identify acorn",
    "identify golly:lidka-predecessor",
    "identify large:die-1120271",
    "identify golly:2c5-spaceship-gun-p690",
    "identify golly:demonoid-c512-hashlife-friendly --period 2097152",
    "identify puffer-train",
    "identify gosper-gun --rule-range",
    "identify golly:demonoid-c512-hashlife-friendly --period 2097152 --rule-range",
    "growth gosper-gun",
    "growth block-laying-switch-engine",
    "growth golly:ark1",
    "growth spacefiller",
    "growth golly:breeder",
    "growth golly:LWSS-breeder",
    "growth golly:loggrow-corder",
    "growth golly:sawtooth6b",
    "growth golly:replicator",
    "growth large:sawtooth177",
    "growth large:three-halves-growth",
    "population golly:sawtooth6b --at 10^10000",
    "population golly:replicator --at 10^10000",
    "population gosper-gun --at 10^10000",
    "run gosper-gun --until-population 1e30",
    "run spacefiller --until-population 1e12",
    "run gosper-gun --until-touches 1e15,0,1,2e15",
    "objects acorn --at 5206",
    "objects acorn --at 1000",
    "objects gosper-gun --at 100000",
    "objects puffer-train --at 10000",
    "show gosper-gun --envelope 1e9",
    "show acorn --envelope 5206",
    "show spacefiller --envelope 1e30",
)

# The ships whose ranges of rules are timed within Python. The Cordership has 100 cells.
SHIPS = ("glider", "loafer", "copperhead", "cordership")


def seconds_for_rule_range(ship: str) -> float:
    """Times one call, in a new engine. The search for the ship's period is included."""
    pattern = hashlife.Engine(threads=1).load(ship)
    began = time.perf_counter()
    pattern.rule_range()
    return time.perf_counter() - began


def print_rule_ranges() -> None:
    """The first call for each ship also parses its two rules, which later calls find cached."""
    heading("`rule_range()`", "Cells", "First call", "Later calls")
    seconds_for_rule_range("lwss")  # This imports the modules.
    for ship in SHIPS:
        first, *later = (1000 * seconds_for_rule_range(ship) for _ in range(10))
        cells = hashlife.load(ship).population
        row(ship, cells, f"{first:.2f} ms", f"{statistics.median(later):.2f} ms")


def print_row(question: str, scratch: Path, large_folder: Path, runs: int) -> None:
    command, marked_name, *options = question.split()
    mark, _, name = marked_name.rpartition(":")
    source: str | Path
    if mark == "golly":
        source = pattern_file(name, scratch)
    elif mark == "large":
        source = pattern_file(name, scratch, large_folder)
    else:
        source = name
    result = measure(ours(command, source, *options), runs)
    title = " ".join([command, name, *options])
    row(f"`{title}`", cost(result))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("large", type=Path, help="a folder with the patterns marked large")
    parser.add_argument("--runs", type=int, default=3, help="runs to take each median of")
    arguments = parser.parse_args()
    print_rule_ranges()
    heading("`hashlife ...`", "Cost")
    with tempfile.TemporaryDirectory() as scratch:
        for question in QUESTIONS:
            print_row(question, Path(scratch), arguments.large, arguments.runs)


if __name__ == "__main__":
    main()

"""Times the questions that can be asked of a pattern. No rival answers them in the same way.

It needs Debian's `golly` and `time`. Run nothing else meanwhile.
"""

from __future__ import annotations

import argparse
import tempfile
from pathlib import Path

from contenders import ours, pattern_file
from tables import cost, heading, row
from timing import race

# A name after `golly:` is in Golly's collection, and one after `large:` is in the folder given.
QUESTIONS = (
    "identify r-pentomino",
    "identify acorn",
    "identify golly:lidka-predecessor",
    "identify large:die-1120271",
    "identify golly:demonoid-c512-hashlife-friendly --period 2097152",
    "identify puffer-train",
    "growth gosper-gun",
    "growth block-laying-switch-engine",
    "growth golly:ark1",
    "growth spacefiller",
    "growth golly:breeder",
    "growth golly:LWSS-breeder",
    "growth golly:loggrow-corder",
    "growth large:sawtooth177",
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


def source_of(word: str, scratch: Path, large: Path) -> str | Path:
    match word.split(":"):
        case ["golly", name]:
            return pattern_file(name, scratch)
        case ["large", name]:
            return pattern_file(name, scratch, large)
    return word


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("large", type=Path, help="a folder with die-1120271 and sawtooth177")
    parser.add_argument("--runs", type=int, default=3, help="runs to take each median of")
    arguments = parser.parse_args()
    heading("`hashlife ...`", "Cost")
    with tempfile.TemporaryDirectory() as scratch:
        for question in QUESTIONS:
            command, word, *options = question.split()
            source = source_of(word, Path(scratch), arguments.large)
            [result] = race({"hashlife": ours(command, source, *options)}, arguments.runs).values()
            row(f"`{' '.join([command, word.rpartition(':')[2], *options])}`", cost(result))


if __name__ == "__main__":
    main()

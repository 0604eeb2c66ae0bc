"""Measures this build beside an earlier one, which is installed in another environment.

It needs Debian's `golly` and `time`. Run nothing else meanwhile.
"""

from __future__ import annotations

import argparse
import statistics
import tempfile
from collections.abc import Mapping
from pathlib import Path

from contenders import ours
from hashlife import parse_number
from tables import cost, heading, row
from timing import Contender, race
from workloads import WORKLOADS, pattern_file

# The main benchmark leaves these out. They are of as many kinds as Golly's collection has, so that
# a change which suits only the main workloads is noticed.
OTHER_WORKLOADS = {
    "p103079214841": "2^24",
    "billiard-table": "2^24",
    "Turing-Machine-3-state": "10^8",
    "line-puffer-unstable": "2^16",
    "jagged": "2^23",
    "logarithmic-width": "2^24",
    "metapixel-galaxy": "2^21",
    "traffic-lights-extruder": "2^22",
    "catacryst": "2^32",
    "ark2": "10^9",
}

TABLES = {"leaps": WORKLOADS, "others": OTHER_WORKLOADS}


def print_table(
    workloads: Mapping[str, str], earlier_program: Path, scratch: Path, runs: int
) -> None:
    heading("Pattern", "Generations", "This build", "The earlier", "Speed")
    speeds = []
    for name, generations_text in workloads.items():
        run = ("run", pattern_file(name, scratch), "--to", parse_number(generations_text))
        contenders = {"this": ours(*run), "earlier": Contender([earlier_program, *run])}
        this, earlier = race(contenders, runs).values()
        speed = earlier.seconds / this.seconds
        speeds.append(speed)
        row(name, generations_text, cost(this), cost(earlier), f"{speed:.2f}×")
    row("**geometric mean**", "", "", "", f"**{statistics.geometric_mean(speeds):.2f}×**")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", type=Path, help="the earlier build's `hashlife`")
    parser.add_argument("--runs", type=int, default=7, help="runs to take each median of")
    parser.add_argument("--only", choices=TABLES, action="append", help="print only this table")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for name in arguments.only or TABLES:
            print_table(TABLES[name], arguments.command, Path(scratch), arguments.runs)


if __name__ == "__main__":
    main()

"""Measures this build beside an earlier one, which is installed in another environment.

It needs Debian's `golly` and `time`. Run nothing else meanwhile.
"""

from __future__ import annotations

import argparse
import statistics
import tempfile
from pathlib import Path

from contenders import WORKLOADS, count, ours, pattern_file
from tables import cost, heading, row
from timing import Contender, race

# Patterns that the main benchmark leaves out, of as many kinds as Golly's collection has.
OTHERS = {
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", type=Path, help="the earlier build's `hashlife`")
    parser.add_argument("--runs", type=int, default=7, help="runs to take each median of")
    parser.add_argument("--only", choices=["leaps", "others"], help="print only this table")
    arguments = parser.parse_args()
    tables = {"leaps": WORKLOADS, "others": OTHERS}
    with tempfile.TemporaryDirectory() as scratch:
        for table in [arguments.only] if arguments.only else tables:
            heading("Pattern", "Generations", "This build", "The earlier", "Speed")
            ratios = []
            for name, written in tables[table].items():
                run = ("run", pattern_file(name, Path(scratch)), "--to", count(written))
                contenders = {"this": ours(*run), "earlier": Contender([arguments.command, *run])}
                this, earlier = race(contenders, arguments.runs).values()
                ratios.append(earlier.seconds / this.seconds)
                row(name, written, cost(this), cost(earlier), f"{ratios[-1]:.2f}×")
            row("**geometric mean**", "", "", "", f"**{statistics.geometric_mean(ratios):.2f}×**")


if __name__ == "__main__":
    main()

"""Measures random soups against Golly's QuickLife, which is the best rival on chaos.

It needs Debian's `golly` and `time`. Run nothing else meanwhile.
"""

from __future__ import annotations

import argparse
import tempfile
from pathlib import Path

from contenders import golly, ours
from tables import cost, heading, row
from timing import race
from workloads import Soup, soup_file

SOUPS = [
    Soup("B3/S23", side=4096, generations=2048),
    Soup("B3678/S34678", side=2048, generations=4096),
    Soup("B36/S125", side=3000, generations=3000),
    Soup("B35/S236", side=64, generations=8192),
    Soup("B3/S2-i34q", side=2048, generations=4096),
    Soup("B2-a/S12", side=2048, generations=4096),
    Soup("B3-cnqy/S23-a4ik", side=4000, generations=2000),
    Soup("B2k3/S23", side=64, generations=8192),
    # This rule stays chaotic, and has too many letters for the kernel to find a circuit for it.
    Soup("B2ek3-cq4jt5ry6a/S1c23-y4ikw5n6e", side=1024, generations=1024),
]


def print_row(soup: Soup, scratch: Path, runs: int) -> None:
    path = soup_file(scratch, soup.side, soup.rule)
    contenders = {
        "hashlife": ours("run", path, "--to", soup.generations, "--threads", 2),
        "QuickLife": golly(path, soup.generations, quicklife=True),
    }
    own, rival = race(contenders, runs).values()
    speed = rival.seconds / own.seconds
    row(
        soup.rule,
        f"{soup.side}²",
        f"{soup.generations:,}",
        cost(own),
        cost(rival),
        f"{speed:.1f}×",
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=3, help="runs to take each median of")
    parser.add_argument("--rule", action="append", help="measure only this rule's rows")
    arguments = parser.parse_args()
    heading("Rule", "Soup", "Generations", "2 threads", "QuickLife", "Speed")
    with tempfile.TemporaryDirectory() as scratch:
        for soup in SOUPS:
            if arguments.rule is None or soup.rule in arguments.rule:
                print_row(soup, Path(scratch), arguments.runs)


if __name__ == "__main__":
    main()

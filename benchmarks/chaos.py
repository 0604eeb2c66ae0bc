"""Measures chaos, where the best rival is Golly's QuickLife.

It needs bgolly and GNU time. Run nothing else meanwhile.
"""

from __future__ import annotations

import argparse
import tempfile
from pathlib import Path

from contenders import golly, ours, soup_file
from tables import cost, heading, row
from timing import race

# It stays chaotic, and has too many letters for a circuit.
INTRICATE = "B2ek3-cq4jt5ry6a/S1c23-y4ikw5n6e"

# Each is a rule, the side of a soup, and the generations that it is run for.
SOUPS = [
    ("B3/S23", 4096, 2048),
    ("B3678/S34678", 2048, 4096),
    ("B36/S125", 3000, 3000),
    ("B35/S236", 64, 8192),
    ("B3/S2-i34q", 2048, 4096),
    ("B2-a/S12", 2048, 4096),
    ("B3-cnqy/S23-a4ik", 4000, 2000),
    ("B2k3/S23", 64, 8192),
    (INTRICATE, 1024, 1024),
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=3, help="runs to take each median of")
    parser.add_argument("--rule", action="append", help="measure only this rule's rows")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        heading("Rule", "Soup", "Generations", "2 threads", "QuickLife", "Speed")
        for rule, side, generations in SOUPS:
            if arguments.rule and rule not in arguments.rule:
                continue
            soup = soup_file(Path(scratch), side, rule)
            contenders = {
                "ours": ours("run", soup, "--to", generations, "--threads", 2),
                "QuickLife": golly(soup, generations, quicklife=True),
            }
            mine, quick = race(contenders, arguments.runs).values()
            speed = f"{quick.seconds / mine.seconds:.1f}×"
            row(rule, f"{side}²", f"{generations:,}", cost(mine), cost(quick), speed)


if __name__ == "__main__":
    main()

"""Measures chaos, where Golly's best method is QuickLife.

It needs what compare.py needs. Run nothing else meanwhile.
"""

from __future__ import annotations

import argparse
import tempfile
from pathlib import Path

import hashlife
from contenders import golly, job, ours, prepare_rivals, soup_file
from tables import cost, heading, row
from timing import race

LIFELIB_SECONDS = 20

# It stays chaotic, and has too many letters for a circuit.
INTRICATE = "B2ek3-cq4jt5ry6a/S1c23-y4ikw5n6e"

# Each is a rule, the side of a soup, and the generations that it is run for.
SOUPS = [
    *((rule, side, 4096) for rule in ("B3/S23", "B3678/S34678") for side in (2048, 4096)),
    ("B35/S236", 64, 16384),
    ("B3/S2-i34q", 2048, 1024),
    ("B3/S2-i34q", 2048, 4096),
    ("B2-a/S12", 2048, 4096),
    ("B2k3/S23", 64, 8192),
    (INTRICATE, 1024, 4096),
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=3, help="runs to take each median of")
    parser.add_argument("--rule", action="append", help="measure only this rule's rows")
    arguments = parser.parse_args()
    paths = ["avx2", "avx512"] if hashlife.Engine().vector_path == "avx512" else ["avx2"]
    with tempfile.TemporaryDirectory() as scratch:
        heading("Rule", "Soup", "Generations", *paths, "QuickLife", "lifelib", "Speed")
        for rule, side, generations in SOUPS:
            if arguments.rule and rule not in arguments.rule:
                continue
            prepare_rivals(Path(scratch), rule)
            soup = soup_file(Path(scratch), side, rule)
            run = ("run", soup, "--to", generations, "--threads", 2)
            contenders = {path: ours(*run, HASHLIFE_VECTOR_PATH=path) for path in paths}
            contenders["QuickLife"] = golly(soup, generations, quicklife=True)
            contenders["lifelib"] = job("lifelib", "leap", soup, generations).within(
                LIFELIB_SECONDS
            )
            *mine, quick, lifelib = race(contenders, arguments.runs).values()
            best = min(rival.seconds for rival in (quick, lifelib) if rival.has_finished)
            speeds = ", ".join(f"{best / result.seconds:.1f}×" for result in mine)
            row(rule, f"{side}²", f"{generations:,}", *map(cost, (*mine, quick, lifelib)), speeds)


if __name__ == "__main__":
    main()

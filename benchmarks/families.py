"""Measures rules of many states, and bounded grids, against Golly.

It needs bgolly and GNU time. Run nothing else meanwhile.
"""

from __future__ import annotations

import argparse
import statistics
import tempfile
from pathlib import Path

import numpy as np

import hashlife
from contenders import GOLLY_PATTERNS, count, golly, ours, pattern_file
from tables import cost, heading, row
from timing import race

MACHINES = {
    "primes": "2^24",
    "Evoloop": "2^14",
    "SDSR-Loop": "2^13",
    "Goucher-replicator": "2^24",
    "Devore-rep": "2^25",
    "LangtonsAnt_LLRR": "2^20",
    "Perfectionist": "2^21",
}

# Each is a rule, the side of a soup, and the generations that it is run for.
CHAOS = [("/2/3", 256, 1024), ("345/2/4", 256, 2048), ("3467/25/6", 256, 1024)]
GRIDS = [
    ("B3/S23:T1000,1000", 1000, 4096),
    ("B3/S23:P1000,1000", 1000, 2048),
    ("B3/S23:K500*,500", 500, 2048),
    ("B35/S236:S100", 100, 32768),
    ("345/2/4:T300,300", 300, 1024),
]


def speed_on(title: str, path: Path, generations: int, runs: int) -> float:
    rule = hashlife.load(path).rule
    algorithm = "RuleLoader" if rule.meaning.tree else "Generations" if rule.states > 2 else None
    options = ("-a", algorithm, "-s", f"{GOLLY_PATTERNS.parent}/Rules/") if algorithm else ()
    contenders = {
        "ours": ours("run", path, "--to", generations, "--threads", 2),
        "golly": golly(path, generations, *options, quicklife=not algorithm),
    }
    mine, theirs = race(contenders, runs).values()
    speed = theirs.seconds / mine.seconds
    row(title, f"{generations:,}", cost(mine), cost(theirs), f"{speed:.1f}×")
    return speed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=3, help="runs to take each median of")
    runs = parser.parse_args().runs
    with tempfile.TemporaryDirectory() as scratch:
        heading("Pattern", "Generations", "hashlife", "Golly", "Speed")
        speeds = [
            speed_on(name, pattern_file(name, Path(scratch)), count(generations), runs)
            for name, generations in MACHINES.items()
        ]
        row("**geometric mean**", "", "", "", f"**{statistics.geometric_mean(speeds):.1f}×**")
        for rule, side, generations in CHAOS + GRIDS:
            cells = np.random.default_rng(1).integers(2, size=(side, side))
            soup = hashlife.Pattern.from_array(cells, rule, x=-(side // 2), y=-(side // 2))
            soup.save(path := Path(scratch, "soup.rle"))
            speed_on(f"{side}² in `{rule}`", path, generations, runs)


if __name__ == "__main__":
    main()

"""Checks the verdicts and the census of seeded soups against the tests' twin in plain Python.

python benchmarks/twin_soups.py --count 1000 B3/S23 B36/S23
"""

from __future__ import annotations

import argparse
import runpy
import sys
from collections import Counter
from pathlib import Path

import hashlife
from tables import heading, row

FATE = runpy.run_path(str(Path(__file__).parent.parent / "tests" / "twin.py"))["fate"]
FAR = 10**8 + 7


def disagreements(rule: str, count: int) -> int:
    """It also compares a far generation, which the plain recursion gives, cell for cell."""
    found = hashlife.analysis.SoupSearch("twin_", rule=rule).run(count)
    engine = hashlife.Engine("1G", threads=1, method="hashlife")
    total, faults = Counter[str](), 0
    for seed in sorted({f"twin_{n}" for n in range(count)} - dict(found.unsettled).keys()):
        soup = hashlife.soup(seed, rule=rule, engine=engine)
        settles_at = soup.identify().settles_at or 0
        twin_settles_at, census, foreseen = FATE(soup, soup.rule, settles_at)
        total += census
        if (twin_settles_at, census, foreseen(FAR)) != (
            settles_at,
            soup.census(),
            sorted(soup[FAR]),
        ):
            print(f"{seed} in {rule} disagrees", file=sys.stderr)
            faults += 1
    faults += total != found.census
    row(rule, f"{count:,}", len(found.unsettled), f"{total.total():,}", faults)
    return faults


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rules", nargs="+")
    parser.add_argument("--count", type=int, default=1000, help="how many soups in each rule")
    options = parser.parse_args()
    heading("Rule", "Soups", "Unsettled", "Objects", "Disagreements")
    return min(sum(disagreements(rule, options.count) for rule in options.rules), 1)


if __name__ == "__main__":
    sys.exit(main())

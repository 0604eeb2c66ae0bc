"""Checks hashlife's answers for seeded soups against tests/twin.py, a plain Python ash analysis.

It times nothing. It is here because it takes too long for the test suite. For example:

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

# The tests are not a package, so the twin is loaded by its path.
TWIN_PATH = Path(__file__).parent.parent / "tests" / "twin.py"
TWIN = runpy.run_path(str(TWIN_PATH))
twin_fate = TWIN["fate"]
cells_of = TWIN["cells_of"]

SEED_ROOT = "twin_"

# The twin's prediction of this generation is compared, cell for cell, with a run to it.
FAR_GENERATION = 10**8 + 7


def check_soup(soup: hashlife.Pattern) -> tuple[bool, Counter[str]]:
    """Returns whether hashlife and the twin agree about a soup, and the twin's census of it."""
    settles_at = soup.identify().settles_at or 0
    twin_settles_at, twin_census, twin_cells_at = twin_fate(cells_of(soup), soup.rule, settles_at)
    agrees = (
        twin_settles_at == settles_at
        and twin_census == soup.census()
        and twin_cells_at(FAR_GENERATION) == sorted(cells_of(soup[FAR_GENERATION]))
    )
    return agrees, twin_census


def check_rule(rule: str, count: int) -> int:
    """Checks a search and each of its soups that settled, and returns how many checks failed."""
    found = hashlife.analysis.SoupSearch(SEED_ROOT, rule=rule).run(count)
    seeds = {f"{SEED_ROOT}{number}" for number in range(count)}
    unsettled_seeds = {seed for seed, _ in found.unsettled}

    # This engine takes no shortcuts, so its far generation does not rest on the ash analysis.
    engine = hashlife.Engine(memory="1G", threads=1, method="hashlife")
    twin_total = Counter[str]()
    disagreements = 0
    for seed in sorted(seeds - unsettled_seeds):
        agrees, twin_census = check_soup(hashlife.soup(seed, rule=rule, engine=engine))
        twin_total += twin_census
        if not agrees:
            print(f"{seed} in {rule} disagrees", file=sys.stderr)
            disagreements += 1
    if twin_total != found.census:
        disagreements += 1
    row(rule, f"{count:,}", len(found.unsettled), f"{twin_total.total():,}", disagreements)
    return disagreements


def main() -> int:
    """Returns the exit status, which is 1 if anything disagrees."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rules", nargs="+")
    parser.add_argument("--count", type=int, default=1000, help="how many soups in each rule")
    arguments = parser.parse_args()
    heading("Rule", "Soups", "Unsettled", "Objects", "Disagreements")
    disagreements = sum(check_rule(rule, arguments.count) for rule in arguments.rules)
    return 1 if disagreements else 0


if __name__ == "__main__":
    sys.exit(main())

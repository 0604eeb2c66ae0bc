"""The loops that searches.py times. Each prints its processor time, without that of starting up.

search_jobs.py search COUNT     the built-in search of soups
search_jobs.py MAKER COUNT      the same soups, made by the user and given to `identify_many`
search_jobs.py undecided TO     the mean time for an undecided seed, in a sweep of rules
"""

from __future__ import annotations

import itertools
import sys
import time
from collections.abc import Callable
from typing import Any

import hashlife
from hashlife.analysis import SoupSearch, identify_many

SEED_ROOT = "bench_"

# For each way to make a pattern, this has the function, and how to get its argument from a soup.
MAKERS: dict[str, tuple[Callable[[Any], hashlife.Pattern], Callable[[hashlife.Pattern], Any]]] = {
    "soup": (hashlife.soup, lambda soup: str(soup.name).removeprefix("soup:")),
    "from_array": (hashlife.Pattern.from_array, lambda soup: soup.to_array()),
    "from_cells": (hashlife.Pattern.from_cells, list),
    "loads": (hashlife.loads, lambda soup: soup.replace(name="").dumps()),
}


def time_search(count: int) -> float:
    began = time.process_time()
    SoupSearch(SEED_ROOT, threads=1).run(count)
    return time.process_time() - began


def time_own_soups(maker: str, count: int) -> float:
    make, argument_for = MAKERS[maker]
    other_engine = hashlife.Engine()  # The timed loop must not find the soups already made.
    soups = (hashlife.soup(f"{SEED_ROOT}{number}", engine=other_engine) for number in range(count))
    arguments = [argument_for(soup) for soup in soups]
    began = time.process_time()
    for outcome in identify_many(map(make, arguments), threads=1):
        if outcome.identity is None or outcome.identity.kind == "unknown":
            raise SystemExit(f"a soup was not identified: {outcome}")
    return time.process_time() - began


def time_undecided_seed(to: int) -> float:
    """Sweeps the R-pentomino through 128 rules, and times again those that leave it undecided."""
    seed = hashlife.load("r-pentomino")
    choices = [["B3"], *(["", n] for n in "567"), ["/S"], *(["", n] for n in "1234")]
    patterns = [seed.replace(rule="".join(parts)) for parts in itertools.product(*choices)]
    outcomes = identify_many(patterns, to=to, threads=1)
    undecided = [source for source, found, _ in outcomes if found and found.kind == "unknown"]
    began = time.process_time()
    for _ in identify_many(undecided, to=to, threads=1):
        pass
    return (time.process_time() - began) / len(undecided)


def main(name: str, number: int) -> None:
    if name == "search":
        seconds = time_search(number)
    elif name == "undecided":
        seconds = time_undecided_seed(number)
    else:
        seconds = time_own_soups(name, number)
    print("seconds", seconds)


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))

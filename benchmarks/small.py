"""Times the work on small patterns: soups against an earlier build, and scripts against lifelib.

The earlier build is installed in another environment. Run nothing else meanwhile.
"""

from __future__ import annotations

import argparse
import itertools
import random
import statistics
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import lifelib

import hashlife
from hashlife import Pattern
from tables import heading, row

# Any build can run this. It prints the soups that it identifies in a second.
IDENTIFY = """
import hashlib, sys, time, hashlife
def soup(seed):
    bits = int.from_bytes(hashlib.sha256(seed.encode()).digest())
    cells = [(i % 16, i // 16) for i in range(256) if bits >> 255 - i & 1]
    return hashlife.Pattern.from_cells(cells, engine=engine)
engine = hashlife.Engine(threads=1)
first, *soups = [soup(f"hashlife_{n}") for n in range(1001)]
first.identify()
began = time.perf_counter()
for each in soups:
    each.identify()
print(len(soups) / (time.perf_counter() - began))
"""

SOUPS, COLLISIONS = 100_000, 2000


def identified(python: Path | str) -> float:
    return float(subprocess.run([python, "-Pc", IDENTIFY], check=True, capture_output=True).stdout)


def searched(threads: int) -> float:
    search, began = hashlife.analysis.SoupSearch("hashlife_", threads=threads), time.perf_counter()
    return search.run(SOUPS).soups / (time.perf_counter() - began)


def soups(earlier: Path, runs: int) -> None:
    contenders: dict[str, Callable[[], float]] = {
        "`identify()`, in the earlier build": lambda: identified(earlier),
        "`identify()`": lambda: identified(sys.executable),
        "`soups`, on one thread": lambda: searched(1),
        "`soups`, on two": lambda: searched(2),
    }
    paces = [[pace() for pace in contenders.values()] for _ in range(runs)]
    medians = [statistics.median(column) for column in zip(*paces, strict=True)]
    heading("Soups in Life", "A second", "Speed")
    for name, pace in zip(contenders, medians, strict=True):
        row(name, f"{pace:,.0f}", f"{pace / medians[0]:.3g}×")


def collision(glider: Any, chance: random.Random) -> Any:
    """Three gliders that head for one spot. Both libraries take the same calls."""
    turns = chance.sample(["identity", "rot90", "rot180", "rot270"], 3)
    first, second, third = (
        glider[chance.randrange(8)].shift(12 + chance.randrange(-3, 4), 12).transform(turn)
        for turn in turns
    )
    return first + second + third


def lifelib_census(pattern: Any) -> Counter[str]:
    """As scripts do it: run till the population repeats, and name the pieces. It proves nothing."""
    populations: list[int] = []
    while len(populations) < 4 or len(set(populations[-4:])) > 1:
        pattern = pattern[24]
        populations.append(pattern.population)
    pieces = pattern.components(halo="b3o$5o$5o$5o$b3o!")
    options = {"return_apgcode": True, "eventual_oscillator": False, "verbose": False, "maxexp": 8}
    return Counter(each.oscar(**options).get("apgcode") for each in pieces)


def microseconds(job: Callable[[Any], object], inputs: Sequence[Any]) -> float:
    job(inputs[0])
    began = time.perf_counter()
    for each in itertools.islice(inputs, 1, None):
        job(each)
    return (time.perf_counter() - began) / (len(inputs) - 1) * 1e6


def scripts() -> None:
    tree = lifelib.load_rules("b3s23").lifetree(n_layers=1)

    def theirs(pattern: Pattern) -> Any:
        x, y, _, _ = pattern.bounding_box or (0, 0, 0, 0)
        return tree.pattern("".join(pattern.dumps().partition("B3/S23")[2].split())).shift(x, y)

    def race(
        name: str,
        ours: Callable[[Any], object],
        its: Callable[[Any], object],
        inputs: Sequence[Any],
    ) -> None:
        converted = [theirs(each) if isinstance(each, Pattern) else each for each in inputs]
        own, rival = microseconds(ours, inputs), microseconds(its, converted)
        row(name, f"{own:,.0f} µs", f"{rival:,.0f} µs", f"{rival / own:.1f}×")

    def fill(_: object) -> None:
        tree.pattern()[0:100, 0:77] = 1

    ashes = [
        ash for n in range(1500) if 200 < (ash := hashlife.soup(str(n))[4000]).population < 600
    ]
    still = [part for ash in ashes if (part := ash.crop(-150, -150, 300, 300))[2] == part]
    own = (
        hashlife.load("glider"),
        Pattern.rectangle(-1, -1, 3, 3),
        hashlife.load("block"),
        Pattern.rectangle(-1, -1, 4, 4),
    )
    (glider, halo, block, ring), (its_glider, its_halo, its_block, its_ring) = own, map(theirs, own)

    heading("Job", "hashlife", "lifelib", "Speed")
    race(
        "The census of a three-glider collision",
        lambda seed: collision(glider, random.Random(seed)).census(),
        lambda seed: lifelib_census(collision(its_glider, random.Random(seed))),
        range(COLLISIONS),
    )
    race("`components`", Pattern.components, lambda ash: ash.components(), ashes)
    race("`convolve`", lambda ash: ash.convolve(halo), lambda ash: ash.convolve(its_halo), ashes)
    race(
        "`find`, with a mask",
        lambda ash: ash.find(block, dead=ring),
        lambda ash: ash.match(its_block, dead=its_ring),
        ashes,
    )
    race("`octodigest`", lambda ash: ash.octodigest, lambda ash: ash.octodigest(), ashes)
    race("`p[-n]`", lambda ash: ash[-101], lambda ash: ash[-101], still)
    race("`rectangle`", lambda _: Pattern.rectangle(0, 0, 100, 77), fill, range(200))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python", type=Path, help="the earlier build's `python`")
    parser.add_argument("--runs", type=int, default=3, help="runs to take each median of")
    arguments = parser.parse_args()
    scripts()
    soups(arguments.python, arguments.runs)


if __name__ == "__main__":
    main()

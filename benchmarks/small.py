"""Times the work on small patterns: scripts against lifelib, and soups against an earlier build.

It needs the `benchmark` extra, and an earlier build that is installed in another environment. Run
nothing else meanwhile.
"""

from __future__ import annotations

import argparse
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

SEARCHED_SOUPS = 100_000
COLLISIONS = 2000
RECTANGLES = 200

# This script prints how many soups it identifies in a second. It makes the soups itself, so that
# it also runs in a build that has no `hashlife.soup`. The first soup only warms up.
IDENTIFY_SCRIPT = """
import hashlib
import time

import hashlife

engine = hashlife.Engine(threads=1)

def soup(seed):
    digest = int.from_bytes(hashlib.sha256(seed.encode()).digest())
    bits = format(digest, "0256b")
    cells = [(index % 16, index // 16) for index, bit in enumerate(bits) if bit == "1"]
    return hashlife.Pattern.from_cells(cells, engine=engine)

first, *soups = [soup(f"hashlife_{n}") for n in range(1001)]
first.identify()
began = time.perf_counter()
for each in soups:
    each.identify()
print(len(soups) / (time.perf_counter() - began))
"""

# This is a pattern of either library. lifelib has no type annotations.
AnyPattern = Any


def identified_per_second(python: Path | str) -> float:
    """Returns the pace of `identify` in the build that this Python has installed."""
    script = subprocess.run([python, "-P", "-c", IDENTIFY_SCRIPT], check=True, capture_output=True)
    return float(script.stdout)


def searched_per_second(threads: int) -> float:
    """Returns the pace of a soup search in this build."""
    search = hashlife.analysis.SoupSearch("hashlife_", threads=threads)
    began = time.perf_counter()
    census = search.run(SEARCHED_SOUPS)
    return census.soups / (time.perf_counter() - began)


def print_soups_table(earlier_python: Path, runs: int) -> None:
    baseline = "`identify()`, in the earlier build"
    contenders: dict[str, Callable[[], float]] = {
        baseline: lambda: identified_per_second(earlier_python),
        "`identify()`": lambda: identified_per_second(sys.executable),
        "`soups`, on one thread": lambda: searched_per_second(threads=1),
        "`soups`, on two": lambda: searched_per_second(threads=2),
    }
    paces: dict[str, list[float]] = {title: [] for title in contenders}
    for _ in range(runs):
        for title, measure_pace in contenders.items():
            paces[title].append(measure_pace())

    heading("Soups in Life", "A second", "Speed")
    baseline_pace = statistics.median(paces[baseline])
    for title in contenders:
        pace = statistics.median(paces[title])
        row(title, f"{pace:,.0f}", f"{pace / baseline_pace:.3g}×")


def collision(glider: AnyPattern, seed: int) -> AnyPattern:
    """Returns three gliders that head for one spot, in random phases and lanes."""
    chance = random.Random(seed)
    gliders = []
    for turn in chance.sample(["identity", "rot90", "rot180", "rot270"], 3):
        phase = chance.randrange(8)
        lane = chance.randrange(-3, 4)
        gliders.append(glider[phase].shift(12 + lane, 12).transform(turn))
    first, second, third = gliders
    return first + second + third


def lifelib_census(pattern: AnyPattern) -> Counter[str]:
    """Takes a census as lifelib's scripts usually do, which proves nothing.

    The pattern is run until four samples of its population agree, and its pieces are then named.
    """
    populations: list[int] = []
    while len(populations) < 4 or len(set(populations[-4:])) > 1:
        pattern = pattern[24]
        populations.append(pattern.population)
    census = Counter[str]()
    for piece in pattern.components(halo="b3o$5o$5o$5o$b3o!"):
        facts = piece.oscar(return_apgcode=True, eventual_oscillator=False, verbose=False, maxexp=8)
        census[facts.get("apgcode")] += 1
    return census


def sample_ashes() -> list[Pattern]:
    """Returns what some soups have become by generation 4,000, where that has 200 to 600 cells."""
    late_soups = (hashlife.soup(str(seed))[4000] for seed in range(1500))
    return [ash for ash in late_soups if 200 < ash.population < 600]


def periodic_centres(ashes: Sequence[Pattern]) -> list[Pattern]:
    """Cuts the escaping gliders off each ash, and returns the centres that then have period 2."""
    centres = (ash.crop(-150, -150, 300, 300) for ash in ashes)
    return [centre for centre in centres if centre[2] == centre]


def microseconds_each(job: Callable[[Any], object], inputs: Sequence[Any]) -> float:
    """Returns the mean time of a job on these inputs. The first input only warms up."""
    first, *timed = inputs
    job(first)
    began = time.perf_counter()
    for each in timed:
        job(each)
    return (time.perf_counter() - began) / len(timed) * 1e6


class ScriptRace:
    """Times the same jobs in hashlife and in lifelib."""

    def __init__(self) -> None:
        self.lifetree = lifelib.load_rules("b3s23").lifetree(n_layers=1)

    def in_lifelib(self, pattern: Pattern) -> AnyPattern:
        """Returns a lifelib pattern with the same cells in the same places."""
        box = pattern.bounding_box
        assert box
        # lifelib is given only the runs of the RLE, which follow the rule in its header.
        _, _, lines = pattern.dumps().partition("B3/S23")
        runs = "".join(lines.split())
        return self.lifetree.pattern(runs).shift(box.x, box.y)

    def print_row(
        self,
        title: str,
        inputs: Sequence[Any],
        *,
        ours: Callable[[Any], object],
        theirs: Callable[[Any], object],
    ) -> None:
        """Times both jobs on the inputs. Inputs that are patterns are converted beforehand."""
        their_inputs = inputs
        if isinstance(inputs[0], Pattern):
            their_inputs = [self.in_lifelib(each) for each in inputs]
        own = microseconds_each(ours, inputs)
        rival = microseconds_each(theirs, their_inputs)
        row(title, f"{own:,.0f} µs", f"{rival:,.0f} µs", f"{rival / own:.1f}×")


def print_scripts_table() -> None:
    race = ScriptRace()
    ashes = sample_ashes()
    centres = periodic_centres(ashes)

    glider = hashlife.load("glider")
    halo = Pattern.rectangle(-1, -1, 3, 3)
    block = hashlife.load("block")
    around_block = Pattern.rectangle(-1, -1, 4, 4)
    their_glider = race.in_lifelib(glider)
    their_halo = race.in_lifelib(halo)
    their_block = race.in_lifelib(block)
    their_around_block = race.in_lifelib(around_block)

    def fill_in_lifelib(_: object) -> None:
        race.lifetree.pattern()[0:100, 0:77] = 1

    heading("Job", "hashlife", "lifelib", "Speed")
    race.print_row(
        "The census of a three-glider collision",
        range(COLLISIONS),
        ours=lambda seed: collision(glider, seed).census(),
        theirs=lambda seed: lifelib_census(collision(their_glider, seed)),
    )
    race.print_row(
        "`components`",
        ashes,
        ours=Pattern.components,
        theirs=lambda ash: ash.components(),
    )
    race.print_row(
        "`convolve`",
        ashes,
        ours=lambda ash: ash.convolve(halo),
        theirs=lambda ash: ash.convolve(their_halo),
    )
    race.print_row(
        "`find`, with a mask",
        ashes,
        ours=lambda ash: ash.find(block, dead=around_block),
        theirs=lambda ash: ash.match(their_block, dead=their_around_block),
    )
    race.print_row(
        "`octodigest`",
        ashes,
        ours=lambda ash: ash.octodigest,
        theirs=lambda ash: ash.octodigest(),
    )
    race.print_row(
        "`p[-n]`",
        centres,
        ours=lambda centre: centre[-101],
        theirs=lambda centre: centre[-101],
    )
    race.print_row(
        "`rectangle`",
        range(RECTANGLES),
        ours=lambda _: Pattern.rectangle(0, 0, 100, 77),
        theirs=fill_in_lifelib,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python", type=Path, help="the earlier build's `python`")
    parser.add_argument("--runs", type=int, default=3, help="runs to take each median of")
    arguments = parser.parse_args()
    print_scripts_table()
    print_soups_table(arguments.python, arguments.runs)


if __name__ == "__main__":
    main()

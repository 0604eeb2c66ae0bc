"""Identifies seeded random soups, and checks each proved verdict against a plain simulation.

    python benchmarks/soups.py --count 1000

The judge is a Life on a sorted array of cells, which shares no code with the library.
"""

from __future__ import annotations

import argparse
import random
import statistics
import sys
import time
from collections import Counter

import numpy as np
from numpy.typing import NDArray

from hashlife import Engine, Pattern
from hashlife.analysis import Identity, identify

# A cell is the number y * ROW + x, so moving a pattern is an addition.
Cells = NDArray[np.int64]
ROW = 1 << 32
BLOCK = np.array([dy * ROW + dx for dy in (-1, 0, 1) for dx in (-1, 0, 1)])

# The period of every object that soups commonly leave divides this.
LAP = 120
LEAST_LAPS = 10
DISTANT_LAPS = 10**6


def step(cells: Cells, generations: int = 1) -> Cells:
    for _ in range(generations):
        places, counts = np.unique(BLOCK[:, None] + cells, return_counts=True)
        cells = np.sort(np.concatenate([places[counts == 3], common(places[counts == 4], cells)]))
    return cells


def common(a: Cells, b: Cells) -> Cells:
    return np.intersect1d(a, b, assume_unique=True)


def cells_of(pattern: Pattern) -> Cells:
    x, y = pattern.cells().T
    return np.asarray(y * ROW + x)


def courses(cells: Cells) -> list[tuple[Cells, int]]:
    """Late ash as the cells that stay, glide or fly, each with how far they move in a lap."""
    later = step(cells, LAP)
    moves = [0]
    moves += [LAP // 4 * (dy * ROW + dx) for dx in (-1, 1) for dy in (-1, 1)]
    moves += [LAP // 2 * move for move in (1, -1, ROW, -ROW)]
    farther = step(later, LAP)
    parts = []
    for move in moves:
        part = common(common(cells, later - move), farther - 2 * move)
        parts.append((part, move))
        cells, later, farther = (
            np.setdiff1d(state, part + laps * move, assume_unique=True)
            for laps, state in enumerate((cells, later, farther))
        )
    return parts


def carried(parts: list[tuple[Cells, int]], laps: int) -> Cells:
    return np.sort(np.concatenate([cells + laps * move for cells, move in parts]))


def cell_generations(cells: Cells) -> int:
    """The population summed over a lap."""
    total = 0
    for _ in range(LAP):
        total, cells = total + len(cells), step(cells)
    return total


def fault(soup: Pattern, identity: Identity, weights: dict[str, int]) -> str | None:
    """What the plain simulation finds wrong with a verdict of `dies` or `stabilises`."""
    if not identity.settles_at:
        return "a soup is not settled from the start"
    before = step(cells_of(soup), identity.settles_at - 1)
    settled = step(before)
    if identity.kind == "dies":
        return None if len(before) and not len(settled) else "it does not die then"

    laps = max(LEAST_LAPS, identity.settles_at // LAP)
    late = step(before, laps * LAP)
    parts = courses(step(late))
    if not np.array_equal(carried(parts, -laps), settled):
        return "it is not settled then"
    if np.array_equal(carried(courses(late), -laps), before):
        return "it is settled a generation sooner"
    distant = soup.advance(identity.settles_at + (laps + DISTANT_LAPS) * LAP)
    if not np.array_equal(carried(parts, DISTANT_LAPS), cells_of(distant)):
        return "something collides later"

    census = identity.census or {}
    for code in census.keys() - weights.keys():
        weights[code] = cell_generations(cells_of(soup.engine.loads(code)))
    if sum(count * weights[code] for code, count in census.items()) != cell_generations(settled):
        return "the census does not add up to the population"
    return None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=1000, help="how many soups")
    parser.add_argument("--seed", type=int, default=0, help="the first soup's seed")
    parser.add_argument("--size", type=int, default=16, help="the side of a soup")
    options = parser.parse_args()

    engine = Engine("1G", threads=1)
    verdicts: Counter[str] = Counter()
    objects: Counter[str] = Counter()
    weights: dict[str, int] = {}
    seconds, faults, longest = [], 0, 0
    for seed in range(options.seed, options.seed + options.count):
        chance, side = random.Random(seed), range(options.size)
        grid = [[chance.random() < 0.5 for _ in side] for _ in side]
        soup = Pattern.from_array(grid, engine=engine)
        began = time.perf_counter()
        identity = identify(soup)
        seconds.append(time.perf_counter() - began)
        verdicts[f"{identity.kind} ({identity.certainty})"] += 1
        objects.update(identity.census or {})
        longest = max(longest, identity.settles_at or 0)
        if identity.certainty == "proved" and (reason := fault(soup, identity, weights)):
            faults += 1
            print(f"seed {seed}: {identity.kind} at {identity.settles_at}, but {reason}")

    print("verdicts:", dict(verdicts.most_common()))
    print("objects:", dict(objects.most_common()))
    print(f"longest life: {longest:,} generations")
    print(f"seconds a soup: median {statistics.median(seconds):.3f}, most {max(seconds):.2f}")
    print(f"disagreements with plain simulation: {faults}")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())

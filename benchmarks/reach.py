"""Counts the patterns of Golly's collection that each program takes to 10^9 in ten seconds.

It needs Debian's `golly` and `time`, and the `benchmark` extra. Run nothing else meanwhile.
"""

from __future__ import annotations

import argparse
import tempfile
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path

import hashlife
from contenders import job, ours, prepare_rivals, verbose_golly
from timing import Contender, race
from workloads import GOLLY_PATTERNS

GENERATIONS = 10**9
SECONDS = 10
FOLDERS = ("Life", "HashLife")

CONTENDERS: dict[str, Callable[[Path], Contender]] = {
    "hashlife": lambda path: ours("run", path, "--to", GENERATIONS, "--memory", "5G"),
    "Golly": lambda path: verbose_golly(path, GENERATIONS),
    "lifelib": lambda path: job("lifelib", "leap", path, GENERATIONS),
    "StreamLife": lambda path: job("streamlife", "leap", path, GENERATIONS),
}


def life_patterns(scratch: Path) -> Iterator[Path]:
    """Copies each pattern whose rule is Life, and yields the path of the copy.

    A copy is a macrocell file at generation 0, which every contender can read.
    """
    warnings.simplefilter("ignore")
    for folder in FOLDERS:
        for source in sorted((GOLLY_PATTERNS / folder).rglob("*.*")):
            try:
                pattern = hashlife.Engine().load(source)
            except hashlife.HashlifeError:
                continue  # The collection also has scripts and archives.
            if pattern.rule == "B3/S23":
                name, _, _ = source.name.partition(".")
                copy = scratch / f"{name}.mc"
                pattern.replace(generation=0, comments=()).save(copy)
                yield copy


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=CONTENDERS, action="append", help="run only this one")
    arguments = parser.parse_args()
    programs = arguments.only or list(CONTENDERS)

    missed: dict[str, list[str]] = {program: [] for program in programs}
    with tempfile.TemporaryDirectory() as scratch:
        paths = list(life_patterns(Path(scratch)))
        prepare_rivals(Path(scratch))
        for path in paths:
            contenders = {name: CONTENDERS[name](path).within(SECONDS) for name in programs}
            for program, result in race(contenders, runs=1).items():
                if not result.has_finished:
                    missed[program].append(path.stem)

    for program, names in missed.items():
        reached = len(paths) - len(names)
        print(f"{program}: {reached} of {len(paths)}. Not: {', '.join(names)}")


if __name__ == "__main__":
    main()

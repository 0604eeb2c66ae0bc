"""Measures searches of soups and of rules, on one thread, beside an earlier build.

It needs Debian's `time`, and takes about two minutes. Run nothing else meanwhile. For example:

    python benchmarks/searches.py OTHER/bin/hashlife
"""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

from contenders import ours
from search_jobs import MAKERS, SEED_ROOT
from tables import heading, row
from timing import Contender, race

JOBS_SCRIPT = Path(__file__).with_name("search_jobs.py")

OWN_SOUPS = 10_000

# Each of these is a rule, and how many of its soups the command is to count.
SEARCHES = {"Life": 40_000, "HighLife": 5000}

LAST_GENERATIONS = (200, 1000)


def job(python: Path, *arguments: object) -> Contender:
    return Contender([python, JOBS_SCRIPT, *arguments])


def print_own_soups(runs: int) -> None:
    """Times a user's whole loop, which makes each soup and then looks at its identity."""
    heading("Soups in Life", "A second", "Speed")
    python = Path(sys.executable)
    contenders = {"the built-in search": job(python, "search", OWN_SOUPS)}
    for maker in MAKERS:
        contenders[f"`identify_many`, from `{maker}`"] = job(python, maker, OWN_SOUPS)
    results = race(contenders, runs)
    built_in = results["the built-in search"].seconds
    for name, result in results.items():
        row(name, f"{OWN_SOUPS / result.seconds:,.0f}", f"{built_in / result.seconds:.2f}×")


def print_searches(earlier_program: Path, runs: int) -> None:
    heading("Search", "This build", "The earlier", "Speed")
    for rule, count in SEARCHES.items():
        soups = ("soups", "--seed", SEED_ROOT, "--rule", rule, "--count", count, "--threads", 1)
        contenders = {
            "this": ours(*soups, "--json"),
            "earlier": Contender([earlier_program, *soups, "--json"]),
        }
        this, earlier = (result.seconds for result in race(contenders, runs).values())
        row(f"{count:,} soups in {rule}", f"{this:.3g} s", f"{earlier:.3g} s", speed(this, earlier))

    for to in LAST_GENERATIONS:
        contenders = {
            "this": job(Path(sys.executable), "undecided", to),
            "earlier": job(earlier_program.with_name("python"), "undecided", to),
        }
        this, earlier = (1000 * result.seconds for result in race(contenders, runs).values())
        title = f"a seed that is undecided at generation {to:,}"
        row(title, f"{this:.3g} ms", f"{earlier:.3g} ms", speed(this, earlier))


def speed(this: float, earlier: float) -> str:
    return f"{earlier / this:.2f}×"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", type=Path, help="the earlier build's `hashlife`")
    parser.add_argument("--runs", type=int, default=3, help="runs to take each median of")
    arguments = parser.parse_args()
    print_own_soups(arguments.runs)
    print_searches(arguments.command, arguments.runs)


if __name__ == "__main__":
    main()

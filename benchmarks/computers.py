"""Measures long runs of the counters and computers that people have built, beside Golly.

It needs Debian's `golly` and `time`, and takes about a quarter of an hour. Run nothing else
meanwhile. To add a column for an earlier build, which is installed in another environment:

    python benchmarks/computers.py FOLDER --earlier OTHER/bin/hashlife
"""

from __future__ import annotations

import argparse
import shutil
import statistics
import tempfile
from collections.abc import Mapping
from pathlib import Path

from contenders import ours, verbose_golly
from hashlife import parse_number
from tables import cost, heading, row
from timing import Contender, race
from workloads import file_of

# This is what Golly is allowed.
MEMORY = "5G"

# These are busy in only one place at a time. Each has the generation that it is taken to.
NARROW_WORKLOADS = {
    "p103079214841": "2^29",
    "mersenne-82589933": "2^29",
    "binary_ruler": "2^32",
    "pi_calculator": "2^34",
    "pi": "2^35",
}

# This computer runs a Lisp program in the rule Varlife, and halts at this generation.
LISP_WORKLOADS = {"QFT_print": "105,413,068"}
LISP_RULE_FILE = "Varlife.rule"

TABLES = ("narrow", "lisp")


def print_table(
    workloads: Mapping[str, str],
    scratch: Path,
    arguments: argparse.Namespace,
    golly_options: tuple[object, ...] = (),
) -> None:
    titles = ["Pattern", "Generations", "hashlife", "Golly", "Speed"]
    if arguments.earlier:
        titles += ["The earlier", "Speed", "Memory"]
    heading(*titles)
    speeds = []
    for name, generations_text in workloads.items():
        path = file_of(name, scratch, arguments.large)
        generations = parse_number(generations_text)
        run = ("run", path, "--to", generations, "--memory", MEMORY, "--threads", 2)
        contenders = {
            "hashlife": ours(*run),
            "Golly": verbose_golly(path, generations, *golly_options),
        }
        if arguments.earlier:
            contenders["earlier"] = Contender([arguments.earlier, *run])
        results = race(contenders, arguments.runs)

        own = results["hashlife"]
        speed = results["Golly"].seconds / own.seconds
        speeds.append(speed)
        cells = [name, generations_text, cost(own), cost(results["Golly"]), f"{speed:.1f}×"]
        if earlier := results.get("earlier"):
            gain = earlier.seconds / own.seconds
            cells += [cost(earlier), f"{gain:.1f}×", f"{own.peak_mb / earlier.peak_mb:.2f}×"]
        row(*cells)
    if len(speeds) > 1:
        row("**geometric mean**", "", "", "", f"**{statistics.geometric_mean(speeds):.1f}×**")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("large", type=Path, help="a folder with the large patterns")
    parser.add_argument("--earlier", type=Path, help="an earlier build's `hashlife`")
    parser.add_argument("--only", choices=TABLES, action="append", help="print only this table")
    parser.add_argument("--runs", type=int, default=3, help="runs to take each median of")
    arguments = parser.parse_args()
    tables = arguments.only or TABLES
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        if "narrow" in tables:
            print_table(NARROW_WORKLOADS, scratch, arguments)
        if "lisp" in tables:
            shutil.copy(arguments.large / LISP_RULE_FILE, scratch)
            print_table(
                LISP_WORKLOADS, scratch, arguments, ("-a", "RuleLoader", "-s", f"{folder}/")
            )


if __name__ == "__main__":
    main()

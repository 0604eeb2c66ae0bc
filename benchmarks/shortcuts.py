"""Measures the two shortcuts, for streams and for what repeats, and the cost of choosing them.

It needs what compare.py needs. Run nothing else meanwhile.
"""

from __future__ import annotations

import argparse
import random
import statistics
import tempfile
from pathlib import Path

import hashlife
from contenders import count, job, ours, pattern_file, prepare_rivals, talking_golly
from tables import cost, heading, row
from timing import race

FAR, RIVALS_SECONDS = 10**18, 10

# Each is a ship, the turn that the two streams are given, and the ships in one stream.
STREAMS = [
    ("glider", "identity", 64_000),
    ("lwss", "identity", 64_000),
    ("lwss", "rot90", 64_000),
]
COLLECTIONS = ("billiard-table", "honey-farm-hasslers", "unique-high-period", "reflectors")
PERIODS = {"caterpillar": 270, "half-baked-knightship": 2_621_440, "0hd-demonoid-p438852": 438_852}
GEMINI_PERIOD = 33_699_586

# No shortcut helps these runs, though several look as if one might.
LARGE = {"stable-telegraph": "2^22", "gemini": "2^17"}
CHOICES = {
    "twinprimes": "10^6",
    "metacatacryst": "2^33",
    "jagged": "2^24",
    "line-puffer-unstable": "2^17",
    "metapixel-p216-gun": "10^9",
    "metapixel-parity64": "2^28",
    **LARGE,
}


def passing_streams(name: str, ships: int) -> hashlife.Pattern:
    """Two streams at uneven intervals, which head for each other in lanes 40 cells apart."""
    chance, ship = random.Random(1), hashlife.load(name)
    dx, dy = ship.identify().displacement or (0, 0)
    phases = [list(ship[age]) for age in range(4)]

    def stream() -> hashlife.Pattern:
        cells, age = [], -400
        for _ in range(ships):
            laps, phase = divmod(age := age - chance.randint(40, 200), 4)
            cells += [(x + laps * dx, y + laps * dy) for x, y in phases[phase]]
        return hashlife.Pattern.from_cells(cells)

    return stream() | stream().transform("rot180").shift(0, 40)


def streams(scratch: Path, large: Path, runs: int) -> None:
    heading("Pattern", "Generations", "hashlife", "StreamLife", "Speed", "Memory")

    def compare(title: str, path: Path, written: str, seconds: float = 0) -> None:
        contenders = {
            "hashlife": ours("run", path, "--to", count(written)),
            "StreamLife": job("streamlife", "leap", path, count(written)).within(seconds),
        }
        mine, theirs = race(contenders, runs).values()
        ratios = theirs.seconds / mine.seconds, mine.peak_mb / theirs.peak_mb
        shown = (f"{ratio:.1f}×" if theirs.has_finished else "" for ratio in ratios)
        row(title, written, cost(mine), cost(theirs), *shown)

    for name, turn, ships in STREAMS:
        passing_streams(name, ships).transform(turn).save(path := scratch / "streams.mc")
        title = f"2 × {ships:,} of {name}" + ", turned" * (turn != "identity")
        compare(title, path, "2^24", RIVALS_SECONDS)
    for name in ("0hd-demonoid-p438852", "10hd-demonoid-c12700"):
        compare(name, pattern_file(name, scratch, large), "2^20")


def repeats(scratch: Path, large: Path, runs: int) -> None:
    heading("Pattern", "To 10^18", "One period", "lifelib", "Golly")
    for name in (*COLLECTIONS, *PERIODS):
        period = PERIODS.get(name)
        path = pattern_file(name, scratch, large) if period else pattern_file(name, scratch)
        contenders = {
            "hashlife": ours("run", path, "--to", FAR),
            "lifelib": job("lifelib", "leap", path, FAR).within(RIVALS_SECONDS),
            "Golly": talking_golly(path, FAR).within(RIVALS_SECONDS),
        }
        far, *others = race(contenders, runs).values()
        once = race({"once": ours("run", path, "--to", period)}, runs)["once"] if period else None
        row(name, *map(cost, (far, once, *others)))


def choice(scratch: Path, large: Path, runs: int) -> None:
    heading("Pattern", "`auto`", "`--method hashlife`", "Time")
    ratios = []
    for name, written in CHOICES.items():
        path = pattern_file(name, scratch, large) if name in LARGE else pattern_file(name, scratch)
        run = ("run", path, "--to", count(written))
        auto, plain = race(
            {method: ours(*run, "--method", method) for method in ("auto", "hashlife")}, runs
        ).values()
        ratios.append(auto.seconds / plain.seconds)
        row(name, cost(auto), cost(plain), f"{ratios[-1]:.2f}×")
    row("**geometric mean**", "", "", f"**{statistics.geometric_mean(ratios):.2f}×**")


def gemini(scratch: Path, large: Path, runs: int) -> None:
    heading("Pattern", "To 10^18, with `--period`")
    path = pattern_file("gemini", scratch, large)
    run = ours("run", path, "--to", FAR, "--period", GEMINI_PERIOD, "--memory", "5G")
    row("gemini", cost(race({"hashlife": run}, runs)["hashlife"]))


def main() -> None:
    tables = {table.__name__: table for table in (streams, repeats, choice, gemini)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("large", type=Path, help="a folder with the large patterns")
    parser.add_argument("--only", choices=tables, action="append", help="print only this table")
    parser.add_argument("--runs", type=int, default=3, help="runs to take each median of")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        prepare_rivals(Path(scratch))
        for name in arguments.only or tables:
            tables[name](Path(scratch), arguments.large, arguments.runs)


if __name__ == "__main__":
    main()

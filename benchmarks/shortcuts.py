"""Measures the shortcuts for streams of ships and for periods, and the cost of looking for them.

It needs Debian's `golly` and `time`, and the `benchmark` extra. Run nothing else meanwhile.
"""

from __future__ import annotations

import argparse
import random
import statistics
import tempfile
from pathlib import Path

from contenders import job, ours, prepare_rivals, verbose_golly
from hashlife import Pattern, load, parse_number
from tables import cost, heading, row
from timing import measure, race
from workloads import pattern_file

FAR_GENERATION = 10**18

# A rival that lacks a shortcut may never finish, so it is stopped after this time.
RIVALS_SECONDS = 10

# Each pair of streams is named by its kind of ship, and by the transform that it is given.
STREAMS = [("glider", "identity"), ("lwss", "identity"), ("lwss", "rot90")]
SHIPS_PER_STREAM = 64_000
SHIPS_PERIOD = 4
DEMONOIDS = ["0hd-demonoid-p438852", "10hd-demonoid-c12700"]

# These are in Golly's collection.
OSCILLATOR_COLLECTIONS = [
    "billiard-table",
    "honey-farm-hasslers",
    "unique-high-period",
    "reflectors",
]

# These are in the user's folder.
PERIODS_OF_LARGE_SHIPS = {
    "caterpillar": 270,
    "half-baked-knightship": 2_621_440,
    "0hd-demonoid-p438852": 438_852,
}
GEMINI_PERIOD = 33_699_586

# No shortcut helps these runs, though several look as if one might. The first are in Golly's
# collection, and the large ones are in the user's folder.
RUNS_WITHOUT_SHORTCUT = {
    "twinprimes": "10^6",
    "metacatacryst": "2^33",
    "jagged": "2^24",
    "line-puffer-unstable": "2^17",
    "metapixel-p216-gun": "10^9",
    "metapixel-parity64": "2^28",
}
LARGE_RUNS_WITHOUT_SHORTCUT = {
    "stable-telegraph": "2^22",
    "hydra": "2^14",
    "gemini": "2^17",
}


def uneven_stream(ship: Pattern, chance: random.Random) -> Pattern:
    """Returns a stream of ships that head for the origin, at random intervals."""
    displacement = ship.identify().displacement
    assert displacement
    dx, dy = displacement
    cells_by_phase = [list(ship[phase]) for phase in range(SHIPS_PERIOD)]

    # A ship of negative age has yet to reach the origin. Each one is further back than the last.
    age = -400
    cells = []
    for _ in range(SHIPS_PER_STREAM):
        age -= chance.randint(40, 200)
        periods, phase = divmod(age, SHIPS_PERIOD)
        for x, y in cells_by_phase[phase]:
            cells.append((x + periods * dx, y + periods * dy))
    return Pattern.from_cells(cells)


def passing_streams(ship_name: str) -> Pattern:
    """Returns two uneven streams that head for each other, in lanes 40 cells apart."""
    ship = load(ship_name)
    chance = random.Random(1)
    forwards = uneven_stream(ship, chance)
    backwards = uneven_stream(ship, chance).transform("rot180")
    return forwards | backwards.shift(0, 40)


def print_streams_table(scratch: Path, large_folder: Path, runs: int) -> None:
    heading("Pattern", "Generations", "hashlife", "StreamLife", "Speed", "Memory")
    for ship_name, transform in STREAMS:
        path = scratch / "streams.mc"
        passing_streams(ship_name).transform(transform).save(path)
        title = f"2 × {SHIPS_PER_STREAM:,} of {ship_name}"
        if transform != "identity":
            title += ", turned"
        print_streams_row(title, path, "2^24", runs, rivals_seconds=RIVALS_SECONDS)
    for name in DEMONOIDS:
        print_streams_row(name, pattern_file(name, scratch, large_folder), "2^20", runs)


def print_streams_row(
    title: str, path: Path, generations_text: str, runs: int, rivals_seconds: float | None = None
) -> None:
    generations = parse_number(generations_text)
    streamlife = job("streamlife", "leap", path, generations)
    if rivals_seconds is not None:
        streamlife = streamlife.within(rivals_seconds)
    contenders = {"hashlife": ours("run", path, "--to", generations), "StreamLife": streamlife}
    own, rival = race(contenders, runs).values()
    if rival.has_finished:
        ratios = [f"{rival.seconds / own.seconds:.1f}×", f"{own.peak_mb / rival.peak_mb:.1f}×"]
    else:
        ratios = ["", ""]
    row(title, generations_text, cost(own), cost(rival), *ratios)


def print_repeats_table(scratch: Path, large_folder: Path, runs: int) -> None:
    heading("Pattern", "To 10^18", "One period", "lifelib", "Golly")
    for name in OSCILLATOR_COLLECTIONS:
        print_repeats_row(name, pattern_file(name, scratch), runs)
    for name, period in PERIODS_OF_LARGE_SHIPS.items():
        print_repeats_row(name, pattern_file(name, scratch, large_folder), runs, period)


def print_repeats_row(name: str, path: Path, runs: int, period: int | None = None) -> None:
    """Races to the far generation. Given a period, it also times hashlife for that one period."""
    contenders = {
        "hashlife": ours("run", path, "--to", FAR_GENERATION),
        "lifelib": job("lifelib", "leap", path, FAR_GENERATION).within(RIVALS_SECONDS),
        "Golly": verbose_golly(path, FAR_GENERATION).within(RIVALS_SECONDS),
    }
    results = race(contenders, runs)
    one_period = None
    if period is not None:
        one_period = measure(ours("run", path, "--to", period), runs)
    row(
        name,
        cost(results["hashlife"]),
        cost(one_period),
        cost(results["lifelib"]),
        cost(results["Golly"]),
    )


def print_choice_table(scratch: Path, large_folder: Path, runs: int) -> None:
    heading("Pattern", "`auto`", "`--method hashlife`", "Time")
    ratios = []
    for name, generations_text in RUNS_WITHOUT_SHORTCUT.items():
        path = pattern_file(name, scratch)
        ratios.append(print_choice_row(name, path, generations_text, runs))
    for name, generations_text in LARGE_RUNS_WITHOUT_SHORTCUT.items():
        path = pattern_file(name, scratch, large_folder)
        ratios.append(print_choice_row(name, path, generations_text, runs))
    row("**geometric mean**", "", "", f"**{statistics.geometric_mean(ratios):.2f}×**")


def print_choice_row(name: str, path: Path, generations_text: str, runs: int) -> float:
    """Returns how many times as long the run takes when it looks for shortcuts."""
    run = ("run", path, "--to", parse_number(generations_text))
    contenders = {
        "auto": ours(*run, "--method", "auto"),
        "hashlife": ours(*run, "--method", "hashlife"),
    }
    looking, not_looking = race(contenders, runs).values()
    ratio = looking.seconds / not_looking.seconds
    row(name, cost(looking), cost(not_looking), f"{ratio:.2f}×")
    return ratio


def print_gemini_table(scratch: Path, large_folder: Path, runs: int) -> None:
    heading("Pattern", "To 10^18, with `--period`")
    path = pattern_file("gemini", scratch, large_folder)
    run = ours("run", path, "--to", FAR_GENERATION, "--period", GEMINI_PERIOD, "--memory", "5G")
    row("gemini", cost(measure(run, runs)))


TABLES = {
    "streams": print_streams_table,
    "repeats": print_repeats_table,
    "choice": print_choice_table,
    "gemini": print_gemini_table,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("large", type=Path, help="a folder with the large patterns")
    parser.add_argument("--only", choices=TABLES, action="append", help="print only this table")
    parser.add_argument("--runs", type=int, default=3, help="runs to take each median of")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        prepare_rivals(Path(scratch))
        for name in arguments.only or TABLES:
            print_table = TABLES[name]
            print_table(Path(scratch), arguments.large, arguments.runs)


if __name__ == "__main__":
    main()

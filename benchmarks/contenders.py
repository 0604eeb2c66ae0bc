"""The programs that are compared, each at its best settings, and the patterns that they run."""

from __future__ import annotations

import gzip
import random
import shutil
import sys
import textwrap
from pathlib import Path

from timing import Contender, race

GOLLY_PATTERNS = Path("/usr/share/golly/Patterns")
SOUP, LIFE = "soup", "B3/S23"

WORKLOADS = {
    "twinprimes": "500,000",
    "switch-engine-ping-pong": "10^8",
    "metacatacryst": "2^32",
    "unlimited-novelty": "500,000",
    "hexadecimal": "2^18",
    "demonoid-c512-hashlife-friendly": "2^20",
    "nick-gotts-1": "10^6",
    "gotts-dots": "10^10",
    "mosquito5": "10^16",
    SOUP: "2^18",
}
LARGE_WORKLOADS = {"caterpillar": "270", "pi": "10^8"}


def count(generations: str) -> int:
    base, _, exponent = generations.replace(",", "").partition("^")
    return int(int(base) ** int(exponent or 1))


def ours(*arguments: object, **environment: str) -> Contender:
    return Contender([Path(sys.executable).with_name("hashlife"), *arguments], environment)


def job(library: str, *arguments: object) -> Contender:
    return Contender([sys.executable, Path(__file__).with_name("jobs.py"), library, *arguments])


def golly(path: Path, generations: int, *options: object, quicklife: bool = False) -> Contender:
    settings = [*(() if quicklife else ("-h",)), "-M", 5000, "-m", generations, *options]
    return Contender(
        ["bgolly", *settings, "-q", "-q", path],
        population_command=["bgolly", *settings, path],
    )


def talking_golly(path: Path, generations: int) -> Contender:
    """For a job that it may not finish. It prints the population after each doubling."""
    return Contender(golly(path, generations).population_command or ())


def prepare_rivals(scratch: Path, rule: str = LIFE) -> None:
    if not (shutil.which("bgolly") and shutil.which("time")):
        raise SystemExit("bgolly or GNU time is missing: apt-get install golly time")
    # lifelib compiles itself for each new rule, which must not be timed.
    race({"lifelib": job("lifelib", "leap", soup_file(scratch, 16, rule), 1)}, 1)


def pattern_file(name: str, scratch: Path, folder: Path = GOLLY_PATTERNS) -> Path:
    """An uncompressed copy, so that every contender reads the same bytes."""
    if name == SOUP:
        return soup_file(scratch, 2048)
    source = next(folder.rglob(f"{name}.*"), None)
    if source is None:
        raise SystemExit(f"{folder} has no pattern named {name}")
    copy = scratch / source.name.removesuffix(".gz")
    data = source.read_bytes()
    copy.write_bytes(gzip.decompress(data) if source.suffix == ".gz" else data)
    return copy


def soup_file(scratch: Path, side: int, rule: str = LIFE) -> Path:
    path = scratch / "soup.rle"
    chance, letters = random.Random(1), str.maketrans("01", "bo")
    with path.open("w") as file:
        print(f"x = {side}, y = {side}, rule = {rule}", file=file)
        for _ in range(side):
            row = f"{chance.getrandbits(side):0{side}b}$".translate(letters)
            print(textwrap.fill(row), file=file)
        print("!", file=file)
    return path

"""The patterns that the benchmarks run, and the files that hold them."""

from __future__ import annotations

import gzip
import random
import textwrap
from pathlib import Path
from typing import NamedTuple

GOLLY_FOLDER = Path("/usr/share/golly")
GOLLY_PATTERNS = GOLLY_FOLDER / "Patterns"

# This name stands for a random soup. Every other name is that of a file.
SOUP = "soup"
_SOUP_SIDE = 2048

# These are the patterns of the headline figure, each with the generation that it is taken to. A
# generation is kept as the text that the tables show, and `hashlife.parse_number` reads it.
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

# These are not in Golly's collection, so they are run only if the user has a folder of them.
LARGE_WORKLOADS = {
    "caterpillar": "270",
    "pi": "10^8",
}


class Soup(NamedTuple):
    """A square of random cells, and the number of generations that it is run for."""

    rule: str
    side: int
    generations: int


def pattern_file(name: str, scratch: Path, folder: Path = GOLLY_PATTERNS) -> Path:
    """Finds a pattern under `folder`, and returns the path of a copy in `scratch`.

    The copy is not compressed, so that every contender reads the same bytes.
    """
    if name == SOUP:
        return soup_file(scratch, _SOUP_SIDE)
    source = next(folder.rglob(f"{name}.*"), None)
    if source is None:
        raise SystemExit(f"{folder} has no pattern named {name}")
    data = source.read_bytes()
    if source.suffix == ".gz":
        data = gzip.decompress(data)
    copy = scratch / source.name.removesuffix(".gz")
    copy.write_bytes(data)
    return copy


def file_of(name: str, scratch: Path, large_folder: Path) -> Path:
    """Copies a pattern from the user's folder if it is there, and else from Golly's collection."""
    if any(large_folder.glob(f"{name}.*")):
        return pattern_file(name, scratch, large_folder)
    return pattern_file(name, scratch)


def soup_file(scratch: Path, side: int, rule: str = "B3/S23") -> Path:
    """Writes a square soup as RLE, and returns its path.

    Half of the cells are alive. The seed is fixed, so a given side always has the same soup.
    """
    path = scratch / "soup.rle"
    chance = random.Random(1)
    bits_to_letters = str.maketrans("01", "bo")
    with path.open("w") as file:
        print(f"x = {side}, y = {side}, rule = {rule}", file=file)
        for _ in range(side):
            bits = format(chance.getrandbits(side), f"0{side}b")
            row = bits.translate(bits_to_letters) + "$"
            print(textwrap.fill(row), file=file)
        print("!", file=file)
    return path

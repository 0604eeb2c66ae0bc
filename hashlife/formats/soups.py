"""Random soups, made from a seed in the way that apgsearch makes them for Catagolue.

The SHA-256 digest of the seed has 256 bits, which are the cells of a 16×16 square in reading order.
A *symmetry* changes that in up to three ways:

- `8x32` and the like lay the same bits out in a wider rectangle;
- `C2_1`, `D8_4` and the like add the images of those cells under some turns and reflections;
- each `i` before the name inflates every cell to a 2×2 block.
"""

import functools
import itertools
from collections.abc import Callable

from ..errors import ArgumentError
from ..rule.orientations import Cell
from ..support.arguments import as_text
from ..support.wording import quoted

# `load` takes `soup:SEED` or `soup:SEED:SYMMETRY`.
PREFIX = "soup:"

_BITS = 256
_SQUARE_WIDTH = 16
_MOST_INFLATIONS = 4

# These soups have no symmetry. Each lays the bits out in rows of this width, starting at (0, 0).
_ASYMMETRIC_WIDTHS = {"C1": _SQUARE_WIDTH, "8x32": 32, "4x64": 64, "2x128": 128, "1x256": 256}

_Map = Callable[[int, int], Cell]


def _diagonal(x: int, y: int) -> Cell:
    return y, x


# These are the maps that generate each symmetry's group. In a name, C is for turns alone and D for
# reflections, and the next digit is the size of the group. Mirrors are along the axes for `+`, and
# along the diagonals for `x`. A final 1, 2 or 4 says that the centre or the mirror lies on a cell,
# between two cells, or at the corner of four.
_GENERATORS: dict[str, tuple[_Map, ...]] = {
    "C2_1": (lambda x, y: (-x, -y),),
    "C2_2": (lambda x, y: (-x, -y - 1),),
    "C2_4": (lambda x, y: (-x - 1, -y - 1),),
    "C4_1": (lambda x, y: (y, -x),),
    "C4_4": (lambda x, y: (y, -x - 1),),
    "D2_+1": (lambda x, y: (x, -y),),
    "D2_+2": (lambda x, y: (x, -y - 1),),
    "D2_x": (_diagonal,),
    "D4_+1": (lambda x, y: (-x, y), lambda x, y: (x, -y)),
    "D4_+2": (lambda x, y: (-x - 1, y), lambda x, y: (x, -y)),
    "D4_+4": (lambda x, y: (-x - 1, y), lambda x, y: (x, -y - 1)),
    "D4_x1": (_diagonal, lambda x, y: (-y, -x)),
    "D4_x4": (_diagonal, lambda x, y: (-y - 1, -x - 1)),
    "D8_1": (_diagonal, lambda x, y: (-x, y)),
    "D8_4": (_diagonal, lambda x, y: (-x - 1, y)),
}

# The centre of a C2_2 soup lies between a cell and the one above it. In apgsearch, a seed with this
# prefix puts the centre between a cell and the one to its left instead.
_TRANSPOSING_SEED = "l_"
_TRANSPOSED_C2_2: tuple[_Map, ...] = (lambda x, y: (-x - 1, -y),)

# If a soup is reflected in the diagonal, the lower left half of its square is a copy of the upper
# right, and the bits of that lower half are spare. These two symmetries would also leave two
# quadrants of the soup empty, so they move the spare bits there by a quarter turn.
_QUARTER_TURNS: dict[str, _Map] = {
    "D4_x1": lambda x, y: (y, -x),
    "D4_x4": lambda x, y: (y, -x - 1),
}

SYMMETRIES = (*_ASYMMETRIC_WIDTHS, *_GENERATORS)


def symmetry_named(name: str) -> str:
    """The usual spelling of a symmetry's name. It raises ArgumentError for an unknown one."""
    base = as_text(name, "the symmetry").lower().lstrip("i")
    inflations = len(name) - len(base)
    # Catagolue writes G and H for C and D in a search on a graphics card. The soups are the same.
    if base.startswith("g"):
        base = "c" + base[1:]
    elif base.startswith("h"):
        base = "d" + base[1:]
    for known in SYMMETRIES:
        if base == known.lower() and inflations <= _MOST_INFLATIONS:
            return "i" * inflations + known
    raise ArgumentError(
        f"{quoted(name)} is not a symmetry; use one of {', '.join(SYMMETRIES)}, with up to "
        f"{_MOST_INFLATIONS} i's before it to double the size of the cells"
    )


def source_of(seed: str, symmetry: str) -> str:
    """The text that `load` takes for a soup. The symmetry is left out where that is unambiguous."""
    if symmetry == "C1" and ":" not in seed:
        return f"{PREFIX}{seed}"
    return f"{PREFIX}{seed}:{symmetry}"


def seed_and_symmetry(source: str) -> tuple[str, str]:
    """The seed and the symmetry in the text that `load` takes. It undoes `source_of`."""
    text = source.removeprefix(PREFIX)
    if ":" not in text:
        return text, "C1"
    seed, _, symmetry = text.rpartition(":")
    return seed, symmetry


def check_seed(seed: str) -> None:
    """Raises ArgumentError unless the seed is printable text."""
    if not as_text(seed, "the seed").isprintable():
        raise ArgumentError(
            f"the seed {quoted(seed)} has a control character, or bytes that are not text; type it "
            "again without"
        )


def digest_of(seed: str) -> bytes:
    """The 256 random bits of a seed's soup."""
    import hashlib

    return hashlib.sha256(seed.encode()).digest()


def cells_of(seed: str, symmetry: str) -> set[Cell]:
    """The live cells of a soup. The symmetry must be in its usual spelling."""
    bits = f"{int.from_bytes(digest_of(seed)):0{_BITS}b}"
    soup: set[Cell] = set()
    for bit, cells in zip(bits, cells_of_bits(seed, symmetry), strict=True):
        if bit == "1":
            soup |= cells
    return soup


def cells_of_bits(seed: str, symmetry: str) -> tuple[frozenset[Cell], ...]:
    """For each bit of a digest, the cells that are live if it is set.

    The table depends on the seed only by whether that begins with `_TRANSPOSING_SEED`. The seeds of
    a search all begin alike, so one table serves them all.
    """
    return _cells_of_bits(symmetry, is_transposed=seed.startswith(_TRANSPOSING_SEED))


@functools.lru_cache(maxsize=8)
def _cells_of_bits(symmetry: str, *, is_transposed: bool) -> tuple[frozenset[Cell], ...]:
    base = symmetry.lstrip("i")
    inflations = len(symmetry) - len(base)
    width = _ASYMMETRIC_WIDTHS.get(base, _SQUARE_WIDTH)
    generators = _GENERATORS.get(base, ())
    if base == "C2_2" and is_transposed:
        generators = _TRANSPOSED_C2_2

    table = []
    for bit in range(_BITS):
        y, x = divmod(bit, width)
        cells = set()
        # If the soup is reflected in the diagonal, only the bits on one side of it are used here.
        if x >= y or _diagonal not in generators:
            cells.add((x, y))
        if x <= y and base in _QUARTER_TURNS:
            cells.add(_QUARTER_TURNS[base](x, y))
        table.append(_inflated(_with_images(cells, generators), side=2**inflations))
    return tuple(table)


def _with_images(cells: set[Cell], generators: tuple[_Map, ...]) -> set[Cell]:
    """The cells, with all that the maps can make of them when they are applied again and again."""
    while True:
        images = {image_of(x, y) for image_of in generators for x, y in cells}
        if images <= cells:
            return cells
        cells = cells | images


def _inflated(cells: set[Cell], side: int) -> frozenset[Cell]:
    """The cells, with each enlarged to a square of this side."""
    square = list(itertools.product(range(side), repeat=2))
    return frozenset((side * x + dx, side * y + dy) for x, y in cells for dx, dy in square)

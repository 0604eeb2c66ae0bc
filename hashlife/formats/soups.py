"""Random soups, made from a seed as apgsearch makes them, so that any of Catagolue's can be had."""

import functools
import itertools
from collections.abc import Callable

from ..errors import ArgumentError
from ..rule.orientations import Cell
from ..support.arguments import as_text
from ..support.wording import quoted

PREFIX = "soup:"

_BITS = 256
_MOST_DOUBLINGS = 4

_Map = Callable[[int, int], Cell]

_WIDTHS = {"C1": 16, "8x32": 32, "4x64": 64, "2x128": 128, "1x256": 256}


def _diagonal(x: int, y: int) -> Cell:
    return y, x


# A soup is closed under its maps. With `_diagonal` among them, only the cells with x >= y start.
_MAPS: dict[str, tuple[_Map, ...]] = {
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

# In these, the cells with x <= y start too, once they are turned as in another symmetry.
_TURNED_AS = {"D4_x1": "C4_1", "D4_x4": "C4_4"}

SYMMETRIES = (*_WIDTHS, *_MAPS)


def symmetry_named(name: str) -> str:
    """The usual spelling. G and H, which mark a search on a graphics card, give the same soups as
    C and D."""
    plain = as_text(name, "the symmetry").lower().lstrip("i")
    doublings = len(name) - len(plain)
    plain = {"g": "c", "h": "d"}.get(plain[:1], plain[:1]) + plain[1:]
    for known in SYMMETRIES:
        if plain == known.lower() and doublings <= _MOST_DOUBLINGS:
            return "i" * doublings + known
    raise ArgumentError(
        f"{quoted(name)} is not a symmetry; use one of {', '.join(SYMMETRIES)}, with up to "
        f"{_MOST_DOUBLINGS} i's before it to double the size of the cells"
    )


def source_of(seed: str, symmetry: str) -> str:
    """What `load` takes for a soup."""
    return PREFIX + (seed if symmetry == "C1" and ":" not in seed else f"{seed}:{symmetry}")


def seed_and_symmetry(source: str) -> tuple[str, str]:
    seed, colon, symmetry = source.removeprefix(PREFIX).rpartition(":")
    return (seed, symmetry) if colon else (symmetry, "C1")


def digest_of(seed: str) -> bytes:
    import hashlib

    return hashlib.sha256(seed.encode()).digest()


def check_seed(seed: str) -> None:
    if not as_text(seed, "the seed").isprintable():
        raise ArgumentError(
            f"the seed {quoted(seed)} has a control character, or bytes that are not text; type it "
            "again without"
        )


def cells_of(seed: str, symmetry: str) -> set[Cell]:
    bits = map(int, format(int.from_bytes(digest_of(seed)), f"0{_BITS}b"))
    return set().union(*itertools.compress(cells_of_bits(seed, symmetry), bits))


def cells_of_bits(seed: str, symmetry: str) -> tuple[frozenset[Cell], ...]:
    """The cells that each bit of a digest sets. Only the first two letters of the seed matter."""
    return _cells_of_bits(symmetry, is_transposed=seed.startswith("l_"))


@functools.lru_cache(maxsize=8)
def _cells_of_bits(symmetry: str, is_transposed: bool) -> tuple[frozenset[Cell], ...]:
    name = symmetry.lstrip("i")
    side, maps = 2 ** (len(symmetry) - len(name)), _MAPS.get(name, ())
    if name == "C2_2" and is_transposed:
        maps = (lambda x, y: (-x - 1, -y),)

    def cells_for(bit: int) -> frozenset[Cell]:
        y, x = divmod(bit, _WIDTHS.get(name, 16))
        cells = {(x, y)} if x >= y or _diagonal not in maps else set()
        if x <= y and name in _TURNED_AS:
            cells.add(_MAPS[_TURNED_AS[name]][0](x, y))
        while more := {image(*cell) for image in maps for cell in cells} - cells:
            cells |= more
        within = list(itertools.product(range(side), repeat=2))
        return frozenset((side * x + dx, side * y + dy) for x, y in cells for dx, dy in within)

    return tuple(map(cells_for, range(_BITS)))

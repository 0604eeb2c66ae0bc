"""Random soups, each made from a seed and a recipe.

A *recipe* gives the size and density of a patch of random cells, and the symmetry that lays copies
of it out (`soup_symmetries.py`).

If the patch has its usual size, and half of its cells are to be alive, the soup is the one that
apgsearch makes for Catagolue: the 256 bits of the seed's SHA-256 are the cells, in reading order.
Otherwise the seed's SHAKE-256 gives each cell a number of 16 bits, and the cell is alive if that is
among the lowest `density` of all such numbers.
"""

import functools
import numbers
import os
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..errors import ArgumentError, LimitError
from ..support.arguments import as_text, as_tuple, wrong_type
from ..support.quantities import as_integer
from ..support.wording import brief, quoted
from ..tree.endings import SoupLayout
from .soup_symmetries import (
    TRANSPOSING_SEED,
    cell_side_of,
    placements_of,
    symmetry_named,
    symmetry_of,
)

# `load` takes `soup:SEED` or `soup:SEED:RECIPE`, where a recipe is like `C1` or `C1,20x10,0.3`.
PREFIX = "soup:"

USUAL_SIZE = (16, 16)
USUAL_DENSITY = 0.5

_RANDOM_NUMBERS = 1 << 16

# This limits the area of a soup, with all the copies of its patch.
_MOST_CELLS = 1 << 22

_SIZE = re.compile(r"\s*([0-9]{1,9})\s*[x×]\s*([0-9]{1,9})\s*", re.IGNORECASE)
_SIDE = re.compile(r"\s*[0-9]{1,9}\s*")

Size = str | int | Sequence[int]
"""A caller's size of a patch: `"20x10"`, `(20, 10)`, or the side of a square."""


class Recipe(NamedTuple):
    """All that decides a soup, but for its seed. `recipe_of` makes one of a caller's arguments."""

    symmetry: str
    size: tuple[int, int]
    density: float

    def source_of(self, seed: str) -> str:
        """The text that `load` takes for a soup. It leaves out what it can."""
        parts = [self.symmetry]
        if self.size != usual_size_of(self.symmetry):
            parts.append(size_text(self.size))
        if self.density != USUAL_DENSITY:
            parts.append(str(self.density))
        if parts == ["C1"] and ":" not in seed:
            return f"{PREFIX}{seed}"
        return f"{PREFIX}{seed}:{','.join(parts)}"

    def layout_for(self, seed: str) -> SoupLayout:
        """How this seed's bytes become a soup. It is the same for seeds that begin alike."""
        return _layout_of(self, is_transposed=seed.startswith(TRANSPOSING_SEED))


def recipe_of(symmetry: str, size: Size | None = None, density: float | None = None) -> Recipe:
    """Checks a caller's arguments. None stands for the usual size or density."""
    symmetry = symmetry_named(symmetry)
    density = USUAL_DENSITY if density is None else checked_density(density)
    if size is None:
        return Recipe(symmetry, usual_size_of(symmetry), density)

    width, height = checked_size(size)
    meaning = symmetry_of(symmetry)
    if meaning.size not in (None, (width, height)):
        raise ArgumentError(f"{symmetry} has a size of its own; for another, use the symmetry C1")
    if meaning.needs_square and width != height:
        raise ArgumentError(
            f"{symmetry} folds a soup along its diagonal, so its size must be square, and not "
            f"{width}x{height}"
        )
    recipe = Recipe(symmetry, (width, height), density)
    area = width * height * cells_per_random_cell(recipe)
    if area > _MOST_CELLS:
        raise LimitError(
            f"such a soup would cover {brief(area)} cells, and the limit is {_MOST_CELLS:,}; give "
            "a smaller size"
        )
    return recipe


def checked_size(size: Size) -> tuple[int, int]:
    refusal = "the size of a soup is its width and height, such as 20x10"
    sides: Sequence[int]
    if isinstance(size, str) and _SIDE.fullmatch(size):
        sides = [int(size), int(size)]
    elif isinstance(size, str):
        match = _SIZE.fullmatch(size)
        if not match:
            raise ArgumentError(f"{refusal}, and not {quoted(size)}")
        sides = [int(side) for side in match.groups()]
    elif isinstance(size, Iterable):
        sides = as_tuple(size, 2, refusal)
    else:
        sides = [size, size]
    width, height = (as_integer(side, "a soup's side", least=1) for side in sides)
    return width, height


def checked_density(density: float) -> float:
    if not isinstance(density, numbers.Real):
        raise wrong_type(density, "the density", "a number")
    if not 1 / _RANDOM_NUMBERS <= density <= 1:
        raise ArgumentError(
            "the density is the chance that a cell is alive; give one from 0.00002 to 1, as in 0.3"
        )
    return float(density)


def usual_size_of(symmetry: str) -> tuple[int, int]:
    return symmetry_of(symmetry).size or USUAL_SIZE


def size_text(size: tuple[int, int]) -> str:
    width, height = size
    return f"{width}x{height}"


def cells_per_random_cell(recipe: Recipe) -> int:
    """About how many cells of a soup each cell of its patch decides."""
    symmetry = symmetry_of(recipe.symmetry)
    copies = len(placements_of(symmetry))
    if symmetry.needs_square:  # Each copy is of only half of the patch.
        copies //= 2
    return copies * cell_side_of(recipe.symmetry) ** 2


def is_source(source: object) -> bool:
    """Whether what was given to `load` names a soup. An existing file's name never does."""
    return isinstance(source, str) and source.startswith(PREFIX) and not os.path.lexists(source)


def seed_and_recipe(source: str) -> tuple[str, Recipe]:
    """The seed and the recipe in the text that `load` takes. It undoes `Recipe.source_of`."""
    text = source.removeprefix(PREFIX)
    if ":" not in text:
        return text, recipe_of("C1")
    seed, _, recipe = text.rpartition(":")
    symmetry, *rest = recipe.split(",")
    size = rest.pop(0) if rest and _SIZE.fullmatch(rest[0]) else None
    try:
        density = float(",".join(rest)) if rest else None
    except ValueError:
        raise ArgumentError(
            f"{quoted(recipe)} does not describe a soup; write its symmetry, and then any size and "
            "density, as in soup:abc:C1,20x10,0.3"
        ) from None
    return seed, recipe_of(symmetry, size, density)


def check_seed(seed: str) -> None:
    """Raises ArgumentError unless the seed is printable text."""
    if not as_text(seed, "the seed").isprintable():
        raise ArgumentError(
            f"the seed {quoted(seed)} has a control character, or bytes that are not text; type it "
            "again without"
        )


def random_bytes(seeds: Iterable[str], layout: SoupLayout) -> bytes:
    """The bytes that decide the soup of each seed in turn."""
    import hashlib

    if layout.threshold is None:
        return b"".join([hashlib.sha256(seed.encode()).digest() for seed in seeds])
    length = 2 * layout.width * layout.height
    return b"".join([hashlib.shake_256(seed.encode()).digest(length) for seed in seeds])


@functools.lru_cache(maxsize=16)
def _layout_of(recipe: Recipe, *, is_transposed: bool) -> SoupLayout:
    is_catagolues = (
        recipe.size == usual_size_of(recipe.symmetry) and recipe.density == USUAL_DENSITY
    )
    threshold = None if is_catagolues else round(recipe.density * _RANDOM_NUMBERS)
    placements = placements_of(symmetry_of(recipe.symmetry, is_transposed=is_transposed))
    return SoupLayout(*recipe.size, threshold, placements, cell_side_of(recipe.symmetry))

"""Finding a small pattern in a large one, by set algebra on the tree."""

from __future__ import annotations

import functools
from typing import TYPE_CHECKING

from ._core import SetOperation
from .arrays import to_cells
from .errors import ArgumentError, LimitError
from .quadtree import TRANSFORMS, Tree
from .wording import brief

if TYPE_CHECKING:
    from .pattern import Pattern

_LARGEST_AREA = 1 << 14
_LONGEST_PERIOD = 1024
_MOST_PLACES = 10_000_000

_Shape = frozenset[tuple[int, int]]


def find(
    haystack: Tree, needle: Pattern, margin: int, any_phase: bool, any_orientation: bool
) -> list[tuple[int, int]]:
    if not needle:
        raise ArgumentError("an empty pattern stands everywhere; find one with a live cell")
    forms = _phases(needle, margin) if any_phase else [needle]
    if any_orientation:
        forms = [form.transform(name) for form in forms for name in TRANSFORMS]

    @functools.lru_cache(maxsize=256)
    def seen_from(x: int, y: int) -> Tree:
        """The places that have a live cell at this offset."""
        return haystack.shifted(-x, -y)

    found = Tree.empty(haystack.engine)
    for shape in {_shape_of(form, margin) for form in forms}:
        first, *others = sorted(shape)
        places = seen_from(*first)
        tests = [(cell, SetOperation.INTERSECTION) for cell in others]
        tests += [(cell, SetOperation.DIFFERENCE) for cell in _dead_cells(shape, margin)]
        for cell, operation in tests:
            if not places.root:
                break
            places = places.combined(seen_from(*cell), operation)
        found = found.combined(places, SetOperation.UNION)

    if (count := found.population()) > _MOST_PLACES:
        raise LimitError(
            f"the pattern stands in {brief(count)} places, and at most {_MOST_PLACES:,} are "
            "listed; crop first, and search a part"
        )
    return [(x, y) for x, y in to_cells(found, None).tolist()]


def _shape_of(form: Pattern, margin: int) -> _Shape:
    """The cells, measured from the corner of their bounding box."""
    x, y, width, height = form.bounding_box or (0, 0, 0, 0)
    if (width + 2 * margin) * (height + 2 * margin) > _LARGEST_AREA:
        raise LimitError(
            f"the pattern to find, with its margin, covers more than {_LARGEST_AREA:,} cells; "
            "find a distinctive part of it instead"
        )
    return frozenset(form.shift(-x, -y))


def _dead_cells(shape: _Shape, margin: int) -> list[tuple[int, int]]:
    width, height = (max(axis) + 1 for axis in zip(*shape, strict=True))
    columns, rows = range(-margin, width + margin), range(-margin, height + margin)
    return [(x, y) for y in rows for x in columns if (x, y) not in shape]


def _phases(needle: Pattern, margin: int) -> list[Pattern]:
    phases, shape = [needle], _shape_of(needle, margin)
    while len(phases) <= _LONGEST_PERIOD:
        later = phases[-1].advance(1)
        box = later.bounding_box
        if box is None or box.width * box.height > _LARGEST_AREA:
            break
        if _shape_of(later, 0) == shape:
            return phases
        phases.append(later)
    raise ArgumentError(
        f"the pattern to find does not repeat within {_LONGEST_PERIOD} generations, so it has no "
        "phases; leave out any_phase"
    )

"""Finding a small pattern in a large one, by set algebra on the tree."""

from __future__ import annotations

import functools
import operator
from itertools import islice

from ..errors import ArgumentError, LimitError
from ..rule import Rule
from ..rule.orientations import ORIENTATIONS
from ..support.budget import Budget
from ..support.wording import brief
from .arrays import each_cell, to_cells
from .cycles import short_cycle, single_steps
from .quadtree import Tree

_LARGEST_AREA = 1 << 14
_LONGEST_PERIOD = 1024
_MOST_PLACES = 10_000_000

_Shape = frozenset[tuple[int, int]]


def find(
    haystack: Tree, needle: Tree, rule: Rule, margin: int, any_phase: bool, any_orientation: bool
) -> list[tuple[int, int]]:
    if not needle:
        raise ArgumentError("an empty pattern stands everywhere; find one with a live cell")
    _shape_of(needle, margin)  # One that is too large is refused before it is run.
    forms = _phases(needle, rule) if any_phase else [needle]
    if any_orientation:
        forms = [form.transformed(each) for form in forms for each in ORIENTATIONS.values()]

    @functools.lru_cache(maxsize=256)
    def seen_from(x: int, y: int) -> Tree:
        """The places that have a live cell at this offset."""
        return haystack.shifted(-x, -y)

    found = Tree.empty(haystack.store)
    for shape in {_shape_of(form, margin) for form in forms}:
        first, *others = sorted(shape)
        places = seen_from(*first)
        tests = [(cell, operator.and_) for cell in others]
        tests += [(cell, operator.sub) for cell in _dead_cells(shape, margin)]
        for cell, operation in tests:
            if not places:
                break
            places = operation(places, seen_from(*cell))
        found |= places

    if (count := found.population()) > _MOST_PLACES:
        raise LimitError(
            f"the pattern stands in {brief(count)} places, and at most {_MOST_PLACES:,} are "
            "listed; crop first, and search a part"
        )
    return [(x, y) for x, y in to_cells(found, None).tolist()]


def _shape_of(form: Tree, margin: int) -> _Shape:
    """The cells, measured from the corner of their bounding box."""
    x, y, width, height = form.bounding_box() or (0, 0, 0, 0)
    if (width + 2 * margin) * (height + 2 * margin) > _LARGEST_AREA:
        raise LimitError(
            f"the pattern to find, with its margin, covers more than {_LARGEST_AREA:,} cells; "
            "find a distinctive part of it instead"
        )
    return frozenset(each_cell(form.shifted(-x, -y)))


def _dead_cells(shape: _Shape, margin: int) -> list[tuple[int, int]]:
    width, height = (max(axis) + 1 for axis in zip(*shape, strict=True))
    columns, rows = range(-margin, width + margin), range(-margin, height + margin)
    return [(x, y) for y in rows for x in columns if (x, y) not in shape]


def _phases(needle: Tree, rule: Rule) -> list[Tree]:
    def is_small(phase: Tree) -> bool:
        box = phase.bounding_box()
        return box is not None and box.width * box.height <= _LARGEST_AREA

    if cycle := short_cycle(needle, rule, _LONGEST_PERIOD, Budget(), is_small):
        return list(islice(single_steps(needle, rule, Budget()), cycle.period))
    raise ArgumentError(
        f"the pattern to find does not repeat within {_LONGEST_PERIOD} generations, so it has no "
        "phases; leave out any_phase"
    )

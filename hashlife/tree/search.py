"""Finding a small pattern in a large one, by set algebra on the tree."""

from __future__ import annotations

import functools
from collections.abc import Callable
from itertools import chain, islice, zip_longest
from typing import NamedTuple

from ..boxes import NOWHERE, Box
from ..errors import ArgumentError, LimitError
from ..rule import Rule
from ..rule.orientations import ORIENTATIONS, Orientation, turned
from ..support.budget import CALL_WORK, Budget
from ..support.wording import brief
from .arrays import each_cell, from_cells, to_cells
from .cycles import single_steps
from .periods import short_cycle
from .quadtree import Tree

_LARGEST_AREA = 1 << 14
_LONGEST_PERIOD = 1024
_MOST_PLACES = 10_000_000

# Enough for the offsets that the phases and orientations of a small ship share.
_MOST_SHIFTS_KEPT = 96

_Shape = frozenset[tuple[int, int]]


class Form(NamedTuple):
    """A needle in one phase and orientation."""

    shape: _Shape
    phase: int
    orientation: Orientation


def search(
    haystack: Tree, needle: Tree, rule: Rule, margin: int, any_phase: bool, any_orientation: bool
) -> list[tuple[Form, Tree]]:
    """Each different form of the needle, with the places where it stands.

    Of forms that look the same, the one kept is that of the earliest phase, and then of the first
    orientation.
    """
    if not needle:
        raise ArgumentError("an empty pattern stands everywhere; find one with a live cell")
    _shape_of(needle, margin)  # One that is too large is refused before it is run.
    orientations = dict.fromkeys([*ORIENTATIONS.values(), *rule.symmetries])
    forms: dict[_Shape, Form] = {}
    for phase, tree in enumerate(_phases(needle, rule) if any_phase else [needle]):
        upright = _shape_of(tree, margin)
        for orientation in orientations if any_orientation else [ORIENTATIONS["identity"]]:
            shape = _turned(upright, orientation)
            forms.setdefault(shape, Form(shape, phase, orientation))

    @functools.lru_cache(maxsize=_MOST_SHIFTS_KEPT)
    def seen_from(x: int, y: int) -> Tree:
        return haystack.shifted(-x, -y)

    return [(form, _places(shape, margin, seen_from)) for shape, form in forms.items()]


def corners(found: list[tuple[Form, Tree]]) -> list[tuple[int, int]]:
    """The places of all the forms together, in reading order."""
    places = functools.reduce(Tree.__or__, (places for _, places in found))
    check_count(places.population(), _MOST_PLACES)
    return [(x, y) for x, y in to_cells(places, None).tolist()]


def check_count(count: int, most: int) -> None:
    if count > most:
        raise LimitError(
            f"the pattern stands in {brief(count)} places, and at most {most:,} are listed; crop "
            "first, and search a part"
        )


def _places(shape: _Shape, margin: int, seen_from: Callable[[int, int], Tree]) -> Tree:
    """Where a shape stands. `seen_from` gives the places that have a live cell at an offset.

    Each test of one cell passes over the whole haystack, and rules out places. Once those passes
    have cost more than looking at each remaining place would, the rest is done that way.
    """
    haystack, effort = seen_from(0, 0), Budget()
    width, height = (max(axis) + 1 + 2 * margin for axis in zip(*shape, strict=True))
    work_per_place = 8 * CALL_WORK + 2 * haystack.root.level + width * height // 128

    first, *others = sorted(shape)
    places = seen_from(*first)
    columns, rows = range(-margin, width - margin), range(-margin, height - margin)
    dead = ((x, y) for y in rows for x in columns if (x, y) not in shape)
    # Live and dead cells take turns, as either kind may be the one that tells places apart.
    for cell in filter(None, chain.from_iterable(zip_longest(others, dead))):
        if places.has_at_most(effort.work // work_per_place):
            break
        places = places & seen_from(*cell) if cell in shape else places - seen_from(*cell)
    else:
        return places

    wanted = from_cells(haystack.store, shape)
    matches = (
        (x, y)
        for x, y in each_cell(places)
        if haystack.cropped(Box(x - margin, y - margin, width, height)) == wanted.shifted(x, y)
    )
    return from_cells(haystack.store, matches)


def _turned(shape: _Shape, orientation: Orientation) -> _Shape:
    cells = [turned(cell, orientation) for cell in shape]
    left, top = map(min, zip(*cells, strict=True))
    return frozenset((x - left, y - top) for x, y in cells)


def _shape_of(form: Tree, margin: int) -> _Shape:
    """The cells, measured from the corner of their bounding box."""
    x, y, width, height = form.bounding_box() or NOWHERE
    if (width + 2 * margin) * (height + 2 * margin) > _LARGEST_AREA:
        raise LimitError(
            f"the pattern to find, with its margin, covers more than {_LARGEST_AREA:,} cells; "
            "find a distinctive part of it instead"
        )
    return frozenset(each_cell(form.shifted(-x, -y)))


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

"""Finding a small pattern in a large one, by set algebra on the tree."""

import functools
from collections import defaultdict
from collections.abc import Callable
from itertools import chain, islice, product, zip_longest
from typing import NamedTuple

from ..boxes import NOWHERE
from ..errors import ArgumentError, LimitError
from ..rule import Rule
from ..rule.orientations import ORIENTATIONS, Cell, Orientation, turned
from ..support.budget import CALL_WORK, Budget
from ..support.wording import brief
from .arrays import each_cell, from_cells, to_cells
from .ash import short_cycle
from .cycles import single_steps
from .quadtree import Tree
from .rows import build_small

_LARGEST_AREA = 1 << 14
_LONGEST_PERIOD = 1024
_MOST_PLACES = 10_000_000
_SQUARE = 16

# Enough for the offsets that the phases and orientations of a small ship share.
_MOST_SHIFTS_KEPT = 96

_Shape = frozenset[tuple[int, int]]


class Form(NamedTuple):
    """A needle in one phase and orientation."""

    shape: _Shape
    phase: int
    orientation: Orientation
    dead: _Shape
    """The cells that must be dead, measured as the shape is."""


def search(
    haystack: Tree, needle: Tree, rule: Rule, clear: int | Tree, any_phase: bool, any_turn: bool
) -> list[tuple[Form, Tree]]:
    """Each different form of the needle, with the places where it stands.

    Of forms that look the same, the one kept is that of the earliest phase, and then of the first
    orientation. What must be `clear` is a margin round the needle, or a mask.
    """
    if not needle:
        raise ArgumentError("an empty pattern stands everywhere; find one with a live cell")
    _check_size(needle, clear)  # One that is too large is refused before it is run.
    orientations = dict.fromkeys([*ORIENTATIONS.values(), *rule.symmetries])
    # In a later phase, the cells of the first that have died must be dead too.
    mask = set() if isinstance(clear, int) else set(each_cell(clear | needle))
    forms: dict[tuple[_Shape, _Shape], Form] = {}
    for phase, tree in enumerate(_phases(needle, rule) if any_phase else [needle]):
        _check_size(tree, clear)
        live = set(each_cell(tree))
        for orientation in orientations if any_turn else [ORIENTATIONS["identity"]]:
            shape, dead = _turned(live, mask - live, orientation)
            if isinstance(clear, int):
                spans = (range(-clear, max(axis) + clear + 1) for axis in zip(*shape, strict=True))
                dead = frozenset(product(next(spans), next(spans))) - shape
            forms.setdefault((shape, dead), Form(shape, phase, orientation, dead))

    @functools.lru_cache(maxsize=_MOST_SHIFTS_KEPT)
    def seen_from(x: int, y: int) -> Tree:
        return haystack.shifted(-x, -y)

    return [(form, _places(form.shape, form.dead, seen_from)) for form in forms.values()]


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


def _places(shape: _Shape, dead: _Shape, seen_from: Callable[[int, int], Tree]) -> Tree:
    """Where a shape stands. `seen_from` gives the places that have a live cell at an offset.

    Each test of one cell passes over the whole haystack, and rules out places. Once those passes
    have cost more than looking at each remaining place would, the rest is done that way.
    """
    haystack, effort = seen_from(0, 0), Budget()
    work_per_place = 12 * CALL_WORK + 4 * haystack.root.level + (len(shape) + len(dead)) // 128

    first, *others = sorted(shape)
    places = seen_from(*first)
    # Dead cells are tested a square at a time, by convolution. They take turns with live ones, as
    # either kind may be the one that tells places apart.
    squares: defaultdict[Cell, list[Cell]] = defaultdict(list)
    left, top = map(min, zip(*shape, *dead, strict=True))
    for x, y in sorted(dead):
        squares[(x - left) // _SQUARE, (y - top) // _SQUARE].append((-x, -y))
    for test in filter(None, chain.from_iterable(zip_longest(others, squares.values()))):
        if places.has_at_most(effort.work // work_per_place):
            break
        if isinstance(test, list):
            places -= haystack.convolved(build_small(haystack.store, test))
        else:
            places &= seen_from(*test)
    else:
        return places

    wanted, tested = (from_cells(haystack.store, cells) for cells in (shape, shape | dead))
    matches = (
        at for at in each_cell(places) if haystack & tested.shifted(*at) == wanted.shifted(*at)
    )
    return from_cells(haystack.store, matches)


def _turned(live: set[Cell], dead: set[Cell], orientation: Orientation) -> tuple[_Shape, _Shape]:
    """Both are measured from the corner of the live cells' bounding box."""
    cells, mask = ([turned(cell, orientation) for cell in each] for each in (live, dead))
    left, top = map(min, zip(*cells, strict=True))
    shape, clear = (frozenset((x - left, y - top) for x, y in each) for each in (cells, mask))
    return shape, clear


def _check_size(needle: Tree, clear: int | Tree) -> None:
    margin, whole = (clear, needle) if isinstance(clear, int) else (0, needle | clear)
    _, _, width, height = whole.bounding_box() or NOWHERE
    if (width + 2 * margin) * (height + 2 * margin) > _LARGEST_AREA:
        raise LimitError(
            f"the pattern to find, with its margin or mask, covers more than {_LARGEST_AREA:,} "
            "cells; find a distinctive part of it instead"
        )


def _phases(needle: Tree, rule: Rule) -> list[Tree]:
    if cycle := short_cycle(needle, rule, _LONGEST_PERIOD, _LARGEST_AREA, Budget()):
        return list(islice(single_steps(needle, rule, Budget()), cycle.period))
    raise ArgumentError(
        f"the pattern to find does not repeat within {_LONGEST_PERIOD} generations, so it has no "
        "phases; leave out any_phase"
    )

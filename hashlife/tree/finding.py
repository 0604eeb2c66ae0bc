"""Finding a small pattern, the needle, in a large one, the haystack, by set algebra on the tree.

A *place* is a position for the top-left corner of the needle's bounding box, and a set of places is
held as a tree. The needle *stands* at a place if the haystack has all its live cells there, and
none of the cells that must be dead. Those are given as a *margin* of some width around the needle,
or else as a *mask* of any shape.

The places that have a live cell at a given offset are the haystack itself, shifted back by that
offset. So the places where a needle stands are the intersection of one such shift for each of its
live cells, minus one such shift for each cell that must be dead. That costs in proportion to the
haystack's distinct macrocells, however many cells it has.

With many states, each cell of the needle must be there in its own state, so the shift for it is of
the haystack's cells in that state. A cell is dead only in state 0. Turning a needle moves its cells
but never changes their states.
"""

import functools
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import islice, product, zip_longest
from typing import NamedTuple

from ..boxes import NOWHERE
from ..errors import ArgumentError, LimitError
from ..rule import Rule
from ..rule.orientations import ORIENTATIONS, Cell, Orientation, turned
from ..support.budget import CALL_WORK, Budget
from ..support.wording import brief
from .advancing import single_steps
from .arrays import each_cell, from_cells, to_cells
from .ash import short_cycle
from .points import to_points
from .quadtree import Tree
from .rows import build_small
from .states import occupied, selected, unmarked

# The limits on a needle: the cells that it covers with its margin or mask, and its period.
_LARGEST_AREA = 1 << 14
_LONGEST_PERIOD = 1024

_MOST_PLACES = 10_000_000

# Dead cells are tested together in squares of this side, which is that of a leaf.
_DEAD_SQUARE_SIDE = 16

# This many shifts of the haystack are kept for reuse. That is enough for the offsets that the
# phases and orientations of a small ship share.
_MOST_SHIFTS_KEPT = 96

_Point = tuple[int, int, int]
"""The x, y and state of a live cell."""

_Shape = frozenset[_Point]
_Dead = frozenset[Cell]


class _Haystack:
    """The cells to be searched, as two-state trees."""

    def __init__(self, tree: Tree) -> None:
        self.live = occupied(tree)
        """The cells in any state but 0."""
        self._tree = tree
        self._by_state: dict[int, Tree] = {}
        self._shifts: dict[_Point, Tree] = {}  # The latest to be used comes last.

    def in_state(self, state: int) -> Tree:
        if state not in self._by_state:
            self._by_state[state] = selected(self._tree, [state])
        return self._by_state[state]

    def places_with(self, point: _Point) -> Tree:
        """The places from which there is a cell at the point's offset, in the point's state."""
        x, y, state = point
        places = self._shifts.pop(point, None)
        if places is None:
            places = self.in_state(state).shifted(-x, -y)
        self._shifts[point] = places
        if len(self._shifts) > _MOST_SHIFTS_KEPT:
            del self._shifts[next(iter(self._shifts))]
        return places


class Form(NamedTuple):
    """A needle in one phase and orientation."""

    shape: _Shape
    """Its live cells with their states, measured from the corner of their bounding box."""
    phase: int
    orientation: Orientation
    dead: _Dead
    """The cells that must be dead, measured from the same corner."""


def find_forms(
    haystack: Tree,
    needle: Tree,
    rule: Rule,
    clear: int | Tree,
    *,
    any_phase: bool,
    any_orientation: bool,
) -> list[tuple[Form, Tree]]:
    """Each different form of the needle, with the places where it stands.

    Args:
        rule: the needle's.
        clear: the width of the margin that must be dead around the needle, or else a mask of the
            cells that must be.
    """
    if not isinstance(clear, int):
        clear = occupied(unmarked(clear))
    if not needle:
        raise ArgumentError("an empty pattern stands everywhere; find one with a live cell")
    _check_size(needle, clear)  # A needle that is too large is refused before it is run.
    phases = _phases_of(needle, rule) if any_phase else [needle]
    if any_orientation:
        # A hexagonal rule has symmetries beyond the square's eight. The dict drops repeats.
        orientations = list(dict.fromkeys([*ORIENTATIONS.values(), *rule.symmetries]))
    else:
        orientations = [ORIENTATIONS["identity"]]

    forms = _different_forms([unmarked(phase) for phase in phases], orientations, clear)
    searched = _Haystack(unmarked(haystack))
    return [(form, _places_of(form, searched)) for form in forms]


def corners(found: list[tuple[Form, Tree]]) -> list[tuple[int, int]]:
    """The places of all the forms together, in reading order."""
    places = functools.reduce(Tree.__or__, (places for _, places in found))
    check_count(places.population(), _MOST_PLACES)
    return [(x, y) for x, y in to_cells(places, max_size=None).tolist()]


def check_count(count: int, most: int) -> None:
    """Refuses to list `count` places if that is more than `most`."""
    if count > most:
        raise LimitError(
            f"the pattern stands in {brief(count)} places, and at most {most:,} are listed; crop "
            "first, and search a part"
        )


def _check_size(needle: Tree, clear: int | Tree) -> None:
    if isinstance(clear, int):
        box = needle.bounding_box() or NOWHERE
        area = (box.width + 2 * clear) * (box.height + 2 * clear)
    else:
        box = (occupied(needle) | clear).bounding_box() or NOWHERE
        area = box.width * box.height
    if area > _LARGEST_AREA:
        raise LimitError(
            f"the pattern to find, with its margin or mask, covers more than {_LARGEST_AREA:,} "
            "cells; find a distinctive part of it instead"
        )


def _phases_of(needle: Tree, rule: Rule) -> list[Tree]:
    if cycle := short_cycle(needle, rule, _LONGEST_PERIOD, _LARGEST_AREA, Budget()):
        return list(islice(single_steps(needle, rule, Budget()), cycle.period))
    raise ArgumentError(
        f"the pattern to find does not repeat within {_LONGEST_PERIOD} generations, so it has no "
        "phases; leave out any_phase"
    )


def _different_forms(
    phases: list[Tree], orientations: list[Orientation], clear: int | Tree
) -> list[Form]:
    """The needle in every phase and orientation, without repeats.

    Of forms that look the same, this keeps the earliest phase, then the first orientation.
    """
    # In each phase, all of the mask must be dead but for the cells that are alive in that phase.
    # The first phase is added to the mask, so that its cells too must be dead once they have died.
    mask = set() if isinstance(clear, int) else set(each_cell(clear | occupied(phases[0])))
    forms: dict[tuple[_Shape, _Dead], Form] = {}
    for phase, tree in enumerate(phases):
        _check_size(tree, clear)
        live = [(x, y, state) for x, y, state in to_points(tree).tolist()]
        masked = mask - _places_in(live)
        for orientation in orientations:
            shape, dead = _turned_together(live, masked, orientation)
            if isinstance(clear, int):
                dead = _margin_around(shape, clear)
            forms.setdefault((shape, dead), Form(shape, phase, orientation, dead))
    return list(forms.values())


def _turned_together(
    live: list[_Point], dead: set[Cell], orientation: Orientation
) -> tuple[_Shape, _Dead]:
    """Live and dead cells, turned, and then measured from the corner of the live ones."""
    turned_live = [(*turned((x, y), orientation), state) for x, y, state in live]
    turned_dead = [turned(cell, orientation) for cell in dead]
    left, top = _top_left(turned_live)
    return (
        frozenset((x - left, y - top, state) for x, y, state in turned_live),
        frozenset((x - left, y - top) for x, y in turned_dead),
    )


def _top_left(cells: Collection[Sequence[int]]) -> Cell:
    return min(cell[0] for cell in cells), min(cell[1] for cell in cells)


def _places_in(points: Collection[_Point]) -> set[Cell]:
    return {(x, y) for x, y, _ in points}


def _margin_around(shape: _Shape, margin: int) -> _Dead:
    """The dead cells of a shape's bounding box, once that is widened by a margin."""
    right = max(x for x, _, _ in shape)
    bottom = max(y for _, y, _ in shape)
    columns = range(-margin, right + margin + 1)
    rows = range(-margin, bottom + margin + 1)
    return frozenset(product(columns, rows)) - _places_in(shape)


def _places_of(form: Form, haystack: _Haystack) -> Tree:
    """Where a form stands.

    A *test* is one live cell of the form, or a list of its dead cells that lie in one small square.
    Each test passes over the whole haystack, and rules out some places. Once those passes have cost
    more than checking the remaining places one by one would, the places are checked one by one.
    """
    effort = Budget()  # It sets no limit, and only measures the work done.
    # Checking one place takes about a dozen calls on the kernel. It also takes a little work for
    # each level of the haystack, and for each cell tested.
    cells_tested = len(form.shape) + len(form.dead)
    work_per_place = 12 * CALL_WORK + 4 * haystack.live.root.level + cells_tested // 128

    first_cell, *other_cells = sorted(form.shape)
    places = haystack.places_with(first_cell)
    # The tests of live and dead cells take turns, as either kind may be what tells places apart.
    for test in _by_turns(other_cells, _dead_squares(form)):
        affordable_places = effort.work // work_per_place
        if places.has_at_most(affordable_places):
            return _checked_one_by_one(places, form, haystack)
        if isinstance(test, list):
            # `convolved` shifts the haystack back by each of these dead cells, and gives the union.
            # That is every place at which one of them is alive.
            shifts = build_small(places.store, [(-x, -y) for x, y in test])
            places -= haystack.live.convolved(shifts)
        else:
            places &= haystack.places_with(test)
    return places


def _dead_squares(form: Form) -> list[list[Cell]]:
    """The cells that must be dead, in groups that each lie within one small square."""
    left, top = _top_left([*form.shape, *form.dead])
    squares: defaultdict[Cell, list[Cell]] = defaultdict(list)
    for x, y in sorted(form.dead):
        squares[(x - left) // _DEAD_SQUARE_SIDE, (y - top) // _DEAD_SQUARE_SIDE].append((x, y))
    return list(squares.values())


def _by_turns(
    live_cells: list[_Point], dead_squares: list[list[Cell]]
) -> Iterator[_Point | list[Cell]]:
    for live_cell, dead_square in zip_longest(live_cells, dead_squares):
        if live_cell is not None:
            yield live_cell
        if dead_square is not None:
            yield dead_square


def _checked_one_by_one(places: Tree, form: Form, haystack: _Haystack) -> Tree:
    store = places.store
    dead = build_small(store, form.dead)
    cells_by_state: defaultdict[int, list[Cell]] = defaultdict(list)
    for x, y, state in form.shape:
        cells_by_state[state].append((x, y))
    live = {state: build_small(store, cells) for state, cells in cells_by_state.items()}

    def stands_at(x: int, y: int) -> bool:
        if any(cells.shifted(x, y) - haystack.in_state(state) for state, cells in live.items()):
            return False
        return not (dead.shifted(x, y) & haystack.live)

    return from_cells(store, (place for place in each_cell(places) if stands_at(*place)))

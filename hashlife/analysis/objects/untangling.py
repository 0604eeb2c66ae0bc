"""Dividing a pattern wholly into periodic objects, even where those are about to collide.

`Pattern.objects` keeps together any cells that act on each other in the next generation. So it
finds no period for two ships that have just come side by side, although each has come there as if
it were alone. Such a group of cells is a *tangle*. It is divided by trial, along gaps and straight
lines, into sets of cells that repeat when they are alone.
"""

import itertools
from collections.abc import Iterator

import numpy as np

from ...boxes import widened
from ...errors import LimitError, MemoryLimitError, RuleError, TimeLimitError
from ...pattern import Pattern, box_of, pattern_of, tree_of
from ...rule.orientations import Cell
from ...support.budget import CALL_WORK, MILLION, AllowanceSpent, Budget
from ...support.wording import brief
from ...tree.advancing import tree_after
from ...tree.ash import short_cycle
from ...tree.clusters import REACH
from ...tree.cycles import Cycle
from ...tree.parts import Part
from ...tree.quadtree import Tree

_Cells = frozenset[Cell]

# Cells with no period are in one tangle if steps of this length link them. It is long enough to
# cross the gaps within most objects.
_TANGLE_STEP = 6

# A tangle is given up if it has more cells than this, or once it has cost this much work.
_MOST_CELLS = 400
_MOST_WORK = 2 * MILLION
_WORK_PER_LINKED_CELL = 16

# An object in a tangle is not found if its period is longer than this.
_LONGEST_PERIOD = 64

# A tangle is cut along the lines on which ax + by is constant, for each of these pairs (a, b).
_CUTS = ((1, 0), (0, 1), (1, 1), (1, -1), (2, 1), (1, 2), (2, -1), (1, -2))


class Inseparable(Exception):
    """A pattern was not divided into periodic objects. The text says what the user can do."""


def objects_as_parts(pattern: Pattern, budget: Budget) -> list[Part]:
    """Returns a part for each object. Together they have all the pattern's cells."""
    if pattern.rule.has_marks:  # Marks have been dropped already, unless some are in state 6.
        raise Inseparable("with cells in state 6, objects must be rewound one at a time")
    try:
        objects = pattern.objects(time_limit=budget.time_left if budget.has_deadline else None)
    except RuleError:
        raise Inseparable(f"in {pattern.rule}, objects must be rewound one at a time") from None
    except (TimeLimitError, MemoryLimitError):
        raise
    except LimitError:
        raise Inseparable("it has too many cells to be taken apart, so rewind a part") from None

    parts = []
    loose = tree_of(pattern)
    for each in objects:
        budget.spend(CALL_WORK)
        if each.period and each.displacement:
            parts.append(Part(tree_of(each.pattern), Cycle(each.period, *each.displacement)))
            loose -= tree_of(each.pattern)
    for tangle in _tangles(_with_cells(pattern, loose), budget):
        parts = _with_objects_of(tangle, parts, budget)
    return parts


def _with_cells(pattern: Pattern, tree: Tree) -> Pattern:
    return pattern_of(pattern.engine, tree, pattern.rule)


def _tangles(loose: Pattern, budget: Budget) -> list[Pattern]:
    """Divides the cells that have no period into tangles."""
    steps = range(-_TANGLE_STEP, _TANGLE_STEP + 1)
    halo = Pattern.from_cells(itertools.product(steps, steps), engine=loose.engine)
    with budget.binding():
        return loose.components(halo)


def _with_objects_of(tangle: Pattern, parts: list[Part], budget: Budget) -> list[Part]:
    """Adds the objects of a tangle to those that are known, or else raises Inseparable.

    A known one may really belong to an object of the tangle, as its blocks do to a queen bee
    shuttle. So if the tangle cannot be divided alone, it is tried again with all that is near it.
    """
    if objects := _objects_in(tangle, budget):
        return parts + objects
    box = box_of(tangle)
    surroundings = widened(box, 2 * _TANGLE_STEP)
    larger = tree_of(tangle)
    further_off = []
    for part in parts:
        if part.tree.population_within(surroundings) > 0:
            larger |= part.tree
        else:
            further_off.append(part)
    has_grown = len(further_off) < len(parts)
    if has_grown and (objects := _objects_in(_with_cells(tangle, larger), budget)):
        return further_off + objects
    cells = "cell" if tangle.population == 1 else f"{tangle.population:,} cells"
    raise Inseparable(
        f"leave out the {cells} at ({brief(box.x)}, {brief(box.y)}), for which no period was found"
    )


def _objects_in(tangle: Pattern, budget: Budget) -> list[Part] | None:
    """The objects of a tangle, or None if they are not found."""
    if tangle.population > _MOST_CELLS:
        return None
    try:
        return _Tangle(tangle, budget.part(_MOST_WORK)).objects()
    except AllowanceSpent:
        return None


class _Tangle:
    """The search for the objects of one tangle. Cells are measured from the corner of its box."""

    def __init__(self, tangle: Pattern, budget: Budget) -> None:
        self._tangle = tangle
        self._budget = budget
        self._box = box_of(tangle)
        self._states = tangle.to_array()
        self._parts: dict[_Cells, Part | None] = {}  # What each set of cells that was tried is.
        self._dead_ends: set[_Cells] = set()  # The sets that could not be divided.

    def objects(self) -> list[Part] | None:
        rows, columns = np.nonzero(self._states)
        cells = frozenset(zip(columns.tolist(), rows.tolist(), strict=True))
        return self._divided(cells, taken=[])

    def _divided(self, rest: _Cells, taken: list[Part]) -> list[Part] | None:
        """Takes one object after another from the rest of the cells, and backs out of dead ends.

        Returns all the objects, those already taken included, or None.
        """
        if parts := self._completed(rest, taken):
            return parts
        if not rest or rest in self._dead_ends:
            return None
        stationary = {}
        for cells, part in self._objects_among(rest):
            if not part.cycle.moves:
                stationary[cells] = part
            elif parts := self._divided(rest - cells, [*taken, part]):
                return parts
        # A large object has many pieces that only look like blinkers or blocks, and to try every
        # set of those would take too long. So no more is cut off after one that does not move.
        for cells, part in stationary.items():
            if parts := self._completed(rest - cells, [*taken, part]):
                return parts
        self._dead_ends.add(rest)
        return None

    def _completed(self, rest: _Cells, taken: list[Part]) -> list[Part] | None:
        """All the objects, if the rest of the cells are one, or are some that stand well apart."""
        self._budget.spend(_WORK_PER_LINKED_CELL * len(rest))
        whole = self._part(rest) if rest else None
        found = [whole] if whole else [self._part(group) for group in _linked(rest, step=REACH)]
        if not all(found):
            return None
        parts = [*taken, *filter(None, found)]
        return parts if self._have_just_arrived(parts) else None

    def _have_just_arrived(self, parts: list[Part]) -> bool:
        """Whether the parts, each taken a generation back, would lead to the tangle."""
        tree = tree_of(self._tangle)
        rule = self._tangle.rule
        before = type(tree).union(tree.store, (part.at(-1, rule, self._budget) for part in parts))
        return tree_after(before, rule, 1, self._budget) == tree

    def _objects_among(self, cells: _Cells) -> Iterator[tuple[_Cells, Part]]:
        """Yields the sets that gaps and cuts divide from these cells, and that repeat alone."""
        for side in itertools.chain([cells], _sides(cells)):
            self._budget.spend(_WORK_PER_LINKED_CELL * len(side))
            for group in (side, *_linked(side, step=REACH), *_linked(side, step=1)):
                if part := self._part(group):
                    yield group, part

    def _part(self, cells: _Cells) -> Part | None:
        """The cells in their true places and states, if they repeat when they are alone."""
        if cells not in self._parts:
            columns, rows = zip(*cells, strict=True)
            states = np.zeros_like(self._states)
            states[rows, columns] = self._states[rows, columns]
            rule = self._tangle.rule
            alone = Pattern.from_array(
                states, rule, x=self._box.x, y=self._box.y, engine=self._tangle.engine
            )
            cycle = short_cycle(tree_of(alone), rule, _LONGEST_PERIOD, _MOST_CELLS, self._budget)
            self._parts[cells] = Part(tree_of(alone), cycle) if cycle else None
        return self._parts[cells]


def _sides(cells: _Cells) -> Iterator[_Cells]:
    """Yields the cells on each side of each straight cut through them."""
    for a, b in _CUTS:
        for place in sorted({a * x + b * y for x, y in cells})[1:]:
            side = frozenset((x, y) for x, y in cells if a * x + b * y < place)
            yield side
            yield cells - side


def _linked(cells: _Cells, step: int) -> Iterator[_Cells]:
    """Yields the groups of cells that steps of at most this length link."""
    offsets = list(itertools.product(range(-step, step + 1), repeat=2))
    unvisited = set(cells)
    while unvisited:
        group = [min(unvisited)]
        unvisited.remove(group[0])
        for x, y in group:  # The list grows as the loop goes on.
            linked = unvisited.intersection((x + dx, y + dy) for dx, dy in offsets)
            unvisited -= linked
            group += linked
        yield frozenset(group)

"""What a rule does to each 3×3 neighbourhood, found by running all 512 of them."""

from __future__ import annotations

import functools

from ..engine import Engine
from ..pattern import Pattern
from ..rule import Rule

Cell = tuple[int, int]

# The cell that each bit of a neighbourhood's number stands for.
OFFSETS = [(dx, dy) for dy in (-1, 0, 1) for dx in (-1, 0, 1)]
CENTRE_BIT = 1 << OFFSETS.index((0, 0))

_STATES = range(512)
_SPACING = 4

# Each takes (x, y) to (ax + by, cx + dy).
Orientation = tuple[int, int, int, int]
_ORIENTATIONS = [
    orientation for p in (1, -1) for q in (1, -1) for orientation in ((p, 0, 0, q), (0, p, q, 0))
]


def _cells(state: int) -> list[Cell]:
    return [offset for bit, offset in enumerate(OFFSETS) if state >> bit & 1]


def _turned(cells: list[Cell], orientation: Orientation) -> list[Cell]:
    a, b, c, d = orientation
    return [(a * x + b * y, c * x + d * y) for x, y in cells]


@functools.lru_cache(maxsize=64)
def outcomes(rule: Rule) -> tuple[bool, ...]:
    """Whether the middle cell of each neighbourhood is alive a generation later."""
    cells = [(_SPACING * state + x, y) for state in _STATES for x, y in _cells(state)]
    later = set(Pattern.from_cells(cells, rule, engine=Engine("16M", threads=1)).advance(1))
    return tuple((_SPACING * state, 0) in later for state in _STATES)


@functools.lru_cache(maxsize=64)
def neighbourhood(rule: Rule) -> dict[Cell, int]:
    """The middle cell and those that can affect it, with their bits."""
    table = outcomes(rule)
    return {
        offset: 1 << bit
        for bit, offset in enumerate(OFFSETS)
        if offset == (0, 0) or any(table[state] != table[state ^ 1 << bit] for state in _STATES)
    }


@functools.lru_cache(maxsize=64)
def symmetries(rule: Rule) -> list[Orientation]:
    """The orientations in which every pattern evolves in the same way."""
    if rule.is_isotropic:
        return _ORIENTATIONS
    alive = {frozenset(_cells(state)) for state in _STATES if outcomes(rule)[state]}
    return [
        orientation
        for orientation in _ORIENTATIONS
        if all(frozenset(_turned(list(cells), orientation)) in alive for cells in alive)
    ]

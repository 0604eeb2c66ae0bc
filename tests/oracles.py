"""Independent judges: a Life on a set of cells, and a small Hashlife. Neither uses the library."""

import functools
import random
import re
from collections import Counter

MOORE = [(dx, dy) for dy in (-1, 0, 1) for dx in (-1, 0, 1) if dx or dy]
NEIGHBOURS = {
    "": MOORE,
    "H": [offset for offset in MOORE if offset not in ((1, -1), (-1, 1))],
    "V": [(dx, dy) for dx, dy in MOORE if not (dx and dy)],
}


def naive(cells, generations=1, rule="B3/S23"):
    """The cells that many generations later, under a rule such as B36/S23 or B2/S34H."""
    birth, survival, suffix = re.fullmatch(r"B(\d*)/S(\d*)([HV]?)", rule).groups()
    birth = set(map(int, birth))
    survival = set(map(int, survival))
    # Numbers are quicker than pairs, so cells are numbered along rows too wide for any to leave.
    cells = [(int(x), int(y)) for x, y in cells]
    reach = max((abs(x) for x, _ in cells), default=0) + generations
    width = 2 * reach + 1
    live = {y * width + x + reach for x, y in cells}
    steps = [dy * width + dx for dx, dy in NEIGHBOURS[suffix]]
    for _ in range(generations):
        counts = Counter([cell + step for step in steps for cell in live])
        born = {cell for cell, count in counts.items() if count in birth} - live
        live = born | {cell for cell in live if counts.get(cell, 0) in survival}
    return {(cell % width - reach, cell // width) for cell in live}


def naive_by_table(cells, generations, table):
    """The same for a table of 512 entries, indexed as a MAP rule is."""
    around = [(dx, dy) for dy in (-1, 0, 1) for dx in (-1, 0, 1)]
    for _ in range(generations):
        states = Counter()
        for x, y in cells:
            for position, (dx, dy) in enumerate(around):
                states[x - dx, y - dy] += 256 >> position
        cells = {cell for cell, state in states.items() if table[state]}
    return set(cells)


def soup(seed, width=16, height=None, density=0.5, x=0, y=0):
    chance = random.Random(seed).random
    rows = range(y, y + (height or width))
    columns = range(x, x + width)
    return {(column, row) for row in rows for column in columns if chance() < density}


class Square:
    """A node of the plain Hashlife. `join` makes equal squares the same object."""

    def __init__(self, level, population, quarters=()):
        self.level = level
        self.population = population
        self.quarters = quarters


DEAD = Square(0, 0)
LIVE = Square(0, 1)


@functools.cache
def join(*quarters):
    return Square(quarters[0].level + 1, sum(q.population for q in quarters), quarters)


def _grid(square):
    nw, ne, sw, se = (quarter.quarters for quarter in square.quarters)
    return [nw[:2] + ne[:2], nw[2:] + ne[2:], sw[:2] + se[:2], sw[2:] + se[2:]]


def _blocks(grid):
    span = range(len(grid) - 1)
    return [[join(*grid[y][x : x + 2], *grid[y + 1][x : x + 2]) for x in span] for y in span]


@functools.cache
def _future(square, step_log2):
    """The central half, 2^step_log2 generations later."""
    if square.level == 2:
        grid = _grid(square)
        later = naive({(x, y) for y in range(4) for x in range(4) if grid[y][x] is LIVE})
        return join(*(LIVE if (x, y) in later else DEAD for y in (1, 2) for x in (1, 2)))
    inner = min(step_log2, square.level - 3)
    midway = [[_future(block, inner) for block in row] for row in _blocks(_grid(square))]
    four = [block for row in _blocks(midway) for block in row]
    if inner == step_log2:
        return join(*(_blocks(_grid(block))[1][1] for block in four))
    return join(*(_future(block, inner) for block in four))


@functools.cache
def _empty(level):
    return join(*[_empty(level - 1)] * 4) if level else DEAD


def _square_of(cells, level, x, y):
    if not cells or level == 0:
        return LIVE if cells else _empty(level)
    half = 1 << (level - 1)
    return join(
        *(
            _square_of(
                [c for c in cells if (c[0] >= x + half, c[1] >= y + half) == (east, south)],
                level - 1,
                x + east * half,
                y + south * half,
            )
            for south in (0, 1)
            for east in (0, 1)
        )
    )


def plain_hashlife(cells, generations):
    """Life from cells near the origin, a power of two at a time. Gives (square, corner)."""
    level = max(generations.bit_length(), 8) + 3
    corner = -(1 << (level - 1))
    square = _square_of(list(cells), level, corner, corner)
    for bit in range(generations.bit_length()):
        if generations >> bit & 1:
            o = _empty(level - 1)
            nw, ne, sw, se = square.quarters
            padded = join(
                join(o, o, o, nw), join(o, o, ne, o), join(o, sw, o, o), join(se, o, o, o)
            )
            square = _future(padded, bit)
    return square, corner


def cells_of(square, x, y):
    if square.population == 0 or square.level == 0:
        return {(x, y)} if square.population else set()
    half = 1 << (square.level - 1)
    corners = (x, y), (x + half, y), (x, y + half), (x + half, y + half)
    return set().union(*(cells_of(q, *at) for q, at in zip(square.quarters, corners, strict=True)))

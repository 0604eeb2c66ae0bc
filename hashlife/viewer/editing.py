"""Changes to a pattern's cells and rule."""

from collections import defaultdict

import numpy as np

from .. import ArgumentError, Box, LimitError, Pattern, Rule

_MOST_CELLS_FILLED = 100_000_000

# Scattered cells are made into a pattern by way of arrays, each of which is this many cells wide.
_ARRAY_SIDE = 64

# A rule that has one of these endings is taken for a path. They are those of rule/folders.py, which
# is not public, and a test sees to it that none is missing.
_RULE_FILE_ENDINGS = (".rule", ".table", ".tree", ".colors")


def middle_of(box: Box) -> Box:
    """The one cell at the middle of a box."""
    return Box(box.x + box.width // 2, box.y + box.height // 2, 1, 1)


def widened(box: Box, margin: int) -> Box:
    return Box(box.x - margin, box.y - margin, box.width + 2 * margin, box.height + 2 * margin)


def as_drawn(cells: Pattern) -> Pattern:
    """The cells that a picture of a two-state pattern shows, as a pattern of Life with no grid.

    A picture shows the cells that differ from empty space. Those are the live ones, unless the rule
    *strobes*: empty space is then alive in odd generations, whose pictures show the dead cells.
    Odd and even generations of such a rule cannot be combined, but in this form they can.
    """
    return cells.replace(rule=Rule())


def matched_to(cells: Pattern, pattern: Pattern) -> Pattern:
    """The cells in the pattern's rule and generation, so that they can be combined with it.

    They look the same as before, even if either rule strobes.
    """
    drawn = as_drawn(cells) if cells.rule.strobes else cells
    return drawn.replace(rule=pattern.rule, generation=pattern.generation)


def within_grid(cells: Pattern, rule: Rule) -> Pattern:
    """The cells that are on the rule's grid, or all of them if it has none."""
    # Along any infinite side of the grid, the bounds go only as far as the box that is given.
    grid = rule.bounds(cells.bounding_box)
    return cells.crop(grid) if grid else cells


def with_grid_of(rule: Rule, other: Rule) -> str:
    """The name of a rule that has no grid, with any grid that another rule has."""
    # A rule is a string, which ends with any grid, as in `B3/S23:T100,100`.
    return rule + other.removeprefix(other.on_plane)


def emptied(pattern: Pattern) -> Pattern:
    """A pattern with no cells, but the same rule, generation, notes and engine."""
    return pattern.crop(None)  # None is the bounding box of an empty pattern.


def blank_like(pattern: Pattern) -> Pattern:
    """A new pattern to draw on, with the same rule and engine."""
    return emptied(pattern).replace(generation=0, name="", comments=[])


def from_states(states: dict[tuple[int, int], int], like: Pattern) -> Pattern:
    """The cells of these states, by place. They get another's engine, and its rule without grid."""
    places_by_corner: defaultdict[tuple[int, int], list[tuple[int, int]]] = defaultdict(list)
    for x, y in states:
        places_by_corner[x - x % _ARRAY_SIDE, y - y % _ARRAY_SIDE].append((x, y))
    rule = like.rule.on_plane
    cells = Pattern.from_cells([], rule, engine=like.engine)
    for (left, top), places in places_by_corner.items():
        array = np.zeros((_ARRAY_SIDE, _ARRAY_SIDE), np.uint8)
        for x, y in places:
            array[y - top, x - left] = states[x, y]
        cells |= Pattern.from_array(array, rule, x=left, y=top, engine=like.engine)
    return cells


def without_cells(pattern: Pattern, cells: Pattern) -> Pattern:
    """The pattern with nothing at the places of these cells, whatever states it had there."""
    # `-` removes a cell only if both sides have it in the same state. So `|`, in which the right
    # side wins, first gives each of these places the state that it has in `cells`.
    return (pattern | cells) - cells


def without_box(pattern: Pattern, box: Box) -> Pattern:
    return without_cells(pattern, pattern.crop(box))


def phase_step(cells: Pattern) -> int:
    """The generations by which some cells can go on alone, and still fit in with the others.

    In a rule that strobes that is two, as odd and even generations do not mix.
    """
    return 2 if cells.rule.strobes else 1


def next_phase(cells: Pattern) -> Pattern:
    """The cells a step later, but with the number of their generation unchanged."""
    return cells[phase_step(cells)].replace(generation=cells.generation)


def filled_at_random(pattern: Pattern, box: Box, state: int, percent: int) -> Pattern:
    """The pattern with each cell of the box in this state by this chance, and otherwise empty."""
    if box.width * box.height > _MOST_CELLS_FILLED:
        raise LimitError(f"at most {_MOST_CELLS_FILLED:,} cells are filled at once; select fewer")
    draws = np.random.default_rng().integers(100, size=(box.height, box.width), dtype=np.uint8)
    states = np.where(draws < percent, np.uint8(state), np.uint8(0))
    # The box may overhang the rule's grid, so the soup is made without the grid and then cropped.
    soup = Pattern.from_array(states, pattern.rule.on_plane, x=box.x, y=box.y)
    soup = matched_to(within_grid(soup, pattern.rule), pattern)
    return without_box(pattern, box) | soup


def in_rule(pattern: Pattern, text: str) -> Pattern:
    """The pattern in the rule that the user typed.

    If the rule has a grid and some cells are off it, the whole pattern is moved to its centre.
    """
    if any(ending in text.lower() for ending in _RULE_FILE_ENDINGS):
        raise ArgumentError("the page cannot name a file; give the rule's name, as in WireWorld")
    # A pattern may know rules of its own, so the text is looked up through the pattern. An empty
    # copy is used, as the cells may not fit the rule yet.
    rule = emptied(pattern).replace(rule=text).rule
    box = pattern.bounding_box
    grid = rule.bounds(box) if box else None
    if box and grid and pattern.crop(grid) != pattern:
        centred_x = grid.x + (grid.width - box.width) // 2
        centred_y = grid.y + (grid.height - box.height) // 2
        # The old rule may have a grid too, which must not get in the way of the move.
        on_plane = pattern.replace(rule=pattern.rule.on_plane)
        pattern = on_plane.shift(centred_x - box.x, centred_y - box.y)
    return pattern.replace(rule=rule)

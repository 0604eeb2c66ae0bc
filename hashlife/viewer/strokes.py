"""Straight lines of cells, and what drawing them does to a pattern."""

from .. import Box, Pattern
from .editing import from_states, matched_to, within_grid, without_cells


def with_line(pattern: Pattern, start: Box, end: Box, state: int) -> Pattern:
    """The pattern with a line from one cell to another in this state. State 0 erases."""
    offsets = _line_to(end.x - start.x, end.y - start.y, is_hexagonal=pattern.rule.is_hexagonal)
    line = from_states(dict.fromkeys(offsets, state or 1), pattern).shift(start.x, start.y)
    # The line is cut to the rule's grid, if any, and given the pattern's rule and generation.
    cells = matched_to(within_grid(line, pattern.rule), pattern)
    return pattern | cells if state else without_cells(pattern, cells)


def _line_to(dx: int, dy: int, *, is_hexagonal: bool) -> list[tuple[int, int]]:
    """The cells from (0, 0) to (dx, dy), each of which is a neighbour of the one before."""
    if is_hexagonal and dx * dy < 0:
        # On hexagons, the cells to the north-east and south-west are not neighbours. So this line
        # is drawn with x - y in the place of x, where those diagonal steps do not arise.
        return [(skewed_x + y, y) for skewed_x, y in _line_to(dx - dy, dy, is_hexagonal=False)]
    steps = max(abs(dx), abs(dy), 1)
    return [(_nearest(dx * step, steps), _nearest(dy * step, steps)) for step in range(steps + 1)]


def _nearest(dividend: int, divisor: int) -> int:
    """The quotient, with halves rounded up. With `round`, a line of slope 1/2 would wobble."""
    return (2 * dividend + divisor) // (2 * divisor)

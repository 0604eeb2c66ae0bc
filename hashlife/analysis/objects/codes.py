"""apgcodes: the one spelling of a small object, whatever its phase and orientation."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from ...boxes import NOWHERE
from ...formats.apgcode import encode
from ...pattern import Pattern, check_pattern, tree_of
from ...support.budget import CALL_WORK, Budget
from ...support.wording import to_digits
from ...tree.cycles import Cycle
from ...tree.periods import short_cycle
from ...tree.quadtree import Tree
from .cycles import box_of, phases_of

# What is small enough for a code.
_LONGEST_CODE = 1280
_LONGEST_PERIOD = 4096
_MOST_CELLS = 2500
_WIDEST = 4096
_MOST_CELL_GENERATIONS = 500_000

NO_CODE = "it is too large, or its period too long, for an apgcode"


def apgcode(pattern: Pattern) -> str | None:
    """The canonical code of a small still life, oscillator or spaceship, or else None.

    It is the shortest, and then the first alphabetically, over every phase and every orientation
    in which the rule is the same.
    """
    check_pattern(pattern)
    cycle = short_cycle(tree_of(pattern), pattern.rule, _LONGEST_PERIOD, Budget(), is_small)
    return code_of(pattern, cycle, Budget()) if cycle else None


def code_of(pattern: Pattern, cycle: Cycle, budget: Budget) -> str | None:
    """The same, for a pattern whose least cycle is known."""
    if cycle.period > _LONGEST_PERIOD:
        return None
    phases, cell_generations = [], 0
    for phase in phases_of(pattern, cycle, budget):
        cell_generations += phase.population
        if cell_generations > _MOST_CELL_GENERATIONS or not is_small(tree_of(phase)):
            return None
        phases.append(phase)
    body = canonical_body(phases, budget)
    return body and f"x{_prefix(pattern, cycle)}_{body}"


def census_code(pattern: Pattern, cycle: Cycle, budget: Budget) -> str:
    """The apgcode, or for an oversized object a label in Catagolue's manner, such as `ov_p30`."""
    return code_of(pattern, cycle, budget) or f"ov_{_prefix(pattern, cycle)}"


def is_small(tree: Tree) -> bool:
    """Whether one phase is within the limits of a code."""
    if not tree.has_at_most(_MOST_CELLS):
        return False
    _, _, width, height = tree.bounding_box() or NOWHERE
    return max(width, height) <= _WIDEST


def _prefix(pattern: Pattern, cycle: Cycle) -> str:
    if cycle == (1, 0, 0):
        return f"s{to_digits(pattern.population)}"
    return f"{'q' if cycle.moves else 'p'}{to_digits(cycle.period)}"


def canonical_body(phases: list[Pattern], budget: Budget) -> str | None:
    """The best spelling of any of these in any orientation, unless all are too long."""
    if not phases[0]:
        return encode([])
    candidates: list[tuple[int, NDArray[np.int64]]] = []
    for phase in phases:
        budget.spend(64 * CALL_WORK + 4 * phase.population)
        images = _from_corner(phase) @ np.reshape(phase.rule.symmetries, (-1, 2, 2)).swapaxes(1, 2)
        candidates += zip(_least_lengths(images), images, strict=True)
    best, longest = None, _LONGEST_CODE
    for length, image in sorted(candidates, key=lambda candidate: candidate[0]):
        if length > longest:
            break
        budget.spend(4 * len(image))
        body = encode(image.tolist())
        if len(body) <= longest and (best is None or (len(body), body) < (longest, best)):
            best, longest = body, len(body)
    return best


def _from_corner(pattern: Pattern) -> NDArray[np.int64]:
    x, y, _, _ = box_of(pattern)
    return pattern.shift(-x, -y).cells()


def _least_lengths(images: NDArray[np.int64]) -> list[int]:
    """No more than the length of each image's code, and usually equal: it saves spelling most.

    Each column of a strip of five rows takes a character, and each gap one or, from four
    columns, at least two.
    """
    x, y = np.moveaxis(images - images.min(axis=1, keepdims=True), 2, 0)
    strip = int(x.max()) + 1
    places = np.sort(y // 5 * strip + x)
    steps = np.diff(places, prepend=-1)
    gaps = np.minimum(steps - 1, places % strip)
    characters = np.sum([steps > 0, gaps > 0, gaps > 3], axis=(0, 2))
    return list(characters + places[:, -1] // strip)

"""The places where a small pattern stands, each with the form that it has there."""

from ...pattern import Pattern, pattern_of
from ...rule.orientations import ORIENTATIONS
from ...tree.arrays import each_cell, from_cells
from ...tree.loan import Loan
from ...tree.quadtree import Tree
from ...tree.search import Form, check_count
from .records import Match

_MOST_MATCHES = 1_000_000
_BYTES_PER_MATCH = 600

_NAMES = {orientation: name for name, orientation in ORIENTATIONS.items()}


def matches_in(haystack: Pattern, found: list[tuple[Form, Tree]]) -> list[Match]:
    """The matches in reading order, given the places of each form."""
    count = sum(places.population() for _, places in found)
    check_count(count, _MOST_MATCHES)
    engine, rule, generation = haystack.engine, haystack.rule, haystack.generation
    matches = []
    with Loan(found[0][1].store, "listing the matches", _BYTES_PER_MATCH * count):
        for (shape, phase, orientation, _), places in found:
            cells, name = from_cells(places.store, shape), _NAMES.get(orientation, orientation)
            matches += [
                Match(x, y, name, phase, pattern_of(engine, cells.shifted(x, y), rule, generation))
                for x, y in each_cell(places)
            ]
    return sorted(matches, key=lambda match: (match.y, match.x))

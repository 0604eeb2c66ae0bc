"""Listing the places where a small pattern, the needle, stands in a larger one, the haystack."""

from ...pattern import Pattern, pattern_of, tree_of
from ...rule.orientations import ORIENTATIONS
from ...tree.arrays import each_cell
from ...tree.finding import Form, check_count
from ...tree.loan import Loan
from ...tree.quadtree import Tree
from ...tree.states import from_few_cells
from .records import Match

_MOST_MATCHES = 1_000_000
_BYTES_PER_MATCH = 600

_NAME_OF_ORIENTATION = {orientation: name for name, orientation in ORIENTATIONS.items()}


def matches_in(haystack: Pattern, found: list[tuple[Form, Tree]]) -> list[Match]:
    """Returns the matches in reading order.

    Args:
        found: pairs of a form and its places. A *form* is the needle in one phase and orientation.
            Its places are a tree, with a cell at the top-left corner of each match's bounding box.
    """
    count = sum(places.population() for _, places in found)
    check_count(count, _MOST_MATCHES)
    store = tree_of(haystack).store
    matches = []
    with Loan(store, "listing the matches", _BYTES_PER_MATCH * count):
        for form, places in found:
            shape = from_few_cells(store, form.shape)
            # Some turns of a hexagonal grid have no name, and are given as they are.
            transform = _NAME_OF_ORIENTATION.get(form.orientation, form.orientation)
            for x, y in each_cell(places):
                in_place = pattern_of(
                    haystack.engine, shape.shifted(x, y), haystack.rule, haystack.generation
                )
                matches.append(Match(x, y, transform, form.phase, in_place))
    return sorted(matches, key=lambda match: (match.y, match.x))

"""Letting a run go on from where the last run of the same pattern came to.

Squares remember their results, so a question that is asked again is answered at once, and a run
that was stopped can be tried again with nothing lost. Cubes forget. So that the same still holds,
each leap on cubes leaves a *bookmark* in the store, with the generation that it reached.
"""

from ..pattern import Pattern, later_pattern, tree_of
from ..tree.store import Bookmark


class Bookmarks:
    """Leaves and finds the bookmarks of one run's start."""

    def __init__(self, start: Pattern) -> None:
        tree = tree_of(start)
        self._store = tree.store
        self._start = tree.root, tree.is_odd, start.rule
        self._first_generation = start.generation

    def leave(self, reached: Pattern) -> None:
        tree = tree_of(reached)
        age = reached.generation - self._first_generation
        self._store.bookmark = Bookmark(self._start, age, tree.root, tree.is_odd)

    def find(self, latest: Pattern, way: int) -> Pattern | None:
        """The bookmark's pattern, if that is after `latest` by no more than `way` generations."""
        bookmark = self._store.bookmark
        if bookmark is None or bookmark.start != self._start:
            return None
        generations = self._first_generation + bookmark.age - latest.generation
        if not 0 < generations <= way:
            return None
        tree = tree_of(latest).with_root(bookmark.root)
        tree.is_odd = bookmark.is_odd
        return later_pattern(latest, tree, generations)

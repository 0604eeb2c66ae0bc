"""Noticing that a store is too small for its work.

A full store makes room by a *collection*, which drops macrocells and their results. If the store
is far too small, an advance spends its time on computing those results again.
"""

from ..support.warning import warn
from ..support.wording import size_text
from .store import MORE_MEMORY, Store

# A chaotic pattern fills the store now and then without harm, so a warning takes very many
# collections. A tiny store can collect that often in an instant, so it also takes many results:
# a few seconds' worth.
_MANY_COLLECTIONS = 200
_MANY_RESULTS = 6_000_000

# Fewer collections are enough if a run is known to have done less than this share of its way.
_TINY_SHARE = 1 / 1000
_MANY_COLLECTIONS_IF_STUCK = 25


class CrowdingWatch:
    """Warns, once, if an advance seems to do little but collect garbage. Call it now and then."""

    __slots__ = ("_at_start", "_store")

    def __init__(self, store: Store) -> None:
        self._store: Store | None = store
        self._at_start: tuple[int, int] | None = None

    def __call__(self, fraction_done: float | None = None) -> None:
        """Warns if the store has had too many collections and results since the first call.

        Args:
            fraction_done: how much of the way has been gone, if that is known.
        """
        store = self._store
        if store is None:  # The warning has been given, and the store let go.
            return
        if fraction_done is not None and fraction_done > 1 / 2:  # The end is no longer far off.
            return
        _, _, results, collections = store.statistics()
        if self._at_start is None:
            self._at_start = results, collections
        results_at_start, collections_at_start = self._at_start
        results -= results_at_start
        collections -= collections_at_start

        has_hardly_moved = fraction_done is not None and fraction_done < _TINY_SHARE
        many = _MANY_COLLECTIONS_IF_STUCK if has_hardly_moved else _MANY_COLLECTIONS
        if collections >= many and results >= _MANY_RESULTS:
            self._store = None
            warn(
                f"the memory limit of {size_text(store.limit_bytes)} has been reached "
                f"{collections:,} times, and the end is far off. The run may be doing little but "
                f"collect garbage and compute it again; {MORE_MEMORY}"
            )

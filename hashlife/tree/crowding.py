"""Noticing that a store is too small for its work."""

from ..support.warning import warn
from ..support.wording import size_text
from .store import MORE_MEMORY, Store

# Chaos collects often and loses nothing by it, and a tiny store may collect a thousand times in an
# instant. So it takes both many collections and a few seconds of work.
_MANY_RESULTS = 6_000_000

# Fewer collections are enough for a run that is known to have come almost nowhere.
_MANY_COLLECTIONS, _MANY_FOR_NOTHING = 200, 25


class CrowdingWatch:
    """Called now and then during an advance, it warns once if that does little but collect."""

    __slots__ = ("_before", "_store")

    def __init__(self, store: Store) -> None:
        self._store: Store | None = store
        self._before: tuple[int, int] | None = None

    def __call__(self, share_done: float | None = None) -> None:
        """The first call only notes the counts. After the warning, the store is let go."""
        if not (store := self._store) or (share_done or 0) > 1 / 2:
            return
        _, _, results, collections = store.statistics()
        results_before, collections_before = self._before = self._before or (results, collections)
        collections -= collections_before
        is_nowhere = share_done is not None and share_done < 1 / 1000
        many = _MANY_FOR_NOTHING if is_nowhere else _MANY_COLLECTIONS
        if collections >= many and results - results_before >= _MANY_RESULTS:
            self._store = None
            warn(
                f"the memory limit of {size_text(store.limit_bytes)} has been reached "
                f"{collections:,} times, and the end is far off. The run may be doing little but "
                f"collect garbage and compute it again; {MORE_MEMORY}"
            )

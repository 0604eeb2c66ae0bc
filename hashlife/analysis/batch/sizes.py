"""How many small patterns to put in a batch. No answer depends on that, so it goes by the clock."""

# A batch should take about this long. On a cluster it is longer, as handing it over costs more.
_LOCAL_SECONDS = 0.2
_CLUSTER_SECONDS = 1.0

FEWEST_IN_BATCH = 4

# A few quick patterns say little about the rest, so one batch multiplies the size by at most this.
_MOST_GROWTH_FACTOR = 4


class BatchSize:
    """The size for the next batch. It starts small, and follows the pace of the batches so far."""

    def __init__(self, most: int, *, is_on_cluster: bool) -> None:
        self.size = FEWEST_IN_BATCH
        self._most = most
        self._seconds = _CLUSTER_SECONDS if is_on_cluster else _LOCAL_SECONDS

    def note(self, patterns: int, seconds: float) -> None:
        """Takes account of how long a batch of so many patterns took."""
        wanted = self._seconds * patterns / max(seconds, 1e-6)
        allowed = min(_MOST_GROWTH_FACTOR * self.size, self._most)
        self.size = max(int(min(wanted, allowed)), FEWEST_IN_BATCH)

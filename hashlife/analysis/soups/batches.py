"""Soups in batches, which workers take in any order and which are counted in the order of seeds."""

import dataclasses
import functools
import math
from array import array
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait

from ...errors import HashlifeError
from ...formats import soups
from ...rule import Rule
from ...support.budget import Budget
from ...tree.ash import Haul, haul_of
from ..batch.workers import POLL_SECONDS, Share, Workers, error_of, failure_of_worker
from .census import SoupCensus, long_age

# A batch ends at this soup, so that a rule can be judged by the same soups in every search.
TRIAL_SOUPS = 16

# Each soup gets this many steps of a tile, a fifth of a second in Life. One that has several
# copies of its cells gets as many times more, up to a limit.
_STEPS, _MOST_COPIES = 8_000_000, 16

_FEWEST_SOUPS, _MOST_SOUPS = 4, 20_000
_BATCHES_PER_SLOT = 4
_MOST_LOSSES = 3

# From here a soup of 16 x 16 cells starts in the middle of one tile.
_OFFSET = 7


@dataclasses.dataclass(frozen=True)
class _Batch:
    seed: str
    symmetry: str
    rule: Rule
    numbers: range
    long_age: int

    def __call__(self, share: Share) -> tuple[Haul, float]:
        """Also gives the seconds that it took."""
        budget = Budget()
        digests = b"".join([soups.digest_of(f"{self.seed}{number}") for number in self.numbers])
        cells, steps = _recipe(self.seed, self.symmetry)
        return haul_of(self.rule, digests, cells, steps, self.long_age), budget.elapsed


@functools.lru_cache(maxsize=1)
def _recipe(seed: str, symmetry: str) -> tuple[list[bytes], int]:
    """The cells of each bit as the kernel takes them, and a soup's share of work."""
    table = soups.cells_of_bits(seed, symmetry)
    in_order = (sorted(cells, key=lambda cell: cell[::-1]) for cells in table)
    packed = [array("q", [n + _OFFSET for xy in cells for n in xy]).tobytes() for cells in in_order]
    return packed, _STEPS * min(round(sum(map(len, table)) / len(table)), _MOST_COPIES)


def hauls(
    census: Callable[[], SoupCensus], count: float, workers: Workers, batch_seconds: float
) -> Iterator[tuple[range, Haul] | None]:
    """Each batch's numbers and haul, in order, up to so many soups. None is given at each wait.

    `census` gives what has been counted so far, which may lag behind the hauls. Only the sizes of
    the batches depend on the clock, and no census depends on those.
    """
    in_hand: deque[tuple[_Batch, Future[tuple[Haul, float]]]] = deque()
    first, size, losses = census().soups, _FEWEST_SOUPS, 0
    while first < count or in_hand:
        slots = workers.slots()
        while first < count and len(in_hand) < _BATCHES_PER_SLOT * slots:
            # The last batches are smaller, so that all workers finish together.
            end = first + int(max(min(size, (count - first) / (2 * slots)), _FEWEST_SOUPS))
            end = int(min(end, count, TRIAL_SOUPS if first < TRIAL_SOUPS else math.inf))
            found, numbers = census(), range(first, end)
            batch = _Batch(found.seed, found.symmetry, found.rule, numbers, long_age(found))
            in_hand.append((batch, workers.submit(batch)))
            first = end

        batch, future = in_hand[0]
        if not wait([future], POLL_SECONDS).done:
            yield None
            continue
        in_hand.popleft()
        error = error_of(future)
        if isinstance(error, workers.killed) and losses < _MOST_LOSSES:
            losses += 1
            in_hand.appendleft((batch, workers.submit(batch)))
            continue
        if error and not isinstance(error, HashlifeError | MemoryError):
            raise HashlifeError(failure_of_worker(error))
        haul, seconds = future.result()
        losses = 0
        in_time = len(batch.numbers) * batch_seconds / max(seconds, 1e-6)
        size = int(min(in_time, 4 * size, _MOST_SOUPS)) + 1
        yield batch.numbers, haul

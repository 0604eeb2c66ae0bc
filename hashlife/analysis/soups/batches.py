"""Running soups in batches, which workers finish in any order but which are counted in order.

The soups of a search are numbered from 0. What a batch finds is its *haul*. The sizes of the
batches depend on the clock, but the hauls add up to the same census however the soups were divided.
"""

import math
from collections.abc import Callable, Iterator

from ...errors import HashlifeError
from ..batch.feeder import Attempt, Feeder, worker_failure_message
from ..batch.sizes import FEWEST_IN_BATCH, BatchSize
from ..batch.workers import Workers
from .census import Haul, SoupCensus, least_age_among_longest, recipe_in
from .hauls import SoupBatch

# The first soups are a trial of whether the rule's soups settle at all. A batch always ends after
# them, so that every search judges a rule by the same soups.
TRIAL_SOUPS = 16

# This limits the random cells in a batch. It allows about 16,000 soups of the usual size.
_MOST_CELLS_IN_BATCH = 1 << 22

# The workers have a *slot* for each batch that they can run at once. Batches are collected in
# order, so enough are queued to keep every slot busy while one batch is slow.
_BATCHES_PER_SLOT = 4

# A census can leave no batch out, and a batch needs so little memory that it is seldom to blame
# for a killed worker. So a batch whose worker is killed is retried several times.
_RETRIES = 3


def hauls(
    census_so_far: Callable[[], SoupCensus], count: int, workers: Workers, *, is_on_cluster: bool
) -> Iterator[Haul | None]:
    """Yields the hauls that take a census up to `count` soups, in order.

    It yields None after each brief wait that brought no haul, so that the caller can report
    progress or stop.

    Args:
        census_so_far: returns the caller's census, which need not have the latest hauls yet.
        count: how many soups the census is to have in the end.
        workers: where the batches run.
        is_on_cluster: whether those workers are a cluster's, which get larger batches.
    """
    feeder: Feeder[range, Haul] = Feeder(
        workers, tasks_per_slot=_BATCHES_PER_SLOT, retries=_RETRIES, in_order=True
    )
    next_soup = census_so_far().soups
    most_in_batch = _MOST_CELLS_IN_BATCH // math.prod(census_so_far().size)
    sizes = BatchSize(most_in_batch, is_on_cluster=is_on_cluster)
    while next_soup < count or not feeder.is_empty():
        while next_soup < count and feeder.has_room():
            numbers = _next_numbers(next_soup, count, sizes.size, workers.slots())
            feeder.submit(numbers, _batch_of(census_so_far(), numbers))
            next_soup = numbers.stop

        ended = feeder.collect()
        if not ended:
            yield None
        for attempt in ended:
            haul = _result_of(attempt)
            sizes.note(len(haul.numbers), haul.seconds)
            yield haul


def _next_numbers(first: int, count: int, batch_size: int, slots: int) -> range:
    """Returns the numbers of the soups in the batch that begins with `first`."""
    # A batch takes at most half of one worker's part of the soups that are left. The last batches
    # are therefore smaller, and all workers finish together.
    size = min(batch_size, (count - first) // (2 * slots))
    end = min(first + max(size, FEWEST_IN_BATCH), count)
    if first < TRIAL_SOUPS:
        end = min(end, TRIAL_SOUPS)
    return range(first, end)


def _batch_of(found: SoupCensus, numbers: range) -> SoupBatch:
    least_age = least_age_among_longest(found)
    return SoupBatch(found.seed, recipe_in(found), found.rule, numbers, least_age)


def _result_of(attempt: Attempt[range, Haul]) -> Haul:
    """Returns what a batch found, or raises the reason why it failed."""
    error = attempt.error()
    if error is None:
        return attempt.future.result()
    if isinstance(error, HashlifeError | MemoryError):
        raise error
    raise HashlifeError(worker_failure_message(error))

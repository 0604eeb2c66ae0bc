"""Running soups in batches, which workers finish in any order but which are counted in order.

The soups of a search are numbered from 0. Each is made from the 256 random bits of its *digest*,
which is a hash of the search's seed and the soup's number.

What a batch finds is its *haul*. The sizes of the batches depend on the clock, but the hauls add up
to the same census however the soups were divided.
"""

import dataclasses
import functools
from array import array
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from ...errors import HashlifeError
from ...formats import soups
from ...rule import Rule
from ...support.budget import Budget
from ...tree.ash import Haul, haul_of
from ..batch.feeder import Attempt, Feeder, worker_failure_message
from ..batch.workers import EngineLimits, Workers
from .census import NumberedHaul, SoupCensus, least_age_among_longest

# The first soups are a trial of whether the rule's soups settle at all. A batch always ends after
# them, so that every search judges a rule by the same soups.
TRIAL_SOUPS = 16

# The kernel runs a soup on tiles of 28×28 cells, and counts a *step* each time that it advances one
# of them. A soup may take this many steps to settle, which is about a fifth of a second in Life.
_STEPS_PER_SOUP = 8_000_000

# A symmetric or enlarged soup has several cells for each random bit. Its steps are multiplied by
# that number of cells, but by no more than this.
_MOST_STEPS_FACTOR = 16

# The first batches have the fewest soups. Each haul multiplies the size of a batch by at most about
# `_MOST_GROWTH_FACTOR`, as a few quick soups say little about the rest.
_FEWEST_IN_BATCH = 4
_MOST_IN_BATCH = 20_000
_MOST_GROWTH_FACTOR = 4

# The workers have a *slot* for each batch that they can run at once. Batches are collected in
# order, so enough are queued to keep every slot busy while one batch is slow.
_BATCHES_PER_SLOT = 4

# A census can leave no batch out, and a batch needs so little memory that it is seldom to blame
# for a killed worker. So a batch whose worker is killed is retried several times.
_RETRIES = 3

# Every soup is moved this far right and down, so one of 16×16 cells lies near the middle of a tile.
_OFFSET = 7


class _TimedHaul(NamedTuple):
    haul: Haul
    seconds: float


@dataclasses.dataclass(frozen=True)
class _Batch:
    """A worker's task of running the soups that have these numbers."""

    seed: str
    symmetry: str
    rule: Rule
    numbers: range
    least_age_among_longest: int
    """How long a soup must take to settle, to join the census's list of the longest-lived."""

    def __call__(self, limits: EngineLimits) -> _TimedHaul:
        """Runs the soups. They need one thread and little memory, whatever the limits allow."""
        stopwatch = Budget()
        digests = b"".join([soups.digest_of(f"{self.seed}{number}") for number in self.numbers])
        cells_of_bits, most_steps = _cells_and_steps(self.seed, self.symmetry)
        haul = haul_of(self.rule, digests, cells_of_bits, most_steps, self.least_age_among_longest)
        return _TimedHaul(haul, stopwatch.elapsed)


@functools.lru_cache(maxsize=1)
def _cells_and_steps(seed: str, symmetry: str) -> tuple[list[bytes], int]:
    """Returns the cells that each bit of a soup's digest sets, and the steps that a soup gets."""
    cells_of_bits = soups.cells_of_bits(seed, symmetry)
    cells_per_bit = round(sum(map(len, cells_of_bits)) / len(cells_of_bits))
    most_steps = _STEPS_PER_SOUP * min(cells_per_bit, _MOST_STEPS_FACTOR)
    return [_packed(cells) for cells in cells_of_bits], most_steps


def _packed(cells: Iterable[tuple[int, int]]) -> bytes:
    """Returns cells as the kernel takes them: in reading order, each as a 64-bit x, y and state."""
    coordinates = array("q")
    for y, x in sorted((y, x) for x, y in cells):
        coordinates.extend([x + _OFFSET, y + _OFFSET, 1])
    return coordinates.tobytes()


def hauls(
    census_so_far: Callable[[], SoupCensus], count: int, workers: Workers, batch_seconds: float
) -> Iterator[NumberedHaul | None]:
    """Yields the hauls that take a census up to `count` soups, in order.

    It yields None after each brief wait that brought no haul, so that the caller can report
    progress or stop.

    Args:
        census_so_far: returns the caller's census, which need not have the latest hauls yet.
        count: how many soups the census is to have in the end.
        workers: where the batches run.
        batch_seconds: about how long a batch should take.
    """
    feeder: Feeder[range, _TimedHaul] = Feeder(
        workers, tasks_per_slot=_BATCHES_PER_SLOT, retries=_RETRIES, in_order=True
    )
    next_soup = census_so_far().soups
    batch_size = _FEWEST_IN_BATCH
    while next_soup < count or not feeder.is_empty():
        while next_soup < count and feeder.has_room():
            numbers = _next_numbers(next_soup, count, batch_size, workers.slots())
            feeder.submit(numbers, _batch_of(census_so_far(), numbers))
            next_soup = numbers.stop

        ended = feeder.collect()
        if not ended:
            yield None
        for attempt in ended:
            numbers = attempt.label
            haul, seconds = _result_of(attempt)
            soups_per_second = len(numbers) / max(seconds, 1e-6)
            batch_size = _next_size(batch_size, wanted=soups_per_second * batch_seconds)
            yield NumberedHaul(numbers, haul)


def _next_numbers(first: int, count: int, batch_size: int, slots: int) -> range:
    """Returns the numbers of the soups in the batch that begins with `first`."""
    # A batch takes at most half of one worker's part of the soups that are left. The last batches
    # are therefore smaller, and all workers finish together.
    size = min(batch_size, (count - first) // (2 * slots))
    end = min(first + max(size, _FEWEST_IN_BATCH), count)
    if first < TRIAL_SOUPS:
        end = min(end, TRIAL_SOUPS)
    return range(first, end)


def _next_size(last_size: int, wanted: float) -> int:
    """Returns the size nearest to the wanted one that the limits allow, rounded up."""
    return int(min(wanted, _MOST_GROWTH_FACTOR * last_size, _MOST_IN_BATCH)) + 1


def _batch_of(found: SoupCensus, numbers: range) -> _Batch:
    return _Batch(found.seed, found.symmetry, found.rule, numbers, least_age_among_longest(found))


def _result_of(attempt: Attempt[range, _TimedHaul]) -> _TimedHaul:
    """Returns what a batch found, or raises the reason why it failed."""
    error = attempt.error()
    if error is None:
        return attempt.future.result()
    if isinstance(error, HashlifeError | MemoryError):
        raise error
    raise HashlifeError(worker_failure_message(error))

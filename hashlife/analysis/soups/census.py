"""`SoupCensus`, which is what a search of soups has found, and adding hauls to it."""

import dataclasses
from collections import Counter
from collections.abc import Iterable
from typing import Literal, NamedTuple

from ...formats.soups import source_of
from ...prediction.effort import one_note
from ...prediction.results import Result
from ...rule import Rule
from ...support.pickles import public
from ...tree.ash import Haul
from ..objects.census import commonest_first, oversized_note
from ..objects.names import name_of_code

# These limit the lists of seeds in a census's `samples`, `longest` and `unsettled`. The kernel has
# the first two limits as well, and applies them to each haul.
_MOST_SAMPLES = 10
_MOST_LONGEST = 10
_MOST_UNSETTLED = 1000

# A single unsettled soup may be chance, so a rule is not judged by fewer than this.
_FEWEST_UNSETTLED_TO_NOTE = 2


# Pickles of this class must keep opening, so a new field goes at the end and has a default.
@public
@dataclasses.dataclass(frozen=True, repr=False)
class SoupCensus(Result):
    """The objects left by the soups whose seeds are `seed` followed by 0, 1, 2 and so on."""

    seed: str
    symmetry: str
    rule: Rule
    soups: int = 0
    """How many soups have been run, including those that did not settle."""
    census: Counter[str] = dataclasses.field(default_factory=Counter, hash=False)
    """How many of each object the settled soups left, by apgcode."""
    samples: dict[str, list[str]] = dataclasses.field(default_factory=dict, hash=False)
    """For each apgcode, the seeds of the first ten soups that left that object."""
    longest: tuple[tuple[str, int], ...] = ()
    """The ten soups that took longest to settle, each as its seed and the generation at which it
    settled."""
    unsettled: tuple[tuple[str, Literal["grows", "unknown"]], ...] = ()
    """The first thousand soups that did not settle in the work allowed, each as its seed and
    kind. The kind is "grows" if the population was still rising, and otherwise "unknown"."""
    unsettled_counts: Counter[str] = dataclasses.field(default_factory=Counter, hash=False)
    """How many soups of each kind did not settle, whether they are listed or not."""

    @property
    def object_names(self) -> dict[str, str]:
        """The name of each object in the census that has one, by apgcode."""
        names = {}
        for code in self.census:
            if name := name_of_code(code, self.rule):
                names[code] = name
        return names

    @property
    def note(self) -> str | None:
        """Anything else to know, such as that the rule explodes."""
        unlisted_note = None
        if self.unsettled_counts.total() > len(self.unsettled):
            unlisted_note = f"only the first {_MOST_UNSETTLED:,} unsettled soups are listed"
        return one_note(unsettled_note(self), unlisted_note, oversized_note(self.census))

    def source(self, seed: str) -> str:
        """Returns what `hashlife.load` and the commands take for the soup with this seed."""
        return source_of(seed, self.symmetry)

    def as_dict(self) -> dict[str, object]:
        """Returns the record that `hashlife soups --json` prints."""
        census = commonest_first(self.census)
        return {
            "seed": self.seed,
            "symmetry": self.symmetry,
            "rule": self.rule,
            "soups": self.soups,
            "census": census,
            "samples": {code: self.samples[code] for code in census},
            "longest": [{"seed": seed, "settles_at": age} for seed, age in self.longest],
            "unsettled": [{"seed": seed, "kind": kind} for seed, kind in self.unsettled],
            "unsettled_counts": commonest_first(self.unsettled_counts),
            "object_names": self.object_names,
            "note": self.note,
        }

    def _shown(self) -> dict[str, object]:
        """The fields that `repr` shows."""
        return {
            "seed": self.seed,
            "symmetry": self.symmetry,
            "rule": self.rule,
            "soups": self.soups,
        }


class NumberedHaul(NamedTuple):
    """What one batch of soups found, with the numbers that end those soups' seeds.

    The haul refers to each soup by its index in `numbers`.
    """

    numbers: range
    haul: Haul


def unsettled_note(found: SoupCensus) -> str | None:
    """Returns a note if at least half of the soups have not settled.

    The note calls the rule exploding if at least half of those soups were still growing.
    """
    unsettled = found.unsettled_counts.total()
    if unsettled < _FEWEST_UNSETTLED_TO_NOTE or 2 * unsettled < found.soups:
        return None
    growing = found.unsettled_counts["grows"]
    if 2 * growing < unsettled:
        return f"in {found.rule}, {unsettled:,} of {found.soups:,} soups do not settle"
    return f"{found.rule} is an exploding rule: {growing:,} of {found.soups:,} soups keep growing"


def least_age_among_longest(found: SoupCensus) -> int:
    """Returns how long a later soup must take to settle, to be listed among the longest.

    Finding the exact age of a soup takes extra work, so the kernel skips that for any soup which
    settles sooner than this.
    """
    if len(found.longest) < _MOST_LONGEST:
        return 0
    _, least_listed_age = found.longest[-1]
    return least_listed_age + 1  # In a tie, the earlier soup keeps its place.


def extended(found: SoupCensus, hauls: Iterable[NumberedHaul]) -> SoupCensus:
    """Returns the census with more hauls added, which must come in order.

    The whole census is copied and sorted, so many hauls should be given at once. A haul that has
    been added already is passed over, so it is safe to call this again after Ctrl-C.
    """
    soups = found.soups
    census = found.census.copy()
    samples = found.samples.copy()
    longest = list(found.longest)
    unsettled = list(found.unsettled)
    unsettled_counts = found.unsettled_counts.copy()

    for numbers, haul in hauls:
        if numbers.start < soups:
            continue
        soups = numbers.stop
        for code, (count, indices) in haul.census.items():
            census[code] += count
            earlier_seeds = samples.get(code, [])
            room = _MOST_SAMPLES - len(earlier_seeds)
            if room > 0:
                new_seeds = [f"{found.seed}{numbers[index]}" for index in indices[:room]]
                samples[code] = earlier_seeds + new_seeds  # The earlier list belongs to `found`.
        for index, age in haul.longest:
            longest.append((f"{found.seed}{numbers[index]}", age))
        for index, grows in haul.unsettled:
            kind: Literal["grows", "unknown"] = "grows" if grows else "unknown"
            unsettled.append((f"{found.seed}{numbers[index]}", kind))
            unsettled_counts[kind] += 1

    # Everything is sorted, so that the census is the same however the soups were divided into
    # batches. The sort is stable, so of two soups with the same age, the earlier stays first.
    longest.sort(key=lambda seed_and_age: seed_and_age[1], reverse=True)
    return dataclasses.replace(
        found,
        soups=soups,
        census=Counter(commonest_first(census)),
        samples=dict(sorted(samples.items())),
        longest=tuple(longest[:_MOST_LONGEST]),
        unsettled=tuple(unsettled[:_MOST_UNSETTLED]),
        unsettled_counts=unsettled_counts,
    )

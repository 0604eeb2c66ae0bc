"""What a search of soups has found. A field may be added at the end, if it has a default."""

import dataclasses
from collections import Counter
from collections.abc import Iterable
from typing import Literal

from ...formats.soups import source_of
from ...prediction.effort import one_note
from ...prediction.results import Result
from ...rule import Rule
from ...support.pickles import public
from ...tree.ash import Haul
from ..objects.census import commonest_first, oversized_note
from ..objects.names import name_of_code

_MOST_SAMPLES, _MOST_LONGEST, _MOST_UNSETTLED = 10, 10, 1000


@public
@dataclasses.dataclass(frozen=True, repr=False)
class SoupCensus(Result):
    """Of the soups whose seeds are `seed` followed by 0, 1, 2 and so on."""

    seed: str
    symmetry: str
    rule: Rule
    soups: int = 0
    """How many, including those that did not settle."""
    census: Counter[str] = dataclasses.field(default_factory=Counter, hash=False)
    """The objects of those that settled, by apgcode."""
    samples: dict[str, list[str]] = dataclasses.field(default_factory=dict, hash=False)
    """For each apgcode, the seeds of the first ten soups that have it."""
    longest: tuple[tuple[str, int], ...] = ()
    """The ten that took longest to settle, each as its seed and `settles_at`."""
    unsettled: tuple[tuple[str, Literal["grows", "unknown"]], ...] = ()
    """The first thousand that did not settle in their share of work, each as its seed and kind."""
    unsettled_counts: Counter[str] = dataclasses.field(default_factory=Counter, hash=False)
    """All of those, by kind."""

    @property
    def object_names(self) -> dict[str, str]:
        """The names of those apgcodes that have one."""
        return {code: name for code in self.census if (name := name_of_code(code, self.rule))}

    @property
    def note(self) -> str | None:
        """Anything else to know, such as that the rule explodes."""
        is_cut = self.unsettled_counts.total() > len(self.unsettled)
        return one_note(
            explosion_note(self),
            f"only the first {_MOST_UNSETTLED:,} unsettled soups are listed" if is_cut else None,
            oversized_note(self.census),
        )

    def source(self, seed: str) -> str:
        """What `hashlife.load` and the commands take for one of these soups."""
        return source_of(seed, self.symmetry)

    def as_dict(self) -> dict[str, object]:
        """The record that `hashlife soups --json` prints."""
        census = commonest_first(self.census)
        return vars(self) | {
            "census": census,
            "samples": {code: self.samples[code] for code in census},
            "longest": [{"seed": seed, "settles_at": age} for seed, age in self.longest],
            "unsettled": [{"seed": seed, "kind": kind} for seed, kind in self.unsettled],
            "unsettled_counts": commonest_first(self.unsettled_counts),
            "object_names": self.object_names,
            "note": self.note,
        }

    def _shown(self) -> dict[str, object]:
        return {name: vars(self)[name] for name in ("seed", "symmetry", "rule", "soups")}


def explosion_note(found: SoupCensus) -> str | None:
    growing, unsettled = found.unsettled_counts["grows"], found.unsettled_counts.total()
    if 2 * unsettled < max(found.soups, 4):
        return None
    if 2 * growing < unsettled:
        return f"in {found.rule}, {unsettled:,} of {found.soups:,} soups do not settle"
    return f"{found.rule} is an exploding rule: {growing:,} of {found.soups:,} soups keep growing"


def long_age(found: SoupCensus) -> int:
    """A later soup is among the longest only if it settles at this age or after."""
    return found.longest[-1][1] + 1 if len(found.longest) == _MOST_LONGEST else 0


def extended(found: SoupCensus, hauls: Iterable[tuple[range, Haul]]) -> SoupCensus:
    """The census with more hauls added, each of which comes with the numbers of its soups.

    The whole census is copied and sorted, so many hauls should be given at once. A haul that has
    been added already is passed over, so it is safe to call this again after Ctrl-C.
    """
    soups, census, samples = found.soups, found.census.copy(), found.samples.copy()
    longest, unsettled = list(found.longest), list(found.unsettled)
    unsettled_counts = found.unsettled_counts.copy()
    for numbers, haul in hauls:
        if numbers.start < soups:
            continue
        soups = numbers.stop
        for code, (count, places) in haul.census.items():
            census[code] += count
            earlier = samples.get(code, [])
            if room := _MOST_SAMPLES - len(earlier):
                samples[code] = earlier + [f"{found.seed}{numbers[n]}" for n in places[:room]]
        longest += ((f"{found.seed}{numbers[n]}", age) for n, age in haul.longest)
        for n, grows in haul.unsettled:
            kind: Literal["grows", "unknown"] = "grows" if grows else "unknown"
            unsettled.append((f"{found.seed}{numbers[n]}", kind))
            unsettled_counts[kind] += 1
    return dataclasses.replace(
        found,
        soups=soups,
        census=Counter(commonest_first(census)),
        samples=dict(sorted(samples.items())),
        longest=tuple(sorted(longest, key=lambda each: -each[1])[:_MOST_LONGEST]),
        unsettled=tuple(unsettled[:_MOST_UNSETTLED]),
        unsettled_counts=unsettled_counts,
    )

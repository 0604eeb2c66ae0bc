"""`SoupCensus`, which is what a search of soups has found, and adding hauls to it."""

import dataclasses
from collections import Counter
from collections.abc import Iterable
from typing import Literal, NamedTuple, Self

from ...formats.soup_symmetries import WITHOUT_MIRRORS
from ...formats.soups import USUAL_DENSITY, USUAL_SIZE, Recipe, usual_size_of
from ...prediction.effort import one_note
from ...prediction.results import Law, Result
from ...rule import Rule
from ...support.pickles import public
from ..identity import Machine
from ..objects.census import commonest_first, oversized_note
from ..objects.names import name_of_code

# These limit the lists of seeds in a census's `samples`, `longest` and `unsettled`.
MOST_SAMPLES = 10
_MOST_LONGEST = 10
_MOST_UNSETTLED = 1000

# A single unsettled soup may be chance, so a rule is not judged by fewer than this.
_FEWEST_UNSETTLED_TO_NOTE = 2


_Kind = Literal["grows", "unknown"]


@public
class UnsettledSoup(tuple[str, _Kind]):
    """A soup that did not settle. It is the pair of its seed and kind, with two more attributes.

    Neither its kind nor its law is claimed to be proved.
    """

    law: Law | None
    """The law that its population follows, if one was found."""
    mechanism: Machine | None
    """What makes it grow, if that was found."""

    def __new__(
        cls, seed: str, kind: _Kind, law: Law | None = None, mechanism: Machine | None = None
    ) -> Self:
        self = super().__new__(cls, (seed, kind))
        self.law = law
        self.mechanism = mechanism
        return self

    @property
    def seed(self) -> str:
        return self[0]

    @property
    def kind(self) -> _Kind:
        """It is "grows" if the population was still rising, and otherwise "unknown"."""
        return self[1]

    def as_dict(self) -> dict[str, str | None]:
        """Returns its record in what `hashlife soups --json` prints."""
        return {"seed": self.seed, "kind": self.kind, "law": self.law, "mechanism": self.mechanism}

    def __reduce__(self) -> tuple[type[Self], tuple[str | None, ...]]:
        return type(self), (self.seed, self.kind, self.law, self.mechanism)

    def __repr__(self) -> str:
        fields = ", ".join(f"{name}={value!r}" for name, value in self.as_dict().items())
        return f"UnsettledSoup({fields})"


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
    unsettled: tuple[UnsettledSoup, ...] = ()
    """The first thousand soups that did not settle in the work allowed."""
    unsettled_counts: Counter[str] = dataclasses.field(default_factory=Counter, hash=False)
    """How many soups of each kind did not settle, whether they are listed or not."""
    size: tuple[int, int] = USUAL_SIZE
    """The width and height of each soup's random patch, before its symmetry makes any copies."""
    density: float = USUAL_DENSITY
    """The chance that a cell of that patch is alive."""

    def __post_init__(self) -> None:
        # An early pickle or checkpoint has plain pairs for its unsettled soups, and no size.
        unsettled = tuple(
            soup if isinstance(soup, UnsettledSoup) else UnsettledSoup(*soup)
            for soup in self.unsettled
        )
        object.__setattr__(self, "unsettled", unsettled)
        if self.size == USUAL_SIZE:
            object.__setattr__(self, "size", usual_size_of(self.symmetry))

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
        mirror_note = None
        if with_mirrors := WITHOUT_MIRRORS.get(self.symmetry):
            mirror_note = (
                f"apgsearch's {self.symmetry} soups lack their mirrors; {with_mirrors} has them"
            )
        return one_note(
            unsettled_note(self), unlisted_note, oversized_note(self.census), mirror_note
        )

    def source(self, seed: str) -> str:
        """Returns what `hashlife.load` and the commands take for the soup with this seed."""
        return recipe_in(self).source_of(seed)

    def as_dict(self) -> dict[str, object]:
        """Returns the record that `hashlife soups --json` prints."""
        census = commonest_first(self.census)
        return {
            "seed": self.seed,
            "symmetry": self.symmetry,
            "size": list(self.size),
            "density": self.density,
            "rule": self.rule,
            "soups": self.soups,
            "census": census,
            "samples": {code: self.samples[code] for code in census},
            "longest": [{"seed": seed, "settles_at": age} for seed, age in self.longest],
            "unsettled": [soup.as_dict() for soup in self.unsettled],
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


class Haul(NamedTuple):
    """What one batch of soups found. Its lists are in the order of the soups."""

    numbers: range
    """The numbers that end those soups' seeds."""
    census: Counter[str]
    samples: dict[str, list[str]]
    long_lived: list[tuple[str, int]]
    """The soups that may be among the longest-lived, each with the age at which it settled."""
    unsettled: list[UnsettledSoup]
    seconds: float
    """How long the batch took."""


def recipe_in(found: SoupCensus) -> Recipe:
    return Recipe(found.symmetry, found.size, found.density)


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


def extended(found: SoupCensus, hauls: Iterable[Haul]) -> SoupCensus:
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

    for haul in hauls:
        if haul.numbers.start < soups:
            continue
        soups = haul.numbers.stop
        census.update(haul.census)
        for code, seeds in haul.samples.items():
            # This makes a new list, as the earlier one belongs to `found`.
            samples[code] = (samples.get(code, []) + seeds)[:MOST_SAMPLES]
        longest += haul.long_lived
        unsettled += haul.unsettled
        unsettled_counts.update(soup.kind for soup in haul.unsettled)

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

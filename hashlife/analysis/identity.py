"""What `identify` answers with.

Here an *engine* is the part of a growing pattern that makes new objects, such as a gun or a puffer.

Stored pickles hold these records, so a field may be added only at the end, and with a default.
"""

import dataclasses
from fractions import Fraction
from typing import Literal

from ..prediction.results import Described, Growth, Result, closing_rows
from ..rule import Rule
from ..support.pickles import public
from ..support.wording import brief, short_code, to_digits

Fate = Literal["dies", "still_life", "oscillator", "spaceship", "stabilises", "grows", "unknown"]
Machine = Literal["gun", "puffer", "rake", "breeder", "spacefiller", "replicator", "several"]
"""The kinds of mechanism by which a pattern grows."""


@public
@dataclasses.dataclass(frozen=True, repr=False)
class CycleStatistics(Described):
    """Measures of a still life, oscillator or spaceship, over one period."""

    period: int
    mod: int
    """The first generation in which the object has its shape again, perhaps turned or mirrored."""
    heat: Fraction
    """The mean number of cells that change state in a generation."""
    volatility: Fraction | None
    """Of the cells that are ever alive, the fraction that change. For a ship, this field and the
    next two are None."""
    rotor: int | None
    """The number of cells that change state at some time."""
    stator: int | None
    """The number of live cells that never change."""
    min_population: int
    max_population: int

    def as_dict(self) -> dict[str, object]:
        """A record for JSON, in which a fraction is text, such as `"128/3"`."""
        return {
            name: str(value) if isinstance(value, Fraction) else value
            for name, value in vars(self).items()
        }

    def describe(self) -> dict[str, str]:
        """The facts as people read them, each under its label."""
        return {
            name.replace("_", " "): _number_text(value)
            for name, value in vars(self).items()
            if value is not None
        }


def _number_text(number: int | Fraction) -> str:
    """A measure as text, such as `1,234` or `128/3 (about 42.67)`."""
    if number.denominator == 1:
        return brief(number.numerator)
    # A fraction may be too large for a float, so a large one is rounded to a whole number. `brief`
    # puts `~` before a number that it shortens, but the word "about" already says that.
    about = f"{float(number):.4g}" if number < 1000 else brief(round(number)).lstrip("~")
    return f"{to_digits(number.numerator)}/{number.denominator} (about {about})"


@public
@dataclasses.dataclass(frozen=True)
class Mechanism(Result):
    """One engine of a growing pattern. Its fields mean what those of an `Identity` do."""

    mechanism: Machine
    period: int
    displacement: tuple[int, int] | None
    speed: str | None
    emits: dict[str, int] | None = dataclasses.field(hash=False)
    leaves: dict[str, int] | None = dataclasses.field(hash=False)


@public
@dataclasses.dataclass(frozen=True, repr=False)
class Identity(Described):
    """What a pattern is or becomes. Generations are absolute, and what does not apply is None."""

    kind: Fate
    """The pattern's fate. A `still_life`, `oscillator` or `spaceship` is periodic from the start,
    whereas a pattern that `stabilises` only later becomes objects that repeat."""
    certainty: Literal["proved", "estimated"] | None
    """It is None if the kind is `unknown`."""
    checked_to: int
    """The last generation that the proof rests on. With no proof, it is the last one examined."""
    settles_at: int | None = None
    """The first empty generation, or the first of the state in which the pattern stabilises."""
    period: int | None = None
    """The least period: of the pattern, of a final state that repeats as a whole, or of an engine
    together with its output."""
    displacement: tuple[int, int] | None = None
    """How far the pattern, its final state or its engine moves in a period."""
    speed: str | None = None
    """The displacement and period in words, such as `c/4 diagonal`."""
    apgcode: str | None = None
    name: str | None = None
    census: dict[str, int] | None = dataclasses.field(default=None, hash=False)
    """The objects in the final state by apgcode, commonest first. A pattern that is periodic from
    the start has a census only if it is several objects."""
    emits: dict[str, int] | None = dataclasses.field(default=None, hash=False)
    """The ships that the engine adds in each period, by apgcode."""
    object_names: dict[str, str] = dataclasses.field(default_factory=dict, hash=False)
    """The names of those apgcodes in `census`, `emits` and `leaves` that have one."""
    growth: Growth | None = None
    note: str | None = None
    """Anything else to know, such as that a claimed period is false."""
    mechanism: Machine | None = None
    """What makes a pattern grow. A `gun` stays where it is, a `rake` moves and leaves only
    ships, and a `puffer` moves and leaves anything else. A `breeder` makes engines, a
    `spacefiller` makes an agar, and a `replicator` makes copies of itself."""
    leaves: dict[str, int] | None = dataclasses.field(default=None, hash=False)
    """The still lifes and oscillators that the engine adds in each period, by apgcode."""
    engines: tuple[Mechanism, ...] | None = None
    """Each engine, if the mechanism is `several`. The fields above then describe them all together,
    over their common period."""
    statistics: CycleStatistics | None = None
    """The measures of a still life, oscillator or spaceship, if `identify_many` was asked for
    them."""
    lays: Mechanism | None = None
    """The engines that a breeder makes, where that can be told."""
    lays_every: int | None = None
    """The generations that a breeder takes to make each of those engines."""
    rule_range: dict[str, tuple[Rule, Rule] | None] | None = dataclasses.field(
        default=None, hash=False
    )
    """If they were asked for, the least and the greatest rule in which the pattern does the same.
    The keys are `isotropic` and `totalistic`. A kind of rule in which it never does has None."""

    def as_dict(self) -> dict[str, object]:
        """The record that `hashlife identify --json` prints, without its `source`."""
        # Two fields are left out at first, as `_record` would make slow, deep copies of them.
        record = _record(dataclasses.replace(self, growth=None, rule_range=None))
        record["growth"] = self.growth.as_dict() if self.growth else None
        record["engines"] = [_record(engine) for engine in self.engines] if self.engines else None
        record["lays"] = _record(self.lays) if self.lays else None
        record["statistics"] = self.statistics.as_dict() if self.statistics else None
        if self.rule_range:
            record["rule_range"] = {
                kind: [str(rule) for rule in ends] if ends else None
                for kind, ends in self.rule_range.items()
            }
        return record

    def describe(self) -> dict[str, str]:
        """The facts as people read them, each under its label."""
        rows: dict[str, str] = {"kind": self.kind.replace("_", " ")}
        if self.name:
            rows["name"] = self.name
        if self.mechanism:
            rows["mechanism"] = self.mechanism
        if self.settles_at is not None:
            label = "dies at" if self.kind == "dies" else "settles at"
            rows[label] = f"generation {brief(self.settles_at)}"
        rows.update(self._rows_of_cycle())
        rows.update(self._rows_of_objects())
        rows.update(self._rows_of_growth())
        for kind, ends in (self.rule_range or {}).items():
            rows[f"{kind} rules"] = _range_text(ends)
        return rows | closing_rows(self.certainty, self.checked_to, self.note)

    def _rows_of_cycle(self) -> dict[str, str]:
        rows = {}
        if self.period:
            rows["period"] = brief(self.period)
        if self.speed and self.displacement:
            dx, dy = self.displacement
            rows["displacement"] = f"({brief(dx)}, {brief(dy)})"
        if self.speed:
            rows["speed"] = self.speed
        if self.apgcode:
            rows["apgcode"] = short_code(self.apgcode)
        if self.statistics:
            rows.update(self.statistics.describe())
        return rows

    def _rows_of_objects(self) -> dict[str, str]:
        rows = {}
        if self.census:
            rows["census"] = self._listed(self.census)
        if self.lays:
            laid = f"a {_title(self.lays)} of period {brief(self.lays.period)}"
            rows["lays"] = f"{laid} every {self.lays_every:,} generations"
        if self.emits:
            rows["emits"] = f"{self._listed(self.emits)} a period"
        if self.leaves:
            rows["leaves"] = f"{self._listed(self.leaves)} a period"
        for number, engine in enumerate(self.engines or (), start=1):
            rows[f"engine {number}"] = self._summary(engine)
        return rows

    def _rows_of_growth(self) -> dict[str, str]:
        if not self.growth:
            return {}
        rows_of_law = self.growth.describe()
        rows = {"growth": rows_of_law["law"]}
        for label in ("mean", "rate", "exponent", "minimum", "factor", "exact from"):
            if label in rows_of_law:
                rows[label] = rows_of_law[label]
        return rows

    def _listed(self, counts: dict[str, int]) -> str:
        """Counts by apgcode as text, such as `8 × block, 1 × glider`."""
        names = self.object_names
        return ", ".join(
            f"{count:,} × {names.get(code) or short_code(code)}" for code, count in counts.items()
        )

    def _summary(self, engine: Mechanism) -> str:
        facts = [_title(engine), f"period {brief(engine.period)}"]
        if engine.emits:
            facts.append(f"emits {self._listed(engine.emits)}")
        if engine.leaves:
            facts.append(f"leaves {self._listed(engine.leaves)}")
        return "; ".join(facts)

    def _shown(self) -> dict[str, object]:
        """The fields that `repr` shows."""
        shown = {name: value for name, value in vars(self).items() if value is not None}
        del shown["object_names"]
        return shown


def _range_text(ends: tuple[Rule, Rule] | None) -> str:
    if ends is None:
        return "none"
    least, greatest = ends
    return f"only {least}" if least == greatest else f"{least} to {greatest}"


def _title(engine: Mechanism) -> str:
    """What to call an engine, such as `gun` or `c/2 orthogonal rake`."""
    return f"{engine.speed} {engine.mechanism}" if engine.speed else engine.mechanism


def _record(result: Identity | Mechanism) -> dict[str, object]:
    """The fields as JSON would give them back, with a list for the displacement."""
    record = dataclasses.asdict(result)
    if result.displacement:
        record["displacement"] = list(result.displacement)
    return record

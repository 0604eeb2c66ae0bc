"""What the analyses answer. A field may be added at the end, if it has a default."""

import abc
import dataclasses
from fractions import Fraction
from typing import Any, Literal

from ..errors import ArgumentError
from ..support.pickles import public
from ..support.quantities import bounded
from ..support.wording import brief, short_code, to_digits
from .polynomials import Parabola, extrapolated

Law = Literal[
    "bounded",
    "logarithmic",
    "power",
    "linear",
    "t_log_t",
    "quadratic",
    "sawtooth",
    "irregular",
    "unknown",
]
Kind = Literal["dies", "still_life", "oscillator", "spaceship", "stabilises", "grows", "unknown"]
Machine = Literal["gun", "puffer", "rake", "breeder", "spacefiller", "several"]

_SHAPES = {
    "logarithmic": "cells more each time t doubles",
    "linear": "cells a generation",
    "t_log_t": "t log2 t",
    "sawtooth": "t at the peaks",
}


class Result:
    def __setstate__(self, fields: dict[str, Any]) -> None:
        """A pickle from an earlier release lacks the newer fields, which take their defaults."""
        vars(self).update(vars(type(self)(**fields)))

    def __repr__(self) -> str:
        """Python's own would refuse a number of more than 4,300 digits."""
        shown = (
            f"{name}={to_digits(value) if isinstance(value, int) else repr(value)}"
            for name, value in self._shown().items()
        )
        return f"{type(self).__name__}({', '.join(shown)})"

    def _shown(self) -> dict[str, Any]:
        return vars(self)


class Described(Result, abc.ABC):
    """A result that a notebook shows as a small table."""

    @abc.abstractmethod
    def describe(self) -> dict[str, str]:
        """The table's rows, by their labels."""

    def _repr_html_(self) -> str:
        from html import escape

        # A notebook would typeset whatever stands between dollar signs, but for these classes.
        cell = 'style="text-align: left" class="tex2jax_ignore mathjax_ignore"'
        rows = (
            f"<tr><th {cell}>{escape(label)}</th><td {cell}>{escape(text)}</td></tr>"
            for label, text in self.describe().items()
        )
        return f"<table>{''.join(rows)}</table>"


@public
@dataclasses.dataclass(frozen=True, repr=False)
class Growth(Described):
    """The law that a population follows in the long run."""

    law: Law
    """`irregular` if no law fits, and `unknown` if too little was seen or time ran out."""
    rate: Fraction | None
    """The coefficient of t in a linear law, or of t² in a quadratic one. Where it differs from
    phase to phase, this is its mean."""
    period: int | None
    """Populations this many generations apart lie on one polynomial. The pattern's own period
    may be a multiple of it. With `proved`, it is proved to be the least."""
    exponent: float | None
    """The power of t: 0, 1 or 2, or as measured."""
    certainty: Literal["proved", "estimated"] | None
    """Only `bounded`, `linear` and `quadratic` are ever proved. None with `unknown`."""
    checked_to: int
    """The last generation examined."""
    note: str | None = None
    """What cut the search short, if anything did."""
    exact_from: int | None = None
    """The generation from which the formula holds, as surely as the law. None if there is none."""
    _populations: tuple[int, ...] = ()
    """From `exact_from` on, for as many periods as a polynomial has coefficients."""
    coefficient: float | None = None
    """The measured factor of the law: of a power of t, of log2 t, or of t log2 t. For a sawtooth it
    is the greatest population for its age."""
    minimum: int | None = None
    """The population that a sawtooth returns to."""
    factor: float | None = None
    """How much longer each tooth of a sawtooth is than the last."""
    of: str = "population"
    """What grows: `population` or `diameter`."""

    def __post_init__(self) -> None:
        if self.coefficient is None and self.rate is not None:
            object.__setattr__(self, "coefficient", float(self.rate))

    def population_at(self, generation: int) -> int:
        """What the formula gives for a generation from `exact_from` on."""
        start, period = self._start_and_period()
        if (generation := bounded(generation, "the generation", least=0)) < start:
            raise ArgumentError(
                f"the formula is known to hold only from generation {brief(start)}; to count an "
                "earlier one, advance the pattern"
            )
        return extrapolated(self._populations, period, generation - start)

    def formula(self) -> list[tuple[Fraction, ...]]:
        """The coefficients of 1, t and so on, for each remainder of generation t by `period`."""
        start, period = self._start_and_period()
        known, polynomials = self._populations, []
        for remainder in range(period):
            three = [extrapolated(known, period, remainder + n * period - start) for n in range(3)]
            polynomials.append(Parabola.through(three, remainder, period)[: len(known) // period])
        return polynomials

    def _start_and_period(self) -> tuple[int, int]:
        if self.exact_from is None or self.period is None:
            why = self.note or "no exact law was found, so count it with `populations`"
            raise ArgumentError(f"the population has no formula: {why}")
        return self.exact_from, self.period

    def as_dict(self) -> dict[str, object]:
        """The record that `hashlife growth --json` prints."""
        record = vars(self) | {"rate": None if self.rate is None else str(self.rate)}
        del record["_populations"]
        if self.note is None:
            del record["note"]
        return record

    def describe(self) -> dict[str, str]:
        """Labels and text for people."""
        fields: dict[str, str] = {"law": self.law}
        if self.of != "population":
            fields["of"] = self.of
        if self.rate is None and self.coefficient is not None:
            shape = _SHAPES.get(self.law, f"t^{self.exponent}")
            fields["rate"] = f"about {self.coefficient:.3g} {shape}"
        if self.minimum is not None:
            fields |= {"minimum": brief(self.minimum), "factor": f"{self.factor:g}"}
        if self.rate is not None:
            unit = "cells a generation" if self.law == "linear" else "t^2 cells at time t"
            fields["rate"] = f"{self.rate} (about {float(self.rate):.6g} {unit})"
        if self.period is not None:
            fields["period"] = f"{self.period:,}"
        if self.exact_from is not None:
            fields["exact from"] = f"generation {brief(self.exact_from)}"
        if self.law in ("irregular", "unknown") and self.exponent is not None:
            fields["exponent"] = f"about {self.exponent:.2f}"
        if self.certainty:
            fields["certainty"] = self.certainty
        fields["checked to"] = f"generation {brief(self.checked_to)}"
        return fields | ({"note": self.note} if self.note else {})

    def _shown(self) -> dict[str, Any]:
        optional = ("note", "exact_from", "coefficient", "minimum", "factor")
        return {
            name: value
            for name, value in vars(self).items()
            if name != "_populations" and value != "population"
            if value is not None or name not in optional
        }


@public
@dataclasses.dataclass(frozen=True, repr=False)
class CycleStatistics(Described):
    """Measures of a still life, oscillator or spaceship, over one period."""

    period: int
    mod: int
    """The first generation in which it has its shape again, if turned or mirrored."""
    heat: Fraction
    """The mean number of cells that are born or die in a generation."""
    volatility: Fraction | None
    """The rotor's share of the rotor and stator. All three are None for a ship."""
    rotor: int | None
    """The number of cells that are alive at some times and dead at others."""
    stator: int | None
    """The number of cells that are always alive."""
    min_population: int
    max_population: int

    def as_dict(self) -> dict[str, object]:
        """A record for JSON, in which a fraction is text, such as `"128/3"`."""
        return {
            name: str(value) if isinstance(value, Fraction) else value
            for name, value in vars(self).items()
        }

    def describe(self) -> dict[str, str]:
        """Labels and text for people."""
        known = ((name, value) for name, value in vars(self).items() if value is not None)
        return {name.replace("_", " "): _number_text(value) for name, value in known}


@public
@dataclasses.dataclass(frozen=True)
class Mechanism(Result):
    """One of several engines. Its fields mean what those of an `Identity` do."""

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

    kind: Kind
    """`still_life`, `oscillator` and `spaceship` are so from the start."""
    certainty: Literal["proved", "estimated"] | None
    """None with `unknown`."""
    checked_to: int
    """The last generation that the proof rests on, or without one the last examined."""
    settles_at: int | None = None
    """The first empty generation, or the first of the state in which the pattern stabilises."""
    period: int | None = None
    """The least period: of the pattern, of a final state that repeats as a whole, or of an engine
    together with its output."""
    displacement: tuple[int, int] | None = None
    """How far the pattern, its final state or its engine moves in a period."""
    speed: str | None = None
    """Such as `c/4 diagonal`."""
    apgcode: str | None = None
    name: str | None = None
    census: dict[str, int] | None = dataclasses.field(default=None, hash=False)
    """The objects in the final state by apgcode, commonest first. A pattern that is periodic from
    the start has one only if it is several objects."""
    emits: dict[str, int] | None = dataclasses.field(default=None, hash=False)
    """The ships that the engine adds in each period, by apgcode."""
    object_names: dict[str, str] = dataclasses.field(default_factory=dict, hash=False)
    """The names of those apgcodes in `census`, `emits` and `leaves` that have one."""
    growth: Growth | None = None
    note: str | None = None
    """Anything else to know, such as that a claimed period is false."""
    mechanism: Machine | None = None
    """What makes a pattern grow. A `gun` stays where it is, a `rake` moves and leaves only
    ships, and a `puffer` moves and leaves anything else. A `breeder` makes engines, and a
    `spacefiller` an agar."""
    leaves: dict[str, int] | None = dataclasses.field(default=None, hash=False)
    """The still lifes and oscillators that the engine adds in each period, by apgcode."""
    engines: tuple[Mechanism, ...] | None = None
    """Each of `several`. The fields above are then of them all, over their common period."""
    statistics: CycleStatistics | None = None
    """Of a still life, oscillator or spaceship, if `identify_many` was asked for them."""
    lays: Mechanism | None = None
    """The engines that a breeder makes, where that can be told."""
    lays_every: int | None = None
    """The generations from one of those to the next."""

    def as_dict(self) -> dict[str, object]:
        """The record that `hashlife identify --json` prints, without its `source`."""
        return _record(dataclasses.replace(self, growth=None)) | {
            "growth": self.growth.as_dict() if self.growth else None,
            "engines": list(map(_record, self.engines)) if self.engines else None,
            "lays": _record(self.lays) if self.lays else None,
            "statistics": self.statistics.as_dict() if self.statistics else None,
        }

    def describe(self) -> dict[str, str]:
        """Labels and text for people."""
        law = self.growth.describe() if self.growth else {}
        moved = self.displacement if self.speed else None
        ending = "dies at" if self.kind == "dies" else "settles at"
        fields = {
            "kind": self.kind.replace("_", " "),
            "name": self.name,
            "mechanism": self.mechanism,
            ending: None if self.settles_at is None else f"generation {brief(self.settles_at)}",
            "period": brief(self.period) if self.period else None,
            "displacement": f"({brief(moved[0])}, {brief(moved[1])})" if moved else None,
            "speed": self.speed,
            "apgcode": self.apgcode and short_code(self.apgcode),
            **(self.statistics.describe() if self.statistics else {}),
            "census": self._listed(self.census) if self.census else None,
            "lays": self.lays and self._laid(self.lays),
            "emits": f"{self._listed(self.emits)} a period" if self.emits else None,
            "leaves": f"{self._listed(self.leaves)} a period" if self.leaves else None,
            **{f"engine {n}": self._summary(each) for n, each in enumerate(self.engines or (), 1)},
            "growth": law.get("law"),
            **{
                key: law.get(key) for key in ("rate", "minimum", "factor", "exact from", "exponent")
            },
            "certainty": self.certainty,
            "checked to": f"generation {brief(self.checked_to)}",
            "note": self.note,
        }
        return {label: text for label, text in fields.items() if text}

    def _listed(self, counts: dict[str, int]) -> str:
        names = self.object_names
        return ", ".join(
            f"{count:,} × {names.get(code) or short_code(code)}" for code, count in counts.items()
        )

    def _laid(self, engine: Mechanism) -> str:
        period, every = brief(engine.period), self.lays_every
        return f"a {_title(engine)} of period {period} every {every:,} generations"

    def _summary(self, engine: Mechanism) -> str:
        outputs = {"emits": engine.emits, "leaves": engine.leaves}.items()
        facts = (f"{verb} {self._listed(counts)}" for verb, counts in outputs if counts)
        return "; ".join([_title(engine), f"period {brief(engine.period)}", *facts])

    def _shown(self) -> dict[str, Any]:
        given = {name: value for name, value in vars(self).items() if value is not None}
        del given["object_names"]
        return given


def _title(engine: Mechanism) -> str:
    return " ".join(filter(None, (engine.speed, engine.mechanism)))


def _record(result: Identity | Mechanism) -> dict[str, object]:
    moved = list(result.displacement) if result.displacement else None
    return dataclasses.asdict(result) | {"displacement": moved}


def _number_text(number: int | Fraction) -> str:
    if number.denominator == 1:
        return brief(number.numerator)
    # A fraction may be too large for a float.
    about = f"{float(number):.4g}" if number < 1000 else brief(round(number)).lstrip("~")
    return f"{to_digits(number.numerator)}/{number.denominator} (about {about})"

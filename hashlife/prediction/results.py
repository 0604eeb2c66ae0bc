"""`Growth`, and the base of all the records that searches answer with.

Stored pickles hold these records, so a field may be added only at the end, and with a default.
"""

import abc
import dataclasses
from fractions import Fraction
from typing import Any, Literal

from ..errors import ArgumentError
from ..support.pickles import public
from ..support.quantities import bounded
from ..support.wording import brief, to_digits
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
LAW_OF_DEGREE: tuple[Law, ...] = ("bounded", "linear", "quadratic")
"""The law of a population that follows a polynomial, indexed by the polynomial's degree."""

# `describe` puts these words after the measured coefficient. For other laws it puts a power of t.
_UNITS = {
    "logarithmic": "cells more each time t doubles",
    "linear": "cells a generation",
    "t_log_t": "t log2 t",
    "sawtooth": "t at the peaks",
}


class Result:
    """The base of the records, which gives them their `repr` and opens their old pickles."""

    def __setstate__(self, fields: dict[str, Any]) -> None:
        # A pickle from an earlier release lacks the newer fields. The constructor supplies those.
        complete = type(self)(**fields)
        vars(self).update(vars(complete))

    def __repr__(self) -> str:
        shown = (f"{name}={_repr_of(value)}" for name, value in self._shown().items())
        return f"{type(self).__name__}({', '.join(shown)})"

    def _shown(self) -> dict[str, object]:
        """The fields that `repr` shows."""
        return vars(self)


def _repr_of(value: object) -> str:
    """The value's `repr`, even for a number of over 4,300 digits, which `repr` itself refuses."""
    return to_digits(value) if isinstance(value, int) else repr(value)


class Described(Result, abc.ABC):
    """A result that a notebook shows as a small table."""

    @abc.abstractmethod
    def describe(self) -> dict[str, str]:
        """The table's rows, by their labels."""

    def _repr_html_(self) -> str:
        from html import escape

        # These two CSS classes keep a notebook from typesetting what stands between dollar signs.
        cell = 'style="text-align: left" class="tex2jax_ignore mathjax_ignore"'
        rows = (
            f"<tr><th {cell}>{escape(label)}</th><td {cell}>{escape(text)}</td></tr>"
            for label, text in self.describe().items()
        )
        return f"<table>{''.join(rows)}</table>"


def closing_rows(certainty: str | None, checked_to: int, note: str | None) -> dict[str, str]:
    """The rows that end the description of any verdict, which say how far to trust it."""
    rows = {}
    if certainty:
        rows["certainty"] = certainty
    rows["checked to"] = f"generation {brief(checked_to)}"
    if note:
        rows["note"] = note
    return rows


@public
@dataclasses.dataclass(frozen=True, repr=False)
class Growth(Described):
    """The law that a population follows in the long run, as a function of the generation t.

    A bounded, linear or quadratic law may come with an exact *formula*. That has one polynomial in
    t for each *phase*, which is a value of `t % period`.
    """

    law: Law
    """It is `irregular` if no law fits, and `unknown` if too little was seen or time ran out."""
    rate: Fraction | None
    """The coefficient of t in a linear law, or of t² in a quadratic one. Where it differs from
    phase to phase, this is its mean."""
    period: int | None
    """Populations this many generations apart lie on one polynomial. The pattern's own period
    may be a multiple of it. If the law is proved, this is proved to be the least such period."""
    exponent: float | None
    """The power of t: 0, 1 or 2, or as measured."""
    certainty: Literal["proved", "estimated"] | None
    """Only `bounded`, `linear` and `quadratic` are ever proved. An `unknown` law has None."""
    checked_to: int
    """The last generation examined."""
    note: str | None = None
    """What cut the search short, if anything did."""
    exact_from: int | None = None
    """The generation from which the formula holds, as surely as the law does. It is None if there
    is no formula."""
    _populations: tuple[int, ...] = ()
    """The formula, kept as the population of each generation from `exact_from` on. They cover one
    period for a constant, two for a line and three for a parabola, which is just enough to fix each
    phase's polynomial."""
    coefficient: float | None = None
    """The measured number that multiplies a power of t, or log2 t, or t log2 t. For a sawtooth it
    is the greatest ratio of the population to the age."""
    minimum: int | None = None
    """The population that a sawtooth returns to."""
    factor: float | None = None
    """How many times as long each rise and fall of a sawtooth is as the one before."""
    of: str = "population"
    """What grows: `population` or `diameter`."""

    def __post_init__(self) -> None:
        if self.coefficient is None and self.rate is not None:
            object.__setattr__(self, "coefficient", float(self.rate))

    def population_at(self, generation: int) -> int:
        """What the formula gives for a generation from `exact_from` on."""
        start, period = self._start_and_period()
        generation = bounded(generation, "the generation", least=0)
        if generation < start:
            raise ArgumentError(
                f"the formula is known to hold only from generation {brief(start)}; to count an "
                "earlier one, advance the pattern"
            )
        return extrapolated(self._populations, period, generation - start)

    def formula(self) -> list[tuple[Fraction, ...]]:
        """The coefficients of 1, t and so on, in a tuple for each value of `t % period`."""
        start, period = self._start_and_period()
        terms = len(self._populations) // period
        polynomials = []
        for remainder in range(period):
            # Three generations of this phase fix its parabola. The polynomial is followed back to
            # them if they come before `start`. Any coefficients beyond `terms` are zero.
            generations = [remainder + laps * period for laps in range(3)]
            populations = [extrapolated(self._populations, period, t - start) for t in generations]
            polynomials.append(Parabola.through(populations, remainder, period)[:terms])
        return polynomials

    def _start_and_period(self) -> tuple[int, int]:
        """The formula's first generation and its period. Raises an error if there is no formula."""
        if self.exact_from is None or self.period is None:
            why = self.note or "no exact law was found, so count it with `populations`"
            raise ArgumentError(f"the population has no formula: {why}")
        return self.exact_from, self.period

    def as_dict(self) -> dict[str, object]:
        """The record that `hashlife growth --json` prints."""
        record = dict(vars(self))
        del record["_populations"]
        if self.rate is not None:
            record["rate"] = str(self.rate)
        if self.note is None:
            del record["note"]
        return record

    def describe(self) -> dict[str, str]:
        """The facts as people read them, each under its label."""
        rows: dict[str, str] = {"law": self.law}
        if self.of != "population":
            rows["of"] = self.of
        if self.rate is not None:
            unit = "cells a generation" if self.law == "linear" else "t^2 cells at time t"
            rows["rate"] = f"{self.rate} (about {float(self.rate):.6g} {unit})"
        elif self.coefficient is not None:
            unit = _UNITS.get(self.law, f"t^{self.exponent}")
            rows["rate"] = f"about {self.coefficient:.3g} {unit}"
        if self.minimum is not None:
            rows["minimum"] = brief(self.minimum)
            rows["factor"] = f"{self.factor:g}"
        if self.period is not None:
            rows["period"] = f"{self.period:,}"
        if self.exact_from is not None:
            rows["exact from"] = f"generation {brief(self.exact_from)}"
        if self.law in ("irregular", "unknown") and self.exponent is not None:
            rows["exponent"] = f"about {self.exponent:.2f}"
        return rows | closing_rows(self.certainty, self.checked_to, self.note)

    def _shown(self) -> dict[str, object]:
        shown = dict(vars(self))
        del shown["_populations"]
        for name in ("note", "exact_from", "coefficient", "minimum", "factor"):
            if shown[name] is None:
                del shown[name]
        if self.of == "population":
            del shown["of"]
        return shown

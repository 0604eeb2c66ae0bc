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
from .law_text import is_self_similar, mean_text, rate_text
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


def law_of_order(exponent: float, log_power: int) -> Law:
    """The law of an unbounded population that grows like t^exponent (log t)^log_power."""
    if exponent == 0:
        return "logarithmic"
    if exponent == 1:
        return "t_log_t" if log_power else "linear"
    return "quadratic" if exponent == 2 else "power"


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

    A history is *self-similar* if it repeats itself each time that t is multiplied by a `factor`.
    Where that is proved, there is no formula, but `population_at` gives every generation exactly.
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
    """The mean population up to t grows like t^exponent (log t)^log_power."""
    certainty: Literal["proved", "estimated"] | None
    """An `unknown` law has None."""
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
    """The number that multiplies t^exponent (log2 t)^log_power. Unless there is a `rate` or a
    `gain`, it is measured. For a sawtooth it is the greatest ratio of the population to the age."""
    minimum: int | None = None
    """The least population that a sawtooth was found to come back to for ever. A proof shows that
    it does come back, but not that no smaller one does."""
    factor: float | None = None
    """The least number found by which t is multiplied when the history repeats itself.
    Each rise and fall of a sawtooth is this many times as long as the one before."""
    of: str = "population"
    """What grows: `population` or `diameter`."""
    log_power: int | None = None
    """The power of the logarithm. See `exponent`."""
    exponent_range: tuple[float, float] | None = None
    """The least and the greatest exponent that the evidence allows, unless the law is proved."""
    gain: Fraction | None = None
    """The cells that a proved logarithm gains each time that t is multiplied by `factor`, if that
    was the same from every generation tried."""
    _certificate: tuple[bytes, int, int] | None = None
    """What is needed to prove a self-similar history again, as similarity/stored.py describes."""

    def __post_init__(self) -> None:
        if self.coefficient is None and self.rate is not None:
            object.__setattr__(self, "coefficient", float(self.rate))
        # The name of most laws says what the power of the logarithm is, unless that is above 1.
        if self.log_power is None and self.law not in ("irregular", "unknown"):
            has_logarithm = self.law in ("logarithmic", "t_log_t")
            object.__setattr__(self, "log_power", 1 if has_logarithm else 0)

    def population_at(self, generation: int) -> int:
        """The exact population at a generation, by the formula or by the self-similar history.

        The formula holds from `exact_from` on. A self-similar history is known from its start.
        """
        generation = bounded(generation, "the generation", least=0)
        has_formula = self.exact_from is not None and self.exact_from <= generation
        if self._certificate and not has_formula:
            from .similarity.stored import certified_population

            return certified_population(self._certificate, generation)
        start, period = self._start_and_period()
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
            if self._certificate and not self.note:
                why = "it is no polynomial, but `population_at` gives any generation"
            raise ArgumentError(f"the population has no formula: {why}")
        return self.exact_from, self.period

    def as_dict(self) -> dict[str, object]:
        """The record that `hashlife growth --json` prints."""
        record = self._public_fields()
        for name in ("rate", "gain"):
            if record[name] is not None:
                record[name] = str(record[name])
        if self.exponent_range:
            record["exponent_range"] = list(self.exponent_range)
        if self.note is None:
            del record["note"]
        return record

    def describe(self) -> dict[str, str]:
        """The facts as people read them, each under its label."""
        rows: dict[str, str] = {"law": self.law}
        if self.of != "population":
            rows["of"] = self.of
        if mean := mean_text(self):
            rows["mean"] = mean
        if rate := rate_text(self):
            rows["rate"] = rate
        if self.exponent_range and self.period is None:
            rows["exponent"] = "{:.2f} to {:.2f}".format(*self.exponent_range)
        if self.minimum is not None:
            rows["minimum"] = brief(self.minimum)
        if self.factor is not None:
            rows["factor"] = f"{self.factor:g}"
        if self.period is not None:
            rows["period"] = f"{self.period:,}"
        if self.exact_from is not None:
            rows["exact from"] = f"generation {brief(self.exact_from)}"
        rows |= closing_rows(self.certainty, self.checked_to, self.note)
        if is_self_similar(self):
            rows["certainty"] = "proved: the mean's growth, and every generation's population"
        return rows

    def _public_fields(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if not name.startswith("_")}

    def _shown(self) -> dict[str, object]:
        always = ("law", "rate", "period", "exponent", "certainty", "checked_to")
        defaults = {"of": "population", "log_power": 0}
        return {
            name: value
            for name, value in self._public_fields().items()
            if name in always or value not in (None, defaults.get(name))
        }


def is_proved_by_figure(law: Growth) -> bool:
    """Whether a law of unbounded growth is proved, and not by way of self-similarity."""
    return law.certainty == "proved" and law._certificate is None  # noqa: SLF001

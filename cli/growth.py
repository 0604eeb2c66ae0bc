"""`hashlife growth`."""

from __future__ import annotations

import math
import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, Unpack

import click

import hashlife

from . import options
from .clock import Clock
from .output import print_fields, print_json

if TYPE_CHECKING:
    from fractions import Fraction

    from hashlife.analysis import Growth

# A *formula* gives the population in generation t. It has a period, and one polynomial for each
# value of t modulo that period. A polynomial is the coefficients of these powers of t, in this
# order. No formula has a higher degree.
_POWERS = ("", "t", "t^2")


@click.command(short_help="Find the law that a pattern's population follows.")
@click.argument("source", metavar="PATTERN")
@click.option("--to", type=options.NUMBER, help="Look as far as this generation, and no further.")
@click.option(
    "--time-limit",
    type=options.DURATION,
    help="Answer within this time.  [default: 10s, or none with --to]",
)
@click.option(
    "--formula", is_flag=True, help="Also print the formula for the population in any generation."
)
@click.option(
    "--of",
    type=click.Choice(["population", "diameter"]),
    default="population",
    help="What grows. The diameter is the longer side of the bounding box.",
)
@click.option(
    "--plot",
    "plots",
    metavar="FILE",
    multiple=True,
    help="Also plot the population with its law, to a .png, .svg or .pdf. May be repeated.",
)
@options.json_option
@options.loading_options
def growth(
    source: str,
    to: int | None,
    time_limit: float | None,
    formula: bool,
    of: str,
    plots: tuple[str, ...],
    as_json: bool,
    **loading: Unpack[options.Loading],
) -> None:
    """Say whether the population of PATTERN is bounded, linear, quadratic, logarithmic, a power of
    t, t log t or a sawtooth, and give its rate.

    An estimated law held as far as it was checked. A proved one holds for ever. For the
    counts themselves, use `hashlife population`.

    \b
    Examples:
      hashlife growth gosper-gun --formula
      hashlife growth spacefiller --json
      hashlife growth 'o!' --rule B1357/S1357 --plot replicator.png
      hashlife growth breeder.lif --to 1e30 --time-limit 1m
    """
    clock = Clock(time_limit)
    for plot in plots:
        hashlife.render.check_plot(plot)
    pattern = options.load(source, loading, clock.for_file())
    law = pattern.growth(time_limit=clock.for_work(then_writing=bool(plots)), to=to, of=of)
    _print_law(law, formula=formula, as_json=as_json)
    for plot in plots:
        title = pattern.name or os.path.basename(source)
        hashlife.render.save_growth_plot(
            pattern, law, plot, title=title, time_limit=clock.for_file()
        )


def _print_law(law: Growth, *, formula: bool, as_json: bool) -> None:
    polynomials = None
    has_formula = law.exact_from is not None  # That is the generation from which a formula holds.
    if formula and has_formula:
        polynomials = law.formula()

    if as_json:
        record = law.as_dict()
        if formula:
            record["formula"] = _formula_json(polynomials)
        print_json(record)
    elif polynomials:
        print_fields(law.describe())
        click.echo()
        print_fields(_formula_fields(polynomials))
    elif formula:
        print_fields(law.describe() | {"formula": "none"})
    else:
        print_fields(law.describe())


def _formula_json(polynomials: Sequence[Sequence[Fraction]] | None) -> list[list[str]] | None:
    """Returns the coefficients as text, since JSON has no exact fractions."""
    if polynomials is None:
        return None
    return [list(map(str, coefficients)) for coefficients in polynomials]


def _formula_fields(polynomials: Sequence[Sequence[Fraction]]) -> dict[str, str]:
    """Labels each polynomial with the generations t that it holds for."""
    period = len(polynomials)
    if period == 1:
        return {"every t": _polynomial_text(polynomials[0])}
    return {
        f"t mod {period} = {remainder}": _polynomial_text(coefficients)
        for remainder, coefficients in enumerate(polynomials)
    }


def _polynomial_text(coefficients: Sequence[Fraction]) -> str:
    """Writes a polynomial with whole numbers over one denominator, as in `(t^2 + 34t + 800)/4`."""
    denominator = math.lcm(*(coefficient.denominator for coefficient in coefficients))
    text = ""
    for degree in reversed(range(len(coefficients))):
        numerator = int(coefficients[degree] * denominator)
        if numerator > 0:
            text += " + " + _term_text(numerator, degree)
        elif numerator < 0:
            text += " - " + _term_text(-numerator, degree)
    text = text.removeprefix(" + ") or "0"
    if denominator == 1:
        return text
    return f"({text})/{denominator}"


def _term_text(factor: int, degree: int) -> str:
    if factor == 1 and degree > 0:
        return _POWERS[degree]
    return f"{factor}{_POWERS[degree]}"

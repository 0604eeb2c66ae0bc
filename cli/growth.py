"""`hashlife growth`."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Unpack

import click

from . import options
from .clock import Clock
from .output import print_fields, print_json

if TYPE_CHECKING:
    from fractions import Fraction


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
@options.json_option
@options.loading_options
def growth(
    source: str,
    to: int | None,
    time_limit: float | None,
    formula: bool,
    of: str,
    as_json: bool,
    **loading: Unpack[options.Loading],
) -> None:
    """Say whether the population of PATTERN is bounded, linear, quadratic, logarithmic, a power of
    t, t log t or a sawtooth, and give its rate.

    An estimated law held as far as it was checked. A proved one holds for ever. For the
    counts themselves, or a plot of them, use `hashlife population`.

    \b
    Examples:
      hashlife growth gosper-gun --formula
      hashlife growth spacefiller --json
      hashlife growth breeder.lif --to 1e30 --time-limit 1m
    """
    clock = Clock(time_limit)
    pattern = options.load(source, loading, clock.for_file())
    verdict = pattern.growth(time_limit=clock.for_work(), to=to, of=of)
    polynomials = verdict.formula() if formula and verdict.exact_from is not None else None
    if as_json:
        texts = [list(map(str, each)) for each in polynomials] if polynomials else None
        print_json(verdict.as_dict() | ({"formula": texts} if formula else {}))
        return
    print_fields(verdict.describe() | ({"formula": "none"} if formula and not polynomials else {}))
    if polynomials:
        period = len(polynomials)
        labels = [f"t mod {period} = {n}" for n in range(period)] if period > 1 else ["every t"]
        click.echo()
        print_fields(dict(zip(labels, map(_written, polynomials), strict=True)))


def _written(coefficients: Sequence[Fraction]) -> str:
    """With whole numbers over one denominator, as in `(t^2 + 34t + 800)/4`."""
    denominator = math.lcm(*(each.denominator for each in coefficients))
    text = ""
    for coefficient, power in reversed(list(zip(coefficients, ("", "t", "t^2"), strict=False))):
        if number := int(coefficient * denominator):
            size = "" if power and abs(number) == 1 else abs(number)
            text += f" {'-' if number < 0 else '+'} {size}{power}"
    text = text.removeprefix(" + ") or "0"
    return text if denominator == 1 else f"({text})/{denominator}"

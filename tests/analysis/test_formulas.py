"""Formulas for the population, judged by real leaps and by the naive Life."""

import random
from fractions import Fraction

import pytest

import hashlife
from hashlife import Engine, load
from helpers import AMPLE, command, golly_file, needs_golly, records
from oracles import naive


def check_by_leaps(pattern, found):
    """Checks both forms of a formula, at its first generation and at random far ones."""
    chance = random.Random(1)
    polynomials = found.formula()
    for digits in (0, 3, 9, 25):
        t = found.exact_from + chance.randrange(10**digits)
        coefficients = polynomials[t % found.period]
        population = pattern[t - pattern.generation].population
        assert found.population_at(t) == population
        assert sum(each * t**power for power, each in enumerate(coefficients)) == population


@pytest.mark.parametrize(
    "name", ["gosper-gun", "space-rake", "spacefiller", "pentadecathlon", "r-pentomino", "diehard"]
)
@pytest.mark.parametrize("start", [0, 10**20 + 7])
def test_a_formula_agrees_with_leaps(name, start):
    pattern = load(name).replace(generation=start)
    check_by_leaps(pattern, pattern.growth(time_limit=AMPLE))


@needs_golly
def test_a_breeder_has_a_proved_formula():
    breeder = load(golly_file("breeder.lif"))
    found = breeder.growth(time_limit=AMPLE)
    assert (found.law, found.certainty) == ("quadratic", "proved")
    check_by_leaps(breeder, found)


def test_a_formula_holds_from_its_first_generation_and_no_sooner():
    pattern = load("block-laying-switch-engine")
    found = pattern.growth(time_limit=AMPLE)
    cells = set(pattern)
    counts = []
    for _ in range(900):
        counts.append(len(cells))
        cells = naive(cells)
    first = found.exact_from
    assert counts[first:] == [found.population_at(t) for t in range(first, 900)]
    constant, rate = found.formula()[(first - 1) % found.period]
    assert counts[first - 1] != constant + rate * (first - 1)
    with pytest.raises(hashlife.ArgumentError, match=f"only from generation {first}"):
        found.population_at(first - 1)


def test_a_first_generation_that_was_not_sought_is_noted():
    found = (load("gosper-gun") | load("block").shift(-(10**9), 0)).growth(time_limit=AMPLE)
    assert found.certainty == "proved"
    assert found.exact_from > 10**9
    assert "may hold from earlier" in found.note


def test_no_law_has_no_formula():
    found = load("acorn").growth(to=100)
    assert found.exact_from is None
    with pytest.raises(hashlife.ArgumentError, match="has no formula"):
        found.formula()
    with pytest.raises(hashlife.ArgumentError, match="has no formula"):
        found.population_at(5)


def test_a_vast_generation_is_arithmetic():
    engine = Engine(threads=1)
    far = 30 * 10**10000
    assert engine.load("gosper-gun").populations([far, 30]) == [far // 6 + 36, 41]
    # A leap would need hundreds of results for each of its 33,000 doublings.
    assert engine.statistics.results < 1_000_000


def test_a_vast_generation_is_still_exact_where_nothing_is_proved():
    far = 10**60 + 1
    eaten = load("gosper-gun") | load("eater").shift(36 + 10**25, 23 + 10**25)
    for pattern in (load("spacefiller"), eaten):
        assert pattern.populations([far]) == [pattern[far].population]


def test_growth_prints_the_formula():
    [record] = records("growth", "spacefiller", "--formula")
    constant, linear, square = map(Fraction, record["formula"][0])
    assert (constant, linear, square) == (200, Fraction(17, 2), Fraction(1, 4))
    text = command("growth", "spacefiller", "--formula").stdout
    assert "t mod 4 = 0  (t^2 + 34t + 800)/4" in text
    [record] = records("growth", "acorn", "--to", 9, "--formula")
    assert record["formula"] is None


def test_population_uses_the_formula():
    row = command("population", "gosper-gun", "--at", "3*10^10000").stdout.split()[-1]
    assert row == f"3{'0' * 10000},5{'0' * 9997}36"

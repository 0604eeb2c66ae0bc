"""`envelope()`, by the naive Life."""

import random

import pytest

import hashlife
from hashlife import Pattern, load
from helpers import command
from oracles import naive, soup
from shapes import random_rule


def naive_envelope(cells, generations, rule="B3/S23"):
    union = set(cells)
    for _ in range(generations):
        cells = naive(cells, 1, rule)
        union |= cells
    return union


@pytest.mark.parametrize("name", ["diehard", "pentadecathlon", "glider", "block"])
@pytest.mark.parametrize("generations", [0, 1, 13, 14, 140])
def test_a_short_span(name, generations):
    pattern = load(name)[3]
    swept = pattern.envelope(generations)
    assert (set(swept), swept.generation) == (naive_envelope(pattern, generations), 3)


@pytest.mark.parametrize("generations", [33, 64, 65, 127, 200])
def test_soups(generations):
    chance = random.Random(generations)
    if generations == 33:
        rule = "B1/S"  # It spreads at the speed of light.
    elif generations == 64:
        rule = random_rule(chance)
    else:
        rule = "B3/S23"
    cells = soup(generations, 10, x=chance.randint(-300, 300), y=chance.randint(-300, 300))
    swept = Pattern.from_cells(cells, rule).envelope(generations)
    assert set(swept) == naive_envelope(cells, generations, rule)


def test_a_vast_span_has_exact_ends():
    glider = load("glider")
    generations = 4 * 10**12 + 3
    swept = glider.envelope(generations)
    short = glider.envelope(403)
    way = 10**12 - 100
    assert swept.population == short.population + 4 * way
    assert swept[-20:, -20:] == short[-20:, -20:]
    assert swept.shift(way, way)[:-80, :-80] == short[:-80, :-80]


def test_limits():
    assert not Pattern().envelope(10**30)
    with pytest.raises(hashlife.ArgumentError, match="at least 0"):
        load("glider").envelope(-1)
    for generations in (4000, 10**9):
        with pytest.raises(hashlife.TimeLimitError):
            load("acorn").replace(rule="B2/S").envelope(generations, time_limit=0.05)
    engine = hashlife.Engine("300K")
    with pytest.raises(hashlife.MemoryLimitError):
        engine.load("acorn").replace(rule="B2/S").envelope(300)
    assert engine.load("glider").envelope(8).population == 15


def test_an_envelope_is_not_animated():
    done = command("show", "glider", "--envelope", 5, "--to", 5, "-o", "a.gif", status=2)
    assert "either --envelope or --to" in done.stderr

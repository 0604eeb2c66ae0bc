"""The population of every generation, by the naive Life."""

import random

import pytest

from hashlife import Engine, Pattern, load
from hashlife.pattern import tree_of
from hashlife.support.budget import Budget
from hashlife.tree.counting import populations_from
from oracles import naive, soup
from shapes import random_rule


def counted(pattern, generations):
    return populations_from(tree_of(pattern), pattern.rule, generations, Budget())


@pytest.mark.parametrize("seed", range(6))
def test_every_generation_is_counted(vector_path, seed):
    chance = random.Random(seed)
    rule, generations = ("B3/S23", 200) if seed < 2 else (random_rule(chance), 35)
    cells = soup(seed, 12, x=chance.randint(-99, 99), y=chance.randint(-99, 99))
    found = counted(Pattern.from_cells(cells, rule, engine=Engine()), generations)
    for count in found:
        assert count == len(cells)
        cells = naive(cells, 1, rule)


@pytest.mark.parametrize("memory", ["200K", "100M"])
def test_long_stretches_agree_with_leaps(memory):
    found = counted(Engine(memory).load("acorn"), 6000)
    assert found[::97] == load("acorn").populations(range(0, 6000, 97))


def test_light_is_counted_at_the_edge_of_its_cone():
    square = Pattern.from_cells([(-1, 0)], "B12345678/S012345678")
    assert counted(square, 3000) == [(2 * age + 1) ** 2 for age in range(3000)]


@pytest.mark.parametrize("age", [10**6, 10**9, 10**18])
def test_a_population_may_pass_any_word_size(age):
    filler = load("spacefiller")[age]
    assert counted(filler, 20) == filler.populations(range(20))

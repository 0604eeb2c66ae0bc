"""Small patterns go through the kernel in batches, and get the verdicts that `identify` gives."""

import itertools
import random

import numpy as np
import pytest

import hashlife
from hashlife import Pattern
from hashlife.analysis import identify_many
from hashlife.analysis.batch.question import Question
from hashlife.analysis.batch.sizes import BatchSize
from hashlife.analysis.batch.small import Batch
from hashlife.analysis.batch.workers import EngineLimits
from hashlife.analysis.fate.quick import verdict_if_exploding
from hashlife.analysis.fate.race import settle_or_grow
from hashlife.support.budget import MILLION, Budget

RULES = [
    "Life",
    "B36/S125",
    "B2/S34H",
    "B2-a/S12",
    "B3/S23V",
    "AntiLife",
    "LifeHistory",
    "345/2/4",
    "WireWorld",
]

GLIDER = hashlife.load("glider")


def random_patterns(seed, count, rule_for):
    """Yields patterns so small that many die or are periodic, at various places and generations."""
    chance = random.Random(seed)
    for _ in range(count):
        side = chance.choice([2, 3, 3, 4, 5, 8])
        grid = [[chance.random() < 0.5 for _ in range(side)] for _ in range(side)]
        place = chance.choice([0, -9, 10**6, -(10**30)])
        pattern = Pattern.from_array(grid, rule_for(chance), x=place, y=chance.randrange(-40, 40))
        yield pattern.replace(generation=chance.choice([0, 0, 7]))


def random_rule(chance):
    births = [count for count in "45678" if chance.random() < 0.3]
    survivals = [count for count in "012345678" if chance.random() < 0.4]
    return f"B3{''.join(births)}/S{''.join(survivals)}"


def check_against_identify(patterns, *, to, **options):
    """Returns the kinds that were found."""
    outcomes = list(identify_many(iter(patterns), to=to, **options))
    assert all(each.source is pattern for each, pattern in zip(outcomes, patterns, strict=True))
    for pattern, identity, _ in outcomes:
        expected = pattern.identify(to=to)
        assert repr(identity) == repr(expected), pattern.dumps()  # This has the census's order.
        assert identity == expected, pattern.dumps()
    return {outcome.identity.kind for outcome in outcomes}


@pytest.mark.parametrize("threads", [1, 2])
def test_verdicts_are_those_of_identify(threads):
    patterns = list(random_patterns(threads, 250, lambda chance: chance.choice(RULES)))
    kinds = check_against_identify(patterns, to=200, threads=threads)
    assert kinds >= {"dies", "still_life", "oscillator", "stabilises"}


def test_verdicts_in_a_sweep_of_rules_are_those_of_identify():
    patterns = list(random_patterns(3, 80, random_rule))
    assert "unknown" in check_against_identify(patterns, to=80)


def test_the_general_search_would_say_no_more_of_what_is_seen_to_explode():
    chance = random.Random(4)
    seen = 0
    for pattern in random_patterns(5, 60, random_rule):
        to = chance.choice([100, 150])
        if verdict := verdict_if_exploding(pattern, Budget(), to):
            assert settle_or_grow(pattern, Budget(), to) == verdict
            seen += 1
    assert seen >= 5


def test_chaos_is_not_searched_for_self_similarity():
    spent = Budget()
    found = hashlife.loads("b2o$2o$bo!", rule="B34/S234").identify(to=1024)
    assert (found.kind, found.growth.law) == ("grows", "quadratic")
    assert spent.work < 10 * MILLION  # That search would take 60 million.


def test_a_batch_with_a_time_limit_can_still_be_stopped_by_its_pool():
    question = Question(period=None, to=None, time_limit=600, statistics=False, rule_range=False)
    batch = Batch(question, BatchSize(1, is_on_cluster=False))
    batch.add(GLIDER, GLIDER)
    limits = EngineLimits(memory=None, threads=1)
    assert batch.task(limits).endings
    with Budget(time_limit=0).binding():
        assert not batch.task(limits).endings


@pytest.mark.parametrize("rule", ["B12345678/S012345678", "W50"])
def test_orderly_growth_is_not_taken_for_an_explosion(rule):
    outcomes = identify_many([hashlife.loads("o!", rule=rule)] * 2, to=300)
    assert [outcome.identity.kind for outcome in outcomes] == ["grows", "grows"]


def test_verdicts_on_unusual_patterns_are_those_of_identify():
    # In two generations, each glider of this pair takes the shape of the other, but not its place.
    fleet = GLIDER | GLIDER[2].shift(20, 0)
    long_line_of_blocks = Pattern.from_cells(
        (3 * block + x, y) for block in range(900) for x in (0, 1) for y in (0, 1)
    )
    patterns = [
        GLIDER,
        GLIDER.transform("rot90"),
        fleet,
        GLIDER | GLIDER.transform("rot180").shift(-20, -20),
        Pattern(),
        long_line_of_blocks,
        hashlife.load("block") | hashlife.load("block").shift(2**40, 0),
        hashlife.load("pulsar") | hashlife.load("pentadecathlon").shift(50, 0),
        *map(hashlife.load, ["acorn", "diehard", "lwss", "r-pentomino", "soup:a:D8_1"]),
        hashlife.soup("a", rule="B3/S23:T20,20"),
        hashlife.soup("a", rule="B0123478/S01234678", size=3),
    ]
    assert "spaceship" in check_against_identify(patterns, to=None)


def test_processes_give_the_same_outcomes():
    sources = [f"soup:p_{number}:C1,6x6" for number in range(60)] + ["soup:a:D9", "toad"]
    in_turn = list(identify_many(sources, to=100, rule="B36/S23"))
    assert [outcome.source for outcome in in_turn] == sources
    assert {outcome.identity.kind for outcome in in_turn[:60]} >= {"dies", "unknown"}
    assert "not a symmetry" in in_turn[60].error
    in_processes = identify_many(sources, to=100, rule="B36/S23", jobs=2)
    assert sorted(in_processes, key=lambda outcome: sources.index(outcome.source)) == in_turn


@pytest.mark.parametrize("threads", [1, 2])
def test_endless_sources_are_taken_lazily(threads):
    taken = itertools.count()
    outcomes = identify_many((GLIDER.shift(x, 0) for x in taken), threads=threads)
    assert next(outcomes).identity.name == "glider"
    assert next(taken) == 1
    assert len(list(itertools.islice(outcomes, 500))) == 500
    outcomes.close()
    assert next(taken) < 10_000


def test_a_long_search_does_not_fill_its_engine():
    engine = hashlife.Engine("1G")
    chance = np.random.default_rng(1)

    def scattered_cells():
        return Pattern.from_cells(chance.integers(0, 4096, (200, 2)), engine=engine)

    patterns = (scattered_cells() for _ in range(600))
    assert all(outcome.identity for outcome in identify_many(patterns, threads=1))
    assert engine.statistics.collections > 0


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_failure_of_the_sources_loses_no_outcome(jobs):
    def sources():
        yield from [GLIDER] * 50
        raise ZeroDivisionError

    outcomes = identify_many(sources(), jobs=jobs)
    assert len(list(itertools.islice(outcomes, 50))) == 50
    with pytest.raises(ZeroDivisionError):
        next(outcomes)


def test_a_last_generation_that_is_past_is_reported_for_its_pattern():
    outcomes = list(identify_many([GLIDER, GLIDER, GLIDER[100], GLIDER], to=50))
    assert [outcome.error is None for outcome in outcomes] == [True, True, False, True]

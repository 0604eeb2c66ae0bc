"""`rewind()`, judged by the naive Life."""

import random

import pytest

import hashlife
from hashlife import Pattern, load, loads
from hashlife.rule.orientations import ORIENTATIONS
from oracles import naive

GLIDER = load("glider")  # It flies north-west.


def union(patterns):
    return sum(patterns, Pattern())


@pytest.mark.parametrize("name", ["block", "pulsar", "glider", "loafer"])
@pytest.mark.parametrize("generations", [0, 1, 30, 10**30 + 1])
def test_rewind(name, generations):
    pattern = load(name)[20]
    earlier = pattern.rewind(generations)
    assert earlier[generations] == pattern
    assert (earlier.generation, earlier.name) == (max(20 - generations, 0), pattern.name)
    if generations < 100:
        assert naive(earlier, generations) == set(pattern)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("diehard", "this one dies"),
        ("pi-heptomino", "only from generation 173; advance"),
        ("herschel", "ships that part"),
        ("gosper-gun", "this one grows"),
    ],
)
def test_what_is_not_periodic_is_refused(name, message):
    with pytest.raises(hashlife.ArgumentError, match=message):
        load(name).rewind(1)


def test_other_refusals():
    with pytest.raises(hashlife.ArgumentError, match="at least 0"):
        load("glider").rewind(-1)
    with pytest.raises(hashlife.LimitError, match="no period was found"):
        load("acorn").rewind(1, time_limit=0)
    with pytest.raises(hashlife.ArgumentError, match=r"leave out the 7 cells at \(50, 0\)"):
        (GLIDER + load("acorn").shift(50, 0)).rewind(1)
    on_grid = (GLIDER + load("block").shift(9, 0)).replace(rule="B3/S23:P40,40")
    with pytest.raises(hashlife.ArgumentError, match="can be rewound, and this one repeats only"):
        on_grid.rewind(1)


@pytest.mark.parametrize("generations", [0, 1, 7, 90, 10**30 + 3, 10**1000])
def test_each_object_of_a_synthesis_goes_back_as_if_alone(generations):
    objects = [
        GLIDER.shift(20, 20),
        GLIDER[1].transform("rot180").shift(-17, -19),
        load("lwss").shift(40, 0),
        load("pentadecathlon").shift(-30, 30),
        load("pulsar").shift(30, -50),
        load("block"),
    ]
    synthesis = union(objects)
    earlier = synthesis.rewind(generations)
    assert earlier == union(each.rewind(generations) for each in objects)
    if generations < 100:
        assert naive(earlier, generations) == set(synthesis)


@pytest.mark.parametrize("target", ["glider", "mwss", "blinker", "pulsar", "queen-bee-shuttle"])
def test_objects_are_rewound_from_the_last_generation_before_they_react(target):
    chance = random.Random(target)
    collisions = 0
    while collisions < 3:
        other = load(target)[chance.randrange(30)].transform(chance.choice(list(ORIENTATIONS)))
        x, y, _, _ = other.bounding_box
        other = other.shift(chance.randrange(-3, 3) - x, chance.randrange(-3, 3) - y)
        history = [GLIDER[age] + other[age] for age in range(-120, 1)]
        ages = [age for age in range(120) if history[age][1] != history[age + 1]]
        if ages and ages[0] >= 20:
            collisions += 1
            assert history[ages[0]].rewind(ages[0]) == history[0]


def test_ships_side_by_side_that_are_about_to_touch_are_rewound_apart():
    refused = 0
    for dx in range(3, 6):
        for phase in range(4):
            pair = [GLIDER, GLIDER[phase].shift(dx, 0)]
            earlier = union(each.rewind(1) for each in pair)
            if naive(earlier) == set(union(pair)):
                assert union(pair).rewind(1) == earlier
            else:
                refused += 1
                with pytest.raises(hashlife.ArgumentError):
                    union(pair).rewind(1)
    assert 0 < refused < 12


@pytest.mark.parametrize("distance", [10, 1000, 10**9])
def test_objects_go_back_just_as_far_as_their_last_meeting(distance):
    objects = [GLIDER.shift(-distance, -distance), load("block")]
    with pytest.raises(hashlife.ArgumentError, match="would have met") as refusal:
        union(objects).rewind(10**40)
    most = int(str(refusal.value).split("at most ")[1].split(", or")[0].replace(",", ""))
    last, too_early = (union(each.rewind(age) for each in objects) for age in (most, most + 1))
    assert union(objects).rewind(most) == last
    assert naive(too_early) != set(last)
    with pytest.raises(hashlife.ArgumentError, match="would have met"):
        union(objects).rewind(most + 1)


def test_a_meeting_that_would_explode_is_refused_too():
    ship = loads("bo$o$o$bo!", rule="B2/S")  # It flies west, at the speed of light.
    parting = ship.shift(-3000, 0) + ship.transform("flip_x").shift(3000, 1)
    with pytest.raises(hashlife.ArgumentError, match="at most 2,997"):
        parting.rewind(10**12)


def test_a_glider_that_shuttles_goes_back_the_way_that_it_came():
    relay = loads("8o$ob4obo7b3o$8o7bo$16bo$25b8o$25bob4obo$25b8o!")
    assert len(relay.objects()) == 3
    assert relay.rewind(10**20 * 60 + 47) == relay[13]


def test_ships_of_many_states_are_rewound_until_they_react():
    ship = loads("x = 3, y = 2, rule = 345/2/4\nCBA$CBA!")  # It flies east, a cell at a time.
    for gap in range(6):
        pair = [ship, ship.transform("flip_x").shift(5 + gap, 1)]
        earlier = pair[0].shift(-(10**9), 0) + pair[1].shift(10**9, 0)
        assert (pair[0] + pair[1]).rewind(10**9) == earlier
    with pytest.raises(hashlife.ArgumentError, match="would have met"):
        (ship + ship.transform("flip_x").shift(-20, 1)).rewind(100)


def test_marks_are_dropped():
    collision = GLIDER + GLIDER.transform("flip_y").shift(1, -6)
    marked = collision.rewind(8).replace(rule="LifeHistory")[8]
    assert marked.rewind(50) == collision.rewind(50)

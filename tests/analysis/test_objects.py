"""`objects()` and its command, judged by the naive Life and by the census."""

from collections import Counter

import pytest

import hashlife
from hashlife import Pattern, load
from helpers import command, records
from oracles import naive, soup
from shapes import BLOCK, GLIDER, moved

SHUTTLE = "9bo$7bobo$6bobo$2o3bo2bo11b2o$2o4bobo11b2o$7bobo$9bo!"
SCHICK_ENGINE = "bo2bo$o$o3bo$4o9b2o$6b3o5b2o$6b2ob2o6b3o$6b3o5b2o$4o9b2o$o3bo$o$bo2bo!"


def names(pattern):
    return Counter(each.name for each in pattern.objects())


@pytest.mark.parametrize("rule", ["B3/S23", "B36/S23", "B2/S34H"])
@pytest.mark.parametrize("generation", [0, 30, 200])
def test_every_cell_is_in_one_object_and_every_period_is_true(rule, generation):
    pattern = Pattern.from_cells(soup(generation, 24, x=-9), rule)[generation]
    found = pattern.objects()
    assert sorted(cell for each in found for cell in each.pattern) == sorted(pattern)
    first_cells = [next(iter(each.pattern)) for each in found]
    assert first_cells == sorted(first_cells, key=lambda cell: (cell[1], cell[0]))
    for each in found:
        assert (each.pattern.generation, each.pattern.rule) == (generation, rule)
        if each.period:
            assert each.apgcode == each.pattern.apgcode
            assert naive(each.pattern, each.period, rule) == moved(each.pattern, *each.displacement)
        else:
            assert each.apgcode is None


@pytest.mark.parametrize("seed", range(6))
def test_ash_is_divided_as_in_the_census(seed):
    start = Pattern.from_cells(soup(seed))
    found = start.identify()
    for generation in (found.settles_at, 10**30):
        assert Counter(each.apgcode for each in start[generation].objects()) == found.census


@pytest.mark.parametrize(
    ("source", "period"),
    [
        ("pulsar", 3),
        ("pentadecathlon", 15),
        ("beacon", 2),
        ("lwss", 4),
        ("hwss", 4),
        ("copperhead", 10),
        (SHUTTLE, 30),
        (SCHICK_ENGINE, 12),
    ],
)
def test_an_object_is_whole_in_every_phase_beside_chaos(source, period):
    start = load(source)[5 * period]
    chaos = load("diehard")[50].shift(-70, 0)
    for age in range(0, period, 1 + period // 16):
        phase = start[age]
        others = chaos.shift(phase.bounding_box.x, phase.bounding_box.y)
        [found] = [each for each in (phase | others).objects() if each.pattern & phase]
        assert (found.pattern, found.period) == (phase, period)


def test_a_gun_gives_its_gliders_and_its_pieces():
    found = load("gosper-gun")[300].objects()
    assert Counter(each.name for each in found) == {"glider": 10, "block": 2, None: 2}
    for each in found:
        facts = each.period, each.displacement, each.speed, each.direction
        if each.name == "glider":
            assert facts == (4, (1, 1), "c/4 diagonal", "south-east")
        elif not each.name:
            assert facts == (None, None, None, None)
            assert each.apgcode is None


def test_neighbours_that_do_not_need_each_other_are_separate():
    assert names(Pattern.from_cells(BLOCK | moved(BLOCK, 3, 0))) == {"block": 2}
    assert names(Pattern.from_cells(GLIDER | moved(BLOCK, 5, 5))) == {"glider": 1, "block": 1}


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("2bo$b3o$5o7$5o$b3o$2bo2$6b2o$5bobo$7bo!", {"pentadecathlon": 1, "glider": 1}),
        (
            "11bo2b2o$9bo2bob2o$9bo4bo4bo$8bobo2bo4bo$8bobo2bo4bo$9bo4bo4bo$9bo2bob2o$3b2o6bo2b2o$"
            "3b2o2$2b4o$b2o2b2o$o6bo2$o6bo$obo2bobo$3b2o$3b2o$b2o2b2o!",
            {"copperhead": 2},
        ),
    ],
)
def test_an_object_in_pieces_is_whole_while_a_ship_passes_close(source, expected):
    assert names(load(source)) == expected


def test_a_gun_with_an_eater_is_one_oscillator():
    gun = load("gosper-gun")
    eater = load("2o$obo$2bo$2b2o!")
    tries = (gun | eater.shift(x, 30) for x in range(40, 48))
    closed = next(each[300] for each in tries if each[300] == each[330])
    [found] = closed.objects()
    assert (found.pattern, found.period) == (closed, 30)
    assert "..." in found.describe()["object"]
    assert found.as_dict()["apgcode"] == closed.apgcode


def test_limits():
    assert Pattern().objects() == []
    with pytest.raises(hashlife.LimitError, match=r"500,000.*--window"):
        load("spacefiller")[10**18].objects()
    with pytest.raises(hashlife.TimeLimitError):
        load("acorn")[1000].objects(time_limit=0)
    with pytest.raises(hashlife.MemoryLimitError, match="listing the objects"):
        hashlife.Engine("4M").load("gosper-gun")[10**6].objects()


def test_the_command():
    listed = records("objects", "gosper-gun", "--at", "1e18", "--window", "0,0,60,40")
    found = load("gosper-gun")[10**18].crop(0, 0, 60, 40).objects()
    assert listed == [each.as_dict() for each in found]
    done = command("objects", "diehard", "--at", 130)
    assert (done.stdout, done.stderr) == ("", "There are no live cells.\n")

"""Verdicts against published values, and the budget, the arguments and the result."""

import dataclasses
import json
import pickle
from fractions import Fraction

import numpy as np
import pytest

import hashlife
from hashlife import ArgumentError, Engine, Pattern, load
from hashlife.analysis import identify
from hashlife.analysis.objects.names import name_of_code, speed_text
from hashlife.rule.orientations import turned
from hashlife.tree.cycles import Cycle
from helpers import golly_file, needs_golly
from oracles import naive, soup

BEEHIVE = "xs6_696"
BLINKER = "xp2_7"
BLOCK = "xs4_33"
BOAT = "xs5_253"
GLIDER = "xq4_153"
LOAF = "xs7_2596"
POND = "xs8_6996"
SHIP = "xs6_356"
TUB = "xs4_252"


@pytest.mark.parametrize(
    ("name", "kind", "period", "code"),
    [
        ("block", "still_life", 1, BLOCK),
        ("eater", "still_life", 1, "xs7_178c"),
        ("canoe", "still_life", 1, "xs8_312ko"),
        ("blinker", "oscillator", 2, BLINKER),
        ("beacon", "oscillator", 2, "xp2_318c"),
        ("quadpole", "oscillator", 2, "xp2_0g0k053z32"),
        ("pulsar", "oscillator", 3, "xp3_co9nas0san9oczgoldlo0oldlogz1047210127401"),
        ("pentadecathlon", "oscillator", 15, "xp15_4r4z4r4"),
        ("glider", "spaceship", 4, GLIDER),
        ("lightweight spaceship", "spaceship", 4, "xq4_6frc"),
        ("heavyweight spaceship", "spaceship", 4, "xq4_27deee6"),
    ],
)
def test_periodic_objects_in_any_phase_place_and_orientation(name, kind, period, code):
    for age, transform in enumerate(["identity", "rot90", "flip_x", "swap_xy_flip"]):
        pattern = load(name).advance(age).transform(transform).shift(age * 10**30, -7)
        found = pattern.identify()
        assert (found.kind, found.certainty, found.period) == (kind, "proved", period)
        assert (found.apgcode, pattern.apgcode, found.name) == (code, code, name)
        assert (found.settles_at, found.census, found.growth) == (None, None, None)
        assert pattern.shift(*found.displacement) == pattern.advance(period)


def test_everything_in_the_catalogue_is_named():
    for entry in hashlife.catalogue():
        name = load(entry.name).transform("rot270").identify(to=32).name
        assert name.lower() == entry.title.lower()


@pytest.mark.parametrize(
    ("cycle", "text"),
    [
        ((4, -1, -1), "c/4 diagonal"),
        ((4, 2, 0), "c/2 orthogonal"),
        ((270, 0, -102), "17c/45 orthogonal"),
        ((1, 1, 0), "c orthogonal"),
        ((6, -1, 2), "(2,1)c/6 oblique"),
    ],
)
def test_speeds(cycle, text):
    assert speed_text(Cycle(*cycle), hashlife.Rule()) == text


@pytest.mark.parametrize(
    ("way", "text"),
    [((2, 0), "c/3 orthogonal"), ((2, 1), "c/6 diagonal"), ((3, 1), "(2,1)c/6 oblique")],
)
def test_a_hexagonal_speed_is_the_same_in_every_orientation(way, text):
    rule = hashlife.Rule("B2/S34H")
    ways = {turned(way, orientation) for orientation in rule.symmetries}
    assert {speed_text(Cycle(6, *each), rule) for each in ways} == {text}


@pytest.mark.parametrize(
    ("name", "lifespan", "census"),
    [
        (
            "r-pentomino",
            1103,
            {BLOCK: 8, GLIDER: 6, BLINKER: 4, BEEHIVE: 4, BOAT: 1, SHIP: 1, LOAF: 1},
        ),
        (
            "acorn",
            5206,
            {
                BLINKER: 41,
                BLOCK: 34,
                BEEHIVE: 30,
                GLIDER: 13,
                BOAT: 8,
                LOAF: 5,
                SHIP: 3,
                "xs6_25a4": 2,
                POND: 2,
                "xs8_69ic": 1,
            },
        ),
        (
            "rabbits",
            17331,
            {
                BLINKER: 136,
                BLOCK: 109,
                BEEHIVE: 65,
                GLIDER: 40,
                BOAT: 18,
                LOAF: 18,
                SHIP: 7,
                TUB: 4,
                POND: 3,
                "xp2_7e": 2,
            },
        ),
    ],
)
def test_methuselahs(name, lifespan, census):
    found = load(name).identify(to=40_000)
    assert (found.kind, found.certainty, found.settles_at) == ("stabilises", "proved", lifespan)
    assert list(found.census.items()) == list(census.items())
    assert lifespan <= found.checked_to <= 40_000
    assert (found.period, found.apgcode) == (None, None)


@needs_golly
def test_lidka():
    found = load(golly_file("lidka-predecessor.rle")).identify(to=40_000)
    assert (found.settles_at, sum(found.census.values())) == (29055, 373)
    assert (found.census["xs12_g8o653z11"], found.census["xp2_318c"]) == (2, 1)


@needs_golly
def test_a_long_death():
    assert load(golly_file("die658.rle")).identify().settles_at == 658


def test_death():
    found = load("diehard").identify()
    assert (found.kind, found.certainty, found.settles_at) == ("dies", "proved", 130)
    assert (found.period, found.census, found.name) == (None, None, "Diehard")


def test_the_empty_pattern_is_dead_already():
    found = Pattern().replace(generation=7).identify()
    assert (found.kind, found.settles_at, found.checked_to) == ("dies", 7, 7)
    assert Pattern().apgcode == "xs0_0"


def test_a_predecessor_is_not_the_object():
    corner = Pattern.from_cells([(0, 0), (1, 0), (0, 1)])
    found = corner.identify()
    assert (found.kind, found.settles_at, found.period) == ("stabilises", 1, 1)
    assert (found.census, found.apgcode, corner.apgcode) == ({BLOCK: 1}, None, None)


def test_generations_are_absolute_at_any_size():
    start = 10**5000
    found = load("r-pentomino").shift(-start, 3).replace(generation=start).identify()
    assert (found.settles_at - start, found.census[GLIDER]) == (1103, 6)
    assert found.describe()["settles at"] == "generation ~1.00e5000"
    assert "0001103," in repr(found)


def test_a_gun():
    found = load("gosper-gun").identify(to=2**40)
    assert (found.kind, found.certainty, found.name) == ("grows", "proved", "Gosper glider gun")
    assert (found.period, found.emits, found.apgcode) == (30, {GLIDER: 1}, None)
    assert (found.growth.law, found.growth.rate) == ("linear", Fraction(1, 6))
    assert found.describe()["emits"] == "1 × glider a period"
    assert json.loads(json.dumps(found.as_dict()))["growth"]["rate"] == "1/6"
    assert pickle.loads(pickle.dumps(found)) == found


def test_two_guns_and_a_stray_ship():
    gun = load("gosper-gun")
    pattern = gun | gun.transform("rot180").shift(-9, -9) | load("lwss").shift(0, -60)
    found = pattern.identify(to=2**40)
    assert (found.period, found.emits) == (30, {GLIDER: 2})


def test_a_claimed_period_is_reduced_to_the_least():
    hard_to_factor = (2**89 - 1) * (2**107 - 1)
    for name, claim, period in [
        ("glider", 720, 4),
        ("pulsar", 9 * hard_to_factor, 3),
        ("tub", 97, 1),
    ]:
        found = load(name).identify(period=claim)
        assert (found.period, found.note) == (period, None)
        assert claim % found.checked_to == 0
    assert load("glider").identify(period=10**30).displacement == (-1, -1)


@pytest.mark.parametrize(
    ("name", "claim", "kind"),
    [("glider", 2, "spaceship"), ("diehard", 200, "dies"), ("r-pentomino", 2, "stabilises")],
)
def test_a_false_claim_is_noted(name, claim, kind):
    found = load(name).identify(period=claim)
    assert (found.kind, found.note) == (kind, f"{claim} is not a period of the pattern as given")


@needs_golly
def test_a_long_period_is_found_within_a_few_of_its_laps():
    pattern = load(golly_file("glider-stream-crystal.rle")).advance(200)
    found = pattern.identify(to=200 + 30_000)
    assert found.period == pattern.identify(period=6030 * 7).period == 6030


def test_a_long_ship_is_recognised_from_its_end():
    convoy = load("lwss")
    for doubling in range(10):
        convoy |= convoy.shift(0, 12 << doubling)
    found = convoy.identify()
    assert (found.kind, found.period, found.apgcode) == ("spaceship", 4, None)
    assert found.census == {"xq4_6frc": 1024}
    # Neither end of this one, nor its middle, shows the ship that is going the other way.
    spoilt = convoy | load("lwss").transform("flip_x").shift(100, 3000)
    assert spoilt.identify(to=2000).kind != "spaceship"


def test_a_vast_pattern_is_never_listed():
    field = load("blinker")
    for doubling in range(40):
        field |= field.shift(8 << doubling, 0)
        field |= field.shift(0, 8 << doubling)
    found = field.identify()
    assert (found.kind, found.period, found.apgcode, found.census) == ("oscillator", 2, None, None)
    assert field.apgcode is None


def test_nothing_past_the_last_generation_is_claimed():
    for name, to in [("diehard", 129), ("r-pentomino", 1102), ("glider", 3), ("block", 0)]:
        found = load(name).identify(to=to)
        assert (found.kind, found.certainty, found.checked_to) == ("unknown", None, to)
    assert load("diehard").identify(to=130).settles_at == 130
    assert load("r-pentomino").identify(to=1140).settles_at == 1103


def test_a_collision_far_beyond_the_last_generation_ends_the_search():
    doomed = load("glider") | load("block").shift(-(10**30), -(10**30))
    found = doomed.identify(to=10**30)
    assert (found.kind, found.checked_to) == ("unknown", 10**30)
    assert "may meet after the last generation" in found.note


def test_a_flight_past_the_last_generation_does_not_hide_a_period_of_the_whole():
    # A signal goes to and fro between two walls. It is state 2 on its way east, and 3 going west.
    east = ["0,0,0,0,2,2", "2,0,0,0,0,0", "2,0,0,0,1,0", "0,0,1,0,2,3"]
    west = ["0,0,3,0,0,3", "3,0,0,0,0,0", "3,0,1,0,0,0", "0,0,3,0,1,2"]
    settings = ["n_states:4", "neighborhood:vonNeumann", "symmetries:none"]
    rule = hashlife.Rule("\n".join(["@RULE Bounce", "@TABLE", *settings, *east, *west]))
    wall = Pattern.from_array([[1]], rule)
    shuttle = wall | Pattern.from_array([[2]], rule, x=50) | wall.shift(5002, 0)
    assert shuttle.identify(to=12_000).period == 10_000


def test_a_replicator_grows_although_it_is_as_small_in_every_power_of_two():
    cell = hashlife.loads("o!", rule="B1/S")
    assert {cell[2**power].population for power in range(2, 9)} == {4}
    found = cell.identify(to=2**24)
    assert (found.kind, found.mechanism) == ("grows", "replicator")


def test_running_out_is_not_an_error():
    found = load("acorn").identify(time_limit=0, period=10)
    assert (found.kind, found.checked_to) == ("unknown", 0)
    assert "period 10 ran out of time" in found.note
    assert "--time-limit" in found.note
    explosive = Pattern.from_cells(soup(1, 8), "B2/S", engine=Engine("64K", threads=1))
    cramped = explosive.identify(to=10**6)
    assert (cramped.kind, cramped.note) == ("unknown", "memory ran out; allow more with --memory")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"period": 0}, "at least 1"),
        ({"period": 4.0}, "must be an integer"),
        ({"period": 4, "to": 12}, "up to generation 14"),
        ({"to": 9}, "already past"),
        ({"time_limit": "soon"}, "not a time"),
    ],
)
def test_bad_arguments(options, message):
    with pytest.raises(ArgumentError, match=message):
        identify(load("glider").advance(10), **options)


def test_the_record():
    found = load("glider").identify(period=4)
    assert found.as_dict() == {
        "kind": "spaceship",
        "certainty": "proved",
        "checked_to": 4,
        "period": 4,
        "displacement": [-1, -1],
        "speed": "c/4 diagonal",
        "apgcode": GLIDER,
        "name": "glider",
        "object_names": {},
        "settles_at": None,
        "census": None,
        "emits": None,
        "growth": None,
        "note": None,
        "mechanism": None,
        "leaves": None,
        "engines": None,
        "statistics": None,
        "lays": None,
        "lays_every": None,
        "rule_range": None,
    }
    with pytest.raises(dataclasses.FrozenInstanceError):
        found.period = 2
    census = load("r-pentomino").identify().describe()["census"]
    assert census.startswith("8 × block, 6 × glider, 4 × blinker")


@pytest.mark.parametrize(
    ("source", "rule", "name"),
    [
        ("glider", "B36/S23", "glider"),
        ("block", "B3678/S34678", "block"),
        ("beehive", "B3/S12", "beehive"),
        ("3o!", "B3/S2", "blinker"),
        ("xs4_252", "B3/S2", "tub"),
        ("xs4_33", "B2/S23H", None),  # It is no still life there.
    ],
)
def test_an_object_has_its_name_wherever_it_behaves_as_in_life(source, rule, name):
    assert load(source, rule=rule).identify(to=1000).name == name


def test_a_code_has_no_name_in_a_rule_where_that_object_fails():
    assert name_of_code(GLIDER, hashlife.Rule("B3-n/S23")) is None
    assert name_of_code("xp2_7", hashlife.Rule("B3-n/S23")) == "blinker"


def test_a_ship_at_the_speed_of_light():
    moon = Pattern.from_cells([(1, 0), (0, 1), (0, 2), (1, 3)], "B2/S")
    found = moon.identify()
    assert (found.period, found.displacement, found.speed) == (1, (-1, 0), "c orthogonal")
    assert found.apgcode == "xq1_69"


def test_lone_cells_may_be_objects():
    found = Pattern.from_cells([(0, 0), (2, 0), (9, 9)], "B3/S0").identify()
    assert (found.kind, found.census) == ("still_life", {"xs1_1": 3})


def test_a_code_keeps_to_the_symmetries_of_the_rule():
    rule = "B2/S34H"
    codes = set()
    for seed in range(40):
        found = Pattern.from_cells(soup(seed, 5), rule).identify(to=300)
        codes |= set(found.census or ())
    assert len(codes) > 3
    for code in codes:
        pattern = load(code, rule=rule)
        period = pattern.identify().period
        assert naive(set(pattern), period, rule) == set(pattern)
        assert pattern.apgcode == pattern.transform("swap_xy").apgcode == code


def test_a_vast_last_generation_costs_nothing():
    assert hashlife.load("r-pentomino").identify(to=2**65536).settles_at == 1103


def test_a_nearly_full_engine_gives_unknown_rather_than_an_error():
    noise = np.random.default_rng(1).random((1300, 1300)) < 0.4
    crowded = hashlife.Pattern.from_array(noise, x=10**5 + 3, engine=hashlife.Engine("1M"))
    assert crowded.identify(time_limit=1).kind == "unknown"

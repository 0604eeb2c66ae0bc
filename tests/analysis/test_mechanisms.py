"""Guns, puffers and rakes, by what their discoverers say of them."""

import json
import random

import pytest

from hashlife import load
from helpers import AMPLE, command, golly_file, needs_golly, records
from shapes import BLINKER_PUFFER

GLIDER = "xq4_153"
BLOCK = "xs4_33"
BLINKER = "xp2_7"


def engine_of(found):
    return found.mechanism, found.period, found.speed


def explanation(found):
    return (*engine_of(found), found.emits, found.leaves)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("gosper-gun", ("gun", 30, None, {GLIDER: 1}, None)),
        ("simkin-gun", ("gun", 120, None, {GLIDER: 1}, None)),
        ("space-rake", ("rake", 20, "c/2 orthogonal", {GLIDER: 1}, None)),
        ("block-laying-switch-engine", ("puffer", 288, "c/12 diagonal", None, {BLOCK: 8})),
        (BLINKER_PUFFER, ("puffer", 8, "c/2 orthogonal", None, {BLINKER: 1})),
    ],
)
def test_classic_engines(source, expected):
    found = load(source).identify(time_limit=AMPLE)
    assert (found.kind, found.certainty) == ("grows", "proved")
    assert (found.engines, found.note) == (None, None)
    assert explanation(found) == expected


def test_a_puffer_may_also_emit():
    switch_engine = load("bobo$o$bo2bo$3b3o!") | load("block").shift(-10, 14)
    found = switch_engine.identify(time_limit=AMPLE)
    assert engine_of(found) == ("puffer", 384, "c/12 diagonal")
    assert found.emits == {GLIDER: 1}
    by_name = {found.object_names[code]: count for code, count in found.leaves.items()}
    assert by_name == {"blinker": 4, "block": 3, "beehive": 2, "boat": 1, "ship": 1, "loaf": 1}


def test_what_is_left_is_what_the_trail_gains():
    train = load("puffer-train")
    found = train.identify(time_limit=AMPLE)
    assert engine_of(found) == ("puffer", 140, "c/2 orthogonal")
    assert found.emits is None
    assert found.growth.period == 210
    cells = sum(count * load(code).population for code, count in found.leaves.items())
    # Three of the engine's periods are two of the population's.
    assert train[10**9 + 420].population - train[10**9].population == 3 * cells


def test_several_engines_are_each_listed():
    pattern = load("gosper-gun") | load("block-laying-switch-engine").shift(5000, -9000)
    found = pattern.identify(time_limit=AMPLE)
    assert explanation(found) == ("several", 1440, None, {GLIDER: 48}, {BLOCK: 40})
    assert found.displacement is None
    assert list(map(explanation, found.engines)) == [
        ("puffer", 288, "c/12 diagonal", None, {BLOCK: 8}),
        ("gun", 30, None, {GLIDER: 1}, None),
    ]
    assert found.describe()["engine 1"] == "c/12 diagonal puffer; period 288; leaves 8 × block"
    assert json.loads(json.dumps(found.as_dict()))["engines"][0]["displacement"] == [-24, -24]


@pytest.mark.parametrize("to", [1500, 2000, 3000])
def test_a_short_look_does_not_take_the_first_glider_for_an_engine(to):
    found = load("gosper-gun").identify(to=to)
    assert explanation(found) == ("gun", 30, None, {GLIDER: 1}, None)


def test_an_engine_is_the_same_anywhere_and_at_any_age():
    rake = load("space-rake")
    usual = rake.identify(time_limit=AMPLE)
    found = rake.transform("rot90").shift(10**30, -(10**25))[1234].identify(time_limit=AMPLE)
    assert explanation(found) == explanation(usual)
    dx, dy = usual.displacement
    assert found.displacement == (dy, -dx)
    assert found.growth.exact_from == 1234


@needs_golly
@pytest.mark.parametrize(
    ("name", "mechanism", "period", "speed", "words"),
    [
        ("Cordership-gun-p784.rle", "gun", 784, None, "1 × Cordership a period"),
        ("gun-p165mwss.rle", "gun", 165, None, "1 × middleweight spaceship a period"),
        ("vacuum-cleaner.rle", "gun", 46, None, "only after 138 generations"),
        ("c3-forward-rake-p159.rle", "rake", 159, "c/3 orthogonal", "1 × glider a period"),
        ("forward-LWSS-rake-p90.rle", "rake", 90, "c/3 orthogonal", "1 × middleweight"),
        ("pi-fuse-puffer.rle", "puffer", 18, "c/2 orthogonal", "reaction that travels at 3c/10"),
        ("zigzag-wickstretcher.rle", "puffer", 60, "c/2 orthogonal", "all of a piece"),
        ("basic-rakes.rle", "several", 240, "c/2 orthogonal", "55 × glider a period"),
    ],
)
def test_gollys_engines(name, mechanism, period, speed, words):
    pattern = load(golly_file(name))
    found = pattern.identify(time_limit=AMPLE)
    assert engine_of(found) == (mechanism, period, speed)
    assert found.certainty == "proved"
    assert any(words in text for text in found.describe().values())
    if mechanism == "several":
        assert sorted(engine.period for engine in found.engines) == [16, 16, 20, 20, 240]
    far = random.Random(name).randrange(10**12)
    assert found.growth.population_at(far) == pattern[far].population


def test_the_command():
    [record] = records("identify", "block-laying-switch-engine")
    assert (record["mechanism"], record["leaves"]) == ("puffer", {BLOCK: 8})
    assert (record["displacement"], record["object_names"]) == ([-24, -24], {BLOCK: "block"})
    assert "emits       1 × glider a period" in command("identify", "gosper-gun").stdout

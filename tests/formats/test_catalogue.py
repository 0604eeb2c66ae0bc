"""Each named pattern is what its name says, by the naive Life and published facts."""

import pytest

import hashlife
from helpers import ROOT
from oracles import naive
from shapes import TURNS

# Each of these has its apgcode, whose prefix gives its period, and how far it moves in that period.
REPEATING = {
    "bipole": ("xp2_31ago", (0, 0)),
    "barge": ("xs6_25a4", (0, 0)),
    "beacon": ("xp2_318c", (0, 0)),
    "beehive": ("xs6_696", (0, 0)),
    "blinker": ("xp2_7", (0, 0)),
    "block": ("xs4_33", (0, 0)),
    "boat": ("xs5_253", (0, 0)),
    "clock": ("xp2_2a54", (0, 0)),
    "copperhead": ("xq10_o5995ozes88sezw33", (0, -1)),
    "cordership": (
        "xq96_y8573w8aegvzys33zwg8gyvoozsvv0338gy2442cia049uo239e4z037e8x1z08464ogzy011zy3oozyf"
        "51guozyd2451032",
        (8, 8),
    ),
    "eater": ("xs7_178c", (0, 0)),
    "eater-2": ("xs19_4aar0rbzx121", (0, 0)),
    "figure-eight": ("xp8_gk2gb3z11", (0, 0)),
    "queen-bee-shuttle": ("xp30_w33z8kqrqk8zzzw33", (0, 0)),
    "snark": ("xs52_032aczzy266y131e8z8u1egu2sggoz0122643w66", (0, 0)),
    "twin-bees-shuttle": ("xp46_033y133zzzckgsxsgkczz0cc", (0, 0)),
    "glider": ("xq4_153", (-1, -1)),
    "hwss": ("xq4_27deee6", (-2, 0)),
    "loaf": ("xs7_2596", (0, 0)),
    "loafer": ("xq7_3nw17862z6952", (-1, 0)),
    "long-barge": ("xs8_25ak8", (0, 0)),
    "long-boat": ("xs7_25ac", (0, 0)),
    "long-ship": ("xs8_35ac", (0, 0)),
    "lwss": ("xq4_6frc", (-2, 0)),
    "mwss": ("xq4_27dee6", (-2, 0)),
    "pentadecathlon": ("xp15_4r4z4r4", (0, 0)),
    "pond": ("xs8_6996", (0, 0)),
    "pulsar": ("xp3_co9nas0san9oczgoldlo0oldlogz1047210127401", (0, 0)),
    "quadpole": ("xp2_0g0k053z32", (0, 0)),
    "ship": ("xs6_356", (0, 0)),
    "canoe": ("xs8_312ko", (0, 0)),
    "toad": ("xp2_7e", (0, 0)),
    "tripole": ("xp2_g0k053z11", (0, 0)),
    "tub": ("xs4_252", (0, 0)),
}
# Each of these has its population at some generations.
CHANGING = {
    "acorn": {0: 7, 4408: 1057, 5206: 633, 10**9: 633},
    "b-heptomino": {0: 7, 148: 28, 10**9: 28},
    "block-laying-switch-engine": {0: 10, 28_800: 3245, 29_088: 3277, 2_880_000_000: 320_000_045},
    "diehard": {0: 7, 129: 2, 130: 0},
    "gosper-gun": {0: 36, 30: 41, 3000: 536, 30 * 10**9: 5_000_000_036},
    "herschel": {0: 7, 128: 24, 10**9: 24},
    "pi-heptomino": {0: 7, 173: 55, 10**9: 55},
    "puffer-train": {0: 22},
    "r-pentomino": {0: 5, 1103: 116, 10**10: 116},
    "rabbits": {0: 9, 17_331: 1744},
    "simkin-gun": {0: 36, 120: 41, 120 * 10**9: 5_000_000_036},
    "space-rake": {0: 65, 20: 70, 20 * 10**9: 5_000_000_065},
    "spacefiller": {0: 200, 10**9: 250_000_008_500_000_200},
}
TRANSFORMS = [*TURNS, "flip_x", "flip_y", "swap_xy", "swap_xy_flip"]


def period_of(apgcode):
    prefix, _ = apgcode.split("_")
    is_still_life = prefix.startswith("xs")
    return 1 if is_still_life else int(prefix[2:])


def test_every_entry_is_installed_and_checked_here():
    names = [entry.name for entry in hashlife.catalogue()]
    assert names == sorted(REPEATING | CHANGING)
    assert set(names) == {path.stem for path in (ROOT / "patterns").iterdir()}


@pytest.mark.parametrize("name", REPEATING)
def test_repeating_patterns(name):
    code, (dx, dy) = REPEATING[name]
    period = period_of(code)
    pattern = hashlife.load(name)
    assert naive(set(pattern), period) == set(pattern.shift(dx, dy))
    assert len({pattern[n] for n in range(period)}) == period
    forms = {pattern[n].transform(turn).digest for n in range(period) for turn in TRANSFORMS}
    assert hashlife.load(code).digest in forms


@pytest.mark.parametrize("name", CHANGING)
def test_changing_patterns(name):
    pattern = hashlife.load(name)
    assert {n: pattern[n].population for n in CHANGING[name]} == CHANGING[name]


@pytest.mark.parametrize(
    ("name", "lifespan"), [("herschel", 128), ("b-heptomino", 148), ("pi-heptomino", 173)]
)
def test_lifespans(name, lifespan):
    pattern = hashlife.load(name)
    assert pattern.identify().settles_at == lifespan
    assert len(naive(set(pattern), lifespan)) == CHANGING[name][lifespan]


@pytest.mark.parametrize(("name", "period", "dx"), [("simkin-gun", 120, 0), ("space-rake", 20, 10)])
def test_a_gun_or_rake_comes_back_with_one_glider(name, period, dx):
    pattern = hashlife.load(name)
    later = naive(set(pattern), period)
    emitter = set(pattern.shift(dx, 0))
    assert emitter < later
    assert hashlife.Pattern.from_cells(later - emitter).apgcode == "xq4_153"


def test_the_snark_turns_a_glider_and_is_left_whole():
    snark = hashlife.load("snark")
    incoming = hashlife.loads("b2o$obo$2bo!").shift(2, 20)
    later = naive(set(snark | incoming), 120)
    assert set(snark) < later

    outgoing = hashlife.Pattern.from_cells(later) - snark
    in_x, in_y = incoming.identify().displacement
    out_x, out_y = outgoing.identify().displacement
    assert (abs(out_x), abs(out_y)) == (1, 1)
    assert in_x * out_x + in_y * out_y == 0  # The two directions are at right angles.


def test_eater_2_eats_on_four_lanes():
    eater = hashlife.load("eater-2")
    glider = hashlife.load("glider").transform("rot180")
    fates = [naive(set(eater | glider.shift(lane, -6)), 60) for lane in range(-12, 1)]
    assert fates.count(set(eater)) == 4


def test_the_puffer_train_has_period_140_at_half_the_speed_of_light():
    def head(generation):
        """The front of the train, seen from a point that moves at half the speed of light."""
        train = hashlife.load("puffer-train")[generation]
        return train.shift(-generation // 2, 0)[-2000:, :]

    periods = [n for n in range(20, 141, 20) if head(20_000 + n) == head(20_000)]
    assert periods == [140]


@pytest.mark.parametrize(
    ("alias", "name"),
    [
        ("fishhook", "eater"),
        ("eater1", "eater"),
        ("glider-gun", "gosper-gun"),
        ("gosper-glider-gun", "gosper-gun"),
        ("sinking-ship", "canoe"),
        ("barberpole", "bipole"),
        ("barber-pole", "bipole"),
        ("LWSS", "lwss"),
    ],
)
def test_aliases(alias, name):
    assert hashlife.load(alias) == hashlife.load(name)

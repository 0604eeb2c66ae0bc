"""`statistics()`, by published values and the naive Life."""

import itertools
import json
from fractions import Fraction

import pytest

import hashlife
from hashlife import Pattern, load
from hashlife.analysis import CycleStatistics
from hashlife.rule.orientations import ORIENTATIONS
from helpers import records
from oracles import naive


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        # Period, mod, heat, volatility, rotor, stator, and the least and greatest populations.
        ("block", (1, 1, 0, 0, 0, 4, 4, 4)),
        ("blinker", (2, 1, 4, Fraction(4, 5), 4, 1, 3, 3)),
        ("pulsar", (3, 3, Fraction(128, 3), Fraction(8, 11), 64, 24, 48, 72)),
        ("pentadecathlon", (15, 15, Fraction(112, 5), 1, 80, 0, 12, 40)),
        ("glider", (4, 2, 4, None, None, None, 5, 5)),
        ("lwss", (4, 2, 11, None, None, None, 9, 12)),
    ],
)
def test_statistics(name, expected):
    assert load(name)[1].shift(10**30, -3).statistics() == CycleStatistics(*expected)


def test_a_long_period_is_measured_as_the_naive_life_does():
    pattern = load("pentadecathlon") | load("xp8_gk2gb3z11").shift(30, 0)
    phases = [set(pattern)]
    for _ in range(120):
        phases.append(naive(phases[-1]))
    stator = set.intersection(*phases)
    changes = sum(len(before ^ after) for before, after in itertools.pairwise(phases))
    found = pattern.statistics()
    assert found == pattern.statistics(period=240)
    assert (found.period, found.stator) == (120, len(stator))
    assert found.rotor == len(set.union(*phases) - stator)
    assert found.heat * 120 == changes
    assert pattern.rewind(121) == pattern[119]


def test_mod_allows_the_turns_of_the_rules_own_grid():
    domino = Pattern.from_cells([(0, 0), (1, 0)], "B2/SH")
    assert (domino.statistics().period, domino.statistics().mod) == (2, 2)
    # Its second phase is the first again, but by no turn or mirroring of the square grid.
    flipper = load("obo2$b2o!", rule="B2/S34H")
    assert flipper[1].digest not in {flipper.transform(name).digest for name in ORIENTATIONS}
    assert (flipper.statistics().period, flipper.statistics().mod) == (2, 1)


def test_statistics_for_json_and_for_people():
    pulsar = load("pulsar").statistics()
    assert json.loads(json.dumps(pulsar.as_dict()))["heat"] == "128/3"
    assert pulsar.describe()["heat"] == "128/3 (about 42.67)"
    assert "rotor" not in load("glider").statistics().describe()
    assert Pattern().statistics() == CycleStatistics(1, 1, 0, 0, 0, 0, 0, 0)


def test_refusals():
    with pytest.raises(hashlife.ArgumentError, match="only a periodic pattern has statistics"):
        load("diehard").statistics()
    with pytest.raises(hashlife.TimeLimitError, match="all 3 phases"):
        load("pulsar").statistics(time_limit=0)


def test_identify_adds_statistics_when_asked():
    pulsar, acorn = records("identify", "pulsar", "acorn", "--statistics")
    assert pulsar["statistics"] == load("pulsar").statistics().as_dict()
    assert (acorn["statistics"], acorn["note"]) == (None, "only a periodic pattern has statistics")
    [glider] = hashlife.analysis.identify_many(["glider"], statistics=True)
    assert glider.identity.describe()["mod"] == "2"

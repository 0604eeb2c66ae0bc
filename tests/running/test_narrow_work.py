"""When a run changes to cubes, and when it changes back."""

import pytest

from hashlife import Engine, Run
from hashlife.running.narrow_work import LeapCost, NarrowWork
from helpers import assert_as_in_golly, from_states, golly_file, needs_golly
from machines import GOING, WALL, Bouncer

FAR = 10**8
WORK = 400_000
NARROW = LeapCost(work=WORK, generations=1000, squares=WORK, batches=WORK // 2)
GOOD_CUBES = LeapCost(work=WORK // 3, generations=1000)
BAD_CUBES = LeapCost(work=3 * WORK, generations=1000)


def leaps_until_change(choice, leap, way_left=FAR, most=200):
    """How many such leaps it takes for the choice to change, or None if it does not."""
    before = choice.wants_cubes(1000)
    for count in range(1, most):
        choice.note_leap(leap, way_left)
        if choice.wants_cubes(1000) != before:
            return count
    return None


def on_cubes():
    choice = NarrowWork()
    assert leaps_until_change(choice, NARROW) == 2
    return choice


def test_other_work_stays_on_squares():
    wide = NARROW._replace(batches=WORK // 20)
    on_tiles = NARROW._replace(squares=1000, batches=1000)
    given_up = NARROW._replace(generations=0)
    brief = LeapCost(work=20_000, generations=50, squares=20_000, batches=10_000)
    for leap in (wide, on_tiles, given_up, brief):
        assert leaps_until_change(NarrowWork(), leap) is None


def test_a_leap_that_was_given_up_counts_towards_the_pace_of_those_that_use_its_work():
    choice = NarrowWork()
    for _ in range(2):
        assert not choice.wants_cubes(1000)
        choice.note_leap(NARROW._replace(generations=0), FAR)
        choice.note_leap(LeapCost(work=100, generations=1000), FAR)
        choice.note_leap(NARROW, FAR)
    assert choice.wants_cubes(1000)
    assert leaps_until_change(choice, GOOD_CUBES) is None


def test_a_run_that_is_near_its_end_stays_on_squares():
    assert leaps_until_change(NarrowWork(), NARROW, way_left=500) is None


def test_a_run_that_only_a_period_could_end_waits_for_the_searches():
    assert 20 < leaps_until_change(NarrowWork(), NARROW, way_left=10**18) < 40


def test_a_run_with_many_stops_is_expected_to_go_on():
    assert leaps_until_change(NarrowWork(), NARROW, way_left=0) is not None


def test_a_run_that_keeps_gaining_speed_stays_on_squares():
    choice = NarrowWork()
    for doublings in range(30):
        choice.note_leap(NARROW._replace(generations=1 << doublings), FAR)
        assert not choice.wants_cubes(1000)


def test_a_pattern_that_was_costly_to_learn_needs_a_longer_way():
    def changes(way_left):
        choice = NarrowWork()
        choice.note_leap(LeapCost(20 * WORK, 10, 20 * WORK, WORK), way_left)
        return leaps_until_change(choice, NARROW, way_left) is not None

    assert not changes(way_left=20_000)
    assert changes(way_left=200_000)


def test_cubes_that_pay_are_kept():
    assert leaps_until_change(on_cubes(), GOOD_CUBES) is None


def test_a_short_leap_is_left_to_squares():
    assert not on_cubes().wants_cubes(10)


def test_cubes_that_do_not_pay_are_left_and_must_be_earned_again():
    choice = on_cubes()
    assert leaps_until_change(choice, BAD_CUBES) == 2
    assert leaps_until_change(choice, NARROW) > 10


def test_cubes_may_spend_what_they_have_saved_and_no_more():
    choice = on_cubes()
    for _ in range(100):
        choice.note_leap(GOOD_CUBES, FAR)
    assert 10 < leaps_until_change(choice, BAD_CUBES) < 50


def test_a_leap_that_finds_the_pattern_idle_saves_little():
    choice = on_cubes()
    choice.note_leap(LeapCost(work=100, generations=10**9), FAR)
    assert leaps_until_change(choice, BAD_CUBES) == 2


def bouncing_balls(engine):
    """Balls in lanes of different lengths, so that together they do not repeat for very long."""
    cells = {}
    for y, length in enumerate([97, 101, 103, 107]):
        cells |= {(0, y): WALL, (1, y): GOING, (length + 1, y): WALL}
    return from_states(cells, Bouncer(waits=2).rule, engine)


def test_a_long_run_of_a_narrow_machine_changes_to_cubes_by_itself():
    engine = Engine()
    later = Run(bouncing_balls(engine)).advance_to(2**22)
    assert engine._store.solved().cubes > 0
    assert later == bouncing_balls(Engine(method="hashlife"))[2**22]


@pytest.mark.parametrize("rule", ["B3/S23", "B03/S23"])
def test_a_later_run_of_the_same_pattern_goes_on_from_the_last(rule):
    def load(method):
        return Engine(method=method).loads("b2o$2o$bo!" if rule == "B3/S23" else "o!", rule=rule)

    start = load("cubes")
    later = Run(start).advance_to(201)
    results = start.engine.statistics.results
    renumbered = start.replace(generation=1000)
    assert Run(renumbered).advance_to(1201) == later
    assert start.engine.statistics.results == results

    plain = load("hashlife")
    for generation in (202, 301, 150):
        assert Run(start).advance_to(generation) == plain[generation]
    assert Run(start.shift(1, 0)).advance_to(150) == plain[150].shift(1, 0)
    assert Run(start.replace(rule="B36/S23")).advance_to(150) == plain.replace(rule="B36/S23")[150]


@needs_golly
def test_a_counter_in_life_ends_as_in_golly(tmp_path):
    source = golly_file("p103079214841.rle")
    engine = Engine()
    later = engine.load(source).advance(60_000_001)
    assert engine._store.solved().cubes > 0
    assert_as_in_golly(later, source, tmp_path)

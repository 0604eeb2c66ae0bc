"""Effort is shared out by work. The clock only ends a search, and the verdict then says so."""

import itertools
import types
from collections import Counter

import pytest

from hashlife import Engine, Pattern
from hashlife.analysis.fate import growing, verdict
from hashlife.prediction.laws import fitting, search
from hashlife.prediction.laws.evidence import Evidence
from hashlife.support.budget import Budget
from oracles import soup


@pytest.fixture
def clock(monkeypatch):
    """Makes each look at the clock take a second, as on an absurdly slow machine."""
    seconds = itertools.count()
    monkeypatch.setattr(
        "hashlife.support.budget.time", types.SimpleNamespace(perf_counter=seconds.__next__)
    )
    return seconds


def fresh(name):
    return Engine(threads=1).load(name)


@pytest.mark.parametrize("name", ["gosper-gun", "spacefiller", "r-pentomino"])
@pytest.mark.parametrize("question", [Pattern.identify, Pattern.growth])
@pytest.mark.parametrize("options", [{"to": 2**40}, {"time_limit": 10**9}])
def test_a_slow_machine_gives_the_same_verdict(request, name, question, options):
    usual = question(fresh(name), **options)
    request.getfixturevalue("clock")
    assert question(fresh(name), **options) == usual
    assert usual.note is None


@pytest.mark.parametrize(
    "name", ["gosper-gun", "r-pentomino", "bo$2bo$3o100000$100000b2o$100000b2o!"]
)
@pytest.mark.parametrize("question", [Pattern.identify, Pattern.growth])
def test_wherever_the_deadline_falls_nothing_is_lost_in_silence(clock, name, question):
    began = next(clock)
    whole = question(fresh(name), time_limit=10**9, to=2**24)
    seconds = next(clock) - began
    verdicts = [question(fresh(name), time_limit=seconds * n // 12, to=2**24) for n in range(12)]
    cut_short = [verdict for verdict in verdicts if verdict != whole]
    assert len(cut_short) >= min(seconds // 3, 4)
    for found in cut_short:
        assert "time ran out" in found.note
        assert "--time-limit" in found.note


def test_a_gun_that_runs_out_of_time_keeps_its_law_and_says_what_is_missing(clock, monkeypatch):
    def endless(outline, budget):
        while True:
            budget.check()

    monkeypatch.setattr(growing, "explained", endless)
    found = fresh("gosper-gun").identify(time_limit=50_000, to=2**24)
    assert (found.kind, found.period, found.growth.period) == ("grows", None, 30)
    assert found.note.startswith("time ran out before the mechanism was found")


def test_a_search_without_a_deadline_gives_up_and_says_so(monkeypatch):
    monkeypatch.setattr(growing, "_MOST_MECHANISM_WORK", 1000)
    found = fresh("gosper-gun").identify(to=2**24)
    assert (found.kind, found.period) == ("grows", None)
    assert "the mechanism was given up; give a --time-limit" in found.note
    assert fresh("gosper-gun").identify(to=2**24, time_limit="10m").period == 30

    monkeypatch.setattr(search, "_MOST_WORK_AT_THE_TOP", 0)
    found = fresh("gosper-gun").growth(to=2**40)
    assert (found.law, found.certainty) == ("linear", "estimated")
    assert "was given up" in found.note == found.as_dict()["note"] == found.describe()["note"]
    assert fresh("gosper-gun").growth(to=2**40, time_limit="10m").certainty == "proved"


def test_an_early_law_is_dropped_when_a_later_rung_breaks_it():
    engine, far = Engine(threads=1), 10**12
    # The eater ends the gun's growth, but only once the stream has come that far.
    evidence = Evidence(engine.load("gosper-gun") | engine.load("eater").shift(36 + far, 23 + far))
    for top, law in ((2**40, "linear"), (2**100, "bounded")):
        evidence.ladder.climb(top, Budget())
        evidence.fit(Budget())
        assert (evidence.verdict().law, evidence.verdict().period) == (law, 30)


def test_a_fixed_limit_is_named(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(fitting, "_MOST_PHASES", 0)
        found = fresh("spacefiller").growth(to=2**24, of="diameter")
        assert (found.rate, found.period) == (None, 2)
        assert "more than 0 phases" in found.note
    monkeypatch.setattr(fitting, "_MOST_MULTIPLIER", 2)
    found = (fresh("gosper-gun") | fresh("block").shift(10**30, 0)).growth(to=2**40)
    assert (found.law, found.period) == ("linear", None)
    assert "a factor over 2 " in found.note


def test_a_census_that_is_left_out_is_noted(monkeypatch):
    monkeypatch.setattr(verdict, "_objects", lambda settlement, budget: (Counter(), False))
    found = fresh("r-pentomino").identify()
    assert (found.settles_at, found.census) == (1103, None)
    assert "too large" in found.note


def test_growth_says_when_memory_ran_out():
    chaos = Pattern.from_cells(soup(1, 8), "B2/S", engine=Engine("64K", threads=1))
    assert chaos.growth(to=10**6).note == "memory ran out; allow more with --memory"

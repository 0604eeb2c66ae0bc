"""The memory and time limits bind all that is done. Nothing here is timed: the tests count
bytes and work, and the clock is a stand-in."""

import gc
import gzip
import io
import itertools
import os
import random
import tracemalloc
import types
import weakref

import numpy as np
import pytest

import hashlife
from hashlife import Engine, HashlifeWarning, MemoryLimitError, Pattern, Run, TimeLimitError, render
from hashlife._core import ShapeMemo
from hashlife.analysis import identify_many
from hashlife.engine import store_of
from hashlife.support.budget import Budget
from hashlife.tree.compiling import compiled
from hashlife.tree.loan import Loan
from hashlife.tree.states import code_layers
from oracles import soup

MIB = 1 << 20


def noise(side, engine=None, seed=1):
    grid = np.random.default_rng(seed).random((side, side)) < 0.3
    return Pattern.from_array(grid, engine=engine)


@pytest.fixture
def slow_clock(monkeypatch):
    """Makes each look at the clock take a second."""
    clock = types.SimpleNamespace(perf_counter=itertools.count().__next__)
    monkeypatch.setattr("hashlife.support.budget.time", clock)


def test_the_store_makes_way_for_a_loan_and_loses_no_cell():
    engine = Engine("16M", threads=1, method="hashlife")
    start = Pattern.from_cells(soup(1), "B2/S", engine=engine)
    later = start[1200]
    assert engine.statistics.memory_bytes > 8 * MIB
    with Loan(store_of(engine), "a test", 58 * MIB):
        assert start[1200] == later
        assert engine.statistics.memory_bytes <= 6 * MIB
        with pytest.raises(MemoryLimitError, match=r"more needs at least 7 MiB.*--memory"):
            Loan(store_of(engine), "more", 7 * MIB)
    store_of(engine).check()
    start[2000]
    assert engine.statistics.memory_bytes > 8 * MIB


def test_counting_and_saving_work_when_nothing_more_can_be_borrowed():
    expected = noise(1500)
    pattern = noise(1500, Engine("2M"))
    with Loan(store_of(pattern.engine), "a test", 49 * MIB + MIB // 2):
        text = pattern.dumps("mc")
        assert pattern.population == expected.population
        assert pattern.engine.statistics.collections > 0
    assert hashlife.loads(text) == expected


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_file_counts_against_the_memory_limit(tmp_path, pack):
    path = tmp_path / "large.rle"
    path.write_bytes(pack(b"x = 1, y = 1\no" + b" " * 55 * MIB + b"!"))
    for source in (path, io.BytesIO(path.read_bytes())):
        with pytest.raises(MemoryLimitError, match=r"reading it needs.*--memory"):
            Engine("2M").load(source)
    assert Engine("20M").load(path).population == 1


def test_a_picture_counts_against_the_memory_limit(tmp_path):
    acorn = Engine("10M").load("acorn")
    with pytest.raises(MemoryLimitError, match=r"--memory.*smaller --size"):
        render.save_image(acorn, tmp_path / "a.png", size=(8000, 8000))
    with pytest.raises(MemoryLimitError, match="fewer frames"):
        render.save_animation(acorn, tmp_path / "a.gif", to=900, size=(400, 400))
    with pytest.raises(MemoryLimitError, match="the picture"):
        render.draw(acorn[10**6], size=(2000, 2000))
    assert not any(tmp_path.iterdir())


def peak_of(job):
    tracemalloc.start()
    try:
        return job(), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_a_body_that_changes_too_much_is_not_divided():
    """A real one would take seconds, so the kernel is given a memo that allows few changes."""
    pattern = Engine().load("queen-bee-shuttle")
    rule = pattern.rule
    layers, neighbours, most_changes = code_layers(rule), rule.meaning.neighbours, 30
    memo = ShapeMemo(compiled(rule), rule.symmetries, layers, neighbours, most_changes)
    store_of(pattern.engine).shape_memos[rule] = memo
    found = pattern.identify()
    assert found.period == 30
    assert "too large to be taken apart" in found.note


def test_taking_ash_apart_keeps_to_the_limit():
    blocks = np.tile(np.pad(np.ones((2, 2)), (0, 3)), (300, 300))
    found, peak = peak_of(Pattern.from_array(blocks, engine=Engine("2M")).identify)
    assert (found.kind, found.census) == ("still_life", None)
    assert found.note.startswith("memory ran out before the objects were counted")
    assert peak < 50 * MIB
    found, peak = peak_of(Pattern.from_array(blocks, engine=Engine("80M")).identify)
    assert found.census == {"xs4_33": 90_000}
    assert peak < 128 * MIB


def test_the_objects_of_a_long_line_take_little_memory():
    found, peak = peak_of(Engine("10M").load("10000o!").objects)
    assert [each.pattern.population for each in found] == [10_000]
    assert peak < 20 * MIB


JOBS = {
    "identify": lambda pattern: pattern.identify(to=3000),
    "growth": lambda pattern: pattern.growth(to=3000),
    "out of time": lambda pattern: pattern.identify(time_limit=0.02),
    "growth out of time": lambda pattern: pattern.growth(time_limit=0.02),
    "out of memory": lambda pattern: pattern.replace(rule="B2/S").identify(to=10**6),
    "run": lambda pattern: Run(pattern).advance_to(300),
}


@pytest.mark.parametrize("job", JOBS)
@pytest.mark.parametrize("name", ["r-pentomino", "gosper-gun"])
def test_a_finished_job_frees_its_engine_at_once(job, name):
    pattern = Engine("300K", threads=1).load(name)
    store = weakref.ref(store_of(pattern.engine))
    gc.disable()
    try:
        JOBS[job](pattern)
        del pattern
        assert store() is None
    finally:
        gc.enable()


def test_a_batch_holds_one_engine_at_a_time():
    stores = weakref.WeakSet()
    alive_at_once = []

    def count_stores(run, first, last):
        stores.add(store_of(run.latest.engine))
        alive_at_once.append(len(stores))

    sources = ["acorn", "gosper-gun", "acorn"]
    gc.disable()
    try:
        outcomes = list(identify_many(sources, period=100, to=4000, progress=count_stores))
    finally:
        gc.enable()
    assert len(outcomes) == 3
    assert len(alive_at_once) >= 3
    assert set(alive_at_once) == {1}


def test_a_run_that_does_little_but_collect_says_so():
    # Warnings are errors here, which ends a run that would go on for ever.
    with pytest.raises(HashlifeWarning, match=r"little but collect.*--memory"):
        Engine("2M", threads=1).load("gosper-gun").advance(10**300)
    assert Engine("8M").load("gosper-gun").advance(10**300).population > 10**299


@pytest.mark.parametrize("format", ["rle", "mc", "cells", "lif"])
def test_a_deadline_stops_reading_and_writing(tmp_path, slow_clock, format):
    pattern = noise(2000 if format in ("rle", "mc") else 400)
    path = tmp_path / f"noise.{format}"
    pattern.save(path)
    with pytest.raises(TimeLimitError, match=r"noise.* was being read"):
        Engine().load(path, time_limit=0)
    with pytest.raises(TimeLimitError, match=r"\.gz was being written"):
        pattern.save(f"{path}.gz", time_limit=0)
    assert list(tmp_path.iterdir()) == [path]
    (outcome,) = identify_many([path], time_limit=0)
    assert (outcome.identity.kind, outcome.error) == ("unknown", None)
    assert outcome.identity.note.startswith("time ran out before the file was read")


def test_a_plain_macrocell_file_is_always_finished(tmp_path):
    noise(500).save(tmp_path / "noise.mc", time_limit=0)
    assert hashlife.load(tmp_path / "noise.mc") == noise(500)


def test_a_deadline_reaches_into_a_walk_and_harms_nothing():
    pattern = noise(2000, Engine())
    with pytest.raises(TimeLimitError), Budget(0).binding():
        all(pattern.shift(dx, 0) for dx in range(1, 10**4))
    store_of(pattern.engine).check()
    assert pattern.shift(3, 0).shift(-3, 0) == pattern


def test_a_compressor_is_fed_in_pieces_so_that_ctrl_c_is_heard():
    pieces = []
    noise(1500).save(types.SimpleNamespace(write=pieces.append), "mc")
    assert sum(map(len, pieces)) > 2 * MIB > 4 * max(map(len, pieces))


def test_find_looks_at_its_last_few_places_directly():
    haystack = noise(750, Engine())
    needle = haystack.crop(300, 300, 126, 126)
    effort = Budget()
    haystack.shift(1, 1)
    one_pass = effort.work
    assert haystack.find(needle, margin=0) == [(300, 300)]
    assert haystack.find(needle ^ Pattern.from_cells([(420, 420)]), margin=0) == []
    assert effort.work < 200 * one_pass


def test_a_vast_gap_costs_one_node_for_each_level():
    chance = random.Random(1)
    gaps = [chance.getrandbits(5000) for _ in range(20)]
    engine = Engine()
    pattern = engine.loads("".join(f"{gap}bo" for gap in gaps) + "!")
    assert engine.statistics.nodes < 1.1 * 20 * 5000
    assert [x + 1 for x, _ in pattern] == list(itertools.accumulate(gap + 1 for gap in gaps))


def test_tiles_that_are_far_away_together_are_moved_together():
    engine = Engine()
    pattern = engine.loads(f"{2**5000}b" + f"{2**62}bo" * 300 + "!")
    assert pattern.bounding_box == (2**5000 + 2**62, 0, 299 * (2**62 + 1) + 1, 1)
    assert engine.statistics.nodes < 20 * 5000


def test_a_silent_pipe_does_not_outlast_the_deadline():
    reading, writing = os.pipe()
    os.write(writing, b"x = 3, y = 1\n")
    with open(reading, "rb") as pipe, pytest.raises(TimeLimitError, match="being read"):
        hashlife.load(pipe, time_limit=0.05)
    os.close(writing)


def test_rle_of_many_states_takes_little_more_memory_than_its_text(tmp_path):
    grid = np.random.default_rng(1).integers(256, size=(400, 400), dtype=np.uint8)
    path = tmp_path / "a.rle"
    Pattern.from_array(grid, "23/3/256").save(path)
    pattern, peak = peak_of(lambda: Engine().load(path))
    assert peak < 3 * path.stat().st_size
    assert (pattern.to_array() == grid).all()
    assert list(pattern.state_counts.items()) == list(enumerate(np.bincount(grid.ravel())))[1:]


def test_states_of_two_letters_are_read_beyond_64_bits():
    far = 10**30
    pattern = hashlife.loads(f"x = 0, y = 0, rule = 23/3/256\nyO{far}.2pA$X!")
    assert [pattern[cell] for cell in [(0, 0), (far + 2, 0), (0, 1)]] == [255, 25, 24]


RULE = "@RULE Long\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n000011\n"


def in_long_rule(folder, place, lines):
    source = folder / "a.rle"
    source.write_text("x = 1, y = 1, rule = Long\nA!\n")
    with open(source if place == "own" else folder / "Long.rule", "a") as file:
        file.write(RULE + lines)
    return source


@pytest.mark.parametrize("place", ["own", "beside"])
@pytest.mark.parametrize(
    "lines", ["\n" * MIB, "@COLORS\n" + "1 2 3 4 5 6\n" * 20_000], ids=["blank", "colours"]
)
def test_lines_of_a_rule_that_say_nothing_new_take_no_memory(tmp_path, place, lines):
    hashlife.Rule(RULE)
    source = in_long_rule(tmp_path, place, lines)
    pattern, peak = peak_of(lambda: Engine().load(source))
    assert pattern[1].population == 2
    assert peak < 5 * len(lines)


@pytest.mark.parametrize("place", ["own", "beside"])
def test_a_rule_counts_against_the_memory_limit(tmp_path, place):
    source = in_long_rule(tmp_path, place, f"var {'a' * 5000}={{1}}\n" * 1000)
    with pytest.raises(MemoryLimitError, match=r"reading it needs.*--memory"):
        Engine("2M").load(source)


@pytest.mark.parametrize("place", ["own", "beside"])
def test_a_rule_is_read_within_the_time_limit(tmp_path, place, slow_clock):
    source = in_long_rule(tmp_path, place, "@COLORS\n" + "1 2 3 4\n" * 5000)
    with pytest.raises(TimeLimitError):
        Engine().load(source, time_limit=1000)
    if place == "beside":
        with pytest.raises(TimeLimitError):
            Engine().load("soup:a", rule=tmp_path / "Long.rule", time_limit=1000)


def test_counting_states_leaves_no_tree_for_the_collector():
    pattern = Engine().loads("x = 3, y = 1, rule = WireWorld\nABC!")
    store = weakref.ref(store_of(pattern.engine))
    gc.disable()
    try:
        assert (pattern.state_counts, pattern[2, 0]) == ({1: 1, 2: 1, 3: 1}, 3)
        del pattern
        assert store() is None
    finally:
        gc.enable()


def test_a_census_that_is_slow_to_add_to_takes_many_batches_at_once(slow_clock):
    """By this clock every batch seems slow, so each has the fewest soups, and there are 200."""
    seen = set()
    search = hashlife.analysis.SoupSearch("k", rule="B/S2345678", threads=1)
    search.run(800, progress=lambda found: seen.add(found.soups))
    assert search.found.soups == 800
    assert len(seen) < 160

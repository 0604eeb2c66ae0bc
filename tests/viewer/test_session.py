"""Watching a pattern in the viewer: its frames, time, following and inquiries."""

import gc
import re
import threading
import weakref

import numpy as np
import pytest

import hashlife
from hashlife import Pattern
from hashlife.viewer.jobs import AdvanceJob
from hashlife.viewer.samples import Samples
from hashlife.viewer.workspace import Workspace
from oracles import naive
from visitor import HEIGHT, WIDTH, Visitor


def boiling(memory="500M"):
    """A pattern that grows in chaos for ever, so that no far generation can be reached."""
    return hashlife.Engine(memory=memory, threads=1).load("acorn", rule="B34/S234")


def test_the_frames_are_those_of_a_naive_life():
    visitor = Visitor("r-pentomino")
    cells = set(visitor.pattern)
    visitor.do("view out", "view left")
    three_single_generations = ["time next"] * 3
    one_step_of_eight = ["time faster"] * 3 + ["time step"]
    for events, generations in ((three_single_generations, 3), (one_step_of_eight, 8)):
        visitor.do(*events)
        cells = naive(cells, generations)
        assert visitor.cells_seen() == cells
        assert visitor.texts["population"] == str(len(cells))
    assert (visitor.texts["generation"], visitor.texts["step"]) == ("11", "8")


def test_below_a_step_of_one_it_is_the_rate_that_changes():
    visitor = Visitor("glider")
    for events, step, rate in (
        (["time slower"] * 3, "1", "8 a second"),
        (["time slower"] * 9, "1", "1 a second"),
        (["time faster"] * 6, "1", ""),
        (["time faster"], "2", ""),
    ):
        visitor.do(*events)
        assert (visitor.texts["step"], visitor.texts["rate"]) == (step, rate)


def test_an_unchanged_frame_is_not_sent_again():
    visitor = Visitor("glider")
    visitor.send(["pointer", "at", 5, 5])
    assert not visitor.was_painted
    visitor.send("view up")
    assert visitor.was_painted


def test_numbers_are_exact_from_the_whole_spacefiller_down_to_its_cells():
    visitor = Visitor("spacefiller", at=10**18)
    filler = hashlife.load("spacefiller")[10**18]
    assert visitor.texts["population"] == f"{filler.population:,}"
    assert 0.05 < np.mean(visitor.lit) < 0.4
    visitor.do(*[["view", "in", 350, 230]] * 55)
    left, top = visitor.cell_at(0, 0)
    assert min(left, top) > 10**16
    rows, columns = visitor.lit.shape
    near_corner = filler.crop(left + 1, top + 1, columns - 2, rows - 2)
    seen = Pattern.from_cells(visitor.cells_seen())
    assert seen.crop(near_corner.bounding_box) == near_corner


def test_a_shortened_number_is_whole_in_the_panel():
    visitor = Visitor(hashlife.load("glider").replace(generation=10**5000 + 1))
    visitor.do("panel about")
    assert visitor.texts["generation"] == "~1.00e5000"
    assert visitor.status["tables"]["facts"]["generation"] == "100" + ",000" * 1665 + ",001"


def test_zooming_near_a_far_glider_finds_it():
    visitor = Visitor("r-pentomino", at=10**18)
    y, x = map(int, np.argwhere(visitor.lit)[0])
    visitor.do(*[["view", "in", x + 4, y - 3]] * 52)
    assert len(visitor.cells_seen()) >= 5


def test_playing_goes_on_until_it_is_paused():
    visitor = Visitor("gosper-gun")
    visitor.send("time play")
    visitor.until(lambda: visitor.pattern.generation >= 20)
    visitor.do("time play")
    paused = visitor.pattern
    visitor.do()
    assert visitor.pattern is paused
    assert paused == hashlife.load("gosper-gun")[paused.generation]


def test_hyperspeed_keeps_doubling_and_the_pattern_stays_fitted():
    visitor = Visitor("gosper-gun")
    visitor.send("view keep-fitted", "time hyperspeed")
    visitor.until(lambda: visitor.pattern.generation > 10**6)
    visitor.do("time stop", "pointer all")
    (left, top), _, (right, bottom), _ = visitor.status["outline"]
    assert 0 <= left < right <= WIDTH
    assert 0 <= top < bottom <= HEIGHT
    assert bottom - top > HEIGHT // 3


@pytest.mark.parametrize(("name", "period"), [("glider", 4), ("lwss", 4), ("puffer-train", 140)])
def test_following_holds_the_front_still(name, period):
    visitor = Visitor(name)
    visitor.do("view follow", ["time", "go", str(100 * period)])
    before = visitor.lit
    visitor.do(["time", "go", f"+{700 * period}"])
    assert before.any()
    assert (visitor.lit == before).all()
    x, y = visitor.cell_at(0, 0)
    assert abs(x) + abs(y) > 1000


def test_following_does_not_depend_on_when_the_motion_is_found(monkeypatch):
    motion = hashlife.load("puffer-train").identify()
    may_answer = threading.Event()

    def slow_identify(pattern, **options):
        may_answer.wait(60)
        return motion

    monkeypatch.setattr("hashlife.viewer.jobs.identify", slow_identify)
    may_answer.set()
    early = Visitor("puffer-train")
    early.do("view follow")
    early.do("time go 14000")

    may_answer.clear()
    late = Visitor("puffer-train")
    late.send("view follow", "time go 14000")
    late.until(lambda: late.pattern.generation == 14000)
    late.send()
    assert late.status["activity"] == "waiting"
    may_answer.set()
    late.do()
    assert late.cells_seen()
    assert late.cells_seen() == early.cells_seen()


def test_a_selected_glider_is_followed_out_of_the_ash():
    visitor = Visitor("r-pentomino", at=2000)
    glider = next(each for each in visitor.pattern.objects() if each.name == "glider").pattern
    visitor.do(["view", "locate", ",".join(map(str, glider.bounding_box))], "view follow")
    before = visitor.lit
    visitor.do("time go +4e18")
    assert np.count_nonzero(before) == 5
    assert (visitor.lit == before).all()


def test_what_has_no_one_speed_is_followed_by_its_nearer_end():
    visitor = Visitor("gosper-gun", at=600)
    x, y, width, height = visitor.pattern.bounding_box
    visitor.do(f"view locate {x + width - 9},{y + height - 9},9,9")
    visitor.do("pointer none", "view follow")
    before = visitor.lit
    visitor.do("time go +6e9")
    assert before.any()
    assert (visitor.lit == before).all()


def test_back_reset_and_going_to_an_earlier_generation():
    acorn = hashlife.load("acorn").replace(generation=7)
    visitor = Visitor(acorn)
    for event, age in (
        ("time go 1e18", 10**18 - 7),
        ("time back", 10**18 - 8),
        ("time go 100", 93),
    ):
        visitor.do(event)
        assert (visitor.pattern, visitor.pattern.generation) == (acorn[age], age + 7)
    visitor.do("time go 6")
    assert "begins at generation 7" in visitor.errors.pop()
    visitor.do("time go 1e18", "view fit")
    visitor.do("view fit", "time reset")
    assert visitor.cells_seen() == set(acorn)
    assert "time back" in visitor.status["disabled"]


def test_the_graph_fills_in_what_was_leapt_over():
    visitor = Visitor("diehard", at=140)
    visitor.do("setting graph")
    populations = hashlife.load("diehard").populations(range(141))
    expected = hashlife.render.chart_svg(list(enumerate(populations)), width=616, height=150)
    assert visitor.status["graph"] == expected


def test_a_long_run_keeps_few_samples_and_both_ends():
    samples = Samples({})
    for generation in range(20_000):
        samples.add(generation, 3)
    kept = sorted(samples.up_to(20_000))
    assert len(kept) <= 800
    assert (kept[:5], kept[-1]) == ([0, 1, 2, 3, 4], 19_999)
    assert np.diff(kept).max() < 400


def test_identify_answers_until_the_pattern_is_changed():
    visitor = Visitor("pulsar")
    visitor.do("panel identify")
    assert visitor.status["tables"]["identity"]["period"] == "3"
    visitor.do("cells catalogue glider", "piece open", "panel about")
    assert visitor.status["tables"]["identity"] == {}


def test_identify_gives_the_range_of_rules():
    visitor = Visitor("glider")
    visitor.do("panel identify")
    rules = visitor.status["tables"]["identity"]["totalistic rules"]
    assert re.findall(r"B\d*/S\d*", rules) == ["B3/S23", "B3678/S0235678"]


def test_a_long_leap_can_be_watched_and_cancelled():
    start = boiling()
    visitor = Visitor(start)
    visitor.send("time go 1e18")
    visitor.until(lambda: visitor.status.get("progress", 0) > 0)
    visitor.send("view out")
    assert visitor.was_painted
    assert visitor.cells_seen() == set(start)
    visitor.do("time stop")
    assert 0 < visitor.pattern.generation < 10**18
    assert visitor.pattern == start[visitor.pattern.generation]


def test_frames_do_not_share_an_engine_with_a_long_leap():
    start = boiling()
    workspace = Workspace(start, at=10**18)
    drawn = workspace.tab.readable_scene().readable
    workspace.stop()
    assert drawn == start
    assert drawn.engine is not start.engine


def test_a_leap_that_was_overtaken_is_never_shown():
    visitor = Visitor(boiling())
    other_threads = set(threading.enumerate())
    visitor.send("time go 1e18")
    [leaping] = set(threading.enumerate()) - other_threads
    visitor.do("cells catalogue block", "piece open")
    visitor.until(lambda: not leaping.is_alive())
    visitor.do()
    assert (visitor.pattern, visitor.pattern.generation) == (hashlife.load("block"), 0)


def test_running_out_of_memory_keeps_the_generation_reached():
    visitor = Visitor(boiling(memory="100K"))
    visitor.do("time go 1e9")
    assert "--memory" in visitor.errors.pop()
    assert visitor.pattern == boiling()[visitor.pattern.generation]
    assert visitor.pattern.generation > 0
    assert visitor.lit.any()
    visitor.do("time reset")
    assert visitor.pattern == boiling()


def test_a_job_that_runs_out_of_memory_frees_its_run_at_once():
    pattern = boiling(memory="100K")
    gc.disable()
    try:
        job = AdvanceJob(pattern, 10**9, trail=None, on_show=None)
        assert job.has_ended(within_seconds=60)
        runs = [each for each in gc.get_objects() if type(each) is hashlife.Run]
    finally:
        gc.enable()
    assert isinstance(job.error, hashlife.MemoryLimitError)
    assert not any(run.latest.engine is pattern.engine for run in runs)


def test_an_error_leaves_no_reference_cycle_that_holds_a_pattern():
    gc.disable()
    try:
        visitor = Visitor(boiling(memory="100K"))
        engine = weakref.ref(visitor.pattern.engine)  # Each of its patterns holds it.
        visitor.do("time go 1e9")  # This fails in a job, and the others in the request.
        visitor.do("time reset")
        visitor.do("cells rule B9", "cells paste", "view locate 1", content=b"?")
        visitor.do("cells catalogue block", "tabs new", "tabs close 1")
        assert len(visitor.errors) == 4
        del visitor
        assert engine() is None
    finally:
        gc.enable()


@pytest.mark.parametrize(
    "event",
    [
        5,
        None,
        [],
        ["time"],
        ["view", [], {}],
        ["pointer", "at", 1.5, "a"],
        "tabs show 9",
        "file member 0",
        "setting density many",
        "time go 1.5",
        "time go 2^99999",
    ],
)
def test_a_bad_event_is_a_message(event):
    visitor = Visitor("glider")
    visitor.do(event, "time next")
    assert (len(visitor.errors), visitor.texts["generation"]) == (1, "1")


def test_the_ends_of_the_plane_and_of_time():
    visitor = Visitor(Pattern.from_cells([(2**65535, 0), (-(2**65535), 5)]))
    far_pan = ["view", "pan", 10**99, -(10**99)]
    visitor.do(*["view out"] * 30, *[far_pan] * 9, "time go 2^65536")
    assert not visitor.errors
    visitor.do("time next")
    assert "beyond the limit" in visitor.errors.pop()
    assert visitor.status["activity"] is None

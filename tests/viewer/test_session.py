"""Watching a pattern in the viewer: its frames, time, following and inquiries."""

import threading

import numpy as np
import pytest

import hashlife
from hashlife import Pattern
from oracles import naive
from visitor import HEIGHT, WIDTH, Visitor


def boiling(memory="500M"):
    """It would never reach a far generation."""
    return hashlife.Engine(memory=memory, threads=1).load("acorn", rule="B34/S234")


def test_the_frames_are_those_of_a_naive_life():
    visitor = Visitor("r-pentomino")
    cells = set(visitor.pattern)
    visitor.do("view out", "view left")
    for events, generations in ((["time next"] * 3, 3), (["time faster"] * 3 + ["time step"], 8)):
        visitor.do(*events)
        cells = naive(cells, generations)
        assert visitor.cells_seen() == cells
        assert visitor.texts["population"] == str(len(cells))
    assert (visitor.texts["generation"], visitor.texts["step"]) == ("11", "8")


def test_an_unchanged_frame_is_not_sent_again():
    visitor = Visitor("glider")
    visitor.send(["pointer", "at", 5, 5])
    assert not visitor.was_painted
    visitor.send("view up")
    assert visitor.was_painted


def test_numbers_are_exact_from_the_whole_spacefiller_down_to_its_cells():
    visitor, filler = Visitor("spacefiller", at=10**18), hashlife.load("spacefiller")[10**18]
    assert visitor.texts["population"] == f"{filler.population:,}"
    assert 0.05 < np.mean(visitor.shades > 0) < 0.4
    visitor.do(*[["view", "in", 350, 230]] * 55)
    left, top = visitor.cell_at(0, 0)
    assert min(left, top) > 10**16
    assert visitor.cells_seen() == set(filler.crop(left, top, *visitor.picture["size"]))


def test_a_shortened_number_is_whole_in_the_panel():
    visitor = Visitor("glider", at=10**5000 + 1)
    visitor.do("panel about")
    assert visitor.texts["generation"] == "~1.00e5000"
    assert visitor.status["tables"]["facts"]["generation"] == "100" + ",000" * 1665 + ",001"


def test_zooming_near_a_far_speck_finds_it():
    visitor = Visitor("r-pentomino", at=10**18)
    y, x = map(int, np.argwhere(visitor.shades)[0])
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
    left, top, right, bottom = visitor.status["outline"]
    assert 0 <= left < right <= WIDTH
    assert 0 <= top < top + HEIGHT // 3 < bottom <= HEIGHT


@pytest.mark.parametrize(("name", "period"), [("glider", 4), ("lwss", 4), ("puffer-train", 140)])
def test_following_holds_the_front_still(name, period):
    visitor = Visitor(name)
    visitor.do("view follow", ["time", "go", str(100 * period)])
    before = visitor.shades
    visitor.do(["time", "go", f"+{700 * period}"])
    assert before.any()
    assert (visitor.shades == before).all()
    assert abs(sum(map(abs, visitor.cell_at(0, 0)))) > 1000


def test_following_does_not_depend_on_when_the_motion_is_found(monkeypatch):
    def frame_after(wait):
        visitor = Visitor("puffer-train")
        visitor.send("view follow")
        wait(visitor)
        visitor.send("time go 14000")
        visitor.until(lambda: visitor.pattern.generation == 14000)
        visitor.send()
        may_answer.set()
        visitor.do()
        return visitor.cells_seen()

    may_answer, identify = threading.Event(), Pattern.identify
    monkeypatch.setattr(Pattern, "identify", lambda self: may_answer.wait(60) and identify(self))
    late = frame_after(lambda visitor: None)
    assert late
    assert late == frame_after(Visitor.do)


def test_a_selected_glider_is_followed_out_of_the_ash():
    visitor = Visitor("r-pentomino", at=2000)
    glider = next(each for each in visitor.pattern.objects() if each.name == "glider").pattern
    visitor.do(["view", "locate", ",".join(map(str, glider.bounding_box))], "view follow")
    before = visitor.shades
    visitor.do("time go +4e18")
    assert np.count_nonzero(before) == 5
    assert (visitor.shades == before).all()


def test_what_has_no_one_speed_is_followed_by_its_nearer_end():
    visitor = Visitor("gosper-gun", at=3000)
    x, y, width, height = visitor.pattern.bounding_box
    visitor.do(f"view locate {x + width - 9},{y + height - 9},9,9")
    visitor.do("pointer none", "view follow")
    before = visitor.shades
    visitor.do("time go +6e9")
    assert before.any()
    assert (visitor.shades == before).all()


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
    visitor.do("panel graph")
    populations = hashlife.load("diehard").populations(range(141))
    expected = hashlife.render.chart_svg(list(enumerate(populations)), width=420, height=190)
    assert visitor.status["graph"] == expected


def test_a_long_run_keeps_few_samples_and_both_ends():
    visitor = Visitor("blinker")
    line = visitor.session._controller.player.line
    for generation in range(1, 20_000):
        line.note(generation, 3)
    kept = sorted(line.samples)
    assert len(kept) <= 800
    assert (kept[:5], kept[-1]) == ([0, 1, 2, 3, 4], 19_999)
    assert np.diff(kept).max() < 400


def test_identify_answers_until_the_pattern_is_changed():
    visitor = Visitor("pulsar")
    visitor.do("panel identify")
    assert visitor.status["tables"]["identity"]["period"] == "3"
    visitor.do("cells catalogue glider", "piece open", "panel about")
    assert visitor.status["tables"]["identity"] == {}


def test_a_long_leap_can_be_watched_and_cancelled():
    start = boiling()
    visitor = Visitor(start)
    visitor.send("time go 1e18")
    visitor.until(lambda: "generation 0 " not in visitor.texts.get("progress", "generation 0 "))
    visitor.send("view out")
    assert visitor.was_painted
    assert visitor.cells_seen() == set(start)
    assert visitor.session._controller.player.scene.to_read.engine is not start.engine
    visitor.do("time stop")
    assert 0 < visitor.pattern.generation < 10**18
    assert visitor.pattern == start[visitor.pattern.generation]


def test_a_leap_that_was_overtaken_is_never_shown():
    visitor = Visitor(boiling())
    visitor.send("time go 1e18")
    visitor.do("cells catalogue block", "piece open")
    visitor.until(lambda: all(job.has_ended() for job in visitor.session._controller._jobs))
    visitor.do()
    assert (visitor.pattern, visitor.pattern.generation) == (hashlife.load("block"), 0)


def test_running_out_of_memory_keeps_the_generation_reached():
    visitor = Visitor(boiling(memory="200K"))
    visitor.do("time go 1e9")
    assert "--memory" in visitor.errors.pop()
    assert visitor.pattern == boiling()[visitor.pattern.generation]
    assert visitor.pattern.generation > 0
    assert visitor.shades.any()
    visitor.do("time reset")
    assert visitor.pattern == boiling()


@pytest.mark.parametrize(
    "event",
    [
        5,
        None,
        [],
        ["time"],
        ["view", [], {}],
        ["pointer", "at", 1.5, "a"],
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
    visitor.do(*["view out"] * 30, *[["view", "pan", 10**99, -(10**99)]] * 9, "time go 2^65536")
    assert not visitor.errors
    visitor.do("time next")
    assert "beyond the limit" in visitor.errors.pop()
    assert visitor.status["hurry"] is None

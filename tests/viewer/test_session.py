"""The viewer's state and logic, through the requests that a page would send."""

import gzip
import threading
import time

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import hashlife
from hashlife import Box, Pattern
from hashlife.viewer.camera import Camera
from hashlife.viewer.session import Session
from oracles import naive

WIDTH, HEIGHT = 640, 400
GLIDER = b"bo$2bo$3o!"


class Visitor:
    """Stands in for the page."""

    def __init__(self, pattern, at=None):
        self.session = Session(hashlife.load(pattern) if isinstance(pattern, str) else pattern, at)
        self.errors, self.notices, self.exports, self.held = [], [], [], {"spare": None}
        self.do()

    def send(self, *events, content=b""):
        events = [event.split() if isinstance(event, str) else event for event in events]
        request = {"size": [WIDTH, HEIGHT], "events": events, **self.held}
        reply, buffers = self.session.exchange(request, content)
        self.status, self.texts = reply["status"], reply["status"]["texts"]
        self.held |= {key: reply[key] for key in ("frame", "spare") if key in reply}
        self.was_painted = "picture" in reply
        if self.was_painted:
            self.picture = reply["picture"]
            self.shades = np.frombuffer(buffers.pop(0), np.uint8).reshape(
                self.picture["size"][::-1]
            )
        self.exports += [
            each | {"bytes": b} for each, b in zip(reply["exports"], buffers, strict=True)
        ]
        self.errors += reply["errors"]
        self.notices += reply["notices"]

    def until(self, condition):
        for _ in range(20_000):
            if condition():
                return
            self.send()
            time.sleep(0.002)
        raise AssertionError(self.status)

    def do(self, *events, content=b""):
        self.send(*events, content=content)
        self.until(lambda: self.status["hurry"] != "waiting")

    def drag(self, start, end, manner="plain"):
        self.do(["pointer", "press", *start, manner], ["pointer", "at", *end], "pointer release")

    @property
    def pattern(self):
        return self.session.pattern

    def cell_at(self, x, y):
        self.send(["pointer", "at", x, y])
        return tuple(int(word.replace(",", "")) for word in self.texts["pointer"].split()[1::2])

    def cells_seen(self):
        """From the frame alone, and the coordinates that the page shows for its corner."""
        left, top = self.cell_at(0, 0)
        return {(left + int(x), top + int(y)) for y, x in np.argwhere(self.shades)}


def boiling(memory="500M"):
    """It would never reach a far generation."""
    return hashlife.Engine(memory=memory, threads=1).load("acorn", rule="B34/S234")


places = st.integers(-(10**30), 10**30) | st.integers(-999, 999)
cameras = st.builds(Camera, places, places, st.integers(0, 90), st.just(641), st.just(400))


@given(cameras, st.integers(0, 640), st.integers(0, 399))
def test_a_pixel_is_over_the_cells_under_it(camera, column, row):
    x, y, width, height = camera.pixels_over(camera.cells_under(column, row))
    assert width == height == camera.cell_pixels
    assert x <= column < x + width
    assert y <= row < y + height


@given(cameras, st.integers(0, 640), st.integers(0, 399))
def test_zooming_keeps_the_place_under_the_pointer(camera, column, row):
    wider = camera.zoomed(-3, column, row)
    assert wider.pixels_over(camera.cells_under(column, row)).x in range(column - 8, column + 1)
    assert wider.zoomed(3, column, row) == camera


@given(cameras, st.builds(Box, places, places, *[places.map(lambda n: abs(n) + 1)] * 2))
def test_a_fit_is_as_close_as_it_can_be(camera, box):
    fitted = camera.fitted_to(box)
    _, _, width, height = fitted.pixels_over(box)
    assert fitted.holds(box)
    assert fitted.cell_pixels == 16 or width > 300 or height > 180


def test_the_frames_are_those_of_a_naive_life():
    visitor = Visitor("r-pentomino")
    cells = set(visitor.pattern)
    visitor.do("view out", "view left")
    for events, generations in ((["time next"] * 3, 3), (["time faster"] * 3 + ["time step"], 8)):
        visitor.do(*events)
        cells = naive(cells, generations)
        assert visitor.cells_seen() == cells
        assert visitor.texts["population"] == str(len(cells))
    assert (visitor.texts["generation"], visitor.texts["step"]) == ("11", "step 8")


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
    visitor.do(["view", "place", *map(str, glider.bounding_box)], "view follow")
    before = visitor.shades
    visitor.do("time go +4e18")
    assert np.count_nonzero(before) == 5
    assert (visitor.shades == before).all()


def test_what_has_no_one_speed_is_followed_by_its_nearer_end():
    visitor = Visitor("gosper-gun", at=3000)
    x, y, width, height = visitor.pattern.bounding_box
    visitor.do(["view", "place", str(x + width - 9), str(y + height - 9), "9", "9"])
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


def test_drawing_far_away_and_undoing_it():
    visitor, far = Visitor("block"), 10**30
    block = visitor.pattern
    visitor.do(["view", "place", "1e30", "-1e30", "", ""], "pointer draw")
    visitor.drag((320, 200), (320 + 4 * 16, 200))
    row = {(far + n, -far) for n in range(5)}
    assert set(visitor.pattern) == set(block) | row
    assert visitor.pattern.name == "Block"
    visitor.drag((320, 200), (320, 200))
    assert (far, -far) not in visitor.pattern
    visitor.do("pointer erase")
    visitor.drag((300, 200), (500, 200))
    assert visitor.pattern == block
    visitor.do("time undo", "time undo")
    assert set(visitor.pattern) == set(block) | row
    visitor.do("time undo", "time undo", "time redo")
    assert set(visitor.pattern) == set(block) | row


def test_an_edit_changes_the_future_and_not_the_past():
    visitor, glider = Visitor("glider"), hashlife.load("glider")
    visitor.do("time go 8")
    visitor.do("pointer all", "cells clear")
    visitor.do("time go 20")
    assert not visitor.pattern
    visitor.do("time go 8")
    assert not visitor.pattern
    visitor.do("time back")
    assert visitor.pattern == glider[7]
    assert visitor.notices == ["The edit at generation 8 is set aside; Undo brings it back"]
    visitor.do("time undo")
    assert (visitor.pattern.generation, visitor.pattern.population) == (8, 0)


def test_edits_outlast_running_going_back_and_opening():
    visitor, drawn = Visitor("glider", at=8), []
    for event in ("time reset", "cells new", "cells catalogue acorn"):
        visitor.do("pointer draw")
        for y in (20, 99):
            visitor.drag((20, y), (100, y))
        drawn.append(visitor.pattern)
        visitor.do("time go 100")
        visitor.do(event)
        assert visitor.session.edits[-1] == drawn[-1]
    assert visitor.session.edits == drawn[1:]
    assert visitor.status["tool"] == "move"


def test_an_undone_edit_is_not_kept():
    visitor = Visitor("block")
    visitor.do("pointer draw")
    visitor.drag((20, 20), (52, 20))
    visitor.do("time undo")
    assert visitor.session.edits == []


def test_a_copy_is_pasted_with_the_margins_of_its_selection():
    visitor, gun = Visitor("gosper-gun"), hashlife.load("gosper-gun")
    visitor.do("view place -1 2 7 6", "cells copy")
    copied = visitor.exports.pop()["bytes"]
    visitor.do("cells paste", "cells paste", content=copied)
    assert visitor.pattern == gun
    visitor.do("view place -1 52 1 1", "cells paste", content=copied)
    assert visitor.pattern == gun | gun.crop(-1, 2, 7, 6).shift(0, 50)
    assert visitor.session.selection == Box(-1, 52, 7, 6)


def test_patterns_opened_before_make_room_but_drawings_stay():
    visitor = Visitor(hashlife.Engine(memory="500K", threads=1).load("block"))
    visitor.do("pointer draw")
    visitor.drag((20, 20), (52, 20))
    drawn = visitor.pattern
    for seed in range(12):
        soup = Pattern.from_array(np.random.default_rng(seed).random((600, 600)) < 0.5)
        visitor.do("cells file soup.mc", content=soup.dumps("mc").encode())
        assert (visitor.errors, visitor.pattern) == ([], soup)
    assert any("Undo has forgotten" in notice for notice in visitor.notices)
    assert visitor.session.edits == [drawn]


def test_reset_keeps_what_was_drawn_before_the_start():
    visitor = Visitor("block")
    visitor.do("pointer draw")
    visitor.drag((20, 20), (52, 20))
    drawn = visitor.pattern
    visitor.do("time go 5")
    visitor.do("time reset")
    assert (visitor.pattern, drawn.population) == (drawn, 7)


def test_drawing_needs_cells_that_can_be_seen():
    visitor = Visitor("gosper-gun", at=10**6)
    before = visitor.pattern
    visitor.do("pointer draw")
    visitor.drag((9, 9), (99, 99))
    assert "zoom in" in visitor.errors.pop()
    assert visitor.pattern is before


def test_a_second_finger_takes_back_the_stroke():
    visitor = Visitor("block")
    visitor.do("pointer draw", ["pointer", "press", 9, 9, "plain"], "pointer leave")
    assert visitor.pattern.population == 4
    assert {"time undo", "time redo"} <= set(visitor.status["disabled"])


def test_a_vast_selection_is_counted_and_copied():
    visitor = Visitor("r-pentomino", at=10**18)
    visitor.do("pointer select")
    visitor.drag((0, 0), (WIDTH // 2 - 20, HEIGHT))
    box = visitor.session.selection
    part = visitor.pattern.crop(box)
    assert box.width > 10**17
    assert 0 < part.population < 116
    assert visitor.texts["selection"].startswith(f"{part.population} alive in {box.width:,} × ")
    visitor.do("cells copy", "cells download-selection", "cells download mc", "cells download rle")
    assert [hashlife.loads(each["bytes"]) for each in visitor.exports] == [
        *[part] * 2,
        *[visitor.pattern] * 2,
    ]
    assert [each["purpose"] for each in visitor.exports] == ["clipboard", "file", "file", "file"]
    assert visitor.exports[2]["name"] == "r-pentomino-1e18.mc"
    assert "Golly cannot open" in visitor.notices[0]
    visitor.drag((WIDTH, 5), (WIDTH, 5), "extend")
    assert visitor.texts["selection"].startswith("116 alive")


def test_a_download_that_is_too_large_names_the_way_out():
    visitor = Visitor("spacefiller", at=10**9)
    visitor.do("cells download rle")
    assert "download it as macrocell" in visitor.errors.pop()
    assert not visitor.exports


def test_pasting_opens_a_pattern_or_adds_to_a_selection():
    visitor = Visitor("block")
    visitor.do("cells paste", content=GLIDER)
    assert visitor.cells_seen() == set(hashlife.loads(GLIDER))
    assert visitor.session.edits == [visitor.pattern]
    visitor.do(["view", "place", "1e20", "7", "5", "5"])
    visitor.do("cells paste", content=b"x = 2, y = 1, rule = B36/S23\n2o!")
    assert set(visitor.pattern - hashlife.loads(GLIDER)) == {(10**20, 7), (10**20 + 1, 7)}
    assert "Undo" in visitor.notices[0]
    assert "B36/S23" in visitor.notices[1]
    visitor.do("time undo", "time undo")
    assert visitor.cells_seen() == set(hashlife.load("block"))


def test_a_file_is_opened_under_its_name_with_its_warnings():
    visitor = Visitor("block")
    visitor.do(
        ["cells", "file", "mine.rle.gz"], content=gzip.compress(b"#C Hello\nx=3,y=3\nbo$2bo$3o")
    )
    visitor.do("panel about")
    assert (visitor.texts["name"], visitor.texts["comments"]) == ("mine.rle.gz", "Hello")
    visitor.do("cells download mc")
    assert visitor.exports[0]["name"] == "mine-0.mc"
    assert "mine.rle.gz" in visitor.notices[0]
    assert not visitor.session.edits


@pytest.mark.parametrize(
    "text", [b"", b"Dear Sir,\nno.", b"x = 1, y = 1, rule = B0/S8\no!", b"\xff\0"]
)
def test_a_bad_paste_loses_nothing(text):
    visitor = Visitor("glider", at=5)
    before = visitor.pattern
    visitor.do("cells paste", content=text)
    assert "the pasted text" in visitor.errors.pop()
    assert visitor.pattern is before


def test_nothing_from_the_page_is_taken_for_a_path(tmp_path, monkeypatch):
    visitor, acorn = Visitor("block"), hashlife.load("acorn")
    monkeypatch.chdir(tmp_path)
    for name in ("acorn", "mine.rle"):
        (tmp_path / name).write_bytes(GLIDER)
    visitor.do("cells catalogue acorn")
    visitor.do("cells catalogue mine.rle", "cells file mine.rle", "cells download mine.rle")
    visitor.do("cells paste", content=bytes(tmp_path / "mine.rle"))
    assert (visitor.pattern, len(visitor.errors)) == (acorn, 4)


def test_the_graph_fills_in_what_was_leapt_over():
    visitor = Visitor("diehard", at=140)
    visitor.do("panel graph")
    populations = hashlife.load("diehard").populations(range(141))
    expected = hashlife.render.chart_svg(list(enumerate(populations)), width=420, height=190)
    assert visitor.status["graph"] == expected


def test_a_long_run_keeps_few_samples_and_both_ends():
    visitor = Visitor("blinker")
    line = visitor.session._desk.player.line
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
    visitor.do("cells catalogue glider")
    assert visitor.status["tables"]["identity"] == {}


def test_a_long_leap_can_be_watched_and_cancelled():
    start = boiling()
    visitor = Visitor(start)
    visitor.send("time go 1e18")
    visitor.until(lambda: "generation 0 " not in visitor.texts.get("progress", "generation 0 "))
    visitor.send("view out")
    assert visitor.was_painted
    assert visitor.cells_seen() == set(start)
    assert visitor.session._desk.player.scene.to_read.engine is not start.engine
    visitor.do("time stop")
    assert 0 < visitor.pattern.generation < 10**18
    assert visitor.pattern == start[visitor.pattern.generation]


def test_a_leap_that_was_overtaken_is_never_shown():
    visitor = Visitor(boiling())
    visitor.send("time go 1e18")
    visitor.do("cells catalogue block")
    visitor.until(lambda: all(job.has_ended() for job in visitor.session._desk._jobs))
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


def test_the_page_is_given_a_spare_copy_after_an_edit():
    visitor = Visitor("block")
    visitor.held["spare"] = 0
    visitor.do("pointer draw")
    visitor.drag((9, 9), (99, 9))
    visitor.do()
    drawn = visitor.pattern
    visitor.do("time go 9")
    visitor.do()
    spares = {each["purpose"]: hashlife.loads(each["bytes"]) for each in visitor.exports}
    assert spares == {"edited": drawn, "shown": drawn[9]}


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

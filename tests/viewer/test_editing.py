"""Drawing, selecting, pasting, opening and saving in the viewer, and undoing them."""

import gzip
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import hashlife
from hashlife import Pattern
from hashlife.rule.folders import RULE_FILE_ENDINGS
from visitor import HEIGHT, WIDTH, Visitor

GLIDER = b"bo$2bo$3o!"


def test_drawing_far_away_and_undoing_it():
    visitor = Visitor("block")
    far = 10**30
    block = visitor.pattern
    visitor.do("view locate 1e30,-1e30", "pointer draw")
    visitor.drag((320, 200), (320 + 4 * 16, 200))
    row = {(far + n, -far) for n in range(5)}
    assert set(visitor.pattern) == set(block) | row
    visitor.click((320, 200))
    assert (far, -far) not in visitor.pattern
    visitor.do("pointer erase")
    visitor.drag((300, 200), (500, 200))
    assert visitor.pattern == block
    visitor.do("time undo", "time undo")
    assert set(visitor.pattern) == set(block) | row
    visitor.do("time undo", "time undo", "time redo")
    assert set(visitor.pattern) == set(block) | row


def test_an_edit_changes_the_future_and_not_the_past():
    visitor = Visitor("glider")
    glider = hashlife.load("glider")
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
    visitor = Visitor("glider", at=8)
    drawn = []
    for event in ("time reset", "tabs new", "cells catalogue acorn"):
        visitor.do("pointer draw")
        for y in (20, 99):
            visitor.drag((20, y), (100, y))
        drawn.append(visitor.pattern)
        visitor.do("time go 100")
        visitor.do(event)
        assert visitor.edits[-1] == drawn[-1]
    assert visitor.edits == drawn
    assert visitor.status["tool"] == "move"


def test_an_undone_edit_is_not_kept():
    visitor = Visitor("block")
    visitor.do("pointer draw")
    visitor.drag((20, 20), (52, 20))
    visitor.do("time undo")
    assert visitor.edits == []


def test_patterns_that_were_closed_or_replaced_make_room_but_drawings_stay():
    visitor = Visitor(hashlife.Engine(memory="500K", threads=1).load("block"))
    visitor.do("pointer draw")
    visitor.drag((20, 20), (52, 20))
    drawn = visitor.pattern
    for seed in range(12):
        soup = Pattern.from_array(np.random.default_rng(seed).random((600, 600)) < 0.5)
        if seed % 2:
            visitor.do("cells catalogue block", "piece open")
        else:
            visitor.do("tabs close")
        visitor.do("file open soup.mc", content=soup.dumps("mc").encode())
        assert (visitor.errors, visitor.pattern) == ([], soup)
    visitor.do("panel open")
    assert len(visitor.labels("closed")) < 10
    assert any("Undo has forgotten" in notice for notice in visitor.notices)
    assert visitor.edits == [drawn]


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
    visitor.do("pointer draw", ["pointer", "press", 9, 9, "plain"], "pointer cancel")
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
    visitor.do("cells copy", "file download selection", "file download mc", "file download rle")
    sent = [hashlife.loads(each["bytes"]) for each in visitor.exports]
    assert sent == [part, part, visitor.pattern, visitor.pattern]
    assert [each["purpose"] for each in visitor.exports] == ["clipboard", "file", "file", "file"]
    assert visitor.exports[2]["name"] == "r-pentomino-1e18.mc"
    assert "Golly cannot open" in visitor.notices[0]
    visitor.click((WIDTH, 5), "shift")
    assert visitor.texts["selection"].startswith("116 alive")


def test_a_download_that_is_too_large_names_the_way_out():
    visitor = Visitor("spacefiller", at=10**9)
    visitor.do("file download rle")
    assert "download it as macrocell" in visitor.errors.pop()
    assert not visitor.exports


def test_a_file_is_opened_under_its_name_with_its_warnings():
    visitor = Visitor("block")
    cut_short = gzip.compress(b"#C Hello\nx=3,y=3\nbo$2bo$3o")
    visitor.do("file open mine.rle.gz", content=cut_short)
    visitor.do("panel about")
    assert (visitor.texts["name"], visitor.texts["comments"]) == ("mine.rle.gz", "Hello")
    visitor.do("file download mc")
    assert visitor.exports[0]["name"] == "mine-0.mc"
    assert "mine.rle.gz" in visitor.notices[0]
    assert not visitor.edits


@pytest.mark.parametrize(
    "text", [b"", b"Dear Sir,\nno.", b"x = 1, y = 1, rule = B9/S8\no!", b"\xff\0"]
)
def test_a_bad_paste_loses_nothing(text):
    visitor = Visitor("glider", at=5)
    before = visitor.pattern
    visitor.do("cells paste", content=text)
    assert "the pasted text" in visitor.errors.pop()
    assert visitor.pattern is before


def test_nothing_from_the_page_is_taken_for_a_path(tmp_path, monkeypatch):
    visitor = Visitor("block")
    acorn = hashlife.load("acorn")
    monkeypatch.chdir(tmp_path)
    for name in ("acorn", "mine.rle"):
        (tmp_path / name).write_bytes(GLIDER)
    visitor.do("cells catalogue acorn", "piece open")
    visitor.do("cells catalogue mine.rle", "file open mine.rle", "file download mine.rle")
    visitor.do("cells paste", content=bytes(tmp_path / "mine.rle"))
    (tmp_path / "mine.rule").write_text(hashlife.Rule("WireWorld").meaning.definition)
    visitor.do("cells rule mine.rule", "cells rule ./mine")
    assert (visitor.pattern, len(visitor.errors)) == (acorn, 6)


@pytest.mark.parametrize("ending", RULE_FILE_ENDINGS)
def test_the_page_cannot_name_any_kind_of_rule_file(ending):
    visitor = Visitor("block")
    visitor.do(f"cells rule mine{ending.upper()}:T9")
    assert "cannot name a file" in str(visitor.errors)


def test_the_page_is_given_a_spare_copy_after_an_edit():
    visitor = Visitor("block", keeps_spare_copies=True)
    visitor.do("pointer draw")
    visitor.drag((9, 9), (99, 9))
    visitor.do()
    drawn = visitor.pattern
    visitor.do("time go 9")
    visitor.do()
    assert visitor.spare_copies() == {"block-with-11-cells.mc": drawn, "block-9.mc": drawn[9]}


def test_an_edit_outlasts_any_number_of_other_actions():
    visitor = Visitor("block")
    visitor.do("pointer draw")
    visitor.drag((20, 20), (100, 20))
    drawn = visitor.pattern
    glider = hashlife.load("glider")
    for _ in range(1100):
        visitor.session.open(glider)
    assert visitor.edits == [drawn]
    visitor.do(*["time undo"] * 1100)
    assert visitor.pattern == drawn


def test_the_warnings_of_other_threads_are_left_alone():
    with hashlife.collect_warnings() as mine, ThreadPoolExecutor(1) as other:
        hashlife.loads("x = 1, y = 1\n2o!")
        with pytest.warns(hashlife.HashlifeWarning, match="cut short"):
            other.submit(hashlife.loads, "x = 2, y = 1\n2o").result()
    [message] = mine
    assert "may be damaged" in message

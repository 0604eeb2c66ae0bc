"""Several patterns at once, and the edits that must outlast them."""

import io
import zipfile

import hashlife
from helpers import CHAOS
from visitor import Visitor

GLIDER = hashlife.load("glider")


def draw_a_row(visitor, cells):
    visitor.do("pointer draw")
    visitor.drag((20, 20), (20 + 16 * (cells - 1), 20))
    return visitor.pattern


def test_each_tab_keeps_its_generation_view_selection_and_undo():
    visitor = Visitor("gosper-gun", at=30)
    visitor.do("view out", "view left", "pointer all")
    gun, seen, selection = visitor.pattern, visitor.cells_seen(), visitor.session.selection
    visitor.do("file open a.rle", "time next", content=GLIDER.dumps().encode())
    assert visitor.labels("tabs") == ["Gosper glider gun", "Glider"]
    visitor.do("tabs next")
    assert (visitor.pattern, visitor.session.selection) == (gun, selection)
    assert (visitor.cells_seen(), visitor.zoom) == (seen, 8)
    visitor.do("tabs previous", "time undo")
    assert (visitor.pattern, visitor.pattern.generation) == (GLIDER, 0)


def test_a_vast_name_is_cut_short_on_its_tab_but_not_in_its_file():
    name = "a" + ".a" * 100_000 + "!"
    visitor = Visitor(hashlife.load("glider").replace(name=name))
    assert visitor.labels("tabs") == [name[:200]]
    visitor.do("file download rle")
    assert visitor.last_export().name == name


def test_a_file_takes_the_place_of_an_unused_tab():
    visitor = Visitor(hashlife.Pattern())
    for _ in range(2):
        visitor.do("file open a.rle", content=GLIDER.dumps().encode())
    assert visitor.labels("tabs") == ["Glider", "Glider 2"]


def test_cells_are_copied_between_tabs_even_if_the_clipboard_cannot_hold_them():
    visitor = Visitor("spacefiller", at=10**9)
    vast = visitor.pattern
    visitor.do("cells paste-copied", "cells copy", "tabs new", "cells paste-copied")
    assert visitor.pattern == vast
    assert "nothing has been copied" in visitor.errors.pop()
    assert "Paste button" in visitor.notices.pop()

    visitor.do("file open a.rle", "pointer all", "cells cut", content=GLIDER.dumps().encode())
    visitor.do("tabs show 1", "view locate 1e12,0,1,1", "cells paste-copied", "piece drop")
    assert visitor.pattern == vast | GLIDER.shift(10**12 - 1, -1)


def test_a_tab_pauses_when_it_is_left_and_stops_its_leap_when_it_is_closed():
    visitor = Visitor("glider")
    visitor.send("time play", "tabs new")
    visitor.do("tabs previous")
    assert visitor.texts["play"] == "Play"

    visitor = Visitor(CHAOS)
    visitor.send("time go 1e18", "tabs close")
    visitor.do("tabs show 1")
    assert (visitor.pattern, visitor.labels("tabs")) == (CHAOS, ["Untitled 2", "Untitled"])


def test_no_edit_is_lost_by_switching_or_closing():
    visitor = Visitor("block", keeps_spare_copies=True)
    drawn = [draw_a_row(visitor, 3)]
    for _ in range(2):
        visitor.do("tabs new")
        drawn.append(draw_a_row(visitor, 5))
    visitor.do("tabs close 1", "tabs close")
    for _ in range(15):
        visitor.do("file open a.rle", "tabs close", content=b"3o!")
    visitor.do()
    names = ["block-with-7-cells", "untitled-b3-s23-with-5-cells", "untitled-b3-s23-with-5-cells-2"]
    assert visitor.session.edits == dict(zip(names, drawn, strict=True))
    assert visitor.spare_copies() == {
        f"{name}.mc": edit for name, edit in zip(names, drawn, strict=True)
    }

    visitor.do("panel open")
    *unedited, _, oldest = visitor.status["lists"]["closed"]
    assert (len(unedited), oldest["label"]) == (10, "Block, with your edits")
    visitor.do(oldest["event"])
    assert visitor.pattern == drawn[0]
    visitor.do("time undo")
    assert visitor.pattern == hashlife.load("block")


def test_the_patterns_of_a_zip_are_chosen_from_a_list():
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr("ships/my glider.rle", GLIDER.dumps())
        archive.writestr("rows/three.rle", "3o!")
        archive.writestr("README", "Two patterns.")
    visitor = Visitor("block")
    visitor.do("file open both.zip", content=data.getvalue())
    assert visitor.labels("members") == ["rows/three.rle", "ships/my glider.rle"]
    for member in visitor.status["lists"]["members"]:
        visitor.do(member["event"])
    assert visitor.labels("tabs") == ["Block", "three.rle", "Glider"]
    assert (visitor.pattern, visitor.errors, visitor.edits) == (GLIDER, [], [])

"""Writing: round trips, what is kept, what is refused, and that a failure loses nothing."""

import errno
import gzip
import io
import os
import pickle
import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st

import hashlife
from hashlife import FileError, HashlifeWarning, LimitError, Pattern
from helpers import ROOT
from oracles import soup
from strategies import cell_sets, compact_cell_sets
from systems import needs_devices, needs_windows
from twin import encode

ignoring_warnings = pytest.mark.filterwarnings("ignore::hashlife.HashlifeWarning")
rules = st.sampled_from(["B3/S23", "B2-a/S12", "B2/S34H", "B13/S012V", "MAPFhYWFg"])
words = st.lists(st.text("ab é#!$=+[]`x", max_size=90), max_size=4).map(" ".join)


def at_origin(pattern):
    x, y, _, _ = pattern.bounding_box or (0, 0, 0, 0)
    return pattern.shift(-x, -y)


@ignoring_warnings
@pytest.mark.parametrize("format", ["rle", "mc", "lif", "cells"])
@given(st.data(), rules, st.sampled_from([0, 7, 2**64 + 1, 10**5000]), words, st.lists(words))
def test_every_format_keeps_everything(format, data, rule, generation, name, comments):
    pattern = Pattern.from_cells(
        data.draw(compact_cell_sets if format == "cells" else cell_sets), rule
    )
    comments = [*comments, "Author: Me", "Rule: Seeds", "Generation: 5", "Position: 1,2"]
    pattern = pattern.shift(-7, 10**30).replace(generation=generation, name=name, comments=comments)
    twin = hashlife.loads(pattern.dumps(format))
    assert (twin, twin.generation, twin.name) == (pattern, generation, pattern.name)
    assert twin.comments == pattern.comments


@pytest.mark.parametrize("format", ["rle", "mc", "lif", "cells"])
def test_a_comment_is_broken_only_where_golly_needs_it(format):
    link, essay = "https://example.org/" + "a" * 9000, "é and so on, " * 5000 + "for ever"
    text = hashlife.load("block").replace(comments=[link, essay]).dumps(format)
    assert link in text
    assert max(map(len, text.encode().split(b"\n"))) <= (10_000 if format == "mc" else 20_000)
    assert hashlife.loads(text).comments == (link, essay)


@given(compact_cell_sets.filter(bool), st.integers(0, 130))
def test_apgcodes_round_trip(cells, gap):
    pattern = Pattern.from_cells(cells)
    pattern |= pattern.shift(gap, 0)
    assert hashlife.loads(f"xp1_{encode(pattern)}") == at_origin(pattern)


@given(compact_cell_sets, compact_cell_sets)
def test_life_105_blocks_may_overlap(first, second):
    lines = ["#Life 1.05"]
    for block in filter(None, map(Pattern.from_cells, (first, second))):
        lines.append("#P {} {}".format(*block.bounding_box))
        lines += ("".join(".*"[cell] for cell in row) for row in block.to_array())
    assert set(hashlife.loads("\n".join(lines))) == first | second


def test_the_exact_text_of_each_format():
    glider = hashlife.loads("#N G\n#O Guy\n#CXRLE Pos=-1,5 Gen=4\nbo$2bo$3o!")
    assert glider.dumps() == (
        "#CXRLE Pos=-1,5 Gen=4\n#N G\n#O Guy\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n"
    )
    assert (
        glider.dumps("cells")
        == "!Name: G\n!Generation: 4\n!Position: -1,5\n! Author: Guy\n.O.\n..O\nOOO\n"
    )
    assert glider.dumps("lif") == "#Life 1.06\n#N G\n#O Guy\n#G 4\n0 5\n1 6\n-1 7\n0 7\n1 7\n"
    assert Pattern().dumps().endswith("x = 0, y = 0, rule = B3/S23\n!\n")


@pytest.mark.parametrize(
    "path", sorted((ROOT / "tests" / "saved").glob("0.*")), ids=lambda p: p.name
)
def test_files_saved_by_released_versions_still_open(path):
    expected = hashlife.load("r-pentomino").shift(-3, 4).advance(200)
    pattern = pickle.loads(path.read_bytes()) if path.suffix == ".pickle" else hashlife.load(path)
    assert pattern == (at_origin(expected) if ".cells" in path.suffixes else expected)
    if ".lif" not in path.suffixes:
        assert pattern.name == "R-pentomino"
        assert pattern.comments[:2] == ("Author: John Conway, 1969", "A long note. " * 9 + "Café.")
    assert pattern.generation == (0 if {".lif", ".cells"} & set(path.suffixes) else 200)


@pytest.mark.parametrize("suffix", ["cells", "lif"])
def test_files_that_state_their_rule_and_generation_still_open(suffix):
    pattern = hashlife.load(ROOT / "tests" / "saved" / f"highlife.{suffix}")
    assert pattern == hashlife.load("r-pentomino", rule="HighLife").shift(-3, 4).advance(5)
    assert (pattern.generation, pattern.name) == (5, "R-pentomino")


@pytest.mark.parametrize("name", ["a.rle", "a.MC", "a.lif.gz", "a.rle.bz2", "a.mc.xz"])
def test_the_suffix_chooses_format_and_compression(tmp_path, name):
    acorn = hashlife.load("acorn")[100]
    with hashlife.collect_warnings() as warnings:
        acorn.save(tmp_path / name)
    assert ["Golly misreads" in each for each in warnings] == [True] * name.endswith(("bz2", "xz"))
    first = {"rle": b"#CXRLE", "MC": b"[M2]", "gz": b"\x1f\x8b", "bz2": b"BZh", "xz": b"\xfd7z"}
    assert (tmp_path / name).read_bytes().startswith(first[name.split(".")[-1]])
    assert hashlife.load(tmp_path / name) == acorn
    assert os.listdir(tmp_path) == [name]


def test_a_name_or_comment_cannot_become_cells_or_drive_a_terminal():
    hostile = "a\nx = 1, y = 1\ro!\x1b[2J\u2028#CXRLE Pos=9,9\x85[/code]"
    block = hashlife.load("block").replace(name=hostile, comments=[hostile])
    for format in ("rle", "mc", "cells"):
        assert "\x1b" not in block.dumps(format)
        assert hashlife.loads(block.dumps(format)) == block
    assert "\x1b" not in hashlife.loads("#N \x1b[2J\no!").name


@pytest.mark.parametrize("generation", [10**18, 10**40, 10**400])
def test_gliders_far_apart_are_written_at_once_with_a_warning(generation):
    ash = hashlife.load("r-pentomino")[generation]
    with pytest.warns(HashlifeWarning, match=r"Golly.*10\^9.*\.mc"):
        text = ash.dumps()
    assert (hashlife.loads(text), ash.population) == (ash, 116)


def test_a_band_too_wide_to_list_is_streamed():
    row = Pattern.from_cells(soup(1, 40, 20))
    for doubling in range(15):
        row |= row.shift(41 << doubling, 0)
    assert hashlife.loads(row.dumps()) == row


@ignoring_warnings
def test_a_vast_run_is_written_as_one():
    assert hashlife.loads("999999999999o$o!").dumps().endswith("\n999999999999o$o!\n")


@pytest.mark.parametrize("suffix", ["rle", "cells", "lif", "rle.gz"])
def test_an_absurd_output_is_refused_with_its_size(tmp_path, suffix):
    gun = hashlife.load("gosper-gun")[10**18]
    with pytest.raises(LimitError, match=r"about \S+ (PiB|bytes).*\.mc.*--window"):
        gun.save(tmp_path / f"gun.{suffix}")
    with pytest.raises(FileError, match="free space"):
        gun.save(tmp_path / f"gun.{suffix}", max_size=10**50)
    assert not os.listdir(tmp_path)


@pytest.mark.parametrize(("name", "generation"), [("gosper-gun", 10**5), ("spacefiller", 900)])
def test_the_size_limit_is_close_and_never_passed(name, generation):
    pattern = hashlife.load(name)[generation]
    size = len(pattern.dumps())
    assert len(pattern.dumps(max_size=2 * size)) == size
    with pytest.raises(LimitError):
        pattern.dumps(max_size=size - 1)


def test_a_full_disk_leaves_the_old_file(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    path = tmp_path / "old.rle"
    path.write_text("o!")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(FileError, match=r"No space left.*free some"):
        hashlife.load("acorn").save(path)
    assert (path.read_text(), os.listdir(tmp_path)) == ("o!", ["old.rle"])


@needs_devices
def test_a_link_and_permissions_survive(tmp_path):
    target, link = tmp_path / "target.rle", tmp_path / "link.rle"
    target.write_text("o!")
    target.chmod(0o640)
    link.symlink_to(target)
    hashlife.load("block").save(link)
    assert (link.is_symlink(), target.stat().st_mode & 0o777) == (True, 0o640)
    assert hashlife.load(target).population == 4


@needs_windows
def test_a_file_that_another_program_holds_is_left_whole(tmp_path):
    (path := tmp_path / "old.rle").write_text("o!")
    with path.open(), pytest.raises(FileError, match=r"in use.*close the program"):
        hashlife.load("acorn").save(path)
    assert (path.read_text(), os.listdir(tmp_path)) == ("o!", ["old.rle"])
    threading.Timer(0.1, path.open().close).start()
    hashlife.load("acorn").save(path)
    assert hashlife.load(path).population == 7


@needs_devices
def test_pipes_and_streams(tmp_path):
    acorn, received, stream = hashlife.load("acorn"), [], io.BytesIO()
    os.mkfifo(pipe := tmp_path / "pipe.gz")
    reader = threading.Thread(target=lambda: received.append(pipe.read_bytes()))
    reader.start()
    hashlife.check_output(pipe)
    acorn.save(pipe)
    reader.join()
    hashlife.save(acorn, stream)
    assert gzip.decompress(received[0]).decode() == stream.getvalue().decode() == acorn.dumps()
    assert pipe.is_fifo()


@pytest.mark.parametrize(
    ("name", "message"),
    [("a.txt", "suffix"), ("a.gz", "suffix"), ("no/a.rle", "folder"), ("in.rle", "directory")],
)
def test_a_bad_output_is_known_beforehand(tmp_path, name, message):
    (tmp_path / "in.rle").mkdir()
    with pytest.raises(hashlife.HashlifeError, match=message):
        hashlife.check_output(tmp_path / name)
    with pytest.raises(hashlife.HashlifeError, match=message):
        hashlife.load("block").save(tmp_path / name)

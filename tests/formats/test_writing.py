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
from hashlife.formats import macrocell
from hashlife.formats.text.notes import Notes
from hashlife.pattern import tree_of
from helpers import ROOT, bgolly, needs_golly
from oracles import soup
from strategies import cell_sets, compact_cell_sets
from systems import needs_devices, needs_windows
from twin import encode

SAVED = ROOT / "tests" / "saved"

ignoring_warnings = pytest.mark.filterwarnings("ignore::hashlife.HashlifeWarning")
generations = st.sampled_from([0, 7, 2**64 + 1, 10**5000])
rules = st.sampled_from(["B3/S23", "B2-a/S12", "B2/S34H", "B13/S012V", "MAPFhYWFg"])
words = st.lists(st.text("ab é#!$=+[]`x", max_size=90), max_size=4).map(" ".join)


def at_origin(pattern):
    box = pattern.bounding_box
    return pattern.shift(-box.x, -box.y)


@ignoring_warnings
@pytest.mark.parametrize("format", ["rle", "mc", "lif", "cells"])
@given(st.data(), rules, generations, words, st.lists(words))
def test_every_format_keeps_everything(format, data, rule, generation, name, comments):
    # Plaintext spells out every dead cell, so it cannot take cells that are far apart.
    cells = data.draw(compact_cell_sets if format == "cells" else cell_sets)
    # These comments resemble lines that have a meaning in some format.
    comments = [*comments, "Author: Me", "Rule: Seeds", "Generation: 5", "Position: 1,2"]
    pattern = Pattern.from_cells(cells, rule).shift(-7, 10**30)
    pattern = pattern.replace(generation=generation, name=name, comments=comments)

    loaded = hashlife.loads(pattern.dumps(format))
    assert loaded == pattern
    assert loaded.generation == generation
    assert loaded.name == pattern.name
    assert loaded.comments == pattern.comments


@pytest.mark.parametrize(
    ("format", "longest_line"),
    [("rle", 20_000), ("mc", 10_000), ("lif", 20_000), ("cells", 20_000)],
)
def test_a_comment_is_broken_only_where_golly_needs_it(format, longest_line):
    link = "https://example.org/" + "a" * 9000
    essay = "é and so on, " * 5000 + "for ever"
    text = hashlife.load("block").replace(comments=[link, essay]).dumps(format)
    assert link in text
    assert max(map(len, text.encode().split(b"\n"))) <= longest_line
    assert hashlife.loads(text).comments == (link, essay)


def test_a_macrocell_body_that_is_too_large_to_hold_is_written_all_the_same():
    pattern = Pattern.from_cells(soup(1, 300))
    notes = Notes(pattern.rule, generation=0, name=None, comments=())
    file = io.BytesIO()
    macrocell.write(tree_of(pattern), notes, file.write, most_held_bytes=1000)
    assert file.tell() > 1000
    assert file.getvalue().decode() == pattern.dumps("mc")


@given(compact_cell_sets.filter(bool), st.integers(0, 130))
def test_apgcodes_round_trip(cells, gap):
    pattern = Pattern.from_cells(cells)
    pattern |= pattern.shift(gap, 0)
    assert hashlife.loads(f"xp1_{encode(pattern)}") == at_origin(pattern)


@given(compact_cell_sets, compact_cell_sets)
def test_life_105_blocks_may_overlap(first, second):
    lines = ["#Life 1.05"]
    for cells in (first, second):
        if cells:
            block = Pattern.from_cells(cells)
            lines.append(f"#P {block.bounding_box.x} {block.bounding_box.y}")
            for row in block.to_array():
                lines.append("".join("*" if cell else "." for cell in row))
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


@pytest.mark.parametrize("path", sorted(SAVED.glob("0.*")), ids=lambda path: path.name)
def test_files_saved_by_released_versions_still_open(path):
    pattern = pickle.loads(path.read_bytes()) if path.suffix == ".pickle" else hashlife.load(path)
    expected = hashlife.load("r-pentomino").shift(-3, 4).advance(200)
    # The first writers of plaintext and Life 1.06 recorded less than today's do.
    has_position = path.suffix != ".cells"
    has_generation = path.suffix not in (".cells", ".lif")
    has_notes = path.suffix != ".lif"

    assert pattern == (expected if has_position else at_origin(expected))
    assert pattern.generation == (200 if has_generation else 0)
    if has_notes:
        assert pattern.name == "R-pentomino"
        assert pattern.comments[:2] == ("Author: John Conway, 1969", "A long note. " * 9 + "Café.")


@pytest.mark.parametrize("suffix", ["cells", "lif"])
def test_files_that_state_their_rule_and_generation_still_open(suffix):
    pattern = hashlife.load(SAVED / f"highlife.{suffix}")
    assert pattern == hashlife.load("r-pentomino", rule="HighLife").shift(-3, 4).advance(5)
    assert (pattern.generation, pattern.name) == (5, "R-pentomino")


@pytest.mark.parametrize(
    ("name", "first_bytes", "warning_count"),
    [
        ("a.rle", b"#CXRLE", 0),
        ("a.MC", b"[M2]", 0),
        ("a.lif.gz", b"\x1f\x8b", 0),
        ("a.rle.bz2", b"BZh", 1),
        ("a.mc.xz", b"\xfd7z", 1),
    ],
)
def test_the_suffix_chooses_format_and_compression(tmp_path, name, first_bytes, warning_count):
    acorn = hashlife.load("acorn")[100]
    with hashlife.collect_warnings() as warnings:
        acorn.save(tmp_path / name)
    assert len(warnings) == warning_count
    assert all("Golly misreads" in warning for warning in warnings)
    assert (tmp_path / name).read_bytes().startswith(first_bytes)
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
    target = tmp_path / "target.rle"
    link = tmp_path / "link.rle"
    target.write_text("o!")
    target.chmod(0o640)
    link.symlink_to(target)
    hashlife.load("block").save(link)
    assert link.is_symlink()
    assert target.stat().st_mode & 0o777 == 0o640
    assert hashlife.load(target).population == 4


@needs_windows
def test_a_file_that_another_program_holds_is_left_whole(tmp_path):
    path = tmp_path / "old.rle"
    path.write_text("o!")
    with path.open(), pytest.raises(FileError, match=r"in use.*close the program"):
        hashlife.load("acorn").save(path)
    assert (path.read_text(), os.listdir(tmp_path)) == ("o!", ["old.rle"])

    # A program that has it open only for a moment is waited for.
    held = path.open()
    threading.Timer(0.1, held.close).start()
    hashlife.load("acorn").save(path)
    assert hashlife.load(path).population == 7


@needs_devices
def test_a_named_pipe_is_written_and_not_replaced(tmp_path):
    acorn = hashlife.load("acorn")
    pipe = tmp_path / "pipe.gz"
    os.mkfifo(pipe)
    received = []
    reader = threading.Thread(target=lambda: received.append(pipe.read_bytes()))
    reader.start()
    hashlife.check_output(pipe)
    acorn.save(pipe)
    reader.join()
    assert gzip.decompress(received[0]).decode() == acorn.dumps()
    assert pipe.is_fifo()


def test_a_stream_gets_rle():
    acorn = hashlife.load("acorn")
    stream = io.BytesIO()
    hashlife.save(acorn, stream)
    assert stream.getvalue().decode() == acorn.dumps()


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


def one_cell(rule="B3/S23", **notes):
    return Pattern.from_cells([(0, 0)], rule).replace(**notes)


# Each is a format, a pattern near the limit of what Golly reads in it, and whether it is over.
GOLLY_EDGES = [
    ("lif", Pattern.from_cells([(0, 0), (2**31 - 1, 0), (0, 1 - 2**31)]), False),
    ("lif", Pattern.from_cells([(0, 0), (2**31, 0)]), True),
    ("lif", Pattern.from_cells([(0, 0), (0, -(2**31))]), True),
    ("cells", Pattern.from_cells([(0, 0), (19_998, 0), (3, 1)]), False),
    ("cells", Pattern.from_cells([(0, 0), (19_999, 0), (3, 1)]), True),
    # If these comments were not broken, Golly would take their ends for cells.
    ("lif", one_cell("B36/S23", name="N", comments=["1 " * 20_000]), False),
    ("rle", one_cell(comments=["oé" * 20_000]), False),
    ("mc", one_cell(comments=["*é" * 20_000]), False),
    ("cells", one_cell(comments=["O" * 50_000]), False),
]


@pytest.mark.parametrize(("format", "pattern", "is_misread"), GOLLY_EDGES)
def test_what_golly_would_misread_brings_a_warning(format, pattern, is_misread):
    file = io.BytesIO()
    with hashlife.collect_warnings() as warnings:
        pattern.save(file, format)
    assert len(warnings) == (1 if is_misread else 0)
    assert all("Golly misreads" in warning for warning in warnings)
    assert hashlife.loads(file.getvalue()) == pattern


@needs_golly
@pytest.mark.filterwarnings("ignore:Golly misreads")
@pytest.mark.parametrize(("format", "pattern", "is_misread"), GOLLY_EDGES)
def test_golly_misreads_just_the_files_that_bring_a_warning(tmp_path, format, pattern, is_misread):
    ours = tmp_path / f"in.{format}"
    pattern.save(ours)
    as_golly_read_it = hashlife.load(bgolly(ours, tmp_path / "out.mc"))
    assert (as_golly_read_it != pattern) == is_misread

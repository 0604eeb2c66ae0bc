"""Finished work is kept, and work that could not be kept is not begun."""

import json
import os
import shlex
import subprocess

import pytest

import hashlife
from hashlife import FileError, HashlifeWarning, load
from hashlife.analysis import SoupSearch
from helpers import COMMAND, command, records
from systems import needs_devices

# Nearly every soup of this rule leaves objects that no other does.
MANY_KINDS = ["soups", "--rule", "B/S2345678", "--seed", "k", "--count", 200]

needs_full_device = pytest.mark.skipif(
    not os.path.exists("/dev/full"), reason="needs a device that is always full"
)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--rule LifeHistory --to 1e30", "cannot hold the states"),
        ("--rule 345/2/4 --until-population 1e30", "cannot hold the states"),
        ("--rule B03/S23 --to 1e30+1", "generation is odd"),
        ("--rule B03/S23 --to 1e30 --every 1e20+1", "generation is odd"),
    ],
)
def test_a_format_that_cannot_hold_the_result_is_refused_at_once(tmp_path, arguments, cause):
    outputs = ["-o", "y{gen}.rle", "-o", "y{gen}.cells"]
    done = command("run", "acorn", *arguments.split(), *outputs, status=1, cwd=tmp_path)
    assert cause in done.stderr
    assert done.stdout == ""
    assert list(tmp_path.iterdir()) == []


def test_a_wait_that_ends_on_an_odd_generation_writes_the_rest(tmp_path):
    waiting = ["run", "o!", "--rule", "B03/S23", "--until-population", 9, "--to", 100]
    done = command(*waiting, "-o", "y.cells", "-o", "y.rle", status=1, cwd=tmp_path)
    assert "generation is odd" in done.stderr
    assert "y.kept.mc" in done.stderr
    expected = hashlife.loads("o!", rule="B03/S23")[1]
    assert load(tmp_path / "y.rle") == load(tmp_path / "y.kept.mc") == expected


def test_a_wait_that_ends_on_an_even_generation_is_not_refused(tmp_path):
    waiting = ["run", "o!", "--rule", "B03/S23", "--until-population", 1, "--to", 101]
    command(*waiting, "-o", "y.cells", cwd=tmp_path)
    assert load(tmp_path / "y.cells").population == 1


def test_what_golly_cannot_open_is_said(tmp_path):
    strobing = ["run", "glider", "--rule", "B03/S23", "--to", 2]
    assert "Golly cannot open" in command(*strobing, "-o", tmp_path / "a.mc").stderr
    golly_can_open = [
        (*strobing, "-o", tmp_path / "a.rle.gz", "--checkpoint", tmp_path / "c.mc"),
        ("convert", "glider", tmp_path / "a.mc", "--rule", "AntiLife"),
        ("convert", "glider", tmp_path / "a.rle.gz", "--rule", "WireWorld"),
    ]
    for arguments in golly_can_open:
        assert command(*arguments).stderr == ""


def whole_census(message):
    """Runs the command that a message ends with, and returns the record that it prints."""
    _, _, command_line = message.strip().rpartition("kept: ")
    _program, *arguments = shlex.split(command_line)
    return json.loads(command(*arguments).stdout)


def test_a_report_that_leaves_rows_out_says_where_they_are(data_folder):
    command("soups", "--count", 1, "--seed", "hashlife_")
    assert not data_folder.exists()
    report = command(*MANY_KINDS).stdout
    assert " more\n" in report
    assert [whole_census(report)] == records(*MANY_KINDS)


@needs_full_device
@pytest.mark.parametrize("form", [(), ("--json",)])
def test_a_census_that_cannot_be_printed_is_kept(form):
    with open("/dev/full", "w") as full:
        done = command(
            *MANY_KINDS, *form, status=1, capture_output=False, stdout=full, stderr=subprocess.PIPE
        )
    assert [whole_census(done.stderr)] == records(*MANY_KINDS)


def test_a_census_whose_reader_has_gone_is_kept():
    arguments = [*COMMAND, *map(str, MANY_KINDS)]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        message = process.stderr.read().decode()
    assert [whole_census(message)] == records(*MANY_KINDS)


def test_a_second_search_on_a_checkpoint_is_refused(tmp_path):
    path = tmp_path / "c.json"
    first = SoupSearch("a", checkpoint=path)
    second = SoupSearch("b", checkpoint=path)

    def try_another(found):
        with pytest.raises(FileError, match="in use by another job"):
            SoupSearch(checkpoint=path)

    first.run(30, progress=try_another)
    with pytest.raises(FileError, match="changed by another job"):
        second.run(10)
    assert SoupSearch(checkpoint=path).found == first.found
    assert list(tmp_path.iterdir()) == [path]


def test_a_search_never_replaces_what_another_has_saved(tmp_path):
    path = tmp_path / "c.json"
    search = SoupSearch("a", checkpoint=path)
    with pytest.warns(HashlifeWarning, match=r"--checkpoint .*c\.kept\.soups\.json"):
        found = search.run(30, progress=lambda _: path.write_text("another's"))
    assert path.read_text() == "another's"
    assert SoupSearch(checkpoint=search.keep()).found == found


@needs_devices
@needs_full_device
def test_a_plot_that_fails_does_not_stop_the_next(tmp_path):
    pytest.importorskip("matplotlib")
    (tmp_path / "a.svg").symlink_to("/dev/full")
    plots = ["--plot", "a.svg", "--plot", "b.svg"]
    done = command("population", "acorn", "--to", 9, *plots, status=1, cwd=tmp_path)
    assert "cannot write a.svg" in done.stderr
    assert "<svg" in (tmp_path / "b.svg").read_text()

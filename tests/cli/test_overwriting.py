"""A file is never replaced by less than it held, or by less than was asked for.

What replaces a file, or is kept beside it, is as private as that file was.
"""

import os
import stat

import pytest

import hashlife
from hashlife import Rule
from helpers import CHAOS, ROOT, command, records
from systems import needs_devices

ACORN = hashlife.load("acorn")

# Each of these files holds more than a pattern keeps. Its key is how the refusal names that.
HOLDING_MORE = {
    "a second pattern": "x = 3, y = 1\n3o!\nx = 2, y = 2\n2o$2o!\n",
    "its @RULE": f"x = 1, y = 1, rule = WireWorld\nA!\n{Rule('WireWorld').meaning.definition}#Hi\n",
    "timeline": (ROOT / "tests" / "faults" / "mc_timeline_frames.mc").read_text(),
    "text above": "Found on a Tuesday\nx = 3, y = 1\n3o!\n",
    "text around": "[code]x = 3, y = 1\n3o![/code] Is this new?\n",
    "field 'colour'": "x = 3, y = 1, colour = red\n3o!\n",
    "letters that": "!Name: g\n.OX.\n",
    "a wait": (ROOT / "tests" / "saved" / "waits" / "sealed.checkpoint").read_text(),
    "letters": "x = 3, y = 1\noxo!\n",
}


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.filterwarnings("ignore:.*second pattern")
@pytest.mark.parametrize("what", HOLDING_MORE)
def test_a_file_that_was_read_in_part_is_not_saved_over(tmp_path, what):
    path = tmp_path / "x.rle"
    path.write_text(HOLDING_MORE[what])
    os.link(path, "link.rle")
    pattern = hashlife.load(path)
    for name in (path, "link.rle"):
        with pytest.raises(hashlife.FileError, match=f"would lose .*{what}.*--force"):
            pattern[1].save(name)
    assert path.read_text() == HOLDING_MORE[what]
    pattern.save(path, force=True)
    assert path.read_text() == pattern.dumps()


@pytest.mark.parametrize(
    "job", ["convert x.rle x.rle", "run x.rle --by 0 -o x.rle", "convert - x.rle"]
)
@pytest.mark.parametrize(
    ("text", "options"),
    [("x = 3, y = 1, rule = LifeHistory\nACB!\n", ["--rule=Life"]), ("3o!", ["--window=0,0,2,2"])],
)
def test_a_command_does_not_replace_its_source_with_less(tmp_path, job, text, options):
    path = tmp_path / "x.rle"
    path.write_text(text)
    with path.open() as source:
        assert "--force" in command(*job.split(), *options, stdin=source, status=1).stderr
    assert path.read_text() == text
    command(*job.split(), *options, "--force", input=text)
    assert hashlife.load(path).population == 2


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("x.rle", "3o!\nA note\n"),
        ("x.lif", "#Life 1.05\n#D A note\n***\n"),
        ("x.rle", "```\n3o! A note\n```"),
    ],
)
def test_notes_survive_saving_over_their_file(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    command("convert", name, name, "--window=0,0,9,9")
    assert hashlife.load(name).comments == ("A note",)


@pytest.mark.parametrize(
    ("job", "status"),
    [
        ("run chaos.rle --to 1e18 --time-limit 0.1 -o old.mc", 3),
        ("run glider --until-population 6 -o old.mc", 0),
        ("run glider --until-touches 9,9,1,1 -o old.mc", 0),
        ("population chaos.rle --at 0 --at 1e18 --time-limit 0.3 --plot old.svg", 3),
    ],
)
def test_less_than_was_asked_for_is_saved_beside(tmp_path, job, status):
    if "--plot" in job:
        # This also imports it now, so that the import does not count against the time limit.
        pytest.importorskip("matplotlib")
    CHAOS.save("chaos.rle")
    output = job.split()[-1]
    old = tmp_path / output
    old.write_text("old")
    kept = old.with_suffix(".kept" + old.suffix)
    assert kept.name in command(*job.split(), status=status).stderr
    assert old.read_text() == "old"
    assert kept.stat().st_size > 50
    command(*job.split(), "--force", status=status)
    assert old.stat().st_size > 50


def test_a_wait_that_reaches_its_bound_has_done_what_was_asked(tmp_path):
    (tmp_path / "old.mc").write_text("old")
    command("run", "acorn", "--until-population=1000", "--to=9", "-o", "old.mc")
    assert hashlife.load("old.mc") == ACORN[9]


def test_a_resumed_series_is_made_whole(tmp_path):
    command("run", "acorn", "--to=250", "--checkpoint=c.mc")
    (tmp_path / "s100.rle").write_text("there")
    job = ["run", "acorn", "--to=300", "--every=100", "--checkpoint=c.mc", "-o", "s{gen}.rle"]
    assert [each["generation"] for each in records(*job)] == [0, 200, 300]
    for generation in (0, 200, 300):
        assert hashlife.load(f"s{generation}.rle") == ACORN[generation]
    assert (tmp_path / "s100.rle").read_text() == "there"


def test_json_says_that_a_window_was_cut():
    [record] = records("run", "acorn", "--to=0", "--window=0,0,3,3")
    assert record["population"] == 3
    assert record["whole_population"] == 7
    assert record["window"] == {"x": 0, "y": 0, "width": 3, "height": 3}


@needs_devices
def test_what_is_kept_is_as_private_as_what_it_stands_for(tmp_path, data_folder):
    def mode(path):
        return stat.S_IMODE(os.stat(path).st_mode)

    for bits in (0o600, 0o640):
        path = tmp_path / f"{bits}.rle"
        path.write_text("o!")
        path.chmod(bits)
        assert mode(hashlife.save_beside(ACORN, path)) == bits
    assert mode(hashlife.save_beside(ACORN, "new.rle")) == 0o600
    assert mode(hashlife.save_beside(ACORN, "-")) == 0o600
    assert mode(data_folder) == 0o700


@needs_devices
def test_what_is_kept_is_not_written_through_a_link():
    os.symlink("elsewhere", "a.kept.mc")
    assert hashlife.save_beside(ACORN, "a.rle") == "a.kept-2.mc"
    assert not os.path.exists("elsewhere")


@pytest.mark.skipif(not hasattr(os, "geteuid") or os.geteuid() != 0, reason="needs root")
def test_a_replaced_file_keeps_its_owner(tmp_path):
    path = tmp_path / "theirs.rle"
    path.write_text("o!")
    os.chown(path, 1234, 5678)
    ACORN.save(path)
    for name in (path, hashlife.save_beside(ACORN, path)):
        assert os.stat(name).st_uid == 1234
        assert os.stat(name).st_gid == 5678

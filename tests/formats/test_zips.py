"""Zips as people make them: choosing the pattern, finding its rule, and losing nothing."""

import contextlib
import gzip
import io
import pickle
import random
import struct
import tracemalloc
import warnings
import zipfile

import pytest

import hashlife
from hashlife import FileError, FormatError, LimitError, RuleError
from hashlife.analysis import identify_many
from hashlife.viewer import transfer
from helpers import command, records, states_of
from shapes import GLIDER

RLE = "x = 3, y = 3\nbo$2bo$3o!\n"
BLOCK = "x = 2, y = 2\n2o$2o!\n"
SEED = "x = 1, y = 1, rule = Turn\nA!\n"  # It is one cell in the rule of `turn_rule`.
METHODS = [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA]

CLUTTER = {
    "__MACOSX/._glider.rle": b"\0\5\x16\7\0\2\0\0Mac OS X",
    "._glider.rle": b"\0\5\x16\7",
    ".DS_Store": b"\0\0\0\1Bud1",
    ".git/old.rle": BLOCK,
    "docs/": "",
    "README": f"Try this:\n{BLOCK}",
    "Read me first.txt": f"Try this:\n{BLOCK}",
    "LICENSE": "You may do as you like with it.\n",
    "notes.txt": "Found on a Tuesday.\n***\n",
    "index.html": f"<pre>\n{BLOCK}</pre>",
    "init.lua": f"rle = [[\n{BLOCK}]]",
    "make.py": "raise SystemExit('This must never be run.')",
    "picture.png": b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR",
    "Unused.rule": "@RULE Unused\n@TABLE\nThis is not read.",
}


def turn_rule(state):
    """A rule file in which a lone cell of state 1 turns to this state, and then stays so."""
    settings = "n_states:4\nneighborhood:vonNeumann\nsymmetries:none"
    return f"@RULE Turn\n@TABLE\n{settings}\n1,0,0,0,0,{state}\n"


def zipped(members, method=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", method) as archive:
        for name, contents in members.items():
            archive.writestr(name, contents)
    return data.getvalue()


def with_field(data, offset, layout, value):
    """The zip with one field changed in the last entry of its directory."""
    changed = bytearray(data)
    struct.pack_into(layout, changed, data.rindex(b"PK\1\2") + offset, value)
    return bytes(changed)


@pytest.fixture
def write_zip(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(members, name="a.zip"):
        (tmp_path / name).write_bytes(zipped(members))
        return name

    return write


@pytest.mark.parametrize("method", METHODS)
def test_the_only_pattern_opens_from_any_source(method, tmp_path):
    data = zipped(CLUTTER | {"ships/small/glider.rle": RLE}, method)
    (tmp_path / "download").write_bytes(data)
    for source in (tmp_path / "download", io.BytesIO(data), io.BytesIO(gzip.compress(data))):
        assert set(hashlife.load(source)) == GLIDER
    assert set(hashlife.loads(data)) == GLIDER
    assert set(transfer.read(data, "a.zip", hashlife.Engine())) == GLIDER
    assert [path.name for path in tmp_path.iterdir()] == ["download"]


@pytest.mark.parametrize(
    ("name", "contents"),
    [
        ("GLIDER.RLE", RLE),
        ("glider.rle.gz", gzip.compress(RLE.encode())),
        ("glider.gz", gzip.compress(RLE.encode())),
        ("glider.txt", RLE.encode("utf-16")),
        ("glider", ".O\n..O\nOOO\n"),
        ("glider v1.2", RLE),
        ("long.txt", RLE.replace("!", "\n" * 100_000 + "!")),
        ("../glider.rle", RLE),
    ],
    ids=range(8),
)
def test_a_pattern_is_found_under_any_name(name, contents):
    assert set(hashlife.loads(zipped(CLUTTER | {name: contents}))) == GLIDER


def test_a_zip_on_standard_input(write_zip):
    with open(write_zip({"seed.rle": SEED, "Turn.rule": turn_rule(2)}), "rb") as file:
        [record] = records("run", "-", "--to", "1", stdin=file)
    assert record["state_counts"] == {"2": 1}


def test_several_patterns_are_named_and_the_advice_works(write_zip):
    write_zip(CLUTTER | {"still/block.txt": BLOCK, "ships/glider.rle": RLE})
    message = command("info", "a.zip", status=1).stderr
    assert "a.zip holds 2 patterns: 'ships/glider.rle' and 'still/block.txt'" in message
    example = message.split("'")[-2]
    for path in (example, "a.zip/ships", "a.zip/ships/", r"./a.zip/ships\glider.rle"):
        assert set(hashlife.load(path)) == GLIDER
    assert hashlife.load("a.zip/README").population == 4
    with pytest.raises(FileError, match=r"did you mean 'ships/glider\.rle'"):
        hashlife.load("a.zip/Glider")


def test_a_member_is_chosen_from_a_zip_that_has_no_path(write_zip):
    members = {"still/block.txt": BLOCK, "ships/glider.rle": RLE}
    with pytest.raises(hashlife.SeveralPatterns, match=r"2 patterns.*unzip one") as refusal:
        hashlife.load(io.BytesIO(zipped(members)))
    glider, block = refusal.value.names
    assert set(hashlife.load(io.BytesIO(zipped(members)), member=glider)) == GLIDER
    write_zip(members)
    assert hashlife.load("a.zip", member=block).population == 4
    with pytest.raises(FileError, match=r"there is no 'boat\.rle'"):
        hashlife.load("a.zip", member="boat.rle")
    with pytest.raises(hashlife.ArgumentError, match="not a zip"):
        hashlife.load("glider", member=glider)


def test_a_long_list_of_patterns_is_cut_short():
    with pytest.raises(FormatError, match=r"1,000 patterns: .*'019\.rle' and 980 more;"):
        hashlife.loads(zipped({f"{number:03}.rle": RLE for number in range(1000)}))


@pytest.mark.parametrize(
    ("members", "message"),
    [
        ({}, "no pattern, as it is empty"),
        ({"make.lua": RLE}, "only 'make.lua'; hashlife runs no script"),
        ({"inner.zip": zipped({"a.rle": RLE})}, "a zip within a zip"),
        ({"Turn.rule": turn_rule(2), "a.png": b"\0"}, "only 'Turn.rule' and 'a.png'"),
        ({"a.rle": "x = 3, y = 3\nbo$2b?"}, "a.zip/a.rle, line 2"),
        ({"\x1b[2J\n.rle": RLE, "b.rle": RLE}, "'\ufffd\\[2J\ufffd.rle'"),
    ],
)
def test_what_a_zip_is_refused_for(members, message, write_zip):
    with pytest.raises(FormatError, match=message):
        hashlife.load(write_zip(members))


def test_names_as_macos_and_windows_store_them(write_zip, tmp_path):
    # macOS writes UTF-8 without saying so, and with each accent apart from its letter.
    stored = "Go\u0308del.rle".encode()
    data = zipped({"Go??del.rle": RLE, "still?block.rle": BLOCK})
    data = data.replace(b"Go??del.rle", stored).replace(b"still?block", b"still\\block")
    (tmp_path / "a.zip").write_bytes(data)
    assert set(hashlife.load("a.zip/Gödel.rle")) == GLIDER
    assert hashlife.load("a.zip/still/block.rle").population == 4


def test_a_symbolic_link_is_no_pattern():
    link = zipfile.ZipInfo("latest.rle")
    link.external_attr = 0o120777 << 16
    assert set(hashlife.loads(zipped({"glider.rle": RLE, link: "glider.rle"}))) == GLIDER


@pytest.mark.parametrize(
    "rule_files",
    [
        {"Turn.rule": 2},
        {"Rules/turn.RULE": 2},
        {"in/deep/Turn.rule": 2, "in/Turn.rule": 3, "Turn.rule": 3},
        {"Turn.rule": 2, "in/deep/old/Turn.rule": 3},
        {"in/Rules/Turn.rule": 2, "other/Turn.rule": 3},
        {"one/Turn.rule": 2, "other/Turn.rule": 2},
    ],
)
def test_the_nearest_rule_file_in_the_zip_is_taken(rule_files, write_zip, tmp_path):
    (tmp_path / "Turn.rule").write_text(turn_rule(3))
    members = {name: turn_rule(state) for name, state in rule_files.items()}
    pattern = hashlife.load(write_zip(members | {"in/deep/seed.rle": SEED}))
    assert states_of(pattern[1]) == {(0, 0): 2}


def test_other_ways_to_a_rule(write_zip, tmp_path):
    write_zip({"seed.rle": SEED, "one/Turn.rule": turn_rule(2), "two/Turn.rule": turn_rule(3)})
    with pytest.raises(RuleError, match=r"'one/Turn\.rule' and 'two/Turn\.rule' differ"):
        hashlife.load("a.zip")
    write_zip({"cell.rle": "o!", "Turn.rule": turn_rule(2)}, "b.zip")
    assert states_of(hashlife.load("b.zip", rule="Turn")[1]) == {(0, 0): 2}
    [outcome] = identify_many(["b.zip/cell.rle"], rule="Turn")
    assert outcome.error is None
    (tmp_path / "Turn.rule").write_text(turn_rule(3))
    assert states_of(hashlife.load(write_zip({"seed.rle": SEED}, "c.zip"))[1]) == {(0, 0): 3}


def test_a_pattern_keeps_its_rule_once_the_zip_is_gone(write_zip, tmp_path):
    write_zip({"seed.rle": SEED, "Turn.rule": turn_rule(2)})
    pattern = hashlife.load("a.zip")
    command("run", "a.zip", "--to", "1", "--checkpoint", "progress.mc")
    [resumed] = records("run", "a.zip", "--to", "2", "--checkpoint", "progress.mc")
    assert resumed["state_counts"] == {"2": 1}
    (tmp_path / "a.zip").unlink()
    pattern.save("saved.rle")
    pattern.save("saved.mc")
    copies = [hashlife.load(name) for name in ("saved.rle", "saved.mc", "progress.mc")]
    for copy in (*copies, pickle.loads(pickle.dumps(pattern))):
        assert states_of(copy[1]) == {(0, 0): 2}


def test_a_zip_that_has_changed_is_read_again(write_zip):
    assert hashlife.load(write_zip({"a.rle": RLE})).population == 5
    assert hashlife.load(write_zip({"block.rle": BLOCK})).population == 4


def test_saving_never_replaces_a_zip_unless_forced(write_zip, tmp_path):
    command("run", "glider", "--to", "1", "--checkpoint", "progress.mc")
    write_zip({"progress.mc": (tmp_path / "progress.mc").read_bytes()}, "zipped.rle")
    before = (tmp_path / "zipped.rle").read_bytes()
    for arguments, message in [
        (["convert", "zipped.rle", "zipped.rle"], "the files of a zip"),
        (["convert", "block", "zipped.rle"], "the files of a zip"),
        (["run", "block", "--to", "1", "-o", "zipped.rle"], "the files of a zip"),
        (["convert", "block", "zipped.rle/progress.mc", "--force"], "only reads zips"),
        (["run", "glider", "--to", "9", "--checkpoint", "zipped.rle"], "zip"),
    ]:
        assert message in command(*arguments, status=1).stderr
        assert (tmp_path / "zipped.rle").read_bytes() == before
    command("convert", "block", "zipped.rle", "--force")
    assert hashlife.load("zipped.rle").population == 4


def test_an_encrypted_member_or_an_unknown_method_is_explained():
    for name in ("glider.rle", "glider.txt"):
        data = zipped({name: RLE})
        with pytest.raises(FormatError, match="is encrypted; unzip it with its password"):
            hashlife.loads(with_field(data, 8, "<H", 1))
        with pytest.raises(FormatError, match="method that is not supported"):
            hashlife.loads(with_field(data, 10, "<H", 9))  # Method 9 is Deflate64.


@pytest.mark.parametrize("method", METHODS)
def test_a_damaged_zip_gives_the_right_pattern_or_one_of_our_errors(method):
    pattern = hashlife.load("acorn")[50]
    data = zipped({"a.rle": pattern.dumps()}, method)
    for length in range(4, len(data), 7):
        with pytest.raises(FormatError, match="damaged or cut short"):
            hashlife.loads(data[:length])
    chance = random.Random(method)
    for place in range(4, len(data)):
        damaged = bytearray(data)
        damaged[place] ^= chance.randrange(1, 256)
        with warnings.catch_warnings(action="ignore"), contextlib.suppress(hashlife.HashlifeError):
            assert hashlife.loads(damaged) == pattern


@pytest.mark.parametrize("method", METHODS)
def test_a_member_is_read_only_up_to_the_limits(method):
    text = b"o" + b" " * 300_000 + b"$o!"
    data = zipped({"a.rle": text}, method)
    packed_twice = zipped({"a.rle.gz": gzip.compress(text)}, method)
    for source in (data, packed_twice):
        with pytest.raises(LimitError, match="--max-size"):
            hashlife.load(io.BytesIO(source), max_size="100K")
    with pytest.raises(FormatError, match="damaged"):
        hashlife.loads(with_field(data, 24, "<I", 100))  # The entry now understates the size.
    assert hashlife.loads(data).population == 2


def test_a_member_counts_against_the_memory_limit():
    data = zipped({"a.rle": b"o!" + b" " * 60_000_000})
    with pytest.raises(hashlife.MemoryLimitError):
        hashlife.Engine(memory="1M").load(io.BytesIO(data))


def test_a_member_that_understates_its_size_does_not_fill_the_memory():
    data = with_field(zipped({"a.rle": b" " * 30_000_000}, zipfile.ZIP_BZIP2), 24, "<I", 100)
    tracemalloc.start()
    try:
        with pytest.raises(FormatError, match="damaged"):
            hashlife.loads(data)
        _, peak_bytes = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak_bytes < 15_000_000


def test_a_vast_list_of_members_is_refused():
    with pytest.raises(LimitError, match="too many files"):
        hashlife.loads(zipped({f"{number:060000}": "" for number in range(150)}))


def test_identify_takes_a_zip_for_a_folder(write_zip, tmp_path):
    (tmp_path / "all").mkdir()
    write_zip(CLUTTER | {"block.rle": BLOCK}, "all/one.zip")
    write_zip({"bad.rle": "x = 1, y = 1\n?", "in/a.rle": RLE, "in/b.mc": "[M2]\n"}, "all/two.zip")
    write_zip({"holiday.jpg": b"\xff\xd8\0"}, "all/photos.zip")
    (tmp_path / "all" / "zz.zip").write_bytes(zipped({"a.rle": RLE})[:40])

    def kinds(source):
        return {
            name.replace("\\", "/"): identity and identity.kind
            for name, identity, _ in identify_many([source])
        }

    in_folder = {"all/two.zip/in/a.rle": "spaceship", "all/two.zip/in/b.mc": "dies"}
    failures = {"all/two.zip/bad.rle": None, "all/zz.zip": None}
    with pytest.warns(hashlife.HashlifeWarning, match=r"passed over .*photos\.zip holds no"):
        assert kinds("all") == {"all/one.zip": "still_life"} | in_folder | failures
    assert kinds("all/two.zip/in") == in_folder
    assert kinds("all/two.zip/*/*.rle") == {"all/two.zip/in/a.rle": "spaceship"}
    assert kinds("all/photos.zip") == {"all/photos.zip": None}


def test_a_checkpoint_is_only_for_one_pattern_of_a_zip(write_zip, tmp_path):
    write_zip({"in/a.rle": RLE, "b.rle": BLOCK}, "two.zip")
    with pytest.raises(hashlife.ArgumentError, match="one pattern's period"):
        identify_many("two.zip", period=4, checkpoint=tmp_path / "kept")
    (outcome,) = identify_many("two.zip/in", period=4, checkpoint=tmp_path / "kept")
    assert outcome.identity.kind == "spaceship"

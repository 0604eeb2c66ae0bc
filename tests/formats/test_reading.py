"""Reading files as people have them, and refusing what is damaged or is no pattern."""

import bz2
import contextlib
import gzip
import io
import json
import lzma
import random
import sys
import warnings

import pytest

import hashlife
from hashlife import FormatError, LimitError, Pattern
from helpers import ROOT
from shapes import GLIDER

CASES = ROOT / "tests" / "cases"
RLE = "#N Glider\n#C Moves at 45°.\nx = 3, y = 3, rule = B36/S23\nbo$2b\no$3o!\n"

# Each of these is the same glider.
TEXTS = {
    "rle": RLE,
    "bare rle": "bo$2bo$3o!\n",
    "macrocell": Pattern.from_cells(GLIDER).replace(comments="At 45°.").dumps("mc"),
    "life105": "#Life 1.05\n#D At 45°.\n#N\n#P 0 0\n.*\n..*\n***\n",
    "life106": "#Life 1.06\n1 0\n2 1\n0 2\n1 2\n2 2\n",
    "bare life106": "1 0\n2 1\n0 2\n1 2\n2 2\n",
    "plaintext": "!Name: Glider\n!At 45°.\n.O\n..O\nOOO\n",
    "bare plaintext": ".*.\n..*\n***\n",
    "apgcode": "xq4_456\n",
}

# Each of these turns a text into the bytes that some way of saving or pasting it would give.
HABITS = {
    "as it is": str.encode,
    "UTF-8 mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "UTF-16, big end first": lambda text: f"\ufeff{text}".encode("utf-16-be"),
    "UTF-32": lambda text: text.encode("utf-32"),
    "Latin-1": lambda text: text.encode("latin-1"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "no last line end": lambda text: text.rstrip().encode(),
    "blank lines around": lambda text: f"\n \n{text}\n\n".encode(),
    "indented": lambda text: "".join(f"  \t{line} \n" for line in text.splitlines()).encode(),
    "no-break spaces": lambda text: (
        text.replace(" = ", "\xa0=\xa0").replace("\n", "\xa0\n").encode()
    ),
    "a title": lambda text: f"My best glider, 2026\n\n{text}".encode(),
    "code tags": lambda text: f"Look at this:\n[code]{text}[/code] Nice, no?\nBob".encode(),
    "code tags in a line": lambda text: f"Look: [CODE]\n{text}[/CODE]".encode(),
    "a fence": lambda text: f"Look:\n```rle\n{text}```\nNice.\n".encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
    "bzip2": lambda text: bz2.compress(text.encode()),
    "xz": lambda text: lzma.compress(text.encode()),
}


def cases_with(key):
    """The files of `tests/cases/` whose entry has this key, as parameters for a test."""
    cases = json.loads((CASES / "cases.json").read_text())
    return [pytest.param(case, id=case["file"]) for case in cases if key in case]


def assert_facts(pattern, expected):
    box = pattern.bounding_box or hashlife.Box(0, 0, 0, 0)
    facts = {
        "population": pattern.population,
        "rule": pattern.rule,
        "generation": pattern.generation,
        **box._asdict(),
    }
    assert {key: facts[key] for key in expected} == expected


@pytest.mark.parametrize("case", cases_with("error"))
def test_a_bad_file_is_refused_with_its_name_and_the_cause(case):
    with pytest.raises(hashlife.HashlifeError) as refusal:
        hashlife.load(CASES / case["file"])
    _, name, cause = str(refusal.value).partition(case["file"])
    assert name
    assert case["error"].lower() in cause.lower()


@pytest.mark.parametrize("case", cases_with("expect"))
def test_awkward_files(case):
    path = CASES / case["file"]
    if case["file"] == "picture_two_symbols_no_dot.txt":
        # The case allows a reader either to guess or to refuse, and we do not guess.
        assert case["may_refuse"]
        with pytest.raises(FormatError, match="'X' and 'o', and it is not clear which is dead"):
            hashlife.load(path)
        return

    with hashlife.collect_warnings() as messages:
        pattern = hashlife.load(path)
    assert bool(messages) == bool(case.get("warning"))
    assert_facts(pattern, case["expect"])
    if "after" in case:
        expected_later = dict(case["after"])
        generations = expected_later.pop("advance")
        assert_facts(pattern.advance(generations), expected_later)


@pytest.mark.parametrize("habit", HABITS)
@pytest.mark.parametrize("format", TEXTS)
def test_a_saved_or_pasted_file_reads_like_a_clean_one(format, habit):
    clean = hashlife.loads(TEXTS[format])
    pattern = hashlife.loads(HABITS[habit](TEXTS[format]))
    assert set(pattern) == GLIDER
    assert pattern.rule == clean.rule
    assert pattern.name == clean.name
    assert pattern.comments == clean.comments


@pytest.mark.parametrize(
    "text",
    [
        "X=3,Y=3,RULE=b36/s23\nbo$2bo$3o!",
        "x = 3 , y = 3 , Rule = B36 / S23 ,\nbo$2bo$3o!",
        "x = 3, y = 3,\nrule = B36/S23\nbo$2bo$3o!",
        "x = 3, y = 3, rule =\nB36/S23\nbo$2bo$3o!",
        "x = 3, y = 3, rule = B36/S23 bo$2bo$ 3o!",
        "x = 3, y = 3, rule = High Life\nbo$\n#C amid the runs\n2bo$3\n  o! x = 1.\nNice!",
        "bob\n2024\n***\nx = 3, y = 3, rule = B36/S23\nbo$2bo$3o\n",
        "#C [code]\n#r 23/36\nb\no$2bo$3o$",
        "x = 3, y = 3\n#r 23/36\nbo$2bo$3o!\n#r 23/3",
        "#R HighLife\nbo$2bo$3o!\0\0\0",
        "Code: Select all#CXRLE Pos = −1, 0, Gen=0\nx = 4, y = 3, rule = 23/36\n2bp$3bx$b3o!",
        "Bob wrote:\n> #N Glider\n> x = 3, y = 3, rule = B36/S23\n> bo$2bo$\n> 3o!\nThanks!",
        "#R B36/S23\n.O\n..O\nOOO",
        "#R B36/S23\nxq4_456",
    ],
)
def test_spellings(text):
    pattern = hashlife.loads(text)
    assert (set(pattern), pattern.rule) == (GLIDER, "B36/S23")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "line 1: unknown format"),
        ("#N Only a name\n", "unknown format"),
        ("Dear Bob,\nhow are you?\n", "line 1: unknown format"),
        ("Loading\n...\n", "unknown format"),
        ("bob\n", "unknown format"),
        ("12345\n", "line 1"),
        ('{"x": 3}', "unknown format"),
        ("PK\3\4\0\0", "the zip is damaged"),
        ("o\0!\0", "in UTF-8"),
        ("x = 3, y\nbo$2bo$3o!", "line 1: the RLE header"),
        ("y = 3, rule = B36/S23\nbo$2bo$3o!", "line 1"),
        ("x = 3, y = 3, rul = B36/S23\nbo$2bo$3o!", "line 1"),
        ("x = 3, y = 3\nbo$2bo$\n", "line 2: the file is cut short"),
        ("x = 3, y = 3, rule = B3/S2", "cut short"),
        ("x = 3, y = 3\nbo$2b?$3o!", "line 2: unexpected '\\?'"),
        ("x = 3, y = 3\nBO$2BO$3O!", "lower case"),
        ("x = 3, y = 3\nbo$0bo$3o!", "count of 0"),
        ("x = 3, y = 3\nbo$2bo$3!", "line 2"),
        (f"x = 3, y = 3\n{10**30}bo$\n2b?$3o!", "line 3: unexpected '\\?'"),
        (f"x = 3, y = 3\n{10**30}bo$\n23", "line 3: the runs stop"),
        ("b?o$\n2bo$3o!", "line 1"),
        ("#CXRLE Pos=1;2\nx = 1, y = 1\no!", "line 1: '1;2' is not"),
        ("#CXRLE Gen=-4\nx = 1, y = 1\no!", "negative"),
        ("[M2] (gol", "cut short"),
        ("[M2] (golly 4.0)\n*$\n**$\n", "cut short"),
        ("[M2]\n*$\n4 1 0 0\n", "line 3"),
        ("[M2]\n*$\n5 1 0 0 0\n", "line 3.*wrong size"),
        ("[M2]\n*********$\n", "line 2.*larger"),
        ("[M2]\n1 0 2 0 0\n", "line 2.*state"),
        ("[M2]\n#R LifeHistory\n1 0 7 0 0\n", "line 3: .*cell state"),
        ("#Life 1.05\n#P 1\n*\n", "line 2"),
        ("#Life 1.05\n#P 0 0\n*?*\n", "line 3"),
        ("#Life 1.06\n1 2\n3\n", "line 3"),
        ("!Name: x\n.O.\n.O?\n", "line 3"),
        (".O?\n.O.\n", "line 1"),
        ("O\n O\nOOO\n", "line 2.*indented"),
        ("x = 3, y = 3\n3o$2bo$b", "cut short"),
        ("x = 3, y = 3\nbo$2bo$3o\nsorry!", "line 3: unexpected 's'"),
        ("x = 3, y = 3\nvA$wA!", "line 2: 'vA' is cell state 169"),
        ("#CXRLE Pos=5,5\nGen=100\nx = 1, y = 1\no!", "line 2.*out of place"),
        ("rule = B36/S23\nx = 1, y = 1\no!", "line 1.*out of place"),
        ("#CXRLE Gen=1 000\no!", "line 1: this should read"),
        ("#C Hi x = 3, y = 3, rule = B36/S23 bo$\n2bo$3o!", "line 1.*joined"),
        ("#Life 1.06 0 -1\n1 0\n", "line 1.*joined"),
        ("#Life 1.05 #P 0 0 .* ..* ***", "line 1.*joined"),
        ("[M2] (golly 4.2) .*$..*$***$ 4 0 0 0 1\n", "line 1.*joined"),
        ("[M2] (golly 4.2)\n#R B38/S", "cut short"),
        ("[M2] (golly 4.2)\n.*$..", "cut short"),
        ("generation,population\n0,36\n1,39\n", "unknown format"),
        ("Shopping list\n***\n", "unknown format"),
        ("!Name: g\n***garbage\n..O\nOOO", "line 2"),
        ("!Name: a\nOO\n!Name: b\nOO\n", "line 3: a second pattern"),
        ("#Life 1.06\n0 0\n#Life 1.06\n1 1\n", "line 3: a second pattern"),
        ("xp2_7\nblinker\n", "line 2"),
        ("xs5_33", "4 cells"),
        ("xp2_7y", "not the apgcode"),
        ("yl144_1_16_afb5f3db909e60548f086e22ee3353ac", "not the apgcode"),
        ("xs4_33\nxp2_7\n", "line 2"),
    ],
)
def test_refusals_name_line_and_cause(text, message):
    with pytest.raises(FormatError, match=message):
        hashlife.loads(text)


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress, lzma.compress])
def test_no_part_of_a_damaged_archive_loads(pack):
    packed = pack(hashlife.load("acorn")[900].dumps("lif").encode())
    middle = len(packed) // 2
    with_a_byte_changed = packed[:middle] + b"?" + packed[middle + 1 :]
    for damaged in (packed[:-1], packed[:middle], with_a_byte_changed):
        with pytest.raises(FormatError, match=r"cut short|damaged"):
            hashlife.loads(damaged)


def test_our_macrocell_file_is_refused_wherever_it_is_cut():
    text = hashlife.load("r-pentomino")[60].replace(name="", comments=[]).dumps("mc")
    for length in range(len(text) - 1):
        with pytest.raises(hashlife.HashlifeError):
            hashlife.loads(text[:length])


def test_comments_are_no_damage_to_a_macrocell_file_but_a_changed_cell_is():
    pattern = hashlife.load("acorn")[99]
    text = pattern.dumps("mc")
    assert hashlife.loads(text.replace("\n4 ", "\n\n#C Mine.\n4 ")) == pattern
    with pytest.raises(FormatError, match="checksum"):
        hashlife.loads(text.replace(".*$", "**$", 1))


@pytest.mark.parametrize(
    ("text", "doubt"),
    [
        ("[M2]\n*$\n**$\n", "cut short"),
        ("x = 2, y = 1\n2o", "cut short"),
        ("x = 2, y = 3\n2o!", "2×1, but its header says 2×3"),
        ("x = 1, y = 1\n2o!", "2×1, but its header says 1×1"),
    ],
)
def test_what_may_be_damage_brings_a_warning(text, doubt):
    with pytest.warns(hashlife.HashlifeWarning, match=doubt):
        assert hashlife.loads(text).population == 2


# In quadratic time, a file with this many repeats would take from minutes to hours.
MANY = 150_000


def test_a_long_repetitive_pattern_is_read():
    assert hashlife.loads("o$" * MANY).population == MANY
    assert hashlife.loads("#Life 1.06\n" + "1 1\n" * 4 * MANY + "0 0").population == 2
    continued = hashlife.loads("#C a\n" + "#C+ and so on\n" * MANY + "o!")
    assert continued.comments == ("a" + " and so on" * MANY,)


@pytest.mark.parametrize(
    ("start", "repeated", "end"),
    [("#CXRLE ", "a", "?\no!"), ("x = 3", " ", "?\n"), ("```", " ", "?\n")],
)
def test_a_long_repetitive_line_is_refused(start, repeated, end):
    with pytest.raises(FormatError, match="line 1"):
        hashlife.loads(start + repeated * 8 * MANY + end)


def test_a_title_below_plaintext_comments_is_no_row():
    assert set(hashlife.loads("!Name: x\nA title\n.O\n..O\nOOO")) == GLIDER


def test_prose_that_begins_like_a_heading_does_not_end_a_rules_description():
    description = "@TABLE is below, where\nx = 1 is a head."
    table = "@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n1,0,0,0,0,2"
    pattern = hashlife.loads(f"x = 1, y = 1, rule = Own\nA!\n@RULE Own\n{description}\n{table}\n")
    assert pattern[1].state_counts == {2: 1}


def test_the_callers_rule_replaces_the_files_rule_and_grid():
    torus = "x = 3, y = 1, rule = LifeHistory:T9,9\nABA!"
    assert hashlife.loads(torus, rule="Life") == Pattern.from_cells([(0, 0), (2, 0)])


def test_a_short_file_of_vast_runs_is_built_as_a_tree():
    assert hashlife.loads("999999999999o!").population == 999_999_999_999
    assert hashlife.loads(f"{2**64}o!").bounding_box == (0, 0, 2**64, 1)
    stairs = hashlife.loads("".join(f"{n}b{10**15}o$" for n in range(1, 300)) + "!")
    assert stairs.population == 299 * 10**15


@pytest.mark.parametrize(
    "text",
    [
        f"{10**40}o!",
        "9" * 10**6 + "bo!",
        "#CXRLE Gen=" + "9" * 19_999 + "\no!",
        "#Life 1.06\n0 " + "9" * 30_000,
        "[M2]\n99999999999999999999999 0 0 0 0\n",
        "Words\n" * 300_000 + "o!",
    ],
    ids=range(6),  # The texts are too long to be names.
)
def test_input_past_the_limits_is_refused(text):
    with pytest.raises(LimitError, match="limit"):
        hashlife.loads(text)


def test_an_archive_or_stream_is_read_only_up_to_the_limit(tmp_path):
    text = b"o" + b" " * 300_000 + b"$o!"
    (tmp_path / "bomb").write_bytes(gzip.compress(text))
    for source in (tmp_path / "bomb", io.BytesIO(text)):
        with pytest.raises(LimitError, match="--max-size"):
            hashlife.load(source, max_size="100K")
    assert hashlife.load(tmp_path / "bomb").population == 2


def test_names_files_and_codes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert hashlife.load("Glider Gun") == hashlife.load("gosper-gun")
    assert hashlife.load("xs4_33") == hashlife.load("block")
    (tmp_path / "block").write_text("3o!")
    assert hashlife.load("block") == hashlife.load("blinker")
    with pytest.raises(hashlife.FileError, match="did you mean gosper-gun"):
        hashlife.load("gospergn")
    with pytest.raises(hashlife.FileError, match="folder"):
        hashlife.load(tmp_path)


ODD_BYTES = [b"\n", b"\0", b"\xff", "²٣".encode(), b"9" * 25]
KEYWORDS = [b"#P", b"#R ", b"#G ", b"#CXRLE Pos=", b"[code]", b"```", b"[M2]\n", b"1 1 0 0 1\n"]
SYMBOLS = [symbol.encode() for symbol in "$!#-,=:/ 0oyA*."]


def mangled(original, chance):
    """The file with up to four pieces inserted, deleted or replaced at random."""
    data = bytearray(original)
    for _ in range(chance.randint(0, 4)):
        start = chance.randint(0, len(data))
        new_piece = chance.choice([b"", *ODD_BYTES, *KEYWORDS, *SYMBOLS])
        old_length = chance.choice([0, 0, 1, 5])
        data[start : start + old_length] = new_piece
    return data


@pytest.mark.parametrize("kind", [*TEXTS, "gzip", "bzip2", "xz", "UTF-16"])
def test_only_our_errors_come_out_of_a_mangled_file(kind):
    original = TEXTS[kind].encode() if kind in TEXTS else HABITS[kind](RLE)
    # A checksum would have nearly every mangled macrocell file refused before its nodes were read.
    original = original.replace(b"(hashlife) xxh3", b"")
    chance = random.Random(kind)
    tries = 600
    loaded = 0
    for _ in range(tries):
        with warnings.catch_warnings(action="ignore"), contextlib.suppress(hashlife.HashlifeError):
            pattern = hashlife.loads(mangled(original, chance))
            assert hashlife.loads(pattern.dumps("mc")) == pattern
            loaded += 1
    assert 0 < loaded < tries


def is_utf8(data):
    return data.decode(errors="ignore").encode() == data


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_a_name_in_any_script_is_read_as_it_was_written(encoding):
    alphabets = ["é°×÷Ññüß€…“”— ab.#!$", "é", "°ü"]
    if encoding != "cp1252":
        alphabets += ["生命游戏的一个图案", "Жизнь игра", "π≈→😀²\ufffd x"]
    chance = random.Random(encoding)
    block = hashlife.load("block").replace(comments=[])
    for _ in range(150):
        alphabet = chance.choice(alphabets)
        length = chance.choice([1, 2, 5, 12, 60])
        named = block.replace(name="a" + "".join(chance.choices(alphabet, k=length)))
        data = named.dumps(chance.choice(["rle", "mc", "cells"])).encode(encoding)
        if encoding == "cp1252" and is_utf8(data):
            continue  # No reader could tell which of the two was meant.
        loaded = hashlife.loads(data)
        assert (loaded, loaded.name) == (block, named.name)


@pytest.mark.parametrize(
    "data",
    [
        b"o!",
        "État initial\no!".encode(),
        "État initial\no!".encode("cp1252"),
        "!シミュレーション、ライフ\nO".encode("shift-jis"),
        "#C Müller\no!".encode("cp437"),
        "\ufeff#N é\n".encode() + "#C é\no!".encode("cp1252"),
        "#C é\no!\0\0\0".encode(),
    ],
)
def test_odd_encodings_still_open(data):
    assert set(hashlife.loads(data)) == {(0, 0)}


@pytest.mark.parametrize(
    "comment", [b"G\xf6del", b"\x81", "シミュレーション、".encode("shift-jis")]
)
@pytest.mark.parametrize("space", [b" ", b"\xa0"])
def test_a_comment_in_another_encoding_changes_no_cell_and_no_rule(comment, space):
    for text in ["#R 23/36\n#P -5 -3\no!", "#CXRLE Pos=-5,-3\nx = 1, y = 1, rule = B36/S23\no!"]:
        pattern = hashlife.loads(b"#C " + comment + b"\n" + text.encode().replace(b" ", space))
        assert (set(pattern), pattern.rule) == ({(-5, -3)}, "B36/S23")


@pytest.mark.parametrize(
    ("title", "encoding"), [("滑翔机", "utf-8"), ("滑翔机", "utf-16"), ("“Glider”", "cp1252")]
)
@pytest.mark.parametrize("end", ["", "\n"])
def test_a_title_in_any_script_does_not_hide_the_encoding(title, encoding, end):
    pattern = hashlife.loads(f"{title}\n#N Gödel\nx = 1, y = 1\no!{end}".encode(encoding))
    assert (pattern.population, pattern.name) == (1, "Gödel")


def test_plain_ascii_is_not_decoded(monkeypatch):
    monkeypatch.setitem(sys.modules, "bs4.dammit", None)  # Importing the decoder would now fail.
    assert hashlife.loads("bo$2bo$3o!".encode("utf-8-sig")).population == 5


@pytest.mark.parametrize(
    "action",
    [
        lambda: hashlife.loads("x = 1, y = 1\n2o!"),
        lambda: hashlife.Engine().load(io.BytesIO(b"[M2]\n*$\n**$\n")),
        lambda: hashlife.load("block").shift(10**10, 0).dumps(),
        lambda: hashlife.save(hashlife.load("block").shift(10**10, 0), io.BytesIO()),
        lambda: hashlife.load("block", rule="HighLife").save(io.BytesIO(), "cells"),
    ],
)
def test_a_warning_points_at_the_caller(action):
    with pytest.warns(hashlife.HashlifeWarning) as caught:
        action()
    [warning] = caught
    assert (warning.filename, warning.lineno) == (__file__, action.__code__.co_firstlineno)


@pytest.mark.parametrize("gap", [0, 300, 2**33])
@pytest.mark.parametrize("comment", ["", "a long text " * 100], ids=["short", "long"])
def test_runs_are_put_in_place_wherever_they_begin(gap, comment):
    """The kernel builds them in a square around the origin, whose side depends on the text."""
    for x in (0, -128, 127, 129, 2**31 - 1, -(2**31), 2**32 + 5):
        for y in (x, x + 1, 0):
            text = f"#C {comment}\n#CXRLE Pos={x},{y}\nx = 0, y = 0\n2o${gap + 1}bo!"
            assert set(hashlife.loads(text)) == {(x, y), (x + 1, y), (x + gap + 1, y + 1)}

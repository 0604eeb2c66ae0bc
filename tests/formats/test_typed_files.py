"""Pictures, lists, headers and rule lines as people type them, and what must not vanish."""

import bz2
import gzip
import io
import lzma
import warnings

import pytest

import hashlife
from hashlife import FormatError, HashlifeWarning, Pattern, RuleError
from helpers import ROOT, bgolly, command, needs_golly, records
from shapes import GLIDER, TURNS

RUNS = "bo$2bo$3o!"


def typed_picture(cells, dead, live, between=""):
    rows = ((live if (x, y) in cells else dead for x in range(3)) for y in range(3))
    return "".join(between.join(row) + "\n" for row in rows)


@pytest.mark.parametrize("between", ["", " ", ",", ", ", "\t", ";"])
@pytest.mark.parametrize("symbols", [".O", ".#", ".x", "-X", "01", ".0", "_@", "-#", "□■", ".+"])
def test_a_picture_is_rows_of_two_symbols(symbols, between):
    for orientation in TURNS:
        turned = Pattern.from_cells(GLIDER).transform(orientation)
        cells = set(turned.shift(-turned.bounding_box.x, -turned.bounding_box.y))
        for heading in ("", "!Name: Glider\n", "# A glider\n", "My glider\n"):
            assert set(hashlife.loads(heading + typed_picture(cells, *symbols, between))) == cells


@pytest.mark.parametrize(
    ("text", "cells"),
    [
        ("##\n##\n", {(0, 0), (1, 0), (0, 1), (1, 1)}),
        ("#.#\n...\n", {(0, 0), (2, 0)}),
        (".#\n..#\n###", GLIDER),
        ("########\n# Mine\n#\n.O\n..O\nOOO", GLIDER),
        (".o\n..X\nO*O", GLIDER),
        ("000\n000\n", set()),
        ("! A ship\n2k2h@!\n.O\n2.O\n3O\n", GLIDER),
        ("@!\n\nO\n\n.\n12.O", {(0, 0), (12, 3)}),
        ("! g\n.O\n2.O\n3O\n", GLIDER),
        ("#OOO.\n.O.\n..O\nOOO", GLIDER),
        ("! Counted\n2.2O\n", {(2, 0), (3, 0)}),
        ("x,y\n1,0\n2,1\n0,2\n1,2\n2,2\n", GLIDER),
        ("x,y,\n1,0,\n2,1,\n0,2,\n1,2,\n2,2,\n,,\n", GLIDER),
        ('"X";"Y"\n1;0\n2;1\n0;2\n1;2\n2;2\n', GLIDER),
        ("(1, 0)\n(2, 1),\n(0, 2), (1, 2)\n(2,2)", GLIDER),
        ("[(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]", GLIDER),
    ],
)
def test_pictures_and_lists(text, cells):
    assert set(hashlife.loads(text)) == cells


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("oXo\nooX\nXXX", "'X' and 'o', and it is not clear which is dead"),
        ("!Name: a\nO*O\nOO*", "not clear which is dead"),
        (".-.\n..-\n---", "not clear which is dead"),
        (".#.\n..O\n###", "line 2.*one dead and one live symbol"),
        (".!.\n..!\n!!!", "unknown format"),
        ("# Mine\n#\n.#\n..#\n###", "line 2.*a row of cells or an ornament"),
        ("Glider\n######\n.#.\n..#\n###", "line 2.*a row of cells or an ornament"),
        ("Glider\n######\n", "unknown format"),
        ("####\n#  #\n#  #\n####\n", "line 2.*not a row"),
        ("#O#\n##O\nOOO\n", "line 1.*not a row"),
        ("!Name: x\n#..\n.O.\n", "line 2.*not a row"),
        ("###\n# a\n###\n.#.\n..#\n###\n", "line 1.*ornament"),
        ("Notes\n#####\n\n#####\n", "line 2.*ornament"),
        ("!c\n.o\n2.o\n3o\n", "unknown format"),
        (f"x = 3, y = 3, b = 36, s = 23\n{RUNS}", "gives a rule as 'b'"),
        ("O O O\nO O O\n", "gaps"),
        (". O .\n..O\n", "gaps"),
        ("100\n", "unknown format"),
        ("10\n110\n1\n", "unknown format"),
        ("1,000\n", "unknown format"),
        ("#Life 1.05\n#P 0 0\n...\n###\n", "line 4.*'#' begins a note"),
        ("row,column\n1,0\n", "line 1.*the columns are 'row,column'"),
        ("x,y\n#DIV/0!,0\n1,1\n", "line 2.*spreadsheet's error"),
        ("NaN,1,0\n0,0,1\n1,1,1\n", "line 1: unknown format"),
        ("x = 3, y = 3, a = b,bo$2bo$\n3o!", "the header's field 'a' has no end"),
        ("y,x\n1,0\n", "unknown format"),
        ("2k2h@!\n.O\n4k@!\nOO", "line 3.*not a dblife row"),
        ("#I ship 12 5 0 1 0\n", "line 1.*#I"),
        ("#Life 1.05\n#P 0 0\n**\n#I ship\n", "line 4.*#I"),
        (f"x = 3, y = 3, rules = B36/S23\n{RUNS}", "gives a rule as 'rules'"),
    ],
)
def test_what_is_unclear_is_refused_by_name(text, message):
    with pytest.raises(FormatError, match=message):
        hashlife.loads(text)


@pytest.mark.parametrize(
    "text",
    [
        f"x = 3, y = 3, color = (0, 128, 255), rule = B36/S23, alpha = 0.5\n{RUNS}",
        f"x = 3, y = 3, rule = B36/S23, name = Glider 2, note =\n{RUNS}",
        "x = 4, y = 3, rule = B36/S23, alpha = 1 2bo\n$3bo$b3o!",
        f"x = 3, y = 3, h = 0, v = 0, R = HighLife\n{RUNS}",
        f'x = 3, y = 3, rule = B36/S23, name = "A b, c" {RUNS}',
        f"x = 3, y = 3, rule = B36/S23 (wow!) {RUNS}",
        "x = 3, y = 3, rule = HighLifeHistory BA$2BA$3A!",
        f"x = 3, y = 3, rule = HighLife (B36/S23)\n{RUNS}",
        f"#Rule: B36/S23\nx = 3, y = 3\n{RUNS}",
        f"#Rule B3/S23\nx = 3, y = 3, rule = B36/S23\n{RUNS}",
        "#Life 1.05\n# rule = 23/36\n.*\n..*\n***",
        "!Name: Glider\n!Rule: HighLife\n.O\n..O\nOOO",
        "Rule: B36/S23\n.O\n..O\nOOO",
        "#RuleB36/S23\n.O\n..O\nOOO",
        "#Rule HighLife, by Nathan Thompson\n.O\n..O\nOOO",
        "!Rule: B36/S23.\n.O\n..O\nOOO",
        "[M2]\n#R B36/S23\n#Remark\n.*$..*$***$\n4 0 0 0 1\n",
        "#RHighLife\n.O\n..O\nOOO",
        "#R: B36/S23\n.O\n..O\nOOO",
        "[M2]\n#Rule B36/S23\n.*$..*$***$\n4 0 0 0 1\n",
    ],
)
def test_a_rule_is_found_wherever_it_is_stated(text):
    pattern = hashlife.loads(text)
    assert pattern.digest == Pattern.from_cells(GLIDER).digest
    assert pattern.without_marks().rule == "B36/S23"


@pytest.mark.parametrize(
    "line",
    [
        "#Rule NoSuchWorld",
        "#RW31",
        "!Rule: 345/2/400",
        "#Rule R2,C0,S2,B3",
        "#Rule B2/S34 hexagonal",
    ],
)
def test_a_labelled_rule_that_cannot_run_is_refused(line):
    with pytest.raises(RuleError, match="line 1"):
        hashlife.loads(f"{line}\nOOO")


def test_any_word_after_r_is_the_rule_of_a_macrocell_file():
    with pytest.raises(RuleError, match="NoSuchWorld"):
        hashlife.loads("[M2]\n#RNoSuchWorld\n*$\n")


def test_a_comment_gives_the_rule_only_if_nothing_else_does():
    for comment in (
        "#Reflector by Bob",
        "# Rule of thumb",
        "# rule changes",
        "#C rule B3/S23 glider",
        "#I found it",
        "#C Rule: Life",
    ):
        assert hashlife.loads(f"{comment}\n{RUNS}").rule == "B3/S23"
    assert hashlife.loads(f"#C Rule: never look back\n{RUNS}").rule == "B3/S23"
    for text in (f"#C Rule: B36/S23\n{RUNS}", f"{RUNS}\nRule: HighLife", "! rule 23/36\nOOO"):
        assert hashlife.loads(text).rule == "B36/S23"
    assert hashlife.loads(f"#C Rule: HighLife\nx = 3, y = 3, rule = B2/S\n{RUNS}").rule == "B2/S"
    for comments in (
        "#C Rule: NoSuchWorld",
        "#C Rule: Sand Dunes",
        "#C Rule: B36/S23\n#C Rule: B38/S23",
        "#C Rule B36/S23 has it too",
    ):
        with pytest.raises(RuleError, match=r"line.*--rule"):
            hashlife.loads(f"{comments}\n{RUNS}")


@pytest.mark.parametrize(
    "layout", ["{rle}\n{table}", "{table}\n{rle}", "[code]{table}[/code]\n[code]{rle}[/code]"]
)
def test_a_rule_of_the_files_own_is_not_taken_for_ours(layout):
    rle = f"x = 3, y = 3, rule = Seeds\n{RUNS}"
    table = "@RULE Seeds\n@TABLE\nn_states:2\nneighborhood:Moore\nsymmetries:none\n"
    still = hashlife.loads(layout.format(rle=rle, table=table))
    assert set(still[1]) == GLIDER
    assert hashlife.loads(f"{rle}\n{table}", rule="Life").comments == ()
    assert hashlife.loads(f"{rle}\n@RULE Another\n").rule == "B2/S"


def test_the_notes_after_the_runs_are_comments():
    pattern = hashlife.loads(f"#C First\n{RUNS} Found in 1969.\n```\n#C [[ ZOOM 4 ]]\n#N Glider\n")
    assert (pattern.name, pattern.comments) == (
        "Glider",
        ("First", "Found in 1969.", "[[ ZOOM 4 ]]"),
    )


@pytest.mark.parametrize(("stated", "read"), [(0, 0), (4, 4), (7, 7), (99, 7)])
def test_a_timelines_frame_has_its_own_generation(stated, read):
    text = (ROOT / "tests" / "faults" / "mc_timeline_frames.mc").read_text()
    first, frame = (hashlife.loads(text.replace("#G 7", f"#G {n}")) for n in (0, stated))
    assert (first.population, frame.generation, frame) == (48, read, first[read])
    with pytest.raises(FormatError, match="cut short"):
        hashlife.loads(text[: text.index("#FRAME 2")])


def test_a_header_may_give_position_and_generation():
    pattern = hashlife.loads("x = 1, y = 1, pos = -4,7, gen = 12\no!")
    assert (set(pattern), pattern.generation) == ({(-4, 7)}, 12)


@pytest.mark.parametrize(
    "text",
    [
        f"{RUNS}\n2o$2o!",
        "x = 3, y = 3\nbo$\n#C Wow!\n2bo$3o! x = 2, y = 1\n2o!",
        f"[code]{RUNS}[/code] or\n[code]x = 2, y = 1\n2o![/code]",
        f"{RUNS}\n#Life 1.06\n0 0",
    ],
)
def test_a_second_pattern_brings_a_warning(text):
    with pytest.warns(HashlifeWarning, match="second pattern at line"):
        assert set(hashlife.loads(text)) == GLIDER


@pytest.mark.parametrize("runs", ["3$4bo$5bo$3b3o!", RUNS, "4bo$5bo$3b3o!", "3$7bo$8bo$6b3o!"])
def test_a_dead_margin_is_no_damage(runs):
    assert hashlife.loads(f"x = 9, y = 9\n{runs}").population == 5


def test_a_lost_line_is_still_noticed():
    lines = hashlife.load("acorn")[3000].replace(name="", comments=[]).dumps().splitlines()
    for lost in range(3, len(lines) - 1):
        with pytest.warns(HashlifeWarning, match="may be damaged"):
            hashlife.loads("\n".join(lines[:lost] + lines[lost + 1 :]))


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress, lzma.compress])
@pytest.mark.parametrize("padding", [b"", b"\0" * 4, b"\r\n"])
def test_every_stream_of_an_archive_is_read(pack, padding):
    first, second = pack(b"#Life 1.06\n0 0\n"), pack(b"1 0\n2 0\n")
    assert hashlife.loads(first + padding + second + padding).population == 3
    for damaged in (second[:-3], second[:1] + b"?" + second[2:], second[:12] + b"?" + second[13:]):
        with pytest.raises(FormatError, match=r"cut short|damaged"):
            hashlife.loads(first + padding + damaged)


def test_rle_may_be_the_argument(tmp_path):
    assert set(hashlife.load(RUNS)) == GLIDER
    assert hashlife.load(f"x = 3, y = 3, rule = 23/36\n{RUNS}").rule == "B36/S23"
    assert records("run", RUNS, "--by", 4)[0]["bounding_box"]["x"] == 1
    assert records("identify", "3o!")[0]["name"] == "blinker"
    assert "single quotes" in command("info", "bo$2bo", status=1).stderr
    with pytest.raises(hashlife.FileError, match="no file"):
        hashlife.load(tmp_path / "3o!")


@pytest.mark.parametrize("format", ["rle", "mc", "cells"])
def test_any_number_of_comments_that_we_write_can_be_read(format):
    pattern = hashlife.load("block").replace(comments=["a"] * 210_000)
    assert hashlife.loads(pattern.dumps(format)).comments == pattern.comments


GOLLY_EDGES = [
    ("lif", Pattern.from_cells([(0, 0), (2**31 - 1, 0), (0, 1 - 2**31)]), False),
    ("lif", Pattern.from_cells([(0, 0), (2**31, 0)]), True),
    ("lif", Pattern.from_cells([(0, 0), (0, -(2**31))]), True),
    ("cells", Pattern.from_cells([(0, 0), (19_998, 0), (3, 1)]), False),
    ("cells", Pattern.from_cells([(0, 0), (19_999, 0), (3, 1)]), True),
    (
        "lif",
        Pattern.from_cells([(0, 0)], "B36/S23").replace(name="N", comments=["1 " * 20_000]),
        False,
    ),
    ("rle", Pattern.from_cells([(0, 0)]).replace(comments=["oé" * 20_000]), False),
    ("mc", Pattern.from_cells([(0, 0)]).replace(comments=["*é" * 20_000]), False),
    ("cells", Pattern.from_cells([(0, 0)]).replace(comments=["O" * 50_000]), False),
]


@pytest.mark.parametrize(("format", "pattern", "is_misread"), GOLLY_EDGES)
def test_what_golly_would_misread_brings_a_warning(format, pattern, is_misread):
    with warnings.catch_warnings(record=True, action="always") as caught:
        pattern.save(file := io.BytesIO(), format)
    assert ["Golly misreads" in str(warning.message) for warning in caught] == [True] * is_misread
    assert hashlife.loads(file.getvalue()) == pattern


@needs_golly
@pytest.mark.filterwarnings("ignore:Golly misreads")
@pytest.mark.parametrize(("format", "pattern", "is_misread"), GOLLY_EDGES)
def test_golly_does_misread_those(tmp_path, format, pattern, is_misread):
    pattern.save(ours := tmp_path / f"in.{format}")
    assert (hashlife.load(bgolly(ours, tmp_path / "out.mc")) != pattern) == is_misread

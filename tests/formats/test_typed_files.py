"""Pictures, lists, headers and rule lines as people type them. No cell or rule may be lost."""

import bz2
import gzip
import lzma

import pytest

import hashlife
from hashlife import FormatError, HashlifeWarning, Pattern, RuleError
from helpers import ROOT, command, records
from shapes import GLIDER, TURNS

RUNS = "bo$2bo$3o!"


def typed_picture(cells, dead, live, between):
    """The cells of a 3×3 square, drawn in two symbols with a separator between them."""
    picture = ""
    for y in range(3):
        row = [live if (x, y) in cells else dead for x in range(3)]
        picture += between.join(row) + "\n"
    return picture


@pytest.mark.parametrize("between", ["", " ", ",", ", ", "\t", ";"])
@pytest.mark.parametrize("symbols", [".O", ".#", ".x", "-X", "01", ".0", "_@", "-#", "□■", ".+"])
def test_a_picture_is_rows_of_two_symbols(symbols, between):
    dead, live = symbols
    for orientation in TURNS:
        turned = Pattern.from_cells(GLIDER).transform(orientation)
        cells = set(turned.shift(-turned.bounding_box.x, -turned.bounding_box.y))
        picture = typed_picture(cells, dead, live, between)
        for heading in ("", "!Name: Glider\n", "# A glider\n", "My glider\n"):
            assert set(hashlife.loads(heading + picture)) == cells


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
        ("#.#\nA title\n.#.\n..#\n", "line 2.*not a row"),
        ("#..\n#..\nA title\n.#.\n..#\n", "line 3.*not a row"),
        ("#.#\nA title\n#..\n#..\n", "line 2.*not a row"),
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
        f"!Rule: HighLife\nx = 3, y = 3\n{RUNS}",
        f"!Rule: HighLife\n{RUNS}",
        "!Rule: HighLife\n1 0\n2 1\n0 2\n1 2\n2 2\n",
        "!Rule: HighLife\nxq4_456",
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


@pytest.mark.parametrize(
    "comment",
    [
        "#Reflector by Bob",
        "# Rule of thumb",
        "# rule changes",
        "#C rule B3/S23 glider",
        "#I found it",
        "#C Rule: Life",
        "#C Rule: never look back",
    ],
)
def test_a_comment_that_names_no_other_rule_leaves_life(comment):
    assert hashlife.loads(f"{comment}\n{RUNS}").rule == "B3/S23"


def test_a_comment_gives_the_rule_only_if_nothing_else_does():
    for text in (f"#C Rule: B36/S23\n{RUNS}", f"{RUNS}\nRule: HighLife", "! rule 23/36\nOOO"):
        assert hashlife.loads(text).rule == "B36/S23"
    assert hashlife.loads(f"#C Rule: HighLife\nx = 3, y = 3, rule = B2/S\n{RUNS}").rule == "B2/S"


@pytest.mark.parametrize(
    "comments",
    [
        "#C Rule: NoSuchWorld",
        "#C Rule: Sand Dunes",
        "#C Rule: B36/S23\n#C Rule: B38/S23",
        "#C Rule B36/S23 has it too",
    ],
)
def test_comments_that_leave_the_rule_in_doubt_are_refused(comments):
    with pytest.raises(RuleError, match=r"line.*--rule"):
        hashlife.loads(f"{comments}\n{RUNS}")


# This rule has a well-known name. Its table is empty, so under it no cell ever changes.
FALSE_SEEDS = "@RULE Seeds\n@TABLE\nn_states:2\nneighborhood:Moore\nsymmetries:none\n"
GLIDER_IN_SEEDS = f"x = 3, y = 3, rule = Seeds\n{RUNS}"


@pytest.mark.parametrize(
    "layout", ["{rle}\n{table}", "{table}\n{rle}", "[code]{table}[/code]\n[code]{rle}[/code]"]
)
def test_a_files_own_rule_wins_over_a_known_rule_of_that_name(layout):
    pattern = hashlife.loads(layout.format(rle=GLIDER_IN_SEEDS, table=FALSE_SEEDS))
    assert set(pattern[1]) == GLIDER


def test_a_files_own_rule_is_ignored_if_it_is_not_the_one_in_use():
    assert hashlife.loads(f"{GLIDER_IN_SEEDS}\n{FALSE_SEEDS}", rule="Life").comments == ()
    assert hashlife.loads(f"{GLIDER_IN_SEEDS}\n@RULE Another\n").rule == "B2/S"


def test_a_file_is_not_saved_over_if_its_bang_comments_were_skipped(tmp_path):
    path = tmp_path / "glider.rle"
    path.write_text(f"!Found in 1969.\nx = 3, y = 3\n{RUNS}")
    with pytest.raises(hashlife.FileError, match="would lose the text around the pattern"):
        hashlife.load(path).save(path)


def test_an_end_mark_on_its_own_line_is_no_skipped_comment(tmp_path):
    path = tmp_path / "glider.rle"
    path.write_text("bo$2bo$3o\n!\n")
    hashlife.load(path).save(path)
    assert set(hashlife.load(path)) == GLIDER


def test_the_notes_after_the_runs_are_comments():
    pattern = hashlife.loads(f"#C First\n{RUNS} Found in 1969.\n```\n#C [[ ZOOM 4 ]]\n#N Glider\n")
    assert pattern.name == "Glider"
    assert pattern.comments == ("First", "Found in 1969.", "[[ ZOOM 4 ]]")


TIMELINE = ROOT / "tests" / "faults" / "mc_timeline_frames.mc"  # Its last frame is generation 7.


@pytest.mark.parametrize(("stated", "loaded"), [(0, 0), (4, 4), (7, 7), (99, 7)])
def test_a_timelines_frame_has_its_own_generation(stated, loaded):
    text = TIMELINE.read_text()
    first = hashlife.loads(text.replace("#G 7", "#G 0"))
    frame = hashlife.loads(text.replace("#G 7", f"#G {stated}"))
    assert first.population == 48
    assert frame.generation == loaded
    assert frame == first[loaded]


def test_a_timeline_that_lacks_some_frames_is_refused():
    text = TIMELINE.read_text()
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
    # The first two lines are the header. Only a line between the first and last runs is lost.
    for lost in range(3, len(lines) - 1):
        with pytest.warns(HashlifeWarning, match="may be damaged"):
            hashlife.loads("\n".join(lines[:lost] + lines[lost + 1 :]))


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress, lzma.compress])
@pytest.mark.parametrize("padding", [b"", b"\0" * 4, b"\r\n"])
def test_every_stream_of_an_archive_is_read(pack, padding):
    first = pack(b"#Life 1.06\n0 0\n")
    second = pack(b"1 0\n2 0\n")
    assert hashlife.loads(first + padding + second + padding).population == 3

    cut_short = second[:-3]
    with_bad_magic = second[:1] + b"?" + second[2:]
    with_bad_data = second[:12] + b"?" + second[13:]
    for damaged in (cut_short, with_bad_magic, with_bad_data):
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
    # These are more lines than the limit for titles.
    pattern = hashlife.load("block").replace(comments=["a"] * 210_000)
    assert hashlife.loads(pattern.dumps(format)).comments == pattern.comments

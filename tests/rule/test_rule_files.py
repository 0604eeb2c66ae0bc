"""Golly's rule files: what they mean, where they are found, and how they are kept."""

import pickle

import pytest

import hashlife
from automata import state_soup
from hashlife import Pattern, Rule, RuleError, Run
from helpers import ROOT, assert_as_in_golly, command, from_states, needs_golly, states_of

# State 1 moves east, and leaves state 2 behind.
CRAWL = "@RULE Crawl\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n000011\n"
CRAWL += "100002\n100022\n@COLORS\n2 1 2 3\n@NAMES\n1 the head\n"
CRAWLER = "x = 1, y = 1, rule = Crawl\nA!\n"


@needs_golly
def test_bound_variables_take_their_values_in_gollys_order(tmp_path):
    text = "@RULE Bound\n@TABLE\nn_states:4\nneighborhood:vonNeumann\nsymmetries:rotate4reflect\n"
    text += "var a={2,1,3}\nvar b={1,3,2}\nvar c={0,a}\n"
    text += "3,a,b,0,0,a\n0,b,a,a,c,b\nc,a,0,a,0,a\n1,c,b,0,0,0\n"
    (tmp_path / "Bound.rule").write_text(text)
    start = from_states(state_soup(3, 4, 40, 40), tmp_path / "Bound.rule")
    for name in ("in.rle", "in.mc"):
        start.save(tmp_path / name)
        assert_as_in_golly(start[9], tmp_path / name, tmp_path, rules=tmp_path)


def test_a_rule_is_found_in_each_place(tmp_path, monkeypatch):
    folder = tmp_path / "rules"
    folder.mkdir()
    source = tmp_path / "a.rle"
    source.write_text(CRAWLER)
    (folder / "Crawl.rule").write_text(CRAWL)
    with pytest.raises(RuleError, match=rf"no 'Crawl.rule' in .*{tmp_path.name}.*HASHLIFE_RULES"):
        hashlife.load(source)
    found = [hashlife.loads(CRAWLER + CRAWL), hashlife.load(source, rule=folder / "Crawl.rule")]
    found.append(hashlife.loads("".join(f"> {line}\n" for line in (CRAWLER + CRAWL).splitlines())))
    found.append(hashlife.load(source.rename(folder / "a.rle")))
    monkeypatch.setenv("HASHLIFE_RULES", str(folder))
    found.append(hashlife.loads(CRAWLER))
    for pattern in found:
        assert pattern[10**12].state_counts == {1: 1, 2: 10**12}
        assert (pattern.rule.colours[2], pattern.rule.state_names) == ((1, 2, 3), {1: "the head"})


@pytest.mark.parametrize("name", ["../Crawl", "../Crawl.rule", "{}/Crawl.rule", "{}/Crawl"])
def test_a_name_in_a_file_is_never_a_path(tmp_path, monkeypatch, name):
    (tmp_path / "Crawl.rule").write_text(CRAWL)
    (tmp_path / "in").mkdir()
    monkeypatch.chdir(tmp_path / "in")
    source = tmp_path / "in" / "a.mc"
    source.write_text(f"[M2]\n#R {name.format(tmp_path)}\n1 1 0 0 0\n")
    with pytest.raises(RuleError):
        hashlife.load(source)


@pytest.mark.parametrize("fate", ["gone", "changed"])
def test_what_is_saved_needs_no_rule_file(tmp_path, fate):
    file = tmp_path / "Crawl.rule"
    file.write_text(CRAWL)
    start = Pattern.from_cells([(0, 0)], file)
    with Run(start, checkpoint=tmp_path / "kept") as run:
        later = run.advance_to(9)
    for name in ("a.rle", "a.mc"):
        later.save(tmp_path / name)
    with pytest.warns(hashlife.HashlifeWarning, match=r"Golly .* without Crawl\.rule"):
        later.save(tmp_path / "a.rle.gz")
    pickled = pickle.dumps((later, later.rule))
    file.unlink() if fate == "gone" else file.write_text(CRAWL.replace("100022", "100020"))
    assert pickle.loads(pickled) == (later, later.rule)
    for name in ("a.rle", "a.mc", "a.rle.gz", "kept"):
        back = hashlife.load(tmp_path / name)
        assert back[5] == start[14]
        assert back.rule.colours == start.rule.colours
    assert hashlife.load(tmp_path / "a.mc", rule="Crawl:T40")[5].digest == start[14].digest
    command("convert", tmp_path / "a.rle", tmp_path / "a.rle")
    if fate == "changed":
        assert Rule(file) != start.rule
        with pytest.raises(hashlife.HashlifeError, match="checkpoint"):
            Run(Pattern.from_cells([(0, 0)], file), checkpoint=tmp_path / "kept")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("n_states:3", "n_states:257", "line 3: '257' must be a number from 2 to 256"),
        ("vonNeumann", "triangular", "line 4: 'triangular' must be"),
        ("none", "rotate8", "line 5: 'rotate8' must be"),
        ("100002", "10002", "line 7: a transition has 6 entries"),
        ("100002", "1,x,0,0,0,2", "line 7: 'x' is no state"),
        ("100002", "100003", "line 7: '3' must be a number from 0 to 2"),
        ("100002", "var a={1,2}\n1,0,0,0,0,a", "line 8: the result"),
        ("100002", "000002", "empty space gives birth"),
        ("@TABLE", "@TREE", "line 2: num_states"),
        ("@TABLE", "", "line 1: a rule file has"),
    ],
)
def test_a_bad_file_is_refused_with_its_line(tmp_path, old, new, message):
    file = tmp_path / "Crawl.rule"
    file.write_text(CRAWL.replace(old, new))
    with pytest.raises(RuleError, match=rf"Crawl.rule.*{message}"):
        Rule(file)


def test_a_tree_of_two_states_is_a_plain_rule():
    nodes = "1 0 0\n1 1 1\n2 0 0\n2 1 1\n3 2 2\n3 3 3\n4 4 5\n5 6 6\n"
    rule = Rule(f"@RULE East\n@TREE\nnum_states=2\nnum_neighbors=4\nnum_nodes=8\n{nodes}")
    assert Pattern.from_cells([(0, 0)], rule).identify().displacement == (1, 0)


@pytest.mark.parametrize("name", ["crawl.rle", "crawl.mc", "crawl.checkpoint", "crawl.pickle"])
def test_saved_files_with_their_rule_still_open(name):
    path = ROOT / "tests" / "saved" / "states" / name
    saved = pickle.loads(path.read_bytes()) if name.endswith("pickle") else hashlife.load(path)
    assert (saved.rule, saved.generation) == ("Crawl:T40,6", 9)
    assert states_of(saved[1]) == {(x, 0): 2 for x in range(10)} | {(10, 0): 1}


CRAWL_TABLE = CRAWL[CRAWL.index("n_states") : CRAWL.index("@COLORS")]

# In this tree, every cell takes the state of its west neighbour.
SLIDE_TREE = "num_states=3\nnum_neighbors=4\nnum_nodes=11\n1 0 0 0\n1 1 1 1\n1 2 2 2\n2 0 0 0\n"
SLIDE_TREE += "2 1 1 1\n2 2 2 2\n3 3 3 3\n3 4 4 4\n3 5 5 5\n4 6 7 8\n5 9 9 9\n"


def folder_of(path, files):
    path.mkdir(exist_ok=True)
    for name, text in files.items():
        (path / name).write_text(text)
    return path


def opened(folder, rule):
    source = folder / "pattern.rle"
    source.write_text(f"x = 1, y = 1, rule = {rule}\nA!\n")
    return hashlife.load(source)


@pytest.mark.parametrize(
    ("file", "text", "counts"),
    [("Old-a.table", CRAWL_TABLE, {1: 1, 2: 5}), ("Old-a.tree", SLIDE_TREE, {1: 1})],
)
@pytest.mark.parametrize("colours_file", ["Old-a.colors", "Old.colors"])
def test_an_old_file_is_found_with_its_colours(
    tmp_path, monkeypatch, file, text, counts, colours_file
):
    colours = "# Mine\ngradient = 9 9 9 7 7 7\ncolor=1 4 5 6  the head\n"
    rules = folder_of(tmp_path / "rules", {file: text, colours_file: colours})
    found = [opened(rules, "Old-a"), hashlife.loads("o!", rule=rules / file)]
    monkeypatch.setenv("HASHLIFE_RULES", str(rules))
    found.append(opened(tmp_path, "Old-a"))
    monkeypatch.delenv("HASHLIFE_RULES")
    found.append(hashlife.loads(found[0].dumps("mc")))
    for pattern in found:
        assert (pattern.rule, pattern[5].state_counts) == ("Old-a", counts)
        assert pattern.rule.colours[1:] == ((4, 5, 6), (7, 7, 7))


def test_a_rule_file_comes_before_an_old_file(tmp_path):
    folder_of(tmp_path, {"Crawl.rule": CRAWL, "Crawl.tree": SLIDE_TREE})
    assert opened(tmp_path, "Crawl")[5].population == 6


def test_a_bad_old_file_is_refused_with_its_line(tmp_path):
    folder_of(tmp_path, {"Crawl.table": CRAWL_TABLE.replace("100002", "100003")})
    with pytest.raises(RuleError, match=r"Crawl\.table, line 5"):
        opened(tmp_path, "Crawl")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("@RULE Crawl", "@RULE Crawl (second try)"),
        ("@RULE Crawl", "@RULE Crawl # by me"),
        ("@TABLE", "See the\n  @TABLE below, not a\n@TREE, and the\n@COLORS too.\n@TABLE"),
        ("@TABLE", "@TABLE as it once was\nn_states:2\n@RULE books\n@TABLE  "),
        ("@TABLE", "@TREE # It was too long.\nnum_states=2\n@TABLE"),
        ("@TABLE", "@TABLE # second try"),
        ("@TABLE", "@TABLE of mine"),
        ("@COLORS", "@COLORS # by me"),
        ("@COLORS", "@COLORS once\n0 9 9 9\n9 9 9 8 8 8\n@NAMES once\n2 old\n@COLORS"),
    ],
)
def test_remarks_and_prose_change_nothing(tmp_path, old, new):
    text = CRAWL.replace(old, new)
    folder_of(tmp_path, {"Crawl.rule": text})
    for rule in (Rule(text), opened(tmp_path, "Crawl").rule, hashlife.loads(CRAWLER + text).rule):
        assert (rule, rule.colours[2]) == (Rule(CRAWL), (1, 2, 3))
        assert rule.meaning.definition == Rule(CRAWL).meaning.definition


def test_a_rule_whose_heading_has_a_comment_may_stand_above_its_pattern():
    text = CRAWL.replace("@TABLE", "@TABLE # second try").partition("@COLORS")[0]
    assert hashlife.loads(text + CRAWLER).rule == Rule(CRAWL)


def test_a_file_needs_no_rule_line(tmp_path):
    folder_of(tmp_path, {"Crawl.rule": CRAWL.removeprefix("@RULE Crawl\n")})
    assert opened(tmp_path, "Crawl").rule == Rule(CRAWL)


@pytest.mark.parametrize(
    ("name", "file"),
    [
        ("wireworld", "WireWorld.rule"),
        ("JvN29:T9", "JvN29.rule"),
        ("Star Wars", "StarWars.rule"),
        ("Star Wars", "345_2_4.rule"),
        ("LifeHistory", "LifeHistory.rule"),
        ("Crawl", "Crawl.rule"),
        ("Crawl", "Crawl.colors"),
    ],
)
def test_a_file_of_colours_alone_recolours_the_rule(tmp_path, monkeypatch, name, file):
    monkeypatch.setenv("HASHLIFE_RULES", str(folder_of(tmp_path / "far", {"Crawl.rule": CRAWL})))
    usual = opened(tmp_path, name)
    text = "@RULE Any\n@COLORS\n1 7 8 9\n" if file.endswith(".rule") else "color = 1 7 8 9\n"
    folder_of(tmp_path, {file: text})
    pattern = opened(tmp_path, name)
    assert (pattern[3], pattern.rule.state_names) == (usual[3], usual.rule.state_names)
    background, _, *others = usual.rule.colours
    assert pattern.rule.colours == (background, (7, 8, 9), *others)
    assert Rule(tmp_path / file).colours == pattern.rule.colours

    # A saved pattern may carry its rule, which is recoloured too, but is not saved so.
    pattern.save(tmp_path / "saved.rle")
    assert pattern.dumps("rle") == usual.dumps("rle")
    if usual.rule.startswith(file.partition(".")[0]):
        assert hashlife.load(tmp_path / "saved.rle").rule.colours == pattern.rule.colours


def test_the_colours_of_such_a_file_show_in_a_picture(tmp_path):
    from PIL import Image

    folder_of(tmp_path, {"WireWorld.rule": "@RULE WireWorld\n@COLORS\n1 7 8 9\n"})
    opened(tmp_path, "WireWorld")
    command("show", tmp_path / "pattern.rle", "--theme", "rule", "-o", tmp_path / "a.png")
    with Image.open(tmp_path / "a.png") as picture:
        assert (7, 8, 9) in [colour for _, colour in picture.convert("RGB").getcolors()]


def test_a_nearer_rule_file_keeps_its_colours(tmp_path, monkeypatch):
    far = folder_of(tmp_path / "far", {"Crawl.rule": "@COLORS\n2 7 8 9\n"})
    monkeypatch.setenv("HASHLIFE_RULES", str(far))
    folder_of(tmp_path, {"Crawl.rule": CRAWL})
    assert opened(tmp_path, "Crawl").rule.colours[2] == (1, 2, 3)


def test_a_table_with_a_damaged_heading_is_not_taken_for_colours(tmp_path):
    folder_of(tmp_path, {"WireWorld.rule": CRAWL.replace("@TABLE", "@TABEL")})
    with pytest.raises(RuleError, match="and then a @TABLE or @TREE"):
        opened(tmp_path, "WireWorld")

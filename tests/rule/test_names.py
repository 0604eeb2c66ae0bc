"""A name means one rule, wherever it is given, and a pattern's cells fit their rule."""

import itertools
import json
import pickle
import shutil

import pytest
import xxhash

import hashlife
from hashlife import Pattern, Rule, RuleError, Run, load, loads
from hashlife.analysis import SoupSearch, identify_many
from hashlife.pattern import pattern_of, tree_of
from helpers import GOLLY_PATTERNS, ROOT, assert_as_in_golly, command, needs_golly, records
from visitor import Visitor

SAVED = ROOT / "tests" / "saved" / "states"


def table(name, trail=2):
    """State 1 moves east, and leaves the trail's state behind."""
    heading = f"@RULE {name}\n@TABLE\nn_states:4\nneighborhood:vonNeumann\nsymmetries:none\n"
    return heading + f"000011\n10000{trail}\n1000{trail}{trail}\n"


def one_cell(rule):
    return f"x = 1, y = 1, rule = {rule}\nA!\n"


def trail_of(pattern):
    """Which of the tables it is in."""
    assert pattern.rule.states == 4
    return pattern[1][0, 0]


def test_own_rule_then_beside_then_the_variable_then_a_nickname(tmp_path, monkeypatch):
    listed = tmp_path / "listed"
    listed.mkdir()
    monkeypatch.setenv("HASHLIFE_RULES", str(listed))
    source = tmp_path / "a.rle"
    source.write_text(one_cell("Lava"))
    assert load(source).rule == "12345/45678/8"
    (listed / "Lava.rule").write_text(table("Lava", 0))
    assert trail_of(load(source)) == trail_of(Pattern.from_cells([(0, 0)], "Lava")) == 0
    (tmp_path / "Lava.rule").write_text(table("Lava", 2))
    assert trail_of(load(source)) == 2
    source.write_text(one_cell("Lava") + table("Lava", 3))
    assert trail_of(load(source)) == 3


@pytest.mark.parametrize("name", ["Lava", "Maple", "B2alt", "W999", "HighLifeHistory", "Mine"])
@pytest.mark.parametrize("place", ["own", "beside"])
def test_a_name_means_the_same_wherever_it_is_given(tmp_path, name, place):
    source = tmp_path / "a.rle"
    if place == "own":
        source.write_text(one_cell(name) + table(name))
    else:
        source.write_text(one_cell("B3/S23"))
        (tmp_path / f"{name}.rule").write_text(table(name))
    text = f"{name}:T8,3"
    start = load(source)
    expected = Rule(f"{text}\n{table(name)}")
    visitor = Visitor(start)
    visitor.do(["cells", "rule", text])
    assert load(source, rule=text).rule == visitor.pattern.rule == expected
    assert start[0].shift(1, 0).replace(rule="Life").replace(rule=text).rule == expected
    assert load(source, rule=f"{name} (mine)").rule == expected.on_plane

    visitor.do("cells paste", content=one_cell(name).encode())
    assert (visitor.errors, visitor.notices, "piece" in visitor.texts) == ([], [], True)
    identity = load(source, rule=text).identify()
    for sources in ([source], [tmp_path], [start]):
        assert [each.identity for each in identify_many(sources, rule=text)] == [identity]
    assert records("identify", source, "--rule", text)[0]["kind"] == identity.kind


def test_each_of_many_patterns_has_the_rule_beside_it(tmp_path):
    for trail in (0, 2):
        folder = tmp_path / str(trail)
        folder.mkdir()
        (folder / "a.rle").write_text("o!")
        (folder / "Lava.rule").write_text(table("Lava", trail))
    for jobs in (1, 2):
        outcomes = identify_many([tmp_path], rule="Lava", to=64, jobs=jobs)
        kinds = [each.identity.kind for each in sorted(outcomes, key=lambda each: each.source)]
        assert kinds[0] == "spaceship" != kinds[1]


@pytest.mark.parametrize("text", ["B3/S23", "b3s23", "345/2/4", "W30", "LifeHistory"])
def test_a_rule_string_means_itself(tmp_path, monkeypatch, text):
    expected = Rule(text)
    (tmp_path / f"{text.replace('/', '_')}.rule").write_text(table(text))
    monkeypatch.setenv("HASHLIFE_RULES", str(tmp_path))
    source = tmp_path / "a.rle"
    source.write_text(one_cell(text))
    assert load(source).rule == Rule(text) == pickle.loads(pickle.dumps(expected)) == expected
    for own_name in ("Life", "B3/S23", "345/2/4"):
        assert loads(one_cell(text) + table(own_name)).rule == expected


def test_a_released_file_in_a_table_named_like_a_rule_string_opens():
    assert load(SAVED / "table-named-lifehistory.rle")[1].state_counts == {1: 1, 2: 10}


def test_a_file_that_states_no_rule_is_in_its_own_whatever_the_name():
    assert trail_of(loads("x = 1, y = 1\nA!\n" + table("B36/S23"))) == 2


def test_a_nickname_finds_its_file_however_it_is_typed(tmp_path):
    (tmp_path / "StarWars.rule").write_text(table("StarWars"))
    (tmp_path / "a.rle").write_text("o!")
    for name in ("StarWars", "star wars"):
        assert load(tmp_path / "a.rle", rule=name).rule == "StarWars"
        assert loads(one_cell(name) + table("StarWars")).rule == "StarWars"
        assert loads(one_cell(name) + table("starwars")).rule == "starwars"


@needs_golly
def test_gollys_own_table_for_life_is_life(monkeypatch):
    monkeypatch.setenv("HASHLIFE_RULES", str(GOLLY_PATTERNS.parent / "Rules"))
    assert (Rule("Life:T20"), Rule("LifeHistory").has_marks) == ("B3/S23:T20,20", True)


def test_a_file_that_the_viewer_opens_owes_nothing_to_the_one_before():
    visitor = Visitor(loads(one_cell("WireWorld") + table("WireWorld")))
    visitor.do("file open wire.rle", content=one_cell("WireWorld").encode())
    assert visitor.pattern.rule == Rule("WireWorld")


def test_many_patterns_are_not_read_ahead_for_their_rule():
    endless = (f"soup:a{n}" for n in itertools.count())
    assert next(identify_many(endless, rule="HighLife")).identity
    with pytest.raises(RuleError, match="not a known name"):
        identify_many(endless, rule="Nothing")


def test_a_file_of_colours_alone_hides_no_rule(tmp_path):
    for name in ("HighLife", "Mine"):
        (tmp_path / f"{name}.rule").write_text(f"@RULE {name}\n@COLORS\n1 1 2 3\n")
        (tmp_path / f"{name}.rle").write_text(one_cell(name))
    assert load(tmp_path / "HighLife.rle").rule == "B36/S23"
    with pytest.raises(RuleError, match=r"Mine\.rule' has no @TABLE"):
        load(tmp_path / "Mine.rle")


@pytest.mark.parametrize(("file", "name"), [("Mine", "Mine"), ("WireWorld (2)", "WireWorld_2_")])
def test_a_rule_file_goes_by_its_files_name(tmp_path, file, name):
    path = tmp_path / f"{file}.rule"
    path.write_text(table("WireWorld"))
    start = Pattern.from_cells([(0, 0)], path)
    assert start.rule == name
    for format in ("rle", "mc"):
        assert loads(start.dumps(format)) == start


@needs_golly
def test_golly_runs_a_renamed_copy_as_we_do(tmp_path):
    (tmp_path / "Mine.rule").write_text(table("WireWorld"))
    start = Pattern.from_cells([(0, 0)], tmp_path / "Mine.rule")
    start.save(tmp_path / "a.rle")
    assert_as_in_golly(start[9], tmp_path / "a.rle", tmp_path, rules=tmp_path)


def test_a_released_checkpoint_of_a_renamed_copy_resumes(tmp_path):
    text = "@RULE Crawl\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n"
    (tmp_path / "Copy.rule").write_text(text + "000011\n100002\n100022\n")
    start = loads("o!", rule=tmp_path / "Copy.rule")
    path = shutil.copy(SAVED / "renamed.checkpoint", tmp_path)
    for generation in (9, 20):
        with Run(start, checkpoint=path) as run:
            assert (run.latest, run.latest.generation) == (start[generation], generation)
            run.advance_to(20)


@pytest.mark.parametrize(
    "comment", ["#C rule Life({}:) is nice", "#C Rule: {}", "#R {}", "#C Rule: Life ({})"]
)
def test_a_comment_is_never_opened_as_a_path(tmp_path, monkeypatch, comment):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "x.rule").write_text(table("x"))
    (tmp_path / "Life(x.rule").write_text(table("x"))
    source = tmp_path / "a.rle"
    source.write_text(comment.format("x.rule") + "\nx = 1, y = 1\no!")
    try:
        assert load(source).rule == "B3/S23"
    except RuleError as error:
        assert "no 'x.rule.rule'" in str(error)  # noqa: PT017


@pytest.mark.parametrize("rule", ["{}/Two.rule", "Two"])
def test_a_checkpoint_of_soups_names_no_file(tmp_path, monkeypatch, rule):
    (tmp_path / "Two.rule").write_text(table("Two", 0).replace("n_states:4", "n_states:2"))
    monkeypatch.setenv("HASHLIFE_RULES", str(tmp_path))
    path = tmp_path / "c.json"
    SoupSearch("a", checkpoint=path).run(1)
    record = json.loads(path.read_text())
    record["found"]["rule"] = rule.format(tmp_path)
    record["xxh3"] = xxhash.xxh3_64_hexdigest(json.dumps(record["found"], sort_keys=True).encode())
    path.write_text(json.dumps(record))
    with pytest.raises(hashlife.FormatError, match="has been edited"):
        SoupSearch(checkpoint=path)


@pytest.mark.parametrize(
    "comment", ["# ~~~ ageing ~~~", "# ```", "# see [/code]", "2,0,0,0,0,2 # ~~~ [/code] ```"]
)
@pytest.mark.parametrize(
    "wrapper", ["{}", "```\n{}\n```\nThanks", "```\n{}```", "[code]{}[/code]\nThanks"]
)
def test_no_comment_ends_a_rule(comment, wrapper):
    rule = (
        table("Mine").replace("000011\n", f"{comment}\n000011\n").replace("100022\n", "1,0,0,0,2,2")
    )
    assert loads(wrapper.format(one_cell("Mine") + rule))[3].state_counts == {1: 1, 2: 3}


def test_a_description_does_not_end_a_rule():
    rule = table("Lava").replace("@TABLE", "Lava\n~~~~\n#CXRLE is Golly's\n@TABLE")
    assert trail_of(loads(one_cell("Lava") + rule)) == 2


def test_notes_before_a_rule_are_kept(tmp_path):
    path = shutil.copy(ROOT / "tests" / "real" / "notes_before_rule.rle", tmp_path)
    command("run", path, "--by", 1, "-o", path)
    assert (load(path).comments, load(path).state_counts) == (
        ("My notes on this pattern.",),
        {2: 3},
    )


def test_no_tree_makes_a_pattern_that_does_not_fit_its_rule():
    states = Pattern.from_array([[1, 0, 5]], "/2/6")
    for rule in ("B3/S23", "/2/3", "WireWorld", "Life:T9"):
        with pytest.raises(RuleError, match="does not have"):
            pattern_of(states.engine, tree_of(states), Rule(rule))
    ones = tree_of(states.crop(0, 0, 1, 1))
    assert pattern_of(states.engine, ones, Rule()) == loads("o!")


def test_an_odd_generation_loses_its_phase_with_its_rule():
    odd = loads("3o!", rule="B03/S23")[1]
    expected = Pattern.from_cells(odd)
    for life in (odd.select(1, "Life"), odd.replace(rule="Life")):
        assert life == expected
        assert (life | load("block").shift(50, 0))[5] == expected[5] | load("block").shift(50, 0)
        assert loads(life.dumps("cells")) == expected

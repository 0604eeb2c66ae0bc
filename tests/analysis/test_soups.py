"""Seeded soups, and their census."""

import hashlib
import json
import math
import pickle
import shlex
import shutil
import time
from collections import Counter

import numpy as np
import pytest

import hashlife
from hashlife import load, soup
from hashlife.analysis import SoupCensus, SoupSearch, identify_many
from hashlife.analysis.soups.growers import as_grower, new_engine
from hashlife.formats.soup_symmetries import SYMMETRIES, WITHOUT_MIRRORS
from hashlife.rule.orientations import HEXAGONAL_ORIENTATIONS, turned
from hashlife.support.budget import Budget
from helpers import COMMAND, ROOT, command, on_terminal, records
from systems import CTRL_C, SIGTERM, needs_devices, started

BLOCK = "xs4_33"
BLINKER = "xp2_7"
BEEHIVE = "xs6_696"

HEXAGONAL = ("D2_xo", "C3_1", "C6", "D6_1", "D6_1o", "D12")

# A soup of this rule stays chaotic, but does not spread.
CHAOTIC_RULE = "B45678/S2345"


def test_published_soups():
    assert soup("hashlife_0").population == 129
    assert soup("hashlife_0").census() == {BLOCK: 2, BLINKER: 1, BEEHIVE: 1}
    shuttle = "xp46_033y133zzzckgsxsgkczz0cc"
    assert soup("n_GcpqZ62YqD3310086454").census() == {shuttle: 1, BLINKER: 1, BEEHIVE: 1}
    assert "xp15_4r4z4r4" in load("soup:hashlife_63742").census()
    # apgsearch stops this one too soon, before a glider has hit a blinker.
    assert soup("hashlife_251").identify().settles_at == 3865


@pytest.mark.parametrize("seed", ["a1", "l_b2"])
def test_every_symmetry_is_lifelibs(seed):
    tree = pytest.importorskip("lifelib").load_rules("b3s23").lifetree(n_layers=1)
    catagolues = [name for name in SYMMETRIES if name not in WITHOUT_MIRRORS.values()]
    for symmetry in (*catagolues, "iC1", "iiD4_x4", "iD2_+1_gO1s1"):
        # This is what `tree.hashsoup` calls, which would want a hexagonal rule to be compiled.
        handle = tree.lifelib("Hashsoup", tree.ptr, "b3s23", symmetry, seed)
        made = type(tree.pattern())(tree.session, handle, tree)
        theirs = hashlife.Pattern.from_cells(made.coords())
        assert soup(seed, symmetry).octodigest == theirs.octodigest, symmetry
        if symmetry in HEXAGONAL or "gO" in symmetry:  # These are not even mirrored.
            assert soup(seed, symmetry).digest == theirs.digest, symmetry


@pytest.mark.parametrize(("symmetry", "order"), [("C1", 1), ("C2_2", 2), ("C4_4", 4), ("D8_1", 8)])
def test_a_soup_has_its_symmetry(symmetry, order):
    rotations = ["identity", "rot90", "rot180", "rot270"]
    reflections = ["flip_x", "flip_y", "swap_xy", "swap_xy_flip"]
    images = {soup("s", symmetry).transform(name).digest for name in rotations + reflections}
    assert len(images) == 8 // order


@pytest.mark.parametrize(
    ("symmetry", "order"), [("C3_1", 3), ("C6", 6), ("D6_1o", 6), ("D6_1m", 6), ("D12m", 12)]
)
def test_a_hexagonal_soup_keeps_its_symmetry(symmetry, order):
    cells = set(soup("s", symmetry, "B2/S34H", size=9)[5])
    images = [{turned(cell, each) for cell in cells} for each in HEXAGONAL_ORIENTATIONS]
    assert images.count(cells) == order


@pytest.mark.parametrize("skew", [0, 1, 2])
def test_a_gutter_is_refused_just_where_it_fills(skew):
    symmetry = f"D2_+1_gO1s{skew}"
    refusals = set()
    for rule in ["Life", "B2e3aijk/S23", "B36/S23", "B2c3ak/S23", "B3aeijk4c/S2", "B3aei5r/S2"]:
        later = [soup(f"g{n}", symmetry, rule, size="200x3")[1] for n in range(5)]
        fills = any(y == -1 for pattern in later for _, y in pattern)
        try:
            SoupSearch(symmetry=symmetry, rule=rule)
            is_refused = False
        except hashlife.RuleError:
            is_refused = True
        assert is_refused == fills, rule
        refusals.add(is_refused)
    assert refusals == {True, False}


@pytest.mark.parametrize(
    ("rule", "symmetry"),
    [("Life", "C6"), ("B2/S34H", "D8_1"), ("B2/S34H", "C4_1"), ("W50", "C2_1")],
)
def test_a_symmetry_that_the_rule_lacks_is_refused(rule, symmetry):
    with pytest.raises(hashlife.RuleError, match=f"have the symmetry {symmetry}"):
        SoupSearch(rule=rule, symmetry=symmetry)


def test_a_soup_of_another_size_and_density_is_as_the_manual_says():
    numbers = np.frombuffer(hashlib.shake_256(b"a").digest(2 * 30 * 7), ">u2").reshape(7, 30)
    made = soup("a", size=(30, 7), density=0.3)
    assert made == hashlife.Pattern.from_array(numbers < round(0.3 * 65536))
    assert made.name == "soup:a:C1,30x7,0.3"
    assert soup("a", size=5, density=1) == hashlife.Pattern.rectangle(0, 0, 5, 5)
    assert soup("a", size="16x16", density=0.5) == soup("a")


@pytest.mark.parametrize(
    "options",
    [{"size": "3x20"}, {"density": 2e-5}, {"symmetry": "iD8_4", "size": 5, "density": 0.7}],
)
def test_the_name_of_a_soup_gives_it_back(options):
    made = soup("a:1,2", **options)
    assert load(made.name) == made


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"size": "16x"}, "width and height"),
        ({"size": (1, 2, 3)}, "width and height"),
        ({"size": (0, 2)}, "at least 1"),
        ({"size": 2.5}, "side must be"),
        ({"size": 10**9}, "limit is"),
        ({"size": 2000, "symmetry": "D4_+1"}, "limit is"),
        ({"size": (3, 4), "symmetry": "D8_1"}, "must be square"),
        ({"size": 4, "symmetry": "8x32"}, "size of its own"),
        ({"density": 30}, "to 1"),
        ({"density": float("nan")}, "to 1"),
        ({"density": "half"}, "must be a number"),
        ({"symmetry": "iC6"}, "no hexagonal symmetry"),
    ],
)
def test_a_soup_that_cannot_be_made(options, cause):
    for make in (soup, SoupSearch):
        with pytest.raises(hashlife.HashlifeError, match=cause):
            make("a", **options)


def test_a_soup_as_a_source():
    assert load("soup:a:b:h2_X", rule="HighLife") == soup("a:b", "D2_x", "B36/S23")
    assert load(soup("a:b").name) == soup("a:b")
    assert records("info", "soup:é 1:iC1")[0]["population"] == 4 * soup("é 1").population
    assert "'D9' is not a symmetry; use one of C1" in command("info", "soup:a:D9", status=1).stderr
    assert "control character" in command("info", "soup:a\x1b[2J", status=1).stderr


@pytest.mark.parametrize(
    "options",
    [
        {"rule": "Life"},
        {"rule": "B36/S125", "symmetry": "D4_x1"},
        {"rule": "B2/S34H", "symmetry": "8x32"},
        {"rule": "B2/S34H", "symmetry": "C6", "size": (9, 5), "density": 0.3},
        {"rule": "12/34/3", "size": 10},
    ],
)
def test_the_search_adds_up_what_identify_finds(options):
    found = SoupSearch("t_", **options).run(150)
    soups = {f"t_{n}": soup(f"t_{n}", **options) for n in range(150)}
    censuses = {seed: pattern.census() for seed, pattern in soups.items()}
    assert found.census == sum(censuses.values(), Counter())
    assert found.unsettled == ()

    assert found.samples.keys() == found.census.keys()
    for code, samples in found.samples.items():
        seeds_with_it = [seed for seed in soups if code in censuses[seed]]
        assert samples == seeds_with_it[:10]

    outcomes = identify_many(soups.values())
    ages = [(outcome.source.name, outcome.identity.settles_at or 0) for outcome in outcomes]
    ages.sort(key=lambda name_and_age: name_and_age[1], reverse=True)
    assert [(found.source(seed), age) for seed, age in found.longest] == ages[:10]


def test_the_result_depends_only_on_the_seeds(tmp_path):
    [whole] = records("soups", "--seed", "d_", "--count", 1500, "--threads", 1)
    assert records("soups", "--seed", "d_", "--count", 1500) == [whole]
    checkpoint = ["--checkpoint", tmp_path / "c.json"]
    command("soups", "--seed", "d_", "--count", 701, *checkpoint)
    assert records("soups", "--count", 1500, *checkpoint) == [whole]
    assert records("soups", "--count", 1500, "--seed", "d_", *checkpoint) == [whole]
    assert whole["longest"][0].keys() == {"seed", "settles_at"}


def test_a_soup_that_grows_is_listed_and_left_out():
    # The fourth soup, hashlife_5753, holds a switch engine.
    [found] = records("soups", "--seed", "hashlife_575", "--count", 5)
    assert found["unsettled"] == [
        {"seed": "hashlife_5753", "kind": "grows", "law": "linear", "mechanism": "puffer"}
    ]
    others = (soup(f"hashlife_575{n}").census() for n in (0, 1, 2, 4))
    assert found["census"] == sum(others, Counter())


def test_replicators_are_named_however_the_search_is_divided(tmp_path):
    # The replicator of b_135 has a clear path, but that of b_1114 keeps running into debris.
    found = SoupSearch("b_13", rule="HighLife").run(6)
    [clear] = found.unsettled
    identity = soup(clear.seed, rule="HighLife").identify(to=2**40)
    assert clear.mechanism == identity.mechanism == "replicator"
    assert clear.law == identity.growth.law == "sawtooth"
    assert identity.growth.exponent == pytest.approx(math.log2(3) - 1)
    [(seed, kind)] = found.unsettled
    assert (seed, kind) == ("b_135", "grows")
    assert pickle.loads(pickle.dumps(found)).as_dict() == found.as_dict()

    checkpoint = tmp_path / "c.json"
    SoupSearch("b_111", rule="HighLife", checkpoint=checkpoint, threads=1).run(5)
    resumed = SoupSearch(checkpoint=checkpoint).run(9)
    assert resumed.as_dict() == SoupSearch("b_111", rule="HighLife").run(9).as_dict()
    assert [(each.law, each.mechanism) for each in resumed.unsettled] == [(None, "replicator")]


def test_a_puffer_is_named_without_a_search_for_its_law():
    spent = Budget()
    puffer = soup("a251", rule="B368/S245", engine=new_engine())
    assert as_grower(puffer, climbing_work=10**5) == ("linear", "puffer")
    assert spent.work < 250_000  # That search would take three times as much.


def test_a_replicator_amid_much_debris_is_still_named():
    [soup_with_debris] = SoupSearch("bench_203", rule="HighLife").run(10).unsettled
    assert soup_with_debris.mechanism == "replicator"


def test_a_soup_that_explodes_into_a_fractal_has_its_law():
    [fractal] = SoupSearch("t_", rule="B1357/S1357").run(1).unsettled
    assert (fractal.law, fractal.mechanism) == ("sawtooth", "replicator")


def test_a_soup_that_is_slow_to_settle_is_not_taken_to_grow():
    slow = soup("b_3895", engine=new_engine())
    assert as_grower(slow, climbing_work=10**6) is None
    assert slow.identify().settles_at > 5000


def test_marks_are_not_counted():
    assert SoupSearch("a", rule="LifeHistory").run(20) == SoupSearch("a").run(20)


def test_a_rule_whose_soups_neither_settle_nor_grow_ends_the_search():
    # Such soups take all the work that they are allowed, so only the last of the first 16 is run.
    search = SoupSearch("a", rule=CHAOTIC_RULE)
    search.found = SoupCensus(
        "a", "C1", hashlife.Rule(CHAOTIC_RULE), soups=15, unsettled_counts=Counter(unknown=15)
    )
    assert search.run(16).unsettled == (("a15", "unknown"),)
    with pytest.raises(hashlife.LimitError, match="16 of 16 soups do not settle"):
        search.run(1000)


def test_an_exploding_rule_is_named_at_once():
    done = command("soups", "--rule", "Seeds", "--count", "1e9", "--json", status=1)
    assert "B2/S is an exploding rule: 16 of 16 soups" in done.stderr
    assert {each["kind"] for each in json.loads(done.stdout)["unsettled"]} == {"grows"}
    assert "exploding" in records("soups", "--rule", "Seeds", "--count", 5)[0]["note"]


@pytest.mark.parametrize("rule", ["B03/S23", "B3/S23:T50,50", "B3/S23:K40*,40"])
def test_a_rule_in_which_ash_is_not_proved_is_refused(rule):
    with pytest.raises(hashlife.RuleError, match="only in rules whose empty space"):
        SoupSearch(rule=rule)


def first_row(report, heading):
    """Returns the line after the one that begins with a table's heading."""
    _, _, table = report.partition(f"\n{heading} ")
    return table.splitlines()[1]


def test_what_is_printed_can_be_loaded():
    report = command("soups", "--seed", "it's $(a): ", "--count", 100, "--rule", "B36/S23").stdout
    commonest = first_row(report, "object").split()[0]
    assert load(commonest).apgcode in (BLOCK, BLINKER)
    *arguments, age = shlex.split(first_row(report, "longest-lived"))
    [identity] = records("identify", *arguments)
    assert f"{identity['settles_at']:,}" == age


def test_a_drawn_seed_is_printed_and_a_time_ends_the_search():
    [found] = records("soups", "--for", "0.05s")
    assert found["soups"] > 0
    assert records("soups", "--seed", found["seed"], "--count", found["soups"]) == [found]


@needs_devices
def test_the_progress_bar():
    assert " soups" in on_terminal("stderr", "soups", "--for", "1.1s").stderr


@pytest.mark.parametrize(("stop", "status"), [CTRL_C, SIGTERM])
def test_a_stopped_search_prints_and_keeps_what_it_has(tmp_path, stop, status):
    checkpoint = tmp_path / "c.json"
    arguments = ["soups", "--count", "1e12", "--json", "--checkpoint", checkpoint]
    with started(*COMMAND, *arguments) as process:
        while not checkpoint.exists():
            assert process.poll() is None
            time.sleep(0.02)
        stop(process)
        printed, message = process.communicate(timeout=60)
    assert process.returncode == status
    assert f"To resume, give --checkpoint {checkpoint}" in message
    assert SoupSearch(checkpoint=checkpoint).found.as_dict() == json.loads(printed)


def test_a_search_with_no_checkpoint_is_kept_all_the_same(tmp_path, monkeypatch):
    monkeypatch.setattr("platformdirs.user_data_dir", lambda *_, **__: str(tmp_path))

    def stop(found):
        if found.soups > 50:
            raise KeyboardInterrupt

    search = SoupSearch("k_")
    with pytest.raises(KeyboardInterrupt):
        search.run(10**9, progress=stop)
    count = search.found.soups + 200
    assert SoupSearch(checkpoint=search.keep()).run(count) == SoupSearch("k_").run(count)


def test_a_saved_checkpoint_resumes(tmp_path):
    saved = shutil.copy(ROOT / "tests" / "saved" / "soups.checkpoint", tmp_path)
    search = SoupSearch(checkpoint=saved)
    assert search.found.soups == 6
    assert search.run(40) == SoupSearch("hashlife_575").run(40)


def test_a_saved_checkpoint_keeps_its_size_density_and_laws(tmp_path):
    saved = shutil.copy(ROOT / "tests" / "saved" / "soups-2.checkpoint", tmp_path)
    search = SoupSearch(checkpoint=saved)
    assert search.found.unsettled[0].mechanism == "replicator"
    afresh = SoupSearch("s_58", rule="HighLife", size="20x12", density=0.4)
    assert search.run(30).as_dict() == afresh.run(30).as_dict()


@pytest.mark.parametrize("rule", ["WireWorld", "JvN29", "23/3/3"])
def test_a_search_in_many_states_resumes(tmp_path, rule):
    checkpoint = tmp_path / "c.json"
    SoupSearch("a", size="4", rule=rule, checkpoint=checkpoint).run(3)
    resumed = SoupSearch(rule=rule, checkpoint=checkpoint).run(6)
    assert resumed == SoupSearch("a", size=(4, 4), rule=rule).run(6)


def test_a_saved_checkpoint_keeps_its_rule_file(tmp_path):
    saved = shutil.copy(ROOT / "tests" / "saved" / "soups-rule-file.checkpoint", tmp_path)
    heading = "@RULE Foo\n@TABLE\nn_states:3\nneighborhood:Moore\nsymmetries:permute\n"
    lines = "0,1,1,1,0,0,0,0,0,2\n1,0,0,0,0,0,0,0,0,0\n"
    rule = heading + lines + "2,0,0,0,0,0,0,0,0,1\n"
    assert SoupSearch(checkpoint=saved).run(6) == SoupSearch("a", size=4, rule=rule).run(6)
    with pytest.raises(hashlife.ArgumentError, match="holds a search with the rule 'Foo'"):
        SoupSearch(rule=heading + lines, checkpoint=saved)


def test_a_checkpoint_of_something_else_is_left_alone(tmp_path):
    path = tmp_path / "c.json"
    command("soups", "--seed", "a", "--count", 20, "--checkpoint", path)
    good = path.read_text()
    for text, options, cause in (
        (good, ("--seed", "b"), "with the seed 'a'"),
        (good, ("--rule", "HighLife"), "with the rule 'B3/S23'"),
        (good, ("--symmetry", "D8_1"), "with the symmetry 'C1'"),
        (good, ("--size", "8x8"), "with the size '16x16'"),
        (good, ("--density", 0.3), "with the density '0.5'"),
        (good, ("--count", 19), "20 soups are counted already"),
        (good.replace('"soups": 20', '"soups": 21'), (), "damaged"),
        (good[:-40], (), "damaged"),
        ("x = 1, y = 1\no!", (), "not a checkpoint of soups"),
    ):
        path.write_text(text)
        assert cause in command("soups", "--checkpoint", path, *options, status=1).stderr
        assert path.read_text() == text


def test_a_checkpoint_in_a_missing_folder_is_refused(tmp_path):
    done = command("soups", "--checkpoint", tmp_path / "missing" / "c.json", status=1)
    assert "make its folder" in done.stderr


def test_a_census_of_many_kinds_is_the_same_however_it_is_added_up():
    whole = SoupSearch("k", rule="B/S2345678").run(3000)
    search = SoupSearch("k", rule="B/S2345678", threads=1)
    for count in range(100, 3001, 100):
        search.run(count)
    assert len(whole.census) > 1000
    assert json.dumps(search.found.as_dict()) == json.dumps(whole.as_dict())

"""Seeded soups, and their census."""

import json
import shlex
import shutil
import time
from collections import Counter

import pytest

import hashlife
from hashlife import load, soup
from hashlife.analysis import SoupSearch, identify_many
from hashlife.analysis.soups import batches
from hashlife.formats.soups import SYMMETRIES
from helpers import COMMAND, ROOT, command, on_terminal, records
from systems import CTRL_C, SIGTERM, needs_devices, started

BLOCK, BLINKER, BEEHIVE = "xs4_33", "xp2_7", "xs6_696"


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
    for symmetry in (*SYMMETRIES, "iC1", "iiD4_x4"):
        theirs = hashlife.Pattern.from_cells(tree.hashsoup("b3s23", symmetry, seed).coords())
        assert soup(seed, symmetry).octodigest == theirs.octodigest, symmetry


@pytest.mark.parametrize(("symmetry", "order"), [("C1", 1), ("C2_2", 2), ("C4_4", 4), ("D8_1", 8)])
def test_a_soup_has_its_symmetry(symmetry, order):
    turns = "identity", "rot90", "rot180", "rot270", "flip_x", "flip_y", "swap_xy", "swap_xy_flip"
    assert len({soup("s", symmetry).transform(turn).digest for turn in turns}) == 8 // order


def test_a_soup_as_a_source(tmp_path, monkeypatch):
    assert load("soup:a:b:h2_X", rule="HighLife") == soup("a:b", "D2_x", "B36/S23")
    assert load(soup("a:b").name) == soup("a:b")
    assert records("info", "soup:é 1:iC1")[0]["population"] == 4 * soup("é 1").population
    assert "'D9' is not a symmetry; use one of C1" in command("info", "soup:a:D9", status=1).stderr
    assert "control character" in command("info", "soup:a\x1b[2J", status=1).stderr


@pytest.mark.parametrize(
    ("rule", "symmetry"), [("Life", "C1"), ("B36/S125", "D4_x1"), ("B2/S34H", "8x32")]
)
def test_the_search_adds_up_what_identify_finds(rule, symmetry):
    found = SoupSearch("t_", rule=rule, symmetry=symmetry).run(150)
    each = {f"t_{n}": soup(f"t_{n}", symmetry, rule) for n in range(150)}
    censuses = {seed: pattern.census() for seed, pattern in each.items()}
    assert (found.census, found.unsettled) == (sum(censuses.values(), Counter()), ())
    assert found.samples == {
        code: [seed for seed in each if code in censuses[seed]][:10] for code in found.census
    }
    ages = [
        (outcome.source.name, outcome.identity.settles_at)
        for outcome in identify_many(each.values())
    ]
    longest = sorted(ages, key=lambda pair: -pair[1])[:10]
    assert [(found.source(seed), age) for seed, age in found.longest] == longest


def test_the_result_depends_only_on_the_seeds(tmp_path):
    [whole] = records("soups", "--seed", "d_", "--count", 1500, "--threads", 1)
    assert records("soups", "--seed", "d_", "--count", 1500) == [whole]
    checkpoint = "--checkpoint", tmp_path / "c.json"
    command("soups", "--seed", "d_", "--count", 701, *checkpoint)
    assert records("soups", "--count", 1500, *checkpoint) == [whole]
    assert records("soups", "--count", 1500, "--seed", "d_", *checkpoint) == [whole]
    assert whole["longest"][0].keys() == {"seed", "settles_at"}


def test_a_soup_that_grows_is_listed_and_left_out():
    # Its fourth soup, hashlife_5753, holds a switch engine.
    [found] = records("soups", "--seed", "hashlife_575", "--count", 5)
    assert found["unsettled"] == [{"seed": "hashlife_5753", "kind": "grows"}]
    others = (soup(f"hashlife_575{n}").census() for n in (0, 1, 2, 4))
    assert found["census"] == sum(others, Counter())


def test_a_soup_that_outlasts_its_share_is_unknown(monkeypatch):
    monkeypatch.setattr(batches, "_STEPS", 1)
    assert SoupSearch("hashlife_7").run(3).unsettled == (("hashlife_72", "unknown"),)


def test_an_exploding_rule_is_named_at_once():
    done = command("soups", "--rule", "Seeds", "--count", "1e9", "--json", status=1)
    assert "B2/S is an exploding rule: 16 of 16 soups" in done.stderr
    assert {each["kind"] for each in json.loads(done.stdout)["unsettled"]} == {"grows"}
    assert "exploding" in records("soups", "--rule", "Seeds", "--count", 5)[0]["note"]


def test_a_rule_whose_soups_never_settle_ends_the_search_too(monkeypatch):
    monkeypatch.setattr(batches, "_STEPS", 1)
    with pytest.raises(hashlife.LimitError, match="soups do not settle"):
        SoupSearch("a", rule="B34/S34").run(1000)


def test_what_is_printed_can_be_loaded():
    lines = command(
        "soups", "--seed", "it's $(a): ", "--count", 300, "--rule", "B36/S23"
    ).stdout.splitlines()
    top = lines.index(next(line for line in lines if line.startswith("object ")))
    assert load(lines[top + 1].split()[0]).apgcode in (BLOCK, BLINKER)
    top = lines.index(next(line for line in lines if line.startswith("longest-lived")))
    *words, age = shlex.split(lines[top + 1])
    assert f"{records('identify', *words)[0]['settles_at']:,}" == age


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
    with started(
        *COMMAND, "soups", "--count", "1e12", "--json", "--checkpoint", checkpoint
    ) as process:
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
    assert SoupSearch(checkpoint=search.keep()).run(3000) == SoupSearch("k_").run(3000)


def test_a_saved_checkpoint_resumes(tmp_path):
    saved = shutil.copy(ROOT / "tests" / "saved" / "soups.checkpoint", tmp_path)
    search = SoupSearch(checkpoint=saved)
    assert search.found.soups == 6
    assert search.run(40) == SoupSearch("hashlife_575").run(40)


def test_a_checkpoint_that_is_not_this_searchs_is_left_alone(tmp_path):
    path = tmp_path / "c.json"
    command("soups", "--seed", "a", "--count", 20, "--checkpoint", path)
    good = path.read_text()
    for text, options, cause in (
        (good, ("--seed", "b"), "with the seed 'a'"),
        (good, ("--rule", "HighLife"), "with the rule 'B3/S23'"),
        (good, ("--symmetry", "D8_1"), "with the symmetry 'C1'"),
        (good, ("--count", 19), "20 soups are counted already"),
        (good.replace('"soups": 20', '"soups": 21'), (), "damaged"),
        (good[:-40], (), "damaged"),
        ("x = 1, y = 1\no!", (), "not a checkpoint of soups"),
    ):
        path.write_text(text)
        assert cause in command("soups", "--checkpoint", path, *options, status=1).stderr
        assert path.read_text() == text
    assert (
        "make its folder"
        in command("soups", "--checkpoint", tmp_path / "no" / "c", status=1).stderr
    )


def test_a_census_of_many_kinds_is_the_same_however_it_is_added_up():
    whole = SoupSearch("k", rule="B/S2345678").run(3000)
    search = SoupSearch("k", rule="B/S2345678", threads=1)
    for count in range(100, 3001, 100):
        search.run(count)
    assert len(whole.census) > 1000
    assert json.dumps(search.found.as_dict()) == json.dumps(whole.as_dict())

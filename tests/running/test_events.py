"""The first generation of an event, by the naive Life."""

import random
import shutil

import pytest

import hashlife
from hashlife import Engine, Pattern, Run, load
from helpers import ROOT, command, records
from oracles import naive, soup
from shapes import random_rule


def history(cells, generations, rule="B3/S23"):
    phases = [set(cells)]
    for _ in range(generations):
        phases.append(naive(phases[-1], 1, rule))
    return phases


def inside(cells, box):
    left, top, width, height = box
    return any(0 <= x - left < width and 0 <= y - top < height for x, y in cells)


def first(pattern, **event):
    found = Run(pattern).advance_until(**event)
    return None if found is None else found.generation


@pytest.mark.parametrize("seed", range(6))
def test_events_in_soups(seed):
    chance = random.Random(seed)
    rule, last = ("B3/S23", 300) if seed < 3 else (random_rule(chance), 40)
    phases = history(soup(seed, 12), last, rule)
    pattern = Pattern.from_cells(phases[0], rule)
    most = max(map(len, phases))
    for cells in (0, chance.randint(len(phases[0]), most), most, most + 1):
        expected = next((age for age, phase in enumerate(phases) if len(phase) >= cells), None)
        assert first(pattern, population=cells, to=last) == expected
    for _ in range(8):
        box = (*chance.choices(range(-30, 40), k=2), *chance.choices([1, 2, 70], k=2))
        expected = next((age for age, phase in enumerate(phases) if inside(phase, box)), None)
        assert first(pattern, touches=box, to=last) == expected


def test_a_cell_that_is_alive_for_one_generation_far_away():
    far = 10**30
    glider = load("glider")
    phases = history(glider, 60)
    for x, y in [(-8, -8), (-8, -6), (-6, -8), (-8, -3)]:
        age = next((age for age, phase in enumerate(phases) if (x, y) in phase), None)
        found = first(glider, touches=(x - far, y - far, 1, 1), to=5 * far)
        assert found == (age and age + 4 * far)


def test_a_stream_reaches_a_distant_line():
    gun = load("gosper-gun")
    far = 10**15
    generation = first(gun, touches=(far, -(10**18), 1, 2 * 10**18))
    assert [gun[generation + age].bounding_box.width for age in (-1, 0)] == [far, far + 1]


def test_light_arrives_at_once():
    square = Pattern.from_cells([(0, 0)], "B12345678/S012345678")
    for far in (31, 32, 33, 64, 10**9, 2**40):
        assert first(square, touches=(-far, far, 1, 1)) == far


@pytest.mark.parametrize("cells", [500, 10**6, 10**30])
def test_a_formula_is_solved_for_a_peak_that_does_not_last(cells):
    gun = load("gosper-gun")
    generation = first(gun, population=cells)
    *before, count = gun[generation - 300].populations(range(301))
    assert max(before) < cells <= count


def test_the_scan_and_the_formula_agree():
    found = [
        first(Engine(method=method).load("block-laying-switch-engine"), population=20_000)
        for method in ("auto", "hashlife")
    ]
    assert found[0] == found[1] > 100_000


def test_what_never_comes():
    assert first(load("diehard"), population=1000) is None
    assert first(load("diehard"), touches=(99, 99, 5, 5)) is None
    assert first(load("pulsar"), population=73) is None
    assert first(load("glider"), touches=(99, 99, 5, 5)) is None
    run = Run(load("pulsar"))
    assert (run.advance_until(population=73, to=10**30), run.latest.generation) == (None, 10**30)


def test_giving_up_at_the_last_generation_proves_nothing():
    run = Run(load("gosper-gun").replace(generation=2**65536 - 1000))
    assert (run.advance_until(population=10**6), run.outcome) == (None, "not_yet")


def test_a_run_goes_on_from_an_event():
    run = Run(load("acorn").replace(generation=100))
    found = run.advance_until(population=1000)
    assert found == run.latest == load("acorn")[found.generation - 100]
    assert run.advance_until(population=1000) is found
    assert run.advance_to(5306).population == 633


@pytest.mark.parametrize(
    "event",
    [{}, {"population": 5, "touches": (0, 0, 1, 1)}, {"population": -1}, {"touches": (0, 0, 0, 1)}],
)
def test_a_bad_event_is_refused(event):
    with pytest.raises(hashlife.ArgumentError):
        first(load("glider"), **event)


def test_the_command():
    generation = first(load("acorn"), population=100)
    waiting = "run", "acorn", "--until-population", 100
    for bound, expected in [
        ((), [(generation, True)]),
        (("--to", generation), [(generation, True)]),
        (("--by", generation - 1), [(generation - 1, False)]),
        (("--every", generation - 1), [(0, False), (generation - 1, False), (generation, True)]),
    ]:
        assert [(r["generation"], r["event"]) for r in records(*waiting, *bound)] == expected
    done = command(*waiting, "--until-touches", "0,0,1,1", status=2)
    assert "not both" in done.stderr


def test_the_time_limit_keeps_what_was_scanned():
    waiting = (
        "run",
        "spacefiller",
        "--method=hashlife",
        "--until-population",
        "1e30",
        "--time-limit",
        0.3,
    )
    [record] = records(*waiting, status=3)
    assert record["event"] is False
    assert record["population"] == load("spacefiller")[record["generation"]].population


def test_the_command_says_when_the_event_never_comes():
    for arguments, outcome, has_note in [
        ("glider --until-population 5", "came", False),
        ("glider --until-population 6", "never", False),
        ("glider --until-population 6 --to 9", "not_yet", False),
        ("glider --until-touches 9,9,1,1", "not_yet", True),
    ]:
        done = command("run", *arguments.split(), "--json")
        assert f'"outcome": "{outcome}"' in done.stdout
        assert ('"note": "the wait gave up' in done.stdout) == has_note
    assert "never comes" in command("run", "glider", "--until-population", 6).stdout
    assert "has not come" in command("run", "glider", "--until-touches", "9,9,1,1").stdout
    reports = records("run", "diehard", "--until-population", 600, "--every", 100)
    assert [each["generation"] for each in reports] == [0, 100, 200]


def test_a_checkpoint_resumes_only_the_wait_that_it_was_made_in(tmp_path):
    acorn = load("acorn")
    path = tmp_path / "acorn.mc"
    with Run(acorn, checkpoint=path) as run:
        assert run.advance_until(population=1000, to=2000) is None
    for other in ({"population": 500}, {"touches": (0, 0, 1, 1)}):
        with pytest.raises(hashlife.FileError, match="may have passed it"):
            Run(acorn, checkpoint=path).advance_until(**other)
    with Run(acorn, checkpoint=path) as run:
        assert run.latest.generation == 2000
        assert run.advance_until(population=1000).generation == first(acorn, population=1000)
        run.advance_to(5000)
    with pytest.raises(hashlife.FileError, match="may have passed it"):
        Run(acorn, checkpoint=path).advance_until(population=1000)


@pytest.mark.parametrize(
    ("name", "event"),
    [
        ("population", {"population": 300}),
        ("sealed", {"population": 300}),
        ("touches", {"touches": (90, -99, 1, 200)}),
    ],
)
def test_a_released_checkpoint_of_a_wait_resumes(tmp_path, name, event):
    path = shutil.copy(ROOT / "tests" / "saved" / "waits" / f"{name}.checkpoint", tmp_path)
    run = Run(load("r-pentomino"), checkpoint=path)
    assert run.latest.generation == 200
    assert run.advance_until(**event).generation == first(load("r-pentomino"), **event)


def test_a_plain_run_leaves_the_checkpoint_of_a_wait_able_to_resume(tmp_path):
    waiting = "run", "acorn", "--until-population=1000", "--checkpoint=c.mc"
    command(*waiting, "--to=2000", cwd=tmp_path)
    plain = "run", "acorn", "--to=6000", "--checkpoint=c.mc"
    assert "--checkpoint" in command(*plain, cwd=tmp_path).stderr
    assert Run(load("acorn"), checkpoint=tmp_path / "c.kept.mc").latest.generation == 6000
    assert records(*waiting, cwd=tmp_path)[0]["generation"] == first(load("acorn"), population=1000)
    command(*plain, "--force", cwd=tmp_path)
    assert load(tmp_path / "c.mc").generation == 6000


def test_what_was_made_from_a_checkpoint_is_none(tmp_path):
    acorn = load("acorn")
    path = tmp_path / "acorn.mc"
    with Run(acorn, checkpoint=path) as run:
        run.advance_until(population=1000, to=2000)
    saved = load(path)
    for changed in (saved[4000], saved[:0, :], saved.shift(1, 0), saved.replace(rule="HighLife")):
        changed.save(path, force=True)
        with pytest.raises(hashlife.FileError, match=r"changed since|another rule"):
            Run(acorn, checkpoint=path)

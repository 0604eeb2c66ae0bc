"""A run has one position, however its methods are interleaved, and a checkpoint has one owner."""

import functools
import itertools
import random

import pytest

import hashlife
from hashlife import FileError, HashlifeWarning, Pattern, Run, load
from helpers import command
from oracles import naive, soup

LAST = 260


@functools.cache
def life_of(name):
    """A pattern, and its live cells in every generation by the naive Life."""
    start = Pattern.from_cells(soup(3, 9)) if name == "soup" else load(name)
    phases = [set(start)]
    for _ in range(LAST):
        phases.append(naive(phases[-1]))
    return start, phases


def is_touched(cells, box):
    left, top, width, height = box
    return any(0 <= x - left < width and 0 <= y - top < height for x, y in cells)


class Interleaving:
    """Calls a run's methods at random, and holds each answer to the naive Life."""

    def __init__(self, run, phases, chance):
        self.run = run
        self.phases = phases
        self.chance = chance
        self.series = []
        self.events = [
            {"population": chance.choice([10**6, *map(len, phases)])},
            {"touches": (chance.randint(-25, 25), chance.randint(-25, 25), 3, 3)},
        ]

    def later(self):
        return min(self.run.latest.generation + self.chance.choice([0, 1, 2, 7, 20, 50]), LAST)

    def advance(self):
        generation = self.later()
        assert set(self.run.advance_to(generation)) == self.phases[generation]

    def count(self):
        generation = self.later()
        assert self.run.population_at(generation) == len(self.phases[generation])

    def wait(self):
        event = self.chance.choice(self.events)
        now = self.run.latest.generation
        last = self.later()
        if "population" in event:
            comes = [len(cells) >= event["population"] for cells in self.phases]
        else:
            comes = [is_touched(cells, event["touches"]) for cells in self.phases]
        first = next((n for n in range(now, last + 1) if comes[n]), None)
        found = self.run.advance_until(**event, to=last)
        assert self.run.latest.generation == (last if first is None else first)
        assert (found is None) == (first is None) == (self.run.outcome != "came")
        if self.run.outcome == "never":
            assert not any(comes[now:])

    def begin_series(self):
        generations = [self.later()]
        for _ in range(self.chance.randrange(120)):
            generations.append(generations[-1] + self.chance.choice([1] * 20 + [3, 16, 40]))
        generations = [each for each in generations if each <= LAST]
        self.series.append((self.run.populations(generations), iter(generations)))

    def take_batch(self):
        if self.series:
            batches, generations = self.chance.choice(self.series)
            batch = next(batches, [])
            expected = itertools.islice(generations, len(batch) or None)
            assert batch == [(each, len(self.phases[each])) for each in expected]

    def step(self):
        before = self.run.latest.generation
        methods = [self.advance, self.count, self.wait, self.begin_series, *[self.take_batch] * 5]
        self.chance.choice(methods)()
        latest = self.run.latest
        assert latest.generation >= before
        assert set(latest) == self.phases[latest.generation]


@pytest.mark.parametrize("seed", range(40))
def test_methods_in_any_order_agree_with_the_naive_life(seed, tmp_path):
    name, period = [("r-pentomino", None), ("soup", None), ("pulsar", 30), ("lwss", 44)][seed % 4]
    start, phases = life_of(name)
    if not period and seed % 3 == 0:
        start = start.replace(rule="LifeHistory")
    with Run(start, period=period, checkpoint=tmp_path / "c.mc") as run:
        interleaving = Interleaving(run, phases, random.Random(seed))
        for _ in range(60):
            interleaving.step()
    saved = load(tmp_path / "c.mc")
    assert (set(saved), saved.generation) == (set(run.latest), run.latest.generation)


@pytest.mark.parametrize("ahead", [1, 5, 150])
def test_advancing_between_batches_changes_no_count(ahead):
    start, phases = life_of("r-pentomino")
    run = Run(start)
    counts = []
    for batch in run.populations(range(100)):
        counts += batch
        run.advance_to(max(batch[-1][0] + ahead, run.latest.generation))
    assert counts == [(generation, len(phases[generation])) for generation in range(100)]
    assert set(run.latest) == phases[run.latest.generation]


@pytest.mark.parametrize(
    "move",
    [
        lambda run: run.advance_until(population=1000, to=1000),
        lambda run: run.advance_until(touches=(50, 50, 1, 1), to=1000),
        lambda run: list(run.populations(range(1001))),
    ],
    ids=["population", "touch", "counts"],
)
def test_a_period_is_judged_however_the_run_passes_it(move):
    for period in (3, 21, 600):
        run = Run(load("pulsar"), period=period)
        move(run)
        assert (run.latest, run.latest.generation) == (load("pulsar")[1], 1000)
    with pytest.warns(HashlifeWarning, match="20 is not a period"):
        move(Run(load("pulsar"), period=20))


def test_the_command_believes_a_true_period_in_a_wait():
    done = command("run", "pulsar", "--period=3", "--until-population=1000", "--to=1000")
    assert done.stderr == ""


def test_counting_ends_the_wait_that_a_checkpoint_records(tmp_path):
    acorn = load("acorn")
    path = tmp_path / "c.mc"
    with Run(acorn, checkpoint=path) as run:
        series = run.populations(range(3000))
        next(series)
        run.advance_until(population=400, to=5)
        list(series)
    with pytest.raises(FileError, match="may have passed it"):
        Run(acorn, checkpoint=path).advance_until(population=400)


def test_a_run_is_not_moved_by_its_own_progress():
    run = Run(load("acorn"), progress=lambda run: run.advance_to(9000))
    with pytest.raises(hashlife.HashlifeError, match="progress function"):
        run.advance_to(100)


def test_a_second_run_on_a_checkpoint_is_refused(tmp_path):
    acorn = load("acorn")
    path = tmp_path / "c.mc"
    with Run(acorn, checkpoint=path) as first:
        first.advance_to(500)
        with pytest.raises(FileError, match="in use by another job"):
            Run(load("glider"), checkpoint=path)
        other = command("run", "acorn", "--to=9", "--checkpoint", path, status=1, own_process=True)
        assert "in use by another job" in other.stderr
    assert Run(acorn, checkpoint=path).latest.generation == 500
    assert list(tmp_path.iterdir()) == [path]


def test_a_run_never_replaces_what_another_has_saved(tmp_path):
    acorn = load("acorn")
    path = tmp_path / "c.mc"
    stale = Run(load("glider"), checkpoint=path)
    with Run(acorn, checkpoint=path) as run:
        run.advance_to(500)
    with pytest.raises(FileError, match="changed by another job"), stale:
        stale.advance_to(9)

    # A file system with no locks lets another writer in.
    run = Run(acorn, checkpoint=path)
    with pytest.warns(HashlifeWarning, match=r"give --checkpoint .*c\.kept\.mc"), run:  # noqa: PT031
        run.advance_to(700)
        path.write_text("another's")
    assert path.read_text() == "another's"
    assert Run(acorn, checkpoint=tmp_path / "c.kept.mc").latest.generation == 700

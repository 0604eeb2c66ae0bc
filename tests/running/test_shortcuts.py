"""Skipping what repeats, against plain Hashlife and the naive Life, on cases made to break it."""

import functools
import itertools
import operator
import random
import re

import numpy as np
import pytest

import hashlife
from hashlife import Engine, Pattern, Run, load
from hashlife.analysis import identify_many
from hashlife.pattern import advanced, known_future_of, tree_of, with_known_future
from hashlife.prediction.ash import dissect
from hashlife.running.earnings import QUIET_WORK
from hashlife.running.shortcuts import Shortcuts
from hashlife.support.budget import Budget
from hashlife.support.scheduler import WAITING
from hashlife.tree.parts import Parted
from hashlife.tree.periods import PeriodGuesser
from hashlife.tree.watches import Moment
from helpers import CHAOS, command, golly_file, needs_golly, on_terminal, records
from oracles import naive, soup
from shapes import BLINKER, BLOCK, GLIDER, LWSS, moved, turned
from systems import BRIEF

FIGURE_EIGHT = set(load("xp8_gk2gb3z11"))
PULSAR = set(load("pulsar"))
PENTADECATHLON = set(load("pentadecathlon"))

# Together they have period 120.
OSCILLATORS = moved(FIGURE_EIGHT, 0, 40) | moved(PULSAR, -40, 0) | moved(PENTADECATHLON, -40, 40)

# In this rule a bar two cells thick is a line of XOR gates. Its period is published.
XOR_RULE = "B36/S125"
BAR = set(itertools.product(range(72), range(2)))
BAR_PERIOD = 174_762

# It reaches the origin after a million generations.
FAR_GLIDER = moved(GLIDER, -250_000, -250_000)


def plainly(cells, generations, rule="B3/S23"):
    """Advances cells with no shortcut at all."""
    return Pattern.from_cells(cells, rule, engine=Engine(method="hashlife"))[generations]


def parted(cells):
    """Returns the pattern knowing its parts, or None if it is not made of any."""
    pattern = Pattern.from_cells(cells)
    ash = dissect(pattern, 32, Budget())
    return with_known_future(pattern, ash.parted(Budget())) if ash else None


def column_of(cells):
    """Returns a column of copies, so long that only its end is watched for a period."""
    return {cell for row in range(40) for cell in moved(cells, 0, 1000 * row)}


class SlowRun:
    """Drives `Shortcuts` as a run does, but in short leaps, each of which it says was costly.

    A real run would take these small patterns all the way in one cheap leap, and never search.
    """

    def __init__(self, start, period=None, progress=None):
        self.latest = start
        self.skipped_by = set()
        """The kinds of proof by which generations were really skipped."""
        self._shortcuts = Shortcuts(start, start, period, Budget(progress=progress))
        self._next_leap = 1024

    def advance_to(self, target):
        while self.latest.generation < target:
            self._step(target)
        return self.latest

    def _step(self, target):
        way = self._shortcuts.next_stop(self.latest, target) - self.latest.generation
        work = 0
        later = self._shortcuts.skip(self.latest, way)
        if later is not None:
            self.skipped_by.add(type(known_future_of(self.latest)))
            self.latest = later
        elif way:
            self.latest = advanced(self.latest, min(way, self._next_leap), Budget())
            self._next_leap *= 4
            work = QUIET_WORK
        self.latest = self._shortcuts.learn(self.latest, target, work, next_work=0)


@pytest.mark.parametrize("generations", [1, 255, 256, 1001, 10**18 + 7, 3**200])
def test_parts_are_placed_as_plain_hashlife_has_them(generations):
    ships = moved(GLIDER, 30, 30) | moved(LWSS, 30, -30) | moved(turned(LWSS), -70, -9)
    cells = OSCILLATORS | ships
    later = parted(cells)[generations]
    assert later == plainly(cells, generations)
    assert later.generation == generations
    assert later[5][999] == plainly(cells, generations + 1004)
    assert known_future_of(later[5][999])


@pytest.mark.parametrize("target", [BLINKER, PENTADECATHLON, BLOCK])
def test_a_glider_that_reaches_an_oscillator_after_a_million_generations(target):
    outcomes = set()
    for aside, phase in itertools.product(range(-14, 22), range(4)):
        cells = target | moved(naive(GLIDER, phase), aside - 250_000, -250_000)
        start = parted(cells)
        last_age = known_future_of(start).last_age
        may_meet = last_age is not None
        assert start[1_002_000] == plainly(cells, 1_002_000), (aside, phase)
        if may_meet:
            for generations in (last_age, last_age + 1):
                assert start[generations] == plainly(cells, generations), (aside, phase)
        has_forgotten_its_parts = known_future_of(start[1_002_000]) is None
        assert has_forgotten_its_parts == may_meet
        outcomes.add(may_meet)
    assert outcomes == {True, False}


def test_parts_that_touch_in_one_phase_only():
    """A block or blinker at every place around an oscillator that throws sparks."""
    found = 0
    for x, y, other in itertools.product(range(-9, 16), range(-8, 2), (BLOCK, BLINKER)):
        cells = PENTADECATHLON | moved(other, x, y)
        start = parted(cells)
        if start is not None:
            found += 1
            assert start[301] == plainly(cells, 301), (x, y)
    assert 100 < found < 490


def test_ships_that_overtake_or_cross_are_parts_only_until_they_meet():
    chance = random.Random(1)
    have_met = []
    for _ in range(60):
        ship = naive(LWSS, chance.randrange(4))
        cells = GLIDER | moved(ship, chance.randint(-1030, -970), 1000)
        later = parted(cells)[5000]
        assert later == plainly(cells, 5000)
        have_met.append(later.population != len(cells))
    assert any(have_met)


def test_knowledge_does_not_outlive_a_change_of_cells_or_rule():
    start = parted(OSCILLATORS)
    assert known_future_of(start.replace(name="Three", generation=7))
    for changed in (
        start.replace(rule="B36/S23"),
        start.replace(engine=Engine(method="hashlife")),
        start.shift(1, 0),
        start.transform("rot90"),
        start.crop(-40, 0, 9, 99),
        start | Pattern.from_cells(moved(GLIDER, -60, -20)),
    ):
        assert changed[1000] == plainly(set(changed), 1000, changed.rule)


@pytest.mark.parametrize("seed", range(12))
def test_a_soup_is_skipped_once_it_is_parts(seed):
    cells = soup(seed, 20) | moved(OSCILLATORS, -900, 333) | FAR_GLIDER
    run = SlowRun(Pattern.from_cells(cells, engine=Engine(threads=1)))
    assert run.advance_to(10**12 + seed) == plainly(cells, 10**12 + seed)
    assert Parted in run.skipped_by


@pytest.mark.parametrize("memory", ["100K", "1G"])
def test_parts_are_found_before_and_after_a_collision(memory):
    cells = OSCILLATORS | BLINKER | FAR_GLIDER | moved(LWSS, 0, 999)
    run = SlowRun(Pattern.from_cells(cells, engine=Engine(memory, threads=1)))
    assert run.advance_to(900_000) == plainly(cells, 900_000)
    assert run.skipped_by == {Parted}
    for generation in (1_000_100, 10**40):
        assert run.advance_to(generation) == plainly(cells, generation)
    assert known_future_of(run.latest).last_age is None


def test_a_guessed_period_is_proved_and_used_in_a_rule_without_parts():
    rule = "B3/S23:T200,200"
    run = SlowRun(Pattern.from_cells(OSCILLATORS, rule, engine=Engine(threads=1)))
    assert run.advance_to(10**30 + 7) == plainly(OSCILLATORS, (10**30 + 7) % 120, rule)
    assert known_future_of(run.latest).cycle.period % 120 == 0


def interruptions():
    """Returns a progress function that interrupts often at first, and then ever more seldom."""
    calls = itertools.count(1)

    def interrupt(*_):
        count = next(calls)
        if count.bit_count() == 1 or count % 7001 == 0:
            raise KeyboardInterrupt

    return interrupt


def test_searches_that_are_stopped_at_any_moment_go_on_rightly():
    cells = OSCILLATORS | soup(3, 12) | moved(GLIDER, -9000, -9000)
    run = SlowRun(Pattern.from_cells(cells, engine=Engine(threads=1)), progress=interruptions())
    stops = 0
    while run.latest.generation < 10**30:
        try:
            run.advance_to(10**30)
        except KeyboardInterrupt:
            stops += 1
        assert run.latest == plainly(cells, run.latest.generation)
    assert stops > 5
    assert Parted in run.skipped_by


def guesser_for(pattern):
    return PeriodGuesser(Moment(0, tree_of(pattern)), pattern.rule, Budget())


def test_a_long_period_is_guessed_from_few_generations():
    rounds = guesser_for(Pattern.from_cells(BAR, XOR_RULE)).rounds()
    most_turns = int(6 * BAR_PERIOD**0.5)
    guess = next(filter(None, itertools.islice(rounds, most_turns)))
    assert guess.period % BAR_PERIOD == 0


def test_an_end_that_repeats_suggests_no_period_for_what_has_grown():
    gun = load("gosper-gun")
    guesser = guesser_for(gun)
    steps = guesser.baby_steps()
    assert next(steps) is WAITING
    first = 30 << 14
    for generation in (first, 2 * first + 7, 4 * first):
        guesser.offer(Moment(generation, tree_of(gun[generation])))
        assert not any(itertools.takewhile(lambda turn: turn is not WAITING, steps))


def test_a_far_spark_that_dies_does_not_hide_a_long_period():
    shuttles = Pattern.from_cells(OSCILLATORS) | load("twin-bees-shuttle").shift(40, 0)
    start = shuttles | shuttles.shift(10**6, 0) | Pattern.from_cells([(10**7, 0)])
    guesser = guesser_for(start)
    rounds = guesser.rounds()
    next(rounds)
    guesser.offer(Moment(64, tree_of(start[64])))
    guess = next(filter(None, itertools.islice(rounds, 1000)))
    assert guess.period % (120 * 23) == 0


def test_a_period_beyond_every_window_is_found_with_no_hint():
    start = Pattern.from_cells(BAR, XOR_RULE, engine=Engine())
    later = start[10**18]
    assert later == plainly(BAR, 10**18 % BAR_PERIOD, XOR_RULE)
    assert known_future_of(later)


def test_an_end_that_repeats_proves_nothing_of_the_rest():
    """The glider is between the bands that are sampled, so only the test of a claim can see it."""
    cells = column_of(BLOCK) | moved(GLIDER, 20, 10_000)
    rule = "LifeHistory"  # In Life itself, the parts would be found before any period was guessed.
    start = Pattern.from_cells(cells, rule, engine=Engine())
    assert any(itertools.islice(guesser_for(start).rounds(), 200))
    run = SlowRun(start)
    assert run.advance_to(10**6) == plainly(cells, 10**6, rule)
    assert known_future_of(run.latest) is None


@pytest.mark.parametrize("claim", [4, 12, 4 * 4096 * 3])
@pytest.mark.parametrize("target", [3, 4, 13, 10**5 + 1, 10**30 + 2])
def test_a_true_claim_is_proved_and_used(claim, target):
    start = Pattern.from_cells(LWSS).replace(generation=1)
    later = Run(start, period=claim).advance_to(1 + target)
    assert (later, later.generation) == (plainly(LWSS, target), 1 + target)
    if target >= claim:
        assert known_future_of(later)


@pytest.mark.parametrize(
    ("cells", "claim"),
    [
        (GLIDER, 2),  # It has the same population and size, and is its own mirror image.
        (PULSAR | moved(GLIDER, 30, 30), 12),  # Each part has this period, but the whole has none.
        (BLINKER | {(9, 9)}, 2),  # It has this period from the next generation on.
        ({(0, 0)}, 5),
    ],
)
def test_a_false_claim_is_a_warning_and_the_run_goes_on(cells, claim):
    with pytest.warns(hashlife.HashlifeWarning, match=f"^{claim} is not a period"):
        assert Run(Pattern.from_cells(cells), period=claim).advance_to(999) == plainly(cells, 999)


def test_a_vast_false_claim_does_not_keep_the_true_period_from_being_found():
    start = Pattern.from_cells(BAR, XOR_RULE, engine=Engine())
    with pytest.warns(hashlife.HashlifeWarning, match="not a period"):
        later = Run(start, period=10**17 + 3).advance_to(10**18)
    assert later == plainly(BAR, 10**18 % BAR_PERIOD, XOR_RULE)


@pytest.mark.parametrize("claim", [120 * 10**6, 120 * 10**12])
def test_a_long_true_claim_does_not_stand_in_the_way_of_parts(claim):
    run = SlowRun(Pattern.from_cells(OSCILLATORS, engine=Engine()), period=claim)
    for target in range(10**18 + 10**5, 10**18 + 10**17, 10**16 + 10**5 + 1):
        assert run.advance_to(target) == plainly(OSCILLATORS, target % 120)
    assert known_future_of(run.latest).longest_remainder <= 120


def test_an_end_that_repeats_is_no_guess_if_the_middle_does_not():
    start = Pattern.from_cells(column_of(BLOCK) | moved(GLIDER, 20, 20_000))
    assert not any(itertools.islice(guesser_for(start).rounds(), 200))


@pytest.mark.parametrize("new_run", [Run, SlowRun])
def test_the_plain_method_takes_no_shortcut(new_run):
    start = Pattern.from_cells(OSCILLATORS, engine=Engine(method="hashlife"))
    assert not known_future_of(new_run(start, period=120).advance_to(10**9))


def test_a_claim_is_taken_up_from_a_checkpoint(tmp_path):
    start = Pattern.from_cells(OSCILLATORS)
    file = tmp_path / "progress.mc"
    for target in (50, 120, 10**20 + 7, 10**21 + 100):
        with Run(start, period=120, checkpoint=file) as run:
            assert run.advance_to(target) == start[target % 120]
    assert known_future_of(run.latest)


def test_a_checkpoint_at_the_end_of_a_period_proves_it_at_once(tmp_path):
    start = Pattern.from_cells(OSCILLATORS, engine=Engine())
    file = tmp_path / "progress.mc"
    with Run(start, checkpoint=file) as run:
        run.advance_to(120)
    start = start.replace(engine=Engine())
    assert Run(start, period=120, checkpoint=file).advance_to(120 * 10**9) == start
    assert start.engine.statistics.results == 0


def test_the_commands_take_a_period_and_a_method():
    line = ["run", "lwss", "--to", "1e30"]
    assert records(*line, "--period", 4) == records(*line, "--method", "hashlife")
    assert "5 is not a period" in command(*line, "--period", 5).stderr
    assert "hashlife" in command(*line, "--method", "quick", status=2).stderr


def test_identify_resumes_the_test_of_a_period(tmp_path):
    source = tmp_path / "bar.rle"
    file = tmp_path / "progress.mc"
    start = Pattern.from_cells(BAR, XOR_RULE)
    start.save(source)
    period = BAR_PERIOD
    reached = []

    def stop_midway(run, first, last):
        assert (first, last) == (0, 2 * period)
        if run.latest.generation > period / 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        list(identify_many([source], period=2 * period, checkpoint=file, progress=stop_midway))
    assert period / 2 < load(file).generation < 2 * period
    (outcome,) = identify_many(
        [source],
        period=2 * period,
        checkpoint=file,
        progress=lambda run, first, last: reached.append(run.latest.generation),
    )
    assert (outcome.identity.period, outcome.identity.certainty) == (period, "proved")
    assert reached[0] > period / 2
    assert load(file).generation == period


@pytest.mark.parametrize("line", ["glider", "glider lwss --period 4", "glider --period 4 -j 2"])
def test_a_checkpoint_of_identify_needs_one_pattern_and_a_period(line, tmp_path):
    refusal = command("identify", *line.split(), "--checkpoint", tmp_path / "a.mc", status=1)
    assert "a checkpoint keeps the test of one pattern's period" in refusal.stderr


def test_identify_says_where_a_test_stopped_and_resumes(tmp_path):
    line = ["identify", "-", "--period", "1e9", "--checkpoint", tmp_path / "progress.mc"]
    text = CHAOS.dumps()
    first = command(*line, "--time-limit", BRIEF, input=text)
    second = command(*line, "--time-limit", BRIEF, input=text)
    reached = re.search(r"stopped at generation ([\d,]*\d)", first.stdout)[1]
    assert f"Resuming from generation {reached}." in second.stderr


def test_identify_shows_the_progress_of_a_period():
    text = CHAOS.dumps()
    line = ["identify", "-", "--period", "1e9", "--time-limit", "1.2s", "--threads", "1"]
    done = on_terminal("stderr", *line, input=text)
    assert "of 1,000,000,000" in done.stderr
    assert "ran out of time" in done.stdout


@needs_golly
@pytest.mark.parametrize("name", ["billiard-table.rle", "honey-farm-hasslers.rle"])
def test_collections_of_oscillators_get_there_with_no_flag(name):
    start = Engine().load(golly_file(name))
    far = start[10**18]
    before = far.engine.statistics.results
    assert far[10**30].generation == 10**30 + 10**18
    assert far.engine.statistics.results - before < 100_000

    # Once it has settled, each cell is as it was a whole number of its own periods before.
    x, y, width, height = start.bounding_box
    box = (x - 20, y - 20, width + 40, height + 40)
    steps = [start[100]]
    while len(steps) < 400:
        steps.append(steps[-1][1])
    is_ever_alive = functools.reduce(operator.or_, steps).to_array(box) > 0
    history = np.array([step.to_array(box)[is_ever_alive] for step in steps])
    expected = np.full(history.shape[1], 2)  # No cell has this state, so each must get a period.
    for period in range(200, 0, -1):
        has_period = (history[period:] == history[:-period]).all(axis=0)
        expected[has_period] = history[(10**18 - 100) % period, has_period]
    assert np.array_equal(far.to_array(box)[is_ever_alive], expected)
    assert far.population == expected.sum()

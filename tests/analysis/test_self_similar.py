"""The proof that a history is self-similar, and all that is drawn from it."""

import dataclasses
import math
import pickle
import random
import re
from fractions import Fraction

import numpy
import pytest

import hashlife
from hashlife import Engine, Pattern, load
from hashlife.prediction.laws.similar import SimilarLaw
from hashlife.prediction.similarity.order import Order, order_of
from hashlife.prediction.similarity.polynomial import regularity_of
from hashlife.prediction.similarity.proof import Scale, prove
from hashlife.prediction.similarity.recurrences import RecurrenceFinder, dominant_root, obeys
from hashlife.prediction.similarity.returns import bounded_series
from hashlife.prediction.similarity.series import Series, returning_population
from hashlife.support.budget import AllowanceSpent, Budget
from hashlife.support.scheduler import finished, within
from helpers import AMPLE, command, golly_file, needs_golly, records
from machines import GOING, SHIP, TRAIL, WALL, Bouncer, line_rule, naive_populations, on_a_line
from oracles import naive, soup

# Nathan Thompson's, in HighLife.
REPLICATOR = "2b3o$bo2bo$o3bo$o2bo$3o!"


def tallies_of(pattern, base, side, most_work=400_000):
    """The tallies, or None if the proof fails or does not end with this much work."""
    try:
        return finished(within(most_work, prove(pattern, Scale(base, side), Budget())))
    except AllowanceSpent:
        return None


def proved_law(pattern):
    law = pattern.growth(time_limit=AMPLE)
    assert (law.certainty, law.note, law.exponent_range) == ("proved", None, None)
    return law


def assert_agrees_with_leaps(law, pattern, last=10**15):
    chance = random.Random(0)
    for age in [0, 1, *(chance.randrange(last) for _ in range(3))]:
        assert law.population_at(pattern.generation + age) == pattern.advance(age).population


# The laws.


@pytest.mark.parametrize(("waits", "factor"), [(2, 3), (3, 2)])
def test_a_sawtooth_has_its_factor_and_minimum(waits, factor):
    machine = Bouncer(waits, paints=True)
    pattern = on_a_line(machine.start, machine.rule)
    law = proved_law(pattern)
    assert (law.law, law.exponent, law.log_power) == ("sawtooth", 1, 0)
    assert (law.factor, law.minimum) == (factor, 3)
    assert law.coefficient == pytest.approx(1 / waits, rel=0.01)
    populations = naive_populations(machine.start, machine.next_state, 300)
    assert [law.population_at(t) for t in range(300)] == populations
    assert_agrees_with_leaps(law, pattern)


@pytest.mark.parametrize(("waits", "factor"), [(2, 3), (3, 2)])
def test_a_logarithm_has_its_gain(waits, factor):
    machine = Bouncer(waits, tosses=True)
    pattern = on_a_line(machine.start, machine.rule)
    law = proved_law(pattern)
    assert (law.law, law.exponent, law.log_power) == ("logarithmic", 0, 1)
    assert (law.factor, law.gain, law.minimum) == (factor, 1, None)
    assert law.coefficient == pytest.approx(1 / math.log2(factor))
    assert law.population_at(factor**1000) - law.population_at(factor**100) == 900
    assert_agrees_with_leaps(law, pattern)


def test_a_gain_that_differs_by_turns_is_not_given():
    """The ball drops a mark at each turn, and doubles or halves all the marks on its next trip."""
    wall, other_wall, halving, doubling, returning, ship, moving_ship = range(1, 8)
    single, double, twin = range(1, 4)

    def next_part(west, centre, east):
        if centre in (wall, other_wall):
            return wall + other_wall - centre if east == returning else centre
        if centre in (halving, doubling):
            return returning if east else 0
        if centre == returning:
            return {wall: halving, other_wall: doubling}.get(west, 0)
        if centre:
            return moving_ship if centre == ship else 0
        if west == moving_ship:
            return ship
        if west in (halving, doubling):
            return west
        return returning if east == returning else 0

    def next_state(west, centre, east):
        mark, part = divmod(centre, 8)
        if part in (halving, doubling) and (mark in (single, double) or east % 8 >= ship):
            mark = single if part == halving else double
        elif mark in (0, twin):
            mark = twin if west // 8 == double else 0
        return 8 * mark + next_part(west % 8, part, east % 8)

    pattern = on_a_line({0: wall, 1: halving, 3: ship}, line_rule("Marks", 32, next_state))
    law = proved_law(pattern)
    assert (law.law, law.log_power, law.gain, law.coefficient) == ("logarithmic", 1, None, None)
    assert law.population_at(5 * 9**100) > 1.9 * law.population_at(9**100 + 7)


@pytest.mark.parametrize("prime", [3, 5])
def test_pascals_triangle_has_its_prime_as_its_base(prime):
    """By Lucas's theorem, row t has the product of (digit + 1) over t's digits in that base."""
    rule = line_rule("Pascal", prime, lambda west, centre, east: (west + centre) % prime)
    law = proved_law(on_a_line({0: 1}, rule))
    assert (law.law, law.factor, law.minimum) == ("sawtooth", prime, 2)
    assert law.exponent == pytest.approx(math.log((prime + 1) / 2, prime), abs=1e-12)
    chance = random.Random(prime)
    digits = [chance.randrange(prime) for _ in range(500)]
    row = sum(digit * prime**place for place, digit in enumerate(digits))
    assert law.population_at(row) == math.prod(digit + 1 for digit in digits)


@pytest.mark.parametrize(
    ("rule", "name", "exponent", "minimum"),
    [
        ("B13/S13V", "sawtooth", math.log2(2.5), 4),
        ("B12/SV", "power", math.log2(3), None),
        ("B1357/S1357", "sawtooth", math.log2((3 + math.sqrt(65)) / 2) - 1, 8),
        ("B124/S04V", "quadratic", 2, None),
    ],
)
def test_the_fractals_that_grow_from_one_cell(rule, name, exponent, minimum):
    cell = load("o!", rule=rule)
    law = proved_law(cell)
    assert (law.law, law.log_power, law.minimum, law.factor) == (name, 0, minimum, 2)
    assert law.exponent == pytest.approx(exponent, abs=1e-12)
    assert (law.rate, law.period, law.exact_from) == (None, None, None)
    assert_agrees_with_leaps(law, cell, last=10**9)


def test_highlifes_replicator():
    replicator = load(REPLICATOR, rule="HighLife").replace(generation=10**20)
    law = proved_law(replicator)
    assert law.exponent == pytest.approx(math.log2(1.5), abs=1e-12)
    assert law.describe()["mean"].endswith("t^0.584963, where the exponent is log(3/2) / log(2)")
    assert law.minimum == min(replicator.populations(range(3000, 7000)))
    assert_agrees_with_leaps(law, replicator)
    with pytest.raises(hashlife.ArgumentError, match="starts at generation"):
        law.population_at(5)
    with pytest.raises(hashlife.ArgumentError, match="no polynomial"):
        law.formula()


def test_a_very_wide_sawtooth_is_proved_without_its_minimum():
    cell = load("o!", rule="B13/S13V")
    pair = cell | cell.shift(2**30, 0)
    law = pair.growth(time_limit=AMPLE)
    assert (law.law, law.certainty, law.minimum) == ("sawtooth", "proved", None)
    assert "no minimum" in law.note
    assert law.population_at(10**12 + 1) == pair[10**12 + 1].population


def test_a_trough_just_before_a_power_of_two_is_found():
    """It is in a step that begins with ever more cells, so that step's counts never come back."""
    late_start = load("o!", rule="B1357/S1357").advance(3)
    assert proved_law(late_start).minimum == 8


def test_a_trough_whose_step_has_only_crowded_ancestors_is_found():
    """The soup makes its replicator late, so that each collapse is a while after a round step."""
    pattern = load("soup:b_135", rule="HighLife")
    law = proved_law(pattern)
    assert (law.law, law.minimum) == ("sawtooth", 37)
    assert min(pattern.populations(range(3000, 6000))) == 37
    assert pattern[12 * 2**40 + 315].population == 37


@pytest.mark.parametrize(("phase", "debris"), [(0, "glider"), (31, "blinker"), (170, "block")])
def test_a_replicators_minimum_is_found_in_any_phase_and_with_debris(phase, debris):
    replicator = load(REPLICATOR, rule="B36/S238").advance(phase).replace(generation=0)
    pattern = replicator | load(debris, rule="B36/S238").shift(45, -30)
    law = proved_law(pattern)
    assert (law.law, law.minimum) == ("sawtooth", min(pattern.populations(range(4000, 8000))))


def test_whether_the_population_comes_back_is_decided():
    """Each of these grows from one cell, and is emptiest just after a power of two."""
    answers = set()
    for rule in ("B1/SV", "B13/S13V", "B1/S4V", "B12/SV", "B124/S04V"):
        cell = load("o!", rule=rule)
        tallies = tallies_of(cell, 2, 8, most_work=10**6)
        all_series = finished(bounded_series(tallies, Budget()))
        earlier, later = (min(cell.populations(range(age, 2 * age))) for age in (32, 128))
        assert bool(all_series) == (earlier == later)
        answers.add(bool(all_series))
        for series in all_series:
            late_step = series._replace(loop=series.loop * 24).typical_step(2)
            population = cell[late_step * tallies.step].population
            assert returning_population(tallies, series, 0, Budget()) == population
    assert answers == {True, False}


def test_the_neighbours_of_a_series_are_one_step_away():
    chance = random.Random(0)
    for _ in range(200):
        base = chance.choice([2, 3])
        loop, ending = (tuple(chance.choices(range(base), k=chance.randint(n, 3))) for n in (1, 0))
        series = Series(chance.randint(1, 9), loop, ending)
        for change in (-1, 1):
            step = series.neighbour(change, base).typical_step(base) - change
            digits = numpy.base_repr(step, base)
            start = numpy.base_repr(series.start, base)
            loop_text, ending_text = ("".join(map(str, each)) for each in (loop, ending))
            assert re.fullmatch(f"{start}({loop_text})+{ending_text}", digits)


def test_a_law_that_may_be_a_sawtooth_says_so():
    law = SimilarLaw(2, Order(0.5, 0), is_sawtooth=False, may_be_sawtooth=True)
    assert "may be a sawtooth" in law.verdict(checked_to=0, note=None).note


@needs_golly
def test_gollys_sawtooth():
    pattern = load(golly_file("sawtooth6b.rle"))
    law = proved_law(pattern)
    assert (law.law, law.exponent, law.factor, law.minimum) == ("sawtooth", 1, 4, 278)
    assert_agrees_with_leaps(law, pattern, last=10**25)


@needs_golly
def test_gollys_logarithm():
    pattern = load(golly_file("loggrow-corder.rle"))
    law = proved_law(pattern)
    assert (law.law, law.gain, law.coefficient) == ("logarithmic", 10, 10)
    assert_agrees_with_leaps(law, pattern, last=10**25)


# What must not pass.


def test_a_wrong_base_fails():
    machine = Bouncer(2, paints=True)
    pattern = on_a_line(machine.start, machine.rule)
    assert [base for base in range(2, 11) if tallies_of(pattern, base, 72)] == [3, 9]


@pytest.mark.parametrize(("base", "side"), [(1, 64), (0, 64), (2, 63), (2, 8), (2, 0), (3, 64)])
def test_a_forged_proof_gives_no_population(base, side):
    law = proved_law(load("3o!", rule="B1357/S1357"))
    text, _, _ = law._certificate
    forged = dataclasses.replace(law, _certificate=(text, base, side))
    with pytest.raises(hashlife.ArgumentError, match="does not hold"):
        forged.population_at(100)


@pytest.mark.parametrize("rule", ["B1357/S1357:T0,1000000", "B1357/S1357:T900,900", "B0246/S0246"])
def test_the_proof_does_not_cover_grids_or_strobing(rule):
    assert not tallies_of(load("o!", rule=rule), 2, 32)


def test_a_ratio_that_is_not_whole_fails():
    machine = Bouncer(5, paints=True)  # Each tooth is 3/2 times as long as the last.
    pattern = on_a_line(machine.start, machine.rule)
    assert not any(tallies_of(pattern, base, 160, 100_000) for base in (2, 3, 6))


@pytest.mark.parametrize("distance", [50, 1000, 10**6, 10**12])
@pytest.mark.parametrize("debris", [WALL, TRAIL, GOING, SHIP])
def test_far_debris_in_a_beams_way_is_never_overlooked(debris, distance):
    machine = Bouncer(3, paints=True)
    pattern = on_a_line(machine.start | {distance: debris}, machine.rule)
    ages = [distance, 3 * distance + 7, 100 * distance + 1]
    populations = [pattern[age].population for age in ages]
    for doublings in (3, 6):
        side = 6 << (distance.bit_length() + doublings)
        if tallies := tallies_of(pattern, 2, side, 100_000):
            assert [tallies.population_at(age, Budget()) for age in ages] == populations
    assert not tallies_of(pattern, 2, 48)  # These panels are too small to hold the debris.


@pytest.mark.parametrize("distance", [40, 10**9])
def test_far_debris_in_a_replicators_way_is_never_overlooked(distance):
    replicator = load(REPLICATOR, rule="HighLife")
    pattern = replicator | load("block", rule="HighLife").shift(distance, distance)
    ages = [7 * distance + 1, 30 * distance + 5]
    tallies = tallies_of(pattern, 2, 24 << (distance.bit_length() + 1))
    for age in ages if tallies else []:
        assert tallies.population_at(age, Budget()) == pattern[age].population
    law = pattern.growth(to=2**20, time_limit=0.5)
    assert law.certainty != "proved" or law.population_at(ages[1]) == pattern[ages[1]].population


@needs_golly
@pytest.mark.parametrize("name", ["fermat-primes.rle", "twinprimes.rle", "gotts-dots.mc"])
def test_sieves_and_the_like_fail(name):
    pattern = load(golly_file(name))
    side = 240 << (4 * max(pattern.bounding_box[2:]) // 240 + 1).bit_length()
    assert not tallies_of(pattern, 2, side, 600_000)


def test_whatever_passes_in_a_random_rule_is_true():
    chance = random.Random(4)
    passed = 0
    for seed in range(40):
        birth = "1" + "".join(n for n in "234" if chance.random() < 0.4)
        survival = "".join(n for n in "01234" if chance.random() < 0.4)
        rule = f"B{birth}/S{survival}V"
        cells = soup(seed, 2) or {(0, 0)}
        pattern = Pattern.from_cells(cells, rule, engine=Engine(threads=1))
        tallies = tallies_of(pattern, 2, 16, 100_000)
        if not tallies:
            continue
        passed += 1
        assert tallies.population_at(27, Budget()) == len(naive(cells, 27, rule))
        age = chance.randrange(10**6)
        assert tallies.population_at(age, Budget()) == pattern[age].population
    assert passed >= 3


# Polynomials.


def test_a_polynomial_is_told_from_a_fractal_of_the_same_order():
    gun = load("gosper-gun")
    tallies = tallies_of(gun, 2, 480)
    assert finished(order_of(tallies, Budget())) == (1, 0)
    age, period = regularity_of(tallies, Budget())
    a, b, c = gun.populations([age + 11 + laps * period for laps in (0, 1, 1000)])
    assert c - a == 1000 * (b - a)

    fractal = tallies_of(load("o!", rule="B124/S04V"), 2, 8)
    assert finished(order_of(fractal, Budget())) == (2, 0)
    assert regularity_of(fractal, Budget()) is None


def test_a_pattern_that_dies_has_no_order():
    assert finished(order_of(tallies_of(load("diehard"), 2, 512), Budget())) is None


# The arithmetic.


@pytest.mark.parametrize(
    ("term", "root", "multiplicity"),
    [
        (lambda n: 3**n, 3, 1),
        (lambda n: n * n * 4**n + 1000 * 3**n, 4, 3),
        (lambda n: n**3 * 7**n + 8**n, 8, 1),
        (lambda n: (3 * n + (-1) ** n) * 2**n + 5, 2, 2),
        (lambda n: n * (10**9) ** n + (10**9 + 1) ** n, 10**9 + 1, 1),
        (lambda n: (n + 1) * round(((1 + 5**0.5) / 2) ** (n + 2) / 5**0.5), (1 + 5**0.5) / 2, 2),
    ],
)
def test_the_dominant_root_of_a_sequence(term, root, multiplicity):
    terms = [term(n) for n in range(24)]
    finder = RecurrenceFinder()
    for each in terms:
        finder.add(each)
    assert obeys(terms, finder.polynomial)
    assert not obeys([*terms, term(24) + 1], finder.polynomial)
    found = dominant_root(finder.polynomial, Budget())
    assert found == (pytest.approx(root, rel=1e-14), multiplicity)
    assert isinstance(found.value, int) == isinstance(root, int)


# The commands, and what is stored.


def test_a_population_far_on_comes_from_the_digits():
    generation = 10**1000
    [row] = records("population", "o!", "--rule", "B13/S13V", "--at", "10^1000")
    assert row["population"] == 4 ** generation.bit_count()


def test_a_wait_for_a_population_assumes_no_polynomial():
    cell = load("o!", rule="B13/S13V")
    assert hashlife.Run(cell).advance_until(population=4**13).generation == 2**13 - 1


def test_identify_proves_that_it_grows():
    found = load(REPLICATOR, rule="HighLife").identify(time_limit=AMPLE)
    assert (found.kind, found.certainty, found.growth.law) == ("grows", "proved", "sawtooth")


def test_the_record():
    machine = Bouncer(2, tosses=True)
    law = pickle.loads(pickle.dumps(proved_law(on_a_line(machine.start, machine.rule))))
    record = law.as_dict()
    assert (record["gain"], record["factor"], record["log_power"]) == ("1", 3, 1)
    assert law.gain == Fraction(1)
    assert law.describe()["rate"] == "1 cell more each time t is multiplied by 3"
    assert law.population_at(200) == naive_populations(machine.start, machine.next_state, 201)[-1]


def test_the_command_says_what_is_proved():
    shown = command("growth", "o!", "--rule", "B12/SV").stdout
    assert "t^1.58496, where the exponent is log(3) / log(2)" in shown
    assert "proved: the mean's growth, and every generation's population" in shown

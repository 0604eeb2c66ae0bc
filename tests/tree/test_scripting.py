"""What scripts of small patterns use, against sets of cells."""

import itertools

import pytest

import hashlife
import twin
from hashlife import Engine, Pattern, load
from hashlife.formats.catalogue import common_names
from hashlife.rule.orientations import ORIENTATIONS
from oracles import soup

PLACES = [(0, 0), (-37, 11), (10**30, -(10**25))]


@pytest.mark.parametrize("place", PLACES)
def test_convolution(place):
    for one, other in (
        (soup(1, 40, density=0.05, x=-20), soup(2, 3)),
        (soup(3, 20), soup(4, 50, 2, y=-9)),
    ):
        expected = {(x + u + place[0], y + v + place[1]) for x, y in one for u, v in other}
        a = Pattern.from_cells(one)
        b = Pattern.from_cells(other, engine=Engine()).shift(*place)
        assert set(a.convolve(b)) == set(b.convolve(a)) == expected
    assert not a.convolve(Pattern())
    assert not Pattern().convolve(a)


def test_rectangles_and_convolutions_of_any_size():
    row = Pattern.rectangle(-5, 0, 10**40, 1)
    column = Pattern.rectangle(0, 7, 1, 3**50)
    assert row.convolve(column) == Pattern.rectangle(-5, 7, 10**40, 3**50)
    assert row.convolve(column).population == 10**40 * 3**50
    assert set(Pattern.rectangle(-1, 2, 2, 3)) == set(itertools.product((-1, 0), (2, 3, 4)))
    assert not Pattern.rectangle(4, 4, 0, 9)
    with pytest.raises(hashlife.ArgumentError, match="width"):
        Pattern.rectangle(0, 0, -1, 1)


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize(("halo", "reach"), [(None, 1), ("5o$5o$5o$5o$5o!", 2), ("o!", 0)])
def test_components(place, halo, reach):
    cells = twin.moved(soup(5, 40, density=0.12), *place)
    found = Pattern.from_cells(cells).components(halo)
    assert {frozenset(each) for each in found} == set(twin.clusters(cells, reach))
    firsts = [next(iter(each))[::-1] for each in found]
    assert firsts == sorted(firsts)


def test_components_by_any_halo():
    knights = Pattern.from_cells([(0, 0), (1, 2), (2, 4), (1, 0), (10**20, 0)])
    assert [each.population for each in knights.components(Pattern.from_cells([(1, 2)]))] == [
        3,
        1,
        1,
    ]
    assert len(knights.components(Pattern())) == 5
    assert Pattern().components() == []
    with pytest.raises(hashlife.LimitError, match="halo"):
        knights.components(knights)
    with pytest.raises(hashlife.LimitError, match="crop"):
        load("spacefiller")[10**9].components()


@pytest.mark.parametrize("seed", range(4))
def test_finding_with_a_mask(seed):
    haystack = soup(seed, 60, density=0.3)
    live = {(5, 5), (6, 5), (6, 6)}
    dead = {(4, 5), (5, 5), (7, 7), (-14, 5)}  # A cell of the needle itself does not count.
    expected = set()
    for a, b, c, d in ORIENTATIONS.values():
        shape, clear = (
            {(a * x + b * y, c * x + d * y) for x, y in cells} for cells in (live, dead - live)
        )
        left, top = map(min, zip(*shape, strict=True))
        for x, y in itertools.product(range(60), repeat=2):
            if (
                twin.moved(shape, x - left, y - top) <= haystack
                and not twin.moved(clear, x - left, y - top) & haystack
            ):
                expected.add((x, y))
    whole, needle, mask = map(Pattern.from_cells, (haystack, live, dead))
    assert set(whole.find(needle, dead=mask, any_orientation=True)) == expected
    assert all(each.pattern <= whole for each in whole.matches(needle, dead=mask))


def test_an_empty_mask_asks_for_nothing_to_be_dead():
    assert Pattern.rectangle(0, 0, 3, 2).find(load("block"), dead=Pattern()) == [(0, 0), (1, 0)]


def test_an_octodigest_ignores_place_and_orientation_only():
    pattern = Pattern.from_cells(soup(1, 40))
    images = {pattern.transform(name).shift(9, -(10**20)).octodigest for name in ORIENTATIONS}
    assert images == {min(pattern.transform(name).digest for name in ORIENTATIONS)}
    assert pattern[1].octodigest not in images


def test_a_negative_index_rewinds():
    glider = load("glider")[1000]
    assert (glider[-101], glider[-101].generation) == (load("glider")[899], 899)
    with pytest.raises(hashlife.ArgumentError, match="only a periodic pattern"):
        load("diehard")[-1]


def test_every_name_that_is_printed_loads():
    for code, name in common_names().items():
        assert load(name).apgcode == load(name.replace(" ", "-").upper()).apgcode == code
    assert load("Cordership").identify().speed == "c/12 diagonal"


def test_a_mask_in_a_later_phase_covers_the_cells_that_have_died():
    blinker = hashlife.load("blinker")
    halo = blinker.convolve(Pattern.rectangle(-1, -1, 3, 3)) - blinker
    assert (blinker | blinker[1]).find(blinker, dead=halo, any_phase=True) == []
    assert len(blinker[1].find(blinker, dead=halo, any_phase=True)) == 1

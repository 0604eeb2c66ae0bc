"""`matches()`: the places of `find`, with the form at each."""

import pytest

import hashlife
from hashlife import Pattern, load
from hashlife.rule.orientations import turned


def test_a_match_says_which_phase_and_orientation_it_is():
    ash = load("r-pentomino")[10**30 + 1]
    glider = load("glider").shift(7, -7)
    matches = ash.matches(glider, any_phase=True, any_orientation=True)
    places = ash.find(glider, any_phase=True, any_orientation=True)
    assert [(match.x, match.y) for match in matches] == places
    for match in matches:
        form = glider[match.phase].transform(match.transform)
        x, y, _, _ = form.bounding_box
        assert form.shift(match.x - x, match.y - y) == match.pattern
        assert match.pattern.generation == ash.generation
    gliders = {each.pattern for each in ash.objects() if each.name == "glider"}
    assert {match.pattern for match in matches} == gliders


def test_the_plainest_description_is_chosen():
    blinker = load("blinker")
    [match] = blinker[1].matches(blinker, any_phase=True)
    assert (match.phase, match.transform) == (1, "identity")
    [match] = blinker[1].matches(blinker, any_phase=True, any_orientation=True)
    assert (match.phase, match.transform) == (0, "rot90")
    assert blinker[1].matches(blinker) == []


def test_a_hexagonal_turn_is_given_as_its_matrix():
    needle = Pattern.from_cells([(0, 0), (1, 0)], "B2/S34H")
    haystack = Pattern.from_cells([(0, 0), (1, 1)], "B2/S34H")
    [match] = haystack.matches(needle, any_orientation=True)
    assert match.pattern == haystack
    assert turned((1, 0), match.transform) in [(1, 1), (-1, -1)]


def test_too_many_are_refused():
    with pytest.raises(hashlife.LimitError, match="at most 1,000,000"):
        load("gosper-gun")[10**9].matches(load("glider"), any_phase=True, any_orientation=True)

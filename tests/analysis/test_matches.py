"""`matches()`: the places of `find`, with the form at each."""

import pytest

import hashlife
from hashlife import Pattern, load
from hashlife.rule.orientations import turned


def test_a_match_says_which_phase_and_orientation_it_is():
    ash, glider = load("r-pentomino")[10**30 + 1], load("glider").shift(7, -7)
    options = {"any_phase": True, "any_orientation": True}
    matches = ash.matches(glider, **options)
    assert [(match.x, match.y) for match in matches] == ash.find(glider, **options)
    for match in matches:
        form = glider[match.phase].transform(match.transform)
        x, y, _, _ = form.bounding_box
        assert form.shift(match.x - x, match.y - y) == match.pattern
        assert match.pattern.generation == ash.generation
    gliders = {each.pattern for each in ash.objects() if each.name == "glider"}
    assert {match.pattern for match in matches} == gliders


def test_the_plainest_description_is_chosen():
    blinker = load("blinker")
    for options, expected in [
        ({"any_phase": True}, (1, "identity")),
        ({"any_phase": True, "any_orientation": True}, (0, "rot90")),
    ]:
        [match] = blinker[1].matches(blinker, **options)
        assert (match.phase, match.transform) == expected
    assert blinker[1].matches(blinker) == []


def test_a_hexagonal_turn_is_given_as_its_matrix():
    needle, haystack = (Pattern.from_cells([(0, 0), far], "B2/S34H") for far in [(1, 0), (1, 1)])
    [match] = haystack.matches(needle, any_orientation=True)
    assert match.pattern == haystack
    assert turned((1, 0), match.transform) in [(1, 1), (-1, -1)]


def test_too_many_are_refused():
    with pytest.raises(hashlife.LimitError, match="at most 1,000,000"):
        load("gosper-gun")[10**9].matches(load("glider"), any_phase=True, any_orientation=True)

"""A program written against a release keeps working: no name, argument, flag or key is lost."""

import surface
from helpers import ROOT

RELEASED = set((ROOT / "tests" / "saved" / "surface.txt").read_text().splitlines())


def test_the_surface_is_what_was_released():
    present = surface.lines()
    assert sorted(RELEASED - present) == [], "these were released, and must stay"
    assert sorted(present - RELEASED) == [], "if these are meant to be public, add them to the file"

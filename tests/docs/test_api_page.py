"""docs/api.md shows every public name, and its index of the other modules lists no others."""

import re

import pytest

import hashlife
from helpers import ROOT

PAGE = (ROOT / "docs" / "api.md").read_text(encoding="utf-8")


def names_in_code(text):
    """Returns every identifier that stands between backquotes on one line of the text."""
    names = set()
    for code in re.findall(r"`([^`\n]+)`", text):
        names.update(re.findall(r"\w+", code))
    return names


def names_indexed_for(module):
    """Returns the names in the first column of the table under a module's heading."""
    _, _, rest = PAGE.partition(f"### {module.__name__}\n")
    section, _, _ = rest.partition("\n#")
    first_cells = re.findall(r"^\| ([^|]+) \|", section, re.MULTILINE)
    return names_in_code(" ".join(first_cells))


def test_every_name_of_the_main_module_is_shown():
    assert set(hashlife.__all__) - names_in_code(PAGE) == set()


@pytest.mark.parametrize("name", ["Pattern", "Run", "Engine", "Macrocell"])
def test_every_public_attribute_is_shown(name):
    attributes = {each for each in dir(getattr(hashlife, name)) if not each.startswith("_")}
    assert attributes - names_in_code(PAGE) == set()


@pytest.mark.parametrize("name", ["analysis", "render", "viewer"])
def test_the_index_of_a_module_lists_exactly_its_public_names(name):
    module = getattr(hashlife, name)
    assert names_indexed_for(module) == set(module.__all__)

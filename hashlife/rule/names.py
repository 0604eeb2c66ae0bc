"""Rules that go by a name."""

import functools
import os
import re

LIFE = "B3/S23"
FOLDER = os.path.dirname(__file__)


def rule_named(name: str) -> str | None:
    return _by_key().get(_key(name))


def usual_spelling(name: str) -> str | None:
    """Of a nickname, as a rule file would have it: `StarWars` for `star wars`."""
    return _spellings_by_key().get(_key(name))


def listed_names() -> list[tuple[str, str]]:
    """Each with its rule."""
    with open(os.path.join(FOLDER, "names.txt"), encoding="utf-8") as file:
        lines = re.findall(r"(?m)^([^#\s]+) (.+)", file.read())
    return [(name, rule) for rule, names in lines for name in names.split(", ")]


def _key(name: str) -> str:
    """A hyphen between letters or digits only joins words, but a sign elsewhere is meant."""
    return re.sub(r"[\s_&'’]|(?<=\w)-(?=\w)", "", name.lower())


@functools.cache
def _by_key() -> dict[str, str]:
    return {_key(name): rule for name, rule in listed_names()}


@functools.cache
def _spellings_by_key() -> dict[str, str]:
    return {_key(name): re.sub("[ ']", "", name) for name, _ in listed_names()}

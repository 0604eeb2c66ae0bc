"""The catalogue, which is the named patterns that are installed with the package.

Each is an RLE file in `patterns/`. Its `#N` line is its title, its first `#C` line is its
description, and a later `#C Also called: ` line lists any aliases. Many more of Life's small
objects have no file, but only a line in `common-names.txt` that gives their apgcode.
"""

import functools
import os
import re
from typing import NamedTuple

from ..tree.store import KERNEL_FOLDER

# The folder is installed beside the kernel. importlib.resources could find it, but importing that
# would add a third to the time of start-up.
_FOLDER = os.path.join(KERNEL_FOLDER, "patterns")

_ALIASES = "Also called: "

_MOST_SUGGESTIONS = 3

# An unknown name that is shorter than this is not sought within the known names.
_SHORTEST_FRAGMENT = 3


class CatalogueEntry(NamedTuple):
    """A pattern that `load` knows by its name, or by any of its aliases."""

    name: str
    aliases: tuple[str, ...]
    title: str
    description: str

    @property
    def rle(self) -> str:
        """The text of the entry's file.

        `loads(entry.rle)` always gives this pattern. `load(entry.name)` would prefer a file of
        that name in the current folder.
        """
        return _read(self.name)


def catalogue() -> list[CatalogueEntry]:
    """Every named pattern, in alphabetical order."""
    return [_entry(name) for name in sorted(_names())]


def _entry(name: str) -> CatalogueEntry:
    title, description, *comments = re.findall(r"^#[NC] (.*)", _read(name), re.MULTILINE)
    aliases = []
    for comment in comments:
        if comment.startswith(_ALIASES):
            aliases += comment.removeprefix(_ALIASES).split(", ")
    return CatalogueEntry(name, tuple(aliases), title, description)


@functools.cache
def common_names() -> dict[str, str]:
    """The names of Life's common objects, by their apgcodes."""
    path = os.path.join(os.path.dirname(__file__), "common-names.txt")
    with open(path, encoding="utf-8") as file:
        return dict(re.findall(r"(\S+) (.+)", file.read()))


def look_up(name: str) -> bytes | None:
    """The contents of the file for a name, title or alias, or None if there is no such pattern.

    Capitals, hyphens, underscores and spaces are ignored.
    """
    if name in _names():  # The exact name needs no other file to be read.
        return _read(name).encode()
    key = _key(name)
    for entry in catalogue():
        if any(_key(known) == key for known in (entry.name, entry.title, *entry.aliases)):
            return _read(entry.name).encode()
    for code, known in common_names().items():
        if _key(known) == key:
            # This object has no file, so one is made up from its title and its apgcode.
            title = known[0].upper() + known[1:]
            return f"#N {title}\n{code}\n".encode()
    return None


def nearest_names(name: str) -> list[str]:
    """A few names to suggest for an unknown one. Each resembles the name or contains it."""
    import difflib

    known_names = []
    for entry in catalogue():
        known_names += [entry.name, *entry.aliases]
    known_names += [known.lower().replace(" ", "-") for known in common_names().values()]

    suggestions = difflib.get_close_matches(name.lower(), known_names)
    if len(name) >= _SHORTEST_FRAGMENT:
        suggestions += [known for known in known_names if name.lower() in known]
    without_repeats = list(dict.fromkeys(suggestions))
    return without_repeats[:_MOST_SUGGESTIONS]


def _key(name: str) -> str:
    """The form in which names are compared."""
    return re.sub("[-_ ]", "", name.lower())


@functools.cache
def _names() -> frozenset[str]:
    """The names of the entries, which are those of their files without the suffix."""
    files = os.listdir(_FOLDER)
    return frozenset(file.removesuffix(".rle") for file in files if file.endswith(".rle"))


@functools.cache
def _read(name: str) -> str:
    """An entry's file. Reading it as text undoes any change that git made to its line ends."""
    with open(os.path.join(_FOLDER, name + ".rle"), encoding="utf-8") as file:
        return file.read()

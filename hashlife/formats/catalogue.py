"""The named patterns that are installed with the package."""

import functools
import os
import re
from typing import NamedTuple

from ..tree.store import KERNEL_FOLDER

# importlib.resources would add a third to the start-up time.
_FOLDER = os.path.join(KERNEL_FOLDER, "patterns")

_ALIASES = "Also called: "


class CatalogueEntry(NamedTuple):
    """A pattern that `load` knows by its name, or by any of its aliases."""

    name: str
    aliases: tuple[str, ...]
    title: str
    description: str

    @property
    def rle(self) -> str:
        """Its file's text. Unlike its name, that cannot be mistaken for a file of the user's."""
        return _read(self.name)


def catalogue() -> list[CatalogueEntry]:
    """Every named pattern, in alphabetical order."""
    entries = []
    for name in sorted(_names()):
        text = _read(name)
        title, description, *notes = re.findall(r"^#[NC] (.*)", text, re.MULTILINE)
        listed = [note.removeprefix(_ALIASES) for note in notes if note.startswith(_ALIASES)]
        aliases = tuple(alias for line in listed for alias in line.split(", "))
        entries.append(CatalogueEntry(name, aliases, title, description))
    return entries


@functools.cache
def common_names() -> dict[str, str]:
    """What Life's common objects are called, by their apgcodes."""
    with open(
        os.path.join(os.path.dirname(__file__), "common-names.txt"), encoding="utf-8"
    ) as file:
        return dict(re.findall(r"(\S+) (.+)", file.read()))


def look_up(name: str) -> bytes | None:
    """The file of a name or alias, in any letter case and with or without its hyphens."""
    if name in _names():
        return _read(name).encode()
    for entry in catalogue():
        if _squeezed(name) in map(_squeezed, (entry.name, entry.title, *entry.aliases)):
            return _read(entry.name).encode()
    for code, known in common_names().items():
        if _squeezed(name) == _squeezed(known):
            return f"#N {known[0].upper()}{known[1:]}\n{code}\n".encode()
    return None


def nearest_names(name: str) -> list[str]:
    import difflib

    names = [known for entry in catalogue() for known in (entry.name, *entry.aliases)]
    names += [known.lower().replace(" ", "-") for known in common_names().values()]
    containing = [known for known in names if len(name) > 2 and name.lower() in known]
    return list(dict.fromkeys(difflib.get_close_matches(name.lower(), names) + containing))[:3]


def _squeezed(name: str) -> str:
    return re.sub("[-_ ]", "", name.lower())


@functools.cache
def _names() -> frozenset[str]:
    return frozenset(file[:-4] for file in os.listdir(_FOLDER) if file.endswith(".rle"))


@functools.cache
def _read(name: str) -> str:
    """With plain line ends, even if git changed them in a checkout on Windows."""
    with open(os.path.join(_FOLDER, name + ".rle"), encoding="utf-8") as file:
        return file.read()

"""Patterns on their way from the page or to it. They travel as bytes, and never by a path."""

import io
import itertools
import re
from typing import Literal, NamedTuple

from .. import (
    ArgumentError,
    Engine,
    LimitError,
    MemoryLimitError,
    Pattern,
    catalogue,
    format_number,
    load,
)
from .versions import Version

# An export is a download, or is for the clipboard, or is one of the spare copies that the page
# keeps in case the server stops.
Purpose = Literal["file", "clipboard", "spare"]

_MIB = 1 << 20
_MOST_EXPORTED_MIB: dict[Purpose, int] = {"file": 256, "clipboard": 16, "spare": 2}

# Messages call a text by this name if it came with no other.
PASTED_TEXT = "the pasted text"

# This is the most that a file from the page may hold, once it is decompressed.
_MOST_UNPACKED_MIB = 256

# These are the most characters of a title that go into the name of a download, and of an edit.
_LONGEST_TITLE = 60
_LONGEST_TITLE_OF_EDIT = 28


class Export(NamedTuple):
    """A file or a text, to be sent to the page."""

    purpose: Purpose
    file_name: str
    content: bytes
    key: str | None = None
    """What the page is to call it, if it is a spare copy."""


class Collection(NamedTuple):
    """A zip that holds several patterns."""

    file_name: str
    content: bytes
    members: tuple[str, ...]
    """The names of the patterns within the zip."""

    def read(self, index: str, engine: Engine) -> Pattern:
        """The member at this place in the list. If it has no name, it is named after its file."""
        names = {str(number): name for number, name in enumerate(self.members)}
        if index not in names:
            raise ArgumentError("the zip has no such pattern; choose one from its list")
        pattern = read(self.content, self.file_name, engine, member=names[index])
        _, _, file_name = names[index].rpartition("/")
        return pattern.replace(name=pattern.name or file_name)


def read(
    content: bytes,
    label: str,
    engine: Engine,
    *,
    beside: Pattern | None = None,
    member: str | None = None,
) -> Pattern:
    """The pattern in a file or a pasted text. Messages call that text by its `label`.

    `beside` is a pattern that the new one is to join. The text may name any rule that it knows.
    `member` chooses one of the patterns in a zip.
    """
    stream = io.BytesIO(content)
    stream.name = label
    most_bytes = _MOST_UNPACKED_MIB * _MIB
    return load(stream, engine=engine, max_size=most_bytes, beside=beside, member=member)


def from_catalogue(name: str, engine: Engine) -> Pattern:
    # `Engine.load` knows these names too, but would take a file of that name first.
    for entry in catalogue():
        if entry.name == name:
            return engine.loads(entry.rle)
    raise ArgumentError("the catalogue has no such pattern; choose one from its list")


def as_part(cells: Pattern) -> Pattern:
    """Some cells of a pattern, without its name and comments, which describe the whole."""
    return cells.replace(name="", comments=[])


def exported(pattern: Pattern, stem: str, format: str, purpose: Purpose) -> Export:
    """The pattern as the text of a file. `stem` is the file's name, without its suffix."""
    text = _text_of(pattern, format, _MOST_EXPORTED_MIB[purpose])
    return Export(purpose, f"{stem}.{format}", text.encode())


def _text_of(pattern: Pattern, format: str, most_mib: int) -> str:
    try:
        return pattern.dumps(format, max_size=most_mib * _MIB)
    except MemoryLimitError:  # This is a LimitError too, but is not about the size of the text.
        raise
    except LimitError:
        # The library's message names an option that the page does not have.
        remedy = "select a smaller part"
        if format == "rle":
            remedy = f"download it as macrocell, or {remedy}"
        raise LimitError(f"that would be over {most_mib} MiB of text; {remedy}") from None


def file_stem(title: str, generation: int) -> str:
    """A download's name without its suffix, such as `gosper-glider-gun-1000`."""
    return f"{_as_file_name(title, _LONGEST_TITLE)}-{_short_number(generation)}"


def stems_of_edits(edits: list[Version]) -> list[str]:
    """A different name for each edit's file, such as `gosper-glider-gun-with-39-cells`.

    The user did not choose these, and so they say enough to tell the files apart later.
    """
    stems = []
    for edit in edits:
        title = _as_file_name(edit.title or f"untitled {edit.origin.rule}", _LONGEST_TITLE_OF_EDIT)
        stems.append(f"{title}-with-{_short_number(edit.population)}-cells")
    return told_apart(stems, separator="-")


def told_apart(names: list[str], *, separator: str) -> list[str]:
    """The names, with a number added to each that is the same as an earlier one."""
    distinct: dict[str, None] = {}  # This is a set that keeps its order.
    for name in names:
        numbered = (f"{name}{separator}{number}" for number in itertools.count(2))
        candidates = itertools.chain([name], numbered)
        distinct[next(each for each in candidates if each not in distinct)] = None
    return list(distinct)


def _as_file_name(title: str, most_characters: int) -> str:
    # A pattern that had no name has its file's name as its title, such as `mine.rle.gz`.
    without_suffixes = re.sub(r"(\.[a-z]\w*)+$", "", title.lower())
    words = re.findall(r"\w+", without_suffixes)
    return "-".join(words)[:most_characters].rstrip("-") or "pattern"


def _short_number(number: int) -> str:
    # A number is formatted like `1,000`, or like `~1.67e29` if it is very long.
    return re.sub("[,~]", "", format_number(number))

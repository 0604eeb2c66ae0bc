"""Patterns on their way from the page or to it. They travel as bytes, and never by a path."""

import io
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
)

# An export is a download, or is for the clipboard, or is one of the two spare copies that the page
# keeps in case the server stops: the generation last shown, and the last edit.
Purpose = Literal["file", "clipboard", "shown", "edited"]

_MIB = 1 << 20
_MOST_EXPORTED_MIB: dict[Purpose, int] = {"file": 256, "clipboard": 16, "shown": 2, "edited": 2}

# This is the most that a file from the page may hold, once it is decompressed.
_MOST_UNPACKED_MIB = 256

# This is the most characters of a title that go into a file's name.
_LONGEST_STEM = 60


class Export(NamedTuple):
    """A pattern's text, to be sent to the page."""

    purpose: Purpose
    file_name: str
    content: bytes


def read(content: bytes, label: str, engine: Engine, beside: Pattern | None = None) -> Pattern:
    """The pattern in a file or a pasted text. Messages call that text by its `label`.

    `beside` is a pattern that the new one is to join. The text may name any rule that it knows.
    """
    stream = io.BytesIO(content)
    stream.name = label
    return engine.load(stream, max_size=_MOST_UNPACKED_MIB * _MIB, beside=beside)


def from_catalogue(name: str, engine: Engine) -> Pattern:
    # `Engine.load` knows these names too, but would take a file of that name first.
    for entry in catalogue():
        if entry.name == name:
            return engine.loads(entry.rle)
    raise ArgumentError("the catalogue has no such pattern; choose one from its list")


def exported(
    pattern: Pattern, title: str, format: str, purpose: Purpose, *, is_part: bool = False
) -> Export:
    """The pattern as text, in a file that is named after the title and the generation.

    `is_part` says that the pattern was cropped from a larger one. The name and comments describe
    the whole, so they are then left out.
    """
    if is_part:
        pattern = pattern.replace(name="", comments=[])
    text = _text_of(pattern, format, _MOST_EXPORTED_MIB[purpose])
    stem = _file_stem(title, pattern.generation)
    if is_part:
        stem += "-part"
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


def _file_stem(title: str, generation: int) -> str:
    """A file's name without its suffix, such as `gosper-glider-gun-1000`."""
    # A pattern that had no name has its file's name as its title, such as `mine.rle.gz`.
    without_suffixes = re.sub(r"(\.[a-z]\w*)+$", "", title.lower())
    words = re.findall(r"\w+", without_suffixes)
    name = "-".join(words)[:_LONGEST_STEM] or "pattern"
    # The generation is formatted like `1,000`, or like `~1.67e29` if it is very long.
    number = re.sub("[,~]", "", format_number(generation))
    return f"{name}-{number}"

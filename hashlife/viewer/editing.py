"""Changing cells, and patterns on their way from the page or to it. No path is ever used."""

from __future__ import annotations

import io
import re
from typing import NamedTuple

from .. import (
    ArgumentError,
    Box,
    Engine,
    LimitError,
    MemoryLimitError,
    Pattern,
    Rule,
    catalogue,
    format_number,
)

_MOST_UNPACKED_BYTES = 256 << 20

# By what a text is for: a download, the clipboard, or one of the page's spare copies.
_MOST_BYTES = {"file": 256 << 20, "clipboard": 16 << 20, "shown": 2 << 20, "edited": 2 << 20}

_LONGEST_STEM = 60


class Export(NamedTuple):
    purpose: str
    name: str
    content: bytes


def in_place_of(cells: Pattern, pattern: Pattern) -> Pattern:
    """The cells as they are drawn, in the pattern's rule and generation."""
    drawn = cells.replace(rule=Rule()) if cells.rule.strobes else cells
    return drawn.replace(rule=pattern.rule, generation=pattern.generation)


def with_cells(pattern: Pattern, cells: Pattern) -> Pattern:
    return (pattern | cells).replace(name=pattern.name, comments=pattern.comments)


def without_cells(pattern: Pattern, cells: Pattern) -> Pattern:
    """Whatever their states."""
    return ((pattern | cells) - cells).replace(name=pattern.name, comments=pattern.comments)


def place_for(frame: Box, corner: Box | None, centre: Box) -> Box:
    """Where a rectangle is pasted: in another's corner, or else centred on a cell."""
    x, y = corner[:2] if corner else (centre.x - frame.width // 2, centre.y - frame.height // 2)
    return frame._replace(x=x, y=y)


def read(content: bytes, label: str, engine: Engine) -> Pattern:
    stream = io.BytesIO(content)
    stream.name = label
    return engine.load(stream, max_size=_MOST_UNPACKED_BYTES)


def from_catalogue(name: str, engine: Engine) -> Pattern:
    for entry in catalogue():
        if entry.name == name:
            return engine.loads(entry.rle)
    raise ArgumentError("the catalogue has no such pattern; choose one from its list")


def exported(pattern: Pattern, format: str, purpose: str, *, is_part: bool = False) -> Export:
    most_bytes = _MOST_BYTES[purpose]
    try:
        text = pattern.dumps(format, max_size=most_bytes)
    except MemoryLimitError:
        raise
    except LimitError:
        remedy = "download it as macrocell, or " * (format == "rle") + "select a smaller part"
        raise LimitError(f"that would be over {most_bytes >> 20} MiB of text; {remedy}") from None
    # A pattern that had no name goes by that of its file.
    words = re.findall(r"\w+", re.sub(r"(\.[a-z]\w*)+$", "", (pattern.name or "").lower()))
    stem = "-".join(words)[:_LONGEST_STEM] or "pattern"
    generation = re.sub("[,~]", "", format_number(pattern.generation))
    return Export(purpose, f"{stem}-{generation}{'-part' * is_part}.{format}", text.encode())

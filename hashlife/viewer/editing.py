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
    catalogue,
    format_number,
)

_MOST_UNPACKED_BYTES = 256 << 20

# By what a text is for: a download, the clipboard, or the page's spare copy.
_MOST_BYTES = {"file": 256 << 20, "clipboard": 16 << 20, "spare": 2 << 20}

_LONGEST_STEM = 60


class Export(NamedTuple):
    purpose: str
    name: str
    content: bytes


def with_cells(pattern: Pattern, cells: Pattern) -> Pattern:
    return (pattern | cells).replace(name=pattern.name, comments=pattern.comments)


def without_cells(pattern: Pattern, cells: Pattern) -> Pattern:
    return (pattern - cells).replace(name=pattern.name, comments=pattern.comments)


def placed(piece: Pattern, pattern: Pattern, corner: Box | None, centre: Box) -> Pattern:
    """A piece to add to a pattern: in a rectangle's corner, or else centred on a cell."""
    x, y, width, height = piece.bounding_box or centre
    left, top = corner[:2] if corner else (centre.x - width // 2, centre.y - height // 2)
    return piece.shift(left - x, top - y).replace(rule=pattern.rule)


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
    words = re.findall(r"\w+", (pattern.name or "pattern").lower())
    stem = "-".join(words)[:_LONGEST_STEM] or "pattern"
    generation = re.sub("[,~]", "", format_number(pattern.generation))
    return Export(purpose, f"{stem}-{generation}{'-part' * is_part}.{format}", text.encode())

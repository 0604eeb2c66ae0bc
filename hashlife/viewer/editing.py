"""Changing cells, and patterns on their way from the page or to it. No path is ever used."""

import io
import re
from typing import NamedTuple

import numpy as np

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

_LONGEST_STEM, _MOST_FILLED = 60, 100_000_000


class Export(NamedTuple):
    purpose: str
    name: str
    content: bytes


def as_drawn(cells: Pattern) -> Pattern:
    """Those of two states that differ from empty space, free of their rule and grid."""
    return cells.replace(rule=Rule())


def in_place_of(cells: Pattern, pattern: Pattern) -> Pattern:
    """The cells as they are drawn, in the pattern's rule and generation."""
    drawn = as_drawn(cells) if cells.rule.strobes else cells
    return drawn.replace(rule=pattern.rule, generation=pattern.generation)


def within_grid(cells: Pattern, rule: Rule) -> Pattern:
    """Those of them that are on the rule's grid, if it has one."""
    grid = rule.bounds(cells.bounding_box)
    return cells.crop(grid) if grid else cells


def without_cells(pattern: Pattern, cells: Pattern) -> Pattern:
    """Whatever their states."""
    return (pattern | cells) - cells


def next_phase(cells: Pattern) -> Pattern:
    """A generation on, or two where the odd ones are held inside out, but numbered as before."""
    return cells[1 + cells.rule.strobes].replace(generation=cells.generation)


def filled_at_random(pattern: Pattern, box: Box, state: int) -> Pattern:
    if box.width * box.height > _MOST_FILLED:
        raise LimitError(f"at most {_MOST_FILLED:,} cells are filled at once; select fewer")
    states = np.random.default_rng().integers(2, size=(box.height, box.width), dtype=np.uint8)
    soup = Pattern.from_array(states * state, pattern.rule.on_plane, x=box.x, y=box.y)
    soup = in_place_of(within_grid(soup, pattern.rule), pattern)
    return without_cells(pattern, pattern.crop(box)) | soup


def in_rule(pattern: Pattern, text: str) -> Pattern:
    """A grid that its cells would not fit is put around them."""
    if ".rule" in text.lower():
        raise ArgumentError("the page cannot name a file; give the rule's name, as in WireWorld")
    # The name is sought as the pattern would seek it, before it is known whether the cells fit.
    rule, box = pattern.crop(None).replace(rule=text).rule, pattern.bounding_box
    if box and (grid := rule.bounds(box)) and pattern.crop(grid) != pattern:
        dx, dy = (grid[n] + (grid[n + 2] - box[n + 2]) // 2 - box[n] for n in (0, 1))
        pattern = pattern.replace(rule=pattern.rule.on_plane).shift(dx, dy)
    return pattern.replace(rule=rule)


def read(content: bytes, label: str, engine: Engine, beside: Pattern | None = None) -> Pattern:
    stream = io.BytesIO(content)
    stream.name = label
    return engine.load(stream, max_size=_MOST_UNPACKED_BYTES, beside=beside)


def from_catalogue(name: str, engine: Engine) -> Pattern:
    for entry in catalogue():
        if entry.name == name:
            return engine.loads(entry.rle)
    raise ArgumentError("the catalogue has no such pattern; choose one from its list")


def exported(
    pattern: Pattern, title: str, format: str, purpose: str, *, is_part: bool = False
) -> Export:
    """The file's name is made of the title."""
    most_bytes = _MOST_BYTES[purpose]
    try:
        saved = pattern.replace(name="", comments=[]) if is_part else pattern
        text = saved.dumps(format, max_size=most_bytes)
    except MemoryLimitError:
        raise
    except LimitError:
        remedy = "download it as macrocell, or " * (format == "rle") + "select a smaller part"
        raise LimitError(f"that would be over {most_bytes >> 20} MiB of text; {remedy}") from None
    # A pattern that had no name goes by that of its file.
    words = re.findall(r"\w+", re.sub(r"(\.[a-z]\w*)+$", "", title.lower()))
    stem = "-".join(words)[:_LONGEST_STEM] or "pattern"
    generation = re.sub("[,~]", "", format_number(pattern.generation))
    return Export(purpose, f"{stem}-{generation}{'-part' * is_part}.{format}", text.encode())

"""Writing RLE, streamed from the tree."""

from __future__ import annotations

import warnings
from collections.abc import Callable

from .. import runs
from .._core import SetOperation
from ..boxes import Box
from ..errors import HashlifeWarning
from ..pattern import Pattern
from ..quadtree import Tree
from ..wording import to_digits
from .notes import LINE_LENGTH, note_lines

_GOLLY_REACH = 10**9


def estimate_bytes(pattern: Pattern, harmless_bytes: int) -> int:
    """Roughly the size of the file. A bound under `harmless_bytes` is not refined."""
    if not (box := pattern.bounding_box):
        return 0
    width_digits, height_digits = (side.bit_length() * 3 // 10 + 1 for side in box[2:])
    bound = pattern.population * (width_digits + 3) + min(box.height, pattern.population) * (
        height_digits + 1
    )
    if bound <= harmless_bytes:
        return bound
    tree = pattern._tree
    count = tree.combined(tree.shifted(1, 0), SetOperation.DIFFERENCE).population()
    rows = min(box.height, count)
    gap_digits = (box.width * rows // count).bit_length() * 3 // 10
    return 2 * count + rows * (min(gap_digits, width_digits) + 1)


def write(pattern: Pattern, emit: Callable[[bytes], object]) -> None:
    box = pattern.bounding_box or Box(0, 0, 0, 0)
    if max(-box.x, -box.y, box.x + box.width - 1, box.y + box.height - 1) > _GOLLY_REACH:
        warnings.warn(
            "Golly cannot open RLE with coordinates beyond 10^9; for Golly, save as macrocell "
            "(.mc)",
            HashlifeWarning,
            stacklevel=5,
        )
    x, y, width, height = map(to_digits, box)
    # Golly heeds this only at the very top.
    fields = [f"Pos={x},{y}"] + [f"Gen={to_digits(pattern.generation)}"] * bool(pattern.generation)
    placement = [f"#CXRLE {' '.join(fields)}"]
    if len(placement[0]) > LINE_LENGTH:
        placement = [f"#CXRLE {field}" for field in fields]
    header = f"x = {width}, y = {height}, rule = {pattern.rule}"
    emit("\n".join([*placement, *note_lines(pattern), header, ""]).encode())

    if narrow := runs.narrowed(pattern._tree):
        node, left, top = narrow
        with pattern.engine._lock:
            pattern.engine._kernel.write_rle(node, box.x - left, box.y - top, emit)
    else:
        _write_wide(pattern._tree, box, emit)


def _write_wide(tree: Tree, box: Box, emit: Callable[[bytes], object]) -> None:
    line, cursor_x, cursor_y = "", box.x, box.y

    def put(count: int, symbol: str) -> None:
        nonlocal line
        run = (to_digits(count) if count > 1 else "") + symbol * (count > 0)
        if line and len(line) + len(run) > LINE_LENGTH:
            emit(f"{line}\n".encode())
            line = ""
        line += run
        while len(line) > LINE_LENGTH:  # Only a count that no line could hold is broken.
            emit(f"{line[:LINE_LENGTH]}\n".encode())
            line = line[LINE_LENGTH:]

    def put_run(x: int, y: int, length: int) -> None:
        nonlocal cursor_x, cursor_y
        put(y - cursor_y, "$")
        put(x - (cursor_x if y == cursor_y else box.x), "b")
        put(length, "o")
        cursor_x, cursor_y = x + length, y

    runs.scan(tree, put_run)
    put(1, "!")
    emit(f"{line}\n".encode())

"""Checking a picture's file, window and size, before the work of making it."""

import os
from collections.abc import Sequence

from ..boxes import Box, as_box
from ..errors import ArgumentError, LimitError
from ..support.arguments import as_path, as_tuple
from ..support.atomic import check_writable
from ..support.quantities import whole
from ..support.wording import brief, either, quoted


def checked_format(path: str | os.PathLike[str], what: str, *formats: str) -> str:
    """Which of the formats a writable path's suffix names."""
    name = as_path(path, "the path")
    format = os.path.splitext(name)[1][1:].lower()
    if format not in formats:
        suffixes = either([f".{known}" for known in formats])
        raise ArgumentError(f"cannot write {what} to {quoted(name)}; end its name in {suffixes}")
    check_writable(name)
    return format


def checked_window(window: Sequence[int] | None) -> Box | None:
    box = None if window is None else as_box(window)
    if box and not (box.width and box.height):
        raise ArgumentError("a window's width and height must be at least 1")
    return box


def checked_size(size: Sequence[int], unit: str, longest_side: int) -> tuple[int, int]:
    width, height = as_tuple(size, 2, "a size is two numbers: width and height")
    width, height = whole(width, "the width", least=1), whole(height, "the height", least=1)
    if max(width, height) > longest_side:
        raise LimitError(
            f"a picture of {brief(width)} x {brief(height)} {unit} is over the limit of "
            f"{longest_side:,} a side; choose a smaller size, and a window to see the detail"
        )
    return width, height

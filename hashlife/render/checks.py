"""Checks of a picture's file, window and size, which are made before the work of drawing it."""

import os
from collections.abc import Sequence

from ..boxes import Box, as_box
from ..errors import ArgumentError, LimitError
from ..support.arguments import as_path, as_tuple
from ..support.atomic import check_writable
from ..support.quantities import as_integer
from ..support.wording import brief, either, quoted

_LONGEST_SIDE_PIXELS = 8192


def checked_format(path: str | os.PathLike[str], what: str, *formats: str) -> str:
    """The format that the path's suffix names, which must be one of `formats`.

    The path must also be writable. `what` names the thing to be written, for the error's message.
    """
    name = as_path(path, "the path")
    suffix = os.path.splitext(name)[1]
    format = suffix.removeprefix(".").lower()
    if format not in formats:
        suffixes = either([f".{known}" for known in formats])
        raise ArgumentError(f"cannot write {what} to {quoted(name)}; end its name in {suffixes}")
    check_writable(name)
    return format


def checked_window(window: Sequence[int] | None) -> Box | None:
    """The caller's `window=` as a box that is not empty, or None if none was given."""
    if window is None:
        return None
    box = as_box(window)
    if box.width == 0 or box.height == 0:
        raise ArgumentError("a window's width and height must be at least 1")
    return box


def checked_size(size: Sequence[int], unit: str, longest_side: int) -> tuple[int, int]:
    """The caller's `size=` as a width and a height, in a unit such as pixels or characters."""
    width, height = as_tuple(size, 2, "a size is two numbers: width and height")
    width = as_integer(width, "the width", least=1)
    height = as_integer(height, "the height", least=1)
    if max(width, height) > longest_side:
        raise LimitError(
            f"a picture of {brief(width)} x {brief(height)} {unit} is over the limit of "
            f"{longest_side:,} a side; choose a smaller size, and a window to see the detail"
        )
    return width, height


def checked_image_size(size: Sequence[int]) -> tuple[int, int]:
    """The caller's `size=` in pixels."""
    return checked_size(size, "pixels", _LONGEST_SIDE_PIXELS)


def checked_zoom(zoom: int) -> int:
    """The caller's `zoom=`, which is the width of a cell in pixels."""
    zoom = as_integer(zoom, "the zoom", least=1)
    if zoom > _LONGEST_SIDE_PIXELS:
        raise LimitError(f"a cell is at most {_LONGEST_SIDE_PIXELS:,} pixels wide; zoom in less")
    return zoom

"""Writing RLE, streamed from the tree."""

from collections.abc import Callable

from ..boxes import NOWHERE, Box, furthest_coordinate
from ..errors import LimitError
from ..support.warning import warn
from ..support.wording import to_digits
from ..tree import rows
from ..tree.quadtree import Tree
from ..tree.states import selected
from ..tree.text import write_rle
from .text.notes import Notes, note_lines

_GOLLY_REACH = 10**9
_LINE_LENGTH = 70


def estimate_bytes(tree: Tree, harmless_bytes: int) -> int:
    if not (box := tree.bounding_box()):
        return 0
    width_digits, height_digits = (side.bit_length() * 3 // 10 + 1 for side in box[2:])
    cells = selected(tree, range(1, 256)).population()
    bound = cells * (width_digits + 4) + min(box.height, cells) * (height_digits + 1)
    if bound <= harmless_bytes:
        return bound
    count = selected(tree - tree.shifted(1, 0), range(1, 256)).population()
    lines = min(box.height, count)
    gap_digits = (box.width * lines // count).bit_length() * 3 // 10
    return 2 * count + lines * (min(gap_digits, width_digits) + 1)


def write(tree: Tree, notes: Notes, emit: Callable[[bytes], object]) -> None:
    box = tree.bounding_box() or NOWHERE
    if furthest_coordinate(box) > _GOLLY_REACH:
        warn(
            "Golly cannot open RLE with coordinates beyond 10^9; for Golly, save as macrocell (.mc)"
        )
    x, y, width, height = map(to_digits, box)
    # Golly heeds this only at the very top.
    fields = [f"Pos={x},{y}"] + [f"Gen={to_digits(notes.generation)}"] * bool(notes.generation)
    placement = [f"#CXRLE {' '.join(fields)}"]
    if len(placement[0]) > _LINE_LENGTH:
        placement = [f"#CXRLE {field}" for field in fields]
    header = f"x = {width}, y = {height}, rule = {notes.rule}"
    emit("\n".join([*placement, *note_lines(notes), header, ""]).encode())

    if not write_rle(tree, box.x, box.y, emit):
        if tree.scale:
            raise LimitError(
                "RLE of many states is at most 2^58 cells across; save it as macrocell (.mc)"
            )
        _write_wide(tree, box, emit)
    emit(notes.rule.meaning.definition.encode())


def _write_wide(tree: Tree, box: Box, emit: Callable[[bytes], object]) -> None:
    line, cursor_x, cursor_y = "", box.x, box.y

    def put(count: int, symbol: str) -> None:
        nonlocal line
        run = (to_digits(count) if count > 1 else "") + symbol * (count > 0)
        if line and len(line) + len(run) > _LINE_LENGTH:
            emit(f"{line}\n".encode())
            line = ""
        line += run
        while len(line) > _LINE_LENGTH:  # Only a count that no line could hold is broken.
            emit(f"{line[:_LINE_LENGTH]}\n".encode())
            line = line[_LINE_LENGTH:]

    def put_run(x: int, y: int, length: int) -> None:
        nonlocal cursor_x, cursor_y
        put(y - cursor_y, "$")
        put(x - (cursor_x if y == cursor_y else box.x), "b")
        put(length, "o")
        cursor_x, cursor_y = x + length, y

    rows.scan(tree, put_run)
    put(1, "!")
    emit(f"{line}\n".encode())

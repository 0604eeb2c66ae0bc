"""Writing RLE. The runs are streamed from the tree, so the file is never held in memory.

The kernel writes the runs, unless the pattern is too wide for its 64-bit coordinates. So there is a
second writer here, in Python, for those few patterns.
"""

from collections.abc import Callable, Iterator

from ..boxes import NOWHERE, Box, furthest_coordinate
from ..errors import LimitError
from ..support.warning import warn
from ..support.wording import to_digits
from ..tree import rows
from ..tree.quadtree import Tree
from ..tree.states import selected
from ..tree.text import write_rle
from .text.notes import Notes, encoded_lines, note_lines

# Golly cannot open RLE that has a coordinate beyond this.
_GOLLY_REACH = 10**9

_LINE_LENGTH = 70

_NONZERO_STATES = range(1, 256)

# A lone cell is written like `12bo`: the length of the gap before it, `b` for those dead cells, and
# its state. Besides the digits, that is at most the `b`, two letters for the state, and a line end.
_MOST_SYMBOLS_PER_CELL = 4


def estimate_bytes(tree: Tree, harmless_bytes: int) -> int:
    """Roughly the size of the file.

    The caller needs no accuracy up to `harmless_bytes`, so a quick overestimate is returned if it
    is no more than that.
    """
    box = tree.bounding_box()
    if not box:
        return 0
    width_digits = _powers_of_ten(box.width) + 1
    height_digits = _powers_of_ten(box.height) + 1

    # The file is largest if every cell is a run of its own, with a long gap before it.
    cells = selected(tree, _NONZERO_STATES).population()
    most_cell_bytes = cells * (width_digits + _MOST_SYMBOLS_PER_CELL)
    most_row_end_bytes = min(box.height, cells) * (height_digits + len("$"))
    if most_cell_bytes + most_row_end_bytes <= harmless_bytes:
        return most_cell_bytes + most_row_end_bytes

    # A closer estimate counts the runs. Each begins at a cell that has none to its left, and takes
    # at least a `b` and an `o`. Each row takes a `$`, and the digits of one gap of average length.
    runs = selected(tree - tree.shifted(1, 0), _NONZERO_STATES).population()
    filled_rows = min(box.height, runs)
    average_gap = box.width * filled_rows // runs
    gap_digits = min(_powers_of_ten(average_gap), width_digits)
    return runs * len("bo") + filled_rows * (gap_digits + len("$"))


def _powers_of_ten(number: int) -> int:
    """Roughly the logarithm of a number of any size. Ten bits make about three digits."""
    return number.bit_length() * 3 // 10


def write(tree: Tree, notes: Notes, emit: Callable[[bytes], object]) -> None:
    box = tree.bounding_box() or NOWHERE
    if furthest_coordinate(box) > _GOLLY_REACH:
        warn(
            "Golly cannot open RLE with coordinates beyond 10^9; for Golly, save as macrocell (.mc)"
        )
    emit(encoded_lines(_lines_above_runs(box, notes)))
    is_written = write_rle(tree, box.x, box.y, emit)
    if not is_written:  # The pattern is too wide for the kernel.
        has_states = tree.scale > 0
        if has_states:
            raise LimitError(
                "RLE of many states is at most 2^58 cells across; save it as macrocell (.mc)"
            )
        _write_wide(tree, box, emit)
    emit(notes.rule.meaning.definition.encode())  # This is empty unless the rule has a rule file.


def _lines_above_runs(box: Box, notes: Notes) -> Iterator[str]:
    yield from _cxrle_lines(box, notes.generation)  # Golly heeds these only at the very top.
    yield from note_lines(notes)
    yield f"x = {to_digits(box.width)}, y = {to_digits(box.height)}, rule = {notes.rule}"


def _cxrle_lines(box: Box, generation: int) -> list[str]:
    """Golly's `#CXRLE` lines for the position and any generation, which share one if they fit."""
    fields = [f"Pos={to_digits(box.x)},{to_digits(box.y)}"]
    if generation:
        fields.append(f"Gen={to_digits(generation)}")
    one_line = f"#CXRLE {' '.join(fields)}"
    if len(one_line) <= _LINE_LENGTH:
        return [one_line]
    return [f"#CXRLE {field}" for field in fields]


def _write_wide(tree: Tree, box: Box, emit: Callable[[bytes], object]) -> None:
    """Writes the runs of a two-state pattern of any width."""
    line = ""
    cursor_x, cursor_y = box.x, box.y  # This is the next cell to be written.

    def put(count: int, symbol: str) -> None:
        """Adds `count` of a symbol, on a new line if this one has no room."""
        nonlocal line
        if count == 0:
            return
        run = symbol if count == 1 else to_digits(count) + symbol
        if line and len(line) + len(run) > _LINE_LENGTH:
            emit(f"{line}\n".encode())
            line = ""
        line += run
        while len(line) > _LINE_LENGTH:  # Only a count that no line could hold is broken.
            emit(f"{line[:_LINE_LENGTH]}\n".encode())
            line = line[_LINE_LENGTH:]

    def put_run(x: int, y: int, length: int) -> None:
        nonlocal cursor_x, cursor_y
        if y > cursor_y:
            put(y - cursor_y, "$")
            cursor_x = box.x
            cursor_y = y
        put(x - cursor_x, "b")
        put(length, "o")
        cursor_x = x + length

    rows.scan(tree, put_run)
    put(1, "!")
    emit(f"{line}\n".encode())

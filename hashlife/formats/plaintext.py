"""Plaintext (.cells): a picture under `!` comments. We write `.` and `O`, and read any two."""

import re
from collections.abc import Callable, Iterator

from ..boxes import NOWHERE
from ..rule import LIFE
from ..rule.parsing import is_rule
from ..support.warning import warn
from ..support.wording import to_digits
from ..tree import rows
from ..tree.quadtree import Tree
from .picture import cells_of, symbols_of
from .text.document import Document
from .text.notes import CONTINUATION, GOLLY_LINE_BYTES, Notes, wrapped

_NAME = "!Name: "
_CELLS_AT_ONCE = 1 << 20

# We put a space after the `!` of a comment, so none is taken for one of these.
_RULE = r"!Rule: (\S+)"
_GENERATION = r"!Generation: ?([\d,]+)"
_POSITION = r"!Position: ?([+-]?\d+), ?([+-]?\d+)"


def read(document: Document, start: int) -> Tree:
    data, symbols = document.data, symbols_of(document, start)
    live = re.compile(f"[^{re.escape(symbols.dead)}]+")
    has_comment, height, corner = False, 0, (0, 0)

    def live_runs() -> Iterator[rows.CellRun]:
        nonlocal has_comment, height, corner
        # Empty lines are dead rows, except above a picture that has no comments.
        y, last, indent = 0, None, None
        for offset, line in document.lines():
            if last is not None:
                y += data.count(b"\n", last, offset) - 1
            if not symbols.is_row(line):
                if position := re.fullmatch(_POSITION, line):
                    left, top = (document.number(offset, each) for each in position.groups())
                    corner = left, top
                else:
                    read_note(document, offset, line, is_below_rows=indent is not None)
                last, has_comment = offset, True
                y *= indent is not None
                continue
            if offset < start and line[0] != "#":
                last, y = None, 0
                continue
            margin = offset - data.rfind(b"\n", 0, offset)
            if indent not in (None, margin):
                raise document.fault(
                    offset, "the rows are indented unevenly; write dead cells as '.'"
                )
            yield from ((run.start(), y, len(run[0])) for run in live.finditer(cells_of(line)))
            y, last, indent, height = y + 1, offset, margin, height + 1

    tree = rows.build(document.store, live_runs())
    # One line of dots is more likely punctuation than an empty board.
    if not (tree or has_comment or height > 1):
        raise document.no_pattern_fault(start)
    return tree.shifted(*corner)


def read_note(document: Document, offset: int, line: str, is_below_rows: bool) -> None:
    is_name = line.lower().startswith(_NAME.lower().rstrip())
    if is_name and is_below_rows:
        raise document.second_pattern_fault(offset)
    if line[0] == "#":
        document.note(offset, line)
    elif (rule := re.fullmatch(_RULE, line)) and is_rule(rule[1]):
        document.set_rule(offset, rule[1])
    elif generation := re.fullmatch(_GENERATION, line):
        document.set_generation(offset, generation[1])
    elif document.continues(line[1:]):
        pass
    elif not (is_name and (document.add_name(name := line[len(_NAME) - 1 :]) or not name)):
        document.look_for_rule(offset, line)
        document.add_comment(line[1:].removeprefix(" "))


def estimate_bytes(tree: Tree, harmless_bytes: int) -> int:
    box = tree.bounding_box()
    return (box.width + 1) * box.height if box else 0


def write(tree: Tree, notes: Notes, emit: Callable[[bytes], object]) -> None:
    box = tree.bounding_box() or NOWHERE
    facts = [f"!Rule: {notes.rule}"] * notes.needs_rule
    facts += [f"!Generation: {to_digits(notes.generation)}"] * bool(notes.generation)
    facts += [f"!Position: {to_digits(box.x)},{to_digits(box.y)}"] * bool(box.x or box.y)
    if notes.rule != LIFE:
        warn(f"Golly runs plaintext as Life, not {notes.rule}; for Golly, save as RLE (.rle)")
    if max([box.width, *map(len, facts)]) >= GOLLY_LINE_BYTES:
        warn(
            f"Golly misreads plaintext with lines of {GOLLY_LINE_BYTES:,} characters or more; for "
            "Golly, save as RLE (.rle)"
        )

    def broken(line: str) -> Iterator[str]:
        return wrapped(line, f"!{CONTINUATION}", GOLLY_LINE_BYTES - 1)

    # The first line is always a comment, by which other programs know the format.
    lines = [*broken(_NAME + (notes.name or "")), *facts]
    lines += (piece for comment in notes.comments for piece in broken(f"! {comment}"))
    emit("\n".join([*lines, ""]).encode())
    cursor_x, cursor_y = box.x, box.y

    def repeat(symbol: bytes, count: int) -> None:
        for done in range(0, count, _CELLS_AT_ONCE):
            emit(symbol * min(_CELLS_AT_ONCE, count - done))

    def put_run(x: int, y: int, length: int) -> None:
        nonlocal cursor_x, cursor_y
        for _ in range(y - cursor_y):
            repeat(b".", box.x + box.width - cursor_x)
            emit(b"\n")
            cursor_x = box.x
        repeat(b".", x - cursor_x)
        repeat(b"O", length)
        cursor_x, cursor_y = x + length, y

    rows.scan(tree, put_run)
    put_run(box.x, box.y + box.height, 0)

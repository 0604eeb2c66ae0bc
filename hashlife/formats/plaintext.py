"""Plaintext (.cells): some comments that begin with `!`, and then a picture, a row to a line.

We write the cells as `.` and `O`, and read any two symbols that `picture.py` can make sense of. The
format has no place for a rule, a generation or a position, so we write those as special comments.
A file that we read may also have `#` comments, and *titles*: lines of bare words above the picture.
"""

import re
from collections.abc import Callable, Iterator

from ..boxes import NOWHERE, Box
from ..rule import LIFE
from ..rule.parsing import is_rule
from ..support.warning import warn
from ..support.wording import to_digits
from ..tree import rows
from ..tree.quadtree import Tree
from . import picture
from .text.document import Document
from .text.notes import CONTINUATION, GOLLY_LINE_BYTES, Notes, encoded_lines, wrapped

_NAME_TAG = "!Name:"

# These match the special comments. We write a space after the `!` of an ordinary comment, so that
# it can never be mistaken for a special one.
_RULE = r"!Rule: (\S+)"
_GENERATION = r"!Generation: ?([\d,]+)"
_POSITION = r"!Position: ?([+-]?\d+), ?([+-]?\d+)"

# A vast run is written in pieces of this many cells.
_CELLS_AT_ONCE = 1 << 20


def read(document: Document, start: int) -> Tree:
    """Returns the cells.

    `start` is the offset of the first row that does not begin with `#`. Rows that do begin with it,
    in a picture that draws its live cells as `#`, may come earlier.
    """
    reader = _Reader(document, start)
    tree = rows.build(document.store, reader.live_runs())
    # A lone line of dots is more likely to be punctuation than an empty pattern.
    if not tree and not reader.has_comment and reader.row_count <= 1:
        raise document.no_pattern_fault(start)
    return tree.shifted(*reader.corner)


class _Reader:
    """One pass over a picture. Its attributes are complete once `live_runs` is exhausted."""

    def __init__(self, document: Document, start: int) -> None:
        self._document = document
        self._start = start
        self._symbols = picture.symbols_of(document, start)
        self._indent: int | None = None
        self.row_count = 0
        self.has_comment = False
        self.corner = (0, 0)  # This is where the picture's top-left cell belongs.

    def live_runs(self) -> Iterator[rows.CellRun]:
        """Yields the runs of live cells, and reads the comments on the way.

        An empty line is a dead row if it is below a row, or between the comments and the first row.
        `Document.lines` skips empty lines, so they are counted from the gaps between the others.
        """
        document = self._document
        live_run = re.compile(f"[^{re.escape(self._symbols.dead)}]+")
        y = 0
        previous = None  # This is the offset of the line before, if that was a row or a comment.
        for offset, line in document.lines():
            if previous is not None:
                y += document.lines_between(previous, offset)
            previous = offset
            if self._symbols.is_comment(line):
                self._read_comment(offset, line)
                if self.row_count == 0:
                    y = 0  # The empty lines above this comment were not rows after all.
            elif offset < self._start and line[0] != "#":  # It is a title.
                if self.row_count > 0:  # A title cannot follow a row.
                    raise picture.not_a_row_fault(document, offset)
                y = 0
                previous = None
            else:
                self._check_indent(offset)
                for run in live_run.finditer(picture.cells_of(line)):
                    yield run.start(), y, len(run[0])
                self.row_count += 1
                y += 1

    def _read_comment(self, offset: int, line: str) -> None:
        self.has_comment = True
        if position := re.fullmatch(_POSITION, line):
            x, y = position.groups()
            self.corner = self._document.number(offset, x), self._document.number(offset, y)
        else:
            read_comment(self._document, offset, line, is_below_rows=self.row_count > 0)

    def _check_indent(self, offset: int) -> None:
        """Refuses a row that is not indented like the first, as its spaces may be dead cells."""
        line_start = self._document.data.rfind(b"\n", 0, offset) + 1
        indent = offset - line_start  # A row's offset is that of its first symbol.
        if self._indent is None:
            self._indent = indent
        elif indent != self._indent:
            raise self._document.fault(
                offset, "the rows are indented unevenly; write dead cells as '.'"
            )


def read_comment(document: Document, offset: int, line: str, *, is_below_rows: bool) -> None:
    """Reads a `!` or `#` line into the document. The dblife format has the same comments."""
    if line[0] == "#":
        document.read_hash_line(offset, line)
    elif line.lower().startswith(_NAME_TAG.lower()):
        if is_below_rows:
            raise document.second_pattern_fault(offset)
        name = line[len(_NAME_TAG) :]
        if document.takes_name(name):
            document.set_name(name)
        elif name:  # A second name is kept as a comment.
            document.add_comment(line[1:])
    elif (rule := re.fullmatch(_RULE, line)) and is_rule(rule[1]):
        document.set_rule(offset, rule[1])
    elif generation := re.fullmatch(_GENERATION, line):
        document.set_generation(offset, generation[1])
    elif not document.add_continuation(line[1:]):
        # The line was not the rest of a wrapped one, so it is a new comment. It may hint at a rule.
        document.look_for_rule(offset, line)
        document.add_comment(line[1:].removeprefix(" "))


def estimate_bytes(tree: Tree, harmless_bytes: int) -> int:
    """The size of the rows, each with its line feed.

    Other formats may save time with an overestimate of up to `harmless_bytes`. This one need not.
    """
    box = tree.bounding_box() or NOWHERE
    return (box.width + 1) * box.height


def write(tree: Tree, notes: Notes, emit: Callable[[bytes], object]) -> None:
    box = tree.bounding_box() or NOWHERE
    special_comments = _special_comments(notes, box)
    if notes.rule != LIFE:
        warn(f"Golly runs plaintext as Life, not {notes.rule}; for Golly, save as RLE (.rle)")
    # Rows and special comments are the lines that cannot be wrapped.
    longest_line = max([box.width, *map(len, special_comments)])
    if longest_line >= GOLLY_LINE_BYTES:
        warn(
            f"Golly misreads plaintext with lines of {GOLLY_LINE_BYTES:,} characters or more; for "
            "Golly, save as RLE (.rle)"
        )

    # There is a name line even with no name, as other programs know the format by its first `!`.
    lines = [*_wrapped(f"{_NAME_TAG} {notes.name or ''}"), *special_comments]
    for comment in notes.comments:
        lines += _wrapped(f"! {comment}")
    emit(encoded_lines(lines))
    _write_rows(tree, box, emit)


def _special_comments(notes: Notes, box: Box) -> list[str]:
    """The lines for the rule, the generation and the position, where those are not the defaults."""
    lines = []
    if notes.needs_rule:
        lines.append(f"!Rule: {notes.rule}")
    if notes.generation:
        lines.append(f"!Generation: {to_digits(notes.generation)}")
    if box.x or box.y:
        lines.append(f"!Position: {to_digits(box.x)},{to_digits(box.y)}")
    return lines


def _wrapped(line: str) -> Iterator[str]:
    """Breaks a comment that is too long for Golly into several, which our reader joins again."""
    # Lines stay one byte under Golly's limit. After a line of exactly that length, Golly would see
    # an empty line, and take it for a dead row.
    return wrapped(line, f"!{CONTINUATION}", GOLLY_LINE_BYTES - 1)


def _write_rows(tree: Tree, box: Box, emit: Callable[[bytes], object]) -> None:
    """Writes every cell of the box, a row to a line."""
    cursor_x, cursor_y = box.x, box.y  # This is the next cell to be written.

    def repeat(symbol: bytes, count: int) -> None:
        for done in range(0, count, _CELLS_AT_ONCE):
            emit(symbol * min(_CELLS_AT_ONCE, count - done))

    def finish_rows_above(y: int) -> None:
        nonlocal cursor_x, cursor_y
        while cursor_y < y:
            repeat(b".", box.x + box.width - cursor_x)
            emit(b"\n")
            cursor_x = box.x
            cursor_y += 1

    def put_run(x: int, y: int, length: int) -> None:
        nonlocal cursor_x
        finish_rows_above(y)
        repeat(b".", x - cursor_x)
        repeat(b"O", length)
        cursor_x = x + length

    rows.scan(tree, put_run)
    finish_rows_above(box.y + box.height)

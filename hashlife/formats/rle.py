"""Run-length encoding, with Golly's `#CXRLE` line for position and generation."""

from __future__ import annotations

import re
import warnings
from collections.abc import Callable, Iterator

from .. import runs
from .._core import SetOperation
from ..boxes import Box
from ..errors import HashlifeWarning, LimitError, MemoryLimitError, TextFault
from ..pattern import Pattern
from ..quadtree import Tree
from ..quantities import LIMIT, MOST_DIGITS, beyond_limit
from ..wording import brief, from_digits, quoted, to_digits
from .document import BARRIER_STATE, Document
from .notes import LINE_LENGTH, note_lines

_GOLLY_REACH = 10**9
_STATE_LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWX"
_HEADER = re.compile(
    rb"x\s*=\s*(?P<width>\d+)\s*[,;]?\s*y\s*=\s*(?P<height>\d+)(?:[ \t]*[,;])?"
    rb"(?:[\s,]*rule\s*[=:]\s*(?P<rule>[^\n]*))?",
    re.IGNORECASE,
)
_POSITION = r"#[PR]\s*([+-]?\d+)[\s,]+([+-]?\d+)"
_TOKEN = rb"(?m:^[ \t]*#.*)|(\d[\d \t\n]*)?([^\d \t\n]|\Z)"

# The kernel builds at the true position modulo this, so that placing the result re-tiles little.
_ALIGNMENT = 1 << 32


def read(document: Document, start: int) -> Tree:
    x, y = _read_notes(document, start)
    size, body = _read_header(document, start)
    if document.states > 25:
        document.data = document.data.replace(
            b"pA", b"A "
        )  # State 25, the only one of two letters.
    live, dead = _symbols(document.states, has_header=size is not None)
    try:
        try:
            tree, ended, width, height = _read_narrow(document, body, live, dead, x, y)
        except TextFault as fault:
            if fault.kind != "wide":
                raise
            tree, ended, width, height = _read_wide(document, body, live, dead, x, y)
    except TextFault as fault:
        raise _explained(document, fault) from None

    if not ended and size and (width < size[0] or height < size[1]):
        raise document.fault(
            len(document.data.rstrip()),
            f"the file is cut short: it has no closing '!', and fills only {brief(width)}×"
            f"{brief(height)} of the {brief(size[0])}×{brief(size[1])} in its header; fetch it "
            "again",
        )
    if not (ended or size or (tree.root and re.compile(rb"[\d$]").search(document.data, body))):
        raise document.fault(body, f"unknown format: {document.quote(body)} begins no pattern")
    return tree


def _read_notes(document: Document, end: int) -> tuple[int, int]:
    """Takes in the lines above the header, and gives the position that they state."""
    stated = golly_stated = None
    for offset, line in document.lines(0, end):
        if line[:6].upper() == "#CXRLE":
            for key, value in re.findall(
                r"(\w+)=(\S*)", re.sub(r" ?([=,]) ?", r"\1", " ".join(line.split()))
            ):
                if key.lower() == "pos":
                    x, _, y = value.rstrip(",").partition(",")
                    golly_stated = document.number(offset, x), document.number(offset, y)
                elif key.lower() == "gen":
                    document.set_generation(offset, value.rstrip(","))
        elif line[:2] in ("#P", "#R") and (position := re.fullmatch(_POSITION, line)):
            stated = document.number(offset, position[1]), document.number(offset, position[2])
        elif re.match(r"#r\s|#R\s*[BbSs]?\d*/\S*$", line):
            document.set_rule(offset, line[2:])
        elif line[0] == "#":
            document.note(line)
    return golly_stated or stated or (0, 0)


def _read_header(document: Document, start: int) -> tuple[tuple[int, int] | None, int]:
    """The stated size, if there is a header, and the offset of the runs."""
    if document.data[start : start + 1] not in b"xX":
        return None, start
    header = _HEADER.match(document.data, start)
    if header is None:
        raise document.fault(
            start,
            f"the RLE header {document.quote(start)} is damaged; it should read like "
            "'x = 3, y = 3, rule = B3/S23'",
        )
    body = header.end()
    if (rule := header["rule"]) is not None:
        if re.search(rb"[$!]", rule):  # Pasting has joined the runs to this line.
            rule = re.split(rb"\s(?=[\dbo$!])", rule, maxsplit=1)[0]
            body = header.start("rule") + len(rule)
        document.set_rule(start, rule.decode(errors="replace").strip(" \t,;\"'"))
    width, height = (_count(document, start, header[side]) for side in ("width", "height"))
    return (width, height), body


def _count(document: Document, offset: int, digits: bytes) -> int:
    """A length, which may span the plane from one limit to the other."""
    if len(digits) > MOST_DIGITS or (count := from_digits(digits.decode())) > 2 * LIMIT + 1:
        raise beyond_limit(f"{document.where(offset)}: a number")
    return count


def _symbols(states: int, has_header: bool) -> tuple[str, str]:
    """The live and the dead symbols. In markup, odd states are live."""
    letters = _STATE_LETTERS[: states - 1]
    marked_live = "pqrstuvwxyz" if states == 2 and has_header else ""
    barrier = _STATE_LETTERS[BARRIER_STATE - 1]
    return "o" + letters[::2] + marked_live, "b." + letters[1::2].replace(barrier, "")


def _read_narrow(
    document: Document, body: int, live: str, dead: str, x: int, y: int
) -> tuple[Tree, bool, int, int]:
    engine = document.engine
    left, top = x % _ALIGNMENT, (y - 1) % _ALIGNMENT
    with engine._lock:
        node, ended, width, height = engine._kernel.read_rle(
            document.data, body, live, dead, left, top
        )
    return Tree.placed(engine, node, x - left, y - top), ended, width, height


def _read_wide(
    document: Document, body: int, live: str, dead: str, left: int, top: int
) -> tuple[Tree, bool, int, int]:
    """The kernel's grammar again, for counts beyond its 64 bits."""
    ended, width, x, y = False, 0, 0, 0

    def live_runs() -> Iterator[runs.Run]:
        nonlocal ended, width, x, y
        for token in re.compile(_TOKEN).finditer(document.data, body):
            if token[2] is None:
                continue
            symbol, digits = token[2].decode("latin-1"), b"".join((token[1] or b"").split())
            if symbol in ("", "!"):
                if digits:
                    raise TextFault("count", token.start())
                ended = symbol == "!"
                return
            count = _count(document, token.start(), digits) if digits else 1
            if count == 0:
                raise TextFault("zero", token.start(2))
            if symbol == "$":
                width, x, y = max(width, x), 0, y + count
            elif symbol in live + dead:
                if symbol in live:
                    yield x, y, count
                x += count
            else:
                raise TextFault("symbol", token.start(2))

    try:
        tree = runs.build(document.engine, live_runs())
    except LimitError as error:
        if isinstance(error, MemoryLimitError) or str(error).startswith(document.label):
            raise
        raise LimitError(f"{document.label}: {error}") from None
    return tree.shifted(left, top), ended, max(width, x), y + (x > 0)


def _explained(document: Document, fault: TextFault) -> Exception:
    symbol = document.data[fault.offset : fault.offset + 4].decode(errors="replace")[:1]
    if fault.kind == "count":
        cause = "the runs stop after a count, so the file is cut short; fetch it again"
    elif fault.kind == "zero":
        cause = "a run has a count of 0; correct it"
    elif symbol == "F" and document.states > BARRIER_STATE:
        return document.barrier(fault.offset)
    elif "B" <= symbol <= "X":
        cause = (
            f"{quoted(symbol)} is cell state {ord(symbol) - ord('@')}, which this rule does not "
            "have; dead and live cells are 'b' and 'o', in lower case"
        )
    else:
        cause = (
            f"unexpected {quoted(symbol)} in the RLE runs, at {document.quote(fault.offset)}; "
            "they may hold only counts, 'b', 'o' and '$', up to a closing '!'"
        )
    return document.fault(fault.offset, cause)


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

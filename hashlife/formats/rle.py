"""Reading run-length encoding, with Golly's `#CXRLE` line for position and generation."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice, takewhile

from ..support.quantities import LIMIT, MOST_DIGITS, beyond_limit
from ..support.wording import brief, from_digits, quoted
from ..tree import rows
from ..tree.quadtree import Tree
from ..tree.text import Flaw, RleBody, TextFault, read_rle
from .text.document import BARRIER_STATE, MOST_HEADING_LINES, Document

_STATE_LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWX"
_MARKED_LIVE = "pqrstuvwxyz"  # Old collections mark some live cells with these.
_HEADER = re.compile(
    rb"x\s*+=\s*+(?P<width>\d++)[\s,;]*+y\s*+=\s*+(?P<height>\d++)(?:[ \t]*+[,;])?"
    rb"(?:[\s,]*+rule\s*+[=:]\s*+(?P<rule>[^\n]*))?",
    re.IGNORECASE,
)
_POSITION = r"#[PR]\s*([+-]?\d+)[\s,]+([+-]?\d+)"
_TOKEN = rb"(?m:^[ \t]*#.*)|(\d[\d \t\n]*)?([^\d \t\n]|\Z)"


def read(document: Document, start: int) -> Tree:
    x, y = _read_notes(document, start)
    try:
        size, body = _read_header(document, start)
        if document.states > len(_STATE_LETTERS) + 1:
            # State 25 is the only one of two letters.
            document.data = document.data.replace(b"pA", b"A ")
        found = _read_body(document, body, size, x, y)
    except TextFault as fault:
        raise _explained(document, fault) from None
    _check_whole(document, body, found, size)
    return found.tree


def _read_body(
    document: Document, body: int, size: tuple[int, int] | None, x: int, y: int
) -> RleBody:
    live, dead = _symbols(document.states)
    try:
        return _read_runs(document, body, live, dead, x, y)
    except TextFault as fault:
        # Words are made of the marking letters too, so they count only if the header agrees.
        if not (size and document.states == 2 and _is_marked(document.data, fault)):
            raise
        found = _read_runs(document, body, live + _MARKED_LIVE, dead, x, y)
        if found.width > size[0] or found.height > size[1]:
            raise
        return found


def _is_marked(data: bytes, fault: TextFault) -> bool:
    """Before a capital, such a letter is half of a state's name instead."""
    symbol, following = (
        data[at : at + 1].decode("latin-1") for at in (fault.offset, fault.offset + 1)
    )
    return fault.flaw is Flaw.UNKNOWN_SYMBOL and symbol in _MARKED_LIVE and not following.isupper()


def _check_whole(
    document: Document, body: int, found: RleBody, size: tuple[int, int] | None
) -> None:
    data, (tree, has_end_mark, width, height) = document.data, found
    if not (has_end_mark or size or (tree and re.compile(rb"[\d$]").search(data, body))):
        raise document.fault(body, f"unknown format: {document.quote(body)} begins no pattern")
    _, dead = _symbols(document.states)
    stated_width, stated_height = size or (0, 0)
    sizes = (
        f"its runs fill {brief(width)}×{brief(height)}, but its header says "
        f"{brief(stated_width)}×{brief(stated_height)}"
    )
    is_smaller = width < stated_width or height < stated_height
    if not has_end_mark and (is_smaller or chr(data[-1]) in dead):
        raise document.fault(
            len(data.rstrip()),
            f"the file is cut short, with no closing '!'{f': {sizes}' * is_smaller}; "
            "fetch it again",
        )
    # Some programs state no size, and some a selection with dead margins. Both are harmless.
    if stated_width and (
        width > stated_width or height > stated_height or (tree and height < stated_height)
    ):
        document.warn(f"may be damaged: {sizes}")
    elif size and not has_end_mark and not data.endswith(b"\n"):
        document.warn("may be cut short: it stops in mid-line, with no closing '!'")


def _note_lines(document: Document, start: int) -> Iterator[tuple[int, str]]:
    """The `#` lines above the header, and any among the runs."""
    yield from ((offset, line) for offset, line in document.lines(0, start) if line[0] == "#")
    if document.data.find(b"#", start) >= 0:
        notes = re.compile(rb"!|\n[ \t]*+(#.*)").finditer(document.data, start)
        for note in islice(takewhile(lambda match: match[1], notes), MOST_HEADING_LINES):
            yield from document.lines(*note.span(1))


def _read_notes(document: Document, start: int) -> tuple[int, int]:
    """Takes in the `#` lines, and gives the position that they state."""
    stated = golly_stated = None
    for offset, line in _note_lines(document, start):
        if line[:6].upper() == "#CXRLE":
            for field in re.sub(
                r" ?(=|,(?= ?[-+\d])) ?", r"\1", " ".join(line[6:].split())
            ).split():
                key, equals, value = field.rstrip(",").partition("=")
                if key.lower() == "pos":
                    x, _, y = value.partition(",")
                    golly_stated = document.number(offset, x), document.number(offset, y)
                elif key.lower() == "gen":
                    document.set_generation(offset, value)
                elif not equals:
                    raise document.fault(offset, "this should read like '#CXRLE Pos=-1,2 Gen=300'")
        elif line[:2] in ("#P", "#R") and (position := re.fullmatch(_POSITION, line)):
            stated = document.number(offset, position[1]), document.number(offset, position[2])
        else:
            document.note(offset, line)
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
    width, height = (_count(start, header[side]) for side in ("width", "height"))
    return (width, height), body


def _count(offset: int, digits: bytes) -> int:
    """A length, which may span the plane from one limit to the other."""
    if len(digits) > MOST_DIGITS or (count := from_digits(digits.decode())) > 2 * LIMIT + 1:
        raise TextFault(Flaw.TOO_WIDE, offset)
    return count


def _symbols(states: int) -> tuple[str, str]:
    """The live and the dead symbols. In markup, odd states are live."""
    letters, barrier = _STATE_LETTERS[: states - 1], _STATE_LETTERS[BARRIER_STATE - 1]
    return "o" + letters[::2], "b." + letters[1::2].replace(barrier, "")


def _read_runs(document: Document, body: int, live: str, dead: str, x: int, y: int) -> RleBody:
    try:
        return read_rle(document.store, document.data, body, live, dead, x, y)
    except TextFault as fault:
        if fault.flaw is not Flaw.TOO_WIDE:
            raise
    return _read_wide(document, body, live, dead, x, y)


def _read_wide(document: Document, body: int, live: str, dead: str, left: int, top: int) -> RleBody:
    """The kernel's grammar again, for counts beyond its 64 bits."""
    ended, width, x, y = False, 0, 0, 0

    def live_runs() -> Iterator[rows.CellRun]:
        nonlocal ended, width, x, y
        for token in re.compile(_TOKEN).finditer(document.data, body):
            if token[2] is None:
                continue
            symbol, digits = token[2].decode("latin-1"), b"".join((token[1] or b"").split())
            if symbol in ("", "!"):
                if digits:
                    raise TextFault(Flaw.COUNT_WITHOUT_SYMBOL, token.start())
                ended = symbol == "!"
                return
            count = _count(token.start(), digits) if digits else 1
            if count == 0:
                raise TextFault(Flaw.ZERO_COUNT, token.start(2))
            if symbol == "$":
                width, x, y = max(width, x), 0, y + count
            elif symbol in live + dead:
                if symbol in live:
                    yield x, y, count
                x += count
            else:
                raise TextFault(Flaw.UNKNOWN_SYMBOL, token.start(2))

    with document.naming_limits():
        tree = rows.build(document.store, live_runs()).shifted(left, top)
    return RleBody(tree, ended, max(width, x), y + (x > 0))


def _explained(document: Document, fault: TextFault) -> Exception:
    symbol = document.data[fault.offset : fault.offset + 4].decode(errors="replace")[:1]
    if fault.flaw is Flaw.TOO_WIDE:
        return beyond_limit(f"{document.where(fault.offset)}: a number")
    if fault.flaw is Flaw.COUNT_WITHOUT_SYMBOL:
        cause = "the runs stop after a count, so the file is cut short; fetch it again"
    elif fault.flaw is Flaw.ZERO_COUNT:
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

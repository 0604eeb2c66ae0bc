"""Reading run-length encoding, with Golly's `#CXRLE` line for position and generation."""

import re
from collections.abc import Iterator

from ..support.quantities import beyond_limit
from ..support.wording import brief, quoted
from ..tree import rows
from ..tree.quadtree import Tree
from ..tree.states import from_planes
from ..tree.text import Flaw, RleBody, TextFault, bit_planes, read_rle
from .rle_header import Header, cell_count, notes_and_ends, read_header
from .text.document import BYTES_PER_COMMENT, Document
from .text.own_rule import find_own_rule

_DEAD = "b."
_LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWX"
_STATE_NAMES = [".", *(prefix + letter for prefix in ("", *"pqrstuvwxy") for letter in _LETTERS)]
_MARKED_LIVE = "pqrstuvwxyz"  # Old collections mark some live cells with these.
_ORNAMENTS = "!`~ \0"
_TOKEN = rb"(?m:^[ \t]*#.*)|(\d[\d \t\n]*)?([p-y][A-X]|[^\d \t\n]|\Z)"

# A header, or a line that ends runs.
_ANOTHER_PATTERN = (
    rb"(?im)\bx\s*+=\s*+\d++[\s,;]*+y\s*+=|^\[M[12]\]|^#Life 1\.0|^[ \t]*+[\dbo]++\$[\dbo$]*+!"
)

# Runs of fewer bytes than this have no line to lose.
_ONE_LINE_BYTES = 60


def begins_cells(line: str) -> bool:
    return bool(re.fullmatch(r"[\dbo.A$\s]+(?:!.*)?", line))


def is_typed(text: str) -> bool:
    """Whether what was given as a file's name is whole RLE instead."""
    has_header = re.search(r"(?im)^\s*x\s*=\s*\d", text)
    return bool("!" in text if has_header else re.fullmatch(r"[\dbo.A$\s]+!\s*", text))


def read(document: Document, start: int) -> Tree:
    try:
        header = read_header(document, start)
        found = _read_body(document, header)
    except TextFault as fault:
        raise explained(document, fault) from None
    _check_whole(document, header, found)
    if found.has_end_mark:
        end = _end_of_runs(document.data, header.body)
        if not warn_of_second_pattern(document, document.data, end):
            _read_closing_notes(document, end + 1)
    return found.tree


def _end_of_runs(data: bytes, body: int) -> int:
    """The offset of the closing `!`, or of the end of the text."""
    end = data.find(b"!", body) % (len(data) + 1)
    if data.find(b"#", body, end) < 0:
        return end
    return next((mark.start() for mark in notes_and_ends(data, body) if not mark[1]), len(data))


def warn_of_second_pattern(document: Document, data: bytes, end: int) -> bool:
    """Whether one follows the end of the first."""
    if end + 2 >= len(data) or not (second := re.compile(_ANOTHER_PATTERN).search(data, end)):
        return False
    line = data.count(b"\n", 0, second.start()) + 1
    document.warn(
        f"has a second pattern at line {line}, and only the first is read; give one to a file"
    )
    document.drop("a second pattern")
    return True


def _read_closing_notes(document: Document, start: int) -> None:
    """The text after the `!` is comments, with or without their `#C`, as far as any `@RULE`."""
    data = document.data
    end = len(data)
    # It is sought afresh, as taking the text out of its code tags has moved every offset.
    rule = find_own_rule(data, start)
    if rule and not rule.is_marked:
        end = data.rfind(b"\n", 0, rule.start) + 1
    for offset, line in document.lines(start, end):
        document.loan.add(BYTES_PER_COMMENT)
        if re.match(r"#(?:[CcDNO](?: |$)|C\+|@ | )", line):
            document.note(offset, line)
        elif line.strip(_ORNAMENTS):
            document.look_for_rule(offset, f"#C {line}")
            document.add_comment(line)


def _read_body(document: Document, header: Header) -> RleBody:
    size, (x, y), body = header
    try:
        return read_states(document, document.data, body, x, y)
    except TextFault as fault:
        # Words are made of the marking letters too, so they count only if the header agrees.
        if document.file_rule.states > 2 or not (size and _is_marked(document.data, fault)):
            raise
        found = read_states(document, document.data, body, x, y, also_live=_MARKED_LIVE)
        if found.width > size[0] or found.height > size[1]:
            raise
        document.drop("the letters that mark some cells")
        return found


def read_states(
    document: Document, data: bytes, body: int, x: int, y: int, also_live: str = ""
) -> RleBody:
    """The runs from `body` on, in the states of the file's rule. Their first cell is at (x, y)."""
    planes = [
        _read_plane(document, data, body, states, also_live, x, y)
        for states in bit_planes(document.file_rule.states)
    ]
    return planes[0]._replace(tree=from_planes([plane.tree for plane in planes]))


def _is_marked(data: bytes, fault: TextFault) -> bool:
    """Whether the fault is a letter that marks a live cell. Before a capital, such a letter is half
    of a state's name instead."""
    text = data[fault.offset : fault.offset + 2].decode("latin-1")
    return fault.flaw is Flaw.UNKNOWN_SYMBOL and text[:1] in _MARKED_LIVE and not text[1:].isupper()


def _check_whole(document: Document, header: Header, found: RleBody) -> None:
    size, _, body = header
    data, (tree, has_end_mark, width, height) = document.data, found
    # With no header, words or a picture may pass for runs as far as their first '!', or their end.
    if size:
        is_runs = True
    elif tree:
        telling = rb"\$" if data.find(b".", body) >= 0 else rb"[\d$]"
        is_runs = has_end_mark or bool(re.compile(telling).search(data, body))
    else:
        is_runs = has_end_mark and not re.compile(rb"!\s*+\S").search(data, body)
    if not is_runs:
        raise document.no_pattern_fault(body)
    stated_width, stated_height = size or (0, 0)
    sizes = (
        f"its runs fill {brief(width)}×{brief(height)}, but its header says "
        f"{brief(stated_width)}×{brief(stated_height)}"
    )
    is_smaller = width < stated_width or height < stated_height
    if not has_end_mark and (is_smaller or chr(data[-1]) in _DEAD):
        raise document.fault(
            len(data.rstrip()),
            f"the file is cut short, with no closing '!'{f': {sizes}' * is_smaller}; "
            "fetch it again",
        )
    # Some programs state no size, or count one row too many, which is harmless.
    if stated_width and (
        width > stated_width
        or height > stated_height
        or (height < stated_height - 1 and _has_lost_rows(document, header, found))
    ):
        document.warn(f"may be damaged: {sizes}")
    elif size and not has_end_mark and not data.endswith(b"\n"):
        document.warn("may be cut short: it stops in mid-line, with no closing '!'")


def _has_lost_rows(document: Document, header: Header, found: RleBody) -> bool:
    """Whether rows are missing from a box that fitted its cells, rather than left dead in a margin.

    A loss spares the top row, but may take the cells that touched either side.
    """
    if not (header.size and (box := found.tree.bounding_box())) or box.y > header.corner[1]:
        return False
    left = box.x - header.corner[0]
    sides_touched = (left == 0) + (left + box.width == header.size[0])
    return sides_touched >= (1 if len(document.data) - header.body > _ONE_LINE_BYTES else 2)


def _read_plane(
    document: Document, data: bytes, body: int, states: str, also_live: str, x: int, y: int
) -> RleBody:
    try:
        return read_rle(document.store, data, body, states, also_live, x, y)
    except TextFault as fault:
        if fault.flaw is not Flaw.TOO_WIDE:
            raise
    is_live = {name: bit == "1" for name, bit in zip(_STATE_NAMES, states, strict=False)}
    is_live |= {"b": False, "o": is_live["A"]}
    is_live |= dict.fromkeys(also_live, True)
    return _read_wide(document, data, body, is_live, x, y)


def _read_wide(
    document: Document, data: bytes, body: int, is_live: dict[str, bool], left: int, top: int
) -> RleBody:
    """The kernel's grammar again, for counts beyond its 64 bits."""
    ended, width, x, y = False, 0, 0, 0

    def live_runs() -> Iterator[rows.CellRun]:
        nonlocal ended, width, x, y
        for token in re.compile(_TOKEN).finditer(data, body):
            if token[2] is None:
                continue
            symbol, digits = token[2].decode("latin-1"), b"".join((token[1] or b"").split())
            if symbol in ("", "!"):
                if digits:
                    raise TextFault(Flaw.COUNT_WITHOUT_SYMBOL, token.start())
                ended = symbol == "!"
                return
            count = cell_count(token.start(), digits) if digits else 1
            if count == 0:
                raise TextFault(Flaw.ZERO_COUNT, token.start(2))
            if symbol == "$":
                width, x, y = max(width, x), 0, y + count
            elif symbol in is_live:
                if is_live[symbol]:
                    yield left + x, top + y, count
                x += count
            else:
                raise TextFault(Flaw.UNKNOWN_SYMBOL, token.start(2))

    with document.naming_limits():
        tree = rows.build(document.store, live_runs())
    return RleBody(tree, ended, max(width, x), y + (x > 0))


def explained(document: Document, fault: TextFault) -> Exception:
    text = document.data[fault.offset : fault.offset + 4].decode(errors="replace")
    if fault.flaw is Flaw.TOO_WIDE:
        return beyond_limit(f"{document.where(fault.offset)}: a number")
    if fault.flaw is Flaw.COUNT_WITHOUT_SYMBOL:
        cause = "the runs stop after a count, so the file is cut short; fetch it again"
    elif fault.flaw is Flaw.ZERO_COUNT:
        cause = "a run has a count of 0; correct it"
    elif name := re.match(r"[p-y]?[A-X]", text):
        remedy = "dead and live cells are 'b' and 'o', in lower case"
        if (last := document.file_rule.states - 1) > 1:
            remedy = f"its last is {last}"
        state = _STATE_NAMES.index(name[0])
        cause = f"{quoted(name[0])} is cell state {state}, which this rule does not have; {remedy}"
    else:
        cause = (
            f"unexpected {quoted(text[:1])} in the RLE runs, at {document.quote(fault.offset)}; "
            "they may hold only counts, 'b', 'o' and '$', up to a closing '!'"
        )
    return document.fault(fault.offset, cause)

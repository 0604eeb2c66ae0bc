"""Reading the runs of RLE, which MCell's format shares.

A run is a symbol with an optional count, such as `3o`. `b` or `.` is a dead cell, and `o` is a live
one. `A` to `X` are states 1 to 24, and `pA` to `yO` are the higher states. `$` ends a row, and `!`
ends the pattern. White space may come between runs, and even within a count.

The kernel reads the runs, unless they reach further than its 64-bit coordinates can. So the same
grammar is here a second time, in Python, for those few files.
"""

import re
from collections.abc import Iterator, Sequence

from ..support.quantities import LIMIT, MOST_DIGITS, beyond_limit
from ..support.wording import from_digits, quoted
from ..tree import rows
from ..tree.states import MOST_STATES, from_planes
from ..tree.text import Flaw, RleBody, TextFault, bit_planes, read_rle
from .text.document import Document

# A row can have this many cells, from -LIMIT to LIMIT.
_MOST_CELLS = 2 * LIMIT + 1

_PREFIXES = ["", *"pqrstuvwxy"]
_LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWX"
# The name of state n is at index n.
_STATE_NAMES = ["."] + [prefix + letter for prefix in _PREFIXES for letter in _LETTERS]
_STATE_NAME = r"[p-y]?[A-X]"

# A token is either a comment line or one run.
_TOKEN = (
    rb"(?P<comment>(?m:^[ \t]*#.*))"
    rb"|(?P<count>\d[\d \t\n]*)?"
    rb"(?P<symbol>[p-y][A-X]|[^\d \t\n]|\Z)"  # The symbol is empty at the end of the text.
)


def read(
    document: Document,
    data: bytes,
    body: int,
    corner: tuple[int, int],
    read_as: Sequence[int] | None = None,
) -> RleBody:
    """Reads the runs in `data` from the offset `body` on, in the states of the file's rule.

    `data` is the document's bytes, or a copy that has been rewritten as RLE with the same offsets.
    The first cell is placed at `corner`. If `read_as` is given, a cell that is written in state n
    gets the state `read_as[n]`. Damage raises TextFault, which `explained` puts into words.
    """
    # The kernel builds only two-state trees. So the runs are read once for each bit of the states,
    # and each reading gives one *plane*: a tree of the cells whose state has that bit. The readings
    # agree in all but their trees.
    planes = []
    for live_states in bit_planes(document.file_rule.states):
        if read_as is not None:
            live_states = "".join(live_states[state] for state in read_as)
        planes.append(_read_plane(document, data, body, corner, live_states))
    if len(planes) == 1:
        return planes[0]
    return planes[0]._replace(tree=from_planes([plane.tree for plane in planes]))


def highest_state(runs: bytes, body: int) -> int:
    """The highest state that is named from the offset `body` on. It is at least 1.

    The text must have no comments.
    """
    # Few files have any prefix, and looking for those first saves a search for each of their names.
    prefixes = [prefix for prefix in _PREFIXES if runs.find(prefix.encode(), body) >= 0]
    for state in range(MOST_STATES - 1, 1, -1):
        name = _STATE_NAMES[state]
        if name[:-1] in prefixes and runs.find(name.encode(), body) >= 0:
            return state
    return 1


def marking_letters(states: int) -> str:
    """The letters with which old collections point out some live cells, in place of `o`.

    They are `p` to `z`, but for any that begins the name of one of so many states.
    """
    prefixes_in_use = {name[:-1] for name in _STATE_NAMES[:states]}
    return "".join(letter for letter in "pqrstuvwxyz" if letter not in prefixes_in_use)


def cell_count(offset: int, digits: bytes) -> int:
    """Reads a count of cells, which may be large enough to span all coordinates, -LIMIT to LIMIT.

    A larger count raises TextFault, which gives `offset` as its place in the file.
    """
    if len(digits) <= MOST_DIGITS:
        count = from_digits(digits.decode())
        if count <= _MOST_CELLS:
            return count
    raise TextFault(Flaw.TOO_WIDE, offset)


def explained(document: Document, fault: TextFault) -> Exception:
    """The error that puts a fault in the runs into words."""
    if fault.flaw is Flaw.TOO_WIDE:
        return beyond_limit(f"{document.where(fault.offset)}: a number")
    if fault.flaw is Flaw.COUNT_WITHOUT_SYMBOL:
        cause = "the runs stop after a count, so the file is cut short; fetch it again"
    elif fault.flaw is Flaw.ZERO_COUNT:
        cause = "a run has a count of 0; correct it"
    else:
        cause = _unknown_symbol_cause(document, fault.offset)
    return document.fault(fault.offset, cause)


def _unknown_symbol_cause(document: Document, offset: int) -> str:
    # Four bytes hold any one character, or the name of any state.
    text = document.data[offset : offset + 4].decode(errors="replace")
    name = re.match(_STATE_NAME, text)
    if not name:
        return (
            f"unexpected {quoted(text[:1])} in the RLE runs, at {document.quote(offset)}; "
            "they may hold only counts, 'b', 'o' and '$', up to a closing '!'"
        )
    state = _STATE_NAMES.index(name[0])
    if document.file_rule.states > 2:
        remedy = f"its last is {document.file_rule.states - 1}"
    else:
        remedy = "dead and live cells are 'b' and 'o', in lower case"
    return f"{quoted(name[0])} is cell state {state}, which this rule does not have; {remedy}"


def _read_plane(
    document: Document, data: bytes, body: int, corner: tuple[int, int], live_states: str
) -> RleBody:
    """Reads the runs as a two-state tree. State n is live in it if `live_states[n]` is "1"."""
    left, top = corner
    try:
        return read_rle(document.store, data, body, live_states, left, top)
    except TextFault as fault:
        if fault.flaw is not Flaw.TOO_WIDE:
            raise

    # The runs reach too far for the kernel, so they are read in Python.
    is_live = {name: bit == "1" for name, bit in zip(_STATE_NAMES, live_states, strict=False)}
    is_live["b"] = False
    is_live["o"] = is_live["A"]
    reader = _WideReader(data, body, is_live)
    with document.naming_limits():
        tree = rows.build(document.store, reader.live_runs(left, top))
    return RleBody(tree, reader.has_end_mark, reader.width, reader.height)


class _WideReader:
    """Reads runs of any length. Its attributes are complete once `live_runs` is exhausted."""

    def __init__(self, data: bytes, body: int, is_live: dict[str, bool]) -> None:
        self._tokens = re.compile(_TOKEN).finditer(data, body)
        self._is_live = is_live
        self.has_end_mark = False
        self.width = 0
        self.height = 0

    def live_runs(self, left: int, top: int) -> Iterator[rows.CellRun]:
        """Yields the x, y and length of each run of live cells."""
        x = 0
        y = 0
        for token in self._tokens:
            if token["comment"]:
                continue
            symbol = token["symbol"].decode("latin-1")
            if symbol in ("!", ""):
                if token["count"]:
                    raise TextFault(Flaw.COUNT_WITHOUT_SYMBOL, token.start())
                self.has_end_mark = symbol == "!"
                break
            count = _count_of(token) if token["count"] else 1
            if symbol == "$":
                self.width = max(self.width, x)
                x = 0
                y += count
            elif symbol in self._is_live:
                if self._is_live[symbol]:
                    yield left + x, top + y, count
                x += count
            else:
                raise TextFault(Flaw.UNKNOWN_SYMBOL, token.start("symbol"))
        self.width = max(self.width, x)
        self.height = y + 1 if x > 0 else y  # A last row counts only if it has been begun.


def _count_of(token: re.Match[bytes]) -> int:
    digits = b"".join(token["count"].split())
    count = cell_count(token.start(), digits)
    if count == 0:
        raise TextFault(Flaw.ZERO_COUNT, token.start("symbol"))
    return count

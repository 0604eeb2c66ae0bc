"""Golly's macrocell format, which lists the tree itself, one distinct node to a line.

    [M2] (golly 4.2)
    #R B3/S23
    .*$..*$***$
    4 0 0 0 1

The first line is the header, and `#` lines follow it. The rest is the *body*. A line of the body is
either a leaf of 8×8 cells, or a level and four children. A child is the number of an earlier line
of the body, or 0 for empty space. The last node is the root. A pattern of many states has no leaves
of text, but nodes of level 1 whose children are states.

A file may also hold a *timeline*, which is many generations of the pattern, called *frames*. Each
has a `#FRAME` line within the body. Only the current pattern is read from such a file.

The kernel reads and writes the body, and this module does the rest. The format has no end mark, so
we put a checksum of the body in the header.
"""

import re
from collections.abc import Callable, Iterator

from ..errors import LimitError
from ..support.budget import check_deadline
from ..support.wording import to_digits
from ..tree.quadtree import HIGHEST_LEVEL, Tree
from ..tree.states import from_planes
from ..tree.text import Flaw, NodeLines, TextFault, bit_planes, read_node_lines
from .text.document import Document
from .text.notes import RULE_LINE, Notes, encoded_lines, note_lines

# These are how hashlife, and how Golly and lifelib, name themselves in the header.
_OUR_NAME = "(hashlife)"
_GOLLY_OR_LIFELIB = r"(?i)golly|lifelib|ll[0-9]"

_STATED_CHECKSUM = r"(?i)xxh3=(\w*)"
_LINE_END_BEFORE_A_NODE = rb"\n[ \t]*[^#\s]"
_START_OF_A_LEAF = rb"\s*+[.*$]"

# A generation is given as `#G 100` or `#G100`. A comment such as `#Glider` must not match.
_GENERATION_TAG = r"#[Gg]\s|#G\d"

# Golly needs no space after `#R`. So one capitalised word there is a rule's name, as in
# `#RWireWorld`. `#Remark` and `#RULE` are not.
_UNSPACED_RULE = r"#R(?!ULE)[^a-z\s]\S*"

# A whole file ends with a line end, or at least with the numbers of a node. Only the last few bytes
# are searched for that ending, so that the search is quick.
_WHOLE_ENDING = rb"(\n|\d \d+)[ \t]*\Z"
_ENDING_BYTES = 99

# Golly reads at most this many bytes as one line, which is half its limit in the other formats.
_GOLLY_LINE_BYTES = 10_000

# This is an estimate of what one node adds to a file.
_TYPICAL_NODE_BYTES = 48

# The writer keeps a body in memory only if it is no larger than this.
_MOST_HELD_BYTES = 16 << 20

# Each of these ends a sentence about the line in which the kernel has found the flaw.
_CAUSES = {
    Flaw.UNKNOWN_LINE: "is neither a leaf nor a node of five numbers; remove or correct it",
    Flaw.LARGE_LEAF: "is a leaf that is larger than 8×8; fetch the file again",
    Flaw.UNDEFINED_NODE: "refers to a node that is not yet defined; fetch the file again",
    Flaw.WRONG_LEVEL: "is made of a node of the wrong size; fetch the file again",
    Flaw.UNKNOWN_STATE: "has a cell state that this rule does not have; give its rule as --rule",
}


def read(document: Document, start: int) -> Tree:
    """Returns the cells. `start` is the offset of the header."""
    data = document.data
    header_end = data.find(b"\n", start)
    if header_end < 0:
        raise document.fault(start, "the file is cut short in its first line; fetch it again")
    header = data[start:header_end].decode(errors="replace")
    before_body = re.compile(_LINE_END_BEFORE_A_NODE).search(data, header_end)
    body = before_body.start() + 1 if before_body else len(data)  # The body's offset.

    timeline_lines = _read_hash_lines(document, start)
    _verify_checksum(document, start, header, body)
    if timeline_lines:
        from . import timeline

        document.drop("the frames of a timeline")
        data = data[: timeline.end_of_pattern(document, body, timeline_lines)]

    planes = _read_planes(document, data, body)
    tree = from_planes([plane.tree for plane in planes])
    # In a timeline, the other frames account for any nodes that the root does not use.
    unused_nodes = 0 if timeline_lines else planes[0].unused
    _check_not_cut_short(document, data, header, unused_nodes, planes[0].is_one_leaf)
    return tree


def _hash_lines(document: Document) -> Iterator[tuple[int, str]]:
    """Yields the offset and text of each `#` line. It is far quicker than looking at every line."""
    data = document.data
    offset = data.find(b"#")
    while offset >= 0:
        check_deadline()
        line_start = data.rfind(b"\n", 0, offset) + 1
        line_end = document.line_end(offset)
        begins_its_line = not data[line_start:offset].strip()
        if begins_its_line:
            yield offset, data[offset:line_end].decode(errors="replace").rstrip()
        offset = data.find(b"#", line_end)


def _read_hash_lines(document: Document, start: int) -> list[tuple[int, str]]:
    """Reads the rule, generation and comments. It returns the lines of any timeline, unread."""
    timeline_lines = []
    has_lifelib_states = False
    for offset, line in _hash_lines(document):
        if line.startswith("#FRAME"):
            timeline_lines.append((offset, line))
        elif line.startswith("#CLL"):  # lifelib writes this in a file of many states.
            has_lifelib_states = True
        elif re.match(_GENERATION_TAG, line):
            document.set_generation(offset, line[2:].strip())
        elif re.fullmatch(_UNSPACED_RULE, line):
            document.set_rule(offset, line[2:].lstrip(":="))
        else:
            document.read_hash_line(offset, line)
    # A rule with marks is a History or Super rule.
    if has_lifelib_states and document.file_rule.has_marks:
        raise document.fault(
            start, "lifelib numbers History states in its own way; save it from lifelib as RLE"
        )
    return timeline_lines


def _verify_checksum(document: Document, start: int, header: str, body: int) -> None:
    """Raises if the body does not match the header's checksum, or if a file of ours has none."""
    stated = re.search(_STATED_CHECKSUM, header)
    if stated:
        expected = stated[1].lower()
        if expected == _checksum(memoryview(document.data)[body:]):
            return
        if expected == _checksum(_as_we_write_it(document.data[body:])):
            return
    elif _OUR_NAME not in header:
        return
    raise document.fault(
        start,
        "the checksum does not match the nodes, so the file is cut short or damaged; fetch it "
        "again (or, if you edited it, shorten this line to [M2])",
    )


def _checksum(node_lines: bytes | memoryview) -> str:
    import xxhash

    return xxhash.xxh3_64_hexdigest(node_lines)


def _as_we_write_it(body: bytes) -> bytes:
    """A body without the comments, empty lines and spaces that an editor may have added."""
    lines = (b" ".join(line.split()) for line in body.split(b"\n"))
    return b"".join(line + b"\n" for line in lines if line and not line.startswith(b"#"))


def _read_planes(document: Document, data: bytes, body: int) -> list[NodeLines]:
    """Reads the body as *planes*, which are two-state trees that each hold one bit of the states.

    The kernel builds only two-state trees, so it reads the body once for each plane.
    """
    document.loan.add(len(data))  # The kernel's list of the lines is about as large as they are.
    # For each plane, this says which states are to be read as live: those that have its bit set.
    live_states_by_bit = bit_planes(document.file_rule.states)
    if re.compile(_START_OF_A_LEAF).match(data, body):
        live_states_by_bit = live_states_by_bit[:1]  # Leaves of text have only states 0 and 1.
    try:
        return [read_node_lines(document.store, data, body, live) for live in live_states_by_bit]
    except TextFault as fault:
        raise _explained(document, fault) from None


def _explained(document: Document, fault: TextFault) -> Exception:
    """The error that puts a fault which the kernel has found into words."""
    if fault.flaw is Flaw.TOO_DEEP:
        where = document.where(fault.offset)
        return LimitError(f"{where}: the tree is deeper than the limit of {HIGHEST_LEVEL:,} levels")
    return document.bad_line(fault.offset, _CAUSES[fault.flaw])


def _check_not_cut_short(
    document: Document, data: bytes, header: str, unused_nodes: int, is_one_leaf: bool
) -> None:
    """Looks for signs that the end of a file is missing, as there may be no checksum to tell us.

    The root comes last, so a file that is cut short has nodes that its last node does not use.
    Golly and lifelib never write unused nodes, so such a file of theirs is refused. Another program
    might write them on purpose, so its file only gets a warning.

    A file that is cut in its first leaf has just that one node, so none is unused. The only sign is
    then that its last line is unfinished.
    """
    is_from_golly_or_lifelib = re.search(_GOLLY_OR_LIFELIB, header)
    if unused_nodes:
        cause = f"{unused_nodes:,} of the nodes are not part of the last one"
    elif is_from_golly_or_lifelib and is_one_leaf and _stops_in_mid_line(data):
        cause = "it stops in mid-line"
    else:
        return
    if is_from_golly_or_lifelib:
        raise document.fault(len(data.rstrip()), f"the file is cut short: {cause}; fetch it again")
    document.warn(f"may be cut short: {cause}")
    document.drop("nodes that are no part of the pattern")


def _stops_in_mid_line(data: bytes) -> bool:
    return not re.search(_WHOLE_ENDING, data[-_ENDING_BYTES:])


def estimate_bytes(tree: Tree, harmless_bytes: int) -> int:
    """Roughly the size of the file, or else a quick bound that is at most `harmless_bytes`."""
    # The store knows how many nodes it has in all, but to count those of one tree takes a walk.
    stored_nodes, *_ = tree.store.statistics()
    bound = stored_nodes * _TYPICAL_NODE_BYTES
    if bound <= harmless_bytes:
        return bound
    return tree.distinct_nodes() * _TYPICAL_NODE_BYTES


def write(
    tree: Tree,
    notes: Notes,
    emit: Callable[[bytes], object],
    most_held_bytes: int = _MOST_HELD_BYTES,
) -> None:
    """Writes the file, with the checksum of the body in its first line.

    The body has to be made before that line can be written. It is held in memory meanwhile, unless
    it is larger than `most_held_bytes`, in which case it is made a second time.
    """
    import xxhash

    checksum = xxhash.xxh3_64()
    held_chunks = []
    body_bytes = 0

    def measure(chunk: bytes) -> None:
        nonlocal body_bytes
        checksum.update(chunk)
        body_bytes += len(chunk)
        if body_bytes <= most_held_bytes:
            held_chunks.append(chunk)

    has_states = tree.scale > 0  # Only with more than two states is a cell larger than one bit.
    tree.write_node_lines(measure, has_states)
    emit(encoded_lines(_lines_above_body(notes, checksum.hexdigest())))
    if body_bytes <= most_held_bytes:
        for chunk in held_chunks:
            emit(chunk)
    else:
        held_chunks.clear()
        tree.write_node_lines(emit, has_states)


def _lines_above_body(notes: Notes, checksum: str) -> Iterator[str]:
    yield f"[M2] {_OUR_NAME} xxh3={checksum}"
    yield f"#R {notes.rule}"
    if notes.generation:
        yield f"#G {to_digits(notes.generation)}"
    rule_file_text = notes.rule.meaning.definition  # It is empty if the rule's name is enough.
    for line in rule_file_text.splitlines():
        yield RULE_LINE + line
    yield from note_lines(notes, _GOLLY_LINE_BYTES)

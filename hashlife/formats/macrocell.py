"""Golly's macrocell format: the tree itself, one node to a line."""

import re
from collections.abc import Callable

from ..errors import LimitError
from ..support.budget import check_deadline
from ..support.wording import to_digits
from ..tree.quadtree import HIGHEST_LEVEL, Tree
from ..tree.states import from_planes
from ..tree.text import Flaw, TextFault, bit_planes, read_node_lines
from .text.document import Document
from .text.notes import RULE_LINE, Notes, note_lines

_WRITER = "(hashlife)"
_GOLLY_LINE_BYTES = 10_000  # Half of what it reads as one line in the other formats.
_BYTES_PER_NODE = 48
_MOST_HELD_BYTES = 16 << 20
_CAUSES = {
    Flaw.UNKNOWN_LINE: "is neither a leaf nor a node of five numbers; remove or correct it",
    Flaw.LARGE_LEAF: "is a leaf that is larger than 8×8; fetch the file again",
    Flaw.UNDEFINED_NODE: "refers to a node that is not yet defined; fetch the file again",
    Flaw.WRONG_LEVEL: "is made of a node of the wrong size; fetch the file again",
    Flaw.UNKNOWN_STATE: "has a cell state that this rule does not have; give its rule as --rule",
}


def read(document: Document, start: int) -> Tree:
    data = document.data
    title_end = data.find(b"\n", start)
    if title_end < 0:
        raise document.fault(start, "the file is cut short in its first line; fetch it again")
    title = data[start:title_end].decode(errors="replace")
    body, frames = _read_notes(document, title_end)
    _verify_checksum(document, start, title, body)
    if frames:
        from . import timeline

        document.drop("the frames of a timeline")
        data = data[: timeline.end_of_pattern(document, body, frames)]

    document.loan.add(len(data))  # The kernel's list of the lines is about as large as they are.
    bits = bit_planes(document.file_rule.states)
    if _has_leaves(data, body):
        bits = bits[:1]  # A leaf of text has only state 1.
    try:
        planes = [read_node_lines(document.store, data, body, states) for states in bits]
    except TextFault as fault:
        raise _explained(document, fault) from None
    _, unused, is_one_leaf = planes[0]
    tree = from_planes([plane.tree for plane in planes])

    # Golly and lifelib write only the nodes of the pattern, so any left over have lost their root.
    cause, is_from_a_rival = None, re.search("golly|lifelib|ll[0-9]", title, re.IGNORECASE)
    if unused and not frames:
        cause = f"{unused:,} of the nodes are not part of the last one"
    elif is_from_a_rival and is_one_leaf and not re.search(rb"(\n|\d \d+)[ \t]*\Z", data[-99:]):
        cause = "it stops in mid-line"
    if cause and is_from_a_rival:
        raise document.fault(len(data.rstrip()), f"the file is cut short: {cause}; fetch it again")
    if cause:
        document.warn(f"may be cut short: {cause}")
        document.drop("nodes that are no part of the pattern")
    return tree


def _has_leaves(data: bytes, body: int) -> bool:
    return bool(re.compile(rb"\s*+[.*$]").match(data, body))


def _read_notes(document: Document, title_end: int) -> tuple[int, list[tuple[int, str]]]:
    """Takes in the `#` lines. Gives the offset of the nodes, and the lines of any timeline."""
    data = document.data
    first_node = re.compile(rb"\n[ \t]*[^#\s]").search(data, title_end)
    body = first_node.start() + 1 if first_node else len(data)
    frames, lifelib_states = [], False
    offset = data.find(b"#")
    while offset >= 0:
        check_deadline()
        end = data.find(b"\n", offset) % (len(data) + 1)
        line = data[offset:end].decode(errors="replace").rstrip()
        if data[data.rfind(b"\n", 0, offset) + 1 : offset].strip():
            pass  # It does not begin its line.
        elif line.startswith("#FRAME"):
            frames.append((offset, line))
        elif line.startswith("#CLL"):
            lifelib_states = True
        elif re.match(r"#[Gg]\s|#G\d", line):
            document.set_generation(offset, line[2:].strip())
        elif re.fullmatch(r"#R(?!ULE)[^a-z\s]\S*", line):
            document.set_rule(offset, line[2:].lstrip(":="))
        else:
            document.note(offset, line)
        offset = data.find(b"#", end)
    if lifelib_states and document.file_rule.has_marks:
        raise document.fault(
            title_end, "lifelib numbers History states in its own way; save it from lifelib as RLE"
        )
    return body, frames


def _checksum(node_lines: bytes | memoryview) -> str:
    import xxhash

    return xxhash.xxh3_64_hexdigest(node_lines)


def _verify_checksum(document: Document, start: int, title: str, body: int) -> None:
    stated = re.search(r"xxh3=(\w*)", title, re.IGNORECASE)
    if stated is None and _WRITER not in title:
        return
    expected = stated[1].lower() if stated else None
    if expected == _checksum(memoryview(document.data)[body:]):
        return
    lines = (b" ".join(line.split()) for line in document.data[body:].split(b"\n"))
    if expected != _checksum(b"".join(line + b"\n" for line in lines if line[:1] not in b"#")):
        raise document.fault(
            start,
            "the checksum does not match the nodes, so the file is cut short or damaged; fetch it "
            "again (or, if you edited it, shorten this line to [M2])",
        )


def _explained(document: Document, fault: TextFault) -> Exception:
    if fault.flaw is Flaw.TOO_DEEP:
        where = document.where(fault.offset)
        return LimitError(f"{where}: the tree is deeper than the limit of {HIGHEST_LEVEL:,} levels")
    return document.bad_line(fault.offset, _CAUSES[fault.flaw])


def estimate_bytes(tree: Tree, harmless_bytes: int) -> int:
    stored_nodes, *_ = tree.store.statistics()
    bound = stored_nodes * _BYTES_PER_NODE
    return bound if bound <= harmless_bytes else tree.distinct_nodes() * _BYTES_PER_NODE


def write(tree: Tree, notes: Notes, emit: Callable[[bytes], object]) -> None:
    """The checksum comes first, so nodes that are too many to hold are written out twice."""
    import xxhash

    checksum, held, size = xxhash.xxh3_64(), [], 0

    def measure(chunk: bytes) -> None:
        nonlocal size
        checksum.update(chunk)
        if (size := size + len(chunk)) <= _MOST_HELD_BYTES:
            held.append(chunk)

    tree.write_node_lines(measure, tree.scale > 0)
    heading = [f"[M2] {_WRITER} xxh3={checksum.hexdigest()}", f"#R {notes.rule}"]
    if notes.generation:
        heading.append(f"#G {to_digits(notes.generation)}")
    heading += (RULE_LINE + line for line in notes.rule.meaning.definition.splitlines())
    emit("\n".join([*heading, *note_lines(notes, _GOLLY_LINE_BYTES), ""]).encode())
    if size <= _MOST_HELD_BYTES:
        for chunk in held:
            emit(chunk)
    else:
        held.clear()
        tree.write_node_lines(emit, tree.scale > 0)

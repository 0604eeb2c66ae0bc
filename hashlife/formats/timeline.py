"""Golly's timelines: a macrocell file that holds many generations, as frames.

`#FRAMES count start base^exponent` gives the generations, and each `#FRAME index node` a root.
Golly then writes the current pattern's own nodes, but none that a frame has written already.
"""

import itertools
import re

from ..support.quantities import LIMIT, beyond_limit
from .text.document import Document

_NODE_LINE = re.compile(rb"(?m)^[ \t]*+[^#\s].*+\n?")
_HEADING = r"#FRAMES\s+(\d{1,9})\s+(\S+)\s+(\d{1,9})\^(\d{1,5})"
_FRAME = r"#FRAME\s+(\d{1,9})\s+(\d{1,18})"


def end_of_pattern(document: Document, body: int, lines: list[tuple[int, str]]) -> int:
    """Where to stop reading, so that the last node is the pattern of the document's generation.

    If no frame is of that generation, the last is taken, and the generation is set to match.
    """
    (first, heading), *frames = lines
    count, start, base, exponent = _fields(document, first, _HEADING, heading)
    if len(frames) < int(count):
        raise document.fault(
            len(document.data.rstrip()),
            f"the file is cut short, with {len(frames):,} of its {int(count):,} frames; fetch it "
            "again",
        )
    if not frames or _NODE_LINE.search(document.data, frames[-1][0]):
        return len(document.data)

    origin, stride = document.number(first, start), int(base) ** int(exponent)
    if origin < 0 or origin + stride * (len(frames) - 1) > LIMIT:
        raise beyond_limit(f"{document.where(first)}: the generation of a frame")
    steps, rest = divmod(document.generation - origin, stride or 1)
    if rest or not 0 <= steps < len(frames):
        steps = len(frames) - 1
    document.generation = origin + stride * steps
    offset, frame = frames[steps]
    if not (node := int(_fields(document, offset, _FRAME, frame)[1])):
        return body
    root = next(itertools.islice(_NODE_LINE.finditer(document.data, body), node - 1, None), None)
    if root is None:
        raise document.fault(offset, "this frame's node is not defined; fetch the file again")
    return root.end()


def _fields(document: Document, offset: int, form: str, line: str) -> tuple[str, ...]:
    if fields := re.fullmatch(form, line, re.ASCII):
        return fields.groups()
    raise document.fault(offset, "this line of the timeline is damaged; fetch the file again")

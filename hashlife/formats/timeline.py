"""Golly's timelines, which are macrocell files that hold many generations as *frames*.

The heading `#FRAMES count first base^exponent` gives the number of frames, the generation of the
first, and the number of generations from each to the next. The nodes of each frame are followed by
`#FRAME index root`, where `root` is the number of a node. Nodes are written one to a line.

Only the *current pattern* is read, which is the one that Golly was showing when it saved the file.
After the last frame, Golly writes any of its nodes that no frame has written already. If there are
none, the current pattern is one of the frames, and the file's `#G` line gives its generation.
"""

import itertools
import re

from ..support.quantities import LIMIT, beyond_limit
from .text.document import Document

_NODE_LINE = re.compile(rb"(?m)^[ \t]*+[^#\s].*+\n?")  # It is any line but a blank or `#` line.
_HEADING = r"#FRAMES\s+(?P<count>\d{1,9})\s+(?P<first>\S+)\s+(?P<base>\d{1,9})\^(?P<power>\d{1,5})"
_FRAME = r"#FRAME\s+\d{1,9}\s+(?P<root>\d{1,18})"


def end_of_pattern(document: Document, body: int, lines: list[tuple[int, str]]) -> int:
    """The offset at which to stop reading, so that the last node is the current pattern's root.

    `body` is the offset of the first node. `lines` has the offset and text of the heading, and then
    of each `#FRAME` line.
    """
    heading_offset, heading_line = lines[0]
    heading = _parsed(document, heading_offset, heading_line, _HEADING)
    frames = lines[1:]
    count = int(heading["count"])
    if len(frames) < count:
        raise document.fault(
            len(document.data.rstrip()),
            f"the file is cut short, with {len(frames):,} of its {count:,} frames; fetch it again",
        )
    if not frames:
        return len(document.data)
    last_frame_offset, _ = frames[-1]
    if _NODE_LINE.search(document.data, last_frame_offset):
        return len(document.data)  # The current pattern has nodes of its own, and so is no frame.

    index = _choose_frame(document, heading_offset, heading, len(frames))
    frame_offset, frame_line = frames[index]
    return _end_of_root(document, body, frame_offset, frame_line)


def _choose_frame(document: Document, offset: int, heading: re.Match[str], count: int) -> int:
    """Returns the index of the frame that is at the generation which the file states.

    If there is no such frame then the last is chosen, and the document takes that frame's
    generation. `offset` is that of the heading, and `count` is the number of frames.
    """
    first = document.number(offset, heading["first"])
    step: int = int(heading["base"]) ** int(heading["power"])
    last_index = count - 1
    if first < 0 or first + step * last_index > LIMIT:
        raise beyond_limit(f"{document.where(offset)}: the generation of a frame")
    # A damaged heading may have a step of 0, so `max` guards the division.
    index, remainder = divmod(document.generation - first, max(step, 1))
    if remainder or not 0 <= index <= last_index:
        index = last_index
    document.generation = first + step * index
    return index


def _end_of_root(document: Document, body: int, offset: int, frame_line: str) -> int:
    """The offset of the end of the node that a `#FRAME` line names."""
    root = int(_parsed(document, offset, frame_line, _FRAME)["root"])
    if root == 0:  # The frame is empty. Nodes are numbered from 1.
        return body
    nodes_from_root = itertools.islice(_NODE_LINE.finditer(document.data, body), root - 1, None)
    root_line = next(nodes_from_root, None)
    if root_line is None:
        raise document.fault(offset, "this frame's node is not defined; fetch the file again")
    return root_line.end()


def _parsed(document: Document, offset: int, line: str, form: str) -> re.Match[str]:
    match = re.fullmatch(form, line, re.ASCII)
    if not match:
        raise document.fault(offset, "this line of the timeline is damaged; fetch the file again")
    return match

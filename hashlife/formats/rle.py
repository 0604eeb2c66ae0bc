"""Reading RLE, or run-length encoding, which is the usual format for sharing a pattern:

    #N Glider
    x = 3, y = 3, rule = B3/S23
    bo$2bo$3o!

The second line is the *header*, and the third is the *body*. The body is made of *runs* such as
`2b`, each a symbol with an optional count, and ends at a closing `!`, the *end mark*.

`rle_header.py` reads all that is above the body, and `rle_runs.py` reads the body. This module
joins the two, judges whether the file is whole, and reads what follows the end mark.
"""

import re

from ..support.wording import brief
from ..tree.quadtree import Tree
from ..tree.text import Flaw, RleBody, TextFault
from . import rle_runs
from .rle_header import Header, hash_lines_and_end_marks, read_header
from .text.document import BYTES_PER_COMMENT, Document
from .text.own_rule import find_own_rule

# Runs with no header are recognised only if they have two states. Then `b` or `.` is a dead cell,
# `o` or `A` is a live one, and `$` ends a row.
_BARE_RUNS = r"[\dbo.A$\s]+"
_START_OF_HEADER = r"(?im)^\s*x\s*=\s*\d"

_ANOTHER_PATTERN = (
    rb"(?im)\bx\s*+=\s*+\d++[\s,;]*+y\s*+="  # The header of RLE,
    rb"|^\[M[12]\]"  # of a macrocell file,
    rb"|^#Life 1\.0"  # or of Life 1.05 or 1.06.
    rb"|^[ \t]*+[\dbo]++\$[\dbo$]*+!"  # Two or more rows of RLE, with their closing `!`.
)

# After the `!`, only these `#` lines keep their meaning, and any other is taken as a mere comment.
# So `#r 23/3`, which would set the rule above the body, does not set it there.
_CLOSING_HASH_LINE = (
    r"#[CcDNO](?: |$)"  # A comment, a name or an author.
    r"|#C\+"  # The continuation of one.
    r"|#@ "  # A line of a rule file that the pattern's file carries with it.
    r"|# "
)

# A line of only these, such as the end of a Markdown block, is not worth keeping as a comment.
_ORNAMENTS = "!`~ \0"

# A body that is no longer than this was never wrapped, and so cannot have lost a line.
_ONE_LINE_BYTES = 60


def begins_cells(line: str) -> bool:
    """Whether the line could be the first of RLE that has no header."""
    return bool(re.fullmatch(rf"{_BARE_RUNS}(?:!.*)?", line))


def is_whole_pattern(text: str) -> bool:
    """Whether the text is RLE with its closing `!`, and so cannot be meant as a file's name."""
    if re.search(_START_OF_HEADER, text):
        return "!" in text
    return bool(re.fullmatch(rf"{_BARE_RUNS}!\s*", text))


def read(document: Document, start: int) -> Tree:
    """Returns the cells. `start` is the offset of the header, or else of the first runs."""
    try:
        header = read_header(document, start)
        runs = _read_body(document, header)
    except TextFault as fault:
        raise rle_runs.explained(document, fault) from None
    if header.size is None and not _is_really_rle(document.data, header.body, runs):
        raise document.no_pattern_fault(header.body)
    _check_whole(document, header, runs)
    if not runs.has_end_mark:
        return runs.tree
    end_mark = _end_mark_offset(document.data, header.body)
    ends_there = document.data[end_mark : end_mark + 3] in (b"!", b"!\n")
    if not ends_there and not warn_of_second_pattern(document, document.data, end_mark):
        _read_closing_notes(document, end_mark + 1)
    return runs.tree


def _read_body(document: Document, header: Header) -> RleBody:
    """Reads the runs. If they have marking letters, it tries again with `o` in place of those."""
    data = document.data
    try:
        return rle_runs.read(document, data, header.body, header.corner)
    except TextFault as fault:
        letters = rle_runs.marking_letters(document.file_rule.states)
        if not _is_marking_letter(data, fault, letters):
            raise
        # Stray words among the runs have the same letters. So the second try counts only if there
        # is a header, and the result fits the size that it states.
        if header.size is None:
            raise
        document.loan.add(len(data))
        unmarked = data.translate(bytes.maketrans(letters.encode(), b"o" * len(letters)))
        runs = rle_runs.read(document, unmarked, header.body, header.corner)
        stated_width, stated_height = header.size
        if runs.width > stated_width or runs.height > stated_height:
            raise
        document.drop("the letters that mark some cells")
        return runs


def _is_marking_letter(data: bytes, fault: TextFault, letters: str) -> bool:
    """Whether the fault is at one of these letters, and not at the name of a state such as `pA`."""
    text = data[fault.offset : fault.offset + 2].decode("latin-1")
    letter, following = text[:1], text[1:]
    is_unknown = fault.flaw is Flaw.UNKNOWN_SYMBOL
    return is_unknown and letter in letters and not following.isupper()


def _is_really_rle(data: bytes, body: int, runs: RleBody) -> bool:
    """Whether a text with no header, which could be read as runs, was meant as runs.

    The word `bob` can be read so, and so can a number, or a picture in `.` and `o`. `body` is the
    offset in `data` at which the runs begin.
    """
    if not runs.tree:
        # An empty pattern needs its `!`, and nothing after that.
        return runs.has_end_mark and not re.compile(rb"!\s*+\S").search(data, body)
    if runs.has_end_mark or data.find(b"$", body) >= 0:
        return True
    # A count also shows that it is RLE, unless there are dots too. Those together suggest dblife,
    # which is another format.
    has_count = re.compile(rb"\d").search(data, body)
    return bool(has_count) and data.find(b".", body) < 0


def _check_whole(document: Document, header: Header, runs: RleBody) -> None:
    """Raises if the file is certainly cut short, and warns if it may be cut short or damaged."""
    data = document.data
    stated_width, stated_height = header.size or (0, 0)
    if not runs.has_end_mark:
        cut_short = "the file is cut short, with no closing '!'"
        if runs.width < stated_width or runs.height < stated_height:
            sizes = _sizes_text(header, runs)
            raise document.fault(len(data.rstrip()), f"{cut_short}: {sizes}; fetch it again")
        if data.endswith((b"b", b".")):  # No writer ends a pattern with dead cells.
            raise document.fault(len(data.rstrip()), f"{cut_short}; fetch it again")

    if _disagrees_with_header(document, header, runs):
        document.warn(f"may be damaged: {_sizes_text(header, runs)}")
    elif header.size and not runs.has_end_mark and not data.endswith(b"\n"):
        document.warn("may be cut short: it stops in mid-line, with no closing '!'")


def _sizes_text(header: Header, runs: RleBody) -> str:
    stated_width, stated_height = header.size or (0, 0)
    return (
        f"its runs fill {brief(runs.width)}×{brief(runs.height)}, but its header says "
        f"{brief(stated_width)}×{brief(stated_height)}"
    )


def _disagrees_with_header(document: Document, header: Header, runs: RleBody) -> bool:
    """Whether the size of the runs shows that some lines have been repeated or lost."""
    stated_width, stated_height = header.size or (0, 0)
    if stated_width == 0:  # Some programs write `x = 0, y = 0` whatever the size.
        return False
    if runs.width > stated_width or runs.height > stated_height:
        return True
    if runs.height >= stated_height - 1:  # Some programs count one row too many.
        return False

    # The runs have too few rows. That is harmless if the header's rectangle has a dead margin, but
    # shows damage if the rectangle fitted the cells tightly. If it did, the cells still touch its
    # top. They touched both its sides too, but one side is evidence enough in a body of several
    # lines, as a lost line may have taken the cells that touched the other.
    box = runs.tree.bounding_box()
    left, top = header.corner  # This is the corner of the header's rectangle.
    if box is None or box.y > top:
        return False
    touches_left = box.x == left
    touches_right = box.x + box.width == left + stated_width
    if len(document.data) - header.body <= _ONE_LINE_BYTES:
        return touches_left and touches_right
    return touches_left or touches_right


def _end_mark_offset(data: bytes, body: int) -> int:
    """The offset of the closing `!`, in runs that are known to have one."""
    first = data.find(b"!", body)
    if data.find(b"#", body, first) < 0:
        return first
    # There are `#` lines among the runs, and so the first `!` may be in one of those.
    for match in hash_lines_and_end_marks(data, body):
        if not match["hash_line"]:
            return match.start()
    return len(data)


def warn_of_second_pattern(document: Document, data: bytes, end: int) -> bool:
    """Warns and returns True if `data` has another pattern after the one that ends at `end`."""
    # Most files end here, and returning early saves compiling the regular expression.
    if len(data) - end <= len("!\n"):
        return False
    second = re.compile(_ANOTHER_PATTERN).search(data, end)
    if not second:
        return False
    line = data.count(b"\n", 0, second.start()) + 1
    document.warn(
        f"has a second pattern at line {line}, and only the first is read; give one to a file"
    )
    document.drop("a second pattern")
    return True


def _read_closing_notes(document: Document, start: int) -> None:
    """Reads the text after the `!` as comments, with or without `#C`.

    A rule file may follow, from a line `@RULE` on, and the comments then end there. If that rule
    has the prefix `#@` on each of its lines, it is passed to `read_hash_line` instead.
    """
    data = document.data
    end = len(data)
    # The document has found the rule once already. But if the pattern has since been taken out of a
    # code block in a forum post, every offset has moved.
    rule = find_own_rule(data, start)
    if rule and not rule.is_prefixed:
        end = data.rfind(b"\n", 0, rule.start) + 1
    for offset, line in document.lines(start, end):
        document.loan.add(BYTES_PER_COMMENT)
        if re.match(_CLOSING_HASH_LINE, line):
            document.read_hash_line(offset, line)
        elif line.strip(_ORNAMENTS):
            document.look_for_rule(offset, f"#C {line}")
            document.add_comment(line)

"""Tells the formats apart by their content, and finds where the pattern begins.

The file is read from the top, until a line begins with the *signature* of some format's header,
such as `x =` or `[M2]`. Lines that begin with `#` or `!` are comments. Any other line above the
pattern is a *title*, such as a person adds to a file or a post.

Many patterns have no header. The format is then the one that fits the first line of cells. Damage
must never be skipped as if it were a title, so such a pattern may have only a few titles above it,
and each must read as words.

A *picture* is a pattern that is drawn in rows with a symbol for each cell, as in plaintext and Life
1.05. The format dblife is like plaintext, but a symbol may have a count, as in `2.O`.
"""

import re
from itertools import takewhile

from ..errors import FormatError, LimitError
from . import dblife, life105, life106, picture, rle
from .table import DBLIFE, FORMATS, LIFE_105, LIFE_106, PLAINTEXT, RLE, Format
from .text import wrappers
from .text.document import Document, is_inclusion

_FORMAT_BY_SIGNATURE = {each.signature: each for each in FORMATS if each.signature}
_ANY_SIGNATURE = re.compile("|".join(_FORMAT_BY_SIGNATURE), re.IGNORECASE)

# Each title is kept until the pattern is found, so a vast file of prose must be given up on.
_MOST_TITLES = 200_000

# A pattern that has no header may have only this many titles above it.
_MOST_TITLES_WITHOUT_HEADER = 3

# A title such as `bob` or `***` looks like cells. So the search for a header goes on for this many
# lines after the first one that could be cells.
_LINES_SEARCHED_PAST_CELLS = 20

# Pasting from a web page may join a file's lines into one. If the header was the first line, then
# one of these follows it on the same line.
_JOINED_TO_HEADER = (
    r"#[A-Z]"  # A `#` line.
    r"|[*$]{2}|\*\$"  # A row of Life 1.05, or a leaf of a macrocell file.
    r"|^\s+[+-]?\d+\s+[+-]?\d"  # A pair of Life 1.06.
)

# If the first of the joined lines was a comment, then an RLE header is found within that comment.
_RLE_HEADER = r"\bx ?= ?\d+, ?y ?= ?\d"

# A title has a word of three letters or more. Cells such as `obo` or `OOO` are not a word.
_WORD = r"[^\W\d_]{3}"
_CELL_LETTERS = r"[boOAX]{3,}"

# A line with any of these is not a title, whatever words it has.
_NOT_IN_A_TITLE = (
    r"[$=]"  # Runs of RLE, or a damaged header.
    r"|<"  # A web page.
    r"|\.[O*]|[O*]\.\.|^[.*O]{2}"  # A damaged row of a picture.
    r"|^x[spq]\d"  # A damaged apgcode.
    r"|(?:[,;\s]+[01]){2}$"  # A damaged row of a table, such as `NaN,1,0`.
)

# A line break in the wrong place can leave a part of an RLE header on a line of its own.
_STRAY_FIELD = r"#CXRLE|^(?:rule|pos|gen) *="

# A *code block* is text that a forum or Markdown sets apart, as between `[code]` and `[/code]`.
# This matches all the text of one that begins with a rule file, and has no RLE header after that.
_ONLY_A_RULE = rb"(?s)\s*@RULE\s(?:(?!\n\s*x ?=).)*"

_Line = tuple[int, str]  # This is a line's offset and its text.


def detect(document: Document, *, may_unwrap: bool = True) -> tuple[Format, int]:
    """Returns the document's format, and the offset of its header or else of its first cells.

    If the pattern is quoted as in mail or is in a code block, then `document.data` is first
    replaced by the bare pattern, with the same line numbers. This *unwrapping* is done only if
    `may_unwrap`.
    """
    top = _Top(document)
    for offset, line in document.lines():
        if signature := _ANY_SIGNATURE.match(line):
            format = _format_of_header(line)
            if format in (LIFE_105, LIFE_106):
                format = _format_of_life_file(document, offset) or format
            _read_skipped_text(document, top, format, offset)
            # Only RLE can still be read when its lines have been joined.
            if format is not RLE and re.search(_JOINED_TO_HEADER, line[signature.end() :]):
                raise _joined_lines_fault(document, offset)
            return format, offset
        if line[0] in "#!":
            top.add_comment(offset, line)
            continue
        if may_unwrap and _is_quoted_header(line):
            document.data = wrappers.unquoted(document.data)
            return detect(document, may_unwrap=False)
        if may_unwrap and not top.has_cells and (opener := wrappers.opener_of(line)):
            return _detect_in_block(document, offset, opener)
        top.add_other_line(offset, line)
        if top.is_complete:
            break

    format, start = _detect_without_header(document, top)
    _read_skipped_text(document, top, format, start)
    return format, start


class _Top:
    """What has been seen at the top of a file, so long as no header has been met."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self.other_lines: list[_Line] = []
        """The lines that are not comments. Each is either a title or cells."""
        self.is_complete = False
        """Whether it is time to stop looking for a header."""
        self.has_position_line = False
        """Whether there is a line such as `#P -1 2`, which makes a picture Life 1.05."""
        self.has_bang_comment = False
        """Whether there is a `!` comment, as in plaintext and dblife."""
        self.hash_rows = 0
        """How many comments since the last of `other_lines` could instead be rows of a picture
        whose live cells are `#`, such as `#..#`."""
        self.joined_header: int | None = None
        """The offset of a comment that has an RLE header in it."""
        # This counts `other_lines`, beginning with the first one that could be cells.
        self._lines_from_cells = 0

    @property
    def has_cells(self) -> bool:
        """Whether any line so far could be cells."""
        return self._lines_from_cells > 0

    def add_comment(self, offset: int, line: str) -> None:
        """Takes note of a `#` or `!` line. The cheap tests come first, as there may be many."""
        if is_inclusion(line):
            raise self._document.inclusion_fault(offset)
        if line[0] == "!":
            self.has_bang_comment = True
        elif line.startswith("#P") and re.match(r"#P\s*[+-]?\d", line):
            self.has_position_line = True
        elif len(line) > 1 and picture.is_hash_row(line):
            self.hash_rows += 1
        if "x" in line and "=" in line and re.search(_RLE_HEADER, line):
            self.joined_header = offset

    def add_other_line(self, offset: int, line: str) -> None:
        """Takes note of a line that is a title or cells, though it is not yet known which."""
        if len(self.other_lines) == _MOST_TITLES:
            raise LimitError(
                f"{self._document.label}: unknown format: no pattern begins within the limit of "
                f"{_MOST_TITLES:,} lines; remove the text above it"
            )
        self.other_lines.append((offset, line))
        self.hash_rows = 0
        format = _format_of_cells(line)
        if format or self.has_cells:
            self._lines_from_cells += 1
        # A line of runs with both a row's end and the closing `!` is surely no title.
        is_whole_rle = format is RLE and "$" in line and "!" in line
        self.is_complete = is_whole_rle or self._lines_from_cells > _LINES_SEARCHED_PAST_CELLS


def _format_of_header(line: str) -> Format:
    """The format whose signature begins the line, which is known to begin with one."""
    return next(
        format
        for signature, format in _FORMAT_BY_SIGNATURE.items()
        if re.match(signature, line, re.IGNORECASE)
    )


def _format_of_life_file(document: Document, start: int) -> Format | None:
    """Whether the first cells below a `#Life` header are those of Life 1.05, or of Life 1.06.

    Some files have the header of one and the cells of the other, and Golly goes by the cells.
    """
    first_cells = next((line for _, line in document.lines(start) if line[0] != "#"), "")
    if life105.is_row(first_cells):
        return LIFE_105
    if life106.begins_cells(first_cells):
        return LIFE_106
    return None


def _is_quoted_header(line: str) -> bool:
    """Whether the line is a header that has been quoted in mail, such as `> x = 3, y = 3`."""
    return line[0] == ">" and bool(_ANY_SIGNATURE.match(line.lstrip("> \t")))


def _detect_in_block(document: Document, offset: int, opener: str) -> tuple[Format, int]:
    """Narrows the document to the code block that opens at this offset, and detects its format."""
    post = document.data
    start = offset + len(opener.encode())
    end = wrappers.end_of_block(post, start)
    document.data = wrappers.within_block(post, start, end)

    if re.fullmatch(_ONLY_A_RULE, document.data):
        # A post may give its rule in one block, and its pattern in the next.
        document.data = wrappers.after_block(post, end)
        document.drop("the text around the pattern")
        # The next block is not opened if another rule follows. That keeps the recursion shallow.
        return detect(document, may_unwrap=b"@RULE" not in document.data)

    rle.warn_of_second_pattern(document, post, end)
    if wrappers.has_words_around(post, offset, opener, end):
        document.drop("the text around the pattern")
    return detect(document, may_unwrap=False)


def _detect_without_header(document: Document, top: _Top) -> tuple[Format, int]:
    """Returns the format and the offset of the first cells, or raises if there is no pattern."""
    first_cells = _first_cells(top)
    if first_cells:
        format, start = first_cells
        if format is RLE and top.joined_header is not None:
            raise _joined_lines_fault(document, top.joined_header)
        return format, start
    if _is_picture_of_comments(top):
        format = LIFE_105 if top.has_position_line else PLAINTEXT
        # The offset is the end of the text, so that every line but the comments counts as a title.
        return format, len(document.data)
    if top.joined_header is not None:
        raise _joined_lines_fault(document, top.joined_header)

    expected = "expected RLE, macrocell, Life 1.05 or 1.06, plaintext or an apgcode"
    if not top.other_lines:
        raise document.fault(0, f"unknown format: there is no pattern; {expected}")
    offset, _ = top.other_lines[0]
    raise document.fault(
        offset, f"unknown format: {document.quote(offset)} begins no pattern; {expected}"
    )


def _first_cells(top: _Top) -> tuple[Format, int] | None:
    """The format and offset of the first line of cells, if only a few titles are above it."""
    for index, (offset, line) in enumerate(top.other_lines[: _MOST_TITLES_WITHOUT_HEADER + 1]):
        format = _format_of_cells(line)
        if format is PLAINTEXT:
            format = _format_of_rows(top, top.other_lines[index:])
        # Stars below a title only underline it, unless a comment shows that the file is plaintext.
        is_underline = index > 0 and set(line) == {"*"} and not top.has_bang_comment
        if format is PLAINTEXT and is_underline:
            return None
        if format:
            return format, offset
        if not _is_title(line):
            return None
    return None


def _format_of_cells(line: str) -> Format | None:
    """The format whose cells may begin with this line. Of several, it is the last in FORMATS."""
    for format in reversed(FORMATS):
        if format.begins_cells and format.begins_cells(line):
            return format
    return None


def _format_of_rows(top: _Top, lines: list[_Line]) -> Format:
    """Chooses the format of some lines, of which the first could be a row of a picture.

    That line alone does not decide, because `o` also fits RLE, and `.O` also fits dblife.
    """
    texts = [text for _, text in lines]
    possible_runs = takewhile(rle.begins_cells, texts)
    if any(_has_rle_symbols(text) for text in possible_runs):
        return RLE
    if top.has_position_line:
        return LIFE_105
    if top.has_bang_comment and any(_is_dblife_with_counts(text) for text in texts):
        return DBLIFE
    return PLAINTEXT


def _has_rle_symbols(runs: str) -> bool:
    """Whether the line has something that RLE has, and that no row of a picture has."""
    return bool(re.search(r"[$!b]|[1-9]o", runs))


def _is_dblife_with_counts(line: str) -> bool:
    return bool(re.search("[2-9]", line)) and dblife.begins_cells(line)


def _is_picture_of_comments(top: _Top) -> bool:
    """Whether the file is a picture, although every line of it looks like a comment or a title.

    That happens if every row begins with a live cell drawn as `#`, or if the file is an empty
    pattern in plaintext.
    """
    titles = [text for _, text in top.other_lines]
    if not titles:
        return top.hash_rows > 0 or top.has_bang_comment
    if len(titles) > _MOST_TITLES_WITHOUT_HEADER or not all(map(_is_title, titles)):
        return False
    return top.hash_rows > 1  # A single row of `#` would only underline the title.


def _is_title(line: str) -> bool:
    """Whether the line is words, and so is not a damaged header or row."""
    has_word = re.search(_WORD, re.sub(_CELL_LETTERS, "", line))
    return bool(has_word) and not re.search(_NOT_IN_A_TITLE, line)


def _read_skipped_text(document: Document, top: _Top, format: Format, start: int) -> None:
    """Looks for a rule in the lines above `start` that the format's reader will skip.

    Those are the titles, and also any `!` comments if the format does not have such comments. The
    pattern does not keep them, and `document.drop` records that, so that the file is not saved
    over.
    """
    for offset, title in top.other_lines:
        if offset >= start:
            break
        if re.search(_STRAY_FIELD, title, re.IGNORECASE):
            raise document.bad_line(
                offset,
                "is out of place; a rule ends the header, and Pos and Gen go on a line that "
                "begins with #CXRLE",
            )
        document.look_for_rule(offset, title)
        document.drop("the text above the pattern")

    if top.has_bang_comment and format not in (PLAINTEXT, DBLIFE):
        for offset, line in document.lines(0, start):
            if line[0] == "!":
                document.look_for_rule(offset, line)
                document.drop("the text around the pattern")


def _joined_lines_fault(document: Document, offset: int) -> FormatError:
    return document.fault(
        offset, "several lines have been joined into this one; restore the line breaks"
    )

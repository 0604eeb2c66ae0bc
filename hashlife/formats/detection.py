"""Telling the formats apart by content, and finding the pattern in the text around it."""

import re
from itertools import takewhile

from ..errors import LimitError
from . import dblife, rle
from .picture import is_hash_row
from .table import DBLIFE, FORMATS, LIFE_105, PLAINTEXT, RLE, Format
from .text import wrappers
from .text.document import INCLUSION, Document

_SIGNATURES = {each.signature: each for each in FORMATS if each.signature}
_SIGNATURE = re.compile("|".join(_SIGNATURES), re.IGNORECASE)

_JOINED = "several lines have been joined into this one; restore the line breaks"
_MORE_LINES = r"#[A-Z]|[*$]{2}|\*\$|^\s+[+-]?\d+\s+[+-]?\d"
_MOST_TITLES = 200_000
_MOST_UNANNOUNCED_TITLES = 3
_SEARCHED_PAST_CELLS = 20


def detect(document: Document, may_unwrap: bool = True) -> tuple[Format, int]:
    """The document's format, and the offset of its header or first cells.

    Takes the text out of any code tags or fences first, keeping its line numbers.
    """
    heading = _Heading()
    past_cells = 0
    for offset, line in document.lines():
        if signature := _SIGNATURE.match(line):
            announced = next(f for form, f in _SIGNATURES.items() if re.match(form, line, re.I))
            _read_titles(document, heading.texts, offset)
            if announced is not RLE and re.search(_MORE_LINES, line[signature.end() :]):
                raise document.fault(offset, _JOINED)
            return announced, offset
        if line[0] in "#!":
            heading.add_comment(document, offset, line)
        elif may_unwrap and line[0] == ">" and _SIGNATURE.match(line.lstrip("> \t")):
            document.data = wrappers.unquoted(document.data)
            return detect(document, may_unwrap=False)
        elif may_unwrap and not past_cells and (opener := wrappers.opener_of(line)):
            whole = document.data
            document.data, end = wrappers.unwrapped(whole, offset + len(opener.encode()))
            if re.fullmatch(rb"(?s)\s*@RULE\s(?:(?!\n\s*x ?=).)*", document.data):
                # A post may give its rule in one block, and its pattern in the next.
                document.data = wrappers.after(whole, end)
                document.drop("the text around the pattern")
                return detect(document, may_unwrap=b"@RULE" not in document.data)
            rle.warn_of_second_pattern(document, whole, end)
            if wrappers.has_words_around(whole, offset, opener, end):
                document.drop("the text around the pattern")
            return detect(document, may_unwrap=False)
        elif len(heading.texts) == _MOST_TITLES:
            raise LimitError(
                f"{document.label}: unknown format: no pattern begins within the limit of "
                f"{_MOST_TITLES:,} lines; remove the text above it"
            )
        else:
            # A title can look like cells, so a header is still looked for a little further on.
            heading.texts.append((offset, line))
            heading.hash_rows = 0
            format = _headerless_format(line)
            past_cells += bool(past_cells or format)
            if past_cells > _SEARCHED_PAST_CELLS or (format is RLE and "$" in line and "!" in line):
                break
    format, start = _without_header(document, heading)
    _read_titles(document, heading.texts, start)
    return format, start


class _Heading:
    """What the top of a file shows, where no header has been met."""

    def __init__(self) -> None:
        self.texts: list[tuple[int, str]] = []
        self.has_blocks = self.has_bang_comment = False
        self.hash_rows = 0  # Since the last text.
        self.joined_header: int | None = None

    def add_comment(self, document: Document, offset: int, line: str) -> None:
        if line.startswith("#I") and re.fullmatch(INCLUSION, line):
            raise document.inclusion_fault(offset)
        self.has_blocks |= line.startswith("#P") and bool(re.match(r"#P\s*[+-]?\d", line))
        self.has_bang_comment |= line[0] == "!"
        self.hash_rows += len(line) > 1 and is_hash_row(line)
        if "=" in line and re.search(r"\bx ?= ?\d+, ?y ?= ?\d", line):
            self.joined_header = offset


def _without_header(document: Document, heading: _Heading) -> tuple[Format, int]:
    texts, pictorial = heading.texts, LIFE_105 if heading.has_blocks else PLAINTEXT
    for place, (offset, line) in enumerate(texts[: _MOST_UNANNOUNCED_TITLES + 1]):
        if format := _headerless_format(line):
            if format is PLAINTEXT:
                format = RLE if _continues_as_rle(texts[place:]) else pictorial
            if format is PLAINTEXT and heading.has_bang_comment and _has_counts(texts[place:]):
                format = DBLIFE
            if format is PLAINTEXT and place and not heading.has_bang_comment and {*line} == {"*"}:
                break  # A heading's underline.
            if format is RLE and heading.joined_header is not None:
                raise document.fault(heading.joined_header, _JOINED)
            return format, offset
        if not _is_title(line):
            break
    else:
        # Every line of the picture, if it has any, looks like a comment. One alone may underline.
        is_picture = heading.hash_rows > bool(texts) or (heading.has_bang_comment and not texts)
        if is_picture and len(texts) <= _MOST_UNANNOUNCED_TITLES:
            return pictorial, len(document.data)
    if heading.joined_header is not None:
        raise document.fault(heading.joined_header, _JOINED)
    raise document.fault(
        texts[0][0] if texts else 0,
        f"unknown format: {f'{document.quote(texts[0][0])} begins' if texts else 'there is'} no "
        "pattern; expected RLE, macrocell, Life 1.05 or 1.06, plaintext or an apgcode",
    )


def _read_titles(document: Document, texts: list[tuple[int, str]], start: int) -> None:
    """A reader skips the text above a pattern, so that must not be a part which has strayed."""
    for offset, title in takewhile(lambda text: text[0] < start, texts):
        if re.search(r"#CXRLE|^(?:rule|pos|gen) *=", title, re.IGNORECASE):
            raise document.bad_line(
                offset,
                "is out of place; a rule ends the header, and Pos and Gen go on a line that "
                "begins with #CXRLE",
            )
        document.look_for_rule(offset, title)
        document.drop("the text above the pattern")


def _headerless_format(line: str) -> Format | None:
    return next((f for f in reversed(FORMATS) if f.begins_cells and f.begins_cells(line)), None)


def _continues_as_rle(texts: list[tuple[int, str]]) -> bool:
    """A first line such as `o` fits both a picture and RLE."""
    runs = takewhile(rle.begins_cells, (line for _, line in texts))
    return any(re.search(r"[$!b]|[1-9]o", line) for line in runs)


def _has_counts(texts: list[tuple[int, str]]) -> bool:
    return any(re.search("[2-9]", line) and dblife.begins_cells(line) for _, line in texts)


def _is_title(line: str) -> bool:
    """Words, and so not a damaged header or row of cells, which must not be skipped."""
    return bool(re.search(r"[^\W\d_]{3}", re.sub("[boOAX]{3,}", "", line))) and not re.search(
        r"[$=<]|\.[O*]|[O*]\.\.|^[.*O]{2}|^x[spq]\d|(?:[,;\s]+[01]){2}$", line
    )

"""Telling the formats apart by content, and finding the pattern in the text around it."""

from __future__ import annotations

import re

from ..errors import LimitError
from .table import FORMATS, LIFE_105, PLAINTEXT, RLE, Format
from .text import wrappers
from .text.document import MOST_HEADING_LINES, Document

_SIGNATURES = {each.signature: each for each in FORMATS if each.signature}
_SIGNATURE = re.compile("|".join(_SIGNATURES), re.IGNORECASE)

_JOINED = "several lines have been joined into this one; restore the line breaks"
_MOST_UNANNOUNCED_TITLES = 3
_SEARCHED_PAST_CELLS = 20


def detect(document: Document, may_unwrap: bool = True) -> tuple[Format, int]:
    """The document's format, and the offset of its header or first cells.

    Takes the text out of any code tags or fences first, keeping its line numbers.
    """
    texts: list[tuple[int, str]] = []
    has_blocks = has_bang_comment = False
    past_cells, joined_header = 0, None
    for count, (offset, line) in enumerate(document.lines()):
        if count > MOST_HEADING_LINES:
            raise LimitError(
                f"{document.label}: unknown format: no pattern begins within the limit of "
                f"{MOST_HEADING_LINES:,} lines; remove the text above it"
            )
        if signature := _SIGNATURE.match(line):
            announced = next(
                each for form, each in _SIGNATURES.items() if re.match(form, line, re.I)
            )
            _refuse_lost_lines(document, texts, offset, line[signature.end() :], announced)
            return announced, offset
        if line[0] in "#!":
            has_blocks |= bool(re.match(r"#P\s*[+-]?\d", line))
            has_bang_comment |= line[0] == "!"
            if re.search(r"\bx ?= ?\d+, ?y ?= ?\d", line):
                joined_header = offset
        elif may_unwrap and line[0] == ">" and _SIGNATURE.match(line.lstrip("> \t")):
            document.data = wrappers.unquoted(document.data)
            return detect(document, may_unwrap=False)
        elif may_unwrap and not past_cells and (opener := wrappers.opener_of(line)):
            document.data = wrappers.unwrapped(document.data, offset + len(opener.encode()))
            return detect(document, may_unwrap=False)
        else:
            # A title can look like cells, so a header is still looked for a little further on.
            texts.append((offset, line))
            format = _headerless_format(line)
            past_cells += bool(past_cells or format)
            if past_cells > _SEARCHED_PAST_CELLS or (format is RLE and "$" in line and "!" in line):
                break

    for offset, line in texts[: _MOST_UNANNOUNCED_TITLES + 1]:
        if format := _headerless_format(line):
            if format is PLAINTEXT and _continues_as_rle(texts, offset):
                format = RLE
            elif format is PLAINTEXT and has_blocks:
                format = LIFE_105
            elif offset > texts[0][0] and not has_bang_comment and set(line) == {"*"}:
                break  # A heading's underline.
            if format is RLE and joined_header is not None:
                raise document.fault(joined_header, _JOINED)
            return format, offset
        if not _is_title(line):
            break
    if not texts and has_bang_comment:
        return PLAINTEXT, len(document.data)
    raise document.fault(
        texts[0][0] if texts else 0,
        f"unknown format: {f'{document.quote(texts[0][0])} begins' if texts else 'there is'} no "
        "pattern; expected RLE, macrocell, Life 1.05 or 1.06, plaintext or an apgcode",
    )


def _refuse_lost_lines(
    document: Document, titles: list[tuple[int, str]], offset: int, rest: str, format: Format
) -> None:
    """Text that a reader would skip must not be part of the pattern, joined or split by pasting."""
    if format is not RLE and re.search(r"#[A-Z]|[*$]{2}|\*\$|^\s+[+-]?\d+\s+[+-]?\d", rest):
        raise document.fault(offset, _JOINED)
    for title_offset, title in titles:
        if re.search(r"#CXRLE|^(?:rule|pos|gen) *=", title, re.IGNORECASE):
            raise document.fault(
                title_offset,
                f"{document.quote(title_offset)} is out of place; a rule ends the header, and "
                "Pos and Gen go on a line that begins with #CXRLE",
            )


def _headerless_format(line: str) -> Format | None:
    for format in reversed(FORMATS):
        if format.first_cells and re.fullmatch(format.first_cells, line):
            return format
    return None


def _continues_as_rle(texts: list[tuple[int, str]], start: int) -> bool:
    """A first line such as `o` fits both plaintext and RLE."""
    lines = [line for offset, line in texts if offset >= start]
    return set(lines[0]) == {"o"} and any(re.search(r"[$!b\d]", line) for line in lines[1:2])


def _is_title(line: str) -> bool:
    """Words, and so not a damaged header or row of cells, which must not be skipped."""
    return bool(re.search(r"[^\W\d_]{3}", re.sub("[boOAX]{3,}", "", line))) and not re.search(
        r"[$=<]|\.[O*]|[O*]\.\.|^[.*O]{2}|^x[spq]\d", line
    )

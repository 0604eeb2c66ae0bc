"""From a file's bytes, however they were saved or pasted, to UTF-8 with plain line ends."""

import codecs
import re

from ..errors import FormatError
from .budget import Borrow, check_deadline, uncounted

# Python's text may take four bytes to a character, and is then encoded again.
_COPIES_TO_DECODE = 5

# What web pages and word processors put in place of nothing, a space, or a minus.
_PASTED = str.maketrans(
    dict.fromkeys("\u00ad\u200b\u2060\ufeff", "")
    | dict.fromkeys("\u00a0\u2002\u2003\u2007\u2009\u202f\u3000", " ")
    | {"\u2212": "-"}
)

# A line that is not ASCII, and is not the free text of a name or comment.
_PASTED_LINE = r"(?m)^(?!!|#(?![PRrG]|CXRLE|Life))[\0-\t\v-\x7f]*+[^\n].*"


def normalised(data: bytes, label: str, borrow: Borrow = uncounted) -> bytes:
    """`borrow` is first told of any memory that this will need."""
    if not data.isascii() or b"\r" in data:
        borrow(len(data) * (1 if data.isascii() else _COPIES_TO_DECODE))
    if not (data := data.removeprefix(codecs.BOM_UTF8)).isascii():
        from bs4.dammit import UnicodeDammit

        # Latin-1 gives every byte a meaning, so there is always a reading.
        text = UnicodeDammit(
            data, user_encodings=["utf-8", "windows-1252", "latin-1"]
        ).unicode_markup
        data = (text or "").encode()
        check_deadline()
    if data.endswith(b"\0") and (unpadded := data.rstrip(b"\0")).rstrip().endswith(b"!"):
        data = unpadded
    if b"\0" in data[:4096]:
        remedy = "unzip it first" if data.startswith(b"PK") else "give a pattern file, in UTF-8"
        raise FormatError(f"{label}: unknown format: this is not text, or is damaged; {remedy}")
    if b"\r" in data:
        data = data.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    data = data.removesuffix(b"\x1a")  # DOS's end of file.
    if data.isascii():
        return data
    lines = re.sub("[\u2028\u2029]", "\n", data.decode())
    return re.sub(_PASTED_LINE, lambda line: line[0].translate(_PASTED), lines).encode()

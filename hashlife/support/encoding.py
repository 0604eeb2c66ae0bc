"""Turns a file's bytes, however they were saved or pasted, into UTF-8 with plain line ends."""

import codecs
import re

from ..errors import FormatError
from .budget import Borrow, check_deadline, uncounted

# Decoding may need this many times the file's size. Python's text takes up to four bytes for each
# character, and the text is then encoded again.
_COPIES_TO_DECODE = 5

# A file is taken for binary if it has a NUL within this many bytes of its start.
_SNIFFED_BYTES = 4096

_DOS_END_OF_FILE = b"\x1a"
_ZIP_SIGNATURE = b"PK"
_UNICODE_LINE_ENDS = "[\u2028\u2029]"

# Web pages and word processors put these characters into text that is copied from them.
_INVISIBLES = "\u00ad\u200b\u2060\ufeff"
_SPECIAL_SPACES = "\u00a0\u2002\u2003\u2007\u2009\u202f\u3000"
_MINUS_SIGN = "\u2212"
_TO_ASCII = str.maketrans(
    dict.fromkeys(_INVISIBLES, "") | dict.fromkeys(_SPECIAL_SPACES, " ") | {_MINUS_SIGN: "-"}
)

# *Free text* is a name or a comment, which is kept as it was written. Its line begins with `!` or
# `#`, but not with one of the tags that give a position, a rule, a generation or the format.
_FREE_TEXT = r"!|#(?![PRrG]|CXRLE|Life)"

# Any other line is put through `_TO_ASCII`, unless it is all ASCII already.
_LINE_TO_TIDY = (
    rf"(?m)^(?!{_FREE_TEXT})"
    r"[\0-\t\v-\x7f]*+"  # Any ASCII but a line feed,
    r"[^\n].*"  # then a character that is not ASCII, and the rest of the line.
)


def normalised(data: bytes, label: str, borrow: Borrow = uncounted) -> bytes:
    """The text of a file as UTF-8, with a line feed for each line end.

    `label` names the file in messages. `borrow` is called first with the number of extra bytes that
    the conversion will need, if any, and may raise if there is no room for them.
    """
    if not data.isascii():
        borrow(len(data) * _COPIES_TO_DECODE)
    elif b"\r" in data:
        borrow(len(data))

    data = data.removeprefix(codecs.BOM_UTF8)
    if not data.isascii():
        data = _as_utf8(data)
        check_deadline()
    data = _without_padding(data)
    if b"\0" in data[:_SNIFFED_BYTES]:
        is_zip = data.startswith(_ZIP_SIGNATURE)
        remedy = "unzip it first" if is_zip else "give a pattern file, in UTF-8"
        raise FormatError(f"{label}: unknown format: this is not text, or is damaged; {remedy}")

    if b"\r" in data:
        # A Windows file that has been converted for Windows again ends its lines with CR CR LF.
        data = data.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    data = data.removesuffix(_DOS_END_OF_FILE)
    if data.isascii():
        return data
    text = re.sub(_UNICODE_LINE_ENDS, "\n", data.decode())
    return re.sub(_LINE_TO_TIDY, lambda line: line[0].translate(_TO_ASCII), text).encode()


def _as_utf8(data: bytes) -> bytes:
    """Decodes by the byte-order mark if there is one, or else by the first encoding that fits."""
    from bs4.dammit import UnicodeDammit

    # Latin-1 gives every byte a meaning, so one of these always fits.
    text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252", "latin-1"]).unicode_markup
    return (text or "").encode()


def _without_padding(data: bytes) -> bytes:
    """Drops any NULs that follow the closing `!` of RLE. Elsewhere, NULs are a sign of damage."""
    if data.endswith(b"\0"):
        unpadded = data.rstrip(b"\0")
        if unpadded.rstrip().endswith(b"!"):
            return unpadded
    return data

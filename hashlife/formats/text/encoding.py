"""From a file's bytes, however they were saved or pasted, to UTF-8 with plain line ends."""

import codecs
import math
import re

from ...errors import FormatError

# In order of preference. Mac Roman gives every byte a meaning, so there is always a reading.
_ENCODINGS = ["utf_8", "cp1252", "mac_roman", "utf_16", "utf_16_le", "utf_16_be", "utf_32"]

# What web pages and word processors put in place of nothing, a space, or a minus.
_PASTED = {
    **dict.fromkeys(map(ord, "\u00ad\u200b\u2060\ufeff"), ""),
    **dict.fromkeys(map(ord, "\u00a0\u2002\u2003\u2007\u2009\u202f\u3000"), " "),
    0x2212: "-",
}

# A line that is not ASCII, and is not the free text of a name or comment.
_PASTED_LINE = r"(?m)^(?!!|#(?![PRrG]|CXRLE|Life))[\0-\t\v-\x7f]*+[^\n].*"


def normalised(data: bytes, label: str) -> bytes:
    data = data.removeprefix(codecs.BOM_UTF8)
    if not data.isascii() or b"\0" in data[:2]:
        data = _decoded(data).encode()
    if data.endswith(b"\0") and (unpadded := data.rstrip(b"\0")).rstrip().endswith(b"!"):
        data = unpadded
    if b"\0" in data[:4096]:
        remedy = "unzip it first" if data.startswith(b"PK") else "give a pattern file, such as RLE"
        raise FormatError(f"{label}: unknown format: this is not text, or is damaged; {remedy}")
    if b"\r" in data:
        data = data.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    data = data.removesuffix(b"\x1a")  # DOS's end of file.
    return data if data.isascii() else _unpasted(data.decode()).encode()


def _decoded(data: bytes) -> str:
    from charset_normalizer import from_bytes

    # The library ranks readings as prose, and a pattern is none: by that ranking, some of our own
    # UTF-8 files would be cp1252 or UTF-16. A pattern begins with Latin text.
    readings = from_bytes(data, cp_isolation=_ENCODINGS, threshold=math.inf)
    best = min(
        readings,
        key=lambda each: (not re.match("[\t-\xff]{2}", str(each)), _ENCODINGS.index(each.encoding)),
    )
    return str(best)


def _unpasted(text: str) -> str:
    for line_break in "\x85\u2028\u2029":
        text = text.replace(line_break, "\n")
    return re.sub(_PASTED_LINE, lambda line: line[0].translate(_PASTED), text)

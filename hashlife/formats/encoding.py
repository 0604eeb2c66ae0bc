"""From a file's bytes, however they were saved or pasted, to UTF-8 with plain line ends."""

import codecs
import re

from ..errors import FormatError

# UTF-32's little-endian mark begins with UTF-16's, so it is tried first.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}

# What web pages and word processors put in place of nothing, a space, or a minus.
_PASTED = {
    **dict.fromkeys(map(ord, "\u00ad\u200b\u2060\ufeff"), ""),
    **dict.fromkeys(map(ord, "\u00a0\u2002\u2003\u2007\u2009\u202f\u3000"), " "),
    0x2212: "-",
}

_FREE_TEXT = r"!|#(?![PRrG]|CXRLE|Life)"


def normalised(data: bytes, label: str) -> bytes:
    if encoding := _wide_encoding(data):
        try:
            data = data.decode(encoding).encode()
        except UnicodeError:
            raise FormatError(
                f"{label}: unknown format: it starts as {encoding.upper()} text, but is damaged "
                "or cut short; fetch the file again"
            ) from None
    if data.endswith(b"\0") and (unpadded := data.rstrip(b"\0")).rstrip().endswith(b"!"):
        data = unpadded
    if b"\0" in data[:4096]:
        remedy = "unzip it first" if data.startswith(b"PK") else "give a pattern file, such as RLE"
        raise FormatError(f"{label}: unknown format: this is not text; {remedy}")
    if b"\r" in data:
        data = data.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    data = data.removeprefix(codecs.BOM_UTF8).removesuffix(b"\x1a")  # DOS's end of file.
    return data if data.isascii() else _cleaned(data)


def _wide_encoding(data: bytes) -> str | None:
    for mark, encoding in _MARKS.items():
        if data.startswith(mark):
            return encoding
    if re.match(rb"(?:[^\0]\0){2}", data):
        return "utf-16-le"
    return "utf-16-be" if re.match(rb"(?:\0[^\0]){2}", data) else None


def _cleaned(data: bytes) -> bytes:
    """Goes only through the lines that are not ASCII, which in a large file are a few comments."""
    pieces, done = [], 0
    strange = re.compile(rb"[\x80-\xff]")
    while found := strange.search(data, done):
        start = max(done, data.rfind(b"\n", done, found.start()) + 1)
        end = data.find(b"\n", found.start()) % (len(data) + 1)
        pieces += [data[done:start], _cleaned_line(data[start:end]).encode()]
        done = end
    return b"".join([*pieces, data[done:]])


def _cleaned_line(raw: bytes) -> str:
    try:
        text = raw.decode()
    except UnicodeDecodeError:
        text = raw.decode("cp1252", errors="replace")  # Latin-1, as Windows extends it.
    lines = re.split("[\x85\u2028\u2029]", text)
    return "\n".join(
        line if re.match(_FREE_TEXT, line) else line.translate(_PASTED) for line in lines
    )

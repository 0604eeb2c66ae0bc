"""gzip, bzip2 and xz: known by content on reading, and by suffix on writing."""

from __future__ import annotations

import io
import os
from typing import IO, Any

from ...errors import FormatError, LimitError
from ...support.wording import size_text

_SUFFIXES = {".gz": "gzip", ".bz2": "bzip2", ".xz": "xz"}
_MAGIC = {b"\x1f\x8b": "gzip", b"BZh": "bzip2", b"\xfd7zXZ\x00": "xz"}
_CHUNK_BYTES = 1 << 20

# A stream that unpacks to more than this is measured before any more of it is kept.
_TRUSTED_BYTES = 128 << 20

# Browsers and mail sometimes pack a packed file again.
_MOST_LAYERS = 3


def suffix_and_method(name: str) -> tuple[str, str | None]:
    """`("rle", "gzip")` for `a.RLE.gz`."""
    stem, suffix = os.path.splitext(name.lower())
    if method := _SUFFIXES.get(suffix):
        suffix = os.path.splitext(stem)[1]
    return suffix[1:], method


def opened(method: str, file: IO[bytes], mode: str) -> Any:
    if method == "gzip":
        import gzip

        return gzip.GzipFile("", mode, compresslevel=6, fileobj=file, mtime=0)
    if method == "bzip2":
        import bz2

        return bz2.open(file, mode)
    import lzma

    return lzma.open(file, mode)


def method_of(data: bytes) -> str | None:
    return next((method for magic, method in _MAGIC.items() if data.startswith(magic)), None)


def unpacked(data: bytes, label: str, most_bytes: int) -> bytes:
    for _ in range(_MOST_LAYERS):
        if (method := method_of(data)) is None:
            break
        data = _unpack(method, data, label, most_bytes)
    return data


def too_large(label: str, most_bytes: int) -> LimitError:
    return LimitError(
        f"{label} holds more than the limit of {size_text(most_bytes)}; if it really is a "
        "pattern, raise --max-size"
    )


def _unpack(method: str, data: bytes, label: str, most_bytes: int) -> bytes:
    import lzma
    import zlib

    try:
        with opened(method, io.BytesIO(data), "rb") as stream:
            text, size = io.BytesIO(), 0
            while chunk := stream.read(_CHUNK_BYTES):
                size += len(chunk)
                if size > most_bytes:
                    raise too_large(label, most_bytes)
                if size <= _TRUSTED_BYTES:
                    text.write(chunk)
            if size <= _TRUSTED_BYTES:
                return text.getvalue()
            text.close()
            stream.seek(0)
            whole: bytes = stream.read(size)
            return whole
    except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
        fault = "is cut short" if isinstance(error, EOFError) else "is damaged"
        raise FormatError(f"{label}: the {method} data {fault}; fetch the file again") from None

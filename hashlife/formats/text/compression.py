"""gzip, bzip2 and xz: known by content on reading, and by suffix on writing."""

import contextlib
import io
import os
import re
from collections.abc import Iterator
from typing import IO, Any

from ...errors import FormatError, LimitError
from ...support.budget import check_deadline
from ...support.wording import size_text
from ...tree.loan import Loan

_SUFFIXES = {".gz": "gzip", ".bz2": "bzip2", ".xz": "xz"}
_MAGIC = {b"\x1f\x8b": "gzip", b"BZh": "bzip2", b"\xfd7zXZ\x00": "xz"}
_PIECE_BYTES, _CHUNK_BYTES = 1 << 13, 1 << 20  # Packed, and unpacked.
_NOT_PADDING = re.compile(rb"[^\0\s\x1a]")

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


def without_suffixes(name: str) -> str:
    """`a` for `a.RLE.gz`."""
    stem, suffix = os.path.splitext(name)
    return os.path.splitext(stem)[0] if suffix.lower() in _SUFFIXES else stem


def packing(method: str | None, file: IO[bytes]) -> Any:
    """A file that compresses what it is given into another, or with no method that other."""
    if not method:
        return contextlib.nullcontext(file)
    if method == "gzip":
        import gzip

        return gzip.GzipFile("", "wb", compresslevel=6, fileobj=file, mtime=0)
    if method == "bzip2":
        import bz2

        return bz2.open(file, "wb")
    import lzma

    return lzma.open(file, "wb")


def _method_of(data: bytes) -> str | None:
    return next((method for magic, method in _MAGIC.items() if data.startswith(magic)), None)


def unpacked(data: bytes, label: str, most_bytes: int, loan: Loan) -> bytes:
    for _ in range(_MOST_LAYERS):
        if (method := _method_of(data)) is None:
            break
        data = _unpack(method, data, label, most_bytes, loan)
    return data


def too_large(label: str, most_bytes: int) -> LimitError:
    return LimitError(
        f"{label} holds more than the limit of {size_text(most_bytes)}; if it really is a "
        "pattern, raise --max-size"
    )


def _unpack(method: str, data: bytes, label: str, most_bytes: int, loan: Loan) -> bytes:
    import lzma
    import zlib

    try:
        text, size = io.BytesIO(), 0
        for chunk in _chunks(method, data):
            check_deadline()
            if (size := size + len(chunk)) > most_bytes:
                raise too_large(label, most_bytes)
            loan.add(len(chunk))
            if size <= _TRUSTED_BYTES:
                text.write(chunk)
        if size > _TRUSTED_BYTES:
            text.seek(0)
            for chunk in _chunks(method, data):
                check_deadline()
                text.write(chunk)
        return text.getvalue()
    except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
        fault = "is cut short" if isinstance(error, EOFError) else "is damaged"
        raise FormatError(f"{label}: the {method} data {fault}; fetch the file again") from None


def _chunks(method: str, data: bytes) -> Iterator[bytes]:
    """All the streams of a file. `bz2.open` and `lzma.open` would stop in silence at the padding
    between two, or at a later one that is damaged, and `gzip.open` refuses a final line end."""
    import bz2
    import lzma
    import zlib

    packed = io.BytesIO(data)
    while following := _NOT_PADDING.search(data, packed.tell()):
        packed.seek(following.start())
        unpacker: Any
        if method == "gzip":
            # gzip shrinks text at most a thousandfold, so a piece can be unpacked whole.
            unpacker, most_bytes = zlib.decompressobj(wbits=31), 0
        else:
            unpacker = bz2.BZ2Decompressor() if method == "bzip2" else lzma.LZMADecompressor()
            most_bytes = _CHUNK_BYTES
        while not unpacker.eof:
            needs_input = getattr(unpacker, "needs_input", True)
            piece = packed.read(_PIECE_BYTES) if needs_input else b""
            if needs_input and not piece:
                raise EOFError
            yield unpacker.decompress(piece, most_bytes)
        packed.seek(-len(unpacker.unused_data), io.SEEK_CUR)

"""Loading: from a path, name, stream or text to a pattern."""

from __future__ import annotations

import io
import os
import re
import stat
import sys
from typing import IO, TypeAlias

from ..engine import Engine, or_default, store_of
from ..errors import ArgumentError, FileError, MemoryLimitError
from ..pattern import Pattern, pattern_of
from ..support.output_size import max_bytes
from ..support.wording import printable, quoted
from . import apgcode
from .catalogue import look_up, nearest_names
from .detection import detect
from .text import compression, encoding
from .text.document import Document

Source: TypeAlias = str | os.PathLike[str] | IO[bytes] | IO[str]

_CHUNK_BYTES = 1 << 20


def load(
    source: Source,
    *,
    rule: str | None = None,
    engine: Engine | None = None,
    max_size: int | str | None = None,
) -> Pattern:
    """Read a pattern. Its format and compression are known by content.

    Whatever is wrong with the source, the error names it.

    Args:
        source: a path, an open file, `-` for standard input, a catalogue name or an apgcode.
            An existing file wins over a name.
        rule: the rule to use in place of the file's own.
        engine: where to keep the pattern, if not in the default engine.
        max_size: the most to take from a pipe or a compressed file; 1 GiB by default.
    """
    most_bytes = max_bytes(max_size)
    label = _label_of(source)
    try:
        data = compression.unpacked(_contents(source, label, most_bytes), label, most_bytes)
        return _parse(data, label, rule, engine)
    except OSError as error:
        raise FileError(f"cannot read {label}: {error.strerror or error}") from None
    except UnicodeError:
        raise FileError(f"cannot read {label} as text; open it in binary mode") from None
    except MemoryLimitError as error:
        raise MemoryLimitError(f"{label}: {error}") from None
    except MemoryError:
        raise MemoryLimitError(f"{label} is too large to read in this machine's memory") from None


def loads(text: str | bytes, *, rule: str | None = None, engine: Engine | None = None) -> Pattern:
    """Read a pattern from the text, or the bytes, of a file in any format."""
    if not isinstance(text, str | bytes | bytearray | memoryview):
        raise ArgumentError(f"loads takes text, not a {type(text).__name__}; for a path, use load")
    label = "the text"
    return _parse(
        compression.unpacked(_as_bytes(text), label, max_bytes(None)), label, rule, engine
    )


def _parse(data: bytes, label: str, rule: str | None, engine: Engine | None) -> Pattern:
    engine = or_default(engine)
    document = Document(encoding.normalised(data, label), label, store_of(engine), rule)
    format, start = detect(document)
    tree = format.read(document, start)
    with document.naming_limits():
        return pattern_of(engine, tree, *document.notes())


def _as_bytes(text: str | bytes) -> bytes:
    return text.encode(errors="replace") if isinstance(text, str) else bytes(text)


def _label_of(source: Source) -> str:
    if isinstance(source, str | os.PathLike):
        return "standard input" if source == "-" else printable(os.fspath(source))
    if not hasattr(source, "read"):
        raise ArgumentError(
            f"load takes a path, a name or an open file, not a {type(source).__name__}; for the "
            "contents of a file, use loads"
        )
    return printable(str(getattr(source, "name", "the stream")))


def _contents(source: Source, label: str, most_bytes: int) -> bytes:
    if source == "-":
        if sys.stdin is None:
            raise FileError("standard input is closed; give a file or a name instead")
        return _drained(getattr(sys.stdin, "buffer", sys.stdin), label, most_bytes)
    if not isinstance(source, str | os.PathLike):
        return _drained(source, label, most_bytes)

    path = os.fspath(source)
    if os.path.exists(path) and not os.path.isdir(path):
        with open(path, "rb") as file:
            is_regular = stat.S_ISREG(os.fstat(file.fileno()).st_mode)
            return file.read() if is_regular else _drained(file, label, most_bytes)
    if (named := look_up(path)) is not None:
        return named
    if re.fullmatch(apgcode.SPELLING, path):
        return path.encode()
    raise FileError(_not_found(path))


def _drained(stream: IO[bytes] | IO[str], label: str, most_bytes: int) -> bytes:
    """A stream may never end."""
    data = io.BytesIO()
    while chunk := _as_bytes(stream.read(_CHUNK_BYTES)):
        if data.tell() == 0 and not chunk.strip(b"\0"):
            return chunk
        if data.tell() + len(chunk) > most_bytes:
            raise compression.too_large(label, most_bytes)
        data.write(chunk)
    return data.getvalue()


def _not_found(path: str) -> str:
    name = quoted(path, 200)
    if os.path.isdir(path):
        return f"{name} is a folder; name a pattern file in it"
    if "\n" in path or path.endswith("!"):
        return f"there is no file {name}; give a pattern's text on standard input, or to loads"
    if os.sep in path:
        return f"there is no file {name}; check the path, and that you may read its folder"
    near = nearest_names(path)
    advice = f"did you mean {' or '.join(near)}? " if near else ""
    return f"there is no file or pattern named {name}; {advice}`hashlife patterns` lists the names"

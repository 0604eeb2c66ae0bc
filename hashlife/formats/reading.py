"""Loading: from a path, name, stream or text to a pattern."""

import contextlib
import io
import os
import stat
import sys
from typing import IO, TypeAlias

from ..boxes import NOWHERE
from ..engine import Engine, or_default, store_of
from ..errors import (
    ArgumentError,
    FileError,
    FormatError,
    MemoryLimitError,
    RuleError,
    TimeLimitError,
)
from ..pattern import Pattern, check_pattern, pattern_of, scope_of
from ..rule import LIFE, Rule, rule_given
from ..rule.resolving import NO_SCOPE, Scope
from ..support import encoding, system
from ..support.budget import Budget, check_deadline, meter
from ..support.quantities import NO_SIZE_LIMIT, max_bytes
from ..support.wording import printable, quoted
from ..tree import rows
from ..tree.grids import outside, outside_text
from ..tree.loan import Loan
from ..tree.states import in_rule
from . import apgcode, rle, soups
from .catalogue import look_up, nearest_names
from .detection import detect
from .sparing import note_unread
from .text import compression
from .text.document import Document

Source: TypeAlias = str | os.PathLike[str] | IO[bytes] | IO[str]

_CHUNK_BYTES = 1 << 20
_LONGEST_CHARACTER = 4
_POLL_SECONDS = 0.1


def load(
    source: Source,
    *,
    rule: str | None = None,
    engine: Engine | None = None,
    max_size: int | str | None = None,
    time_limit: float | str | None = None,
    beside: Pattern | None = None,
) -> Pattern:
    """Read a pattern. Its format and compression are known by content.

    Whatever is wrong with the source, the error names it.

    Args:
        source: a path, an open file, `-` for standard input, a catalogue name, an apgcode,
            `soup:SEED`, `soup:SEED:SYMMETRY`, or RLE with its closing `!`. An existing file wins.
        rule: the rule to use in place of the file's own.
        engine: where to keep the pattern, if not in the default engine.
        max_size: the most to take from a pipe or a compressed file; 1 GiB by default.
        time_limit: seconds, or text such as `"90s"`, after which to raise TimeLimitError.
        beside: a pattern that this one is to join. A rule's name then means what it does there,
            unless the source defines the rule itself.
    """
    engine, scope = or_default(engine), NO_SCOPE
    if beside is not None:
        check_pattern(beside)
        scope = scope_of(beside)
    with Budget(time_limit).binding(), Loan(store_of(engine), "reading it") as loan:
        if not _names_soup(source):
            return _load(source, rule, engine, max_bytes(max_size), loan, scope)
        # A soup has nothing to read but its rule, which may be a long file.
        soup_rule = LIFE if rule is None else rule_given(rule, scope, loan.add)
    seed, symmetry = soups.seed_and_symmetry(str(source))
    return soup(seed, symmetry, soup_rule, engine=engine)


def _names_soup(source: Source) -> bool:
    return (
        isinstance(source, str) and source.startswith(soups.PREFIX) and not os.path.lexists(source)
    )


def soup(
    seed: str, symmetry: str = "C1", rule: str = LIFE, *, engine: Engine | None = None
) -> Pattern:
    """The random soup that apgsearch makes of a seed, in one of Catagolue's symmetries."""
    soups.check_seed(seed)
    engine, symmetry = or_default(engine), soups.symmetry_named(symmetry)
    tree = rows.build_small(store_of(engine), soups.cells_of(seed, symmetry))
    if (rule := Rule(rule)).meaning.grid:
        x, y, width, height = tree.bounding_box() or NOWHERE
        tree = tree.shifted(-x - width // 2, -y - height // 2)
    return pattern_of(engine, tree, rule, name=soups.source_of(seed, symmetry))


def load_own(path: str, engine: Engine) -> Pattern:
    """Reads what this engine could hold and save, however large the file's text."""
    return _load(path, None, engine, NO_SIZE_LIMIT, Loan(None, "reading it"), NO_SCOPE)


def _load(
    source: Source, rule: str | None, engine: Engine, most_bytes: int, loan: Loan, scope: Scope
) -> Pattern:
    label = _label_of(source)
    try:
        status = _status_of(source)
        data = _contents(source, label, most_bytes, loan)
        data = compression.unpacked(data, label, most_bytes, loan)
        data = encoding.normalised(data, label, loan.add)
        if status and isinstance(source, str | os.PathLike) and source != "-":
            scope = scope._replace(folder=os.path.dirname(os.path.abspath(source)))
        document = Document(data, label, store_of(engine), rule, loan, scope)
        pattern = _parse(document, engine)
        if status and document.dropped:
            note_unread(status, document.dropped)
        return pattern
    except OSError as error:
        raise FileError(f"cannot read {label}: {error.strerror or error}") from None
    except UnicodeError:
        raise FileError(f"cannot read {label} as text; open it in binary mode") from None
    except TimeLimitError:
        raise TimeLimitError(f"the time limit ran out while {label} was being read") from None
    except MemoryLimitError as error:
        raise MemoryLimitError(f"{label}: {error}") from None
    except MemoryError:
        raise MemoryLimitError(f"{label} is too large to read in this machine's memory") from None


def loads(text: str | bytes, *, rule: str | None = None, engine: Engine | None = None) -> Pattern:
    """Read a pattern from the text, or the bytes, of a file in any format."""
    if not isinstance(text, str | bytes | bytearray | memoryview):
        raise ArgumentError(f"loads takes text, not a {type(text).__name__}; for a path, use load")
    label, engine = "the text", or_default(engine)
    # The caller already holds the text, so only what it unpacks to is counted.
    with Loan(store_of(engine), "unpacking the text") as loan:
        data = compression.unpacked(_as_bytes(text), label, max_bytes(None), loan)
        data = encoding.normalised(data, label)
        return _parse(
            Document(data, label, store_of(engine), rule, Loan(None, label), NO_SCOPE), engine
        )


def _parse(document: Document, engine: Engine) -> Pattern:
    format, start = detect(document)
    tree = format.read(document, start)
    notes, written_in = document.notes(), document.file_rule
    if tree.scale and written_in != notes.rule:
        try:
            tree = in_rule(in_rule(tree, written_in), notes.rule)
        except RuleError as error:
            raise RuleError(f"{document.label}: {error}") from None
    if (grid := notes.rule.meaning.grid) and outside(tree, grid):
        remedy = "give --rule with a larger grid, or with none"
        raise FormatError(f"{document.label}: {outside_text(tree, grid)}; {remedy}")
    with document.naming_limits():
        return pattern_of(engine, tree, *notes, scope=document.scope)


def _as_bytes(text: str | bytes) -> bytes:
    return text.encode(errors="replace") if isinstance(text, str) else bytes(text)


def _label_of(source: Source) -> str:
    if isinstance(source, str | os.PathLike):
        if _is_typed(source):
            return quoted(str(source), 40)
        return "standard input" if source == "-" else printable(os.fspath(source))
    if not hasattr(source, "read"):
        raise ArgumentError(
            f"load takes a path, a name or an open file, not a {type(source).__name__}; for the "
            "contents of a file, use loads"
        )
    return printable(str(getattr(source, "name", "the stream")))


def _is_typed(source: Source) -> bool:
    text = source if isinstance(source, str) else ""
    return "!" in text and not os.path.exists(text) and rle.is_typed(text)


def _status_of(source: Source) -> os.stat_result | None:
    """Of the file behind a path or a stream, if there is one."""
    with contextlib.suppress(AttributeError, OSError, ValueError):
        if isinstance(source, str | os.PathLike) and source != "-":
            return os.stat(source)
        return os.fstat((sys.stdin if isinstance(source, str) else source).fileno())
    return None


def _contents(source: Source, label: str, most_bytes: int, loan: Loan) -> bytes:
    if source == "-":
        if sys.stdin is None:
            raise FileError("standard input is closed; give a file or a name instead")
        return _drained(getattr(sys.stdin, "buffer", sys.stdin), label, most_bytes, loan)
    if not isinstance(source, str | os.PathLike):
        return _drained(source, label, most_bytes, loan)

    path = os.fspath(source)
    if os.path.exists(path) and not os.path.isdir(path):
        with open(path, "rb") as file:
            status = os.fstat(file.fileno())
            if not stat.S_ISREG(status.st_mode):
                return _drained(file, label, most_bytes, loan)
            loan.add(status.st_size)
            return file.read()
    if _is_typed(source) or apgcode.is_code(path):
        return _as_bytes(path)
    if (named := look_up(path)) is not None:
        return named
    raise FileError(_not_found(path))


def _drained(stream: IO[bytes] | IO[str], label: str, most_bytes: int, loan: Loan) -> bytes:
    """A stream may never end, and may give only a little at a time."""
    data, read = io.BytesIO(), getattr(stream, "read1", stream.read)
    _wait_for(stream)
    while chunk := _as_bytes(read(_CHUNK_BYTES)):
        if data.tell() == 0 and len(chunk) > _LONGEST_CHARACTER and not chunk.strip(b"\0"):
            return chunk
        if data.tell() + len(chunk) > most_bytes:
            raise compression.too_large(label, most_bytes)
        loan.add(len(chunk))
        data.write(chunk)
        _wait_for(stream)
    return data.getvalue()


def _wait_for(stream: IO[bytes] | IO[str]) -> None:
    """A read from a silent pipe would outlast any deadline, so this waits in its place."""
    check_deadline()
    if meter.bound_by and meter.bound_by.has_deadline:
        with contextlib.suppress(AttributeError, OSError, ValueError):  # It has no descriptor.
            while system.is_silent(stream.fileno(), _POLL_SECONDS):
                check_deadline()


def _not_found(path: str) -> str:
    name = quoted(path, 200)
    if os.path.isdir(path):
        return f"{name} is a folder; name a pattern file in it"
    if "\n" in path or "$" in path or path.endswith("!"):
        return (
            f"there is no file {name}; type RLE with its closing '!' and in single quotes (double "
            "ones in cmd.exe), or give a pattern's text on standard input, or to loads"
        )
    if os.path.dirname(path):
        return f"there is no file {name}; check the path, and that you may read its folder"
    near = nearest_names(path)
    advice = f"did you mean {' or '.join(near)}? " if near else ""
    return f"there is no file or pattern named {name}; {advice}`hashlife patterns` lists the names"

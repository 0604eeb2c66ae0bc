"""Saving: choosing the format, refusing the absurd, and streaming the rest."""

import contextlib
import io
import os
import sys
from collections.abc import Callable, Iterator
from typing import IO, TypeAlias

from ..errors import ArgumentError, FileError, LimitError, TimeLimitError
from ..pattern import Pattern, check_pattern, tree_of
from ..rule import Rule, base_of
from ..rule.resolving import golly_has
from ..support import atomic
from ..support.budget import Budget, check_deadline
from ..support.quantities import NO_SIZE_LIMIT, check_size, max_bytes, whole
from ..support.warning import warn
from ..support.wording import either, printable, quoted, size_text
from .sparing import check_replacement
from .table import FORMATS, MACROCELL, RLE, Format
from .text import compression
from .text.notes import Notes

Destination: TypeAlias = str | os.PathLike[str] | IO[bytes]

_WRITTEN = [each for each in FORMATS if each.writer]
_BY_NAME = {name: each for each in _WRITTEN for name in (*each.suffixes, *each.other_names)}
_SMALLER = "save it as macrocell (.mc), or cut a part with --window"

# A generous guess, so that no file that would fit on the disk is refused.
_BEST_COMPRESSION = 100


def save(
    pattern: Pattern,
    path: Destination,
    format: str | None = None,
    *,
    max_size: int | str | None = None,
    time_limit: float | str | None = None,
    force: bool = False,
) -> None:
    """Write a pattern. An existing file is replaced only by a complete one.

    Args:
        path: a path, a file open for bytes, or `-` for standard output. A final `.gz`, `.bz2`
            or `.xz` compresses.
        format: `rle`, `mc`, `cells` or `lif`. By default the suffix decides, and a stream
            gets RLE.
        max_size: the largest file to write, before compression; 1 GiB by default.
        time_limit: seconds, or text such as `"90s"`, after which to raise TimeLimitError. An
            uncompressed macrocell file is always finished, as nothing keeps a pattern sooner.
        force: replace even a file that was loaded only in part; see `check_replacement`.
    """
    chosen, method = write_file(pattern, path, format, max_size, Budget(time_limit), force)
    _warn_of_golly(pattern.rule, chosen, method)


def _warn_of_golly(rule: Rule, format: Format, method: str | None) -> None:
    """Warns if Golly cannot open this rule in this format, or this kind of compression. Whether
    the cells are too far out for Golly is left to each format's writer."""
    if method in ("bzip2", "xz"):
        warn(f"Golly misreads files compressed with {method}; for Golly, end the name in .gz")
    if format is MACROCELL and rule.strobes:
        warn(
            "Golly cannot open macrocell in a rule with B0 and no S8; for Golly, save as RLE (.rle)"
        )
    name = rule.meaning.name
    if format is RLE and method == "gzip" and rule.meaning.definition and not golly_has(name):
        warn(
            f"Golly reads no rule from compressed RLE, and cannot open it without {name}.rule; for "
            "Golly, leave out the .gz"
        )


def write_file(
    pattern: Pattern,
    path: Destination,
    format: str | None,
    max_size: int | str | None,
    budget: Budget,
    force: bool = False,
) -> tuple[Format, str | None]:
    """As `save`, for a file that is not meant for Golly. It gives the format, and the method of
    compression."""
    file_path = _file_path(path)
    chosen, method = _format_of(file_path, format)
    if file_path is not None and not force:
        check_replacement(file_path)
    free_bytes = None if file_path is None else atomic.free_bytes(file_path)
    if free_bytes is not None and method:
        free_bytes *= _BEST_COMPRESSION
    try:
        with (budget if method or chosen is not MACROCELL else Budget()).binding():
            write = _prepared(pattern, chosen, max_size, free_bytes)
            with _opened(path, file_path) as file, compression.packing(method, file) as packed:
                write(packed.write)
    except TimeLimitError:
        name = printable(file_path or "the pattern")
        raise TimeLimitError(f"the time limit ran out while {name} was being written") from None
    return chosen, method


def dumps(pattern: Pattern, format: str = "rle", *, max_size: int | str | None = None) -> str:
    """A pattern as the text of a file: `rle`, `mc`, `cells` or `lif`."""
    chosen, _ = _format_of(None, format)
    text = _in_memory(pattern, chosen, max_size).decode()
    _warn_of_golly(pattern.rule, chosen, None)
    return text


def macrocell_bytes(pattern: Pattern) -> bytes:
    """A pattern of any size, for `loads` in another process or a later release."""
    return _in_memory(pattern, MACROCELL, NO_SIZE_LIMIT)


def _in_memory(pattern: Pattern, format: Format, max_size: int | str | None) -> bytes:
    text = io.BytesIO()
    _prepared(pattern, format, max_size, None)(text.write)
    return text.getvalue()


def check_output(
    path: str | os.PathLike[str],
    format: str | None = None,
    *,
    force: bool = False,
    rule: str | None = None,
    generation: int | None = None,
) -> None:
    """Raise now what `save` would raise for this path or format, before a long computation.

    Give the `rule` and `generation` of the pattern to come, as far as they are known, to hear also
    of a format that could not hold it.
    """
    file_path = _file_path(path)
    chosen, _ = _format_of(file_path, format)
    if rule is not None:
        generation = None if generation is None else whole(generation, "the generation")
        _check_holds(chosen, Rule(rule), generation)
    if file_path is not None:
        atomic.check_writable(file_path)
        if not force:
            check_replacement(file_path)


def _check_holds(format: Format, rule: Rule, generation: int | None) -> None:
    if format.holds_states:
        return
    remedy = "save it as .rle or .mc"
    if rule.has_marks:
        remedy += f", or for its live cells give --rule {base_of(rule)}"
    if rule.states > 2:
        raise ArgumentError(f"{format.title} cannot hold the states of {rule}; {remedy}")
    if rule.strobes and generation is not None and generation % 2 == 1:
        raise ArgumentError(
            f"{format.title} cannot say that the generation is odd in {rule}; {remedy}"
        )


def _file_path(path: Destination) -> str | None:
    if isinstance(path, str | os.PathLike):
        return None if path == "-" else os.fspath(path)
    if not hasattr(path, "write"):
        raise ArgumentError(f"save takes a path or an open file, not a {type(path).__name__}")
    return None


def _format_of(path: str | None, name: str | None) -> tuple[Format, str | None]:
    """The format to write, and the method of compression."""
    suffix, method = compression.suffix_and_method(path or "")
    usual = [each.suffixes[0] for each in _WRITTEN]
    if name is not None:
        if named := _BY_NAME.get(str(name).lower().lstrip(".")):
            return named, method
        raise ArgumentError(f"{quoted(str(name))} is not a format; use {either(usual)}")
    if suffix in _BY_NAME:
        return _BY_NAME[suffix], method
    if path is None or atomic.is_special(path):
        return RLE, method
    raise ArgumentError(
        f"cannot tell the format of {quoted(path, 200)} from its suffix; end it in "
        f"{either([f'.{each}' for each in usual])} (and then .gz, if you like), or give --format"
    )


def _prepared(
    pattern: Pattern, format: Format, max_size: int | str | None, free_bytes: int | None
) -> Callable[[Callable[[bytes], object]], None]:
    """Refuses an output that is plainly too large, and gives the function that writes it."""
    check_pattern(pattern)
    writer, title, tree = format.writer, format.title, tree_of(pattern)
    assert writer is not None
    _check_holds(format, pattern.rule, pattern.generation)
    notes = Notes(pattern.rule, pattern.generation, pattern.name, pattern.comments)
    most_bytes = max_bytes(max_size)
    smaller = "cut a part with --window" if format is MACROCELL else _SMALLER
    remedy = f"{smaller}, or raise --max-size"
    room = most_bytes if free_bytes is None else min(most_bytes, free_bytes)
    estimate = writer.estimate_bytes(tree, room)
    check_size(f"as {title}, this pattern", estimate, max_size, remedy)
    if estimate > room:
        raise FileError(
            f"as {title}, this pattern would take about {size_text(estimate)}, which is more than "
            f"the free space on the disk; {smaller}"
        )

    def write(sink: Callable[[bytes], object]) -> None:
        written = 0

        def emit(chunk: bytes) -> None:
            nonlocal written
            written += len(chunk)
            if written > most_bytes:  # The estimate is only an estimate.
                limit = size_text(most_bytes)
                raise LimitError(f"as {title}, this pattern is over the limit of {limit}; {remedy}")
            check_deadline()
            sink(chunk)

        writer.write(tree, notes, emit)

    return write


@contextlib.contextmanager
def _opened(path: Destination, file_path: str | None) -> Iterator[IO[bytes]]:
    if file_path is not None:
        with atomic.replacing(file_path) as file:
            yield file
    elif isinstance(path, str | os.PathLike):
        with atomic.explaining("standard output"):
            if not hasattr(sys.stdout, "buffer"):
                raise FileError(
                    "standard output takes no bytes here; print(pattern.dumps()) instead"
                )
            sys.stdout.flush()
            yield sys.stdout.buffer
            sys.stdout.buffer.flush()
    elif isinstance(path, io.TextIOBase):
        raise ArgumentError("the file is open for text; open it with 'wb', or write dumps() to it")
    else:
        with atomic.explaining("the stream"):
            yield path

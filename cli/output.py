"""What the commands print: results on standard output, and all else on standard error."""

import codecs
import contextlib
import errno
import os
import stat
from collections.abc import Container, Iterator, Mapping
from typing import TextIO

import click

from hashlife import Box

# The exit statuses. click itself gives 2 for wrong usage, and shells expect 128 plus the number of
# the signal from a command that a signal has stopped.
FAILED = 1
OUT_OF_TIME = 3
INTERRUPTED = 130  # By SIGINT, which is signal 2.
TERMINATED = 143  # By SIGTERM, which is signal 15.

_STDOUT_DESCRIPTOR = 1
_STDERR_DESCRIPTOR = 2


def printable(text: str) -> str:
    """Replaces control characters, so that text such as a file's name cannot drive the terminal."""
    return "".join(letter if letter.isprintable() else "\ufffd" for letter in text)


def is_terminal(stream: TextIO | None) -> bool:
    """Returns whether a standard stream is a terminal. Python gives None for one that is closed."""
    return stream is not None and stream.isatty()


def wants_plain_text(stream: TextIO | None) -> bool:
    """Returns whether a picture on this stream must do without colour and block characters."""
    if stream is None or not stream.isatty():
        return True
    if os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return True
    return codecs.lookup(stream.encoding).name != "utf-8"


def tell(message: str) -> None:
    """Prints a line on standard error. If that stream has been closed, the command goes on."""
    with watching_for_lost_reader(carry_on=True, err=True):
        click.echo(printable(message), err=True)


@contextlib.contextmanager
def watching_for_lost_reader(*, carry_on: bool, err: bool = False) -> Iterator[None]:
    """Silences a stream if, within this block, its pipe or its terminal turns out to be closed.

    Args:
        carry_on: whether the command then goes on after the block, as it should if it still has
            files to write. If not, the error is raised again, and ends the command.
        err: whether the stream is standard error, rather than standard output.
    """
    try:
        yield
    except OSError as error:
        if not _is_lost_reader(error, _descriptor(err)):
            raise
        silence(err=err)
        if not carry_on:
            raise


def _is_lost_reader(error: OSError, descriptor: int) -> bool:
    if isinstance(error, BrokenPipeError):
        return True
    # A closed terminal gives EIO. So does a failing disk, but a file is not a character device.
    return error.errno == errno.EIO and stat.S_ISCHR(os.fstat(descriptor).st_mode)


def _descriptor(err: bool) -> int:
    return _STDERR_DESCRIPTOR if err else _STDOUT_DESCRIPTOR


def silence(*, err: bool = False) -> None:
    """Points standard output, or standard error, at the null device.

    What is left in a failed stream's buffer would otherwise fail again, and noisily.
    """
    with open(os.devnull, "wb") as nowhere:
        os.dup2(nowhere.fileno(), _descriptor(err))


def silence_dask() -> None:
    """Turns logging off, as Dask logs tracebacks for failures that we report in one line."""
    import logging

    logging.disable()


def print_json(record: Mapping[str, object], *, err: bool = False) -> None:
    import json

    click.echo(json.dumps(record), err=err)


def box_json(box: Box | None) -> dict[str, int] | None:
    return box._asdict() if box else None


def print_fields(fields: Mapping[str, str], *, err: bool = False) -> None:
    """Prints labels and their values in two columns."""
    width = max(map(len, fields))
    lines = [f"{label.ljust(width)}  {printable(value)}" for label, value in fields.items()]
    click.echo("\n".join(lines), err=err)


def print_table(rows: list[dict[str, str]], *, right_aligned: Container[str]) -> None:
    """Prints rows in columns, under a heading. Each row maps the columns' labels to its cells."""
    labels = list(rows[0])
    heading = {label: label for label in labels}
    rows = [heading, *rows]
    widths = {label: max(len(row[label]) for row in rows) for label in labels}

    def padded(cell: str, label: str) -> str:
        if label in right_aligned:
            return cell.rjust(widths[label])
        return cell.ljust(widths[label])

    lines = []
    for row in rows:
        line = "  ".join(padded(row[label], label) for label in labels)
        lines.append(printable(line).rstrip())
    click.echo("\n".join(lines))

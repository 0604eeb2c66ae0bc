"""What the commands print: results on standard output, and all else on standard error."""

import codecs
import contextlib
import errno
import os
import stat
from collections.abc import Container, Iterator, Mapping
from typing import TextIO

import click

from hashlife import Box, Pattern

FAILED, OUT_OF_TIME, INTERRUPTED, TERMINATED = 1, 3, 130, 143


def plain(text: str) -> str:
    """Text, such as a file's name, that cannot drive the terminal."""
    return "".join(letter if letter.isprintable() else "\ufffd" for letter in text)


def wants_plain_text(stream: TextIO | None) -> bool:
    """Whether a picture on this stream must do without colour and block characters."""
    return (
        not (stream and stream.isatty())
        or bool(os.environ.get("NO_COLOR"))
        or os.environ.get("TERM") == "dumb"
        or codecs.lookup(stream.encoding).name != "utf-8"
    )


def tell(message: str) -> None:
    with despite_closed_pipe(err=True):
        click.echo(plain(message), err=True)


@contextlib.contextmanager
def despite_closed_pipe(goes_on: bool = True, *, err: bool = False) -> Iterator[None]:
    """A reader that has seen enough, or a terminal that has gone, ends the command, unless that
    has files still to write."""
    try:
        yield
    except OSError as error:
        has_hung_up = error.errno == errno.EIO and stat.S_ISCHR(os.fstat(2 if err else 1).st_mode)
        if not (has_hung_up or isinstance(error, BrokenPipeError)):
            raise
        silence(err=err)
        if not goes_on:
            raise


def silence(*, err: bool = False) -> None:
    """Discards what is left in a failed stream's buffer, which would fail again, and noisily."""
    with open(os.devnull, "wb") as nowhere:
        os.dup2(nowhere.fileno(), 2 if err else 1)


def silence_dask() -> None:
    """It logs tracebacks for failures that are reported here in one line."""
    import logging

    logging.disable()


def print_json(record: Mapping[str, object], *, err: bool = False) -> None:
    import json

    click.echo(json.dumps(record), err=err)


def print_fields(fields: Mapping[str, str], *, err: bool = False) -> None:
    """Labels and values in two columns."""
    width = max(map(len, fields))
    lines = (f"{label:<{width}}  {plain(value)}" for label, value in fields.items())
    click.echo("\n".join(lines), err=err)


def print_table(rows: list[dict[str, str]], numbers: Container[str]) -> None:
    """Columns under their labels. Those of numbers are set to the right."""
    rows = [{label: label for label in rows[0]}, *rows]
    widths = {label: max(len(row[label]) for row in rows) for label in rows[0]}
    forms = {label: f"{'>' if label in numbers else '<'}{width}" for label, width in widths.items()}
    lines = ("  ".join(format(row[label], form) for label, form in forms.items()) for row in rows)
    click.echo("\n".join(plain(line).rstrip() for line in lines))


def box_json(box: Box | None) -> dict[str, int] | None:
    return box._asdict() if box else None


def _box_text(box: Box | None) -> str:
    return f"{box.width:,} x {box.height:,} at ({box.x}, {box.y})" if box else "empty"


def _window_text(part: Pattern, whole: Pattern) -> str:
    """Says that the summary is of only a part, and where to look if the window missed."""
    text = f"holds {part.population:,} of the pattern's {whole.population:,} cells"
    return text if part or not whole else f"{text}, which span {_box_text(whole.bounding_box)}"


_OUTCOMES = {
    "came": "came in this generation",
    "not_yet": "has not come",
    "never": "never comes (proved)",
}


def print_summary(
    pattern: Pattern,
    as_json: bool,
    *,
    err: bool = False,
    with_comments: bool = False,
    cut: tuple[Box, Pattern] | None = None,
    outcome: str | None = None,
    note: str | None = None,
) -> None:
    """`cut` is the window and the whole, if the pattern is a part. `outcome` is that of a run's
    wait, and `note` tells of a limit that ended the run."""
    window, whole = cut or (None, pattern)
    box = pattern.bounding_box
    if as_json:
        record: dict[str, object] = {
            "name": pattern.name,
            "rule": pattern.rule,
            "generation": pattern.generation,
            "population": pattern.population,
            "bounding_box": box_json(box),
        }
        if pattern.rule.states > 2:
            record["state_counts"] = pattern.state_counts
        if window:
            record["window"] = box_json(window)
            record["whole_population"] = whole.population
            record["whole_bounding_box"] = box_json(whole.bounding_box)
        record |= {"event": outcome == "came", "outcome": outcome} if outcome else {}
        record |= {"note": note} if note else {}
        print_json(record | ({"comments": pattern.comments} if with_comments else {}), err=err)
        return
    fields = {
        "name": pattern.name,
        "rule": pattern.rule,
        "generation": f"{pattern.generation:,}",
        "population": f"{pattern.population:,}",
        "bounding box": _box_text(box),
        "window": _window_text(pattern, whole) if window else None,
        "event": outcome and _OUTCOMES[outcome],
        "note": note,
    }
    print_fields({label: value for label, value in fields.items() if value}, err=err)
    if with_comments and pattern.comments:
        click.echo(
            "\n".join(["", *(plain(line.expandtabs()) for line in pattern.comments)]), err=err
        )

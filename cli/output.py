"""What the commands print: results on standard output, and all else on standard error."""

from __future__ import annotations

import codecs
import os
from collections.abc import Mapping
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
    click.echo(plain(message), err=True)


def print_json(record: Mapping[str, object], *, err: bool = False) -> None:
    import json

    click.echo(json.dumps(record), err=err)


def print_fields(fields: Mapping[str, str], *, err: bool = False) -> None:
    """Labels and values in two columns."""
    width = max(map(len, fields))
    lines = (f"{label:<{width}}  {plain(value)}" for label, value in fields.items())
    click.echo("\n".join(lines), err=err)


def box_json(box: Box | None) -> dict[str, int] | None:
    return box._asdict() if box else None


def print_summary(pattern: Pattern, as_json: bool, *, err: bool = False) -> None:
    box = pattern.bounding_box
    if as_json:
        record = {
            "name": pattern.name,
            "rule": pattern.rule,
            "generation": pattern.generation,
            "population": pattern.population,
            "bounding_box": box_json(box),
        }
        print_json(record, err=err)
        return
    fields = {
        "name": pattern.name,
        "rule": pattern.rule,
        "generation": f"{pattern.generation:,}",
        "population": f"{pattern.population:,}",
        "bounding box": f"{box.width:,} x {box.height:,} at ({box.x}, {box.y})" if box else "empty",
    }
    print_fields({label: value for label, value in fields.items() if value}, err=err)

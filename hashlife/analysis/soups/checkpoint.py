"""A search's checkpoint: its census as JSON, with a digest that shows any damage."""

import json
import os
from collections import Counter
from typing import Any

import xxhash

from ...errors import FileError, FormatError
from ...rule import Rule
from ...support import atomic
from ...support.wording import printable
from .census import SoupCensus

_FORMAT = "hashlife soups 1"
_OPENING = f'{{"format": "{_FORMAT}"'.encode()


def write(found: SoupCensus, path: str) -> None:
    fields = vars(found)
    with atomic.replacing(path) as file:
        record = {"format": _FORMAT, "xxh3": _digest(fields), "found": fields}
        file.write(json.dumps(record).encode() + b"\n")


def read(path: str) -> SoupCensus | None:
    """None if there is no file yet. One that is anything else is refused, and so is left alone."""
    label = printable(path)
    if atomic.is_special(path):
        raise FileError(
            f"{label} is a pipe or a device, from which no search could resume; give "
            "--checkpoint a file"
        )
    atomic.check_writable(path)
    if not os.path.exists(path) or not os.path.getsize(path):
        return None
    try:
        with open(path, "rb") as file:
            if (opening := file.read(len(_OPENING))) != _OPENING:
                raise FormatError(
                    f"{label} is not a checkpoint of soups; give --checkpoint another name"
                )
            text = opening + file.read()
    except OSError as error:
        raise FileError(
            f"cannot read {label}: {error.strerror}; give --checkpoint another name"
        ) from None
    try:
        record = json.loads(text)
        fields = record["found"] if record["xxh3"] == _digest(record["found"]) else None
    except (ValueError, KeyError, RecursionError):
        fields = None
    if not fields:
        raise FormatError(
            f"{label} is damaged or has been edited; restore it, or begin again in another file"
        )
    return SoupCensus(
        **fields
        | {"rule": Rule(fields["rule"])}
        | {name: Counter(fields[name]) for name in ("census", "unsettled_counts")}
        | {name: tuple(map(tuple, fields[name])) for name in ("longest", "unsettled")}
    )


def _digest(fields: Any) -> str:
    return xxhash.xxh3_64_hexdigest(json.dumps(fields, sort_keys=True).encode())

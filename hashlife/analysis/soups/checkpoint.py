"""A search's checkpoint: its census as JSON, with a digest that shows any damage."""

import json
import os
from collections import Counter
from typing import Any

import xxhash

from ...errors import FileError, FormatError
from ...rule import rule_of
from ...rule.parsing import parse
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
        if record["xxh3"] == _digest(record["found"]):
            return _census_of(record["found"])
    except (ValueError, KeyError, TypeError, RecursionError):
        pass
    raise FormatError(
        f"{label} is damaged or has been edited; restore it, or begin again in another file"
    )


def _census_of(fields: dict[str, Any]) -> SoupCensus:
    return SoupCensus(
        seed=fields["seed"],
        symmetry=fields["symmetry"],
        rule=rule_of(parse(fields["rule"])),  # It is spelt out, and is never sought as a file.
        soups=fields["soups"],
        census=Counter(fields["census"]),
        samples=fields["samples"],
        longest=tuple((seed, age) for seed, age in fields["longest"]),
        unsettled=tuple((seed, kind) for seed, kind in fields["unsettled"]),
        unsettled_counts=Counter(fields["unsettled_counts"]),
    )


def _digest(fields: Any) -> str:
    return xxhash.xxh3_64_hexdigest(json.dumps(fields, sort_keys=True).encode())

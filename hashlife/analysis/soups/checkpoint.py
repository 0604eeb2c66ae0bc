"""The checkpoint of a search of soups: its census as JSON, with a digest that shows any damage."""

import json
import os
from collections import Counter
from typing import Any

import xxhash

from ...errors import FileError, FormatError
from ...formats.soups import USUAL_DENSITY, USUAL_SIZE
from ...rule import Rule, rule_of
from ...rule.resolving import resolve_built_in
from ...support import atomic
from ...support.wording import printable
from .census import SoupCensus, UnsettledSoup

# Version 1 had no size or density, and no law or mechanism for an unsettled soup.
_FORMAT = "hashlife soups 2"

# Every checkpoint begins with one of these, because `write` puts the format first. Any other file
# can therefore be refused without being read whole.
_OPENINGS = [f'{{"format": "{name}"'.encode() for name in ("hashlife soups 1", _FORMAT)]


def write(found: SoupCensus, path: str) -> None:
    """Saves a census. Any earlier file is replaced only when the new one is complete."""
    fields = vars(found) | {
        "unsettled": [list(soup.as_dict().values()) for soup in found.unsettled]
    }
    # A rule file is kept whole, so that the search resumes in the same rule whatever becomes of it.
    if definition := found.rule.meaning.definition:
        fields["rule_file"] = definition
    record = {"format": _FORMAT, "xxh3": _digest(fields), "found": fields}
    with atomic.replacing(path) as file:
        file.write(json.dumps(record).encode() + b"\n")


def read(path: str) -> SoupCensus | None:
    """Returns the census in a checkpoint, or None if the file is missing or empty.

    The search will go on to replace this file. So it is refused now if it cannot be written, or if
    it holds anything but a sound checkpoint.
    """
    if atomic.is_special(path):
        raise FileError(
            f"{printable(path)} is a pipe or a device, from which no search could resume; give "
            "--checkpoint a file"
        )
    atomic.check_writable(path)
    if not os.path.exists(path) or os.path.getsize(path) == 0:
        return None
    found = _parsed(_contents(path))
    if found is None:
        raise FormatError(
            f"{printable(path)} is damaged or has been edited; restore it, or begin again in "
            "another file"
        )
    return found


def _contents(path: str) -> bytes:
    """Returns all the bytes of a file, or raises if it does not begin as a checkpoint does."""
    try:
        with open(path, "rb") as file:
            opening = file.read(len(_OPENINGS[0]))
            if opening not in _OPENINGS:
                raise FormatError(
                    f"{printable(path)} is not a checkpoint of soups; give --checkpoint another "
                    "name"
                )
            return opening + file.read()
    except OSError as error:
        raise FileError(
            f"cannot read {printable(path)}: {error.strerror}; give --checkpoint another name"
        ) from None


def _parsed(contents: bytes) -> SoupCensus | None:
    """Returns the census in a checkpoint's contents, or None if they are damaged."""
    try:
        record = json.loads(contents)
        if record["xxh3"] != _digest(record["found"]):
            return None
        return _census_of(record["found"])
    except (ValueError, KeyError, TypeError, RecursionError):
        return None


def _census_of(fields: dict[str, Any]) -> SoupCensus:
    """Rebuilds a census from its saved fields, giving back the types that JSON has lost."""
    return SoupCensus(
        seed=fields["seed"],
        symmetry=fields["symmetry"],
        rule=_rule_of(fields["rule"], fields.get("rule_file")),
        soups=fields["soups"],
        census=Counter(fields["census"]),
        samples=fields["samples"],
        longest=tuple((seed, age) for seed, age in fields["longest"]),
        unsettled=tuple(UnsettledSoup(*soup) for soup in fields["unsettled"]),
        unsettled_counts=Counter(fields["unsettled_counts"]),
        size=tuple(fields.get("size", USUAL_SIZE)),
        density=fields.get("density", USUAL_DENSITY),
    )


def _rule_of(name: str, rule_file: str | None) -> Rule:
    if rule_file:
        return Rule(f"{name}\n{rule_file}")
    return rule_of(resolve_built_in(name))


def _digest(fields: Any) -> str:
    return xxhash.xxh3_64_hexdigest(json.dumps(fields, sort_keys=True).encode())

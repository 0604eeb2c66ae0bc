"""The front end's files, put together. No text from a user or a pattern's file goes into them.

A notebook takes a widget's script as one module, so the scripts are joined, and share one scope.
"""

import functools
import json
from importlib import resources
from typing import NamedTuple

from ... import CatalogueEntry, catalogue, loads

_SCRIPTS = (
    "screen.js",
    "symbols.js",
    "messages.js",
    "gestures.js",
    "keys.js",
    "catalogue.js",
    "controls.js",
    "exports.js",
    "viewer.js",
)
_STYLES = ("controls.css", "layout.css")


class File(NamedTuple):
    media_type: str
    text: str


def _read(name: str) -> str:
    return resources.files(__name__).joinpath(name).read_text(encoding="utf-8")


def style() -> str:
    return "\n".join(_read(name) for name in _STYLES)


def script(connection_script: str, most_file_bytes: int) -> str:
    """The page's JavaScript as one module: its settings, the common scripts, and one more.

    Args:
        connection_script: the name of that last script, which connects the page to Python.
        most_file_bytes: the size of the largest file that the page may send.
    """
    settings = {
        "layout": _read("layout.html"),
        "catalogue": [entry._asdict() | {"thumbnail": _thumbnail(entry)} for entry in catalogue()],
        "mostFileBytes": most_file_bytes,
    }
    scripts = [_read(name) for name in (*_SCRIPTS, connection_script)]
    return "\n".join([f"const settings = {json.dumps(settings)};", *scripts])


def _thumbnail(entry: CatalogueEntry) -> dict[str, object]:
    """A pattern's bounding box and cells, which the page draws in the colours of its theme."""
    pattern = loads(entry.rle)
    return {"box": pattern.bounding_box, "cells": list(pattern)}


@functools.cache
def served_files(most_file_bytes: int) -> dict[str, File]:
    """The files that the server offers, by name.

    A file's address is `http://HOST/TOKEN/NAME`, where the token is the server's secret. The page
    itself has the empty name.
    """
    return {
        "": File("text/html", _read("index.html")),
        "viewer.css": File("text/css", style()),
        "viewer.js": File("text/javascript", script("server.js", most_file_bytes)),
    }

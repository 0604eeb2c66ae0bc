"""The front end's files, put together. They hold no text of a user's.

A notebook takes a widget's script as one module, so the scripts are joined, and share one scope.
"""

import functools
import json
from importlib import resources

from ... import catalogue

_SCRIPTS = ("screen.js", "gestures.js", "controls.js", "viewer.js")


def _read(name: str) -> str:
    return resources.files(__name__).joinpath(name).read_text(encoding="utf-8")


def style() -> str:
    return _read("viewer.css")


def script(connection: str, most_file_bytes: int) -> str:
    """The whole module, which ends with the script that connects it to Python."""
    settings = {
        "layout": _read("layout.html"),
        "catalogue": [entry._asdict() for entry in catalogue()],
        "mostFileBytes": most_file_bytes,
    }
    parts = map(_read, (*_SCRIPTS, connection))
    return "\n".join([f"const settings = {json.dumps(settings)};", *parts])


@functools.cache
def served_files(most_file_bytes: int) -> dict[str, tuple[str, str]]:
    """The type and text of each, by the name that follows the token."""
    return {
        "": ("text/html", _read("index.html")),
        "viewer.css": ("text/css", style()),
        "viewer.js": ("text/javascript", script("server.js", most_file_bytes)),
    }

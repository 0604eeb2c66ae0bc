"""Every link in the README and the manual leads to a file, and to a heading that is in it."""

import re
from pathlib import Path
from typing import NamedTuple

import pytest

from helpers import DOCUMENTS, ROOT

CODE_BLOCK = re.compile(r"^```.*?^```$", re.MULTILINE | re.DOTALL)
HEADING = re.compile(r"^#+ (.*)", re.MULTILINE)

# This matches the target in `[text](path#anchor)`, unless it is a web address. The path or the
# anchor may be empty.
LOCAL_LINK = re.compile(r"\]\((?!https?:)(?P<path>[^)#]*)#?(?P<anchor>[^)]*)\)")


class Link(NamedTuple):
    file: Path
    anchor: str


def prose_of(document):
    """Returns a document's text without its code blocks."""
    return CODE_BLOCK.sub("", document.read_text(encoding="utf-8"))


def anchor_of(heading):
    """Returns the anchor that GitHub gives to a heading."""
    without_punctuation = re.sub(r"[^\w -]", "", heading.lower())
    return without_punctuation.replace(" ", "-")


def anchors_in(document):
    return {anchor_of(heading) for heading in HEADING.findall(prose_of(document))}


def links_in(document):
    """Yields each link to a file of the project, pictures included."""
    for link in LOCAL_LINK.finditer(prose_of(document)):
        path = link["path"] or document.name
        yield Link((document.parent / path).resolve(), link["anchor"])


def files_linked_from(document):
    return {link.file for link in links_in(document)}


def is_broken(link):
    if not link.file.exists():
        return True
    if not link.anchor:
        return False
    return link.anchor not in anchors_in(link.file)


@pytest.mark.parametrize("document", DOCUMENTS, ids=lambda path: path.name)
def test_no_link_is_broken(document):
    broken = [f"{link.file.name}#{link.anchor}" for link in links_in(document) if is_broken(link)]
    assert broken == []


def test_the_readme_leads_to_every_page():
    pages = {page.resolve() for page in (ROOT / "docs").glob("*.md")}
    assert pages <= files_linked_from(ROOT / "README.md")


def test_every_picture_is_shown():
    linked = set()
    for document in DOCUMENTS:
        linked |= files_linked_from(document)
    pictures = {path.resolve() for path in (ROOT / "docs" / "images").iterdir()}
    assert pictures <= linked

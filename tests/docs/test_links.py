"""Every link in the README and the manual leads to a file, and to a heading that is in it."""

import re

import pytest

from helpers import DOCUMENTS, ROOT


def prose_of(document):
    return re.sub(r"(?ms)^```.*?^```$", "", document.read_text(encoding="utf-8"))


def anchors_in(document):
    headings = re.findall(r"(?m)^#+ (.*)", prose_of(document))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links_in(document):
    """The file and the anchor of each link within the project."""
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose_of(document)):
        yield (document.parent / path).resolve() if path else document.resolve(), anchor


@pytest.mark.parametrize("document", DOCUMENTS, ids=lambda path: path.name)
def test_no_link_is_broken(document):
    broken = [
        f"{file.name}#{anchor}"
        for file, anchor in links_in(document)
        if not file.exists() or (anchor and anchor not in anchors_in(file))
    ]
    assert broken == []


def test_the_readme_leads_to_every_page():
    readme, *pages = DOCUMENTS
    assert {page.resolve() for page in pages} <= {file for file, _ in links_in(readme)}


def test_every_picture_is_shown():
    shown = {file for document in DOCUMENTS for file, _ in links_in(document)}
    assert {path.resolve() for path in (ROOT / "docs" / "images").iterdir()} <= shown

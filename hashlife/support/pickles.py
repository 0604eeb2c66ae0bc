"""All that is here so that stored pickles go on opening.

A pickle records the module of each class in it. So a class of values takes the name of its public
module, which never moves. Pickles of format 1 name private modules instead. All but one of those
still hold their classes, as `tests/released/` checks.
"""

import sys
from typing import TypeVar

_Public = TypeVar("_Public")

# The module that exports each package's classes, where that is not `hashlife` itself.
_PUBLIC_MODULES = {
    "analysis": "hashlife.analysis",
    "prediction": "hashlife.analysis",
    "render": "hashlife.render",
}


def public(value: _Public) -> _Public:
    """For a class whose values may be pickled, or a function that such a pickle calls."""
    package = value.__module__.split(".")[1]
    value.__module__ = _PUBLIC_MODULES.get(package, "hashlife")
    return value


# Format 1 has `CatalogueEntry` here.
sys.modules["hashlife.catalogue"] = sys.modules["hashlife"]

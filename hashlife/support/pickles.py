"""Makes sure that stored pickles still open after the package's files have been rearranged.

A pickle records the module of each class in it. So a class whose values may be pickled claims to
be in the public module that exports it, which never moves.

The earliest pickles name private modules instead. Those modules must go on holding their classes,
as `tests/released/` checks. Two of them no longer exist, and are aliased: one below, and one in
`analysis/__init__.py`.
"""

import sys
from typing import TypeVar

_Public = TypeVar("_Public")

# Each key is a package within `hashlife`, and its value is the public module that exports that
# package's classes. The classes of all other packages are exported by `hashlife` itself.
_PUBLIC_MODULES = {
    "analysis": "hashlife.analysis",
    "prediction": "hashlife.analysis",
    "render": "hashlife.render",
}


def public(value: _Public) -> _Public:
    """Decorates a class or function, so that pickles name its public module and not its file."""
    package = value.__module__.split(".")[1]  # The module is like `hashlife.render.image`.
    value.__module__ = _PUBLIC_MODULES.get(package, "hashlife")
    return value


# The earliest pickles look for `CatalogueEntry` in `hashlife.catalogue`, which no longer exists.
# That name is made to stand for `hashlife` itself, which exports the class.
sys.modules["hashlife.catalogue"] = sys.modules["hashlife"]

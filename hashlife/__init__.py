"""Conway's Game of Life on the unbounded plane: fast, and exact at any size.

>>> import hashlife
>>> hashlife.load("gosper-gun").advance(10**9).population
166666713
"""

import importlib
from typing import TYPE_CHECKING

from .boxes import Box
from .engine import Engine, Statistics
from .errors import (
    ArgumentError,
    FileError,
    FormatError,
    HashlifeError,
    HashlifeWarning,
    LimitError,
    MemoryLimitError,
    RuleError,
    TimeLimitError,
)
from .formats import check_output, dumps, load, loads, save, save_beside
from .formats.catalogue import CatalogueEntry, catalogue
from .formats.overwriting import check_replacement
from .formats.reading import soup
from .formats.zips.paths import SeveralPatterns
from .pattern import Pattern
from .rule import Rule
from .running.run import Run
from .support.pickles import public as _public
from .support.quantities import format_number, parse_duration, parse_number, parse_size
from .support.warning import collect_warnings
from .tree.macrocell import Macrocell

__version__ = "0.1.0"

__all__ = [
    "ArgumentError",
    "Box",
    "CatalogueEntry",
    "Engine",
    "FileError",
    "FormatError",
    "HashlifeError",
    "HashlifeWarning",
    "LimitError",
    "Macrocell",
    "MemoryLimitError",
    "Pattern",
    "Rule",
    "RuleError",
    "Run",
    "SeveralPatterns",
    "Statistics",
    "TimeLimitError",
    "catalogue",
    "check_output",
    "check_replacement",
    "collect_warnings",
    "dumps",
    "format_number",
    "load",
    "loads",
    "parse_duration",
    "parse_number",
    "parse_size",
    "save",
    "save_beside",
    "soup",
]

# A pickle names the module of each class in it. That of a pattern names the module of `loads`,
# which reads the pattern back. Private modules may move in a later release, so `_public` makes each
# of these give `hashlife` itself as its module.
for _name in __all__:
    _value = globals()[_name]
    if isinstance(_value, type) or _value is loads:
        _public(_value)

_SUBPACKAGES = ("analysis", "render", "viewer")

if TYPE_CHECKING:
    from . import analysis as analysis
    from . import render as render
    from . import viewer as viewer
else:

    def __getattr__(name: str) -> object:
        """The subpackages load on first use, as most commands need none of them."""
        if name not in _SUBPACKAGES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return importlib.import_module(f".{name}", __name__)

    def __dir__() -> list[str]:
        return sorted({*globals(), *_SUBPACKAGES})

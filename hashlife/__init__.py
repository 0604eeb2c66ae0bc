"""Conway's Game of Life on the unbounded plane: fast, and exact at any size.

>>> import hashlife
>>> hashlife.load("gosper-gun").advance(10**9).population
166666713
"""

from .boxes import Box
from .catalogue import CatalogueEntry, catalogue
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
from .formats import check_output, dumps, load, loads, save
from .pattern import Pattern
from .quantities import parse_duration, parse_number, parse_size
from .rule import Rule
from .run import Run
from .treeview import Macrocell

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
    "Statistics",
    "TimeLimitError",
    "catalogue",
    "check_output",
    "dumps",
    "load",
    "loads",
    "parse_duration",
    "parse_number",
    "parse_size",
    "save",
]

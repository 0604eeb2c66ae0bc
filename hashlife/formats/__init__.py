"""Pattern files: a table of formats, a module for each, and what they all share."""

from .keeping import save_beside
from .reading import load, loads
from .writing import check_output, dumps, packed, save

__all__ = ["check_output", "dumps", "load", "loads", "packed", "save", "save_beside"]

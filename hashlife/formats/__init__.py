"""Pattern files: a table of formats, a module for each, and what they all share."""

from .keeping import save_beside
from .reading import load, loads
from .writing import check_output, dumps, macrocell_bytes, save

__all__ = ["check_output", "dumps", "load", "loads", "macrocell_bytes", "save", "save_beside"]

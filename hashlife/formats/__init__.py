"""Pattern files: one module for each format, and the reading and writing that they share."""

from .reading import load, loads
from .writing import check_output, dumps, save

__all__ = ["check_output", "dumps", "load", "loads", "save"]

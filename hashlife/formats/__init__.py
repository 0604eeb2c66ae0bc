"""Pattern files.

`reading.py` and `writing.py` hold `load` and `save`, and `table.py` lists the formats. Each format
has a module of its own, which deals only in trees of cells and in notes. What the formats share
is in `text/`.
"""

from .beside import save_beside
from .reading import load, loads
from .writing import check_output, dumps, macrocell_bytes, save

__all__ = ["check_output", "dumps", "load", "loads", "macrocell_bytes", "save", "save_beside"]

"""What a pattern is or becomes."""

from ..results import Identity
from .verdict import identify

# Pickles of release 0.1 look for both here.
__all__ = ["Identity", "identify"]

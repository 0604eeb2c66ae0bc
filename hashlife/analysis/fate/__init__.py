"""What a pattern is or becomes."""

from ..results import Identity
from .verdict import identify

__all__ = ["Identity", "identify"]

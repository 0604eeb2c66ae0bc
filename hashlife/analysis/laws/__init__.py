"""How a population grows."""

from ..results import Growth
from .search import growth

__all__ = ["Growth", "growth"]

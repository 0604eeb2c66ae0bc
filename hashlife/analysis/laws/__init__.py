"""How a population grows."""

from ..results import Growth
from .search import growth

# Pickles of release 0.1 look for both here.
__all__ = ["Growth", "growth"]

"""The census of many random soups."""

from .census import SoupCensus
from .search import SoupSearch

__all__ = ["SoupCensus", "SoupSearch"]

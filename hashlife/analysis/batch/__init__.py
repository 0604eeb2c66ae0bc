"""Identifying many patterns: in turn, in local processes, or on a cluster."""

from .many import identify_many
from .outcome import Outcome

__all__ = ["Outcome", "identify_many"]

"""Identifying many patterns: in turn, in local processes, or on a cluster."""

from .outcome import Outcome as Outcome  # Pickles of format 1 name it here.

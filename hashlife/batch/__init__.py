"""Identifying many patterns: in turn, in local processes, or on a cluster."""

"""Watching a pattern run, in a browser or a notebook.

All state and logic are here in Python, on the public API. The page shows frames and sends events.
"""

from .server import Server

__all__ = ["Server"]

# A pickle records the module of each class in it, which must outlast any move.
Server.__module__ = __name__

"""Watching a pattern run, in a browser or a notebook.

All state and logic are here in Python, on the public API. The page shows frames and sends events.
"""

from .server import Server

__all__ = ["Server"]

"""Watching a pattern run, in a browser or a notebook.

All the viewer's state and logic are here in Python, and use only hashlife's public API. The page
only shows frames and sends events. Start reading at session.py, which answers the page, and then
workspace.py, which holds the state.
"""

from .server import Server

__all__ = ["Server"]

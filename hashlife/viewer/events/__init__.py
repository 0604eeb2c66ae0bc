"""What each of the page's events does to the viewer.

An event is a list of words and numbers, such as `["time", "go", "1e18"]` or `["view", "in", 5, 9]`.
Its first word is its subject, and the module for that subject is given the rest. page/layout.html
shows which control sends which event.
"""

from ... import MemoryLimitError
from ..workspace import Workspace
from .building import on_cells, on_piece, on_pointer
from .files import on_file, on_tabs
from .looking import on_panel, on_setting, on_view
from .running import on_time
from .words import unknown_event


def handle(workspace: Workspace, event: object, content: bytes) -> None:
    """Carries out an event. `content` is the file that came with it, if any.

    If memory runs out, it makes room and tries once more.
    """
    try:
        _on_event(workspace, event, content)
        return
    except MemoryLimitError:
        if not workspace.make_room():
            raise
    # This is outside the `except` block, as the error's traceback would pin patterns in memory.
    _on_event(workspace, event, content)


def _on_event(workspace: Workspace, event: object, content: bytes) -> None:
    tab = workspace.tab
    if tab.pointer.gesture == "line" and _may_change_cells(event):
        # A line is redrawn on the pattern as it was at the press, which would undo this event.
        tab.pointer.end_gesture()
    match event:
        case ["time", *rest]:
            on_time(tab, rest)
        case ["view", *rest]:
            on_view(workspace, rest)
        case ["panel", *rest]:
            on_panel(workspace, rest)
        case ["setting", *rest]:
            on_setting(workspace.settings, rest)
        case ["pointer", *rest]:
            on_pointer(tab, rest)
        case ["piece", *rest]:
            on_piece(tab, rest)
        case ["cells", *rest]:
            on_cells(workspace, rest, content)
        case ["file", *rest]:
            on_file(workspace, rest, content)
        case ["tabs", *rest]:
            on_tabs(workspace, rest)
        case ["credits", "name" | "author" | "description" as field, str(text)]:
            tab.player.version.set_credit(field, text)
        case ["credits", "restore"]:
            tab.player.version.restore_credits()
        case ["escape"]:
            _escape(workspace)
        case _:
            raise unknown_event()


def _may_change_cells(event: object) -> bool:
    match event:
        case ["time" | "cells" | "piece" | "file", *_]:
            return True
    return False


def _escape(workspace: Workspace) -> None:
    """Handles the Escape key, which ends only the first of these things that is under way."""
    tab = workspace.tab
    if tab.hand.piece:
        tab.hand.put_back()
    elif tab.inquiries.is_identifying:
        tab.inquiries.cancel_identifying()
    elif tab.player.job or tab.player.is_playing:
        tab.player.stop()
    elif workspace.settings.panel:
        workspace.settings.panel = None
    else:
        tab.hand.select(None)

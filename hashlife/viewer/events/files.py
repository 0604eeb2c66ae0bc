"""The events that open, close and download patterns, and that choose among the open ones."""

from ... import SeveralPatterns
from .. import editing, transfer
from ..frame import picture_file
from ..workspace import Workspace
from .words import unknown_event


def on_file(workspace: Workspace, event: list[object], content: bytes) -> None:
    tab = workspace.tab
    tab.hand.put_back_if_lifted()
    engine = tab.player.scene.pattern.engine
    stem = transfer.file_stem(tab.player.title, tab.player.generation)
    match event:
        case ["open", str(name)]:
            _open_file(workspace, name, content)
        case ["member", str(index)] if workspace.collection:
            workspace.open(workspace.collection.read(index, engine))
            _close_open_panel(workspace)
        case ["text"]:
            workspace.open(transfer.read(content, transfer.PASTED_TEXT, engine), is_only_copy=True)
            _close_open_panel(workspace)
        case ["download", "rle" | "mc" as format]:
            # `credited` adds any name, author and description that the user has typed.
            pattern = tab.player.version.credited(tab.readable_scene().readable)
            workspace.exports.append(transfer.exported(pattern, stem, format, "file"))
        case ["download", "selection"]:
            cells = tab.hand.required_selection().cells_of(tab.readable_scene().readable)
            part = transfer.as_part(cells)
            workspace.exports.append(transfer.exported(part, f"{stem}-part", "rle", "file"))
        case ["download", "png" | "svg" as format]:
            picture = picture_file(workspace, format)
            workspace.exports.append(transfer.Export("file", f"{stem}.{format}", picture))
        case _:
            raise unknown_event()


def _open_file(workspace: Workspace, name: str, content: bytes) -> None:
    """Opens a file's pattern. If it is a zip of several, the Open panel lists them instead."""
    try:
        pattern = transfer.read(content, name, workspace.tab.player.scene.pattern.engine)
    except SeveralPatterns as several:
        workspace.collection = transfer.Collection(name, content, several.names)
        workspace.settings.panel = "open"
        return
    workspace.open(pattern.replace(name=pattern.name or name))
    _close_open_panel(workspace)


def _close_open_panel(workspace: Workspace) -> None:
    if workspace.settings.panel == "open":
        workspace.settings.panel = None


def on_tabs(workspace: Workspace, event: list[object]) -> None:
    match event:
        case ["new"]:
            workspace.add_tab(editing.blank_like(workspace.tab.player.scene.pattern))
            workspace.tab.pointer.tool = "draw"
            _close_open_panel(workspace)
        case ["show", str(number)]:
            workspace.show(workspace.tab_numbered(number))
            _close_open_panel(workspace)
        case ["next"]:
            workspace.show(workspace.neighbour(1))
        case ["previous"]:
            workspace.show(workspace.neighbour(-1))
        case ["close"]:
            workspace.close(workspace.tab)
        case ["close", str(number)]:
            workspace.close(workspace.tab_numbered(number))
        case _:
            raise unknown_event()

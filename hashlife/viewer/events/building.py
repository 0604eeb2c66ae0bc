"""The events that select, draw, paste and move cells.

A *piece* is some cells that float over the pattern until they are dropped. The events of a piece
work on the selected cells if there is no piece.
"""

from ... import ArgumentError, LimitError, Pattern, RuleError, parse_number
from .. import editing, transfer
from ..hand import Pasted
from ..piece import Piece
from ..tab import Tab
from ..workspace import Workspace
from .words import ARROWS, pixel_at, unknown_event


def on_pointer(tab: Tab, event: list[object]) -> None:
    pointer = tab.pointer
    match event:
        case ["press", int(x), int(y), "plain" | "shift" | "touch" | "other-button" as manner]:
            tab.must_fit = False
            pointer.press(pixel_at(x, y), manner)
        case ["at", int(x), int(y)]:
            pointer.move(pixel_at(x, y))
        case ["release"]:
            pointer.release()
        case ["cancel"]:
            pointer.cancel_gesture()
        case ["leave"]:
            pointer.leave()
        case ["move" | "select" | "draw" | "line" | "erase" as tool]:
            pointer.tool = tool
        case ["state", str(number)]:
            pointer.chosen_state = max(parse_number(number), 1)
        case ["all"]:
            tab.hand.select(tab.player.scene.extent)
        case ["none"]:
            tab.hand.selection = None
        case ["shrink"]:
            tab.hand.shrink_selection()
        case _:
            raise unknown_event()


def on_piece(tab: Tab, event: list[object]) -> None:
    hand = tab.hand
    match event:
        case [str(arrow)] if arrow in ARROWS:
            dx, dy = ARROWS[arrow]
            hand.change(lambda piece: piece.moved(dx, dy))
        case ["flip_x" | "flip_y" | "rot90" | "rot270" as name]:
            hand.change(lambda piece: piece.transformed(name))
        case ["advance"]:
            hand.advance()
        case ["rewind"]:
            hand.change(Piece.rewound)
        case ["drop"]:
            hand.drop(tab.pointer.cells_under)
        case ["open"]:
            # The piece is gone already if its button was pressed twice.
            if isinstance(hand.source, Pasted):
                tab.open(hand.source.pattern, is_only_copy=hand.source.is_only_copy)
        case _:
            raise unknown_event()


def on_cells(workspace: Workspace, event: list[object], content: bytes) -> None:
    tab = workspace.tab
    hand = tab.hand
    hand.put_back_if_lifted()
    pattern = tab.player.scene.pattern
    match event:
        case ["paste"]:
            pasted = transfer.read(content, transfer.PASTED_TEXT, pattern.engine, beside=pattern)
            _paste(workspace, Pasted(pasted, is_only_copy=True))
        case ["paste-copied"]:
            if workspace.copied is None:
                raise ArgumentError(
                    "nothing has been copied here; for another program's text, press Ctrl+V, or "
                    "paste it under Open"
                )
            copied = workspace.copied.replace(engine=pattern.engine)
            _paste(workspace, Pasted(copied, is_only_copy=True))
        case ["catalogue", str(name)]:
            entry = transfer.from_catalogue(name, pattern.engine)
            _paste(workspace, Pasted(entry, is_only_copy=False))
        case ["rule", str(text)]:
            _change_rule(tab, text)
        case ["copy"]:
            _copy(workspace)
        case ["cut"]:
            hand.required_selection()
            _copy(workspace)
            _erase_selection(tab)
        case ["clear"]:
            _erase_selection(tab)
        case ["crop"]:
            tab.player.edit(hand.required_selection().cells_of(pattern))
        case ["fill"]:
            box = hand.required_selection().box
            percent = workspace.settings.fill_percent
            tab.player.edit(editing.filled_at_random(pattern, box, tab.pointer.state, percent))
        case _:
            raise unknown_event()


def _erase_selection(tab: Tab) -> None:
    selection = tab.hand.required_selection()
    tab.player.edit(selection.rest_of(tab.player.scene.pattern))
    tab.hand.select(selection.box)


def _change_rule(tab: Tab, text: str) -> None:
    pattern = tab.player.scene.pattern
    changed = editing.in_rule(pattern, text)
    if changed == pattern:
        return
    tab.hand.put_back()
    tab.player.edit(changed)
    # If the new rule brings a different bounded grid, the camera is fitted to that.
    grid = changed.rule.bounds()
    tab.must_fit = grid is not None and grid != pattern.rule.bounds()


def _copy(workspace: Workspace) -> None:
    """Keeps the selected cells, or else all, for Paste. The clipboard is given them too."""
    tab = workspace.tab
    cells: Pattern = tab.player.version.credited(tab.readable_scene().readable)
    if tab.hand.selection:
        cells = transfer.as_part(tab.hand.selection.cells_of(cells))
    workspace.copied = cells
    try:
        workspace.exports.append(transfer.exported(cells, "copied", "rle", "clipboard"))
    except LimitError:
        workspace.notices.append(
            "That is too large for the clipboard, so paste it with the Paste button, and not with "
            "Ctrl+V"
        )


def _paste(workspace: Workspace, pasted: Pasted) -> None:
    """Floats new cells over the pattern as a piece.

    If the pattern is empty they are opened in its place, unless it is on a bounded grid and they
    are not.
    """
    tab = workspace.tab
    pattern = tab.player.scene.pattern
    new = pasted.pattern
    would_lose_grid = pattern.rule.bounds() and not new.rule.bounds()
    if not pattern and not would_lose_grid:
        tab.open(new, is_only_copy=pasted.is_only_copy, is_piece=True)
    else:
        tab.hand.carry(_piece_for(pattern, new, workspace.notices), pasted)
        tab.pointer.forget_finger()
    workspace.settings.panel = None


def _piece_for(pattern: Pattern, new: Pattern, notices: list[str]) -> Piece:
    try:
        piece = Piece.pasted(new, pattern)
    except RuleError:
        raise RuleError(
            f"the pasted cells have states that {pattern.rule} lacks; change the rule, or paste "
            "them into a new pattern"
        ) from None
    # A piece has no grid, so its rule is compared with `on_plane`, the rule without its grid.
    if piece.cells.rule != new.rule.on_plane:
        notices.append(f"These cells now follow {pattern.rule}, not {new.rule}")
    return piece

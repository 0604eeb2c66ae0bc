"""The viewer's state in words, which is all that the page shows around the picture.

A status is a dictionary that is sent as JSON. Its keys lead to the attributes in page/layout.html:

    texts        The text of each `data-text` and `data-value`, by its name.
    lists        The buttons of each `data-list`, by its name. See lists.py.
    shown        The name of each `data-part` that is not hidden.
    pressed      The `data-event` of each button that is drawn pressed.
    disabled     The `data-event` of each button that would do nothing.
    tool, theme  The names of the current tool and theme, for the style sheet.
    activity     `playing` or `waiting` if the page must ask again soon, and otherwise None.

These keys are present only while they have something to show:

    tables       The rows of each `data-table`, by its name.
    outline      The corners of the selection or the piece, in pixels.
    progress     How far a long advance has come, from 0 to 1.
    graph        The graph of population, as SVG.
"""

from .. import Box
from . import lists, readouts
from .camera import clamped
from .credits import Credits
from .editing import widened
from .hand import Pasted
from .player import FULL_RATE
from .workspace import Workspace

# A job that is briefer than this is not worth a progress bar.
_PROGRESS_AFTER_SECONDS = 0.4

_MOST_COMMENT_CHARACTERS = 200_000

# An edge of an outline that is far off the screen is brought in to about this distance, where it is
# still out of sight.
_OFF_SCREEN_PIXELS = 4

_HINTS = {
    "move": "Drag to move the view. Click an object to select it",
    "select": "Click an object, or drag over a rectangle",
    "draw": "Drag to draw. Click a cell to turn it over",
    "line": "Drag from one end of the line to the other",
    "erase": "Drag over cells to erase them",
}


def status_of(workspace: Workspace) -> dict[str, object]:
    """The status to send with a reply."""
    return _StatusWriter(workspace).write()


class _StatusWriter:
    """Makes one status. Each `_add` method adds all that belongs to one part of the page."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._settings = workspace.settings
        self._tab = workspace.tab
        self._player = workspace.tab.player
        self._camera = workspace.tab.viewport.camera
        self._pattern = self._player.version.credited(self._player.scene.pattern)
        self._texts = self._standing_texts()
        self._lists = {"tabs": lists.tabs(workspace)}
        self._shown: list[str] = []
        self._status: dict[str, object] = {
            "texts": self._texts,
            "lists": self._lists,
            "shown": self._shown,
        }

    def write(self) -> dict[str, object]:
        self._add_tool_bar()
        self._add_progress()
        if self._settings.shows_graph:
            self._shown.append("graph")
            self._status["graph"] = self._tab.inquiries.graph(self._camera.width)
        if self._tab.inquiries.is_identifying:
            self._shown.append("identifying")
        self._add_panel()
        return self._status | {
            "tool": self._tab.pointer.tool,
            "theme": self._settings.theme_name,
            "pressed": self._pressed_buttons(),
            "disabled": self._disabled_buttons(),
            "activity": self._activity(),
        }

    def _standing_texts(self) -> dict[str, str]:
        """The texts that the page always shows."""
        player = self._player
        return {
            "name": self._workspace.labels()[self._tab],
            "generation": readouts.on_screen(player.generation),
            "population": readouts.on_screen(player.scene.population),
            "rule": self._pattern.rule,
            "step": readouts.on_screen(player.step),
            "rate": f"{player.rate} a second" if player.rate < FULL_RATE else "",
            "play": "Pause" if player.is_playing else "Play",
            "scale": readouts.scale(self._camera),
            "pointer": readouts.pointer(self._tab),
        }

    def _add_tool_bar(self) -> None:
        """Adds the bar under the picture, which is about whatever the user is working with."""
        hand = self._tab.hand
        pointer = self._tab.pointer
        if piece := hand.piece:
            self._shown += ["held", "piece"]
            # Only a pasted piece can be opened in place of the pattern.
            if isinstance(hand.source, Pasted):
                self._shown.append("pasted")
            grip = pointer.cells_under
            outline = piece.outline.shift(grip.x, grip.y)
            self._texts["piece"] = readouts.piece(piece, outline)
            self._add_outline(outline)
            return
        rule = self._pattern.rule
        has_palette = rule.states > 2 and pointer.tool in ("draw", "line")
        if has_palette:
            self._shown.append("palette")
            self._lists["palette"] = lists.palette(rule, self._settings.theme)
        if hand.box:
            self._shown += ["held", "selected"]
            self._texts["selection"] = readouts.selection(self._tab, hand.box)
            self._add_outline(hand.box)
        elif has_palette:
            name = rule.state_names.get(pointer.state)
            self._texts["hint"] = f"State {pointer.state}: {name}" if name else _HINTS[pointer.tool]
        else:
            self._shown.append("idle")
            self._texts["hint"] = _HINTS[pointer.tool]

    def _add_outline(self, box: Box) -> None:
        camera = self._camera
        near = widened(camera.visible_cells, _OFF_SCREEN_PIXELS * camera.cells_per_pixel)
        left = clamped(box.x, near.x, near.x + near.width - 1)
        top = clamped(box.y, near.y, near.y + near.height - 1)
        right = clamped(box.x + box.width, left + 1, near.x + near.width)
        bottom = clamped(box.y + box.height, top + 1, near.y + near.height)
        self._status["outline"] = camera.canvas().outline(
            Box(left, top, right - left, bottom - top)
        )

    def _add_progress(self) -> None:
        job = self._player.job
        if job and job.elapsed > _PROGRESS_AFTER_SECONDS:
            self._shown.append("progress")
            self._texts["progress"] = readouts.progress(job)
            self._status["progress"] = (job.reached - job.first) / max(job.target - job.first, 1)

    def _add_panel(self) -> None:
        panel = self._settings.panel
        if panel:
            self._shown.append(panel)
        match panel:
            case "open":
                self._add_open_panel()
            case "save":
                self._add_save_panel()
            case "about":
                self._add_about_panel()
            case "selection":
                self._texts["density"] = str(self._settings.fill_percent)

    def _add_open_panel(self) -> None:
        if collection := self._workspace.collection:
            self._shown.append("members")
            self._texts["members"] = lists.heading_of_members(collection)
            self._lists["members"] = lists.members(collection)
        if self._workspace.closed_tabs:
            self._shown.append("closed")
            self._lists["closed"] = lists.closed_tabs(self._workspace)

    def _add_about_panel(self) -> None:
        self._texts["comments"] = "\n".join(self._pattern.comments)[:_MOST_COMMENT_CHARACTERS]
        self._status["tables"] = {
            "facts": readouts.facts(self._tab),
            "identity": self._tab.inquiries.identity(),
        }

    def _add_save_panel(self) -> None:
        credits = Credits.of(self._pattern)
        original = self._player.version.opening.credits
        if any(original) and credits != original:
            self._shown.append("restore")
        # If the credits are too long to send, their fields are hidden. Sending only a part would
        # lose the rest as soon as the user edited it.
        if sum(len(text) for text in credits) <= _MOST_COMMENT_CHARACTERS:
            self._shown.append("credits")
            for field, text in credits._asdict().items():
                self._texts[f"credits-{field}"] = text

    def _pressed_buttons(self) -> list[str]:
        tab = self._tab
        settings = self._settings
        switches = {
            "setting graph": settings.shows_graph,
            "setting light": settings.theme_name == "light",
            "setting lines": settings.shows_lines,
            "setting icons": settings.shows_icons,
            "time trails": self._player.has_trails,
            "time hyperspeed": self._player.has_hyperspeed,
        }
        return [
            f"tabs show {tab.number}",
            f"pointer {tab.pointer.tool}",
            f"pointer state {tab.pointer.state}",
            f"view {tab.viewport.mode}",
            f"panel {settings.panel}",
            f"setting paste {settings.paste_mode}",
            *(event for event, is_on in switches.items() if is_on),
        ]

    def _disabled_buttons(self) -> list[str]:
        player = self._player
        disabled = []
        has_generation_to_reach = player.wanted is not None
        if player.generation == player.first_generation and not has_generation_to_reach:
            disabled += ["time reset", "time back"]
        if not player.history.done and not self._tab.hand.piece:
            disabled.append("time undo")
        if not player.history.undone:
            disabled.append("time redo")
        if self._pattern.rule.states > 2 and not player.has_trails:
            disabled.append("time trails")
        if self._workspace.copied is None:
            disabled.append("cells paste-copied")
        return disabled

    def _activity(self) -> str | None:
        if self._player.is_playing:
            return "playing"
        has_generation_to_reach = self._player.wanted is not None
        is_advancing = self._player.job is not None or has_generation_to_reach
        # An inquiry that has ended during this request needs one more reply to show its answer.
        is_inquiring = self._tab.was_inquiring or self._tab.inquiries.is_busy
        return "waiting" if is_advancing or is_inquiring else None

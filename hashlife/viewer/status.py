"""The viewer's state in words, which is all that the page shows around the picture.

A status is a dictionary that is sent as JSON. Its keys lead to the attributes in page/layout.html:

    texts        The text of each `data-text` and `data-value`, by its name.
    tables       The rows of each `data-table`, by its name.
    shown        The name of each `data-part` that is not hidden.
    pressed      The `data-event` of each button that is drawn pressed.
    disabled     The `data-event` of each button that cannot be pressed.
    tool, theme  The names of the current tool and theme, for the style sheet.
    activity     `playing` or `waiting` if the page must ask again soon, and otherwise None.

`tables` and the following keys are present only while they have something to show:

    palette      The number, name and colour of each state that can be drawn.
    outline      The edges of the selection or the piece, in pixels.
    progress     How far a long advance has come, from 0 to 1.
    graph        The graph of population, as SVG.
"""

from .. import Box, Rule, format_number
from .camera import Camera, clamped
from .controller import Controller
from .credits import Credits
from .jobs import AdvanceJob
from .piece import Piece
from .player import FULL_RATE

# A number is shortened if it has more digits than its place allows. The About panel has room for
# any number.
_SCREEN_DIGITS = 40
_PROGRESS_DIGITS = 21
_ABOUT_DIGITS = 40_000

# A job that is briefer than this is not worth a progress bar.
_PROGRESS_AFTER_SECONDS = 0.4

# A scale is written in full up to this many cells a pixel, and beyond that as a power of two.
_LAST_SCALE_IN_FULL = 8192

_MOST_COMMENT_CHARACTERS = 200_000

# An edge of an outline that is far off the screen is brought in to this distance, where it is still
# out of sight.
_OFF_SCREEN_PIXELS = 2


def status_of(controller: Controller) -> dict[str, object]:
    """The status to send with a reply."""
    return _StatusWriter(controller).write()


class _StatusWriter:
    """Makes one status. Each `_add` method adds all that belongs to one part of the page."""

    def __init__(self, controller: Controller) -> None:
        self._controller = controller
        self._player = controller.player
        self._pointer = controller.pointer
        self._camera = controller.viewport.camera
        self._pattern = self._player.version.credited(self._player.scene.pattern)
        self._texts = self._standing_texts()
        self._shown: list[str] = []
        self._status: dict[str, object] = {"texts": self._texts, "shown": self._shown}

    def write(self) -> dict[str, object]:
        controller = self._controller
        rule = self._pattern.rule
        if rule.states == 2:
            self._shown.append("trails")
        elif self._pointer.tool == "draw" and not self._pointer.piece:
            self._add_palette(rule)
        if self._pointer.piece:
            self._add_piece(self._pointer.piece)
        if self._pointer.selection:
            self._add_selection(self._pointer.selection)
        if self._player.job and self._player.job.elapsed > _PROGRESS_AFTER_SECONDS:
            self._add_progress(self._player.job)
        if controller.shows_graph:
            self._shown.append("graph")
            self._status["graph"] = controller.inquiries.graph()
        if controller.panel:
            self._shown.append(controller.panel)
        if controller.panel == "about":
            self._add_about_panel()
        if controller.panel == "save":
            self._add_save_panel()
        if controller.inquiries.is_identifying:
            self._shown.append("identifying")
        return self._status | {
            "tool": self._pointer.tool,
            "theme": controller.theme,
            "pressed": self._pressed_buttons(),
            "disabled": self._disabled_buttons(),
            "activity": self._activity(),
        }

    def _cell_at_pointer(self) -> Box:
        """The pointer's pixel may show many cells. Their corner, (x, y), stands for them all."""
        return self._pointer.cells_under

    def _standing_texts(self) -> dict[str, str]:
        """The texts that the page always shows."""
        player = self._player
        cell = self._cell_at_pointer()
        return {
            "name": self._pattern.name or "Untitled",
            "generation": _on_screen(player.generation),
            "population": _on_screen(player.scene.population),
            "rule": self._pattern.rule,
            "step": _on_screen(player.step),
            "rate": f"{player.rate} a second" if player.rate < FULL_RATE else "",
            "play": "Pause" if player.is_playing else "Play",
            "scale": _scale(self._camera),
            "pointer": f"x {_on_screen(cell.x)}   y {_on_screen(cell.y)}",
        }

    def _add_palette(self, rule: Rule) -> None:
        names = rule.state_names
        colours = rule.colours
        self._shown.append("palette")
        self._status["palette"] = [
            [state, names.get(state, str(state)), colours[state]] for state in range(1, rule.states)
        ]

    def _add_piece(self, piece: Piece) -> None:
        cell = self._cell_at_pointer()
        box = piece.outline.shift(cell.x, cell.y)
        self._shown.append("piece")
        # Only a pasted piece can be opened in place of the pattern, and the page offers that.
        if piece.open_instead is not None:
            self._shown.append("pasted")
        self._texts["piece"] = _rectangle(box, _SCREEN_DIGITS)
        self._status["outline"] = _outline(self._camera, box)

    def _add_selection(self, selection: Box) -> None:
        count = _on_screen(self._controller.readable_scene().population_in(selection))
        self._shown.append("selection")
        self._texts["selection"] = f"{count} alive in {_rectangle(selection, _SCREEN_DIGITS)}"
        self._status["outline"] = _outline(self._camera, selection)

    def _add_progress(self, job: AdvanceJob) -> None:
        verb = "Stopping at" if job.is_cancelled else "At"
        reached = format_number(job.reached, digits=_PROGRESS_DIGITS)
        target = format_number(job.target, digits=_PROGRESS_DIGITS)
        self._shown.append("progress")
        self._texts["progress"] = f"{verb} generation {reached} of {target}, {job.elapsed:.0f} s"
        self._status["progress"] = (job.reached - job.first) / max(job.target - job.first, 1)

    def _add_about_panel(self) -> None:
        self._texts["comments"] = "\n".join(self._pattern.comments)[:_MOST_COMMENT_CHARACTERS]
        self._status["tables"] = {
            "facts": self._facts(),
            "identity": self._controller.inquiries.identity(),
        }

    def _facts(self) -> dict[str, str]:
        """The About panel's table, which has every number in full."""
        scene = self._player.scene
        box = scene.bounding_box
        facts = {
            "rule": self._pattern.rule,
            "generation": _in_full(self._pattern.generation),
            "population": _in_full(scene.population),
            "bounding box": _rectangle(box, _ABOUT_DIGITS) if box else "empty",
        }
        if selection := self._pointer.selection:
            facts["selection"] = _rectangle(selection, _ABOUT_DIGITS)
            facts["alive in it"] = _in_full(scene.population_in(selection))
        cell = self._cell_at_pointer()
        is_shortened_on_screen = max(abs(cell.x), abs(cell.y)) >= 10**_SCREEN_DIGITS
        if is_shortened_on_screen:
            facts["pointer"] = f"x {_in_full(cell.x)}, y {_in_full(cell.y)}"
        return facts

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
        controller = self._controller
        pressed = [
            f"pointer {self._pointer.tool}",
            f"pointer state {self._pointer.state}",
            f"view {controller.viewport.mode}",
        ]
        if controller.panel:
            pressed.append(f"panel {controller.panel}")
        if controller.shows_graph:
            pressed.append("panel graph")
        if controller.theme == "light":
            pressed.append("theme")
        if self._player.has_trails:
            pressed.append("trails")
        if self._player.has_hyperspeed:
            pressed.append("time hyperspeed")
        return pressed

    def _disabled_buttons(self) -> list[str]:
        player = self._player
        disabled = []
        has_generation_to_reach = player.wanted is not None
        if player.generation == player.first_generation and not has_generation_to_reach:
            disabled += ["time reset", "time back"]
        if not player.history.done:
            disabled.append("time undo")
        if not player.history.undone:
            disabled.append("time redo")
        if self._controller.inquiries.is_identifying:
            disabled.append("panel identify")
        return disabled

    def _activity(self) -> str | None:
        if self._player.is_playing:
            return "playing"
        has_generation_to_reach = self._player.wanted is not None
        is_advancing = self._player.job is not None or has_generation_to_reach
        # An inquiry that has ended during this request needs one more reply to show its answer.
        is_inquiring = self._controller.was_inquiring or self._controller.inquiries.is_busy
        return "waiting" if is_advancing or is_inquiring else None


def _on_screen(number: int) -> str:
    return format_number(number, digits=_SCREEN_DIGITS)


def _in_full(number: int) -> str:
    return format_number(number, digits=_ABOUT_DIGITS)


def _scale(camera: Camera) -> str:
    if camera.pixels_per_cell > 1:
        return f"1 cell = {camera.pixels_per_cell} pixels"
    cells = camera.cells_per_pixel
    if cells == 1:
        return "1 cell = 1 pixel"
    side = f"{cells:,}" if cells <= _LAST_SCALE_IN_FULL else f"2^{cells.bit_length() - 1}"
    return f"1 pixel = {side} × {side} cells"


def _rectangle(box: Box, digits: int) -> str:
    x, y, width, height = (format_number(number, digits=digits) for number in box)
    return f"{width} × {height} at x {x}, y {y}"


def _outline(camera: Camera, box: Box) -> list[int]:
    """The left, top, right and bottom edges of a box of cells, in pixels."""

    def near_screen(edge: int, screen_side: int) -> int:
        return clamped(edge, -_OFF_SCREEN_PIXELS, screen_side + _OFF_SCREEN_PIXELS)

    x, y, width, height = camera.pixels_over(box)
    return [
        near_screen(x, camera.width),
        near_screen(y, camera.height),
        near_screen(x + width, camera.width),
        near_screen(y + height, camera.height),
    ]

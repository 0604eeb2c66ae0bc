"""All that the viewer knows, and what each of the page's events does to it.

An event is a list of words and numbers, such as `["time", "go", "1e18"]` or `["view", "in", 5, 9]`.
Its first word is its subject. page/layout.html shows which control sends which event.

The controller passes each event on to its parts:

- The *player* has the *scene*, which is the generation on show with its measurements. It reaches
  another generation by a *job*, which is long work in another thread.
- The *viewport* has the camera. To *fit* the camera is to make it show the whole pattern.
- The *pointer* has the tool, the selection, and any *piece*. That is some cells that float over the
  pattern until they are dropped, having been pasted or *lifted* from the selection.
- The *inquiries* are jobs that identify the pattern, find its motion, or fill in its graph.
"""

import functools
import re
from collections.abc import Callable
from typing import Literal

from .. import ArgumentError, Box, MemoryLimitError, Pattern, RuleError, parse_number
from . import editing, transfer
from .camera import clamped
from .history import Action
from .inquiries import Inquiries
from .jobs import JobList
from .piece import Piece
from .player import Player
from .pointer import Pixel, Pointer
from .scene import Scene
from .viewport import Viewport

_PANELS = ("open", "save", "about", "locate", "help")

# A pointer that is dragged off the screen goes no further than this, in pixels.
_FURTHEST_PIXEL = 1 << 14

# This many presses of an arrow key pan across the shorter side of the screen.
_PANS_PER_SCREEN = 8

_ARROWS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}
_ZOOM_DOUBLINGS = {"in": 1, "out": -1}

_PASTED_TEXT = "the pasted text"


class Controller:
    """The whole state of one viewer. `handle` changes it, and `catch_up` lets time pass.

    Args:
        at: the generation to go to at once, if it is not the pattern's own.
    """

    def __init__(self, pattern: Pattern, at: int | None = None) -> None:
        self._jobs = JobList()
        self.player = Player(pattern, self._jobs)
        self.viewport = Viewport()
        self.pointer = Pointer(self.player, self.viewport)
        self.inquiries = Inquiries(self.player, self._jobs)
        self.panel: str | None = None
        """The name of the panel that is open."""
        self.shows_graph = False
        self.theme: Literal["dark", "light"] = "dark"
        self.exports: list[transfer.Export] = []
        """The texts that are waiting to be sent to the page."""
        self.was_inquiring = False
        """Whether an inquiry was still running when `catch_up` last began."""
        # While this is set, the camera is fitted to whatever is shown. It is cleared once the
        # player reaches the generation that it wants.
        self._must_fit = True
        # If this is set when the player reaches that generation, and the pattern is out of sight,
        # the camera is fitted to it.
        self._must_keep_sight = False
        if at is not None:
            # `replace` is called only to check `at`, so that a bad one fails here and not in a job.
            self.player.go_to(pattern.replace(generation=at).generation)
            self.player.drive()

    def close(self) -> None:
        self.player.stop_here()
        self._jobs.cancel_all()

    def readable_scene(self) -> Scene:
        """The scene on show, made ready to be read without waiting for any job.

        Threads take turns with an engine. So while a job runs, the scene's `readable` pattern is a
        copy in another engine, if there is the memory for one.
        """
        if not self._jobs.have_all_ended():
            self.player.scene.copy_to_own_engine()
        return self.player.scene

    def open(self, pattern: Pattern, *, is_only_copy: bool = False, is_piece: bool = False) -> None:
        """Shows another pattern, and resets the tools and the camera.

        Args:
            is_only_copy: whether it was drawn or pasted, and so may be in no file.
            is_piece: whether it was meant to be added to the pattern on show, and is opened only
                because that was empty.
        """
        self.player.open(pattern, is_only_copy=is_only_copy, is_piece=is_piece)
        self.pointer.selection = None
        self.pointer.piece = None
        self.pointer.tool = "move"
        self._must_fit = True
        if self.viewport.mode == "follow":
            self.viewport.mode = "still"
        if self.panel == "open":
            self.panel = None

    def catch_up(self, *, may_play: bool = False) -> None:
        """Collects the results of jobs, starts any that are needed, and moves the camera.

        If the viewer is playing, it takes a new step only if `may_play` is true.
        """
        # An inquiry may end at any moment, so we note whether it is running before we look for its
        # answer. In the other order it could end between the two. The reply to the page would then
        # lack the answer, and yet say that there is nothing more to wait for.
        self.was_inquiring = self.inquiries.is_busy
        awaits_motion = self.viewport.mode == "follow" and self.inquiries.is_seeking_motion

        self.player.drive(may_play=may_play)
        scene = self.player.scene
        self.viewport.keep_up(scene, self.inquiries.motion)
        # A camera that follows the pattern may be off it merely because its motion is not yet
        # known. So the pattern is not judged to be lost until that inquiry has ended too.
        has_arrived = not self.player.job and not awaits_motion
        is_lost = has_arrived and self._must_keep_sight and not self.viewport.has_sight_of(scene)
        if self._must_fit or is_lost:
            self.viewport.fit(scene)
        if has_arrived:
            self._must_fit = False
            self._must_keep_sight = False
        self.inquiries.fill_graph(is_shown=self.shows_graph)

    def handle(self, event: object, content: bytes) -> None:
        """Carries out an event. `content` is the file that came with it, if any.

        If memory runs out, it makes room and tries once more.
        """
        try:
            self._on_event(event, content)
            return
        except MemoryLimitError:
            if not self.player.make_room():
                raise
        # This is outside the `except` block, as the error's traceback would pin patterns in memory.
        self._on_event(event, content)

    def _on_event(self, event: object, content: bytes) -> None:
        match event:
            case ["time", "undo"] if self.pointer.piece:
                self.pointer.put_back()
            case ["time", *rest]:
                self._on_time(rest)
            case ["view", *rest]:
                self._on_view(rest)
            case ["pointer", *rest]:
                self._on_pointer(rest)
            case ["piece", *rest]:
                self._on_piece(rest)
            case ["cells", *rest]:
                self._on_cells(rest, content)
            case ["panel", *rest]:
                self._on_panel(rest)
            case ["credits", "name" | "author" | "description" as field, str(text)]:
                self.player.set_credit(field, text)
            case ["credits", "restore"]:
                self.player.restore_credits()
            case ["theme"]:
                self.theme = "light" if self.theme == "dark" else "dark"
            case ["trails"]:
                self.player.toggle_trails()
            case ["escape"]:
                self._escape()
            case _:
                raise _unknown_event()

    def _escape(self) -> None:
        """Handles the Escape key, which ends only the first of these things that is under way."""
        if self.pointer.piece:
            self.pointer.put_back()
        elif self.inquiries.is_identifying:
            self.inquiries.cancel_identifying()
        elif self.player.job or self.player.is_playing:
            self.player.stop()
        elif self.panel:
            self.panel = None
        else:
            self.pointer.selection = None

    def _put_back_if_lifted(self) -> None:
        """Puts back any lifted piece, because the pattern that it came from is about to change."""
        # A piece's `source` is the selection that it was lifted from, or None if it was pasted.
        if self.pointer.piece and self.pointer.piece.source:
            self.pointer.put_back()

    def _on_panel(self, event: list[object]) -> None:
        match event:
            case ["graph"]:
                self.shows_graph = not self.shows_graph
            case ["identify"]:
                self.inquiries.identify(selection=None)
                self.panel = "about"
            case ["identify-selection"]:
                self.inquiries.identify(self.pointer.selection)
                self.panel = "about"
            case ["cancel"]:
                self.inquiries.cancel_identifying()
            case [str(name)] if name in _PANELS:
                self.panel = None if self.panel == name else name
            case _:
                raise _unknown_event()

    def _on_time(self, event: list[object]) -> None:
        self._put_back_if_lifted()
        player = self.player
        match event:
            case ["play"] if not player.is_playing:
                player.play()
            case ["play" | "stop"]:
                player.stop()
            case ["next"]:
                player.go_by(1)
            case ["step"]:
                player.go_by(player.step)
            case ["back"]:
                player.go_by(-player.step)
            case ["faster"]:
                player.speed_up()
            case ["slower"]:
                player.slow_down()
            case ["by", str(text)]:
                player.set_step(parse_number(text))
            case ["hyperspeed"]:
                player.toggle_hyperspeed()
            case ["reset"]:
                self._jump(player.first_generation)
            case ["go", str(text)] if text.lstrip().startswith(("+", "-")):
                self._jump(player.generation + parse_number(text))
            case ["go", str(text)]:
                self._jump(parse_number(text))
            case ["undo"]:
                self._undo_or_redo(player.undo)
            case ["redo"]:
                self.pointer.put_back()
                self._undo_or_redo(player.redo)
            case _:
                raise _unknown_event()

    def _jump(self, generation: int) -> None:
        """Goes to a generation. If the pattern is in sight now, the camera keeps it in sight."""
        self._must_keep_sight = self.viewport.has_sight_of(self.readable_scene())
        self.player.go_to(generation)

    def _undo_or_redo(self, method: Callable[[], Action | None]) -> None:
        """Calls the player's `undo` or `redo`, and decides what the camera is to do about it."""
        self.pointer.release()
        had_sight = self.viewport.has_sight_of(self.readable_scene())
        action = method()  # This is the kind of action that was undone or redone, if any was.
        self._must_fit = action == "open"
        # If it was an edit, the camera stays, so that the user sees what has changed.
        self._must_keep_sight = had_sight and action != "edit"

    def _on_view(self, event: list[object]) -> None:
        viewport = self.viewport
        self._must_fit = False
        match event:
            case ["fit"]:
                viewport.fit(self.player.scene)
            case ["keep-fitted"]:
                viewport.toggle("keep-fitted", self.readable_scene())
            case ["follow"]:
                viewport.toggle("follow", self.readable_scene())
                if viewport.mode == "follow":
                    self.inquiries.seek_motion(self.pointer.selection)
                    self.pointer.selection = None
            case [str(arrow)] if arrow in _ARROWS:
                right, down = _ARROWS[arrow]
                pixels = min(viewport.camera.width, viewport.camera.height) // _PANS_PER_SCREEN
                viewport.pan(right * pixels, down * pixels)
            case ["pan", int(right), int(down)]:
                viewport.pan(*_pixel(right, down))
            case ["in" | "out" as way]:
                column, row = viewport.camera.centre
                viewport.zoom(_ZOOM_DOUBLINGS[way], column, row, self.readable_scene())
            case ["in" | "out" as way, int(x), int(y)]:
                column, row = _pixel(x, y)
                viewport.zoom(_ZOOM_DOUBLINGS[way], column, row, self.readable_scene())
            case ["locate", str(text)]:
                self._locate(text)
            case _:
                raise _unknown_event()

    def _locate(self, text: str) -> None:
        """Centres the cell X,Y, or fits and selects the rectangle X,Y,W,H."""
        numbers = _parse_place(text)
        if len(numbers) == 2:
            x, y = numbers
            self.viewport.place(self.viewport.camera.centred_on(Box(x, y, 1, 1)))
        else:
            box = Box(*numbers)
            if box.width < 1 or box.height < 1:
                raise ArgumentError("a selection's width and height must be at least 1")
            self.viewport.place(self.viewport.camera.fitted_to(box))
            self.pointer.put_back()
            self.pointer.selection = box
        self.panel = None

    def _on_pointer(self, event: list[object]) -> None:
        pointer = self.pointer
        match event:
            case ["press", int(x), int(y), "plain" | "shift" | "other-button" as manner]:
                self._must_fit = False
                pointer.press(_pixel(x, y), manner)
            case ["at", int(x), int(y)]:
                pointer.move(_pixel(x, y))
            case ["release"]:
                pointer.release()
            case ["cancel"]:
                pointer.cancel_gesture()
            case ["move" | "select" | "draw" | "erase" as tool]:
                pointer.tool = tool
            case ["state", str(number)]:
                pointer.chosen_state = max(parse_number(number), 1)
            case ["all"]:
                pointer.put_back()
                pointer.selection = self.player.scene.extent
            case ["none"]:
                pointer.selection = None
            case _:
                raise _unknown_event()

    def _on_piece(self, event: list[object]) -> None:
        pointer = self.pointer
        pattern = self.player.scene.pattern
        match event:
            case [str(arrow)] if arrow in _ARROWS:
                dx, dy = _ARROWS[arrow]
                pointer.change_piece(lambda piece: piece.moved(dx, dy))
            case ["flip_x" | "flip_y" | "rot90" | "rot270" as name]:
                pointer.change_piece(lambda piece: piece.transformed(name))
            case ["advance"] if pointer.selection and pattern.rule.bounds():
                # The rule has a bounded grid, whose edges affect the selected cells. A piece has no
                # grid, so the cells are advanced in place instead.
                selected = pattern.crop(pointer.selection)
                others = editing.without_cells(pattern, selected)
                self.player.edit(others | editing.next_phase(selected))
            case ["advance"]:
                pointer.change_piece(Piece.advanced)
            case ["drop"]:
                pointer.drop()
            case ["open"] if pointer.piece and pointer.piece.open_instead:
                pointer.piece.open_instead()
            case _:
                raise _unknown_event()

    def _on_cells(self, event: list[object], content: bytes) -> None:
        self._put_back_if_lifted()
        pattern = self.player.scene.pattern
        match event:
            case ["new"]:
                self.open(editing.emptied(pattern).replace(generation=0, name="", comments=[]))
                self.pointer.tool = "draw"
            case ["file", str(name)]:
                opened = transfer.read(content, name, pattern.engine)
                self.open(opened.replace(name=opened.name or name))
            case ["open"]:
                self.open(transfer.read(content, _PASTED_TEXT, pattern.engine), is_only_copy=True)
            case ["paste"]:
                pasted = transfer.read(content, _PASTED_TEXT, pattern.engine, beside=pattern)
                self._paste(pasted, is_only_copy=True)
            case ["catalogue", str(name)]:
                self._paste(transfer.from_catalogue(name, pattern.engine), is_only_copy=False)
            case ["rule", str(text)]:
                self._change_rule(text)
            case ["clear"]:
                self.player.edit(editing.without_box(pattern, self._required_selection()))
            case ["cut"]:
                selection = self._required_selection()
                self._export("rle", "clipboard", selection)
                self.player.edit(editing.without_box(pattern, selection))
            case ["crop"]:
                self.player.edit(pattern.crop(self._required_selection()))
            case ["fill"]:
                selection = self._required_selection()
                self.player.edit(editing.filled_at_random(pattern, selection, self.pointer.state))
            case ["copy"]:
                self._export("rle", "clipboard", self.pointer.selection)
            case ["download", "rle" | "mc" as format]:
                self._export(format, "file")
            case ["download-selection"]:
                self._export("rle", "file", self._required_selection())
            case _:
                raise _unknown_event()

    def _required_selection(self) -> Box:
        if self.pointer.selection is None:
            raise ArgumentError("nothing is selected; drag with the Select tool first")
        return self.pointer.selection

    def _change_rule(self, text: str) -> None:
        pattern = self.player.scene.pattern
        changed = editing.in_rule(pattern, text)
        if changed == pattern:
            return
        self.pointer.put_back()
        self.player.edit(changed)
        # If the new rule brings a different bounded grid, the camera is fitted to that.
        grid = changed.rule.bounds()
        self._must_fit = grid is not None and grid != pattern.rule.bounds()

    def _paste(self, new: Pattern, *, is_only_copy: bool) -> None:
        """Floats new cells over the pattern as a piece.

        If the pattern is empty they are opened in its place, unless it is on a bounded grid and
        they are not.
        """
        pattern = self.player.scene.pattern
        would_lose_grid = pattern.rule.bounds() and not new.rule.bounds()
        if not pattern and not would_lose_grid:
            self.open(new, is_only_copy=is_only_copy, is_piece=True)
            return
        try:
            piece = Piece.pasted(new, pattern)
        except RuleError:
            raise RuleError(
                f"the pasted cells have states that {pattern.rule} lacks; change the rule, or "
                "use Open this text, under Open"
            ) from None
        # A piece has no grid, so its rule is compared with `on_plane`, the rule without its grid.
        if piece.cells.rule != new.rule.on_plane:
            self.player.notices.append(f"These cells now follow {pattern.rule}, not {new.rule}")
        open_instead = functools.partial(self.open, new, is_only_copy=is_only_copy)
        self.pointer.piece = piece._replace(open_instead=open_instead)
        self.pointer.selection = None
        self.panel = None

    def _export(self, format: str, purpose: transfer.Purpose, part: Box | None = None) -> None:
        """Queues the text of a part of the pattern for the page, or by default of all of it."""
        # `credited` adds any name, author and description that the user has typed.
        pattern = self.player.version.credited(self.readable_scene().readable)
        if part:
            pattern = pattern.crop(part)
        title = self.player.title
        export = transfer.exported(pattern, title, format, purpose, is_part=part is not None)
        self.exports.append(export)


def _parse_place(text: str) -> list[int]:
    """The two or four numbers of a text such as `-20,1e6`, `(3, 4)` or `1,000 2,000`."""
    # The text is *spaced* if it has a space after a comma or a semicolon, or between two numbers.
    # Only spaces then separate the numbers, and a comma with no space after it is within a number.
    is_spaced = re.search(r"[,;]\s|\d\s+-?\d", text)
    separator = r"[,;]?\s+" if is_spaced else ","
    words = re.split(separator, text.strip("() "))
    # A leading zero shows that a number such as 1,000 has been split.
    has_split_number = any(re.match(r"0\d", word) for word in words)
    if len(words) not in (2, 4) or has_split_number:
        raise ArgumentError("give X,Y for a cell, or X,Y,W,H for a rectangle, as in -20,1e6")
    return [parse_number(word) for word in words]


def _pixel(x: int, y: int) -> Pixel:
    """A place or a distance that the page sent, kept within reach of the screen."""
    return Pixel(
        clamped(x, -_FURTHEST_PIXEL, _FURTHEST_PIXEL), clamped(y, -_FURTHEST_PIXEL, _FURTHEST_PIXEL)
    )


def _unknown_event() -> ArgumentError:
    return ArgumentError("the page sent something that this viewer does not know; reload it")

"""All that the viewer knows, and what each of the page's events does to it."""

import functools
import re
from typing import Any, Literal

from .. import ArgumentError, Box, MemoryLimitError, Pattern, RuleError, parse_number
from . import editing
from .inquiries import Inquiries
from .jobs import Job
from .piece import Piece
from .player import Player
from .pointer import Pointer
from .scene import Scene
from .viewport import Viewport

_PANELS = ("open", "save", "about", "locate", "help")

# A pointer that is dragged off the screen goes no further than this, in pixels.
_FURTHEST_PIXEL = 1 << 14

_PANS_A_SCREEN = 8
_ARROWS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}


class Controller:
    def __init__(self, pattern: Pattern, at: int | None = None) -> None:
        self._jobs: list[Job[Any]] = []
        self.player, self.viewport = Player(pattern, self._note_job), Viewport()
        self.pointer = Pointer(self.player, self.viewport)
        self.inquiries = Inquiries(self.player, self._note_job)
        self.panel: str | None = None
        self.shows_graph = self.is_inquiring = False
        self.notices = self.player.notices
        self.exports: list[editing.Export] = []
        self.theme: Literal["dark", "light"] = "dark"
        # Until the player has arrived, the camera may owe a fit to the pattern: either in any case,
        # or only if it has lost sight of the pattern.
        self._owes_fit, self._owes_sight = True, False
        if at is not None:
            # The library checks that it is a generation, so that no leap's thread is left to fail.
            self.player.go_to(pattern.replace(generation=at).generation)
            self.player.drive()

    def _note_job(self, job: Job[Any]) -> None:
        self._jobs = [*(other for other in self._jobs if not other.has_ended()), job]

    def close(self) -> None:
        self.player.halt()
        for job in self._jobs:
            job.is_cancelled = True

    def readable_scene(self) -> Scene:
        """The scene, clear of any job that is using its engine."""
        if not all(job.has_ended() for job in self._jobs):
            self.player.scene.withdraw()
        return self.player.scene

    def open(self, pattern: Pattern, *, is_only_copy: bool = False, is_piece: bool = False) -> None:
        self.player.open(pattern, is_only_copy=is_only_copy, is_piece=is_piece)
        self.pointer.selection, self.pointer.piece, self._owes_fit = None, None, True
        self.pointer.tool = "move"
        if self.viewport.mode == "follow":
            self.viewport.mode = "still"
        if self.panel == "open":
            self.panel = None

    def catch_up(self, *, may_play: bool = False) -> None:
        player, viewport = self.player, self.viewport
        # This is asked first, lest an answer come too late to be shown and too soon to be awaited.
        self.is_inquiring = self.inquiries.is_busy
        # Until the motion is known, a camera that follows may be astray without being lost.
        is_astray = viewport.mode == "follow" and self.inquiries.is_seeking_motion
        player.drive(may_play=may_play)
        viewport.keep_up(player.scene, self.inquiries.motion)
        has_arrived = not player.leap and not is_astray
        is_lost = self._owes_sight and has_arrived and not viewport.has_sight_of(player.scene)
        if self._owes_fit or is_lost:
            viewport.fit(player.scene)
        if has_arrived:
            self._owes_fit = self._owes_sight = False
        self.inquiries.fill_graph(self.shows_graph)

    def handle(self, event: list[object], content: bytes) -> None:
        """An event is a name and its arguments. `content` is the file that came with it, if any."""
        try:
            return self._on_event(event, content)
        except MemoryLimitError:
            if not self.player.make_room():
                raise
        return self._on_event(event, content)

    def _on_event(self, event: list[object], content: bytes) -> None:
        match event:
            case ["time", "undo"] if self.pointer.piece:
                self.pointer.put_back()
            case ["time", *rest]:
                # A lifted piece is of the generation on show, and a pasted one of none.
                if (piece := self.pointer.piece) and (piece.source or rest == ["redo"]):
                    self.pointer.put_back()
                self._on_time(rest)
            case ["view", *rest]:
                self._on_view(rest)
            case ["pointer", *rest]:
                self._on_pointer(rest)
            case ["cells", *rest]:
                self._on_cells(rest, content)
            case ["piece", *rest]:
                self._on_piece(rest)
            case ["credits", "name" | "author" | "description" as field, str(text)]:
                self.player.set_credit(field, text)
            case ["credits", "restore"]:
                self.player.restore_credits()
            case ["theme"]:
                self.theme = "light" if self.theme == "dark" else "dark"
            case ["trails"]:
                self.player.toggle_trails()
            case ["panel", "graph"]:
                self.shows_graph = not self.shows_graph
            case ["panel", "identify" | "identify-selection" as what]:
                self.inquiries.identify(None if what == "identify" else self.pointer.selection)
                self.panel = "about"
            case ["panel", "cancel"]:
                self.inquiries.cancel()
            case ["panel", str(name)] if name in _PANELS:
                self.panel = None if self.panel == name else name
            case ["escape"] if self.pointer.piece:
                self.pointer.put_back()
            case ["escape"] if self.inquiries.is_identifying:
                self.inquiries.cancel()
            case ["escape"] if self.player.leap or self.player.is_playing:
                self.player.stop()
            case ["escape"] if self.panel:
                self.panel = None
            case ["escape"]:
                self.pointer.selection = None
            case _:
                raise _unknown()

    def _on_time(self, event: list[object]) -> None:
        player = self.player
        match event:
            case ["play"] if not player.is_playing:
                player.play()
            case ["play" | "stop"]:
                player.stop()
            case ["next"]:
                player.go_by(1)
            case ["step" | "back" as way]:
                player.go_by(player.step if way == "step" else -player.step)
            case ["faster" | "slower" as way]:
                player.change_speed(1 if way == "faster" else -1)
            case ["by", str(text)]:
                player.set_step(parse_number(text))
            case ["hyperspeed"]:
                player.has_hyperspeed = not player.has_hyperspeed
                if player.has_hyperspeed:
                    player.play()
            case ["reset"]:
                self._jump(player.first_generation)
            case ["go", str(text)]:
                is_relative = text.lstrip().startswith(("+", "-"))
                self._jump(parse_number(text) + player.generation * is_relative)
            case ["undo" | "redo" as way]:
                self.pointer.release()
                had_sight = self.viewport.has_sight_of(self.readable_scene())
                deed = player.retrace(backwards=way == "undo")
                self._owes_fit, self._owes_sight = deed == "open", had_sight and deed != "edit"
            case _:
                raise _unknown()

    def _jump(self, generation: int) -> None:
        self._owes_sight = self.viewport.has_sight_of(self.readable_scene())
        self.player.go_to(generation)

    def _on_view(self, event: list[object]) -> None:
        viewport, camera = self.viewport, self.viewport.camera
        self._owes_fit = False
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
                stride = min(camera.width, camera.height) // _PANS_A_SCREEN
                viewport.pan(*(stride * sign for sign in _ARROWS[arrow]))
            case ["pan", int(right), int(down)]:
                viewport.pan(*_pixel(right, down))
            case ["in" | "out" as way]:
                viewport.zoom(1 if way == "in" else -1, *camera.centre, self.readable_scene())
            case ["in" | "out" as way, int(x), int(y)]:
                viewport.zoom(1 if way == "in" else -1, *_pixel(x, y), self.readable_scene())
            case ["locate", str(text)]:
                self._locate(text)
            case _:
                raise _unknown()

    def _locate(self, text: str) -> None:
        # If spaces part the numbers, any other comma is within one.
        words = re.split(
            r"[,;]?\s+" if re.search(r"[,;]\s|\d\s+-?\d", text) else ",", text.strip("() ")
        )
        if len(words) not in (2, 4) or any(re.match(r"0\d", word) for word in words):
            raise ArgumentError("give X,Y for a cell, or X,Y,W,H for a rectangle, as in -20,1e6")
        camera, is_rectangle = self.viewport.camera, len(words) == 4
        box = Box(*map(parse_number, [*words, "1", "1"][:4]))
        if box.width < 1 or box.height < 1:
            raise ArgumentError("a selection's width and height must be at least 1")
        self.viewport.place(camera.fitted_to(box) if is_rectangle else camera.centred_on(box))
        if is_rectangle:
            self.pointer.put_back()
            self.pointer.selection = box
        self.panel = None

    def _on_pointer(self, event: list[object]) -> None:
        pointer = self.pointer
        match event:
            case ["press", int(x), int(y), str(manner)]:
                self._owes_fit = False
                pointer.press(_pixel(x, y), manner)
            case ["at", int(x), int(y)]:
                pointer.move(_pixel(x, y))
            case ["release"]:
                pointer.release()
            case ["leave"]:
                pointer.take_back()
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
                raise _unknown()

    def _on_piece(self, event: list[object]) -> None:
        pointer, now = self.pointer, self.player.scene.pattern
        match event:
            case [str(arrow)] if arrow in _ARROWS:
                pointer.change(lambda piece: piece.moved(*_ARROWS[arrow]))
            case ["flip_x" | "flip_y" | "rot90" | "rot270" as way]:
                pointer.change(lambda piece: piece.turned(way))
            case ["advance"] if pointer.selection and now.rule.bounds():
                part = now.crop(pointer.selection)  # Unlike a piece, it feels the grid's edges.
                rest = editing.without_cells(now, part)
                self.player.edit(rest | editing.next_phase(part))
            case ["advance"]:
                pointer.change(Piece.advanced)
            case ["drop"]:
                pointer.drop()
            case ["open"] if pointer.piece and pointer.piece.open_instead:
                pointer.piece.open_instead()
            case _:
                raise _unknown()

    def _on_cells(self, event: list[object], content: bytes) -> None:
        if self.pointer.piece and self.pointer.piece.source:
            self.pointer.put_back()
        pattern, selection = self.player.scene.pattern, self.pointer.selection
        match event:
            case ["catalogue", str(name)]:
                self._bring(editing.from_catalogue(name, pattern.engine), is_only_copy=False)
            case ["new"]:
                self.open(pattern.crop(None).replace(generation=0, name="", comments=[]))
                self.pointer.tool = "draw"
            case ["file", str(name)]:
                opened = editing.read(content, name, pattern.engine)
                self.open(opened.replace(name=opened.name or name))
            case ["open"]:
                opened = editing.read(content, "the pasted text", pattern.engine)
                self.open(opened, is_only_copy=True)
            case ["paste"]:
                pasted = editing.read(content, "the pasted text", pattern.engine, beside=pattern)
                self._bring(pasted, is_only_copy=True)
            case ["rule", str(text)]:
                if (changed := editing.in_rule(pattern, text)) != pattern:
                    self.pointer.put_back()
                    self.player.edit(changed)
                    self._owes_fit = changed.rule.bounds() not in (None, pattern.rule.bounds())
            case ["clear" | "cut" as way] if selection:
                if way == "cut":
                    self._export("rle", "clipboard", selection)
                self.player.edit(editing.without_cells(pattern, pattern.crop(selection)))
            case ["crop"] if selection:
                self.player.edit(pattern.crop(selection))
            case ["fill"] if selection:
                self.player.edit(editing.filled_at_random(pattern, selection, self.pointer.state))
            case ["copy"]:
                self._export("rle", "clipboard", selection)
            case ["download", "rle" | "mc" as format]:
                self._export(format, "file", None)
            case ["download-selection"] if selection:
                self._export("rle", "file", selection)
            case ["clear" | "cut" | "crop" | "fill" | "download-selection"]:
                raise ArgumentError("nothing is selected; drag with the Select tool first")
            case _:
                raise _unknown()

    def _bring(self, new: Pattern, *, is_only_copy: bool) -> None:
        """It floats over the pattern, or replaces one that has no cells and no grid to keep."""
        pattern = self.player.scene.pattern
        open_instead = functools.partial(self.open, new, is_only_copy=is_only_copy)
        if not pattern and (new.rule.bounds() or not pattern.rule.bounds()):
            self.open(new, is_only_copy=is_only_copy, is_piece=True)
            return
        try:
            piece = Piece.brought(new, pattern)._replace(open_instead=open_instead)
        except RuleError:
            raise RuleError(
                f"the pasted cells have states that {pattern.rule} lacks; change the rule, or "
                "use Open this text, under Open"
            ) from None
        if piece.cells.rule != new.rule.on_plane:
            self.notices.append(f"These cells now follow {pattern.rule}, not {new.rule}")
        self.pointer.piece, self.pointer.selection, self.panel = piece, None, None

    def _export(self, format: str, purpose: str, part: Box | None) -> None:
        pattern = self.player.line.credited(self.readable_scene().to_read)
        pattern = pattern.crop(part) if part else pattern
        self.exports.append(
            editing.exported(pattern, self.player.title, format, purpose, is_part=bool(part))
        )


def _pixel(x: int, y: int) -> tuple[int, int]:
    x, y = (min(max(place, -_FURTHEST_PIXEL), _FURTHEST_PIXEL) for place in (x, y))
    return x, y


def _unknown() -> ArgumentError:
    return ArgumentError("the page sent something that this viewer does not know; reload it")

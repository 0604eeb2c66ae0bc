"""All that the viewer knows, and what each of the page's events does to it."""

from __future__ import annotations

from typing import Any

from .. import ArgumentError, Box, MemoryLimitError, Pattern, format_number, parse_number
from . import editing
from .inquiries import Inquiries
from .jobs import Job
from .player import Player
from .pointer import Pointer
from .scene import Scene
from .viewport import Viewport

_PANELS = ("open", "save", "about", "place", "help")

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
        # RLE has no margins, so the box of the cells last copied is kept with its selection.
        self._copied: dict[Box | None, Box | None] = {}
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

    def open(self, pattern: Pattern, *, is_only_copy: bool = False) -> None:
        self.player.open(pattern, is_only_copy=is_only_copy)
        self.pointer.selection, self._owes_fit = None, True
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
            case ["time", *rest]:
                self._on_time(rest)
            case ["view", *rest]:
                self._on_view(rest)
            case ["pointer", *rest]:
                self._on_pointer(rest)
            case ["cells", *rest]:
                self._on_cells(rest, content)
            case ["panel", "graph"]:
                self.shows_graph = not self.shows_graph
            case ["panel", "identify"]:
                self.inquiries.identify()
                self.panel = "about"
            case ["panel", str(name)] if name in _PANELS:
                self.panel = None if self.panel == name else name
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
            case ["place", str(x), str(y), str(width), str(height)]:
                self._go_to_place(x, y, width.strip(), height.strip())
            case _:
                raise _unknown()

    def _go_to_place(self, x: str, y: str, width: str, height: str) -> None:
        camera, is_rectangle = self.viewport.camera, bool(width or height)
        size = (width, height) if is_rectangle else ("1", "1")
        box = Box(*map(parse_number, (x, y, *size)))
        if box.width < 1 or box.height < 1:
            raise ArgumentError("a selection's width and height must be at least 1")
        self.viewport.place(camera.fitted_to(box) if is_rectangle else camera.centred_on(box))
        if is_rectangle:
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
            case ["all"]:
                pointer.selection = self.player.scene.box
            case ["none"]:
                pointer.selection = None
            case _:
                raise _unknown()

    def _on_cells(self, event: list[object], content: bytes) -> None:
        pattern, selection = self.player.scene.pattern, self.pointer.selection
        match event:
            case ["catalogue", str(name)]:
                self.open(editing.from_catalogue(name, pattern.engine))
            case ["new"]:
                self.open(Pattern.from_cells([], pattern.rule, engine=pattern.engine))
                self.pointer.tool = "draw"
            case ["file", str(name)]:
                opened = editing.read(content, name, pattern.engine)
                self.open(opened.replace(name=opened.name or name))
            case ["paste" | "open" | "add" as way]:
                pasted = editing.read(content, "the pasted text", pattern.engine)
                if way == "add" or (way == "paste" and selection):
                    self._add(pasted)
                else:
                    self.open(pasted, is_only_copy=True)
                    if way == "paste" and pattern:
                        self.notices.append(
                            "Opened the pasted pattern. To add it to the one before instead, "
                            "Undo, drag a selection, and paste again"
                        )
            case ["clear"] if selection:
                self.player.edit(editing.without_cells(pattern, pattern.crop(selection)))
            case ["copy"]:
                self._export("rle", "clipboard", selection)
            case ["download", "rle" | "mc" as format]:
                self._export(format, "file", None)
            case ["download-selection"] if selection:
                self._export("rle", "file", selection)
            case ["clear" | "download-selection"]:
                raise ArgumentError("nothing is selected; drag with the Select tool first")
            case _:
                raise _unknown()

    def _add(self, piece: Pattern) -> None:
        pattern, camera = self.player.scene.pattern, self.viewport.camera
        if piece.rule != pattern.rule:
            self.notices.append(f"The pasted cells now follow {pattern.rule}, not {piece.rule}")
        centre = camera.cells_under(*camera.centre)
        frame = self._copied.get(piece.bounding_box) or piece.bounding_box or centre
        place = editing.place_for(frame, self.pointer.selection, centre)
        piece = piece.replace(rule=piece.rule.on_plane).shift(place.x - frame.x, place.y - frame.y)
        piece = editing.in_place_of(piece, pattern)
        self.player.edit(editing.with_cells(pattern, piece))
        self.pointer.selection, self.panel = place, None
        self.notices.append(f"Pasted {format_number(piece.population)} cells into the pattern")

    def _export(self, format: str, purpose: str, part: Box | None) -> None:
        pattern = self.readable_scene().to_read
        pattern = pattern.crop(part) if part else pattern
        self.exports.append(editing.exported(pattern, format, purpose, is_part=bool(part)))
        if purpose == "clipboard":
            self._copied = {pattern.bounding_box: part}


def _pixel(x: int, y: int) -> tuple[int, int]:
    x, y = (min(max(place, -_FURTHEST_PIXEL), _FURTHEST_PIXEL) for place in (x, y))
    return x, y


def _unknown() -> ArgumentError:
    return ArgumentError("the page sent something that this viewer does not know; reload it")

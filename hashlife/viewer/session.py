"""One conversation with a page, over HTTP or through a notebook alike.

A request has the page's `size`, its `events`, and the frame and the spare copy that it has already.
A reply has the status, and describes the buffers that follow it: a frame, and any exports.
"""

import contextlib
import threading
from collections.abc import Iterator
from typing import Any

from .. import ArgumentError, Box, HashlifeError, LimitError, Pattern, collect_warnings
from . import editing
from .controller import Controller
from .frame import frame_of
from .status import status_of

_LONGEST_SIDE = 8192

Reply = tuple[dict[str, Any], list[bytes]]


class Session:
    def __init__(self, pattern: Pattern, at: int | None = None) -> None:
        self._controller, self._lock = Controller(_checked(pattern), at), threading.RLock()
        self._errors: list[str] = []
        self._last_frame: tuple[object, int] = None, 0

    @property
    def pattern(self) -> Pattern:
        with self._lock:
            with self._reporting():
                self._controller.player.drive()
            player = self._controller.player
            return player.line.credited(player.scene.pattern)

    @property
    def selection(self) -> Box | None:
        return self._controller.pointer.selection

    @property
    def edits(self) -> list[Pattern]:
        with self._lock:
            player = self._controller.player
            return player.history.last_edits(player.line)

    def open(self, pattern: Pattern) -> None:
        with self._lock:
            self._controller.open(_checked(pattern))

    def close(self) -> None:
        with self._lock:
            self._controller.close()

    def exchange(self, request: object, content: bytes = b"") -> Reply:
        """Only a malformed request raises. Whatever else fails is a message for the page."""
        match request:
            case {"size": [int(width), int(height)], "events": list(events)}:
                size = (min(max(side, 1), _LONGEST_SIDE) for side in (width, height))
            case _:
                raise ArgumentError("a request has a size and a list of events")
        assert isinstance(request, dict)
        with self._lock:
            controller = self._controller
            controller.viewport.resize(*size)
            for event in events:
                with self._reporting():
                    controller.catch_up()
                with self._reporting(), collect_warnings() as warnings:
                    controller.handle(event, content)
                    controller.notices += warnings
            with self._reporting():
                controller.catch_up(may_play=True)
            return self._reply(request.get("frame"), request.get("spare"), bool(events))

    @contextlib.contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except HashlifeError as error:
            self._errors.append(str(error))
        except MemoryError:
            self._errors.append("the machine is out of memory; free some, or lower --memory")

    def _reply(self, seen: object, spare: object, had_events: bool) -> Reply:
        controller, scene = self._controller, self._controller.player.scene
        reply: dict[str, Any] = {}
        buffers = []
        # A frame that fails is not tried again until something has changed.
        key = reply["frame"] = self._frame_serial()
        with self._reporting():
            if key != seen:
                reply["picture"], pixels = frame_of(controller)
                buffers.append(pixels)
        with self._reporting():
            reply["status"] = status_of(controller)
        if spare is not None and spare != scene.serial and self._is_time_for_spare(had_events):
            reply["spare"] = scene.serial
            # The user has not asked for this copy, and so is not warned about it.
            with contextlib.suppress(LimitError), collect_warnings():
                purpose = "edited" if self._shows_an_edit() else "shown"
                player = controller.player
                copy = player.line.credited(scene.to_read)
                controller.exports.append(editing.exported(copy, player.title, "mc", purpose))
        reply["exports"] = [{"purpose": e.purpose, "name": e.name} for e in controller.exports]
        buffers += [each.content for each in controller.exports]
        reply["errors"], reply["notices"] = self._errors, controller.notices.copy()
        self._errors, controller.exports = [], []
        controller.notices.clear()
        return reply, buffers

    def _frame_serial(self) -> int:
        (view, serial), controller = self._last_frame, self._controller
        piece = controller.pointer.piece
        now = controller.player.scene.serial, controller.viewport.camera, controller.theme
        if view != (latest := (now, piece and (controller.pointer.under, piece))):
            self._last_frame = latest, serial + 1
        return self._last_frame[1]

    def _is_time_for_spare(self, had_events: bool) -> bool:
        """The page keeps a copy in case the server stops: after an edit, and when all is quiet."""
        player = self._controller.player
        if player.leap or player.is_playing or self._controller.pointer.gesture:
            return False
        return not had_events or self._shows_an_edit()

    def _shows_an_edit(self) -> bool:
        player = self._controller.player
        return player.line.is_only_copy and player.scene.pattern is player.line.origin


def _checked(pattern: Pattern) -> Pattern:
    if not isinstance(pattern, Pattern):
        raise ArgumentError(f"expected a Pattern, not {type(pattern).__name__}; load it first")
    return pattern

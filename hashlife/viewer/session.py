"""One conversation with a page, which is the same over HTTP as through a notebook.

A *scene* is one generation that is on show, and a *frame* is a picture of it. Each has a *serial*,
a number that tells it from all earlier ones. An *export* is a pattern's text on its way to the
page. The page may keep one as a *spare copy*, which the user is offered if the server stops.

The page sends a request, and waits for its reply before it sends the next. A request has:

    size     The width and height of the picture, in pixels.
    events   What the user has done since the last request. See controller.py.
    frame    The serial of the frame that the page has, if it has one.
    spare    The serial of the scene that the page has a spare copy of. It is 0 if the page has none
             yet, and None if it keeps none.

A reply is some fields and a list of buffers. The buffers are the bytes of any new frame, and then
of each export. The fields are:

    frame    The serial of the frame that is now current.
    picture  The layout of that frame, unless the page has it already. See frame.py.
    status   The words around the picture. See status.py.
    spare    The serial of the scene on show, if the page's spare copy has just been renewed.
    exports  The purpose and the file name of each export. See transfer.py.
    errors   Messages about what has failed.
    notices  Other messages for the user.
"""

import contextlib
import threading
from collections.abc import Iterator
from typing import NamedTuple

from .. import ArgumentError, Box, HashlifeError, LimitError, Pattern, collect_warnings
from . import transfer
from .camera import clamped
from .controller import Controller
from .frame import FrameInputs, frame_of
from .status import status_of

_LONGEST_SIDE_PIXELS = 8192


class Reply(NamedTuple):
    fields: dict[str, object]
    """The part that is sent as JSON."""
    buffers: list[bytes]


class _Request(NamedTuple):
    """A request, whose fields are explained at the top of this file."""

    width: int
    height: int
    events: list[object]
    frame: object
    spare: object


class Session:
    """A viewer that any thread may use. Its requests are answered one at a time.

    It opens on `pattern`, and goes to the generation `at` if that is given.
    """

    def __init__(self, pattern: Pattern, at: int | None = None) -> None:
        _check_pattern(pattern)
        self._controller = Controller(pattern, at)
        self._player = self._controller.player
        self._lock = threading.RLock()
        self._errors: list[str] = []
        self._frame_inputs: FrameInputs | None = None
        self._frame_serial = 0

    @property
    def pattern(self) -> Pattern:
        """The pattern now shown, with any credits that the user has typed."""
        with self._lock:
            # A *job*, which is long work in another thread, may have reached a new generation since
            # the last request. No further request may come, so its result is collected here.
            with self._reporting_errors():
                self._player.drive()
            return self._player.version.credited(self._player.scene.pattern)

    @property
    def selection(self) -> Box | None:
        return self._controller.pointer.selection

    @property
    def edits(self) -> list[Pattern]:
        """Each pattern that was pasted or drawn on, as it was after its last edit."""
        with self._lock:
            return self._player.history.final_edits(self._player.version)

    def open(self, pattern: Pattern) -> None:
        _check_pattern(pattern)
        with self._lock:
            self._controller.open(pattern)

    def close(self) -> None:
        with self._lock:
            self._controller.close()

    def exchange(self, message: object, content: bytes = b"") -> Reply:
        """Answers a request, given as its decoded JSON and the bytes of any file that it carries.

        Only a malformed request raises an error. Whatever else fails is a message for the page.
        """
        request = _parse_request(message)
        controller = self._controller
        with self._lock:
            controller.viewport.resize(request.width, request.height)
            # To catch up is to collect the jobs that have ended, and to start any that are needed.
            # Only the last call lets a playing pattern take a step, so a request gets at most one.
            for event in request.events:
                with self._reporting_errors():
                    controller.catch_up()
                with self._reporting_errors(), collect_warnings() as warnings:
                    controller.handle(event, content)
                    self._player.notices += warnings
            with self._reporting_errors():
                controller.catch_up(may_play=True)
            return self._reply_to(request)

    @contextlib.contextmanager
    def _reporting_errors(self) -> Iterator[None]:
        """Turns an error in its block into a message for the next reply."""
        try:
            yield
        except HashlifeError as error:
            self._errors.append(str(error))
        except MemoryError:
            self._errors.append("the machine is out of memory; free some, or lower --memory")

    def _reply_to(self, request: _Request) -> Reply:
        controller = self._controller
        self._update_frame_serial()
        # The serial is sent even if the frame fails, so that the same frame is not tried again.
        fields: dict[str, object] = {"frame": self._frame_serial}
        buffers = []
        if request.frame != self._frame_serial:
            with self._reporting_errors():
                layout, pixels = frame_of(controller)
                fields["picture"] = layout
                buffers.append(pixels)
        with self._reporting_errors():
            fields["status"] = status_of(controller)
        if self._is_spare_copy_due(request):
            fields["spare"] = self._player.scene.serial
            self._export_spare_copy()

        exports = controller.exports
        fields["exports"] = [{"purpose": each.purpose, "name": each.file_name} for each in exports]
        buffers += [each.content for each in exports]
        fields["errors"] = self._errors
        fields["notices"] = self._player.notices
        controller.exports = []
        self._errors = []
        self._player.notices = []
        return Reply(fields, buffers)

    def _update_frame_serial(self) -> None:
        """Takes a new serial if anything that the frame depends on has changed."""
        inputs = FrameInputs.of(self._controller)
        if inputs != self._frame_inputs:
            self._frame_inputs = inputs
            self._frame_serial += 1

    def _is_spare_copy_due(self, request: _Request) -> bool:
        """Whether to renew the page's spare copy.

        It is never renewed during a job, play or a drag. Otherwise an edit is copied at once, and
        any other scene waits for a request with no events.
        """
        if request.spare is None or request.spare == self._player.scene.serial:
            return False
        if self._player.job or self._player.is_playing or self._controller.pointer.gesture:
            return False
        return self._shows_an_edit() or not request.events

    def _export_spare_copy(self) -> None:
        player = self._player
        purpose: transfer.Purpose = "edited" if self._shows_an_edit() else "shown"
        # The user has not asked for this copy, and so is not told if it fails or brings a warning.
        with contextlib.suppress(LimitError), collect_warnings():
            pattern = player.version.credited(player.scene.readable)
            self._controller.exports.append(transfer.exported(pattern, player.title, "mc", purpose))

    def _shows_an_edit(self) -> bool:
        """Whether the generation on show is the very one that was drawn or pasted."""
        version = self._player.version
        # A version is a pattern as it was opened or edited, its `origin`, and all that follows it.
        was_drawn_or_pasted = version.is_only_copy
        return was_drawn_or_pasted and self._player.scene.pattern is version.origin


def _parse_request(message: object) -> _Request:
    match message:
        case {"size": [int(width), int(height)], "events": list(events), **others}:
            return _Request(
                width=clamped(width, 1, _LONGEST_SIDE_PIXELS),
                height=clamped(height, 1, _LONGEST_SIDE_PIXELS),
                events=events,
                frame=others.get("frame"),
                spare=others.get("spare"),
            )
    raise ArgumentError("a request has a size and a list of events")


def _check_pattern(pattern: Pattern) -> None:
    if not isinstance(pattern, Pattern):
        raise ArgumentError(f"expected a Pattern, not {type(pattern).__name__}; load it first")

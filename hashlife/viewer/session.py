"""One conversation with a page, which is the same over HTTP as through a notebook.

A *frame* is a picture of the generation on show. It has a *serial*, a number that tells it from all
earlier ones. An *export* is a file or a text on its way to the page. The page may keep some as
*spare copies*, which the user is offered if the server stops.

The page sends a request, and waits for its reply before it sends the next. A request has:

    size     The width and height of the picture, in pixels.
    fine     Whether the screen has several dots along each pixel, as a phone's has.
    events   What the user has done since the last request. See events/.
    frame    The serial of the frame that the page has, if it has one.
    spares   The keys of the page's spare copies, or None if it keeps none. See spares.py.

A reply is some fields and a list of buffers. The buffers are the bytes of any new frame, and then
of each export. The fields are:

    frame    The serial of the frame that is now current.
    picture  The layout of that frame, unless the page has it already. See frame.py.
    status   The words around the picture. See status.py.
    spares   The keys of the spare copies that the page is to keep, if it keeps any.
    exports  The purpose, the file name and any key of each export. See transfer.py.
    errors   Messages about what has failed.
    notices  Other messages for the user.
"""

import threading
from typing import NamedTuple

from .. import ArgumentError, Box, HashlifeError, Pattern, collect_warnings
from . import events, transfer
from .camera import clamped
from .frame import FrameInputs, frame_of
from .spares import renew_spares
from .status import status_of
from .workspace import Workspace

_LONGEST_SIDE_PIXELS = 8192


class Reply(NamedTuple):
    fields: dict[str, object]
    """The part that is sent as JSON."""
    buffers: list[bytes]


class _Request(NamedTuple):
    """A request, whose fields are explained at the top of this file."""

    width: int
    height: int
    is_fine: bool
    events: list[object]
    frame: object
    spares: list[object] | None


class _ErrorReporter:
    """A context that turns an error in its block into a message for the next reply.

    It is a class because `contextlib.contextmanager` would throw the error into a generator. In
    some versions of Python that leaves a reference cycle, which holds the traceback's patterns.
    """

    def __init__(self) -> None:
        self.messages: list[str] = []

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> bool:
        if isinstance(error, HashlifeError):
            self.messages.append(str(error))
            return True
        if isinstance(error, MemoryError):
            self.messages.append("the machine is out of memory; free some, or lower --memory")
            return True
        return False


class Session:
    """A viewer that any thread may use. Its requests are answered one at a time.

    It opens on `pattern`, and goes to the generation `at` if that is given.
    """

    def __init__(self, pattern: Pattern, at: int | None = None) -> None:
        _check_pattern(pattern)
        self._workspace = Workspace(pattern, at)
        self._lock = threading.RLock()
        self._reporting_errors = _ErrorReporter()
        self._frame_inputs: FrameInputs | None = None
        self._frame_serial = 0

    @property
    def pattern(self) -> Pattern:
        """The pattern now shown, with any credits that the user has typed."""
        with self._lock:
            player = self._workspace.tab.player
            # A *job*, which is long work in another thread, may have reached a new generation since
            # the last request. No further request may come, so its result is collected here.
            with self._reporting_errors:
                player.drive(self._workspace.make_room)
            return player.version.credited(player.scene.pattern)

    @property
    def selection(self) -> Box | None:
        with self._lock:
            return self._workspace.tab.hand.box

    @property
    def edits(self) -> dict[str, Pattern]:
        """Each pattern that was pasted or drawn on, after its last edit, by a name for its file."""
        with self._lock:
            edits = self._workspace.edits
            patterns = [version.credited(version.origin) for version in edits]
            return dict(zip(transfer.stems_of_edits(edits), patterns, strict=True))

    def open(self, pattern: Pattern) -> None:
        """Shows a pattern in place of the one on show."""
        _check_pattern(pattern)
        with self._lock:
            self._workspace.tab.open(pattern)

    def close(self) -> None:
        with self._lock:
            self._workspace.stop()

    def exchange(self, message: object, content: bytes = b"") -> Reply:
        """Answers a request, given as its decoded JSON and the bytes of any file that it carries.

        Only a malformed request raises an error. Whatever else fails is a message for the page.
        """
        request = _parse_request(message)
        workspace = self._workspace
        with self._lock:
            workspace.screen_size = request.width, request.height
            workspace.is_screen_fine = request.is_fine
            # To catch up is to collect the jobs that have ended, and to start any that are needed.
            for event in request.events:
                with self._reporting_errors:
                    workspace.catch_up()
                with self._reporting_errors, collect_warnings() as warnings:
                    events.handle(workspace, event, content)
                    workspace.notices.extend(warnings)
            with self._reporting_errors:
                workspace.catch_up(is_last=True)
            return self._reply_to(request)

    def _reply_to(self, request: _Request) -> Reply:
        workspace = self._workspace
        with self._reporting_errors:
            self._update_frame_serial()
        # The serial is sent even if the frame fails, so that the same frame is not tried again.
        fields: dict[str, object] = {"frame": self._frame_serial}
        buffers = []
        if request.frame != self._frame_serial:
            with self._reporting_errors:
                layout, pixels = frame_of(workspace)
                fields["picture"] = layout
                buffers.append(pixels)
        with self._reporting_errors:
            fields["status"] = status_of(workspace)
        if request.spares is not None:
            fields["spares"] = renew_spares(workspace, request.spares, is_quiet=not request.events)

        fields["exports"] = [
            {"purpose": export.purpose, "name": export.file_name, "key": export.key}
            for export in workspace.exports
        ]
        buffers += [export.content for export in workspace.exports]
        fields["errors"] = self._reporting_errors.messages.copy()
        fields["notices"] = workspace.notices.copy()
        workspace.exports.clear()
        workspace.notices.clear()
        self._reporting_errors.messages.clear()
        return Reply(fields, buffers)

    def _update_frame_serial(self) -> None:
        """Takes a new serial if anything that the frame depends on has changed."""
        inputs = FrameInputs.of(self._workspace)
        if inputs != self._frame_inputs:
            self._frame_inputs = inputs
            self._frame_serial += 1


def _parse_request(message: object) -> _Request:
    match message:
        case {"size": [int(width), int(height)], "events": list(page_events), **others}:
            spares = others.get("spares")
            return _Request(
                width=clamped(width, 1, _LONGEST_SIDE_PIXELS),
                height=clamped(height, 1, _LONGEST_SIDE_PIXELS),
                is_fine=bool(others.get("fine")),
                events=page_events,
                frame=others.get("frame"),
                spares=spares if isinstance(spares, list) else None,
            )
    raise ArgumentError("a request has a size and a list of events")


def _check_pattern(pattern: Pattern) -> None:
    if not isinstance(pattern, Pattern):
        raise ArgumentError(f"expected a Pattern, not {type(pattern).__name__}; load it first")

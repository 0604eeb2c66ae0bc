"""The local server. It answers only its own page, and knows nothing of the file system.

Every address begins with a secret token. Under it, GET fetches the page's files, and a POST to
`exchange` carries one of the requests that session.py describes. Such a request is a line of JSON,
followed by the bytes of any file. Its reply is a line of JSON, followed by buffers whose `lengths`
that line gives.

A *ticket* is a second kind of secret, which can be used only once. A GET of an address that begins
with a ticket is redirected to the page, under the token.
"""

from __future__ import annotations

import contextlib
import hmac
import json
import secrets
import socket
import socketserver
import sys
import threading
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from typing import Any

from .. import ArgumentError, Box, HashlifeError, Pattern, save_beside
from . import page
from .session import Session

_HOST = "127.0.0.1"

_LAST_PORT = 65535
_DEFAULT_HTTP_PORT = 80

_MOST_JSON_BYTES = 1 << 20
_MOST_FILE_BYTES = 64 << 20

# A Content-Length with more digits is refused unparsed, as `int` fails on thousands of digits.
_MOST_LENGTH_DIGITS = 12

_TOKEN_BYTES = 24

# This is how often the server's thread checks whether it should stop.
_POLL_SECONDS = 0.1

_NO_SUCH_PAGE = "the viewer has no such page"

_SAFETY_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
        "img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class Server(contextlib.AbstractContextManager["Server"]):
    """Serves the viewer's page on this machine, from a thread, until it is closed.

        with hashlife.viewer.Server(pattern) as server:
            webbrowser.open(server.launch_address())
            input("Press Enter to stop.")

    Args:
        pattern: what to show.
        at: a generation for the viewer to go to.
        port: the port on 127.0.0.1. By default, any that is free.
    """

    def __init__(self, pattern: Pattern, *, at: int | None = None, port: int = 0) -> None:
        if not isinstance(port, int) or not 0 <= port <= _LAST_PORT:
            raise ArgumentError("a port is a number up to 65535; give 0 for any that is free")
        self._session = Session(pattern, at)
        try:
            self._listener = _Listener(port, self._session)
        except OSError as error:
            self._session.close()
            cause = str(error.strerror).partition(" (")[0]  # The rest repeats the address.
            raise HashlifeError(
                f"cannot listen on port {port}: {cause}; choose another, or give none"
            ) from None
        serve = self._listener.serve_forever
        threading.Thread(target=serve, args=(_POLL_SECONDS,), daemon=True).start()

    @property
    def address(self) -> str:
        """The page's address, with the random token that every request needs."""
        return f"http://{self._listener.host}/{self._listener.token}/"

    def launch_address(self) -> str:
        """A new address that leads to the page once only.

        Use this, and not `address`, to start a browser. The machine's other users can read a
        browser's command line.
        """
        return f"http://{self._listener.host}/{self._listener.new_ticket()}/"

    @property
    def pattern(self) -> Pattern:
        """The pattern now shown."""
        return self._session.pattern

    @property
    def selection(self) -> Box | None:
        """The rectangle now selected, if there is one."""
        return self._session.selection

    @property
    def edits(self) -> list[Pattern]:
        """Each pattern that was pasted or drawn on, as it was after its last edit.

        Those that the user has closed are included.
        """
        return list(self._session.edits.values())

    def save_edits(self) -> list[str]:
        """Save each of `edits` in the user's data folder, and return the paths.

        Each file is named after its pattern and its population, and replaces no other.
        """
        # `save_beside` usually writes next to an output file. Given `-`, it uses the data folder.
        return [save_beside(edit, "-", name=name) for name, edit in self._session.edits.items()]

    def close(self) -> None:
        """Stop serving, and stop any work. `pattern` and `edits` can still be read."""
        # Connections that are already open outlive the listener, and this flag turns them away.
        self._listener.is_closed = True
        self._listener.shutdown()
        self._listener.server_close()
        self._session.close()

    def __exit__(self, *exception: object) -> None:
        self.close()


class _Listener(socketserver.ThreadingTCPServer):
    """The listening socket, and what the handlers of all its connections share."""

    daemon_threads = True

    def __init__(self, port: int, session: Session) -> None:
        super().__init__((_HOST, port), _Handler, bind_and_activate=False)
        # `create_server` makes a socket that reuses a closed port only on systems where that is
        # safe, so it replaces the one that the base class has made.
        self.socket.close()
        self.socket = socket.create_server((_HOST, port))
        self.server_address = self.socket.getsockname()
        self.session = session
        self.is_closed = False
        self.token = secrets.token_urlsafe(_TOKEN_BYTES)
        self._tickets: list[str] = []

        # These are written as in a Host header, from which a browser leaves out the default port.
        bound_port = self.server_address[1]
        port_suffix = "" if bound_port == _DEFAULT_HTTP_PORT else f":{bound_port}"
        self.host = f"{_HOST}{port_suffix}"
        self.allowed_hosts = (self.host, f"localhost{port_suffix}")

    def new_ticket(self) -> str:
        """A secret that can be exchanged for the token, once."""
        ticket = secrets.token_urlsafe(_TOKEN_BYTES)
        self._tickets.append(ticket)
        return ticket

    def redeem(self, secret: str) -> bool:
        """Uses up the ticket that is this secret, and says whether there was one."""
        for ticket in self._tickets.copy():
            if _is_same_secret(secret, ticket):
                with contextlib.suppress(ValueError):  # Another request may have just used it.
                    self._tickets.remove(ticket)
                    return True
        return False

    def handle_error(self, request: Any, client_address: Any) -> None:
        """Ignores a broken connection, as a tab may be closed in the middle of a reply."""
        if not isinstance(sys.exception(), OSError):
            super().handle_error(request, client_address)


class _Refusal(Exception):
    """A request is not to be carried out. It is answered with this status and message."""

    def __init__(self, status: HTTPStatus, message: str) -> None:
        super().__init__(message)
        self.status = status


class _Handler(BaseHTTPRequestHandler):
    """Answers the requests of one connection."""

    server: _Listener
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    timeout = 60  # A connection is dropped after it has been silent for this many seconds.

    def do_GET(self) -> None:
        try:
            self._check_sender()
            secret, _, _ = self._split_path()
            if self.server.redeem(secret):
                self._answer(HTTPStatus.SEE_OTHER, "text/plain", location=f"/{self.server.token}/")
                return
            name = self._name_after_token()
            # The page's script is told how large a file it may send.
            file = page.served_files(_MOST_FILE_BYTES).get(name)
            if file is None:
                raise _Refusal(HTTPStatus.NOT_FOUND, _NO_SUCH_PAGE)
            self._answer(HTTPStatus.OK, file.media_type, file.text.encode())
        except _Refusal as refusal:
            self._refuse(refusal)

    def do_POST(self) -> None:
        try:
            self._check_sender()
            if self._name_after_token() != "exchange":
                raise _Refusal(HTTPStatus.NOT_FOUND, _NO_SUCH_PAGE)
            request, content = self._read_body()
            try:
                fields, buffers = self.server.session.exchange(request, content)
            except ArgumentError as error:
                raise _Refusal(HTTPStatus.BAD_REQUEST, str(error)) from None
            lengths = [len(buffer) for buffer in buffers]
            line = json.dumps(fields | {"lengths": lengths}) + "\n"
            self._answer(HTTPStatus.OK, "application/octet-stream", line.encode(), *buffers)
        except _Refusal as refusal:
            self._refuse(refusal)

    def _check_sender(self) -> None:
        """Refuses a request that comes after the server has closed, or from another site's page.

        Such a page can send requests here, but their `Origin` header names its site. If the site
        points its own name at this machine (DNS rebinding), the page could even read the replies,
        but the `Host` header then has that name.
        """
        if self.server.is_closed:
            raise _Refusal(HTTPStatus.GONE, "the viewer has stopped")
        hosts = self.headers.get_all("Host", [])
        if len(hosts) != 1 or hosts[0] not in self.server.allowed_hosts:
            raise _forbidden()
        if any(origin != f"http://{hosts[0]}" for origin in self.headers.get_all("Origin", [])):
            raise _forbidden()

    def _split_path(self) -> tuple[str, str, str]:
        """The secret that begins the path, the slash after it if there is one, and the rest."""
        path, _, _query = self.path.partition("?")
        return path[1:].partition("/")

    def _name_after_token(self) -> str:
        """What follows the token in the path. The token keeps out the machine's other users."""
        secret, slash, name = self._split_path()
        if not slash or not _is_same_secret(secret, self.server.token):
            raise _forbidden()
        return name

    def _read_body(self) -> tuple[object, bytes]:
        """The request's decoded JSON, and the bytes of any file that follows."""
        length = self._checked_length()
        line = self.rfile.readline(min(length, _MOST_JSON_BYTES))
        content = self.rfile.read(length - len(line))
        try:
            return json.loads(line), content
        except (ValueError, RecursionError):
            raise _Refusal(HTTPStatus.BAD_REQUEST, "a request begins with a line of JSON") from None

    def _checked_length(self) -> int:
        digits = self.headers.get("Content-Length", "")
        if not digits.isdecimal():
            raise _Refusal(HTTPStatus.LENGTH_REQUIRED, "a request must give its length")
        if len(digits) > _MOST_LENGTH_DIGITS or int(digits) > _MOST_JSON_BYTES + _MOST_FILE_BYTES:
            raise _Refusal(
                HTTPStatus.REQUEST_ENTITY_TOO_LARGE,
                f"a request may have {_MOST_FILE_BYTES >> 20} MiB; send a smaller one",
            )
        return int(digits)

    def _refuse(self, refusal: _Refusal) -> None:
        self.close_connection = True  # The request's body may be unread.
        self._answer(refusal.status, "text/plain", str(refusal).encode())

    def _answer(
        self, status: HTTPStatus, media_type: str, *parts: bytes, location: str | None = None
    ) -> None:
        """Sends a whole response, whose body is the parts one after another."""
        if media_type.startswith("text/"):
            media_type += "; charset=utf-8"
        self.send_response(status)
        if location:
            self.send_header("Location", location)
        self.send_header("Content-Type", media_type)
        self.send_header("Content-Length", str(sum(map(len, parts))))
        if self.close_connection:
            self.send_header("Connection", "close")
        for name, value in _SAFETY_HEADERS.items():
            self.send_header(name, value)
        self.end_headers()
        for part in parts:
            self.wfile.write(part)

    def log_message(self, format: str, *args: Any) -> None:
        """Logs nothing. A log would show the token, and would gain up to sixty lines a second."""


def _forbidden() -> _Refusal:
    return _Refusal(HTTPStatus.FORBIDDEN, "use the whole address that `hashlife view` printed")


def _is_same_secret(given: str, expected: str) -> bool:
    """Compares two secrets, in a time that does not reveal how much of them is alike."""
    return hmac.compare_digest(given.encode(), expected.encode())

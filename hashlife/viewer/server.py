"""The local server. It answers only its own page, and knows nothing of the file system."""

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

from .. import ArgumentError, Box, HashlifeError, Pattern
from . import page
from .session import Session

_HOST = "127.0.0.1"

# A request is a line of JSON, followed by the bytes of any file.
_MOST_JSON_BYTES, _MOST_FILE_BYTES = 1 << 20, 64 << 20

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
        if not isinstance(port, int) or not 0 <= port <= 65535:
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
        threading.Thread(target=self._listener.serve_forever, args=(0.1,), daemon=True).start()

    @property
    def address(self) -> str:
        """The page's, with the random token that every request needs."""
        return f"http://{self._listener.hosts[0]}/{self._listener.token}/"

    def launch_address(self) -> str:
        """A new address that leads to the page once only. Give this to a browser on its command
        line, which the machine's other users can read."""
        self._listener.tickets.append(ticket := secrets.token_urlsafe(24))
        return f"http://{self._listener.hosts[0]}/{ticket}/"

    @property
    def pattern(self) -> Pattern:
        """The pattern now shown."""
        return self._session.pattern

    @property
    def selection(self) -> Box | None:
        return self._session.selection

    @property
    def edits(self) -> list[Pattern]:
        """Each pattern that was pasted or drawn on, as it was after its last edit."""
        return self._session.edits

    def close(self) -> None:
        self._listener.is_closed = True
        self._listener.shutdown()
        self._listener.server_close()
        self._session.close()

    def __exit__(self, *exception: object) -> None:
        self.close()


class _Listener(socketserver.ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, port: int, session: Session) -> None:
        super().__init__((_HOST, port), _Handler, bind_and_activate=False)
        # This socket reuses a closed port only on systems where that is safe.
        self.socket.close()
        self.socket = socket.create_server((_HOST, port))
        self.server_address = self.socket.getsockname()
        self.session, self.token, self.is_closed = session, secrets.token_urlsafe(24), False
        self.tickets: list[str] = []
        port = self.server_address[1]
        self.hosts = [name + f":{port}" * (port != 80) for name in (_HOST, "localhost")]

    def redeems(self, token: str) -> bool:
        """Whether it is that of a launch address, which is then used up."""
        for ticket in self.tickets.copy():
            if hmac.compare_digest(token.encode(), ticket.encode()):
                with contextlib.suppress(ValueError):  # Another request has just used it.
                    self.tickets.remove(ticket)
                    return True
        return False

    def handle_error(self, request: Any, client_address: Any) -> None:
        """A tab may be closed in the middle of a reply."""
        if not isinstance(sys.exception(), OSError):
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    server: _Listener
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    timeout = 60

    def do_GET(self) -> None:
        if (name := self._name_asked_for()) is None:
            return
        if file := page.served_files(_MOST_FILE_BYTES).get(name):
            self._answer(HTTPStatus.OK, file[0], file[1].encode())
        else:
            self._refuse(HTTPStatus.NOT_FOUND, "the viewer has no such page")

    def do_POST(self) -> None:
        if (name := self._name_asked_for()) is None:
            return None
        length = self.headers.get("Content-Length", "")
        if name != "exchange":
            return self._refuse(HTTPStatus.NOT_FOUND, "the viewer has no such page")
        if not length.isdecimal():
            return self._refuse(HTTPStatus.LENGTH_REQUIRED, "a request must give its length")
        if len(length) > 12 or int(length) > _MOST_JSON_BYTES + _MOST_FILE_BYTES:
            return self._refuse(
                HTTPStatus.REQUEST_ENTITY_TOO_LARGE,
                f"a request may have {_MOST_FILE_BYTES >> 20} MiB; send a smaller one",
            )
        line = self.rfile.readline(min(int(length), _MOST_JSON_BYTES))
        content = self.rfile.read(int(length) - len(line))
        try:
            request = json.loads(line)
        except (ValueError, RecursionError):
            return self._refuse(HTTPStatus.BAD_REQUEST, "a request begins with a line of JSON")
        try:
            reply, buffers = self.server.session.exchange(request, content)
        except ArgumentError as error:
            return self._refuse(HTTPStatus.BAD_REQUEST, str(error))
        heading = json.dumps(reply | {"lengths": list(map(len, buffers))}) + "\n"
        return self._answer(HTTPStatus.OK, "application/octet-stream", heading.encode(), *buffers)

    def _name_asked_for(self) -> str | None:
        """What follows the token in the path, or None if the request has been refused.

        Another site's page can send requests here, and by DNS rebinding even read the replies. Its
        `Origin` or its `Host` gives it away. The token keeps out the machine's other users.
        """
        hosts, origins = self.headers.get_all("Host", []), self.headers.get_all("Origin", [])
        token, slash, name = self.path.partition("?")[0][1:].partition("/")
        is_ours = (
            len(hosts) == 1
            and hosts[0] in self.server.hosts
            and all(origin == f"http://{hosts[0]}" for origin in origins)
        )
        if self.server.is_closed:
            self._refuse(HTTPStatus.GONE, "the viewer has stopped")
        elif is_ours and slash and hmac.compare_digest(token.encode(), self.server.token.encode()):
            return name
        elif is_ours and self.command == "GET" and self.server.redeems(token):
            self._answer(HTTPStatus.SEE_OTHER, "text/plain", location=f"/{self.server.token}/")
        else:
            self._refuse(HTTPStatus.FORBIDDEN, "use the whole address that `hashlife view` printed")
        return None

    def _refuse(self, status: HTTPStatus, message: str) -> None:
        self.close_connection = True  # The request's body may be unread.
        self._answer(status, "text/plain", message.encode())

    def _answer(self, status: HTTPStatus, kind: str, *parts: bytes, location: str = "") -> None:
        self.send_response(status)
        if location:
            self.send_header("Location", location)
        self.send_header("Content-Type", kind + "; charset=utf-8" * kind.startswith("text/"))
        self.send_header("Content-Length", str(sum(map(len, parts))))
        if self.close_connection:
            self.send_header("Connection", "close")
        for name, value in _SAFETY_HEADERS.items():
            self.send_header(name, value)
        self.end_headers()
        for part in parts:
            self.wfile.write(part)

    def log_message(self, format: str, *args: Any) -> None:
        """A log would hold the token, sixty times a second."""

"""The viewer's server, which answers only its own page, and the command that starts it."""

import contextlib
import http.client
import json
import re
import sys
import time
from typing import NamedTuple
from urllib.parse import urlsplit

import pytest

import hashlife
from hashlife.viewer import Server
from helpers import COMMAND, command
from systems import CTRL_C, SIGHUP, started


@pytest.fixture(scope="module")
def address():
    with Server(hashlife.load("glider")) as server:
        yield server.address


class Answer(NamedTuple):
    status: int
    body: bytes
    headers: http.client.HTTPMessage


def ask(address, path=None, body=None, headers=None):
    """Makes a GET, or a POST if there is a body. Any `path` replaces the one in the address."""
    parts = urlsplit(address)
    method = "GET" if body is None else "POST"
    with contextlib.closing(http.client.HTTPConnection(parts.netloc, timeout=30)) as connection:
        connection.request(method, path or parts.path, body, headers or {})
        response = connection.getresponse()
        return Answer(response.status, response.read(), response.headers)


def exchange(address, *events, content=b"", headers=None):
    """Sends events as the page would."""
    body = json.dumps({"size": [99, 99], "events": events}).encode() + b"\n" + content
    return ask(address + "exchange", body=body, headers=headers)


def texts_at(address):
    """The texts that the page would show."""
    first_line, _, _ = exchange(address).body.partition(b"\n")
    return json.loads(first_line)["status"]["texts"]


def test_it_listens_on_this_machine_alone():
    with Server(hashlife.Pattern()) as server:
        assert server._listener.socket.getsockname() == ("127.0.0.1", urlsplit(server.address).port)


def test_the_page_needs_nothing_from_elsewhere(address):
    for name in ("", "viewer.js", "viewer.css"):
        status, text, headers = ask(address + name)
        assert status == 200
        assert "default-src 'none'" in headers["Content-Security-Policy"]
        assert set(re.findall(rb"https?://([\w.]+)", text)) <= {b"www.w3.org"}


def test_each_server_has_its_own_token(address):
    with Server(hashlife.Pattern()) as other:
        assert len(urlsplit(other.address).path) > 30
        assert ask(other.address, urlsplit(address).path).status == 403


@pytest.mark.parametrize("path", ["/", "//", "/viewer.js", "/exchange", "/%C3%A9/", "{short}/"])
def test_every_request_needs_the_token(address, path):
    path = path.format(short=urlsplit(address).path[:-2])
    assert ask(address, path).status == 403
    assert ask(address, path, body=b"").status == 403


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "elsewhere.test:{port}"},
        {"Host": "127.0.0.1.elsewhere.test:{port}"},
        {"Host": "127.0.0.1:1"},
        {"Origin": "http://elsewhere.test"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ],
)
def test_another_site_is_refused(address, headers):
    headers = {name: value.format(port=urlsplit(address).port) for name, value in headers.items()}
    assert ask(address, headers=headers).status == 403
    assert exchange(address, ["time", "next"], headers=headers).status == 403
    assert texts_at(address)["generation"] == "0"


@pytest.mark.parametrize("name", ["../server.py", "layout.html", "/etc/passwd", "%2e%2e/page"])
def test_no_file_is_served_by_its_path(address, name):
    assert ask(address + name).status == 404


@pytest.mark.parametrize(
    ("length", "status"), [(10**9, 413), ("9" * 5000, 413), (-1, 411), ("²", 411)]
)
def test_a_request_is_refused_by_its_length_before_it_is_read(address, length, status):
    headers = {"Content-Length": str(length)}
    assert ask(address + "exchange", body=b"", headers=headers).status == status


@pytest.mark.parametrize("body", [b"", b"\xff", b"[]", b"[" * 9999, b'{"size": 1, "events": []}'])
def test_a_malformed_request_is_refused(address, body):
    assert ask(address + "exchange", body=body).status == 400
    assert texts_at(address)["generation"] == "0"


def test_the_command_refuses_before_it_prints_an_address(address):
    for arguments, status, remedy in (
        (["--port", urlsplit(address).port], 1, "choose another"),
        (["--port", 70000], 2, "65535"),
        (["--at", 4], 1, "give a later one"),
    ):
        done = command("view", "-", *arguments, input="#CXRLE Gen=10\n3o!", status=status)
        assert remedy in done.stderr
        assert not done.stdout


@contextlib.contextmanager
def viewing(*arguments):
    """Runs `hashlife view`, and gives its process and the address that it prints."""
    with started(*COMMAND, "view", *arguments) as process:
        first_line = process.stdout.readline()
        assert re.fullmatch(r"http://127.0.0.1:\d+/.+\n", first_line)
        yield process, first_line.strip()


@pytest.mark.parametrize(("stop", "status"), [CTRL_C, SIGHUP])
def test_a_stop_ends_a_long_leap_and_keeps_what_was_pasted(stop, status):
    with viewing("glider", "--no-browser") as (process, address):
        boiling = b"x = 7, y = 3, rule = B34/S234\nbo$3bo$2o2b3o!"
        exchange(address, ["file", "text"], ["time", "go", "1e18"], content=boiling)
        stop(process)
        _, said = process.communicate(timeout=30)
    assert process.returncode == status
    kept_path = re.search(r"kept in (.*)\.\n", said)[1]
    assert kept_path.endswith("untitled-b34-s234-with-7-cells.kept.mc")
    assert hashlife.load(kept_path) == hashlife.loads(boiling)


def test_edits_are_saved_under_their_own_names(data_folder):
    with Server(hashlife.load("glider")) as server:
        exchange(server.address, ["pointer", "all"], ["piece", "right"])
        exchange(server.address, ["file", "text"], content="#N ../Café: 2\n3o!".encode())
    names = ["glider-with-5-cells.kept.mc", "café-2-with-3-cells.kept.mc"]
    assert server.save_edits() == [str(data_folder / name) for name in names]
    assert [hashlife.load(data_folder / name) for name in names] == server.edits


def test_the_command_needs_no_pattern():
    with viewing("--no-browser", "--rule=HighLife") as (_, address):
        texts = texts_at(address)
    assert (texts["population"], texts["rule"]) == ("0", "B36/S23")


def test_the_command_opens_the_browser_at_an_address_that_works_once(tmp_path, monkeypatch):
    script = tmp_path / "browser.py"
    note = tmp_path / "address.txt"
    script.write_text(f"import sys; open({str(note)!r}, 'w').write(sys.argv[1])")
    monkeypatch.setenv("BROWSER", f"'{sys.executable}' '{script}' %s")
    with viewing("glider") as (_, address):
        deadline = time.monotonic() + 60
        while not (note.exists() and note.read_text()) and time.monotonic() < deadline:
            time.sleep(0.01)
        launch = note.read_text()
        assert urlsplit(address).path not in launch
        assert exchange(launch).status == 403
        assert ask(launch, headers={"Host": "elsewhere"}).status == 403
        status, _, headers = ask(launch)
        assert (status, headers["Location"]) == (303, urlsplit(address).path)
        assert ask(launch).status == 403
        assert ask(address).status == 200

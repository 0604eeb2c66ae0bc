"""The viewer's server, which answers only its own page, and the command that starts it."""

import contextlib
import http.client
import json
import os
import re
import sys
import time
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


def ask(address, path=None, body=None, **headers):
    parts = urlsplit(address)
    with contextlib.closing(http.client.HTTPConnection(parts.netloc, timeout=30)) as connection:
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        connection.request("GET" if body is None else "POST", path or parts.path, body, headers)
        response = connection.getresponse()
        return response.status, response.read(), response.headers


def exchange(address, *events, content=b"", **headers):
    body = json.dumps({"size": [99, 99], "events": events}).encode() + b"\n" + content
    return ask(address + "exchange", body=body, **headers)


def generation_at(address):
    return json.loads(exchange(address)[1].partition(b"\n")[0])["status"]["texts"]["generation"]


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
        assert ask(other.address, urlsplit(address).path)[0] == 403


@pytest.mark.parametrize("path", ["/", "//", "/viewer.js", "/exchange", "/%C3%A9/", "{short}/"])
def test_every_request_needs_the_token(address, path):
    path = path.format(short=urlsplit(address).path[:-2])
    assert ask(address, path)[0] == ask(address, path, b"")[0] == 403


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
    assert ask(address, **headers)[0] == exchange(address, ["time", "next"], **headers)[0] == 403
    assert generation_at(address) == "0"


@pytest.mark.parametrize("name", ["../server.py", "layout.html", "/etc/passwd", "%2e%2e/page"])
def test_no_file_is_served_by_its_path(address, name):
    assert ask(address + name)[0] == 404


@pytest.mark.parametrize(
    ("length", "status"), [(10**9, 413), ("9" * 5000, 413), (-1, 411), ("²", 411)]
)
def test_a_request_is_refused_by_its_length_before_it_is_read(address, length, status):
    assert ask(address + "exchange", body=b"", Content_Length=str(length))[0] == status


@pytest.mark.parametrize("body", [b"", b"\xff", b"[]", b"[" * 9999, b'{"size": 1, "events": []}'])
def test_a_malformed_request_is_refused(address, body):
    assert ask(address + "exchange", body=body)[0] == 400
    assert generation_at(address) == "0"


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
def viewing(*arguments, **variables):
    with started(*COMMAND, "view", *arguments, env=os.environ | variables) as process:
        yield process, re.fullmatch(r"(http://127.0.0.1:\d+/.+)\n", process.stdout.readline())[1]


@pytest.mark.parametrize(("stop", "status"), [CTRL_C, SIGHUP])
def test_a_stop_ends_a_long_leap_and_keeps_what_was_pasted(stop, status):
    with viewing("glider", "--no-browser") as (process, address):
        boiling = b"x = 7, y = 3, rule = B34/S234\nbo$3bo$2o2b3o!"
        exchange(address, ["cells", "open"], ["time", "go", "1e18"], content=boiling)
        stop(process)
        _, said = process.communicate(timeout=30)
    assert process.returncode == status
    assert hashlife.load(re.search("kept in (.*)\\.\n", said)[1]) == hashlife.loads(boiling)


def test_the_command_needs_no_pattern():
    with viewing("--no-browser", "--rule=HighLife") as (_, address):
        reply = exchange(address, ["panel", "about"])[1].partition(b"\n")[0]
    assert json.loads(reply)["status"]["texts"]["population"] == "0"
    assert b"B36/S23" in reply


def test_the_command_opens_the_browser_at_an_address_that_works_once(tmp_path):
    script, note = tmp_path / "browser.py", tmp_path / "address.txt"
    script.write_text(f"import sys; open({str(note)!r}, 'w').write(sys.argv[1])")
    with viewing("glider", BROWSER=f"'{sys.executable}' '{script}' %s") as (_, address):
        deadline = time.monotonic() + 60
        while not (note.exists() and note.read_text()) and time.monotonic() < deadline:
            time.sleep(0.01)
        launch = note.read_text()
        assert urlsplit(address).path not in launch
        assert exchange(launch)[0] == ask(launch, Host="elsewhere")[0] == 403
        status, _, headers = ask(launch)
        assert (status, headers["Location"]) == (303, urlsplit(address).path)
        assert (ask(launch)[0], ask(address)[0]) == (403, 200)

"""Drives the viewer without a browser, by the requests that a page would send."""

import time

import numpy as np

import hashlife
from hashlife.viewer.session import Session

WIDTH, HEIGHT = 640, 400


class Visitor:
    """Stands in for the page."""

    def __init__(self, pattern, at=None):
        self.session = Session(hashlife.load(pattern) if isinstance(pattern, str) else pattern, at)
        self.errors, self.notices, self.exports, self.held = [], [], [], {"spare": None}
        self.do()

    def send(self, *events, content=b""):
        events = [event.split() if isinstance(event, str) else event for event in events]
        request = {"size": [WIDTH, HEIGHT], "events": events, **self.held}
        reply, buffers = self.session.exchange(request, content)
        self.status, self.texts = reply["status"], reply["status"]["texts"]
        self.held |= {key: reply[key] for key in ("frame", "spare") if key in reply}
        self.was_painted = "picture" in reply
        if self.was_painted:
            self.picture = reply["picture"]
            self.shades = np.frombuffer(buffers.pop(0), np.uint8).reshape(
                self.picture["size"][::-1]
            )
        self.exports += [
            each | {"bytes": b} for each, b in zip(reply["exports"], buffers, strict=True)
        ]
        self.errors += reply["errors"]
        self.notices += reply["notices"]

    def until(self, condition):
        for _ in range(20_000):
            if condition():
                return
            self.send()
            time.sleep(0.002)
        raise AssertionError(self.status)

    def do(self, *events, content=b""):
        self.send(*events, content=content)
        self.until(lambda: self.status["hurry"] != "waiting")

    def drag(self, start, end, manner="plain"):
        self.do(["pointer", "press", *start, manner], ["pointer", "at", *end], "pointer release")

    @property
    def pattern(self):
        return self.session.pattern

    def cell_at(self, x, y):
        self.send(["pointer", "at", x, y])
        return tuple(int(word.replace(",", "")) for word in self.texts["pointer"].split()[1::2])

    def cells_seen(self):
        """From the frame alone, and the coordinates that the page shows for its corner."""
        left, top = self.cell_at(0, 0)
        return {(left + int(x), top + int(y)) for y, x in np.argwhere(self.shades)}

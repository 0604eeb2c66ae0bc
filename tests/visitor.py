"""Drives the viewer without a browser, by the requests that a page would send."""

import time

import numpy as np

import hashlife
from hashlife.viewer.session import Session

WIDTH = 640
HEIGHT = 400


class Visitor:
    """Stands in for the page. It keeps the latest status and frame, and all that it is told.

    The pattern may be given by its name. An event is a list, or a string of its words.
    """

    def __init__(self, pattern, at=None, *, keeps_spare_copies=False):
        if isinstance(pattern, str):
            pattern = hashlife.load(pattern)
        self.session = Session(pattern, at)
        self.errors = []
        self.notices = []
        self.exports = []
        self._frame_serial = None
        self._spare_serial = 0 if keeps_spare_copies else None
        self.do()

    def send(self, *events, content=b""):
        """Makes one request, and takes in its reply."""
        request = {
            "size": [WIDTH, HEIGHT],
            "events": [event.split() if isinstance(event, str) else event for event in events],
            "frame": self._frame_serial,
            "spare": self._spare_serial,
        }
        reply, buffers = self.session.exchange(request, content)
        self.status = reply["status"]
        self.texts = self.status["texts"]
        self.errors += reply["errors"]
        self.notices += reply["notices"]
        self._frame_serial = reply["frame"]
        self._spare_serial = reply.get("spare", self._spare_serial)
        self.was_painted = "picture" in reply
        if self.was_painted:
            self.picture = reply["picture"]
            columns, rows = self.picture["size"]
            self.shades = np.frombuffer(buffers.pop(0), np.uint8).reshape(rows, columns)
        for export, buffer in zip(reply["exports"], buffers, strict=True):
            self.exports.append(export | {"bytes": buffer})

    def until(self, condition):
        """Keeps making empty requests until the condition holds."""
        for _ in range(20_000):
            if condition():
                return
            self.send()
            time.sleep(0.002)
        raise AssertionError(self.status)

    def do(self, *events, content=b""):
        """Sends the events, and waits for any work that they start."""
        self.send(*events, content=content)
        self.until(lambda: self.status["activity"] != "waiting")

    def drag(self, start, end, manner="plain"):
        self.do(["pointer", "press", *start, manner], ["pointer", "at", *end], "pointer release")

    def click(self, pixel, manner="plain"):
        self.drag(pixel, pixel, manner)

    @property
    def pattern(self):
        return self.session.pattern

    def last_export(self):
        """Takes the last text that the page was sent, and reads it as a pattern."""
        return hashlife.loads(self.exports.pop()["bytes"])

    def cell_at(self, column, row):
        """Moves the pointer to a pixel, and returns the coordinates that the page then shows."""
        self.send(["pointer", "at", column, row])
        _, x, _, y = self.texts["pointer"].replace(",", "").split()
        return int(x), int(y)

    def cells_seen(self):
        """The cells that are lit, judged only by the frame and the coordinates of its corner."""
        left, top = self.cell_at(0, 0)
        return {(left + int(x), top + int(y)) for y, x in np.argwhere(self.shades)}

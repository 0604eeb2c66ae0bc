"""Drives the viewer without a browser, by the requests that a page would send."""

import re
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
        self.size = [WIDTH, HEIGHT]
        self.is_screen_fine = False
        self._frame_serial = None
        self._spare_keys = [] if keeps_spare_copies else None
        self.do()

    def send(self, *events, content=b""):
        """Makes one request, and takes in its reply."""
        request = {
            "size": self.size,
            "fine": self.is_screen_fine,
            "events": [event.split() if isinstance(event, str) else event for event in events],
            "frame": self._frame_serial,
            "spares": self._spare_keys,
        }
        reply, buffers = self.session.exchange(request, content)
        self.status = reply["status"]
        self.texts = self.status["texts"]
        self.errors += reply["errors"]
        self.notices += reply["notices"]
        self._frame_serial = reply["frame"]
        self._spare_keys = reply.get("spares")
        self.was_painted = "picture" in reply
        if self.was_painted:
            width, _ = reply["picture"]["size"]
            self._palette = np.array(reply["picture"]["palette"], np.uint8).reshape(-1, 3)
            different_rows = np.frombuffer(buffers.pop(0), np.uint8).reshape(-1, width)
            self._indices = different_rows[reply["picture"]["rows"]]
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

    @property
    def edits(self):
        return list(self.session.edits.values())

    @property
    def colours(self):
        """The frame's red, green and blue, by [row, column]."""
        return self._palette[self._indices]

    @property
    def zoom(self):
        """The width of a cell in pixels, or 1 if a cell is smaller than a pixel."""
        found = re.fullmatch(r"1 cell = (\d+) pixels", self.texts["scale"])
        return int(found[1]) if found else 1

    @property
    def lit(self):
        """Whether each whole cell on the screen is lit, or each pixel if those are fewer."""
        column, row = self._first_whole_cell()
        middles = self._indices[row + self.zoom // 2 :, column + self.zoom // 2 :]
        return middles[:: self.zoom, :: self.zoom] > 0

    def _first_whole_cell(self):
        """The top-left pixel of the first square cell that begins on the screen."""
        if self.zoom == 1:
            return 0, 0
        xs, ys = zip(*(self.cell_at(n, n) for n in range(-1, self.zoom)), strict=True)
        return xs.index(xs[0] + 1) - 1, ys.index(ys[0] + 1) - 1

    def labels(self, name):
        """The labels of the buttons in one of the page's lists."""
        return [button["label"] for button in self.status["lists"][name]]

    def spare_copies(self):
        """The patterns that the page could offer if the server stopped, by their files' names."""
        kept = [each for each in self.exports if each["key"] in self._spare_keys]
        return {each["name"]: hashlife.loads(each["bytes"]) for each in kept}

    def last_export(self):
        """Takes the last text that the page was sent, and reads it as a pattern."""
        return hashlife.loads(self.exports.pop()["bytes"])

    def cell_at(self, column, row):
        """Moves the pointer to a pixel, and returns the coordinates that the page then shows."""
        self.send(["pointer", "at", column, row])
        _, x, _, y = self.texts["pointer"].replace(",", "").split()
        return int(x), int(y)

    def pixel_of(self, x, y):
        """A pixel of a square cell, going by the coordinates that the page shows."""
        column, row = self._first_whole_cell()
        left, top = self.cell_at(column, row)
        middle = self.zoom // 2
        return column + (x - left) * self.zoom + middle, row + (y - top) * self.zoom + middle

    def cells_seen(self):
        """The square cells that are lit, judged by the frame and the coordinates of its corner."""
        left, top = self.cell_at(*self._first_whole_cell())
        return {(left + int(x), top + int(y)) for y, x in np.argwhere(self.lit)}

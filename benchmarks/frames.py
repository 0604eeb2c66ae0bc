"""Times the viewer's frames of 1280 by 800 pixels, as its page gets them from `hashlife view`.

Each pattern is seen whole, and then at every scale down to single cells, with some pans at each.
It is then seen close up, with lines between its cells. The first tour is made again while a leap is
running. A cell of the table gives the median time of a frame, and the 95th percentile. Golly draws
only in its own window, so it cannot be compared.
"""

from __future__ import annotations

import argparse
import contextlib
import http.client
import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import numpy as np

import hashlife
from tables import heading, row
from workloads import GOLLY_PATTERNS

FRAME_SIZE = (1280, 800)

# At each scale, the view is moved sideways by each of these numbers of pixels.
PANS = (9, -9, 9, -9)

# A close-up zooms in this many more times, which makes a cell 16 or 32 pixels wide.
CLOSE_UP_ZOOMS = 4

# A leap is left to run for this long before its frames are timed.
LEAP_HEAD_START_SECONDS = 3


class Page:
    """A stand-in for the viewer's web page, which sends events and gets a frame for each."""

    def __init__(self, address: str) -> None:
        parts = urlsplit(address)
        self._connection = http.client.HTTPConnection(parts.netloc)
        self._path = parts.path
        self._status: dict[str, Any] = {}

    @property
    def is_leaping(self) -> bool:
        return "progress" in self._status

    @property
    def is_zoomed_out(self) -> bool:
        """Whether a pixel stands for one or more whole cells."""
        scale: str = self._status["texts"]["scale"]
        return scale.startswith("1 pixel")

    def send(self, *events: list[object]) -> float:
        """Sends the events, and returns the milliseconds until the whole frame has come."""
        began = time.perf_counter()
        request = json.dumps({"size": FRAME_SIZE, "events": events})
        self._connection.request("POST", self._path + "exchange", request)
        reply = self._connection.getresponse().read()
        seconds = time.perf_counter() - began
        # A reply is one line of JSON, followed by the picture.
        first_line, _, _ = reply.partition(b"\n")
        self._status = json.loads(first_line)["status"]
        return 1000 * seconds

    def tour(self) -> list[float]:
        """Zooms in from the whole pattern to single cells, and returns the time of each frame."""
        times = [self.send(["view", "fit"])]
        while self.is_zoomed_out:
            times += self.zoom_and_pan()
        return times

    def close_up(self) -> list[float]:
        """Goes on zooming in after a tour, and returns the time of each frame."""
        return [each for _ in range(CLOSE_UP_ZOOMS) for each in self.zoom_and_pan()]

    def zoom_and_pan(self) -> list[float]:
        times = [self.send(["view", "in"])]
        for pixels in PANS:
            times.append(self.send(["view", "pan", pixels, 0]))
        return times


@contextlib.contextmanager
def viewing(path: Path) -> Iterator[Page]:
    """Runs `hashlife view` on a file for the length of the block."""
    arguments = ["view", str(path), "--no-browser", "--memory", "5G"]
    with subprocess.Popen(
        [sys.executable, "-P", "-m", "hashlife", *arguments],
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        text=True,
    ) as process:
        assert process.stdout
        try:
            address = process.stdout.readline().strip()
            yield Page(address)
        finally:
            process.kill()


def summary(times: list[float]) -> str:
    """Returns the median and the 95th percentile, as the text of a cell."""
    percentile_95 = statistics.quantiles(times, n=20)[-1]
    return f"{statistics.median(times):.0f} ms, {percentile_95:.0f} ms"


def print_row(path: Path) -> None:
    with viewing(path) as page:
        page.send()  # The first frame is not timed, since it imports numpy and Pillow.
        at_rest = summary(page.tour())
        close_up = summary(page.close_up())
        page.send(["time", "go", "+1e10000"])
        time.sleep(LEAP_HEAD_START_SECONDS)
        during_leap = summary(page.tour())
        if not page.is_leaping:
            during_leap = "ended"
    name, _, _ = path.name.partition(".")
    row(name, at_rest, close_up, during_leap)


def generated_files(scratch: Path) -> list[Path]:
    """Saves the patterns that no collection has, and returns their paths."""
    random_cells = np.random.default_rng(1).random((6000, 6000)) < 0.5
    patterns = {
        "gosper-gun-1e100": hashlife.load("gosper-gun")[10**100],
        "soup-6000": hashlife.Pattern.from_array(random_cells),
        "hexagonal-soup-6000": hashlife.Pattern.from_array(random_cells, "B2/S34H"),
        "spacefiller-1e18": hashlife.load("spacefiller")[10**18],
    }
    paths = []
    for name, pattern in patterns.items():
        path = scratch / f"{name}.mc"
        pattern.save(path)
        paths.append(path)
    return paths


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("large", type=Path, help="a folder with caterpillar, gemini and pi")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        paths = generated_files(Path(scratch))
        paths.append(next(GOLLY_PATTERNS.rglob("metapixel-galaxy*")))
        for name in ("caterpillar", "gemini", "pi"):
            paths.append(arguments.large / f"{name}.mc.gz")
        heading("Pattern", "At rest", "Close up", "During a leap")
        for path in paths:
            print_row(path)


if __name__ == "__main__":
    main()

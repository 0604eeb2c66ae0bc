"""Times the viewer's frames of 1280 by 800 pixels, as its page gets them from `hashlife view`.

Each pattern is seen whole, and then at every scale down to single cells, with a pan at each. The
same is done while a leap is running. Golly draws only in its own window, so it is no rival here.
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
from contenders import GOLLY_PATTERNS
from tables import heading, row

SIZE = (1280, 800)
PANS_AT_EACH_SCALE = 4


class Page:
    def __init__(self, address: str) -> None:
        parts = urlsplit(address)
        self._connection, self._path = http.client.HTTPConnection(parts.netloc), parts.path
        self.status: dict[str, Any] = {}

    def send(self, *events: list[object]) -> float:
        """Milliseconds until the whole frame has come."""
        started = time.perf_counter()
        request = json.dumps({"size": SIZE, "events": events})
        self._connection.request("POST", self._path + "exchange", request)
        reply = self._connection.getresponse().read()
        elapsed = time.perf_counter() - started
        self.status = json.loads(reply.partition(b"\n")[0])["status"]
        return 1000 * elapsed

    def tour(self) -> list[float]:
        times = [self.send(["view", "fit"])]
        while self.status["texts"]["scale"].startswith("1 pixel"):
            times.append(self.send(["view", "in"]))
            times += (
                self.send(["view", "pan", (-1) ** n * 9, 0]) for n in range(PANS_AT_EACH_SCALE)
            )
        return times


@contextlib.contextmanager
def viewing(path: Path) -> Iterator[Page]:
    command = [sys.executable, "-Pm", "hashlife", "view", path, "--no-browser", "--memory", "5G"]
    with subprocess.Popen(
        list(map(str, command)), stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as process:
        assert process.stdout
        try:
            yield Page(process.stdout.readline().strip())
        finally:
            process.kill()


def summary(times: list[float]) -> str:
    *_, slow = statistics.quantiles(times, n=20)
    return f"{statistics.median(times):.0f} ms, {slow:.0f} ms"


def measure(path: Path) -> None:
    with viewing(path) as page:
        page.send()  # This one imports numpy and Pillow.
        idle = page.tour()
        page.send(["time", "go", "+1e10000"])
        time.sleep(3)
        leaping = page.tour()
        has_lasted = "progress" in page.status
    row(path.name.partition(".")[0], summary(idle), summary(leaping) if has_lasted else "ended")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("large", type=Path, help="the folder of caterpillar, gemini and pi")
    large = parser.parse_args().large
    with tempfile.TemporaryDirectory() as scratch:
        made = {
            "soup-6000": hashlife.Pattern.from_array(
                np.random.default_rng(1).random((6000, 6000)) < 0.5
            ),
            "spacefiller-1e18": hashlife.load("spacefiller")[10**18],
            "gosper-gun-1e100": hashlife.load("gosper-gun")[10**100],
        }
        for name, pattern in made.items():
            pattern.save(Path(scratch, f"{name}.mc"))
        heading("Pattern", "At rest", "During a leap")
        for path in (
            *sorted(Path(scratch).iterdir()),
            next(GOLLY_PATTERNS.rglob("metapixel-galaxy*")),
            *(large / f"{name}.mc.gz" for name in ("caterpillar", "gemini", "pi")),
        ):
            measure(path)


if __name__ == "__main__":
    main()

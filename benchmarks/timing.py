"""Timing whole processes: interleaved, as medians, with their peak memory."""

from __future__ import annotations

import contextlib
import os
import pty
import re
import statistics
import subprocess
import tempfile
import threading
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

# A contender this slow is not the one to beat, and is run only once.
_HOPELESS_SECONDS = 20

_TIMED_OUT = 124  # The exit status of `timeout`.


@dataclass(frozen=True)
class Contender:
    """A command, whose output ends in a population. If it prints `seconds S`, that is its time."""

    command: Sequence[object]
    environment: Mapping[str, str] = field(default_factory=dict)
    population_command: Sequence[object] | None = None
    """An untimed command that prints the population, where the timed one is silent."""
    time_limit: float = 0
    """Seconds after which it is stopped, unless this is 0."""

    def within(self, seconds: float) -> Contender:
        return replace(self, time_limit=seconds)


@dataclass(frozen=True)
class Result:
    seconds: float
    peak_mb: float
    has_finished: bool = True
    busy_cores: float = 0
    """The processor time that it took, for each second."""


def race(contenders: Mapping[str, Contender], runs: int) -> dict[str, Result]:
    """Fails if the contenders' populations differ."""
    populations = {
        name: _population_in(_run(Contender(contender.population_command))[1])
        for name, contender in contenders.items()
        if contender.population_command
    }
    results: dict[str, list[Result]] = {name: [] for name in contenders}
    for _ in range(runs):
        for name, contender in contenders.items():
            if results[name] and results[name][0].seconds >= _HOPELESS_SECONDS:
                continue
            result, output = _run(contender)
            results[name].append(result)
            if result.has_finished and not contender.population_command:
                populations[name] = _population_in(output)
            if len(set(populations.values()) - {None}) > 1:
                raise SystemExit(f"the populations differ: {populations}")
    return {
        name: Result(
            statistics.median(result.seconds for result in found),
            statistics.median(result.peak_mb for result in found),
            all(result.has_finished for result in found),
            statistics.median(result.busy_cores for result in found),
        )
        for name, found in results.items()
    }


def _population_in(output: str) -> int | None:
    counts = re.findall(r"^(?:population +|[\d,]+: )([\d,]+)$", output, re.MULTILINE)
    return int(counts[-1].replace(",", "")) if counts else None


def _run(contender: Contender) -> tuple[Result, str]:
    limit = ("timeout", "--foreground", contender.time_limit) if contender.time_limit else ()
    command, environment = (*limit, *contender.command), contender.environment
    # Standard error is a terminal, so that a progress bar is drawn and paid for.
    screen, terminal = pty.openpty()
    shown = bytearray()
    watcher = threading.Thread(target=_watch, args=(screen, shown))
    watcher.start()
    # A child's peak memory starts from its parent's, so a small program must be the parent.
    with tempfile.NamedTemporaryFile("w+") as peak:
        began = time.perf_counter()
        process = subprocess.run(
            ["time", "-f", "%U %S %M", "-o", peak.name, *map(str, command)],
            stdout=subprocess.PIPE,
            stderr=terminal,
            env={**os.environ, "TERM": "xterm", **environment},
        )
        seconds = time.perf_counter() - began
        output, (user, system, peak_kib) = (
            process.stdout.decode(),
            map(float, peak.read().split()[-3:]),
        )
    os.close(terminal)
    watcher.join()
    os.close(screen)
    if limit and process.returncode == _TIMED_OUT:
        return Result(contender.time_limit, peak_kib * 1024 / 1e6, has_finished=False), output
    if process.returncode:
        raise SystemExit(f"{process.args!r} failed:\n{output}{shown.decode(errors='replace')}")
    if stated := re.search(r"^seconds (\S+)$", output, re.MULTILINE):
        seconds = float(stated[1])
    return Result(seconds, peak_kib * 1024 / 1e6, busy_cores=(user + system) / seconds), output


def _watch(screen: int, shown: bytearray) -> None:
    with contextlib.suppress(OSError):  # How Linux says that the terminal has closed.
        while chunk := os.read(screen, 1 << 16):
            shown += chunk

"""Times whole processes, and measures their peak memory.

The contenders of a race take turns, so that a change in the machine's load affects them all alike.
Each figure is the median of several runs.
"""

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
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

# A contender that takes this long is not the one to beat, so it is run only once.
_TOO_SLOW_TO_REPEAT_SECONDS = 20

# The `timeout` program exits with this status if it had to stop its command.
_TIMED_OUT_STATUS = 124

# hashlife and jobs.py print "population 1,234". bgolly prints "GENERATION: 1,234".
_POPULATION_LINE = re.compile(r"^(?:population +|[\d,]+: )([\d,]+)$", re.MULTILINE)
_SECONDS_LINE = re.compile(r"^seconds (\S+)$", re.MULTILINE)


@dataclass(frozen=True)
class Contender:
    """A command to time.

    The last population that the command prints is compared with those of the other contenders.
    If it prints a line `seconds S`, then S is taken as its time, in place of the whole process's.
    """

    command: Sequence[object]
    environment: Mapping[str, str] = field(default_factory=dict)
    population_command: Sequence[object] | None = None
    """An untimed command that prints the population, for a contender that prints nothing."""
    time_limit: float | None = None
    """The number of seconds after which the command is stopped."""

    def within(self, seconds: float) -> Contender:
        """Returns the same contender with a time limit."""
        return replace(self, time_limit=seconds)


@dataclass(frozen=True)
class Result:
    """What a contender cost. If it did not finish, `seconds` is its time limit."""

    seconds: float
    peak_mb: float
    has_finished: bool = True
    busy_cores: float = 0
    """The mean number of cores in use, which is processor time divided by time on the clock."""


def race(contenders: Mapping[str, Contender], runs: int) -> dict[str, Result]:
    """Runs the contenders in turn, `runs` times over, and returns the median result of each.

    The benchmark exits with an error if two contenders print different populations.
    """
    populations: dict[str, int | None] = {}
    for name, contender in contenders.items():
        if contender.population_command:
            _, output = _run(Contender(contender.population_command))
            populations[name] = _last_population_in(output)

    results: dict[str, list[Result]] = {name: [] for name in contenders}
    for _ in range(runs):
        for name, contender in contenders.items():
            earlier = results[name]
            if earlier and earlier[0].seconds >= _TOO_SLOW_TO_REPEAT_SECONDS:
                continue
            result, output = _run(contender)
            earlier.append(result)
            if result.has_finished and not contender.population_command:
                populations[name] = _last_population_in(output)
            _check_agreement(populations)
    return {name: _median_of(found) for name, found in results.items()}


def measure(contender: Contender, runs: int) -> Result:
    """Returns the median result of a contender that has no rival."""
    return race({"alone": contender}, runs)["alone"]


def _check_agreement(populations: Mapping[str, int | None]) -> None:
    printed = {population for population in populations.values() if population is not None}
    if len(printed) > 1:
        raise SystemExit(f"the populations differ: {populations}")


def _median_of(results: Sequence[Result]) -> Result:
    return Result(
        seconds=statistics.median(result.seconds for result in results),
        peak_mb=statistics.median(result.peak_mb for result in results),
        has_finished=all(result.has_finished for result in results),
        busy_cores=statistics.median(result.busy_cores for result in results),
    )


def _last_population_in(output: str) -> int | None:
    populations = _POPULATION_LINE.findall(output)
    if not populations:
        return None
    return int(populations[-1].replace(",", ""))


def _run(contender: Contender) -> tuple[Result, str]:
    """Runs a contender once, and returns its result and its standard output."""
    command = [str(word) for word in contender.command]
    if contender.time_limit is not None:
        command = ["timeout", "--foreground", str(contender.time_limit), *command]

    # Standard error is a terminal, so that the time includes drawing the progress bar.
    with _terminal() as (terminal, shown), tempfile.NamedTemporaryFile("w+") as usage_file:
        began = time.perf_counter()
        # A process's peak memory starts from its parent's. So the parent must be a small program,
        # GNU time, and not this one.
        process = subprocess.run(
            ["time", "-f", "%U %S %M", "-o", usage_file.name, *command],
            stdout=subprocess.PIPE,
            stderr=terminal,
            env={**os.environ, "TERM": "xterm", **contender.environment},
        )
        seconds = time.perf_counter() - began
        # If the command failed, GNU time writes a line about that before the three figures.
        usage = usage_file.read().splitlines()[-1]

    user_seconds, system_seconds, peak_kib = map(float, usage.split())
    peak_mb = peak_kib * 1024 / 1e6
    output = process.stdout.decode()
    if contender.time_limit is not None and process.returncode == _TIMED_OUT_STATUS:
        return Result(contender.time_limit, peak_mb, has_finished=False), output
    if process.returncode != 0:
        raise SystemExit(f"{process.args!r} failed:\n{output}{shown.decode(errors='replace')}")
    if stated := _SECONDS_LINE.search(output):
        seconds = float(stated[1])
    busy_cores = (user_seconds + system_seconds) / seconds
    return Result(seconds, peak_mb, busy_cores=busy_cores), output


@contextlib.contextmanager
def _terminal() -> Iterator[tuple[int, bytearray]]:
    """Opens a pseudo-terminal, and yields its file descriptor and the bytes written to it.

    The bytes are complete once the block has ended. A thread reads them meanwhile, as a program
    would be blocked by a terminal that nobody reads.
    """
    screen, terminal = pty.openpty()
    shown = bytearray()
    reader = threading.Thread(target=_read_until_closed, args=(screen, shown))
    reader.start()
    try:
        yield terminal, shown
    finally:
        os.close(terminal)
        reader.join()
        os.close(screen)


def _read_until_closed(screen: int, shown: bytearray) -> None:
    # Linux reports that the terminal has been closed by failing the read.
    with contextlib.suppress(OSError):
        while chunk := os.read(screen, 1 << 16):
            shown += chunk

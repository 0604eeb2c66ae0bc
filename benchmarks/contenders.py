"""The commands that run hashlife and its rivals, each at its best settings."""

from __future__ import annotations

import shutil
import sys
from collections.abc import Mapping
from pathlib import Path

from timing import Contender, measure
from workloads import soup_file

_GOLLY_MEMORY_MB = 5000


def ours(*arguments: object, environment: Mapping[str, str] | None = None) -> Contender:
    """Returns the `hashlife` command of this environment, with these arguments."""
    program = Path(sys.executable).with_name("hashlife")
    return Contender([program, *arguments], environment or {})


def job(library: str, *arguments: object) -> Contender:
    """Returns a Python script that uses a library. jobs.py describes the arguments."""
    script = Path(__file__).with_name("jobs.py")
    return Contender([sys.executable, script, library, *arguments])


def golly(path: Path, generations: int, *options: object, quicklife: bool = False) -> Contender:
    """Returns bgolly in its silent mode, since counting cells on the way would slow it down.

    A second, untimed run prints the population.
    """
    command = _bgolly(generations, *options, quicklife=quicklife)
    return Contender([*command, "-q", "-q", path], population_command=[*command, path])


def verbose_golly(path: Path, generations: int, *options: object) -> Contender:
    """Returns bgolly printing its population after each doubling of the generation.

    Use this for a job that Golly may never finish, or that is too long to be run twice.
    """
    return Contender([*_bgolly(generations, *options, quicklife=False), path])


def _bgolly(generations: int, *options: object, quicklife: bool) -> list[object]:
    command: list[object] = ["bgolly"]
    if not quicklife:
        command.append("-h")  # This chooses Golly's Hashlife.
    return [*command, "-M", _GOLLY_MEMORY_MB, "-m", generations, *options]


def prepare_rivals(scratch: Path) -> None:
    """Checks that the rivals are installed, and has lifelib compile itself before it is timed."""
    if not (shutil.which("bgolly") and shutil.which("time")):
        raise SystemExit("bgolly or GNU time is missing: apt-get install golly time")
    small_soup = soup_file(scratch, side=16)
    measure(job("lifelib", "leap", small_soup, 1), runs=1)

"""Identifying many patterns: in turn, in local processes, or on a cluster."""

from __future__ import annotations

import contextlib
import dataclasses
import functools
import os
from collections.abc import Callable, Generator, Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from ..engine import Engine
from ..errors import ArgumentError, FileError, FormatError, HashlifeError
from ..formats.compression import SUFFIXES as COMPRESSED_SUFFIXES
from ..pattern import Pattern
from ..quantities import as_bytes, as_seconds, bounded, whole
from ..rule import Rule
from ..wording import printable, quoted
from .fate import Identity, identify

if TYPE_CHECKING:
    from concurrent.futures import Future

    from .workers import Share, Workers

_PATTERN_SUFFIXES = (".rle", ".mc", ".cells", ".lif", ".life")
_MOST_JOBS = 1024
_POLL_SECONDS = 1.0

# One task runs while the next is on its way.
_TASKS_PER_SLOT = 2

_Question = Callable[[Pattern], Identity]


class Outcome(NamedTuple):
    """What came of one pattern: its identity, or else the reason why there is none."""

    source: str
    identity: Identity | None
    error: str | None

    def as_dict(self) -> dict[str, object]:
        """The record that `hashlife identify --json` prints."""
        if self.identity is None:
            return {"source": self.source, "error": self.error}
        return {"source": self.source, **self.identity.as_dict()}


@dataclasses.dataclass(frozen=True)
class _Task:
    """All that a worker needs, so that it reads no disk."""

    source: str
    text: str
    question: _Question

    def __call__(self, share: Share) -> Outcome:
        return _answer(self.source, lambda: self.question(Engine(*share).loads(self.text)))


def identify_many(
    sources: Iterable[str | os.PathLike[str]],
    *,
    period: int | None = None,
    time_limit: float | str | None = None,
    to: int | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
    rule: str | None = None,
    threads: int | None = None,
    memory: int | str | None = None,
    max_size: int | str | None = None,
) -> Generator[Outcome, None, None]:
    """Identify patterns, yielding each outcome as it comes. A bad pattern does not stop the rest.

    Closing the generator abandons the work in hand.

    Args:
        sources: files, folders to search, catalogue names, apgcodes, or `-`.
        period, time_limit, to: as for `identify`, for each pattern.
        jobs: how many local processes to use. They share out `threads` and `memory`.
        scheduler: the address of a Dask scheduler, to use its workers instead. `threads` and
            `memory` are then for each pattern.
        rule, max_size: as for `hashlife.load`.
        threads, memory: as for `hashlife.Engine`.
    """
    if isinstance(sources, str | os.PathLike):
        sources = [sources]
    if whole(jobs, "jobs", least=1) > _MOST_JOBS:
        raise ArgumentError(f"jobs must be at most {_MOST_JOBS}; one for each core is enough")
    if jobs > 1 and scheduler is not None:
        raise ArgumentError("give either jobs or a scheduler, not both")
    # What is wrong for every pattern is said once.
    question = functools.partial(
        identify,
        period=None if period is None else bounded(period, "the period", least=1),
        time_limit=None if time_limit is None else as_seconds(time_limit, "time_limit"),
        to=None if to is None else bounded(to, "the generation", least=0),
    )
    rule = None if rule is None else Rule(rule)
    max_size = None if max_size is None else as_bytes(max_size, "max_size")
    total = Engine(memory, threads)
    each = Engine(total.memory // jobs, max(total.threads // jobs, 1))

    def load(source: str) -> Pattern:
        # An engine apiece gives back its memory, and no verdict depends on what came before.
        return Engine(each.memory, each.threads).load(source, rule=rule, max_size=max_size)

    def in_turn(source: str) -> Outcome:
        return _answer(source, lambda: question(load(source)))

    def packed(source: str) -> _Task | Outcome:
        try:
            return _Task(source, load(source).dumps("mc", max_size=1 << 60), question)
        except HashlifeError as error:
            return _failure(source, error)

    def in_parallel() -> Generator[Outcome, None, None]:
        from .workers import ClusterWorkers, LocalWorkers, Share

        workers: Workers
        if scheduler is None:
            workers = LocalWorkers(jobs, Share(each.memory, each.threads))
        else:
            workers = ClusterWorkers(scheduler, Share(each.memory if memory else None, threads))
        with contextlib.closing(workers):
            items = (item if isinstance(item, Outcome) else packed(item) for item in found)
            yield from _distribute(items, workers)

    found = _expanded(sources)
    if jobs > 1 or scheduler is not None:
        return in_parallel()
    return (item if isinstance(item, Outcome) else in_turn(item) for item in found)


def _answer(source: str, ask: Callable[[], Identity]) -> Outcome:
    try:
        return Outcome(source, ask(), None)
    except HashlifeError as error:
        return _failure(source, error)
    except MemoryError:
        return _failure(source, "the machine is out of memory; lower --memory or --jobs")


def _failure(source: str, reason: HashlifeError | str) -> Outcome:
    """The message names the source once."""
    label = printable(source)
    is_named = isinstance(reason, FileError | FormatError) or str(reason).startswith(label + ",")
    return Outcome(source, None, str(reason) if is_named else f"{label}: {reason}")


def _expanded(sources: Iterable[str | os.PathLike[str]]) -> Iterator[str | Outcome]:
    for source in sources:
        if not isinstance(source, str | os.PathLike):
            raise ArgumentError(f"expected a path or a name, not a {type(source).__name__}")
        path = os.fspath(source)
        if path == "-" or not os.path.isdir(path):
            yield path
            continue
        found = _walk(path)
        suffixes = ", ".join(_PATTERN_SUFFIXES)
        advice = f"{quoted(path, 200)} holds no file ending in {suffixes}; name any others singly"
        yield next(found, Outcome(path, None, advice))
        yield from found


def _walk(folder: str) -> Iterator[str | Outcome]:
    """The pattern files under a folder, in order, less hidden ones."""
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except OSError as error:
        yield Outcome(folder, None, f"cannot read {printable(folder)}: {error.strerror}")
        return
    for entry in entries:
        if entry.name.startswith("."):
            continue
        stem, suffix = os.path.splitext(entry.name.lower())
        if suffix in COMPRESSED_SUFFIXES:
            suffix = os.path.splitext(stem)[1]
        if entry.is_dir(follow_symlinks=False):
            yield from _walk(entry.path)
        # A pipe would never end, while a broken link should be reported.
        elif suffix in _PATTERN_SUFFIXES and (os.path.isfile(entry) or not os.path.exists(entry)):
            yield entry.path


def _distribute(items: Iterator[_Task | Outcome], workers: Workers) -> Iterator[Outcome]:
    """Keeps the workers busy, without reading far ahead of them."""
    from concurrent.futures import FIRST_COMPLETED, wait

    in_hand: dict[Future[Outcome], _Task] = {}
    while True:
        while len(in_hand) < _TASKS_PER_SLOT * workers.slots() and (item := next(items, None)):
            if isinstance(item, Outcome):
                yield item
            else:
                in_hand[workers.submit(item)] = item
        if not in_hand:
            return
        done, _ = wait(in_hand, _POLL_SECONDS, FIRST_COMPLETED)
        if any(_was_lost(future) for future in done):
            # Any of the tasks in hand may have brought the process down, so each is retried alone.
            workers.close()
            for future, task in in_hand.items():
                if _was_lost(future):
                    wait([future := workers.submit(task)])
                    if _was_lost(future):
                        workers.close()
                yield _outcome(future, task)
            in_hand.clear()
        else:
            for future in [future for future in in_hand if future in done]:
                yield _outcome(future, in_hand.pop(future))


def _was_lost(future: Future[Outcome]) -> bool:
    from concurrent.futures import BrokenExecutor

    return not future.cancelled() and isinstance(future.exception(), BrokenExecutor)


def _outcome(future: Future[Outcome], task: _Task) -> Outcome:
    if future.cancelled():
        raise HashlifeError("the scheduler cancelled the work, or has stopped; see its log")
    if (error := future.exception()) is None:
        return future.result()
    if _was_lost(future) or type(error).__name__ == "KilledWorker":
        reason = "every process that tried it was killed; if memory ran out, lower --memory"
    else:
        reason = (
            f"a worker failed with {printable(repr(error))}; check that the scheduler and every "
            "worker have this version of hashlife"
        )
    return _failure(task.source, reason)

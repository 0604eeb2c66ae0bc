"""A run's checkpoint: an ordinary macrocell file, with a comment that says where it began."""

from __future__ import annotations

import os
import time

from ..errors import FileError
from ..formats import check_output, load, save
from ..pattern import Pattern, tree_of
from ..support.wording import printable, to_digits

_MARK = "hashlife checkpoint of "
_LONGEST_INTERVAL_SECONDS = 60.0
_NO_SIZE_LIMIT = 1 << 60


class Checkpoint:
    def __init__(self, path: str | os.PathLike[str], start: Pattern) -> None:
        import xxhash

        self._path, self._start = os.path.abspath(path), start
        self._label = printable(os.fspath(path))
        origin = f"{start.rule} {to_digits(start.generation)}\n".encode()
        origin += tree_of(start).node_lines()
        self._mark = _MARK + xxhash.xxh3_128_hexdigest(origin)
        self._saved_generation: int | None = None
        self._opened = time.monotonic()
        self._due = self._opened + 0.5
        check_output(path, "mc")

    def resume(self) -> Pattern:
        """The saved generation if there is one, and otherwise the start."""
        if not os.path.isfile(self._path) or os.path.getsize(self._path) == 0:
            return self._start
        saved = load(self._path, engine=self._start.engine, max_size=_NO_SIZE_LIMIT)
        if saved.comments[-1:] != (self._mark,):
            if not saved.comments or not saved.comments[-1].startswith(_MARK):
                fault = "is not a checkpoint, and would be overwritten"
            elif saved.rule != self._start.rule:
                fault = f"is a checkpoint in another rule, {saved.rule}"
            else:
                fault = "is a checkpoint of another pattern"
            raise FileError(f"{self._label} {fault}; give --checkpoint another file, or delete it")
        self._saved_generation = saved.generation
        return saved.replace(comments=self._start.comments)

    def save(self, latest: Pattern) -> None:
        if latest.generation != self._saved_generation:
            marked = latest.replace(comments=(*latest.comments, self._mark))
            save(marked, self._path, "mc", max_size=_NO_SIZE_LIMIT)
            self._saved_generation = latest.generation

    def save_if_due(self, latest: Pattern) -> None:
        """Often at first and then each minute, but never for more than a twentieth of the time."""
        began = time.monotonic()
        if began >= self._due:
            self.save(latest)
            now = time.monotonic()
            interval = min((now - self._opened) / 4, _LONGEST_INTERVAL_SECONDS)
            self._due = now + max(interval, 20 * (now - began))

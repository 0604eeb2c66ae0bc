"""A run's checkpoint: an ordinary macrocell file, with a comment that says where it began."""

import contextlib
import os
import time

from ..errors import FileError, LimitError, TimeLimitError
from ..formats import check_output, save, save_beside
from ..formats.reading import load_own
from ..formats.text.notes import CHECKPOINT, WAITING_FOR
from ..formats.writing import write_file
from ..pattern import Pattern, tree_of
from ..support.arguments import as_path
from ..support.atomic import is_special, replacing
from ..support.budget import GRACE_SECONDS, Budget
from ..support.quantities import NO_SIZE_LIMIT
from ..support.warning import warn
from ..support.wording import printable, to_digits

_SEAL_MARK = ", sealed "
_FIRST_INTERVAL_SECONDS, _LONGEST_INTERVAL_SECONDS = 0.5, 60.0

_FAILURES = (FileError, LimitError, MemoryError)


class Checkpoint:
    def __init__(
        self, path: str | os.PathLike[str], start: Pattern, budget: Budget, force: bool
    ) -> None:
        path = as_path(path, "the checkpoint")
        self._path, self._start, self._budget = os.path.abspath(path), start, budget
        self._label = printable(path)
        # On Windows the null device is `nul` in any letter case, and its absolute path differs.
        is_null = os.path.normcase(self._path) == os.path.abspath(os.devnull)
        if not is_null and is_special(self._path):
            raise FileError(
                f"{self._label} is a pipe or a device, from which no run could resume; give "
                "--checkpoint a file"
            )
        origin = f"{start.rule} {to_digits(start.generation)}\n".encode()
        self._mark = CHECKPOINT + tree_of(start).fingerprint(origin)
        self._saved_generation: int | None = None
        self._resumed_generation: int | None = None
        # The event that has been watched for ever since the start, and has not come, if any.
        self._awaited = ""
        # The wait that the file holds, unless this run has taken it up or may put an end to it.
        self._spared_wait, self._force = "", force
        self._is_failing = False
        self._opened = time.monotonic()
        self._due = self._opened + _FIRST_INTERVAL_SECONDS
        check_output(self._path, "mc", force=True)

    def resume(self) -> Pattern:
        """The saved generation if there is one, and otherwise the start."""
        if not os.path.isfile(self._path) or os.path.getsize(self._path) == 0:
            return self._start
        saved = load_own(self._path, self._start.engine)
        mark, _, seal = "".join(saved.comments[-1:]).partition(_SEAL_MARK)
        mark, _, self._awaited = mark.partition(WAITING_FOR)
        is_changed = saved.rule != self._start.rule or (seal and seal != _seal(saved))
        if mark != self._mark or is_changed:
            if not mark.startswith(CHECKPOINT):
                fault = "is not a checkpoint, and would be overwritten"
            elif saved.rule != self._start.rule == str(saved.rule):
                fault = f"is a checkpoint in {saved.rule} as its rule file was before it changed"
            elif saved.rule != self._start.rule:
                fault = f"is a checkpoint in another rule, {saved.rule}"
                fault += f" (to resume it, give --rule {saved.rule})" * self._start.rule.has_marks
            elif mark == self._mark:
                fault = "was made from a checkpoint, but has been changed since"
            else:
                fault = "is a checkpoint of another pattern"
            raise FileError(f"{self._label} {fault}; give --checkpoint another file, or delete it")
        self._saved_generation = self._resumed_generation = saved.generation
        if saved.generation > self._start.generation and not self._force:
            self._spared_wait = self._awaited
        return saved.replace(comments=self._start.comments)

    def note_wait(self, event: str, latest: Pattern) -> None:
        """The run goes on from here watching for this event, or for none if the text is empty."""
        if latest.generation == self._start.generation or event == self._awaited:
            self._awaited = event
            if event:
                self._spared_wait = ""
        else:
            if event and latest.generation == self._resumed_generation:
                raise FileError(
                    f"{self._label} is from a run that did not wait for this event, and may have "
                    "passed it; give --checkpoint another file, or delete it"
                )
            self._awaited = ""

    def save_if_due(self, latest: Pattern) -> None:
        """Often at first and then each minute, but never for more than a twentieth of the time."""
        began = time.monotonic()
        if began < self._due or latest.generation == self._start.generation:
            return
        try:
            self._save(latest)
            self._is_failing = False
        except _FAILURES as error:
            if not self._is_failing:
                warn(f"the checkpoint was not saved, and will be tried again: {_cause(error)}")
            self._is_failing = True
        now = time.monotonic()
        interval = min((now - self._opened) / 4, _LONGEST_INTERVAL_SECONDS)
        self._due = now + max(interval, 20 * (now - began))

    def save_last(self, latest: Pattern) -> None:
        """There will be no other try, so a failure sends it to another file."""
        try:
            self._save(latest)
        except _FAILURES as error:
            elsewhere = ""
            with contextlib.suppress(*_FAILURES):
                path = printable(save_beside(self._marked(latest), self._path))
                elsewhere = f". To resume, give --checkpoint {path}"
            warn(f"the checkpoint was not saved: {_cause(error)}{elsewhere}")

    def _save(self, latest: Pattern) -> None:
        if latest.generation == self._saved_generation:
            return
        marked = self._marked(latest)
        if wait := self._spared_wait:
            self._path, self._spared_wait = save_beside(marked, self._path), ""
            self._saved_generation = latest.generation
            warn(
                f"{self._label} is not replaced, as its wait for {wait} could then never resume. "
                f"To resume this run, give --checkpoint {printable(self._path)}"
            )
            return
        seconds = max(self._budget.time_limit + GRACE_SECONDS - self._budget.elapsed, 0)
        try:
            write_file(marked, self._path, "mc", NO_SIZE_LIMIT, Budget(seconds), force=True)
        except TimeLimitError:
            # There is no time to compress it. It is known by content, so it resumes all the same.
            with replacing(self._path) as file:
                save(marked, file, "mc", max_size=NO_SIZE_LIMIT)
        self._saved_generation = latest.generation

    def _marked(self, latest: Pattern) -> Pattern:
        mark = self._mark + (self._awaited and WAITING_FOR + self._awaited)
        return latest.replace(comments=(*latest.comments, mark + _SEAL_MARK + _seal(latest)))


def _seal(pattern: Pattern) -> str:
    """Comments travel with a pattern, so the mark must not pass for that of a later generation or
    a part. Checkpoints of formats 1 and 2 have no seal."""
    import xxhash

    numbers = pattern.generation, pattern.population, *(pattern.bounding_box or ())
    return xxhash.xxh3_64_hexdigest(" ".join(map(hex, numbers)).encode())


def _cause(error: Exception) -> str:
    return str(error) or "the machine is out of memory"

"""A run's checkpoint: an ordinary macrocell file, with a comment that says where it began."""

import contextlib
import operator
import os
import time

from ..errors import FileError, LimitError, TimeLimitError
from ..formats import check_output, save_beside
from ..formats.reading import load_own
from ..formats.text.notes import CHECKPOINT, WAITING_FOR
from ..formats.writing import write_file
from ..pattern import Pattern, later_pattern, tree_of
from ..rule import Rule
from ..support.arguments import as_path
from ..support.atomic import is_special, replacing
from ..support.budget import GRACE_SECONDS, Budget
from ..support.holding import HeldByAnother, HeldFile, refusing_if_taken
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
        self._file, self._start, self._budget = HeldFile(path), start, budget
        # On Windows the null device is `nul` in any letter case, and its absolute path differs.
        is_null = os.path.normcase(self._file.path) == os.path.abspath(os.devnull)
        if not is_null and is_special(self._file.path):
            raise FileError(
                f"{self._file.label} is a pipe or a device, from which no run could resume; give "
                "--checkpoint a file"
            )
        self._mark = _mark_of(start, start.rule)
        self._saved_generation: int | None = None
        self._resumed_generation: int | None = None
        # The event that has been watched for ever since the start, and has not come, if any.
        self._awaited = ""
        # The wait that the file holds, unless this run has taken it up or may put an end to it.
        self._spared_wait, self._force = "", force
        self._is_failing = False
        self._opened = time.monotonic()
        self._due = self._opened + _FIRST_INTERVAL_SECONDS
        check_output(self._file.path, "mc", force=True)

    def held(self) -> contextlib.AbstractContextManager[None]:
        """Within this, another run on the same file is refused."""
        return refusing_if_taken(self._file)

    def resume(self) -> Pattern:
        """The saved generation if there is one, and otherwise the start."""
        start, path = self._start, self._file.path
        with self.held():
            if not os.path.isfile(path) or os.path.getsize(path) == 0:
                return start
            saved = load_own(path, start.engine)
        mark, _, seal = "".join(saved.comments[-1:]).partition(_SEAL_MARK)
        mark, _, self._awaited = mark.partition(WAITING_FOR)
        if fault := self._fault_in(saved, mark, seal):
            raise FileError(
                f"{self._file.label} {fault}; give --checkpoint another file, or delete it"
            )
        self._saved_generation = self._resumed_generation = saved.generation
        if saved.generation > start.generation and not self._force:
            self._spared_wait = self._awaited
        resumed = later_pattern(start, tree_of(saved), saved.generation - start.generation)
        return resumed.replace(name=saved.name or "")

    def _fault_in(self, saved: Pattern, mark: str, seal: str) -> str | None:
        """Why the run cannot go on from this file, if it cannot."""
        rule = self._start.rule
        if not mark.startswith(CHECKPOINT):
            return "is not a checkpoint, and would be overwritten"
        if not _is_same_but_for_name(saved.rule, rule):
            if str(saved.rule) == str(rule):
                return f"is a checkpoint in {saved.rule} as its rule file was before it changed"
            has_same_start = rule.has_marks or mark == _mark_of(self._start, saved.rule)
            advice = f" (to resume it, give --rule {saved.rule})" if has_same_start else ""
            return f"is a checkpoint in another rule, {saved.rule}{advice}"
        # A mark includes the name that the rule had when the checkpoint was saved.
        expected = self._mark if saved.rule == rule else _mark_of(self._start, saved.rule)
        if mark != expected:
            return "is a checkpoint of another pattern"
        if seal and seal != _seal(saved):
            return "was made from a checkpoint, but has been changed since"
        return None

    def note_wait(self, event: str, latest: Pattern) -> None:
        """The run goes on from here watching for this event, or for none if the text is empty."""
        if latest.generation == self._start.generation or event == self._awaited:
            self._awaited = event
            if event:
                self._spared_wait = ""
        else:
            if event and latest.generation == self._resumed_generation:
                raise FileError(
                    f"{self._file.label} is from a run that did not wait for this event, and may "
                    "have passed it; give --checkpoint another file, or delete it"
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
                path = printable(save_beside(self._marked(latest), self._file.path))
                elsewhere = f". To resume, give --checkpoint {path}"
            warn(f"the checkpoint was not saved: {_cause(error)}{elsewhere}")

    def _save(self, latest: Pattern) -> None:
        if latest.generation == self._saved_generation:
            return
        marked = self._marked(latest)
        if self._spared_wait:
            self._move_aside(marked, f"its wait for {self._spared_wait} could then never resume")
        else:
            try:
                with self._file.being_replaced():
                    self._write(marked)
            except HeldByAnother:
                self._move_aside(marked, "another job has taken it")
        self._saved_generation = latest.generation

    def _write(self, marked: Pattern) -> None:
        path = self._file.path
        seconds = max(self._budget.time_limit + GRACE_SECONDS - self._budget.elapsed, 0)
        try:
            write_file(marked, path, "mc", NO_SIZE_LIMIT, Budget(seconds), force=True)
        except TimeLimitError:
            # There is no time to compress it. It is known by content, so it resumes all the same.
            with replacing(path) as file:
                write_file(marked, file, "mc", NO_SIZE_LIMIT, Budget())

    def _move_aside(self, marked: Pattern, reason: str) -> None:
        """Leaves the file as it is, and saves beside it from now on."""
        spared = self._file
        self._file, self._spared_wait = HeldFile(save_beside(marked, spared.path)), ""
        warn(
            f"{spared.label} is not replaced, as {reason}. To resume this run, give --checkpoint "
            f"{self._file.label}"
        )

    def _marked(self, latest: Pattern) -> Pattern:
        mark = self._mark + (self._awaited and WAITING_FOR + self._awaited)
        return latest.replace(comments=(*latest.comments, mark + _SEAL_MARK + _seal(latest)))


def _mark_of(start: Pattern, rule: Rule) -> str:
    origin = f"{rule} {to_digits(start.generation)}\n".encode()
    return CHECKPOINT + tree_of(start).fingerprint(origin)


def _is_same_but_for_name(rule: Rule, other: Rule) -> bool:
    """A rule file may have been renamed. In format 3, its rule also went by its `@RULE` line."""
    if not rule.meaning.tree:
        return rule == other
    facts = operator.attrgetter("states", "family", "tree", "grid")
    return bool(facts(rule.meaning) == facts(other.meaning))


def _seal(pattern: Pattern) -> str:
    """Comments travel with a pattern, so the mark must not pass for that of a later generation or
    a part. Checkpoints of formats 1 and 2 have no seal."""
    import xxhash

    numbers = pattern.generation, pattern.population, *(pattern.bounding_box or ())
    return xxhash.xxh3_64_hexdigest(" ".join(map(hex, numbers)).encode())


def _cause(error: Exception) -> str:
    return str(error) or "the machine is out of memory"

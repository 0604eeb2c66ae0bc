"""`SoupSearch`."""

import contextlib
import os
import secrets
from collections.abc import Callable
from string import ascii_letters, digits

from ...errors import ArgumentError, FileError, LimitError, RuleError
from ...formats.keeping import write_beside
from ...formats.soups import check_seed, symmetry_named
from ...rule import LIFE, Rule
from ...support import system
from ...support.arguments import as_path, check_progress
from ...support.budget import Budget
from ...support.holding import HeldByAnother, HeldFile, refusing_if_taken
from ...support.quantities import whole
from ...support.warning import warn
from ...support.wording import brief, printable, quoted
from ...tree.ash import Haul
from ..batch.threads import ThreadWorkers
from ..batch.workers import Share, Workers
from . import checkpoint as checkpoints
from .batches import TRIAL_SOUPS, hauls
from .census import SoupCensus, explosion_note, extended

_MOST_SOUPS = 1 << 53
_LOCAL_BATCH_SECONDS, _CLUSTER_BATCH_SECONDS = 0.2, 1.0
_FIRST_SAVE_SECONDS, _MOST_SECONDS_UNSAVED = 0.5, 60

# Adding hauls to the census, and saving it, cost more as it grows. So each waits at least this many
# times as long as it last took.
_WAIT_PER_COST = 10

# If so many of the trial's soups do not settle, there is next to nothing to count.
_HOPELESS = TRIAL_SOUPS - 1


class SoupSearch:
    """Counts the objects that seeded soups settle into. The census depends only on the seeds.

    Args:
        seed: soup i has this seed followed by i, from 0. By default, one is drawn.
        symmetry: one of Catagolue's. By default, `C1`.
        rule: by default, Life.
        threads: by default, and at most, the usable cores.
        scheduler: the address of a Dask scheduler, to use its workers instead.
        checkpoint: a file to resume from if it exists, and to save to as the search goes. It then
            supplies the seed, symmetry and rule, and any that are given must agree. While this
            search runs, another on the same file is refused.
    """

    def __init__(
        self,
        seed: str | None = None,
        *,
        symmetry: str | None = None,
        rule: str | None = None,
        threads: int | None = None,
        scheduler: str | None = None,
        checkpoint: str | os.PathLike[str] | None = None,
    ) -> None:
        if seed is not None:
            check_seed(seed)
        symmetry = None if symmetry is None else symmetry_named(symmetry)
        rule = None if rule is None else Rule(rule)
        if rule and not rule.is_plain:
            raise RuleError(
                "soups are counted only in rules of two states whose empty space stays empty, on "
                f"the unbounded plane, and {rule} is not one; give another --rule"
            )
        cores = system.usable_cores()
        self._threads = cores if threads is None else min(whole(threads, "threads", least=1), cores)
        self._scheduler = scheduler
        path = None if checkpoint is None else as_path(checkpoint, "the checkpoint")
        self._file = None if path is None else HeldFile(path)
        with self._holding():
            saved = None if path is None else checkpoints.read(path)
        for name, given in (("seed", seed), ("symmetry", symmetry), ("rule", rule)):
            if saved and given not in (None, held := getattr(saved, name)):
                raise ArgumentError(
                    f"{printable(path or '')} holds a search with the {name} {quoted(held)}; leave "
                    f"out --{name} to resume it, or give --checkpoint another file"
                )
        if seed is None:  # It ends in a mark, so that a soup's number can be told from it.
            seed = "".join(secrets.choice(ascii_letters + digits) for _ in range(12)) + "_"
        self.found = saved or SoupCensus(seed, symmetry or "C1", Rule(rule or LIFE))
        """The census so far. It is whole, however a run has ended."""
        self._saved = saved

    def run(
        self,
        count: int | None = None,
        *,
        time_limit: float | str | None = None,
        progress: Callable[[SoupCensus], object] | None = None,
    ) -> SoupCensus:
        """Searches until there are `count` soups in all, or for `time_limit`, whichever is sooner.

        `progress` is given the census several times a second. Raises LimitError if nearly all of
        the first soups fail to settle.
        """
        budget = Budget(time_limit)
        check_progress(progress)
        if count is None and time_limit is None:
            raise ArgumentError("give a count of soups, a time_limit, or both")
        last = min(
            whole(_MOST_SOUPS if count is None else count, "the count", least=0), _MOST_SOUPS
        )
        if last < self.found.soups:
            raise ArgumentError(
                f"{brief(self.found.soups)} soups are counted already; give a --count of at least "
                "that, or begin a new search"
            )
        self._judge_rule(last)
        with self._holding():
            try:
                with contextlib.closing(self._workers()) as workers:
                    self._search(last, workers, budget, progress)
            finally:
                self._save(is_last=True)
        return self.found

    def keep(self) -> str:
        """Saves a checkpoint, in a new file if the search has none, and gives its path."""
        if not (self._file and self._saved is self.found):
            path = write_beside(
                self._file.path if self._file else "-",
                ".soups.json",
                lambda path: checkpoints.write(self.found, path),
            )
            self._file, self._saved = HeldFile(path), self.found
        return self._file.path

    def _holding(self) -> contextlib.AbstractContextManager[None]:
        return refusing_if_taken(self._file) if self._file else contextlib.nullcontext()

    def _workers(self) -> Workers:
        if self._scheduler is None:
            return ThreadWorkers(self._threads)
        from ..batch.cluster import ClusterWorkers

        return ClusterWorkers(self._scheduler, Share(None, 1))

    def _search(
        self,
        last: int,
        workers: Workers,
        budget: Budget,
        progress: Callable[[SoupCensus], object] | None,
    ) -> None:
        seconds = _LOCAL_BATCH_SECONDS if self._scheduler is None else _CLUSTER_BATCH_SECONDS
        waiting: list[tuple[range, Haul]] = []
        adding_due, saving_due = 0.0, _FIRST_SAVE_SECONDS
        try:
            for haul in hauls(lambda: self.found, last, workers, seconds):
                if haul:
                    waiting.append(haul)
                began = budget.elapsed
                if waiting and (began >= adding_due or self.found.soups < TRIAL_SOUPS):
                    self.found = extended(self.found, waiting)
                    waiting.clear()
                    adding_due = budget.elapsed + _WAIT_PER_COST * (budget.elapsed - began)
                    self._judge_rule(last)
                if progress:
                    progress(self.found)
                if not budget.time_left:
                    return
                began = budget.elapsed
                if began >= saving_due:
                    self._save()
                    usual_wait = min(began, _MOST_SECONDS_UNSAVED)
                    cost = budget.elapsed - began
                    saving_due = budget.elapsed + max(usual_wait, _WAIT_PER_COST * cost)
        finally:
            if waiting:
                self.found = extended(self.found, waiting)

    def _judge_rule(self, last: int) -> None:
        found = self.found
        if found.soups == TRIAL_SOUPS < last and (note := explosion_note(found)):
            if found.unsettled_counts.total() >= _HOPELESS:
                raise LimitError(f"{note}, so the search ends here; give a rule whose soups settle")
            warn(f"{note}; the census leaves those out, and they slow the search")

    def _save(self, is_last: bool = False) -> None:
        if not self._file or self._saved is self.found:
            return
        try:
            with self._file.being_replaced():
                checkpoints.write(self.found, self._file.path)
            self._saved = self.found
        except FileError as error:
            remedy = "It will be tried again"
            if is_last or isinstance(error, HeldByAnother):
                remedy = f"To resume, give --checkpoint {printable(self.keep())}"
            warn(f"the checkpoint was not saved: {error}. {remedy}")

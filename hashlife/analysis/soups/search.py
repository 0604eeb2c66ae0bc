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
from ...support.quantities import whole
from ...support.warning import warn
from ...support.wording import brief, printable, quoted
from ..batch.threads import ThreadWorkers
from ..batch.workers import Share, Workers
from . import checkpoint as checkpoints
from .batches import TRIAL_SOUPS, counted
from .census import SoupCensus, explosion_note

_MOST_SOUPS = 1 << 53
_LOCAL_BATCH_SECONDS, _CLUSTER_BATCH_SECONDS = 0.2, 1.0
_FIRST_SAVE_SECONDS, _MOST_SECONDS_UNSAVED = 0.5, 60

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
            supplies the seed, symmetry and rule, and any that are given must agree.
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
        saved = None if path is None else checkpoints.read(path)
        self._path = path and os.path.abspath(path)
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
        try:
            with contextlib.closing(self._workers()) as workers:
                self._search(last, workers, budget, progress)
        finally:
            self._save(is_last=True)
        return self.found

    def keep(self) -> str:
        """Saves a checkpoint, in a new file if the search has none, and gives its path."""
        if not (self._path and self._saved is self.found):
            self._path = write_beside(
                self._path or "-", ".soups.json", lambda path: checkpoints.write(self.found, path)
            )
            self._saved = self.found
        return self._path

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
        due = _FIRST_SAVE_SECONDS
        for found in counted(self.found, last, workers, seconds):
            if found is not self.found:
                self.found = found
                self._judge_rule(last)
            if progress:
                progress(found)
            if not budget.time_left:
                return
            if budget.elapsed >= due:
                self._save()
                due = budget.elapsed + min(budget.elapsed, _MOST_SECONDS_UNSAVED)

    def _judge_rule(self, last: int) -> None:
        found = self.found
        if found.soups == TRIAL_SOUPS < last and (note := explosion_note(found)):
            if found.unsettled_counts.total() >= _HOPELESS:
                raise LimitError(f"{note}, so the search ends here; give a rule whose soups settle")
            warn(f"{note}; the census leaves those out, and they slow the search")

    def _save(self, is_last: bool = False) -> None:
        if not self._path or self._saved is self.found:
            return
        try:
            checkpoints.write(self.found, self._path)
            self._saved = self.found
        except FileError as error:
            remedy = "It will be tried again"
            if is_last:
                remedy = f"To resume, give --checkpoint {printable(self.keep())}"
            warn(f"the checkpoint was not saved: {error}. {remedy}")

"""`SoupSearch`, which runs soups, keeps their census, and saves it as it goes.

Workers run the soups in batches, and what a batch finds is its *haul*. The first `TRIAL_SOUPS`
soups are the *trial*, which shows whether the rule's soups settle at all.
"""

import contextlib
import os
import secrets
from collections.abc import Callable, Mapping
from string import ascii_letters, digits

from ...errors import ArgumentError, FileError, LimitError, RuleError
from ...formats.beside import write_beside
from ...formats.soup_symmetries import check_kept_by, symmetry_named
from ...formats.soups import Size, check_seed, checked_density, checked_size, recipe_of, size_text
from ...rule import LIFE, Rule, base_of
from ...support import system
from ...support.arguments import as_path, check_progress
from ...support.budget import Budget
from ...support.holding import HeldByAnother, HeldFile, refusing_if_taken
from ...support.quantities import as_integer
from ...support.warning import warn
from ...support.wording import brief, printable, quoted
from ...tree.ash_calls import ASH_NEEDS
from ..batch.threads import ThreadWorkers
from ..batch.workers import EngineLimits, Workers
from . import checkpoint as checkpoints
from .batches import TRIAL_SOUPS, hauls
from .census import Haul, SoupCensus, extended, unsettled_note

# No search will reach this count, so it also stands for "no limit".
_MOST_SOUPS = 1 << 53

# The first save comes early. The interval then doubles, up to the longest.
_FIRST_SAVE_SECONDS = 0.5
_LONGEST_SAVE_INTERVAL_SECONDS = 60

# Adding hauls to the census and saving it both cost more as the census grows. So neither step is
# repeated until after a pause of at least this many times as long as it last took.
_PAUSE_FACTOR = 10

# If this many of the trial's soups do not settle, there is next to nothing to count.
_UNSETTLED_TO_GIVE_UP = TRIAL_SOUPS - 1

_DRAWN_SEED_LETTERS = 12


class SoupSearch:
    """Counts the objects that seeded soups settle into. The census depends only on the seeds.

    Args:
        seed: soup i has this seed followed by i, from 0. By default, one is drawn at random.
        symmetry: the soups' symmetry or shape, as `hashlife.soup` takes it. By default, `C1`.
        size, density: those of each soup's random patch, as `hashlife.soup` takes them.
        rule: a rule on the unbounded plane, whose empty space stays empty, and which has that
            symmetry. By default, Life.
        threads: how many threads to use. The default, and the most, is one for each usable core.
        scheduler: the address of a Dask scheduler, to use its workers instead.
        checkpoint: a file to resume from if it exists, and to save to as the search goes. It then
            supplies the seed, symmetry, size, density and rule, and any that are given must agree.
            While this search runs, another on the same file is refused.
    """

    def __init__(
        self,
        seed: str | None = None,
        *,
        symmetry: str | None = None,
        size: Size | None = None,
        density: float | None = None,
        rule: str | None = None,
        threads: int | None = None,
        scheduler: str | None = None,
        checkpoint: str | os.PathLike[str] | None = None,
    ) -> None:
        if seed is not None:
            check_seed(seed)
        if symmetry is not None:
            symmetry = symmetry_named(symmetry)
        if size is not None:
            size = checked_size(size)
        if density is not None:
            density = checked_density(density)
        if rule is not None:
            rule = _checked_rule(rule)
        self._threads = system.usable_cores()
        if threads is not None:
            self._threads = min(as_integer(threads, "threads", least=1), self._threads)
        self._scheduler = scheduler

        self._file: HeldFile | None = None
        # This is the census that the file holds. Adding hauls makes a new census, so the file is
        # up to date just when this is the same object as `found`.
        self._saved: SoupCensus | None = None
        if checkpoint is not None:
            path = as_path(checkpoint, "the checkpoint")
            self._file = HeldFile(path)
            with self._holding_checkpoint():
                self._saved = checkpoints.read(path)
            if self._saved is not None:
                given = {
                    "seed": seed,
                    "symmetry": symmetry,
                    "size": size,
                    "density": density,
                    "rule": rule,
                }
                _check_same_search(self._saved, path, given)

        self.found = self._saved or _empty_census(seed, symmetry, size, density, rule)
        """The census so far. It covers the first `found.soups` soups, even if a run has failed."""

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
        count = self._checked_count(count)
        self._judge_trial(count)
        with self._holding_checkpoint():
            try:
                with contextlib.closing(self._start_workers()) as workers:
                    self._search(count, workers, budget, progress)
            finally:
                self._save(is_last=True)
        return self.found

    def keep(self) -> str:
        """Makes sure that the census so far is in a checkpoint, and returns that file's path.

        If the search has no checkpoint, or could not save to it, a new file becomes its checkpoint.
        """
        if self._file is not None and self._saved is self.found:
            return self._file.path
        # The new file goes beside the old checkpoint. If there is none, the path `-` tells
        # `write_beside` to use the user's data folder.
        beside = "-" if self._file is None else self._file.path
        path = write_beside(beside, ".soups.json", lambda name: checkpoints.write(self.found, name))
        self._file = HeldFile(path)
        self._saved = self.found
        return self._file.path

    def _checked_count(self, count: int | None) -> int:
        if count is None:
            return _MOST_SOUPS
        count = min(as_integer(count, "the count", least=0), _MOST_SOUPS)
        if count < self.found.soups:
            raise ArgumentError(
                f"{brief(self.found.soups)} soups are counted already; give a --count of at least "
                "that, or begin a new search"
            )
        return count

    def _holding_checkpoint(self) -> contextlib.AbstractContextManager[None]:
        """Returns a context in which no other search can use the checkpoint, if there is one."""
        if self._file is None:
            return contextlib.nullcontext()
        return refusing_if_taken(self._file)

    def _start_workers(self) -> Workers:
        if self._scheduler is None:
            return ThreadWorkers(self._threads)
        from ..batch.cluster import ClusterWorkers

        return ClusterWorkers(self._scheduler, EngineLimits(memory=None, threads=1))

    def _search(
        self,
        count: int,
        workers: Workers,
        budget: Budget,
        progress: Callable[[SoupCensus], object] | None,
    ) -> None:
        """Adds hauls to the census until it has `count` soups, or the budget's time is up."""
        is_on_cluster = self._scheduler is not None
        new_hauls: list[Haul] = []
        # These are the times at which to add hauls and to save, in seconds since the run began.
        adding_due = 0.0
        saving_due = _FIRST_SAVE_SECONDS
        try:
            for haul in hauls(lambda: self.found, count, workers, is_on_cluster=is_on_cluster):
                # None comes after each brief wait for a haul, so that the steps below still run.
                if haul is not None:
                    new_hauls.append(haul)

                # The trial's hauls are added singly, so that it is judged at exactly its last soup.
                is_in_trial = self.found.soups < TRIAL_SOUPS
                if new_hauls and (is_in_trial or budget.elapsed >= adding_due):
                    began = budget.elapsed
                    self.found = extended(self.found, new_hauls)
                    new_hauls.clear()
                    adding_due = _next_due(began, ended=budget.elapsed)
                    self._judge_trial(count)

                if progress:
                    progress(self.found)
                if budget.time_left == 0:
                    return

                if budget.elapsed >= saving_due:
                    began = budget.elapsed
                    self._save(is_last=False)
                    # Pausing for as long as the search has run so far doubles each interval.
                    interval = min(began, _LONGEST_SAVE_INTERVAL_SECONDS)
                    saving_due = _next_due(began, ended=budget.elapsed, least_pause=interval)
        finally:
            if new_hauls:
                self.found = extended(self.found, new_hauls)

    def _judge_trial(self, count: int) -> None:
        """Judges the rule by the first soups, if those have just been counted and more are wanted.

        Raises LimitError if almost none of them settled, and warns if at least half did not.
        """
        if self.found.soups != TRIAL_SOUPS or count <= TRIAL_SOUPS:
            return
        note = unsettled_note(self.found)
        if note is None:  # More than half of the soups settled.
            return
        if self.found.unsettled_counts.total() >= _UNSETTLED_TO_GIVE_UP:
            raise LimitError(f"{note}, so the search ends here; give a rule whose soups settle")
        warn(f"{note}; the census leaves those out, and they slow the search")

    def _save(self, *, is_last: bool) -> None:
        """Brings any checkpoint up to date. A failure brings a warning, and the search goes on.

        `is_last` says that the run is ending, and so will not try to save again.
        """
        if self._file is None or self._saved is self.found:
            return
        try:
            with self._file.being_replaced():
                checkpoints.write(self.found, self._file.path)
            self._saved = self.found
        except FileError as error:
            if is_last or isinstance(error, HeldByAnother):
                # There will be no other chance at this file, so the census goes to a new one.
                remedy = f"To resume, give --checkpoint {printable(self.keep())}"
            else:
                remedy = "It will be tried again"
            warn(f"the checkpoint was not saved: {error}. {remedy}")


def _checked_rule(text: str) -> Rule:
    rule = Rule(text)
    if rule.has_marks:  # Marks make no difference to the live cells, and are not objects.
        rule = base_of(rule)
    if not rule.has(ASH_NEEDS):
        raise RuleError(
            "soups are counted only in rules whose empty space stays empty, on the unbounded "
            f"plane, and {rule} is not one; give another --rule"
        )
    return rule


def _empty_census(
    seed: str | None,
    symmetry: str | None,
    size: Size | None,
    density: float | None,
    rule: str | None,
) -> SoupCensus:
    """Returns the census of a new search, in which None stands for each default."""
    recipe = recipe_of(symmetry or "C1", size, density)
    rule = Rule(rule or LIFE)
    check_kept_by(rule, recipe.symmetry)
    if seed is None:
        seed = _drawn_seed()
    return SoupCensus(seed, recipe.symmetry, rule, size=recipe.size, density=recipe.density)


def _check_same_search(saved: SoupCensus, path: str, given: Mapping[str, object]) -> None:
    """Refuses a checkpoint that disagrees with any of these options, other than those of None."""
    for option, value in given.items():
        in_file = getattr(saved, option)
        if value is not None and value != in_file:
            shown = size_text(in_file) if option == "size" else str(in_file)
            raise ArgumentError(
                f"{printable(path)} holds a search with the {option} {quoted(shown)}; leave out "
                f"--{option} to resume it, or give --checkpoint another file"
            )


def _drawn_seed() -> str:
    """Returns a random seed. It ends in `_`, to set it apart from the soup's number after it."""
    letters = [secrets.choice(ascii_letters + digits) for _ in range(_DRAWN_SEED_LETTERS)]
    return "".join(letters) + "_"


def _next_due(began: float, *, ended: float, least_pause: float = 0) -> float:
    """Returns when to repeat a step, in seconds, given when it last began and ended."""
    return ended + max(_PAUSE_FACTOR * (ended - began), least_pause)

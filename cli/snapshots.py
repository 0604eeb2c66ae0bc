"""The files and the summary that `hashlife run` gives for each generation that it stops at."""

import os
import re
from typing import NamedTuple

import click

import hashlife

from .clock import Clock
from .keeping import check_nothing_is_lost, write_each, write_or_keep_beside
from .output import silence, watching_for_lost_reader
from .plan import Plan
from .summary import Selection, print_summary

# In an output's name, this stands for the generation. It is `{gen}`, or else is like `{gen:06d}` to
# pad the number with zeros. The group is the least number of digits.
GENERATION_FIELD = re.compile(r"\{gen(?::0([0-9]{1,3})d?)?\}")


class Snapshots(NamedTuple):
    """Saves and summarises generations, as the command's options ask."""

    source: str
    """The command's PATTERN argument, which may name a file that an output would replace."""
    templates: tuple[str, ...]
    """The names given with `-o`, in which `{gen}` stands for the generation."""
    format: str | None
    window: hashlife.Box | None
    as_json: bool
    force: bool
    """Whether to replace a file even if that loses something."""
    max_size: int | None
    clock: Clock
    has_checkpoint: bool

    @property
    def uses_stdout(self) -> bool:
        """Whether patterns are written to standard output. Summaries then go to standard error."""
        return "-" in self.templates

    @property
    def has_files(self) -> bool:
        """Whether patterns are written anywhere but to standard output."""
        return any(template != "-" for template in self.templates)

    @property
    def _matters_without_reader(self) -> bool:
        """Whether the run is worth finishing even if nobody reads what it prints."""
        return self.has_files or self.has_checkpoint

    def names(self, generation: int) -> list[str]:
        """Returns the names that a generation is written to."""

        def digits(field: re.Match[str]) -> str:
            return str(generation).zfill(int(field[1] or 0))

        return [GENERATION_FIELD.sub(digits, template) for template in self.templates]

    def missing_files(self, generation: int) -> list[str]:
        """Returns the names of a generation's files that do not exist."""
        return [name for name in self.names(generation) if name != "-" and not os.path.exists(name)]

    def check(self, rule: hashlife.Rule, plan: Plan) -> None:
        """Refuses now, before any work, an output that is sure to be refused later."""
        # A run that only waits for an event has no target, so its first names are checked instead.
        last_known = plan.start if plan.target is None else plan.target
        for name in self.names(last_known):
            hashlife.check_output(name, self.format, force=self.force, rule=rule)
        # Some formats cannot hold some generations, so a few of the run's stops are checked for
        # that too. Here `force=True` turns off the check of what an existing file would lose.
        for generation in plan.sample_stops():
            for name in self.names(generation):
                hashlife.check_output(
                    name, self.format, force=True, rule=rule, generation=generation
                )

    def take(
        self,
        pattern: hashlife.Pattern,
        *,
        names: list[str] | None = None,
        outcome: str | None = None,
        note: str | None = None,
        lacking: str | None = None,
        is_last: bool = False,
    ) -> None:
        """Saves a pattern and then prints its summary. Saving comes first, as printing may fail.

        Args:
            pattern: the generation that the run has stopped at.
            names: where to save it. By default, to all of that generation's names.
            outcome: the `Run.outcome` of a run that waits for an event.
            note: says which limit ended the run, if one did.
            lacking: if this is not the result that was asked for, a clause that says why, such as
                "the run is unfinished".
            is_last: whether this is the last summary. If not, a blank line follows its text.
        """
        selection = Selection(pattern, self.window)
        if names is None:
            names = self.names(pattern.generation)
        # If a file cannot be written, `write_each` keeps the pattern under another name. It returns
        # the error, which is raised once the summary has been printed.
        saving_error = write_each(
            selection.part, names, lambda name: self._save(selection, name, lacking)
        )

        err = self.uses_stdout  # Whether to print on standard error.
        try:
            with watching_for_lost_reader(carry_on=self._matters_without_reader, err=err):
                print_summary(selection, as_json=self.as_json, err=err, outcome=outcome, note=note)
                has_next = not is_last and saving_error is None
                if has_next and not self.as_json:
                    click.echo(err=err)
        except OSError:
            if saving_error is None:
                raise
            # One full disk may have caused both errors. The one from saving is reported, as it says
            # where the result was kept.
            silence(err=err)
        if saving_error is not None:
            raise saving_error

    def _save(self, selection: Selection, name: str, lacking: str | None) -> None:
        """Saves to one name. If the result is `lacking`, it goes beside any file of that name."""
        # A name that includes the generation describes its file truly, even if the run fell short,
        # so it needs no such care. Any other name is the same as its template.
        has_generation = name not in self.templates
        if lacking is None or has_generation or self.force:
            self._write(selection, name)
        else:
            write_or_keep_beside(
                name,
                lacking,
                write=lambda: self._write(selection, name),
                keep_beside=lambda: hashlife.save_beside(selection.part, name),
            )

    def _write(self, selection: Selection, name: str) -> None:
        if not self.force:
            check_nothing_is_lost(name, self.source, selection.part, selection.whole)

        def save() -> None:
            # `force=True` only skips a check that `check_nothing_is_lost` has made already.
            selection.part.save(
                name,
                self.format,
                max_size=self.max_size,
                time_limit=self.clock.for_file(),
                force=True,
            )

        if name == "-":
            with watching_for_lost_reader(carry_on=self._matters_without_reader):
                save()
        else:
            save()

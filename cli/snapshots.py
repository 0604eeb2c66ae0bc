"""The files and summaries that `hashlife run` gives of the generations that it stops at."""

import contextlib
import functools
import os
from collections.abc import Iterable
from typing import NamedTuple

import click

import hashlife

from .clock import Clock
from .keeping import cut_from, is_spared, write_each
from .output import despite_closed_pipe, print_summary, silence

GENERATION_FIELD = "{gen}"


class Snapshots(NamedTuple):
    source: str
    templates: tuple[str, ...]
    """The names given with `-o`."""
    format: str | None
    window: hashlife.Box | None
    as_json: bool
    force: bool
    max_size: int | None
    clock: Clock
    has_files: bool
    """Whether the command has anything to write besides what it prints."""

    def names(self, generation: int) -> list[str]:
        return [each.replace(GENERATION_FIELD, str(generation)) for each in self.templates]

    def missing(self, generation: int) -> list[str]:
        return [name for name in self.names(generation) if name != "-" and not os.path.exists(name)]

    def check(self, rule: hashlife.Rule, earliest_end: int, sure_stops: Iterable[int]) -> None:
        """Refuses now what is sure to be refused later."""
        for name in self.names(earliest_end):
            hashlife.check_output(name, self.format, force=self.force, rule=rule)
        for generation in sure_stops:
            for name in self.names(generation):
                hashlife.check_output(
                    name, self.format, force=True, rule=rule, generation=generation
                )

    def take(
        self,
        whole: hashlife.Pattern,
        *,
        names: list[str] | None = None,
        outcome: str | None = None,
        note: str | None = None,
        lacking: str | None = None,
        is_last: bool = False,
    ) -> None:
        """Saves first, as printing may fail. `lacking` says why it is not what was asked for."""
        pattern = whole.crop(self.window) if self.window else whole

        def save(name: str) -> None:
            # A name with the generation in it promises no more than it is given.
            if lacking and name in self.templates and not self.force:
                keep = functools.partial(hashlife.save_beside, pattern, name)
                if is_spared(name, lacking, keep):
                    return
            if not self.force:
                hashlife.check_replacement(name, cut_from(self.source, name, pattern, whole))
            seconds = self.clock.for_file()
            with despite_closed_pipe(self.has_files) if name == "-" else contextlib.nullcontext():
                pattern.save(
                    name, self.format, max_size=self.max_size, time_limit=seconds, force=True
                )

        refusal = write_each(pattern, names or self.names(whole.generation), save)
        err, cut = "-" in self.templates, self.window and (self.window, whole)
        try:
            with despite_closed_pipe(self.has_files, err=err):
                print_summary(pattern, self.as_json, err=err, cut=cut, outcome=outcome, note=note)
                if not (self.as_json or refusal or is_last):
                    click.echo(err=err)
        except OSError:
            # The same full disk may hold both, and it is the refusal that says what was kept.
            if not refusal:
                raise
            silence(err=err)
        if refusal:
            raise refusal

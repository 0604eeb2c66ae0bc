"""`hashlife patterns`."""

import click

import hashlife

from . import options
from .output import print_fields, print_json


@click.command(short_help="List the patterns that are known by name.")
@options.json_option
def patterns(as_json: bool) -> None:
    """List the catalogue. Any of these names can stand for a PATTERN.

    \b
    Examples:
      hashlife patterns
      hashlife patterns --json
    """
    entries = hashlife.catalogue()
    if as_json:
        for entry in entries:
            print_json(entry._asdict())
        return
    print_fields({entry.name: _described(entry) for entry in entries})


def _described(entry: hashlife.CatalogueEntry) -> str:
    aliases = f" Also: {', '.join(entry.aliases)}" if entry.aliases else ""
    return entry.description + aliases

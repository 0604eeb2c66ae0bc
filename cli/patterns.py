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
    else:
        print_fields({entry.name: _description(entry) for entry in entries})


def _description(entry: hashlife.CatalogueEntry) -> str:
    if not entry.aliases:
        return entry.description
    return f"{entry.description} Also: {', '.join(entry.aliases)}"

"""`hashlife info`."""

from typing import Unpack

import click

from . import options
from .summary import Selection, print_summary


@click.command(short_help="Print a pattern's rule, generation, population and size.")
@click.argument("source", metavar="PATTERN")
@click.option("--comments", is_flag=True, help="Also print the comments of its file.")
@options.json_option
@options.loading_options
def info(source: str, comments: bool, as_json: bool, **loading: Unpack[options.Loading]) -> None:
    """Print the rule, generation, population and bounding box of PATTERN as it stands.

    \b
    Examples:
      hashlife info acorn
      hashlife info gosper-gun --comments
      hashlife info snapshot.mc.gz --json
    """
    pattern = options.load(source, loading)
    whole = Selection(pattern)  # With no window, it selects all the cells.
    print_summary(whole, as_json=as_json, with_comments=comments)

"""`hashlife convert`."""

from typing import Unpack

import click

import hashlife

from . import options
from .keeping import check_nothing_is_lost
from .summary import Selection, print_summary


@click.command(short_help="Write a pattern, or a window of it, in another format.")
@click.argument("source", metavar="PATTERN")
@click.argument("output", metavar="OUT", type=options.OUTPUT)
@options.format_option
@options.window_option
@options.force_option
@options.json_option
@options.loading_options
def convert(
    source: str,
    output: str,
    format: str | None,
    window: hashlife.Box | None,
    force: bool,
    as_json: bool,
    **loading: Unpack[options.Loading],
) -> None:
    """Write PATTERN to OUT, and print a summary of what was written.

    OUT ends in .rle, .mc, .cells or .lif, and then .gz if you like; - is standard output.

    \b
    Examples:
      hashlife convert breeder.lif breeder.rle
      hashlife convert huge.mc.gz corner.rle --window 0,0,500,500
      hashlife convert xq4_153 - --format cells
    """
    hashlife.check_output(output, format, force=force)
    selection = Selection(options.load(source, loading), window)
    if not force:
        # Saving over a file could lose cells outside the window, or what the library did not read.
        check_nothing_is_lost(output, source, selection.part, selection.whole)
    selection.part.save(output, format, max_size=loading["max_size"], force=force)
    pattern_is_on_stdout = output == "-"
    print_summary(selection, as_json=as_json, err=pattern_is_on_stdout)

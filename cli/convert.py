"""`hashlife convert`."""

from typing import Unpack

import click

import hashlife

from . import options
from .keeping import cut_from
from .output import print_summary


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
    whole = options.load(source, loading)
    pattern = whole.crop(window) if window else whole
    if not force:
        hashlife.check_replacement(output, cut_from(source, output, pattern, whole))
    pattern.save(output, format, max_size=loading["max_size"], force=force)
    print_summary(pattern, as_json, err=output == "-", cut=window and (window, whole))

"""`hashlife view`."""

import os
import sys
import threading
import time
import webbrowser
from typing import Unpack

import click

import hashlife
from hashlife import viewer

from . import options
from .output import tell

# How long a thread may keep the GIL while another waits. Making one frame takes the GIL back from a
# running search dozens of times, so Python's usual 5 ms would make the viewer stutter.
_THREAD_TURN_SECONDS = 0.0005


@click.command(short_help="Watch a pattern run, at any scale, in the browser.")
@click.argument("source", metavar="PATTERN", required=False)
@click.option("--at", type=options.NUMBER, help="Go to this generation first.")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    metavar="N",
    default=0,
    help="Listen on this port of 127.0.0.1.  [default: any that is free]",
)
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@options.loading_options
def view(
    source: str | None,
    at: int | None,
    port: int,
    no_browser: bool,
    **loading: Unpack[options.Loading],
) -> None:
    """Open PATTERN in the browser, to run, explore, edit and save it. There, ? lists the keys.

    With no PATTERN, the plane is empty. The page is served to this machine alone, until Ctrl-C.
    Its address holds a secret token.

    \b
    Examples:
      hashlife view gosper-gun
      hashlife view spacefiller --at 1e18
      hashlife view caterpillar.mc.gz --port 8123 --no-browser
    """
    sys.setswitchinterval(_THREAD_TURN_SECONDS)
    server = viewer.Server(_first_pattern(source, loading), at=at, port=port)
    try:
        with server:
            click.echo(server.address)
            tell("The viewer is at that address, until you press Ctrl-C.")
            if not no_browser:
                # This address works only once, as other users can read a browser's command line.
                _open_browser(server.launch_address())
            while True:
                # On Windows, any signal but Ctrl-C is handled only once a sleep is over. So each
                # sleep is short.
                time.sleep(0.5)
    except KeyboardInterrupt as stop:
        if paths := server.save_edits():
            stop.add_note(f"What you drew or pasted is kept in {', '.join(paths)}.")
        raise


def _open_browser(address: str) -> None:
    """Opens a page from another thread, as some browsers do not return until they are closed."""
    threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()


def _first_pattern(source: str | None, loading: options.Loading) -> hashlife.Pattern:
    """Returns the pattern to show first. If it has no name, it is named after its file."""
    if source is None:
        return hashlife.Pattern().replace(rule=loading["rule"], engine=options.engine_for(loading))
    pattern = options.load(source, loading)
    is_file = os.path.isfile(source) or f".zip{os.sep}" in os.path.normpath(source).lower()
    if is_file and not pattern.name:
        return pattern.replace(name=os.path.basename(source))
    return pattern

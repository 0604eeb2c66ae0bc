"""The `hashlife` command: its subcommands, and how each kind of ending becomes an exit status."""

from __future__ import annotations

import gc
import os
import signal
import sys
import warnings
from typing import Any

import click

import hashlife

from .output import FAILED, INTERRUPTED, OUT_OF_TIME, TERMINATED, tell

_COMMANDS = ("run", "info", "convert", "show", "population", "growth", "identify", "patterns")


class _Terminated(KeyboardInterrupt):
    """SIGTERM, which unwinds as Ctrl-C does."""


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        """Imports only the command that is wanted, which keeps start-up short."""
        match name:
            case "run":
                from .run import run as command
            case "info":
                from .info import info as command
            case "convert":
                from .convert import convert as command
            case "show":
                from .show import show as command
            case "population":
                from .population import population as command
            case "growth":
                from .growth import growth as command
            case "identify":
                from .identify import identify as command
            case "patterns":
                from .patterns import patterns as command
            case _:
                return None
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("default", hashlife.HashlifeWarning)
                warnings.showwarning = lambda message, *_, **__: tell(f"Warning: {message}")
                return super().invoke(ctx)
        except hashlife.TimeLimitError as error:
            tell(f"Stopped: {error}")
            ctx.exit(OUT_OF_TIME)
        except hashlife.HashlifeError as error:
            tell(f"Error: {error}")
            ctx.exit(FAILED)
        except KeyboardInterrupt as interruption:
            terminated = isinstance(interruption, _Terminated)
            tell("Terminated." if terminated else "Interrupted.")
            ctx.exit(TERMINATED if terminated else INTERRUPTED)
        except MemoryError:
            tell("Error: the machine is out of memory; lower --memory, or ask for less at once")
            ctx.exit(FAILED)
        except OSError as error:
            # What is left in the buffer would fail again, noisily, as Python exits.
            os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
            if isinstance(error, BrokenPipeError):
                ctx.exit(0)
            tell(f"Error: {error.filename or 'standard output'}: {error.strerror or error}")
            ctx.exit(FAILED)


def _print_version(ctx: click.Context, _: click.Parameter, wanted: bool) -> None:
    if wanted:
        try:
            path = hashlife.Engine().vector_path
        except hashlife.HashlifeError as error:
            raise click.ClickException(str(error)) from None
        click.echo(f"hashlife {hashlife.__version__} (vector path: {path})")
        ctx.exit()


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.option(
    "--version",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_print_version,
    help="Show the version and the instruction set in use.",
)
def commands() -> None:
    """Conway's Game of Life on the unbounded plane: fast, and exact at any size.

    A PATTERN is a file, - for standard input, a name from `hashlife patterns`, or an apgcode.
    A number is exact, and may be written 1000000, 1,000,000, 1e6, 10^6 or 2^64+3.

    \b
    Examples:
      hashlife run gosper-gun --to 1e9
      hashlife identify acorn
      hashlife show r-pentomino --at 500
    """


def _terminate(*_: object) -> None:
    raise _Terminated


def main() -> None:
    # This process is ours, so its numbers may be printed at any length.
    sys.set_int_max_str_digits(0)
    signal.signal(signal.SIGTERM, _terminate)
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="replace")
    try:
        commands(prog_name="hashlife")
    finally:
        gc.freeze()  # Python's last collection would take a tenth of a short command's time.

"""The `hashlife` command: its subcommands, and how each kind of ending becomes an exit status."""

import contextlib
import gc
import importlib
import signal
import sys
import warnings
from collections.abc import Iterator
from typing import Any, NoReturn

import click

import hashlife

from .output import FAILED, INTERRUPTED, OUT_OF_TIME, TERMINATED, plain, silence, tell

_COMMANDS = ["run", "info", "convert", "show", "view"]
_COMMANDS += ["population", "growth", "identify", "objects", "soups", "patterns"]


class _Terminated(KeyboardInterrupt):
    """SIGTERM or a closed terminal, which unwinds as Ctrl-C does."""


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        """Imports only the command that is wanted, which keeps start-up short."""
        if name not in _COMMANDS:
            return None
        command: click.Command = getattr(importlib.import_module(f".{name}", __package__), name)
        return command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _plain_usage_errors():
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with warnings.catch_warnings(), _plain_usage_errors():
                warnings.simplefilter("default", hashlife.HashlifeWarning)
                warnings.showwarning = lambda message, *_, **__: tell(f"Warning: {message}")
                return super().invoke(ctx)
        except hashlife.TimeLimitError as error:
            _end(f"Stopped: {error}", error, OUT_OF_TIME)
        except hashlife.HashlifeError as error:
            _end(f"Error: {error}", error, FAILED)
        except _Terminated as stop:
            _end("Terminated.", stop, TERMINATED)
        except KeyboardInterrupt as stop:
            _end("Interrupted.", stop, INTERRUPTED)
        except MemoryError as error:
            advice = "lower --memory, or ask for less at once"
            _end(f"Error: the machine is out of memory; {advice}", error, FAILED)
        except OSError as error:
            if isinstance(error, BrokenPipeError):
                ctx.exit(0)
            cause = f"{error.filename or 'standard output'}: {error.strerror or error}"
            _end(f"Error: {cause}", error, FAILED)


def _end(message: str, cause: BaseException, status: int) -> NoReturn:
    """The notes of an exception say how far a run had come, and where that is kept."""
    notes = getattr(cause, "__notes__", [])
    tell(" ".join([message.removesuffix(".") + ".", *notes]) if notes else message)
    raise click.exceptions.Exit(status)


@contextlib.contextmanager
def _plain_usage_errors() -> Iterator[None]:
    """click repeats what was typed, which may be a file's name with escape codes in it."""
    try:
        yield
    except click.exceptions.NoArgsIsHelpError:
        raise
    except click.UsageError as error:
        raise click.UsageError(plain(error.format_message()), error.ctx) from None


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

    A PATTERN is a file, - for standard input, a name from `hashlife patterns`, an apgcode, or RLE
    in single quotes (in cmd.exe, double ones). A number is exact, and may be written 1000000,
    1,000,000, 1e6, 10^6 or 2**64+3.

    \b
    Examples:
      hashlife run gosper-gun --to 1e9
      hashlife identify acorn
      hashlife show r-pentomino --at 500
      hashlife view gosper-gun
    """


def _terminate(*_: object) -> None:
    """A closing terminal sends its signal twice, and the second must not cut the saving short."""
    signal.signal(signal.SIGTERM, lambda *_: None)
    if not isinstance(sys.exception(), KeyboardInterrupt):
        raise _Terminated


def _discard_unwritable_output() -> None:
    """The failure has been reported already, and Python would meet it again as it exits."""
    try:
        if sys.stdout:
            sys.stdout.flush()
    except OSError:
        silence()


def main() -> None:
    # This process is ours, so its numbers may be printed at any length.
    sys.set_int_max_str_digits(0)
    signal.signal(signal.SIGTERM, _terminate)
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="replace")
    try:
        # On Windows, click would take the `$$` of typed RLE for `$`, and `2**64` for a wildcard.
        commands(prog_name="hashlife", windows_expand_args=False)
    finally:
        _discard_unwritable_output()
        gc.freeze()  # Python's last collection would take a tenth of a short command's time.

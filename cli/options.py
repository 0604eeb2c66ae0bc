"""The kinds of value, and the options, that several commands share."""

from collections.abc import Callable
from typing import Any, TypedDict, TypeVar

import click

import hashlife

_Command = TypeVar("_Command", bound=Callable[..., Any])


class _Parsed(click.ParamType):  # type: ignore[type-arg]  # Generic only in the newest click.
    """A kind of value that a function parses. What the function refuses is a usage error.

    `name` stands for the value in a command's help, as `N` does in `--threads N`.
    """

    def __init__(self, name: str, parse: Callable[[str], object]) -> None:
        self.name = name
        self._parse = parse

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if not isinstance(value, str):
            return value  # It is a default, which needs no parsing.
        try:
            return self._parse(value)
        except (hashlife.ArgumentError, hashlife.LimitError) as error:
            self.fail(str(error), param, ctx)


def _at_least(least: int) -> Callable[[str], int]:
    """Returns a parser of whole numbers that refuses those below `least`."""

    def parse(text: str) -> int:
        number = hashlife.parse_number(text)
        if number < least:
            raise hashlife.ArgumentError(f"it must be at least {least}")
        return number

    return parse


def _parse_window(text: str) -> hashlife.Box:
    parts = text.split(",")
    if len(parts) != 4:
        raise hashlife.ArgumentError(
            "a window is four numbers X,Y,W,H with no other commas, such as -50,-50,100,100"
        )
    box = hashlife.Box(*map(hashlife.parse_number, parts))
    if box.width < 1 or box.height < 1:
        raise hashlife.ArgumentError("a window's width and height must be at least 1")
    return box


def _parse_dimensions(text: str) -> tuple[int, int]:
    sides = text.lower().split("x")
    if len(sides) != 2 or "" in sides:
        raise hashlife.ArgumentError("a size is a width and a height, such as 800x600")
    width, height = map(_at_least(1), sides)
    return width, height


def _parse_output(path: str) -> str:
    """Returns `-` for any name of standard output, and otherwise the path itself.

    A command that writes a pattern to standard output must print its summary on standard error
    instead. This way it has only one name to look for.
    """
    if path in ("/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"):
        return "-"
    return path


NUMBER = _Parsed("N", _at_least(0))
POSITIVE = _Parsed("N", _at_least(1))
SIZE = _Parsed("SIZE", hashlife.parse_size)  # This is a number of bytes, such as 4G.
DURATION = _Parsed("TIME", hashlife.parse_duration)
WINDOW = _Parsed("X,Y,W,H", _parse_window)
DIMENSIONS = _Parsed("WxH", _parse_dimensions)
OUTPUT = _Parsed("FILE", _parse_output)

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")
window_option = click.option("--window", type=WINDOW, help="Keep only this rectangle.")
force_option = click.option(
    "--force", is_flag=True, help="Replace a file even if it would lose something."
)
format_option = click.option(
    "--format", metavar="rle|mc|cells|lif", help="The format, where the suffix does not say."
)


class Loading(TypedDict):
    """The keywords that `loading_options` passes to a command."""

    rule: str | None
    threads: int | None
    memory: int | None
    max_size: int | None
    method: str


def loading_options(command: _Command) -> _Command:
    """Gives a command the options that every command has if it reads a pattern."""
    options = (
        click.option("--rule", metavar="RULE", help="Use this rule, such as B36/S23 or HighLife."),
        click.option("--threads", type=POSITIVE, help="Threads to use.  [default: all cores]"),
        click.option("--memory", type=SIZE, help="Memory to use, such as 4G.  [default: half]"),
        click.option(
            "--max-size", type=SIZE, help="The largest file to unpack or write.  [default: 1G]"
        ),
        click.option(
            "--method",
            type=click.Choice(["auto", "hashlife", "streams", "tiles", "cubes"]),
            default="auto",
            help="For tests: all give the same cells.  [default: auto]",
        ),
    )
    # Decorators are applied from the bottom up, so this keeps the help in the order above.
    for option in reversed(options):
        command = option(command)
    return command


def engine_for(loading: Loading) -> hashlife.Engine:
    """Returns a new engine with the limits and method that the options ask for."""
    return hashlife.Engine(
        memory=loading["memory"], threads=loading["threads"], method=loading["method"]
    )


def load(source: str, loading: Loading, time_limit: float | None = None) -> hashlife.Pattern:
    """Reads a PATTERN argument into a new engine."""
    return engine_for(loading).load(
        source, rule=loading["rule"], max_size=loading["max_size"], time_limit=time_limit
    )


def refuse_if_past(pattern: hashlife.Pattern, generation: int) -> None:
    """Refuses a generation that the pattern has passed.

    A run would refuse it too, but only after the command might have begun to print or save.
    """
    if generation < pattern.generation:
        # This raises at once, with the library's own message.
        hashlife.Run(pattern).advance_to(generation)

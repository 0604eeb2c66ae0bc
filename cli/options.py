"""The kinds of value, and the options, that several commands share."""

from collections.abc import Callable
from typing import Any, TypedDict, TypeVar

import click

import hashlife

_Command = TypeVar("_Command", bound=Callable[..., Any])


class _Parsed(click.ParamType):  # type: ignore[type-arg]  # Generic only in the newest click.
    """A value read by one of the library's parsers. A misspelling is wrong usage."""

    def __init__(self, name: str, parse: Callable[[str], object]) -> None:
        self.name, self._parse = name, parse

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        try:
            return self._parse(value) if isinstance(value, str) else value
        except (hashlife.ArgumentError, hashlife.LimitError) as error:
            self.fail(str(error), param, ctx)


def _at_least(least: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if (number := hashlife.parse_number(text)) < least:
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


def _parse_dimensions(text: str) -> tuple[int, ...]:
    if len(sides := text.lower().split("x")) != 2 or not all(sides):
        raise hashlife.ArgumentError("a size is a width and a height, such as 800x600")
    return tuple(map(_at_least(1), sides))


def _parse_output(path: str) -> str:
    """Standard output by any name is `-`, so that the summary keeps out of the pattern's way."""
    return "-" if path in ("/dev/stdout", "/dev/fd/1", "/proc/self/fd/1") else path


NUMBER = _Parsed("N", _at_least(0))
POSITIVE = _Parsed("N", _at_least(1))
SIZE = _Parsed("SIZE", hashlife.parse_size)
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
    """What `loading_options` passes to a command."""

    rule: str | None
    threads: int | None
    memory: int | None
    max_size: int | None
    method: str


def loading_options(command: _Command) -> _Command:
    options = (
        click.option("--rule", metavar="RULE", help="Use this rule, such as B36/S23 or HighLife."),
        click.option("--threads", type=POSITIVE, help="Threads to use.  [default: all cores]"),
        click.option("--memory", type=SIZE, help="Memory to use, such as 4G.  [default: half]"),
        click.option(
            "--max-size", type=SIZE, help="The largest file to unpack or write.  [default: 1G]"
        ),
        click.option(
            "--method",
            type=click.Choice(["auto", "hashlife", "streams", "tiles"]),
            default="auto",
            help="For tests: all give the same cells.  [default: auto]",
        ),
    )
    for option in reversed(options):
        command = option(command)
    return command


def engine_for(loading: Loading) -> hashlife.Engine:
    return hashlife.Engine(
        memory=loading["memory"], threads=loading["threads"], method=loading["method"]
    )


def load(source: str, loading: Loading, time_limit: float | None = None) -> hashlife.Pattern:
    return engine_for(loading).load(
        source, rule=loading["rule"], max_size=loading["max_size"], time_limit=time_limit
    )


def refuse_if_past(pattern: hashlife.Pattern, generation: int) -> None:
    """Has the library refuse a past generation now, before anything is printed or saved."""
    hashlife.Run(pattern).advance_to(min(generation, pattern.generation))

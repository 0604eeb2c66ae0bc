"""The public surface as lines of text: each name, argument, flag and JSON key is one."""

import dataclasses
import inspect
import os

import click
from hashlife.cli.main import commands

import hashlife
from hashlife import analysis, render, viewer
from helpers import records

MODULES = (hashlife, analysis, render, viewer)

# Macrocells come from `Pattern.tree`, so the arguments of their constructor are not public.
NOT_MADE_BY_USERS = {hashlife.Macrocell}

OPERATORS = {
    f"__{name}__"
    for names in (
        "and or sub xor add eq le lt hash bool contains iter getitem",
        "enter exit copy deepcopy",
    )
    for name in names.split()
} | {"_repr_png_", "_repr_html_"}

# Between them, these print every key. Each is given --json.
COMMAND_LINES = (
    "run glider --until-population 1",
    "info glider --comments",
    f"convert glider {os.devnull}",
    "population glider --at 1 --bounding-box",
    "growth gosper-gun --to 1e6 --formula",
    "growth gosper-gun --time-limit 0.0000001",
    "identify gosper-gun --to 1e6",
    "identify glider --statistics",
    "objects glider",
    "patterns",
)


def public_objects():
    return {
        f"{module.__name__}.{name}": getattr(module, name)
        for module in MODULES
        for name in module.__all__
    }


def python_lines():
    for path, value in public_objects().items():
        yield path
        yield from _class_lines(path, value) if inspect.isclass(value) else _arguments(path, value)


def _arguments(path, function):
    parameters = inspect.signature(function).parameters.values()
    for place, parameter in enumerate(p for p in parameters if p.name not in ("self", "cls")):
        where = "by keyword" if parameter.kind is parameter.KEYWORD_ONLY else f"in place {place}"
        default = "" if parameter.default is parameter.empty else f"={parameter.default!r}"
        yield f"{path} takes {parameter.name}{default} {where}"


def _class_lines(path, kind):
    yield from (f"{path} is a {base.__name__}" for base in kind.__mro__[1:-1] if _is_public(base))
    if not issubclass(kind, BaseException) and kind not in NOT_MADE_BY_USERS:
        yield from _arguments(path, kind)
    fields = dataclasses.fields(kind) if dataclasses.is_dataclass(kind) else ()
    ours = [base for base in kind.__mro__ if base.__module__.startswith("hashlife")]
    for name in {*(name for base in ours for name in vars(base)), *(f.name for f in fields)}:
        if name in OPERATORS or not name.startswith("_"):
            yield f"{path}.{name}"
            if inspect.isroutine(member := getattr(kind, name, None)) and name[0] != "_":
                yield from _arguments(f"{path}.{name}", member)


def _is_public(kind):
    return kind.__module__ == "builtins" or kind in public_objects().values()


def flag_lines():
    context = click.Context(commands)
    named = {name: commands.get_command(context, name) for name in commands.list_commands(context)}
    for name, command in {"": commands, **named}.items():
        for parameter in command.params:
            if isinstance(parameter, click.Argument):
                spellings = [parameter.metavar]
            else:
                spellings = [
                    f"{flag}{' VALUE' * (not parameter.is_flag)}" for flag in parameter.opts
                ]
            yield from (" ".join(["$ hashlife", *name.split(), spelling]) for spelling in spellings)


def json_lines():
    printed = [(line.split()[0], records(*line.split())[0]) for line in COMMAND_LINES]
    printed.append(("identify", records("identify", "no-such-pattern", status=1)[0]))
    for name, record in printed:
        for key, value in record.items():
            yield f"JSON of {name}: {key}"
            if key in ("bounding_box", "growth", "statistics"):
                yield from (f"JSON of {name}: {key}.{inner}" for inner in value or ())


def lines():
    return {*python_lines(), *flag_lines(), *json_lines()}

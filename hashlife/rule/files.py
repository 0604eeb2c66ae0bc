"""Golly's rule files: where they are sought, and their sections."""

import functools
import os
import re
from array import array
from collections.abc import Iterator

from ..errors import RuleError
from ..support.encoding import normalised
from ..support.wording import either, printable, quoted
from .meaning import Colour, Family, Meaning, default_colours, gradient
from .names import FOLDER
from .neighbourhoods import CENTRE, NE, NW, SE, STATES, SW, E, N, S, W, map_name
from .tables import Decisions, Fault, from_table, from_tree

_MOST_BYTES = 64 << 20
_VARIABLE = "HASHLIFE_RULES"

# Where Golly keeps its own rules and its user's, on Linux, macOS and Windows.
_GOLLY_FOLDERS = (
    "~/.golly/Rules",
    "~/Library/Application Support/Golly/Rules",
    "~/AppData/Roaming/Golly/Rules",
    "/usr/share/golly/Rules",
    "/usr/local/share/golly/Rules",
    "/Applications/Golly/Rules",
    "/Program Files/Golly/Rules",
)

_Sections = dict[str, list[tuple[int, str]]]


def sought(name: str, folder: str | None) -> Meaning:
    """The rule of this name. Its file is in the pattern's folder, or in one of the usual ones."""
    own = [folder or os.curdir] * (folder is not None)
    own += filter(None, os.environ.get(_VARIABLE, "").split(os.pathsep))
    golly = [] if name.lower() == "wireworld" else [*map(os.path.expanduser, _GOLLY_FOLDERS)]
    # As in Golly, a name cannot lead out of a folder.
    file = re.sub(r"[/\\\0]", "_", name) + ".rule"
    for each in own + golly:
        if os.path.isfile(path := os.path.join(each, file)):
            return at_path(path)
    if not golly:
        return at_path(os.path.join(FOLDER, "WireWorld.rule"))
    why = "is not a known name"
    if name in ("JvN29", "Nobili32", "Hutton32"):
        why = "is one of Golly's built-in von Neumann rules, which hashlife has only from a table"
    places = [quoted(each, 200) for each in own + golly if each in own or os.path.isdir(each)]
    where = f"in {either(places)}" if places else "in any folder of Golly's"
    raise RuleError(
        f"rule {quoted(name, 120)} {why}, and there is no {quoted(file, 130)} {where}; "
        f"put its rule file beside the pattern or in a folder named in {_VARIABLE}, or give its "
        "path as --rule"
    )


def at_path(path: str) -> Meaning:
    """If Foo-bar.rule lacks colours or names, they may be in Foo-shared.rule."""
    folder, name = os.path.split(path)
    shared = os.path.join(folder, name.rpartition("-")[0] + "-shared.rule")
    return defined_by(_read(path), printable(path), _read(shared) if os.path.isfile(shared) else "")


def _read(path: str) -> str:
    label = printable(path)
    try:
        if not os.path.isfile(path) or os.path.getsize(path) > _MOST_BYTES:
            raise RuleError(
                f"there is no rule file {label} of up to {_MOST_BYTES >> 20} MiB; check its path"
            )
        with open(path, "rb") as file:
            return normalised(file.read(), label).decode(errors="replace")
    except OSError as error:
        raise RuleError(f"cannot read {label}: {error.strerror}") from None


@functools.lru_cache(maxsize=16)
def defined_by(text: str, label: str, shared: str = "", first_line: int = 1) -> Meaning:
    """A rule of two states is given as its MAP, which needs no file."""
    sections = _sections(shared, 0) | (own := _sections(text, first_line))
    kind = next((heading for heading in own if heading in ("@TABLE", "@TREE")), None)
    try:
        if "@RULE" not in own or not kind:
            raise Fault(first_line, "a rule file has a line @RULE, and then a @TABLE or @TREE")
        number, name = own["@RULE"][0]
        if not re.fullmatch(r"(?:[\w/\\.+&'-]{0,199}[\w+-])", name):
            raise Fault(number, "@RULE needs a name of letters, digits and hyphens")
        (heading, _), *body = own[kind]
        lines = [(n, code) for n, line in body if (code := line.partition("#")[0].strip())]
        read = from_table if kind == "@TABLE" else from_tree
        decisions = states, neighbours, tree = read(heading, lines)
        if _decided(decisions, 0):
            remedy = "remove that transition"
            raise Fault(heading, f"empty space gives birth, which would fill the plane; {remedy}")
    except Fault as fault:
        raise RuleError(f"{label}, line {fault.args[0]}: {fault.args[1]}") from None
    if states == 2:
        table = bytes(_decided(decisions, state) for state in STATES)
        return Meaning(map_name(table), table)

    name = re.sub(r"[/\\]", "_", name)
    family = Family.TREE_OF_FOUR if neighbours == 4 else Family.TREE_OF_EIGHT
    colours = _colours(sections, default_colours(states, family))
    named = _matching(sections, "@NAMES", r"(\d{1,3})\s+(.+)")
    names = {int(line[1]): line[2] for line in named if int(line[1]) < states}
    definition = [f"@RULE {name}", kind, *(line for _, line in lines), "@COLORS"]
    definition += (f"{state} {r} {g} {b}" for state, (r, g, b) in enumerate(colours))
    definition += ["@NAMES", *(f"{state} {each}" for state, each in names.items())] * bool(names)
    return Meaning(
        name,
        states=states,
        family=family,
        tree=array("I", tree).tobytes(),
        colours=tuple(colours),
        state_names=tuple(names.get(state, "") for state in range(states)),
        definition="".join(f"{printable(line)}\n" for line in definition),
    )


def _sections(text: str, first_line: int) -> _Sections:
    """By heading. The first line of each is the rest of its heading."""
    sections: _Sections = {}
    lines: list[tuple[int, str]] = []
    for number, line in enumerate(map(str.strip, text.split("\n")), first_line):
        if line.startswith("@"):
            heading, line, *_ = *line.split(maxsplit=1), ""
            sections.setdefault(heading, lines := [])
        lines.append((number, line))
    return sections


def _matching(sections: _Sections, heading: str, form: str) -> Iterator[re.Match[str]]:
    """Like Golly, this passes over the lines that it does not understand."""
    lines = sections.get(heading, [])[1:]
    return filter(None, (re.match(form, line, re.ASCII) for _, line in lines))


def _colours(sections: _Sections, colours: list[Colour]) -> list[Colour]:
    for line in _matching(sections, "@COLORS", r"(?:\d{1,3}\b\s*){4,6}"):
        match [min(int(word), 255) for word in line[0].split()]:
            case [r, g, b, last_r, last_g, last_b]:
                colours[1:] = gradient((r, g, b), (last_r, last_g, last_b), len(colours))
            case [state, r, g, b, *_] if state < len(colours):
                colours[state] = r, g, b
    return colours


def _decided(decisions: Decisions, neighbourhood: int) -> int:
    """The next state of a cell whose neighbourhood holds only states 0 and 1."""
    states, neighbours, tree = decisions
    node = len(tree) - states
    for bit in (NW, NE, SW, SE, N, W, E, S, CENTRE)[8 - neighbours :]:
        node = tree[node + bool(neighbourhood & bit)]
    return node

"""Golly's rule files, and their sections."""

import functools
import os
import re
from array import array
from collections.abc import Iterable, Iterator

from ..errors import RuleError
from ..support.budget import Borrow, check_deadline
from ..support.encoding import normalised
from ..support.wording import printable
from .meaning import Colour, Family, Meaning, default_colours, gradient
from .neighbourhoods import CENTRE, NE, NW, SE, STATES, SW, E, N, S, W, map_name
from .tables import Decisions, Fault, from_table, from_tree

_MOST_BYTES = 64 << 20

# Golly reads no more than 4,000 characters of a table's line.
_LONGEST_LINE = 100_000

# What a line of a table or tree takes, with its copies and its share of the decision tree.
_BYTES_PER_LINE, _BYTES_PER_CHARACTER = 200, 12

_NAME = r"[\w/\\.+&'-]{0,199}[\w+-]"
_COLOUR_LINE = re.compile(r"(?:\d{1,3}\b\s*){4,6}", re.ASCII)
_NAME_LINE = re.compile(r"(\d{1,3})\s+(.+)", re.ASCII)

NumberedLines = Iterable[tuple[int, str]]


class NoTable(RuleError):
    """A rule file that does not say how cells change."""


class _Sections:
    """What is kept of a rule file as its lines go by. Of each heading, the first section counts.

    Only a table or tree takes memory in proportion to its lines. Like Golly, this passes over the
    lines of other sections that it does not understand.
    """

    def __init__(self, lines: NumberedLines, borrow: Borrow) -> None:
        self._borrow = borrow
        self.headings: dict[str, tuple[int, str]] = {}
        """Each with its line's number, and the rest of that line."""
        self.kind: str | None = None
        """`@TABLE` or `@TREE`, whichever comes first."""
        self.code: list[tuple[int, str]] = []
        self.names: dict[int, str] = {}
        self._gradient: tuple[Colour, Colour] | None = None
        self._colours: dict[int, Colour] = {}
        section = None
        for number, line in lines:
            if line.startswith("@"):
                section = self._begin(number, line)
            elif section == "@COLORS":
                self._add_colour(line)
            elif section == "@NAMES":
                self._add_name(line)
            elif section and section == self.kind:
                self._add_code(number, line)

    def _begin(self, number: int, line: str) -> str | None:
        heading = line.split(maxsplit=1)[0]
        is_known = heading in ("@RULE", "@TABLE", "@TREE", "@COLORS", "@NAMES")
        if not is_known or heading in self.headings:
            return None
        self.headings[heading] = number, line.removeprefix(heading).strip()
        if heading in ("@TABLE", "@TREE") and not self.kind:
            self.kind = heading
        return heading

    def _add_code(self, number: int, line: str) -> None:
        code = line.partition("#")[0].strip()
        if len(code) > _LONGEST_LINE:
            raise Fault(number, f"this is over the limit of {_LONGEST_LINE:,} characters; split it")
        if code:
            self._borrow(_BYTES_PER_LINE + _BYTES_PER_CHARACTER * len(code))
            self.code.append((number, code))

    def _add_name(self, line: str) -> None:
        if len(line) <= _LONGEST_LINE and (named := _NAME_LINE.match(line)):
            self.names[int(named[1])] = named[2]

    def _add_colour(self, line: str) -> None:
        if not (numbers := _COLOUR_LINE.match(line)):
            return
        match [min(int(word), 255) for word in numbers[0].split()]:
            case [r, g, b, last_r, last_g, last_b]:
                # A gradient replaces all that was said before, but for the colour of state 0.
                self._gradient = (r, g, b), (last_r, last_g, last_b)
                self._colours = {0: self._colours[0]} if 0 in self._colours else {}
            case [state, r, g, b, *_]:
                self._colours[state] = r, g, b

    def colours(self, states: int, family: Family) -> tuple[Colour, ...]:
        colours = default_colours(states, family)
        if self._gradient:
            colours[1:] = gradient(*self._gradient, states)
        return tuple(self._colours.get(state, colour) for state, colour in enumerate(colours))


def numbered_lines(data: bytes, start: int = 0) -> Iterator[tuple[int, str]]:
    """The lines from an offset on that are not blank, without their margins."""
    number, counted_to = 1, 0
    for line in re.compile(rb"\S[^\n]*").finditer(data, start):
        check_deadline()
        number += data.count(b"\n", counted_to, line.start())
        counted_to = line.end()
        yield number, line[0].decode(errors="replace").strip()


def at_path(path: str, borrow: Borrow) -> Meaning:
    """As in Golly, the rule goes by its file's name, whatever its `@RULE` line says.

    If Foo-bar.rule lacks colours or names, they may be in Foo-shared.rule.
    """
    folder, file_name = os.path.split(path)
    shared = os.path.join(folder, file_name.rpartition("-")[0] + "-shared.rule")
    shared_lines = _read(shared, borrow) if os.path.isfile(shared) else ()
    name = _name_of_file(file_name)
    return defined_by(_read(path, borrow), printable(path), borrow, name, shared_lines)


def _name_of_file(file_name: str) -> str:
    """The copy of a file often has spaces or brackets in its name, which no header could hold."""
    stem = file_name[: -len(".rule")]
    name = re.sub(r"[^\w.+&'-]+", "_", stem)
    # It must also fit `_NAME`, so that a saved `@RULE` line can be read again.
    return name[:200].rstrip(".&'") or "_"


def _read(path: str, borrow: Borrow) -> NumberedLines:
    label = printable(path)
    try:
        if not os.path.isfile(path) or os.path.getsize(path) > _MOST_BYTES:
            raise RuleError(
                f"there is no rule file {label} of up to {_MOST_BYTES >> 20} MiB; check its path"
            )
        borrow(os.path.getsize(path))
        with open(path, "rb") as file:
            return numbered_lines(normalised(file.read(), label, borrow))
    except OSError as error:
        raise RuleError(f"cannot read {label}: {error.strerror}") from None


def defined_by(
    lines: NumberedLines,
    label: str,
    borrow: Borrow,
    name: str | None = None,
    shared_lines: NumberedLines = (),
) -> Meaning:
    """A rule of two states is given as its MAP, which needs no file.

    Args:
        borrow: is first told of any memory that this will need.
        name: what to call the rule, if not what its `@RULE` line says.
        shared_lines: of a file with the colours and names that this one lacks.
    """
    try:
        own = _Sections(lines, borrow)
        if not (own.kind and "@RULE" in own.headings):
            number, _ = own.headings.get("@RULE", (1, ""))
            cause = "a rule file has a line @RULE, and then a @TABLE or @TREE"
            if not own.kind:
                raise NoTable(f"{label}, line {number}: {cause}")
            raise Fault(number, cause)
        name = name or _stated_name(*own.headings["@RULE"])
        heading, _ = own.headings[own.kind]
        decisions = _decisions(own.kind, heading, tuple(own.code))
        shared = _Sections(shared_lines, borrow)
    except Fault as fault:
        raise RuleError(f"{label}, line {fault.args[0]}: {fault.args[1]}") from None
    states, neighbours, tree = decisions
    if states == 2:
        table = bytes(_decided(decisions, state) for state in STATES)
        return Meaning(map_name(table), table)

    family = Family.TREE_OF_FOUR if neighbours == 4 else Family.TREE_OF_EIGHT
    colours = (own if "@COLORS" in own.headings else shared).colours(states, family)
    all_names = (own if "@NAMES" in own.headings else shared).names
    names = {state: each for state, each in all_names.items() if state < states}
    definition = [f"@RULE {name}", own.kind, *(line for _, line in own.code), "@COLORS"]
    definition += (f"{state} {r} {g} {b}" for state, (r, g, b) in enumerate(colours))
    if names:
        definition += ["@NAMES", *(f"{state} {each}" for state, each in names.items())]
    return Meaning(
        name,
        states=states,
        family=family,
        tree=array("I", tree).tobytes(),
        colours=colours,
        state_names=tuple(names.get(state, "") for state in range(states)),
        definition="".join(f"{printable(line)}\n" for line in definition),
    )


def _stated_name(number: int, name: str) -> str:
    if not re.fullmatch(_NAME, name):
        raise Fault(number, "@RULE needs a name of letters, digits and hyphens")
    return re.sub(r"[/\\]", "_", name)


@functools.lru_cache(maxsize=4)
def _decisions(kind: str, heading: int, code: tuple[tuple[int, str], ...]) -> Decisions:
    """A table may take seconds to turn into a tree, and a folder may hold many patterns in it."""
    read = from_table if kind == "@TABLE" else from_tree
    decisions = read(heading, code)
    if _decided(decisions, 0):
        remedy = "remove that transition"
        raise Fault(heading, f"empty space gives birth, which would fill the plane; {remedy}")
    return decisions


def _decided(decisions: Decisions, neighbourhood: int) -> int:
    """The next state of a cell whose neighbourhood holds only states 0 and 1."""
    states, neighbours, tree = decisions
    node = len(tree) - states
    for bit in (NW, NE, SW, SE, N, W, E, S, CENTRE)[8 - neighbours :]:
        node = tree[node + bool(neighbourhood & bit)]
    return node

"""Golly's rule files: from a file, or from its text, to the meaning of its rule.

A rule file is made of sections, each under a heading such as `@RULE` or `@COLORS`. Its *code* is
the section that says how cells change, which is a `@TABLE` or a `@TREE`. Either kind is turned into
*decisions*: a tree that asks for the state of each neighbour, and so arrives at the next state.
"""

import functools
import os
import re
from array import array
from collections.abc import Iterable

from ..errors import RuleError
from ..support.budget import Borrow
from ..support.encoding import normalised
from ..support.wording import printable
from .colours import Colour
from .decisions import Decisions, from_tree
from .families import FILE_WITH_EIGHT_NEIGHBOURS, FILE_WITH_FOUR_NEIGHBOURS
from .meaning import Meaning, two_state_meaning
from .neighbourhoods import ARRANGEMENTS, map_name
from .sections import Code, LineFault, NumberedLine, Sections, Setting, numbered_lines
from .tables import from_table

_MOST_BYTES = 64 << 20

# The name after `@RULE` has up to 200 characters. It may end in `+` or `-`, but not in a slash, a
# dot, `&` or an apostrophe.
_LONGEST_NAME = 200
_NAME = rf"[\w/\\.+&'-]{{0,{_LONGEST_NAME - 1}}}[\w+-]"

_FAMILY_BY_NEIGHBOURS = {4: FILE_WITH_FOUR_NEIGHBOURS, 8: FILE_WITH_EIGHT_NEIGHBOURS}

_WHAT_A_FILE_NEEDS = "a rule file has a line @RULE, and then a @TABLE or @TREE"


class NoTable(RuleError):
    """A rule file that does not say how cells change."""


def at_path(path: str, borrow: Borrow) -> Meaning:
    """The rule in a file. As in Golly, it goes by the file's name, whatever its `@RULE` line says.

    If Foo-bar.rule gives its states no colours or names, those may be in Foo-shared.rule.
    """
    folder, file_name = os.path.split(path)
    prefix, _, _ = file_name.rpartition("-")
    shared_path = os.path.join(folder, f"{prefix}-shared.rule")
    shared_lines = _lines_of_file(shared_path, borrow) if os.path.isfile(shared_path) else ()
    return defined_by(
        _lines_of_file(path, borrow),
        printable(path),
        borrow,
        name=_name_of_file(file_name),
        shared_lines=shared_lines,
    )


def defined_by(
    lines: Iterable[NumberedLine],
    label: str,
    borrow: Borrow,
    name: str | None = None,
    shared_lines: Iterable[NumberedLine] = (),
) -> Meaning:
    """The rule that the lines of a rule file define.

    A rule of two states is given a name of the form `MAP...`, which spells out its whole table. So
    it can be read again without the file.

    Args:
        label: what to call the lines in a message.
        borrow: is called with a number of bytes before they are taken, and may refuse by raising.
        name: what to call the rule, if not what its `@RULE` line says.
        shared_lines: the lines of another file, which supplies any missing colours and names.
    """
    try:
        own = Sections(lines, borrow)
        code = own.code()
        rule_line = own.headings.get("@RULE")
        if code is None:
            line_number = rule_line.line_number if rule_line else 1
            raise NoTable(f"{label}, line {line_number}: {_WHAT_A_FILE_NEEDS}")
        if rule_line is None:
            raise LineFault(1, _WHAT_A_FILE_NEEDS)
        name = name or _stated_name(rule_line)
        decisions = _decisions_of(code)
        shared = Sections(shared_lines, borrow)
    except LineFault as fault:
        raise RuleError(f"{label}, line {fault.line_number}: {fault.cause}") from None

    states = decisions.states
    if states == 2:
        # The arrangements are the 512 ways to fill a block of 3×3 cells, each as a number.
        table = bytes(map(decisions.next_state, ARRANGEMENTS))
        return two_state_meaning(map_name(table), table)

    with_colours = own if "@COLORS" in own.headings else shared
    with_names = own if "@NAMES" in own.headings else shared
    colours = with_colours.colours(states)
    names = {state: each for state, each in with_names.state_names.items() if state < states}
    return Meaning(
        name,
        _FAMILY_BY_NEIGHBOURS[decisions.neighbours],
        states=states,
        tree=array("I", decisions.tree).tobytes(),
        colours=colours,
        state_names=tuple(names.get(state, "") for state in range(states)),
        definition=_definition(name, code, colours, names),
    )


def _lines_of_file(path: str, borrow: Borrow) -> Iterable[NumberedLine]:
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


def _name_of_file(file_name: str) -> str:
    """The name of the rule in a file, made to fit `_NAME` so that it can be saved and read again.

    A name such as `Foo (2).rule` is common, but no pattern's header could hold it.
    """
    stem = file_name[: -len(".rule")]
    name = re.sub(r"[^\w.+&'-]+", "_", stem)
    return name[:_LONGEST_NAME].rstrip(".&'") or "_"


def _stated_name(rule_line: Setting) -> str:
    """The name after `@RULE`. As in Golly, each slash in it becomes an underscore."""
    if not re.fullmatch(_NAME, rule_line.text):
        raise LineFault(rule_line.line_number, "@RULE needs a name of letters, digits and hyphens")
    return re.sub(r"[/\\]", "_", rule_line.text)


# A table may take seconds to turn into a tree, and a folder may hold many patterns in its rule.
@functools.lru_cache(maxsize=4)
def _decisions_of(code: Code) -> Decisions:
    decisions = from_table(code) if code.heading == "@TABLE" else from_tree(code)
    if decisions.next_state(0) != 0:  # In arrangement 0, the cell and all its neighbours are dead.
        raise LineFault(
            code.heading_line_number,
            "empty space gives birth, which would fill the plane; remove that transition",
        )
    return decisions


def _definition(name: str, code: Code, colours: Iterable[Colour], names: dict[int, str]) -> str:
    """The text of a rule file that gives the same rule, without comments or unused sections."""
    lines = [f"@RULE {name}", code.heading]
    lines += [line for _, line in code.lines]
    lines.append("@COLORS")
    lines += [f"{state} {red} {green} {blue}" for state, (red, green, blue) in enumerate(colours)]
    if names:
        lines.append("@NAMES")
        lines += [f"{state} {state_name}" for state, state_name in names.items()]
    return "".join(f"{printable(line)}\n" for line in lines)

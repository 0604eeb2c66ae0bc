"""Dividing one of Golly's rule files into its sections, such as `@TABLE` and `@COLORS`.

A section runs from its *heading* to the next line that begins with `@`. A remark may follow a
heading. But such a line may also be just a sentence that begins with `@TABLE`, and Golly always
takes it for one. So it gives way to any heading of its kind that is alone on its line.

The file's *code* is the section that says how cells change. It is either a table of transitions
(`@TABLE`) or a decision tree (`@TREE`). Both have three *settings*, such as `n_states:4`.
"""

import io
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ..support.budget import Borrow, check_deadline
from ..support.wording import either, printable, quoted
from .colours import Colour, gradient

# This is generous, as Golly reads no more than 4,000 characters of a table's line.
_LONGEST_LINE = 100_000

# A line of code takes this much memory, and this much more for each character. That allows for its
# copies, and for its share of the decision tree that is built from the code.
_BYTES_PER_LINE = 200
_BYTES_PER_CHARACTER = 12

# The settings take this many lines at the start of a tree.
_SETTING_LINES = 3

CODE_HEADINGS = ("@TABLE", "@TREE")
_HEADING = re.compile(r"@(?:RULE|TABLE|TREE|COLORS|NAMES|ICONS)(?!\S)")

# This setting is in all code, and in nothing else.
_STATES_SETTING = re.compile(r"(?:n|num)_states\s*[:=]", re.IGNORECASE)

# Four numbers are a state and its red, green and blue, and a fifth is ignored. Six numbers are the
# two colours at the ends of a *gradient*, which colours all the states but 0.
_COLOUR_LINE = re.compile(r"(?:\d{1,3}\b\s*){4,6}", re.ASCII)

# A state and its name.
_NAME_LINE = re.compile(r"(\d{1,3})\s+(.+)", re.ASCII)

# Of a line in `@ICONS`, only this part means anything: a string of XPM, the word that begins a set
# of those, or the name of a ready-made set.
_ICON_LINE = re.compile(r'"[^"]*"|(?:XPM|circles|diamonds|hexagons|triangles)(?=\s*(?:[#/]|$))')

# This is twice what all three sizes of icon take for 256 states. Any more is passed over.
_MOST_ICON_CHARACTERS = 1 << 21

NumberedLine = tuple[int, str]
"""A line's number in its file, and its text."""


class LineFault(Exception):
    """Something wrong with a line of a rule file. Whoever opened the file adds its name."""

    def __init__(self, line_number: int, cause: str) -> None:
        self.line_number = line_number
        self.cause = cause


class Setting(NamedTuple):
    """What a line gives after a keyword: the `4` of `n_states:4`, or the name after `@RULE`."""

    line_number: int
    text: str

    def as_number(self, least: int, most: int) -> int:
        if not (re.fullmatch("[0-9]{1,9}", self.text) and least <= int(self.text) <= most):
            cause = f"{quoted(self.text)} must be a number from {least} to {most}"
            raise LineFault(self.line_number, cause)
        return int(self.text)

    def as_choice(self, choices: list[str]) -> str:
        if self.text not in choices:
            raise LineFault(self.line_number, f"{quoted(self.text)} must be {either(choices)}")
        return self.text


class Code(NamedTuple):
    """The section that says how cells change. It has no comments and no blank lines."""

    heading: str
    """`@TABLE` or `@TREE`."""
    heading_line_number: int
    lines: tuple[NumberedLine, ...]

    def settings(self, *names: str) -> list[Setting]:
        """A tree's settings of these names, which its first three lines give in any order."""
        found = {}
        for number, line in self.lines[:_SETTING_LINES]:
            name, *value = re.split(r"\s*[:=]\s*", line, maxsplit=1)
            found[name.lower()] = Setting(number, value[0] if value else "")
        for name in names:
            if name not in found:
                cause = f"{name} must be among the first three lines of the tree"
                raise LineFault(self.heading_line_number, cause)
        return [found[name] for name in names]

    @property
    def body(self) -> Sequence[NumberedLine]:
        """The lines of a tree that follow its settings."""
        return self.lines[_SETTING_LINES:]


def numbered_lines(data: bytes, start: int = 0) -> Iterator[NumberedLine]:
    """The lines from an offset on that are not blank, without the spaces at their ends."""
    number = 1
    counted_to = 0
    for line in re.compile(rb"\S[^\n]*").finditer(data, start):
        check_deadline()
        number += data.count(b"\n", counted_to, line.start())
        counted_to = line.end()
        yield number, line[0].decode(errors="replace").strip()


def has_code(lines: Iterable[NumberedLine]) -> bool:
    """Whether a file is meant to define a rule, even if the heading of its code is damaged.

    Such a file must be refused. If it were taken for a file of colours alone, some other rule of
    its name might run in its place.
    """
    return any(line in CODE_HEADINGS or _STATES_SETTING.match(line) for _, line in lines)


class Sections:
    """What is kept of a rule file as it is read.

    If there are several headings of one kind, the first that is alone on its line counts, or else
    the first of all. `@TABLE` and `@TREE` are of one kind.

    The lines of the code are kept, to be parsed later. So are those of the icons, which are parsed
    only when they are drawn, and so cannot keep a rule from running. In any other section, a line
    is parsed at once, and is ignored if it is not understood, as it is in Golly.

    Args:
        borrow: is called with the bytes that each line of code will take, and raises if there is
            no room. The memory that any other section takes is small, however long it is.
    """

    def __init__(self, lines: Iterable[NumberedLine], borrow: Borrow) -> None:
        self.headings: dict[str, Setting] = {}
        """The headings that were found, each with the rest of its line."""
        self.state_names: dict[int, str] = {}
        self._borrow = borrow
        self._code_lines: list[NumberedLine] = []
        self._gradient: tuple[Colour, Colour] | None = None
        self._colours: dict[int, Colour] = {}
        self._icons = io.StringIO()

        section = None
        for number, line in lines:
            if line.startswith("@"):
                section = self._begin_section(number, line)
            elif section == "@COLORS":
                self._add_colour(line)
            elif section == "@NAMES":
                self._add_name(line)
            elif section == "@ICONS":
                self._add_icon_line(line)
            elif section in CODE_HEADINGS:
                self._add_code(number, line)

    def code(self) -> Code | None:
        """The `@TABLE` or the `@TREE`, if there is either."""
        heading = self._heading_like("@TABLE")
        if heading is None:
            return None
        return Code(heading, self.headings[heading].line_number, tuple(self._code_lines))

    def icons(self) -> str:
        """The lines of `@ICONS`, without comments."""
        return self._icons.getvalue()

    def recoloured(self, colours: Sequence[Colour]) -> tuple[Colour, ...]:
        """The colour of each state: the file's, or else the one that is given."""
        if self._gradient:
            colours = [colours[0], *gradient(*self._gradient, len(colours))]
        return tuple(self._colours.get(state, colour) for state, colour in enumerate(colours))

    def _begin_section(self, number: int, line: str) -> str | None:
        """Gives the heading on this line, or None if its section is to be passed over."""
        found = _HEADING.match(line)
        if not found:
            return None
        heading = found[0]
        rest = line.removeprefix(heading).strip()
        if earlier := self._heading_like(heading):
            # What follows `@RULE` is the rule's name, and no remark.
            has_remark = earlier != "@RULE" and self.headings[earlier].text != ""
            if rest or not has_remark:
                return None
            self._forget_section(earlier)
        self.headings[heading] = Setting(number, rest)
        return heading

    def _heading_like(self, heading: str) -> str | None:
        """The heading of the same kind that has been found, if there is one."""
        alike = CODE_HEADINGS if heading in CODE_HEADINGS else (heading,)
        return next((each for each in alike if each in self.headings), None)

    def _forget_section(self, heading: str) -> None:
        del self.headings[heading]
        if heading == "@COLORS":
            self._gradient = None
            self._colours.clear()
        elif heading == "@NAMES":
            self.state_names.clear()
        elif heading == "@ICONS":
            self._icons = io.StringIO()
        else:
            self._code_lines.clear()

    def _add_code(self, number: int, line: str) -> None:
        code = line.partition("#")[0].strip()
        if len(code) > _LONGEST_LINE:
            cause = f"this is over the limit of {_LONGEST_LINE:,} characters; split it"
            raise LineFault(number, cause)
        if code:
            self._borrow(_BYTES_PER_LINE + _BYTES_PER_CHARACTER * len(code))
            self._code_lines.append((number, code))

    def _add_name(self, line: str) -> None:
        if len(line) > _LONGEST_LINE:
            return
        if parts := _NAME_LINE.match(line):
            self.state_names[int(parts[1])] = parts[2]

    def _add_icon_line(self, line: str) -> None:
        meant = _ICON_LINE.match(line)
        if meant and self._icons.tell() + meant.end() <= _MOST_ICON_CHARACTERS:
            self._icons.write(f"{printable(meant[0])}\n")

    def _add_colour(self, line: str) -> None:
        numbers = _COLOUR_LINE.match(line)
        if not numbers:
            return
        match [min(int(word), 255) for word in numbers[0].split()]:
            case [red, green, blue, last_red, last_green, last_blue]:
                self._gradient = (red, green, blue), (last_red, last_green, last_blue)
                # A gradient replaces all that was said before, but for the colour of state 0.
                self._colours = {0: self._colours[0]} if 0 in self._colours else {}
            case [state, red, green, blue, *_]:
                self._colours[state] = red, green, blue

"""Golly's rule files: from a file, or from its text, to the meaning of its rule.

A rule file is made of sections, each under a heading such as `@RULE` or `@COLORS`. Its *code* is
the section that says how cells change, which is a `@TABLE` or a `@TREE`. The colours, names and
icons of the states are the rule's *looks*. A file may give looks alone, for a rule that is defined
elsewhere.

Before there were `.rule` files, each section had a file of its own, without the heading. Those end
in `.table`, `.tree` and `.colors`, and are read here as if they had that heading.
"""

import re
from collections.abc import Iterable, Iterator, Sequence

from ..errors import RuleError
from ..support.budget import Borrow
from ..support.encoding import normalised
from ..support.wording import printable
from .code import meaning_of_code
from .colours import default_colours
from .folders import Folder
from .hexagonal import is_hexagonal_code
from .meaning import Meaning
from .neighbourhoods import HEXAGONAL
from .sections import Code, LineFault, NumberedLine, Sections, has_code, numbered_lines

# The name after `@RULE` has up to 200 characters. It may end in `+` or `-`, but not in a slash, a
# dot, `&` or an apostrophe.
_LONGEST_NAME = 200
_NAME = rf"[\w/\\.+&'-]{{0,{_LONGEST_NAME - 1}}}[\w+-]"

_WHAT_A_FILE_NEEDS = "a rule file has a line @RULE, and then a @TABLE or @TREE"

_HEADINGS_BY_ENDING = {".table": "@TABLE", ".tree": "@TREE", ".colors": "@COLORS"}

# In a `.colors` file, this comes before the numbers of each line.
_COLOUR_KEYWORD = re.compile(r"(?:color|gradient)[a-z]*[\s=]*")


class RuleFile:
    """A file in a folder, which defines a rule or gives one its looks.

    `borrow` is called with a number of bytes before they are taken, and may refuse by raising.
    """

    def __init__(self, folder: Folder, file_name: str, borrow: Borrow) -> None:
        self._folder = folder
        self._stem, dot, ending = file_name.rpartition(".")
        self._ending = dot + ending.lower()
        self._borrow = borrow
        self._label = printable(folder.path_of(file_name))
        self._data = normalised(folder.read(file_name, borrow), self._label, borrow)

    @property
    def name(self) -> str:
        """The name of the rule. As in Golly, it is the file's, whatever a `@RULE` line says.

        It is made to fit `_NAME`, so that it can be saved and read again. A file's name such as
        `Foo (2).rule` is common, but no pattern's header could hold it.
        """
        name = re.sub(r"[^\w.+&'-]+", "_", self._stem)
        return name[:_LONGEST_NAME].rstrip(".&'") or "_"

    def has_code(self) -> bool:
        return has_code(self._lines())

    def meaning(self) -> Meaning:
        """The rule that the file defines."""
        return defined_by(self._lines(), self._label, self._borrow, self.name, self._companions())

    def give_looks_to(self, meaning: Meaning) -> Meaning:
        """Another rule, with whatever colours, names and icons are in this file.

        The rule's definition is left as it is, so a pattern is saved with the looks that it had.
        """
        if meaning.states == 2:  # Such a rule is drawn in the colours of a theme.
            return meaning
        return _with_looks(meaning, [self.sections(), *self._companions()])

    def sections(self) -> Sections:
        try:
            return Sections(self._lines(), self._borrow)
        except LineFault as fault:
            raise _error(self._label, fault) from None

    def _lines(self) -> Iterator[NumberedLine]:
        if heading := _HEADINGS_BY_ENDING.get(self._ending):
            yield 1, heading
        for number, line in numbered_lines(self._data):
            if self._ending == ".colors" and (keyword := _COLOUR_KEYWORD.match(line)):
                yield number, line[keyword.end() :]
            else:
                yield number, line

    def _companions(self) -> list[Sections]:
        """The other files of the folder in which Golly seeks any looks that this one lacks.

        For Foo-bar.rule, that is Foo-shared.rule. For Foo-bar.table or Foo-bar.tree, they are
        Foo-bar.colors and then Foo.colors.
        """
        prefix, _, _ = self._stem.rpartition("-")
        if self._ending == ".rule":
            file_names = [f"{prefix}-shared.rule"]
        else:
            file_names = [f"{self._stem}.colors", f"{prefix}.colors"]
        present = filter(self._folder.has, file_names)
        return [RuleFile(self._folder, each, self._borrow).sections() for each in present]


def defined_by(
    lines: Iterable[NumberedLine],
    label: str,
    borrow: Borrow,
    name: str | None = None,
    companions: Sequence[Sections] = (),
) -> Meaning:
    """The rule that the lines of a rule file define.

    A rule of two states is given a name of the form `MAP...`, which spells out its whole table. So
    it can be read again without the file.

    Args:
        label: what to call the lines in a message.
        borrow: is called with a number of bytes before they are taken, and may refuse by raising.
        name: what to call the rule, if not what its `@RULE` line says.
        companions: other files, which supply any missing looks.
    """
    try:
        own = Sections(lines, borrow)
        code = own.code()
        if code is None:
            rule_line = own.headings.get("@RULE")
            raise LineFault(rule_line.line_number if rule_line else 1, _WHAT_A_FILE_NEEDS)
        meaning = meaning_of_code(name or _stated_name(own), code, borrow)
    except LineFault as fault:
        raise _error(label, fault) from None
    if meaning.states == 2:
        return meaning
    if is_hexagonal_code(code):
        meaning = meaning._replace(neighbours=HEXAGONAL)
    meaning = _with_looks(meaning, [own, *companions])
    return meaning._replace(definition=_definition(meaning, code))


def _error(label: str, fault: LineFault) -> RuleError:
    return RuleError(f"{label}, line {fault.line_number}: {fault.cause}")


def _stated_name(sections: Sections) -> str:
    """The word after `@RULE`. As in Golly, each slash in it becomes an underscore."""
    rule_line = sections.headings.get("@RULE")
    if rule_line is None:
        raise LineFault(1, _WHAT_A_FILE_NEEDS)
    # Whatever follows the name is a remark.
    name = re.match(rf"{_NAME}(?!\S)", rule_line.text)
    if not name:
        raise LineFault(rule_line.line_number, "@RULE needs a name of letters, digits and hyphens")
    return re.sub(r"[/\\]", "_", name[0])


def _with_looks(meaning: Meaning, files: Sequence[Sections]) -> Meaning:
    """The rule with the colours of the first file that has any, and so for names and icons.

    A state that the file does not mention keeps its colour and its name.
    """
    colours = meaning.colours
    if not colours:
        colours = tuple(default_colours(meaning.states, has_marks=meaning.family.has_marks))
    if coloured := [file for file in files if "@COLORS" in file.headings]:
        colours = coloured[0].recoloured(colours)
    names = dict(enumerate(meaning.state_names))
    if named := [file for file in files if "@NAMES" in file.headings]:
        names |= named[0].state_names
    state_names = tuple(names.get(state, "") for state in range(meaning.states))
    icons = meaning.icons
    if illustrated := [file for file in files if "@ICONS" in file.headings]:
        icons = illustrated[0].icons()
    return meaning._replace(colours=colours, state_names=state_names, icons=icons)


def _definition(meaning: Meaning, code: Code) -> str:
    """The text of a rule file that gives the same rule, without comments or unused sections."""
    lines = [f"@RULE {meaning.name}", code.heading]
    lines += [line for _, line in code.lines]
    lines.append("@COLORS")
    for state, (red, green, blue) in enumerate(meaning.colours):
        lines.append(f"{state} {red} {green} {blue}")
    if any(meaning.state_names):
        lines.append("@NAMES")
        lines += [f"{state} {name}" for state, name in enumerate(meaning.state_names) if name]
    if meaning.icons:
        lines += ["@ICONS", *meaning.icons.splitlines()]
    return "".join(f"{printable(line)}\n" for line in lines)

"""The one place that decides which rule a name means.

1. A *rule string*, which spells a rule out as `B3/S23` does, means itself.
2. Any other name means the pattern's *own rule*, if it has one of that name. An own rule is one
   whose definition the pattern carries with it.
3. Or else it means a rule file beside the pattern, or in a folder that `HASHLIFE_RULES` lists.
4. Or else it is a nickname, such as `HighLife`, or the name of a rule that comes with hashlife.
5. Or else it means a rule file in one of Golly's folders.

A rule file that has colours alone defines no rule, and is passed over. It then recolours the rule
that is found.

A rule's *text* is its name, perhaps followed by a grid and a remark, as in `Life:T100,80`. Its
`Meaning` is all that is known of the rule. `parse(text)` finds the meaning of a rule string or a
nickname, and `is_rule` says whether it can. `parse(text, meaning)` is told what the name means, and
only adds the grid.

`borrow` is called with a number of bytes before a rule file takes that much memory. It raises if
there is no room.
"""

import itertools
import os
import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from ..errors import RuleError
from ..support.budget import Borrow, uncounted
from ..support.wording import either, quoted
from .folders import RULE_FILE_ENDINGS, DiskFolder, Folder
from .meaning import Meaning
from .names import FOLDER, WIREWORLD, supplied_named, usual_spelling
from .parsing import is_rule, is_rule_string, name_in, parse
from .two_states import LIKE_THIS, UnknownName

if TYPE_CHECKING:
    from .files import RuleFile

_FOLDERS_VARIABLE = "HASHLIFE_RULES"

# A file that defines a rule has one of these endings. They are tried in this order, as in Golly.
_ENDINGS_WITH_CODE = (".rule", ".table", ".tree")
_ENDINGS_WITH_COLOURS = (".rule", ".colors")

# Where Golly keeps its user's rules, and then its own, on Linux, macOS and Windows.
_GOLLY_USER_FOLDERS = (
    "~/.golly/Rules",
    "~/Library/Application Support/Golly/Rules",
    "~/AppData/Roaming/Golly/Rules",
)
_GOLLY_FOLDERS = (
    *_GOLLY_USER_FOLDERS,
    "/usr/share/golly/Rules",
    "/usr/local/share/golly/Rules",
    "/Applications/Golly/Rules",
    "/Program Files/Golly/Rules",
)

# This matches if a text is a whole rule file, and ends just before its `@RULE`. A line above that
# may give the rule's name and grid, as a pickled rule does.
_DEFINITION = re.compile(r"(?P<name>[^\n@]*+)\s*+(?=@RULE\s)")

# The path of a rule file, which a grid may follow.
_ENDING = "|".join(map(re.escape, RULE_FILE_ENDINGS))
_PATH = re.compile(rf"(?P<path>.*(?:{_ENDING}))(?P<grid>:.*)?", re.IGNORECASE | re.DOTALL)


class Scope(NamedTuple):
    """What a pattern adds to the places where a rule is sought."""

    folders: tuple[Folder, ...] = ()
    """The folders that the pattern was read from, the nearest first. A zip counts as one."""
    own_rules: tuple[tuple[str, Meaning], ...] = ()
    """The rules that the pattern carries, each with its name."""

    def within(self, *folders: Folder) -> "Scope":
        """The same scope, for a pattern that was read from these folders, the nearest first."""
        return self._replace(folders=folders)

    def with_own(self, name: str, meaning: Meaning) -> "Scope":
        """The same scope with one more rule, which replaces any other of that name."""
        others = [(other, rule) for other, rule in self.own_rules if other != name]
        return self._replace(own_rules=((name, meaning), *others))


NO_SCOPE = Scope()


def resolve_given(given: str | os.PathLike[str], scope: Scope, borrow: Borrow) -> Meaning:
    """The meaning of a rule that a user gives: by name, or as the path or text of a rule file."""
    text = os.fspath(given) if isinstance(given, os.PathLike) else given
    if not isinstance(text, str):
        raise RuleError(f"a rule is text, not a {type(text).__name__}; {LIKE_THIS}")
    if heading := _DEFINITION.match(text):
        from .files import defined_by
        from .sections import numbered_lines

        lines = numbered_lines(text[heading.end() :].encode(errors="replace"))
        return parse(heading["name"], defined_by(lines, "the rule's text", borrow))
    if parts := _PATH.fullmatch(text):
        return _at_path(parts["path"], parts["grid"] or "", scope, borrow)
    return resolve(text, scope, borrow)


def _at_path(path: str, grid: str, scope: Scope, borrow: Borrow) -> Meaning:
    from .files import RuleFile

    folder, file_name = os.path.split(path)
    file = RuleFile(DiskFolder(folder), file_name, borrow)
    if file.has_code():
        meaning = file.meaning()
    else:  # A file of colours alone stands for the rule of its name.
        try:
            meaning = file.give_looks_to(resolve(file.name, scope, borrow))
        except RuleError:
            raise _no_code(path) from None
    return parse(meaning.name + grid, meaning)


def resolve(text: str, scope: Scope, borrow: Borrow) -> Meaning:
    """The meaning of a rule that a pattern's file states. The text is never taken for a path."""
    meaning = _defined(text, scope, borrow)
    if meaning.states == 2:  # Such a rule has no colours of its own, so no file is sought.
        return meaning
    # The nearest file of the rule's name decides. If that has code, it is either the rule's own
    # file, whose colours have been read, or the file of some other rule.
    names = [*_spellings(name_in(text)), meaning.name]
    for folder in _near_folders(scope) + _folders_among(_GOLLY_USER_FOLDERS):
        if file := next(_files(names, _ENDINGS_WITH_COLOURS, [folder], borrow), None):
            return meaning if file.has_code() else file.give_looks_to(meaning)
    return meaning


def resolve_built_in(text: str) -> Meaning:
    """The meaning of a rule that needs no file of the user's. No such file is sought."""
    if supplied := supplied_named(name_in(text)):
        return parse(text, _supplied(supplied, uncounted))  # These rules are small.
    return parse(text)


def _defined(text: str, scope: Scope, borrow: Borrow) -> Meaning:
    """The meaning of a rule, before any file of colours alone has recoloured it."""
    # Own rules are tried even before rule strings, for the one case that `names_own_rule` explains.
    for own_name, meaning in scope.own_rules:
        if names_own_rule(text, own_name):
            return parse(text, meaning)
    name = name_in(text)
    if is_rule_string(name):
        return parse(text)

    near_folders = _near_folders(scope)
    if meaning_near := _from_file(_spellings(name), near_folders, borrow):
        if _restates_nickname(meaning_near, name):
            return parse(text)
        return parse(text, meaning_near)

    if is_rule(name):
        return parse(text)
    if supplied := supplied_named(name):
        return parse(text, _supplied(supplied, borrow))

    golly_folders = _folders_among(_GOLLY_FOLDERS)
    if meaning_in_golly := _from_file([name], golly_folders, borrow):
        return parse(text, meaning_in_golly)
    raise _not_found(text, near_folders + golly_folders)


def _supplied(name: str, borrow: Borrow) -> Meaning | None:
    if name == WIREWORLD:
        return _from_file([name], [DiskFolder(FOLDER)], borrow)
    from .von_neumann import von_neumann_meaning

    return von_neumann_meaning(name)


def names_own_rule(text: str, own_name: str) -> bool:
    """Whether a rule's text refers to the pattern's own rule, which is called `own_name`."""
    name = name_in(text)
    if is_rule_string(name):
        # A rule string means itself, unless an own rule has exactly that name. A rule file may be
        # called `LifeHistory` or `B3_S23`, and a pattern that was saved with it must open in it.
        return name == own_name
    if is_rule(name) and is_rule(own_name):
        return parse(name) == parse(own_name)  # One nickname may be typed in many ways.
    # Otherwise two names are the same if they would lead to the same rule file.
    return _file_name(own_name) in map(_file_name, _spellings(name))


def may_be_own_name(given: object) -> bool:
    """Whether what a user gives as a rule could be the name of a pattern's own rule."""
    if type(given) is not str:  # A `Rule` is text too, but has been resolved already.
        return False
    if _DEFINITION.match(given) or _PATH.fullmatch(given):
        return False
    return "/" not in name_in(given)  # A slash is the sign of a rule string, such as `B36/S23`.


def golly_has(name: str) -> bool:
    """Whether Golly would find a rule file of this name by itself."""
    folders = _folders_among(_GOLLY_FOLDERS)
    return name == WIREWORLD or any(folder.has(_file_name(name)) for folder in folders)


def _spellings(name: str) -> list[str]:
    """The names by which a rule's file is sought.

    Capitals and spaces do not matter in a known name, so its usual spelling is tried too.
    """
    usual = usual_spelling(name)
    if usual is None or usual == name:
        return [name]
    return [name, usual]


def _restates_nickname(from_file: Meaning, name: str) -> bool:
    """Whether a file gives the same two-state rule as the nickname that it is named after.

    Golly's `Life.rule` does. Such a file is ignored, so that the rule is still called `B3/S23`. A
    two-state rule that is read from a file is instead named by its whole table, as `MAP...`.
    """
    if from_file.states > 2 or not is_rule(name):
        return False
    nicknamed = parse(name)
    return nicknamed.states == 2 and nicknamed.table == from_file.table


def _near_folders(scope: Scope) -> list[Folder]:
    """The folders whose rule files come before nicknames."""
    listed = os.environ.get(_FOLDERS_VARIABLE, "").split(os.pathsep)
    return [*scope.folders, *(DiskFolder(path) for path in listed if path)]


def _folders_among(paths: Iterable[str]) -> list[Folder]:
    """Those of the folders that this machine has."""
    return [DiskFolder(path) for path in map(os.path.expanduser, paths) if os.path.isdir(path)]


def _file_name(name: str, ending: str = ".rule") -> str:
    """The name of a rule's file. As in Golly, slashes are replaced, so it cannot name a folder."""
    return re.sub(r"[/\\\0]", "_", name) + ending


def _files(
    names: list[str], endings: Iterable[str], folders: list[Folder], borrow: Borrow
) -> Iterator["RuleFile"]:
    """Reads, one by one, the files that the folders have with these names and endings."""
    for name, ending, folder in itertools.product(names, endings, folders):
        file_name = _file_name(name, ending)
        if folder.has(file_name):
            from .files import RuleFile

            yield RuleFile(folder, file_name, borrow)


def _from_file(names: list[str], folders: list[Folder], borrow: Borrow) -> Meaning | None:
    """The rule in the first file of one of these names that defines a rule, if any does."""
    for file in _files(names, _ENDINGS_WITH_CODE, folders, borrow):
        if file.has_code():
            return file.meaning()
    return None


def _no_code(path: str) -> RuleError:
    shown = quoted(path, most=200)
    return RuleError(f"{shown} has no @TABLE or @TREE; put the whole rule file in its place")


def _not_found(text: str, folders: list[Folder]) -> RuleError:
    """The most helpful message for a rule that is nowhere to be found."""
    name = name_in(text)
    file = quoted(_file_name(name), most=130)
    # If the text resembles a rule string, the parser can say what is wrong with it.
    try:
        parse(text)
    except UnknownName:
        pass
    except RuleError as misspelling:
        could_name_a_file = re.fullmatch(r"[\w-]+", name)
        if could_name_a_file:
            return RuleError(f"{misspelling}; if it is a rule file's name, {file} is missing")
        return misspelling
    for ending, folder in itertools.product(_ENDINGS_WITH_COLOURS, folders):
        if folder.has(_file_name(name, ending)):
            return _no_code(folder.path_of(_file_name(name, ending)))
    if folders:
        where = either([quoted(folder.path, most=200) for folder in folders])
    else:
        where = "any folder of Golly's"
    return RuleError(
        f"rule {quoted(name, most=120)} is not a known name, and there is no {file} in {where}; "
        f"put its rule file beside the pattern or in a folder named in {_FOLDERS_VARIABLE}, or "
        "give its path as --rule"
    )

"""Loading a pattern from a path, a name, a stream or a text.

The steps are to get the bytes (`sources.py`), to unpack and decode them, to tell their format
(`detection.py`), and to have that format's reader build the cells. If the source is a zip, the
bytes are those of one of its members (see `zips/`).
"""

import os
from typing import NamedTuple

from ..boxes import NOWHERE
from ..engine import Engine, or_default, store_of
from ..errors import (
    ArgumentError,
    FileError,
    FormatError,
    MemoryLimitError,
    RuleError,
    TimeLimitError,
)
from ..pattern import Pattern, check_pattern, pattern_of, scope_of
from ..rule import LIFE, Rule, rule_given
from ..rule.folders import DiskFolder
from ..rule.resolving import NO_SCOPE, Scope
from ..support import encoding
from ..support.budget import Budget
from ..support.quantities import NO_SIZE_LIMIT, max_bytes
from ..tree.endings import soup_tree
from ..tree.fitting import in_rule, outside, outside_text
from ..tree.loan import Loan
from . import soups, sources
from .detection import detect
from .overwriting import record_dropped
from .sources import Source
from .text import compression
from .text.document import Document
from .zips.paths import PathIntoZip, is_zip, path_into_zip, tidied

__all__ = ["Source", "load", "load_own", "loads", "soup"]


def load(
    source: Source,
    *,
    rule: str | None = None,
    engine: Engine | None = None,
    max_size: int | str | None = None,
    time_limit: float | str | None = None,
    beside: Pattern | None = None,
    member: str | None = None,
) -> Pattern:
    """Read a pattern. Its format and compression are told from its content, not from its name.

    Whatever is wrong with the source, the error names it.

    Args:
        source: a path, an open file, `-` for standard input, a catalogue name, an apgcode,
            `soup:SEED`, `soup:SEED:SYMMETRY`, or RLE with its closing `!`. A text that is also the
            name of an existing file means that file. A zip means its only pattern, and a path may
            lead into a zip, as `collection.zip/guns/gosper.rle` does.
        rule: the rule to use in place of the file's own.
        engine: where to keep the pattern, if not in the default engine.
        max_size: the most to take from a pipe or a compressed file; 1 GiB by default.
        time_limit: seconds, or text such as `"90s"`, after which to raise TimeLimitError.
        beside: a pattern that this one is to join. The name of a rule then means the same as it
            does for that pattern, unless the source defines the rule itself.
        member: the pattern to take from a zip of several, by one of the `names` of the error
            SeveralPatterns. It is for a zip that has no path to lead into, such as a stream.
    """
    if not isinstance(member, str | None):
        raise ArgumentError(f"a zip's member is named by text, not by a {type(member).__name__}")
    engine = or_default(engine)
    scope = NO_SCOPE
    if beside is not None:
        check_pattern(beside)
        scope = scope_of(beside)
    with Budget(time_limit).binding(), Loan(store_of(engine), "reading it") as loan:
        if member is not None or not soups.is_source(source):
            return _Loader(engine, loan, max_bytes(max_size), rule, member).load(source, scope)
        # A soup has nothing to read but its rule, which may be a long file.
        soup_rule = LIFE if rule is None else rule_given(rule, scope, loan.add)
    seed, recipe = soups.seed_and_recipe(str(source))
    return soup_of(seed, recipe, Rule(soup_rule), engine)


def loads(text: str | bytes, *, rule: str | None = None, engine: Engine | None = None) -> Pattern:
    """Read a pattern from the text, or the bytes, of a file in any format."""
    if not isinstance(text, str | bytes | bytearray | memoryview):
        raise ArgumentError(f"loads takes text, not a {type(text).__name__}; for a path, use load")
    engine = or_default(engine)
    label = "the text"
    # The text is in memory already. So the memory limit counts only the result of unpacking it.
    with Loan(store_of(engine), "unpacking the text") as loan:
        loader = _Loader(engine, loan, max_bytes(max_size=None), rule)
        data = loader.unpacked(sources.encoded(text), label)
        if is_zip(data):
            return loader.from_zip(data, label, NO_SCOPE)
        uncounted_loader = loader._replace(loan=_uncounted_loan())
        return _parse(uncounted_loader.document(data, label, NO_SCOPE), engine)


def load_own(path: str, engine: Engine) -> Pattern:
    """Reads a file that hashlife wrote for itself, such as a checkpoint.

    No limit applies to the file's text, so that an engine can always read back what it has saved.
    A zip is refused, as the caller may go on to replace the file.
    """
    return _Loader(engine, _uncounted_loan(), NO_SIZE_LIMIT, opens_zips=False).load(path, NO_SCOPE)


def soup(
    seed: str,
    symmetry: str = "C1",
    rule: str = LIFE,
    *,
    size: soups.Size | None = None,
    density: float | None = None,
    engine: Engine | None = None,
) -> Pattern:
    """The random soup of a seed. With no size or density, it is the one that apgsearch makes.

    Args:
        symmetry: one of Catagolue's symmetries, such as `D8_1`.
        size: the width and height of the random patch, before the symmetry makes any copies of it.
            It is a pair, text such as `"20x10"`, or the side of a square. By default, 16.
        density: the chance that a cell of the patch is alive. By default, 0.5.
    """
    return soup_of(seed, soups.recipe_of(symmetry, size, density), Rule(rule), or_default(engine))


def soup_of(seed: str, recipe: soups.Recipe, rule: Rule, engine: Engine) -> Pattern:
    soups.check_seed(seed)
    layout = recipe.layout_for(seed)
    tree = soup_tree(store_of(engine), layout, soups.random_bytes([seed], layout))
    if rule.meaning.grid:  # A grid is centred on the origin, so the soup is moved there.
        box = tree.bounding_box() or NOWHERE
        tree = tree.shifted(-box.x - box.width // 2, -box.y - box.height // 2)
    return pattern_of(engine, tree, rule, name=recipe.source_of(seed))


def _uncounted_loan() -> Loan:
    """A loan that counts against no engine's memory, and so never runs out."""
    return Loan(store=None, job="reading it")


class _Loader(NamedTuple):
    """The steps of loading a pattern, with the caller's choices."""

    engine: Engine
    loan: Loan
    most_bytes: int
    """The most to take from a pipe, a compressed file, or a member of a zip."""
    rule: str | None = None
    member: str | None = None
    opens_zips: bool = True

    def load(self, source: Source, scope: Scope) -> Pattern:
        """Loads any source but a soup, and makes sure that every error names the source."""
        label = sources.label_of(source)
        try:
            return self._from_source(source, label, scope)
        except OSError as error:
            raise FileError(f"cannot read {label}: {error.strerror or error}") from None
        except UnicodeError:
            raise FileError(f"cannot read {label} as text; open it in binary mode") from None
        except TimeLimitError:
            raise TimeLimitError(f"the time limit ran out while {label} was being read") from None
        except MemoryLimitError as error:
            raise MemoryLimitError(f"{label}: {error}") from None
        except MemoryError:
            raise MemoryLimitError(
                f"{label} is too large to read in this machine's memory"
            ) from None

    def _from_source(self, source: Source, label: str, scope: Scope) -> Pattern:
        path = sources.path_of(source)
        if self.opens_zips and path and (place := path_into_zip(path)):
            return self.from_zip(place, label, _beside(place.file, scope))

        status = sources.status_of(source)  # This is an `os.stat`, or None if there is no file.
        data = sources.contents_of(source, label, self.most_bytes, self.loan)
        data = self.unpacked(data, label)
        if status and path:
            scope = _beside(path, scope)
        if self.opens_zips and is_zip(data):
            pattern = self.from_zip(data, label, scope)
            dropped: str | None = "the files of a zip"
        elif self.member is not None:
            raise ArgumentError(f"{label} is not a zip, and so has no members; leave out member=")
        else:
            document = self.document(data, label, scope)
            pattern = _parse(document, self.engine)
            dropped = document.dropped
        if status and dropped:
            # The file holds something that the pattern does not keep, such as a second pattern.
            # Recording that makes `save` refuse to overwrite the file.
            record_dropped(status, dropped)
        return pattern

    def from_zip(self, source: PathIntoZip | bytes, label: str, scope: Scope) -> Pattern:
        """Loads the pattern that a path leads to, or the only one in the bytes of a zip."""
        from .zips.archive import zip_in_memory, zip_on_disk
        from .zips.choosing import chosen_member
        from .zips.rule_files import RuleFiles

        if isinstance(source, PathIntoZip):
            archive = zip_on_disk(source.file)
            inner = source.inner
        else:
            archive = zip_in_memory(source, label)
            inner = ""
        if self.member is not None:
            inner = tidied(f"{inner}/{self.member}")
        self.loan.add(archive.directory_bytes)
        name = chosen_member(archive, inner, store_of(self.engine))
        member_label = archive.label_of(name)
        if archive.size_of(name) > self.most_bytes:
            raise compression.too_large(member_label, self.most_bytes)
        # The pattern keeps its scope, and so keeps the zip only if it may need that for a rule.
        if archive.rule_files:
            scope = scope.within(RuleFiles(archive, name), *scope.folders)
        data = self.unpacked(archive.read(name, self.loan.add), member_label)
        return _parse(self.document(data, member_label, scope), self.engine)

    def unpacked(self, data: bytes, label: str) -> bytes:
        return compression.unpacked(data, label, self.most_bytes, self.loan)

    def document(self, data: bytes, label: str, scope: Scope) -> Document:
        """Decodes a file that has been unpacked."""
        text = encoding.normalised(data, label, self.loan.add)
        return Document(text, label, store_of(self.engine), self.rule, self.loan, scope)


def _beside(path: str, scope: Scope) -> Scope:
    """The scope of a pattern that is read from this file, beside which a rule file may lie."""
    return scope.within(DiskFolder(os.path.dirname(os.path.abspath(path))))


def _parse(document: Document, engine: Engine) -> Pattern:
    """Reads a document in whichever format it has, and checks that its cells suit its rule."""
    format, start = detect(document)
    tree = format.read(document, start)
    rule, generation, name, comments = document.notes()

    if tree.has_states and document.file_rule != rule:
        # The cells have more than two states, and are wanted in another rule than the file's. They
        # are put into the file's rule first, because only that says which states are *marks*: dead
        # cells that carry some record, as in LifeHistory. A rule of two states then drops those.
        try:
            tree = in_rule(in_rule(tree, document.file_rule), rule)
        except RuleError as error:
            raise RuleError(f"{document.label}: {error}") from None

    grid = rule.meaning.grid
    if grid and outside(tree, grid):
        remedy = "give --rule with a larger grid, or with none"
        raise FormatError(f"{document.label}: {outside_text(tree, grid)}; {remedy}")
    with document.naming_limits():  # This adds the source's name to a LimitError.
        return pattern_of(engine, tree, rule, generation, name, comments, scope=document.scope)

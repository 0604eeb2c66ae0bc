"""Rules: their spellings, their meanings, and what may be assumed of each."""

from __future__ import annotations

import functools
import os

from ..boxes import Box
from ..errors import RuleError
from ..support.budget import Borrow, uncounted
from .colours import Colour, default_colours
from .families import PLAIN, Trait
from .meaning import Meaning
from .names import LIFE
from .neighbourhoods import HEXAGONAL, map_name, symmetries_of
from .orientations import ORIENTATIONS, Orientation
from .resolving import NO_SCOPE, Scope, resolve_given

__all__ = ["LIFE", "PLAIN", "Rule", "Trait"]


class Rule(str):
    """A rule, as its canonical text: `Rule("HighLife") == "B36/S23"`.

    It may be spelt in B/S or S/B form, as a MAP, as Wolfram's `W30`, or by a common name. In the
    first two forms, a number may have letters for the shapes that the neighbours make, and a final
    `V` or `H` chooses the von Neumann or hexagonal neighbourhood.

    It may also be a Generations, History or Super rule, or the name, path or text of a rule file.
    A grid follows a colon. Rules from files are equal only if their tables are too.
    """

    __slots__ = ("_traits", "meaning")
    _traits: Trait  # This is a set of flags. `rule_of` fills in both attributes.
    meaning: Meaning  # This is all that is known of the rule, such as its table and its grid.

    def __new__(cls, text: str | os.PathLike[str] = LIFE) -> Rule:
        return rule_given(text, NO_SCOPE)

    def __reduce__(self) -> tuple[type[Rule], tuple[str]]:
        # A pickle carries the text of a rule file, so that it opens where that file is missing.
        definition = self.meaning.definition
        text = f"{self}\n{definition}" if definition else str(self)
        return Rule, (text,)

    def __eq__(self, other: object) -> bool:
        if not (isinstance(other, str) and str.__eq__(self, other)):
            return False
        # Two rule files may have one name.
        return not isinstance(other, Rule) or self.meaning.has_transitions_of(other.meaning)

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = str.__hash__

    def has(self, needs: Trait) -> bool:
        """Whether all these traits may be assumed of the rule, on its grid if it has one."""
        return needs in self._traits

    def is_unchanged_by_shift(self, dx: int, dy: int) -> bool:
        """Whether every pattern evolves in the same way after it is moved by (dx, dy).

        On a bounded grid, that holds only for a move along an infinite side.
        """
        if dx == 0 and dy == 0:
            return True
        if Trait.SAME_EVERYWHERE not in self.meaning.family.traits:
            return False
        grid = self.meaning.grid
        if grid is None:
            return True
        # A grid's width or height is 0 if that side is infinite.
        return (dx == 0 or grid.width == 0) and (dy == 0 or grid.height == 0)

    @property
    def is_plain(self) -> bool:
        """Whether it is like Life: of two states, on an unbounded plane that stays empty."""
        return self.has(PLAIN)

    @property
    def has_marks(self) -> bool:
        """Whether it is a History or Super rule, in which only odd states are alive."""
        return self.meaning.family.has_marks

    @property
    def strobes(self) -> bool:
        """Whether it has B0 but not S8, so that empty space is alive in odd generations."""
        return self.meaning.family.strobes

    @property
    def states(self) -> int:
        """The number of states that a cell may have, state 0 included."""
        return self.meaning.states

    @property
    def colours(self) -> tuple[Colour, ...]:
        """Red, green and blue for each state: the rule file's, or else those that Golly uses."""
        return self.meaning.colours or tuple(default_colours(self.states, has_marks=self.has_marks))

    @property
    def state_names(self) -> dict[int, str]:
        """The name of each state that has one."""
        return {state: name for state, name in enumerate(self.meaning.state_names) if name}

    @property
    def has_icons(self) -> bool:
        """Whether its states have icons, which stand for them in a close view."""
        return bool(self.meaning.icons)

    @property
    def is_hexagonal(self) -> bool:
        """Whether its cells have the six neighbours of a hexagon, which are all but NE and SW."""
        from .hexagonal import is_hexagonal_table

        if self.meaning.neighbours == HEXAGONAL:
            return True
        # A hexagonal rule may also be spelt as a MAP of all nine cells.
        return bool(self.meaning.table) and is_hexagonal_table(self.meaning.table)

    @property
    def on_plane(self) -> Rule:
        """The same rule, without its grid."""
        return rule_of(self.meaning._replace(grid=None))

    def bounds(self, along: Box | None = None) -> Box | None:
        """The rectangle of the rule's grid, or None on the unbounded plane.

        In a direction in which the grid is infinite, it goes as far as the rectangle `along`.
        """
        grid = self.meaning.grid
        if grid is None:
            return None
        if along is None:
            along = Box(0, 0, 1, 1)
        # An infinite side has the length 0, and takes its extent from `along`.
        columns = grid.box() if grid.width else along
        rows = grid.box() if grid.height else along
        return Box(columns.x, rows.y, columns.width, rows.height)

    @property
    def table(self) -> bytes:
        """A cell's next state, 0 or 1, for each of the 512 neighbourhoods.

        As in a MAP rule, the index reads NW, N, NE, W, the cell itself, E, SW, S and SE, from bit 8
        down. In a Generations, History or Super rule, the table says which cells are alive.
        """
        if not self.meaning.table:  # Only a rule of many states from a file has no table.
            raise RuleError(f"{self} has {self.states} states, and no table of two")
        return self.meaning.table

    @property
    def with_history(self) -> Rule:
        """The History rule that is built on this one, on the same grid.

        This rule must have two states, and must not strobe. If its empty space stays alive, its
        patterns hold their dead cells, and it is those that leave the marks.
        """
        return Rule(f"{map_name(self.table)}History{self.meaning.grid or ''}")

    @property
    def symmetries(self) -> tuple[Orientation, ...]:
        """The turns and mirrorings under which every pattern evolves in the same way.

        Each is (a, b, c, d), and takes the cell (x, y) to (ax + by, cx + dy). A hexagonal rule has
        the twelve of its own grid. A table of many states has those that its `symmetries:` line
        gives, and a tree of many states has only the identity. No symmetry changes a cell's state.
        """
        if transitions := self.meaning.transitions:
            return transitions.symmetries
        return symmetries_of(self.meaning.table)

    @property
    def is_isotropic(self) -> bool:
        """Whether a turned or mirrored pattern evolves in the same way."""
        return set(self.symmetries) >= set(ORIENTATIONS.values())


def rule_given(given: str | os.PathLike[str], scope: Scope, borrow: Borrow = uncounted) -> Rule:
    """The rule that a caller's `rule=` stands for, in a pattern that has this scope.

    `borrow` is called with a number of bytes before a rule file takes that much more memory.
    """
    if isinstance(given, Rule):
        return given
    return rule_of(resolve_given(given, scope, borrow))


@functools.lru_cache(maxsize=256)
def rule_of(meaning: Meaning) -> Rule:
    """The rule that has this meaning. The cache lets all spellings of a rule share one object."""
    traits = meaning.family.traits
    if meaning.grid:
        traits &= ~Trait.SAME_EVERYWHERE
    rule = str.__new__(Rule, f"{meaning.name}{meaning.grid or ''}")
    rule.meaning = meaning
    rule._traits = traits  # noqa: SLF001
    return rule


def base_of(rule: Rule) -> Rule:
    """The rule of two states that another is built on, on the same grid.

    A rule of two states is its own base. A rule of many states from a file has no base, so Life
    stands in.
    """
    meaning = rule.meaning
    if rule.states == 2:
        name = meaning.name
    else:
        name = meaning.base or LIFE
    return Rule(f"{name}{meaning.grid or ''}")

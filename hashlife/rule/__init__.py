"""Rules: their spellings, their meanings, and what may be assumed of each."""

from __future__ import annotations

import functools
import os

from ..boxes import Box
from ..errors import RuleError
from ..support.budget import Borrow, uncounted
from .meaning import Colour, Family, Meaning, default_colours
from .names import LIFE
from .neighbourhoods import map_name, symmetries_of
from .orientations import ORIENTATIONS, Orientation
from .resolving import NO_SCOPE, Scope, resolve_given

__all__ = ["LIFE", "Rule"]


class Rule(str):
    """A rule, as its canonical text: `Rule("HighLife") == "B36/S23"`.

    It may be spelt in B/S or S/B form, with `V` or `H` for the von Neumann or hexagonal
    neighbourhood, with letters for their shapes, as a MAP, as Wolfram's `W30`, or by a common name.
    It may be a Generations, History or Super rule, or the name, path or text of a rule file. A grid
    follows a colon. Rules from files are equal only if their tables are too.
    """

    __slots__ = ("is_plain", "meaning")
    meaning: Meaning
    is_plain: bool
    """Whether it has two states, on an unbounded plane whose empty space stays empty. Only then do
    parts that are far apart never meet, as the proofs of ash assume."""

    def __new__(cls, text: str | os.PathLike[str] = LIFE) -> Rule:
        return rule_given(text, NO_SCOPE)

    def __reduce__(self) -> tuple[type[Rule], tuple[str]]:
        definition = self.meaning.definition
        return Rule, (f"{self}\n{definition}" if definition else str(self),)

    def __eq__(self, other: object) -> bool:
        is_alike = not isinstance(other, Rule) or self.meaning.tree == other.meaning.tree
        return str.__eq__(self, other) is True and is_alike

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = str.__hash__

    @property
    def states(self) -> int:
        return self.meaning.states

    @property
    def colours(self) -> tuple[Colour, ...]:
        """Red, green and blue for each state: the rule file's, or else Golly's."""
        return self.meaning.colours or tuple(default_colours(self.states, self.meaning.family))

    @property
    def state_names(self) -> dict[int, str]:
        """Of those that have one."""
        return {state: name for state, name in enumerate(self.meaning.state_names) if name}

    @property
    def has_marks(self) -> bool:
        """Whether it is a History or Super rule, in which only odd states are alive."""
        return self.meaning.family is Family.MARKS

    @property
    def strobes(self) -> bool:
        """Whether it has B0 but not S8, so that empty space is alive in odd generations."""
        return self.meaning.table[:1] + self.meaning.table[-1:] == b"\1\0"

    @property
    def on_plane(self) -> Rule:
        """The same rule, without its grid."""
        return rule_of(self.meaning._replace(grid=None))

    def bounds(self, along: Box | None = None) -> Box | None:
        """The cells of its grid, if it has one. An infinite side is as long as that of `along`."""
        if not (grid := self.meaning.grid):
            return None
        own, along = grid.box(), along or Box(0, 0, 1, 1)
        across, down = (own if side else along for side in own[2:])
        return Box(across.x, down.y, across.width, down.height)

    @property
    def table(self) -> bytes:
        """A cell's next state, 0 or 1, for each of the 512 neighbourhoods. As in a MAP rule, the
        index reads NW, N, NE, W, the cell itself, E, SW, S and SE, from bit 8 down. With more
        states, it says which cells are alive."""
        if not self.meaning.table:
            raise RuleError(f"{self} has {self.states} states, and no table of two")
        return self.meaning.table

    @property
    def with_history(self) -> Rule:
        """The History rule on a rule of two states that does not strobe, on the same grid. Where
        empty space is alive, it follows the dead cells, as patterns do."""
        table = self.table
        table = bytes(1 - fate for fate in reversed(table)) if table[0] else table
        return Rule(f"{map_name(table)}History{self.meaning.grid or ''}")

    @property
    def symmetries(self) -> tuple[Orientation, ...]:
        """The turns and mirrorings under which every pattern evolves in the same way. Each is
        (a, b, c, d), and takes the cell (x, y) to (ax + by, cx + dy). A hexagonal rule has the
        twelve of its own grid. One of many states from a file is given only the identity."""
        table = self.meaning.table
        return symmetries_of(table) if table else (ORIENTATIONS["identity"],)

    @property
    def is_isotropic(self) -> bool:
        """Whether a turned or mirrored pattern evolves in the same way."""
        return set(self.symmetries) >= set(ORIENTATIONS.values())


def rule_given(given: str | os.PathLike[str], scope: Scope, borrow: Borrow = uncounted) -> Rule:
    """What a caller's `rule=` means for a pattern with this scope."""
    return given if isinstance(given, Rule) else rule_of(resolve_given(given, scope, borrow))


@functools.lru_cache(maxsize=256)
def rule_of(meaning: Meaning) -> Rule:
    """Every spelling of a rule in use gives one object."""
    rule = str.__new__(Rule, f"{meaning.name}{meaning.grid or ''}")
    rule.meaning = meaning
    rule.is_plain = not (meaning.family is not None or meaning.grid or rule.strobes)
    return rule


def base_of(rule: Rule) -> Rule:
    """The two-state rule that another is built on, or else Life, on the same grid."""
    name = rule.meaning.base or (LIFE if rule.states > 2 else rule.meaning.name)
    return Rule(f"{name}{rule.meaning.grid or ''}")

"""Pattern, the immutable value that everything else takes and gives."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, overload

from .boxes import NOWHERE, Box, as_box, sliced_box
from .engine import Engine, or_default, store_of
from .errors import ArgumentError, RuleError
from .rule import LIFE, Rule, base_of, rule_given
from .rule.meaning import BARRIER_STATE
from .rule.orientations import orientation_named
from .rule.resolving import NO_SCOPE, Scope
from .support.arguments import as_several, as_text, as_tuple
from .support.budget import Budget
from .support.quantities import bounded, whole
from .support.wording import brief, printable, quoted
from .tree.crowding import CrowdingWatch
from .tree.grids import outside_text, wrapped
from .tree.macrocell import Macrocell, root_of
from .tree.quadtree import Tree
from .tree.states import in_rule, kind_for, live_cells, selected, state_counts

if TYPE_CHECKING:
    from collections import Counter

    import numpy as np
    from numpy.typing import ArrayLike, NDArray

    from .analysis import CycleStatistics, Match, PlacedObject
    from .formats.writing import Destination
    from .prediction.results import Growth, Identity
    from .tree.parts import Foresight
    from .tree.search import Form
    from .viewer.widget import Widget


class Pattern:
    """Live cells on the unbounded plane, with their rule and generation.

    A pattern never changes: every method returns a new one. Get one from `hashlife.load`,
    `hashlife.loads`, `Pattern.from_cells` or `Pattern.from_array`; `Pattern()` is empty.
    x grows rightwards and y downwards. All numbers are exact integers.

    Patterns are equal if they have the same cells in the same places, and the same rule. They
    combine like sets, with `|` (or `+`), `&`, `-`, `^` and `<=`, and an empty one is false.
    """

    __slots__ = (
        "__weakref__",
        "_engine",
        "_foresight",
        "_generation",
        "_notes",
        "_rule",
        "_scope",
        "_tree",
    )
    _engine: Engine
    _foresight: Foresight | None
    _generation: int
    _notes: tuple[str | None, tuple[str, ...]]
    _rule: Rule
    _scope: Scope
    _tree: Tree

    def __new__(cls) -> Pattern:
        engine = or_default(None)
        return cls._of(engine, Tree.empty(store_of(engine)), Rule())

    @classmethod
    def _of(
        cls,
        engine: Engine,
        tree: Tree,
        rule: Rule,
        generation: int = 0,
        name: str | None = None,
        comments: tuple[str, ...] = (),
        *,
        scope: Scope = NO_SCOPE,
    ) -> Pattern:
        """The pattern of any tree. One with states that the rule lacks is refused."""
        return cls._derived(engine, in_rule(tree, rule), rule, generation, (name, comments), scope)

    @classmethod
    def _derived(
        cls,
        engine: Engine,
        tree: Tree,
        rule: Rule,
        generation: int,
        notes: tuple[str | None, tuple[str, ...]],
        scope: Scope,
        foresight: Foresight | None = None,
    ) -> Pattern:
        """The pattern of a tree that was made from patterns in this rule. It can have no other
        states, so it is spared the walk that would check them."""
        tree.check_limit()
        self = object.__new__(cls)
        self._engine, self._rule, self._generation = engine, rule, generation
        self._tree = _fitted(tree, rule, generation)
        self._notes, self._scope, self._foresight = notes, scope, foresight
        return self

    def _with(self, tree: Tree, later_by: int = 0, foresight: Foresight | None = None) -> Pattern:
        generation = self._generation + later_by
        return self._derived(
            self._engine, tree, self._rule, generation, self._notes, self._scope, foresight
        )

    @classmethod
    def from_cells(
        cls, cells: Iterable[Iterable[int]], rule: str = LIFE, *, engine: Engine | None = None
    ) -> Pattern:
        """The pattern of these (x, y) pairs, which may also be an N×2 array."""
        from .tree.arrays import from_cells

        engine = or_default(engine)
        return cls._of(engine, from_cells(store_of(engine), cells), Rule(rule))

    @classmethod
    def from_array(
        cls,
        grid: ArrayLike,
        rule: str = LIFE,
        *,
        x: int = 0,
        y: int = 0,
        engine: Engine | None = None,
    ) -> Pattern:
        """The pattern of the nonzero entries of `grid[row, column]`, starting at (x, y). In a rule
        of many states, the entries are the states."""
        from .tree.arrays import from_array

        engine, rule = or_default(engine), Rule(rule)
        tree = from_array(store_of(engine), grid, bounded(x, "x"), bounded(y, "y"), rule.states)
        return cls._of(engine, tree, rule)

    @classmethod
    def rectangle(
        cls,
        x: int,
        y: int,
        width: int,
        height: int,
        rule: str = LIFE,
        *,
        engine: Engine | None = None,
    ) -> Pattern:
        """The pattern in which every cell of a rectangle is alive."""
        engine, box = or_default(engine), as_box([x, y, width, height])
        return cls._of(engine, Tree.filled(store_of(engine), box), Rule(rule))

    def replace(
        self,
        *,
        rule: str | None = None,
        generation: int | None = None,
        name: str | None = None,
        comments: str | Iterable[str] | None = None,
        engine: Engine | None = None,
    ) -> Pattern:
        """The same cells with other attributes. An empty name removes the name.

        A rule's name is sought as it would be in the pattern's own file, so
        `replace(rule="Mine:T40")` puts a pattern in the rule `Mine` on a torus.
        """
        if comments is not None:
            comments = _comment_lines(comments)
        if name is not None:
            name = printable(" ".join(as_text(name, "the name").split()))
        engine = self._engine if engine is None else or_default(engine)
        rule = self._rule if rule is None else rule_given(rule, scope_of(self))
        generation = bounded(
            self._generation if generation is None else generation, "generation", least=0
        )
        if self and rule.strobes and self._rule.strobes and (generation - self._generation) % 2:
            raise _other_phase(rule, "give a generation that is also odd, or also even")
        tree = self._tree.moved_to(store_of(engine))
        if rule != self._rule:
            tree = in_rule(tree, rule)
        notes = (
            self.name if name is None else name or None,
            self.comments if comments is None else comments,
        )
        foresight = self._foresight if engine is self._engine and rule == self._rule else None
        return self._derived(engine, tree, rule, generation, notes, scope_of(self), foresight)

    @property
    def rule(self) -> Rule:
        return self._rule

    @property
    def generation(self) -> int:
        return self._generation

    @property
    def name(self) -> str | None:
        return self._notes[0]

    @property
    def comments(self) -> tuple[str, ...]:
        return self._notes[1]

    @property
    def engine(self) -> Engine:
        return self._engine

    @property
    def population(self) -> int:
        """The number of cells that are not in state 0. In History and Super, of live cells."""
        return self._tree.population()

    @property
    def state_counts(self) -> dict[int, int]:
        """The number of cells in each state that has any, but for state 0."""
        return state_counts(self._tree, self._rule.states)

    def select(self, states: int | Iterable[int], rule: str | None = None) -> Pattern:
        """The cells in these states, as a pattern in a rule of two. By default that is the one
        which this pattern's rule is built on, or else Life."""
        several = states if isinstance(states, Iterable) else [states]
        chosen = {whole(state, "a state", least=1) for state in several}
        rule = base_of(self._rule) if rule is None else rule_given(rule, scope_of(self))
        if max(chosen, default=0) >= self._rule.states or rule.states > 2:
            raise ArgumentError(
                f"select takes states from 1 to {self._rule.states - 1}, and a rule of two states"
            )
        tree = selected(self._tree, chosen)
        return self._of(
            self._engine, tree, rule, self._generation, *self._notes, scope=scope_of(self)
        )

    def without_marks(self) -> Pattern:
        """The live cells of a History or Super pattern, in their own rule. Any other pattern is
        given as it is, and so is one with cells in state 6, since those kill."""
        if not self._rule.has_marks or selected(self._tree, [BARRIER_STATE]):
            return self
        return self.replace(rule=base_of(self._rule))

    @property
    def bounding_box(self) -> Box | None:
        """The smallest rectangle around the cells, marks included, or None if there are none."""
        return self._tree.bounding_box()

    @property
    def tree(self) -> Macrocell:
        """The root of the quadtree, to read."""
        return root_of(tree_of(two_state(self, "has a tree to read")))

    @property
    def digest(self) -> str:
        """A 128-bit XXH3 of the cells, in hexadecimal: the same wherever the pattern stands,
        whatever its rule and generation, and on every machine."""
        return self._tree.digest()

    @property
    def octodigest(self) -> str:
        """A digest that is also the same however the pattern is turned or mirrored."""
        return self._tree.octodigest()

    def advance(self, generations: int, *, time_limit: float | str | None = None) -> Pattern:
        """The pattern that many generations later. Also written `pattern[n]`.

        If it is found on the way to repeat, as a whole or in parts, the result knows that too.
        Raises TimeLimitError after `time_limit` seconds. To keep the generation reached by
        then, or to follow the progress, use a `Run`.
        """
        from .running.run import advance

        return advance(self, generations, time_limit)

    def rewind(
        self, generations: int, *, period: int | None = None, time_limit: float | str | None = None
    ) -> Pattern:
        """A still life, oscillator or spaceship, that many generations earlier.

        Its generation number stops at 0. Any other pattern is refused. `period` and `time_limit`
        are as for `identify`, which finds the period. Also written `pattern[-n]`.
        """
        from .analysis.objects.periodic import rewound

        return rewound(self, generations, period, time_limit)

    def envelope(self, generations: int, *, time_limit: float | str | None = None) -> Pattern:
        """Every cell that is alive at any time from now to that many generations later, both
        included. Raises TimeLimitError after `time_limit` seconds."""
        generations = bounded(generations, "the number of generations", least=0)
        live = two_state(self, "has an envelope")
        with (budget := Budget(time_limit, progress=CrowdingWatch(self._tree.store))).binding():
            history = live.rule.with_history
            marked = in_rule(tree_of(live), history).advanced(history, generations, budget)
            return Pattern._with(live, selected(marked, (1, 2)))

    def shift(self, dx: int, dy: int) -> Pattern:
        """Moved right by dx and down by dy."""
        return self._with(self._tree.shifted(bounded(dx, "dx"), bounded(dy, "dy")))

    def transform(self, name: str) -> Pattern:
        """Turned or mirrored about the cell (0, 0): `rot90` (anticlockwise), `rot180`, `rot270`,
        `flip_x`, `flip_y`, `swap_xy`, `swap_xy_flip` or `identity`. The rule stays as it is.

        lifelib's `rccw`, `flip`, `rcw` and `transpose` are the three turns and `swap_xy`.
        """
        return self._with(self._tree.transformed(orientation_named(name)))

    @overload
    def crop(self, x: int, y: int, width: int, height: int) -> Pattern: ...
    @overload
    def crop(self, x: Sequence[int] | None) -> Pattern: ...
    def crop(
        self, x: Any, y: int | None = None, width: int | None = None, height: int | None = None
    ) -> Pattern:
        """The cells in a rectangle, left in place. Also written `pattern[x0:x1, y0:y1]`.

        The four numbers may be given as one `Box`, or as the None that bounds an empty pattern.
        """
        rest = [number for number in (y, width, height) if number is not None]
        window = [x, *rest] if rest else NOWHERE if x is None else x
        return self._with(self._tree.cropped(as_box(window)))

    def convolve(self, other: Pattern) -> Pattern:
        """The union of a copy of this pattern, shifted by each cell of the other."""
        check_pattern(other)
        first, second = (two_state(each, "can be convolved") for each in (self, other))
        return Pattern._combined(first, second, Tree.convolved)

    def components(self, halo: Pattern | str | None = None) -> list[Pattern]:
        """The groups of cells that touch, by a side or a corner, in reading order.

        With a `halo`, two cells are linked if one is at some cell of that from the other. A halo
        that is given as RLE is first centred on (0, 0).
        """
        from .analysis.objects.components import components_of

        return components_of(plain(self, "has components"), halo)

    def find(
        self,
        needle: Pattern,
        *,
        margin: int = 1,
        dead: Pattern | None = None,
        any_phase: bool = False,
        any_orientation: bool = False,
    ) -> list[tuple[int, int]]:
        """The places where a small pattern stands, in reading order.

        A place is the top-left cell of the match's bounding box. That box, widened by `margin`
        cells, holds no other live cell. With `dead`, only the cells of that mask must be dead
        instead. It is placed as the needle is.
        """
        from .tree.search import corners

        return corners(self._search(needle, margin, dead, any_phase, any_orientation))

    def matches(
        self,
        needle: Pattern,
        *,
        margin: int = 1,
        dead: Pattern | None = None,
        any_phase: bool = False,
        any_orientation: bool = False,
    ) -> list[Match]:
        """As `find`, but each match also has its `transform` and `phase`, and its cells in place
        as `pattern`."""
        from .analysis.objects.matches import matches_in

        found = self._search(needle, margin, dead, any_phase, any_orientation)
        return matches_in(self.without_marks(), found)

    def _search(
        self, needle: Pattern, margin: int, dead: Pattern | None, *choices: bool
    ) -> list[tuple[Form, Tree]]:
        from .tree.search import search

        job = "can be searched"
        haystack, needle = plain(self, job), plain(needle, job)
        Pattern._require_same_rule(haystack, needle)
        mask = None if dead is None else tree_of(two_state(dead, job))
        clear = whole(margin, "the margin", least=0) if mask is None else mask
        return search(tree_of(haystack), tree_of(needle), haystack.rule, clear, *choices)

    def objects(self, *, time_limit: float | str | None = None) -> list[PlacedObject]:
        """The separate objects now, in reading order. Between them they hold each cell once.

        Each is judged by what it would do alone, so a glider is a glider until it hits something.
        Raises TimeLimitError after `time_limit` seconds.
        """
        from .analysis.objects.separation import objects_of

        return objects_of(plain(self, "has objects"), time_limit)

    def cells(self, *, max_size: int | str | None = None) -> NDArray[Any]:
        """The live cells as an N×2 array of (x, y), in reading order.

        It is of int64, or of Python integers where those would overflow. An array larger than
        `max_size` (1 GiB by default) is refused.
        """
        from .tree.arrays import to_cells

        return to_cells(live_cells(self._tree), max_size)

    def to_array(
        self, window: Sequence[int] | None = None, *, max_size: int | str | None = None
    ) -> NDArray[np.uint8]:
        """The bounding box, or a window (x, y, width, height), as states by [row, column].

        An array larger than `max_size` (1 GiB by default) is refused.
        """
        from .tree.arrays import to_array

        box = (self.bounding_box or NOWHERE) if window is None else as_box(window)
        return to_array(self._tree, box, max_size)

    def save(
        self,
        path: Destination,
        format: str | None = None,
        *,
        max_size: int | str | None = None,
        time_limit: float | str | None = None,
        force: bool = False,
    ) -> None:
        """Write a file; see `hashlife.save`."""
        from .formats import save

        save(self, path, format, max_size=max_size, time_limit=time_limit, force=force)

    def dumps(self, format: str = "rle", *, max_size: int | str | None = None) -> str:
        """The text of a file: `rle`, `mc`, `cells` or `lif`."""
        from .formats import dumps

        return dumps(self, format, max_size=max_size)

    def populations(
        self, generations: Iterable[int], *, window: Sequence[int] | None = None
    ) -> list[int]:
        """The population after each of these numbers of generations, optionally in a window."""
        from .analysis import populations

        return populations(self, generations, window=window)

    def growth(
        self,
        *,
        time_limit: float | str | None = None,
        to: int | None = None,
        of: str = "population",
    ) -> Growth:
        """The law that the population follows; see `hashlife.analysis.growth`."""
        from .analysis import growth

        return growth(self, time_limit=time_limit, to=to, of=of)

    def identify(
        self,
        *,
        period: int | None = None,
        time_limit: float | str | None = None,
        to: int | None = None,
    ) -> Identity:
        """What the pattern is or becomes; see `hashlife.analysis.identify`."""
        from .analysis import identify

        return identify(self, period=period, time_limit=time_limit, to=to)

    def census(self, *, time_limit: float | str | None = None) -> Counter[str]:
        """The objects that the pattern is proved to settle into, by apgcode.

        One that grows is refused. Raises a LimitError if `identify` finds no whole census in
        `time_limit` seconds, by default 10.
        """
        from .analysis.fate.verdict import census_of

        return census_of(plain(self, "has a census"), time_limit)

    def statistics(
        self, *, period: int | None = None, time_limit: float | str | None = None
    ) -> CycleStatistics:
        """The heat, volatility, mod and other measures of a still life, oscillator or spaceship.

        Any other pattern is refused. `period` is a claim, as for `identify`. Raises a LimitError
        after `time_limit` seconds, by default 10.
        """
        from .analysis.objects.periodic import statistics_of

        return statistics_of(plain(self, "has statistics"), period, time_limit)

    def view(self) -> Widget:
        """The viewer, as a notebook's widget. Its `pattern` and `selection` are those now shown."""
        from .viewer.widget import Widget

        return Widget(self)

    @property
    def apgcode(self) -> str | None:
        """The canonical code of a small still life, oscillator or spaceship, or else None."""
        from .analysis import apgcode

        return apgcode(self)

    @overload
    def __getitem__(self, key: int | tuple[slice, slice]) -> Pattern: ...
    @overload
    def __getitem__(self, key: tuple[int, int]) -> int: ...
    def __getitem__(self, key: Any) -> Pattern | int:
        if not isinstance(key, tuple | slice):
            generations = whole(key, "the number of generations")
            return self.advance(generations) if generations >= 0 else self.rewind(-generations)
        if isinstance(key, tuple) and len(key) == 2:
            if not any(isinstance(part, slice) for part in key):
                if not self._tree.scale:
                    return key in self
                return next(iter(state_counts(self._cell(key), self._rule.states)), 0)
            if all(isinstance(part, slice) and part.step in (None, 1) for part in key):
                columns, rows = key
                return self._with(self._tree.cropped(sliced_box(columns, rows, self._tree.reach)))
        raise ArgumentError(
            "index a pattern as [generations], as [x, y], or as [x0:x1, y0:y1] without steps"
        )

    def __contains__(self, cell: Sequence[int]) -> bool:
        if isinstance(cell, Pattern):
            raise ArgumentError(
                "`in` asks about one cell (x, y); to look for a pattern anywhere, use "
                "pattern.find(small), or for the same cells in place, small <= pattern"
            )
        return bool(self._cell(cell).population())

    def _cell(self, cell: Sequence[int]) -> Tree:
        x, y = as_tuple(cell, 2, "a cell is a pair (x, y)")
        return self._tree.cropped(Box(whole(x, "x"), whole(y, "y"), 1, 1))

    def __iter__(self) -> Iterator[tuple[int, int]]:
        from .tree.arrays import each_cell

        return each_cell(live_cells(self._tree))

    def __bool__(self) -> bool:
        return bool(self._tree)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Pattern):
            return NotImplemented
        return self._rule == other._rule and self._tree == other._tree

    def __hash__(self) -> int:
        return hash((self._rule, self._tree))

    def _require_same_rule(self, other: Pattern) -> None:
        check_pattern(other)
        if self._rule != other._rule:
            raise RuleError(
                f"the patterns have different rules, {self._rule} and {other._rule}; give one "
                "the other's with .replace(rule=...)"
            )

    def _combined(self, other: Pattern, operation: Callable[[Tree, Tree], Tree]) -> Pattern:
        self._require_same_rule(other)
        if self._tree.is_odd != other._tree.is_odd and self and other:
            raise _other_phase(self._rule, "advance one of the patterns by a generation")
        dated = self if self or self._tree.is_odd == other._tree.is_odd else other
        tree = operation(self._tree, other._tree)
        return self._derived(
            self._engine, tree, self._rule, dated.generation, (None, ()), self._scope
        )

    def __or__(self, other: Pattern) -> Pattern:
        return self._combined(other, operator.or_)

    __add__ = __or__

    def __and__(self, other: Pattern) -> Pattern:
        return self._combined(other, operator.and_)

    def __sub__(self, other: Pattern) -> Pattern:
        return self._combined(other, operator.sub)

    def __xor__(self, other: Pattern) -> Pattern:
        return self._combined(other, operator.xor)

    def __le__(self, other: Pattern) -> bool:
        return not self - other if isinstance(other, Pattern) else NotImplemented

    def __lt__(self, other: Pattern) -> bool:
        return self <= other and self != other if isinstance(other, Pattern) else NotImplemented

    def __reduce__(self) -> tuple[Callable[[bytes], Pattern], tuple[bytes]]:
        # A pickle is a macrocell file and the public name that reads it, so it keeps as they do.
        from .formats import loads, macrocell_bytes

        return loads, (macrocell_bytes(self),)

    def __copy__(self) -> Pattern:
        return self

    def __deepcopy__(self, memo: object) -> Pattern:
        return self

    def __repr__(self) -> str:
        name = f" {quoted(self.name, 30)}" if self.name else ""
        rule = self._rule if len(self._rule) <= 24 else self._rule[:21] + "..."
        cells = "empty"
        if box := self.bounding_box:
            x, y, width, height = map(brief, box)
            cells = f"population {brief(self.population)}, {width}×{height} at ({x}, {y})"
        return f"<Pattern{name}: {rule}, generation {brief(self._generation)}, {cells}>"

    def _repr_png_(self) -> bytes:
        """How a notebook shows a pattern."""
        from .render.notebook import thumbnail

        return thumbnail(self)


def _fitted(tree: Tree, rule: Rule, generation: int) -> Tree:
    """As the rule holds it: with its kind of cells, in its phase, and on its grid."""
    if type(tree) is not kind_for(rule):
        tree = in_rule(tree, rule)
    is_odd = generation % 2 == 1 and rule.strobes
    if tree.is_odd != is_odd:
        tree = Tree(tree.store, tree.root, is_odd)
    if not (grid := rule.meaning.grid):
        return tree
    if (on_grid := wrapped(tree, grid)) is None:
        raise ArgumentError(
            outside_text(tree, grid) + "; move or crop them first, or choose a larger grid"
        )
    return on_grid


def _other_phase(rule: Rule, remedy: str) -> ArgumentError:
    return ArgumentError(
        f"in {rule}, odd generations hold the dead cells and even ones the live; {remedy}"
    )


def _comment_lines(comments: str | Iterable[str]) -> tuple[str, ...]:
    if isinstance(comments, str):
        comments = [comments]
    texts = (as_text(each, "a comment") for each in as_several(comments, "the comments", "text"))
    return tuple(printable(line).rstrip() for text in texts for line in text.splitlines() or [""])


# These are for the layers above. As methods, they would be part of the public surface.

pattern_of = Pattern._of  # noqa: SLF001


def check_pattern(pattern: Pattern) -> None:
    """For a caller's argument. The usual mistake is to give a pattern's name or path."""
    if not isinstance(pattern, Pattern):
        raise ArgumentError(f"expected a Pattern, not {type(pattern).__name__}; load it first")


def two_state(pattern: Pattern, privilege: str) -> Pattern:
    """For a job that knows only live and dead cells. The privilege ends the sentence "only such a
    pattern..."."""
    check_pattern(pattern)
    live = pattern.without_marks()
    if live.rule.states > 2 or live.rule.strobes:
        raise _lacking(pattern, privilege)
    return live


def plain(pattern: Pattern, privilege: str) -> Pattern:
    """The same, for a job that also takes parts that are far apart never to meet."""
    if not (live := two_state(pattern, privilege)).rule.is_plain:
        raise _lacking(pattern, privilege)
    return live


def _lacking(pattern: Pattern, privilege: str) -> RuleError:
    rule = pattern.without_marks().rule
    if rule.states > 2:
        kind = "without cells in state 6" if rule.has_marks else "of two states"
        return RuleError(f"only a pattern {kind} {privilege}; in Python, select some states first")
    kind = "whose empty space stays empty" if rule.strobes else "on the unbounded plane"
    return RuleError(
        f"only a pattern {kind} {privilege}, and this one is in {rule}; give another --rule"
    )


def tree_of(pattern: Pattern) -> Tree:
    return pattern._tree  # noqa: SLF001


def scope_of(pattern: Pattern) -> Scope:
    """Where a rule's name is sought for this pattern."""
    scope, meaning = pattern._scope, pattern.rule.meaning  # noqa: SLF001
    return scope.with_own(meaning.name, meaning) if meaning.definition else scope


def advanced(pattern: Pattern, generations: int, budget: Budget) -> Pattern:
    """Makes one leap, within a budget that other steps share, and takes no shortcut."""
    budget.check()
    bounded(pattern.generation + generations, "the generation")
    later = tree_of(pattern).advanced(pattern.rule, generations, budget)
    return later_pattern(pattern, later, generations)


def later_pattern(pattern: Pattern, tree: Tree, generations: int) -> Pattern:
    """Makes a pattern of a tree that this one is known to become after so many generations."""
    known = foresight_of(pattern)
    return pattern._with(tree, generations, known and known.after(generations))  # noqa: SLF001


def foreseen(pattern: Pattern, foresight: Foresight) -> Pattern:
    """The same pattern, knowing what has been proved of its future."""
    return pattern._with(tree_of(pattern), foresight=foresight)  # noqa: SLF001


def foresight_of(pattern: Pattern) -> Foresight | None:
    return pattern._foresight  # noqa: SLF001


def box_of(pattern: Pattern) -> Box:
    return pattern.bounding_box or NOWHERE

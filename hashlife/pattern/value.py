"""Pattern, the immutable value that everything else takes and gives.

Its whole public surface is here, so that it can be read in one place. The methods that belong to
higher layers, such as `advance`, `save` and `identify`, only call those, and import them when they
are first used.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, overload

from ..boxes import NOWHERE, Box, as_box, sliced_box
from ..engine import Engine, or_default, store_of
from ..errors import ArgumentError, RuleError
from ..rule import LIFE, Rule, Trait, base_of, rule_given
from ..rule.meaning import BARRIER_STATE
from ..rule.orientations import orientation_named
from ..rule.resolving import NO_SCOPE, Scope
from ..support.arguments import as_tuple
from ..support.budget import Budget
from ..support.quantities import as_integer, bounded
from ..support.wording import brief, quoted
from ..tree.advancing import tree_after
from ..tree.ash_calls import ASH_NEEDS
from ..tree.crowding import CrowdingWatch
from ..tree.fitting import fitted, in_rule
from ..tree.macrocell import Macrocell, root_of
from ..tree.quadtree import Tree
from ..tree.states import live_cells, selected, state_counts
from .needs import LIVE_AND_DEAD, check_rule
from .notes import NO_NOTES, Notes

if TYPE_CHECKING:
    from collections import Counter

    import numpy as np
    from numpy.typing import ArrayLike, NDArray

    from ..analysis import CycleStatistics, Match, PlacedObject
    from ..analysis.identity import Identity
    from ..formats.writing import Destination
    from ..prediction.results import Growth
    from ..tree.finding import Form
    from ..tree.parts import KnownFuture
    from ..viewer.widget import Widget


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
        "_generation",
        "_known_future",
        "_notes",
        "_rule",
        "_scope",
        "_tree",
    )
    _engine: Engine
    _known_future: KnownFuture | None
    _generation: int
    _notes: Notes
    _rule: Rule
    _scope: Scope
    _tree: Tree

    # Making a pattern

    def __new__(cls) -> Pattern:
        engine = or_default(None)
        return cls._make(engine, Tree.empty(store_of(engine)), Rule())

    @classmethod
    def _make(
        cls,
        engine: Engine,
        tree: Tree,
        rule: Rule,
        generation: int = 0,
        notes: Notes = NO_NOTES,
        scope: Scope = NO_SCOPE,
        known_future: KnownFuture | None = None,
    ) -> Pattern:
        """The one constructor, which sees to it that the cells fit the rule.

        It does not check whether a tree of many states has a state that the rule lacks. So a tree
        that was not made from patterns in this rule must first go through `in_rule`, which does.
        """
        tree.check_limit()
        self = object.__new__(cls)
        self._engine = engine
        self._tree = fitted(tree, rule, generation)
        self._rule = rule
        self._generation = generation
        self._notes = notes
        self._scope = scope
        self._known_future = known_future
        return self

    def _with_cells(
        self, tree: Tree, *, later_by: int = 0, known_future: KnownFuture | None = None
    ) -> Pattern:
        """This pattern with other cells, which must have only its rule's states.

        What was known of the old cells' future is not carried over.
        """
        generation = self._generation + later_by
        return self._make(
            self._engine, tree, self._rule, generation, self._notes, self._scope, known_future
        )

    @classmethod
    def from_cells(
        cls, cells: Iterable[Iterable[int]], rule: str = LIFE, *, engine: Engine | None = None
    ) -> Pattern:
        """The pattern of these (x, y) pairs, which may also be an N×2 array."""
        from ..tree.arrays import from_cells

        engine = or_default(engine)
        return cls._make(engine, from_cells(store_of(engine), cells), Rule(rule))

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
        """The pattern of the nonzero entries of `grid[row, column]`, starting at (x, y).

        In a rule of many states, the entries are the states.
        """
        from ..tree.arrays import from_array

        engine = or_default(engine)
        rule = Rule(rule)
        tree = from_array(store_of(engine), grid, bounded(x, "x"), bounded(y, "y"), rule.states)
        return cls._make(engine, tree, rule)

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
        engine = or_default(engine)
        box = as_box([x, y, width, height])
        return cls._make(engine, Tree.filled(store_of(engine), box), Rule(rule))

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

        A rule's name is sought as it would be in the pattern's own file. So if that file defined
        a rule `Mine`, then `replace(rule="Mine:T40")` puts the pattern on a torus in that rule.
        """
        notes = self._notes
        if comments is not None:
            notes = notes.with_comments(comments)
        if name is not None:
            notes = notes.with_name(name)
        engine = self._engine if engine is None else or_default(engine)
        scope = self._full_scope()
        rule = self._rule if rule is None else rule_given(rule, scope)
        if generation is None:
            generation = self._generation
        generation = bounded(generation, "generation", least=0)

        # In a rule that strobes, empty space is alive in odd generations, and the tree then holds
        # the dead cells. So a tree cannot pass between an even generation and an odd one.
        changes_phase = (generation - self._generation) % 2 == 1
        if self and changes_phase and rule.strobes and self._rule.strobes:
            raise _other_phase(rule, "give a generation that is also odd, or also even")

        tree = self._tree.moved_to(store_of(engine))
        if rule != self._rule:
            tree = in_rule(tree, rule)
        # What is known of the future holds only in this rule, and is made of this engine's trees.
        known_future = self._known_future if engine is self._engine and rule == self._rule else None
        return self._make(engine, tree, rule, generation, notes, scope, known_future)

    def _full_scope(self) -> Scope:
        """The pattern's scope, with its present rule added if that cannot be found by name."""
        meaning = self._rule.meaning
        if meaning.definition:  # Only such a rule keeps the text of its rule file.
            return self._scope.with_own(meaning.name, meaning)
        return self._scope

    # What a pattern is

    @property
    def rule(self) -> Rule:
        return self._rule

    @property
    def generation(self) -> int:
        return self._generation

    @property
    def name(self) -> str | None:
        return self._notes.name

    @property
    def comments(self) -> tuple[str, ...]:
        return self._notes.comments

    @property
    def engine(self) -> Engine:
        return self._engine

    @property
    def population(self) -> int:
        """The number of cells that are not in state 0.

        In a History or Super rule, the states that only mark a dead cell do not count.
        """
        return self._tree.population()

    @property
    def state_counts(self) -> dict[int, int]:
        """The number of cells in each state that occurs, except state 0."""
        return state_counts(self._tree, self._rule.states)

    def select(self, states: int | Iterable[int], rule: str | None = None) -> Pattern:
        """The cells in these states, as a pattern in a rule of two states.

        By default, `rule` is the rule of two states on which this pattern's rule is built, or Life
        if there is none.
        """
        several = states if isinstance(states, Iterable) else [states]
        chosen = {as_integer(state, "a state", least=1) for state in several}
        scope = self._full_scope()
        rule = base_of(self._rule) if rule is None else rule_given(rule, scope)
        if max(chosen, default=0) >= self._rule.states or rule.states > 2:
            raise ArgumentError(
                f"select takes states from 1 to {self._rule.states - 1}, and a rule of two states"
            )
        tree = selected(self._tree, chosen)
        return self._make(self._engine, tree, rule, self._generation, self._notes, scope)

    def without_marks(self) -> Pattern:
        """The live cells of a History or Super pattern, in the rule that it is built on.

        Any other pattern is given as it is. So is one with cells in state 6, which are more than
        marks, since they kill their neighbours.
        """
        if not self._rule.has_marks or selected(self._tree, [BARRIER_STATE]):
            return self
        return self.replace(rule=base_of(self._rule))

    def _suited_to(self, needs: Trait, ability: str) -> Pattern:
        """The pattern without its marks. It is refused if its rule then lacks any of the traits.

        `ability` ends the message of the refusal: "only a pattern of two states has an envelope".
        """
        live = self.without_marks()
        check_rule(live.rule, needs, ability)
        return live

    @property
    def bounding_box(self) -> Box | None:
        """The smallest rectangle around the cells, marks included, or None if there are none."""
        return self._tree.bounding_box()

    @property
    def tree(self) -> Macrocell:
        """The root of the quadtree, which can be walked but not changed."""
        return root_of(self._suited_to(LIVE_AND_DEAD, "has a tree to read")._tree)

    @property
    def digest(self) -> str:
        """A 128-bit XXH3 of the cells, in hexadecimal.

        It is the same wherever the pattern stands, in any rule and generation, and on any machine.
        """
        return self._tree.digest()

    @property
    def octodigest(self) -> str:
        """A digest that is also the same however the pattern is turned or mirrored."""
        return self._tree.octodigest()

    # Moving in time

    def advance(self, generations: int, *, time_limit: float | str | None = None) -> Pattern:
        """The pattern that many generations later. Also written `pattern[n]`.

        If the pattern is found to repeat, as a whole or in parts, the result remembers that, and
        its own advances are then quick.

        Raises TimeLimitError after `time_limit` seconds. To keep the generation reached by
        then, or to follow the progress, use a `Run`.
        """
        from ..running.run import advance

        return advance(self, generations, time_limit)

    def rewind(
        self, generations: int, *, period: int | None = None, time_limit: float | str | None = None
    ) -> Pattern:
        """A pattern of still lifes, oscillators and ships, that many generations earlier.

        Advancing the result gives this pattern again. So objects that would have met on the way are
        refused, as is any other pattern. The result's generation number is never less than 0.
        `period` and `time_limit` are as for `identify`. Also written `pattern[-n]`.
        """
        from ..analysis.objects.rewinding import rewound

        return rewound(self, generations, period, time_limit)

    def envelope(self, generations: int, *, time_limit: float | str | None = None) -> Pattern:
        """Every cell that is alive at any time from now until that many generations later.

        The first and last generations both count. Raises TimeLimitError after `time_limit` seconds.
        """
        generations = bounded(generations, "the number of generations", least=0)
        live = self._suited_to(LIVE_AND_DEAD, "has an envelope")
        budget = Budget(time_limit, progress=CrowdingWatch(self._tree.store))
        with budget.binding():
            # In a History rule, state 1 is alive, and state 2 marks a cell that was alive before.
            history = live.rule.with_history
            marked = tree_after(in_rule(live._tree, history), history, generations, budget)
            return live._with_cells(selected(marked, (1, 2)))

    # Moving, cutting and taking apart

    def shift(self, dx: int, dy: int) -> Pattern:
        """The pattern, moved right by dx and down by dy."""
        return self._with_cells(self._tree.shifted(bounded(dx, "dx"), bounded(dy, "dy")))

    def transform(self, name: str) -> Pattern:
        """The pattern, turned or mirrored about the cell (0, 0). The rule stays as it is.

        The name is `rot90` (anticlockwise), `rot180`, `rot270`, `flip_x`, `flip_y`, `swap_xy`,
        `swap_xy_flip` or `identity`. lifelib's `rccw`, `flip`, `rcw` and `transpose` are other
        names for the three turns and `swap_xy`.
        """
        return self._with_cells(self._tree.transformed(orientation_named(name)))

    @overload
    def crop(self, x: int, y: int, width: int, height: int) -> Pattern: ...
    @overload
    def crop(self, x: Sequence[int] | None) -> Pattern: ...
    def crop(
        self, x: Any, y: int | None = None, width: int | None = None, height: int | None = None
    ) -> Pattern:
        """The cells in a rectangle, left in place. Also written `pattern[x0:x1, y0:y1]`.

        The four numbers may be given as one `Box`. None, which is the bounding box of an empty
        pattern, gives no cells.
        """
        other_numbers = [number for number in (y, width, height) if number is not None]
        if other_numbers:
            box = as_box([x, *other_numbers])
        elif x is None:
            box = NOWHERE
        else:
            box = as_box(x)
        return self._with_cells(self._tree.cropped(box))

    def convolve(self, other: Pattern) -> Pattern:
        """The union of copies of this pattern, one shifted by each cell (x, y) of the other."""
        check_pattern(other)
        first = self._suited_to(LIVE_AND_DEAD, "can be convolved")
        second = other._suited_to(LIVE_AND_DEAD, "can be convolved")
        return first._combined(second, Tree.convolved)

    def components(self, halo: Pattern | str | None = None) -> list[Pattern]:
        """The groups of cells that touch, by a side or a corner, in reading order.

        With a `halo`, two cells are linked if the step from one to the other is a cell of the halo.
        A halo that is given as RLE is first centred on (0, 0).
        """
        from ..analysis.objects.components import components_of

        return components_of(self._suited_to(ASH_NEEDS, "has components"), halo)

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
        cells, holds no other live cell. If a mask is given as `dead`, then its cells must be dead
        instead of the margin. The mask has the same coordinates as the needle. In a rule of many
        states, the cells' states must match too.
        """
        from ..tree.finding import corners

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
        """The same matches as `find` gives, with more than their places.

        Each also has its `transform` and `phase`, and its cells in place as `pattern`.
        """
        from ..analysis.objects.matches import matches_in

        found = self._search(needle, margin, dead, any_phase, any_orientation)
        return matches_in(self.without_marks(), found)

    def _search(
        self,
        needle: Pattern,
        margin: int,
        dead: Pattern | None,
        any_phase: bool,
        any_orientation: bool,
    ) -> list[tuple[Form, Tree]]:
        """Each *form* of the needle (a phase in an orientation), with the places where it is."""
        from ..tree.finding import find_forms

        haystack = self._suited_to(ASH_NEEDS, "can be searched")
        check_pattern(needle)
        needle = needle._suited_to(ASH_NEEDS, "can be searched")
        # A History or Super pattern keeps its rule only if it has barriers, and the other may not.
        if _unmarked(haystack.rule) != _unmarked(needle.rule):
            haystack._check_same_rule(needle)
        clear: int | Tree  # What must be dead around a match: a margin of this width, or a mask.
        if dead is None:
            clear = as_integer(margin, "the margin", least=0)
        else:
            check_pattern(dead)
            clear = dead._suited_to(Trait.STILL_BACKGROUND, "can be searched")._tree
        return find_forms(
            haystack._tree,
            needle._tree,
            needle.rule,
            clear,
            any_phase=any_phase,
            any_orientation=any_orientation,
        )

    def objects(self, *, time_limit: float | str | None = None) -> list[PlacedObject]:
        """The separate objects now, in reading order. Between them they hold each cell once.

        Each is judged by what it would do alone, so a glider is a glider until it hits something.
        Raises TimeLimitError after `time_limit` seconds.
        """
        from ..analysis.objects.separation import objects_of

        return objects_of(self._suited_to(ASH_NEEDS, "has objects"), time_limit)

    # Arrays and files

    def cells(self, *, max_size: int | str | None = None) -> NDArray[Any]:
        """The live cells as an N×2 array of (x, y), in reading order.

        It is of int64, or of Python integers where those would overflow. An array larger than
        `max_size` (1 GiB by default) is refused.
        """
        from ..tree.arrays import to_cells

        return to_cells(live_cells(self._tree), max_size)

    def to_array(
        self, window: Sequence[int] | None = None, *, max_size: int | str | None = None
    ) -> NDArray[np.uint8]:
        """The states of the cells in the bounding box, or in a window (x, y, width, height).

        The array is indexed as [row, column]. One that is larger than `max_size` (1 GiB by
        default) is refused.
        """
        from ..tree.arrays import to_array

        box = self.bounding_box if window is None else as_box(window)
        return to_array(self._tree, box or NOWHERE, max_size)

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
        from ..formats import save

        save(self, path, format, max_size=max_size, time_limit=time_limit, force=force)

    def dumps(self, format: str = "rle", *, max_size: int | str | None = None) -> str:
        """The text of the pattern's file in a format: `rle`, `mc`, `cells` or `lif`."""
        from ..formats import dumps

        return dumps(self, format, max_size=max_size)

    # Questions about the future

    def populations(
        self, generations: Iterable[int], *, window: Sequence[int] | None = None
    ) -> list[int]:
        """The population after each of these numbers of generations, optionally in a window."""
        from ..analysis import populations

        return populations(self, generations, window=window)

    def growth(
        self,
        *,
        time_limit: float | str | None = None,
        to: int | None = None,
        of: str = "population",
    ) -> Growth:
        """The law that the population follows; see `hashlife.analysis.growth`."""
        from ..analysis import growth

        return growth(self, time_limit=time_limit, to=to, of=of)

    def identify(
        self,
        *,
        period: int | None = None,
        time_limit: float | str | None = None,
        to: int | None = None,
        progress: Callable[[], object] | None = None,
    ) -> Identity:
        """What the pattern is or becomes; see `hashlife.analysis.identify`."""
        from ..analysis import identify

        return identify(self, period=period, time_limit=time_limit, to=to, progress=progress)

    def census(self, *, time_limit: float | str | None = None) -> Counter[str]:
        """The objects that the pattern is proved to settle into, by apgcode.

        One that grows is refused. Raises a LimitError if `identify` finds no whole census in
        `time_limit` seconds, by default 10.
        """
        from ..analysis.fate.verdict import census_of

        return census_of(self._suited_to(ASH_NEEDS, "has a census"), time_limit)

    def statistics(
        self, *, period: int | None = None, time_limit: float | str | None = None
    ) -> CycleStatistics:
        """The heat, volatility, mod and other measures of a still life, oscillator or spaceship.

        Any other pattern is refused. `period` is a period to be tested, as for `identify`. Raises a
        LimitError after `time_limit` seconds, by default 10.
        """
        from ..analysis.objects.periodic import statistics_of

        return statistics_of(self._suited_to(ASH_NEEDS, "has statistics"), period, time_limit)

    def rule_range(
        self,
        generations: int | None = None,
        *,
        isotropic: bool = True,
        period: int | None = None,
        time_limit: float | str | None = None,
    ) -> tuple[Rule, Rule]:
        """The least and the greatest rule in which every generation has the same cells.

        The pattern also does the same in each rule between the two, and in no other of their kind.
        Both have this pattern's neighbourhood, number of states and grid. Raises RuleError if there
        is no such rule.

        Args:
            generations: how many generations must be the same. By default all must, which for a
                still life, oscillator or spaceship is a matter of one period.
            isotropic: whether the rules may have letters for the shapes that neighbours make. If
                not, they only count the neighbours.
            period: a period to be tested, as for `identify`.
            time_limit: seconds. The default is 10, unless `generations` or `period` is given.
        """
        from ..analysis.objects.rule_ranges import rule_range_of

        return rule_range_of(
            self, generations, isotropic=isotropic, period=period, time_limit=time_limit
        )

    def view(self) -> Widget:
        """The viewer, as a notebook's widget. Its `pattern` and `selection` are those now shown."""
        from ..viewer.widget import Widget

        return Widget(self)

    @property
    def apgcode(self) -> str | None:
        """The canonical code of a small still life, oscillator or spaceship, or else None."""
        from ..analysis import apgcode

        return apgcode(self)

    # Python's operators

    @overload
    def __getitem__(self, key: int | tuple[slice, slice]) -> Pattern: ...
    @overload
    def __getitem__(self, key: tuple[int, int]) -> int: ...
    def __getitem__(self, key: Any) -> Pattern | int:
        """`[n]` advances or rewinds, `[x, y]` is a cell's state, and `[x0:x1, y0:y1]` crops."""
        if not isinstance(key, tuple | slice):
            generations = as_integer(key, "the number of generations")
            return self.advance(generations) if generations >= 0 else self.rewind(-generations)
        if isinstance(key, tuple) and len(key) == 2:
            slices = [part for part in key if isinstance(part, slice)]
            if not slices:
                return self._state_at(key)
            if len(slices) == 2 and all(each.step in (None, 1) for each in slices):
                columns, rows = slices
                beyond_all_cells = self._tree.reach  # An open end of a slice goes this far.
                box = sliced_box(columns, rows, beyond_all_cells)
                return self._with_cells(self._tree.cropped(box))
        raise ArgumentError(
            "index a pattern as [generations], as [x, y], or as [x0:x1, y0:y1] without steps"
        )

    def _state_at(self, cell: Sequence[int]) -> int:
        if not self._tree.has_states:
            return cell in self  # With only two states, False and True serve as 0 and 1.
        # The cell's state is the only key of its counts. A cell in state 0 has no counts.
        return max(state_counts(self._one_cell(cell), self._rule.states), default=0)

    def __contains__(self, cell: Sequence[int]) -> bool:
        if isinstance(cell, Pattern):
            raise ArgumentError(
                "`in` asks about one cell (x, y); to look for a pattern anywhere, use "
                "pattern.find(small), or for the same cells in place, small <= pattern"
            )
        return self._one_cell(cell).population() > 0

    def _one_cell(self, cell: Sequence[int]) -> Tree:
        x, y = as_tuple(cell, 2, "a cell is a pair (x, y)")
        return self._tree.cropped(Box(as_integer(x, "x"), as_integer(y, "y"), 1, 1))

    def __iter__(self) -> Iterator[tuple[int, int]]:
        from ..tree.arrays import each_cell

        return each_cell(live_cells(self._tree))

    def __bool__(self) -> bool:
        return bool(self._tree)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Pattern):
            return NotImplemented
        return self._rule == other._rule and self._tree == other._tree

    def __hash__(self) -> int:
        return hash((self._rule, self._tree))

    def _check_same_rule(self, other: Pattern) -> None:
        check_pattern(other)
        if self._rule != other._rule:
            raise RuleError(
                f"the patterns have different rules, {self._rule} and {other._rule}; give one "
                "the other's with .replace(rule=...)"
            )

    def _combined(self, other: Pattern, operation: Callable[[Tree, Tree], Tree]) -> Pattern:
        """The result of an operation on the cells of two patterns. It has no name or comments."""
        self._check_same_rule(other)
        generation = self._generation
        # Only in a rule that strobes is a tree ever odd. It then holds the dead cells.
        if self._tree.is_odd != other._tree.is_odd:
            if self and other:
                raise _other_phase(self._rule, "advance one of the patterns by a generation")
            if not self:  # An empty pattern suits either phase, so it takes the other's.
                generation = other.generation
        tree = operation(self._tree, other._tree)
        return self._make(self._engine, tree, self._rule, generation, NO_NOTES, self._scope)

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
        if not isinstance(other, Pattern):
            return NotImplemented
        cells_of_its_own = self - other
        return not cells_of_its_own

    def __lt__(self, other: Pattern) -> bool:
        if not isinstance(other, Pattern):
            return NotImplemented
        return self <= other and self != other

    def __reduce__(self) -> tuple[Callable[[bytes], Pattern], tuple[bytes]]:
        # A pickle holds only a macrocell file and the public name of its reader. Neither of those
        # will ever change, so it opens in every later release.
        from ..formats import loads, macrocell_bytes

        return loads, (macrocell_bytes(self),)

    def __copy__(self) -> Pattern:
        return self

    def __deepcopy__(self, memo: object) -> Pattern:
        return self

    def __repr__(self) -> str:
        name = f" {quoted(self.name, most=30)}" if self.name else ""
        rule = self._rule if len(self._rule) <= 24 else self._rule[:21] + "..."
        if box := self.bounding_box:
            x, y, width, height = map(brief, box)
            cells = f"population {brief(self.population)}, {width}×{height} at ({x}, {y})"
        else:
            cells = "empty"
        return f"<Pattern{name}: {rule}, generation {brief(self._generation)}, {cells}>"

    def _repr_png_(self) -> bytes:
        """The picture by which a notebook shows a pattern."""
        from ..render.notebook import thumbnail

        return thumbnail(self)


def check_pattern(pattern: Pattern) -> None:
    """Refuses a caller's argument that is no pattern. The usual mistake is a name or a path."""
    if not isinstance(pattern, Pattern):
        raise ArgumentError(f"expected a Pattern, not {type(pattern).__name__}; load it first")


def _unmarked(rule: Rule) -> Rule:
    """The rule that a History or Super rule is built on. Any other rule is given as it is."""
    return base_of(rule) if rule.has_marks else rule


def _other_phase(rule: Rule, remedy: str) -> ArgumentError:
    return ArgumentError(
        f"in {rule}, odd generations hold the dead cells and even ones the live; {remedy}"
    )

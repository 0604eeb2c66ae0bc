"""Gathering the arrangements that occur as a tree evolves.

An *arrangement* is a 3×3 block of live and dead cells, numbered as in a rule's table. The kernel
gathers them in a leap of its own, whose cost follows the distinct squares of the history.

The *background* is the space far from the pattern. Where that is alive, a tree holds the dead
cells. Arrangements are always of the cells as they really are.
"""

from collections.abc import Callable, Iterator

from .._core import Gatherer, Kernel, Node
from ..boxes import NOWHERE, widened
from ..errors import MemoryLimitError
from ..rule import Rule
from ..rule.grids import TORUS, Grid
from ..rule.seams import seams_of
from ..support.budget import Budget
from .advancing import tree_after
from .cycles import as_cycle
from .fitting import outside
from .quadtree import Tree
from .states import MOST_STATES, painted, selected
from .torus import unrolled


def arrangements_in(
    tree: Tree,
    rule: Rule,
    generations: int,
    budget: Budget,
    is_enough: Callable[[set[int]], bool] | None = None,
) -> set[int]:
    """The arrangements that the rule's table is asked about, in so many generations.

    The rule must have two states, or be a Generations rule. The background's own arrangement may be
    left out.

    Args:
        is_enough: is shown the arrangements now and then, and ends the gathering by returning True.
    """
    gathering = _Gathering(tree, rule, budget)
    grid = rule.meaning.grid
    moves = gathering.on_grid(grid, generations) if grid else gathering.leaps(generations)
    with budget.binding():
        for _ in moves:
            if is_enough and is_enough(gathering.arrangements):
                break
    return gathering.arrangements


class _Gathering:
    """A tree that is being advanced, and what it has met. Its generators yield after each move."""

    def __init__(self, tree: Tree, rule: Rule, budget: Budget) -> None:
        self.arrangements: set[int] = set()
        self._tree = tree
        self._rule = rule
        self._budget = budget
        self._gatherer = tree.store.call(Kernel.gatherer, rule.table, rule.states, [1])

    def leaps(self, generations: int) -> Iterator[None]:
        """Goes so many generations, ignoring any grid.

        The kernel leaps by powers of two. The leaps double in length, once or twice at each length,
        so that each finds the squares of those before it in the memo. The generations that remain
        are always a multiple of the length.
        """
        length_log2 = 0
        may_lengthen = True
        while generations > 0 and self._tree:
            try:
                root = self._gathered(self._gatherer, self._tree, length_log2)
            except MemoryLimitError:
                # All the squares of a leap must fit in memory at once, and a shorter one has fewer.
                if length_log2 == 0:
                    raise
                length_log2 -= 1
                may_lengthen = False
                continue
            self._tree = self._tree.with_root(root)
            if self._rule.strobes and length_log2 == 0:
                self._tree.is_odd = not self._tree.is_odd
            generations -= 1 << length_log2
            if may_lengthen and generations & (1 << length_log2) == 0:
                length_log2 += 1
            yield

    def on_grid(self, grid: Grid, generations: int) -> Iterator[None]:
        """Goes so many generations on a grid.

        While the cells are clear of the edges they leap as on the plane. Otherwise they go a
        generation at a time.

        Nothing new occurs once a tree has come back. To notice that, each is compared with an
        earlier one, the *landmark*, which is replaced after 1, 2, 4, 8... moves, as in grids.py.
        """
        # `_seen_across_edges` gives cells of four states, of which 1 and 3 are alive.
        at_edges = self._tree.store.call(Kernel.gatherer, self._rule.table, 4, [1, 3])
        landmark, landmark_age = self._tree, 0
        age = 0
        moves = 0
        while age < generations and self._tree:
            clear = _generations_clear_of_edges(self._tree, grid, most=generations - age)
            if clear > 0:
                yield from self.leaps(clear)
                age += clear
            else:
                self._gathered(at_edges, _seen_across_edges(self._tree, grid), length_log2=0)
                self._tree = tree_after(self._tree, self._rule, 1, self._budget)
                age += 1
                yield
            if as_cycle(landmark, self._tree, age - landmark_age, self._rule):
                return
            moves += 1
            if moves.bit_count() == 1:
                landmark, landmark_age = self._tree, age

    def _gathered(self, gatherer: Gatherer, cells: Tree, length_log2: int) -> Node:
        """Makes one leap of the kernel from the present generation, and returns where it lands."""
        self._budget.check()
        if self._rule.strobes:
            is_background_alive = self._tree.is_odd
        else:
            is_background_alive = self._rule.table[0] == 1
        root = cells.store.call(
            Kernel.gather, gatherer, cells.root, length_log2, is_background_alive
        )
        self.arrangements.update(gatherer.gathered())
        return root


def _generations_clear_of_edges(tree: Tree, grid: Grid, most: int) -> int:
    """For how many of the next `most` generations no cell can be at an edge of the grid."""
    cells = tree.bounding_box() or NOWHERE
    whole = grid.box(tree.reach + most)  # An infinite side is cut off where no cell can get.
    return min(
        most,
        cells.x - whole.x,
        cells.y - whole.y,
        (whole.x + whole.width) - (cells.x + cells.width),
        (whole.y + whole.height) - (cells.y + cells.height),
    )


def _seen_across_edges(tree: Tree, grid: Grid) -> Tree:
    """The live cells of a grid, with a border of those that are seen across its edges.

    A state of the result has bit 0 if the cell is alive. It has bit 1 if the rule's table is not
    asked about the cell, as that is outside the grid, or is dying in a Generations rule.
    """
    live = selected(tree, [1])
    dying = selected(tree, range(2, MOST_STATES))
    if grid.kind == TORUS:
        live = unrolled(live, grid, margin=1)
    else:
        borders = [
            live.cropped(seam.cells).transformed(seam.orientation).shifted(*seam.move)
            for seam in seams_of(grid)
        ]
        live = Tree.union(tree.store, [live, *borders])
    surroundings = Tree.filled(tree.store, widened(live.bounding_box() or NOWHERE, 1))
    return painted([live, dying | outside(surroundings, grid)])

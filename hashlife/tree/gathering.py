"""Gathering the arrangements that occur as a tree evolves.

An *arrangement* is a 3×3 block of live and dead cells, numbered as in a rule's table. The kernel
gathers them in a leap of its own, whose cost follows the distinct squares of the history.

The *background* is the space far from the pattern. Where that is alive, a tree holds the dead
cells. Arrangements are always of the cells as they really are.
"""

from .._core import Gatherer, Kernel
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


def arrangements_in(tree: Tree, rule: Rule, generations: int, budget: Budget) -> set[int]:
    """The arrangements that the rule's table is asked about, in so many generations.

    The rule must have two states, or be a Generations rule. The background's own arrangement may be
    left out.
    """
    gatherer = tree.store.call(Kernel.gatherer, rule.table, rule.states, [1])
    with budget.binding():
        if grid := rule.meaning.grid:
            at_edges = _gather_on_grid(gatherer, tree, rule, grid, generations, budget)
        else:
            at_edges = []
            _gather_on_plane(gatherer, tree, rule, generations, budget)
    return {*gatherer.gathered(), *at_edges}


def _gather_on_plane(
    gatherer: Gatherer, tree: Tree, rule: Rule, generations: int, budget: Budget
) -> Tree:
    """Gathers from so many generations, ignoring any grid, and returns the tree after them.

    The kernel leaps by powers of two. The leaps double in length, once or twice at each length, so
    that each finds the squares of those before it in the memo. The generations that remain are
    always a multiple of the length.
    """
    length_log2 = 0
    may_lengthen = True
    while generations > 0 and tree:
        budget.check()
        background = _is_background_alive(tree, rule)
        try:
            root = tree.store.call(Kernel.gather, gatherer, tree.root, length_log2, background)
        except MemoryLimitError:
            # All the squares of a leap must fit in memory at once, and a shorter leap has fewer.
            if length_log2 == 0:
                raise
            length_log2 -= 1
            may_lengthen = False
            continue
        tree = tree.with_root(root)
        if rule.strobes and length_log2 == 0:
            tree.is_odd = not tree.is_odd
        generations -= 1 << length_log2
        if may_lengthen and generations & (1 << length_log2) == 0:
            length_log2 += 1
    return tree


def _gather_on_grid(
    gatherer: Gatherer, tree: Tree, rule: Rule, grid: Grid, generations: int, budget: Budget
) -> list[int]:
    """Gathers from so many generations on a grid.

    While the cells are clear of the edges they leap as on the plane, with this gatherer. Otherwise
    they go a generation at a time, and the arrangements of those generations are returned.

    Nothing new occurs once a tree has come back. To notice that, each is compared with an earlier
    one, the *landmark*, which is replaced after 1, 2, 4, 8... moves, as in a leap on a grid.
    """
    # `_seen_across_edges` gives cells of four states, of which 1 and 3 are alive.
    at_edges = tree.store.call(Kernel.gatherer, rule.table, 4, [1, 3])
    landmark, landmark_age = tree, 0
    age = 0
    moves = 0
    while age < generations:
        budget.check()
        clear = _generations_clear_of_edges(tree, grid, most=generations - age)
        if clear > 0:
            tree = _gather_on_plane(gatherer, tree, rule, clear, budget)
            age += clear
        else:
            seen = _seen_across_edges(tree, grid)
            tree.store.call(Kernel.gather, at_edges, seen.root, 0, _is_background_alive(tree, rule))
            tree = tree_after(tree, rule, 1, budget)
            age += 1
        if not tree or as_cycle(landmark, tree, age - landmark_age, rule):
            break
        moves += 1
        if moves.bit_count() == 1:
            landmark, landmark_age = tree, age
    return at_edges.gathered()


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


def _is_background_alive(tree: Tree, rule: Rule) -> bool:
    if rule.strobes:
        return tree.is_odd
    return rule.table[0] == 1

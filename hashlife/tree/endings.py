"""Making soups, and running many small patterns to their ends in one call on the kernel.

A *soup* is a patch of random cells. A pattern's *ending* is what it comes to, which is ash if it
settles. The kernel runs a pattern on tiles of 28×28 cells, and counts a *step* each time that it
advances one of them.
"""

from typing import NamedTuple

from .._core import Kernel
from ..rule import Rule
from ..rule.orientations import Orientation
from ..support.budget import Budget
from .ash_calls import call_in_rule
from .quadtree import Tree
from .store import Store

GREATEST_AGE = 1 << 62
"""The kernel holds an age in a signed 64-bit integer."""


class Placement(NamedTuple):
    """Puts one copy of a soup's random patch on the plane, turned and then shifted."""

    orientation: Orientation
    dx: int
    dy: int
    half: int = 0
    """Only the cells for which half × (x - y) is not negative are placed. So 0 takes the whole
    patch, and 1 or -1 takes one side of its diagonal."""


class SoupLayout(NamedTuple):
    """How random bytes become a soup. They fill a patch in reading order, from the cell (0, 0)."""

    width: int
    height: int
    threshold: int | None
    """If there is one, each cell has two bytes, the higher first, and is alive if their number is
    below it. Otherwise each cell has one bit, counting from the highest of each byte."""
    placements: tuple[Placement, ...]
    cell_side: int
    """Each cell that is placed becomes a square of this side."""


class SettlingLimits(NamedTuple):
    last_age: int
    """No later age is looked at."""
    most_steps: int
    """A pattern is given up after about this many steps."""
    least_dated: int = 0
    """Finding the exact age at which a pattern settles takes more work. So one that is ash before
    this age gets no `settling_age`, `cycle` or `code`."""
    watches_for_explosion: bool = False
    """Whether to take a pattern that does not settle on to the last age, for as many steps again,
    and judge if it is exploding."""


class Ending(NamedTuple):
    """What one pattern comes to. The fields from `checked_age` on need it to have a census."""

    census: dict[str, int] | None
    """The objects by their codes, in no order. It is None unless it is proved to settle."""
    is_rising: bool
    """Whether it was given up while its population was still rising."""
    age: int
    """How far it was run."""
    is_exploding: bool
    """Whether it was watched at its last age, and was far larger than at first, still swelling, and
    with no order in its population."""
    checked_age: int
    """The last age that the proof rests on."""
    settling_age: int | None
    cycle: list[int] | None
    """The least period of the ash, with its dx and dy, if the ash repeats as a whole."""
    code: str
    """The code of a pattern that has that cycle from the start. It is empty for any other, and may
    be for one that is too large."""
    is_complete: bool
    """It is False if a body was too large to divide into objects, or the cycle too long to hold."""


def soup_tree(store: Store, layout: SoupLayout, random: bytes) -> Tree:
    """Returns the soup that these random bytes make."""
    return Tree.placed(store, *store.call(Kernel.soup, layout, random))


def endings_of_soups(
    store: Store, rule: Rule, layout: SoupLayout, random: bytes, limits: SettlingLimits
) -> list[Ending]:
    """Runs one soup after another. `random` has the bytes of each in turn."""
    found = call_in_rule(store, rule, Budget(), Kernel.settle_soups, limits, layout, random)
    return list(map(Ending._make, found))


def endings_of_patterns(
    store: Store, rule: Rule, patterns: list[bytes], limits: SettlingLimits, budget: Budget
) -> list[Ending]:
    """Runs one pattern after another. Each is given as its cells, packed as in `ash.points_of`."""
    found = call_in_rule(store, rule, budget, Kernel.settle_patterns, limits, patterns)
    return list(map(Ending._make, found))

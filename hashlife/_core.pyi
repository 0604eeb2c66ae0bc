"""The compiled kernel, whose bindings are native/module.cpp and native/module_ash.cpp.

Only `hashlife.tree` calls it, and it calls a `Kernel` only through `Store.call`, which holds the
store's lock. An argument that breaks a stated condition raises ValueError.
"""

import enum
from collections.abc import Callable, Sequence
from typing import Any, overload

LEAF_LEVEL: int
"""The level of a leaf, which is 16 cells wide."""
WIDEST_LEVEL: int
"""The highest level of a square that can be read or written as runs."""
UNCOUNTABLE: int
"""What is given in place of a population that needs more than 64 bits."""
FURTHEST_POINT: int
"""The ash analysis takes only coordinates that are smaller than this."""
MOST_CODED_CELLS: int
"""An object with more cells than this has no apgcode."""
MOST_MARKS: int
"""Ash is not taken apart if more cells than this are alive at some time in a window."""

# The rows or columns that a picture shows: the fields of ShownRange, in native/walks/painting.hpp.
_ShownRange = tuple[int, ...]

# The least and the greatest x, y, x + y and x - y of a body's cells.
_Extent = tuple[Sequence[int], Sequence[int]]

# A shape's cells, cycle and extent, and the index of the first cell of each copy of it.
_Copies = tuple[bytes, list[int], _Extent, list[int]]

# Where a leap has ended, and how many generations it went if that is not the whole way.
_Landing = tuple[Node, int | None]

# A function that is given each chunk of a text in turn.
_Write = Callable[[bytes], object]

def vector_paths() -> list[str]:
    """Returns the names of the vector paths that this processor can run, best first."""

def shade(densities: Any, table: bytes, most_lit: int, shades: Any, /) -> None:
    """Fills `shades` by looking up the top 16 bits of each density in a table.

    A pixel that has no more than `most_lit` lit pixels near it is then thickened.
    """

class SetOperation(enum.Enum):
    UNION = 0
    INTERSECTION = 1
    DIFFERENCE = 2
    SYMMETRIC_DIFFERENCE = 3

class Method(enum.Enum):
    """How a leap is made. AUTO begins as PLAIN, and changes to layers or tiles if those pay."""

    AUTO = 0
    PLAIN = 1
    LAYERS = 2
    TILES = 3

class Failure(enum.Enum):
    """Why an operation could not be done."""

    OUT_OF_MEMORY = 0
    MEMORY_REFUSED = 1
    IN_USE = 2
    WORK_SPENT = 3

class Flaw(enum.Enum):
    """What is wrong with a text. The first four are found in RLE, and the rest in macrocell."""

    UNKNOWN_SYMBOL = 0
    ZERO_COUNT = 1
    COUNT_WITHOUT_SYMBOL = 2
    TOO_WIDE = 3
    UNKNOWN_LINE = 4
    LARGE_LEAF = 5
    UNDEFINED_NODE = 6
    WRONG_LEVEL = 7
    TOO_DEEP = 8
    UNKNOWN_STATE = 9

class Rule:
    """A rule, compiled for the kernel."""

    @overload
    def __init__(self, table: bytes, /) -> None:
        """Compiles a rule of two states, from the next state of each of 512 neighbourhoods."""
    @overload
    def __init__(
        self,
        identity: bytes,
        states: int,
        family: int,
        table: bytes,
        neighbourhood: int,
        tree: bytes,
        /,
    ) -> None:
        """Compiles a rule of many states, whose results are filed under 64 bytes of `identity`."""

class Node:
    """A handle that keeps a macrocell from being collected. Equal nodes have equal cells."""

    @property
    def level(self) -> int: ...
    def __bool__(self) -> bool:
        """Tells whether the square has any live cell."""

class Leap:
    """One leap, and how far it has come."""

    def drop(self) -> None:
        """Frees all that the leap holds. It cannot be resumed afterwards."""

class Counter:
    """The memo of the leaps that count every generation, in one rule."""

class ShapeMemo:
    """What the ash analysis has learnt of periodic shapes in one rule."""

    def __init__(
        self, rule: Rule, orientations: Sequence[Sequence[int]], most_changes: int, /
    ) -> None:
        """A body with more than `most_changes` births and deaths in its period is not divided."""

class Encounters:
    """Finds when bodies of different velocities, any distance apart, could come within reach."""

    def add(self, cycle: Sequence[int], extent: _Extent, x: int, y: int, /) -> None:
        """Adds a body, whose extent is measured from (x, y)."""
    def first(self, start: int, spend: Callable[[int], object], /) -> int | None:
        """Returns the first time, from `start` on, at which two bodies may be within reach.

        `spend` is called now and then with the number of steps taken since its last call.
        """

class Kernel:
    """A store of macrocells, and the operations on them."""

    def __init__(
        self,
        limit_bytes: int,
        threads: int,
        vector_path: str,
        error_for: Callable[[Failure | Flaw, int], Exception],
        check_deadline: Callable[[int], None],
        /,
    ) -> None:
        """`error_for` makes the exception for a cause, with the memory limit or a text's offset.

        `check_deadline` is called now and then in a long operation, and may raise to stop it. It is
        given the work of the ash analysis under way, which `work` does not yet include.
        """

    # Advancing.

    def leap(
        self, node: Node, level: int, rule: Rule, generations_less_one: int, method: Method, /
    ) -> Leap:
        """Prepares a leap of a centred square. `level` must leave room for its growth."""
    def resume(self, leap: Leap, work: int, /) -> _Landing | None:
        """Goes on with a leap for about so much work, and returns its landing if it has ended."""
    def land(self, leap: Leap, /) -> _Landing | None:
        """Returns the landing that a leap has reached so far. Only a leap on tiles has one."""
    def step_grid(
        self,
        node: Node,
        first: Rule,
        second: Rule,
        grid: Sequence[int],
        seams: Sequence[Sequence[int]],
        watched: Sequence[int],
        generations: int,
        /,
    ) -> tuple[Node, int]:
        """Runs a bounded grid in two rules by turns, and returns its cells and how far it went.

        It stops short once a cell is alive in `watched`. native/step/grid_leap.hpp has the details.
        """
    def counter(self, rule: Rule, /) -> Counter: ...
    def count(self, counter: Counter, node: Node, populations: Any, /) -> Node:
        """Advances a square by as many generations as `populations` has entries.

        That must be a power of two. The population before each generation is added to its entry.
        """

    # Work and memory.

    def work(self) -> int:
        """Returns all the work done so far, counted in results."""
    def borrow(self, size_bytes: int, /) -> None:
        """Counts memory that is used outside the store against its limit, until it is repaid."""
    def repay(self, size_bytes: int, /) -> None: ...
    def dismiss_helpers(self) -> None:
        """Ends the helper threads that are asleep between the slices of a leap."""
    def collect(self) -> None:
        """Frees all that no node or leap needs."""
    def check(self) -> None:
        """Raises ValueError if an invariant of the store is broken."""
    def statistics(self) -> tuple[int, int, int, int]:
        """Returns the macrocells held, their bytes, the results computed and the collections."""

    # Making squares. Places are measured from a square's north-west corner, and `edges` are the
    # left, top, right and bottom of a rectangle, all included.

    def empty(self, level: int, /) -> Node: ...
    def full(self, level: int, /) -> Node: ...
    def joined(self, four: Sequence[Node], /) -> Node:
        """Returns the square that has these four quarters, in reading order."""
    def padded(self, node: Node, level: int, /) -> Node:
        """Returns the same cells about the same centre, in a square of at least this level."""
    def trimmed(self, node: Node, /) -> Node:
        """Returns the same cells about the same centre, in the smallest branch that holds them."""
    def embedded(self, node: Node, level: int, x: int, y: int, /) -> Node:
        """Returns a larger square that holds only this one. x and y are multiples of its side."""
    def cutout(self, four: Sequence[Node], x: int, y: int, /) -> Node:
        """Cuts a square out of four of its own level. Its corner is (x, y)."""
    def cropped(self, node: Node, edges: Sequence[int], /) -> Node: ...
    def transformed(
        self, node: Node, transpose: bool, mirror_x: bool, mirror_y: bool, has_states: bool, /
    ) -> Node:
        """Mirrors the cells within their square, after exchanging the axes if `transpose`."""
    def combined(self, a: Node, b: Node, operation: SetOperation, has_states: bool, /) -> Node:
        """Applies a set operation to two squares that have the same centre."""
    def convolved(self, a: Node, b: Node, /) -> Node:
        """Returns the cells at p + q, for every live cell p of one square and q of the other."""
    def selected(self, node: Node, states: Sequence[int], /) -> Node:
        """Returns the cells that have one of these states, as a square of two states."""
    def painted(self, states: Node, plain: Node, bits: int, /) -> Node:
        """Returns `states`, with `bits` added to the state wherever `plain` has a live cell."""

    # Looking at squares.

    def children(self, node: Node, /) -> tuple[Node, Node, Node, Node]:
        """Returns the quarters of a branch, in reading order."""
    def rows(self, leaf: Node, /) -> list[int]:
        """Returns the rows of a leaf, from the north. Bit 0 of a row is its west end."""
    def population(self, node: Node, /) -> int: ...
    def population_within(self, node: Node, edges: Sequence[int], /) -> int: ...
    def distinct(self, node: Node, /) -> int:
        """Returns how many distinct macrocells a tree has, apart from empty ones."""
    def edges(self, node: Node, /) -> list[int]:
        """Returns the edges of the live cells. The square must not be empty."""
    def paint(
        self,
        node: Node,
        pixel_level: int,
        across: _ShownRange,
        down: _ShownRange,
        pixels: Any,
        weights: Sequence[float],
        /,
    ) -> None:
        """Fills an array of zeros with the share of each pixel that is alive.

        `weights` is empty for two states, and otherwise has a weight for each of 256 states.
        """

    # Reading and writing. In `states`, character n is "1" if state n is to be read as live.

    def read_runs(self, runs: Any, /) -> Node:
        """Builds a square from an array with the x, y and length of each run, in reading order."""
    def write_runs(self, node: Node, write: _Write, /) -> None:
        """Writes the runs of live cells in the form that `read_runs` takes, as 64-bit integers."""
    def read_rle(
        self, text: bytes, start: int, states: str, also_live: str, x: int, y: int, /
    ) -> tuple[Node, bool, int, int]:
        """Reads RLE's runs from the offset `start`, and puts their first cell at (x, y).

        It returns the square, whether there was an end mark, and the width and height of the runs.
        """
    def write_rle(
        self, node: Node, left: int, top: int, has_states: bool, write: _Write, /
    ) -> None:
        """Writes RLE's runs and end mark, taking (left, top) as the first cell."""
    def read_macrocell(
        self, text: bytes, start: int, states: str, highest_level: int, /
    ) -> tuple[Node, int]:
        """Reads node lines from the offset `start`.

        It returns the root, and the number of nodes that were defined but never used.
        """
    def write_macrocell(self, node: Node, has_states: bool, write: _Write, /) -> None:
        """Writes node lines. The same cells always give the same lines."""

    # The ash analysis. Cells are pairs of 64-bit integers, in reading order, and a cycle is a
    # period, dx and dy. A division of cells is a 64-bit integer for each: the index of the first
    # cell in its group. A method fails with WORK_SPENT once it has done more than `most_work`.

    def points(self, node: Node, /) -> bytes:
        """Returns the live cells of a square, in the form that the analysis takes."""
    def clusters(self, most_work: float, cells: bytes, halo: Sequence[Sequence[int]], /) -> bytes:
        """Divides cells into clusters, linking any two whose offset is in the halo.

        Each row of the halo is its dy, and its first and last dx.
        """
    def envelope_clusters(
        self, most_work: float, memo: ShapeMemo, cells: bytes, generations: int, /
    ) -> tuple[bytes, int]:
        """Divides cells by the connected parts of their envelope, and also returns its area."""
    def parts(
        self, most_work: float, memo: ShapeMemo, cells: bytes, cycle: Sequence[int], /
    ) -> bytes | None:
        """Divides cells into parts that each run alone just as they do together, through a cycle.

        A period of 0 asks about one generation. It returns None if there are too many changes.
        """
    def cycle(
        self, most_work: float, memo: ShapeMemo, cells: bytes, longest: int, most_cells: int, /
    ) -> list[int] | None:
        """Returns the least cycle of the cells, if they come back within these two limits."""
    def code(self, most_work: float, memo: ShapeMemo, cells: bytes, /) -> str:
        """Returns an apgcode, a label such as `ov_p30`, or "" if no period is found."""
    def spelling(self, most_work: float, memo: ShapeMemo, cells: bytes, /) -> str:
        """Spells this one phase as an apgcode would, or returns "" if it is too large."""
    def objects(
        self, most_work: float, memo: ShapeMemo, body: bytes, period: int, /
    ) -> tuple[list[tuple[str, list[int], int]], bool]:
        """Returns the code, cycle and count of each object, and whether the body was divided."""
    def dissect(
        self, most_work: float, memo: ShapeMemo, cells: bytes, past: int, window: int, /
    ) -> tuple[list[_Copies], bytes] | None:
        """Runs cells for `past` generations, and then takes them apart as ash, over one window.

        It returns the shapes and the division into bodies. There are no shapes if the cells are not
        ash, and the whole answer is None if their envelope has more than MOST_MARKS cells.
        """
    def settle(
        self, most_work: float, memo: ShapeMemo, cells: bytes, last_age: int, most_steps: int, /
    ) -> tuple[list[int], list[_Copies], bytes] | None:
        """Runs cells until they are proved to be bodies that never meet, or else returns None.

        The answer has three ages: that of settling, that of the ash, and the last that the proof
        rests on. Then come the ash's shapes, and its runs with FURTHEST_POINT added to x and y.
        """
    def soups(
        self,
        most_work: float,
        memo: ShapeMemo,
        digests: bytes,
        cells_of_bits: Sequence[bytes],
        most_steps: int,
        long_age: int,
        /,
    ) -> tuple[dict[str, tuple[int, list[int]]], list[tuple[int, int]], list[tuple[int, bool]]]:
        """Settles a soup for each digest. Returns the fields of Haul, in native/ash/soups.hpp."""

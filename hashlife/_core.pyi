"""The compiled kernel, whose bindings are the files native/module*.cpp.

Only `hashlife.tree` calls a `Kernel`, and only through `Store.call`, which holds the store's lock.
An argument that breaks a stated condition raises ValueError.

A cell of two states is one bit. In a square *of many states*, each cell is instead a block of 4×4
bits, and `has_states` tells a method that its squares are of that kind. A *run* is some live cells
side by side in a row. *Reading order* goes along each row from the west, and takes the rows from
the north. An argument of type `Any` is a numpy array.
"""

import enum
from collections.abc import Callable, Sequence
from typing import Any, overload

LEAF_LEVEL: int
"""The level of a leaf, which is 16 cells wide."""
HIGHEST_CUBE_LEVEL: int
"""The highest level of a square that can leap on cubes."""
WIDEST_LEVEL: int
"""The highest level of a square that can be read or written as runs."""
UNCOUNTABLE: int
"""What is given in place of a population that needs more than 64 bits."""
FURTHEST_POINT: int
"""The ash analysis takes only coordinates that are nearer to zero than this."""
MOST_CODED_CELLS: int
"""An object with more cells than this has no apgcode."""
MOST_MARKS: int
"""Ash is not taken apart if more cells than this are alive at some time in a window."""

# The rows or columns that a picture shows: the fields of ShownRange, in native/walks/painting.hpp.
_ShownRange = tuple[int, ...]

# A body's *extent*: the least values of x, y, x + y and x - y among its cells, and then the
# greatest. Moved along at the body's velocity, it holds the cells in every generation.
_Extent = tuple[Sequence[int], Sequence[int]]

# These are the fields of SoupLayout and of Ending, in tree/endings.py, which also has the limits.
_SoupLayout = tuple[int, int, int | None, Sequence[tuple[Sequence[int], int, int, int]], int]
_Ending = tuple[
    dict[str, int] | None, bool, int, bool, int, int | None, list[int] | None, str, bool
]

# A *shape* is one phase, in one orientation, of something that repeats when it is alone. This has a
# shape's cells, cycle and extent, and then a number for each body that is a copy of the shape: the
# index of that body's first cell, among all the cells of the ash.
_Copies = tuple[bytes, list[int], _Extent, list[int]]

# The square at which a leap has ended, and how many generations it went, or None if it went all.
_Landing = tuple[Node, int | None]

# A function that is given each chunk of a text in turn.
_Write = Callable[[bytes], object]

def vector_paths() -> list[str]:
    """Returns the names of the vector paths that this processor can run, best first.

    A *vector path* is the code that steps cells, compiled for one width of vector.
    """

def shade(densities: Any, table: bytes, most_lit: int, shades: Any, /) -> None:
    """Fills `shades` with each pixel's brightness, given the share of it that is alive.

    That share is its *density*, a float32 whose top 16 bits are the index of its shade in `table`.
    A pixel is *lit* if its shade is not 0. Each lit pixel then spreads to its empty neighbours, if
    the 11×11 square about it has at most `most_lit` lit pixels.
    """

class SetOperation(enum.Enum):
    UNION = 0
    INTERSECTION = 1
    DIFFERENCE = 2
    SYMMETRIC_DIFFERENCE = 3

class Method(enum.Enum):
    """How a leap is made. AUTO begins as PLAIN, and changes to layers or tiles if those pay.

    CUBES is as PLAIN, unless the leap's length is a power of two and at least 2^LEAF_LEVEL.
    """

    AUTO = 0
    PLAIN = 1
    LAYERS = 2
    TILES = 3
    CUBES = 4

class Failure(enum.Enum):
    """Why an operation could not be done."""

    OUT_OF_MEMORY = 0
    """What is needed does not fit in the memory limit."""
    MEMORY_REFUSED = 1
    """The system gives less memory than the limit allows."""
    IN_USE = 2
    """The kernel was called from within one of its own operations."""
    WORK_SPENT = 3
    """The ash analysis has done all the work that it was allowed."""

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

class Transitions:
    """The table or tree of a rule file. It belongs to no kernel, and never changes.

    A *neighbourhood* lists the state of a cell, and then those of its 4 or 8 neighbours, in the
    order that native/leaf/transitions.hpp gives.
    """

    @staticmethod
    def of_tree(states: int, neighbours: int, entries: bytes, /) -> Transitions:
        """Takes a decision tree as 32-bit entries, which the caller must have checked."""
    @staticmethod
    def of_table(
        states: int,
        neighbours: int,
        variables: Sequence[tuple[str, Sequence[int]]],
        lines: bytes,
        orders: Sequence[Sequence[int]],
        permutes: bool,
        /,
    ) -> Transitions:
        """Takes a table. Each variable is a name with its states, which must not repeat.

        `lines` has a 32-bit index into `variables` for each entry of each line. An order gives the
        index in a neighbourhood of each cell of the ring. If the table `permutes`, it has one
        order, and its lines match in every other too.
        """
    def next_state(self, neighbourhood: Sequence[int], /) -> int: ...
    def is_proved_equal(self, other: Transitions, /) -> bool:
        """Whether both give the same next states. It gives up after about a second."""

class Rule:
    """A rule, compiled for the kernel."""

    @overload
    def __init__(self, table: bytes, /) -> None:
        """Compiles a rule of two states, from the next state of each of 512 neighbourhoods."""
    @overload
    def __init__(
        self, identity: bytes, states: int, family: int, table: bytes, neighbourhood: int, /
    ) -> None:
        """Compiles a rule of many states. The 64 bytes of `identity` tell it from other rules.

        `family` is the number of a StateFamily, in native/leaf/leaf_step.hpp. The rule is built on
        the two-state `table`, and `neighbourhood` is the mask of the cells that count.
        """
    @overload
    def __init__(self, identity: bytes, transitions: Transitions, /) -> None:
        """Compiles the rule of a rule file, which must have more than two states."""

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

class Gatherer:
    """The memo of the leaps that gather arrangements, in one rule."""

    def gathered(self) -> list[int]:
        """Returns the 3×3 blocks that the leaps have met, each as its index in the rule's table.

        That of the background may be left out.
        """

class ShapeMemo:
    """What the ash analysis has learnt of periodic shapes in one rule."""

    def __init__(
        self,
        rule: Rule,
        orientations: Sequence[Sequence[int]],
        layers: Sequence[int],
        neighbours: int,
        most_changes: int,
        /,
    ) -> None:
        """Makes an empty memo.

        `orientations` are the rule's symmetries. Each is (a, b, c, d), which takes the cell (x, y)
        to (ax + by, cx + dy). `layers` has, for each state, a bit for each layer of an apgcode that
        holds its cells. `neighbours` has the bit of each neighbour that can affect a cell, as in a
        table's index. A body is not divided into objects if it has more than `most_changes` changes
        of state in its period.
        """

class Encounters:
    """Finds when bodies of different velocities, any distance apart, could come within reach.

    Two cells are *within reach* if they are at most 2 apart in both x and y.
    """

    def add(self, cycle: Sequence[int], extent: _Extent, x: int, y: int, /) -> None:
        """Adds a body. Its cycle is a period, dx and dy, and its extent is measured from (x, y)."""
    def first(self, start: int, spend: Callable[[int], object], /) -> int | None:
        """Returns the first time, from `start` on, at which two bodies may be within reach.

        `spend` is called now and then with the number of steps taken since its last call.
        """

class QuartetTable:
    """The results of *quartets*, which are 2×2 *panels*. native/mosaic/mosaic.hpp explains both.

    Each `bytes` here holds rows of 32-bit integers. The table belongs to no kernel.
    """

    def add(self, panels: Sequence[int], result: int, /) -> None:
        """Adds a quartet, which is not empty. Quartets are numbered from 0 as they are added."""
    def step(
        self, mosaic: bytes, side: int, steps: int, counted: int, /
    ) -> tuple[int, bytes, bytes, bytes]:
        """Takes a mosaic up to `steps` steps on. Its rows are (x, y, panel), for panels other than
        0.

        It returns the steps taken, the mosaic then, rows of (step, quartet, count) for the quartets
        whose x and y were less than `counted`, and the panels of each unknown quartet that stopped
        it.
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
        """Makes an empty store.

        `error_for(cause, number)` makes the exception that a failed operation raises. The number is
        the memory limit for OUT_OF_MEMORY, the offset in the text for a Flaw, and otherwise 0.

        `check_deadline` is called now and then in a long operation, and may raise to stop it. It is
        given the work of the ash analysis under way, which `work` does not yet include.
        """

    # Advancing.

    def leap(
        self, node: Node, level: int, rule: Rule, generations_less_one: int, method: Method, /
    ) -> Leap:
        """Prepares a leap of `generations_less_one + 1` generations, which `resume` then makes.

        The square is padded about its centre to `level`, which must leave room for its growth.
        """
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
        """Runs a bounded grid, and returns its cells and the number of generations that it ran.

        The two rules take a generation each by turns. They differ only for a rule whose empty space
        is alive in odd generations. A *seam* is some cells at an edge, with where they are seen
        from the other side. The run stops short once a cell is alive in the rectangle `watched`.
        native/step/grid_leap.hpp has the details.
        """
    def counter(self, rule: Rule, /) -> Counter: ...
    def count(self, counter: Counter, node: Node, populations: Any, /) -> Node:
        """Advances a square by as many generations as `populations` has entries.

        That number must be a power of two, from 16 to 4096. The population after i generations is
        added to entry i.
        """

    def gatherer(self, table: bytes, states: int, live_states: Sequence[int], /) -> Gatherer:
        """Makes a gatherer for a rule of two states, or a Generations rule.

        In many states, a neighbour counts as alive if it is in one of `live_states`, and only the
        blocks around cells in states 0 and 1 are gathered.
        """
    def gather(
        self, gatherer: Gatherer, node: Node, generations_log2: int, is_background_alive: bool, /
    ) -> Node:
        """Advances a square by a power of two, and adds to what the gatherer has met.

        If the background is alive, the square holds the dead cells.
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

    def solved(self) -> tuple[int, int, int]:
        """Returns the squares that leaps have solved, the batches of those, and the cubes."""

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
        """Returns a square of `level` that holds only `node`, at (x, y).

        Both x and y must be multiples of the side of `node`.
        """
    def cutout(self, four: Sequence[Node], x: int, y: int, /) -> Node:
        """Cuts a square out of four of its own level, with its north-west corner at (x, y)."""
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
        """Returns the square `states`, with `bits` set in the states of some of its cells.

        Those are the cells that are alive in `plain`, which is a square of two states.
        """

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

        A pixel is 2^pixel_level bits of the square wide. `weights` is empty for two states.
        Otherwise it says how much a cell counts for, in each of 256 states.
        """

    # Reading and writing. In `states`, character n is "1" if state n is to be read as live.

    def read_runs(self, runs: Any, /) -> Node:
        """Builds a square from an array with the x, y and length of each run, in reading order."""
    def write_runs(self, node: Node, write: _Write, /) -> None:
        """Writes the runs of live cells in the form that `read_runs` takes, as 64-bit integers."""
    def read_rle(
        self, text: bytes, start: int, states: str, x: int, y: int, /
    ) -> tuple[Node, bool, int, int]:
        """Reads RLE's runs from the offset `start`, and puts their first cell at (x, y).

        It returns the square, whether there was the end mark `!`, and the width and height of the
        runs.
        """
    def write_rle(
        self, node: Node, left: int, top: int, has_states: bool, write: _Write, /
    ) -> None:
        """Writes RLE's runs and end mark, taking (left, top) as the first cell."""
    def read_macrocell(
        self, text: bytes, start: int, states: str, highest_level: int, /
    ) -> tuple[Node, int]:
        """Reads the lines of a macrocell file that define its nodes, from the offset `start`.

        It returns the root, and the number of nodes that were defined but never used.
        """
    def write_macrocell(self, node: Node, has_states: bool, write: _Write, /) -> None:
        """Writes node lines. The same cells always give the same lines."""

    # The ash analysis. Cells are in reading order, and each is three 64-bit integers: its x, y and
    # state. A cycle is a period, dx and dy. A division of cells is a 64-bit integer for each: the
    # index of the first cell in its group. A method fails with WORK_SPENT once it has done more
    # than `most_work`.

    def points(self, node: Node, has_states: bool, /) -> bytes:
        """Returns the live cells of a square, in the form that the analysis takes."""
    def clusters(self, most_work: float, cells: bytes, halo: Sequence[Sequence[int]], /) -> bytes:
        """Returns the division of cells into clusters.

        The *halo* is the offsets (dx, dy) at which two cells are in one cluster. It is given by
        rows, each of which is a dy with its first and last dx.
        """
    def envelope_clusters(
        self, most_work: float, memo: ShapeMemo, cells: bytes, generations: int, /
    ) -> tuple[bytes, int]:
        """Divides cells by the connected parts of their envelope, and also returns its area.

        The *envelope* is every cell that is alive at some time in so many generations.
        """
    def parts(
        self, most_work: float, memo: ShapeMemo, cells: bytes, cycle: Sequence[int], /
    ) -> bytes | None:
        """Divides cells into parts that each run alone just as they do together, through a cycle.

        With a period of 0, the cells need have no cycle, and are divided for just one generation.
        The answer is None if there are more changes of state than the memo's `most_changes`.
        """
    def cycle(
        self, most_work: float, memo: ShapeMemo, cells: bytes, longest: int, most_cells: int, /
    ) -> list[int] | None:
        """Returns the least cycle of the cells, or None if they do not come back.

        The search gives up after `longest` generations, or at a population above `most_cells`.
        """
    def code(self, most_work: float, memo: ShapeMemo, cells: bytes, /) -> str:
        """Returns the apgcode of the cells, or "" if no period is found.

        An object that is too large for an apgcode gets a label instead, such as `ov_p30`.
        """
    def spelling(self, most_work: float, memo: ShapeMemo, cells: bytes, /) -> str:
        """Spells this one phase as an apgcode would, or returns "" if it is too large."""
    def objects(
        self, most_work: float, memo: ShapeMemo, body: bytes, period: int, /
    ) -> tuple[list[tuple[str, list[int], int]], bool]:
        """Returns the code, cycle and count of each object in a body, and whether it was divided.

        A body that is too large to divide counts as one object.
        """
    def dissect(
        self, most_work: float, memo: ShapeMemo, cells: bytes, past: int, window: int, /
    ) -> tuple[list[_Copies], bytes] | None:
        """Runs cells for `past` generations, and then takes them apart as ash, over one window.

        It returns the shapes and the division into bodies. There are no shapes if the cells are not
        ash, and the whole answer is None if their envelope has more than MOST_MARKS cells.
        """
    def settle(
        self, most_work: float, memo: ShapeMemo, cells: bytes, last_age: int, most_steps: int, /
    ) -> tuple[list[int], list[_Copies], list[bytes]] | None:
        """Runs cells until they are proved to be bodies that never meet, or else returns None.

        It looks at no generation after `last_age`, and gives up after about `most_steps` steps of a
        tile. The answer begins with three ages: the first from which there is nothing but bodies,
        the one at which the ash was taken apart, and the last that the proof rests on. Then come
        the ash's shapes, and its bit planes, each as runs in the form that `read_runs` takes.
        FURTHEST_POINT is added to each run's x and y, so that neither is negative.
        """
    def read_cells(self, pairs: bytes, /) -> tuple[Node, int, int]:
        """Builds a square from the x and y of each cell, as 64-bit integers, in any order.

        It returns the square, and the x and y of its top-left cell.
        """
    def soup(self, layout: _SoupLayout, random: bytes, /) -> tuple[Node, int, int]:
        """Builds the soup that these random bytes make, and returns it as `read_cells` would."""
    def settle_patterns(
        self,
        most_work: float,
        memo: ShapeMemo,
        limits: tuple[int, int, int, bool],
        patterns: Sequence[bytes],
        /,
    ) -> list[_Ending]:
        """Runs the cells of one pattern after another, each until it settles or meets a limit."""
    def settle_soups(
        self,
        most_work: float,
        memo: ShapeMemo,
        limits: tuple[int, int, int, bool],
        layout: _SoupLayout,
        random: bytes,
        /,
    ) -> list[_Ending]:
        """Does the same for soups. `random` has the bytes of each in turn."""

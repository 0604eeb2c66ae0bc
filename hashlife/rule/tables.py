"""The `@TABLE` or `@TREE` of a rule file, as a decision tree.

A tree is a list of nodes, each with an entry for every state, and the root last. An entry is the
place of an earlier node in that list or, at the lowest depth, the next state.
"""

import itertools
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..support.budget import check_deadline
from ..support.wording import either, quoted

MOST_LINES = 200_000
MOST_ENTRIES = 5_000_000

# An entry costs as much again for each so many lines that it is chosen from.
_LINES_PER_ENTRY = 2000

_EIGHT = ("NW", "NE", "SW", "SE", "N", "W", "E", "S", "C")

# For each neighbourhood: its ring, and its symmetries beside `none` and `permute`.
_RINGS = {
    "vonNeumann": ("N E S W", "rotate4 rotate4reflect reflect_horizontal"),
    "Moore": (
        "N NE E SE S SW W NW",
        "rotate4 rotate8 rotate4reflect rotate8reflect reflect_horizontal",
    ),
    "hexagonal": ("N E SE S W NW", "rotate2 rotate3 rotate6 rotate6reflect"),
    "oneDimensional": ("W E", "reflect"),
}

Lines = Sequence[tuple[int, str]]
"""Each with its number in the file. There are no comments or blank lines among them."""

_States = tuple[int, ...]


class Decisions(NamedTuple):
    states: int
    neighbours: int
    """4 or 8."""
    tree: list[int]


class Fault(Exception):
    """The number of a line, and what is wrong there."""


def from_tree(heading: int, lines: Lines) -> Decisions:
    settings = _settings(heading, lines, "num_states", "num_neighbors", "num_nodes")
    states = _number(*settings["num_states"], 2, 256)
    number, neighbours = settings["num_neighbors"]
    if neighbours not in ("4", "8"):
        raise Fault(number, "num_neighbors must be 4 or 8")
    tree: list[int] = []
    depths: list[int] = []
    for number, line in lines[3:]:
        check_deadline()
        words = line.split()
        if len(words) != states + 1 or not re.fullmatch(r"(?:[0-9]{1,9}\b\s*)++", line):
            raise Fault(number, f"a node is its depth and {states} more numbers")
        depth, *entries = map(int, words)
        if depth == 1 and max(entries) >= states:
            raise Fault(number, f"the rule has no state {max(entries)}")
        if depth != 1 and any(n >= len(depths) or depths[n] != depth - 1 for n in entries):
            raise Fault(number, f"every entry must be an earlier node of depth {depth - 1}")
        depths.append(depth)
        tree += entries if depth == 1 else [n * states for n in entries]
    if str(len(depths)) != settings["num_nodes"][1] or depths[-1:] != [int(neighbours) + 1]:
        root = f"its root, of depth {int(neighbours) + 1}"
        raise Fault(number, f"the tree must end with {root}, after num_nodes nodes in all")
    return Decisions(states, int(neighbours), tree)


def from_table(heading: int, lines: Lines) -> Decisions:
    settings = _settings(heading, lines, "n_states", "neighborhood", "symmetries")
    states = _number(*settings["n_states"], 2, 256)
    ring_text, symmetries = _RINGS[_choice(*settings["neighborhood"], list(_RINGS))]
    symmetry = _choice(*settings["symmetries"], ["none", *symmetries.split(), "permute"])
    ring, everything = ring_text.split(), tuple(range(states))
    order = _EIGHT[0 if len(ring) > 4 else 4 :]
    # Each line, once its bound variables and symmetry are written out, as the states that it takes
    # in each place and its result. Of two that are alike, only the first could ever match.
    expanded: dict[tuple[_States, ...], int] = {}
    tried = 0
    for number, (centre, *around, result) in _transitions(lines[3:], states, len(ring)):
        for each in _arrangements(around, symmetry):
            places = dict(zip(ring, each, strict=True), C=centre)
            expanded.setdefault(tuple(places.get(place, everything) for place in order), result[0])
            if (tried := tried + 1) > MOST_LINES:
                raise _too_long(number)
    return Decisions(states, len(order) - 1, _tree_of(expanded, states, len(order), heading))


def _settings(heading: int, lines: Lines, *names: str) -> dict[str, tuple[int, str]]:
    """The first three lines, each with its number."""
    found = {}
    for number, line in lines[:3]:
        name, value, *_ = *re.split(r"\s*[:=]\s*", line, maxsplit=1), ""
        found[name.lower()] = number, value
    for name in names:
        if name not in found:
            raise Fault(heading, f"{name} must be among the first three lines after this")
    return found


def _number(number: int, text: str, least: int, most: int) -> int:
    if not (re.fullmatch("[0-9]{1,9}", text) and least <= int(text) <= most):
        raise Fault(number, f"{quoted(text)} must be a number from {least} to {most}")
    return int(text)


def _choice(number: int, text: str, choices: list[str]) -> str:
    if text not in choices:
        raise Fault(number, f"{quoted(text)} must be {either(choices)}")
    return text


def _too_long(number: int) -> Fault:
    limit = f"the limit of {MOST_LINES:,} lines"
    return Fault(number, f"written out in full, the table passes {limit}; give it as a @TREE")


def _transitions(lines: Lines, states: int, ring: int) -> Iterator[tuple[int, list[_States]]]:
    """A line for each value of the bound variables: those that are named more than once in it."""
    variables: dict[str, _States] = {}

    def states_of(word: str, number: int) -> _States:
        if word not in variables and not word.isdigit():
            raise Fault(number, f"{quoted(word)} is no state, nor a variable that has been defined")
        return variables.get(word) or (_number(number, word, 0, states - 1),)

    for number, line in lines:
        check_deadline()
        if line[:4].lower() in ("var ", "var\t"):
            name, *words = re.findall(r"[^\s,={}]+", line[4:]) or [""]
            if not words:
                raise Fault(number, "a variable is written like var a={1,2}")
            members = (state for word in words for state in states_of(word, number))
            variables[name] = tuple(dict.fromkeys(members))
            continue
        is_digits = states <= 10 and not variables and "," not in line
        words = re.findall(r"\S" if is_digits else r"[^\s,]+", line)[: ring + 2]
        if len(words) < ring + 2:
            entries = "the cell, its neighbours and the result"
            raise Fault(number, f"a transition has {ring + 2} entries: {entries}")
        sets = {word: states_of(word, number) for word in words}
        # The name that sorts first changes fastest.
        bound = sorted((word for word, uses in Counter(words).items() if uses > 1), reverse=True)
        if words[-1] not in bound and sets[words[-1]][1:]:
            result = quoted(words[-1])
            raise Fault(number, f"the result, {result}, must also stand earlier in the line")
        if math.prod(len(sets[word]) for word in bound) > MOST_LINES:
            raise _too_long(number)
        for values in itertools.product(*(sets[word] for word in bound)):
            chosen = sets | {word: (value,) for word, value in zip(bound, values, strict=True)}
            yield number, [chosen[word] for word in words]


def _arrangements(ring: list[_States], symmetry: str) -> set[tuple[_States, ...]]:
    if symmetry == "permute":
        orders: set[tuple[_States, ...]] = {()}
        for each in ring:
            orders = {(*so[:i], each, *so[i:]) for so in orders for i in range(len(so) + 1)}
        return orders
    # The mirror keeps north in its place, but a line has only west and east.
    mirrored = ring[::-1] if symmetry == "reflect" else ring[:1] + ring[:0:-1]
    turns = int(symmetry[6]) if symmetry.startswith("rotate") else 1
    return {
        (*each[i:], *each[:i])
        for each in (ring, mirrored if "reflect" in symmetry else ring)
        for i in range(0, len(ring), len(ring) // turns)
    }


def _tree_of(
    lines: dict[tuple[_States, ...], int], states: int, depth: int, heading: int
) -> list[int]:
    """A node stands for the lines that still match, which are the bits of one number."""
    results, size = list(lines.values()), len(lines) // 8 + 1
    # By place: the lines that take each state, and those that take anything up to the centre.
    taking, sure = [[0] * states for _ in range(depth)], [-1] * (depth + 1)
    for place in reversed(range(depth)):
        by_set: defaultdict[_States, bytearray] = defaultdict(lambda: bytearray(size))
        for n, line in enumerate(lines):
            by_set[line[place]][n >> 3] |= 1 << (n & 7)
        anything = 0
        for taken, which in by_set.items():
            bits = int.from_bytes(which, "little")
            anything |= bits * (len(taken) == states)
            for state in taken:
                taking[place][state] |= bits
        sure[place] = sure[place + 1] & anything

    tree: list[int] = []
    nodes: dict[tuple[int, ...], int] = {}
    known: dict[tuple[int, int], int] = {}
    most_nodes = MOST_ENTRIES // states // (1 + len(lines) // _LINES_PER_ENTRY)

    def node_for(place: int, matching: int) -> int:
        if final := matching & sure[place]:
            matching &= final ^ (final - 1)  # No later line will ever be reached.
        if (node := known.get((place, matching))) is not None:
            return node
        check_deadline()
        if len(known) > most_nodes:
            raise Fault(heading, "the table is past the limit of intricacy; give it as a @TREE")
        left = (matching & bits for bits in taking[place])
        if place + 1 < depth:
            entries = [node_for(place + 1, bits) for bits in left]
        else:
            entries = [
                results[(bits & -bits).bit_length() - 1] if bits else state
                for state, bits in enumerate(left)
            ]
        node = known[place, matching] = nodes.setdefault((place, *entries), len(tree))
        tree.extend(entries * (node == len(tree)))
        return node

    node_for(0, (1 << len(lines)) - 1)
    return tree

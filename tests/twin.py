"""The ash analysis in plain Python, on sets of cells. It shares no code with the library.

It is written for clarity, and follows docs/identify.md and docs/identify-proof.md. A rule is given
as its table of 512 entries.
"""

import functools
import re
from collections import Counter, defaultdict

# The bit of each neighbour, by its offset, in the number of a neighbourhood.
AROUND = {(i % 3 - 1, i // 3 - 1): 256 >> i for i in range(9)}

DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"


def step(cells, table):
    neighbourhoods = defaultdict(int)
    for x, y in cells:
        for (dx, dy), bit in AROUND.items():
            neighbourhoods[x - dx, y - dy] += bit
    return frozenset(cell for cell, number in neighbourhoods.items() if table[number])


def history(cells, generations, table):
    """Returns the cells, and each of the next so many generations."""
    states = [frozenset(cells)]
    for _ in range(generations):
        states.append(step(states[-1], table))
    return states


def moved(cells, dx, dy):
    return frozenset((x + dx, y + dy) for x, y in cells)


def from_origin(cells):
    x, y = min(cells)
    return moved(cells, -x, -y)


@functools.cache
def cycle_of(shape, longest, table):
    """Returns (period, dx, dy) if the shape comes back within `longest` generations."""
    x, y = min(shape)
    later = shape
    for period in range(1, longest + 1):
        later = step(later, table)
        if not later:
            return None
        if from_origin(later) == from_origin(shape):
            later_x, later_y = min(later)
            return period, later_x - x, later_y - y
    return None


def clusters(cells, reach=2):
    """Yields the sets of cells that are joined by steps of at most `reach` in x and y."""
    rest = set(cells)
    span = range(-reach, reach + 1)
    while rest:
        cluster = [rest.pop()]
        for x, y in cluster:  # The list grows as it is read.
            near = rest.intersection([(x + dx, y + dy) for dx in span for dy in span])
            rest -= near
            cluster += near
        yield frozenset(cluster)


class Partition:
    """Disjoint sets of nodes. A node is a live cell at some age, as (age, x, y)."""

    def __init__(self):
        self._parents = {}

    def root(self, node):
        while node in self._parents:
            node = self._parents[node]
        return node

    def join(self, nodes):
        first, *others = {self.root(node) for node in nodes}
        for other in others:
            self._parents[other] = first


def neighbours_that_matter(table):
    """Returns the part of AROUND that the rule ever looks at, and the cell itself."""
    return {
        offset: bit
        for offset, bit in AROUND.items()
        if offset == (0, 0) or any(table[n] != table[n ^ bit] for n in range(512))
    }


def live_neighbourhoods(phase, age, neighbours):
    """Returns, for each place, the nodes in its neighbourhood with the bit of each."""
    found = defaultdict(dict)
    for x, y in phase:
        for (dx, dy), bit in neighbours.items():
            found[x - dx, y - dy][age, x, y] = bit
    return found


def join_to_prevent_births(partition, crowds, table):
    """Joins the parts around any dead cell at which one of them alone would cause a birth.

    A crowd is the neighbourhood of such a cell. Those with the fewest parts are joined first, as
    that may be enough for the others.
    """
    while True:
        crowds_by_size = defaultdict(list)
        for crowd in crowds:
            bits_of_part = Counter()
            for node, bit in crowd.items():
                bits_of_part[partition.root(node)] += bit
            if any(table[bits] for bits in bits_of_part.values()):
                crowds_by_size[len(bits_of_part)].append(crowd)
        if not crowds_by_size:
            return
        for crowd in crowds_by_size[min(crowds_by_size)]:
            partition.join(crowd)


def parts(cells, cycle, table):
    """Returns the objects in a body with this cycle, or with None the pieces of any cells."""
    period, dx, dy = cycle or (1, 0, 0)
    neighbours = neighbours_that_matter(table)
    partition = Partition()
    crowds = []
    for age, phase in enumerate(history(cells, period - 1, table)):
        for (x, y), nodes in live_neighbourhoods(phase, age, neighbours).items():
            is_alive_next = table[sum(nodes.values())]
            if is_alive_next and cycle:
                # After the last phase comes the first again, displaced.
                child = (age + 1, x, y) if age + 1 < period else (0, x - dx, y - dy)
                partition.join([*nodes, child])
            elif is_alive_next or (x, y) in phase:
                partition.join(nodes)
            elif len(nodes) > 1:
                crowds.append(nodes)
    join_to_prevent_births(partition, crowds, table)

    found = defaultdict(set)
    for x, y in cells:
        found[partition.root((0, x, y))].add((x, y))
    return {frozenset(part) for part in found.values()}


def encode(cells):
    """Returns the body of an apgcode, for this one phase and orientation."""
    cells = set(cells)
    xs = [x for x, _ in cells]
    ys = [y for _, y in cells]
    strips = []
    for top in range(min(ys), max(ys) + 1, 5):
        digits = ""
        for x in range(min(xs), max(xs) + 1):
            digits += DIGITS[sum(1 << row for row in range(5) if (x, top + row) in cells)]
        strips.append(digits.rstrip("0"))
    return re.sub("0+", lambda zeros: gap_code(len(zeros[0])), "z".join(strips))


def gap_code(columns):
    """Returns how an apgcode writes so many empty columns."""
    if columns > 39:
        return "yz" + gap_code(columns - 39)
    if columns >= 4:
        return "y" + DIGITS[columns - 4]
    return {1: "0", 2: "w", 3: "x"}[columns]


def code_of(cells, longest, table, symmetries):
    """Returns the apgcode of one object."""
    period, dx, dy = cycle_of(cells, longest, table)
    spellings = [
        encode((a * x + b * y, c * x + d * y) for x, y in phase)
        for phase in history(cells, period - 1, table)
        for a, b, c, d in symmetries
    ]
    if dx or dy:
        prefix = f"xq{period}"
    elif period > 1:
        prefix = f"xp{period}"
    else:
        prefix = f"xs{len(cells)}"
    return prefix + "_" + min(spellings, key=lambda text: (len(text), text))


@functools.cache
def objects_in(body, cycle, table, symmetries):
    """Returns the codes of a body's objects."""
    period, _, _ = cycle
    return [code_of(part, period, table, symmetries) for part in parts(body, cycle, table)]


def bodies(cells, window, table):
    """Returns each body with its cycle, or None if the cells hold anything else."""
    envelope = frozenset().union(*history(cells, window - 1, table))
    found = []
    for cluster in clusters(envelope):
        if body := cluster & cells:
            cycle = cycle_of(from_origin(body), window, table)
            if not cycle:
                return None
            found.append((body, cycle))
    return found


def at(body, cycle, age, table):
    """Returns a body so many generations later or earlier, if it is alone."""
    period, dx, dy = cycle
    laps, remainder = divmod(age, period)
    return moved(history(body, remainder, table)[-1], laps * dx, laps * dy)


def fate(cells, rule, near):
    """Returns when the cells settle, their census, and a function that gives any later generation.

    They must have settled by generation `near`. It is not proved that the bodies never meet, but a
    far generation will show if they do.
    """
    table = rule.table
    states = history(cells, near + 64, table)
    for window in (4, 16, 64, 256, 1024, 4096):
        ash = bodies(states[-1], window, table)
        if ash is not None:
            break
        states += history(states[-1], window, table)[1:]
    now = len(states) - 1

    def predicted(generation):
        phases = (at(body, cycle, generation - now, table) for body, cycle in ash)
        return sorted(cell for phase in phases for cell in phase)

    settles_at = now
    while settles_at > 0 and predicted(settles_at - 1) == sorted(states[settles_at - 1]):
        settles_at -= 1
    census = Counter()
    for body, cycle in ash:
        census.update(objects_in(from_origin(body), cycle, table, rule.symmetries))
    return settles_at, census, predicted

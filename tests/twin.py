"""The ash analysis in plain Python, on sets of cells. It shares no code with the library.

It is written for clarity, and follows docs/identify.md and docs/identify-proof.md. A cell is
(x, y, state), and is left out if its state is 0. A rule is given as a `Law`.
"""

import functools
import re
from collections import Counter, defaultdict

# The bit of each neighbour, by its offset, in the number of a neighbourhood.
AROUND = {(i % 3 - 1, i // 3 - 1): 256 >> i for i in range(9)}

# Where the state of each neighbour goes, in a number that has a byte for each.
SHIFT = {offset: 8 * i for i, offset in enumerate(AROUND)}

DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"


class Law:
    """A rule.

    Args:
        fate: gives a cell's next state. It is given a function from an offset to the state there.
        neighbours: the offsets that it looks at.
        symmetries: the (a, b, c, d) that take (x, y) to an equivalent (ax + by, cx + dy).
        generations_states: the number of states, if it is a Generations rule.
    """

    def __init__(self, fate, neighbours, symmetries, generations_states=None):
        self.neighbours = {(0, 0), *neighbours}
        self.symmetries = symmetries
        self.generations_states = generations_states
        self._fate = fate
        self.next_state = functools.cache(self._next_state)

    def _next_state(self, around):
        """`around` has a byte for the state of each of the nine cells, at its SHIFT."""
        return self._fate(lambda dx, dy: (around >> SHIFT[dx, dy]) & 255)

    def layers(self, state):
        """Returns a bit for each layer of an apgcode that has the cells of this state."""
        if self.generations_states and state > 1:
            return 4 * (self.generations_states - state) - 2
        return state


@functools.cache
def law_of(rule):
    """Returns the law of a rule of two states, or of a Generations rule, from its table."""
    table = rule.table
    states = rule.states

    def fate(at):
        lives = table[sum(bit for offset, bit in AROUND.items() if at(*offset) == 1)]
        own = at(0, 0)
        if own <= 1 and lives:
            return 1
        return (own + 1) % states if own else 0

    neighbours = [
        offset
        for offset, bit in AROUND.items()
        if any(table[n] != table[n ^ bit] for n in range(512))
    ]
    return Law(fate, neighbours, rule.symmetries, generations_states=states)


def cells_of(pattern):
    """Returns the cells of one of the library's patterns."""
    if pattern.rule.states == 2:
        return frozenset((x, y, 1) for x, y in pattern)
    return frozenset(
        (x, y, state) for state in pattern.state_counts for x, y in pattern.select(state)
    )


def step(cells, law):
    neighbourhoods = defaultdict(int)
    for x, y, state in cells:
        for (dx, dy), shift in SHIFT.items():
            neighbourhoods[x - dx, y - dy] += state << shift
    later = ((x, y, law.next_state(around)) for (x, y), around in neighbourhoods.items())
    return frozenset((x, y, state) for x, y, state in later if state)


def history(cells, generations, law):
    """Returns the cells, and each of the next so many generations."""
    states = [frozenset(cells)]
    for _ in range(generations):
        states.append(step(states[-1], law))
    return states


def moved(cells, dx, dy):
    """Moves cells, or bare places (x, y)."""
    return frozenset((x + dx, y + dy, *state) for x, y, *state in cells)


def turned(cells, orientation):
    a, b, c, d = orientation
    return frozenset((a * x + b * y, c * x + d * y, state) for x, y, state in cells)


def from_origin(cells):
    x, y, _ = min(cells)
    return moved(cells, -x, -y)


@functools.cache
def cycle_of(shape, longest, law):
    """Returns (period, dx, dy) if the shape comes back within `longest` generations."""
    x, y, _ = min(shape)
    later = shape
    for period in range(1, longest + 1):
        later = step(later, law)
        if not later:
            return None
        if from_origin(later) == from_origin(shape):
            later_x, later_y, _ = min(later)
            return period, later_x - x, later_y - y
    return None


def clusters(cells, reach=2):
    """Yields the sets of places (x, y) that are joined by steps of at most `reach` in x and y."""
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


def live_neighbourhoods(phase, age, law):
    """Returns, for each place, the nodes in its neighbourhood, each with its state at its SHIFT."""
    found = defaultdict(dict)
    for x, y, state in phase:
        for dx, dy in law.neighbours:
            found[x - dx, y - dy][age, x, y] = state << SHIFT[dx, dy]
    return found


def join_to_prevent_births(partition, crowds, law):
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
            if any(law.next_state(bits) for bits in bits_of_part.values()):
                crowds_by_size[len(bits_of_part)].append(crowd)
        if not crowds_by_size:
            return
        for crowd in crowds_by_size[min(crowds_by_size)]:
            partition.join(crowd)


def parts(cells, cycle, law):
    """Returns the objects in a body with this cycle, or with None the pieces of any cells."""
    period, dx, dy = cycle or (1, 0, 0)
    partition = Partition()
    crowds = []
    for age, phase in enumerate(history(cells, period - 1, law)):
        for (x, y), nodes in live_neighbourhoods(phase, age, law).items():
            is_alive_next = law.next_state(sum(nodes.values()))
            if is_alive_next and cycle:
                # After the last phase comes the first again, displaced.
                child = (age + 1, x, y) if age + 1 < period else (0, x - dx, y - dy)
                partition.join([*nodes, child])
            elif is_alive_next or (age, x, y) in nodes:
                partition.join(nodes)
            elif len(nodes) > 1:
                crowds.append(nodes)
    join_to_prevent_births(partition, crowds, law)

    found = defaultdict(set)
    for x, y, state in cells:
        found[partition.root((0, x, y))].add((x, y, state))
    return {frozenset(part) for part in found.values()}


def encode(places, within=None):
    """Returns a layer of an apgcode. It is measured from the corner of `within`, or its own."""
    places = set(places)
    xs = [x for x, _ in within or places]
    ys = [y for _, y in within or places]
    strips = []
    for top in range(min(ys), max(ys) + 1, 5):
        digits = ""
        for x in range(min(xs), max(xs) + 1):
            digits += DIGITS[sum(1 << row for row in range(5) if (x, top + row) in places)]
        strips.append(digits.rstrip("0"))
    text = "z".join(strips).rstrip("z")
    return re.sub("0+", lambda zeros: gap_code(len(zeros[0])), text) or "0"


def spelling_of(cells, law):
    """Returns the body of an apgcode, for this one phase and orientation."""
    layers = {(x, y): law.layers(state) for x, y, state in cells}
    return "_".join(
        encode([place for place in layers if layers[place] & (1 << layer)], within=layers)
        for layer in range(max(layers.values()).bit_length())
    )


def gap_code(columns):
    """Returns how an apgcode writes so many empty columns."""
    if columns > 39:
        return "yz" + gap_code(columns - 39)
    if columns >= 4:
        return "y" + DIGITS[columns - 4]
    return {1: "0", 2: "w", 3: "x"}[columns]


def code_of(cells, longest, law):
    """Returns the apgcode of one object."""
    period, dx, dy = cycle_of(cells, longest, law)
    spellings = [
        spelling_of(turned(phase, orientation), law)
        for phase in history(cells, period - 1, law)
        for orientation in law.symmetries
    ]
    if dx or dy:
        prefix = f"xq{period}"
    elif period > 1:
        prefix = f"xp{period}"
    else:
        prefix = f"xs{len(cells)}"
    return prefix + "_" + min(spellings, key=lambda text: (len(text), text))


@functools.cache
def objects_in(body, cycle, law):
    """Returns the codes of a body's objects."""
    period, _, _ = cycle
    return [code_of(part, period, law) for part in parts(body, cycle, law)]


def bodies(cells, window, law):
    """Returns each body with its cycle, or None if the cells hold anything else."""
    envelope = {(x, y) for phase in history(cells, window - 1, law) for x, y, _ in phase}
    found = []
    for cluster in clusters(envelope):
        if body := frozenset((x, y, state) for x, y, state in cells if (x, y) in cluster):
            cycle = cycle_of(from_origin(body), window, law)
            if not cycle:
                return None
            found.append((body, cycle))
    return found


def at(body, cycle, age, law):
    """Returns a body so many generations later or earlier, if it is alone."""
    period, dx, dy = cycle
    laps, remainder = divmod(age, period)
    return moved(history(body, remainder, law)[-1], laps * dx, laps * dy)


def fate(cells, rule, near):
    """Returns when the cells settle, their census, and a function that gives any later generation.

    They must have settled by generation `near`. It is not proved that the bodies never meet, but a
    far generation will show if they do. The rule is a law, or one that `law_of` takes.
    """
    law = rule if isinstance(rule, Law) else law_of(rule)
    states = history(cells, near + 64, law)
    for window in (4, 16, 64, 256, 1024, 4096):
        ash = bodies(states[-1], window, law)
        if ash is not None:
            break
        states += history(states[-1], window, law)[1:]
    now = len(states) - 1

    def predicted(generation):
        phases = (at(body, cycle, generation - now, law) for body, cycle in ash)
        return sorted(cell for phase in phases for cell in phase)

    settles_at = now
    while settles_at > 0 and predicted(settles_at - 1) == sorted(states[settles_at - 1]):
        settles_at -= 1
    census = Counter()
    for body, cycle in ash:
        census.update(objects_in(from_origin(body), cycle, law))
    return settles_at, census, predicted

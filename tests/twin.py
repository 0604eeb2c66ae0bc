"""The ash analysis in plain Python, on sets of cells. It shares no code with the library.

It is written for clarity, and follows docs/identify.md and docs/identify-proof.md. A rule is given
as its table of 512 entries.
"""

import functools
from collections import Counter, defaultdict

AROUND = {(i % 3 - 1, i // 3 - 1): 256 >> i for i in range(9)}
DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"


def step(cells, table):
    states = defaultdict(int)
    for x, y in cells:
        for (dx, dy), bit in AROUND.items():
            states[x - dx, y - dy] += bit
    return frozenset(cell for cell, state in states.items() if table[state])


def history(cells, generations, table):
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
    """(period, dx, dy), if it comes back in time."""
    later = shape
    for period in range(1, longest + 1):
        if not (later := step(later, table)):
            return None
        if from_origin(later) == from_origin(shape):
            return period, min(later)[0] - min(shape)[0], min(later)[1] - min(shape)[1]
    return None


def clusters(cells, reach=2):
    rest, span = set(cells), range(-reach, reach + 1)
    while rest:
        cluster = [rest.pop()]
        for x, y in cluster:
            near = rest.intersection([(x + dx, y + dy) for dx in span for dy in span])
            rest -= near
            cluster += near
        yield frozenset(cluster)


def parts(cells, cycle, table):
    """The objects in a body with this cycle, or with None the pieces of any cells."""
    period, dx, dy = cycle or (1, 0, 0)
    phases, above = history(cells, period, table), {}
    matters = {
        offset: bit
        for offset, bit in AROUND.items()
        if offset == (0, 0) or any(table[n] != table[n ^ bit] for n in range(512))
    }

    def find(node):
        while node in above:
            node = above[node]
        return node

    def join(nodes):
        first, *others = {find(node) for node in nodes}
        above.update(dict.fromkeys(others, first))

    crowds = []
    for age, phase in enumerate(phases[:-1]):
        sites = defaultdict(dict)
        for x, y in phase:
            for (ox, oy), bit in matters.items():
                sites[x - ox, y - oy][age, x, y] = bit
        for (x, y), members in sites.items():
            if table[sum(members.values())]:
                child = (age + 1, x, y) if age + 1 < period else (0, x - dx, y - dy)
                join([*members, *[child] * bool(cycle)])
            elif (x, y) in phase:
                join(members)
            elif len(members) > 1:
                crowds.append(members)

    while True:
        in_need = defaultdict(list)
        for members in crowds:
            shares = Counter()
            for node, bit in members.items():
                shares[find(node)] += bit
            if any(table[share] for share in shares.values()):
                in_need[len(shares)].append(members)
        if not in_need:
            break
        for members in in_need[min(in_need)]:
            join(members)

    found = defaultdict(set)
    for x, y in cells:
        found[find((0, x, y))].add((x, y))
    return {frozenset(part) for part in found.values()}


def encode(cells):
    """The body of an apgcode, for this one phase and orientation."""
    cells = set(cells)
    (left, *_, right), (top, *_, bottom) = (sorted(2 * axis) for axis in zip(*cells, strict=True))
    text = "z".join(
        "".join(
            DIGITS[sum(1 << row for row in range(5) if (x, y + row) in cells)]
            for x in range(left, right + 1)
        ).rstrip("0")
        for y in range(top, bottom + 1, 5)
    )
    text = text.replace("0" * 39, "yz")
    for zeros in range(38, 3, -1):
        text = text.replace("0" * zeros, "y" + (DIGITS[zeros - 4] if zeros > 4 else "#"))
    return text.replace("000", "x").replace("00", "w").replace("#", "0")


@functools.cache
def objects_in(body, cycle, table, symmetries):
    """The codes of a body's objects."""
    codes = []
    for part in parts(body, cycle, table):
        period, dx, dy = cycle_of(part, cycle[0], table)
        spellings = [
            encode((a * x + b * y, c * x + d * y) for x, y in phase)
            for phase in history(part, period - 1, table)
            for a, b, c, d in symmetries
        ]
        kind = f"q{period}" if dx or dy else f"p{period}" if period > 1 else f"s{len(part)}"
        codes.append(f"x{kind}_{min(spellings, key=lambda text: (len(text), text))}")
    return codes


def bodies(cells, window, table):
    """Each with its cycle, if the cells are nothing else."""
    envelope = frozenset().union(*history(cells, window - 1, table))
    found = [body for cluster in clusters(envelope) if (body := cluster & cells)]
    cycles = [cycle_of(from_origin(body), window, table) for body in found]
    return list(zip(found, cycles, strict=True)) if all(cycles) else None


def at(body, cycle, age, table):
    """A body so many generations later or earlier, if it is alone."""
    laps, rest = divmod(age, cycle[0])
    return moved(history(body, rest, table)[-1], laps * cycle[1], laps * cycle[2])


def fate(cells, rule, near):
    """When the cells settle, their census, and a function that gives any later generation. They
    must have settled by generation `near`.

    It does not prove that the bodies never meet, but a far generation will show if they do.
    """
    table, states = rule.table, history(cells, near + 64, rule.table)
    for window in (4, 16, 64, 256, 1024, 4096):
        if (ash := bodies(states[-1], window, table)) is not None:
            break
        states += history(states[-1], window, table)[1:]
    now = len(states) - 1

    def foreseen(generation):
        phases = (at(body, cycle, generation - now, table) for body, cycle in ash)
        return sorted(cell for phase in phases for cell in phase)

    mismatches = (t for t in reversed(range(now)) if foreseen(t) != sorted(states[t]))
    census = Counter(
        code
        for body, cycle in ash
        for code in objects_in(from_origin(body), cycle, table, rule.symmetries)
    )
    return next(mismatches, -1) + 1, census, foreseen

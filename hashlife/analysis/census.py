"""The objects in a periodic body: a bi-block is two blocks, but a beacon is one beacon."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable

from ..pattern import Pattern
from .budget import Budget
from .naming import census_code
from .periods import Cycle, least_cycle
from .transitions import CENTRE_BIT, Cell, neighbourhood, outcomes

# A body with more cells than this, summed over its period, counts as one object.
_MOST_CELL_GENERATIONS = 250_000

# A live cell at an age within the period.
_Event = tuple[int, int, int]


def census(bodies: Iterable[tuple[Pattern, Cycle, int]], budget: Budget) -> dict[str, int]:
    """Counts by apgcode, commonest first, given each body's least cycle and number of copies."""
    counts: Counter[str] = Counter()
    for body, cycle, copies in bodies:
        for part, number in Counter(_parts(body, cycle, budget)).items():
            own_cycle = cycle if part is body else least_cycle(part, cycle, budget)
            counts[census_code(part, own_cycle, budget)] += copies * number
    return dict(sorted(counts.items(), key=lambda item: (-item[1], len(item[0]), item[0])))


class _Partition:
    """Disjoint sets of events."""

    def __init__(self) -> None:
        self._parents: dict[_Event, _Event] = {}

    def root(self, event: _Event) -> _Event:
        while (parent := self._parents.get(event, event)) != event:
            self._parents[event] = event = self._parents.get(parent, parent)
        return event

    def join(self, events: Iterable[_Event]) -> None:
        first, *others = {self.root(event) for event in events}
        for other in others:
            self._parents[other] = first


def _parts(body: Pattern, cycle: Cycle, budget: Budget) -> list[Pattern]:
    """Splits a body into parts that each run alone just as they do together.

    Cells belong together if they touch, if they cause a birth, or if one holds back a birth that
    the other would cause.
    """
    if body.population * cycle.period > _MOST_CELL_GENERATIONS:
        return [body]
    table, offsets = outcomes(body.rule), neighbourhood(body.rule)
    partition = _Partition()
    crowds: list[dict[_Event, int]] = []
    phase = body
    for age in range(cycle.period):
        around: defaultdict[Cell, dict[_Event, int]] = defaultdict(dict)
        for x, y in phase:
            for (dx, dy), bit in offsets.items():
                around[x - dx, y - dy][age, x, y] = bit
        for (x, y), crowd in around.items():
            state = sum(crowd.values())
            if table[state]:
                wraps = age + 1 == cycle.period
                child = (0, x - cycle.dx, y - cycle.dy) if wraps else (age + 1, x, y)
                partition.join([child, *crowd])
            elif state & CENTRE_BIT:
                partition.join(crowd)
            elif len(crowd) > 1:
                crowds.append(crowd)
        phase = budget.advance(phase, 1)

    def shares(crowd: dict[_Event, int]) -> Counter[_Event]:
        states: Counter[_Event] = Counter()
        for event, bit in crowd.items():
            states[partition.root(event)] += bit
        return states

    # Where just two parts meet there is no choice of whom to join, so those go first.
    while needy := [
        states for states in map(shares, crowds) if any(table[state] for state in states.values())
    ]:
        budget.check()
        fewest = min(map(len, needy))
        for states in needy:
            if len(states) == fewest:
                partition.join(states)

    parts = defaultdict(list)
    for x, y in body:
        parts[partition.root((0, x, y))].append((x, y))
    if len(parts) == 1:
        return [body]
    return [
        Pattern.from_cells(
            [(x - cells[0][0], y - cells[0][1]) for x, y in cells], body.rule, engine=body.engine
        )
        for cells in parts.values()
    ]

"""What makes a pattern grow: its guns, puffers and rakes, and what each adds in a period."""

import math
from collections import defaultdict
from fractions import Fraction
from typing import Any, NamedTuple

from ...boxes import widened
from ...prediction.effort import one_note
from ...prediction.figures.contents import contents_of
from ...prediction.figures.figure import Ages, Figure
from ...prediction.figures.geometry import Velocity
from ...prediction.figures.independent import independent_parts
from ...prediction.figures.search import find_figure
from ...prediction.results import Machine, Mechanism
from ...rule import Rule
from ...support.budget import Budget
from ...support.scheduler import finished
from ...support.wording import brief
from ...tree.ash import Kind
from ...tree.cycles import Cycle
from ..objects.census import commonest_first
from ..objects.names import family_name, speed_text
from .breeders import areas_of, explained_areas

NO_MECHANISM = "no engine was found to account for it"
_UNCOUNTED = "its trail is all of a piece, or too intricate to be counted as objects"

# An engine may hold a few cells that take longer to come back than its output does, such as a boat
# that is made and removed by turns. They do not count towards its period if they are at most this
# share of the cells within this distance of them.
_MOST_LAGGING, _THEREABOUTS = Fraction(1, 8), 32

Rates = dict[Kind, Fraction]
"""Objects made in a generation."""


class _Engine(NamedTuple):
    velocity: Velocity
    period: int
    output: Rates | None
    """None if it could not be counted."""


def explained(figure: Figure, budget: Budget) -> dict[str, Any]:
    """The fields of an `Identity` that say what makes the pattern grow."""
    if areas := areas_of(figure, budget):
        return explained_areas(figure, areas, budget)
    notes: list[str] = []
    engines = [each for part in _parts(figure, budget) for each in _engines(part, notes, budget)]
    if not engines:
        return {"note": one_note(*notes, NO_MECHANISM)}
    rule = figure.ages.pattern.rule
    kinds = [kind for engine in engines for kind in engine.output or ()]
    return vars(_mechanism(engines, rule)) | {
        "engines": tuple(_mechanism([each], rule) for each in engines) if engines[1:] else None,
        "object_names": {code: name for code, cycle in kinds if (name := family_name(cycle, rule))},
        "note": one_note(*notes),
    }


def _parts(figure: Figure, budget: Budget) -> list[Figure]:
    ages, age = figure.ages, figure.age
    parts = independent_parts(ages.pattern, age, budget)
    if len(parts) > 1:
        figures = [finished(find_figure(Ages(part), age, budget)) for part in parts]
        if None not in figures:
            return list(filter(None, figures))
    return [figure]


def _engines(figure: Figure, notes: list[str], budget: Budget) -> list[_Engine]:
    """The heads that make objects, and that no trail runs into. A fuse, say, is no engine."""
    made: defaultdict[Velocity, Rates] = defaultdict(lambda: defaultdict(Fraction))
    fed: set[Velocity] = set()
    uncounted: set[Velocity] = set()
    for trail in figure.edges:
        contents = contents_of(figure, trail, budget)
        if contents is None:
            notes.append(_UNCOUNTED)
            fastest = max(head.dot(head) for head in trail)
            uncounted |= {head for head in trail if head.dot(head) == fastest}
        for kind, rate in (contents or {}).items():
            # An object that keeps pace with one end of its trail was made at the other.
            share = trail.share_of(Velocity(*kind.cycle.velocity))
            for head, part in zip(trail, (share, 1 - share), strict=True):
                made[head][kind] += part * rate
                fed |= {head} if part < 0 else set()

    makers = {head for head, rates in made.items() if max(rates.values()) > 0}
    sources = makers - fed | uncounted or makers
    for head in sorted(fed - sources):
        if any(made[head].values()):
            cycle = Cycle(figure.period, *head.travel(figure.period))
            speed = cycle.moves and speed_text(cycle, figure.ages.pattern.rule)
            place = f"travels at {speed}" if speed else "stays where it is"
            notes.append(f"its output goes on to feed a reaction that {place}")
    outputs = {head: {k: n for k, n in made[head].items() if n > 0} for head in sources - uncounted}
    return [_Engine(v, _period(figure, v, notes, budget), outputs.get(v)) for v in sorted(sources)]


def _period(figure: Figure, engine: Velocity, notes: list[str], budget: Budget) -> int:
    middles = [trail.at(Fraction(1, 2)) for trail in figure.edges if engine in trail]
    cells = figure.ages.at(figure.age, budget)

    def nearly_recurs(head: Velocity, period: int) -> bool:
        lagging = figure.changes(head, head, period, budget)
        if not (box := lagging.bounding_box()):
            return True
        around = cells.cropped(widened(box, _THEREABOUTS))
        return lagging.population() <= _MOST_LAGGING * around.population() and not any(
            figure.changes(middle, head, period, budget) for middle in middles
        )

    whole = figure.least_period([engine], None, budget)
    period = figure._replace(period=whole).least_period([engine], nearly_recurs, budget)
    if period < whole:
        notes.append(f"a few cells of the engine come back only after {brief(whole)} generations")
    return period


def _mechanism(engines: list[_Engine], rule: Rule) -> Mechanism:
    """Of one engine, or of several over their common period."""
    period = math.lcm(*(engine.period for engine in engines))
    velocities = {engine.velocity for engine in engines}
    cycle = Cycle(period, *velocities.pop().travel(period)) if len(velocities) == 1 else None
    is_counted = all(engine.output is not None for engine in engines)

    def added(are_ships: bool) -> dict[str, int] | None:
        counts: defaultdict[str, Fraction] = defaultdict(Fraction)
        for engine in engines if is_counted else ():
            for kind, rate in (engine.output or {}).items():
                if kind.cycle.moves == are_ships:
                    counts[kind.code] += rate * period
        return commonest_first({code: round(count) for code, count in counts.items()}) or None

    emits, leaves = added(are_ships=True), added(are_ships=False)
    machine: Machine = "rake" if is_counted and not leaves else "puffer"
    if len(engines) > 1 or not cycle:
        machine = "several"
    elif not cycle.moves:
        machine = "gun"
    speed = speed_text(cycle, rule) if cycle and cycle.moves else None
    return Mechanism(machine, period, cycle and (cycle.dx, cycle.dy), speed, emits, leaves)

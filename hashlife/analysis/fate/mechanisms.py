"""What makes a pattern grow: its guns, puffers and rakes, and what each adds in a period.

At a great age, a growing pattern has a *figure* of corners and trails. A *corner* is a part that
keeps a steady velocity and repeats, such as a gun or the first glider of its stream. A *trail* is
the line of cells between two corners. The figure swells evenly with age, so a corner, or any other
place in it, is given as the `Velocity` with which it moves away from the start.

The objects in each trail are counted, and are credited to the corners at the trail's ends. A corner
that makes objects, and uses none up, is an *engine*.
"""

import dataclasses
import math
from collections import defaultdict
from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

from ...boxes import widened
from ...errors import LimitError
from ...prediction.effort import GivenUp, RanOut, Reason
from ...prediction.figures.contents import contents_of
from ...prediction.figures.figure import Ages, Figure
from ...prediction.figures.geometry import Velocity
from ...prediction.figures.independent import independent_parts
from ...prediction.figures.search import find_figure
from ...rule import Rule
from ...support.arithmetic import least_period
from ...support.budget import AllowanceSpent, Budget
from ...support.scheduler import finished
from ...support.wording import brief
from ...tree.ash import ObjectKind
from ...tree.ash_calls import ASH_NEEDS
from ..identity import Machine, Mechanism
from ..objects.census import commonest_first
from ..objects.names import family_name
from .breeders import areas_of, explain_areas
from .explanation import Explanation, Unexplained, mechanism_of, speed_of

# An engine may hold a few cells that take longer to come back than its output does, such as a boat
# that is made and removed by turns. These *lagging* cells do not count towards its period if they
# are at most this fraction of all the cells that lie within this distance of their bounding box.
_MOST_LAGGING = Fraction(1, 8)
_LAGGING_DISTANCE = 32

_Rates = dict[ObjectKind, Fraction]
"""How many objects of each kind are made in a generation."""


class _Engine(NamedTuple):
    velocity: Velocity
    period: int
    output: _Rates | None
    """What it makes, or None if that could not be counted."""


class _Production(NamedTuple):
    """What the corners of a figure do to the trails between them."""

    made: dict[Velocity, _Rates]
    """What each corner adds. A rate is negative where the corner uses objects up."""
    fed: set[Velocity]
    """The corners that some object runs into."""
    uncounted: set[Velocity]
    """The faster end of each trail whose objects could not be counted."""


def explain(figure: Figure, budget: Budget) -> Explanation:
    """What makes the pattern of this figure grow. If the budget runs out, a note says so."""
    if not figure.ages.pattern.rule.has(ASH_NEEDS):
        return Explanation(notes=(Unexplained.NOT_SOUGHT,))
    try:
        with budget.binding():
            # A figure with filled areas is a breeder's or a spacefiller's.
            if areas := areas_of(figure, budget):
                return explain_areas(figure, areas, budget)
            return _explain_trails(figure, budget)
    except AllowanceSpent:
        return Explanation(notes=(GivenUp("the mechanism"),))
    except LimitError as error:
        return Explanation(notes=(RanOut(error, "the mechanism was found"),))


def _explain_trails(figure: Figure, budget: Budget) -> Explanation:
    """Explains a figure that has only trails, by the engines that make them."""
    engines: list[_Engine] = []
    notes: list[Reason | str] = []
    for part in _figures_of_parts(figure, budget):
        engines_of_part, notes_of_part = _engines_of(part, budget)
        engines += engines_of_part
        notes += notes_of_part
    if not engines:
        return Explanation(notes=(*notes, Unexplained.NO_ENGINE))

    rule = figure.ages.pattern.rule
    several = None
    if len(engines) > 1:
        several = tuple(_mechanism([engine], rule) for engine in engines)
    return Explanation(
        whole=_mechanism(engines, rule),
        engines=several,
        object_names=_family_names(engines, rule),
        notes=tuple(notes),
    )


def _figures_of_parts(figure: Figure, budget: Budget) -> list[Figure]:
    """A figure for each part of the pattern that runs alone just as it does with the rest.

    If no figure is found for one of the parts, the list holds only the figure of the whole.
    """
    parts = independent_parts(figure.ages.pattern, figure.age, budget)
    if len(parts) == 1:
        return [figure]
    found = [finished(find_figure(Ages(part), figure.age, budget)) for part in parts]
    figures = [each for each in found if each is not None]
    return figures if len(figures) == len(parts) else [figure]


def _engines_of(figure: Figure, budget: Budget) -> tuple[list[_Engine], list[Reason | str]]:
    """The engines of a figure, and notes on them.

    A corner that is fed by a trail, as a burning fuse is, does not count as an engine.
    """
    made, fed, uncounted = _production(figure, budget)
    makers = {corner for corner, rates in made.items() if max(rates.values()) > 0}
    # The sources are the corners that count as engines. Where a trail could not be counted, its
    # faster end is taken to be one.
    sources = (makers - fed) | uncounted
    if not sources:
        sources = makers  # They all feed one another.

    notes: list[Reason | str] = []
    if uncounted:
        notes.append(Unexplained.UNCOUNTED)
    for corner in sorted(fed - sources):
        if any(made[corner].values()):
            notes.append(_note_on_reaction(figure, corner))

    engines = []
    for corner in sorted(sources):
        exact_period = _exact_period(figure, corner, budget)
        period = _period_of_output(figure, corner, exact_period, budget)
        if period < exact_period:
            generations = brief(exact_period)
            notes.append(
                f"a few cells of the engine come back only after {generations} generations"
            )
        output = None
        if corner not in uncounted:
            output = {kind: rate for kind, rate in made[corner].items() if rate > 0}
        engines.append(_Engine(corner, period, output))
    return engines, notes


def _production(figure: Figure, budget: Budget) -> _Production:
    made: defaultdict[Velocity, _Rates] = defaultdict(lambda: defaultdict(Fraction))
    fed: set[Velocity] = set()
    uncounted: set[Velocity] = set()
    for trail in figure.edges:
        contents = contents_of(figure, trail, budget)
        if contents is None:
            # A trail is the pair of its corners, and `corner.dot(corner)` is a squared speed.
            fastest = max(corner.dot(corner) for corner in trail)
            uncounted.update(corner for corner in trail if corner.dot(corner) == fastest)
            continue
        for kind, rate in contents.items():
            # `fraction` is 0 if the objects keep pace with the trail's start, and 1 if they keep
            # pace with its end. Such objects were all made at the opposite end. In general, each
            # end is credited by how fast the objects leave it. An end that they approach gets a
            # negative credit, because it uses them up.
            fraction = trail.fraction_at(Velocity(*kind.cycle.velocity))
            for corner, credit in ((trail.start, fraction), (trail.end, 1 - fraction)):
                made[corner][kind] += credit * rate
                if credit < 0:
                    fed.add(corner)
    return _Production(made, fed, uncounted)


def _note_on_reaction(figure: Figure, corner: Velocity) -> str:
    """The note on a corner that an engine's output runs into."""
    speed = speed_of(corner, figure.period, figure.ages.pattern.rule)
    motion = f"travels at {speed}" if speed else "stays where it is"
    return f"its output goes on to feed a reaction that {motion}"


def _exact_period(figure: Figure, engine: Velocity, budget: Budget) -> int:
    """The least period in which an engine comes back exactly, with the near ends of its trails."""

    def recurs(period: int) -> bool:
        # `changes(place, velocity, period)` gives the cells around a place that differ a period
        # later, as seen from a frame that moves at that velocity. Here the engine gives both.
        return not figure.changes(engine, engine, period, budget)

    return _least_period(engine, figure.period, recurs, budget)


def _period_of_output(figure: Figure, engine: Velocity, exact_period: int, budget: Budget) -> int:
    """The least period in which an engine's trails, and all but a few of its cells, come back."""
    middles = [trail.at(Fraction(1, 2)) for trail in figure.edges if engine in trail]
    cells = figure.ages.at(figure.age, budget)

    def nearly_recurs(period: int) -> bool:
        lagging = figure.changes(engine, engine, period, budget)
        box = lagging.bounding_box()
        if not box:
            return True
        around = cells.cropped(widened(box, _LAGGING_DISTANCE))
        if lagging.population() > _MOST_LAGGING * around.population():
            return False
        return not any(figure.changes(middle, engine, period, budget) for middle in middles)

    return _least_period(engine, exact_period, nearly_recurs, budget)


def _least_period(
    engine: Velocity, multiple: int, is_period: Callable[[int], bool], budget: Budget
) -> int:
    """The least divisor of `multiple` that is a period, and moves the engine by whole cells."""
    unit = engine.denominator  # The fewest generations in which it moves by whole cells.
    return unit * least_period(multiple // unit, lambda units: is_period(units * unit), budget)


def _mechanism(engines: list[_Engine], rule: Rule) -> Mechanism:
    """The mechanism of one engine, or that of several over their common period."""
    period = math.lcm(*(engine.period for engine in engines))
    velocity = engines[0].velocity
    is_one_velocity = all(engine.velocity == velocity for engine in engines)

    outputs = [engine.output for engine in engines if engine.output is not None]
    is_counted = len(outputs) == len(engines)
    # An engine *emits* ships, and *leaves* objects that stay where they are.
    emits = None
    leaves = None
    if is_counted:
        emits = _added_in(period, outputs, of_ships=True)
        leaves = _added_in(period, outputs, of_ships=False)

    machine: Machine
    if len(engines) > 1:
        machine = "several"
    elif velocity.speed == 0:
        machine = "gun"
    elif is_counted and not leaves:
        machine = "rake"
    else:
        machine = "puffer"
    mechanism = mechanism_of(machine, period, velocity if is_one_velocity else None, rule)
    return dataclasses.replace(mechanism, emits=emits, leaves=leaves)


def _added_in(period: int, outputs: list[_Rates], *, of_ships: bool) -> dict[str, int] | None:
    """The ships, or else the other objects, that are made in a period, by apgcode."""
    counts: defaultdict[str, Fraction] = defaultdict(Fraction)
    for output in outputs:
        for kind, rate in output.items():
            if kind.cycle.moves == of_ships:
                counts[kind.code] += rate * period
    return commonest_first({code: round(count) for code, count in counts.items()}) or None


def _family_names(engines: list[_Engine], rule: Rule) -> dict[str, str]:
    """Names, by apgcode, for any output that is recognised by its cycle, as a Cordership is."""
    names = {}
    for engine in engines:
        for kind in engine.output or {}:
            if name := family_name(kind.cycle, rule):
                names[kind.code] = name
    return names

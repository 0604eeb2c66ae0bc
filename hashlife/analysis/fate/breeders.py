r"""What fills an area: a spacefiller's agar, or the output of the engines that a breeder lays.

At a great age, a growing pattern has a *figure* of corners, with edges between them. A *corner* is
a part that keeps a steady velocity and repeats. The figure swells evenly with age, so each place in
it is given as the `Velocity` with which it moves away from the start. Cells *keep pace* with a
corner if they have its velocity.

An *area* is a triangle of the figure that is filled with cells, and is given by the velocity of its
centre. An *engine* is a gun, puffer or rake. This is a breeder's area:

first engine +-----------------+ breeder       The engines lie along one edge, and keep pace with
              \  . . . . . . /                 one end of that edge. The breeder is at the other
                \ . . . . /                    end. What the engines make keeps pace with the
                  \ . . /                      corner opposite.
                     +  first glider
"""

import dataclasses
import math
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from ...prediction.figures.figure import Figure
from ...prediction.figures.geometry import SAMPLED_FRACTIONS, Trail, Velocity
from ...prediction.figures.search import period_at
from ...prediction.figures.triangles import triangles_of
from ...support.budget import Budget
from ...support.scheduler import finished
from ...tree.arrays import to_cells
from ...tree.clusters import cluster_labels
from ...tree.quadtree import Tree
from ...tree.states import occupied
from ..identity import Machine, Mechanism
from .explanation import Explanation, Unexplained, mechanism_of

# An area counts as an agar if one cluster of cells reaches across a square of this radius.
_AGAR_RADIUS = 64

# A sample of cells is taken to keep pace with a corner if more than this fraction of them come back
# as if moving with it.
_LEAST_KEEPING_PACE = 0.3

# That sample is a square, whose radius is at most this plus the pattern's longer side at age 0.
_SAMPLE_RADIUS = 2048

# Most ships and oscillators have a period that divides 4. The one common exception is the switch
# engine, which moves at c/12 and is in many breeders.
_COMMON_PERIOD = 4
_SWITCH_ENGINE_DENOMINATOR = 12
_SWITCH_ENGINE_PERIOD = 96

# A velocity's *denominator* is the fewest generations in which it goes a whole number of cells, so
# it divides the period. A corner with a greater one than this is not tried, as its period is long.
_GREATEST_DENOMINATOR = _SWITCH_ENGINE_PERIOD


class _Row(NamedTuple):
    """A row of engines along one edge of an area."""

    breeder: Velocity
    """The corner that lays the engines."""
    engine: Mechanism
    laid_every: int
    """The generations from one engine to the next."""


def areas_of(figure: Figure, budget: Budget) -> list[Velocity]:
    """The centre of each of the figure's triangles that is filled."""
    cells = figure.ages.at(figure.age, budget)
    areas = []
    for triangle in triangles_of(figure, budget):
        # Each point of the triangle is given as how far it goes in the figure's period. So the mean
        # of the three is divided by that period, to make a velocity.
        centre = Velocity(
            Fraction(sum(x for x, _ in triangle), 3 * figure.period),
            Fraction(sum(y for _, y in triangle), 3 * figure.period),
        )
        if cells.cropped(figure.square_at(centre)):
            areas.append(centre)
    return areas


def explain_areas(figure: Figure, areas: list[Velocity], budget: Budget) -> Explanation:
    """The spacefiller or the breeder that fills these areas."""
    if all(_is_agar(figure, area, budget) for area in areas):
        return Explanation(_spacefiller(figure))

    rows: set[_Row] = set()
    for area in areas:
        rows.update(_rows_that_fill(figure, area, budget))
    breeders = {row.breeder for row in rows}
    rule = figure.ages.pattern.rule
    if len(breeders) != 1:
        whole = mechanism_of("breeder", figure.period, velocity=None, rule=rule)
        return Explanation(whole, notes=(Unexplained.NO_BREEDER,))

    [breeder] = breeders
    breeder_period = figure.corners[breeder]
    whole = mechanism_of("breeder", breeder_period, breeder, rule)
    if len(rows) > 1:
        return Explanation(whole)  # The rows differ, so no one engine can be named as what it lays.
    [row] = rows
    return Explanation(whole, lays=row.engine, lays_every=row.laid_every)


def _spacefiller(figure: Figure) -> Mechanism:
    """A spacefiller has the speed of its fastest corner. It spreads, so it has no displacement."""
    corner = max(figure.corners, key=lambda corner: corner.speed)
    corner_period = figure.corners[corner]
    fastest = mechanism_of("spacefiller", corner_period, corner, figure.ages.pattern.rule)
    return dataclasses.replace(fastest, period=figure.period, displacement=None)


def _is_agar(figure: Figure, area: Velocity, budget: Budget) -> bool:
    """Whether one cluster of cells reaches right across a sample of the area."""
    square = figure.ages.square_at(area, figure.age, _AGAR_RADIUS)
    sample = occupied(figure.ages.at(figure.age, budget).cropped(square))
    if not sample:
        return False
    cells = to_cells(sample.shifted(-square.x, -square.y), max_size=None)
    labels = cluster_labels(sample.store, cells, budget)
    # `cells` has a row (x, y) for each cell, and `labels` has a number for that cell's cluster.
    largest_cluster = cells[labels == np.bincount(labels).argmax()]
    span = int(np.ptp(largest_cluster, axis=0).max())
    return span >= 2 * _AGAR_RADIUS - 2  # The outermost line of cells on each side may be empty.


def _rows_that_fill(figure: Figure, area: Velocity, budget: Budget) -> list[_Row]:
    """The rows of engines that may be making what is in an area."""
    # The area is filled with the engines' output, so this finds the velocity of that output.
    output = _corner_kept_pace_with(figure, area, list(figure.corners), budget)
    if output is None:
        return []
    rows = []
    for edge in figure.edges:
        # The output moves away from the engines' edge, so its corner is on the area's side.
        # `side_of` has opposite signs on the two sides of an edge.
        is_on_same_side = edge.side_of(output) * edge.side_of(area) > 0
        if is_on_same_side and (row := _row_along(figure, edge, output, budget)):
            rows.append(row)
    return rows


def _row_along(figure: Figure, edge: Trail, output: Velocity, budget: Budget) -> _Row | None:
    """The row of engines on an edge, if it has one. `output` is the velocity of what they make."""
    in_line = [corner for corner in figure.corners if edge.is_in_line_with(corner)]
    # This place is part of the way along, where no other edge is likely to pass by chance.
    place = edge.at(SAMPLED_FRACTIONS[0])
    engine = _corner_kept_pace_with(figure, place, in_line, budget, ignored=output)
    if engine is None:
        return None

    def distance_from_engine(corner: Velocity) -> Fraction:
        return abs(edge.fraction_at(corner) - edge.fraction_at(engine))

    breeder = max(in_line, key=distance_from_engine)
    # Seen from an engine, the row repeats with that engine's period. Seen from the breeder, it
    # repeats whenever another engine has been laid.
    period = finished(period_at(figure, place, engine, budget))
    laid_every = finished(period_at(figure, place, breeder, budget))
    if not (period and laid_every):
        return None
    machine = _machine_for(engine, output)
    mechanism = mechanism_of(machine, period, engine, figure.ages.pattern.rule)
    return _Row(breeder, mechanism, laid_every)


def _machine_for(engine: Velocity, output: Velocity) -> Machine:
    if engine.speed == 0:
        return "gun"
    return "puffer" if output.speed == 0 else "rake"


def _corner_kept_pace_with(
    figure: Figure,
    place: Velocity,
    corners: list[Velocity],
    budget: Budget,
    ignored: Velocity | None = None,
) -> Velocity | None:
    """Which of these corners the most cells around a place keep pace with, if enough of them do.

    Args:
        ignored: the cells that keep pace with this velocity are left out.
    """
    figure = figure._replace(radius=min(figure.radius, _SAMPLE_RADIUS + figure.ages.size))
    cells = occupied(figure.cells_at(place, budget))
    if ignored is not None:
        cells = _out_of_step(figure, place, cells, ignored, budget)
    # For each corner, this counts the cells that do not keep pace with it.
    misses = {
        corner: _out_of_step(figure, place, cells, corner, budget).population()
        for corner in corners
        if corner.denominator <= _GREATEST_DENOMINATOR
    }
    if not misses:
        return None
    best = min(misses, key=lambda corner: misses[corner])
    return best if misses[best] < (1 - _LEAST_KEEPING_PACE) * cells.population() else None


def _out_of_step(
    figure: Figure, place: Velocity, cells: Tree, corner: Velocity, budget: Budget
) -> Tree:
    """Returns those of the given cells that do not come back as if they moved with a corner.

    The cells are a two-state tree, from around `place`. They are compared after the period that is
    likely at the corner's velocity. If two periods are likely, the one that brings back more cells
    is used.
    """
    periods = [math.lcm(corner.denominator, _COMMON_PERIOD)]
    if corner.denominator == _SWITCH_ENGINE_DENOMINATOR:
        periods.insert(0, _SWITCH_ENGINE_PERIOD)
    changed = (
        occupied(figure.changes(place, corner, period, budget)) & cells for period in periods
    )
    return min(changed, key=Tree.population)

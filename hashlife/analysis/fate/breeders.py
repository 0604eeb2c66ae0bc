r"""What fills an area: a spacefiller's agar, or the output of the engines that a breeder lays.

first engine +-----------------+ breeder       The engines lie along one edge of the area, and
              \  . . . . . . /                 keep pace with one end of it. The breeder is at
                \ . . . . /                    the other end. What they make keeps pace with
                  \ . . /                      the corner opposite.
                     +  first glider
"""

import math
from fractions import Fraction
from typing import Any

import numpy as np

from ...prediction.figures.figure import Figure
from ...prediction.figures.geometry import Velocity
from ...prediction.figures.search import window_period
from ...prediction.figures.triangles import triangles_of
from ...prediction.results import Machine, Mechanism
from ...support.budget import Budget
from ...support.scheduler import finished
from ...tree.arrays import to_cells
from ...tree.clusters import cluster_labels
from ...tree.cycles import Cycle
from ...tree.quadtree import Tree
from ..objects.names import speed_text

# An agar is all of a piece across a window of this radius.
_AGAR_RADIUS = 64

# Cells are taken to keep pace with a corner if at least this share come back as it would have them.
_LEAST_SHARE = 0.3
_SAMPLE_RADIUS = 2048


def areas_of(figure: Figure, budget: Budget) -> list[Velocity]:
    """A point inside each filled triangle."""
    cells, thirds = figure.ages.at(figure.age, budget), 3 * figure.period
    middles = (
        Velocity(*(Fraction(sum(axis), thirds) for axis in zip(*each, strict=True)))
        for each in triangles_of(figure, budget)
    )
    return [at for at in middles if cells.cropped(figure.window(at))]


def explained_areas(figure: Figure, areas: list[Velocity], budget: Budget) -> dict[str, Any]:
    if all(_is_agar(figure, area, budget) for area in areas):
        fastest = max(figure.corners, key=lambda corner: max(map(abs, corner)))
        speed = _engine(figure, "spacefiller", fastest, figure.corners[fastest]).speed
        return {"mechanism": "spacefiller", "period": figure.period, "speed": speed}
    found = {each for area in areas for each in _breeders(figure, area, budget)}
    if len(breeders := {breeder for breeder, _, _ in found}) != 1:
        note = "it was not told which part makes the engines"
        return {"mechanism": "breeder", "period": figure.period, "note": note}
    [breeder] = breeders
    details = vars(_engine(figure, "breeder", breeder, figure.corners[breeder])).copy()
    if len(found) == 1:
        [(_, details["lays"], details["lays_every"])] = found
    return details


def _engine(figure: Figure, machine: Machine, velocity: Velocity, period: int) -> Mechanism:
    cycle = Cycle(period, *velocity.travel(period))
    speed = speed_text(cycle, figure.ages.pattern.rule) if cycle.moves else None
    return Mechanism(machine, period, (cycle.dx, cycle.dy), speed, None, None)


def _is_agar(figure: Figure, area: Velocity, budget: Budget) -> bool:
    window = figure.ages.window(area, figure.age, _AGAR_RADIUS)
    if not (sample := figure.ages.at(figure.age, budget).cropped(window)):
        return False
    cells = to_cells(sample.shifted(-window.x, -window.y), None)
    labels = cluster_labels(sample.store, cells, budget)
    largest = cells[labels == np.bincount(labels).argmax()]
    return bool(np.ptp(largest, axis=0).max() >= 2 * _AGAR_RADIUS - 2)


def _breeders(
    figure: Figure, area: Velocity, budget: Budget
) -> list[tuple[Velocity, Mechanism, int]]:
    """For each row of engines that may make what is in an area: the corner that lays them, what
    they are, and how often one is laid."""
    made, found = _pace(figure, area, list(figure.corners), None, budget), []
    for edge in figure.edges if made else ():
        if not made or edge.side_of(made) * edge.side_of(area) <= 0:
            continue
        in_line = [corner for corner in figure.corners if not edge.side_of(corner)]
        middle = edge.at(Fraction(34, 89))
        if not (laid := _pace(figure, middle, in_line, made, budget)):
            continue
        breeder = max(in_line, key=lambda corner: abs(edge.share_of(corner) - edge.share_of(laid)))
        period, every = (
            finished(window_period(figure, middle, v, budget)) for v in (laid, breeder)
        )
        machine: Machine = "gun" if not any(laid) else "rake" if any(made) else "puffer"
        if period and every:
            found.append((breeder, _engine(figure, machine, laid, period), every))
    return found


def _pace(
    figure: Figure, place: Velocity, corners: list[Velocity], other: Velocity | None, budget: Budget
) -> Velocity | None:
    """The corner that most cells at a place keep pace with over a few generations, leaving out
    those that keep pace with some other."""
    figure = figure._replace(radius=min(figure.radius, _SAMPLE_RADIUS + figure.ages.size))

    def laggards(corner: Velocity) -> Tree:
        # Most ships and oscillators have a period that divides 4, and a switch engine has 96.
        periods = {math.lcm(corner.beat, 4), *[96] * (corner.beat == 12)}
        changes = (figure.changes(place, corner, period, budget) & cells for period in periods)
        return min(changes, key=Tree.population)

    cells = figure.ages.at(figure.age, budget).cropped(figure.window(place))
    cells = laggards(other) if other else cells
    counts = {corner: laggards(corner).population() for corner in corners if corner.beat <= 96}
    best = min(counts, key=counts.__getitem__, default=None)
    return best if best and counts[best] < (1 - _LEAST_SHARE) * cells.population() else None

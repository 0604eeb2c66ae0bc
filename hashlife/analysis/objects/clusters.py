"""Cells that stand close enough to share a neighbour."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...support.budget import check_deadline

# Cells further apart than this, in x or in y, are never in one neighbourhood.
REACH = 2

# The memory that grouping takes, for each cell or run of an envelope.
BYTES_PER_CLUSTERED_CELL = 350


def clusters(cells: NDArray[Any], envelope: NDArray[Any]) -> list[NDArray[Any]]:
    """The cells, grouped by the connected part of the envelope that each lies in.

    Both are N×2 arrays in reading order, and so is each group. The largest group comes first.
    """
    return sorted(grouped(cells, cluster_labels(cells, envelope)), key=len, reverse=True)


def cluster_labels(
    cells: NDArray[Any], starts: NDArray[Any], ends: NDArray[Any] | None = None
) -> NDArray[np.intp]:
    """For each cell, the index of the first run of its connected part of an envelope.

    The envelope is given as the first and last cells of its runs, or else cell by cell.
    """
    x, y = closed_up(np.concatenate([cells, starts] + ([] if ends is None else [ends]))).T
    row = int(x.max()) + REACH + 1
    keys = y * row + x
    wanted, lefts, rights = (
        keys[: len(cells)],
        keys[len(cells) :][: len(starts)],
        keys[-len(starts) :],
    )

    # The runs of a row that are within reach become one. Then of any two in different rows that
    # are within reach, one is the first of its row that the other reaches.
    firsts = np.flatnonzero(np.r_[True, lefts[1:] - rights[:-1] > REACH])
    lefts, rights = lefts[firsts], rights[np.r_[firsts[1:] - 1, -1]]
    links = []
    for dy in {*range(-REACH, REACH + 1)} - {0}:
        check_deadline()
        first = np.searchsorted(rights, lefts + (dy * row - REACH))
        reaching = np.flatnonzero(first < len(lefts))
        reaching = reaching[lefts[first[reaching]] <= rights[reaching] + (dy * row + REACH)]
        links.append(np.stack([reaching, first[reaching]]))
    labels = components(len(lefts), np.concatenate(links, axis=1))
    return np.asarray(firsts[labels[np.searchsorted(rights, wanted)]])


def grid_labels(cells: NDArray[np.int64], side: int) -> NDArray[np.intp]:
    """Labels that cells share if their squares of a grid are linked by steps within reach."""
    squares = cells // side
    return cluster_labels(squares, np.unique(squares[:, ::-1], axis=0)[:, ::-1])


def grouped(cells: NDArray[Any], labels: NDArray[np.intp]) -> list[NDArray[Any]]:
    order = np.argsort(labels, kind="stable")
    return np.split(cells[order], np.flatnonzero(np.diff(labels[order])) + 1)


def closed_up(cells: NDArray[Any], widest: int = REACH + 1) -> NDArray[np.int64]:
    """Small coordinates in the same order, with every wider gap on an axis narrowed to `widest`."""
    return np.stack([_narrowed(axis, widest) for axis in cells.T], axis=1)


def _narrowed(coordinates: NDArray[Any], widest: int) -> NDArray[np.int64]:
    check_deadline()
    distinct, which = np.unique(coordinates, return_inverse=True)
    before, after = distinct[:-1], distinct[1:]
    gaps = np.minimum(after, before + widest) - before
    return np.concatenate([[0], np.cumsum(gaps.astype(np.int64))])[which]


def components(count: int, links: NDArray[np.intp]) -> NDArray[np.intp]:
    """For each node, the lowest one that it is joined to by a 2×N array of links."""
    labels = np.arange(count)
    while links.size:
        check_deadline()
        np.minimum.at(labels, links.max(axis=0), links.min(axis=0))
        while ((above := labels[labels]) != labels).any():
            labels = above
        links = labels[links]
        links = links[:, links[0] != links[1]]
    return labels

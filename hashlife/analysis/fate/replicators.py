"""Finding a replicator in a growing pattern. A *replicator* makes copies of itself.

Copies that meet destroy each other, so from time to time a replicator that is alone is down to a
few copies, far apart, and nothing else. That is how one is told.

What is learnt of a shape is remembered, for all the patterns that hold it. It is worked out in a
new engine, from nothing but the shape, so no answer depends on what is remembered.
"""

import functools
from collections import Counter

from ...engine import Engine
from ...pattern import Pattern, advanced, box_of, tree_of
from ...prediction.laws.ladder import Ladder
from ...rule import Rule
from ...rule.orientations import ORIENTATIONS
from ...support.budget import AllowanceSpent, Budget
from ...tree.ash_calls import ASH_NEEDS
from ...tree.counting import populations_from

# Cells belong to one *cluster* if they are near enough to have a neighbour in common.
_WITHIN_REACH = "5o$5o$5o$5o$5o!"

# Replicators are sought on this many of a ladder's rungs: the latest that have so few cells.
_RUNGS_SEARCHED = 2
_MOST_CELLS_ON_A_RUNG = 2000

# On each of those rungs, this many of the commonest shapes are tried.
_MOST_SHAPES = 32

# A replicator is emptiest whenever its age has doubled. So it is sought in the generations from
# this age to twice that, with this much work.
_WATCHED_FROM = 512
_MOST_WATCHING_WORK = 60_000

_ENGINE_BYTES = 64 << 20


def replicator_on(ladder: Ladder) -> str | None:
    """Returns the RLE of a replicator that the ladder's pattern comes to hold, if one is found.

    The same replicator gets the same text in any place, and however the rule lets it be turned.
    """
    if not ladder.pattern.rule.has(ASH_NEEDS):
        return None
    ages = [age for age, population in ladder.rungs if population <= _MOST_CELLS_ON_A_RUNG]
    for age in reversed(ages[-_RUNGS_SEARCHED:]):
        clusters = ladder.states[age].components(_WITHIN_REACH)
        digests = [cluster.digest for cluster in clusters]
        examples = dict(zip(digests, clusters, strict=True))
        for digest, copies in Counter(digests).most_common(_MOST_SHAPES):
            if copies == 1:
                break
            shape = examples[digest]
            # A cluster may be several replicators, but its offspring is then just one.
            offspring = _offspring_of(_text_of(shape), shape.rule)
            if offspring and _offspring_of(offspring, shape.rule) == offspring:
                return offspring
    return None


@functools.lru_cache(maxsize=4096)
def _offspring_of(text: str, rule: Rule) -> str | None:
    """If a shape comes to be several clusters that differ only by turns, returns one as text."""
    shape = Engine(_ENGINE_BYTES, threads=1).loads(text, rule=rule)
    budget = Budget(allowance=_MOST_WATCHING_WORK)
    try:
        watched = advanced(shape, _WATCHED_FROM, budget)
        if watched.population > _MOST_CELLS_ON_A_RUNG:
            return None
        populations = populations_from(tree_of(watched), rule, _WATCHED_FROM, budget)
        emptiest = advanced(watched, populations.index(min(populations)), budget)
    except AllowanceSpent:
        return None
    clusters = emptiest.components(_WITHIN_REACH)
    if len(clusters) < 2 or len({cluster.octodigest for cluster in clusters}) > 1:
        return None
    names = [name for name, orientation in ORIENTATIONS.items() if orientation in rule.symmetries]
    return min(_text_of(clusters[0].transform(name)) for name in names)


def _text_of(cluster: Pattern) -> str:
    """The RLE of a cluster, without its place or generation."""
    x, y, _, _ = box_of(cluster)
    return cluster.shift(-x, -y).replace(generation=0).dumps()

"""What people call objects and speeds."""

import functools
import math

from ...engine import Engine
from ...formats.catalogue import catalogue, common_names
from ...pattern import Pattern, tree_of
from ...rule import LIFE, Rule
from ...rule.neighbourhoods import with_life_and_death_exchanged
from ...rule.orientations import ORIENTATIONS
from ...support.budget import Budget
from ...support.wording import to_digits
from ...tree.ash import MOST_CODED_CELLS, spelling_of
from ...tree.ash_calls import ASH_NEEDS
from ...tree.cycles import Cycle
from ...tree.gathering import arrangements_in

# A switch engine moves 8 cells diagonally in 96 generations.
_SWITCH_ENGINE = Cycle(period=96, dx=8, dy=8)


@functools.lru_cache(maxsize=1024)
def name_of_code(code: str | None, rule: Rule) -> str | None:
    """Returns the name of the object with this apgcode, if it is a common object of Life.

    In another rule, the object keeps its name only if it goes through the same phases as in Life.
    """
    if not code or not rule.has(ASH_NEEDS):
        return None
    name = common_names().get(code)
    if name is None or rule == LIFE:
        return name
    if rule.states > 2:
        # A cell that dies does not simply become empty, so only a still life can be the same. The
        # states of a rule file need have nothing to do with Life's.
        return name if rule.meaning.table and _period_of(code) == 1 else None
    table = rule.table
    if table[0]:  # Empty space stays alive, so a pattern is made of its dead cells.
        table = with_life_and_death_exchanged(table)
    life = Rule(LIFE).table
    is_alike = all(table[entry] == life[entry] for entry in _entries_used_in_life(code))
    return name if is_alike else None


@functools.cache
def _entries_used_in_life(code: str) -> set[int]:
    """Returns the entries of Life's table that a common object uses in its period."""
    tree = tree_of(_small_engine().loads(code))
    return arrangements_in(tree, Rule(LIFE), _period_of(code), Budget())


def family_name(cycle: Cycle, rule: Rule) -> str | None:
    """Returns the name of the family of ships that have this cycle, if there is one.

    Corderships have too many shapes to list, but all keep the pace of their switch engines.
    """
    if rule == LIFE and Cycle(cycle.period, abs(cycle.dx), abs(cycle.dy)) == _SWITCH_ENGINE:
        return "Cordership"
    return None


def catalogue_title(pattern: Pattern) -> str | None:
    """Returns what the catalogue calls these cells, in any place and orientation."""
    if pattern.rule != LIFE or not tree_of(pattern).has_at_most(MOST_CODED_CELLS):
        return None
    titles = _titles_by_population().get(pattern.population)
    if not titles:
        return None
    # A *spelling* writes the present phase as an apgcode would, and so is the same in any place and
    # orientation. It is empty if the pattern is too large.
    spelling = spelling_of(tree_of(pattern), pattern.rule)
    return titles.get(spelling) if spelling else None


def speed_text(cycle: Cycle, rule: Rule) -> str:
    """Writes a speed as people do: `c/4 diagonal`, `17c/45 orthogonal` or `(2,1)c/6 oblique`."""
    distances = [abs(cycle.dx), abs(cycle.dy)]
    # `ORIENTATIONS` are those of the square grid, so only a hexagonal rule has any other symmetry.
    is_hexagonal = not set(rule.symmetries) <= set(ORIENTATIONS.values())
    if is_hexagonal:
        # A hexagonal grid has a third axis, along (1, 1). The shortest way goes along two of the
        # three axes, and its steps along those are the two smallest of |dx|, |dy| and |dx - dy|.
        distances.append(abs(cycle.dx - cycle.dy))
    shorter, longer = sorted(distances)[:2]
    divisor = math.gcd(cycle.period, longer, shorter)
    shorter //= divisor
    longer //= divisor
    period = cycle.period // divisor

    unit = "c" if period == 1 else f"c/{to_digits(period)}"
    if shorter not in (0, longer):
        return f"({to_digits(longer)},{to_digits(shorter)}){unit} oblique"
    multiple = "" if longer == 1 else to_digits(longer)
    direction = "diagonal" if shorter else "orthogonal"
    return f"{multiple}{unit} {direction}"


def _period_of(code: str) -> int:
    """Returns the period in an apgcode, which follows `xp` or `xq`. `xs` marks a still life."""
    prefix, _, _ = code.partition("_")
    return 1 if prefix.startswith("xs") else int(prefix[2:])


@functools.cache
def _titles_by_population() -> dict[int, dict[str, str]]:
    """Returns the catalogue's titles, by population and then by spelling."""
    engine = _small_engine()
    titles: dict[int, dict[str, str]] = {}
    for entry in catalogue():
        tree = tree_of(engine.loads(entry.rle))
        titles.setdefault(tree.population(), {})[spelling_of(tree, Rule(LIFE))] = entry.title
    return titles


def _small_engine() -> Engine:
    """Returns an engine for looking up names, so that no memory is taken from the user's own."""
    return Engine("16M", threads=1)

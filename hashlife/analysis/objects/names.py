"""What people call objects and speeds."""

import functools
import math

from ...engine import Engine
from ...formats.catalogue import catalogue, common_names
from ...pattern import Pattern, tree_of
from ...rule import LIFE, Rule
from ...rule.orientations import ORIENTATIONS
from ...support.wording import to_digits
from ...tree.ash import spelling_of
from ...tree.cycles import Cycle


@functools.lru_cache(maxsize=1024)
def name_of_code(code: str | None, rule: Rule) -> str | None:
    """An object has its name in every rule in which it goes through the same phases as in Life."""
    if not (code and rule.is_plain) or (name := common_names().get(code)) is None:
        return None
    if rule == LIFE:
        return name
    in_life = Engine("16M", threads=1).loads(code)
    here = in_life.replace(rule=rule)
    period = 1 if code[1] == "s" else int(code[2 : code.index("_")])
    is_alike = all(tree_of(here[age]) == tree_of(in_life[age]) for age in range(1, period + 1))
    return name if is_alike else None


def family_name(cycle: Cycle, rule: Rule) -> str | None:
    """Corderships have too many shapes to list, but all keep the pace of their switch engines."""
    return "Cordership" if rule == LIFE and tuple(map(abs, cycle)) == (96, 8, 8) else None


def catalogue_title(pattern: Pattern) -> str | None:
    """What the catalogue calls these cells, in any place and orientation."""
    if pattern.rule != LIFE:
        return None
    spelling = spelling_of(tree_of(pattern), pattern.rule)
    return _titles().get(spelling) if spelling else None


def speed_text(cycle: Cycle, rule: Rule) -> str:
    """As people write it: `c/4 diagonal`, `17c/45 orthogonal`, `(2,1)c/6 oblique`."""
    ways = [abs(cycle.dx), abs(cycle.dy)]
    if not {*rule.symmetries} <= {*ORIENTATIONS.values()}:
        # On a hexagonal grid, the way is so many steps along each of two neighbouring axes.
        ways.append(abs(cycle.dx - cycle.dy))
    near, far = sorted(ways)[:2]
    common = math.gcd(cycle.period, far, near)
    cells, across, period = (to_digits(number // common) for number in (far, near, cycle.period))
    per = "c" if period == "1" else f"c/{period}"
    if near not in (0, far):
        return f"({cells},{across}){per} oblique"
    return f"{'' if cells == '1' else cells}{per} {'diagonal' if near else 'orthogonal'}"


@functools.cache
def _titles() -> dict[str, str]:
    engine = Engine("16M", threads=1)
    return {
        spelling_of(tree_of(engine.loads(entry.rle)), Rule(LIFE)): entry.title
        for entry in catalogue()
    }

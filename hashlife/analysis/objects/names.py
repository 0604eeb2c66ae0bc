"""What people call objects and speeds."""

from __future__ import annotations

import functools
import math

from ...engine import Engine
from ...formats.catalogue import catalogue, look_up
from ...pattern import Pattern, tree_of
from ...rule import LIFE, Rule
from ...rule.orientations import ORIENTATIONS
from ...support.budget import Budget
from ...support.wording import to_digits
from ...tree.cycles import Cycle
from .codes import canonical_body, is_small

_LIFE_NAMES = {
    "xs4_33": "block",
    "xs4_252": "tub",
    "xs5_253": "boat",
    "xs6_696": "beehive",
    "xs6_356": "ship",
    "xs6_25a4": "barge",
    "xs6_39c": "aircraft carrier",
    "xs6_bd": "snake",
    "xs7_2596": "loaf",
    "xs7_25ac": "long boat",
    "xs7_178c": "eater",
    "xs7_3lo": "long snake",
    "xs8_6996": "pond",
    "xs8_69ic": "mango",
    "xs8_25ak8": "long barge",
    "xs8_35ac": "long ship",
    "xs8_312ko": "sinking ship",
    "xs8_3pm": "shillelagh",
    "xs8_178k8": "tub with tail",
    "xs9_31ego": "integral sign",
    "xs9_4aar": "hat",
    "xs9_25ako": "very long boat",
    "xs9_178ko": "trans-boat with tail",
    "xs9_178kc": "cis-boat with tail",
    "xs10_g8o652z01": "boat-tie",
    "xs10_35ako": "very long ship",
    "xs11_g8o652z11": "ship-tie-boat",
    "xs11_g0s453z11": "elevener",
    "xs12_g8o653z11": "ship-tie",
    "xs14_g88m952z121": "half-bakery",
    "xs14_69bqic": "paperclip",
    "xs14_g88b96z123": "big S",
    "xs16_g88m996z1221": "bi-pond",
    "xp2_7": "blinker",
    "xp2_7e": "toad",
    "xp2_318c": "beacon",
    "xp2_2a54": "clock",
    "xp2_31ago": "barber pole",
    "xp2_g0k053z11": "tripole",
    "xp2_0g0k053z32": "quadpole",
    "xp3_co9nas0san9oczgoldlo0oldlogz1047210127401": "pulsar",
    "xp8_gk2gb3z11": "figure eight",
    "xp15_4r4z4r4": "pentadecathlon",
    "xq4_153": "glider",
    "xq4_6frc": "lightweight spaceship",
    "xq4_27dee6": "middleweight spaceship",
    "xq4_27deee6": "heavyweight spaceship",
    "xq7_3nw17862z6952": "loafer",
    "xq10_o5995ozes88sezw33": "copperhead",
}


def name_of_code(code: str | None, rule: Rule) -> str | None:
    return _LIFE_NAMES.get(code) if code and rule == LIFE else None


def family_name(cycle: Cycle, rule: Rule) -> str | None:
    """Corderships have too many shapes to list, but all keep the pace of their switch engines."""
    return "Cordership" if rule == LIFE and tuple(map(abs, cycle)) == (96, 8, 8) else None


def catalogue_title(pattern: Pattern) -> str | None:
    """What the catalogue calls these cells, in any place and orientation."""
    if pattern.rule != LIFE or not is_small(tree_of(pattern)):
        return None
    body = canonical_body([pattern], Budget())
    return body and _titles().get(body)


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
def _titles() -> dict[str | None, str]:
    engine = Engine("16M", threads=1)
    return {
        canonical_body([engine.loads(look_up(entry.name) or b"")], Budget()): entry.title
        for entry in catalogue()
    }

"""What people call things: apgcodes, names and speeds."""

from __future__ import annotations

import functools
import math

import numpy as np
from numpy.typing import NDArray

from ..catalogue import catalogue, look_up
from ..engine import Engine
from ..formats.apgcode import encode
from ..pattern import Pattern
from ..rule import LIFE, Rule
from ..wording import to_digits
from .budget import Budget
from .periods import Cycle, box_of, cycle_between, phases_of
from .transitions import symmetries

# What is small enough for a code.
_LONGEST_CODE = 1280
_LONGEST_PERIOD = 4096
_MOST_CELLS = 2500
_WIDEST = 4096
_MOST_CELL_GENERATIONS = 500_000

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
}


def apgcode(pattern: Pattern) -> str | None:
    """The canonical code of a small still life, oscillator or spaceship, or else None.

    It is the shortest, and then the first alphabetically, over every phase and every orientation
    in which the rule is the same.
    """
    budget, later, work = Budget(), pattern, 0
    while _is_small(later) and later.generation - pattern.generation < _LONGEST_PERIOD:
        work += later.population
        if work > _MOST_CELL_GENERATIONS:
            break
        later = later.advance(1)
        if cycle := cycle_between(pattern, later):
            return code_of(pattern, cycle, budget)
        if not later:
            break
    return None


def code_of(pattern: Pattern, cycle: Cycle, budget: Budget) -> str | None:
    """The same, for a pattern whose least cycle is known."""
    if cycle.period > _LONGEST_PERIOD:
        return None
    phases, work = [], 0
    for phase in phases_of(pattern, cycle, budget):
        work += phase.population
        if work > _MOST_CELL_GENERATIONS or not _is_small(phase):
            return None
        phases.append(phase)
    body = _canonical_body(phases, budget)
    return body and f"x{_prefix(pattern, cycle)}_{body}"


def census_code(pattern: Pattern, cycle: Cycle, budget: Budget) -> str:
    """The apgcode, or for an oversized object a label in Catagolue's manner, such as `ov_p30`."""
    return code_of(pattern, cycle, budget) or f"ov_{_prefix(pattern, cycle)}"


def name_of_code(code: str | None, rule: Rule) -> str | None:
    return _LIFE_NAMES.get(code) if code and rule == LIFE else None


def catalogue_title(pattern: Pattern) -> str | None:
    """What the catalogue calls these cells, in any place and orientation."""
    if pattern.rule != LIFE or not _is_small(pattern):
        return None
    body = _canonical_body([pattern], Budget())
    return body and _titles().get(body)


def speed_text(cycle: Cycle) -> str:
    """As people write it: `c/4 diagonal`, `17c/45 orthogonal`, `(2,1)c/6 oblique`."""
    far, near = sorted((abs(cycle.dx), abs(cycle.dy)), reverse=True)
    common = math.gcd(cycle.period, far, near)
    cells, across, period = (to_digits(number // common) for number in (far, near, cycle.period))
    per = "c" if period == "1" else f"c/{period}"
    if near not in (0, far):
        return f"({cells},{across}){per} oblique"
    return f"{'' if cells == '1' else cells}{per} {'diagonal' if near else 'orthogonal'}"


def _is_small(pattern: Pattern) -> bool:
    return pattern.population <= _MOST_CELLS and max(box_of(pattern)[2:]) <= _WIDEST


def _prefix(pattern: Pattern, cycle: Cycle) -> str:
    if cycle == (1, 0, 0):
        return f"s{to_digits(pattern.population)}"
    return f"{'q' if cycle.moves else 'p'}{to_digits(cycle.period)}"


def _canonical_body(phases: list[Pattern], budget: Budget) -> str | None:
    """The best spelling of any of these in any orientation, unless all are too long."""
    if not phases[0]:
        return encode([])
    candidates: list[tuple[int, NDArray[np.int64]]] = []
    for phase in phases:
        budget.check()
        images = _from_corner(phase) @ np.reshape(symmetries(phase.rule), (-1, 2, 2))
        candidates += zip(_least_lengths(images), images, strict=True)
    best, longest = None, _LONGEST_CODE
    for length, image in sorted(candidates, key=lambda candidate: candidate[0]):
        if length > longest:
            break
        budget.check()
        body = encode(image.tolist())
        if len(body) <= longest and (best is None or (len(body), body) < (longest, best)):
            best, longest = body, len(body)
    return best


def _from_corner(pattern: Pattern) -> NDArray[np.int64]:
    x, y, _, _ = box_of(pattern)
    return pattern.shift(-x, -y).cells()


def _least_lengths(images: NDArray[np.int64]) -> list[int]:
    """No more than the length of each image's code, and usually equal: it saves spelling most.

    Each column of a strip of five rows takes a character, and each gap one or, from four
    columns, at least two.
    """
    x, y = np.moveaxis(images - images.min(axis=1, keepdims=True), 2, 0)
    places = np.sort(y // 5 * _WIDEST + x)
    steps = np.diff(places, prepend=-1)
    gaps = np.minimum(steps - 1, places % _WIDEST)
    characters = np.sum([steps > 0, gaps > 0, gaps > 3], axis=(0, 2))
    return list(characters + places[:, -1] // _WIDEST)


@functools.cache
def _titles() -> dict[str | None, str]:
    engine = Engine("16M", threads=1)
    return {
        _canonical_body([engine.loads(look_up(entry.name) or b"")], Budget()): entry.title
        for entry in catalogue()
    }

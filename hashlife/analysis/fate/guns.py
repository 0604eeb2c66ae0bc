"""Simple guns: a part that stays where it is and repeats, and ships that leave it."""

from __future__ import annotations

import itertools
from collections import Counter
from typing import NamedTuple

from ...boxes import Box
from ...pattern import Pattern, advanced
from ...support.budget import Budget
from ..effort import OutOfReach
from ..objects.ash import dissect
from ..objects.census import census, objects_in
from ..objects.cycles import box_of

_LEAST_MARGIN = 32
_SPARE_MARGIN = 64
_BORDERS_TRIED = 4
_SHIP_WINDOWS = (32, 192)
_LONGEST_PERIOD = 1 << 14

# The gun is watched when even slow ships have had time to cross its surroundings this often.
_CROSSINGS = 16
_CONFIRMING_PERIODS = 1 << 20


class Gun(NamedTuple):
    period: int
    emits: dict[str, int]
    """The ships added in each period, by apgcode."""
    is_confirmed: bool
    """Whether it was watched for as many periods as any gun is."""


def find_gun(pattern: Pattern, last: int, budget: Budget) -> Gun | None:
    """The period and output of a pattern that grows only by sending out ships."""
    box = box_of(pattern)
    margin = max(_LEAST_MARGIN, box.width // 4, box.height // 4)
    home = _widened(box, margin + _SPARE_MARGIN)
    age = min(_CROSSINGS * max(home.width, home.height), (last - pattern.generation) // 2)
    before = after = advanced(pattern, 1 << age.bit_length() >> 1, budget)
    core = before.crop(*home)
    if not core:
        return None
    for age in range(last - before.generation):
        if age == _LONGEST_PERIOD:
            raise OutOfReach(f"a gun's period is sought only up to {_LONGEST_PERIOD:,}")
        after = advanced(after, 1, budget)
        if after.crop(*home) == core:
            break
    else:
        return None
    period = after.generation - before.generation

    if not (emits := _output(before, after, core, _widened(box, margin), budget)):
        return None
    periods = min(_CONFIRMING_PERIODS, (last - before.generation) // period)
    if advanced(before, periods * period, budget).crop(*home) != core:
        return None
    return Gun(period, emits, periods == _CONFIRMING_PERIODS)


def _output(
    before: Pattern, after: Pattern, core: Pattern, innermost: Box, budget: Budget
) -> dict[str, int] | None:
    """The ships gained outside the gun, which is cut out along a border that crosses none."""
    borders = (_widened(innermost, extra) for extra in range(_SPARE_MARGIN))
    guns = [gun for box in borders if (gun := core.crop(*box)) == core.crop(*_widened(box, 1))]
    # A clear border may still part a ship from its sparks.
    for window, gun in itertools.product(_SHIP_WINDOWS, list(dict.fromkeys(guns))[:_BORDERS_TRIED]):
        earlier = _census(before - gun, window, budget)
        if earlier and (later := _census(after - gun, window, budget)):
            gained = later - earlier
            only_ships = all(code.startswith(("xq", "ov_q")) for code in gained)
            return dict(gained.most_common()) if only_ships and earlier <= later else None
    return None


def _widened(box: Box, margin: int) -> Box:
    return Box(box.x - margin, box.y - margin, box.width + 2 * margin, box.height + 2 * margin)


def _census(pattern: Pattern, window: int, budget: Budget) -> Counter[str] | None:
    ash = dissect(pattern, window, budget)
    return Counter(census(objects_in(ash.bodies, budget), budget)) if ash else None

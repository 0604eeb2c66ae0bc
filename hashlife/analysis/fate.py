"""What a pattern is or becomes: the verdict, and how the time is shared out in reaching it."""

from __future__ import annotations

import contextlib
import dataclasses
import math
from typing import Any, Literal

from ..errors import ArgumentError, LimitError, MemoryLimitError, TimeLimitError
from ..pattern import Pattern
from ..quantities import as_seconds, bounded, not_past
from ..wording import brief, to_digits
from .ash import dissect
from .budget import Budget
from .census import census, objects_in
from .guns import find_gun
from .laws import Growth, growth
from .naming import catalogue_title, code_of, name_of_code, speed_text
from .periods import Copies, cycle_between
from .settling import Search, Settlement, near_origin, repeating

Kind = Literal["dies", "still_life", "oscillator", "spaceship", "stabilises", "grows", "unknown"]

_DEFAULT_SECONDS = 10.0

# Shares of the time: between looks at whether the population is rising, and for finding its law.
_SHARE_PER_LOOK = 0.15
_SHARE_FOR_GROWTH = 0.8
_GUN_SECONDS = 3

# Small patterns may swell for tens of thousands of generations and still settle, so growth that
# follows no exact law is believed only once it has lasted this long, or added this many cells.
_CONVINCING_AGE = 1 << 18
_CONVINCING_POPULATION = 100_000

# A fate that is proved at the last moment may take this much longer to be put into words.
_NAMING_SECONDS = 1
_MOST_COUNTED_CELL_GENERATIONS = 2_000_000


@dataclasses.dataclass(frozen=True, repr=False)
class Identity:
    """What a pattern is or becomes. Generations are absolute, and what does not apply is None."""

    kind: Kind
    """`still_life`, `oscillator` and `spaceship` are so from the start."""
    certainty: Literal["proved", "estimated"] | None
    """None with `unknown`."""
    checked_to: int
    """The last generation that the proof rests on, or without one the last examined."""
    settles_at: int | None = None
    """The first empty generation, or the first of the state in which the pattern stabilises."""
    period: int | None = None
    """The least period: of the pattern, of a final state that repeats as a whole, or of a gun."""
    displacement: tuple[int, int] | None = None
    """How far the pattern, or its final state, moves in a period."""
    speed: str | None = None
    """Such as `c/4 diagonal`."""
    apgcode: str | None = None
    name: str | None = None
    census: dict[str, int] | None = dataclasses.field(default=None, hash=False)
    """The objects in the final state by apgcode, commonest first. A pattern that is periodic from
    the start has one only if it is several objects."""
    emits: dict[str, int] | None = dataclasses.field(default=None, hash=False)
    """The ships that a gun fires in each period, by apgcode."""
    object_names: dict[str, str] = dataclasses.field(default_factory=dict, hash=False)
    """The names of those apgcodes in `census` and `emits` that have one."""
    growth: Growth | None = None
    note: str | None = None
    """Anything else to know, such as that a claimed period is false."""

    def as_dict(self) -> dict[str, object]:
        """The record that `hashlife identify --json` prints, without its `source`."""
        return dataclasses.asdict(self) | {
            "displacement": list(self.displacement) if self.displacement else None,
            "growth": self.growth.as_dict() if self.growth else None,
        }

    def describe(self) -> dict[str, str]:
        """Labels and text for people."""
        law = self.growth.describe() if self.growth else {}
        moved = self.displacement if self.speed else None
        ending = "dies at" if self.kind == "dies" else "settles at"
        fields = {
            "kind": self.kind.replace("_", " "),
            "name": self.name,
            ending: None if self.settles_at is None else f"generation {brief(self.settles_at)}",
            "period": brief(self.period) if self.period else None,
            "displacement": f"({brief(moved[0])}, {brief(moved[1])})" if moved else None,
            "speed": self.speed,
            "apgcode": self.apgcode,
            "census": self._listed(self.census) if self.census else None,
            "emits": f"{self._listed(self.emits)} a period" if self.emits else None,
            "growth": law.get("law"),
            "rate": law.get("rate"),
            "exponent": law.get("exponent"),
            "certainty": self.certainty,
            "checked to": f"generation {brief(self.checked_to)}",
            "note": self.note,
        }
        return {label: text for label, text in fields.items() if text}

    def _listed(self, counts: dict[str, int]) -> str:
        names = self.object_names
        return ", ".join(f"{count:,} × {names.get(code, code)}" for code, count in counts.items())

    def __repr__(self) -> str:
        shown = (
            f"{name}={to_digits(value) if isinstance(value, int) else repr(value)}"
            for name, value in vars(self).items()
            if value is not None and name != "object_names"
        )
        return f"Identity({', '.join(shown)})"


def identify(
    pattern: Pattern,
    *,
    period: int | None = None,
    time_limit: float | str | None = None,
    to: int | None = None,
) -> Identity:
    """What the pattern is or becomes, whether that is proved, and how far it was checked.

    Running out of time or memory is no error: the verdict is then usually `unknown`.

    Args:
        pattern: the pattern.
        period: a claimed period, to prove in one leap and reduce to the least. If it is false,
            the result's `note` says so and the pattern is identified as usual.
        time_limit: seconds, or text such as `"90s"`. By default 10, which does not count the
            test of `period`, or no limit if `to` is given.
        to: the last generation to examine.
    """
    limit = math.inf if time_limit is None else as_seconds(time_limit, "time_limit")
    if to is not None:
        to = not_past(to, pattern.generation)
    budget, identity, doubt = Budget(limit), None, None
    pattern = near_origin(pattern)
    if period is not None:
        identity, doubt = _test_claim(pattern, _as_period(period, pattern, to), budget)
    if identity is None:
        if time_limit is None and to is None:
            budget = Budget(_DEFAULT_SECONDS)
        identity = _investigate(pattern, budget, to)
    name = identity.name
    with contextlib.suppress(MemoryLimitError):
        name = name or catalogue_title(pattern)
    return dataclasses.replace(
        identity,
        name=name,
        object_names={
            code: known
            for code in identity.census or identity.emits or ()
            if (known := name_of_code(code, pattern.rule))
        },
        note="; ".join(filter(None, (doubt, identity.note))) or None,
    )


def _as_period(period: int, pattern: Pattern, to: int | None) -> int:
    period = bounded(period, "the period", least=1)
    end = bounded(pattern.generation + period, "the generation")
    if to is not None and end > to:
        raise ArgumentError(
            f"a period of {brief(period)} cannot be tested by generation {brief(to)}; allow up "
            f"to generation {brief(end)}, or give no last generation"
        )
    return period


def _test_claim(
    pattern: Pattern, period: int, budget: Budget
) -> tuple[Identity, None] | tuple[None, str]:
    """The verdict if the pattern has this period, or else a note of why not."""
    try:
        later = budget.advance(pattern, period)
        if not (later and (cycle := cycle_between(pattern, later))):
            return None, f"{brief(period)} is not a period of the pattern"
        return _proved(repeating(pattern, cycle, later.generation, budget), budget), None
    except (TimeLimitError, MemoryLimitError) as error:
        return None, f"the test of period {brief(period)} ran out of {_resource(error)}"


def _investigate(pattern: Pattern, budget: Budget, to: int | None) -> Identity:
    search = Search(pattern, budget, to)
    seconds_per_look = _SHARE_PER_LOOK * min(budget.remaining, _DEFAULT_SECONDS)
    law, checked_to, thorough = None, pattern.generation, False
    while not search.is_over:
        if settlement := search.resume(seconds_per_look, thorough=thorough):
            return _proved(settlement, budget)
        if law is None and budget.remaining and _is_rising(search.populations):
            law = growth(pattern, time_limit=_SHARE_FOR_GROWTH * budget.remaining, to=to)
            checked_to = max(law.checked_to, search.checked_to)
            if _is_unbounded(law, pattern, search.populations):
                return _growing(pattern, law, checked_to, budget)
        thorough = True
    note = None
    if error := search.stopped_by:
        option = "--memory" if isinstance(error, MemoryLimitError) else "--time-limit"
        note = f"{_resource(error)} ran out; allow more with {option}"
    return Identity("unknown", None, max(checked_to, search.checked_to), note=note)


def _resource(error: Exception) -> str:
    return "memory" if isinstance(error, MemoryLimitError) else "time"


def _is_rising(populations: list[int]) -> bool:
    """Whether the later samples reach clearly above the earlier ones."""
    split = len(populations) * 2 // 3
    return split > 0 and 100 * max(populations[split:]) > 102 * max(populations[:split])


def _is_unbounded(law: Growth, pattern: Pattern, populations: list[int]) -> bool:
    return law.law not in ("bounded", "unknown") and (
        law.period is not None
        or law.checked_to - pattern.generation >= _CONVINCING_AGE
        or max(populations) >= 8 * populations[0] + _CONVINCING_POPULATION
    )


def _growing(pattern: Pattern, law: Growth, checked_to: int, budget: Budget) -> Identity:
    gun = None
    if law.law == "linear":
        with contextlib.suppress(LimitError):
            gun = find_gun(pattern, checked_to, budget.part(_GUN_SECONDS))
    period, emits = gun or (None, None)
    return Identity("grows", "estimated", checked_to, period=period, emits=emits, growth=law)


def _proved(settlement: Settlement, budget: Budget) -> Identity:
    final, cycle = settlement.final, settlement.cycle
    has_history = settlement.kind in ("dies", "stabilises")
    details: dict[str, Any] = {"settles_at": settlement.settles_at if has_history else None}
    if has_history and settlement.settles_at is None:
        details["note"] = "time or memory ran out before the exact generation was found"
    if cycle:
        details["period"], details["displacement"] = cycle.period, (cycle.dx, cycle.dy)
        details["speed"] = speed_text(cycle) if cycle.moves else None
    budget = Budget(budget.remaining + _NAMING_SECONDS)
    try:
        if cycle and not has_history:
            details["apgcode"] = code_of(final, cycle, budget)
            details["name"] = name_of_code(details["apgcode"], final.rule)
        objects = _objects(settlement, budget)
        if sum(copies.number for copies in objects) > (0 if has_history else 1):
            details["census"] = census(objects, budget)
    except LimitError as error:
        details.setdefault("note", f"{_resource(error)} ran out before the objects were counted")
    return Identity(settlement.kind, "proved", settlement.checked_to, **details)


def _objects(settlement: Settlement, budget: Budget) -> list[Copies]:
    """What the final state consists of; nothing if it is too large to take apart."""
    final, cycle, ash = settlement.final, settlement.cycle, settlement.ash
    if not ash and cycle and final.population * cycle.period <= _MOST_COUNTED_CELL_GENERATIONS:
        ash = dissect(final, cycle.period, budget)
    return objects_in(ash.bodies, budget) if ash else []

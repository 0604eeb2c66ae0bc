"""The verdict on a pattern that is proved to die, repeat or stabilise, with its objects named.

What was proved comes as a `Settlement`. Its *final state* is what the pattern ends as: nothing, a
whole that repeats, or periodic bodies that never meet.
"""

import contextlib
import dataclasses
from collections import Counter
from typing import NamedTuple

from ...errors import LimitError
from ...pattern import tree_of
from ...prediction.ash import dissect
from ...prediction.effort import FixedLimit, RanOut, Reason, one_note
from ...prediction.settling.settlement import Settlement
from ...support.budget import MILLION, Budget, OutOfReach
from ...tree.ash import Body, ObjectKind, code_of, objects_in
from ...tree.ash_calls import ASH_NEEDS
from ...tree.states import occupied_count
from ..identity import Identity
from ..objects.census import NO_CODE, UNDIVIDED, by_code
from ..objects.names import name_of_code, speed_text

# Naming may do this much work even if the budget has run out, so that a fate which is proved at the
# last moment can still have its objects named.
_NAMING_GRACE = 3 * MILLION // 2

# A final state that repeats as a whole is not taken apart if it exceeds both of these limits. The
# first is on its period, and the second on its population times its period.
_LONGEST_COUNTED_PERIOD = 4096
_MOST_COUNTED_CELL_GENERATIONS = 2_000_000


class _Oversized(FixedLimit):
    """The notes that say what a final state is too large for."""

    FOR_A_CODE = NO_CODE
    TO_DIVIDE = UNDIVIDED
    FOR_A_CODE_OR_TO_DIVIDE = "it is too large for an apgcode, or to be taken apart into objects"
    TO_COUNT = "the final state is too large for its objects to be counted"


class Naming(NamedTuple):
    """What a final state consists of, as far as that could be told."""

    apgcode: str | None = None
    """The code of a pattern that is periodic from the start."""
    lacks_code: bool = False
    """Whether such a pattern was found to be too large for a code."""
    census: dict[str, int] | None = None
    """The objects by apgcode. It is None for a single object that is periodic from the start."""
    why_no_census: Reason | None = None


def naming_of(settlement: Settlement, budget: Budget) -> Naming:
    """The code and the objects of a final state. A dead pattern has none, whatever its marks."""
    final = settlement.final
    naming = Naming()
    if settlement.kind == "dies" or not final.rule.has(ASH_NEEDS):
        return naming
    budget = Budget(grace=_NAMING_GRACE, whole=budget)
    is_periodic = _is_periodic_from_start(settlement)
    try:
        with budget.binding():
            if is_periodic:
                apgcode = code_of(tree_of(final), final.rule, budget)
                naming = Naming(apgcode, lacks_code=apgcode is None)
            objects, is_complete = _objects_of(settlement, budget)
    except LimitError as error:
        return naming._replace(why_no_census=RanOut(error, "the objects were counted"))

    # A single object that is periodic from the start is described by its apgcode alone.
    least_for_a_census = 2 if is_periodic else 1
    if objects.total() >= least_for_a_census:
        return naming._replace(census=by_code(objects))
    if is_complete:  # The final state is one object.
        return naming
    why = _Oversized.TO_DIVIDE if is_periodic else _Oversized.TO_COUNT
    return naming._replace(why_no_census=why)


def finite_identity(settlement: Settlement, naming: Naming) -> Identity:
    """The verdict that a settlement proves."""
    rule = settlement.final.rule
    identity = Identity(
        kind=settlement.kind,
        certainty="proved",
        checked_to=settlement.checked_to,
        settles_at=None if _is_periodic_from_start(settlement) else settlement.settles_at,
        apgcode=naming.apgcode,
        name=name_of_code(naming.apgcode, rule) if naming.apgcode else None,
        census=naming.census,
        note=_note(settlement, naming),
    )
    cycle = settlement.cycle
    if not cycle:
        return identity
    return dataclasses.replace(
        identity,
        period=cycle.period,
        displacement=(cycle.dx, cycle.dy),
        speed=speed_text(cycle, rule) if cycle.moves else None,
    )


def _note(settlement: Settlement, naming: Naming) -> str | None:
    """Says why any facts are missing from the verdict."""
    reasons: list[Reason | None] = []
    if settlement.stopped_by:
        reasons.append(RanOut(settlement.stopped_by, "the exact generation was found"))
    if naming.lacks_code and naming.why_no_census is _Oversized.TO_DIVIDE:
        reasons.append(_Oversized.FOR_A_CODE_OR_TO_DIVIDE)
    else:
        reasons.append(naming.why_no_census)
        if naming.lacks_code:
            reasons.append(_Oversized.FOR_A_CODE)
    return one_note(*reasons)


def _is_periodic_from_start(settlement: Settlement) -> bool:
    return settlement.kind in ("still_life", "oscillator", "spaceship")


def _objects_of(settlement: Settlement, budget: Budget) -> tuple[Counter[ObjectKind], bool]:
    """What the final state consists of, and whether all of it could be taken apart."""
    final = settlement.final
    # The proof leaves bodies only if it had to take the final state apart.
    bodies = settlement.bodies or _bodies_of_cycle(settlement, budget)
    if not bodies:
        return Counter(), False
    return objects_in(bodies, tree_of(final).store, final.rule, budget)


def _bodies_of_cycle(settlement: Settlement, budget: Budget) -> list[Body]:
    """The bodies of a final state that was proved to repeat as a whole, unless it is too large."""
    final = settlement.final
    cycle = settlement.cycle
    if not cycle:
        return []
    longest = max(
        _LONGEST_COUNTED_PERIOD, _MOST_COUNTED_CELL_GENERATIONS // occupied_count(tree_of(final))
    )
    if cycle.period > longest:
        return []
    with contextlib.suppress(OutOfReach):
        if ash := dissect(final, cycle.period, budget):
            return ash.bodies
    return []

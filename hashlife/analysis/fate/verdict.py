"""`identify`, from its arguments to its verdict.

A pattern *settles* if it dies, repeats or stabilises, and a `Settlement` records the proof of that.

A claimed period is tested first. If there is none, or it is not proved, the kernel makes a quick
try at proving that the pattern settles, or at seeing that it explodes (`quick.py`). Failing that,
the searches in `race.py` take over. `finite.py` and `growing.py` put what is found into an
`Identity`, which is the verdict.
"""

import dataclasses
from collections import Counter
from collections.abc import Callable

from ...errors import ArgumentError, LimitError, MemoryLimitError, TimeLimitError
from ...pattern import Pattern, check_pattern, tree_of
from ...prediction.effort import RanOut, default_budget, one_note, resource_of
from ...prediction.settling.search import near_origin, settled_soon
from ...prediction.settling.settlement import Settlement, kind_of
from ...running.run import Run
from ...support.budget import Budget
from ...support.quantities import bounded, not_past
from ...support.wording import brief
from ...tree.claims import Claim
from ..identity import Identity
from ..objects.census import oversized_note
from ..objects.names import catalogue_title, name_of_code
from .finite import finite_identity, naming_of
from .quick import verdict_if_exploding


def identify(
    pattern: Pattern,
    *,
    period: int | None = None,
    time_limit: float | str | None = None,
    to: int | None = None,
    progress: Callable[[], object] | None = None,
    rule_range: bool = False,
) -> Identity:
    """What the pattern is or becomes, whether that is proved, and how far it was checked.

    Running out of time or memory is no error: the verdict is then usually `unknown`, and
    its `note` says so.

    Args:
        pattern: the pattern.
        period: a claimed period, to prove and reduce to the least. If the claim is wrong,
            the result's `note` says so and the pattern is identified as usual.
        time_limit: seconds, or text such as `"90s"`. By default there is no limit if `to` is
            given, and otherwise one of 10 seconds, which starts after the test of `period`.
        to: the last generation to examine.
        progress: called many times a second during the search, which it may end by raising.
        rule_range: also find the rules in which it does the same, as `Pattern.rule_range` does.
    """
    check_pattern(pattern)
    return identify_by(
        Run,
        pattern,
        period=period,
        time_limit=time_limit,
        to=to,
        progress=progress,
        rule_range=rule_range,
    )


def identify_by(
    new_run: Callable[..., Run],
    pattern: Pattern,
    *,
    period: int | None,
    time_limit: float | str | None,
    to: int | None,
    progress: Callable[[], object] | None = None,
    rule_range: bool = False,
) -> Identity:
    """Does the work of `identify`, but lets the caller make the run that tests a claimed period.

    `new_run` is called as `Run` would be. It may give the run a checkpoint, for example.
    """
    budget = Budget(time_limit, progress=progress)
    if to is not None:
        to = not_past(to, pattern.generation)
    # The pattern is simplified in ways that keep its fate. It loses any marks of a History or Super
    # rule, and is moved to the origin if it is far out on the plane.
    pattern = near_origin(pattern.without_marks(), budget)
    identity = _verdict(new_run, pattern, period, to, budget, progress)
    if not rule_range:
        return identity

    from ..objects.rule_ranges import with_rule_range  # Start-up is kept short without it.

    if not budget.has_deadline and period is None:
        budget = default_budget(time_limit, to, progress)
    return with_rule_range(identity, pattern, budget)


def _verdict(
    new_run: Callable[..., Run],
    pattern: Pattern,
    period: int | None,
    to: int | None,
    budget: Budget,
    progress: Callable[[], object] | None,
) -> Identity:
    """Tests any claimed period, and failing that, searches for the pattern's fate."""
    note_on_claim = None
    if period is not None:
        tested = _test_claim(pattern, _checked_period(period, pattern, to), budget, new_run)
        if isinstance(tested, Settlement):
            return _with_names(finite_identity(tested, naming_of(tested, budget)), pattern)
        note_on_claim = tested

    if not budget.has_deadline:
        # The default time limit does not cover the test of a claim, so its clock starts only now.
        budget = default_budget(None, to, progress)
    found = _investigate(pattern, budget, to)
    if isinstance(found, Settlement):
        found = finite_identity(found, naming_of(found, budget))
    identity = _with_names(found, pattern)
    return dataclasses.replace(identity, note=one_note(note_on_claim, identity.note))


def census_of(pattern: Pattern, time_limit: float | str | None) -> Counter[str]:
    """Does the work of `Pattern.census`.

    Unlike `identify`, it gives a census even of a pattern that is one object, or that dies.
    """
    budget = default_budget(time_limit, to=None)
    found = _investigate(near_origin(pattern.without_marks(), budget), budget, to=None)
    if isinstance(found, Settlement):
        return _census_of_settlement(found, budget)
    if found.kind == "grows":
        raise ArgumentError(
            "a pattern that grows never settles, so it has no census; for what it holds now, use "
            "objects()"
        )
    raise LimitError(f"no census was found: {found.note}")


def _census_of_settlement(settlement: Settlement, budget: Budget) -> Counter[str]:
    if settlement.kind == "dies":
        return Counter()
    naming = naming_of(settlement, budget)  # The final state's apgcode or census, if it has one.
    if naming.census:
        return Counter(naming.census)
    identity = finite_identity(settlement, naming)
    if naming.why_no_census:
        raise LimitError(f"no census was found: {identity.note}")
    # The pattern is one object. If it is too large for an apgcode, it gets the label that Catagolue
    # would give it, in which `ov` stands for oversized.
    if naming.apgcode:
        label = naming.apgcode
    elif identity.kind == "spaceship":
        label = f"ov_q{identity.period}"
    elif identity.kind == "oscillator":
        label = f"ov_p{identity.period}"
    else:
        label = f"ov_s{settlement.final.population}"
    return Counter([label])


def _checked_period(period: int, pattern: Pattern, to: int | None) -> int:
    period = bounded(period, "the period", least=1)
    end = bounded(pattern.generation + period, "the generation")
    if to is not None and end > to:
        raise ArgumentError(
            f"a period of {brief(period)} cannot be tested by generation {brief(to)}; allow up "
            f"to generation {brief(end)}, or give no last generation"
        )
    return period


def _test_claim(
    pattern: Pattern, period: int, budget: Budget, new_run: Callable[..., Run]
) -> Settlement | str:
    """The settlement if the pattern has this period, or else a note of why that was not proved."""
    start = pattern.generation
    claim = Claim(tree_of(pattern), pattern.rule, start, period)
    run = new_run(pattern, time_limit=budget.time_left)
    # The claim is judged at *stops*, which are some fractions of the period and then the whole. A
    # run that has resumed from a checkpoint may already be past the earlier ones.
    claim.pass_over(run.latest.generation)
    try:
        with run, budget.binding():
            cycle = claim.tested(budget, lambda stop: tree_of(run.advance_to(stop)))
    except (TimeLimitError, MemoryLimitError) as error:
        return (
            f"the test of period {brief(period)} ran out of {resource_of(error)}, and stopped at "
            f"generation {brief(run.latest.generation)}"
        )
    if not (pattern and cycle):  # An empty pattern is said to die, and so has no period.
        return f"{brief(period)} is not a period of the pattern as given"
    return Settlement(
        kind=kind_of(cycle),
        settles_at=start,
        checked_to=run.latest.generation,
        final=pattern,
        cycle=cycle,
    )


def _investigate(pattern: Pattern, budget: Budget, to: int | None) -> Settlement | Identity:
    """The pattern's settlement, or else a verdict of `grows` or `unknown`."""
    if exploding := verdict_if_exploding(pattern, budget, to):
        return exploding
    if settlement := settled_soon(pattern, budget, to):
        return settlement
    # This import is put off, because it takes longer than identifying a small pattern.
    from .race import settle_or_grow

    return settle_or_grow(pattern, budget, to)


def _with_names(identity: Identity, pattern: Pattern) -> Identity:
    """Adds the pattern's title in the catalogue, and the name of each object that has one."""
    name = identity.name
    why_no_name = None
    try:
        name = name or catalogue_title(pattern)
    except MemoryLimitError as error:
        why_no_name = RanOut(error, "the pattern was looked up in the catalogue")

    # `emits` and `leaves` count the ships and the other objects that a gun, puffer or rake adds in
    # each period. Like the census, each is a dictionary by apgcode, or None.
    counts = [identity.census, identity.emits, identity.leaves]
    note = one_note(identity.note, why_no_name, oversized_note(*counts))
    for engine in identity.engines or ():
        counts += [engine.emits, engine.leaves]
    object_names = dict(identity.object_names)
    for count_by_code in filter(None, counts):
        for code in count_by_code:
            if object_name := name_of_code(code, pattern.rule):
                object_names[code] = object_name
    return dataclasses.replace(identity, name=name, object_names=object_names, note=note)

"""Refusing a pattern whose rule lacks a trait that some method needs."""

from ..errors import RuleError
from ..rule import Rule, Trait

LIVE_AND_DEAD = Trait.TWO_STATES | Trait.STILL_BACKGROUND
"""The needs of a method that treats a pattern as simply a set of live cells."""


def check_rule(rule: Rule, needs: Trait, ability: str) -> None:
    """Raises RuleError unless the rule has these traits.

    Args:
        ability: ends the sentence "only such a pattern...", as "has an envelope" does.
    """
    if rule.has(needs):
        return
    if rule.states > 2:
        such = "without cells in state 6" if rule.has_marks else "of two states"
        raise RuleError(f"only a pattern {such} {ability}; in Python, select some states first")
    if rule.strobes:
        such = "whose empty space stays empty"
    elif rule.meaning.grid:
        such = "on the unbounded plane"
    else:
        such = "in a rule like Life"
    raise RuleError(
        f"only a pattern {such} {ability}, and this one is in {rule}; give another --rule"
    )

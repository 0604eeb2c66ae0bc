"""Refusing a pattern whose rule lacks a trait that some method needs."""

from ..errors import RuleError
from ..rule import Rule, Trait

LIVE_AND_DEAD = Trait.TWO_STATES | Trait.STILL_BACKGROUND
"""The needs of a method that treats a pattern as simply a set of live cells."""


def check_rule(rule: Rule, needs: Trait, ability: str) -> None:
    """Raises RuleError unless the rule has these traits.

    Args:
        ability: the words that say what the pattern is refused, such as "has an envelope". The
            message is then like "only a pattern of two states has an envelope".
    """
    if rule.has(needs):
        return
    if rule.states > 2 and Trait.TWO_STATES in needs:
        # A rule with marks is a History or Super rule. Callers first reduce a pattern in one to its
        # live cells, so it gets here only if it has cells in state 6, which kill their neighbours.
        such = "without cells in state 6" if rule.has_marks else "of two states"
        raise RuleError(f"only a pattern {such} {ability}; in Python, select some states first")
    if rule.strobes:  # Its empty space is alive in odd generations.
        such = "whose empty space stays empty"
    elif rule.meaning.grid:
        such = "on the unbounded plane"
    else:
        such = "in a rule like Life"
    raise RuleError(
        f"only a pattern {such} {ability}, and this one is in {rule}; give another --rule"
    )
